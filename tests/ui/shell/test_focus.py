import pytest
from painting import pixels_of
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QStatusBar, QToolBar, QWidget

from modelacc_gui.ui.plots.plot_view import PlotView
from modelacc_gui.ui.shell.focus import move_focus
from modelacc_gui.ui.widgets.safe_text import tool_button
from modelacc_gui.views.marks import Axis, Plot

PLACES = {
    "bar left": ("bar", 5, 40, 20),
    "bar right": ("bar", 90, 0, 20),
    "first": ("left", 5, 15, 20),
    "a little higher": ("left", 60, 11, 20),
    "taller": ("left", 120, 8, 200),
    "next line": ("left", 0, 31, 20),
    "below": ("lower", 50, 0, 20),
    "right": ("right", 0, 0, 20),
    "status": ("status", 0, 0, 20),
}
"""In the order of reading: a region, and a field's left, top and height within it."""


@pytest.fixture
def window(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    regions = {}
    for name, kind, at in (
        ("status", QStatusBar, (0, 0)),
        ("right", QWidget, (300, 0)),
        ("lower", QWidget, (10, 300)),
        ("left", QWidget, (10, 50)),
        ("bar", QToolBar, (400, 400)),
    ):
        regions[name] = kind(window)
        regions[name].setGeometry(*at, 250, 250)
    for name, (region, x, y, height) in reversed(PLACES.items()):
        field = QLineEdit(regions[region], objectName=name)
        field.setGeometry(x, y, 40, height)
    window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    window.findChild(QLineEdit, "status").setFocus()
    return window


def visited(window, steps, forward=True):
    return [
        move_focus(window, forward) and QApplication.focusWidget().objectName()
        for _ in range(steps)
    ]


def test_tab_goes_round_in_the_order_of_reading(window):
    assert visited(window, 2 * len(PLACES)) == 2 * list(PLACES)


def test_shift_tab_goes_back(window):
    assert visited(window, len(PLACES) - 1, forward=False) == list(PLACES)[-2::-1]


@pytest.mark.parametrize(
    "spoil",
    [
        QWidget.hide,
        lambda field: field.setEnabled(False),
        lambda field: field.setFocusPolicy(Qt.FocusPolicy.ClickFocus),
        lambda field: field.setFocusProxy(field.window().findChild(QLineEdit, "below")),
    ],
)
def test_what_cannot_take_the_keys_is_passed_over(window, spoil):
    spoil(window.findChild(QLineEdit, "bar left"))
    assert visited(window, 1) == ["bar right"]


def test_with_no_focus_it_starts_at_the_first(window):
    QApplication.focusWidget().clearFocus()
    assert visited(window, 1) == ["bar left"]


def test_a_window_with_no_control_keeps_the_key(qapp):
    assert not move_focus(QWidget(), True)


def shows_focus(stage, widget, reason=Qt.FocusReason.TabFocusReason):
    stage.window.activateWindow()
    stage.bot.waitUntil(stage.window.isActiveWindow)
    widget.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    widget.clearFocus()
    without = pixels_of(widget)
    widget.setFocus(reason)
    is_marked = (pixels_of(widget) != without).any()
    widget.clearFocus()
    return is_marked and (pixels_of(widget) == without).all()


@pytest.mark.parametrize("look", ["", "link", "primary", "chip", "badge-problem"])
def test_a_button_shows_that_it_has_the_focus(stage, look):
    button = tool_button("Press")
    button.setProperty("look", look)
    assert shows_focus(stage, stage.put(button))


@pytest.mark.parametrize(("reason", "is_ringed"), [("Tab", True), ("Mouse", False)])
def test_a_plot_is_ringed_when_the_keyboard_reaches_it(stage, reason, is_ringed):
    plot = stage.put(PlotView("test"))
    plot.show_plot(Plot(Axis("", 0, 1), Axis("", 0, 1), ()))
    stage.settle()
    plot.grab()
    assert shows_focus(stage, plot.canvas, Qt.FocusReason[f"{reason}FocusReason"]) == is_ringed
