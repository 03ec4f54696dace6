"""The changes that start a repair, or fit a kept one again."""

from typing import Literal

from modelacc_gui.metrics.repairs.fits import Method
from modelacc_gui.records import replace
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import RepairSettings, ViewSettings

Part = Literal["recalibration", "conformal", "abstention"]


def fitting_again(review: Review, part: Part) -> Change:
    """Let go of what earlier data gave. All else of a recalibrated model rests on its fit."""
    kept = review.settings.repairs.kept
    if part == "recalibration":
        rest = {model: each for model, each in kept.items() if each.recalibration is None}
    else:
        rest = {model: replace(each, **{part: None}) for model, each in kept.items()}
    return RepairSettings.kept.to(
        {model: each for model, each in rest.items() if not each.is_empty}
    )


def recalibrated_of(review: Review, model: str) -> str | None:
    """The recalibrated model that this one is, or has."""
    base = review.base_of(model)
    return next((name for name, own in review.recalibrated.items() if own == base), None)


def recalibrating(review: Review, model: str, method: Method | None) -> Change:
    """Show the model recalibrated in this way. A further model starts with its base's goal."""
    if method == review.settings.repairs.method:
        return ViewSettings.model.to(recalibrated_of(review, model) or model)
    change = RepairSettings.method.to(method) | fitting_again(review, "recalibration")
    after = review.changed(change)
    base = review.base_of(model)
    if review.data.traits.has_threshold:
        goals = [
            replace(review.choice_of(own), model=name, threshold=None)
            for name, own in after.recalibrated.items()
            if review.choice_of(own).goal and name not in review.recalibrated
        ]
        change |= review.with_choices(*goals)
    return change | ViewSettings.model.to(recalibrated_of(after, base) or base)
