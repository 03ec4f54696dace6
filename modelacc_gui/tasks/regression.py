"""Predicted numbers."""

import numpy as np
import polars as pl

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Caution
from modelacc_gui.metrics import bootstrap, regression
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.metrics.bootstrap import Draws, Scorer
from modelacc_gui.metrics.estimate import Scores, with_draws
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Resampling, Review, Scope
from modelacc_gui.tasks.task import Added, DecisionRule, Failures, Task


@question("Measuring errors", quick=True)
def error_scores(ask: Asker, judged: ModelOnRows) -> Scores:
    rows = restricted(ask, judged.scope)
    predicted = rows.values_of(judged.model)
    return regression.regression_scores(rows.quantities, predicted, rows.sample.weights)


@question("Scoring the baseline", quick=True)
def mean_baseline(ask: Asker, scope: Scope) -> Scores:
    rows = restricted(ask, scope)
    return regression.baseline_scores(rows.quantities, rows.sample.weights)


RESIDUAL_COLUMNS = ("Residual", "Abs. residual")
_LARGE_ERROR_SHARE = 0.2
"""The largest errors, by this share of the rows, count as failures."""


class Regression(Task):
    workspaces = ("residuals", "compare", "segments")
    metrics = ("mse", "rmse", "mae", "median_absolute_error", "r2", "mean_error")
    headline_metrics = ("rmse", "r2")
    paired_metrics = (("mse",), ("rmse", "mae", "median_absolute_error"))
    segment_metric = "mae"
    has_wrong_rows = False

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        return ("mse", "mae")

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        return with_draws(ask(error_scores(rule.judged)), draws)

    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        rows = restricted(ask, rule.judged.scope)
        return bootstrap.regression_scorer(rows.quantities, rows.values_of(rule.judged.model))

    def resampled(self, rule: DecisionRule) -> DecisionRule:
        return DecisionRule(rule.judged)

    def errors(self, ask: Asker, rule: DecisionRule) -> Floats:
        rows = restricted(ask, rule.judged.scope)
        return np.abs(rows.values_of(rule.judged.model) - rows.quantities)

    def failures(self, ask: Asker, rule: DecisionRule) -> Failures:
        errors = self.errors(ask, rule)
        weights = restricted(ask, rule.judged.scope).sample.weights
        large = np.quantile(errors, 1 - _LARGE_ERROR_SHARE, method="inverted_cdf", weights=weights)
        return Failures(
            failed=errors > large, shown=errors, searches={"mae": np.ones(len(errors), bool)}
        )

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[Added]:
        rows = restricted(ask, rule.judged.scope)
        predicted = rows.values_of(rule.judged.model)

        def residuals(at: Ints) -> pl.Series:
            return pl.Series(rows.quantities[at] - predicted[at])

        signed, absolute = RESIDUAL_COLUMNS
        return [
            Added(signed, residuals, is_number=True),
            Added(absolute, lambda at: residuals(at).abs(), is_number=True),
        ]

    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]:
        reason = ask(error_scores(self.judged(review, model)))["r2"].reason
        return [f"R² is undefined, because {reason}."] if reason else []
