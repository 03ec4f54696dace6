"""Falls and drift that are both sure and sizeable, and labels that are still arriving."""

from collections.abc import Iterator

from modelacc_gui.analyses.merit import usual_metric
from modelacc_gui.analyses.periods.calendar_periods import Periods, periods_of
from modelacc_gui.analyses.periods.monitoring import measured, monitor_of, reference_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.diagnosis.drift import chance_of_index
from modelacc_gui.metrics.uncertainty.estimate import Z95, Estimate, gap_between, two_sided_p
from modelacc_gui.metrics.uncertainty.influence import effective_size
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.review.state.settings import TimeSettings
from modelacc_gui.tasks.scoring import NOT_GIVEN, baseline_of, rules_of
from modelacc_gui.views.findings import SURE, Finding, showing
from modelacc_gui.views.formatting import number, whole_percent, with_interval
from modelacc_gui.wording import and_list, counted

SIZEABLE_PSI = 0.1
_SIZEABLE_FALL = 0.1
"""Of the reference's lead over having no model."""
_SIZEABLE_RISE = 0.2
"""Of the reference's loss."""
_FEWEST_ROWS = 30
_MOSTLY_LABELLED = 0.9
_RECENT = 6


def _others(count: int) -> str:
    return f" So it is in {counted(count - 1, 'more period')}." if count > 1 else ""


def _fall(before: Estimate, after: Estimate, metric: str, trivial: float, tests: int) -> float:
    """How much worse the figure is, or 0 unless that is sure and sizeable."""
    direction = metric_named(metric).direction
    gap = gap_between(after, before) if direction < 0 else gap_between(before, after)
    if (
        gap.value is None
        or gap.interval is None
        or gap.caveat
        or before.value is None
        or gap.value <= gap.interval[0]
    ):
        return 0.0
    z = Z95 * gap.value / (gap.value - gap.interval[0])
    sizeable = (
        _SIZEABLE_RISE * before.value
        if direction < 0
        else _SIZEABLE_FALL * abs(before.value - trivial)
    )
    return gap.value if gap.value > sizeable and two_sided_p(z) * tests < SURE else 0.0


def _falls(ask: Asker, review: Review, periods: Periods, model: str) -> Iterator[Finding]:
    metric = usual_metric(ask, review, model)
    segments = ask(measured(periods, rules_of(ask, review), Resampling()))
    figures = {
        n: each.figure(model, metric)
        for n, each in enumerate(segments)
        if each and each.rows >= _FEWEST_ROWS
    }
    reference = reference_of(periods, review)
    trivial = baseline_of(ask, review)[metric].value or 0.0
    falls = {
        n: _fall(figures.get(reference, NOT_GIVEN), each, metric, trivial, len(figures))
        for n, each in figures.items()
        if n > reference
    }
    fallen = [n for n in falls if falls[n]]
    if fallen:
        worst = max(fallen, key=falls.__getitem__)
        yield Finding(
            kind="drift",
            severity="problem",
            title=f"{model} got worse in {periods.names[worst]}",
            evidence=f"{review.metric(metric).label} is {with_interval(figures[worst])}, against "
            f"{number(figures[reference].value or 0.0)} in "
            f"{periods.names[reference]}.{_others(len(fallen))}",
            model=model,
            button="Show the periods",
            action=showing("time", model) | TimeSettings.metric.to(metric),
        )


def drifts(ask: Asker, review: Review, periods: Periods, model: str) -> Iterator[Finding]:
    found = monitor_of(ask, review, periods, model)
    reference = reference_of(periods, review)
    parts = [part.sample for part in periods.followed.parts if len(part)]
    sample = periods.followed.sample
    # As if the rows of a group were all alike.
    worth = sum(part.units for part in parts) / sample.cases
    if not sample.is_counted:
        worth *= effective_size(sample.weights_or_ones) / sample.size
    sizes = worth * found.bins.sum(axis=1)
    drifted = [
        n
        for n, index in enumerate(found.psi)
        if index > SIZEABLE_PSI
        and min(sizes[n], sizes[reference]) >= _FEWEST_ROWS
        and chance_of_index(index, found.bins.shape[1], (sizes[n], sizes[reference])) * len(sizes)
        < SURE
    ]
    if drifted:
        worst = max(drifted, key=found.psi.__getitem__)
        yield Finding(
            kind="drift",
            severity="caution",
            title=f"The outputs of {model} moved in {periods.names[worst]}",
            evidence=f"Their PSI against {periods.names[reference]} is "
            f"{found.psi[worst]:.2f}.{_others(len(drifted))}",
            model=model,
            button="Show the drift",
            action=showing("time", model) | TimeSettings.shown.to(periods.names[worst]),
        )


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


def over_time(ask: Asker, review: Review) -> Iterator[Finding]:
    periods = periods_of(ask, review)
    if len(periods.names) < 2:
        raise Unavailable("there is only one period")
    for model in review.data.names:
        yield from _falls(ask, review, periods, model)
        yield from drifts(ask, review, periods, model)
    if warning := late_labels(periods):
        yield Finding(
            kind="late-labels",
            severity="caution",
            title="Recent labels are still arriving",
            evidence=warning,
            button="Show the periods",
            action=showing("time"),
        )
