import polars as pl
import pytest
from PySide6.QtCore import Qt
from support import transactions

FRAME = transactions(300)


@pytest.fixture
def filtering(app, write):
    app.open(write(FRAME))
    app.click("Filter…")
    return app


def ids(condition):
    return FRAME.filter(condition)["txn_id"].to_list()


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
    assert app.column("txn_id") == ids((pl.col("region") == "south") != is_negated)


@pytest.mark.parametrize("is_negated", [False, True])
def test_a_range_is_kept_or_left_out(filtering, is_negated):
    app = filtering
    app.choose("Column", "amount", app.dialog())
    app.type("At least", "10", app.dialog(), enter=False)
    app.type("Less than", "40", app.dialog(), enter=False)
    if is_negated:
        negate(app)
    app.click("OK", app.dialog())
    assert app.column("txn_id") == ids(pl.col("amount").is_between(10, 40, "left") != is_negated)


@pytest.mark.parametrize(
    ("column", "problem"),
    [("amount", "Give at least one limit."), ("region", "Tick at least one value.")],
)
def test_an_empty_filter_is_not_taken(filtering, column, problem):
    filtering.choose("Column", column, filtering.dialog())
    filtering.click("OK", filtering.dialog())
    assert filtering.dialog().problem.text() == problem
