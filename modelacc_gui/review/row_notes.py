"""Notes on rows. When the data changes, a note follows its row or else attaches to none."""

import numpy as np
import polars as pl
from msgspec.structs import replace

from modelacc_gui.data.keys import key_text
from modelacc_gui.data.table import as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.review.records import RowNote


def _cells(data: Predictions, row: int) -> dict[str, str]:
    frame = data.table.cells([row])
    return {column.name: as_text(column)[0] or "" for column in frame}


def _is_counter(ids: pl.Series) -> bool:
    """Ids that count the rows are given out afresh in every export."""
    numbers = ids.head(1000).cast(pl.Float64, strict=False).to_numpy()
    return bool((np.diff(numbers) == 1).all())


def note_on(data: Predictions, row: int, note: str) -> RowNote:
    key = None
    if data.roles.id:
        ids = key_text(data.table.column(data.roles.id).head(1000))
        if ids.is_unique().all() and not _is_counter(ids):
            key = key_text(data.table.column(data.roles.id).slice(row, 1))[0]
    return RowNote(row, note, key, _cells(data, row))


def _find(data: Predictions, note: RowNote) -> int | None:
    frame = data.table.read(data.table.columns)
    if note.id is not None and data.roles.id:
        rows = (key_text(frame[data.roles.id]) == note.id).arg_true()
        # An id that now has another truth has been given to another case.
        truth = data.roles.truth or ""
        if len(rows) == 1 and note.cells.get(truth) == _cells(data, rows[0])[truth]:
            return int(rows[0])
        return None
    if not note.cells or not set(note.cells) <= set(frame.columns):
        return None
    rows = pl.int_range(len(frame), eager=True)
    for name, cell in note.cells.items():
        if name != data.roles.id:
            rows = rows.filter(as_text(frame[name].gather(rows)).fill_null("") == cell)
    return int(rows[0]) if len(rows) == 1 else None


def relocated(notes: tuple[RowNote, ...], data: Predictions) -> tuple[RowNote, ...]:
    return tuple(replace(note, row=_find(data, note)) for note in notes)
