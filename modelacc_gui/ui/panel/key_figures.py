"""A row of large figures, each on a track with its interval and its reference."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import tooltip
from modelacc_gui.views.panel import KeyFigure

_VALUE_SCALE = 2.1
_LINES = 5.2
"""The height of a figure, in lines of ordinary text."""
_GAP = 28


class KeyFigures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._figures: tuple[KeyFigure, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, round(_LINES * self.fontMetrics().height()))

    def show_figures(self, figures: tuple[KeyFigure, ...]) -> None:
        self.setVisible(bool(figures))
        if figures != self._figures:
            self._figures = figures
            self.setAccessibleName(
                "; ".join(f"{each.label} {each.value}, {each.interval}" for each in figures)
            )
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._figures:
            place = min(
                len(self._figures) - 1, event.pos().x() * len(self._figures) // self.width()
            )
            QToolTip.showText(event.globalPos(), tooltip(self._figures[place].tip), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        width = self.width() / max(1, len(self._figures))
        for place, figure in enumerate(self._figures):
            painter.save()
            painter.translate(place * width, 0)
            self._paint_words(painter, figure, width - _GAP)
            self._paint_track(painter, figure, width - _GAP)
            painter.restore()

    def _paint_words(self, painter: QPainter, figure: KeyFigure, width: float) -> None:
        line = self.fontMetrics().height()
        large = QFont(self.font())
        large.setPointSizeF(_VALUE_SCALE * large.pointSizeF())
        large.setWeight(QFont.Weight.DemiBold)
        beside = QFontMetrics(large).horizontalAdvance(figure.value) + 8
        fits = beside + self.fontMetrics().horizontalAdvance(figure.interval) < width + _GAP - 4
        painter.setPen(theme.color("muted"))
        painter.drawText(QPointF(0, 0.85 * line), figure.label)
        if fits:
            painter.drawText(QPointF(beside, 2.9 * line), figure.interval)
        painter.setPen(theme.color("ink"))
        painter.setFont(large)
        painter.drawText(QPointF(0, 2.9 * line), figure.value)
        painter.setFont(self.font())

    def _paint_track(self, painter: QPainter, figure: KeyFigure, width: float) -> None:
        line = self.fontMetrics().height()
        y = 3.65 * line
        for color, (start, end) in (("faint", (0.0, 1.0)), (figure.color, figure.band)):
            painter.setPen(QPen(theme.color(color), 6, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(3 + start * (width - 6), y, 3.01 + end * (width - 6), y))
        if figure.reference:
            x = 3 + figure.reference_at * (width - 6)
            painter.setPen(QPen(theme.color("muted"), 1.5))
            painter.drawLine(QLineF(x, y - 7, x, y + 7))
            needed = self.fontMetrics().horizontalAdvance(figure.reference)
            painter.drawText(
                QPointF(max(0, min(x - needed / 2, width - needed)), y + 1.3 * line),
                figure.reference,
            )
