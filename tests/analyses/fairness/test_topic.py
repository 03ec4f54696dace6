"""The fairness panel."""

import math

import numpy as np
import pytest
from panel_support import (
    binary,
    changes,
    chapters_of,
    controls_of,
    drawn,
    offered,
    rows_of,
    shown,
    spans,
    tick_names,
    with_groups,
)
from pytest import approx
from table_support import mentions, same

from modelacc_gui.analyses.fairness.topic import FAIRNESS, GROUP_RATIOS
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.views.marks import Points, Strokes

CELLS = {"few": (3, 3, 2, 10), "men": (90, 10, 40, 160), "women": (30, 50, 10, 90)}


def test_the_widest_disparity_is_the_answer():
    assert mentions(shown(FAIRNESS, with_groups(CELLS)).answer, "recall", "women", "0.42", " men")


def test_like_groups_name_none():
    assert "No group" in shown(FAIRNESS, with_groups({"a": CELLS["men"], "b": CELLS["men"]})).answer


def test_a_reference_rate_of_zero_is_told_as_shares():
    assert mentions(
        shown(FAIRNESS, with_groups({"old": (50, 0, 0, 400), "young": (30, 0, 100, 100)})).answer,
        "young",
        "old",
    )


def test_a_small_group_has_no_ratios():
    outcomes, errors = shown(FAIRNESS, with_groups(CELLS)).grids
    assert rows_of(outcomes)[2] == ["few", 18, approx(5 / 18), "too few"]
    assert rows_of(errors)[2][3::2] == ["too few"] * 3


def test_each_rate_stands_beside_its_ratio():
    outcomes, errors = shown(FAIRNESS, with_groups(CELLS)).grids
    men, women, _ = rows_of(outcomes)
    assert outcomes.columns[2:] == ("Flag rate", "Flag rate: ratio to men")
    assert men == ["men (reference)", 300, approx(130 / 300), 1]
    assert women == ["women", 180, approx(40 / 180), approx(40 / 180 / (130 / 300))]
    assert rows_of(errors)[1][2:4] == [0.1, 0.5]
    assert errors.essential == len(errors.columns)


def test_ratios_are_plotted_as_logarithms_between_the_four_fifths_lines():
    panel = shown(FAIRNESS, with_groups({key: CELLS[key] for key in ("men", "women")}))
    (plot,) = panel.plots
    cells = [cell for grid in panel.grids for cell in grid.rows[1][3::2]]
    points = [each for each in drawn(plot, Points) if len(each.x)]
    assert same(
        [(each.x[0], each.y[0]) for each in points],
        [(math.log(cell.value), n) for n, cell in enumerate(cells)],
    )
    assert same(
        [(each.x0[0], each.x1[0]) for each in drawn(plot, Strokes)],
        np.log([cell.interval for cell in cells]),
    )
    assert same([math.exp(rule.at) for rule in plot.marks], [1, 0.8, 1.25])
    assert all(rule.vertical for rule in plot.marks)
    assert {each.color for each in plot.live} == {"ink"}


def test_the_axis_is_the_same_on_both_sides_of_one():
    axis = shown(FAIRNESS, with_groups(CELLS)).plots[0].x
    places = [at for at, _ in axis.ticks]
    assert same(places, np.log(list(map(float, tick_names(axis)))))
    assert same(places, -np.array(places[::-1]))
    assert spans(axis, places[0], places[-1])


@pytest.mark.parametrize(("reference", "end"), [("a", 1 / 8), ("b", 8)])
def test_an_extreme_ratio_is_drawn_at_the_edge(reference, end):
    plot = shown(
        FAIRNESS, with_groups({"a": (99, 1, 0, 0), "b": (2, 88, 0, 0)}, reference=reference)
    ).plots[0]
    assert drawn(plot, Points)[0].x[0] == approx(math.log(end))


def test_each_group_has_its_own_lane():
    plot = shown(FAIRNESS, with_groups(dict.fromkeys("abcd", CELLS["women"]))).plots[0]
    lanes = (
        np.reshape([each.y0[0] for each in drawn(plot, Strokes)], (4, 3)) - np.arange(4)[:, None]
    )
    assert same(lanes, np.tile([-lanes[0, 2], 0, lanes[0, 2]], (4, 1)))
    assert 0.1 < lanes[0, 2] < 0.4
    assert [(each.label, each.color) for each in plot.legend[1:]] == [("b", 0), ("c", 1), ("d", 2)]


@pytest.mark.parametrize(("groups", "rows", "plotted"), [(1, 1, 0), (30, 30, 6), (31, 30, 6)])
def test_only_the_largest_groups_are_shown(groups, rows, plotted):
    panel = shown(FAIRNESS, with_groups({f"g{n}": (1, 1, 1, 1) for n in range(groups)}))
    assert len(panel.grids[0].rows) == rows
    assert sum(len(plot.legend) - 1 for plot in panel.plots) == plotted
    assert ("largest" in panel.footnote) == (groups > rows)


def test_new_groups_forget_the_reference():
    controls = controls_of(FAIRNESS, with_groups(CELLS))
    assert changes(controls["Groups"].change("w")) == {"fairness": "w", "reference": None}
    assert offered(controls["Reference"]) == ["men", "women", "few"]


def test_the_json_says_which_ratios_rest_on_too_few():
    _, women, few = GROUP_RATIOS.model_json(Asker(), with_groups(CELLS), "fair")["fairness"]
    assert [women[key] for key in ("group", "rows", "is_reference", "fpr_ratio", "too_few")] == [
        "women",
        180,
        False,
        0.5,
        [],
    ]
    assert len(few["too_few"]) == 4


def test_nothing_is_reported_until_groups_are_chosen():
    assert GROUP_RATIOS.model_json(Asker(), binary(), "fair") == {"fairness": []}
    assert GROUP_RATIOS.chapters(binary()) == []
    assert chapters_of(GROUP_RATIOS, with_groups(CELLS))["fairness"].for_each_model
