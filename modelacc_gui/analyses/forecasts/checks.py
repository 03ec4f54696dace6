"""Forecasts that lose to the last known value, and intervals that miss their level."""

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.forecasts.baselines import (
    along_time,
    paired_errors,
    repeated_value,
    season_of,
)
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.regression.forecasts import interval_pairs
from modelacc_gui.metrics.regression.naive import AgainstNaive, against_naive
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, critical_value, wilson
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import RepairSettings
from modelacc_gui.tasks.scoring import judged_model
from modelacc_gui.views.findings import Check, Finding, TooFewRows, each_model, showing
from modelacc_gui.views.formatting import number, whole_percent

_FEWEST_ROWS = 10
_WORSE_THAN_NAIVE = 1.05
"""A factor, in RMSE."""
_SHORT = 0.03
_FAR_SHORT = 0.15
"""In the share that is covered."""


@question("Testing the forecast against the naive one")
def _against_naive(ask: Asker, judged: ModelOnRows, season: int) -> AgainstNaive:
    errors = ask(paired_errors(judged, season))
    if len(errors.rows) < _FEWEST_ROWS:
        raise Unavailable("too few rows have an earlier value")
    with np.errstate(over="ignore", invalid="ignore"):
        return against_naive(errors.own, errors.naive, along_time(ask, errors.rows))


def _worse_than_naive(ask: Asker, review: Review, model: str) -> Finding | None:
    season = season_of(review)
    found = ask(_against_naive(judged_model(review, model), season))
    if not found.rmse > _WORSE_THAN_NAIVE * found.naive_rmse:
        return None
    if found.p >= ALPHA:
        raise TooFewRows("the forecast may or may not be the worse")
    advice = "Use that value until the model beats it."
    if not review.data.roles.cutoff:
        ahead = "one step" if season == 1 else "one season"
        advice = f"If it looks further ahead than {ahead}, name the cutoff under Columns."
    repeated = "the last value" if season == 1 else "the last season"
    return Finding(
        kind="no-better-than-baseline",
        severity="problem" if review.data.roles.cutoff else "caution",
        title=f"{model} is worse than repeating {repeated}",
        evidence=f"On the rows that have an earlier value, its RMSE is {number(found.rmse)}, "
        f"against {number(found.naive_rmse)} for {repeated_value(review.data, season)}. {advice}",
        model=model,
        button="Show the forecast",
        action=showing("forecast" if has_series_plot(review) else "residuals", model),
    )


def has_series_plot(review: Review) -> bool:
    roles = review.data.roles
    is_forecast = (
        roles.series or roles.cutoff or has_quantiles(review) or review.settings.time.season
    )
    return bool(roles.time and (is_forecast or review.data.sample.steps is not None))


def has_quantiles(review: Review) -> bool:
    return any(model.quantiles for model in review.data.roles.models)


class Held(Struct, frozen=True):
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
        share = Proportion.of_weighted(is_held, along_time(ask, own))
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
        raise TooFewRows("the intervals could miss far too often")
    if worst is None:
        return None
    how = "are wider than they need be"
    advice = "That is safe, but narrower ones would say more."
    if worst.is_narrow:
        is_far = worst.level - worst.covered > _FAR_SHORT
        how = "miss far too often" if is_far else "miss too often"
        advice = "Widen them before anyone plans on them."
    finding = Finding(
        kind="intervals-miss",
        severity="problem" if worst.is_narrow else "note",
        title=f"The intervals of {model} {how}",
        evidence=f"Its {100 * worst.level:g}% interval holds {whole_percent(worst.covered)} of "
        f"what happened. {advice}",
        model=model,
        button="Show the intervals",
        action=showing("forecast", model),
    )
    return _with_repair(review, finding, worst.level) if worst.is_narrow else finding


def _with_repair(review: Review, finding: Finding, level: float) -> Finding:
    action = showing("calibration", finding.model)
    if review.settings.repairs.level is not None:
        return replace(finding, button="Show the repair", action=action)
    return replace(finding, button="Repair them", action=action | RepairSettings.level.to(level))


FORECAST_CHECKS = (
    Check(
        "naive forecast",
        each_model(_worse_than_naive),
        order=25,
        applies=lambda review: review.data.roles.time,
    ),
    Check("prediction intervals", each_model(_intervals_miss), order=66, applies=has_quantiles),
)
