"""Whether model B is better than model A on the same rows."""

from dataclasses import dataclass, replace
from itertools import combinations

from modelacc_gui.metrics import bootstrap, curves, paired
from modelacc_gui.metrics.arrays import Bools, Ints
from modelacc_gui.metrics.bootstrap import Draws
from modelacc_gui.metrics.confusion import rates
from modelacc_gui.metrics.estimate import Estimate, Scores, undefined, with_draws
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.one_class import binary_columns, outcomes, rank_cells, ranking, roc
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.scoring import model_scores, row_draws, rule_of, rules_of, task_for, task_of
from modelacc_gui.tasks.task import DecisionRule

_WEIGHTED = "importance weights are not sample sizes, so only the bootstrap applies"
_NO_SCORES = "both models need scores, and the truth both classes"


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    differences: Scores
    """B minus A."""
    delong_p: Estimate
    mcnemar_p: Estimate
    fixed: float
    broken: float
    dominance: curves.Dominance | None


@question("Running DeLong's test")
def _delong(ask: Asker, a: ModelOnRows, b: ModelOnRows) -> paired.PairedTest:
    gap = ask(ranking(b)).placements()[ask(rank_cells(b))]
    gap -= ask(ranking(a)).placements()[ask(rank_cells(a))]
    return paired.delong(ask(binary_columns(a))[0], gap, restricted(ask, a.scope).sample.counts)


@question("Comparing the curves")
def _dominance(ask: Asker, a: ModelOnRows, b: ModelOnRows) -> curves.Dominance:
    return curves.dominance(ask(roc(a)), ask(roc(b)))


def turned(ask: Asker, a: DecisionRule, b: DecisionRule) -> tuple[Bools, Bools]:
    """The rows that B fixes and those it breaks. In a regression: comes nearer, or further."""
    before = task_for(a).errors(ask, a)
    after = task_for(b).errors(ask, b)
    return after < before, after > before


@question("Counting changed rows", quick=True)
def _turned_totals(ask: Asker, a: DecisionRule, b: DecisionRule) -> tuple[float, float]:
    sample = restricted(ask, a.judged.scope).sample
    fixed, broken = turned(ask, a, b)
    return sample.total_of(fixed), sample.total_of(broken)


@question("Bootstrapping the operating points")
def _operating_draws(ask: Asker, a: DecisionRule, b: DecisionRule, resampling: Resampling) -> Draws:
    joint: Ints = 4 * outcomes(ask, a.judged, a.threshold) + outcomes(ask, b.judged, b.threshold)
    weights = restricted(ask, a.judged.scope).sample
    cells = bootstrap.resample_cells(
        joint, 16, weights, resampling.rounds, resampling.seed, ask.progress
    ).reshape(-1, 4, 4)
    before, after = rates(cells.sum(axis=2), a.beta), rates(cells.sum(axis=1), b.beta)
    return {key: after[key] - before[key] for key in before}


def _difference(before: Estimate, after: Estimate) -> Estimate:
    if before.value is None or after.value is None:
        return undefined(before.reason or after.reason)
    return Estimate(after.value - before.value)


def _tests(
    ask: Asker, a: DecisionRule, b: DecisionRule
) -> tuple[paired.PairedTest | None, Estimate, Estimate]:
    """DeLong's test if it applies, its p, and McNemar's p."""
    data = a.judged.scope.data
    if not data.sample.is_counted:
        return None, undefined(_WEIGHTED), undefined(_WEIGHTED)
    mcnemar = undefined("a regression has no right and wrong rows")
    if task_of(data).has_wrong_rows:
        mcnemar = Estimate(paired.mcnemar(*ask(_turned_totals(a, b))))
    if not _have_curves(ask, a, b):
        lack = _NO_SCORES if data.task == "binary" else "DeLong's test is for binary tasks"
        return None, undefined(lack), mcnemar
    delong = ask(_delong(a.judged, b.judged))
    return delong, delong.p, mcnemar


def _have_curves(ask: Asker, a: DecisionRule, b: DecisionRule) -> bool:
    is_scored = a.judged.positive is not None and a.judged.has_scores and b.judged.has_scores
    return is_scored and ask(ranking(a.judged)).has_both_classes


def compare(ask: Asker, review: Review, name_a: str, name_b: str) -> Comparison:
    a, b = rule_of(ask, review, name_a), rule_of(ask, review, name_b)
    before, after = (model_scores(ask, review, name) for name in (name_a, name_b))
    differences = {key: _difference(before[key], after[key]) for key in before if key in after}
    delong, delong_p, mcnemar_p = _tests(ask, a, b)
    if delong is not None:
        differences["roc_auc"] = replace(delong.difference, value=differences["roc_auc"].value)
    by_row = row_draws(ask, rules_of(ask, review), review.resampling)
    left, right = by_row.get(name_a, {}), by_row.get(name_b, {})
    draws = {key: right[key] - left[key] for key in left if key in right}
    if a.judged.positive is not None and review.resampling.rounds:
        draws |= ask.if_ready(_operating_draws(a, b, review.resampling)) or {}
    return Comparison(
        name_a,
        name_b,
        with_draws(differences, draws),
        delong_p,
        mcnemar_p,
        *ask(_turned_totals(a, b)),
        ask(_dominance(a.judged, b.judged)) if _have_curves(ask, a, b) else None,
    )


Adjusted = dict[frozenset[str], tuple[float | None, float | None]]


@question("Testing every pair of models")
def holm_adjusted(ask: Asker, rules: tuple[DecisionRule, ...]) -> Adjusted:
    """DeLong's and McNemar's p for each pair, each adjusted over all the pairs."""
    pairs, tests = list(combinations(rules, 2)), []
    for done, (a, b) in enumerate(pairs):
        ask.progress(done / len(pairs))
        tests.append(_tests(ask, a, b))
    delong, mcnemar = (
        paired.holm([t[1].value for t in tests]),
        paired.holm([t[2].value for t in tests]),
    )
    keys = [frozenset((a.judged.model, b.judged.model)) for a, b in pairs]
    return dict(zip(keys, zip(delong, mcnemar, strict=True), strict=True))
