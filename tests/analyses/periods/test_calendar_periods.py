"""Rows by calendar period."""

import numpy as np
import polars as pl
import pytest
from panel_support import (
    binary,
    by_month,
    dated,
    day_number,
    holding,
    in_month,
    loans,
    prices,
    regression,
)
from table_support import built, predicted, table_of

from modelacc_gui.analyses.periods.calendar_periods import followed_rows, known_and_new, periods_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition


def periods(days, unit=None, **columns):
    frame = prices(len(days)).with_columns(day=pl.Series(days), **columns)
    roles = {
        "time": "day",
        "count": "n" if "n" in columns else "",
        "weight": "w" if "w" in columns else "",
    }
    return periods_of(
        Asker(), holding(built(frame, "regression", predicted("far"), **roles), period=unit)
    )


@pytest.mark.parametrize(
    ("unit", "name", "start", "end"),
    [
        ("day", "2021-01-03", "2021-01-03", "2021-01-04"),
        ("week", "2020-W53", "2020-12-28", "2021-01-04"),
        ("month", "2021-01", "2021-01-01", "2021-02-01"),
        ("quarter", "2021-Q1", "2021-01-01", "2021-04-01"),
        ("year", "2021", "2021-01-01", "2022-01-01"),
    ],
)
def test_a_period_runs_from_its_first_day_to_the_next_ones(unit, name, start, end):
    found = periods(["2023-08-17", "2021-01-03", "2023-08-17"], unit)
    assert (found.names[0], found.spans[0]) == (name, (day_number(start), day_number(end)))
    assert found.codes.tolist() == [1, 0, 1]


def test_each_month_lies_in_its_quarter():
    found = periods([f"2024-{month:02}-28" for month in range(1, 13)], "quarter")
    assert found.names == ("2024-Q1", "2024-Q2", "2024-Q3", "2024-Q4")
    assert found.by_period().tolist() == [3] * 4


def test_counts_stand_for_rows_in_dated_periods_only():
    found = periods(
        ["2024-02-01", None, "2024-01-05", "2024-02-09", "2024-02-10"],
        "month",
        n=pl.Series([2, 9, 4, 3, 7]),
        y=pl.Series([1.0, 2, 3, None, 5]),
    )
    assert (found.labelled.tolist(), found.unlabelled.tolist()) == ([4, 9], [0, 3])


def test_the_first_period_with_weight_is_the_usual_reference():
    assert (
        periods(
            ["2024-03-01", "2024-01-05", "2024-02-09"], "month", w=pl.Series([2.0, 0, 0.5])
        ).first_with_weight
        == 1
    )


@pytest.mark.parametrize(
    ("name", "otherwise", "place"), [("2024-02", 0, 1), ("1999-01", 0, 0), (None, -1, 2)]
)
def test_a_period_that_is_gone_falls_back(name, otherwise, place):
    assert (
        periods(["2024-03-01", "2024-01-05", "2024-02-09"], "month").place_of(name, otherwise)
        == place
    )


@pytest.mark.parametrize(
    ("days", "rows", "unit"),
    [
        (2, 4, "day"),
        (3, 149, "week"),
        (3, 150, "day"),
        (36, 2000, "day"),
        (37, 2000, "week"),
        (90, 150, "month"),
        (1500, 100, "year"),
    ],
)
def test_the_usual_unit_is_the_finest_with_fifty_rows_in_each(days, rows, unit):
    first = np.datetime64("2022-01-01")
    assert periods(first + np.linspace(0, days - 1, rows).round().astype(int)).unit == unit


def test_dates_that_name_only_their_month_are_months():
    assert periods(["2024-01-01", "2024-02-01"]).unit == "month"


def test_a_thousand_periods_is_the_limit():
    first = np.datetime64("2020-01-01")
    assert len(periods(first + np.arange(1000), "day").names) == 1000
    with pytest.raises(Unavailable, match="1,001 periods"):
        periods(first + np.arange(1001), "day")


@pytest.mark.parametrize(("is_whole", "count"), [(True, 3), (False, 2)])
def test_only_the_filter_on_time_can_be_left_out(is_whole, count):
    filters = (
        Condition("day", low=day_number("2025-02-01"), is_date=True),
        Condition("region", ("east",)),
    )
    found = periods_of(Asker(), dated(filters=filters), is_whole)
    assert len(found.names) == count
    assert found.by_period()[-1] == len(in_month(by_month(), 3).filter(region="east"))


def test_a_newer_file_stands_apart_from_all_earlier_rows():
    table = replace(table_of(by_month(late=20)), later=table_of(loans(70, 1).drop("y")))
    assert Asker()(known_and_new(binary(table).scope)).by_period().tolist() == [300, 70]


def test_without_a_newer_file_the_unlabelled_rows_are_the_new_ones():
    assert Asker()(known_and_new(binary(by_month(late=20)).scope)).by_period().tolist() == [280, 20]
    with pytest.raises(Unavailable):
        Asker()(known_and_new(binary().scope))


@pytest.mark.parametrize(("parts", "followed"), [(["train", "", "test"], 2), (["train"] * 3, 0)])
def test_unlabelled_training_rows_are_not_followed(parts, followed):
    frame = pl.DataFrame(
        {"y": [1.0, 2, None, None, None], "far": [1.0] * 5, "part": ["test", "train", *parts]}
    )
    rows = Asker()(followed_rows(regression(frame, ("far",), {"split": "part"}).scope))
    assert rows.is_labelled.tolist() == [True] + [False] * followed


@pytest.mark.parametrize("day", range(6, 13))
def test_a_week_runs_from_monday_to_sunday(day):
    assert periods([f"2025-01-{day:02}"], "week").spans == (
        (day_number("2025-01-06"), day_number("2025-01-13")),
    )


def test_periods_need_dates():
    with pytest.raises(Unavailable, match="date"):
        periods_of(Asker(), regression())
