"""Matching rows by their ids."""

import numpy as np
import polars as pl

from modelacc_gui.data.labels import to_labels
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.table import Table, as_text


def key_text(column: pl.Series) -> pl.Series:
    """Ids as text, with 7, 7.0 and " 7" alike. An empty one is null, and matches nothing."""
    text = as_text(column).str.strip_chars().str.replace(r"^(-?\d+)\.0+$", "${1}")
    return text.set((text == "").fill_null(False), None)


def first_repeat(keys: pl.DataFrame) -> int | None:
    is_repeat = ~pl.struct(pl.all()).is_first_distinct() & pl.first().is_not_null()
    rows = keys.select(is_repeat).to_series().arg_true()
    return int(rows[0]) if len(rows) else None


def positions_among(wanted: pl.DataFrame, among: pl.DataFrame) -> pl.Series:
    """Where each wanted key is among the others, or null."""
    numbered = among.with_row_index("\0")
    return wanted.join(numbered, on=wanted.columns, how="left", maintain_order="left")["\0"]


def first_difference(table: Table, left: pl.Series, right: pl.Series) -> int | None:
    """The first row where two copies of the truth both have a value, and not the same one."""
    labels = to_labels(pl.concat([as_text(left), as_text(right)]))
    a, b = np.split(labels.renamed(str.casefold).codes, 2)
    rows = np.flatnonzero((a != b) & (a >= 0) & (b >= 0))
    x, y = (numbers_or_nan(table, column.gather(rows)) for column in (left, right))
    rows = rows[~np.isclose(x, y, rtol=1e-6, atol=0)]
    return int(rows[0]) if len(rows) else None
