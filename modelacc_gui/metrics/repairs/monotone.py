"""Isotonic recalibration: the rising map that is nearest to the outcomes."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, taken
from modelacc_gui.metrics.binary.ranked_scores import SortedScores
from modelacc_gui.metrics.calibration.isotonic import isotonic
from modelacc_gui.metrics.repairs.fits import IsotonicFit
from modelacc_gui.metrics.sorting import ascending


class _Fold(Struct, frozen=True, eq=False):
    """Its scores in order, and its weight from each edge on."""

    sides: tuple[SortedScores, SortedScores]
    positives: Floats
    negatives: Floats

    @classmethod
    def of(
        cls, scores: Floats, is_positive: Bools, weights: Floats | None, edges: Floats
    ) -> "_Fold":
        positives = SortedScores.of(scores, is_positive, weights)
        negatives = SortedScores.of(scores, ~is_positive, weights)
        return cls(
            sides=(positives, negatives),
            positives=positives.at_or_above(edges),
            negatives=negatives.at_or_above(edges),
        )


def _in_cells(from_each_edge: Sequence[Floats]) -> Floats:
    return -np.diff(np.asarray(sum(from_each_edge)), append=0.0)


def _fit(folds: Sequence[_Fold], edges: Floats) -> IsotonicFit:
    positives = _in_cells([fold.positives for fold in folds])
    weights = positives + _in_cells([fold.negatives for fold in folds])
    is_used = weights > 0
    blocks = isotonic(positives[is_used], weights[is_used])
    limits = np.append(edges[is_used][blocks.starts], np.inf)
    starts = np.full(len(blocks.starts), np.inf)
    ends = -starts
    for side in (side for fold in folds for side in fold.sides if len(side.values)):
        places = side.values.searchsorted(limits)
        has_any = places[:-1] < places[1:]
        np.minimum(starts, side.values.take(places[:-1], mode="clip"), out=starts, where=has_any)
        np.maximum(ends, side.values[places[1:] - 1], out=ends, where=has_any)
    scores, places = np.unique(np.column_stack([starts, ends]), return_index=True)
    levels = np.clip(blocks.levels[places // 2], 0, 1)
    return IsotonicFit(scores=tuple(scores.tolist()), probabilities=tuple(levels.tolist()))


class Isotonic:
    """Fits on all of some rows, or on all but one fold. Each row is sorted only once."""

    def __init__(
        self, scores: Floats, is_positive: Bools, weights: Floats | None, folds: Ints | None = None
    ) -> None:
        is_finite = np.isfinite(scores)
        if not is_finite.all():
            known = scores[is_finite] if is_finite.any() else np.zeros(1)
            scores = np.clip(scores, known.min() - 1, known.max() + 1)
        # Negatives just above a positive always pool with it, so only positives start a cell.
        self._edges = np.append(-np.inf, ascending(scores[is_positive]))
        if folds is None:
            self._folds = [_Fold.of(scores, is_positive, weights, self._edges)]
            return
        self._folds = []
        for fold in range(int(folds.max()) + 1):
            rows = np.flatnonzero(folds == fold)
            own = _Fold.of(scores[rows], is_positive[rows], taken(weights, rows), self._edges)
            self._folds.append(own)

    def whole(self) -> IsotonicFit:
        return _fit(self._folds, self._edges)

    def without(self, fold: int) -> IsotonicFit:
        return _fit(self._folds[:fold] + self._folds[fold + 1 :], self._edges)
