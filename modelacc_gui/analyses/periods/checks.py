"""Falls and drift that are both sure and sizeable, and labels that are still arriving."""

from collections.abc import Iterator

import numpy as np

from modelacc_gui.analyses.periods.calendar_periods import Periods, periods_of
from modelacc_gui.analyses.periods.losses import Losses, losses_by_period
from modelacc_gui.analyses.periods.monitoring import monitor_of, reference_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats, Ints, mean, ratio
from modelacc_gui.metrics.diagnosis.drift import stability_index
from modelacc_gui.metrics.diagnosis.lasting import (
    SIZEABLE_PSI,
    LastingChange,
    lasting_rise,
    lasting_shift,
)
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TimeSettings
from modelacc_gui.tasks.scoring import rule_of
from modelacc_gui.views.findings import Finding, TooFewRows, showing, sure_or_likely
from modelacc_gui.views.formatting import number, whole_percent
from modelacc_gui.wording import and_list

_SIZEABLE_FALL = 0.1
_HUGE_FALL = 0.5
"""Of the earlier lead of AUC over chance."""
_SIZEABLE_RISE = 0.15
_HUGE_RISE = 1.0
"""Of the earlier loss."""
_LEAST_VARIANCE = 1e-12
"""Of the squared loss, for periods whose rows are all alike."""
_LARGE_PSI = 0.25
_Z_TO_SHOW = 3.5
_MOSTLY_LABELLED = 0.9
_RECENT = 6
_FEWEST_FOR_A_SHIFT = 300


def _stretch(periods: Periods, places: Ints) -> str:
    first, last = (periods.names[n] for n in places[[0, -1]])
    return first if first == last else f"{first} to {last}"


def _when(periods: Periods, places: Ints, change: LastingChange) -> str:
    if not periods.spans:
        return "in the new rows"
    if change.is_gradual:
        return "little by little"
    later = places[change.after]
    return f"{'from' if len(later) > 1 else 'in'} {periods.names[later[0]]}"


def _levels(losses: Losses, values: Floats, change: LastingChange) -> tuple[float, float]:
    """The means before and after."""
    weights = 1 / _variances(losses)
    return mean(values, weights * change.before), mean(values, weights * change.after)


def _variances(losses: Losses) -> Floats:
    return np.maximum(losses.variances, _LEAST_VARIANCE * (losses.measured.max() ** 2 or 1))


def _yardstick(losses: Losses, loss: float) -> tuple[float, float]:
    """The rises from this loss that are sizeable, and huge."""
    if losses.metric == "roc_auc":
        return _SIZEABLE_FALL * abs(0.5 - loss), _HUGE_FALL * abs(0.5 - loss)
    return _SIZEABLE_RISE * loss, _HUGE_RISE * loss


def _rise(losses: Losses, values: Floats, change: LastingChange) -> tuple[float, float]:
    """The loss before, and the lesser of its own rise and that of these values."""
    before, after = _levels(losses, losses.measured, change)
    own_before, own_after = _levels(losses, values, change)
    return before, min(after - before, own_after - own_before)


def _sizeable_rise(periods: Periods, losses: Losses, values: Floats) -> LastingChange | None:
    """One that shows in the measured figure too."""
    change = lasting_rise(values, _variances(losses), periods.a_year_before(losses.places))
    if change is None:
        return None
    before, rise = _rise(losses, values, change)
    sizeable, _ = _yardstick(losses, before)
    return change if rise > sizeable else None


def _account(review: Review, periods: Periods, losses: Losses, change: LastingChange) -> str:
    about = review.metric(losses.metric)
    before, after = _levels(losses, losses.measured, change)
    verb = "rose"
    if about.direction > 0:
        verb = "fell"
        before, after = 1 - before, 1 - after
    return (
        f"{about.label} {verb} from {number(before)} "
        f"({_stretch(periods, losses.places[change.before])}) to {number(after)} "
        f"({_stretch(periods, losses.places[change.after])})."
    )


def _could_miss_a_fall(losses: Losses) -> bool:
    """Whether a huge one, halfway through, might not show."""
    weights = 1 / _variances(losses)
    _, huge = _yardstick(losses, mean(losses.measured, weights))
    return bool(huge and _Z_TO_SHOW * 2 / np.sqrt(weights.sum()) > huge)


def fall_in(ask: Asker, review: Review, periods: Periods, model: str) -> Finding | None:
    rule = rule_of(ask, review, model)
    losses = ask(losses_by_period(periods, rule, reference_of(periods, review)))
    action = showing("time", model) | TimeSettings.metric.to(losses.metric)
    if change := _sizeable_rise(periods, losses, losses.adjusted):
        before, rise = _rise(losses, losses.adjusted, change)
        how = "far worse" if rise > _yardstick(losses, before)[1] else "worse"
        return Finding(
            kind="drift",
            of="performance",
            severity=sure_or_likely(change.p),
            title=f"{model} got {how} {_when(periods, losses.places, change)}",
            evidence=f"{_account(review, periods, losses, change)} Find out what changed, and "
            "retrain it on recent rows.",
            model=model,
            button="Show the periods",
            action=action,
        )
    if change := _sizeable_rise(periods, losses, losses.measured):
        return Finding(
            kind="drift",
            of="population",
            severity="note",
            title=f"The rows got harder for {model} {_when(periods, losses.places, change)}",
            evidence=f"{_account(review, periods, losses, change)} Its own outputs moved with "
            "that, so the model itself may be no worse.",
            model=model,
            button="Show the periods",
            action=action,
        )
    if _could_miss_a_fall(losses):
        raise TooFewRows("even a large fall might not show")
    return None


def independent_bins(ask: Asker, review: Review, periods: Periods, model: str) -> Floats:
    """Periods by bins of the outputs, in as many independent rows as they are worth."""
    parts = [part.sample_of_these_series for part in periods.followed.parts if len(part)]
    sample = periods.followed.sample
    bins = monitor_of(ask, review, periods, model).bins
    # As if the rows of a group, within one period, were all alike.
    units = sum(part.cases if part.is_in_blocks else part.units for part in parts)
    worth = min(1.0, units * max(1, len(periods.spans)) / sample.cases)
    return bins * worth * sample.effective_cases / sample.cases


def population_shift(ask: Asker, review: Review, periods: Periods, model: str) -> Finding | None:
    bins = independent_bins(ask, review, periods, model)
    places = np.flatnonzero(bins.any(axis=1))
    # The reference comes first, even if it is not the earliest.
    reference = reference_of(periods, review)
    later = places[places > reference]
    places = np.append(reference, later if len(later) else places[places < reference])
    year_before = periods.a_year_before(places) if len(later) else np.full(len(places), -1)
    change = lasting_shift(bins[places], year_before)
    if change is None:
        return None
    counts = monitor_of(ask, review, periods, model).bins[places]
    index = stability_index(counts[change.before].sum(axis=0), counts[change.after].sum(axis=0))
    largest = max(places[change.after][::-1], key=lambda n: bins[n].sum())
    page = "drift" if periods.spans else "time"
    return Finding(
        kind="drift",
        of="population",
        severity="caution",
        title=f"The outputs of {model} {how_far(index)} {_when(periods, places, change)}",
        evidence=f"Their PSI is {index:.2f} ({_stretch(periods, places[change.after])} against "
        f"{_stretch(periods, places[change.before])}), and above {SIZEABLE_PSI:g} matters. The "
        "rows or their inputs have changed: see which columns moved.",
        model=model,
        button="Show the drift",
        action=showing(page, model) | TimeSettings.shown.to(periods.names[largest]),
    )


def how_far(index: float) -> str:
    if index > _LARGE_PSI:
        return "moved a lot"
    return "moved" if index > SIZEABLE_PSI else "hardly moved"


def late_labels(periods: Periods) -> str:
    shares = ratio(periods.labelled, periods.by_period())
    partly = [
        f"{name} ({whole_percent(share)})"
        for name, share in zip(periods.names, shares, strict=True)
        if 0 < share < _MOSTLY_LABELLED * shares[0] and name in periods.names[-_RECENT:]
    ]
    if not partly:
        return ""
    return (
        f"Only part of {and_list(partly)} is labelled. The outcomes that arrive first are seldom "
        "typical."
    )


def _several_periods(ask: Asker, review: Review) -> Periods:
    periods = periods_of(ask, review)
    if len(periods.names) < 2:
        raise Unavailable("there is only one period")
    return periods


def fall(ask: Asker, review: Review, model: str) -> Finding | None:
    return fall_in(ask, review, _several_periods(ask, review), model)


def shift(ask: Asker, review: Review, model: str) -> Finding | None:
    periods = _several_periods(ask, review)
    found = population_shift(ask, review, periods, model)
    if found is None and periods.by_period().sum() < _FEWEST_FOR_A_SHIFT:
        raise TooFewRows("even a large shift might not show")
    return found


def arriving_labels(ask: Asker, review: Review) -> Iterator[Finding]:
    if warning := late_labels(_several_periods(ask, review)):
        yield Finding(
            kind="late-labels",
            severity="caution",
            title="Recent labels are still arriving",
            evidence=f"{warning} Wait for the rest before judging those periods.",
            button="Show the periods",
            action=showing("time"),
        )
