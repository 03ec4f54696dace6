"""Dates as programs store them, and dates whose year has two digits."""

import datetime
import json
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from table_support import same, table_of

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.data.dates import (
    date_format,
    has_unclear_dates,
    holds_dates,
    holds_timestamps,
    order_if_year_is_last,
    order_shown_by,
    read_days,
    read_moments,
)
from modelacc_gui.data.read.frames import read_array
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Unavailable
from modelacc_gui.records import replace

RANDOM = np.random.default_rng(5)
TIMES = pd.Timestamp("2025-01-01") + pd.to_timedelta(RANDOM.integers(0, 89 * 24, 300), "h")
ROWS = pd.DataFrame(
    {"date": TIMES, "y_true": (RANDOM.random(300) < 0.3).astype(int), "score": RANDOM.random(300)}
)
MONTHS = ROWS.date.dt.strftime("%Y-%m").value_counts().to_dict()


def months(path, **options):
    periods = evaluate_file(path, period="month", **options)["periods"]
    return {each["period"]: each["rows"] for each in periods}


def written_as(pattern, rows=ROWS):
    return rows.assign(date=rows.date.dt.strftime(pattern)).to_csv(index=False)


@pytest.mark.filterwarnings("ignore:.*epoch")
@pytest.mark.parametrize("name", ["date", "scored_at"])
@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_the_dates_of_pandas_json(write, unit, name):
    rows = ROWS.rename(columns={"date": name})
    text = rows.to_json(orient="records", date_format="epoch", date_unit=unit)
    assert months(write(text, "t.json")) == MONTHS


@pytest.mark.parametrize("pattern", ["%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S"])
def test_the_digits_of_a_time_are_no_count_since_1970(write, pattern):
    assert months(write(written_as(pattern))) == MONTHS


def test_a_timestamp_keeps_its_time_of_day():
    table = Table(pl.DataFrame({"at": [20_000 * 86_400_000 + 6 * 3_600_000, None]}))
    assert read_moments(table, "at") == approx([20_000.25, np.nan], nan_ok=True, abs=1e-9)


@pytest.mark.parametrize("unit", ["M", "D", "h", "m", "s", "10s", "ns"])
def test_numpys_dates_in_any_unit(tmp_path, unit):
    dates = ROWS.date.to_numpy().astype(f"datetime64[{unit}]")
    waits = np.arange(300).astype("timedelta64[s]")
    np.savez(tmp_path / "t.npz", date=dates, wait=waits, y_true=ROWS.y_true, score=ROWS.score)
    assert months(tmp_path / "t.npz") == MONTHS


def test_an_array_of_seconds_from_a_program():
    column = read_array("time", np.array(["2025-03-01T10:00:05", "NaT"], "datetime64[s]"))
    assert column.to_list() == [datetime.datetime(2025, 3, 1, 10, 0, 5), None]


@pytest.mark.parametrize("name", ["predicted_on", "score_date", "forecast_date", "target_date"])
def test_dates_named_like_an_output_are_the_time(write, name):
    assert months(write(ROWS.rename(columns={"date": name}).to_csv(index=False))) == MONTHS


def test_a_plain_date_beats_one_named_like_an_output(write):
    rows = ROWS.assign(predicted_on="2024-06-30")[["predicted_on", *ROWS]]
    assert months(write(rows.to_csv(index=False))) == MONTHS


def test_predicted_months_are_classes(write):
    truth = ROWS.date.dt.strftime("%Y-%m")
    rows = pd.DataFrame({"y_true": truth, "y_pred": np.roll(truth, 1)})
    (model,) = evaluate_file(write(rows.to_csv(index=False)))["models"]
    assert model["accuracy"] == approx((rows.y_true == rows.y_pred).mean())


def test_a_short_year_that_may_come_first_is_asked_about(write):
    with pytest.raises(InputError, match="dates='day-first' or dates='year-first'"):
        months(write(written_as("%y-%m-%d")))


@pytest.mark.parametrize("pattern", ["%y-%m-%d", "%y/%m/%d %H:%M"])
def test_the_year_can_be_said_to_come_first(write, pattern):
    assert months(write(written_as(pattern)), dates="year-first") == MONTHS


@pytest.mark.parametrize("pattern", ["%d/%m/%y", "%m/%d/%y"])
def test_days_that_run_through_the_month_are_no_years(write, pattern):
    assert months(write(written_as(pattern))) == MONTHS


def test_a_year_that_can_be_no_day_needs_no_question(write):
    rows = ROWS.assign(date=ROWS.date - pd.DateOffset(years=26))
    assert list(months(write(written_as("%y-%m-%d", rows)))) == ["1999-01", "1999-02", "1999-03"]


def test_an_older_review_keeps_its_year_last(write):
    rows = ROWS[ROWS.date.dt.day.isin([14, 28])]
    data = write(written_as("%d/%m/%y", rows))
    roles = {"type": "predictions", "truth": "y_true", "time": "date"}
    inputs = [{"source": {"path": str(data)}, "roles": roles}]
    review = {"format": "modelacc-review", "version": 2, "inputs": inputs}
    assert list(months(write(json.dumps(review), "old.modelacc"))) == sorted(MONTHS)


def days_in(cells, order=None, reader=read_days, **options):
    return reader(replace(table_of({"t": cells}), date_order=order), "t", **options)


def since_1970(text):
    return np.datetime64(text, "s").astype(int) / 86_400


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-16",
        "2025/3/16",
        "16 Mar 2025",
        "16th March 25",
        "March 16, 2025",
        "16.03.2025",
        "3/16/2025 9:30 PM",
        "2025-03-16T23:59:00+05:30",
        datetime.date(2025, 3, 16),
        datetime.datetime(2025, 3, 16, 23),
        20250316,
        "20250316",
        45732.9,
        2025031623,
        202503162359,
        20250316235959,
        1742169599,
        1742169599e3,
        1742169599e6,
        1742169599e9,
    ],
)
def test_every_spelling_gives_the_same_day(cell):
    assert same(days_in([cell, None]), [since_1970("2025-03-16"), np.nan], abs=0.01)


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("2025-03", "2025-03-01"),
        ("3/2025", "2025-03-01"),
        ("Mar 2025", "2025-03-01"),
        (202503, "2025-03-01"),
        (2025, "2025-01-01"),
        (1900, "1900-01-01"),
        (2200, "2200-01-01"),
        (190001, "1900-01-01"),
        (220012, "2200-12-01"),
        (19000101, "1900-01-01"),
        (22001231, "2200-12-31"),
        (20_000, "1954-10-03"),
        (80_000, "2119-01-11"),
        (-1e9, "1938-04-24"),
    ],
)
def test_a_month_or_a_number_is_its_first_day(cell, day):
    assert days_in([cell]).tolist() == [since_1970(day)]


@pytest.mark.parametrize(
    "cells",
    [
        [1899],
        [2201],
        [19_999],
        [80_001],
        [2000, 30_000],
        [2.9e8],
        [2.3e9],
        [1.1e13],
        ["1.5"],
        ["March"],
        ["99/99/2025"],
        [math.nan],
    ],
)
def test_other_cells_are_no_dates(cells):
    assert not holds_dates(table_of({"t": cells}), "t")
    with pytest.raises(Unavailable, match="no dates"):
        days_in(cells)


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("2025-03-16 14:30:45", "14:30:45"),
        ("16 Mar 2025, 2:30 pm", "14:30"),
        ("16 Mar 2025 12:15 AM", "00:15"),
        ("16 Mar 2025 12:15 PM", "12:15"),
        ("16 Mar 2025 7:05 am", "07:05"),
        ("2025-03-16", "00:00"),
        (20250316, "00:00"),
        (datetime.datetime(2025, 3, 16, 14, 30, 45), "14:30:45"),
        (2025031614, "14:00"),
        (202503161430, "14:30"),
        (20250316143045, "14:30:45"),
        (1742135445e3, "14:30:45"),
    ],
)
def test_a_moment_is_the_time_on_its_clock(cell, time):
    assert days_in([cell], reader=read_moments)[0] == approx(
        since_1970(f"2025-03-16T{time}"), abs=1e-8, rel=0
    )


def test_steps_are_their_own_moments():
    assert days_in([3, 1, 7], reader=read_moments).tolist() == [3, 1, 7]


@pytest.mark.parametrize(
    ("order", "day"),
    [("day-first", "2003-02-01"), ("month-first", "2003-01-02"), ("year-first", "2001-02-03")],
)
def test_a_stated_order_is_followed(order, day):
    assert days_in(["01/02/03"], order).tolist() == [since_1970(day)]


@pytest.mark.parametrize(
    ("last", "order"),
    [
        ("13/02/2025", "day-first"),
        ("02/13/2025", "month-first"),
        ("03/04/2025", None),
        ("2025-01-01", None),
    ],
)
def test_one_late_cell_settles_the_order(last, order):
    table = table_of({"t": ["01/02/2025"] * 300 + [last]})
    assert (order_shown_by(table, "t"), has_unclear_dates(table)) == (order, order is None)


def test_orders_that_give_the_same_days_are_no_question():
    assert not date_format(table_of({"t": ["01/01/2025", "02/02/2025"]}), "t").is_unclear


def test_unclear_dates_name_each_reading():
    with pytest.raises(Unavailable, match=r"01/02/2025.*day first or month first\."):
        days_in([None, "01/02/2025", "03/04/2025"])


@pytest.mark.parametrize(
    ("cell", "order"),
    [("25/02/03", "day-first"), ("01/02/03", None), ("01/02/2003", None), ("2003-01-02", None)],
)
def test_only_the_place_of_the_year_may_be_in_doubt(cell, order):
    assert order_if_year_is_last(table_of({"t": [cell]}), "t") == order


@pytest.mark.parametrize(("days", "is_unclear"), [(27, True), (28, False), (31, False)])
def test_a_first_number_that_runs_through_a_month_is_a_day(days, is_unclear):
    assert (
        date_format(
            table_of({"t": [f"{day:02}/01/25" for day in range(1, days + 1)]}), "t"
        ).is_unclear
        == is_unclear
    )


@pytest.mark.parametrize("odd", ["soon", "2025-13-45"])
@pytest.mark.parametrize("usual", ["2025-03-16", "16/03/2025"])
@pytest.mark.parametrize(("good", "are_dates"), [(5, False), (9, False), (10, True)])
def test_over_nine_tenths_of_the_cells_must_be_dates(good, are_dates, usual, odd):
    assert (
        date_format(table_of({"t": [usual] * good + [odd, "NA"]}), "t") is not None
    ) == are_dates


def test_a_stray_cell_is_refused_only_when_strict():
    cells = ["2025-03-16"] * 20 + ["NA", None, "soon"]
    assert np.isnan(days_in(cells)).sum() == 3
    with pytest.raises(InputError, match="row 23: 'soon'"):
        days_in(cells, is_strict=True)


@pytest.mark.parametrize(
    ("cells", "are"),
    [
        ([190001010000, 219912312359], True),
        ([189912310000], False),
        ([1742169599], True),
        ([20250316], False),
        ([202599991200], False),
    ],
)
def test_timestamps_are_told_from_other_numbers(cells, are):
    assert holds_timestamps(table_of({"t": cells}), "t") == are


@pytest.mark.parametrize(
    ("numbers", "are_dates"),
    [
        ([1899, 2000], False),
        ([2000, 2201], False),
        ([19_999, 30_000], False),
        ([30_000, 80_001], False),
        ([189_912, 202_501], False),
        ([202_501, 220_101], False),
        ([18_991_231, 20_250_101], False),
        ([20_250_101, 22_010_101], False),
        ([190_000], False),
        ([220_013], False),
        ([19_000_100], False),
        ([22_001_232], False),
        ([3e8], True),
        ([2.2e9 - 1], True),
        ([1e13], True),
        ([1e16], True),
        ([1e19], True),
        ([1.1e16], False),
        ([1.1e19], False),
        ([2.9e11], False),
    ],
)
def test_a_column_of_numbers_holds_dates_only_if_all_are_in_range(numbers, are_dates):
    assert holds_dates(table_of({"t": numbers}), "t") == are_dates


def test_a_missing_time_of_day_is_midnight():
    assert same(
        days_in(["2025-03-16 06:00", "2025-03-16", None], reader=read_moments)
        - since_1970("2025-03-16"),
        [0.25, 0, np.nan],
    )


def test_days_of_any_month_come_back_from_their_timestamps():
    seconds = np.random.default_rng(0).integers(10**9, 2 * 10**9, 20)
    assert days_in(seconds).tolist() == (seconds // 86_400).tolist()
