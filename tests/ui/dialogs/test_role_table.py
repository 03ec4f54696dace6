import polars as pl
import pytest
from driver import LEFT
from PySide6.QtCore import Qt

from modelacc_gui.data.roles import Role, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.ui.dialogs.role_table import OUTPUT, RoleTable
from modelacc_gui.ui.widgets import theme

ROLES = Qt.ItemDataRole
FRAME = pl.DataFrame(
    {
        "note": ["word " * 60] * 40,
        "y": [n % 2 for n in range(40)],
        "who": [f"p{n}" for n in range(40)],
        "p": ["0.123456789012345678"] * 40,
    }
)


@pytest.fixture
def view(qtbot):
    view = RoleTable()
    qtbot.addWidget(view)
    shared = {OUTPUT: (Role("Output", "What it said; and more."), ["p"])}
    view.show_roles(Table(FRAME), Roles(truth="y", id="who"), shared, {"y": "its name"})
    view.resize(900, 300)
    view.show()
    yield view
    view.menu.close()


def line(view, row, role=ROLES.DisplayRole):
    return [view.model().index(row, column).data(role) for column in range(4)]


def give(qtbot, view, column, title):
    qtbot.mouseClick(
        view.viewport(), LEFT, pos=view.visualRect(view.model().index(3, column)).center()
    )
    next(each for each in view.menu.actions() if each.text() == title).trigger()
    view.menu.close()


def test_columns_with_a_role_come_first(view):
    heading = view.model().headerData
    names = [heading(n, Qt.Orientation.Horizontal) for n in range(5)]
    assert names == ["y", "who", "p", "note", None] and heading(0, Qt.Orientation.Vertical) is None


def test_a_role_and_its_reason_stand_above_the_first_rows(view):
    assert line(view, 0) == ["Truth ▾", "Id ▾", "Output ▾", "No role ▾"]
    assert line(view, 1) == ["its name", "", "", ""]
    assert [line(view, row)[1] for row in range(2, view.model().rowCount())] == [
        f"p{n}" for n in range(30)
    ]
    assert len(line(view, 2)[3]) <= 201


def test_only_a_column_with_a_role_stands_out(view):
    ink, muted = theme.color("ink"), theme.color("muted")
    assert line(view, 0, ROLES.ForegroundRole) == [ink, ink, ink, muted]
    assert line(view, 1, ROLES.ForegroundRole) == [muted] * 4
    for row in (0, 1):
        grounds = line(view, row, ROLES.BackgroundRole)
        assert grounds == [theme.color("accent", 0.16)] * 3 + [theme.color("faint", 0.3)]
        assert line(view, row, ROLES.FontRole) == line(view, row, ROLES.SizeHintRole) == [None] * 4
    for row in (2, 9):
        assert line(view, row, ROLES.BackgroundRole) == [None] * 4


def test_a_column_has_room_for_any_role_and_its_cells_up_to_a_limit(view):
    measure = view.fontMetrics().horizontalAdvance
    assert [view.columnWidth(n) - 18 for n in (0, 2, 3)] == [
        measure("Model's output ▾"),
        measure(FRAME["p"][0]),
        24 * measure("0"),
    ]


@pytest.mark.parametrize(
    ("column", "title", "titles"),
    [
        (1, "Group", ["Truth", "Id, group", "Output", "No role"]),
        (1, "Series", ["Truth", "Series, id", "Output", "No role"]),
        (1, "Weight", ["Truth", "Weight", "Output", "No role"]),
        (1, "Id", ["Truth", "No role", "Output", "No role"]),
        (2, "Output", ["Truth", "Id", "No role", "No role"]),
        (2, "Group", ["Truth", "Id", "Group", "No role"]),
        (0, "Output", ["Output", "Id", "Output", "No role"]),
        (3, "Truth", ["No role", "Id", "Output", "Truth"]),
    ],
)
def test_only_an_id_a_group_and_a_series_share_a_column(qtbot, view, column, title, titles):
    give(qtbot, view, column, title)
    assert [text.removesuffix(" ▾") for text in line(view, 0)] == titles


def test_one_of_two_roles_can_be_taken_away(qtbot, view):
    give(qtbot, view, 1, "Series")
    give(qtbot, view, 1, "Group")
    give(qtbot, view, 1, "Id")
    assert (view.singles, view.lists["series"]) == ({"truth": "y", "group": "who"}, ["who"])


def test_a_reason_goes_with_its_role(qtbot, view):
    give(qtbot, view, 3, "Truth")
    assert line(view, 1) == ["", "", "", "your choice"]


def test_the_keyboard_opens_a_columns_roles_with_its_own_ticked(qtbot, view):
    view.setCurrentIndex(view.model().index(0, 1))
    qtbot.keyClick(view, Qt.Key.Key_Right)
    assert not view.menu.isVisible()
    qtbot.keyClick(view, Qt.Key.Key_Space)
    ticked = [(each.text(), each.toolTip()) for each in view.menu.actions() if each.isChecked()]
    assert view.menu.isVisible() and ticked == [("Output", "What it said")]
