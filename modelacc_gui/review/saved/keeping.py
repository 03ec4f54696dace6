"""What a saved review keeps of its fits, so that other data gets them unchanged."""

from contextlib import suppress

from modelacc_gui.errors import InputError
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.abstaining import abstention
from modelacc_gui.review.scores.conformal import promise_of, whole_cutoff
from modelacc_gui.review.scores.recalibrating import whole_fit
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.fitted import Fitted, KeptAbstention, Outline
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ViewSettings

_ABOVE_EVERY_CONFIDENCE = 2.0
"""In the place of infinity, which JSON cannot hold."""


def _fitted(ask: Asker, review: Review, model: str) -> Fitted:
    """What cannot be fitted is left out, since no bad cell may keep work from its file."""
    fitted = Fitted()
    with suppress(InputError):
        if model in review.recalibrated:
            fitted = replace(fitted, recalibration=whole_fit(ask, review.model_named(model)))
    with suppress(InputError):
        if promise := promise_of(review, model):
            fitted = replace(fitted, conformal=whole_cutoff(ask, promise))
    confidence = review.settings.confidence
    with suppress(InputError):
        if confidence.goal is not None:
            below = min(abstention(ask, review, model).threshold, _ABOVE_EVERY_CONFIDENCE)
            kept = KeptAbstention(goal=confidence.goal, assured=confidence.assured, below=below)
            fitted = replace(fitted, abstention=kept)
    if fitted.is_empty:
        return fitted
    reading, positive = review.terms_of(model)
    return replace(fitted, reading=reading, positive=positive)


def fitted_in(ask: Asker, review: Review) -> dict[str, Fitted]:
    if review.predictions is None:
        return {}
    every = {model: _fitted(ask, review, model) for model in review.data.names}
    return {model: fitted for model, fitted in every.items() if not fitted.is_empty}


def _classes_with_thresholds(review: Review) -> tuple[str, ...]:
    data = review.data
    if data.traits.has_threshold:
        return (review.positive,)
    return data.classes if data.traits.has_label_sets else ()


def outline_of(ask: Asker, review: Review, decided: tuple[ThresholdChoice, ...]) -> Outline | None:
    """None where there is nothing to decide, or a threshold cannot be found."""
    if review.predictions is None or review.data.traits.has_grades:
        return None
    data = review.data
    known = {(each.model, each.positive) for each in decided}
    thresholds = []
    for label in _classes_with_thresholds(review):
        on_class = review.changed(ViewSettings.positive.to(label))
        for model in data.names:
            if (model, label) in known:
                continue
            try:
                value = chosen_threshold(ask, on_class, model).value
            except InputError:
                return None
            thresholds.append(ThresholdChoice.at(model, label, value))
    return Outline(
        models={model: review.base_of(model) for model in data.names},
        classes=data.classes,
        positive=data.positive,
        thresholds=tuple(thresholds),
    )
