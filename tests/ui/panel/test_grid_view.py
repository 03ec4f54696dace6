import pytest
from driver import CTRL, LEFT
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from modelacc_gui.records import replace
from modelacc_gui.ui.panel.grid_view import GridView
from modelacc_gui.ui.widgets import theme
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


ROLES = Qt.ItemDataRole


def widths(view):
    return [view.columnWidth(n) for n in range(view.model().columnCount())]


def needed(view, *texts):
    return [view.fontMetrics().horizontalAdvance(text) + 15 for text in texts]


def test_a_heading_stands_on_the_side_of_its_cells(view):
    model = view.model()
    for column, title in enumerate(("Model", "Score")):
        heading = [
            model.headerData(column, Qt.Orientation.Horizontal, role)
            for role in (ROLES.DisplayRole, ROLES.TextAlignmentRole, ROLES.BackgroundRole)
        ]
        assert heading == [title, model.index(0, column).data(ROLES.TextAlignmentRole), None]
        assert heading[1] & Qt.AlignmentFlag.AlignVCenter.value
    assert model.headerData(2, Qt.Orientation.Horizontal) is None
    assert model.headerData(0, Qt.Orientation.Vertical) is None


def test_the_first_column_stands_to_the_left_even_if_it_is_numbers(view):
    view.show_grid(Grid(("Band",), [[Cell("1", 1.0)]]))
    side = view.model().index(0, 0).data(ROLES.TextAlignmentRole)
    assert side == (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value


def test_a_cell_gives_only_what_it_has(view):
    view.show_grid(Grid(("a", "b"), [[Cell("x", tip="why", color="bad"), Cell("y")]], current=0))
    first, second = (view.model().index(0, n) for n in (0, 1))
    assert "why" in first.data(ROLES.ToolTipRole) and ">y<" in second.data(ROLES.ToolTipRole)
    assert first.data(ROLES.ForegroundRole) == theme.color("bad")
    assert 0.1 < first.data(ROLES.BackgroundRole).alphaF() < 0.3
    for role in (ROLES.DecorationRole, ROLES.FontRole, ROLES.CheckStateRole, ROLES.SizeHintRole):
        assert first.data(role) is None
    assert second.data(ROLES.ForegroundRole) is None


def test_a_new_table_is_in_its_own_order(view):
    assert names(view) == list("bcad") and view.horizontalHeader().sortIndicatorSection() == -1


def test_another_table_loses_the_sort_mark(view):
    view.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    view.show_grid(grid(ROWS[:3]))
    assert view.horizontalHeader().sortIndicatorSection() == -1


def test_more_rows_under_the_same_headings_are_all_listed(view):
    view.show_grid(grid([*ROWS, ("e", 1.0)], current=2))
    assert names(view) == list("bcade")


def test_new_figures_are_sorted_by_the_first_column_too(view):
    view.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    view.show_grid(grid([("a", 1.0), ("z", 1.0), ("m", 1.0), ("b", 1.0)], current=2))
    assert names(view) == list("zmba")


def test_zero_sorts_between_the_signs(view):
    view.show_grid(grid([("a", 0.5), ("b", 0.0), ("c", -0.5)]))
    view.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert names(view) == list("cba")


def test_a_smaller_figure_is_painted_again_too(view):
    changed = []
    view.model().dataChanged.connect(lambda first, _: changed.append((first.row(), first.column())))
    view.show_grid(grid([("b", 0.1), *ROWS[1:]], current=2))
    assert changed == [(0, 1)]


@pytest.mark.parametrize("row", [0, 30])
def test_the_keyboard_keeps_its_row_when_another_becomes_current(view, row):
    rows = [(f"m{n}", float(n)) for n in range(60)]
    view.show_grid(grid(rows, current=5))
    view.setCurrentIndex(view.model().index(row, 1))
    scrolled = view.verticalScrollBar().value()
    view.show_grid(grid(rows, current=3))
    assert (view.currentIndex().row(), view.verticalScrollBar().value()) == (row, scrolled)
    assert view.viewport().rect().contains(view.visualRect(view.currentIndex()).center())


def test_spare_room_is_shared_between_the_columns(view):
    tight = needed(view, "Model", "Score")
    view.resize(sum(tight) + 46, 300)
    QApplication.processEvents()
    assert widths(view) == [width + 23 for width in tight]


def test_columns_stay_close_in_a_wide_table(view):
    assert widths(view) == [width + 60 for width in needed(view, "Model", "Score")]


def test_columns_do_not_twitch_while_their_figures_fit(view):
    before = widths(view)
    view.show_grid(grid([("b", 0.712345), *ROWS[1:]], current=2))
    assert widths(view) == before
    view.show_grid(grid([("b", 0.7123456789012345), *ROWS[1:]], current=2))
    assert widths(view)[1] >= needed(view, "0.7123456789012345")[0]


def test_columns_with_no_room_are_hidden_from_the_last(view):
    titles = tuple(f"A long heading {n}" for n in range(6))
    view.resize(int(3.5 * needed(view, titles[0])[0]), 300)
    view.show_grid(Grid(titles, [[Cell("x")] * 6]))
    assert [view.isColumnHidden(n) for n in range(6)] == [False] * 3 + [True] * 3


def test_rows_follow_the_size_of_the_type(view):
    view.setStyleSheet("font-size: 20pt")
    view.ensurePolished()
    view.show_grid(grid(current=2))
    assert view.rowHeight(0) == view.fontMetrics().height() + 2
    assert widths(view)[0] >= needed(view, "Model")[0]


def test_rows_that_do_nothing_do_not_look_or_act_like_links(qtbot, view):
    assert view.viewport().cursor().shape() == Qt.CursorShape.PointingHandCursor
    view.show_grid(replace(grid(), actions=None))
    view.setCurrentIndex(view.model().index(1, 0))
    with qtbot.assertNotEmitted(view.chosen):
        qtbot.keyClick(view, Qt.Key.Key_Return)
    assert view.viewport().cursor().shape() == Qt.CursorShape.ArrowCursor


def test_copy_asks_for_the_whole_table(qtbot, view):
    with qtbot.waitSignal(view.copy_wanted, timeout=100) as wanted:
        qtbot.keyClick(view, Qt.Key.Key_C, CTRL)
    assert wanted.args == [view.grid]
