"""The terms of the error, on two points that can be worked by hand."""

import pytest
from panel_support import (
    changes,
    controls_of,
    labelled,
    repeated,
    rows_of,
    shown,
    spans,
    tick_names,
)
from table_support import mentions, same

from modelacc_gui.analyses.variance.panels import ERROR_TERMS, TERM_CURVES
from modelacc_gui.errors import Unavailable

# Their squared biases are 9, 1 and 0.25, and their variances 0.25, 1 and 4.
LEVELS = {10: [(-0.5, 1.5), (3.5, 5.5)], 1: [(3.5, 5.5), (4.5, 6.5)], 3: [(1.0, 3.0), (3.0, 5.0)]}


def test_the_terms_are_stacked_up_to_the_loss():
    plot = shown(ERROR_TERMS, repeated(LEVELS)).plots[0]
    bias, variance, loss = plot.marks
    assert same(
        [bias.bottom, bias.top, variance.bottom, variance.top, loss.y],
        [[0, 0, 0], *[[9, 1, 0.25]] * 2, *[[9.25, 2, 4.25]] * 2],
    )
    assert same((bias.left + bias.right) / 2, [0, 1, 2])
    assert (bias.left < bias.right).all() and (bias.right[:-1] < bias.left[1:]).all()
    assert bias.color != variance.color
    assert (tick_names(plot.x), plot.x.flipped) == (["1", "3", "10"], False)
    assert spans(plot.y, 0, 9.25)


def test_a_negative_term_hangs_below_zero():
    panel = shown(ERROR_TERMS, repeated(LEVELS, known_noise=2.0))
    noise, bias, variance, _ = panel.plots[0].marks
    assert same(
        [noise.top, bias.bottom, bias.top, variance.bottom],
        [[2, 2, 2], [2, -1, -1.75], [9, 0, 0], [9, 2, 2]],
    )
    assert spans(panel.plots[0].y, -1.75, 9.25)
    assert "negative" in panel.footnote


def test_noise_that_fits_raises_no_warning():
    assert shown(ERROR_TERMS, repeated(LEVELS, known_noise=0.25)).footnote == ""


@pytest.mark.parametrize(
    ("level", "term", "share", "loss"),
    [("10", "variance", "94.1%", 4.25), ("1", "bias² + noise", "97.3%", 9.25)],
)
def test_the_largest_term_of_the_level_on_show_is_named(level, term, share, loss):
    assert mentions(
        shown(ERROR_TERMS, repeated(LEVELS, round_group=level)).answer,
        "depth 3",
        f"depth {level},",
        term,
        share,
        loss,
    )


def test_a_lone_perfect_model_has_no_largest_term():
    answer = shown(ERROR_TERMS, repeated({"tree": [(1.0, 3.0)] * 2})).answer
    assert mentions(answer, "For tree", "zero")
    assert "least" not in answer


def test_the_grid_marks_the_least_loss():
    (grid,) = shown(ERROR_TERMS, repeated(LEVELS)).grids
    assert grid.columns == ("depth", "Loss", "Variance", "Bias² + noise")
    assert rows_of(grid) == [[1, 9.25, 0.25, 9], [3, 2, 1, 1], [10, 4.25, 4, 0.25]]
    assert changes(grid.actions[grid.current]) == {"round_group": "3"}


@pytest.mark.parametrize(("at", "level"), [(-3, "1"), (1.2, "3"), (7, "10")])
def test_a_click_looks_at_the_nearest_level(at, level):
    assert changes(shown(ERROR_TERMS, repeated(LEVELS)).plots[0].on_click(at, 0)) == {
        "round_group": level
    }


def test_classes_split_into_bias_with_net_variance():
    review = repeated({1: [("a", "a"), ("a", "a"), ("b", "a")]}, "zero-one", ("a", "b"))
    bias, variance, loss = shown(ERROR_TERMS, review).plots[0].marks
    assert same([bias.top, variance.top, loss.y], [[0.5], [2 / 3], [2 / 3]])
    assert list(controls_of(ERROR_TERMS, review)) == ["Look at"]


@pytest.mark.parametrize(("true_value", "is_asked"), [(None, True), ((1.5, 3.0), False)])
def test_noise_is_asked_for_unless_the_true_function_is_known(true_value, is_asked):
    assert (
        "Noise variance" in controls_of(ERROR_TERMS, repeated(LEVELS, true_value=true_value))
    ) == is_asked


def test_the_curves_mark_the_optimum():
    plot = shown(TERM_CURVES, repeated(LEVELS)).plots[0]
    *_, rule, optimum = plot.marks
    line = labelled(plot, "Variance")
    assert same([line.x, line.y], [[1, 3, 10], [0.25, 1, 4]])
    assert (rule.at, rule.vertical, optimum.x[0], optimum.y[0]) == (3, True, 3, 2)
    assert spans(plot.y, 0, 9.25)


@pytest.mark.parametrize("levels", [{1: LEVELS[1]}, {"a": LEVELS[1], "b": LEVELS[3]}])
def test_curves_need_two_numbered_levels(levels):
    with pytest.raises(Unavailable):
        shown(TERM_CURVES, repeated(levels))
