"""Planted weaknesses are found, with the figures of their rows."""

import numpy as np
import polars as pl
import pytest
from panel_support import binary, changes, column_of, loans, prices, regression, rows_of, shown
from pytest import approx
from table_support import mentions, same

from modelacc_gui.analyses.segments.results import weak_json
from modelacc_gui.analyses.segments.weak import _worse_figure, searched_columns, weak_segments
from modelacc_gui.analyses.segments.weak_panel import WEAK
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition
from modelacc_gui.tasks.scoring import rule_of
from modelacc_gui.tasks.task import Failures


def blind_in_the_east(**settings):
    frame = loans(600).select(
        "region", "y", "good", fair=pl.when(pl.col("region") == "east").then(0.01).otherwise("good")
    )
    return frame, binary(frame, ("good", "fair"), **settings)


def test_a_blind_region_is_listed_with_its_recall():
    frame, review = blind_in_the_east()
    elsewhere = (frame.filter(pl.col("region") != "east", y=1)["fair"] >= 0.5).mean()
    panel = shown(WEAK, review)
    row = rows_of(panel.grids[0])[0]
    assert (row[0], *row[2:7]) == (
        "fair",
        "weak",
        len(frame.filter(region="east")),
        "Recall",
        0,
        approx(elsewhere),
    )
    assert mentions(f"{panel.answer} {panel.detail}", "fair", "east", 0.0, elsewhere)
    assert changes(panel.grids[0].actions[0]) == {
        "filters": (Condition("region", ("east",)),),
        "model": "fair",
    }


@pytest.mark.parametrize("is_asked", [True, False])
def test_the_json_lists_them_when_asked(is_asked):
    found = weak_json(Asker(), blind_in_the_east(find_weak=is_asked)[1], "fair")["weak_segments"]
    assert [(each["where"], each["inside"]) for each in found[:1]] == (
        [({"region": "east"}, 0)] if is_asked else []
    )


def test_a_segment_below_the_fewest_rows_is_not_listed():
    assert shown(WEAK, blind_in_the_east(smallest_segment=500)[1]).grids == ()


def test_the_strongest_weakness_comes_first():
    frame = prices(900).select(
        "town", "y", "near", far=pl.col("near") + 9 * (pl.col("town") == "c")
    )
    frame = frame.with_columns(pl.col("near") - 1.0 * (pl.col("town") == "a"))
    assert column_of(shown(WEAK, regression(frame, ("near", "far"))).grids[0], "Model") == [
        "far",
        "near",
    ]


def test_a_weak_range_runs_over_neighbouring_bins():
    frame = prices(600).select("area", "y", far=pl.col("near") + 9 * (pl.col("area").rank() > 480))
    first, *_ = Asker()(weak_segments(rule_of(Asker(), regression(frame, ("far",)), "far"), 30))
    errors = (frame["far"] - frame["y"]).to_numpy()[frame["area"].arg_sort()]
    assert (first.rows, first.conditions[0].high) == (120, None)
    assert same([first.inside, first.outside], [errors[480:].mean(), errors[:480].mean()])


def test_columns_that_restate_the_result_are_not_searched():
    frame = prices().with_columns(abs_error="area", prediction="area", predicted_churn="area")
    assert searched_columns(Asker(), regression(frame).data)[:2] == ["town", "area"]
    assert not {"abs_error", "prediction"} & set(searched_columns(Asker(), regression(frame).data))


def test_its_controls_sit_behind_the_menu():
    assert [
        (each.value, each.is_rare) for each in WEAK.controls(Asker(), binary(smallest_segment=7))
    ] == [(False, True), (7, True)]


def worse(shown_, failed, strata=None, metric="mae", **sample):
    """Rows 0 to 2 are the segment, 3 to 5 ordinary, and 6 and 7 in a weaker segment."""
    rows = np.arange(9)
    failures = Failures(
        failed=np.array(failed, bool), shown=np.array(shown_), searches={}, strata=strata
    )
    return _worse_figure(
        failures, metric, (rows < 3) | (rows == 8), [rows < 8, rows < 6], Sample(9, **sample)
    )


@pytest.mark.parametrize(("weaker", "elsewhere"), [(3.0, 2.4), (30.0, 2)])
def test_a_weaker_segment_is_set_aside_only_if_it_hides_this_one(weaker, elsewhere):
    assert worse([4, 5, 9, 1, 2, 3, weaker, weaker, 99], [0] * 9) == ("mae", 6, approx(elsewhere))


def test_figures_of_a_segment_are_weighted():
    weights = np.array([1.0, 1, 2, 3, 1, 1, 0, 0, 1])
    assert worse([4.0, 6, 9, 1, 2, 5, 0, 0, 0], [0] * 9, importance=weights) == ("mae", 7, 2)


@pytest.mark.parametrize(
    ("failed", "figure"),
    [
        ([1, 1, 0, 0, 1, 0, 1, 1, 0], ("large_error_rate", 2 / 3, 1 / 3)),
        ([1, 0, 0, 0, 1, 0, 0, 0, 1], None),
        ([0, 0, 0, 0, 1, 0, 0, 0, 1], None),
    ],
)
def test_an_equal_mean_error_leaves_the_rate_of_large_ones(failed, figure):
    assert worse([2.0] * 9, failed) == figure


@pytest.mark.parametrize(
    ("failed", "figure"),
    [
        ([1, 0, 0, 0, 1, 1, 1, 1, 0], ("matched_accuracy", approx(2 / 3), 1)),
        ([0, 0, 0, 0, 1, 1, 1, 1, 1], None),
    ],
)
def test_accuracy_is_set_against_rows_of_the_same_classes(failed, figure):
    classes = np.array([0, 0, 2, 0, 1, 1, 0, 0, 0])
    assert worse(np.logical_not(failed), failed, classes, "accuracy") == figure


def test_the_usual_accuracy_follows_the_segments_mix_of_classes():
    failed = [1, 1, 0, 0, 1, 1, 1, 1, 0]
    found = worse(np.logical_not(failed), failed, np.array([0, 0, 1, 0, 1, 1, 0, 0, 1]), "accuracy")
    assert found == ("matched_accuracy", approx(1 / 3), approx(2 / 3))


def test_rows_with_no_weight_show_no_weakness():
    frame = blind_in_the_east()[0].drop("good").with_columns(w=(pl.col("region") != "east") * 0.5)
    assert shown(WEAK, binary(frame, ("fair",), {"weight": "w"})).grids == ()


def test_a_file_with_no_other_column_cannot_be_searched():
    with pytest.raises(Unavailable):
        shown(WEAK, regression(prices().drop("town", "area")))


def test_rows_of_little_weight_are_still_searched():
    frame = blind_in_the_east()[0].drop("good").with_columns(w=0.5)
    assert "east" in shown(WEAK, binary(frame, ("fair",), {"weight": "w"})).answer
