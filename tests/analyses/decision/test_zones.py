"""Pass, review and flag, on ten rows that can be counted by hand."""

import math
import sys

import polars as pl
import pytest
from panel_support import (
    binary,
    changes,
    column_of,
    controls_of,
    cut_at,
    regression,
    rows_of,
    shown,
)
from pytest import approx
from table_support import mentions

from modelacc_gui.analyses.decision.zones import ZONES, zones_json
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Selection

ROWS = pl.DataFrame(
    {
        "y": [1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 0, 0],
        "fair": [0.9, 0.1, 0.3, 0.7, 0.2, 0.15, 0.5, 0.45, 0.8, 0.05, 0.65, 0.25],
        "good": [0.5] * 12,
    }
)


def queue(**settings):
    usual = {
        "cuts": cut_at(0.65),
        "review_from": {"fair": 0.3},
        "cost_fn": 10.0,
        "cost_fp": 3.0,
        "cost_review": 0.555,
    }
    return binary(ROWS, **usual | settings)


def test_only_the_misses_below_the_queue_cost_anything():
    assert zones_json(Asker(), queue(), "fair")["zones"] == [
        {"name": "pass", "rows": 5, "positives": 1, "cost": 10},
        {"name": "review", "rows": 3, "positives": 2, "cost": approx(1.665)},
        {"name": "flag", "rows": 4, "positives": 2, "cost": 6},
    ]


def test_the_grid_gives_each_zones_shares():
    grid = shown(ZONES, queue(cost_review=0.554)).grids[0]
    assert rows_of(grid) == [
        ["Pass", 5, 5 / 12, 1, 0.2, 10],
        ["Review", 3, 0.25, 2, 2 / 3, 1.66],
        ["Flag", 4, 1 / 3, 2, 0.5, 6],
    ]
    assert grid.essential == len(grid.columns)


def test_the_answer_sets_what_is_found_against_what_passes():
    assert mentions(shown(ZONES, queue()).answer, "25%", 2, 1)


def test_without_a_queue_no_row_is_reviewed():
    panel = shown(ZONES, queue(review_from={}))
    assert column_of(panel.grids[0], "Rows") == [8, 0, 4]
    assert "No row" in panel.answer


@pytest.mark.parametrize("make", [binary, regression])
def test_without_a_queue_the_json_has_no_zones(make):
    assert zones_json(Asker(), make(), make().model) == {"zones": []}


def test_a_click_on_a_zone_selects_its_scores():
    actions = shown(ZONES, queue()).grids[0].actions
    assert [changes(each)["selection"].scores for each in actions] == [
        (None, 0.3),
        (0.3, 0.65),
        (0.65, None),
    ]


@pytest.mark.parametrize(("scores", "current"), [((0.3, 0.65), 1), ((0.1, 0.2), None)])
def test_the_selected_zone_is_marked(scores, current):
    assert (
        shown(ZONES, queue(selection=Selection("between", scores=scores))).grids[0].current
        == current
    )


@pytest.mark.parametrize(("threshold", "sign"), [("inf", 1), ("-inf", -1)])
def test_an_infinite_end_is_selected_as_a_finite_one(threshold, sign):
    action = shown(ZONES, queue(cuts=cut_at(threshold), review_from={})).grids[0].actions[2]
    assert changes(action)["selection"].scores == (sign * sys.float_info.max, None)


def test_the_queue_is_shaded_between_its_two_lines():
    shade, start, end = shown(ZONES, queue()).plots[0].live
    assert (shade.left[0], shade.right[0]) == (start.at, end.at) == (0.3, 0.65)
    assert start.vertical and end.vertical


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        (0.45, {"review_from": {"good": 0.1, "fair": 0.45}}),
        (0.2, {"review_from": {"good": 0.1, "fair": 0.2}}),
        (0.5, {"cuts": cut_at(0.5)}),
    ],
)
def test_a_drag_moves_the_nearer_line(at, expected):
    plot = shown(ZONES, queue(review_from={"fair": 0.3, "good": 0.1})).plots[0]
    assert changes(plot.on_drag(at, 0)) == expected


def test_the_first_drag_starts_a_queue_no_higher_than_the_threshold():
    plot = shown(ZONES, queue(review_from={})).plots[0]
    assert changes(plot.on_click(0.9, 0)) == {"review_from": {"fair": 0.65}}


@pytest.mark.parametrize("typed", [None, math.inf])
def test_an_empty_field_ends_only_this_models_queue(typed):
    control = controls_of(ZONES, queue(review_from={"fair": 0.3, "good": 0.1}, model="good"))[
        "Review from"
    ]
    assert control.value == 0.1
    assert changes(control.change(typed)) == {"review_from": {"fair": 0.3}}


def test_a_queue_may_start_at_a_score_of_either_sign():
    control = controls_of(ZONES, queue())["Review from"]
    assert control.low < -1e9 < 1e9 < control.high
