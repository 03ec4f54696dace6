"""The leaderboard, one pair in detail, and all pairs."""

import pytest
from panel_support import (
    binary,
    changes,
    column_of,
    controls_of,
    drawn,
    loans,
    regression,
    right_and_wrong,
    rows_of,
    shown,
    spans,
    tick_names,
)
from pytest import approx
from sklearn import metrics as sk
from table_support import mentions

from modelacc_gui.analyses.compare.panels import ALL_PAIRS, LEADERBOARD, PAIR
from modelacc_gui.views.marks import Points

AUC = {name: sk.roc_auc_score(loans()["y"], loans()[name]) for name in ("fair", "good", "poor")}


def three(**settings):
    return binary(models=tuple(AUC), **settings)


def test_the_leaderboard_runs_from_the_best_to_no_model():
    panel = shown(LEADERBOARD, three())
    (grid,) = panel.grids
    assert [row[:2] for row in rows_of(grid)] == [
        *([name, approx(AUC[name])] for name in ("good", "fair", "poor")),
        ["no model", 0.5],
    ]
    assert grid.current == 1
    assert "'good'" in panel.answer


def test_only_the_deciding_metric_shows_its_interval():
    row = shown(LEADERBOARD, three(metric="recall")).grids[0].rows[0]
    assert [n for n, cell in enumerate(row) if "(" in cell.text] == [1]


def test_a_lone_model_is_not_called_the_best():
    assert shown(LEADERBOARD, binary(models=("fair",))).answer == ""


def test_a_click_puts_a_model_on_show():
    actions = shown(LEADERBOARD, binary()).grids[0].actions
    assert list(map(changes, actions)) == [
        {"model": "good", "model_b": "good"},
        {"model": "fair", "model_b": "fair"},
        {},
    ]


@pytest.mark.parametrize("miss", [1.0, 5.0])
def test_cost_comes_forward_once_it_is_set(miss):
    review = binary(cost_fn=miss)
    cost = review.metric("cost").label
    assert (shown(LEADERBOARD, review).grids[0].columns[2] == cost) == (miss == 5)
    assert [tick_names(plot.y) for plot in shown(PAIR, review).plots[1:]] == (
        [[cost]] if miss == 5 else []
    )


@pytest.mark.parametrize("rounds", [0, 50])
def test_the_bootstrap_is_offered_until_it_runs(rounds):
    controls = controls_of(LEADERBOARD, binary(rounds=rounds))
    assert ("Run the bootstrap" in controls) == (rounds == 0)
    assert [label for label in controls if controls[label].is_rare] == ["Bootstrap rounds", "Seed"]
    assert controls["Decide by"].value == "roc_auc"


@pytest.mark.parametrize(("a", "b"), [("fair", "good"), ("good", "fair")])
def test_a_sure_gap_takes_the_winners_colour(a, b):
    plot = shown(PAIR, binary(model_a=a, model_b=b)).plots[0]
    place = tick_names(plot.y).index("ROC AUC")
    point = drawn(plot, Points)[place]
    assert (point.x[0], point.y[0], point.color, point.hollow) == (
        approx(AUC[b] - AUC[a]),
        place,
        1,
        False,
    )
    assert plot.x.label.startswith(f"{b} minus {a}")
    assert mentions(plot.readout(0, place + 0.2), "ROC AUC", AUC[b] - AUC[a])


def test_an_untested_gap_is_hollow():
    point = drawn(shown(PAIR, binary()).plots[0], Points)[-1]
    assert (point.color, point.hollow) == ("muted", True)


def test_gaps_are_set_against_zero():
    plot = shown(PAIR, regression()).plots[0]
    zero, whisker, _ = plot.marks
    assert (zero.at, zero.vertical) == (0, True)
    assert spans(plot.x, whisker.x0[0], 0)


def test_the_grid_behind_signs_each_gap():
    grid = shown(PAIR, binary()).behind
    assert (
        next(row[1].short for row in grid.rows if row[0].text == "ROC AUC")
        == f"{AUC['good'] - AUC['fair']:+.3f}"
    )


def test_listed_metrics_share_a_plot_only_if_they_share_its_scale():
    review = binary(listed_metrics=("f1", "log_loss", "recall", "cost", "calibration_slope"))
    first, *others = [tick_names(plot.y) for plot in shown(PAIR, review).plots]
    assert (first[-1], first.count("Recall")) == ("F1", 1)
    assert others == [[review.metric(key).label] for key in ("log_loss", "cost")]


def test_the_footnote_counts_the_rows_that_turn():
    assert mentions(shown(PAIR, right_and_wrong()).footnote, "'b'", 20, 5, "McNemar")
    assert mentions(shown(PAIR, regression()).footnote, "'near'", "nearer")


@pytest.mark.parametrize(
    ("side", "name", "pair"),
    [
        ("A", "poor", ("poor", "good")),
        ("A", "good", ("good", "fair")),
        ("B", "poor", ("fair", "poor")),
        ("B", "fair", ("good", "fair")),
    ],
)
def test_choosing_the_other_sides_model_swaps_them(side, name, pair):
    change = changes(controls_of(PAIR, three())[side].change(name))
    assert (change["model_a"], change["model_b"]) == pair


def test_every_pair_names_its_winner():
    (grid,) = shown(ALL_PAIRS, three(model_a="poor", model_b="fair")).grids
    pairs = [("fair", "good"), ("fair", "poor"), ("good", "poor")]
    assert [row[:3] for row in rows_of(grid)] == [[a, b, approx(AUC[b] - AUC[a])] for a, b in pairs]
    assert column_of(grid, "Better") == ["good", "fair", "good"]
    assert grid.rows[0][2].text == f"{AUC['good'] - AUC['fair']:+.3f}"
    assert changes(grid.actions[grid.current]) == {"model_a": "fair", "model_b": "poor"}
