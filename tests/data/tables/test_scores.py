import math

import numpy as np
import pytest
from scipy import stats
from table_support import same, table_of

from modelacc_gui.data.tables.scores import finite_scores, means_by, metric_name, scores_or_nan
from modelacc_gui.errors import InputError


def test_means_are_over_the_known_scores_of_each_group():
    found = means_by(
        np.array([2, 0, 2, 3]), np.array([[1, 7], [4, np.nan], [np.nan, 3], [np.nan, np.nan]])
    )
    assert same(
        [found.count, found.mean, found.se],
        [[1, 0, 3, 0], [4, np.nan, 11 / 3, np.nan], [np.nan, np.nan, stats.sem([1, 7, 3]), np.nan]],
    )


def test_the_mean_of_equal_scores_is_exact():
    assert means_by(np.zeros(10, int), np.full((10, 1), 0.1)).mean[0] == 0.1


def test_an_infinite_score_is_missing_or_refused():
    table = table_of({"a": [1.0, 2], "b": [3.0, math.inf]})
    assert same(scores_or_nan(table, ("a", "b")), [[1, 3], [2, np.nan]])
    with pytest.raises(InputError, match="'b', row 2"):
        finite_scores(table, ("a", "b"))


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        (["split0_test_auc", "split1_test_auc"], "auc"),
        (["top_1"], "top_1"),
        (["auc_1", "acc_2"], "auc"),
    ],
)
def test_the_metric_is_named_without_its_fold(columns, name):
    assert metric_name(columns) == name
