"""Parquet and Arrow."""

import polars as pl

from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.table import Table, unique_names


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """Records within records become columns of their own."""
    while nested := [name for name, kind in frame.schema.items() if kind == pl.Struct]:
        frame = frame.unnest(nested, separator=".")
    wrapped = [column for column in frame if isinstance(column.dtype, pl.datatypes.BaseExtension)]
    frame = frame.with_columns(column.ext.storage() for column in wrapped)
    frame.columns = unique_names(frame.columns)
    return frame


def _scanned(scan: pl.LazyFrame, name: str) -> Table:
    check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()), name)
    return Table(flattened(scan.collect()))


def read_parquet(data: bytes, name: str) -> Table:
    return _scanned(pl.scan_parquet(data), name)


def read_arrow(data: bytes, name: str) -> Table:
    return _scanned(pl.scan_ipc(data), name)


def read_arrow_stream(data: bytes, name: str) -> Table:
    return _scanned(pl.read_ipc_stream(data).lazy(), name)
