"""Notes on rows. When the data changes, a note follows its row or else attaches to none."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
import polars as pl
from msgspec.structs import replace as changed

from modelacc_gui.data.keys import key_text
from modelacc_gui.data.labels import canonical
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.review.records import RowNote
from modelacc_gui.review.review import Review
from modelacc_gui.wording import and_list, shorten

_IDS_CHECKED = 1_000
_FEWEST_CELLS = 2
"""A match on fewer cells than this, with the truth changed, may well be another row."""

Places = dict[Hashable, tuple[int | None, str]]
"""By each note's anchor: its row, and how that row has changed."""


def _cells(data: Predictions, row: int) -> dict[str, str]:
    return {column.name: as_text(column)[0] or "" for column in data.table.cells([row])}


def _has_lasting_ids(data: Predictions) -> bool:
    """Ids that count the rows are given out afresh in every export."""
    if not data.roles.id:
        return False
    ids = key_text(data.table.head(_IDS_CHECKED, [data.roles.id]).to_series())
    numbers = ids.cast(pl.Float64, strict=False).to_numpy()
    return ids.is_unique().all() and not (np.diff(numbers) == 1).all()


def note_on(data: Predictions, row: int, note: str) -> RowNote:
    cells = _cells(data, row)
    key = None
    if _has_lasting_ids(data):
        key = key_text(pl.Series([cells[data.roles.id or ""]]))[0]
    return RowNote(row=row, note=note, id=key, cells=cells)


def _rows_holding(table: Table, cells: dict[str, str]) -> Ints:
    rows = np.arange(len(table))
    for name, cell in cells.items():
        is_all = len(rows) == len(table)
        column = table.column(name) if is_all else table.cells(rows, [name]).to_series()
        rows = rows[(as_text(column).fill_null("") == cell).to_numpy()]
    return rows


def _by_cells(data: Predictions, note: RowNote) -> Ints:
    """Outputs are compared first, since they rule out the most rows. The truth may be mended."""
    roles = data.roles
    outputs = [name for model in roles.models for name in model.columns]
    remaining = set(note.cells) & set(data.table.columns)
    if note.id is None and not _is_repeating(data):
        remaining.discard(roles.id or "")
    cells = {name: note.cells[name] for name in [*outputs, *note.cells] if name in remaining}
    rows = _rows_holding(data.table, cells) if cells else np.arange(0)
    cells.pop(roles.truth or "", None)
    if not len(rows) and len(cells) >= _FEWEST_CELLS:
        return _rows_holding(data.table, cells)
    return rows


def _is_repeating(data: Predictions) -> bool:
    """An id that repeats is no row counter, and so helps to find a row."""
    name = data.roles.id
    return bool(name) and data.table.head(_IDS_CHECKED, [name or ""]).is_duplicated().any()


def _change(data: Predictions, note: RowNote, row: int) -> str:
    now = _cells(data, row)
    differences = [
        f"{name} was '{shorten(then, 20)}', and is now '{shorten(now[name], 20)}'"
        for name, then in note.cells.items()
        if name in now and name != data.roles.id and canonical(now[name]) != canonical(then)
    ]
    return and_list(differences, 2)


def places_of(notes: Iterable[RowNote], data: Predictions) -> Places:
    by_anchor = {note.anchor: note for note in notes}
    ids = None
    if data.roles.id and any(note.id is not None for note in by_anchor.values()):
        ids = key_text(data.table.column(data.roles.id))
    places: Places = {}
    for anchor, note in by_anchor.items():
        rows: Ints = np.arange(0)
        if ids is not None and note.id is not None:
            rows = (ids == note.id).arg_true().to_numpy()
        if len(rows) != 1:
            rows = _by_cells(data, note)
        if len(rows) == 1:
            places[anchor] = (int(rows[0]), _change(data, note, int(rows[0])))
        else:
            places[anchor] = (None, "")
    return places


def placed(notes: Iterable[RowNote], places: Places) -> tuple[RowNote, ...]:
    moved = []
    for note in notes:
        row, change = places.get(note.anchor, (note.row, note.change))
        moved.append(changed(note, row=row, change=change))
    return tuple(moved)


def with_checked_label(review: Review, row: int, label: str | None) -> Review:
    """None takes the reviewer's verdict on the row away."""
    notes = [note for note in review.row_notes if note.row != row or note.label is None]
    notes += [
        changed(note, label=None)
        for note in review.row_notes
        if note.row == row and note.label is not None and note.note
    ]
    if label is not None:
        notes.append(changed(note_on(review.data, row, ""), label=label))
    return replace(review, row_notes=tuple(notes))


def checked_labels(review: Review) -> dict[int, str]:
    """By position in the table."""
    return {
        note.row: note.label
        for note in review.row_notes
        if note.row is not None and note.label is not None and note.label in review.data.classes
    }
