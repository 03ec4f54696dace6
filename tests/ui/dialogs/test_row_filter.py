import polars as pl
import pytest
from PySide6.QtCore import Qt
from reviews import reviewing
from support import transactions

from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.ui.dialogs.row_filter import FilterDialog

FRAME = transactions(300).with_columns(
    opened=pl.date(2025, 1, 1) + pl.duration(days=pl.int_range(300)),
    branch=pl.Series(["b", None, "a"] * 100),
)


@pytest.fixture
def filtering(stage):
    stage.hold(reviewing(FRAME))
    FilterDialog(stage.window, stage.engine).open()
    stage.settle()
    return stage


def ids(condition):
    return FRAME.filter(condition)["txn_id"].to_list()


def kept(stage):
    return FRAME["txn_id"].gather(restricted(Asker(), stage.review.scope).table_rows).to_list()


def fields(stage):
    names = ("Is one of", "Is exactly", "At least", "Less than", "From", "Before")
    return [name for name in names if stage.has(name)]


def tick(app, value):
    listed = app.widget("Is one of", app.dialog())
    app.click_row(listed, listed.row(listed.findItems(value, Qt.MatchFlag.MatchExactly)[0]))


def negate(app):
    box = app.widget("Leave these rows out, and keep the others", app.dialog())
    app.bot.keyClick(box, Qt.Key.Key_Space)


@pytest.mark.parametrize("is_negated", [False, True])
def test_a_ticked_value_is_kept_or_left_out(filtering, is_negated):
    app = filtering
    app.choose("Column", "region", app.dialog())
    tick(app, "south")
    if is_negated:
        negate(app)
    app.click("OK", app.dialog())
    assert kept(app) == ids((pl.col("region") == "south") != is_negated)


@pytest.mark.parametrize("is_negated", [False, True])
def test_a_range_is_kept_or_left_out(filtering, is_negated):
    app = filtering
    app.choose("Column", "amount", app.dialog())
    app.type("At least", "10", app.dialog(), enter=False)
    app.type("Less than", "40", app.dialog(), enter=False)
    if is_negated:
        negate(app)
    app.click("OK", app.dialog())
    assert kept(app) == ids(pl.col("amount").is_between(10, 40, "left") != is_negated)


@pytest.mark.parametrize(
    ("column", "problem"),
    [("amount", "Give at least one limit."), ("region", "Tick at least one value.")],
)
def test_an_empty_filter_is_not_taken(filtering, column, problem):
    filtering.choose("Column", column, filtering.dialog())
    filtering.click("OK", filtering.dialog())
    assert filtering.dialog().problem.text() == problem


@pytest.mark.parametrize(
    ("column", "most", "shown"),
    [
        ("region", 3, ["Is one of"]),
        ("region", 2, ["Is exactly"]),
        ("region", 4, ["Is one of"]),
        ("amount", 3, ["At least", "Less than"]),
        ("opened", 3, ["From", "Before"]),
    ],
)
def test_it_asks_only_what_suits_the_column(filtering, monkeypatch, column, most, shown):
    monkeypatch.setattr("modelacc_gui.ui.dialogs.row_filter._MOST_LISTED", most)
    filtering.choose("Column", "branch")
    filtering.choose("Column", column)
    assert fields(filtering) == shown


@pytest.mark.parametrize(
    ("column", "values"),
    [("branch", ["a", "b", "(empty)"]), ("region", ["east", "north", "south"])],
)
def test_empty_cells_are_a_value_where_there_are_some(filtering, column, values):
    filtering.choose("Column", column)
    listed = filtering.widget("Is one of")
    assert sorted(listed.item(row).text() for row in range(listed.count())) == sorted(values)


@pytest.mark.parametrize(("limit", "rows"), [("From", slice(31, None)), ("Before", slice(31))])
def test_one_date_is_limit_enough(filtering, limit, rows):
    filtering.choose("Column", "opened")
    filtering.type(limit, "2025-02-01")
    assert kept(filtering) == FRAME["txn_id"][rows].to_list()
