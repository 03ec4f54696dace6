"""Arrays that a program hands over, as a table."""

import warnings
from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError


def read_array(name: str, values: ArrayLike) -> pl.Series:
    try:
        array = np.asarray(values)
    except (ValueError, TypeError) as error:
        raise InputError(f"'{name}' is not an array: {error}") from None
    if array.ndim != 1:
        raise InputError(f"'{name}' must be one-dimensional. Give class scores as a dict by class.")
    if array.dtype.kind in "cV":
        raise InputError(f"'{name}' holds neither real numbers nor labels.")
    if array.dtype.kind == "S":
        array = array.astype(str)
    if array.dtype.kind == "O":
        cells = [None if cell is None else str(cell) for cell in array.tolist()]
        column = pl.Series(name, cells, pl.String)
    else:
        column = pl.Series(name, array)
    if isinstance(values, np.ma.MaskedArray):
        return column.clone().scatter(np.flatnonzero(np.ma.getmaskarray(values)), None)
    return column


def _reordered(arrays: Mapping[str, ArrayLike]) -> list[str]:
    """Warnings about pandas Series whose indexes hold the same labels in another order."""
    indexes = {name: getattr(values, "index", None) for name, values in arrays.items()}
    labelled = [(name, index) for name, index in indexes.items() if hasattr(index, "equals")]
    found = []
    for name, index in labelled[:-1]:
        last, other = labelled[-1]
        if index is not None and not index.equals(other) and index.isin(other).all():
            found.append(
                f"'{name}' and '{last}' have the same index labels in another order. Their rows "
                "were paired by position; align them first if that is not meant."
            )
    return found


def read_arrays(arrays: Mapping[str, ArrayLike]) -> Table:
    columns = [read_array(name, values) for name, values in arrays.items()]
    if len({len(column) for column in columns}) > 1 or not len(columns[0]):
        lengths = ", ".join(f"{column.name} {len(column):,}" for column in columns)
        raise InputError(
            f"The arrays must have the same number of rows, and at least one: {lengths}."
        )
    notes = _reordered(arrays)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return Table(pl.DataFrame(columns)).noting(*notes)
