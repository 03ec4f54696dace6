"""Which model is best on one metric, and which it is not shown to beat."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

from modelacc_gui.analyses.compare.comparison import paired_test
from modelacc_gui.errors import Command, Remedy, Unavailable
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.compare import paired
from modelacc_gui.metrics.compare.paired import PairedTest
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, Estimate
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.tasks.scoring import NOT_GIVEN, deciding_metric, plain_scores, rules_of, task_of
from modelacc_gui.tasks.task import DecisionRule

Pair = tuple[str, str]


@question("Ordering the models", quick=True)
def _order(ask: Asker, rules: tuple[DecisionRule, ...], metric: str) -> tuple[str, ...]:
    merits = {}
    for rule, scores in zip(rules, ask.each(map(plain_scores, rules)), strict=True):
        value = scores.get(metric, NOT_GIVEN).value
        merits[rule.judged.name] = (
            -math.inf if value is None else value * metric_named(metric).direction
        )
    return tuple(sorted(merits, key=lambda name: -merits[name]))


def best_first(ask: Asker, review: Review) -> tuple[str, ...]:
    if len(review.data.names) == 1:
        return review.data.names
    return ask(_order(rules_of(ask, review), deciding_metric(review)))


def pair_of(ask: Asker, review: Review) -> Pair:
    """The two that the user chose, or else the runner-up and the best."""
    names = review.data.names
    if len(names) < 2:
        raise Unavailable(
            "Comparing needs two models.", Remedy("", "Add a Model's File…", Command("add-models"))
        )
    chosen = review.settings.compare
    ranked = best_first(ask, review)
    a = chosen.model_a if chosen.model_a in names else None
    b = chosen.model_b if chosen.model_b in names and chosen.model_b != a else None
    b = b or next(name for name in ranked if name != a)
    return a or next(name for name in ranked if name != b), b


@dataclass(frozen=True, eq=False)
class Standings:
    metric: str
    order: tuple[str, ...]
    """Best first."""
    tests: dict[Pair, PairedTest]
    """For each pair in the file's order: the second minus the first."""
    adjusted: dict[Pair, float | None]
    """By Holm's method, over all the pairs."""

    def _key(self, a: str, b: str) -> Pair:
        return (a, b) if (a, b) in self.tests else (b, a)

    def p_of(self, a: str, b: str) -> float | None:
        return self.adjusted[self._key(a, b)]

    def difference(self, a: str, b: str) -> Estimate:
        """B minus A."""
        gap = self.tests[self._key(a, b)].difference
        if (a, b) in self.tests or gap.value is None:
            return gap
        interval = gap.interval and (-gap.interval[1], -gap.interval[0])
        return replace(gap, value=-gap.value, interval=interval)

    def winner(self, a: str, b: str) -> str | None:
        p = self.p_of(a, b)
        if p is None or p >= ALPHA:
            return None
        return min(a, b, key=self.order.index)

    @property
    def tied_with_best(self) -> list[str]:
        return [name for name in self.order[1:] if self.winner(self.order[0], name) is None]


@question("Testing every pair of models")
def standings(
    ask: Asker, rules: tuple[DecisionRule, ...], metric: str, resampling: Resampling
) -> Standings:
    pairs = list(combinations(rules, 2))
    tests = {}
    for done, (a, b) in enumerate(pairs):
        ask.progress(done / len(pairs))
        tests[a.judged.name, b.judged.name] = paired_test(ask, rules, a, b, metric, resampling)
    adjusted = paired.holm([test.p.value for test in tests.values()])
    return Standings(
        metric, ask(_order(rules, metric)), tests, dict(zip(tests, adjusted, strict=True))
    )


def deciding_standings(ask: Asker, review: Review) -> Standings:
    return ask(standings(rules_of(ask, review), deciding_metric(review), review.resampling.forced))


def second_opinion(ask: Asker, review: Review) -> Standings | None:
    """On the task's other usual metric. None while its bootstrap is under way."""
    metric = next(
        key
        for key in task_of(review.data).deciding_metrics(review.data)
        if key != deciding_metric(review)
    )
    return ask.if_ready(standings(rules_of(ask, review), metric, review.resampling))
