"""Whether model B is better than model A on the same rows."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import bootstrap, curves, paired
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.bootstrap import Draws
from modelacc_gui.metrics.confusion import rates
from modelacc_gui.metrics.estimate import Estimate, Scores, undefined
from modelacc_gui.review.asking import Asker, question
from modelacc_gui.review.binary import binary_columns, outcomes, rank_cells, ranking, roc
from modelacc_gui.review.columns import restricted
from modelacc_gui.review.review import Resampling, Review, Subject
from modelacc_gui.review.scoring import (
    Rule,
    is_wrong,
    model_scores,
    review_draws,
    rule_of,
    rules_of,
    with_draws,
)
from modelacc_gui.review.segments import Segment, breakdown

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
def _delong(ask: Asker, a: Subject, b: Subject) -> paired.PairedTest:
    gap = ask(ranking(b)).placements()[ask(rank_cells(b))]
    gap -= ask(ranking(a)).placements()[ask(rank_cells(a))]
    return paired.delong(ask(binary_columns(a))[0], gap, restricted(ask, a.scope).weights.counts)


@question("Comparing the curves")
def _dominance(ask: Asker, a: Subject, b: Subject) -> curves.Dominance:
    return curves.dominance(ask(roc(a)), ask(roc(b)))


def turned(ask: Asker, a: Rule, b: Rule) -> tuple[Bools, Bools]:
    """The rows that B fixes and those it breaks. In a regression: comes nearer, or further."""
    rows = restricted(ask, a.subject.scope)
    if rows.task == "regression":
        before, after = (abs(rows.values_of(r.subject.model) - rows.quantities) for r in (a, b))
        return after < before, after > before
    wrong_a, wrong_b = is_wrong(ask, a), is_wrong(ask, b)
    return wrong_a & ~wrong_b, wrong_b & ~wrong_a


@question("Counting changed rows", quick=True)
def _turned_totals(ask: Asker, a: Rule, b: Rule) -> tuple[float, float]:
    weights = restricted(ask, a.subject.scope).weights.values
    fixed, broken = (
        rows.sum() if weights is None else weights[rows].sum() for rows in turned(ask, a, b)
    )
    return float(fixed), float(broken)


@question("Bootstrapping the operating points")
def _operating_draws(ask: Asker, a: Rule, b: Rule, resampling: Resampling) -> Draws:
    joint: Ints = 4 * outcomes(ask, a.subject, a.threshold) + outcomes(ask, b.subject, b.threshold)
    weights = restricted(ask, a.subject.scope).weights
    cells = bootstrap.resample_cells(
        joint, 16, weights, resampling.rounds, resampling.seed, ask.progress
    ).reshape(-1, 4, 4)
    before, after = rates(cells.sum(axis=2), a.beta), rates(cells.sum(axis=1), b.beta)
    return {key: after[key] - before[key] for key in before}


def _difference(before: Estimate, after: Estimate) -> Estimate:
    if before.value is None or after.value is None:
        return undefined(before.reason or after.reason)
    return Estimate(after.value - before.value)


def _tests(ask: Asker, a: Rule, b: Rule) -> tuple[paired.PairedTest | None, Estimate, Estimate]:
    """DeLong's test if it applies, its p, and McNemar's p."""
    data = a.subject.scope.data
    if not data.weights.closed_form:
        return None, undefined(_WEIGHTED), undefined(_WEIGHTED)
    mcnemar = undefined("a regression has no right and wrong rows")
    if data.task != "regression":
        mcnemar = Estimate(paired.mcnemar(*ask(_turned_totals(a, b))))
    if not _have_curves(ask, a, b):
        lack = _NO_SCORES if data.task == "binary" else "DeLong's test is for binary tasks"
        return None, undefined(lack), mcnemar
    delong = ask(_delong(a.subject, b.subject))
    return delong, delong.p, mcnemar


def _have_curves(ask: Asker, a: Rule, b: Rule) -> bool:
    is_scored = a.subject.positive is not None and a.subject.has_scores and b.subject.has_scores
    return is_scored and ask(ranking(a.subject)).has_both_classes


def compare(ask: Asker, review: Review, name_a: str, name_b: str) -> Comparison:
    a, b = rule_of(ask, review, name_a), rule_of(ask, review, name_b)
    before, after = (model_scores(ask, review, name) for name in (name_a, name_b))
    differences = {key: _difference(before[key], after[key]) for key in before if key in after}
    delong, delong_p, mcnemar_p = _tests(ask, a, b)
    if delong is not None:
        differences["roc_auc"] = replace(delong.difference, value=differences["roc_auc"].value)
    by_row = review_draws(ask, review)
    left, right = by_row.get(name_a, {}), by_row.get(name_b, {})
    draws = {key: right[key] - left[key] for key in left if key in right}
    if a.subject.positive is not None and review.resampling.rounds:
        draws |= ask.if_ready(_operating_draws(a, b, review.resampling)) or {}
    return Comparison(
        name_a,
        name_b,
        with_draws(differences, draws),
        delong_p,
        mcnemar_p,
        *ask(_turned_totals(a, b)),
        ask(_dominance(a.subject, b.subject)) if _have_curves(ask, a, b) else None,
    )


Adjusted = dict[frozenset[str], tuple[float | None, float | None]]


@question("Testing every pair of models")
def holm_adjusted(ask: Asker, rules: tuple[Rule, ...]) -> Adjusted:
    """DeLong's and McNemar's p for each pair, each adjusted over all the pairs."""
    pairs, tests = list(combinations(rules, 2)), []
    for done, (a, b) in enumerate(pairs):
        ask.progress(done / len(pairs))
        tests.append(_tests(ask, a, b))
    delong, mcnemar = (
        paired.holm([t[1].value for t in tests]),
        paired.holm([t[2].value for t in tests]),
    )
    keys = [frozenset((a.subject.model, b.subject.model)) for a, b in pairs]
    return dict(zip(keys, zip(delong, mcnemar, strict=True), strict=True))


@dataclass(frozen=True, eq=False)
class FoldValues:
    folds: tuple[Segment, ...]
    values: dict[str, Floats]
    """Each model's value in each fold, with NaN where it is undefined."""
    test_share: float

    def test(self, a: str, b: str) -> paired.PairedTest:
        gaps = self.values[b] - self.values[a]
        gaps = gaps[~np.isnan(gaps)]
        if len(gaps) < 2:
            lack = undefined("the figure is defined in fewer than two folds")
            return paired.PairedTest(lack, lack)
        return paired.corrected_t_test(gaps, self.test_share)


@question("Sizing the folds", quick=True)
def _test_share(ask: Asker, rule: Rule, folds: int) -> float:
    """In repeated cross-validation ids come again, and each fold holds more than 1 / folds."""
    rows = restricted(ask, rule.subject.scope)
    distinct = rows.column(rows.roles.id).n_unique() if rows.roles.id else len(rows)
    share = len(rows) / folds / distinct
    # Ids that restart in every fold say nothing about the size of the data.
    return share if share <= 0.5 else 1 / folds


def fold_values(ask: Asker, review: Review, metric: str) -> FoldValues:
    if not (column := review.data.roles.fold):
        raise Unavailable("The file has no fold column. If it has, name it under Columns.")
    rules = rules_of(ask, review)
    folds = ask(breakdown(rules, (column,), 0, Resampling()))
    folds = tuple(fold for fold in folds if fold.conditions[0].values != ("",))
    if len(folds) < 2:
        raise Unavailable("These rows lie in a single fold.")
    values = {name: np.array([f.value(name, metric) for f in folds]) for name in review.data.names}
    return FoldValues(folds, values, ask(_test_share(rules[0], len(folds))))
