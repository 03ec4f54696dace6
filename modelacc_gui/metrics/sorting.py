"""Sorting millions of numbers, none of them NaN.

polars does it, because numpy's AVX-512 sort is six times slower than its others on AMD's Zen 4.
"""

import numpy as np
import polars as pl

from modelacc_gui.metrics.arrays import Floats, Ints

_WORTH_POLARS = 5_000


def ascending(values: Floats) -> Floats:
    if len(values) < _WORTH_POLARS:
        return np.sort(values)
    # Integers sort twice as fast. A float's bits order as it does, but in reverse below zero.
    unsorted = pl.Series(np.asarray(values, np.float64).view(np.int64))
    bits = unsorted.sort(multithreaded=False).to_numpy()
    if below_zero := bits.searchsorted(0):
        bits = np.concatenate([bits[below_zero - 1 :: -1], bits[below_zero:]])
    return bits.view(np.float64)


def ascending_order(values: Floats | Ints) -> Ints:
    return pl.Series(values).arg_sort().to_numpy()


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
