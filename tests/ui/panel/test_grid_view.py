import pytest
from driver import LEFT
from PySide6.QtCore import Qt

from modelacc_gui.ui.panel.grid_view import GridView
from modelacc_gui.views.panel import Cell, Grid

ROWS = [("b", 0.7), ("c", None), ("a", 10.0), ("d", 2.0)]


def grid(rows=ROWS, **options):
    cells = [[Cell(name, tip=f"about {name}"), Cell(str(value), value)] for name, value in rows]
    return Grid(("Model", "Score"), cells, actions=[name for name, _ in rows], **options)


@pytest.fixture
def view(qtbot):
    view = GridView("test")
    qtbot.addWidget(view)
    view.resize(400, 300)
    view.show_grid(grid(current=2))
    view.show()
    return view


def names(view, role=Qt.ItemDataRole.DisplayRole):
    return [view.model().index(row, 0).data(role) for row in range(view.model().rowCount())]


@pytest.mark.parametrize(
    ("column", "order", "expected"),
    [(1, "AscendingOrder", "bdac"), (1, "DescendingOrder", "adbc"), (0, "AscendingOrder", "abcd")],
)
def test_it_sorts_by_value_with_the_missing_last(view, column, order, expected):
    view.sortByColumn(column, Qt.SortOrder[order])
    assert names(view) == list(expected)


def test_a_click_acts_on_the_row_that_is_shown_there(qtbot, view):
    view.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    with qtbot.waitSignal(view.chosen, timeout=100) as chosen:
        qtbot.mouseClick(
            view.viewport(), LEFT, pos=view.visualRect(view.model().index(0, 0)).center()
        )
    assert chosen.args == ["a"]


def test_enter_acts_on_the_current_row(qtbot, view):
    view.setCurrentIndex(view.model().index(3, 0))
    with qtbot.waitSignal(view.chosen, timeout=100) as chosen:
        qtbot.keyClick(view, Qt.Key.Key_Return)
    assert chosen.args == ["d"]


def test_new_figures_keep_the_order_that_was_chosen(view):
    view.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    view.show_grid(grid([("b", 9.0), ("c", 1.0), ("a", 5.0), ("d", 2.0)], current=2))
    assert names(view) == list("cdab")


def test_another_table_is_shown_in_its_own_order(view):
    view.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    view.show_grid(grid([("x", 9.0), ("y", 1.0)]))
    assert names(view) == ["x", "y"]


def test_only_a_changed_cell_is_painted_again(view):
    changed = []
    view.model().dataChanged.connect(lambda first, _: changed.append((first.row(), first.column())))
    view.show_grid(grid([*ROWS[:3], ("d", 3.0)], current=2))
    assert changed == [(3, 1)]


def test_only_the_current_row_is_tinted(view):
    tints = names(view, Qt.ItemDataRole.BackgroundRole)
    assert [tint is not None for tint in tints] == [False, False, True, False]


def test_numbers_stand_to_the_right(view):
    sides = [view.model().index(0, n).data(Qt.ItemDataRole.TextAlignmentRole) for n in (0, 1)]
    assert [bool(side & Qt.AlignmentFlag.AlignRight.value) for side in sides] == [False, True]


def test_at_its_full_height_it_does_not_scroll(qtbot, view):
    view.resize(400, view.full_height())
    qtbot.wait(1)
    last = view.visualRect(view.model().index(3, 0))
    assert 0 <= view.viewport().height() - last.bottom() < last.height() / 2
