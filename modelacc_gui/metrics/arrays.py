"""Array types, row weights, and the sums that every metric shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

_CHUNK = 1 << 18


@dataclass(frozen=True, eq=False)
class Weights:
    """How much each row counts. Counts stand for repeated rows; importance does not."""

    counts: Floats | None = None
    importance: Floats | None = None

    @cached_property
    def values(self) -> Floats | None:
        if self.counts is None or self.importance is None:
            return self.importance if self.counts is None else self.counts
        return self.counts * self.importance

    @property
    def closed_form(self) -> bool:
        """Whether totals are sample sizes, as Wilson, DeLong and McNemar assume."""
        return self.importance is None

    def take(self, rows: Ints | Bools) -> "Weights":
        return Weights(*(None if w is None else w[rows] for w in (self.counts, self.importance)))


UNWEIGHTED = Weights()


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Divide, with NaN for "undefined" wherever the denominator is zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.equal(bottom, 0), np.nan, np.divide(top, bottom))


def dot(left: Floats, right: Floats) -> float:
    # einsum, because BLAS wakes a thread pool that then competes with the window.
    return float(np.einsum("i,i->", left, right))


def mean(values: Floats | Bools, weights: Floats | None) -> float:
    if weights is None:
        return float(values.mean()) if len(values) else np.nan
    return float(ratio(dot(np.asarray(values, np.float64), weights), weights.sum()))


def chunks(length: int) -> list[slice]:
    """Slices that fit the processor's cache, and keep each hold on the GIL short."""
    return [slice(start, start + _CHUNK) for start in range(0, length, _CHUNK)]


def tally(codes: Ints, size: int, weights: Floats | None = None) -> Floats:
    """The total weight under each code from 0 to `size` - 1."""
    if size > _CHUNK // 4 or len(codes) <= _CHUNK:
        return np.bincount(codes, weights, size).astype(np.float64, copy=False)
    totals = np.zeros(size)
    for part in chunks(len(codes)):
        totals += np.bincount(codes[part], None if weights is None else weights[part], size)
    return totals
