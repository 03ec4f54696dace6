"""A virtual model: only the cells on screen are ever turned into text."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl
from PySide6.QtCore import QAbstractTableModel, Qt

from modelacc_gui.analyses.rows.row_view import RowView
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import FileChanged
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.ui.panel.grid_view import (
    ALIGNMENT,
    DISPLAY,
    FOREGROUND,
    LEFT,
    NO_PARENT,
    RIGHT,
    TOOLTIP,
    Index,
)
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import tooltip
from modelacc_gui.wording import digits, without_midnight

MOST_ROWS = 50_000_000
"""Qt counts a table's height in 32-bit pixels, so longer tables are shown a part at a time."""
_PAGE = 64
_UNREADABLE = "?"
_MOST_PAGES = 400
_LONGEST_CELL = 500
NO_ROWS = RowView(Table(pl.DataFrame()), 0)
_MANY_DIGITS = re.compile(r"-?(\d*\.\d{8,}|(\d\.\d+|\d)(?=e-\d))([eE][-+]?\d+)?")


class RowViewModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.row_view = NO_ROWS
        self.first_row = 0
        """Where among the rows on show the present part starts."""
        self.names: list[str] = []
        self._added: list[int] = []
        self._alignments: list[int] = []
        self._pages: dict[tuple[int, int], list[str]] = {}

    def show_rows(self, row_view: RowView) -> None:
        old = self.row_view
        names = row_view.shown_names
        is_same_rows = (
            row_view.table is old.table
            and row_view.shown is old.shown
            and row_view.positions is old.positions
        )
        if is_same_rows and names == self.names:
            self.row_view = row_view
            self._update_added()
            return
        self.beginResetModel()
        self.row_view = row_view
        self.names = names
        self._pages = {}
        if not is_same_rows:
            self.first_row = 0
        self._added = [names.index(column.name) for column in row_view.added]
        numbers = self.number_columns
        self._alignments = [RIGHT if name in numbers else LEFT for name in names]
        self.endResetModel()

    @property
    def number_columns(self) -> frozenset[str]:
        added = {column.name for column in self.row_view.added if column.is_number}
        return self.row_view.numeric | added

    def _update_added(self) -> None:
        """A drag changes few of the cells on screen, and only those are painted again."""
        seen = [key for key in self._pages if key[0] in self._added]
        old = {key: self._pages.pop(key) for key in seen}
        for column, page in seen[-2 * len(self._added) :]:
            for row, (before, after) in enumerate(
                zip(old[column, page], self.page(column, page), strict=True)
            ):
                if before != after:
                    index = self.index(page * _PAGE + row, column)
                    self.dataChanged.emit(index, index)
        if len(seen) > 2 * len(self._added):
            self.dataChanged.emit(
                self.index(0, self._added[0]), self.index(self.rowCount() - 1, self._added[-1])
            )

    def page(self, column: int, page: int) -> list[str]:
        if (texts := self._pages.get((column, page))) is None:
            if len(self._pages) > _MOST_PAGES:
                self._pages.clear()
            rows = np.arange(page * _PAGE, min((page + 1) * _PAGE, self.rowCount()))
            texts = [_readable(text) for text in self._texts(column, rows)]
            self._pages[column, page] = texts
        return texts

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return min(MOST_ROWS, len(self.row_view) - self.first_row)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.names):
            if role == ALIGNMENT:
                return self._alignments[section]
            return self.names[section] if role == DISPLAY else None
        return None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT:
            return self._alignments[index.column()]
        if role not in (DISPLAY, TOOLTIP, FOREGROUND):
            return None
        column = index.column()
        page, row = divmod(index.row(), _PAGE)
        if role == FOREGROUND:
            if column not in self._added:
                return None
            mistakes = self.row_view.added[self._added.index(column)].mistakes
            is_mistake = self.page(column, page)[row] in mistakes
            return theme.color("bad") if is_mistake else None
        text = self.page(column, page)[row]
        if role == DISPLAY:
            return text
        whole = self._texts(column, np.array([index.row()]))[0]
        return tooltip(whole[:_LONGEST_CELL]) if len(whole) > 10 else None

    def parts(self) -> list[range]:
        size = len(self.row_view)
        return [range(start, min(size, start + MOST_ROWS)) for start in range(0, size, MOST_ROWS)]

    def turn_to(self, place: int) -> None:
        """Show the part that holds this place among the rows on show."""
        first_row = place - place % MOST_ROWS
        if first_row != self.first_row:
            self.beginResetModel()
            self.first_row = first_row
            self._pages = {}
            self.endResetModel()

    def _texts(self, column: int, rows: Ints) -> list[str]:
        try:
            cells = self.row_view.column(self.names[column], self.first_row + rows)
        except FileChanged:  # The notice bar already says so, and offers to reload.
            return [_UNREADABLE] * len(rows)
        return [text or "" for text in as_text(cells).to_list()]


def _readable(text: str) -> str:
    """Six digits of a long fraction. Its tooltip, the inspector and every export have them all."""
    if not _MANY_DIGITS.fullmatch(text):
        return without_midnight(text[:_LONGEST_CELL])
    return _rounded(text)


@lru_cache(maxsize=8 * _PAGE)
def _rounded(text: str) -> str:
    """Remembered, because each step of a drag asks for a repaired model's scores again."""
    value = float(text)
    if abs(value) >= 1000:
        return f"{value:.2f}"
    rounded = digits(value).replace("−", "-")
    return text[:10] + "…" if rounded == "1" and value != 1 else rounded
