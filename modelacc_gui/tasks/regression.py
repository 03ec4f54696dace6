"""Predicted numbers."""

import numpy as np
import polars as pl

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, mean, ratio
from modelacc_gui.metrics.catalogue import with_draws
from modelacc_gui.metrics.diagnosis.excess import Signal, signals_of_errors
from modelacc_gui.metrics.diagnosis.foreseen import standardised_errors
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.regression import residuals
from modelacc_gui.metrics.regression.forecasts import interval_pairs
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.bootstrap import Draws, Scorer
from modelacc_gui.metrics.uncertainty.estimate import Scores
from modelacc_gui.metrics.uncertainty.influence import is_heavy_tailed
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review, Scope
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn, Failures, Task, with_standard_error
from modelacc_gui.views.formatting import number

_HEAVY_TAILS = "a few large errors carry much of the figure"
_SQUARED = ("mse", "rmse", "r2")


@question("Measuring errors", quick=True)
def error_scores(ask: Asker, judged: ModelOnRows) -> Scores:
    rows = restricted(ask, judged.scope)
    predicted = rows.values_of(judged.name)
    scores = residuals.regression_scores(rows.quantities, predicted, rows.sample.weights)
    if is_heavy_tailed(predicted - rows.quantities, rows.sample):
        scores |= {key: replace(scores[key], caveat=_HEAVY_TAILS) for key in _SQUARED}
    return scores


def _influence(ask: Asker, judged: ModelOnRows, metric: str) -> Floats | None:
    rows = restricted(ask, judged.scope)
    return residuals.influence_on(metric, rows.quantities, rows.values_of(judged.name), rows.sample)


@question("Measuring the uncertainty of errors", quick=True)
def _with_closed_forms(ask: Asker, judged: ModelOnRows) -> Scores:
    sample = restricted(ask, judged.scope).sample
    scores = ask(error_scores(judged))
    for key in scores:
        scores = with_standard_error(scores, key, _influence(ask, judged, key), sample)
    return scores


@question("Scoring the baseline", quick=True)
def mean_baseline(ask: Asker, scope: Scope) -> Scores:
    rows = restricted(ask, scope)
    return residuals.baseline_scores(rows.quantities, rows.sample.weights)


RESIDUAL_COLUMNS = ("Residual", "Abs. residual")
_LARGE_ERROR_SHARE = 0.2
"""The largest errors, by this share of the rows, count as failures."""


class Regression(Task):
    traits = TRAITS["regression"]
    home = "residuals"
    metrics = keys_of(residuals.OF_ERRORS)
    headline_metrics = ("mae", "rmse", "r2", "mean_error")
    paired_metrics = (("mse",), ("rmse", "mae", "median_absolute_error"))
    segment_metric = "mae"
    row_error_metric = "mae"
    first_metrics = ("mae", "rmse", "mse", "r2", "mean_error", "wape")
    listed_metrics = ("mse", "rmse", "mae", "median_absolute_error", "r2", "mean_error", "wape")

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        return ("mse", "mae")

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        sample = restricted(ask, rule.judged.scope).sample
        scores = ask(error_scores(rule.judged))
        if sample.is_grouped or (sample.is_counted and not resampling.rounds):
            scores = ask.if_ready(_with_closed_forms(rule.judged)) or scores
        return with_draws(scores, draws, sample)

    def baseline(self, ask: Asker, rule: DecisionRule) -> Scores:
        return ask(mean_baseline(rule.judged.scope))

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        return _influence(ask, rule.judged, metric)

    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        rows = restricted(ask, rule.judged.scope)
        return bootstrap.regression_scorer(rows.quantities, rows.values_of(rule.judged.name))

    def resampled(self, rule: DecisionRule) -> DecisionRule:
        return DecisionRule(rule.judged)

    def errors(self, ask: Asker, rule: DecisionRule) -> Floats:
        rows = restricted(ask, rule.judged.scope)
        return np.abs(rows.values_of(rule.judged.name) - rows.quantities)

    def failures(self, ask: Asker, rule: DecisionRule) -> Failures:
        errors = self.errors(ask, rule)
        weights = restricted(ask, rule.judged.scope).sample.weights
        large = np.quantile(errors, 1 - _LARGE_ERROR_SHARE, method="inverted_cdf", weights=weights)
        return Failures(
            failed=errors > large, shown=errors, searches={"mae": np.ones(len(errors), bool)}
        )

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[DerivedColumn]:
        rows = restricted(ask, rule.judged.scope)
        predicted = rows.values_of(rule.judged.name)

        def residuals(at: Ints) -> pl.Series:
            return pl.Series(rows.quantities[at] - predicted[at])

        signed, absolute = RESIDUAL_COLUMNS
        return [
            DerivedColumn(signed, residuals, is_number=True),
            DerivedColumn(absolute, lambda at: residuals(at).abs(), is_number=True),
        ]

    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]:
        reason = ask(error_scores(self.judged(review, model)))["r2"].reason
        return [f"R² has no value, because {reason}."] if reason else []

    def headline(self, ask: Asker, review: Review, model: str) -> str:
        own = ask(error_scores(self.judged(review, model)))["mae"].value
        plain = ask(mean_baseline(review.scope))["mae"].value
        if own is None or plain is None:
            return f"The errors of {model} are too large to average."
        return (
            f"{model} misses '{review.data.roles.truth}' by {number(own)} on average, against "
            f"{number(plain)} with no model."
        )

    def signals(self, ask: Asker, rule: DecisionRule, rows: Ints) -> list[Signal]:
        return signals_of_errors(_standardised(restricted(ask, rule.judged.scope), rule, rows))

    def unexpected_errors(self, ask: Asker, rule: DecisionRule) -> Floats:
        data = restricted(ask, rule.judged.scope)
        sizes = np.abs(_standardised(data, rule, np.arange(len(data))))
        weights = data.sample.weights
        scale = ratio(mean(self.errors(ask, rule), weights), mean(sizes, weights))
        return np.asarray(sizes * np.nan_to_num(scale))

    def excuse(self, ask: Asker, rule: DecisionRule, within: Bools) -> str:
        if restricted(ask, rule.judged.scope).model(rule.judged.name).quantiles:
            return "That is in line with the size of its predictions and of its intervals there."
        return "Predictions of that size miss by about as much everywhere."


def _standardised(data: Predictions, rule: DecisionRule, rows: Ints) -> Floats:
    """A model that gives intervals has said where it expects to miss by more."""
    predicted = data.values_of(rule.judged.name)[rows]
    errors = predicted - data.quantities[rows]
    for low, high in list(interval_pairs(data.model(rule.judged.name).quantiles).values())[-1:]:
        widths = high[rows] - low[rows]
        if (widths > 0).all():
            errors /= widths
    return standardised_errors(errors, predicted, data.sample.ungrouped().take(rows))
