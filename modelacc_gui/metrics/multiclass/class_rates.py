"""Metrics for three or more classes."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Progress, ignore_progress
from modelacc_gui.metrics.arrays import Floats, Ints, chunks, dot, mean, ratio, tally
from modelacc_gui.metrics.binary.auc_interval import influence_on_auc
from modelacc_gui.metrics.binary.confusion import Confusion, f_beta
from modelacc_gui.metrics.binary.ranked_scores import SortedScores, rank_scores
from modelacc_gui.metrics.calibration.probabilities import surprise
from modelacc_gui.metrics.metric import Metric, MetricFamily
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import ascending
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, estimate, undefined
from modelacc_gui.metrics.uncertainty.proportion import Proportion

TOP_K = (2, 3, 5)
ClassColumns = Sequence[Floats]
"""One array of scores per class."""
OF_CLASSES = (
    Metric(
        key="balanced_accuracy",
        label="Balanced accuracy",
        meaning="The mean of the classes' recalls.",
        is_percent=True,
    ),
    Metric(
        key="kappa",
        label="Kappa",
        meaning="Cohen's agreement beyond chance: 1 is perfect, 0 is chance.",
        span=(-1, 1),
    ),
    Metric(
        key="roc_auc_hand_till",
        is_eponym=True,
        label="Hand-Till AUC",
        meaning="The mean AUC over all pairs of classes, unmoved by their sizes.",
        needs_scores=True,
    ),
)
TOP_K_ACCURACY = MetricFamily(
    Metric(
        key="top_{}_accuracy",
        label="Top-{} accuracy",
        meaning="The share of rows whose truth is among the {} best classes.",
        needs_scores=True,
    )
)
_PER_CLASS = {"precision": "precision", "recall": "recall", "f1": "F1", "fbeta": "F-beta"}


def averages(prefix: str, title: str, how: str) -> tuple[Metric, ...]:
    """Precision, recall and the F-scores under one way of averaging."""
    return tuple(
        Metric(
            key=f"{prefix}_{key}", label=f"{title} {label}", meaning=f"Each class's {label}, {how}."
        )
        for key, label in _PER_CLASS.items()
    )


MACRO = averages(
    "macro", "Macro", "the plain mean over classes, skipping those where it has no value"
)
WEIGHTED = averages("weighted", "Weighted", "the mean over classes, weighted by their true size")
MICRO = averages("micro", "Micro", "pooled over all rows; with one class a row, that is accuracy")


def confusion_matrix(truth: Ints, predicted: Ints, size: int, weights: Floats | None) -> Floats:
    """Rows are the truth."""
    return tally(truth.astype(np.int32) * size + predicted, size * size, weights).reshape(size, -1)


def most_probable(columns: Sequence[Floats | None]) -> Ints:
    """A tie goes to the first class. A class with no column is never chosen."""
    present = [(code, column) for code, column in enumerate(columns) if column is not None]
    chosen = np.full(len(present[0][1]), present[0][0], np.int16)
    for part in chunks(len(chosen)):
        best = present[0][1][part].copy()
        for code, column in present[1:]:
            np.putmask(chosen[part], column[part] > best, code)
            np.maximum(best, column[part], out=best)
    return chosen


def one_against_rest(matrix: Floats) -> list[Confusion]:
    tp = np.diag(matrix)
    mistakes = matrix - np.diag(tp)
    fp = mistakes.sum(axis=0)
    fn = mistakes.sum(axis=1)
    tn = np.maximum(matrix.sum() - tp - fp - fn, 0)
    return [Confusion(*cells) for cells in np.column_stack([tn, fp, fn, tp]).tolist()]


def _class_rates(totals: Floats, beta: float) -> dict[str, Floats]:
    hits, actual, predicted = totals
    return {
        "precision": ratio(hits, predicted),
        "recall": ratio(hits, actual),
        "f1": f_beta(hits, predicted - hits, actual - hits, 1.0),
        "fbeta": f_beta(hits, predicted - hits, actual - hits, beta),
    }


def label_rates(
    hits: Floats, actual: Floats, predicted: Floats, beta: float, ignored: Sequence[int] = ()
) -> dict[str, float]:
    """Summaries from per-class totals. Averages skip the classes whose figure is undefined.

    They skip the `ignored` classes too, as scikit-learn's do those not among its `labels`.
    """
    total = float(actual.sum())
    right = float(hits.sum())
    is_averaged = np.ones(len(hits), bool)
    is_averaged[list(ignored)] = False
    totals = np.array([hits, actual, predicted])[:, is_averaged]
    per_class = _class_rates(totals, beta)
    pooled = _class_rates(totals.sum(axis=1), beta)
    values = {"accuracy": float(ratio(right, total))}
    for name, figure in per_class.items():
        known = ~np.isnan(figure)
        values[f"macro_{name}"] = mean(figure[known], None)
        values[f"weighted_{name}"] = mean(figure[known], actual[is_averaged][known])
        values[f"micro_{name}"] = float(pooled[name]) if ignored else values["accuracy"]
    chance = dot(actual, predicted)
    spread = np.sqrt(dot(actual, total - actual)) * np.sqrt(dot(predicted, total - predicted))
    return values | {
        "balanced_accuracy": values["macro_recall"],
        "kappa": float(ratio(right * total - chance, total**2 - chance)),
        "mcc": float(ratio(right * total - chance, spread)),
    }


def label_scores(
    matrix: Floats, beta: float, accuracy: Proportion, ignored: Sequence[int] = ()
) -> Scores:
    values = label_rates(np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0), beta, ignored)
    reason = "the truth or the prediction has only one class"
    scores = {key: estimate(value, reason) for key, value in values.items()}
    same = [key for key in values if key == "accuracy" or (key.startswith("micro") and not ignored)]
    return scores | dict.fromkeys(same, accuracy.estimate(reason))


def influence_on_macro_auc(
    truth: Ints, columns: ClassColumns, sample: Sample, progress: Progress = ignore_progress
) -> Floats:
    total = np.zeros(len(truth))
    ranked = 0
    for code, scores in enumerate(columns):
        progress(code / len(columns))
        is_own = truth == code
        ranking = rank_scores(is_own, scores, sample.weights)
        auc = ranking.roc_auc().value
        if auc is not None:
            placements = ranking.placements()[ranking.cells_of(is_own, scores)]
            total += influence_on_auc(placements, is_own, auc, sample)
            ranked += 1
    return total / max(1, ranked)


def softmax(logits: ClassColumns) -> list[Floats]:
    top = reduce(np.maximum, logits)
    with np.errstate(invalid="ignore"):  # An infinite logit takes all the probability.
        odds = [np.where(column == top, 1.0, np.exp(column - top)) for column in logits]
    total = reduce(np.add, odds)
    return [np.divide(each, total, out=each) for each in odds]


def probability_of_truth(truth: Ints, columns: ClassColumns) -> Floats:
    chosen = np.empty(len(truth))
    for code, column in enumerate(columns):
        np.copyto(chosen, column, where=truth == code)
    return chosen


def probability_fault(columns: ClassColumns) -> str:
    """Why these columns are not a distribution over the classes, or "" if they are."""
    if any(column.min() < 0 or column.max() > 1 + 1e-9 for column in columns):
        return "the class scores are not probabilities: they lie outside 0 to 1"
    total = np.zeros(len(columns[0]))
    for column in columns:
        total += column
    # Room for probabilities saved to two decimals.
    off = int(np.count_nonzero(np.abs(total - 1) > min(0.05, 0.0051 * len(columns))))
    return f"the class probabilities do not sum to one in {off:,} of the rows" if off else ""


def log_loss(truth: Ints, columns: ClassColumns, weights: Floats | None) -> Estimate:
    if fault := probability_fault(columns):
        return undefined(fault)
    return estimate(mean(surprise(probability_of_truth(truth, columns)), weights))


def top_k_credit(truth: Ints, columns: ClassColumns) -> dict[str, Floats]:
    """Per row, the chance that the truth is among the k best when ties break at random."""
    own = probability_of_truth(truth, columns)
    better = np.zeros(len(truth), np.int16)
    tied = np.zeros(len(truth), np.int16)
    for column in columns:
        better += column > own
        tied += column == own
    wanted = [k for k in TOP_K if k < len(columns)]
    return {f"top_{k}_accuracy": np.clip((k - better) / tied, 0, 1) for k in wanted}


class ClassAucs(Struct, frozen=True, eq=False):
    one_vs_rest: Floats
    macro: float
    hand_till: float


def rank_classes(
    truth: Ints, columns: ClassColumns, weights: Floats | None, progress: Progress = ignore_progress
) -> ClassAucs:
    """Both multiclass AUCs, from how well each class's column ranks it above each other class."""
    size = len(columns)
    support = tally(truth, size, weights)
    order = np.argsort(truth, kind="stable")
    grouped = truth[order]
    grouped_weights = None if weights is None else weights[order]
    bounds = grouped.searchsorted(np.arange(size + 1))
    beats = np.full((size, size), np.nan)
    for code in np.flatnonzero(support).tolist():
        progress(code / size)
        scores = columns[code][order]
        if weights is None and len(truth) > 100 * size:
            # Sorted needles make the searches below several times faster.
            for start, stop in pairwise(bounds):
                scores[start:stop] = ascending(scores[start:stop])
        own = SortedScores.of(scores, grouped == code, grouped_weights)
        below, up_to = own.bounds_of(scores)
        outranking = (own.from_index(below) + own.from_index(up_to)) / (2 * own.total)
        if grouped_weights is not None:
            outranking *= grouped_weights
        beats[code] = ratio(tally(grouped, size, outranking), support)
    np.fill_diagonal(beats, np.nan)
    known = ~np.isnan(beats)
    one_vs_rest = ratio(np.nansum(beats * support, axis=1), (known * support).sum(axis=1))
    macro = mean(one_vs_rest[~np.isnan(one_vs_rest)], None)
    return ClassAucs(one_vs_rest, macro, mean(beats[known], None))


def most_confused(matrix: Floats, limit: int) -> list[tuple[int, int]]:
    """(truth, predicted) of the largest mistakes."""
    mistakes = (matrix - np.diag(np.diag(matrix))).ravel()
    cells = np.flatnonzero(mistakes)
    largest = cells[np.argsort(-mistakes[cells], kind="stable")[:limit]]
    return [divmod(cell, len(matrix)) for cell in largest.tolist()]
