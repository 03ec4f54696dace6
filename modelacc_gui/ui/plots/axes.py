"""A plot's axis, with numbers or names that never overlap."""

import html
import math
import re
from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.marks import Axis
from modelacc_gui.wording import digits

_WIDEST_NAME = 17
"""In lines of text."""
_NUMERAL = re.compile(r"[-−+\d.,e%QW]*")
_LINES_ACROSS = 3.2
_LINES_DOWN = 2.1
"""The least distance between two numbers."""
_FEWEST_NUMBERS = 2.5
_MOST_NUMBERS = 12
_TICKS_MEASURED = 200
_NAME_IN_LINES = 3.2
"""The least width at which a shortened name can still be told from its neighbours."""


class NamedAxis(pg.AxisItem):  # type: ignore[misc]
    """Shows as many of an axis's own ticks as fit, and more of them on zoom."""

    def __init__(self, orientation: str) -> None:
        self.axis = Axis("", 0, 1)
        self._metrics = QFontMetrics(QFont())
        self._texts: dict[float, str] = {}
        self._room = 0
        self._is_upright = False
        self.own_width = 0
        """What its texts need, which may be less than it is given."""
        self._least_width = 0
        super().__init__(orientation, maxTickLength=3)
        self.enableAutoSIPrefix(False)
        self.setStyle(
            maxTickLevel=0, maxTextLevel=0, hideOverlappingLabels=False, textFillLimits=[(0, 9)]
        )

    def show_axis(self, axis: Axis, font: QFont, widest: int, span: int | None = None) -> None:
        """Given the `span` that they share, names that would be cut short stand upright."""
        self.axis = axis
        self._metrics = QFontMetrics(font)
        line = self._metrics.height()
        muted = theme.color("muted")
        self.setTickFont(font)
        self.setPen(theme.color("faint"))
        self.setTextPen(muted)
        self.label.setFont(font)
        self.setLabel(html.escape(axis.label) or None, color=muted.name())
        title = line + 3 if axis.label else 0
        if self.orientation == "bottom":
            names = [text for _, text in axis.ticks or ()]
            needed = max(map(self._metrics.horizontalAdvance, names), default=0) + 2
            self._is_upright = span is not None and needed > max(line, span / max(1, len(names)))
            self._room = min(needed, widest) if self._is_upright else line
            self.setHeight(self._room + 6 + title)
        else:
            texts = [text for _, text in axis.ticks or ()] or _likely_numbers(axis)
            needed = max(map(self._metrics.horizontalAdvance, texts), default=0) + 2
            self._room = min(needed, _WIDEST_NAME * line, widest)
            self.own_width = self._room + 12 + title
            self.setWidth(max(self.own_width, self._least_width))
        self.picture = None

    def widen_to(self, width: int) -> None:
        if width != self._least_width:
            self._least_width = width
            self.setWidth(max(self.own_width, width))

    def _number_ticks(self, low: float, high: float, size: float) -> dict[float, str]:
        """The finest round step that leaves room between the texts."""
        gap = self._metrics.height() * (_LINES_ACROSS if self._is_across else _LINES_DOWN)
        count = min(_MOST_NUMBERS, max(_FEWEST_NUMBERS, size / gap))
        step = _round_step((high - low) / count or 1.0)
        ticks = _multiples(step, low, high)
        least = self._least_gap(list(ticks.values())) * (high - low) / max(1, size)
        return ticks if step >= least else _multiples(_round_step(least), low, high)

    def _named_ticks(self, low: float, high: float, size: float) -> dict[float, str]:
        """Names are shortened to fit. Numbers never are: some are left out instead."""
        ticks = [(at, text) for at, text in self.axis.ticks or () if low <= at <= high]
        scale = size / (high - low or 1)
        gap = self._least_gap([text for _, text in ticks[:_TICKS_MEASURED]])
        kept: dict[float, str] = {}
        for at, text in ticks:
            if not kept or (at - next(reversed(kept))) * scale >= gap:
                kept[at] = text
        rooms: list[float] = [self._room] * len(kept)
        if self._is_across and kept:
            gaps = [size, *((b - a) * scale - 3 for a, b in pairwise(kept)), size]
            rooms = list(map(min, pairwise(gaps)))
        return {
            at: self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(room))
            for (at, text), room in zip(kept.items(), rooms, strict=True)
        }

    @property
    def _is_across(self) -> bool:
        return self.orientation == "bottom" and not self._is_upright

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        choose = self._number_ticks if self.axis.ticks is None else self._named_ticks
        self._texts = choose(min(low, high), max(low, high), size)
        return [(1, list(self._texts))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return ["" if self._is_upright else self._texts.get(at, "") for at in values]

    def drawPicture(self, painter: QPainter, *specs: Any) -> None:
        super().drawPicture(painter, *specs)
        if self._is_upright:
            (low, high) = self.range
            line = self._metrics.height()
            painter.rotate(-90)
            for at, text in self._texts.items():
                x = (at - low) / (high - low) * self.geometry().width()
                box = QRectF(-self._room - 4, x - line / 2, self._room, line)
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, text)

    def _least_gap(self, texts: list[str]) -> float:
        """The fewest pixels between two ticks."""
        line = self._metrics.height()
        if not self._is_across:
            return line - 3
        widest = max(map(self._metrics.horizontalAdvance, texts), default=0) + 6
        if all(map(_NUMERAL.fullmatch, texts)):
            return widest
        return min(widest, _NAME_IN_LINES * line)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * n for n in (1, 2, 5, 10) if power * n >= least)


def _multiples(step: float, low: float, high: float) -> dict[float, str]:
    places = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    decimals = max(0, -math.floor(math.log10(step)))
    if decimals >= 7 or max(abs(low), abs(high)) >= 1e12:
        return {at: digits(at, 3) for at in places}
    return {at: f"{at:,.{decimals}f}".replace("-", "−") for at in places}


def _likely_numbers(axis: Axis) -> list[str]:
    """Texts as wide as its ticks will be."""
    ends = (axis.low, axis.high)
    texts = [f"{at:,.1f}" if abs(at) < 5 else f"{at:,.0f}" for at in ends]
    if axis.high - axis.low < 0.5:
        texts += [f"{digits(at, 3)}0" for at in ends]
    return [text.replace("-", "−") for text in texts]
