"""The two-by-two table and every figure that follows from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, ratio
from modelacc_gui.metrics.estimate import Scores, estimate, proportion

OUTCOMES = ("tn", "fp", "fn", "tp")
"""In the order of the codes that `outcome_codes` gives."""

NO_POSITIVES = "no row is truly positive"
NO_NEGATIVES = "no row is truly negative"
_NOTHING_POSITIVE = "no row is positive or predicted positive"
_NO_WEIGHT = "the rows have no weight"


def outcome_codes(is_positive: Bools, is_flagged: Bools) -> Ints:
    return np.asarray(is_positive.view(np.uint8) * np.uint8(2) + is_flagged.view(np.uint8))


def f_beta(tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, beta: float) -> Floats:
    """From counts, so that it stays defined when precision or recall alone is not."""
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
    }


def rates(cells: Floats, beta: float) -> dict[str, Floats]:
    """Every rate of a stack of tables, whose last axis is in the order of `OUTCOMES`."""
    tn, fp, fn, tp = np.moveaxis(cells, -1, 0)
    total = tn + fp + fn + tp
    return {
        "accuracy": ratio(tp + tn, total),
        "precision": ratio(tp, tp + fp),
        "recall": ratio(tp, tp + fn),
        "specificity": ratio(tn, tn + fp),
        "fpr": ratio(fp, tn + fp),
        "miss_rate": ratio(fn, tp + fn),
        "flag_rate": ratio(tp + fp, total),
    } | composite_rates(cells, beta)


@dataclass(frozen=True)
class Confusion:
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

    def scores(self, beta: float = 1.0, closed_form: bool = True) -> Scores:
        shares = {
            "accuracy": (self.tp + self.tn, self.total, _NO_WEIGHT),
            "precision": (self.tp, self.flagged, "no row is predicted positive"),
            "recall": (self.tp, self.positives, NO_POSITIVES),
            "specificity": (self.tn, self.negatives, NO_NEGATIVES),
            "fpr": (self.fp, self.negatives, NO_NEGATIVES),
            "miss_rate": (self.fn, self.positives, NO_POSITIVES),
            "flag_rate": (self.flagged, self.total, _NO_WEIGHT),
        }
        values = composite_rates(self.cells, beta)
        return {key: proportion(*share, closed_form) for key, share in shares.items()} | {
            "f1": estimate(values["f1"], _NOTHING_POSITIVE),
            "fbeta": estimate(values["fbeta"], _NOTHING_POSITIVE),
            "mcc": estimate(values["mcc"], "the truth or the prediction has only one class"),
        }
