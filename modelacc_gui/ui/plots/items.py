"""The one item that paints a plot's marks. It is made once; only its content changes."""

import math
from typing import Any

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QFont, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem

from modelacc_gui.ui.plots.axes import NamedAxis
from modelacc_gui.ui.plots.painter import Frame, paint
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.marks import Heat, Mark, Points, floats
from modelacc_gui.views.movement import moved_edges

_WIDEST_EDGE = 4
"""In pixels, to either side."""


class MarksItem(QGraphicsItem):
    """Paints the still marks once into a pixmap, so that a drag repaints only the live ones."""

    def __init__(self, box: Any, axes: tuple[NamedAxis, NamedAxis]) -> None:
        super().__init__(box)
        self._box = box
        self._axes = axes
        self._still: tuple[Mark, ...] = ()
        self._live: tuple[Mark, ...] = ()
        self._pixmap: QPixmap | None = None
        self.font = QFont()

    def show_marks(self, still: tuple[Mark, ...], live: tuple[Mark, ...]) -> None:
        edges = moved_edges(self._live, live)
        self._live = live
        if still != self._still:  # Marks compare by identity.
            self._still = still
            self._pixmap = None
            self.update()
        elif edges is None or not all(map(math.isfinite, edges)):
            self.update()
        elif edges:
            frame = self.frame()
            places = frame.x(floats(edges))
            strip = QRectF(places.min(), 0, places.max() - places.min(), frame.height)
            dots = [mark.size for mark in live if isinstance(mark, Points)]
            above = max(dots, default=0)
            beside = max(_WIDEST_EDGE, above)
            self.update(strip.adjusted(-beside, -above, beside, above))

    def repaint_all(self) -> None:
        self.prepareGeometryChange()
        self._pixmap = None
        self.update()

    def frame(self) -> Frame:
        (left, right), (low, high) = self._box.viewRange()
        return Frame(
            (left, right, low, high), self._box.width(), self._box.height(), self._box.yInverted()
        )

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def paint(self, painter: QPainter, *_: object) -> None:
        frame = self.frame()
        ratio = painter.device().devicePixelRatioF()
        if frame.width < 2 or frame.height < 2:
            return
        if self._pixmap is None or self._pixmap.devicePixelRatio() != ratio:
            self._pixmap = QPixmap(math.ceil(frame.width * ratio), math.ceil(frame.height * ratio))
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(theme.current().paper)
            with QPainter(self._pixmap) as still:
                if not any(isinstance(mark, Heat) for mark in self._still):
                    self._grid_lines(still, frame)
                self._paint_marks(still, self._still, frame)
        painter.drawPixmap(0, 0, self._pixmap)
        self._paint_marks(painter, self._live, frame)

    def _paint_marks(self, painter: QPainter, marks: tuple[Mark, ...], frame: Frame) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font)
        for mark in marks:
            paint(painter, mark, frame)

    def _grid_lines(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(theme.color("faint", 0.45))
        for x in frame.x(floats(self._axes[0].tickValues(*frame.box[:2], frame.width)[0][1])):
            painter.drawLine(QLineF(x, 0, x, frame.height))
        for y in frame.y(floats(self._axes[1].tickValues(*frame.box[2:], frame.height)[0][1])):
            painter.drawLine(QLineF(0, y, frame.width, y))
