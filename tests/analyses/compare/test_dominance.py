"""Where each ROC curve leads, on curves that can be drawn by hand."""

import numpy as np
import polars as pl
import pytest
from panel_support import binary, changes, controls_of, labelled, loans, rows_of, shown
from pytest import approx
from table_support import mentions, same

from modelacc_gui.analyses.compare.dominance import DOMINANCE


def crossing(**settings):
    """'fair' finds one positive at once and the other last. 'good' finds both at FPR 1/4."""
    frame = pl.DataFrame(
        {
            "y": [0, 1, 0, 0, 1, 0],
            "fair": [0.8, 0.9, 0.7, 0.6, 0.1, 0.5],
            "good": [0.9, 0.8, 0.3, 0.2, 0.7, 0.1],
        }
    )
    return binary(frame, model_a="fair", model_b="good", **settings)


def test_crossing_curves_each_have_their_stretch():
    panel = shown(DOMINANCE, crossing())
    assert "cross" in panel.answer
    assert rows_of(panel.behind) == [["fair", 0, 0.25], ["good", 0.25, 1]]
    assert mentions(panel.detail, "'fair'", 0.0, 0.25, "'good'", 0.25, 1.0)
    assert "cross" not in panel.detail


@pytest.mark.parametrize(("low", "high"), [(0.1, 0.5), (0.5, 0.1)])
def test_the_partial_area_is_over_the_chosen_rates(low, high):
    panel = shown(DOMINANCE, crossing(partial_low=low, partial_high=high))
    assert same([row[1:] for row in rows_of(panel.grids[0])], [[0.2, 0.5], [0.25, 0.625]])
    (shade,) = panel.plots[0].live
    assert same([shade.left, shade.right, shade.bottom, shade.top], [[0.1], [0.5], [0], [1]])


def test_the_hull_joins_the_best_points_of_both():
    hull = labelled(shown(DOMINANCE, crossing()).plots[0], "Convex hull")
    assert np.trapezoid(hull.y, hull.x) == approx(1 - 0.5 * 0.25 / 2)


def test_a_curve_that_is_never_below_has_no_stretches_in_words():
    panel = shown(DOMINANCE, binary(loans().with_columns(good=pl.col("y") * 0.9)))
    assert ("'good'" in panel.answer, panel.detail) == (True, "")


def test_a_lone_curve_is_compared_with_none():
    panel = shown(DOMINANCE, binary(models=("fair",)))
    assert (panel.answer, panel.behind) == ("", None)


@pytest.mark.parametrize(
    ("rounds", "on", "expected"),
    [
        (0, True, {"bands": True, "rounds": 1000}),
        (50, True, {"bands": True, "rounds": 50}),
        (0, False, {"bands": False}),
    ],
)
def test_bands_start_the_bootstrap(rounds, on, expected):
    assert changes(controls_of(DOMINANCE, crossing(rounds=rounds))["Bands"].change(on)) == expected
