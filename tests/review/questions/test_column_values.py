import math

import polars as pl
import pytest
from reviews import CASES, reviewing

from modelacc_gui import InputError
from modelacc_gui.data.table import Table
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import (
    column_kind,
    column_numbers,
    is_readable,
    segment_columns,
    typed_day,
)


def kind_of(values):
    return Asker()(column_kind(Table(pl.DataFrame({"x": values})), "x"))


def months(count):
    return [f"{2020 + n // 12}-{n % 12 + 1:02}" for n in range(count)]


@pytest.mark.parametrize(
    ("values", "is_binned"),
    [
        (list(range(12)), False),
        (list(range(13)), True),
        ([f"w{n}" for n in range(40)], False),
        (months(36), False),
        (months(37), True),
        (["2025-03-01", "2025-03-02"], True),
    ],
)
def test_only_many_numbers_or_dates_go_into_bins(values, is_binned):
    assert kind_of(values).is_binned == is_binned


@pytest.mark.parametrize(
    ("values", "is_number", "is_date"),
    [
        ([1.5, 2], True, False),
        ([True, False], False, False),
        (["a"], False, False),
        (["2025-03-01"], False, True),
    ],
)
def test_a_column_is_known_by_its_values(values, is_number, is_date):
    kind = kind_of(pl.Series(values, strict=False))
    assert (kind.is_number, kind.is_date) == (is_number, is_date)


@pytest.mark.parametrize(
    ("levels", "rows", "is_free"),
    [(12, 12, False), (13, 13, True), (20, 60, False), (21, 60, True)],
)
def test_text_is_free_when_it_seldom_repeats(levels, rows, is_free):
    assert kind_of([f"w{n % levels}" for n in range(rows)]).is_free_text == is_free


def test_many_numbers_are_no_free_text():
    assert not kind_of(list(range(50))).is_free_text


@pytest.mark.parametrize(
    ("text", "day"), [("1970-01-02", 1), ("1970-02", 31), ("2025-03-01", 20148)]
)
def test_a_typed_date_is_a_count_of_days(text, day):
    assert typed_day(text) == day


def test_what_is_no_date_is_refused():
    with pytest.raises(InputError, match="not a date"):
        typed_day("03/01/2025")


def test_the_plainest_columns_are_offered_first_for_segments():
    columns = {
        "fold": [1, 2] * 8,
        "size": list(range(16)),
        "same": ["x"] * 16,
        "remark": [f"w{n}" for n in range(16)],
        "site": ["a", "b"] * 8,
        "y_true": CASES["y_true"] * 2,
        "score": CASES["score_a"] * 2,
    }
    data = reviewing(columns, truth="y_true", score="score", fold="fold", id="", group="").data
    assert segment_columns(Asker(), data) == ["site", "size", "fold"]


def test_dates_are_numbers_of_the_rows_in_use():
    columns = {
        "y_true": [1, None, 0],
        "score": [0.8, 0.5, 0.3],
        "day": ["1970-01-03", "1970-01-09", "1970-01-05"],
    }
    assert Asker()(column_numbers(reviewing(columns).data, "day")).tolist() == [2, 4]


def test_text_is_no_number():
    assert all(map(math.isnan, Asker()(column_numbers(reviewing().data, "region"))))


@pytest.mark.parametrize(
    ("cell", "expected"), [("01/02/2025", False), ("25/02/2025", True), ("north", True)]
)
def test_dates_of_unclear_order_are_not_read_unasked(cell, expected):
    data = reviewing(CASES | {"x": [cell] * 8}).data
    assert is_readable(Asker(), data, "x") == expected
