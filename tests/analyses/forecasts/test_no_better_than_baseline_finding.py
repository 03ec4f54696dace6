"""Forecasts that lose to repeating the last value."""

import numpy as np
import polars as pl
import pytest
from findings import FIRST_DAY, checkup, found, times
from pytest import approx
from reviews import reviewing
from scipy import stats

from modelacc_gui.analyses.forecasts.baselines import along_time
from modelacc_gui.metrics.regression.naive import against_naive, naive_forecasts
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.review.questions.asking import Asker


def walks(random, error, days=140):
    """Three random walks whose steps have a deviation of 1, in no order."""
    which, day = np.divmod(np.arange(3 * days), days)
    actual = (50 * np.arange(1, 4)[:, None] + random.normal(size=(3, days)).cumsum(axis=1)).ravel()
    columns = {
        "unique_id": np.array(["b", "c", "a"])[which],
        "ds": FIRST_DAY + day,
        "y": actual,
        "forecast": actual + random.normal(0, error, len(day)),
    }
    order = random.permutation(len(day))
    return {name: own[order] for name, own in columns.items()}


def with_weekly_cutoffs(columns):
    day = (columns["ds"] - FIRST_DAY).astype(int)
    return columns | {"cutoff": columns["ds"] - day % 7 - 1}


def naive(columns, **options):
    return found("no-better-than-baseline", columns, **options)


def test_a_good_forecast_is_not_flagged():
    assert times(lambda random: naive(walks(random, 0.8)), 10) == 0


def test_a_poor_forecast_is_set_against_the_step_before():
    columns = walks(np.random.default_rng(3), 1.5)
    (finding,) = naive(columns)
    frame = pl.DataFrame(columns).sort("ds").with_columns(step=pl.col("y").diff().over("unique_id"))
    frame = frame.drop_nulls()
    own, plain = (
        ((each**2).mean()) ** 0.5 for each in (frame["y"] - frame["forecast"], frame["step"])
    )
    assert finding.severity == "caution"
    assert f"RMSE is {own:.3f}, against {plain:.3f} for the value one step" in finding.evidence


def test_a_backtest_is_set_against_what_its_cutoff_knew():
    assert naive(with_weekly_cutoffs(walks(np.random.default_rng(3), 1.5))) == []
    (finding,) = naive(with_weekly_cutoffs(walks(np.random.default_rng(3), 3.5)))
    assert finding.severity == "problem"
    assert "known at each cutoff" in finding.evidence


def test_a_column_that_tells_the_series_apart_is_found():
    columns = walks(np.random.default_rng(3), 1.5)
    renamed = {"town": columns["unique_id"], "date": columns["ds"], "actual": columns["y"]}
    assert len(naive(renamed | {"predicted": columns["forecast"]})) == 1


def test_rows_that_only_share_dates_are_no_series():
    columns = walks(np.random.default_rng(3), 1.5)
    del columns["unique_id"]
    assert "naive forecast" in checkup(columns).skipped


def test_a_filter_picks_the_series_that_is_judged():
    columns = walks(np.random.default_rng(3), 0.1)
    columns["forecast"] += 4 * (columns["unique_id"] == "c")
    assert naive(columns, where="unique_id=a") == []
    assert naive(columns, where="unique_id=c")[-1].title.endswith("repeating the last value")


def test_a_gap_that_could_be_chance_does_not_pass():
    columns = walks(np.random.default_rng(3), 0.1)
    columns["forecast"][5] += 28
    assert "naive forecast" in checkup(columns).undecided


def test_the_naive_forecast_keeps_to_its_series_and_its_cutoff():
    actual = np.array([30.0, 7, 10, 20, 9, 40])
    moments = np.array([3.0, 1, 1, 2, 3, 4])
    series = np.array([0, 1, 0, 0, 1, 0])
    plain = naive_forecasts(actual, moments, series, None)
    backtest = naive_forecasts(actual, moments, series, np.array([1.0, 0, 0, 1, 2, 2]))
    assert plain == approx([20, np.nan, np.nan, 10, 7, 30], nan_ok=True)
    assert backtest == approx([10, np.nan, np.nan, 10, 7, 20], nan_ok=True)


def test_the_gap_in_squared_error_has_a_one_sided_t_test():
    errors, plain = np.random.default_rng(3).uniform(-1, 1, (2, 80)) * [[1.3], [1]]
    expected = stats.ttest_rel(errors**2, plain**2, alternative="greater").pvalue
    assert against_naive(errors, plain, Sample(80)).p == approx(expected)


def test_heavy_tails_are_tested_by_the_absolute_error():
    errors, plain = np.random.default_rng(3).uniform(-1, 1, (2, 80)) * [[1.3], [1]]
    errors[4] = 40
    expected = stats.ttest_rel(np.abs(errors), np.abs(plain), alternative="greater").pvalue
    assert against_naive(errors, plain, Sample(80)).p == approx(expected)


@pytest.mark.parametrize(("factor", "count"), [(1.04, 0), (1.06, 1)])
def test_a_forecast_must_be_a_twentieth_worse(factor, count):
    steps = np.random.default_rng(3).choice([-1.0, 1.0], 300)
    columns = {"ds": FIRST_DAY + np.arange(300), "y": steps.cumsum()}
    assert len(naive(columns | {"forecast": columns["y"] - factor * steps})) == count


@pytest.mark.parametrize(
    ("series", "days", "units"), [(3, 9, [27]), (3, 10, [10]), (9, 40, [10]), (10, 40, [10, 10])]
)
def test_few_groups_give_way_to_blocks_of_time(series, days, units):
    which, day = np.divmod(np.arange(series * days), days)
    actual = np.random.default_rng(3).normal(size=len(day))
    columns = {"unique_id": which, "ds": FIRST_DAY + day, "y": actual, "forecast": actual + 1}
    data = reviewing(columns, group="unique_id" if series > 3 else "").data
    assert [each.units for each in along_time(Asker(), data).groupings] == units
