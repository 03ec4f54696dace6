"""The two-by-two confusion matrix, as four buttons with their totals."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from modelacc_gui.review.state.declaration import Change
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import Elided, Label
from modelacc_gui.views.panel import Quadrant, TwoByTwo
from modelacc_gui.wording import shortened_apart

_CENTRE = Qt.AlignmentFlag.AlignCenter
_LONGEST_ROW_NAME = 12


class _Cell(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.quadrant = Quadrant("", "", "", True, 0, False, Change())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip("Show these rows in the table. Esc shows them all again.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(60, 4 * self.fontMetrics().height() + 6)

    def show_quadrant(self, quadrant: Quadrant) -> None:
        if quadrant != self.quadrant:
            self.quadrant = quadrant
            self.setAccessibleName(quadrant.name)
            self.setAccessibleDescription(f"{quadrant.count} {quadrant.share}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        cell = self.quadrant
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_marked = cell.is_selected or self.hasFocus()
        style = Qt.PenStyle.SolidLine if cell.is_selected else Qt.PenStyle.DotLine
        painter.setPen(QPen(theme.color("accent"), 2.5, style) if is_marked else Qt.PenStyle.NoPen)
        painter.setBrush(theme.color("good" if cell.is_right else "bad", 0.09 + 0.2 * cell.shade))
        box = QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5)
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(theme.color("ink"))
        line = self.fontMetrics().height()
        count = QRectF(box.left(), box.center().y() - 0.35 * line, box.width(), 1.5 * line)
        name = box.adjusted(2, 0, -2, count.top() - box.bottom())
        flags = (
            Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
        )
        text = cell.name

        def fits(text: str) -> bool:
            needed = painter.boundingRect(name, flags, text)
            return needed.height() <= name.height() + 2 and needed.width() <= name.width()

        if not fits(text):
            text = text.rpartition(", ")[2]  # The row's heading gives the true class.
        if not fits(text):
            text = text.rpartition(" ")[2].strip("()")
        painter.drawText(name, flags, text)
        painter.drawText(QRectF(box.left(), count.bottom(), box.width(), line), _CENTRE, cell.share)
        large = QFont(self.font())
        fit = box.width() / (self.fontMetrics().horizontalAdvance(cell.count) * 1.25 + 1)
        large.setPointSizeF(large.pointSizeF() * min(1.55, fit))
        large.setWeight(QFont.Weight.DemiBold)
        painter.setFont(large)
        painter.drawText(count, _CENTRE, cell.count)


class MatrixView(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        self._cells = [_Cell() for _ in range(4)]
        for place, cell in enumerate(self._cells):
            grid.addWidget(cell, 1 + place // 2, 1 + place % 2)
            cell.clicked.connect(self._choose)
        self._sides = [Label(look="muted") for _ in range(2)]
        self._corner = Label(look="muted")
        self._edges = {
            place: Elided(look="muted") for place in ((0, 1), (0, 2), (3, 0), (3, 1), (3, 2))
        }
        sides = {(0, 0): self._corner, (1, 0): self._sides[0], (2, 0): self._sides[1]}
        for (row, column), label in (self._edges | sides).items():
            label.setAlignment(_CENTRE)
            grid.addWidget(label, row, column)
        for place in (1, 2):
            self._edges[0, place].cut = Qt.TextElideMode.ElideMiddle
            self._edges[0, place].setSizePolicy(
                QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed
            )
            self._edges[3, place].setSizePolicy(
                QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed
            )
            grid.setColumnStretch(place, 1)
            grid.setRowStretch(place, 1)

    def show_matrix(self, matrix: TwoByTwo) -> None:
        for cell, quadrant in zip(self._cells, matrix.cells, strict=True):
            cell.show_quadrant(quadrant)
        short_names = shortened_apart(matrix.classes, _LONGEST_ROW_NAME)
        for n, name in enumerate(matrix.classes):
            self._edges[0, n + 1].say(name)
            self._edges[3, n + 1].say(matrix.column_totals[n])
            self._sides[n].setText(f"{matrix.row_title}\n{short_names[n]}\n{matrix.row_totals[n]}")
        self._corner.setText(f"{matrix.column_title}:")
        self._edges[3, 0].say(matrix.total)

    def _choose(self) -> None:
        if isinstance(cell := self.sender(), _Cell):
            self.chosen.emit(cell.quadrant.action)
