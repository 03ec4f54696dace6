"""The part of the split that stability is measured from, such as the development sample."""

from modelacc_gui.analyses.periods.calendar_periods import is_on_time
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.records import replace
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.review.state.settings import TimeSettings


def can_have_reference(data: Predictions) -> bool:
    """Whether each row has an output whose distribution can be followed."""
    return data.traits.has_classes or data.traits.has_quantities


def chosen_part(review: Review) -> str | None:
    """The reference part, if the user named one that the data has."""
    split = review.data.split
    chosen = review.settings.time.reference_part
    return chosen if split is not None and chosen in split.values else None


def reference_parts(review: Review) -> tuple[str, ...]:
    """The chosen part, or else the training rows unless they are judged."""
    data = review.data
    if data.split is None or not can_have_reference(data):
        return ()
    if (chosen := chosen_part(review)) is not None:
        return (chosen,)
    training = data.split.of_kind("train")
    return training if set(training).isdisjoint(review.judged_parts) else ()


def reference_scope(review: Review) -> Scope | None:
    """Under the same filters, but for those on time, which would leave none of its rows."""
    parts = reference_parts(review)
    if not parts:
        return None
    filters = tuple(each for each in review.scope.filters if not is_on_time(each, review))
    return replace(review.scope, filters=filters, parts=parts)


def reference_name(review: Review) -> str:
    split = review.data.split
    return split.title(reference_parts(review)) if split else ""


def is_validation(review: Review) -> bool:
    """Whether dated rows are followed beside the sample that the model was developed on."""
    is_dated = bool(review.data.roles.time and reference_parts(review))
    return is_dated or chosen_part(review) is not None


def against_part(part: str | None) -> Change:
    return TimeSettings.reference_part.to(part) | TimeSettings.reference.to(None)


def against_period(period: str) -> Change:
    return TimeSettings.reference_part.to(None) | TimeSettings.reference.to(period)
