"""Two classes, or one class against the rest."""

import math

import numpy as np

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, mean
from modelacc_gui.metrics.binary import money
from modelacc_gui.metrics.binary.confusion import outcome_codes, rates, slopes
from modelacc_gui.metrics.calibration import probabilities
from modelacc_gui.metrics.calibration.probabilities import PROBABILITY_METRICS
from modelacc_gui.metrics.diagnosis.foreseen import is_foreseen_by_scores, usual_in
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.bootstrap import Draws, Scorer
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, estimate, undefined
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.costs import (
    allowing_for_choice,
    money_influence,
    money_total,
    stakes_by_outcome,
)
from modelacc_gui.review.scores.one_class import (
    binary_columns,
    labels_only,
    outcomes,
    rank_cells,
    ranked_scores,
    scores_of,
)
from modelacc_gui.review.scores.thresholds import chosen_threshold, confusion_of, threshold_of
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.binary_figures import (
    OPERATING,
    RANKING_METRICS,
    areas,
    constant_scores,
    is_probability,
    operating_scores,
    score_figures,
    score_influence,
)
from modelacc_gui.tasks.field_figures import FIELD_METRICS, field_figures, field_influence
from modelacc_gui.tasks.own_labels import own_label_cautions
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn, Failures, Task, worded
from modelacc_gui.views.formatting import whole_percent
from modelacc_gui.views.plain_data import Json, plain_cells, plain_values
from modelacc_gui.wording import counted, shorten

_ENOUGH_TO_EXPECT_A_LOW_SCORE = 30


class Binary(Task):
    traits = TRAITS["binary"]
    home = "threshold"
    metrics = (*OPERATING, *RANKING_METRICS, *PROBABILITY_METRICS, *FIELD_METRICS, "cost")
    never_resampled = (*FIELD_METRICS, "cost")
    headline_metrics = ("recall", "precision", "average_precision", "roc_auc", "accuracy", "f1")
    paired_metrics = (
        (*RANKING_METRICS, "precision", "recall", "fbeta", "specificity", "accuracy", "mcc"),
    )
    segment_metric = "recall"
    first_metrics = ("recall", "precision", "fbeta", "accuracy", *RANKING_METRICS, "fpr", "mcc")
    listed_metrics = (
        "precision",
        "recall",
        "f1",
        "fbeta",
        "accuracy",
        "fpr",
        "flag_rate",
        "mcc",
        *RANKING_METRICS,
        "brier",
        "ece",
    )

    def judged(self, review: Review, model: str) -> ModelOnRows:
        return review.one_class(model)

    def rule(self, ask: Asker, review: Review, model: str) -> DecisionRule:
        threshold = chosen_threshold(ask, review, model)
        is_by_cost = threshold.goal is not None and threshold.goal.kind == "min-cost"
        return DecisionRule(
            judged=review.one_class(model),
            threshold=threshold.value,
            is_cheapest=is_by_cost and threshold.is_tuned and review.is_tuned_on_judged,
            beta=review.settings.threshold.beta,
            stakes=review.stakes,
        )

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        if all(model.has_scores for model in data.models):
            return ("roc_auc", "average_precision")
        return ("accuracy", "f1")

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        scores = operating_scores(ask, rule, resampling) | score_figures(ask, rule.judged, draws)
        cost = money_total(ask, rule.judged, rule.stakes, rule.threshold, money.COST)
        if rule.is_cheapest:
            cost = allowing_for_choice(ask, rule.judged, rule.stakes, cost)
        cost = replace(
            cost, interval=cost.interval and (max(0.0, cost.interval[0]), cost.interval[1])
        )
        return scores | field_figures(ask, rule.judged, scores["roc_auc"]) | {"cost": cost}

    def quick_scores(self, ask: Asker, rule: DecisionRule) -> Scores:
        if not restricted(ask, rule.judged.scope).sample.is_independent:
            return {}
        return operating_scores(ask, rule, Resampling()) | ask(areas(rule.judged))

    def baseline(self, ask: Asker, rule: DecisionRule) -> Scores:
        ranked = ask(ranked_scores(rule.judged))
        _, everybody, _, nobody = stakes_by_outcome(ask, rule.judged, rule.stakes, -math.inf)
        scores = constant_scores(ranked.positives.total, ranked.negatives.total, rule.beta)
        return scores | {"cost": Estimate(float(min(everybody, nobody)))}

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        if metric == "cost":
            return money_influence(ask, rule.judged, rule.stakes, rule.threshold, money.COST)
        if metric in FIELD_METRICS:
            return field_influence(ask, rule.judged, metric)
        if metric not in OPERATING:
            return score_influence(ask, rule.judged, metric)
        cells = ask(ranked_scores(rule.judged)).confusion_at(rule.threshold).cells
        return slopes(cells, rule.beta)[metric][outcomes(ask, rule.judged, rule.threshold)]

    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        judged = rule.judged
        parts = []
        if judged.has_scores:
            cells = ask(rank_cells(judged))
            parts.append(bootstrap.ranking_scorer(ask(ranked_scores(judged)), cells, bands=True))
        if is_probability(ask, judged):
            parts.append(bootstrap.probability_scorer(*ask(binary_columns(judged))))
        return bootstrap.combine(parts)

    def resampled(self, rule: DecisionRule) -> DecisionRule:
        return DecisionRule(rule.judged)

    def answers(self, ask: Asker, rule: DecisionRule) -> Bools:
        return scores_of(ask, rule.judged) >= rule.threshold

    def errors(self, ask: Asker, rule: DecisionRule) -> Bools:
        is_positive, _ = ask(binary_columns(rule.judged))
        return np.asarray(is_positive != self.answers(ask, rule))

    def failures(self, ask: Asker, rule: DecisionRule) -> Failures:
        is_wrong = self.errors(ask, rule)
        is_positive, _ = ask(binary_columns(rule.judged))
        searches = {"recall": is_positive, "specificity": ~is_positive}
        return Failures(failed=is_wrong, shown=~is_wrong, searches=searches)

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[DerivedColumn]:
        judged = rule.judged
        is_positive, scores = ask(binary_columns(judged))

        def outcome(rows: Ints) -> Ints:
            return outcome_codes(is_positive[rows], scores[rows] >= rule.threshold)

        outcome_of = outcome_names(judged)
        mistakes = (outcome_of["fp"], outcome_of["fn"])
        return [
            worded(
                "Predicted",
                (judged.negative, judged.positive or ""),
                lambda rows: outcome(rows) % 2,
            ),
            worded("Outcome", tuple(outcome_of.values()), outcome, mistakes),
        ]

    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]:
        judged = review.one_class(model)
        ranked = ask(ranked_scores(judged))
        auc = ask(areas(judged))["roc_auc"].value
        found: list[str | Caution] = []
        if not ranked.has_both_classes:
            found.append(f"Many figures are undefined, because {ranked.missing_class}.")
        if auc is not None and auc < 0.5:
            found.append(
                f"'{model}' has AUC {auc:.3f}, below chance. Its scores may be for the other class "
                f"than '{review.positive}'. They were not flipped."
            )
        if is_probability(ask, judged):
            found += _probability_cautions(ask, judged)
            found += own_label_cautions(ask, review, model)
        if warning := threshold_of(ask, review, model).warning:
            found.append(f"'{model}': {warning}")
        return found

    def model_json(self, ask: Asker, review: Review, model: str) -> Json:
        threshold = threshold_of(ask, review, model)
        judged = review.one_class(model)
        classic = None
        if judged.has_scores and review.data.sample.is_counted:
            classic = ask(ranked_scores(judged)).roc_auc_with_delong().interval
        value = estimate(threshold.shown, "the threshold is infinite")
        if not judged.has_scores:
            value = undefined(labels_only(model))
        return {
            **plain_cells(confusion_of(ask, review, model)),
            **plain_values({"threshold": value}),
            "threshold_source": threshold.why,
            "goal": threshold.goal and str(threshold.goal),
            "goal_met": threshold.is_met,
            "reversed": threshold.units.is_reversed,
            "delong_interval": classic,
        }

    def headline(self, ask: Asker, review: Review, model: str) -> str:
        confusion = confusion_of(ask, review, model)
        whole = "all rows" if review.data.sample.is_counted else "the weight"
        flagging = f"{whole_percent(confusion.flagged / confusion.total)} of {whole}"
        positive = review.data.class_title(review.positive)
        # A class such as "left" or "default" would otherwise read as an ordinary word.
        rows = f"'{positive}' rows" if positive == review.positive else f"rows with {positive}"
        if not confusion.positives:
            return f"{model} flags {flagging}, and no row is truly {positive}."
        if not confusion.flagged:
            return f"{model} flags no row at this threshold, and so finds none of the {rows}."
        return (
            f"{model} finds {whole_percent(confusion.tp / confusion.positives)} of the {rows} "
            f"by flagging {flagging}."
        )

    def sureness(self, ask: Asker, rule: DecisionRule) -> Floats | None:
        if not rule.judged.has_scores:
            return None
        _, scores = ask(binary_columns(rule.judged))
        if is_probability(ask, rule.judged):
            return np.abs(
                probabilities.logit(scores) - probabilities.logit(np.array(rule.threshold))
            )
        return np.abs(scores - rule.threshold)

    def unexpected_errors(self, ask: Asker, rule: DecisionRule) -> Floats:
        sample = restricted(ask, rule.judged.scope).sample
        errors = self.errors(ask, rule).astype(np.float64)
        classes = ask(binary_columns(rule.judged))[0].astype(np.int8)
        return errors - usual_in(classes, errors, sample) + mean(errors, sample.weights)

    def excuse(self, ask: Asker, rule: DecisionRule, within: Bools) -> str:
        auc = ask(areas(rule.judged))["roc_auc"].value
        sample = restricted(ask, rule.judged.scope).sample
        is_positive, scores = ask(binary_columns(rule.judged))
        if auc is None or not is_foreseen_by_scores(is_positive, scores, within, sample, auc):
            return ""
        return "Its scores are sound there: the risk itself differs."

    def monitored(self, rule: DecisionRule) -> ModelOnRows:
        return rule.judged

    def estimates(self, cells: Floats, auc: float, beta: float) -> dict[str, float]:
        return {key: float(value) for key, value in rates(cells, beta).items()} | {
            "roc_auc": auc,
            "gini": 2 * auc - 1,
        }


def _probability_cautions(ask: Asker, judged: ModelOnRows) -> list[str]:
    found = []
    whole = ask(ranked_scores(judged.on_every_row()))
    is_never_low = len(judged.scope.data) > _ENOUGH_TO_EXPECT_A_LOW_SCORE and whole.lowest >= 0.5
    if is_never_low and not judged.model.steps:
        found.append(
            f"'{judged.name}' is never below 0.5, so that threshold flags every row as "
            f"'{judged.positive}'."
        )
    if misses := probabilities.certain_misses(ask(ranked_scores(judged))):
        found.append(
            f"'{judged.name}' gives the true class probability 0 in {counted(misses, 'row')}. "
            "Its log "
            "loss would be infinite, and is shown as if those probabilities were a trace above 0."
        )
    return found


BINARY = Binary()


def outcome_names(judged: ModelOnRows) -> dict[str, str]:
    """The four outcomes in the user's own class names, in the order of `OUTCOMES`."""
    positive = shorten(judged.scope.data.class_title(judged.positive or ""), 24)
    negative = shorten(judged.scope.data.class_title(judged.negative), 24)
    return {
        "tn": f"{negative}, not flagged",
        "fp": f"{negative}, flagged",
        "fn": f"{positive}, missed",
        "tp": f"{positive}, flagged",
    }
