"""The few pyqtgraph items of a plot. They are made once; only their content changes."""

import html
import math
from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem

from modelacc_gui.figures.marks import Axis, Heat, Mark, floats
from modelacc_gui.ui import theme
from modelacc_gui.ui.plots.painter import Frame, paint

_WIDEST_NAME = 17
"""In lines of text."""


class NamedAxis(pg.AxisItem):  # type: ignore[misc]
    """Shows as many of an axis's own ticks as fit, and more of them on zoom."""

    def __init__(self, orientation: str) -> None:
        self.axis, self._metrics = Axis("", 0, 1), QFontMetrics(QFont())
        self._texts: dict[float, str] = {}
        self._room = 0
        super().__init__(orientation, maxTickLength=3)
        self.enableAutoSIPrefix(False)
        self.setStyle(
            maxTickLevel=0, maxTextLevel=0, hideOverlappingLabels=False, textFillLimits=[(0, 9)]
        )

    def show_axis(self, axis: Axis, font: QFont, widest: int) -> None:
        self.axis, self._metrics = axis, QFontMetrics(font)
        line, muted = self._metrics.height(), theme.color("muted")
        self.setTickFont(font)
        self.setPen(theme.color("faint"))
        self.setTextPen(muted)
        self.label.setFont(font)
        self.setLabel(html.escape(axis.label) or None, color=muted.name())
        title = (line + 3) * bool(axis.label)
        if self.orientation == "bottom":
            self.setHeight(line + 6 + title)
        else:
            guesses = (
                [f"{at:.3g}0" for at in (axis.low, axis.high)] if axis.high - axis.low < 0.5 else []
            )
            guesses += [f"{at:,.0f}" + ".0" * (abs(at) < 5) for at in (axis.low, axis.high)]
            texts = guesses if axis.ticks is None else [text for _, text in axis.ticks]
            needed = max(map(self._metrics.horizontalAdvance, texts), default=0) + 2
            self._room = min(needed, _WIDEST_NAME * line, widest)
            self.setWidth(self._room + 8 + title)
        self.picture = None

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        is_across, line = self.orientation == "bottom", self._metrics.height()
        if self.axis.ticks is None:
            rough = (high - low) / max(2.0, size / (line * (4 if is_across else 2.6))) or 1.0
            power = 10 ** math.floor(math.log10(rough))
            step = next(power * n for n in (1, 2, 5, 10) if power * n >= rough * 0.8)
            places = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
            decimals = max(0, -math.floor(math.log10(step)))
            is_plain = decimals < 7 and max(abs(low), abs(high)) < 1e12
            self._texts = {at: f"{at:,.{decimals}f}" if is_plain else f"{at:.3g}" for at in places}
            return [(step, places)]
        ticks = [(at, text) for at, text in self.axis.ticks if low <= at <= high]
        scale, self._texts = size / (high - low or 1), {}
        longest = max((self._metrics.horizontalAdvance(text) for _, text in ticks[:200]), default=0)
        gap = min(longest + 6, 3.2 * line) if is_across else line - 3
        kept: list[tuple[float, str]] = []
        for at, text in ticks:
            if not kept or (at - kept[-1][0]) * scale >= gap:
                kept.append((at, text))
        room = (
            min(((b[0] - a[0]) * scale - 3 for a, b in pairwise(kept)), default=size)
            if is_across
            else self._room
        )
        for at, text in kept:
            self._texts[at] = self._metrics.elidedText(
                text, Qt.TextElideMode.ElideMiddle, int(room)
            )
        return [(1, list(self._texts))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._texts.get(at, "") for at in values]


class MarksItem(QGraphicsItem):
    """Paints the still marks once into a pixmap, so that a drag repaints only the live ones."""

    def __init__(self, box: Any, axes: tuple[NamedAxis, NamedAxis]) -> None:
        super().__init__(box)
        self._box, self._axes = box, axes
        self._still: tuple[Mark, ...] = ()
        self._live: tuple[Mark, ...] = ()
        self._pixmap: QPixmap | None = None
        self.font = QFont()

    def show_marks(self, still: tuple[Mark, ...], live: tuple[Mark, ...]) -> None:
        if still != self._still:  # Marks compare by identity.
            self._still, self._pixmap = still, None
        self._live = live
        self.update()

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
        frame, ratio = self.frame(), painter.device().devicePixelRatioF()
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
