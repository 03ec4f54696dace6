"""Forecasts that lose to the last known value, and intervals that miss their level."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.analyses.forecasts.backtest import table_moments
from modelacc_gui.data.tables.dependence import steps_of
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError, Unavailable
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.metrics.regression.forecasts import interval_pairs
from modelacc_gui.metrics.regression.naive import AgainstNaive, against_naive, naive_forecasts
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, critical_value, wilson
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kind, column_levels
from modelacc_gui.review.questions.filtering import restricted, rows_in
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.tasks.scoring import judged_model
from modelacc_gui.views.findings import Check, Finding, TooFewRows, each_model, showing
from modelacc_gui.views.formatting import number, whole_percent

_ENOUGH_CLUSTERS = 10
_FEWEST_ROWS = 10
_MOST_ROWS_FOR_A_GUESS = 200_000
_MOST_COLUMNS_TRIED = 8
_WORSE_THAN_NAIVE = 1.05
"""A factor, in RMSE."""
_SHORT = 0.03
_FAR_SHORT = 0.15
"""In the share that is covered."""


def _moments(ask: Asker, rows: Predictions, column: str) -> Floats:
    try:
        return np.asarray(ask(table_moments(rows.table, column))[rows.table_rows])
    except InputError as error:
        raise Unavailable(error.cause) from None


def _along_time(ask: Asker, rows: Predictions) -> Sample:
    """Errors of forecasts last, so time is cut into blocks even where that was not shown.

    A few series are too few to be the groups. The claim is then about those series alone.
    """
    column = rows.roles.cutoff or rows.roles.time
    if not column:
        return rows.sample
    steps = steps_of(_moments(ask, rows, column))
    has_many_groups = rows.sample.groups is not None and rows.sample.units >= _ENOUGH_CLUSTERS
    if steps.max() + 1 < _ENOUGH_CLUSTERS:
        return rows.sample
    return (rows.sample if has_many_groups else rows.sample.ungrouped()).in_blocks(steps)


def _series_candidates(ask: Asker, data: Predictions) -> list[str]:
    """The columns that may tell the series apart, with "" for a single series."""
    roles = data.roles
    if roles.series:
        return [roles.series]
    names = [roles.group, ""] if roles.group else [""]
    if len(data) <= _MOST_ROWS_FOR_A_GUESS:
        kinds = {
            name: ask(column_kind(data.table, name)) for name in data.features[:_MOST_COLUMNS_TRIED]
        }
        names += [name for name, kind in kinds.items() if not (kind.is_binned or kind.is_date)]
    return names


@question("Repeating the last known value")
def _naive(ask: Asker, data: Predictions) -> Floats:
    """The naive forecasts, from all the rows: the past is known whatever is in view."""
    times = _moments(ask, data, data.roles.time)
    cutoffs = _moments(ask, data, data.roles.cutoff) if data.roles.cutoff else None
    for name in _series_candidates(ask, data):
        series: Ints = np.zeros(len(data), np.int8)
        if name:
            series = ask(column_levels(data, name)).codes + 1
        forecasts = naive_forecasts(data.quantities, times, series, cutoffs)
        if forecasts is not None:
            return forecasts
    raise Unavailable("the rows are no series")


@question("Setting the forecast against the last known value")
def _against_naive(ask: Asker, judged: ModelOnRows) -> AgainstNaive:
    data = judged.scope.data
    naive = ask(_naive(data))
    places = np.flatnonzero(ask(rows_in(judged.scope)) & ~np.isnan(naive))
    rows = data.take(places)
    if len(rows) < _FEWEST_ROWS or not rows.sample.total:
        raise Unavailable("too few rows have an earlier value")
    errors = rows.values_of(judged.name) - rows.quantities
    with np.errstate(over="ignore", invalid="ignore"):
        return against_naive(errors, naive[places] - rows.quantities, _along_time(ask, rows))


def _worse_than_naive(ask: Asker, review: Review, model: str) -> Finding | None:
    found = ask(_against_naive(judged_model(review, model)))
    if not found.rmse > _WORSE_THAN_NAIVE * found.naive_rmse:
        return None
    if found.p >= ALPHA:
        raise TooFewRows("the forecast may or may not be the worse")
    known = "the last value known at each cutoff"
    advice = "Use that value until the model beats it."
    if not review.data.roles.cutoff:
        known = "the value one step earlier"
        advice = "If it looks further ahead than one step, name the cutoff under Columns."
    return Finding(
        kind="no-better-than-baseline",
        severity="problem" if review.data.roles.cutoff else "caution",
        title=f"{model} is worse than repeating the last value",
        evidence=f"On the rows that have an earlier value, its RMSE is {number(found.rmse)}, "
        f"against {number(found.naive_rmse)} for {known}. {advice}",
        model=model,
        button="Show the forecast",
        action=showing("forecast" if has_series_plot(review) else "residuals", model),
    )


def has_series_plot(review: Review) -> bool:
    roles = review.data.roles
    is_forecast = roles.series or roles.cutoff or has_quantiles(review)
    return bool(roles.time and (is_forecast or review.data.sample.steps is not None))


def has_quantiles(review: Review) -> bool:
    return any(model.quantiles for model in review.data.roles.models)


@dataclass(frozen=True)
class Held:
    """What share of the truths a prediction interval holds."""

    level: float
    covered: float
    low: float
    high: float
    """The ends of that share's interval, after Bonferroni's correction over the levels."""

    @property
    def is_narrow(self) -> bool:
        shortfall = self.level - self.covered
        return self.high < self.level and shortfall >= min(_SHORT, 1 - self.level)

    @property
    def is_wide(self) -> bool:
        return self.low > self.level and self.covered - self.level >= _SHORT


@question("Testing the intervals")
def held_shares(ask: Asker, judged: ModelOnRows) -> list[Held]:
    rows = restricted(ask, judged.scope)
    pairs = interval_pairs(rows.model(judged.name).quantiles)
    found = []
    for level, (low, high) in pairs.items():
        known = np.flatnonzero(~np.isnan(high - low))
        own = rows.take(known)
        if not own.sample.total:
            continue
        is_held = (low[known] <= own.quantities) & (own.quantities <= high[known])
        share = Proportion.of_weighted(is_held, _along_time(ask, own))
        ends = (0.0, 1.0)
        if share.effective:
            reach = critical_value(share.dof, 1 - ALPHA / (2 * len(pairs)))
            ends = wilson(share.value * share.effective, share.effective, reach)
        found.append(Held(level, share.value, *ends))
    return found


def worst_held(shares: list[Held]) -> Held | None:
    """The interval that is surely too narrow by the most, or else too wide by the most."""
    missing = [each for each in shares if each.is_narrow] or [s for s in shares if s.is_wide]
    return max(missing, key=lambda each: abs(each.covered - each.level), default=None)


def _intervals_miss(ask: Asker, review: Review, model: str) -> Finding | None:
    shares = ask(held_shares(judged_model(review, model)))
    if not shares:
        raise Unavailable("the model gives no interval")
    worst = worst_held(shares)
    if worst is None and all(each.low < each.level - _FAR_SHORT for each in shares):
        raise TooFewRows("the intervals could be far too narrow")
    if worst is None:
        return None
    how = "wider than they need be"
    advice = "That is safe, but narrower ones would say more."
    if worst.is_narrow:
        how = "far too narrow" if worst.level - worst.covered > _FAR_SHORT else "too narrow"
        advice = "Widen them before anyone plans on them."
    return Finding(
        kind="intervals-miss",
        severity="problem" if worst.is_narrow else "note",
        title=f"The intervals of {model} are {how}",
        evidence=f"Its {100 * worst.level:g}% interval holds {whole_percent(worst.covered)} of "
        f"what happened. {advice}",
        model=model,
        button="Show the intervals",
        action=showing("forecast", model),
    )


FORECAST_CHECKS = (
    Check(
        "naive forecast",
        each_model(_worse_than_naive),
        order=25,
        applies=lambda review: review.data.roles.time,
    ),
    Check("prediction intervals", each_model(_intervals_miss), order=66, applies=has_quantiles),
)
