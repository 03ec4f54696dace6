import numpy as np
import pytest
from painting import box_around, pixels_of, where
from PySide6.QtCore import QEvent, QObject, QRect
from PySide6.QtWidgets import QApplication
from pytest import approx

from modelacc_gui.ui.plots.plot_view import PlotView
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.marks import Axis, Heat, Plot, Points, Rule, floats

ACROSS = Axis("", 0, 100, ((20, "a"), (70, "b")))
DOWN = Axis("", 10, 20, ((13, "c"),))


def rule(at, color="bad"):
    return Rule(at, True, color, dash=0, width=4)


class Repaints(QObject):
    def __init__(self):
        super().__init__()
        self.box = QRect()

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.box |= event.rect()
        return False


@pytest.fixture
def view(qtbot, collecting_by_hand):
    view = PlotView("test")
    qtbot.addWidget(view)
    view.resize(500, 300)
    show(view)
    return view


def show(view, still=(), live=()):
    view.show_plot(Plot(ACROSS, DOWN, still, live))
    for _ in range(3):
        QApplication.processEvents()


def repainted(view, live):
    repaints = Repaints()
    view.canvas.viewport().installEventFilter(repaints)
    show(view, live=live)
    view.canvas.viewport().removeEventFilter(repaints)
    return repaints.box


@pytest.mark.parametrize("kind", ["still", "live"])
def test_a_new_mark_takes_the_place_of_the_old(view, kind):
    for at in (30, 85):
        show(view, **{kind: (rule(at),)})
        left, right, top, bottom = box_around(where(pixels_of(view.canvas), theme.color("bad")))
        high, low = view.canvas.pixel_at(at, 20), view.canvas.pixel_at(at, 10)
        assert [(left + right) / 2, top, bottom] == approx([high.x(), high.y(), low.y()], abs=1.5)


def test_a_drag_repaints_only_the_strip_that_it_crossed(view):
    show(view, live=(rule(60),))
    box = repainted(view, (rule(45),))
    start, end = view.canvas.pixel_at(45, 20), view.canvas.pixel_at(60, 10)
    assert 4 <= start.x() - box.left() <= 8 and 4 <= box.right() - end.x() <= 8
    assert box.top() <= start.y() and box.bottom() >= end.y() - 1


@pytest.mark.parametrize("to", [(45, 12), (60, 18)], ids=["sideways", "upwards"])
def test_a_dot_that_moves_repaints_a_strip_that_covers_it(view, to):
    show(view, live=(Points(floats(60), floats(12), "bad", size=13),))
    box = repainted(view, (Points(floats(to[0]), floats(to[1]), "bad", size=13),))
    start, end = view.canvas.pixel_at(*to), view.canvas.pixel_at(60, 12)
    assert 9 <= start.x() - box.left() <= 18 and 9 <= box.right() - end.x() <= 18
    assert box.top() < start.y() - 9 and box.bottom() > end.y() + 9


def test_a_mark_that_stays_repaints_nothing(view):
    show(view, live=(rule(60),))
    assert repainted(view, (rule(60),)).isEmpty()


@pytest.mark.parametrize("mark", [rule(np.inf), Points(floats(5), floats(12), "bad")])
def test_any_other_change_repaints_the_whole_plot(view, mark):
    show(view, live=(rule(60),))
    assert repainted(view, (mark,)).width() > 400


def grid_lines(view):
    corner, far = view.canvas.pixel_at(0, 20), view.canvas.pixel_at(100, 10)
    inside = pixels_of(view.canvas)[corner.y() + 3 : far.y() - 3, corner.x() + 3 : far.x() - 3]
    inked = ~where(inside, theme.current().paper)
    columns = np.flatnonzero(inked.all(axis=0)) + corner.x() + 3
    rows = np.flatnonzero(inked.all(axis=1)) + corner.y() + 3
    return columns.tolist(), rows.tolist()


def test_a_faint_line_crosses_the_plot_at_each_tick(view):
    columns, rows = grid_lines(view)
    assert columns == approx([view.canvas.pixel_at(x, 13).x() for x in (20, 70)], abs=1)
    assert rows == approx([view.canvas.pixel_at(0, 13).y()], abs=1)


def test_no_lines_show_through_a_heat_map(view):
    show(view, still=(Heat(np.full((2, 2), np.nan), (0, 100, 10, 20)),))
    assert grid_lines(view) == ([], [])


def test_still_marks_are_painted_once(view):
    asked = []
    still = (Heat(np.ones((1, 1)), (0, 100, 10, 20), lambda *cell: asked.append(cell) or "7"),)
    show(view, still, (rule(10),))
    asked.clear()
    show(view, still, (rule(90),))
    view.grab()
    assert asked == []
