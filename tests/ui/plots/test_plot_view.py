import pytest
from driver import CTRL, LEFT
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication
from pytest import approx

from modelacc_gui.ui.plots.plot_view import PlotView
from modelacc_gui.views.marks import Axis, Plot

Key = Qt.Key
SHIFT = Qt.KeyboardModifier.ShiftModifier


class Shown:
    def __init__(self, qtbot, flipped=False, **acts):
        self.bot = qtbot
        self.view = PlotView("test")
        self.canvas = self.view.canvas
        self.sent = []
        qtbot.addWidget(self.view)
        self.view.changed.connect(lambda *change: self.sent.append(change))
        self.view.resize(600, 400)
        self.view.show_plot(Plot(Axis("x", 0, 100), Axis("y", 10, 20, flipped=flipped), (), **acts))
        QApplication.processEvents()

    @property
    def box(self):
        plot = self.view.as_shown()
        return [plot.x.low, plot.x.high, plot.y.low, plot.y.high]

    def press(self, *keys):
        for key in keys:
            self.bot.keyClick(self.canvas, key)

    def drag(self, start, end, modifier=Qt.KeyboardModifier.NoModifier, button=LEFT):
        port = self.canvas.viewport()
        first = self.canvas.pixel_at(*start)
        last = self.canvas.pixel_at(*end)
        self.bot.mousePress(port, button, modifier, first)
        if first != last:
            self.bot.mouseMove(port, last)
        self.bot.mouseRelease(port, button, modifier, last)


@pytest.fixture
def show(qtbot, collecting_by_hand):
    return lambda **options: Shown(qtbot, **options)


def point(x, y):
    return (x, y)


@pytest.mark.parametrize(
    ("keys", "box"),
    [
        ([Key.Key_Plus], [10, 90, 11, 19]),
        ([Key.Key_Plus, Key.Key_Plus, Key.Key_Minus], [10, 90, 11, 19]),
        ([Key.Key_Minus], [0, 100, 10, 20]),
        ([Key.Key_Plus, Key.Key_0], [0, 100, 10, 20]),
        ([Key.Key_Plus, Key.Key_Right], [20, 100, 11, 19]),
        ([Key.Key_Plus, Key.Key_Left], [0, 80, 11, 19]),
        ([Key.Key_Plus, Key.Key_Up], [10, 90, 12, 20]),
        ([Key.Key_Plus, Key.Key_Down], [10, 90, 10, 18]),
    ],
)
def test_keys_zoom_and_pan(show, keys, box):
    plot = show()
    plot.press(*keys)
    assert plot.box == approx(box)
    assert plot.view.is_zoomed == (box != [0, 100, 10, 20])


def test_up_is_up_on_a_flipped_axis(show):
    plot = show(flipped=True)
    plot.press(Key.Key_Plus, Key.Key_Up)
    assert plot.box == approx([10, 90, 10, 18])


def test_the_wheel_zooms_about_the_pointer(show):
    plot = show()
    at = QPointF(plot.canvas.pixel_at(25, 15))
    none = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(
        at, at, QPoint(), QPoint(0, 120), *none, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(plot.canvas.viewport(), wheel)
    assert plot.box == approx([5, 85, 11, 19], abs=0.1)


def test_a_click_gives_its_place(show):
    plot = show(on_click=point)
    plot.drag((30, 12), (30, 12))
    assert plot.sent == [(approx((30, 12), abs=0.3), False)]


def test_a_right_click_does_nothing(show):
    plot = show(on_click=point)
    plot.drag((30, 12), (30, 12), button=Qt.MouseButton.RightButton)
    assert plot.sent == []


def test_a_drag_is_continuous(show):
    plot = show(on_drag=point, on_click=point)
    plot.drag((30, 12), (60, 17))
    assert plot.sent == [(approx((60, 17), abs=0.3), True)]


def test_a_brush_gives_its_box_whichever_way_it_was_drawn(show):
    plot = show(on_brush=tuple)
    plot.drag((60, 12), (30, 17))
    assert plot.sent == [(approx((30, 60, 12, 17), abs=0.3), False)]


def test_enter_brushes_what_is_in_view(show):
    plot = show(on_brush=tuple)
    plot.press(Key.Key_Plus, Key.Key_Return)
    assert plot.sent == [(approx((10, 90, 11, 19)), False)]


def test_shift_pans_where_a_drag_would_brush(show):
    plot = show(on_brush=tuple)
    plot.press(Key.Key_Plus)
    plot.drag((50, 15), (45, 15.5), SHIFT)
    assert (plot.box, plot.sent) == (approx([15, 95, 10.5, 18.5], abs=0.3), [])


def test_copy_is_passed_on(show, qtbot):
    plot = show()
    with qtbot.waitSignal(plot.view.copy_wanted, timeout=100):
        qtbot.keyClick(plot.canvas, Key.Key_C, CTRL)
