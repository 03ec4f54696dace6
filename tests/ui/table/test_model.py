import datetime

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from modelacc_gui.analyses.rows.row_view import RowView
from modelacc_gui.data.table import Table
from modelacc_gui.records import replace
from modelacc_gui.tasks.task import DerivedColumn, worded
from modelacc_gui.ui.table import model as table_model
from modelacc_gui.ui.table.model import RowViewModel
from modelacc_gui.ui.table.widths import fit_columns
from modelacc_gui.ui.widgets import theme

ROLES = Qt.ItemDataRole
SIZE = 333
TABLE = Table(pl.DataFrame({"id": [f"r{n}" for n in range(SIZE)], "amount": range(SIZE)}))


def with_mistakes(*wrong, **options):
    is_wrong = np.isin(np.arange(SIZE), wrong).astype(int)
    outcome = worded("Outcome", ("right", "wrongly flagged"), is_wrong.take, ("wrongly flagged",))
    return RowView(
        TABLE, SIZE, added=(outcome,), leading=("id",), numeric=frozenset({"amount"}), **options
    )


@pytest.fixture
def model(qapp):
    model = RowViewModel()
    model.show_rows(with_mistakes(70))
    model.repainted = []
    model.resets = []
    model.dataChanged.connect(
        lambda first, last: model.repainted.append(
            (first.row(), first.column(), last.row(), last.column())
        )
    )
    model.modelReset.connect(lambda: model.resets.append(model.rowCount()))
    return model


def cells(model, column, role=ROLES.DisplayRole):
    return [model.index(row, column).data(role) for row in range(model.rowCount())]


def one_cell(text, role=ROLES.DisplayRole):
    model = RowViewModel()
    model.show_rows(RowView(Table(pl.DataFrame({"cell": [text]})), 1))
    return model.index(0, 0).data(role)


def test_cells_read_as_people_write_them(app, tmp_path):
    days = [datetime.datetime(2025, 3, day) for day in (1, 2, 3, 4)]
    frame = pl.DataFrame(
        {"y_true": [1, 0, 1, 0], "score": [0.9, 5.68822341e-05, 0.123456789, 3e-07], "seen": days}
    )
    frame.write_parquet(tmp_path / "table.parquet")
    app.open(tmp_path / "table.parquet")
    assert app.column("score") == ["0.9", "0.0000568822", "0.123457", "0.0000003"]
    assert app.column("seen")[0] == "2025-03-01"


def test_every_row_is_in_its_place(model):
    assert cells(model, 0) == TABLE.head(SIZE)["id"].to_list()


def test_only_a_mistake_is_coloured(model):
    colors = [cells(model, column, ROLES.ForegroundRole) for column in range(3)]
    assert colors[1].pop(70) == theme.color("bad")
    assert {color for column in colors for color in column} == {None}


def test_numbers_and_their_heading_stand_to_the_right(model):
    for column, (name, side) in enumerate(
        [("id", "Left"), ("Outcome", "Left"), ("amount", "Right")]
    ):
        heading = [
            model.headerData(column, Qt.Orientation.Horizontal, role)
            for role in (ROLES.DisplayRole, ROLES.TextAlignmentRole, ROLES.FontRole)
        ]
        wanted = (Qt.AlignmentFlag[f"Align{side}"] | Qt.AlignmentFlag.AlignVCenter).value
        assert heading == [name, wanted, None]
        assert model.index(5, column).data(ROLES.TextAlignmentRole) == wanted
        assert model.index(5, column).data(ROLES.BackgroundRole) is None
    assert model.headerData(3, Qt.Orientation.Horizontal) is None
    assert model.headerData(0, Qt.Orientation.Vertical) is None


@pytest.mark.parametrize(("wrong", "rows"), [((70, 135), [135]), ((), [70]), ((70,), [])])
def test_a_drag_repaints_only_the_cells_that_changed(model, wrong, rows):
    for row in (70, 135):
        model.index(row, 1).data()
    model.show_rows(with_mistakes(*wrong))
    assert (model.repainted, model.resets) == ([(row, 1, row, 1) for row in rows], [])


def test_after_much_scrolling_a_drag_repaints_the_whole_column(model):
    cells(model, 1)
    model.show_rows(with_mistakes(3, 70, 280, 330))
    assert model.repainted == [(280, 1, 280, 1), (330, 1, 330, 1), (0, 1, SIZE - 1, 1)]
    assert [row for row, text in enumerate(cells(model, 1)) if text != "right"] == [3, 70, 280, 330]


@pytest.mark.parametrize("rows", ["shown", "positions"])
def test_other_rows_take_the_place_of_the_old(model, rows):
    cells(model, 0)
    model.show_rows(replace(with_mistakes(), total=2, **{rows: np.array([9, 200])}))
    assert (cells(model, 0), model.resets) == (["r9", "r200"], [2])


def test_another_table_with_the_same_columns_is_read_afresh(model):
    cells(model, 0)
    model.show_rows(replace(with_mistakes(), table=Table(TABLE.head(SIZE).reverse())))
    assert cells(model, 0)[0] == "r332"


@pytest.mark.parametrize(
    ("place", "first", "size"), [(99, 0, 100), (250, 200, 100), (300, 300, 33)]
)
def test_a_long_table_turns_to_the_part_that_holds_a_row(model, monkeypatch, place, first, size):
    monkeypatch.setattr(table_model, "MOST_ROWS", 100)
    model.turn_to(150)
    cells(model, 0)
    model.turn_to(place)
    assert cells(model, 0) == [f"r{row}" for row in range(first, first + size)]
    assert model.parts() == [range(100), range(100, 200), range(200, 300), range(300, 333)]


def test_the_part_stays_until_the_rows_change(model, monkeypatch):
    monkeypatch.setattr(table_model, "MOST_ROWS", 100)
    model.turn_to(150)
    model.turn_to(199)
    model.show_rows(replace(with_mistakes(), added=()))
    assert (model.first_row, len(model.resets)) == (100, 2)
    model.show_rows(with_mistakes(shown=np.arange(SIZE)))
    assert model.first_row == 0


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("0.1234567", "0.1234567"),
        ("-0.123456789", "-0.123457"),
        ("999.123456789", "999.123"),
        ("1000.000000001", "1000.00"),
        ("1000.00000000", "1000.00"),
        ("-54321.987654321", "-54321.99"),
        ("0.99999999987", "0.99999999…"),
        ("1.00000000002", "1.00000000…"),
        ("1.00000000", "1"),
        ("x" * 600, "x" * 500),
    ],
)
def test_a_long_cell_is_shortened_without_misleading(qapp, text, shown):
    assert one_cell(text) == shown


@pytest.mark.parametrize(("text", "has_tip"), [("0.12345678", False), ("0.123456789", True)])
def test_a_long_cell_is_whole_in_its_tooltip(qapp, text, has_tip):
    assert (text in (one_cell(text, ROLES.ToolTipRole) or "")) == has_tip


def fitted(qtbot, model):
    view = QTableView()
    qtbot.addWidget(view)
    view.setModel(model)
    fit_columns(view, model)
    room = [view.columnWidth(column) - 17 for column in range(model.columnCount())]
    return room, view.fontMetrics().horizontalAdvance


def test_a_column_has_room_for_its_heading_and_whatever_it_can_say(qtbot, model):
    room, measure = fitted(qtbot, model)
    assert room == [
        max(measure("r10"), measure("id") + 12),
        measure("wrongly flagged"),
        measure("amount") + 12,
    ]


def test_a_number_has_room_to_grow_and_a_text_has_a_limit(qtbot, model):
    table = Table(pl.DataFrame({"y": [52.25], "text": ["word " * 50]}))
    model.show_rows(RowView(table, 1, numeric=frozenset("y")))
    room, measure = fitted(qtbot, model)
    assert room == [measure("5200.25"), 40 * measure("0")]


def test_only_the_first_columns_of_a_wide_table_are_measured(qtbot, model):
    model.show_rows(RowView(Table(pl.DataFrame({f"c{n:02}": ["x"] for n in range(41)})), 1))
    room, measure = fitted(qtbot, model)
    assert room[-2:] == [measure("c39") + 12, 12 * measure("0") - 17]


def test_a_worked_out_number_has_room_to_grow_too(qtbot, model):
    error = DerivedColumn("e", lambda rows: pl.Series([52.25]), is_number=True)
    model.show_rows(RowView(Table(pl.DataFrame({"y": ["a"]})), 1, added=(error,)))
    room, measure = fitted(qtbot, model)
    assert room[0] == measure("5200.25")
