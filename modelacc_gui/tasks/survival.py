"""An event that takes time. At a horizon it is a yes or no, with weights for the censored rows."""

import math

import numpy as np

from modelacc_gui.data.named_horizon import named_horizon, time_unit
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution, Remedy, option
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.binary.confusion import OUTCOMES, outcome_codes
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.uncertainty.bootstrap import Draws, Figures, Scorer
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns
from modelacc_gui.review.scores.thresholds import confusion_of
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.review.state.settings import ScopeSettings
from modelacc_gui.tasks.binary import Binary
from modelacc_gui.tasks.binary_figures import is_probability
from modelacc_gui.tasks.survival_figures import (
    CONCORDANCES,
    censoring_of,
    ended_by_horizon,
    operating_intervals,
    own_influence,
    own_values,
    score_intervals,
)
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn, worded
from modelacc_gui.views.formatting import amount, whole_percent
from modelacc_gui.wording import counted, digits

_RESAMPLED = ("average_precision", "ece")
_SAME_HORIZON = 0.02
"""A year may be counted as 360 days, or as 365."""


class Survival(Binary):
    traits = TRAITS["survival"]
    metrics = (*Binary.metrics, *CONCORDANCES)
    never_resampled = tuple(key for key in metrics if key not in _RESAMPLED)
    headline_metrics = ("roc_auc", "harrell_c", "observed_expected", "recall", "precision", "f1")
    paired_metrics = (("roc_auc", *CONCORDANCES, "precision", "recall", "specificity"),)
    always_tested = ("roc_auc", *CONCORDANCES)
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

    def quick_scores(self, ask: Asker, rule: DecisionRule) -> Scores:
        return {}

    def baseline(self, ask: Asker, rule: DecisionRule) -> Scores:
        return super().baseline(ask, rule) | dict.fromkeys(CONCORDANCES, Estimate(0.5))

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        if metric in ("roc_auc", *CONCORDANCES, "observed_expected"):
            return ask(own_influence(rule.judged, metric))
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
        own = [*_horizon_cautions(ask, review, model), *_filter_cautions(review)]
        return [*super().cautions(ask, review, model), *own]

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


def _horizon_cautions(ask: Asker, review: Review, model: str) -> list[Caution]:
    named = named_horizon(review.data, model)
    if review.horizon is None:
        cause = (
            f"No horizon is chosen, so events count up to the median duration, "
            f"{digits(horizon_of(review))}, and no score is read as a probability."
        )
        return [Caution(cause, Remedy("Give the model's own with {horizon}.", ""))]
    if named is None or math.isclose(named, review.horizon, rel_tol=_SAME_HORIZON):
        return []
    if not is_probability(ask, review.one_class(model)):
        return []
    own = f"{time_unit(review.data)} {digits(named)}"
    cause = (
        f"'{model}' is named as a risk by {own}, so its calibration by {horizon_text(review)} "
        "may be poor for that reason alone."
    )
    advice = f"Use {option('horizon', f'{named:g}')}."
    return [Caution(cause, Remedy(advice, f"Use {own}", ScopeSettings.horizon.to(named)))]


def _filter_cautions(review: Review) -> list[Caution]:
    roles = review.data.roles
    outcome = (roles.truth, roles.duration, roles.end)
    filtered = dict.fromkeys(condition.column for condition in review.settings.scope.filters)
    return [
        Caution(f"'{name}' is part of the outcome, so a filter on it biases every figure.")
        for name in filtered
        if name in outcome
    ]


def horizon_text(review: Review) -> str:
    return f"{time_unit(review.data)} {digits(horizon_of(review))}"


def endings_text(ask: Asker, review: Review) -> str:
    events, censored = ask(ended_by_horizon(review.scope))
    return f"{counted(events, 'event')} and {amount(censored)} censored by {horizon_text(review)}"
