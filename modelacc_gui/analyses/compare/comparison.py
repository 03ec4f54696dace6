"""Whether model B is better than model A on the same rows."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.merit import turned
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.metrics.binary import curves
from modelacc_gui.metrics.binary.confusion import rates
from modelacc_gui.metrics.catalogue import find_metric
from modelacc_gui.metrics.compare import paired
from modelacc_gui.metrics.compare.paired import PairedTest
from modelacc_gui.metrics.metric import UNBOUNDED
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.bootstrap import Draws
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, undefined
from modelacc_gui.metrics.uncertainty.influence import (
    StandardError,
    influence_on_mean,
    standard_error_of,
)
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, outcomes, ranked_scores, roc
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.binary_figures import placements
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    influence_of,
    plain_scores,
    row_draws,
    rule_of,
    rules_of,
    task_for,
    task_of,
)
from modelacc_gui.tasks.task import DecisionRule

_WEIGHTED = "importance weights are not sample sizes, so only the bootstrap applies"
_NO_CURVES = "both models need scores for one class, and the truth both classes"


class Comparison(Struct, frozen=True):
    a: str
    b: str
    differences: Scores
    """B minus A."""
    delong_p: Estimate
    mcnemar_p: Estimate
    fixed: float
    broken: float
    dominance: curves.Dominance | None


def has_right_and_wrong(data: Predictions) -> bool:
    task = task_of(data)
    return task.traits.has_wrong_rows or task.counts_right_rows(data, task.segment_metric)


def _have_curves(ask: Asker, a: DecisionRule, b: DecisionRule) -> bool:
    is_scored = a.judged.is_one_class and a.judged.has_scores and b.judged.has_scores
    return is_scored and ask(ranked_scores(a.judged)).has_both_classes


@question("Running DeLong's test")
def _delong(ask: Asker, a: ModelOnRows, b: ModelOnRows) -> PairedTest:
    gap = placements(ask, b)
    gap -= placements(ask, a)
    return paired.delong(ask(binary_columns(a))[0], gap, restricted(ask, a.scope).sample)


@question("Comparing the curves")
def _dominance(ask: Asker, a: ModelOnRows, b: ModelOnRows) -> curves.Dominance:
    return curves.dominance(ask(roc(a)), ask(roc(b)))


@question("Counting changed rows", quick=True)
def _turned(ask: Asker, a: DecisionRule, b: DecisionRule) -> tuple[float, float, PairedTest]:
    """How many rows B fixes and breaks, and McNemar's test of the two."""
    sample = restricted(ask, a.judged.scope).sample
    is_fixed, is_broken = turned(ask, a, b)
    fixed = sample.total_of(is_fixed)
    broken = sample.total_of(is_broken)
    if not sample.is_counted:
        return fixed, broken, _untested(_WEIGHTED)
    if not has_right_and_wrong(a.judged.scope.data):
        return fixed, broken, _untested("these rows are not simply right or wrong")
    gain = (fixed - broken) / sample.total
    if sample.is_grouped:
        influence = influence_on_mean(is_fixed.astype(np.float64) - is_broken, sample)
        return fixed, broken, paired.spread_test(gain, standard_error_of(influence, sample))
    variance = max(0.0, (fixed + broken) / sample.total - gain**2) / sample.total
    difference = StandardError(math.sqrt(variance), math.inf, "normal").around(gain)
    return fixed, broken, PairedTest(difference, Estimate(paired.mcnemar(fixed, broken)))


def _untested(reason: str) -> PairedTest:
    return PairedTest(undefined(reason), undefined(reason))


def delong_test(ask: Asker, a: DecisionRule, b: DecisionRule) -> PairedTest:
    if not a.judged.scope.data.sample.is_counted:
        return _untested(_WEIGHTED)
    if not _have_curves(ask, a, b):
        return _untested(_NO_CURVES)
    return ask(_delong(a.judged, b.judged))


def mcnemar_test(ask: Asker, a: DecisionRule, b: DecisionRule) -> PairedTest:
    return ask(_turned(a, b))[2]


@question("Bootstrapping the operating points")
def _operating_draws(ask: Asker, a: DecisionRule, b: DecisionRule, resampling: Resampling) -> Draws:
    joint: Ints = 4 * outcomes(ask, a.judged, a.threshold) + outcomes(ask, b.judged, b.threshold)
    sample = restricted(ask, a.judged.scope).sample
    cells = bootstrap.resample_cells(
        joint, 16, sample, resampling.rounds, resampling.seed, ask.progress
    )
    cells = cells.reshape(-1, 4, 4)
    before = rates(cells.sum(axis=2), a.beta)
    after = rates(cells.sum(axis=1), b.beta)
    return {key: after[key] - before[key] for key in before}


def _gap_draws(
    ask: Asker,
    rules: tuple[DecisionRule, ...],
    a: DecisionRule,
    b: DecisionRule,
    resampling: Resampling,
) -> Draws:
    by_model = row_draws(ask, rules, resampling)
    left = by_model.get(a.judged.name, {})
    right = by_model.get(b.judged.name, {})
    with np.errstate(invalid="ignore"):  # Two infinite draws have no gap.
        draws = {key: right[key] - left[key] for key in left if key in right and find_metric(key)}
    if a.judged.is_one_class and resampling.rounds:
        draws |= ask.if_ready(_operating_draws(a, b, resampling)) or {}
    return draws


def _difference(before: Estimate, after: Estimate) -> Estimate:
    if before.value is None or after.value is None:
        return undefined(before.reason or after.reason)
    return Estimate(after.value - before.value, caveat=before.caveat or after.caveat)


def paired_test(
    ask: Asker,
    rules: tuple[DecisionRule, ...],
    a: DecisionRule,
    b: DecisionRule,
    metric: str,
    resampling: Resampling,
) -> PairedTest:
    """Test a difference by a closed form, or else by the bootstrap if it has any rounds."""
    gap = _difference(
        ask(plain_scores(a)).get(metric, NOT_GIVEN), ask(plain_scores(b)).get(metric, NOT_GIVEN)
    )
    if gap.value is None:
        return PairedTest(gap, gap)
    sample = restricted(ask, a.judged.scope).sample
    if sample.is_counted and metric == "roc_auc" and a.judged.is_one_class:
        test = delong_test(ask, a, b)
    elif sample.is_counted and task_for(a).counts_right_rows(a.judged.scope.data, metric):
        test = mcnemar_test(ask, a, b)
    elif (before := ask(influence_of(a, metric))) is not None and (
        after := ask(influence_of(b, metric))
    ) is not None:
        spread = standard_error_of(after - before, sample.before_censoring)
        test = paired.spread_test(gap.value, spread)
    elif (draws := _gap_draws(ask, rules, a, b, resampling).get(metric)) is not None:
        test = paired.bootstrap_test(gap.value, draws, sample)
    else:
        return PairedTest(gap, undefined("only the bootstrap can test it"))
    difference = replace(test.difference, value=gap.value, caveat=gap.caveat)
    # An interval that is too narrow goes with a p that is too small.
    return PairedTest(difference, undefined(gap.caveat) if gap.caveat else test.p)


@question("Testing a difference")
def _gap_by_influence(ask: Asker, a: DecisionRule, b: DecisionRule, metric: str) -> Estimate:
    return paired_test(ask, (a, b), a, b, metric, Resampling()).difference


def compare(ask: Asker, review: Review, name_a: str, name_b: str) -> Comparison:
    a = rule_of(ask, review, name_a)
    b = rule_of(ask, review, name_b)
    return compare_among(ask, review, rules_of(ask, review), a, b)


def compare_among(
    ask: Asker, review: Review, rules: tuple[DecisionRule, ...], a: DecisionRule, b: DecisionRule
) -> Comparison:
    """For a caller with many pairs, which then works out every model's rule only once."""
    sample = restricted(ask, review.scope).sample
    before = ask(plain_scores(a))
    after = ask(plain_scores(b))
    differences = {key: _difference(before[key], after[key]) for key in before if key in after}
    delong = delong_test(ask, a, b)
    if delong.difference.value is not None:
        differences["roc_auc"] = replace(delong.difference, value=differences["roc_auc"].value)
    tested = task_for(a).always_tested
    if review.resampling.rounds or review.data.traits.has_grades:
        tested = tuple(filter(task_for(a).has_closed_form, differences))
    for key in tested:
        differences[key] = ask.if_ready(_gap_by_influence(a, b, key)) or differences[key]
    draws = _gap_draws(ask, rules, a, b, review.resampling)
    fixed, broken, mcnemar = ask(_turned(a, b))
    return Comparison(
        a=a.judged.name,
        b=b.judged.name,
        differences={
            key: gap.or_bootstrap(draws.get(key), sample, UNBOUNDED)
            for key, gap in differences.items()
        },
        delong_p=delong.p,
        mcnemar_p=mcnemar.p,
        fixed=fixed,
        broken=broken,
        dominance=ask(_dominance(a.judged, b.judged)) if _have_curves(ask, a, b) else None,
    )
