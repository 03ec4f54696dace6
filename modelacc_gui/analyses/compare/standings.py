"""Which model is best on one metric, and which it is not shown to beat."""

from itertools import combinations

from msgspec import Struct

from modelacc_gui.analyses.compare.comparison import paired_test
from modelacc_gui.analyses.merit import model_order
from modelacc_gui.metrics.compare import paired
from modelacc_gui.metrics.compare.paired import PairedTest
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, Estimate
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.tasks.scoring import deciding_metric, rules_of, task_of
from modelacc_gui.tasks.task import DecisionRule

Pair = tuple[str, str]


class Standings(Struct, frozen=True, eq=False):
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
        metric, ask(model_order(rules, metric)), tests, dict(zip(tests, adjusted, strict=True))
    )


def deciding_standings(ask: Asker, review: Review) -> Standings:
    return ask(standings(rules_of(ask, review), deciding_metric(review), review.resampling.forced))


def second_opinion(ask: Asker, review: Review) -> Standings | None:
    """The standings on the task's other usual metric. None while its bootstrap is under way."""
    usual = task_of(review.data).deciding_metrics(review.data)
    others = [key for key in usual if key != deciding_metric(review)]
    if not others:
        return None
    return ask.if_ready(standings(rules_of(ask, review), others[0], review.resampling))
