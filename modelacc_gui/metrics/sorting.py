"""Sorting millions of numbers, none of them NaN."""

import sys
import time
from functools import cache
from timeit import repeat
from typing import Literal

import numpy as np
import polars as pl

from modelacc_gui.metrics.arrays import Bools, Floats, Ints

_MANY = 5_000
_TRIAL_SIZE = 20_000
_SIGN_BIT = 63
_CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time
"""One that does not count the waits for other threads. That of Windows is too coarse."""


def _sorted_by_polars(values: Ints) -> Ints:
    return pl.Series(values).sort(multithreaded=False).to_numpy()


@cache
def _is_numpy_quicker() -> bool:
    """It usually is. On AMD's Zen 4, its AVX-512 sort takes six times as long as its others."""
    trial = np.arange(_TRIAL_SIZE, dtype=np.int64) ** 3 % _TRIAL_SIZE**2
    by_numpy = repeat(lambda: np.sort(trial), timer=_CLOCK, number=1, repeat=3)
    by_polars = repeat(lambda: _sorted_by_polars(trial), timer=_CLOCK, number=1, repeat=3)
    return min(by_numpy) < min(by_polars)


def ascending_integers(values: Ints) -> Ints:
    """Sort the array in place, and give it back."""
    if len(values) < _MANY or _is_numpy_quicker():
        values.sort()
    else:
        values[:] = _sorted_by_polars(values)
    return values


def ascending(values: Floats, among: Bools | None = None) -> Floats:
    if len(values) < _MANY:
        return np.sort(values if among is None else values[among])
    # polars sorts integers twice as fast. A float's bits order as it does, but in reverse below 0.
    integers = np.asarray(values, np.float64).view(np.int64)
    bits = ascending_integers(integers.copy() if among is None else integers[among])
    if below_zero := bits.searchsorted(0):
        bits[:below_zero] = bits[:below_zero][::-1]
    # The cache does not count what is read-only. Many models would push each other's scores out.
    bits.flags.writeable = False
    return bits.view(np.float64)


def ascending_order(values: Floats | Ints) -> Ints:
    return pl.Series(values).arg_sort().to_numpy()


def sorted_with_order(values: Floats) -> tuple[Floats, Ints]:
    """With its place in its lowest bits, a value needs only a plain sort, which is much faster."""
    places = (1 << len(values).bit_length()) - 1
    packed = np.array(values, np.float64).view(np.int64)
    packed &= ~places
    packed |= np.arange(len(values))
    # As integers, the floats below zero would run in reverse.
    packed ^= (packed >> _SIGN_BIT) & np.iinfo(np.int64).max & ~places
    order = ascending_integers(packed) & places
    ordered = values.take(order)
    if (ordered[1:] < ordered[:-1]).any():
        # Values that differ only in those bits are out of order, and near their own places.
        mended = np.argsort(ordered, kind="stable")
        return ordered.take(mended), order.take(mended)
    return ordered, order


def places_among(ordered: Floats, values: Floats, side: Literal["left", "right"]) -> Ints:
    """`searchsorted`, which for many values waits on memory two or three times as long."""
    if len(values) < _MANY:
        return ordered.searchsorted(values, side)
    return pl.Series(ordered).search_sorted(pl.Series(values), side).cast(pl.Int64).to_numpy()


def edges_below(values: Floats, edges: Floats) -> Ints:
    """Count the edges below each value, five times faster than `searchsorted` on values in no
    order.
    """
    found = pl.Series(edges).search_sorted(pl.Series(values, dtype=pl.Float64), side="left")
    return found.to_numpy().astype(np.int32)


def median(values: Floats, weights: Floats | None) -> float:
    """The median, equal to that of the expanded rows when the weights are counts."""
    if weights is None:
        return float(np.median(values))
    order = ascending_order(values)
    reached = np.cumsum(weights[order])
    half = reached[-1] / 2
    middle = [np.searchsorted(reached, half, "left"), np.searchsorted(reached, half, "right")]
    return float(values[order[np.minimum(middle, len(order) - 1)]].mean())
