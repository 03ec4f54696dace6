import numpy as np
import pytest
from pytest import approx

from modelacc_gui.metrics.regression.horizons import steps_ahead


def days(*dates):
    return np.array(dates, "datetime64[m]").astype(float) / 1440


def horizons(windows, are_days=False, series=None):
    """Each window is a cutoff followed by its times. The rows are given in no order."""
    rows = np.array(
        [
            (time, cutoff, series[n] if series else 0)
            for n, (cutoff, *times) in enumerate(windows)
            for time in times
        ],
        float,
    )
    order = np.random.default_rng(0).permutation(len(rows))
    times, cutoffs, codes = rows[order].T
    return steps_ahead(times, cutoffs, codes.astype(int), are_days)[np.argsort(order)].tolist()


@pytest.mark.parametrize("step", [1, 7, 0.1])
def test_even_steps_are_counted_from_the_cutoff(step):
    assert horizons(3 + step * np.array([[0, 1, 2, 3], [2, 3, 4, 5]])) == [1, 2, 3] * 2


@pytest.mark.parametrize("step", [1, 7, 0.1])
def test_a_missing_row_moves_no_other(step):
    assert horizons([3 + step * np.array([0, 1, 2, 5])]) == [1, 2, 5]


def test_two_times_are_enough_for_a_step():
    assert horizons([[2, 11, 14]]) == [3, 4]


def test_a_cutoff_between_steps_counts_the_next_as_one():
    assert horizons([[1, 3, 6, 12]]) == [1, 2, 4]


def test_times_up_to_the_cutoff_are_not_ahead():
    assert list(map(str, horizons([[6, 3, 6, 9]]))) == ["-1.0", "0.0", "1.0"]


def test_uneven_times_are_counted_as_they_come():
    assert horizons([[0, 2, 5, 9.5], [5, 9.5, 20]]) == [1, 2, 3, 1, 2]


def test_one_time_is_one_step_ahead():
    assert horizons([[0, 9]]) == [1]


def test_months_are_steps_whatever_their_length():
    assert horizons([days("2023-12-31", "2024-01-31", "2024-02-29", "2024-05-31")], True) == [
        1,
        2,
        5,
    ]


def test_a_cutoff_within_the_first_month_leaves_that_month_ahead():
    assert horizons([days("2024-01-10", "2024-01-31", "2024-02-29", "2024-03-31")], True) == [
        1,
        2,
        3,
    ]


def test_a_time_at_its_cutoff_leaves_months_as_steps():
    assert horizons([days("2024-01-31", "2024-01-31", "2024-02-29", "2024-05-31")], True) == [
        0,
        1,
        4,
    ]


def test_a_weekend_is_no_step_among_business_days():
    assert horizons([days("2024-03-07", "2024-03-08", "2024-03-11", "2024-03-13")], True) == [
        1,
        2,
        4,
    ]


def test_a_weekend_is_two_steps_once_it_has_a_row():
    assert horizons([days("2024-03-07", "2024-03-08", "2024-03-09", "2024-03-11")], True) == [
        1,
        2,
        4,
    ]


def test_days_across_the_end_of_a_month_are_not_months():
    assert horizons([days("2024-05-31", "2024-06-01", "2024-06-02", "2024-07-01")], True) == [
        1,
        2,
        31,
    ]


def test_hours_are_steps():
    window = days("2024-03-07T22:00", "2024-03-07T23:00", "2024-03-08T00:00", "2024-03-08T03:00")
    assert horizons([window], True) == [1, 2, 5]


def test_a_holiday_of_all_series_is_no_step():
    assert horizons([[0, 1, 2], [2, 3, 5], [5, 6, 7]]) == [1, 2] * 3


def test_a_holiday_is_no_step_though_a_series_lacks_a_row():
    windows = [[0, 1, 2], [2, 3, 5], [0, 2], [2, 3, 5]]
    assert horizons(windows, series=[0, 0, 1, 1]) == [1, 2, 1, 2, 2, 1, 2]


def test_each_series_may_have_its_own_holidays():
    windows = [[0, 1, 2], [2, 3, 5], [0, 1, 3], [3, 4, 5], [0, 2, 3], [3, 4, 5]]
    assert horizons(windows, series=[0, 0, 1, 1, 2, 2]) == [1, 2] * 6


def test_a_row_without_a_time_or_a_cutoff_has_no_horizon():
    found = horizons([[0, 1, np.nan, 2], [np.nan, 3]])
    assert found == approx([1, np.nan, 2, np.nan], nan_ok=True)


def test_no_known_row_gives_no_horizon():
    assert np.isnan(horizons([[np.nan, 3, 4]])).tolist() == [True, True]
