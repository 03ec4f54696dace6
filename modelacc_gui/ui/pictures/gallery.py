"""The rows of the table as pictures. Only those on screen are ever touched."""

import math

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from modelacc_gui.analyses.rows.pictures import local_path, picture_column, picture_folder
from modelacc_gui.analyses.rows.row_view import RowView, prediction_rows
from modelacc_gui.data.table import as_text
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TableSettings
from modelacc_gui.ui.panel.dock import PanelDock
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.panel.row_keys import add_row_keys
from modelacc_gui.ui.pictures.loader import PictureLoader, paint_picture
from modelacc_gui.ui.table.model import NO_ROWS
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.panel import Analysis, Panel

_SIDE = 112
_GAP = 6


class Gallery(QAbstractScrollArea):
    chosen = Signal(int)
    """With a position in the table."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pictures")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.loader = PictureLoader(2 * _SIDE, self)
        self.loader.loaded.connect(self.viewport().update)
        self._rows = NO_ROWS
        self._folder = ""
        self._truth = ""
        self._current: int | None = None

    def show_rows(
        self, rows: RowView, folder: str = "", truth: str = "", current: int | None = None
    ) -> None:
        if rows.shown is not self._rows.shown:
            self.verticalScrollBar().setValue(0)
        self._rows = rows
        self._folder = folder
        self._truth = truth
        self._current = current
        self._fit()

    @property
    def _cell(self) -> QSize:
        return QSize(_SIDE + _GAP, _SIDE + _GAP + self.fontMetrics().height())

    @property
    def _columns(self) -> int:
        return max(1, self.viewport().width() // self._cell.width())

    def _fit(self) -> None:
        """The bar counts lines, since pixels would overflow."""
        in_view = max(1, self.viewport().height() // self._cell.height())
        self.verticalScrollBar().setPageStep(in_view)
        self.verticalScrollBar().setMaximum(
            max(0, math.ceil(len(self._rows) / self._columns) - in_view)
        )
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _visible(self) -> Ints:
        first = self.verticalScrollBar().value() * self._columns
        lines = math.ceil(self.viewport().height() / self._cell.height())
        return np.arange(first, min(len(self._rows), first + lines * self._columns))

    def box_of(self, number: int) -> QRect:
        """Where one of the pictures on screen is."""
        line, column = divmod(number, self._columns)
        return QRect(column * self._cell.width() + 2, line * self._cell.height() + 2, _SIDE, _SIDE)

    def paintEvent(self, event: QPaintEvent) -> None:
        places = self._visible()
        rows = self._rows
        column = picture_column(rows.table)
        if column is None or not len(places):
            return
        cells, truths, answers = (
            as_text(rows.column(name, places)).to_list()
            for name in (column, self._truth, rows.added[0].name)
        )
        with QPainter(self.viewport()) as painter:
            # Backwards, since the newest request is served first.
            for number, table_row in reversed(list(enumerate(rows.table_rows(places)))):
                box = self.box_of(number)
                paint_picture(
                    painter, box, self.loader.picture(local_path(cells[number], self._folder))
                )
                is_same = truths[number] == answers[number]
                text = truths[number] if is_same else f"{truths[number]} → {answers[number]}"
                painter.setPen(theme.color("ink"))
                below = box.adjusted(0, _SIDE, 0, self.fontMetrics().height())
                painter.drawText(
                    below,
                    Qt.AlignmentFlag.AlignCenter,
                    self.fontMetrics().elidedText(text or "", Qt.TextElideMode.ElideMiddle, _SIDE),
                )
                if table_row == self._current:
                    painter.setPen(QPen(theme.color("accent"), 3))
                    painter.drawRect(box)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        places = self._visible()
        for number, table_row in enumerate(self._rows.table_rows(places).tolist()):
            if self.box_of(number).contains(event.position().toPoint()):
                self.chosen.emit(table_row)


class GalleryDock(PanelDock):
    def __init__(self, engine: MetricsEngine, analysis: Analysis, exporter: Exporter) -> None:
        super().__init__(engine, analysis, exporter)
        self.gallery = Gallery()
        self.view.add_body(self.gallery)
        self.gallery.chosen.connect(lambda row: engine.change(TableSettings.current.to(row)))
        engine.opened.connect(self._empty)
        add_row_keys(self.gallery, engine)

    def _empty(self) -> None:
        self.gallery.show_rows(NO_ROWS)
        self.gallery.loader.forget()

    def compute(self, ask: Asker, review: Review) -> Panel:
        rows = prediction_rows(ask, review)
        self.gallery.show_rows(
            rows if rows.added else NO_ROWS,
            picture_folder(review),
            review.data.roles.truth,
            review.settings.table.current,
        )
        return super().compute(ask, review)
