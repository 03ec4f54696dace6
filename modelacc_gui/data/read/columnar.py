"""Parquet and Arrow."""

import datetime
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from modelacc_gui.data.conventions import is_model_name
from modelacc_gui.data.limits import check_memory, check_shape
from modelacc_gui.data.store import Store
from modelacc_gui.data.table import Table, as_text, unique_names
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.wording import listing

# Otherwise one column with a fixed offset such as +05:30 makes polars refuse the whole file.
os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")
# Otherwise polars 1 reads a pandas Period as a bare number.
with suppress(pl.exceptions.PolarsError):  # The program that imports us may have its own.
    pl.register_extension_type("pandas.period", pl.Extension)

_SPARK_VECTOR = {"type", "size", "indices", "values"}
_OFFSET = re.compile(r"([-+])(\d\d):?(\d\d)")
_MONTHS_IN_PERIOD = {"M": 1, "Q": 3, "Y": 12, "A": 12}
_UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_ROWS_TRIED = 1_000
_FEWEST_REPEATS = 3
LARGE_CELLS = 60_000_000


def _spark_vectors(column: pl.Series) -> pl.Series:
    """Spark ML writes a vector as a record. A sparse one names the places of its values."""
    values = column.struct.field("values")
    is_sparse = (column.struct.field("type") == 0).fill_null(False)
    if not is_sparse.any() or not is_model_name(column.name):
        return values.alias(column.name) if not is_sparse.any() else as_text(column)
    cells = values.to_list()
    for row in is_sparse.arg_true():
        vector = column[row]
        held = dict(zip(vector["indices"], vector["values"], strict=True))
        cells[row] = [held.get(place, 0.0) for place in range(vector["size"])]
    return pl.Series(column.name, cells, pl.List(pl.Float64))


def _period_starts(column: pl.Series, frequency: str) -> pl.Series:
    """pandas stores a Period as its number, counted from 1970."""
    number = pl.lit(column.ext.storage())
    if frequency == "D":
        return column.ext.storage().cast(pl.Int32).cast(pl.Date)
    if frequency in ("W", "W-SUN"):
        return pl.select(
            (7 * number - 10).cast(pl.Int32).cast(pl.Date).alias(column.name)
        ).to_series()
    months = _MONTHS_IN_PERIOD.get(frequency.removesuffix("-DEC"))
    if months is None:
        return column.ext.storage()
    start = pl.date(1970 + number * months // 12, number * months % 12 + 1, 1)
    return pl.select(start.alias(column.name)).to_series()


def _plain(column: pl.Series) -> pl.Series:
    """A column of a type that can be shown."""
    kind = column.dtype
    if isinstance(kind, pl.datatypes.BaseExtension):
        if kind.ext_name() == "pandas.period":
            return _period_starts(column, json.loads(kind.ext_metadata() or "{}").get("freq", ""))
        return column.ext.storage()
    if isinstance(kind, pl.Struct) and set(kind.to_schema()) == _SPARK_VECTOR:
        return _spark_vectors(column)
    if isinstance(kind, pl.Datetime) and (offset := _OFFSET.fullmatch(kind.time_zone or "")):
        minutes = int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3]))
        return column.to_physical().cast(pl.Datetime(kind.time_unit)) + datetime.timedelta(
            minutes=minutes
        )
    return column


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """Records within records become columns of their own."""
    frame = pl.DataFrame([_plain(column) for column in frame])
    while nested := [name for name, kind in frame.schema.items() if kind == pl.Struct]:
        frame = pl.DataFrame([_plain(column) for column in frame.unnest(nested, separator=".")])
    frame.columns = unique_names(frame.columns)
    return frame


def _readable(scan: pl.LazyFrame) -> list[str]:
    readable = []
    for name in scan.collect_schema():
        with suppress(*_UNREADABLE):
            scan.select(pl.selectors.by_name(name)).head(1).collect()
            readable.append(name)
    return readable


def _scanned(scan: pl.LazyFrame, name: str) -> Table:
    names = scan.collect_schema().names()
    rows = scan.select(pl.len()).collect().item()
    check_shape(rows, len(names), name)
    check_memory(rows, len(names), name)
    try:
        return Table(flattened(scan.collect()))
    except _UNREADABLE:
        readable = _readable(scan)
        if len(readable) in (0, len(names)):
            raise
    skipped = listing(each for each in names if each not in readable)
    table = Table(flattened(scan.select(pl.selectors.by_name(readable)).collect()))
    return table.noting(f"Skipped columns of a type that cannot be read: {skipped}.")


def read_parquet(data: bytes, name: str) -> Table:
    scan = pl.scan_parquet(data)
    schema = scan.collect_schema()
    rows = scan.select(pl.len()).collect().item()
    if rows * len(schema) < LARGE_CELLS or not all(map(_needs_no_mending, schema.dtypes())):
        return _scanned(scan, name)
    check_shape(rows, len(schema), name)
    check_memory(rows, 0, name)
    return Table.on(_ParquetStore(scan, rows))


def read_arrow(data: bytes, name: str) -> Table:
    return _scanned(pl.scan_ipc(data), name)


def read_arrow_stream(data: bytes, name: str) -> Table:
    return _scanned(pl.read_ipc_stream(data).lazy(), name)


class _ParquetStore(Store):
    """The file's bytes are held, still packed, so every column comes from the same version."""

    def __init__(self, scan: pl.LazyFrame, height: int) -> None:
        names = scan.collect_schema().names()
        super().__init__(unique_names(names), height)
        self._scan = scan.rename(dict(zip(names, self.names, strict=True)))

    def _load(self, names: Sequence[str]) -> pl.DataFrame:
        """In one piece, so that numpy shares a column of numbers instead of copying it."""
        chosen = self._scan.select(pl.selectors.by_name(names))
        repeating = filter(_repeats_words, chosen.head(_ROWS_TRIED).collect())
        held_once = {column.name: pl.Categorical() for column in repeating}
        return chosen.cast(pl.Schema(held_once)).collect(engine="streaming").rechunk()

    def _load_rows(self, rows: Ints, names: Sequence[str]) -> pl.DataFrame:
        chosen = self._scan.select(pl.selectors.by_name(names))
        first = int(rows[0]) if len(rows) else 0
        if not len(rows) or rows[-1] - first + 1 == len(rows):
            return chosen.slice(first, len(rows)).collect()
        numbered = chosen.with_row_index("\0").filter(pl.col("\0").is_in(rows.tolist()))
        return numbered.drop("\0").collect(engine="streaming")


def _repeats_words(column: pl.Series) -> bool:
    return column.dtype == pl.String and _FEWEST_REPEATS * column.n_unique() < len(column)


def _needs_no_mending(kind: pl.DataType) -> bool:
    if isinstance(kind, pl.Datetime):
        return not _OFFSET.fullmatch(kind.time_zone or "")
    return not isinstance(kind, pl.Struct | pl.datatypes.BaseExtension)
