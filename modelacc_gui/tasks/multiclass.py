"""Three or more classes, of which each row has one."""

import numpy as np

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Caution
from modelacc_gui.metrics import bootstrap, calibration, multiclass
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, mean
from modelacc_gui.metrics.bootstrap import Draws, Scorer
from modelacc_gui.metrics.confusion import Confusion, rates
from modelacc_gui.metrics.estimate import Scores, estimate, undefined, with_draws
from modelacc_gui.metrics.multiclass import TOP_K
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.binary import confusion_scores
from modelacc_gui.tasks.task import Added, DecisionRule, Failures, Task, worded
from modelacc_gui.views.plain_data import Json, plain_cells, plain_count, plain_figures
from modelacc_gui.wording import listing


@question("Counting the confusion matrix", quick=True)
def class_matrix(ask: Asker, judged: ModelOnRows) -> Floats:
    rows = restricted(ask, judged.scope)
    labels = rows.labels_of(judged.model)
    return multiclass.confusion_matrix(rows.codes, labels, len(rows.classes), rows.sample.weights)


def _class_columns(ask: Asker, judged: ModelOnRows) -> tuple[list[Floats], str]:
    """A score column for every class, or the reason why there is not."""
    scores = restricted(ask, judged.scope).model(judged.model).class_scores
    columns = [column for column in scores if column is not None]
    if not columns:
        return [], f"'{judged.model}' gives labels, not a score for each class"
    return (columns, "") if len(columns) == len(scores) else ([], "a class has no score column")


@question("Ranking each class")
def class_aucs(ask: Asker, judged: ModelOnRows) -> multiclass.ClassAucs | None:
    rows, (columns, _) = restricted(ask, judged.scope), _class_columns(ask, judged)
    if not columns:
        return None
    return multiclass.rank_classes(rows.codes, columns, rows.sample.weights, ask.progress)


@question("Measuring class scores")
def class_score_metrics(ask: Asker, judged: ModelOnRows) -> Scores:
    rows, (columns, lack) = restricted(ask, judged.scope), _class_columns(ask, judged)
    if (aucs := ask(class_aucs(judged))) is None:
        return dict.fromkeys(("roc_auc", "roc_auc_hand_till", "log_loss"), undefined(lack))
    credit = multiclass.top_k_credit(rows.codes, columns)
    return {
        "roc_auc": estimate(aucs.macro, "the truth has only one class"),
        "roc_auc_hand_till": estimate(aucs.hand_till, "the truth has only one class"),
        "log_loss": multiclass.log_loss(rows.codes, columns, rows.sample.weights),
    } | {key: estimate(mean(values, rows.sample.weights)) for key, values in credit.items()}


@question("Measuring each class")
def per_class_scores(
    ask: Asker, judged: ModelOnRows, beta: float, resampling: Resampling
) -> list[tuple[Confusion, Scores]]:
    confusions = multiclass.one_against_rest(ask(class_matrix(judged)))
    if judged.scope.data.sample.is_counted:
        return [(each, confusion_scores(each, beta, resampling)) for each in confusions]
    rows = restricted(ask, judged.scope)
    scores = [each.scores(beta, closed_form=False) for each in confusions]
    if resampling.rounds:
        labels = rows.labels_of(judged.model)
        scorer = bootstrap.class_cells_scorer(rows.codes, labels, len(rows.classes))
        cells = bootstrap.bootstrap(
            [scorer], rows.sample, resampling.rounds, resampling.seed, ask.progress
        )[0]["cells"]
        scores = [with_draws(each, rates(cells[:, n], beta)) for n, each in enumerate(scores)]
    return list(zip(confusions, scores, strict=True))


AVERAGED = tuple(
    f"{average}_{key}"
    for average in ("macro", "weighted", "micro")
    for key in ("precision", "recall", "f1", "fbeta")
)


class Multiclass(Task):
    workspaces = ("classes", "threshold", "compare", "segments", "calibration")
    metrics = (
        *("accuracy", "balanced_accuracy", "kappa", "mcc"),
        *AVERAGED,
        *("roc_auc", "roc_auc_hand_till", "log_loss"),
    )
    headline_metrics = ("accuracy", "macro_f1")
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

    def metrics_for(self, data: Predictions) -> list[str]:
        keys = super().metrics_for(data)
        if any(model.has_scores for model in data.models):
            keys += [f"top_{k}_accuracy" for k in TOP_K if k < len(data.classes)]
        return keys

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        return ("accuracy", "macro_f1")

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        is_counted = rule.judged.scope.data.sample.is_counted
        by_label = multiclass.label_scores(ask(class_matrix(rule.judged)), rule.beta, is_counted)
        return with_draws(by_label | ask(class_score_metrics(rule.judged)), draws)

    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        rows = restricted(ask, rule.judged.scope)
        labels = rows.labels_of(rule.judged.model)
        parts = [bootstrap.label_scorer(rows.codes, labels, len(rows.classes), rule.beta)]
        columns, _ = _class_columns(ask, rule.judged)
        if columns:
            surprise = calibration.surprise(multiclass.probability_of_truth(rows.codes, columns))
            credit = multiclass.top_k_credit(rows.codes, columns)
            parts.append(bootstrap.mean_scorer(credit | {"log_loss": surprise}))
        return bootstrap.combine(parts)

    def errors(self, ask: Asker, rule: DecisionRule) -> Bools:
        rows = restricted(ask, rule.judged.scope)
        return np.asarray(rows.truth != rows.labels_of(rule.judged.model))

    def failures(self, ask: Asker, rule: DecisionRule) -> Failures:
        is_wrong = self.errors(ask, rule)
        return Failures(
            failed=is_wrong,
            shown=~is_wrong,
            searches={"accuracy": np.ones(len(is_wrong), bool)},
            strata=restricted(ask, rule.judged.scope).codes,
        )

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[Added]:
        rows = restricted(ask, rule.judged.scope)
        labels = rows.labels_of(rule.judged.model)

        def is_right(at: Ints) -> Ints:
            return np.equal(labels[at], rows.truth[at]).view(np.uint8)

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
            found.append(f"'{model}' has no log loss, because {reason}.")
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


def class_json(label: str, confusion: Confusion, scores: Scores) -> Json:
    return {
        "class": label,
        "support": plain_count(confusion.positives),
        **plain_cells(confusion),
        **plain_figures({key: scores[key] for key in ("precision", "recall", "f1", "fbeta")}),
    }
