"""What each metric is called, what it means, and which way is better."""

import math
from dataclasses import dataclass

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.estimate import Scores
from modelacc_gui.metrics.multiclass import TOP_K
from modelacc_gui.metrics.sample import Sample

FROM_ZERO = (0, math.inf)
UNBOUNDED = (-math.inf, math.inf)


@dataclass(frozen=True)
class Metric:
    label: str
    meaning: str
    direction: int = 1
    """1 if higher is better, -1 if lower is, and 0 if neither."""
    formula: str = ""
    """With {tp}, {fp}, {fn}, {tn} and {beta} to fill in."""
    needs_scores: bool = False
    span: tuple[float, float] = (0, 1)
    """The values that it can take."""


_AVERAGES = {
    "macro": "the plain mean over classes, skipping those where it is undefined",
    "weighted": "the mean over classes, weighted by their true size",
    "micro": "pooled over all rows; with one class a row, that is accuracy",
    "samples": "within each row, averaged over the rows where it is defined",
}
_PER_CLASS = {"precision": "precision", "recall": "recall", "f1": "F1", "fbeta": "F-beta"}

METRICS = {
    "precision": Metric(
        "Precision",
        "Of the rows flagged, the share that are truly positive.",
        1,
        "{tp} / ({tp} + {fp})",
    ),
    "recall": Metric(
        "Recall", "Of the true positives, the share that are flagged.", 1, "{tp} / ({tp} + {fn})"
    ),
    "f1": Metric(
        "F1", "The harmonic mean of precision and recall.", 1, "2·{tp} / (2·{tp} + {fp} + {fn})"
    ),
    "fbeta": Metric(
        "F-beta",
        "Like F1, with recall counting β times as much as precision.",
        1,
        "(1 + {beta}²)·{tp} / ((1 + {beta}²)·{tp} + {beta}²·{fn} + {fp})",
    ),
    "accuracy": Metric(
        "Accuracy",
        "The share of rows that are predicted right.",
        1,
        "({tp} + {tn}) / ({tp} + {fp} + {fn} + {tn})",
    ),
    "specificity": Metric(
        "Specificity",
        "Of the true negatives, the share that are not flagged.",
        1,
        "{tn} / ({tn} + {fp})",
    ),
    "fpr": Metric(
        "False-positive rate",
        "Of the true negatives, the share that are flagged.",
        -1,
        "{fp} / ({fp} + {tn})",
    ),
    "miss_rate": Metric(
        "Miss rate",
        "Of the true positives, the share that are not flagged.",
        -1,
        "{fn} / ({tp} + {fn})",
    ),
    "flag_rate": Metric(
        "Flag rate",
        "The share of all rows that are flagged.",
        0,
        "({tp} + {fp}) / ({tp} + {fp} + {fn} + {tn})",
    ),
    "mcc": Metric(
        "MCC",
        "Matthews' correlation of prediction with truth: 1 is perfect, 0 is chance.",
        1,
        "({tp}·{tn} − {fp}·{fn}) / √(({tp} + {fp})({tp} + {fn})({tn} + {fp})({tn} + {fn}))",
        span=(-1, 1),
    ),
    "roc_auc": Metric(
        "ROC AUC",
        "The chance that a positive outranks a negative, with ties counting half. For several "
        "classes, the mean over each class against the rest.",
        1,
        "pairs in the right order / (({tp} + {fn})·({fp} + {tn}))",
        needs_scores=True,
    ),
    "average_precision": Metric(
        "Average precision",
        "The mean, over the positives, of the precision at each one's score.",
        1,
        "Σ precision at each positive / ({tp} + {fn})",
        needs_scores=True,
    ),
    "brier": Metric(
        "Brier score",
        "The mean squared gap between probability and outcome.",
        -1,
        "Σ (p − y)² / ({tp} + {fp} + {fn} + {tn})",
        needs_scores=True,
    ),
    "log_loss": Metric(
        "Log loss",
        "The mean of −ln of the probability given to the true class.",
        -1,
        "−Σ ln p(truth) / ({tp} + {fp} + {fn} + {tn})",
        needs_scores=True,
        span=FROM_ZERO,
    ),
    "ece": Metric(
        "ECE",
        "Expected calibration error: the mean gap between score and outcome in ten bins.",
        -1,
        "Σ over bins |Σ (p − y)| / ({tp} + {fp} + {fn} + {tn})",
        needs_scores=True,
    ),
    "npv": Metric(
        "NPV",
        "Negative predictive value: of the rows not flagged, the share that are truly negative.",
        formula="{tn} / ({tn} + {fn})",
    ),
    "lr_positive": Metric(
        "LR+",
        "Positive likelihood ratio: how many times a flag multiplies the odds.",
        formula="({tp} / ({tp} + {fn})) / ({fp} / ({fp} + {tn}))",
        span=FROM_ZERO,
    ),
    "lr_negative": Metric(
        "LR−",
        "Negative likelihood ratio: how many times no flag multiplies the odds.",
        -1,
        formula="({fn} / ({tp} + {fn})) / ({tn} / ({fp} + {tn}))",
        span=FROM_ZERO,
    ),
    "gini": Metric(
        "Gini", "Twice the ROC AUC, less one: 0 is chance.", needs_scores=True, span=(-1, 1)
    ),
    "ks": Metric(
        "KS",
        "Kolmogorov-Smirnov: the widest gap between recall and the false-positive rate.",
        needs_scores=True,
    ),
    "observed_expected": Metric(
        "Observed / expected",
        "The positives, over the sum of the probabilities. 1 is right.",
        0,
        needs_scores=True,
        span=FROM_ZERO,
    ),
    "calibration_slope": Metric(
        "Calibration slope",
        "Of a logistic fit on the score's logit. Below 1, the scores are too extreme.",
        0,
        needs_scores=True,
        span=UNBOUNDED,
    ),
    "calibration_intercept": Metric(
        "Calibration intercept",
        "With the slope fixed at 1. Below 0, the scores are too high.",
        0,
        needs_scores=True,
        span=UNBOUNDED,
    ),
    "cost": Metric(
        "Total cost", "What the misses and false alarms cost together.", -1, span=FROM_ZERO
    ),
    "matched_accuracy": Metric(
        "Accuracy for its mix of classes",
        "Accuracy, with the other rows weighted to the same mix of true classes.",
    ),
    "large_error_rate": Metric(
        "Share of large errors", "The share of errors that are among the largest fifth.", -1
    ),
    "subset_accuracy": Metric("Subset accuracy", "The share of rows whose labels are all right."),
    "hamming_loss": Metric(
        "Hamming loss", "The share of all pairs of a row and a label that are wrong.", -1
    ),
    "balanced_accuracy": Metric("Balanced accuracy", "The mean of the classes' recalls."),
    "kappa": Metric(
        "Kappa", "Cohen's agreement beyond chance: 1 is perfect, 0 is chance.", span=(-1, 1)
    ),
    "roc_auc_hand_till": Metric(
        "Hand-Till AUC",
        "The mean AUC over all pairs of classes, unmoved by their sizes.",
        needs_scores=True,
    ),
    "mse": Metric("MSE", "The mean squared error.", -1, span=FROM_ZERO),
    "rmse": Metric(
        "RMSE", "The root of the mean squared error, in the truth's units.", -1, span=FROM_ZERO
    ),
    "mae": Metric("MAE", "The mean absolute error.", -1, span=FROM_ZERO),
    "median_absolute_error": Metric(
        "Median abs. error", "Half the errors are smaller.", -1, span=FROM_ZERO
    ),
    "r2": Metric(
        "R²",
        "1 − MSE / the variance of the truth. Predicting the mean scores 0.",
        span=(-math.inf, 1),
    ),
    "wape": Metric(
        "WAPE",
        "The sum of the absolute errors, over that of the absolute truths.",
        -1,
        span=FROM_ZERO,
    ),
    "mape": Metric(
        "MAPE", "The mean of each absolute error over its absolute truth.", -1, span=FROM_ZERO
    ),
    "mean_error": Metric("Mean error", "The mean of prediction minus truth.", 0, span=UNBOUNDED),
    **{
        f"{average}_{key}": Metric(
            f"{'Per-row' if average == 'samples' else average.title()} {label}",
            f"Each class's {label}, {how}.",
        )
        for average, how in _AVERAGES.items()
        for key, label in _PER_CLASS.items()
    },
    **{
        f"top_{k}_accuracy": Metric(
            f"Top-{k} accuracy",
            f"The share of rows whose truth is among the {k} best classes.",
            needs_scores=True,
        )
        for k in TOP_K
    },
}


def with_draws(scores: Scores, draws: dict[str, Floats], sample: Sample) -> Scores:
    return {
        key: figure.or_bootstrap(draws.get(key), sample, METRICS[key].span)
        for key, figure in scores.items()
    }
