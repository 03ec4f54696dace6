import pytest
from driver import CTRL, LEFT
from painting import box_in
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QRubberBand, QToolButton, QToolTip
from pytest import approx

from modelacc_gui.ui.plots.plot_view import PlotView, line_up
from modelacc_gui.views.marks import Axis, Plot

Key = Qt.Key
SHIFT = Qt.KeyboardModifier.ShiftModifier
ACROSS = Axis("x", 0, 100)


class Shown:
    def __init__(self, qtbot, flipped=False, x=ACROSS, **acts):
        self.bot = qtbot
        self.view = PlotView("test")
        self.canvas = self.view.canvas
        self.sent = []
        qtbot.addWidget(self.view)
        self.view.changed.connect(lambda *change: self.sent.append(change))
        self.view.resize(600, 400)
        self.view.show_plot(Plot(x, Axis("y", 10, 20, flipped=flipped), (), **acts))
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


def test_keys_pan_by_an_eighth_of_what_is_in_view(show):
    plot = show()
    plot.press(*[Key.Key_Plus] * 3)
    before = plot.box
    plot.press(Key.Key_Right, Key.Key_Down)
    moved = [after - at for after, at in zip(plot.box, before, strict=True)]
    assert moved == approx([6.4, 6.4, -0.64, -0.64])


def test_other_keys_are_left_to_the_window(show):
    plot = show(on_brush=tuple)
    plot.press(Key.Key_Plus, Key.Key_A, Key.Key_Space, Key.Key_Slash, Key.Key_F2)
    assert (plot.box, plot.sent) == (approx([10, 90, 11, 19]), [])


def test_zoom_stops_before_the_numbers_run_out(show):
    plot = show(x=Axis("x", 50, 150))
    plot.press(*[Key.Key_Plus] * 90)
    left, right, low, high = plot.box
    assert [right - left, high - low] == approx([1e-5, 1e-6], rel=1e-3)


@pytest.mark.parametrize("x", [Axis("x", 300, 400), Axis("x", -7, -2), Axis("x", 0.2, 0.3)])
def test_a_button_in_the_corner_undoes_a_zoom(show, x):
    plot = show(x=x)
    button = plot.canvas.findChild(QToolButton)
    assert not button.isVisible()
    plot.press(Key.Key_Plus)
    box = box_in(button, plot.canvas)
    assert button.isVisible() and (box.top(), plot.canvas.width() - box.right()) == (6, 11)
    plot.bot.mouseClick(button, LEFT)
    assert plot.box == approx([x.low, x.high, 10, 20]) and not button.isVisible()


def test_a_zoom_lasts_until_the_axes_change(show):
    plot = show()
    plot.press(Key.Key_Plus)
    plot.view.show_plot(Plot(ACROSS, Axis("y", 10, 20), ()))
    assert plot.box == approx([10, 90, 11, 19])
    plot.view.show_plot(Plot(ACROSS, Axis("y", 0, 5), ()))
    assert plot.box == approx([0, 100, 0, 5])


@pytest.mark.parametrize("act", ["on_click", "on_drag", "on_brush", "readout"])
def test_the_pointer_shows_whether_a_press_does_anything(show, act):
    shape = show(**{act: point}).canvas.viewport().cursor().shape()
    assert (shape == Qt.CursorShape.CrossCursor) == (act != "readout")


@pytest.mark.parametrize(
    ("acts", "button"), [({}, LEFT), ({"on_drag": point}, Qt.MouseButton.MiddleButton)]
)
def test_a_drag_that_means_nothing_else_pans(show, acts, button):
    plot = show(**acts)
    plot.press(Key.Key_Plus)
    plot.drag((50, 15), (56, 14.7), button=button)
    assert (plot.box, plot.sent) == (approx([4, 84, 11.3, 19.3], abs=0.2), [])


@pytest.mark.parametrize(("pixels", "is_click"), [(1, True), (4, True), (5, False)])
def test_a_shaky_click_is_still_a_click(show, pixels, is_click):
    plot = show(on_click=lambda *_: "click", on_brush=lambda _: "brush")
    at = plot.canvas.pixel_at(30, 12)
    plot.bot.mousePress(plot.canvas.viewport(), LEFT, pos=at)
    plot.bot.mouseRelease(plot.canvas.viewport(), LEFT, pos=at + QPoint(pixels, 0))
    assert plot.sent == [("click" if is_click else "brush", False)]


def test_a_click_beside_the_plot_does_nothing(show):
    plot = show(on_click=point)
    plot.drag((-3, 12), (-3, 12))
    assert plot.sent == []


def test_a_brush_is_outlined_until_it_is_let_go(show):
    plot = show(on_brush=tuple)
    start, end = plot.canvas.pixel_at(30, 17), plot.canvas.pixel_at(60, 12)
    band = plot.canvas.findChild(QRubberBand)
    plot.bot.mousePress(plot.canvas.viewport(), LEFT, pos=start)
    plot.bot.mouseMove(plot.canvas.viewport(), end)
    assert band.isVisible() and band.geometry() == QRect(start, end)
    plot.bot.mouseRelease(plot.canvas.viewport(), LEFT, pos=end)
    assert not band.isVisible()


@pytest.mark.parametrize(("x", "words"), [(30, "30 and 12"), (-3, "")])
def test_hovering_reads_out_the_place(show, monkeypatch, x, words):
    said = []
    monkeypatch.setattr(QToolTip, "showText", lambda _, text, __: said.append(text))
    plot = show(readout=lambda x, y: f"{x:.0f} and {y:.0f}")
    at = QPointF(plot.canvas.pixel_at(x, 12))
    none = (Qt.MouseButton.NoButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(
        plot.canvas.viewport(), QMouseEvent(QEvent.Type.MouseMove, at, at, *none)
    )
    assert words in said[-1] and bool(said[-1]) == bool(words)


@pytest.mark.parametrize(("names", "lines"), [(0, 6), (2, 6), (5, 8), (12, 15), (13, 7)])
def test_a_short_list_of_names_gets_a_line_each(show, names, lines):
    plot = show()
    if names:
        plot.view.show_plot(Plot(ACROSS, Axis.of_names(list(map(str, range(names)))), ()))
    assert plot.canvas.minimumSizeHint().height() == lines * plot.canvas.fontMetrics().height()


@pytest.mark.parametrize("width", [300, 420])
def test_long_names_take_under_half_of_the_width(show, width):
    plot = show()
    plot.view.show_plot(Plot(ACROSS, Axis.of_names(["long " * 40]), ()))
    plot.view.resize(width, 400)
    QApplication.processEvents()
    assert plot.canvas.pixel_at(0, 0).x() == approx(0.42 * width + 12, abs=2)


def test_the_plot_fills_what_its_axes_leave(show):
    plot = show()
    corner = plot.canvas.pixel_at(100, 20)
    assert box_in(plot.canvas, plot.view) == plot.view.rect()
    assert (600 - corner.x(), corner.y()) == approx((15, 5), abs=1)


@pytest.mark.parametrize(("x", "is_in_line"), [(ACROSS, True), (Axis("x", 0, 7), False)])
def test_plots_of_one_range_are_lined_up(show, x, is_in_line):
    upper, lower = show(), show()
    lower.view.show_plot(Plot(x, Axis("y", 0, 5e6), ()))
    line_up([upper.view, lower.view])
    QApplication.processEvents()
    starts = {each.canvas.pixel_at(0, 10).x() for each in (upper, lower)}
    assert (len(starts) == 1) == is_in_line
