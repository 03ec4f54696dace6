"""A backtest's horizons and series."""

from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from panel_support import backtest_rows, forecasts, regression
from pytest import approx

from modelacc_gui import evaluate_file
from modelacc_gui.analyses.forecasts.backtest import (
    SeriesError,
    by_horizon,
    course_of,
    worst_series,
)
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.scoring import judged_model, rules_of


def test_a_series_error_is_weighted():
    frame = pl.DataFrame(
        {
            "shop": ["a", None, "a", "b"],
            "y": [-10.0, 5, 20, 7],
            "far": [-8.0, 99, 14, 0],
            "w": [3.0, 1, 2, 0],
        }
    )
    review = regression(frame, ("far",), {"series": "shop", "weight": "w"})
    assert Asker()(worst_series(judged_model(review, "far"))) == (
        SeriesError("a", rows=2, mae=3.6, wape=18 / 70, mean_error=-1.2, bias=-6 / 70),
    )


@pytest.mark.parametrize("roles", [["time"], ["cutoff"]])
def test_horizons_need_both_dates(roles):
    with pytest.raises(Unavailable, match="cutoff"):
        Asker()(by_horizon(rules_of(Asker(), forecasts(roles=roles))))


def test_a_row_with_no_date_is_not_followed():
    frame = backtest_rows().with_columns(pl.col("day").replace(date(2025, 3, 3), None))
    rows = Asker()(course_of(forecasts(frame).scope, "a")).rows
    assert sorted(rows.quantities) == [8, 12]


HOURS = pd.date_range("2025-01-06", periods=240, freq="h")

CALENDARS = {
    "business days": pd.bdate_range("2025-01-06", periods=30),
    "holidays": pd.bdate_range("2025-01-06", periods=32).delete([10, 17]),
    "sunday to thursday": pd.bdate_range(
        "2025-01-05", periods=30, freq="C", weekmask="Sun Mon Tue Wed Thu"
    ),
    "days": pd.date_range("2025-01-06", periods=30),
    "weeks": pd.date_range("2025-01-05", periods=30, freq="W"),
    "month starts": pd.date_range("2022-01-01", periods=30, freq="MS"),
    "month ends": pd.date_range("2022-01-01", periods=30, freq="BME"),
    "quarters": pd.date_range("2015-01-01", periods=30, freq="QE"),
    "hours": HOURS[:30],
    "opening hours": HOURS[(HOURS.hour >= 9) & (HOURS.hour < 16)][:30],
    "numbered": np.arange(30),
}


def backtest(calendar, cutoffs=range(24), horizon=5):
    """Each forecast misses by its number of steps ahead."""
    rows = [
        (series, calendar[cutoff + step], calendar[cutoff], 100.5 + 7 * (cutoff + step), step)
        for series in "ab"
        for cutoff in cutoffs
        for step in range(1, horizon + 1)
    ]
    frame = pd.DataFrame(rows, columns=["unique_id", "ds", "cutoff", "y", "NHITS"])
    return frame.assign(NHITS=frame.y + frame.NHITS)


def assert_horizons_are_the_misses(write, frame):
    result = evaluate_file(write(frame.sample(frac=1, random_state=0).to_csv(index=False)))
    found = {each["horizon"]: each["models"][0]["mae"] for each in result["horizons"]}
    assert found == approx({step: step for step in (frame.NHITS - frame.y).unique()})


@pytest.mark.parametrize("calendar", CALENDARS)
def test_horizons_are_steps_of_the_backtests_own_calendar(write, calendar):
    with_gaps = backtest(CALENDARS[calendar]).drop([0, 16, 47])
    assert_horizons_are_the_misses(write, with_gaps)


def test_monday_is_one_business_day_after_every_friday(write):
    frame = backtest(CALENDARS["business days"], cutoffs=[4, 9, 14], horizon=3)
    assert_horizons_are_the_misses(write, frame)


def test_a_day_missing_from_daily_data_is_still_a_step(write):
    frame = backtest(CALENDARS["days"])
    assert_horizons_are_the_misses(write, frame[frame.ds != "2025-01-15"])


def test_each_series_may_have_its_own_holidays(write):
    days = pd.bdate_range("2025-01-06", periods=32)
    one = backtest(days.delete([10, 17])).query("unique_id == 'a'")
    other = backtest(days.delete([5, 21])).query("unique_id == 'b'")
    assert_horizons_are_the_misses(write, pd.concat([one, other]))


@pytest.mark.parametrize(
    "suffixes",
    [
        ["df", "loc", "scale"],
        ["total_count", "logits"],
        ["mu-1", "std-1", "weight-1", "mu-2", "std-2", "weight-2"],
        ["total_count-1", "probs-1", "total_count-2", "probs-2"],
        ["lambda-1", "lambda-2"],
    ],
)
def test_a_distributions_parameters_are_no_models(write, suffixes):
    frame = backtest(CALENDARS["days"])
    frame["NHITS-large"] = frame.y + 2
    for place, suffix in enumerate(suffixes):
        frame[f"NHITS-{suffix}"] = frame.NHITS + place / 10
    result = evaluate_file(write(frame.to_csv(index=False)))
    assert {each["name"]: each["mae"] for each in result["models"]} == approx(
        {"NHITS": 3, "NHITS-large": 2}
    )
    assert not [text for text in result["warnings"] if f"NHITS-{suffixes[1]}" in text]
