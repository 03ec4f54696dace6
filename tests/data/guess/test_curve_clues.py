"""The weightiest clue that a table is a curve."""

from itertools import product

import numpy as np
import pytest
from guessing import columns_of

from modelacc_gui.data.guess.curve_clues import for_curves

A_CURVE = "scores by size or by epoch"
WITH_SETTINGS = "scores by epoch, or by a parameter"
SET_EPOCHS = "scores beside epochs that were set, and not counted"
FALLING = 1 / np.arange(2, 14)


def clue(columns):
    return max(for_curves(columns_of(columns)), default=(0, None))[1]


def grid(*levels):
    return dict(zip(("depth", "alpha"), zip(*product(*levels), strict=True), strict=False))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [(9, "a training history"), (10, "too long"), (12, "too long")],
)
def test_a_long_history_is_no_search_of_the_learning_rate(rows, expected):
    assert clue({"loss": FALLING[:rows], "val_loss": FALLING[:rows]}).startswith(expected)


@pytest.mark.parametrize(
    ("values", "is_a_history"),
    [
        ([0.1, 0.2, 0.3] * 4, False),
        (np.repeat([0.1, 0.2, 0.3], 4), True),
        (np.repeat([0.3, 0.2, 0.1], 4), True),
        (np.sin(np.arange(12)), True),
    ],
    ids=["goes round", "only rises", "only falls", "never comes again"],
)
def test_only_a_grid_rules_out_a_history(values, is_a_history):
    found = clue({"noise": values, "loss": FALLING, "val_loss": FALLING})
    assert (found is not None) == is_a_history


@pytest.mark.parametrize(
    ("epochs", "expected"),
    [
        (np.tile([1, 2, 3], 4), A_CURVE),
        ([1, 9, 4, 8, 3, 7, 2, 6, 5, 4, 9, 1], SET_EPOCHS),
        (np.tile([10, 20, 30], 4), SET_EPOCHS),
    ],
)
def test_epochs_that_were_set_are_few_or_in_no_order(epochs, expected):
    assert clue({"epoch": epochs, "val_loss": FALLING}) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"depth": 3}, A_CURVE),
        ({"depth": range(12)}, WITH_SETTINGS),
        ({"depth": range(12), "alpha": FALLING}, "each step has parameters of its own"),
    ],
)
def test_parameters_that_vary_weaken_a_curve_by_step(settings, expected):
    assert clue({"step": range(12), "val_loss": FALLING} | settings) == expected


@pytest.mark.parametrize(
    ("settings", "sizes", "is_a_by_product"),
    [
        (grid([1, 2], [1, 2, 3]), [60, 20, 30, 50, 10, 40], True),
        (grid([1, 2], [1, 2, 3]), [10, 20, 30, 40, 50, 60], False),
        ({"depth": [1, 2, 1, 2, 1, 2]}, [60, 20, 30, 50, 10, 40], False),
        ({"depth": [1, 2] * 3, "alpha": [3, 4] * 3}, [60, 20, 30, 50, 10, 40], False),
    ],
    ids=["a whole grid", "one rises with the size", "one setting", "no whole grid"],
)
def test_a_size_may_only_follow_from_a_grid(settings, sizes, is_a_by_product):
    found = clue(settings | {"n_train": sizes, "val_loss": FALLING[:6]})
    assert (found != A_CURVE) == is_a_by_product


def test_a_size_that_never_varies_is_no_axis():
    assert clue({"n_train": 100, "val_auc": FALLING}) is None


def test_close_sizes_in_most_folds_are_those_of_the_folds():
    columns = {"fold": [1, 2, 3, 1, 2], "n_train": [100, 100, 100, 101, 101]}
    assert clue(columns | {"val_auc": FALLING[:5]}) is None


def test_a_size_with_no_score_is_only_a_hint():
    assert clue({"n_train": [10, 20], "x": [0.5, 0.6]}) == "a column is named as a training size"
    assert clue({"epoch": [1, 2], "x": [0.5, 0.6]}) is None
