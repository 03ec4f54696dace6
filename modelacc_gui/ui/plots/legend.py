"""A legend that wraps above its plot, where it can hide no data."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from modelacc_gui.records import replace
from modelacc_gui.ui.plots.painter import BAND_OPACITY, Frame, paint
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import tooltip
from modelacc_gui.views import marks as m

_SWATCH = 22
_MOST_LINES = 6
_PATCH = (0.3, 0.9, 0.2, 0.8)
_LOOKS = ("label", "color", "dash", "width", "hollow", "opacity")


def _swatch(mark: m.Mark) -> list[m.Mark]:
    """The mark's own look, in a unit square."""
    middle = m.floats(0.5)
    ends = m.floats([0, 1])
    match mark:
        case m.Line():
            return [replace(mark, x=ends, y=m.floats([0.5, 0.5]), width=max(1, mark.width))]
        case m.Points():
            return [
                replace(
                    mark,
                    x=middle,
                    y=middle,
                    size=min(mark.size, 10),
                    opacity=max(mark.opacity, 0.5),
                )
            ]
        case m.Rule():
            return [replace(mark, at=0.5, vertical=False)]
        case m.Strokes():
            is_upright = len(mark.x0) > 0 and bool((mark.x0 == mark.x1).all())
            return [m.Rule(0.5, is_upright, mark.color, dash=0, width=mark.width)]
        case m.Bars():
            return [m.rectangle(_PATCH, mark.color, mark.opacity)]
        case m.Band():
            return [m.rectangle(_PATCH, mark.color, BAND_OPACITY)]
    return []


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._marks: list[m.Mark] = []
        self._key: list[object] = []
        self.setFixedHeight(0)

    def show_marks(self, marks: list[m.Mark]) -> None:
        key: list[object] = [getattr(mark, name, None) for mark in marks for name in _LOOKS]
        self._marks = marks
        if key != self._key:
            self._key = key
            self.setAccessibleName("Legend: " + ", ".join(mark.label for mark in marks))
            self.setToolTip(tooltip("\n".join(mark.label for mark in marks)))
            self.fit()

    def _places(self) -> list[QPoint]:
        places = []
        x = 0
        y = 0
        for mark in self._marks:
            width = _SWATCH + 4 + self.fontMetrics().horizontalAdvance(mark.label)
            if x and x + width > self.width():
                x = 0
                y = y + self.fontMetrics().height()
            places.append(QPoint(x, y))
            x += width + 10
        return places

    def fit(self) -> None:
        line = self.fontMetrics().height()
        self.setFixedHeight(
            min(max((p.y() + line for p in self._places()), default=0), _MOST_LINES * line)
        )
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        line = self.fontMetrics().height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark, place in zip(self._marks, self._places(), strict=True):
            painter.save()
            painter.translate(place)
            for part in _swatch(mark):
                paint(painter, part, Frame((0, 1, 0, 1), _SWATCH, line))
            room = self.width() - place.x() - _SWATCH - 4
            text = self.fontMetrics().elidedText(mark.label, Qt.TextElideMode.ElideMiddle, room + 1)
            painter.setPen(theme.color("ink"))
            painter.drawText(
                QRect(_SWATCH + 4, 0, room + 2, line), Qt.AlignmentFlag.AlignVCenter, text
            )
            painter.restore()
