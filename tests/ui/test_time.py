"""Periods and forecasts, by clicks."""

import polars as pl
from support import SAMPLES

from modelacc_gui import evaluate_file


def test_a_dragged_range_of_periods_restricts_every_dock_and_is_saved(app, tmp_path):
    churn = pl.read_csv(SAMPLES / "monthly_churn.csv", try_parse_dates=True)
    app.open(SAMPLES / "monthly_churn.csv")
    app.go_to("Time")
    assert "The scores alone suggest" in app.dock("timeline").panel.footnote
    app.choose("by", "quarter")
    app.drag("timeline", (0.8, 0.76), (2.2, 0.78))
    middle = churn.filter(pl.col("date").dt.quarter().is_in([2, 3])).drop_nulls("outcome")
    app.click("Show rows")
    assert app.table.model().rowCount() == len(middle)

    app.go_to("Threshold")
    assert sum(app.count(cell) for cell in ("(TP)", "(FP)", "(FN)", "(TN)")) == len(middle)
    app.save_as(tmp_path / "r.modelacc")
    periods = evaluate_file(tmp_path / "r.modelacc")["periods"]
    assert [each["period"] for each in periods] == ["2025-Q2", "2025-Q3"]


def test_a_backtest_shows_the_chosen_series(app):
    app.open(SAMPLES / "demand_backtest.csv")
    app.go_to("Time", "Forecast")
    app.choose("Series", "store_2")
    assert "store_2" in app.dock("series").panel.answer
    assert "80% interval" in app.dock("intervals").panel.answer


def test_a_period_with_hardly_any_truth_has_no_share_of_positives(app):
    app.open(SAMPLES / "monthly_churn.csv")
    app.go_to("Time")
    shares = [row[2].text for row in app.dock("timeline").panel.grids[0].rows]
    assert [each.endswith("%") for each in shares] == [True] * 11 + [False]
