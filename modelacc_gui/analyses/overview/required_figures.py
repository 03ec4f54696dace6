"""The figure that a requirement is about, on all the judged rows or on some of them."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.decision.band_figures import total_of
from modelacc_gui.analyses.forecasts.backtest import interval_figures
from modelacc_gui.analyses.forecasts.baselines import relative_figure, season_of
from modelacc_gui.analyses.periods.reference import can_have_reference, reference_scope
from modelacc_gui.analyses.periods.stability import against_reference, as_one_period
from modelacc_gui.data.tables.build import rows_lacking_outputs
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.diagnosis.drift import PSI
from modelacc_gui.metrics.diagnosis.jeffreys import TOTAL_P
from modelacc_gui.metrics.regression.forecasts import COVERAGE, interval_pairs
from modelacc_gui.metrics.regression.naive import RELATIVE_MAE
from modelacc_gui.metrics.uncertainty.estimate import Estimate, estimate, undefined
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import rows_in
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.requirements import SCORED
from modelacc_gui.review.state.review import Resampling, Review, Scope
from modelacc_gui.tasks.scoring import NOT_GIVEN, plain_scores, rule_of, tested_figure
from modelacc_gui.tasks.task import DecisionRule

NO_REFERENCE = "no part of the split is the reference"


def _coverage_key(level: float) -> str:
    return COVERAGE.template.key.format(f"{100 * level:g}")


def further_figures(data: Predictions) -> list[str]:
    """What can be required of this data besides its task's metrics."""
    keys = [SCORED]
    if can_have_reference(data):
        keys.append(PSI.key)
    if data.traits.has_threshold:
        keys.append(TOTAL_P.key)
    if data.traits.has_quantities:
        levels = {level for model in data.models for level in interval_pairs(model.quantiles)}
        keys += [RELATIVE_MAE.key, *map(_coverage_key, sorted(levels))]
    return keys


@question("Counting the rows that have no output", quick=True)
def scored_share(ask: Asker, scope: Scope) -> float:
    data = scope.data
    scored = data.sample.take(np.flatnonzero(ask(rows_in(scope)))).cases
    blank = rows_lacking_outputs(data)
    if blank is None:
        return 1.0 if scored else math.nan
    in_view = ask(rows_in(replace(scope, data=blank)))
    return float(ratio(scored, scored + blank.sample.total_of(in_view)))


class Gauge(Struct, frozen=True, kw_only=True):
    """One figure of one model, with all that it depends on but the rows."""

    rule: DecisionRule
    key: str
    resampling: Resampling | None
    """None if its interval is not needed."""
    season: int
    reference: Scope | None

    def within(self, conditions: tuple[Condition, ...]) -> "Gauge":
        """The same threshold on some of the rows, against the same segment of the reference."""
        judged = self.rule.judged
        scope = replace(judged.scope, filters=(*judged.scope.filters, *conditions))
        reference = self.reference
        if reference is not None:
            undated = [each for each in conditions if each.column != scope.data.roles.time]
            reference = replace(reference, filters=(*reference.filters, *undated))
        rule = replace(self.rule, judged=judged.within(scope))
        return replace(self, rule=rule, reference=reference)


def gauge_of(ask: Asker, review: Review, model: str, key: str, needs_interval: bool) -> Gauge:
    return Gauge(
        rule=rule_of(ask, review, model),
        key=key,
        resampling=review.resampling if needs_interval else None,
        season=season_of(review),
        reference=reference_scope(review),
    )


def _psi(ask: Asker, gauge: Gauge) -> Estimate:
    if gauge.reference is None:
        return undefined(NO_REFERENCE)
    judged = ask(as_one_period(gauge.rule.judged.scope))
    return estimate(ask(against_reference(judged, gauge.rule, gauge.reference)).psi[0])


def _coverage(ask: Asker, gauge: Gauge) -> Estimate:
    covered, _ = ask(interval_figures(gauge.rule.judged))
    own = (each.covered for each in covered if _coverage_key(each.level) == gauge.key)
    return next(own, undefined("the model gives no such interval"))


def figure_of(ask: Asker, gauge: Gauge) -> Estimate:
    judged = gauge.rule.judged
    if gauge.key == SCORED:
        return estimate(ask(scored_share(judged.scope)), "no row is in view")
    if gauge.key == PSI.key:
        return _psi(ask, gauge)
    if gauge.key == TOTAL_P.key and judged.is_one_class:
        return ask(total_of(judged)).p
    if gauge.key == RELATIVE_MAE.key and judged.scope.data.traits.has_quantities:
        return relative_figure(ask, judged, gauge.season)
    if COVERAGE.member(gauge.key) and judged.scope.data.traits.has_quantities:
        return _coverage(ask, gauge)
    if gauge.resampling is not None:
        return ask(tested_figure(gauge.rule, gauge.key, gauge.resampling))
    return ask(plain_scores(gauge.rule)).get(gauge.key, NOT_GIVEN)


@question("Checking the requirements in each period or segment")
def figures_within(
    ask: Asker, gauge: Gauge, subsets: tuple[tuple[Condition, ...], ...]
) -> list[Estimate]:
    aside = ask.aside()
    figures = []
    for done, conditions in enumerate(subsets):
        ask.progress(done / len(subsets))
        try:
            figures.append(figure_of(aside, gauge.within(conditions)))
        except Unavailable:
            figures.append(undefined("it has no rows with weight, or the reference has none"))
    return figures
