"""Three or more classes, of which each row has one."""

from functools import partial

import numpy as np
import polars as pl

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution, Remedy
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, dot, mean
from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.calibration import probabilities
from modelacc_gui.metrics.calibration.probabilities import surprise
from modelacc_gui.metrics.catalogue import with_draws
from modelacc_gui.metrics.diagnosis.excess import Signal
from modelacc_gui.metrics.diagnosis.foreseen import usual_at
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.multiclass import class_rates
from modelacc_gui.metrics.multiclass.class_rates import (
    MACRO,
    MICRO,
    TOP_K,
    TOP_K_ACCURACY,
    WEIGHTED,
)
from modelacc_gui.metrics.multiclass.ordered import quadratic_kappa
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.bootstrap import Draws, Figures, Scorer
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, estimate
from modelacc_gui.metrics.uncertainty.influence import influence_on_mean
from modelacc_gui.metrics.uncertainty.proportion import Proportion, mean_of_shares
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.binary_figures import is_probability, probability_scores
from modelacc_gui.tasks.class_figures import (
    accuracy_share,
    class_columns,
    class_matrix,
    class_score_influence,
    class_score_intervals,
    class_score_metrics,
    per_class_scores,
    row_values,
)
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn, Failures, Task, worded
from modelacc_gui.views.formatting import whole_percent
from modelacc_gui.views.plain_data import Json, plain_cells, plain_count, plain_figures
from modelacc_gui.wording import counted, listing

_MOST_CELLS_RANKED_UNASKED = 2_000_000
"""Rows times classes. Past this, the interval of AUC waits for the bootstrap to be asked for."""


def _class_numbers(data: Predictions) -> Floats | None:
    """None unless every label is a number."""
    numbers = pl.Series(data.classes, dtype=pl.String).cast(pl.Float64, strict=False).to_numpy()
    return numbers if np.isfinite(numbers).all() else None


def _ordered_agreement(numbers: Floats, matrix: Floats) -> Estimate:
    truth, said = np.nonzero(matrix)
    return quadratic_kappa(numbers[truth], numbers[said], matrix[truth, said])


def _drawn_agreement(numbers: Floats, truth: Ints, said: Ints, drawn: Floats) -> Figures:
    matrix = class_rates.confusion_matrix(truth, said, len(numbers), drawn)
    value = _ordered_agreement(numbers, matrix).value
    return {"quadratic_kappa": np.nan if value is None else value}


class Multiclass(Task):
    traits = TRAITS["multiclass"]
    home = "classes"
    metrics = (
        *("accuracy", "balanced_accuracy", "kappa", "mcc"),
        *keys_of((*MACRO, *WEIGHTED, *MICRO)),
        *("roc_auc", "roc_auc_hand_till", "log_loss", "ece"),
    )
    headline_metrics = ("accuracy", "macro_f1", "balanced_accuracy", "roc_auc", "kappa")
    paired_metrics = (
        (
            "accuracy",
            "balanced_accuracy",
            "macro_precision",
            "macro_f1",
            "weighted_f1",
            "kappa",
            "mcc",
        ),
    )
    segment_metric = "accuracy"
    first_metrics = (
        "accuracy",
        "balanced_accuracy",
        "macro_f1",
        "kappa",
        "roc_auc",
        "top_2_accuracy",
        "weighted_f1",
        "mcc",
    )
    listed_metrics = (
        "accuracy",
        "balanced_accuracy",
        "macro_f1",
        "weighted_f1",
        "kappa",
        "roc_auc",
        "log_loss",
        "ece",
        "top_2_accuracy",
    )

    def metrics_for(self, data: Predictions) -> list[str]:
        keys = super().metrics_for(data)
        if any(model.has_scores for model in data.models):
            keys += [TOP_K_ACCURACY.at(k).key for k in TOP_K if k < len(data.classes)]
        return keys + self.own_metrics(data)

    def own_metrics(self, data: Predictions) -> list[str]:
        return [] if _class_numbers(data) is None else ["quadratic_kappa"]

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        return ("accuracy", "macro_f1")

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        judged = rule.judged
        rows = restricted(ask, judged.scope)
        scores = class_rates.label_scores(
            ask(class_matrix(judged)), rule.beta, ask(accuracy_share(judged)), rows.ignored_codes
        )
        if rows.sample.is_independent:
            scores |= _with_recall_intervals(scores, ask(class_matrix(judged)), rows)
        scores |= ask(class_score_metrics(judged))
        if (numbers := _class_numbers(rows)) is not None:
            scores["quadratic_kappa"] = _ordered_agreement(numbers, ask(class_matrix(judged)))
        is_affordable = len(rows) * len(rows.classes) <= _MOST_CELLS_RANKED_UNASKED
        if rows.sample.is_counted and (is_affordable or resampling.rounds):
            scores |= ask.if_ready(class_score_intervals(judged)) or {}
        ece = ask(probability_scores(judged.on_top_label()))["ece"]
        scores["ece"] = probabilities.with_ece_interval(ece, draws.get("ece_gaps"), rows.sample)
        return with_draws(scores, draws, rows.sample)

    def baseline(self, ask: Asker, rule: DecisionRule) -> Scores:
        support = ask(class_matrix(rule.judged)).sum(axis=1)
        shares = support / support.sum()
        hits = np.where(np.arange(len(support)) == support.argmax(), support, 0)
        values = class_rates.label_rates(hits, support, np.sign(hits) * support.sum(), rule.beta)
        values |= {
            "roc_auc": 0.5,
            "roc_auc_hand_till": 0.5,
            "log_loss": dot(shares, surprise(shares)),
        }
        values |= {
            TOP_K_ACCURACY.at(k).key: np.sort(shares)[-k:].sum() for k in TOP_K if k < len(shares)
        }
        return {
            key: estimate(value, "only one class is predicted") for key, value in values.items()
        }

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        is_accuracy = metric.startswith("micro") and not rule.judged.scope.data.ignored_codes
        if metric == "accuracy" or is_accuracy:
            return influence_on_mean(
                ~self.errors(ask, rule), restricted(ask, rule.judged.scope).sample
            )
        return class_score_influence(ask, rule.judged, metric)

    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        rows = restricted(ask, rule.judged.scope)
        labels = rows.labels_of(rule.judged.name)
        parts = [
            bootstrap.label_scorer(
                rows.codes, labels, len(rows.classes), rule.beta, rows.ignored_codes
            )
        ]
        columns, _ = class_columns(ask, rule.judged)
        if columns:
            parts.append(bootstrap.mean_scorer(row_values(rows, columns)))
            if not rows.sample.is_counted:
                parts.append(
                    bootstrap.macro_scorer(
                        [rows.codes == code for code in range(len(columns))], columns
                    )
                )
        if (numbers := _class_numbers(rows)) is not None:
            parts.append(partial(_drawn_agreement, numbers, rows.codes, labels))
        top = rule.judged.on_top_label()
        if is_probability(ask, top):
            # First, so that the log loss over all classes takes the place of the top label's.
            parts.insert(0, bootstrap.probability_scorer(*ask(binary_columns(top))))
        return bootstrap.combine(parts)

    def errors(self, ask: Asker, rule: DecisionRule) -> Bools:
        rows = restricted(ask, rule.judged.scope)
        return np.asarray(rows.actual != rows.labels_of(rule.judged.name))

    def failures(self, ask: Asker, rule: DecisionRule) -> Failures:
        is_wrong = self.errors(ask, rule)
        return Failures(
            failed=is_wrong,
            shown=~is_wrong,
            searches={"accuracy": np.ones(len(is_wrong), bool)},
            strata=restricted(ask, rule.judged.scope).codes,
        )

    def signals(self, ask: Asker, rule: DecisionRule, rows: Ints) -> list[Signal]:
        top = rule.judged.on_top_label()
        if not is_probability(ask, top):
            return []
        is_right, confidence = ask(binary_columns(top))
        return [Signal("mistakes", confidence[rows] - is_right[rows])]

    def unexpected_errors(self, ask: Asker, rule: DecisionRule) -> Floats:
        confidence = self.sureness(ask, rule)
        if confidence is None:
            return super().unexpected_errors(ask, rule)
        sample = restricted(ask, rule.judged.scope).sample
        errors = self.errors(ask, rule).astype(np.float64)
        return errors - usual_at(confidence, errors, sample) + mean(errors, sample.weights)

    def excuse(self, ask: Asker, rule: DecisionRule, within: Bools) -> str:
        if not is_probability(ask, rule.judged.on_top_label()):
            return ""
        return "It says so itself: its confidence is lower there too."

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[DerivedColumn]:
        rows = restricted(ask, rule.judged.scope)
        labels = rows.labels_of(rule.judged.name)

        def is_right(at: Ints) -> Ints:
            return np.asarray(labels[at] == rows.actual[at], np.uint8)

        return [
            worded("Predicted", rows.classes, labels.__getitem__),
            worded("Outcome", ("Wrong", "Right"), is_right, mistakes=("Wrong",)),
        ]

    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]:
        judged = self.judged(review, model)
        classes = np.array(review.data.classes)
        matrix = ask(class_matrix(judged))
        found: list[str | Caution] = []
        for axis, metric, why in (
            (0, "precision", "never predicted"),
            (1, "recall", "never the truth"),
        ):
            skipped = classes[matrix.sum(axis=axis) == 0]
            if len(skipped):
                found.append(
                    f"Averages of {metric} for '{model}' skip {listing(skipped, 5)}: {why}."
                )
        reason = ask(class_score_metrics(judged))["log_loss"].reason
        if judged.has_scores and reason:
            action = review.with_logits(model)
            remedy = Remedy("For a softmax of them, use {logits}.", "Read as Logits", action)
            found.append(Caution(f"'{model}' has no log loss, because {reason}.", remedy))
        return found

    def model_json(self, ask: Asker, review: Review, model: str) -> Json:
        judged = self.judged(review, model)
        matrix = ask(class_matrix(judged)).tolist()
        by_class = ask(per_class_scores(judged, review.settings.threshold.beta, review.resampling))
        return {
            "confusion": [list(map(plain_count, row)) for row in matrix],
            "per_class": [
                class_json(label, confusion, scores)
                for label, (confusion, scores) in zip(review.data.classes, by_class, strict=True)
            ],
        }

    def headline(self, ask: Asker, review: Review, model: str) -> str:
        right = ask(accuracy_share(self.judged(review, model)))
        classes = counted(len(review.data.classes), "class")
        return (
            f"{model} picks the right one of {classes} for "
            f"{whole_percent(right.hits / right.trials)} of rows."
        )

    def sureness(self, ask: Asker, rule: DecisionRule) -> Floats | None:
        top = rule.judged.on_top_label()
        return ask(binary_columns(top))[1] if top.has_scores else None

    def monitored(self, rule: DecisionRule) -> ModelOnRows | None:
        top = rule.judged.on_top_label()
        return top if top.has_scores else None

    def estimates(self, cells: Floats, auc: float, beta: float) -> dict[str, float]:
        expected = Confusion(*cells.tolist())
        return {"accuracy": expected.positives / expected.total}


def _with_recall_intervals(scores: Scores, matrix: Floats, rows: Predictions) -> Scores:
    """The bootstrap cannot tell how little a class with a few rows shows."""
    recalls = [
        Proportion.of(float(own[code]), float(own.sum()), rows.sample)
        for code, own in enumerate(matrix)
        if own.any() and code not in rows.ignored_codes
    ]
    if not recalls:
        return {}
    figure = replace(mean_of_shares(recalls), value=scores["balanced_accuracy"].value)
    return {"balanced_accuracy": figure, "macro_recall": figure}


def class_json(label: str, confusion: Confusion, scores: Scores) -> Json:
    return {
        "class": label,
        "support": plain_count(confusion.positives),
        **plain_cells(confusion),
        **plain_figures({key: scores[key] for key in ("precision", "recall", "f1", "fbeta")}),
    }
