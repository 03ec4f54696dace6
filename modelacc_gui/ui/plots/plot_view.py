"""One plot with its legend, and what the pointer and the keyboard do on it."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QRubberBand, QToolTip, QVBoxLayout, QWidget

from modelacc_gui.records import replace
from modelacc_gui.ui.plots.axes import NamedAxis
from modelacc_gui.ui.plots.items import MarksItem
from modelacc_gui.ui.plots.legend import Legend
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import tool_button, tooltip
from modelacc_gui.views.marks import Axis, Heat, Plot

_CLICK_PIXELS = 4
_FOCUS_RING = 4
"""In pixels, of which the inner half shows."""
_DEEPEST_ZOOM = 1e-7
_PANS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_TICK_OVERHANG = 15
"""In pixels: how far pyqtgraph lets a tick's text reach past the end of its axis."""


class _Canvas(pg.GraphicsView):  # type: ignore[misc]
    """The wheel zooms. A drag does what the plot offers, and otherwise, or with Shift, pans."""

    changed = Signal(object, bool)
    copy_wanted = Signal()

    def __init__(self) -> None:
        self.plot: Plot | None = None
        self._axes_shown: tuple[Axis, Axis] | None = None
        self._is_tabbed_to = False
        super().__init__(background=None)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False)
        self.left_axis = NamedAxis("left")
        self._axes = (NamedAxis("bottom"), self.left_axis)
        grid = pg.GraphicsLayout()
        # pyqtgraph nudges the axis title below its axis.
        grid.setContentsMargins(0, 5, _TICK_OVERHANG, 2)
        grid.setSpacing(0)
        for item, row, column in ((self._axes[1], 0, 0), (self.box, 0, 1), (self._axes[0], 1, 1)):
            grid.addItem(item, row, column)
        for axis in self._axes:
            axis.linkToView(self.box)
        self.setCentralItem(grid)
        self._marks = MarksItem(self.box, self._axes)
        self.box.disableAutoRange()
        self.box.sigRangeChanged.connect(self._view_moved)
        self.box.sigResized.connect(self._view_moved)
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self._is_panning = False
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)
        self._reset = tool_button("Reset zoom")
        self._reset.setParent(self)
        self._reset.clicked.connect(self.reset_zoom)
        self._reset.hide()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def sizeHint(self) -> QSize:
        # A short list of names gets a line each; a long one is thinned, and zooms.
        y = self._axes_shown[1] if self._axes_shown else Axis("", 0, 1)
        names = len(y.ticks or ()) if y.flipped else 0
        return QSize(120, (max(6, 3 + names) if names <= 12 else 7) * self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    @property
    def is_zoomed(self) -> bool:
        return not self._reset.isHidden()

    def show_plot(self, plot: Plot | None) -> None:
        old = self._axes_shown
        self.plot = plot
        self._marks.show_marks(plot.marks if plot else (), plot.live if plot else ())
        if plot and (plot.x, plot.y) != old:
            self._axes_shown = (plot.x, plot.y)
            self._restyle()
            self.updateGeometry()
            self.box.invertY(plot.y.flipped)
            self.reset_zoom()
            is_active = plot.on_drag or plot.on_brush or plot.on_click
            self.viewport().setCursor(
                Qt.CursorShape.CrossCursor if is_active else Qt.CursorShape.ArrowCursor
            )

    def _restyle(self) -> None:
        if self._axes_shown:
            self.setBackground(theme.current().paper)
            self._marks.font = self.font()
            (across, down) = self._axes
            (x, y) = self._axes_shown
            down.show_axis(y, self.font(), int(0.42 * self.width()))
            is_heat = self.plot and any(isinstance(mark, Heat) for mark in self.plot.marks)
            span = self.width() - int(down.maximumWidth()) if is_heat else None
            across.show_axis(x, self.font(), int(0.25 * self.height()), span)
            self._marks.repaint_all()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._axes_shown and self._axes_shown[1].ticks:
            self._restyle()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._is_tabbed_to = event.reason() == Qt.FocusReason.TabFocusReason
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._is_tabbed_to = False
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._is_tabbed_to:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(theme.color("accent"), _FOCUS_RING))
                painter.drawRect(self.viewport().rect())

    def reset_zoom(self) -> None:
        if self._axes_shown:
            x, y = self._axes_shown
            width = (x.high - x.low) * _DEEPEST_ZOOM
            height = (y.high - y.low) * _DEEPEST_ZOOM
            self.box.setLimits(
                xMin=x.low, xMax=x.high, yMin=y.low, yMax=y.high, minXRange=width, minYRange=height
            )
            self.box.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=0)
            self._view_moved()

    def _view_moved(self) -> None:
        self._marks.repaint_all()
        if self._axes_shown:
            (low, high) = self.box.viewRange()[0]
            whole = self._axes_shown[0]
            self._reset.adjustSize()
            self._reset.move(self.width() - self._reset.sizeHint().width() - 10, 6)
            self._reset.setVisible(bool(high - low < 0.999 * (whole.high - whole.low)))

    def data_at(self, position: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(position.toPoint()))
        return point.x(), point.y()

    def pixel_at(self, x: float, y: float) -> QPoint:
        return QPoint(self.mapFromScene(self.box.mapViewToScene(QPointF(x, y))))

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = 0.8 ** (event.angleDelta().y() / 120)
        self.box.scaleBy((factor, factor), QPointF(*self.data_at(event.position())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_inside = self.box.sceneBoundingRect().contains(
            self.mapToScene(event.position().toPoint())
        )
        if self.plot and is_inside and event.button() != Qt.MouseButton.RightButton:
            self._pressed = self._last = event.position()
            is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            is_plain = event.button() == Qt.MouseButton.LeftButton and not is_shifted
            self._is_panning = not (is_plain and (self.plot.on_drag or self.plot.on_brush))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A second click would undo the first."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot = self.plot
        at = event.position()
        if plot is None:
            return
        if self._pressed is None:
            is_inside = self.box.sceneBoundingRect().contains(self.mapToScene(at.toPoint()))
            text = plot.readout(*self.data_at(at)) if plot.readout and is_inside else ""
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)
        elif self._is_panning:
            (x0, y0) = self.data_at(self._last)
            (x1, y1) = self.data_at(at)
            self.box.translateBy(x=x0 - x1, y=y0 - y1)
        elif plot.on_drag:
            self.changed.emit(plot.on_drag(*self.data_at(at)), True)
        else:
            self._band.setGeometry(QRect(self._pressed.toPoint(), at.toPoint()).normalized())
            self._band.show()
        self._last = at

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        plot = self.plot
        start = self._pressed
        at = event.position()
        self._pressed = None
        self._band.hide()
        if plot is None or start is None:
            return
        if (at - start).manhattanLength() <= _CLICK_PIXELS:
            if plot.on_click and event.button() == Qt.MouseButton.LeftButton:
                self.changed.emit(plot.on_click(*self.data_at(at)), plot.on_drag is not None)
        elif plot.on_brush and not self._is_panning:
            xs, ys = map(sorted, zip(self.data_at(start), self.data_at(at), strict=True))
            self.changed.emit(plot.on_brush((xs[0], xs[1], ys[0], ys[1])), False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        (xs, ys) = self.box.viewRange()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.box.scaleBy((1.25, 1.25) if key == Qt.Key.Key_Minus else (0.8, 0.8))
        elif key == Qt.Key.Key_0:
            self.reset_zoom()
        elif key in _PANS:
            up = _PANS[key][1] * (-1 if self.box.yInverted() else 1)
            self.box.translateBy(x=_PANS[key][0] * (xs[1] - xs[0]) / 8, y=up * (ys[1] - ys[0]) / 8)
        elif key == Qt.Key.Key_Return and self.plot and self.plot.on_brush:
            self.changed.emit(self.plot.on_brush((*xs, *ys)), False)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QEvent) -> None:
        event.ignore()  # The dock has the menu.


class PlotView(QWidget):
    changed = Signal(object, bool)
    """With a `Change`, and whether it is one step of a drag."""
    copy_wanted = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.canvas = _Canvas()
        self._legend = Legend()
        self.canvas.setAccessibleName(f"Plot: {name}")
        self.canvas.changed.connect(self.changed)
        self.canvas.copy_wanted.connect(self.copy_wanted)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self._legend)
        column.addWidget(self.canvas, 1)

    @property
    def is_zoomed(self) -> bool:
        return self.canvas.is_zoomed

    def reset_zoom(self) -> None:
        self.canvas.reset_zoom()

    def show_plot(self, plot: Plot | None) -> None:
        self.setVisible(plot is not None)
        self._legend.show_marks(plot.legend if plot else [])
        self.canvas.show_plot(plot)

    def as_shown(self) -> Plot | None:
        """The plot with the range that is on show."""
        if (plot := self.canvas.plot) is None:
            return None
        (left, right), (low, high) = self.canvas.box.viewRange()
        return replace(
            plot, x=replace(plot.x, low=left, high=right), y=replace(plot.y, low=low, high=high)
        )


def line_up(views: Sequence[PlotView]) -> None:
    """Of plots that stand one above another, those with one range put each value at one place."""
    by_range: dict[tuple[float, float], list[NamedAxis]] = {}
    for view in views:
        if plot := view.canvas.plot:
            by_range.setdefault((plot.x.low, plot.x.high), []).append(view.canvas.left_axis)
    for axes in by_range.values():
        widest = max(axis.own_width for axis in axes)
        for axis in axes:
            axis.widen_to(widest if len(axes) > 1 else 0)
