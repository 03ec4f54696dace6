"""A plot's axis, with numbers or names that never overlap."""

import html
import math
from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from modelacc_gui.ui import theme
from modelacc_gui.views.marks import Axis

_WIDEST_NAME = 17
"""In lines of text."""


class NamedAxis(pg.AxisItem):  # type: ignore[misc]
    """Shows as many of an axis's own ticks as fit, and more of them on zoom."""

    def __init__(self, orientation: str) -> None:
        self.axis, self._metrics = Axis("", 0, 1), QFontMetrics(QFont())
        self._texts: dict[float, str] = {}
        self._room, self._is_upright = 0, False
        super().__init__(orientation, maxTickLength=3)
        self.enableAutoSIPrefix(False)
        self.setStyle(
            maxTickLevel=0, maxTextLevel=0, hideOverlappingLabels=False, textFillLimits=[(0, 9)]
        )

    def show_axis(self, axis: Axis, font: QFont, widest: int, span: int | None = None) -> None:
        """Given the `span` that they share, names that would be cut short stand upright."""
        self.axis, self._metrics = axis, QFontMetrics(font)
        line, muted = self._metrics.height(), theme.color("muted")
        self.setTickFont(font)
        self.setPen(theme.color("faint"))
        self.setTextPen(muted)
        self.label.setFont(font)
        self.setLabel(html.escape(axis.label) or None, color=muted.name())
        title = (line + 3) * bool(axis.label)
        if self.orientation == "bottom":
            names = [text for _, text in axis.ticks or ()]
            needed = max(map(self._metrics.horizontalAdvance, names), default=0) + 2
            self._is_upright = span is not None and needed > max(line, span / max(1, len(names)))
            self._room = min(needed, widest) if self._is_upright else line
            self.setHeight(self._room + 6 + title)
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
        is_across = self.orientation == "bottom" and not self._is_upright
        line = self._metrics.height()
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
        return ["" if self._is_upright else self._texts.get(at, "") for at in values]

    def drawPicture(self, painter: QPainter, *specs: Any) -> None:
        super().drawPicture(painter, *specs)
        if self._is_upright:
            (low, high), line = self.range, self._metrics.height()
            painter.rotate(-90)
            for at, text in self._texts.items():
                x = (at - low) / (high - low) * self.geometry().width()
                box = QRectF(-self._room - 4, x - line / 2, self._room, line)
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, text)
