"""The naive and the seasonal naive forecast, against a search through each row's past."""

import datetime

import numpy as np
import polars as pl
import pytest
from panel_support import changes, column_of, shown
from pytest import approx
from reviews import reviewing
from table_support import mentions

from modelacc_gui.analyses.forecasts.naive_panels import AGAINST_NAIVE, SERIES_BIAS
from modelacc_gui.analyses.forecasts.topic import FORECASTS
from modelacc_gui.analyses.overview.gate import checked_requirements
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker

DAY = datetime.timedelta(days=1)
START = datetime.date(2025, 1, 6)


def sales():
    """Shuffled, with some days missing. Only shop and item together tell the series apart."""
    random = np.random.default_rng(0)
    rows = []
    for shop, item, level, lean in [(1, "tea", 20, 0), (1, "jam", 50, 9), (2, "tea", 90, -4)]:
        for step in range(45):
            actual = level + 8 * (step % 7) + random.normal()
            made = START + (step // 9 * 9 - 1) * DAY
            forecast = actual + lean + random.normal()
            rows.append((shop, item, START + step * DAY, made, actual, forecast))
    frame = pl.DataFrame(rows, ["shop", "item", "day", "made", "y", "net"], orient="row")
    return frame.sample(fraction=0.9, shuffle=True, seed=0).with_columns(
        w=1.0 + pl.int_range(pl.len()) % 3
    )


SALES = sales()
ACTUALS = {row[:3]: row[4] for row in SALES.rows()}


def naive(row, season, has_cutoffs):
    days = [row["day"] - season * back * DAY for back in range(1, 50 if has_cutoffs else 2)]
    keys = [
        (row["shop"], row["item"], day) for day in days if not has_cutoffs or day <= row["made"]
    ]
    return next((ACTUALS[key] for key in keys if key in ACTUALS), None)


def relative_mae(rows, season, has_cutoffs=False, weight=1):
    rivals = [naive(row, season, has_cutoffs) for row in rows.rows(named=True)]
    known = rows.with_columns(naive=pl.Series(rivals, dtype=float)).drop_nulls("naive")
    own, rival = known.select(((pl.col("net", "naive") - pl.col("y")).abs() * weight).sum()).row(0)
    return own / rival


def forecasting(**options):
    roles = {"truth": "y", "prediction": ["net"], "time": "day", "series": ["shop", "item"]}
    return reviewing(SALES, **roles | {"cutoff": "", "weight": ""} | options)


def found_in(review):
    return FORECASTS.model_json(Asker(), review, "net")


@pytest.mark.parametrize(("season", "cutoff"), [(7, ""), (2, ""), (1, "made"), (7, "made")])
def test_the_relative_mae_is_on_the_rows_that_have_a_naive_forecast(season, cutoff):
    found = found_in(forecasting(season=season, cutoff=cutoff))
    assert found["relative_mae"] == approx(relative_mae(SALES, season, bool(cutoff)))
    assert ("cutoff" in found["naive"][0]["assumes"]) == bool(cutoff)


def test_weights_weigh_both_errors():
    found = found_in(forecasting(season=7, weight="w"))
    assert found["relative_mae"] == approx(relative_mae(SALES, 7, weight=pl.col("w")))


def test_the_past_is_known_where_a_filter_hides_it():
    found = found_in(forecasting(season=7, where=["day>=2025-02-01"]))
    late = SALES.filter(pl.col("day").dt.month() == 2)
    assert found["relative_mae"] == approx(relative_mae(late, 7))


def test_each_horizon_has_its_own_relative_mae():
    horizons = FORECASTS.json(Asker(), forecasting(season=7, cutoff="made"))["horizons"]
    ahead = (pl.col("day") - pl.col("made")).dt.total_days()
    assert {each["horizon"]: each["models"][0]["relative_mae"] for each in horizons} == {
        n: approx(relative_mae(SALES.filter(ahead == n), 7, True)) for n in range(1, 10)
    }


def test_the_relative_mae_can_be_required_of_each_segment():
    options = {"require": ["Relative MAE < 1"], "require_each": "segment", "segment": ["item"]}
    (checked,) = checked_requirements(Asker(), forecasting(season=7, **options))
    assert {part.subset.name: part.value for part in checked.parts} == {
        item: approx(relative_mae(SALES.filter(item=item), 7)) for item in ("tea", "jam")
    }


def test_the_page_sets_the_model_against_both_naive_forecasts():
    panel = shown(AGAINST_NAIVE, forecasting(season=7))
    assert mentions(panel.answer, "more than the seasonal naive", "less than the naive")
    assert mentions(panel.footnote, "7 steps earlier", "shop and item")


def test_a_season_longer_than_the_series_has_no_naive_forecast():
    assert found_in(forecasting(season=60))["relative_mae"] is None
    with pytest.raises(Unavailable, match="earlier value"):
        shown(AGAINST_NAIVE, forecasting(season=60))


def test_the_most_biased_series_comes_first():
    bias = ((pl.col("net") - pl.col("y")).sum() / pl.col("y").sum()).alias("bias")
    expected = SALES.group_by("shop", "item").agg(bias).sort(-pl.col("bias").abs())["bias"]
    panel = shown(SERIES_BIAS, forecasting())
    assert column_of(panel.grids[0], "Bias") == approx(expected.to_list())
    assert mentions(panel.answer, "too high for 1", "jam", "too low for 2", "tea")
    assert changes(panel.grids[0].actions[0])["series"] == panel.grids[0].rows[0][0].text
