"""Comparing models fold by fold."""

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.segments.breakdown import Segment, breakdown
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.compare import paired
from modelacc_gui.metrics.uncertainty.estimate import undefined
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.tasks.scoring import deciding_metric, main_metric, rules_of
from modelacc_gui.tasks.task import DecisionRule


class FoldValues(Struct, frozen=True, eq=False):
    folds: tuple[Segment, ...]
    values: dict[str, Floats]
    """Each model's value in each fold, with NaN where it is undefined."""
    test_share: float

    def test(self, a: str, b: str) -> paired.PairedTest:
        gaps = self.values[b] - self.values[a]
        gaps = gaps[~np.isnan(gaps)]
        if len(gaps) < 2:
            lack = undefined("fewer than two folds give it a value")
            return paired.PairedTest(lack, lack)
        return paired.corrected_t_test(gaps, self.test_share)


@question("Sizing the folds", quick=True)
def _test_share(ask: Asker, rule: DecisionRule, folds: int) -> float:
    """The share of the cases in each fold.

    In repeated cross-validation ids come again, and each fold holds more than 1 / folds.
    """
    rows = restricted(ask, rule.judged.scope)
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


def fold_metric(review: Review) -> str:
    return main_metric(review.data, review.settings.compare.fold_metric or deciding_metric(review))
