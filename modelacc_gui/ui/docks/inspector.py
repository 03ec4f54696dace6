"""The inspector dock: the usual panel, with the row's picture and its cells as plain text."""

from PySide6.QtGui import (
    QCloseEvent,
    QFont,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextCursor,
    QTextLength,
    QTextTableFormat,
)
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from modelacc_gui.analyses.rows.pictures import local_path, picture_column, picture_folder
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.ui.panel.dock import PanelDock
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.panel.row_keys import add_row_keys
from modelacc_gui.ui.pictures.loader import PictureLoader, paint_picture
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.panel import Analysis, Grid, Panel

_PICTURE_SIDE = 640
_PICTURE_LINES = 11
_ON_ONE_LINE = 40


class _PictureView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.path = ""
        self.loader = PictureLoader(_PICTURE_SIDE, self)
        self.loader.loaded.connect(self.update)
        self.setMinimumHeight(_PICTURE_LINES * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_picture(painter, self.rect(), self.loader.picture(self.path))


def _insert_table(cursor: QTextCursor, grid: Grid, heading: QTextCharFormat) -> None:
    share = QTextLength(QTextLength.Type.PercentageLength, 100 / len(grid.columns))
    look = QTextTableFormat()
    look.setBorder(0)
    look.setCellPadding(2)
    look.setBottomMargin(8)
    look.setColumnWidthConstraints([share] * len(grid.columns))
    table = cursor.insertTable(1 + len(grid.rows), len(grid.columns), look)
    for column, name in enumerate(grid.columns):
        table.cellAt(0, column).firstCursorPosition().insertText(name, heading)
        for row, cells in enumerate(grid.rows, 1):
            cell = cells[column]
            ink = QTextCharFormat()
            if cell.color is not None:
                ink.setForeground(theme.color(cell.color))
            if cell.color == "good":
                ink.setFontWeight(QFont.Weight.DemiBold)
            table.cellAt(row, column).firstCursorPosition().insertText(cell.text, ink)
    cursor.movePosition(QTextCursor.MoveOperation.End)


class InspectorDock(PanelDock):
    def __init__(self, engine: MetricsEngine, analysis: Analysis, exporter: Exporter) -> None:
        super().__init__(engine, analysis, exporter)
        self.picture = _PictureView()
        self.text = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The row's cells")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self._written: object = None
        self.view.add_body(self.text, stretch=9)
        self.view.add_body(self.picture, stretch=0)
        self.watcher.ready.connect(self._show_cells)
        engine.opened.connect(self.picture.loader.forget)
        add_row_keys(self, engine)

    def _show_cells(self, panel: Panel) -> None:
        review = self.engine.review
        cells = {
            name.text: value.text for name, value in (panel.behind.rows if panel.behind else ())
        }
        column = picture_column(review.data.table)
        self.picture.setVisible(column is not None)
        self.picture.path = local_path(cells.get(column or ""), picture_folder(review))
        self.picture.update()
        compared = panel.side_by_side
        content = (cells, compared and (compared.columns, compared.rows), theme.current())
        if self._written != content:
            self._written = content
            self._write(cells, compared)

    def _write(self, cells: dict[str, str], compared: Grid | None) -> None:
        """Through a cursor, so that no cell is ever read as markup.

        What was asked stands above what the models made of it.
        """
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        heading = QTextCharFormat()
        heading.setForeground(theme.color("muted"))
        for place, (name, value) in enumerate(cells.items()):
            is_short = len(value) < _ON_ONE_LINE and "\n" not in value
            is_above_table = compared is not None and place == 0
            gap = "\n" if is_short else "\n\n"
            cursor.insertText(f"{name}:  " if is_short else f"{name}:\n", heading)
            cursor.insertText(value if is_above_table else value + gap, QTextCharFormat())
            if compared is not None and is_above_table:
                _insert_table(cursor, compared, heading)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.engine.review.settings.view.inspector:
            event.ignore()
            self.engine.change(ViewSettings.inspector.to(False))
        else:
            super().closeEvent(event)
