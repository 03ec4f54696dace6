"""A small, sortable table of results."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QTableView

from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import tooltip
from modelacc_gui.views.fitting import Fit, fit_grid
from modelacc_gui.views.panel import Cell, Grid

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
# Plain integers: comparing with Qt's enums costs more than the rest of `data` does.
DISPLAY, TOOLTIP, ALIGNMENT, BACKGROUND, FOREGROUND = (
    int(Qt.ItemDataRole[name + "Role"])
    for name in ("Display", "ToolTip", "TextAlignment", "Background", "Foreground")
)
LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_PADDING = 15
_MOST_SPARE = 60


def plain_table(view: QTableView, name: str) -> None:
    """The look that every table shares."""
    view.setAccessibleName(name)
    view.setFrameShape(QTableView.Shape.NoFrame)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setAlternatingRowColors(True)
    view.setTabKeyNavigation(False)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().hide()
    view.verticalHeader().setMinimumSectionSize(10)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setMinimumSectionSize(30)


def fit_rows(view: QTableView, room: int) -> bool:
    """Returns whether the size of the type has changed."""
    # Setting even the same height again would repaint the whole table.
    height = view.fontMetrics().height() + room
    if is_changed := view.verticalHeader().defaultSectionSize() != height:
        view.verticalHeader().setDefaultSectionSize(height)
    return is_changed


class _GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid((), [])
        self.fit = Fit([], frozenset())
        self.order: list[int] = []
        self._is_number: list[bool] = []
        self._sorting: tuple[int, bool] = (-1, False)

    def show_grid(self, grid: Grid) -> bool:
        """Returns whether the table's shape changed."""
        old = self.grid
        is_sorted = self._sorting[0] >= 0
        is_alike = grid.columns == old.columns and len(grid.rows) == len(old.rows)
        if is_alike and not is_sorted and grid.current == old.current:
            self.grid = grid
            for row, (before, after) in enumerate(zip(old.rows, grid.rows, strict=True)):
                for column in range(len(after)) if before is not after else ():
                    if before[column].text != after[column].text:
                        self.dataChanged.emit(self.index(row, column), self.index(row, column))
            return False
        self.beginResetModel()
        self.grid = grid
        self._sorting = self._sorting if is_alike else (-1, False)
        columns = range(len(grid.columns))
        self._is_number = [
            n > 0 and any(row[n].value is not None for row in grid.rows) for n in columns
        ]
        self._arrange()
        self.endResetModel()
        return not is_alike

    def _arrange(self) -> None:
        (column, descending) = self._sorting
        rows = self.grid.rows
        self.order = list(range(len(rows)))
        if 0 <= column < len(self.grid.columns):
            self.order.sort(
                key=lambda n: (rows[n][column].value or 0, rows[n][column].text), reverse=descending
            )
            self.order.sort(key=lambda n: rows[n][column].value is None)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._sorting = (column, order == Qt.SortOrder.DescendingOrder)
        self._arrange()
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.grid.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.grid.columns):
            if role == ALIGNMENT:
                return RIGHT if self._is_number[section] else LEFT
            title = self.grid.columns[section]
            return {DISPLAY: title, TOOLTIP: tooltip(title)}.get(role)
        return None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        row = self.order[index.row()]
        cell: Cell = self.grid.rows[row][index.column()]
        if role == DISPLAY:
            return self.fit.text(cell, index.column())
        if role == ALIGNMENT:
            return RIGHT if self._is_number[index.column()] else LEFT
        if role == FOREGROUND and cell.color is not None:
            return theme.color(cell.color)
        if role == BACKGROUND and row == self.grid.current:
            return theme.color("accent", 0.16)
        return tooltip(cell.tip or cell.text) if role == TOOLTIP else None


class GridView(QTableView):
    chosen = Signal(object)
    """With the `Change` that a clicked row stands for."""
    copy_wanted = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        plain_table(self, name)
        self._model = _GridModel()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setAutoScroll(False)
        self.setModel(self._model)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.clicked.connect(self._choose)

    @property
    def grid(self) -> Grid:
        return self._model.grid

    def show_grid(self, grid: Grid) -> None:
        current = self.currentIndex().row()
        scrolled = self.verticalScrollBar().value()
        is_new = self._model.show_grid(grid)
        if is_new:
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        elif current >= 0 and not self.currentIndex().isValid():
            self.setCurrentIndex(self._model.index(current, 0))
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if grid.actions else Qt.CursorShape.ArrowCursor
        )
        is_new |= fit_rows(self, 2)
        self._fit_columns(is_new)
        if is_new:
            self.updateGeometry()

    def _fit_columns(self, must_change: bool) -> None:
        room = self.viewport().width()
        advance = self.fontMetrics().horizontalAdvance
        fit = fit_grid(self.grid, lambda text: advance(text) + _PADDING, room)
        old = self._model.fit
        is_alike = (len(fit.widths), fit.short) == (len(old.widths), old.short)
        # Columns that still have room stay, so that a drag does not make them twitch.
        if (
            is_alike
            and not must_change
            and all(width <= self.columnWidth(n) for n, width in enumerate(fit.widths))
        ):
            return
        self._model.fit = fit
        spare = min(_MOST_SPARE, (room - sum(fit.widths)) / max(1, len(fit.widths)))
        for column in range(len(self.grid.columns)):
            self.setColumnHidden(column, column >= len(fit.widths))
            if column < len(fit.widths):
                self.setColumnWidth(column, int(fit.widths[column] + spare))
        self.viewport().update()

    def full_height(self) -> int:
        rows = len(self.grid.rows) * self.verticalHeader().defaultSectionSize()
        return rows + self.horizontalHeader().sizeHint().height() + 2

    def sizeHint(self) -> QSize:
        return QSize(100, 50)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.scrollTo(self._model.index(current.row(), 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns(must_change=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit(self.grid)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if self.grid.actions and index.isValid():
            self.chosen.emit(self.grid.actions[self._model.order[index.row()]])
