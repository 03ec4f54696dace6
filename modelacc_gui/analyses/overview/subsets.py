"""The periods or segments in which requirements must hold, and a figure in each."""

import math

from msgspec import Struct

from modelacc_gui.analyses.overview.required_figures import (
    figures_within,
    further_figures,
    gauge_of,
)
from modelacc_gui.analyses.periods.calendar_periods import periods_of
from modelacc_gui.analyses.periods.monitoring import measured, monitor_of
from modelacc_gui.analyses.periods.stability import distributions_of
from modelacc_gui.analyses.segments.breakdown import BINS, Segment, breakdown, segment_columns_of
from modelacc_gui.analyses.segments.results import where_json
from modelacc_gui.errors import Unavailable, use
from modelacc_gui.metrics.diagnosis.drift import PSI
from modelacc_gui.metrics.uncertainty.estimate import Estimate, estimate, undefined
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.review.state.settings import Each
from modelacc_gui.tasks.scoring import rules_of

_NO_WEIGHT = "its rows have no weight"


class Subset(Struct, frozen=True, kw_only=True):
    """One period or segment."""

    where: dict[str, str]
    conditions: tuple[Condition, ...]
    rows: float
    """Those that have their truth."""
    measured: Segment | None
    """The task's metrics, as the pages of periods and segments show them."""

    @property
    def name(self) -> str:
        return ", ".join(self.where.values())

    def figure(self, model: str, metric: str) -> Estimate:
        return self.measured.figure(model, metric) if self.measured else undefined(_NO_WEIGHT)


def _periods(ask: Asker, review: Review) -> list[Subset]:
    periods = periods_of(ask, review)
    segments = ask(measured(periods, rules_of(ask, review), Resampling()))
    return [
        Subset(
            where={"period": name},
            conditions=(Condition(review.data.roles.time, low=start, high=end, is_date=True),),
            rows=float(rows),
            measured=segment,
        )
        for name, (start, end), rows, segment in zip(
            periods.names, periods.spans, periods.labelled, segments, strict=True
        )
    ]


def _segments(ask: Asker, review: Review) -> list[Subset]:
    columns = segment_columns_of(review)
    if not columns:
        raise Unavailable("No column is chosen to make the segments.", use("{segment}"))
    if review.data.new_rows is not None:  # They must not pass on the strength of earlier rows.
        raise Unavailable("Rows with no truth yet are not cut into segments.")
    segments = ask(breakdown(rules_of(ask, review), columns, BINS, Resampling()))
    return [
        Subset(
            where=where_json(each.conditions),
            conditions=each.conditions,
            rows=each.rows,
            measured=each,
        )
        for each in sorted(segments, key=lambda each: -each.rows)
    ]


def subsets_of(ask: Asker, review: Review, each: Each) -> list[Subset]:
    return _periods(ask, review) if each == "period" else _segments(ask, review)


def figures_in_each(
    ask: Asker, review: Review, each: Each, model: str, key: str, needs_interval: bool
) -> list[Estimate | None]:
    """For each subset. None where the figure must wait for a period's truth."""
    if each == "period" and key == PSI.key:
        found = distributions_of(ask, review, periods_of(ask, review), model, by_default=True)
        return [estimate(index, _NO_WEIGHT) for index in found.psi]
    subsets = subsets_of(ask, review, each)
    if needs_interval or key in further_figures(review.data):
        gauge = gauge_of(ask, review, model, key, needs_interval)
        own = ask(figures_within(gauge, tuple(subset.conditions for subset in subsets)))
    else:
        own = [subset.figure(model, key) for subset in subsets]
    figures = [figure if subset.rows else None for subset, figure in zip(subsets, own, strict=True)]
    if each == "period" and key == "flag_rate" and not needs_interval:
        rates = monitor_of(ask, review, periods_of(ask, review), model).flag_rate
        for place, rate in enumerate(rates):
            if figures[place] is None and not math.isnan(rate):
                figures[place] = Estimate(rate)
    return figures
