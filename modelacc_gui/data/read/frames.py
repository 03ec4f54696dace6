"""Arrays and data frames that a program hands over, as a table."""

import sys
from collections.abc import Collection, Mapping
from itertools import chain, combinations
from typing import Any, cast

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.read.columnar import flattened
from modelacc_gui.data.table import Table, as_text, names_beside, unique_names
from modelacc_gui.errors import InputError, NoRows, Remedy


def in_polars_types(array: NDArray[Any]) -> NDArray[Any]:
    """Bytes as text, and times in one of the few units that polars takes."""
    if array.dtype.kind == "S":
        return array.astype(str)
    if array.dtype.kind not in "Mm":
        return array
    unit, _ = np.datetime_data(array.dtype)
    if array.dtype.kind == "M" and unit in ("Y", "M", "W", "D"):
        return array.astype("datetime64[D]")
    if unit not in ("ms", "us", "ns"):
        unit = "us"
    return array.astype(f"{array.dtype.kind}8[{unit}]")


def read_array(name: str, values: ArrayLike) -> pl.Series:
    array = np.asarray(_as_array(name, values))
    if array.ndim != 1:
        raise InputError(f"'{name}' must be one-dimensional.")
    if array.dtype.kind in "cV":
        raise InputError(f"'{name}' holds neither real numbers nor labels.")
    array = in_polars_types(array)
    if array.dtype.kind == "O":
        cells = [None if cell is None else str(cell) for cell in array.tolist()]
        column = pl.Series(name, cells, pl.String)
    else:
        column = pl.Series(name, array)
    if isinstance(values, np.ma.MaskedArray):
        return column.clone().scatter(np.flatnonzero(np.ma.getmaskarray(values)), None)
    return column


def _refuse_reordered(arrays: Mapping[str, ArrayLike]) -> None:
    """Paired by position, pandas' rows with the same labels in another order would be mixed up."""
    indexes = {name: getattr(values, "index", None) for name, values in arrays.items()}
    labelled: dict[str, Any] = {
        n: index for n, index in indexes.items() if hasattr(index, "equals")
    }
    for (name, index), (other_name, other) in combinations(labelled.items(), 2):
        if not index.equals(other) and index.isin(other).all() and other.isin(index).all():
            raise InputError(
                f"'{name}' and '{other_name}' have the same index labels in another order.",
                Remedy(
                    "To pair their rows by label, align them first, as with "
                    "second.reindex(first.index). To pair them by position, pass .to_numpy()."
                ),
            )


def read_arrays(arrays: Mapping[str, ArrayLike], may_be_wide: Collection[str] = ()) -> Table:
    """The arrays that `may_be_wide` names can have a column for each class."""
    columns: list[pl.Series] = []
    cut_up: dict[str, tuple[str, ...]] = {}
    for name, values in arrays.items():
        array = _as_array(name, values)
        if name not in may_be_wide or array.ndim != 2:
            columns.append(read_array(name, array))
        elif array.shape[1] == 1:
            columns.append(read_array(name, array[:, 0]))
        else:
            check_shape(len(array), array.shape[1], f"'{name}'")
            wanted = [f"{name}_{place}" for place in range(array.shape[1])]
            cut_up[name] = tuple(names_beside([*arrays, *chain(*cut_up.values())], wanted))
            columns += map(read_array, cut_up[name], array.T)
    if len({len(column) for column in columns}) > 1 or not len(columns[0]):
        lengths = ", ".join(f"{column.name} {len(column):,}" for column in columns)
        raise InputError(
            f"The arrays must have the same number of rows, and at least one: {lengths}."
        )
    _refuse_reordered(arrays)
    return Table(pl.DataFrame(columns), arrays=cut_up)


def _as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asanyarray(values)
    except (ValueError, TypeError) as error:
        raise InputError(f"'{name}' is not an array: {error}") from None


def _pandas_column(name: str, column: Any) -> pl.Series:
    """polars needs pyarrow for some kinds of column, and refuses one of mixed kinds."""
    try:
        return pl.Series(pl.from_pandas(column)).alias(name)
    except (ImportError, TypeError, ValueError, NotImplementedError):
        return read_array(name, column.astype(object).where(column.notna(), None))


def _from_pandas(frame: Any) -> pl.DataFrame:
    """A named index is data, such as an id or a date."""
    indexes = [name for name in frame.index.names if name is not None and name not in frame]
    if indexes:
        frame = frame.reset_index(level=indexes)
    levels = [name if isinstance(name, tuple) else (name,) for name in frame.columns]
    names = unique_names([" ".join(map(str, parts)) for parts in levels])
    return pl.DataFrame(
        [_pandas_column(name, frame.iloc[:, place]) for place, name in enumerate(names)]
    )


def read_frame(frame: object) -> Table:
    """A pandas, polars or Arrow table."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(frame, pandas.DataFrame):
        columns = _from_pandas(frame)
    elif isinstance(frame, pl.DataFrame | pl.LazyFrame):
        columns = frame.lazy().collect()
    elif hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "schema"):
        columns = pl.DataFrame(cast(Any, frame))
    else:
        raise InputError(
            f"A data frame is needed, not a {type(frame).__name__}. For arrays, use evaluate; "
            "for a path, use evaluate_file."
        )
    if not len(columns):
        raise NoRows("The data frame has no rows.")
    check_shape(columns.height, columns.width, "The data frame")
    objects = [as_text(column) for column in columns if column.dtype == pl.Object]
    return Table(flattened(columns.with_columns(objects)))
