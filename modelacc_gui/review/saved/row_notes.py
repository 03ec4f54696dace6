"""Notes on rows. When the data changes, a note follows its row or else attaches to none."""

from collections.abc import Iterable

import polars as pl

from modelacc_gui.data.keys import key_text
from modelacc_gui.data.table import as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.records import replace
from modelacc_gui.review.saved.row_identity import (
    Place,
    Places,
    anchored,
    has_lasting_ids,
    plain_cell,
)
from modelacc_gui.review.state.amended import agreed_labels, checks_by_row
from modelacc_gui.review.state.records import RowNote
from modelacc_gui.review.state.review import Review
from modelacc_gui.wording import and_list

FLATTERS = "Checking only the rows that a model disputes flatters that model."


def note_on(data: Predictions, row: int, note: str) -> RowNote:
    cells = {column.name: as_text(column)[0] or "" for column in data.table.cells([row])}
    key = None
    if has_lasting_ids(data):
        key = key_text(pl.Series([cells[data.roles.id]]))[0]
    return anchored(RowNote(row=row, note=note, id=key), cells, data.roles)


def _at(note: RowNote, place: Place) -> RowNote:
    """A checked label is about one outcome. It holds while the row is as it was, or is mended."""
    is_mended = place.new_truth is None or plain_cell(place.new_truth) == plain_cell(note.label)
    is_outdated = note.label is not None and not (place.is_same_case and is_mended)
    return replace(note, row=place.row, change=place.change, is_outdated=is_outdated)


def placed(notes: Iterable[RowNote], places: Places) -> tuple[RowNote, ...]:
    return tuple(
        _at(note, places[note.anchor]) if note.anchor in places else note for note in notes
    )


def with_checked_label(review: Review, row: int, label: str | None) -> Review:
    """Keep the reviewer's verdict on a row's label. None takes it away."""
    notes = [note for note in review.row_notes if note.row != row or note.label is None]
    notes += [
        replace(note, label=None)
        for note in review.row_notes
        if note.row == row and note.label is not None and note.note
    ]
    if label is not None:
        notes.append(replace(note_on(review.data, row, ""), label=label))
    return replace(review, row_notes=tuple(notes))


def checked_labels(review: Review) -> dict[int, str]:
    return agreed_labels(review.row_notes, review.data)


def disputed_labels(review: Review) -> list[str]:
    """A sentence for each row that two windows checked differently."""
    return [
        f"Row {row + 1:,} was checked both as {and_list([f'{each!r}' for each in labels])}. "
        "Neither counts until you check it again."
        for row, labels in checks_by_row(review.row_notes).items()
        if len(labels) > 1
    ]
