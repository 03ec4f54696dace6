"""A backtest's horizons and series."""

from datetime import date

import polars as pl
import pytest
from panel_support import backtest_rows, forecasts, regression

from modelacc_gui.analyses.forecasts.backtest import (
    SeriesError,
    by_horizon,
    one_series,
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
        SeriesError("a", rows=2, mae=3.6, wape=18 / 70, mean_error=-1.2),
    )


@pytest.mark.parametrize("roles", [["time"], ["cutoff"]])
def test_horizons_need_both_dates(roles):
    with pytest.raises(Unavailable, match="cutoff"):
        Asker()(by_horizon(rules_of(Asker(), forecasts(roles=roles))))


def test_a_row_with_no_date_is_not_followed():
    frame = backtest_rows().with_columns(pl.col("day").replace(date(2025, 3, 3), None))
    rows, _ = Asker()(one_series(forecasts(frame).scope, "a"))
    assert rows.quantities.tolist() == [8, 12]
