"""Finding a noted row again in other data, from its id, its truth, its outputs and a digest."""

import hashlib
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.conventions import ROW_INDEX, named
from modelacc_gui.data.keys import key_text
from modelacc_gui.data.labels import canonical
from modelacc_gui.data.numbers import MISSING_LABELS
from modelacc_gui.data.roles import Roles, SettledRoles
from modelacc_gui.data.table import Table, as_text, name_key
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Bools, Ints, chunks
from modelacc_gui.review.state.records import RowNote
from modelacc_gui.wording import and_list, shorten

_IDS_CHECKED = 1_000
_FEWEST_CELLS = 2
"""A match on fewer cells than this, with the truth changed, may well be another row."""
_MOST_REPEATS = 0.01
"""Cells identify a row by themselves only if fewer than this share of the rows repeat them."""
_DIGEST_LETTERS = 8
"""Enough to tell rows apart, and too few to single out one guess at a whole row among many."""
_FRACTION = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?")


def plain_cell(cell: str | None) -> str:
    """The same for every way of writing one value."""
    text = canonical(cell or "").casefold()
    if text in MISSING_LABELS:
        return ""
    if _FRACTION.fullmatch(text) and not text.lstrip("-").isdigit():
        return repr(float(text.replace(",", ".")))
    return text


def digest_of(cells: Iterable[str | None]) -> str:
    """One digest for all the cells, since one for each could be undone by trying its values."""
    text = "\0".join(map(plain_cell, cells))
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LETTERS]


def anchored(note: RowNote, row: Mapping[str, str], roles: Roles | SettledRoles) -> RowNote:
    """The note with what it may keep of a whole row."""
    kept = {roles.id, roles.confidence, *roles.truth_columns, *roles.output_columns}
    others = tuple(name for name in row if name not in kept and not named(name, ROW_INDEX))
    return RowNote(
        row=note.row,
        note=note.note,
        id=note.id,
        label=note.label,
        cells={name: cell for name, cell in row.items() if name in kept},
        other_columns=others,
        digest=digest_of(row[name] for name in others),
    )


def has_lasting_ids(data: Predictions) -> bool:
    """Ids that count the rows, in any order, are given out afresh in every export."""
    name = data.roles.id
    if not name:
        return False
    ids = key_text(data.table.head(_IDS_CHECKED, [name]).to_series())
    numbers = ids.cast(pl.Int64, strict=False)
    if not ids.is_unique().all():
        return False
    if numbers.has_nulls():
        return True
    values = numbers.to_numpy()
    is_in_sequence = (np.diff(values) == 1).all()
    is_shuffled_count = values.min() >= 0 and values.max() <= len(data.table)
    return not (is_in_sequence or is_shuffled_count or named(name, ROW_INDEX))


class Place(Struct, frozen=True):
    row: int | None
    change: str = ""
    is_same_case: bool = True
    """Whether nothing but its truth has changed."""
    new_truth: str | None = None


Places = dict[Hashable, Place]
"""By each note's anchor."""


def _holds(column: pl.Series, cell: str) -> Bools:
    """Each distinct spelling that could be the cell is looked at once."""
    wanted = plain_cell(cell)
    text = as_text(column).fill_null("")
    spellings = text
    if _FRACTION.fullmatch(wanted):
        numbers = text.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
        spellings = text.filter(numbers == float(wanted))
    alike = [each for each in spellings.unique() if plain_cell(each) == wanted]
    return np.asarray(text.is_in([cell, *alike]).to_numpy())


class _Finder:
    def __init__(self, data: Predictions) -> None:
        self._table: Table = data.table
        self._roles = data.roles
        self._names = {name_key(name): name for name in data.table.columns}
        self._id = data.roles.id
        self._ids: pl.Series | None = None
        if has_lasting_ids(data):
            self._ids = key_text(data.table.column(self._id))
        self._do_ids_repeat = bool(self._id) and bool(
            data.table.head(_IDS_CHECKED, [self._id]).is_duplicated().any()
        )
        self._all_digests: dict[tuple[str, ...], pl.Series] = {}

    def place_of(self, note: RowNote) -> Place:
        rows: Ints = np.arange(0)
        if self._ids is not None and note.id is not None:
            rows = (self._ids == note.id).arg_true().to_numpy()
        if len(rows) != 1:
            rows = self._by_content(note)
        return self._compared(note, int(rows[0])) if len(rows) == 1 else Place(None)

    def _cells(self, note: RowNote) -> dict[str, str]:
        """A note's cells whose columns are still there, under the names that they have now."""
        keys = {name_key(name): cell for name, cell in note.cells.items()}
        return {self._names[key]: cell for key, cell in keys.items() if key in self._names}

    def _other_columns(self, note: RowNote) -> tuple[str, ...] | None:
        """The columns in a note's digest.

        None if one is gone, so that the digest cannot be checked.
        """
        keys = list(map(name_key, note.other_columns))
        if any(key not in self._names for key in keys):
            return None
        return tuple(self._names[key] for key in keys)

    def _by_content(self, note: RowNote) -> Ints:
        cells = self._cells(note)
        is_id_trusted = self._ids is not None and note.id is not None
        if not is_id_trusted and not self._do_ids_repeat:
            cells.pop(self._id, None)
        rows = self._holding(note, cells)
        # The truth may have been mended since.
        rest = {name: cell for name, cell in cells.items() if name not in self._roles.truth_columns}
        if len(rows) or len(rest) + len(self._other_columns(note) or ()) < _FEWEST_CELLS:
            return rows
        return self._holding(note, rest)

    def _holding(self, note: RowNote, cells: dict[str, str]) -> Ints:
        others = self._other_columns(note)
        if not cells and not others:
            return np.arange(0)
        rows = np.arange(len(self._table))
        # Outputs rule out the most rows, so they come first.
        for name in sorted(cells, key=lambda name: name not in self._roles.output_columns):
            is_all = len(rows) == len(self._table)
            column = self._table.column(name) if is_all else self._table.cells(rows, [name])[name]
            rows = rows[_holds(column, cells[name])]
        if others is None:
            return rows if len(rows) == 1 and self._identify_rows(list(cells)) else np.arange(0)
        if not others:
            return rows
        return np.asarray(rows[(self._digests(others, rows) == note.digest).to_numpy()])

    def _identify_rows(self, names: Sequence[str]) -> bool:
        frame = pl.DataFrame([as_text(column) for column in self._table.read(names)])
        return frame.n_unique() >= (1 - _MOST_REPEATS) * len(frame)

    def _digests(self, names: tuple[str, ...], rows: Ints) -> pl.Series:
        """Where the cells leave many rows open, as labels do, one pass serves every note."""
        if len(rows) <= _IDS_CHECKED:
            return self._digested(names, rows)
        if names not in self._all_digests:
            every = np.arange(len(self._table))
            parts = [self._digested(names, every[part]) for part in chunks(len(every))]
            self._all_digests[names] = pl.concat(parts)
        return self._all_digests[names].gather(rows)

    def _digested(self, names: tuple[str, ...], rows: Ints) -> pl.Series:
        columns = [as_text(column) for column in self._table.cells(rows, names)]
        return pl.Series([digest_of(row) for row in zip(*columns, strict=True)], dtype=pl.String)

    def _compared(self, note: RowNote, row: int) -> Place:
        differences = []
        is_same_case = True
        new_truth = None
        for name, then in self._cells(note).items():
            now = self._table.text_at(row, name)
            if name == self._id or plain_cell(now) == plain_cell(then):
                continue
            differences.append(f"{name} was '{shorten(then, 20)}', and is now '{shorten(now, 20)}'")
            if name in self._roles.truth_columns:
                new_truth = now
            else:
                is_same_case = False
        others = self._other_columns(note)
        if others and self._digested(others, np.array([row]))[0] != note.digest:
            differences.append("other cells differ")
            is_same_case = False
        return Place(
            row=row, change=and_list(differences, 2), is_same_case=is_same_case, new_truth=new_truth
        )


def places_of(notes: Iterable[RowNote], data: Predictions) -> Places:
    by_anchor = {note.anchor: note for note in notes}
    if not by_anchor:
        return {}
    finder = _Finder(data)
    return {anchor: finder.place_of(note) for anchor, note in by_anchor.items()}
