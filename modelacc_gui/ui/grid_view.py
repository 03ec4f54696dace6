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

from modelacc_gui.ui import theme
from modelacc_gui.ui.safe_text import tooltip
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
_MEASURED_ROWS = 60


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
        self.order: list[int] = []
        self._is_number: list[bool] = []
        self._sorting: tuple[int, bool] = (-1, False)

    def show_grid(self, grid: Grid) -> bool:
        """Returns whether the table's shape changed."""
        old, is_sorted = self.grid, self._sorting[0] >= 0
        is_alike = grid.columns == old.columns and len(grid.rows) == len(old.rows)
        if is_alike and not is_sorted and grid.current == old.current:
            self.grid = grid
            for row, (before, after) in enumerate(zip(old.rows, grid.rows, strict=True)):
                for column in range(len(after)) if before is not after else ():
                    if before[column].text != after[column].text:
                        self.dataChanged.emit(self.index(row, column), self.index(row, column))
            return False
        self.beginResetModel()
        self.grid, self._sorting = grid, self._sorting if is_alike else (-1, False)
        columns = range(len(grid.columns))
        self._is_number = [
            n > 0 and any(row[n].value is not None for row in grid.rows) for n in columns
        ]
        self._arrange()
        self.endResetModel()
        return not is_alike

    def _arrange(self) -> None:
        (column, descending), rows = self._sorting, self.grid.rows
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
            return self.grid.columns[section] if role == DISPLAY else None
        return None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        row = self.order[index.row()]
        cell: Cell = self.grid.rows[row][index.column()]
        if role == DISPLAY:
            return cell.text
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
    copy_wanted = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        plain_table(self, name)
        self._model, self._widths = _GridModel(), [0]
        self.setModel(self._model)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.clicked.connect(self._choose)

    @property
    def grid(self) -> Grid:
        return self._model.grid

    def show_grid(self, grid: Grid) -> None:
        current, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        if is_new := self._model.show_grid(grid):
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        elif current >= 0 and not self.currentIndex().isValid():
            self.setCurrentIndex(self._model.index(current, 0))
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if grid.actions else Qt.CursorShape.ArrowCursor
        )
        measure, rows = self.fontMetrics().horizontalAdvance, grid.rows[:_MEASURED_ROWS]
        longest = [
            max([*(row[n].text for row in rows)], key=len, default="")
            for n in range(len(grid.columns))
        ]
        widths = [
            min(measure("0") * 40, max(measure(a), measure(b))) + 16
            for a, b in zip(grid.columns, longest, strict=True)
        ]
        # Columns only grow while the shape stays, so that a drag does not make them twitch.
        is_new |= fit_rows(self, 2)
        widths = widths if is_new else list(map(max, widths, self._widths))
        if is_new or widths != self._widths:
            self._widths = widths
            self._spread()
            self.updateGeometry()

    def _spread(self) -> None:
        spare = max(0, self.viewport().width() - sum(self._widths)) // len(self._widths or [0])
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width + min(spare, 60))

    def full_height(self) -> int:
        rows = len(self.grid.rows) * self.verticalHeader().defaultSectionSize()
        bar = self.horizontalScrollBar().sizeHint().height() * (sum(self._widths) > self.width())
        return rows + self.horizontalHeader().sizeHint().height() + bar + 2

    def sizeHint(self) -> QSize:
        return QSize(100, 50)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if self.grid.actions and index.isValid():
            self.chosen.emit(self.grid.actions[self._model.order[index.row()]])
