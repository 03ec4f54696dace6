"""What a further column would add to a review."""

from modelacc_gui.data.roles import Roles
from modelacc_gui.data.traits import TRAITS


def further_columns(roles: Roles, columns: list[str]) -> str:
    """One sentence for the Columns dialog, or nothing if the table lacks none."""
    offers = []
    has_classes = roles.task is not None and TRAITS[roles.task].has_classes
    has_scores = any(
        model.score or model.class_scores or model.by_position for model in roles.models
    )
    if has_classes and not has_scores:
        offers.append("scores (thresholds, curves and calibration)")
    if len(roles.models) < 2 and not roles.model_column:
        offers.append("a second model (Compare)")
    if roles.task == "graded" and not roles.human:
        offers.append("people's grades for some items (The judge)")
    if set(columns) <= set(roles.columns):
        offers.append("anything that describes the rows (Segments)")
    if not roles.time:
        offers.append("a date (Time)")
    if not roles.split and not roles.has_grades:
        offers.append("a split into training and test rows (Fit)")
    return f"More columns would add more: {'; '.join(offers)}." if offers else ""
