"""numpy's own files. Pickled arrays are never loaded."""

import io
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.read.columnar import flattened
from modelacc_gui.data.read.frames import in_polars_types
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError
from modelacc_gui.wording import listing


def _refusal(what: str) -> InputError:
    return InputError(
        f"{what} is damaged, or holds pickled objects, which are never loaded. Save text with "
        ".astype(str)."
    )


def _as_columns(
    arrays: dict[str, NDArray[Any]], name: str
) -> tuple[dict[str, NDArray[Any]], dict[str, tuple[str, ...]]]:
    """The columns, and which of them each two-dimensional array was cut into."""
    columns: dict[str, NDArray[Any]] = {}
    cut_up = {}
    for key, array in arrays.items():
        array = in_polars_types(array)
        if array.ndim == 2 and array.shape[1] > 1:
            check_shape(len(array), array.shape[1], name)
            cut_up[key] = tuple(f"{key}_{place}" for place in range(array.shape[1]))
            columns |= dict(zip(cut_up[key], array.T, strict=True))
        elif array.ndim in (1, 2):
            columns[key] = array.ravel()
    return columns, cut_up


def _table_of(arrays: dict[str, NDArray[Any]], name: str) -> Table:
    columns, cut_up = _as_columns(arrays, name)
    longest = max(map(len, columns.values()), default=0)
    check_shape(longest, len(columns), name)
    kept = {key: array for key, array in columns.items() if len(array) == longest}
    whole = {key: parts for key, parts in cut_up.items() if parts[0] in kept}
    table = Table(flattened(pl.DataFrame(kept)), arrays=whole)
    others = [key for key in columns if key not in kept]
    others += [key for key, array in arrays.items() if array.ndim > 2]
    if others:
        return table.noting(f"Skipped arrays that do not have {longest:,} rows: {listing(others)}.")
    return table


def read_npz(data: bytes, name: str) -> Table:
    arrays = {}
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        for key in archive.files:
            try:
                arrays[key] = archive[key]
            except ValueError:
                raise _refusal(f"The array '{key}' in {name}") from None
    return _table_of(arrays, name)


def read_npy(data: bytes, name: str) -> Table:
    """The array takes the name of its file."""
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except ValueError:
        raise _refusal(name) from None
    if array.dtype.names:
        return _table_of({key: array[key] for key in array.dtype.names}, name)
    return _table_of({name.partition(".")[0]: array}, name)
