"""Which rows of a log belong to its last run."""

import numpy as np
import pytest
from table_support import mentions, same, table_of

from modelacc_gui.data.training_logs import (
    after_training,
    has_diverged,
    latest_training,
    replaced_rows,
)
from modelacc_gui.errors import causes


def replaced(epochs, tested=None):
    is_tested = np.array(tested or [1] * len(epochs), bool)
    rows, notes = replaced_rows("epoch", np.array(epochs, float), is_tested, ~is_tested)
    return np.flatnonzero(rows).tolist(), causes(notes)


@pytest.mark.parametrize(
    ("epochs", "rows"),
    [
        ([1, 2, 3], []),
        ([3, 1, 2], []),
        ([1, 2, 3, 4, 3, 4], [2, 3]),
        ([1, 2, 3, 2, 3, 1], [0, 1, 2, 3, 4]),
        ([1, 2, 2, 3], [1]),
        ([0, 1, 2, 1, 2, 3, 4, 3], [1, 2, 5, 6]),
    ],
)
def test_going_back_replaces_all_from_that_epoch_on(epochs, rows):
    assert replaced(epochs)[0] == rows


def test_training_rows_alone_can_show_a_restart():
    rows, note = replaced([5, 6, 7, 6, 7, 7], [0, 0, 0, 0, 0, 1])
    assert rows == [1, 2]
    assert mentions(note, 6, 2)


def test_the_first_epoch_with_several_scores_is_named():
    assert "several scores for epoch 5." in replaced([4, 5, 5, 8, 8])[1]


def test_a_point_takes_the_last_training_score_since_the_one_before():
    training = np.array([9, np.nan, 7, 6, np.nan, np.nan, 4, np.nan])
    assert same(
        latest_training(training, np.array([0, 1, 0, 0, 1, 1, 1, 1], bool)),
        [9, 6, np.nan, 4, np.nan],
    )


def test_a_first_point_with_no_training_score_has_none():
    assert same(latest_training(np.array([np.nan, 3]), np.ones(2, bool)), [np.nan, 3])


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        (["train_runtime", "train_samples_per_second"], [2, 3]),
        (["train_runtime"], []),
        (["train_samples_per_second"], []),
    ],
)
def test_a_summary_takes_the_rest_of_its_epoch_with_it(columns, rows):
    table = table_of(dict.fromkeys(columns, (None, None, 8.0, None, None, None)))
    assert np.flatnonzero(after_training(table, np.array([1.0, 2, 2, 2, 1, 2]))).tolist() == rows


@pytest.mark.parametrize(
    ("cells", "diverged"),
    [
        (["1", "2", "-inf", None], True),
        (["1", "NaN", "nan", None], False),
        (["nan", "2", "nan", None], False),
        (["1", "2", None, "nan"], False),
    ],
)
def test_a_run_diverges_only_after_its_last_score(cells, diverged):
    assert (
        has_diverged(table_of({"loss": cells}), "loss", np.array([1, 2, 3, np.nan]), 2) == diverged
    )
