"""Forecasts, on eight rows that can be worked by hand."""

import polars as pl
from panel_support import (
    backtest_rows,
    changes,
    controls_of,
    drawn,
    forecasts,
    labelled,
    offered,
    rows_of,
    shown,
    spans,
)
from pytest import approx
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.forecasts.panels import HORIZONS, INTERVALS, SERIES, WORST_SERIES
from modelacc_gui.views.marks import Band


def test_the_worst_series_is_drawn_with_its_latest_forecasts():
    panel = shown(SERIES, forecasts())
    band, far, near, actual = panel.plots[0].marks
    assert same(
        [actual.y, far.y, near.y, band.low, band.high],
        [[30, 20, 50], [28, 26, 42], [31, 21, 51], [26, 24, 40], [31, 29, 45]],
    )
    assert band.label == "80% interval"
    assert far.width > near.width
    assert mentions(panel.answer, "'far'", " b ", 16 / 3)
    assert spans(panel.plots[0].y, 20, 51)


def test_another_series_can_be_chosen():
    assert same(labelled(shown(SERIES, forecasts(series="a")).plots[0], "Actual").y, [8, 10, 12])


def test_a_missing_limit_leaves_a_gap_in_the_band():
    frame = backtest_rows().with_columns(pl.col("low").replace(24.0, None))
    assert same(drawn(shown(SERIES, forecasts(frame)).plots[0], Band)[0].high, [31, 45])


def test_days_are_ticked_as_dates():
    plot = shown(SERIES, forecasts()).plots[0]
    assert plot.x.ticks == tuple(
        zip(plot.marks[-1].x, ["2025-03-02", "2025-03-03", "2025-03-04"], strict=True)
    )


def test_steps_are_ticked_as_numbers():
    assert (
        shown(SERIES, forecasts(backtest_rows().with_columns(pl.col("day", "made").dt.day())))
        .plots[0]
        .x.ticks
        is None
    )


def test_the_series_are_offered_by_name():
    control = controls_of(SERIES, forecasts(series="gone"))["Series"]
    assert (control.value, offered(control)) == ("b", ["a", "b"])
    assert controls_of(SERIES, forecasts(roles=["time"])) == {}


def test_series_are_listed_worst_first():
    (grid,) = shown(WORST_SERIES, forecasts()).grids
    assert rows_of(grid) == [["b", 6.5, 26 / 120, 1.5, 4], ["a", 1.5, 0.15, 0, 4]]
    assert grid.rows[0][3].text == "+1.500"
    assert changes(grid.actions[1]) == {"series": "a"}


def test_error_is_measured_at_each_horizon():
    panel = shown(HORIZONS, forecasts())
    line = labelled(panel.plots[0], "far")
    assert same([line.x, line.y], [[1, 2], [2.25, 5.75]])
    assert rows_of(panel.behind) == [[1, 2.25, 1], [2, 5.75, 1]]
    assert mentions(panel.answer, 2.25, 1, 5.75, 2)
    assert spans(panel.plots[0].y, 0, 5.75)


def test_an_interval_covers_a_truth_on_its_limit():
    panel = shown(INTERVALS, forecasts())
    assert rows_of(panel.grids[0]) == [["far", approx(0.8), 5 / 8, 5]]
    assert mentions(panel.answer, " 80%", "'far'", "62%")


def test_each_quantile_has_scikit_learns_pinball_loss():
    frame = backtest_rows()
    expected = [
        ["far", share, approx(sk.mean_pinball_loss(frame["y"], frame[name], alpha=share))]
        for share, name in ((0.1, "low"), (0.9, "high"))
    ]
    assert rows_of(shown(INTERVALS, forecasts()).grids[1]) == expected
