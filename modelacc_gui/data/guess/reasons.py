"""Why a column was given its role, in a few words."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.roles import Roles
from modelacc_gui.data.table import Table
from modelacc_gui.wording import shorten


def _of_truth(name: str, roles: Roles, table: Table) -> str:
    if name == table.marked_truth:
        return "the file marks it so"
    if names.rank_of(name, names.TRUTH) is not None:
        return "its name"
    if any(names.is_about(column, name) for model in roles.models for column in model.columns):
        return "outputs are named for it"
    return "the outputs follow it"


def reasons_for(roles: Roles, table: Table) -> dict[str, str]:
    """For roles that were guessed."""
    reasons = {name: "its name" for name in roles.named_columns().values() if name}
    for model in roles.models:
        for name in model.columns:
            reasons[name] = (
                "its name and values" if names.is_model_name(name) else "it follows the truth"
            )
        for label, name in model.class_scores:
            reasons[name] = f"it names '{shorten(label, 14)}'"
        reasons |= dict.fromkeys(model.by_position, "a score for each class")
    reasons |= {name: f"truth of '{shorten(label, 14)}'" for label, name in roles.label_truths}
    by_values = {
        roles.split: "its values name parts",
        roles.time: "it holds dates",
        roles.group: "its values repeat",
        roles.model_column: "rows repeat under it",
    }
    reasons |= {name: why for name, why in by_values.items() if name}
    if roles.truth:
        reasons[roles.truth] = _of_truth(roles.truth, roles, table)
    return reasons
