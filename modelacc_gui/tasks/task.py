"""What a task must provide. Everything that differs between tasks is asked of this object."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct, field
from numpy.typing import NDArray

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import Traits
from modelacc_gui.errors import Caution
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, mean
from modelacc_gui.metrics.binary.goals import Stakes
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.diagnosis.excess import Signal
from modelacc_gui.metrics.diagnosis.foreseen import usual_in
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.bootstrap import Draws, Scorer
from modelacc_gui.metrics.uncertainty.estimate import Scores
from modelacc_gui.metrics.uncertainty.influence import standard_error_of
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.views.plain_data import Json


class DecisionRule(Struct, frozen=True):
    """A model, with all that turns its output into a decision."""

    judged: ModelOnRows
    threshold: float = 0.0
    beta: float = 1.0
    stakes: Stakes = field(default_factory=Stakes)
    label_thresholds: tuple[float, ...] = ()
    """Where each label has its own."""
    is_cheapest: bool = False
    """Whether the threshold was picked as the cheapest on the rows that are judged."""
    depths: tuple[int, ...] = ()
    """How far down ranked lists are judged. The first is k."""


class DerivedColumn(Struct, frozen=True):
    """A column of the table that is worked out only for the rows that are asked for."""

    name: str
    values: Callable[[Ints], pl.Series]
    is_number: bool = False
    words: tuple[str, ...] = ()
    """Every text that it can hold, where those are known."""
    mistakes: tuple[str, ...] = ()
    """Those of the words that mark a mistake."""
    is_exported: bool = True


@lru_cache(maxsize=8)
def _lookup(words: tuple[str, ...]) -> pl.Series:
    return pl.Series(words, dtype=pl.Enum(list(dict.fromkeys(words))))


def worded(
    name: str, words: tuple[str, ...], codes: Callable[[Ints], Ints], mistakes: tuple[str, ...] = ()
) -> DerivedColumn:
    return DerivedColumn(
        name, lambda rows: _lookup(words)[codes(rows)], words=words, mistakes=mistakes
    )


class Failures(Struct, frozen=True, eq=False):
    """What the search for weak segments looks at."""

    failed: Bools
    shown: Floats | Bools
    """Each row's share of the figure that describes a finding."""
    searches: dict[str, Bools]
    """For each such figure, the rows that it is about."""
    strata: Ints | None = None
    """Rows are compared only with those of their own stratum."""


class Task(ABC):
    traits: Traits
    home: str
    """The key of the workspace that a file opens in."""
    metrics: tuple[str, ...]
    headline_metrics: tuple[str, ...]
    """The Overview shows the first four that are defined."""
    listed_metrics: tuple[str, ...]
    """Those that a report lists until the user chooses others."""
    first_metrics: tuple[str, ...]
    """The window lists the first six of these that the data allows."""
    paired_metrics: tuple[tuple[str, ...], ...]
    """Those whose differences are plotted. Each unit has a plot of its own."""
    always_tested: tuple[str, ...] = ()
    """Those whose differences have an interval even without the bootstrap."""
    segment_metric: str
    row_error_metric = "accuracy"
    """The metric that is the mean of `errors`, or one minus that. Empty for the deciding one."""
    never_resampled: tuple[str, ...] = ()
    """Their intervals come from each row's influence, even with importance weights."""

    def has_closed_form(self, metric: str) -> bool:
        """Whether the bootstrap is never needed for its interval."""
        return metric in self.never_resampled

    def judged(self, review: Review, model: str) -> ModelOnRows:
        return ModelOnRows(review.scope, review.model_named(model))

    def rule(self, ask: Asker, review: Review, model: str) -> DecisionRule:
        return DecisionRule(self.judged(review, model), beta=review.settings.threshold.beta)

    def metrics_for(self, data: Predictions) -> list[str]:
        """The metrics that some model in this data can have."""
        is_scored = any(model.has_scores for model in data.models)
        is_sure = any(model.confidence is not None for model in data.models)
        return [
            key
            for key in self.metrics
            if is_scored or not metric_named(key).needs_scores or (is_sure and key == "ece")
        ]

    def own_metrics(self, data: Predictions) -> list[str]:
        """Those that only this data has, and that are shown after the usual ones."""
        return []

    def key_for(self, data: Predictions, typed: str) -> str | None:
        """The metric that the user means by this name, if this data can have it."""
        return typed if typed in (*self.metrics, *self.metrics_for(data)) else None

    def counts_right_rows(self, data: Predictions, metric: str) -> bool:
        """Whether the metric is the share of units that are right, as McNemar's test needs."""
        return metric in ("accuracy", "subset_accuracy")

    def published(self, review: Review, result: Json) -> Json:
        """The JSON of a whole review, under the keys that scripts know."""
        return result

    @abstractmethod
    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        """The metric that decides comparisons unless the user chooses one, and a second opinion."""

    @abstractmethod
    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        """Every figure, with the intervals that closed forms and these draws give."""

    def quick_scores(self, ask: Asker, rule: DecisionRule) -> Scores:
        """Those of `scores` that are ready long before the rest, as they are with no bootstrap."""
        return {}

    @abstractmethod
    def baseline(self, ask: Asker, rule: DecisionRule) -> Scores:
        """The figures of always predicting the commonest class, its share, or the mean."""

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        """Each row's, where the metric has a closed form. Otherwise it is left to the bootstrap.

        It goes with the sample's `before_censoring`, since a censored row has an influence too.
        """
        return None

    @abstractmethod
    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        """Gives the figures on one resample of the rows, as the bootstrap asks."""

    def resampled(self, rule: DecisionRule) -> DecisionRule:
        """The rule without whatever its scorer ignores, so that a change of that costs nothing."""
        return rule

    def answers(self, ask: Asker, rule: DecisionRule) -> NDArray[Any]:
        """What the model says of each row."""
        model = restricted(ask, rule.judged.scope).model(rule.judged.name)
        return np.asarray(model.values if model.labels is None else model.labels)

    @abstractmethod
    def errors(self, ask: Asker, rule: DecisionRule) -> Floats | Bools:
        """Whether each row is wrong, or by how much."""

    @abstractmethod
    def headline(self, ask: Asker, review: Review, model: str) -> str:
        """How good the model is, in one sentence."""

    def sureness(self, ask: Asker, rule: DecisionRule) -> Floats | None:
        """How sure the model is of each row's answer. Only the order counts."""
        return None

    @abstractmethod
    def failures(self, ask: Asker, rule: DecisionRule) -> Failures: ...

    @abstractmethod
    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[DerivedColumn]: ...

    @abstractmethod
    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]: ...

    def model_json(self, ask: Asker, review: Review, model: str) -> Json:
        """The keys that a model has besides its figures."""
        return {}

    def signals(self, ask: Asker, rule: DecisionRule, rows: Ints) -> list[Signal]:
        """What a search for weak segments tests.

        For these rows, values whose means are the same everywhere if the model is sound. Without
        any, weak segments are judged by `failures` and `excuse` alone.
        """
        return []

    def unexpected_errors(self, ask: Asker, rule: DecisionRule) -> Floats:
        """Each row's error, set against that of like rows. The mean is that of the errors."""
        errors = np.asarray(self.errors(ask, rule), np.float64)
        strata = self.failures(ask, rule).strata
        if strata is None:
            return errors
        sample = restricted(ask, rule.judged.scope).sample
        return errors - usual_in(strata, errors, sample) + mean(errors, sample.weights)

    def excuse(self, ask: Asker, rule: DecisionRule, within: Bools) -> str:
        """Why a sound model too would have more errors in these rows, if it would."""
        return ""

    def threshold_classes(self, review: Review) -> tuple[str, ...]:
        """The classes to which a threshold or a goal applies when it names none."""
        return (review.positive,) if self.traits.has_threshold else ()

    def monitored(self, rule: DecisionRule) -> ModelOnRows | None:
        """The score that can be followed, and turned into estimates, while the truth is unknown."""
        return None

    def estimates(self, cells: Floats, auc: float, beta: float) -> dict[str, float]:
        """Estimate figures from the expected two-by-two table of the monitored score."""
        return {}


def with_standard_error(
    scores: Scores, key: str, influence: Floats | None, sample: Sample
) -> Scores:
    if influence is None or scores[key].value is None:
        return scores
    figure = standard_error_of(influence, sample).around(scores[key].value, metric_named(key).span)
    return scores | {key: replace(figure, caveat=scores[key].caveat)}
