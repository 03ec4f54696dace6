"""Dates as programs store them, and dates whose year has two digits."""

import datetime
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.data.dates import read_moments
from modelacc_gui.data.read.frames import read_array
from modelacc_gui.data.table import Table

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
