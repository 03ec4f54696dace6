"""Scores sorted once, from which curves, goals and any confusion matrix follow.

Positives and negatives are sorted apart, which needs no argsort. A ROC curve only turns upward
at a positive's score, so those few "steps" describe it completely.
"""

import math

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, chunks, dot
from modelacc_gui.metrics.binary.confusion import NO_NEGATIVES, NO_POSITIVES, Confusion
from modelacc_gui.metrics.metric import Metric
from modelacc_gui.metrics.sorting import ascending, places_among, sorted_with_order
from modelacc_gui.metrics.uncertainty.estimate import Z95, Estimate, undefined
from modelacc_gui.metrics.uncertainty.influence import ROUNDING_VARIANCE

_PLACED_AT_ONCE = 1 << 21
"""Bounds the memory of an argsort."""
_TINY = float(np.finfo(float).tiny)
"""Lost in any sum but 0, which it keeps from dividing."""
AREAS = (
    Metric(
        key="roc_auc",
        label="ROC AUC",
        meaning="The chance that a positive outranks a negative, with ties counting half. For "
        "several "
        "classes, the mean over each class against the rest.",
        formula="pairs in the right order / (({tp} + {fn})·({fp} + {tn}))",
        needs_scores=True,
    ),
    Metric(
        key="average_precision",
        label="Average precision",
        meaning="The mean, over the positives, of the precision at each one's score.",
        formula="Σ precision at each positive / ({tp} + {fn})",
        needs_scores=True,
    ),
)


class SortedScores(Struct, frozen=True, eq=False):
    """One class's scores in rising order. Rows without weight are not among them."""

    values: Floats
    weights: Floats | None = None
    weight_from: Floats | None = None

    @classmethod
    def of(cls, scores: Floats, rows: Bools, weights: Floats | None) -> "SortedScores":
        if weights is None:
            return cls(ascending(scores, among=rows))
        held = np.flatnonzero(rows & (weights > 0))
        values, order = sorted_with_order(scores.take(held))
        ordered = weights.take(held).take(order)
        return cls(values, ordered, np.append(np.cumsum(ordered[::-1])[::-1], 0.0))

    @property
    def total(self) -> float:
        return float(len(self.values) if self.weight_from is None else self.weight_from[0])

    def from_index(self, index: Ints | np.intp) -> Floats:
        if self.weight_from is None:
            return np.asarray(np.subtract(len(self.values), index, dtype=np.float64))
        return np.asarray(self.weight_from[index])

    def at_or_above(self, threshold: ArrayLike) -> Floats:
        return self.from_index(self.values.searchsorted(np.asarray(threshold), "left"))

    def above(self, threshold: ArrayLike) -> Floats:
        return self.from_index(self.values.searchsorted(np.asarray(threshold), "right"))

    def bounds_of(self, scores: Floats) -> tuple[Ints, Ints]:
        """Where each score's run of ties starts and ends. Only tied scores are searched twice."""
        starts = places_among(self.values, scores, "left")
        ends = starts.copy()
        if len(self.values):
            tied = np.flatnonzero(self.values.take(starts, mode="clip") == scores)
            ends[tied] = places_among(self.values, scores[tied], "right")
        return starts, ends


class RankedScores(Struct, frozen=True, eq=False):
    positives: SortedScores
    negatives: SortedScores
    steps: Floats
    """The distinct scores of positives, highest first."""
    tp: Floats
    fp: Floats
    fp_above: Floats
    """Negatives strictly above each step; `fp` includes those tied with it."""

    @property
    def gained(self) -> Floats:
        """The positives at each step."""
        return np.diff(self.tp, prepend=0.0)

    @property
    def has_both_classes(self) -> bool:
        return self.positives.total > 0 and self.negatives.total > 0

    @property
    def missing_class(self) -> str:
        return NO_NEGATIVES if self.positives.total else NO_POSITIVES

    @property
    def sides(self) -> list[SortedScores]:
        return [side for side in (self.positives, self.negatives) if len(side.values)]

    @property
    def lowest(self) -> float:
        return float(min(side.values[0] for side in self.sides))

    @property
    def highest(self) -> float:
        return float(max(side.values[-1] for side in self.sides))

    @property
    def is_probability(self) -> bool:
        return self.lowest >= 0 and self.highest <= 1

    def confusion_at(self, threshold: float) -> Confusion:
        tp = float(self.positives.at_or_above(threshold))
        fp = float(self.negatives.at_or_above(threshold))
        return Confusion(self.negatives.total - fp, fp, self.positives.total - tp, tp)

    def next_score(self, threshold: float, steps: int) -> float:
        """Walk through the observed scores, up or down, stopping at either end."""
        for _ in range(abs(steps)):
            beyond = []
            for side in self.sides:
                index = side.values.searchsorted(threshold, "right" if steps > 0 else "left")
                index -= steps < 0
                if 0 <= index < len(side.values):
                    beyond.append(float(side.values[index]))
            threshold = (min if steps > 0 else max)(beyond, default=threshold)
        return threshold

    def snap(self, value: float) -> float:
        """The observed score that flags the same rows as `value`, or else the highest."""
        return min(self.next_score(math.nextafter(value, -math.inf), 1), self.highest)

    def roc_auc(self) -> Estimate:
        if not self.has_both_classes:
            return undefined(self.missing_class)
        return Estimate(area_under_roc(self.gained, self.fp, self.fp_above, self.negatives.total))

    def average_precision(self) -> Estimate:
        if not self.positives.total:
            return undefined(NO_POSITIVES)
        return Estimate(step_sum_of_precision(self.gained, self.tp, self.fp))

    def roc_auc_with_delong(self) -> Estimate:
        auc = self.roc_auc()
        if auc.value is None:
            return auc
        variance = self.delong_variance(auc.value)
        half = Z95 * math.sqrt(variance)
        interval = (max(0.0, auc.value - half), min(1.0, auc.value + half)) if variance else None
        return Estimate(auc.value, interval, method="DeLong")

    def placements(self) -> Floats:
        """The share of the other class that each cell of `cells_of` ranks correctly."""
        positives = 1 - (self.fp + self.fp_above) / (2 * self.negatives.total)
        before = np.concatenate([[0.0], self.tp[:-1]])
        negatives = np.column_stack([before, (before + self.tp) / 2]).ravel()
        return np.concatenate([positives, negatives / self.positives.total, [1.0]])

    def cells_of(self, is_positive: Bools, scores: Floats) -> Ints:
        """Group rows that no threshold worth having tells apart.

        With k steps, cells 0 to k-1 hold each step's positives. Negatives follow, alternately
        those above a step and those tied with it; the last cell holds those below every step.
        """
        cells = np.empty(len(scores), np.int32)
        for start in range(0, len(scores), _PLACED_AT_ONCE):
            part = slice(start, start + _PLACED_AT_ONCE)
            cells[part] = self._cells_of_part(is_positive[part], scores[part])
        return cells

    def _cells_of_part(self, is_positive: Bools, scores: Floats) -> Ints:
        ordered, order = sorted_with_order(scores)
        rising = self.steps[::-1]
        count = len(self.steps)
        bounds = np.column_stack(
            [ordered.searchsorted(rising, "left"), ordered.searchsorted(rising, "right")]
        )
        lengths = np.diff(bounds.ravel(), prepend=0, append=len(scores))
        cells = np.empty(len(scores), np.int32)
        cells[order] = np.repeat(np.arange(2 * count, -1, -1, dtype=np.int32), lengths)
        return np.where(is_positive, cells // 2, cells + count)

    def delong_variance(self, auc: float) -> float:
        """DeLong, DeLong and Clarke-Pearson (1988), summed over cells instead of rows."""
        if min(self.positives.total, self.negatives.total) < 2:
            return 0.0
        positives = self.positives.total
        negatives = self.negatives.total
        of_positives = 0.0
        of_negatives = (negatives - float(self.fp[-1])) * (1 - auc) ** 2
        for part in chunks(len(self.steps)):
            tp = self.tp[part]
            fp = self.fp[part]
            fp_above = self.fp_above[part]
            tp_before = _before(self.tp, part)
            outranked = 1 - (fp + fp_above) / (2 * negatives)
            of_positives += dot((outranked - auc) ** 2, tp - tp_before)
            between_steps = fp_above - _before(self.fp, part)
            of_negatives += dot((tp_before / positives - auc) ** 2, between_steps)
            of_negatives += dot(((tp_before + tp) / (2 * positives) - auc) ** 2, fp - fp_above)
        variance = of_positives / (positives * (positives - 1))
        variance += of_negatives / (negatives * (negatives - 1))
        return variance if variance > ROUNDING_VARIANCE else 0.0


def _before(counts: Floats, part: slice) -> Floats:
    """For each step of the part, the count at the step above it."""
    return np.append(counts[part.start - 1] if part.start else 0.0, counts[part][:-1])


def area_under_roc(gained: Floats, fp: Floats, fp_above: Floats, negatives: float) -> float:
    outranked = dot(gained, 2 * negatives - fp - fp_above)
    return min(1.0, outranked / (2 * negatives * float(gained.sum())))


def step_sum_of_precision(gained: Floats, tp: Floats, fp: Floats) -> float:
    flagged = tp + fp + _TINY
    return min(1.0, dot(gained, tp / flagged) / float(tp[-1]))


def rank_scores(is_positive: Bools, scores: Floats, weights: Floats | None = None) -> RankedScores:
    positives = SortedScores.of(scores, is_positive, weights)
    negatives = SortedScores.of(scores, ~is_positive, weights)
    # Ties move together: no threshold can split them.
    is_first = np.ones(len(positives.values), bool)
    is_first[1:] = positives.values[1:] != positives.values[:-1]
    starts = np.flatnonzero(is_first)
    rising = positives.values[starts]
    below, up_to = negatives.bounds_of(rising)
    return RankedScores(
        positives,
        negatives,
        steps=rising[::-1],
        tp=positives.from_index(starts)[::-1],
        fp=negatives.from_index(below)[::-1],
        fp_above=negatives.from_index(up_to)[::-1],
    )
