"""Removing what is not data from below the header: blank rows, repeated headers and a footer."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from modelacc_gui.data.numbers import looks_numeric
from modelacc_gui.data.read.header import Header, filled
from modelacc_gui.data.table import Table
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.wording import counted, listing

_LONGEST_FOOTER = 20
_NARROW = 6
_FOOTER = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg\.?|median|count|overall|summary|rows?|std|stdev|sd"
    r"|min|max|wins|summe|gesamt|mittelwert|moyenne|auc|accuracy)( \S+| ?:.*)?"
    r"|(generated|exported|created|printed|end of|page \d)\b.*|(source|notes?):.*"
    r"|\(?\d+ (rows?|records?)\b.*|# .*|```|[-=]{3,}",
    re.IGNORECASE,
)


def is_footer_text(cell: str) -> bool:
    return bool(_FOOTER.fullmatch(cell.strip()))


def _rows_reading(frame: pl.DataFrame, cells: list[str], suspects: Ints) -> Ints:
    """Those of the suspect rows whose trimmed cells are the given ones."""
    for name, cell in zip(frame.columns, cells, strict=False):
        text = frame[name].gather(suspects).cast(pl.String).fill_null("")
        suspects = suspects[(text.str.strip_chars(" \t\r\n\ufeff\xa0") == cell.strip()).to_numpy()]
    return suspects


def blank_rows(frame: pl.DataFrame) -> Ints:
    # The last column alone rules out nearly every row, which keeps ten million of them quick.
    last = frame[frame.columns[-1]]
    is_suspect = last.is_null() | last.is_in(["", " ", "  ", "\t"])
    return _rows_reading(frame, [""] * frame.width, is_suspect.arg_true().to_numpy())


def _repeated_headers(frame: pl.DataFrame, header: Header) -> Ints:
    named = [(place, cell) for place, cell in enumerate(header.cells) if cell.strip()]
    if not named or all(looks_numeric(cell) for _, cell in named):
        return np.empty(0, np.int64)
    place, cell = named[-1]
    suspects = (frame[frame.columns[place]] == cell).arg_true().to_numpy()
    return _rows_reading(frame, list(header.cells), suspects)


def _footer(frame: pl.DataFrame) -> dict[int, str]:
    found: dict[int, str] = {}
    for row in range(frame.height - 1, max(0, frame.height - _LONGEST_FOOTER), -1):
        cells = [cell or "" for cell in frame.row(row)]
        if not (present := filled(cells)):
            continue
        first, column = present[0].strip(), frame[frame.columns[cells.index(present[0])]]
        is_remark = len(present) == 1 < frame.width and " " in first and not looks_numeric(first)
        if not (is_remark or is_footer_text(first)) or (column.head(row) == present[0]).any():
            break
        found[row] = first
    return found


def tidied(table: Table, header: Header) -> Table:
    frame = table.read(table.columns)
    repeats = _repeated_headers(frame, header)
    footer = _footer(frame)
    notes = [*header.notes]
    if len(repeats):
        notes.append(f"Skipped {counted(len(repeats), 'repeat')} of the header.")
    if footer:
        notes.append(f"Skipped a footer: {listing(reversed(footer.values()), 3)}.")
    blanks = blank_rows(frame)
    if len(blanks) and frame.width <= _NARROW:
        table = replace(table, with_blank_rows=_without_rows(table, [*repeats, *footer]))
    table = _without_rows(table, np.concatenate([blanks, repeats, list(footer)]))
    empty = [
        name
        for name, cell in zip(table.columns, header.cells, strict=False)
        if not cell.strip() and not table.column(name).cast(pl.String).str.contains(r"\S").any()
    ]
    return replace(table.without(empty).noting(*notes), marked_truth=header.marked_truth)


def _without_rows(table: Table, rows: ArrayLike) -> Table:
    unwanted = np.unique(np.asarray(rows)).astype(int)
    if not len(unwanted):
        return table
    if unwanted[0] == len(table) - len(unwanted):
        return table.first(int(unwanted[0]))
    return table.take(np.delete(np.arange(len(table), dtype=np.int32), unwanted))
