"""The inspector dock: the usual panel, with the row's picture and its cells as plain text."""

from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from modelacc_gui.analyses.rows.pictures import local_path, picture_column, picture_folder
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.ui.panel.dock import PanelDock
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.panel.row_keys import add_row_keys
from modelacc_gui.ui.pictures.loader import PictureLoader, paint_picture
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.panel import Analysis, Panel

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
        if self._written != (cells, theme.current()):
            self._written = (cells, theme.current())
            self._write(cells)

    def _write(self, cells: dict[str, str]) -> None:
        """Through a cursor, so that no cell is ever read as markup."""
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        heading = QTextCharFormat()
        heading.setForeground(theme.color("muted"))
        for name, value in cells.items():
            is_short = len(value) < _ON_ONE_LINE and "\n" not in value
            cursor.insertText(f"{name}:  " if is_short else f"{name}:\n", heading)
            cursor.insertText(f"{value}\n" if is_short else f"{value}\n\n", QTextCharFormat())
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.engine.review.settings.view.inspector:
            event.ignore()
            self.engine.change(ViewSettings.inspector.to(False))
        else:
            super().closeEvent(event)
