"""An event that takes time. At a horizon it is a yes or no, with weights for the censored rows."""

from dataclasses import replace

import numpy as np

from modelacc_gui.data import conventions
from modelacc_gui.data.durations import holds_moments
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution, Remedy
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.binary.confusion import OUTCOMES, outcome_codes
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.uncertainty.bootstrap import Draws, Figures, Scorer
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns
from modelacc_gui.review.scores.thresholds import confusion_of
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.tasks.binary import Binary
from modelacc_gui.tasks.survival_figures import (
    CONCORDANCES,
    censoring_of,
    operating_intervals,
    own_influence,
    own_values,
    score_intervals,
)
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn, worded
from modelacc_gui.views.formatting import whole_percent
from modelacc_gui.wording import digits

_RESAMPLED = ("average_precision", "ece")
_UNITS = ("hour", "day", "week", "month", "year", "cycle")


class Survival(Binary):
    traits = TRAITS["survival"]
    metrics = (*Binary.metrics, *CONCORDANCES)
    never_resampled = tuple(key for key in metrics if key not in _RESAMPLED)
    headline_metrics = ("roc_auc", "harrell_c", "observed_expected", "recall", "precision", "f1")
    paired_metrics = (("roc_auc", *CONCORDANCES, "precision", "recall", "specificity"),)
    segment_metric = "roc_auc"
    first_metrics = ("roc_auc", *CONCORDANCES, "recall", "specificity", "precision")
    listed_metrics = (*first_metrics, "npv", "flag_rate", "brier", "observed_expected")

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        return ("roc_auc", "uno_c")

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        scores = super().scores(ask, rule, Resampling(), draws) | ask(own_values(rule.judged))
        scores |= ask.if_ready(score_intervals(rule.judged)) or {}
        return scores | (ask.if_ready(operating_intervals(rule)) or {})

    def baseline(self, ask: Asker, rule: DecisionRule) -> Scores:
        return super().baseline(ask, rule) | dict.fromkeys(CONCORDANCES, Estimate(0.5))

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        if metric in (*CONCORDANCES, "observed_expected"):
            return own_influence(ask, rule.judged, metric)
        influence = super().influence(ask, rule, metric)
        if influence is None:
            return None
        return censoring_of(restricted(ask, rule.judged.scope)).carried(influence)

    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        """Each round has a G of its own."""
        weighted = super().scorer(ask, rule)
        censoring = censoring_of(restricted(ask, rule.judged.scope))

        def score(drawn: Floats) -> Figures:
            follow_up = replace(censoring.follow_up, weights=drawn)
            return weighted(Censoring(follow_up, censoring.horizon, importance=drawn).row_weights)

        return score

    def errors(self, ask: Asker, rule: DecisionRule) -> Bools:
        is_censored = censoring_of(restricted(ask, rule.judged.scope)).is_censored
        return super().errors(ask, rule) & ~is_censored

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[DerivedColumn]:
        predicted, outcome = super().outcome_columns(ask, rule)
        is_censored = censoring_of(restricted(ask, rule.judged.scope)).is_censored
        has_event, scores = ask(binary_columns(rule.judged))

        def codes(rows: Ints) -> Ints:
            known = outcome_codes(has_event[rows], scores[rows] >= rule.threshold)
            return np.where(is_censored[rows], len(OUTCOMES), known)

        words = (*outcome.words, "censored")
        return [predicted, worded(outcome.name, words, codes, outcome.mistakes)]

    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]:
        found = super().cautions(ask, review, model)
        if review.scope.lacks_horizon:
            cause = (
                f"No horizon is chosen, so events count up to the median duration, "
                f"{digits(censoring_of(review.data).horizon)}, and no score is read as a "
                "probability."
            )
            found.append(Caution(cause, Remedy("Give the model's own with {horizon}.", "")))
        return found

    def headline(self, ask: Asker, review: Review, model: str) -> str:
        confusion = confusion_of(ask, review, model)
        by = f"by {horizon_text(review)}"
        flagging = f"{whole_percent(confusion.flagged / confusion.total)} of all rows"
        if not confusion.positives:
            return f"{model} flags {flagging}, and no row has its event {by}."
        if not confusion.flagged:
            return f"{model} flags no row at this threshold, and so foresees no event {by}."
        found = whole_percent(confusion.tp / confusion.positives)
        return f"{model} flags {flagging}, and so foresees {found} of the events {by}."


def horizon_of(review: Review) -> float:
    """The one that was chosen, or else the median duration."""
    return censoring_of(review.data).horizon if review.horizon is None else review.horizon


def time_unit(data: Predictions) -> str:
    """As dates or the duration's name show it, and otherwise just "time"."""
    if data.roles.end:
        return "day" if holds_moments(data.table.sampled, data.roles.end) else "time"
    said = conventions.words(data.roles.duration)
    return next((unit for unit in _UNITS if unit in said or f"{unit}s" in said), "time")


def horizon_text(review: Review) -> str:
    return f"{time_unit(review.data)} {digits(horizon_of(review))}"
