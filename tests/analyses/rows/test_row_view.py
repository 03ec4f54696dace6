"""Which rows and columns the central table shows."""

import numpy as np
import polars as pl
import pytest
from panel_support import ANIMALS, animals, holding, regression, with_settings
from table_support import built, by_class, table_of

from modelacc_gui.analyses.rows.row_view import RowView, plain_rows, prediction_rows
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import RowNote, Selection
from modelacc_gui.review.state.review import Review

ROWS = pl.DataFrame(
    {
        "town": ["Rye", "Ely", "rye", "Ayr", "Ely", "Rye"],
        "far": [9.0, 4, None, 1, 7, 5],
        "y": [6.0, 5, 3, 8, None, 4],
        "id": list("uvwxyz"),
    }
)


def view_of(notes=(), **settings):
    review = regression(ROWS, ("far",), {"id": "id"}, **settings)
    return prediction_rows(
        Asker(), replace(review, row_notes=tuple(RowNote(*note) for note in notes))
    )


def listed(view, name="id"):
    return view.block(np.arange(len(view)))[name].to_list()


def test_the_roles_stand_before_the_outcome():
    view = view_of()
    assert view.names == ["id", "y", "far", "Residual", "Abs. residual", "town"]
    assert (listed(view), listed(view, "Residual")) == (list("uvxz"), [-3, 1, 7, -1])
    assert view.numeric == {"y", "far"}


@pytest.mark.parametrize(
    ("extra", "leading"),
    [(False, ("y", "net_cat", "net_dog", "net_eel")), (True, ("y", "net_says"))],
)
def test_a_model_of_many_columns_leads_with_its_label(extra, leading):
    model = replace(by_class("net", ANIMALS), prediction="net_says" if extra else None)
    assert (
        prediction_rows(Asker(), holding(built(animals(), "multiclass", (model,)))).leading
        == leading
    )


@pytest.mark.parametrize(
    ("name", "down", "ids"),
    [
        ("y", False, "zvux"),
        ("y", True, "xuvz"),
        ("Residual", False, "uzvx"),
        ("Residual", True, "xvzu"),
        ("gone", False, "uvxz"),
        ("Age", False, "uvxz"),
        ("Note", False, "xuvz"),
    ],
)
def test_rows_sort_by_any_column(name, down, ids):
    assert listed(view_of([(3, "odd")], sort_by=name, descending=down)) == list(ids)


def test_a_search_keeps_the_order():
    assert listed(view_of(search="RY", sort_by="y")) == list("zu")


def test_a_search_looks_within_the_selection():
    assert listed(
        view_of([(1, "a"), (5, "b")], search="rye", selection=Selection("noted")), "Note"
    ) == ["b"]


@pytest.mark.parametrize(
    ("settings", "places"),
    [
        ({}, [0, 1, None, 2, None, 3, None]),
        ({"sort_by": "y", "search": "rye"}, [1, None, None, None, None, 0, None]),
    ],
)
def test_a_row_of_the_table_is_found_among_those_shown(settings, places):
    assert list(map(view_of(**settings).place_of, range(7))) == places


def test_a_plain_table_has_no_row_past_its_end():
    assert list(map(RowView(table_of(ROWS), 6).place_of, [5, 6, 7])) == [5, None, None]


def test_rows_left_out_are_listed_with_their_reasons():
    view = view_of(selection=Selection("left-out"))
    assert view.block(np.arange(2)).select("Row", "Why left out", "id").rows() == [
        (3, "'far' is missing", "w"),
        (5, "'y' is missing", "y"),
    ]


@pytest.mark.parametrize(("name", "ids"), [("id", "zyxwvu"), ("gone", "uvwxyz")])
def test_a_plain_table_sorts_by_its_own_columns(name, ids):
    settings = with_settings(Review(), sort_by=name, descending=True).settings
    assert listed(plain_rows(Asker(), table_of(ROWS), settings)) == list(ids)
