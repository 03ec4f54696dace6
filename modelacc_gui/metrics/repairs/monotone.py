"""Isotonic recalibration: the rising map that is nearest to the outcomes."""

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, taken
from modelacc_gui.metrics.binary.ranked_scores import RankedScores, rank_scores
from modelacc_gui.metrics.calibration.probabilities import rising_levels
from modelacc_gui.metrics.repairs.fits import IsotonicFit


def _highest_below(ranking: RankedScores, limits: Floats) -> Floats:
    highest = np.full(len(limits), -np.inf)
    for side in ranking.sides:
        before = side.values.searchsorted(limits, "left") - 1
        highest = np.maximum(highest, np.where(before < 0, -np.inf, side.values[before]))
    return highest


def _fit(ranking: RankedScores) -> IsotonicFit:
    starts, blocks = rising_levels(ranking)
    ends = np.append(_highest_below(ranking, starts[1:]), ranking.highest)
    scores, places = np.unique(np.column_stack([starts, ends]), return_index=True)
    levels = np.clip(blocks.levels[places // 2], 0, 1)
    return IsotonicFit(scores=tuple(scores.tolist()), probabilities=tuple(levels.tolist()))


class Isotonic:
    """Fits on all of some rows, or on a part of them."""

    def __init__(self, scores: Floats, is_positive: Bools, weights: Floats | None) -> None:
        is_finite = np.isfinite(scores)
        if not is_finite.all():
            known = scores[is_finite] if is_finite.any() else np.zeros(1)
            scores = np.clip(scores, known.min() - 1, known.max() + 1)
        self._scores = scores
        self._is_positive = is_positive
        self._weights = weights

    def whole(self) -> IsotonicFit:
        return _fit(rank_scores(self._is_positive, self._scores, self._weights))

    def part(self, rows: Ints) -> IsotonicFit:
        weights = taken(self._weights, rows)
        return _fit(rank_scores(self._is_positive[rows], self._scores[rows], weights))
