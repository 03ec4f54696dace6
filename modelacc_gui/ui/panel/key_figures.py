"""A row of large figures, each on a track with its interval and its reference."""

from itertools import zip_longest

from PySide6.QtCore import QLineF, QMargins, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import Elided, Label, tooltip
from modelacc_gui.views.marks import Color
from modelacc_gui.views.panel import KeyFigure

_THICKNESS = 6


class Track(QWidget):
    """Two lines high: the interval and the reference's tick, then the reference in words."""

    def __init__(self) -> None:
        super().__init__()
        self.figure: KeyFigure | None = None

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.figure is None:
            return
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_bar(painter, (0, 1), "faint")
        self._paint_bar(painter, self.figure.band, self.figure.color)
        if self.figure.reference:
            self._paint_reference(painter, self.figure)

    def _x(self, share: float) -> float:
        """It leaves room at both ends for a bar's round cap."""
        return _THICKNESS / 2 + share * (self.width() - _THICKNESS)

    def _paint_bar(self, painter: QPainter, band: tuple[float, float], color: Color) -> None:
        start, end = map(self._x, band)
        y = self.fontMetrics().height() / 2
        painter.setPen(QPen(theme.color(color), _THICKNESS, c=Qt.PenCapStyle.RoundCap))
        if start == end:  # Qt draws nothing for a line of no length.
            painter.drawPoint(QPointF(start, y))
        else:
            painter.drawLine(QLineF(start, y, end, y))

    def _paint_reference(self, painter: QPainter, figure: KeyFigure) -> None:
        line = self.fontMetrics().height()
        x = self._x(figure.reference_at)
        painter.setPen(QPen(theme.color("muted"), 1.5))
        painter.drawLine(QLineF(x, 0, x, line))
        needed = self.fontMetrics().horizontalAdvance(figure.reference)
        left = max(0, min(x - needed / 2, self.width() - needed))
        painter.drawText(
            QRectF(left, line, needed, line), Qt.TextFlag.TextDontClip, figure.reference
        )


class _Figure(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._label = Elided(look="muted")
        self._value = Label(look="figure")
        self._interval = Elided(look="muted")
        self._track = Track()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        numbers = QHBoxLayout()
        numbers.addWidget(self._value)
        numbers.addWidget(self._interval, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(QMargins())
        column.setSpacing(0)
        numbers.setSpacing(_THICKNESS)
        column.addWidget(self._label)
        column.addLayout(numbers)
        column.addWidget(self._track)

    def show_figure(self, figure: KeyFigure | None) -> None:
        self.setVisible(figure is not None)
        if figure is not None:
            self._label.setText(figure.label)
            self._value.setText(figure.value)
            self._interval.say(figure.interval)
            self.setToolTip(tooltip(figure.tip))
            self._track.figure = figure
            self._track.update()


class KeyFigures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._views: list[_Figure] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(QMargins())
        self._row.setSpacing(28)

    def show_figures(self, figures: tuple[KeyFigure, ...]) -> None:
        self.setVisible(bool(figures))
        self.setAccessibleName(
            "; ".join(f"{each.label} {each.value}, {each.interval}" for each in figures)
        )
        for _ in figures[len(self._views) :]:
            view = _Figure()
            self._views.append(view)
            self._row.addWidget(view)
        for view, figure in zip_longest(self._views, figures):
            view.show_figure(figure)
