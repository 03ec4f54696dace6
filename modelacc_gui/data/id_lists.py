"""Cells that hold a list of ids, as retrieval is logged."""

import json
from contextlib import suppress

import polars as pl

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.keys import key_text
from modelacc_gui.data.label_sets import is_bracketed, labels_in
from modelacc_gui.data.table import Table, as_text

_DELIMITERS = "|;,"
_SCHEMA = {"query": pl.Int32, "item": pl.String, "relevance": pl.Float64}


def _delimiter_in(texts: list[str]) -> str:
    return next((mark for mark in _DELIMITERS if any(mark in text for text in texts)), "")


def holds_lists(column: Profile) -> bool:
    if column.is_plain_numbers:
        return False
    texts = [text for text in column.texts if text]
    return any(map(is_bracketed, texts)) or (bool(_delimiter_in(texts)) and not column.is_numeric)


def _entries(cell: str, delimiter: str) -> list[tuple[str, float]]:
    """A dictionary gives each id its relevance. In a list, each has 1."""
    if cell.lstrip().startswith("{"):
        with suppress(ValueError, TypeError):
            pairs = json.loads(cell.replace("'", '"')).items()
            return [(item, float(grade)) for item, grade in pairs if grade is not None]
    return [(item, 1.0) for item in labels_in(cell, delimiter) or ()]


def listed_ids(table: Table, name: str) -> pl.DataFrame:
    """One row for each entry, in order: its row as `query`, its `item` and its `relevance`."""
    column = table.column(name)
    if isinstance(column.dtype, pl.List) and not column.dtype.inner.is_nested():
        frame = pl.DataFrame({"item": column}).with_row_index("query")
        frame = frame.filter(pl.col("item").list.len() > 0).explode("item")
        frame = frame.with_columns(pl.col("query").cast(pl.Int32), relevance=1.0)
    else:
        cells = as_text(column).to_list()
        delimiter = _delimiter_in([cell for cell in cells if cell])
        rows = [
            (row, *entry)
            for row, cell in enumerate(cells)
            for entry in _entries(cell or "", delimiter)
        ]
        frame = pl.DataFrame(rows, _SCHEMA, orient="row")
    return frame.with_columns(key_text(frame["item"]))
