"""Arrays that a program hands over, as a table."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError


def read_array(name: str, values: ArrayLike) -> pl.Series:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"'{name}' is not an array: {error}") from None
    if array.ndim != 1:
        raise InputError(f"'{name}' must be one-dimensional. Give class scores as a dict by class.")
    if array.dtype.kind == "S":
        array = array.astype(str)
    if array.dtype.kind == "O":
        cells = [None if cell is None else str(cell) for cell in array.tolist()]
        return pl.Series(name, cells, pl.String)
    return pl.Series(name, array)


def read_arrays(arrays: Mapping[str, ArrayLike]) -> Table:
    columns = [read_array(name, values) for name, values in arrays.items()]
    if len({len(column) for column in columns}) > 1 or not len(columns[0]):
        lengths = ", ".join(f"{column.name} {len(column):,}" for column in columns)
        raise InputError(
            f"The arrays must have the same number of rows, and at least one: {lengths}."
        )
    return Table(pl.DataFrame(columns))
