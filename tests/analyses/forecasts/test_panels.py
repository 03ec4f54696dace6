"""Forecasts, on eight rows that can be worked by hand."""

import numpy as np
import polars as pl
from panel_support import (
    backtest_rows,
    changes,
    controls_of,
    drawn,
    forecasts,
    holding,
    labelled,
    offered,
    prices,
    rows_of,
    shown,
    spans,
    tick_names,
    words,
)
from pytest import approx
from sklearn import metrics as sk
from table_support import built, mentions, predicted, same

from modelacc_gui.analyses.forecasts.panels import HORIZONS, INTERVALS, SERIES, WORST_SERIES
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.views.marks import Band


def test_a_series_is_drawn_with_its_latest_forecasts():
    panel = shown(SERIES, forecasts(series="b"))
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
    assert same(drawn(shown(SERIES, forecasts(frame, series="b")).plots[0], Band)[0].high, [31, 45])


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
    assert (control.value, offered(control)) == (None, [None, "a", "b"])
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


def test_the_answer_runs_from_the_first_horizon_to_the_last():
    frame = pl.DataFrame(
        {
            "day": [3, 5, 2, 4],
            "made": [1] * 4,
            "y": [0.0] * 4,
            "far": [2.5, 7.5, 1.5, 3.5],
            "near": [0.0] * 4,
        }
    )
    answer = shown(HORIZONS, forecasts(frame, ["time", "cutoff"], has_limits=False)).answer
    assert mentions(answer, 1.5, 1, 7.5, 4)


def test_of_several_intervals_the_widest_is_shown():
    shares = (0.05, 0.1, 0.25, 0.75, 0.9, 0.95)
    frame = backtest_rows().with_columns(
        **{f"q{share}": pl.col("far") + 20 * (share - 0.5) for share in shares}
    )
    model = ModelColumns(
        "far", prediction="far", quantiles=tuple((share, f"q{share}") for share in shares)
    )
    review = holding(
        built(frame, "regression", (model,), time="day", series="shop", cutoff="made"), series="a"
    )
    assert [band.label for band in drawn(shown(SERIES, review).plots[0], Band)] == ["90% interval"]
    assert mentions(shown(INTERVALS, review).answer, " 90%", "88%")


def test_a_long_series_has_a_dozen_ticks_from_end_to_end():
    frame = prices(45).with_columns(day=np.datetime64("2025-03-01") + np.arange(45))
    names = tick_names(shown(SERIES, forecasts(frame, ["time"], has_limits=False)).plots[0].x)
    assert (len(names), names[0], names[-1]) == (12, "2025-03-01", "2025-04-14")


def test_no_column_of_the_intervals_gives_way():
    assert all(grid.essential == len(grid.columns) for grid in shown(INTERVALS, forecasts()).grids)


def test_all_series_are_added_up_by_their_counts():
    frame = backtest_rows().with_columns(n=pl.col("shop").replace_strict({"a": 3, "b": 1}))
    panel = shown(
        SERIES,
        holding(
            built(
                frame,
                "regression",
                predicted("far"),
                time="day",
                series="shop",
                cutoff="made",
                count="n",
            )
        ),
    )
    assert same([mark.y for mark in panel.plots[0].marks], [[55, 56, 69], [54, 50, 86]])
    assert mentions(words(panel), "total", 8.0, "the series")


def test_one_series_is_drawn_as_it_is_but_missed_by_its_counts():
    frame = backtest_rows().with_columns(n=pl.col("day").dt.day())
    data = built(
        frame, "regression", predicted("far"), time="day", series="shop", cutoff="made", count="n"
    )
    panel = shown(SERIES, holding(data, series="b"))
    assert same(panel.plots[0].marks[-1].y, [30, 20, 50])
    assert mentions(panel.answer, (2 * 2 + 3 * 6 + 4 * 8) / 9)
    assert panel.detail == ""
