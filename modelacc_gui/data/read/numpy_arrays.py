"""numpy's own files. Pickled arrays are never loaded."""

import io
from typing import Any

import numpy as np
import polars as pl

from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.read.columnar import flattened
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError, as_cautions
from modelacc_gui.wording import listing


def read_npz(data: bytes, name: str) -> Table:
    columns: dict[str, Any] = {}
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        for key in arrays.files:
            try:
                array = arrays[key]
            except ValueError:
                raise InputError(
                    f"The array '{key}' in {name} is damaged, or holds pickled objects, which are "
                    "never loaded. Save text with .astype(str)."
                ) from None
            array = array.astype(str) if array.dtype.kind == "S" else array
            if array.ndim == 2 and array.shape[1] > 1:
                columns |= {f"{key}_{place}": part for place, part in enumerate(array.T)}
            elif array.ndim in (1, 2):
                columns[key] = array.ravel()
    longest = max(map(len, columns.values()), default=0)
    check_shape(longest, len(columns), name)
    others = [key for key, array in columns.items() if len(array) != longest]
    notes = [f"Skipped arrays that do not have {longest:,} rows: {listing(others)}."] * bool(others)
    frame = pl.DataFrame({key: array for key, array in columns.items() if key not in others})
    return Table(flattened(frame), notes=as_cautions(notes))
