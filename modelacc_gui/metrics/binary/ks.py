"""The Kolmogorov-Smirnov statistic: the widest gap between the two classes' scores."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.binary.ranked_scores import RankedScores
from modelacc_gui.metrics.metric import Metric
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.metrics.uncertainty.influence import StandardError

OF_SEPARATION = (
    Metric(
        key="gini",
        label="Gini",
        meaning="Twice the ROC AUC, less one: 0 is chance.",
        needs_scores=True,
        span=(-1, 1),
    ),
    Metric(
        key="ks",
        label="KS",
        meaning="Kolmogorov-Smirnov: the widest gap between recall and the false-positive rate.",
        needs_scores=True,
    ),
)
_KOLMOGOROV_95 = 1.22
"""Times √(1/m + 1/n), the most that noise adds to the widest gap in 95% of samples."""


class Separation(Struct, frozen=True):
    threshold: float
    recall: float
    fpr: float

    @property
    def gap(self) -> float:
        return abs(self.recall - self.fpr)

    def spread(self, ranking: RankedScores) -> StandardError:
        """Near its peak the gap hardly depends on the threshold, so that is taken as fixed."""
        variance = self.recall * (1 - self.recall) / ranking.positives.total
        variance += self.fpr * (1 - self.fpr) / ranking.negatives.total
        return StandardError(math.sqrt(max(0.0, variance)), math.inf, "normal")

    def estimate(self, spread: StandardError, positives: float, negatives: float) -> Estimate:
        """The largest of many gaps is too high on average, so the interval reaches further down.

        The lower end is Smirnov's one-sided bound, KS − 1.22 √(1/m + 1/n), for m positives and n
        negatives that are independent. The upper end is that of the gap at a fixed threshold.
        """
        noise = _KOLMOGOROV_95 * math.sqrt(1 / positives + 1 / negatives)
        low = max(0.0, self.gap - max(noise, spread.reach))
        high = min(1.0, self.gap + spread.reach)
        return Estimate(self.gap, (low, high), method=f"Smirnov and {spread.method}")

    def influence(self, ranking: RankedScores, is_positive: Bools, scores: Floats) -> Floats:
        is_flagged = scores >= self.threshold
        on_recall = (is_flagged - self.recall) / ranking.positives.total
        on_fpr = (is_flagged - self.fpr) / ranking.negatives.total
        return np.asarray(
            np.sign(self.recall - self.fpr) * np.where(is_positive, on_recall, -on_fpr)
        )


def widest_gap(ranking: RankedScores) -> Separation:
    """The ranking holds both classes. The gap peaks at a positive's score, or just above one."""
    recall = ranking.tp / ranking.positives.total
    ahead = recall - ranking.fp / ranking.negatives.total
    behind = ranking.fp_above / ranking.negatives.total - np.append(0, recall[:-1])
    threshold = float(ranking.steps[ahead.argmax()])
    if behind.max() > ahead.max():
        threshold = math.nextafter(float(ranking.steps[behind.argmax()]), math.inf)
    at = ranking.confusion_at(threshold)
    return Separation(threshold=threshold, recall=at.tp / at.positives, fpr=at.fp / at.negatives)
