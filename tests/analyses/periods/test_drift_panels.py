"""Drift against a reference period."""

import numpy as np
import polars as pl
import pytest
from panel_support import (
    by_month,
    column_of,
    controls_of,
    dated,
    day_number,
    decile_counts,
    holding,
    in_month,
    loans,
    prices,
    psi_of,
    regression,
    rows_of,
    shown,
    spans,
    tick_names,
    with_new_rows,
)
from pytest import approx
from table_support import built, mentions, predicted, same, table_of

from modelacc_gui.analyses.periods.drift_panels import DRIFT, NEW_ROWS
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition


def counts(frame):
    january = in_month(frame, 1)["fair"].to_numpy()
    return [decile_counts(january, in_month(frame, month)["fair"]) for month in (1, 3)]


def test_the_last_month_is_set_against_the_first():
    frame = by_month(shift=1.0)
    panel = shown(DRIFT, dated(frame))
    before, after = panel.plots[0].marks
    shares = [each / each.sum() for each in counts(frame)]
    assert same([before.top, after.top], shares)
    assert (before.label, after.label) == ("2025-01", "2025-03")
    assert mentions(panel.answer, "2025-01", "2025-03", "a lot", psi_of(*counts(frame)))
    assert spans(panel.plots[0].y, 0, np.max(shares))


def test_each_pair_of_bars_lies_between_its_deciles():
    plot = shown(DRIFT, dated()).plots[0]
    before, after = plot.marks
    x = np.arange(10)
    edges = np.quantile(
        in_month(by_month(), 1)["fair"].to_numpy(), x[1:] / 10, method="inverted_cdf"
    )
    assert plot.x.ticks == tuple((n + 0.5, f"{edge:.3g}") for n, edge in enumerate(edges))
    assert (plot.x.low, plot.x.high) == (-0.5, 9.5)
    assert same(
        [before.right, after.left, (before.left + after.right) / 2, before.bottom, after.bottom],
        [x, x, x, 0 * x, 0 * x],
    )
    assert 0 < after.right[0] < 0.5


@pytest.mark.parametrize(
    ("north", "word"), [(64, "hardly moved"), (67, "moved"), (73, "moved"), (75, "moved a lot")]
)
def test_a_columns_move_is_worded_by_its_psi(north, word):
    regions = np.repeat(["n", "s", "n", "s"], [50, 50, north, 100 - north])
    frame = loans(200).select(
        "y",
        "fair",
        "good",
        region=pl.Series(regions),
        day=pl.Series(np.repeat(["2025-01-05", "2025-02-05"], 100)),
    )
    assert rows_of(shown(DRIFT, dated(frame)).grids[0]) == [
        ["region", approx(psi_of([50, 50], [north, 100 - north])), word]
    ]


def test_any_two_periods_can_be_compared():
    review = dated(reference_period="2025-03", drift_period="2025-02")
    assert [control.value for control in DRIFT.controls(Asker(), review)] == ["2025-03", "2025-02"]


def test_a_filter_on_time_does_not_hide_the_other_periods():
    review = dated(filters=(Condition("day", low=day_number("2025-03-01"), is_date=True),))
    assert "2025-01" in shown(DRIFT, review).answer
    assert len(controls_of(DRIFT, review)["Reference"].options) == 3


def test_new_rows_are_set_against_all_earlier_ones():
    old, new = by_month(), by_month(60, shift=3.0)
    panel = shown(NEW_ROWS, with_new_rows(new))
    before, after = (decile_counts(old["fair"].to_numpy(), each["fair"]) for each in (old, new))
    rates = [f"{(each['fair'] >= 0.5).mean():.1%}" for each in (new, old)]
    assert mentions(panel.answer, 60, psi_of(before, after), *rates)
    assert same([mark.top for mark in panel.plots[0].marks], [before / 300, after / 60])


def test_new_rows_like_the_old_are_estimated_near_what_was_measured():
    estimates = shown(NEW_ROWS, with_new_rows(by_month())).grids[0]
    assert column_of(estimates, "Metric")[:2] == ["Precision", "Recall"]
    assert "Flag rate" not in column_of(estimates, "Metric")
    assert same(
        column_of(estimates, "Estimated now"), column_of(estimates, "Measured before"), abs=0.04
    )


def test_labels_drift_class_by_class():
    columns = {
        "y": list("abcab"),
        "m": list("aaccb"),
        "day": ["2025-01-09"] * 3 + ["2025-02-09"] * 2,
    }
    plot = shown(DRIFT, holding(built(columns, "multiclass", predicted("m"), time="day"))).plots[0]
    assert (tick_names(plot.x), plot.x.flipped) == (list("abc"), False)


def test_a_dozen_columns_at_most_are_listed():
    frame = by_month(60).with_columns(**dict.fromkeys("abcdefghijkl", "region"))
    assert len(shown(DRIFT, dated(frame)).grids[0].rows) == 12


def test_a_regressions_new_rows_have_only_their_drift():
    table = replace(table_of(prices()), later=table_of(prices(40, 1).drop("y")))
    panel = shown(NEW_ROWS, regression(table))
    assert ("flags" in panel.answer, [grid.columns[0] for grid in panel.grids]) == (
        False,
        ["Column"],
    )
