"""A metric by period, against scikit-learn's on each month's rows."""

import numpy as np
import polars as pl
import pytest
from loan_books import BOOK, loan_book, validating
from panel_support import (
    arrays,
    binary,
    by_month,
    changes,
    column_of,
    cut_at,
    dated,
    day_number,
    drawn,
    in_month,
    labelled,
    offered,
    rows_of,
    shown,
    words,
)
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.periods.timeline import TIMELINE
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.views.marks import Bars, Line


def aucs(frame, model="fair", months=(1, 2, 3)):
    return [
        sk.roc_auc_score(*arrays(in_month(frame.drop_nulls(), month), "y", model))
        for month in months
    ]


def between(start, end, **others):
    return Condition(
        "day", low=start and day_number(start), high=end and day_number(end), is_date=True, **others
    )


def test_each_model_has_a_figure_in_each_month():
    panel = shown(TIMELINE, dated())
    fair, good = (labelled(panel.plots[0], name) for name in ("fair", "good"))
    assert same([fair.y, good.y], [aucs(by_month()), aucs(by_month(), "good")])
    assert panel.grids[0].columns == (
        "Period",
        "Labelled rows",
        "Share positive",
        "fair",
        "good",
        "PSI against 2025-01",
    )
    assert rows_of(panel.grids[0])[0][3:] == [fair.y[0], good.y[0], 0]
    assert mentions(panel.answer, fair.y[0], "2025-01", fair.y[2], "2025-03")
    assert (panel.footnote, "stimate" in words(panel), panel.plots[0].x.flipped) == (
        "",
        False,
        False,
    )


def test_models_stand_side_by_side_in_a_month():
    frame = by_month().with_columns(third="good")
    plot = shown(
        TIMELINE, binary(frame, ("fair", "good", "third"), {"time": "day"}, period="month")
    ).plots[0]
    left, middle, right = (line.x - np.arange(3) for line in drawn(plot, Line))
    assert same([middle, left + right], np.zeros((2, 3)))
    assert 0.05 < right[0] < 0.35


def test_the_table_counts_each_months_rows():
    frame = by_month(late=30)
    (grid,) = shown(TIMELINE, dated(frame)).grids
    assert column_of(grid, "Labelled rows") == [150, 50, 70]
    assert column_of(grid, "No truth") == [0, 0, 30]
    assert same(
        column_of(grid, "Share positive"), [in_month(frame, n)["y"].mean() for n in (1, 2, 3)]
    )
    assert changes(grid.actions[1]) == {"filters": (between("2025-02-01", "2025-03-01"),)}


@pytest.mark.parametrize(
    ("frame", "verdict"),
    [
        (BOOK, "pd got far worse in 2025-03."),
        (loan_book(4000).filter(pl.col("day").dt.month() != 3), "No lasting fall is shown."),
        (BOOK.head(150).filter(pl.col("day").dt.month() != 3), "These rows are too few"),
    ],
)
def test_the_page_leads_with_whether_the_model_got_worse(frame, verdict):
    assert shown(TIMELINE, validating(frame, period="month")).answer.startswith(verdict)


@pytest.mark.parametrize(("late", "is_drawn"), [(85, True), (90, True), (91, False), (100, False)])
def test_a_month_needs_a_tenth_of_its_truths(late, is_drawn):
    panel = shown(TIMELINE, dated(by_month(late=late), time_metric="accuracy"))
    assert np.isfinite(labelled(panel.plots[0], "fair").y[2]) == is_drawn
    assert panel.grids[0].rows[2][2].text.endswith("%") == is_drawn


@pytest.mark.parametrize(("late", "is_told"), [(30, False), (50, False), (51, True)])
def test_a_month_that_is_mostly_unlabelled_is_estimated(late, is_told):
    panel = shown(TIMELINE, dated(by_month(late=late)))
    points = labelled(panel.plots[0], "fair, estimated")
    assert mentions(panel.footnote, "suggest", points.y[2], "2025-03") == is_told
    assert rows_of(panel.grids[0])[2][-2:] == [points.y[2], late]
    assert points.hollow


def test_estimates_are_scored_on_the_labelled_months():
    panel = shown(TIMELINE, dated(by_month(late=50)))
    misses = abs(
        labelled(panel.plots[0], "fair, estimated").y[:2] - aucs(by_month(), months=(1, 2))
    )
    assert mentions(panel.footnote, 2, misses.mean(), misses.max())


def test_undated_rows_are_counted_below():
    frame = by_month().with_columns(pl.when(pl.int_range(300) >= 7).then("day").alias("day"))
    assert mentions(shown(TIMELINE, dated(frame)).footnote, 7)


def test_a_figure_that_no_month_has_is_said_to_be_undefined():
    assert "no value" in shown(TIMELINE, dated(time_metric="precision", cuts=cut_at(2.0))).answer


def test_a_brush_replaces_only_the_filter_on_time():
    east = Condition("region", ("east",))
    plot = shown(TIMELINE, dated(filters=(between("2025-01-01", "2025-02-01"), east))).plots[0]
    assert changes(plot.on_brush((0.7, 2.2, 0, 0))) == {
        "filters": (east, between("2025-02-01", "2025-04-01"))
    }


def test_a_click_on_the_chosen_month_shows_all_again():
    plot = shown(TIMELINE, dated(filters=(between("2025-02-01", "2025-03-01"),))).plots[0]
    assert changes(plot.on_click(1.2, 0)) == {"filters": ()}


@pytest.mark.parametrize(
    ("condition", "places"),
    [
        (between("2025-02-01", "2025-03-01"), [1]),
        (between("2025-02-01", None), [1, 2]),
        (between(None, "2025-01-15"), [0]),
        (between("2025-03-15", None), [2]),
        (between("2025-02-01", None, negated=True), []),
        (Condition("amount", low=1.0), []),
    ],
)
def test_the_filtered_months_are_shaded(condition, places):
    plot = shown(TIMELINE, dated(filters=(condition,))).plots[0]
    assert [(each.left[0], each.right[0]) for each in drawn(plot, Bars)] == [
        (n - 0.5, n + 0.5) for n in places
    ]


def test_the_unit_that_was_picked_is_on_show():
    metric, unit = TIMELINE.controls(Asker(), dated(period=None, metric="f1"))
    assert (metric.value, unit.value) == ("f1", "month")
    assert "flag_rate" in offered(metric)


def test_of_many_models_only_the_chosen_one_is_essential_to_the_table():
    frame = BOOK.with_columns(third=pl.col("pd") ** 2, fourth=pl.col("rival") ** 2)
    review = validating(frame, score=["pd", "rival", "third", "fourth"], period="month")
    (grid,) = shown(TIMELINE, review.changed(ViewSettings.model.to("third"))).grids
    assert grid.columns[3] == "third"
    assert grid.columns[grid.essential :] == ("pd", "rival", "fourth")
