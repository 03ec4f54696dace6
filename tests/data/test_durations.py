from datetime import timedelta

import numpy as np
import pytest
from guessing import table_of

from modelacc_gui.data.durations import names_a_time, read_durations
from modelacc_gui.data.named_horizon import horizon_in
from modelacc_gui.errors import InputError

TABLE = table_of(
    {
        "entered": ["2020-02-27", "2019-12-31", "2021-05-01"],
        "left": ["2020-03-01", "2020-12-31", None],
        "age_in": [60.0, 41.5, 70.0],
        "age_out": [62.5, 41.5, 79.0],
        "stay": [timedelta(hours=36), None, timedelta(days=9)],
        "wrong": [4.0, -1.0, 2.0],
        "endless": [4.0, 1.0, np.inf],
    }
)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ((None, "entered", "left"), [3, 366, np.nan]),
        ((None, "age_in", "age_out"), [2.5, 0, 9]),
        (("stay", None, None), [1.5, np.nan, 9]),
    ],
)
def test_durations_are_read(columns, expected):
    np.testing.assert_array_equal(read_durations(TABLE, *columns), expected)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (("wrong", None, None), "row 2.*negative"),
        (("endless", None, None), "row 3.*infinite"),
        ((None, "age_out", "age_in"), "'age_in', row 1.*before 'age_out'"),
        ((None, "entered", "age_out"), "both hold dates"),
        ((None, "entered", None), "a start and an end"),
        (("stay", "entered", "left"), "either its duration"),
    ],
)
def test_impossible_durations_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        read_durations(TABLE, *columns)


@pytest.mark.parametrize(
    ("name", "expected"), [("predicted_days", True), ("survival_at_5_years", False), ("lp", False)]
)
def test_a_name_can_say_that_an_output_is_a_time(name, expected):
    assert names_a_time(name) == expected


@pytest.mark.parametrize(
    ("name", "unit", "expected"),
    [
        ("risk_5y", "month", 60),
        ("PD 12 months", "year", 1),
        ("churn_2wk", "day", 14),
        ("risk_0.5yr", "day", 182.62),
        ("risk_5y", "time", None),
        ("risk_1y_to_5y", "year", None),
        ("model_2more", "month", None),
    ],
)
def test_a_name_can_give_a_horizon(name, unit, expected):
    assert horizon_in(name, unit) == expected
