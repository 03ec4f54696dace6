import pytest
from driver import LEFT
from painting import box_in
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QTabBar, QTabWidget, QToolButton, QWidget

from modelacc_gui.ui.panel.view import PanelView
from modelacc_gui.views.findings import Finding
from modelacc_gui.views.marks import Axis, Plot
from modelacc_gui.views.panel import Cell, Grid, Panel

PLOT = Plot(Axis("", 0, 1), Axis("", 0, 1), ())
MINOR = Plot(Axis("", 0, 1), Axis("", 0, 5e6), (), is_minor=True)


def grid(rows, title=""):
    return Grid(("n",), [[Cell(str(row))] for row in range(rows)], title)


@pytest.fixture
def view(qtbot, collecting_by_hand):
    view = PanelView("test")
    qtbot.addWidget(view)
    view.setFixedSize(500, 700)
    view.show()
    return view


def show(view, **parts):
    view.show_panel(Panel(**parts))
    for _ in range(2):
        QApplication.processEvents()


def test_pictures_come_first_then_tables_then_the_footnote(view):
    for _ in range(2):
        view.add_body(body := QWidget())
    show(view, plots=(PLOT, PLOT, PLOT), grids=(grid(2),), footnote="small print")
    tops = [box_in(each, view).top() for each in (body, *view.plots, *view.grids, view.footnote)]
    assert tops == sorted(set(tops)) and tops[0] == 0


def test_a_minor_plot_gets_a_third_of_the_height_of_another(view):
    show(view, plots=(MINOR, PLOT))
    assert view.plots[1].height() / view.plots[0].height() == pytest.approx(3, abs=0.05)


def test_a_value_is_at_one_place_in_plots_of_one_range(view):
    show(view, plots=(PLOT, MINOR))
    assert len({each.canvas.pixel_at(0.3, 0).x() for each in view.plots}) == 1


def test_fewer_plots_and_tables_leave_none_behind(view):
    show(view, plots=(PLOT, PLOT), grids=(grid(1, "z"), grid(1, "b"), grid(1, "c")))
    show(view, plots=(PLOT,), grids=(grid(1, "R&D"),))
    tabs = view.findChild(QTabBar)
    assert [each.isVisible() for each in view.plots] == [True, False]
    assert [tabs.tabText(n) for n in range(tabs.count()) if tabs.isTabVisible(n)] == ["R&&D"]
    show(view)
    assert not any(each.isVisible() for each in (*view.plots, *view.grids))


@pytest.mark.parametrize("tables", [1, 2])
def test_a_short_table_under_a_plot_is_just_as_high_as_its_rows(view, tables):
    show(view, plots=(PLOT,), grids=(grid(4, "a"), grid(2, "b"))[:tables])
    assert view.grids[0].height() == view.grids[0].full_height()


def test_a_long_table_leaves_a_plot_most_of_the_room_and_alone_takes_it_all(view):
    show(view, plots=(PLOT,), grids=(grid(90),))
    assert view.findChild(QTabWidget).height() == int(0.36 * 700)
    show(view, grids=(grid(90),))
    assert view.findChild(QTabWidget).height() > 690


def finding(title, action):
    return Finding("kind", "caution", title, "Because.", button="Show", action=action)


def test_findings_come_before_the_requirements_that_are_met(view):
    show(view, findings=(finding("Z", 1),))
    show(view, findings=(finding("A", 1),), passed=("Recall is met.",))
    labels = [each.text() for each in view.findChildren(QLabel) if each.isVisible()]
    assert labels == ["?", "A", "Because.", "✓", "Recall is met."]


def test_a_link_does_what_its_finding_now_asks(qtbot, view):
    show(view, findings=(finding("A", "first"), finding("B", "stale")))
    link = [each for each in view.findChildren(QToolButton) if each.isVisible()][1]
    show(view, findings=(finding("A", "first"), finding("B", "fresh")))
    with qtbot.waitSignal(view.acted, timeout=100) as acted:
        qtbot.mouseClick(link, LEFT)
    assert acted.args == ["fresh", False]


def test_a_plot_of_one_named_row_leaves_the_room_to_a_plot_of_several(view):
    plots = [Plot(Axis("", 0, 1), Axis.of_names(names), ()) for names in ("a", "abcde")]
    show(view, plots=tuple(plots))
    assert view.plots[1].height() / view.plots[0].height() == pytest.approx(3, abs=0.05)


def test_the_keyboard_reaches_a_second_table(qtbot, view):
    show(view, grids=(grid(1, "a"), grid(1, "b")))
    tabs = view.findChild(QTabBar)
    qtbot.keyClick(tabs, Qt.Key.Key_Right)
    assert tabs.focusPolicy() & Qt.FocusPolicy.TabFocus and view.grids[1].isVisible()


def test_links_of_one_name_are_told_apart_by_their_findings(view):
    show(view, findings=(finding("A", 1), finding("B", 2)))
    links = [each for each in view.findChildren(QToolButton) if each.isVisible()]
    assert [each.accessibleDescription()[0] for each in links] == ["A", "B"]
