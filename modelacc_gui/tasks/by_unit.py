"""What follows from one grade for each unit, whether that is an item or a query."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import polars as pl

from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.diagnosis.excess import Signal
from modelacc_gui.metrics.grades.means import influence_on_known, mean_estimate, mean_of_known
from modelacc_gui.metrics.uncertainty.bootstrap import Draws, Scorer
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn, Failures, Task
from modelacc_gui.views.panel import Grid

_LOW_SHARE = 0.2
"""The worst grades, by this share of the units, count as failures."""


class ByUnit(Task):
    """Every figure is a mean of grades, so each has a closed form and none needs a bootstrap."""

    row_error_metric = ""

    @abstractmethod
    def keys_of(self, rule: DecisionRule) -> dict[str, str]:
        """Each metric of a rule, with the key of the grades that it is the mean of."""

    @abstractmethod
    def all_grades(self, ask: Asker, judged: ModelOnRows, key: str) -> Floats:
        """For every row of the table, in view or not. NaN where there is none."""

    @abstractmethod
    def inspected(
        self, ask: Asker, review: Review, models: Sequence[str], place: int
    ) -> tuple[str, Grid | None]:
        """One unit in a sentence, and what these models made of it, side by side."""

    def grades(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats:
        return ask(_grades(self, rule.judged, self.keys_of(rule)[metric]))

    def leading(self, rule: DecisionRule) -> str:
        """The metric by which single units are called better or worse."""
        return self.deciding_metrics(rule.judged.scope.data)[0]

    def has_closed_form(self, metric: str) -> bool:
        return True

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        keys = self.keys_of(rule)
        return {metric: ask(_mean(self, rule.judged, key)) for metric, key in keys.items()}

    def baseline(self, ask: Asker, rule: DecisionRule) -> Scores:
        return {}

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        if metric not in self.keys_of(rule):
            return None
        sample = restricted(ask, rule.judged.scope).sample
        return influence_on_known(self.grades(ask, rule, metric), sample)

    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        grades = {metric: self.grades(ask, rule, metric) for metric in self.keys_of(rule)}
        return lambda drawn: {key: mean_of_known(own, drawn) for key, own in grades.items()}

    def answers(self, ask: Asker, rule: DecisionRule) -> Floats:
        return self.grades(ask, rule, self.leading(rule))

    def errors(self, ask: Asker, rule: DecisionRule) -> Floats:
        is_rising = metric_named(self.leading(rule)).direction > 0
        return 1 - self.answers(ask, rule) if is_rising else self.answers(ask, rule)

    def failures(self, ask: Asker, rule: DecisionRule) -> Failures:
        errors = self.errors(ask, rule)
        weights = restricted(ask, rule.judged.scope).sample.weights
        large = np.quantile(errors, 1 - _LOW_SHARE, method="inverted_cdf", weights=weights)
        return Failures(
            failed=(errors >= large) & (errors > errors.min()),
            shown=self.answers(ask, rule),
            searches={self.leading(rule): np.ones(len(errors), bool)},
        )

    def signals(self, ask: Asker, rule: DecisionRule, rows: Ints) -> list[Signal]:
        """Each unit's shortfall, as a share of the scale."""
        errors = self.errors(ask, rule)
        is_share = errors.min() >= 0 and errors.max() <= 1
        if not is_share:
            errors = (errors - errors.min()) / (np.ptp(errors) or 1)
        return [Signal("mistakes", errors[rows])]

    def column_of(self, ask: Asker, rule: DecisionRule, metric: str, title: str) -> DerivedColumn:
        grades = self.grades(ask, rule, metric)
        return DerivedColumn(title, lambda at: pl.Series(grades[at]), is_number=True)


@question("Grading", quick=True)
def _grades(ask: Asker, task: ByUnit, judged: ModelOnRows, key: str) -> Floats:
    rows = restricted(ask, judged.scope).rows
    grades = task.all_grades(ask, judged, key)
    return grades if rows is None else grades[rows]


@question("Averaging the grades", quick=True)
def _mean(ask: Asker, task: ByUnit, judged: ModelOnRows, key: str) -> Estimate:
    return mean_estimate(ask(_grades(task, judged, key)), restricted(ask, judged.scope).sample)
