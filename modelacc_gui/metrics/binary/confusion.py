"""The two-by-two table and every figure that follows from it."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, ratio
from modelacc_gui.metrics.metric import FROM_ZERO, LOWER_IS_BETTER, NEITHER_IS_BETTER, Metric
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Scores, estimate
from modelacc_gui.metrics.uncertainty.influence import standard_error_of_groups
from modelacc_gui.metrics.uncertainty.proportion import Proportion

OUTCOMES = ("tn", "fp", "fn", "tp")
"""In the order of the codes that `outcome_codes` gives."""

NO_POSITIVES = "no row is truly positive"
NO_NEGATIVES = "no row is truly negative"
_NOTHING_POSITIVE = "no row is positive or predicted positive"
_NO_WEIGHT = "the rows have no weight"
_NO_PREDICTED_POSITIVES = "no row is predicted positive"
_TN, _FP, _FN, _TP = range(4)
PROPORTIONS = {
    "accuracy": ([_TN, _TP], [_TN, _FP, _FN, _TP], _NO_WEIGHT),
    "precision": ([_TP], [_FP, _TP], _NO_PREDICTED_POSITIVES),
    "npv": ([_TN], [_TN, _FN], "every row is predicted positive"),
    "recall": ([_TP], [_FN, _TP], NO_POSITIVES),
    "specificity": ([_TN], [_TN, _FP], NO_NEGATIVES),
    "fpr": ([_FP], [_TN, _FP], NO_NEGATIVES),
    "miss_rate": ([_FN], [_FN, _TP], NO_POSITIVES),
    "flag_rate": ([_FP, _TP], [_TN, _FP, _FN, _TP], _NO_WEIGHT),
}
"""For each: the cells that are hits, those that are trials, and why it may be undefined."""
_COMPOSITE_REASONS = {
    "f1": _NOTHING_POSITIVE,
    "fbeta": _NOTHING_POSITIVE,
    "mcc": "the truth or the prediction has only one class",
    "lr_positive": "no negative row is flagged, or no row is positive",
    "lr_negative": "every negative row is flagged, or no row is positive",
}
LIKELIHOOD_RATIOS = {"lr_positive": ("recall", "fpr"), "lr_negative": ("miss_rate", "specificity")}
_NUDGE = 1e-8
AT_A_THRESHOLD = (
    Metric(
        key="precision",
        label="Precision",
        meaning="Of the rows flagged, the share that are truly positive.",
        formula="{tp} / ({tp} + {fp})",
        is_percent=True,
    ),
    Metric(
        key="recall",
        label="Recall",
        meaning="Of the true positives, the share that are flagged.",
        formula="{tp} / ({tp} + {fn})",
        is_percent=True,
    ),
    Metric(
        key="f1",
        label="F1",
        meaning="The harmonic mean of precision and recall.",
        formula="2·{tp} / (2·{tp} + {fp} + {fn})",
    ),
    Metric(
        key="fbeta",
        label="F-beta",
        meaning="Like F1, with recall counting β times as much as precision.",
        formula="(1 + {beta}²)·{tp} / ((1 + {beta}²)·{tp} + {beta}²·{fn} + {fp})",
    ),
    Metric(
        key="accuracy",
        label="Accuracy",
        meaning="The share of rows that are predicted right.",
        formula="({tp} + {tn}) / ({tp} + {fp} + {fn} + {tn})",
        is_percent=True,
    ),
    Metric(
        key="specificity",
        label="Specificity",
        meaning="Of the true negatives, the share that are not flagged.",
        formula="{tn} / ({tn} + {fp})",
    ),
    Metric(
        key="fpr",
        label="False-positive rate",
        meaning="Of the true negatives, the share that are flagged.",
        direction=LOWER_IS_BETTER,
        formula="{fp} / ({fp} + {tn})",
    ),
    Metric(
        key="miss_rate",
        label="Miss rate",
        meaning="Of the true positives, the share that are not flagged.",
        direction=LOWER_IS_BETTER,
        formula="{fn} / ({tp} + {fn})",
    ),
    Metric(
        key="flag_rate",
        label="Flag rate",
        meaning="The share of all rows that are flagged.",
        direction=NEITHER_IS_BETTER,
        formula="({tp} + {fp}) / ({tp} + {fp} + {fn} + {tn})",
    ),
    Metric(
        key="mcc",
        label="MCC",
        meaning="Matthews' correlation of prediction with truth: 1 is perfect, 0 is chance.",
        formula="({tp}·{tn} − {fp}·{fn}) / √(({tp} + {fp})({tp} + {fn})({tn} + {fp})({tn} + {fn}))",
        span=(-1, 1),
    ),
    Metric(
        key="npv",
        label="NPV",
        meaning="Negative predictive value: of the rows not flagged, the share that are truly "
        "negative.",
        formula="{tn} / ({tn} + {fn})",
    ),
    Metric(
        key="lr_positive",
        label="LR+",
        meaning="Positive likelihood ratio: how many times a flag multiplies the odds.",
        formula="({tp} / ({tp} + {fn})) / ({fp} / ({fp} + {tn}))",
        span=FROM_ZERO,
    ),
    Metric(
        key="lr_negative",
        label="LR−",
        meaning="Negative likelihood ratio: how many times no flag multiplies the odds.",
        direction=LOWER_IS_BETTER,
        formula="({fn} / ({tp} + {fn})) / ({tn} / ({fp} + {tn}))",
        span=FROM_ZERO,
    ),
)


def outcome_codes(is_positive: Bools, is_flagged: Bools) -> Ints:
    return np.asarray(is_positive.view(np.uint8) * np.uint8(2) + is_flagged.view(np.uint8))


def f_beta(tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, beta: float) -> Floats:
    """F-beta from counts, so that it stays defined when precision or recall alone is not."""
    gained = np.multiply(1 + beta**2, tp)
    return ratio(gained, gained + np.multiply(beta**2, fn) + np.asarray(fp))


def composite_rates(cells: Floats, beta: float) -> dict[str, Floats]:
    """The rates that are not plain proportions, and so have no closed-form interval."""
    tn, fp, fn, tp = np.moveaxis(cells, -1, 0)
    margins = np.sqrt((tp + fp) * (tn + fn)) * np.sqrt((tp + fn) * (tn + fp))
    return {
        "f1": f_beta(tp, fp, fn, 1.0),
        "fbeta": f_beta(tp, fp, fn, beta),
        "mcc": np.clip(ratio(tp * tn - fp * fn, margins), -1, 1),
        "lr_positive": ratio(tp * (tn + fp), fp * (tp + fn)),
        "lr_negative": ratio(fn * (tn + fp), tn * (tp + fn)),
    }


def rates(cells: Floats, beta: float) -> dict[str, Floats]:
    """Every rate of a stack of tables, whose last axis is in the order of `OUTCOMES`."""
    proportions = {
        key: ratio(cells[..., hits].sum(axis=-1), cells[..., trials].sum(axis=-1))
        for key, (hits, trials, _) in PROPORTIONS.items()
    }
    return proportions | composite_rates(cells, beta)


def slopes(cells: Floats, beta: float) -> dict[str, Floats]:
    """How each rate moves with one more row in each cell, which is that row's influence."""
    step = _NUDGE * cells.sum()
    here = rates(cells, beta)
    nudged = rates(cells + step * np.eye(4), beta)
    return {key: (nudged[key] - here[key]) / step for key in here}


def grouped_share(by_group: Floats, key: str) -> Proportion:
    """A rate over groups of rows. `by_group` holds each group's table."""
    hits, trials, _ = PROPORTIONS[key]
    return Proportion.of_groups(by_group[:, hits].sum(axis=1), by_group[:, trials].sum(axis=1))


def grouped_scores(by_group: Floats, beta: float) -> Scores:
    cells = by_group.sum(axis=0)
    scores = {
        key: grouped_share(by_group, key).estimate(reason)
        for key, (_, _, reason) in PROPORTIONS.items()
    }
    influences = slopes(cells, beta)
    for key, value in composite_rates(cells, beta).items():
        scores[key] = estimate(value, _COMPOSITE_REASONS[key])
        if scores[key].value is not None:
            spread = standard_error_of_groups(by_group @ influences[key], by_group.sum(axis=1))
            scores[key] = spread.around(float(value), (-1 if key == "mcc" else 0, 1))
            if key in LIKELIHOOD_RATIOS:
                scores[key] = spread.around_ratio(float(value))
    return scores


class Confusion(Struct, frozen=True):
    tn: float
    fp: float
    fn: float
    tp: float

    @property
    def cells(self) -> Floats:
        return np.array([self.tn, self.fp, self.fn, self.tp])

    @property
    def positives(self) -> float:
        return self.tp + self.fn

    @property
    def negatives(self) -> float:
        return self.tn + self.fp

    @property
    def flagged(self) -> float:
        return self.tp + self.fp

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    def cost(self, cost_fp: float, cost_fn: float) -> float:
        return cost_fp * self.fp + cost_fn * self.fn

    def at_prevalence(self, prevalence: float) -> "Confusion":
        """The expected table if the same number of rows had this share of positives."""
        up = self.total * prevalence / self.positives
        down = self.total * (1 - prevalence) / self.negatives
        return Confusion(self.tn * down, self.fp * down, self.fn * up, self.tp * up)

    def share(self, key: str, sample: Sample) -> Proportion:
        hits, trials, _ = PROPORTIONS[key]
        cells = (self.tn, self.fp, self.fn, self.tp)
        return Proportion.of(sum(cells[n] for n in hits), sum(cells[n] for n in trials), sample)

    def scores(self, sample: Sample, beta: float = 1.0) -> Scores:
        """Every rate, with intervals only if the rows are independent; see `grouped_scores`."""
        scores = {
            key: self.share(key, sample).estimate(why) for key, (_, _, why) in PROPORTIONS.items()
        }
        for key, value in composite_rates(self.cells, beta).items():
            scores[key] = estimate(value, _COMPOSITE_REASONS[key])
        for key, (top, bottom) in LIKELIHOOD_RATIOS.items():
            scores[key] = self.share(top, sample).over(
                self.share(bottom, sample), _COMPOSITE_REASONS[key]
            )
        return scores


def cells_of_rate(key: str) -> tuple[list[int], list[int]]:
    """The outcomes that are its hits, and those that are its trials."""
    hits, trials, _ = PROPORTIONS[key]
    return hits, trials
