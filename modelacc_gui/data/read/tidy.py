"""Removing what is not data from below the header: blank rows, repeated headers and a footer."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from modelacc_gui.data.numbers import looks_numeric
from modelacc_gui.data.read.footer import footer_rows
from modelacc_gui.data.read.header import Header
from modelacc_gui.data.table import Table
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.records import replace
from modelacc_gui.wording import counted, listing

_NARROW = 6


def _rows_reading(table: Table, cells: Sequence[str], probe: str) -> Ints:
    """The rows whose trimmed cells are the given ones. One column rules out nearly all."""
    wanted = dict(zip(table.columns, map(str.strip, cells), strict=False))
    suspects = _rows_near(table, probe, cells[table.columns.index(probe)])
    for name, cell in wanted.items():
        if not len(suspects):
            break
        text = table.cells(suspects, [name]).to_series().cast(pl.String).fill_null("")
        suspects = suspects[(text.str.strip_chars(" \t\r\n\ufeff\xa0") == cell).to_numpy()]
    return suspects


def _rows_near(table: Table, name: str, cell: str) -> Ints:
    """The rows that may have this cell in this column."""
    trimmed = cell.strip()
    numbers = table.parsed_numbers(name)
    if numbers is not None and not looks_numeric(trimmed):
        return np.flatnonzero(np.isnan(numbers))  # Its text would take another pass of the file.
    column = table.column(name)
    if trimmed:
        is_suspect = column.is_in([trimmed, cell, f" {trimmed}", f"\ufeff{trimmed}"])
    else:
        is_suspect = column.is_null() | column.is_in(["", " ", "  ", "\t"])
    return is_suspect.arg_true().to_numpy()


def blank_rows(table: Table, probe: str | None = None) -> Ints:
    return _rows_reading(table, [""] * len(table.columns), probe or table.columns[-1])


def _repeated_headers(table: Table, header: Header, probe: str | None) -> Ints:
    named = {
        name: cell for name, cell in zip(table.columns, header.cells, strict=False) if cell.strip()
    }
    if not named or all(map(looks_numeric, named.values())):
        return np.empty(0, np.int64)
    return _rows_reading(table, header.cells, probe if probe in named else list(named)[-1])


def tidied(table: Table, header: Header, probe: str | None = None) -> Table:
    """The table without what is not data, such as blank rows and footers.

    `probe` is a column that costs nothing to look at.
    """
    repeats = _repeated_headers(table, header, probe)
    footer = footer_rows(table)
    notes = [*header.notes]
    if len(repeats):
        notes.append(f"Skipped {counted(len(repeats), 'repeat')} of the header.")
    if footer:
        notes.append(f"Skipped a footer: {listing(footer.values(), 3)}.")
    blanks = blank_rows(table, probe)
    if len(blanks) and len(table.columns) <= _NARROW:
        table = replace(table, with_blank_rows=_without_rows(table, [*repeats, *footer]))
    table = _without_rows(table, np.concatenate([blanks, repeats, list(footer)]))
    unnamed = [
        name for name, cell in zip(table.columns, header.cells, strict=False) if not cell.strip()
    ]
    empty = [name for name in unnamed if _is_empty(table, name)]
    return replace(table.without(empty).noting(*notes), marked_truth=header.marked_truth)


def _without_rows(table: Table, rows: ArrayLike) -> Table:
    unwanted = np.unique(np.asarray(rows)).astype(int)
    if not len(unwanted):
        return table
    if unwanted[0] == len(table) - len(unwanted):
        return table.first(int(unwanted[0]))
    return table.take(np.delete(np.arange(len(table), dtype=np.int32), unwanted))


def _is_empty(table: Table, name: str) -> bool:
    def has_text(column: pl.Series) -> bool:
        return column.cast(pl.String).str.contains(r"\S").any()

    return not has_text(table.head(1, [name]).to_series()) and not has_text(table.column(name))
