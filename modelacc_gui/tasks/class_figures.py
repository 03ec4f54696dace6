"""The figures of three or more classes, with the intervals that their rows allow."""

import numpy as np

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Floats, Ints, mean
from modelacc_gui.metrics.binary.confusion import Confusion, outcome_codes, rates
from modelacc_gui.metrics.calibration.probabilities import surprise
from modelacc_gui.metrics.catalogue import with_draws
from modelacc_gui.metrics.multiclass import class_rates
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, estimate, undefined
from modelacc_gui.metrics.uncertainty.influence import influence_on_mean, standard_error_of
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import class_scores_of
from modelacc_gui.review.state.review import ModelOnRows, Resampling
from modelacc_gui.tasks.binary_figures import confusion_scores, scores_by_group
from modelacc_gui.tasks.task import with_standard_error


@question("Counting the confusion matrix", quick=True)
def class_matrix(ask: Asker, judged: ModelOnRows) -> Floats:
    rows = restricted(ask, judged.scope)
    labels = rows.labels_of(judged.name)
    return class_rates.confusion_matrix(rows.codes, labels, len(rows.classes), rows.sample.weights)


def class_columns(ask: Asker, judged: ModelOnRows) -> tuple[list[Floats], str]:
    """A score column for every class, or the reason why there is not."""
    scores = class_scores_of(ask, judged)
    columns = [column for column in scores if column is not None]
    if not columns:
        return [], f"'{judged.name}' gives labels, not a score for each class"
    return (columns, "") if len(columns) == len(scores) else ([], "a class has no score column")


@question("Ranking each class")
def class_aucs(ask: Asker, judged: ModelOnRows) -> class_rates.ClassAucs | None:
    rows = restricted(ask, judged.scope)
    (columns, _) = class_columns(ask, judged)
    if not columns:
        return None
    return class_rates.rank_classes(rows.codes, columns, rows.sample.weights, ask.progress)


@question("Measuring class scores")
def class_score_metrics(ask: Asker, judged: ModelOnRows) -> Scores:
    rows = restricted(ask, judged.scope)
    (columns, lack) = class_columns(ask, judged)
    if (aucs := ask(class_aucs(judged))) is None:
        return dict.fromkeys(("roc_auc", "roc_auc_hand_till", "log_loss"), undefined(lack))
    credit = class_rates.top_k_credit(rows.codes, columns)
    return {
        "roc_auc": estimate(aucs.macro, "the truth has only one class"),
        "roc_auc_hand_till": estimate(aucs.hand_till, "the truth has only one class"),
        "log_loss": class_rates.log_loss(rows.codes, columns, rows.sample.weights),
    } | {key: estimate(mean(values, rows.sample.weights)) for key, values in credit.items()}


@question("Counting the right rows", quick=True)
def accuracy_share(ask: Asker, judged: ModelOnRows) -> Proportion:
    rows = restricted(ask, judged.scope)
    if rows.sample.is_grouped:
        is_right = rows.actual == rows.labels_of(judged.name)
        return Proportion.of_rows(is_right, np.ones(len(rows), bool), rows.sample)
    matrix = ask(class_matrix(judged))
    return Proportion.of(float(np.trace(matrix)), float(matrix.sum()), rows.sample)


def row_values(rows: Predictions, columns: list[Floats]) -> dict[str, Floats]:
    """The figures that are means over the rows."""
    losses = surprise(class_rates.probability_of_truth(rows.codes, columns))
    return class_rates.top_k_credit(rows.codes, columns) | {"log_loss": losses}


def class_score_influence(ask: Asker, judged: ModelOnRows, metric: str) -> Floats | None:
    rows = restricted(ask, judged.scope)
    columns, _ = class_columns(ask, judged)
    if columns and metric == "roc_auc":
        return class_rates.influence_on_macro_auc(rows.codes, columns, rows.sample, ask.progress)
    if columns and metric.startswith(("log_loss", "top_")):
        return influence_on_mean(row_values(rows, columns)[metric], rows.sample)
    return None


@question("Measuring the uncertainty of AUC")
def class_score_intervals(ask: Asker, judged: ModelOnRows) -> Scores:
    sample = restricted(ask, judged.scope).sample
    scores = ask(class_score_metrics(judged))
    auc = scores["roc_auc"].value
    influence = class_score_influence(ask, judged, "roc_auc")
    if auc is not None and influence is not None:
        spread = standard_error_of(influence, sample)
        scores = scores | {
            "roc_auc": Estimate(auc, spread.around_share(auc), method=f"logit {spread.method}")
        }
    if sample.is_grouped:
        for key in [key for key in scores if not key.startswith("roc_auc")]:
            scores = with_standard_error(
                scores, key, class_score_influence(ask, judged, key), sample
            )
    return scores


def _grouped_per_class(ask: Asker, rows: Predictions, labels: Ints, beta: float) -> list[Scores]:
    scores = []
    for code in range(len(rows.classes)):
        ask.progress(code / len(rows.classes))
        codes = outcome_codes(rows.actual == code, labels == code)
        scores.append(scores_by_group(codes, rows.sample, beta))
    return scores


@question("Measuring each class")
def per_class_scores(
    ask: Asker, judged: ModelOnRows, beta: float, resampling: Resampling
) -> list[tuple[Confusion, Scores]]:
    rows = restricted(ask, judged.scope)
    sample = rows.sample
    labels = rows.labels_of(judged.name)
    confusions = class_rates.one_against_rest(ask(class_matrix(judged)))
    scores = [confusion_scores(each, sample, beta, resampling) for each in confusions]
    if sample.is_grouped:
        scores = _grouped_per_class(ask, rows, labels, beta)
    elif not sample.is_counted and resampling.rounds:
        scorer = bootstrap.class_cells_scorer(rows.codes, labels, len(rows.classes))
        draws = bootstrap.bootstrap(
            [scorer], sample, resampling.rounds, resampling.seed, ask.progress
        )
        cells = draws[0]["cells"]
        scores = [
            with_draws(each, rates(cells[:, n], beta), sample) for n, each in enumerate(scores)
        ]
    return list(zip(confusions, scores, strict=True))
