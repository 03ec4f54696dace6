"""Array types, and the sums that every metric shares."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

_CHUNK = 1 << 18
_FEW_CODES = 8
"""Up to here, a comparison for each code is quicker than `bincount`."""
_FEWEST_FOR_THREADS = 4
_MOST_THREADS = 4
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Array = TypeVar("_Array", bound=NDArray[Any])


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
    if size > _CHUNK // 4 or len(codes) < _CHUNK:
        return np.bincount(codes, weights, size).astype(np.float64, copy=False)
    totals = np.zeros(size)
    for part in chunks(len(codes)):
        if weights is None and size <= _FEW_CODES:
            totals += [np.count_nonzero(codes[part] == code) for code in range(size)]
        else:
            totals += np.bincount(codes[part], None if weights is None else weights[part], size)
    return totals


def places_of(rows: Bools) -> Ints:
    """`flatnonzero` in half the memory."""
    places = np.empty(np.count_nonzero(rows), np.int32)
    filled = 0
    for part in chunks(len(rows)):
        found = np.flatnonzero(rows[part])
        places[filled : filled + len(found)] = found + part.start
        filled += len(found)
    return places


def taken(values: _Array | None, rows: Ints | slice) -> _Array | None:
    return None if values is None else cast(_Array, values[rows])


def in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Map numpy work, which runs without the GIL, over threads. The results keep their order."""
    if len(items) < _FEWEST_FOR_THREADS:
        return list(map(work, items))
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        return list(pool.map(work, items))
