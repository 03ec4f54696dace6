"""Scores of models on datasets, in each of their three layouts."""

import numpy as np
import pytest
from table_support import notes_of, same, table_of

from modelacc_gui.data.roles import DatasetRoles, Input
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.datasets import build_datasets
from modelacc_gui.errors import InputError


def scores_in(columns, **roles):
    roles = DatasetRoles(**{"higher_is_better": False} | roles)
    return build_datasets(table_of(columns), roles, Input(Source(), roles))


@pytest.mark.parametrize(
    ("columns", "roles", "metric"),
    [
        (
            {"set": ["wine", "iris", "cars"], "svm": [1, 3, 5], "knn": [2, None, 6]},
            {"dataset": "set", "values": ("svm", "knn")},
            "score",
        ),
        (
            {"m": ["svm", "knn"], "wine": [1, 2], "iris": [3, None], "cars": [5, 6]},
            {"model_column": "m", "values": ("wine", "iris", "cars")},
            "score",
        ),
        (
            {
                "set": ["wine", "iris", "cars", "wine", "cars"],
                "m": ["svm", "svm", "knn", "knn", "svm"],
                "mae": [1, 3, 6, 2, 5],
            },
            {"dataset": "set", "model_column": "m", "values": ("mae",)},
            "mae",
        ),
    ],
)
def test_every_layout_gives_datasets_by_models_in_the_files_order(columns, roles, metric):
    found = scores_in(columns, **roles)
    assert (found.datasets, found.models, found.metric, found.warnings) == (
        ("wine", "iris", "cars"),
        ("svm", "knn"),
        metric,
        (),
    )
    assert same(found.scores, [[1, 2], [3, np.nan], [5, 6]])


def test_unnamed_datasets_are_numbered():
    assert scores_in({"a": [1, 2, 3]}, values=("a",)).datasets == ("row 1", "row 2", "row 3")


def test_repeats_that_tie_on_paper_tie():
    found = scores_in(
        {"set": ["x", "x"], "a": [0.1, 0.2], "b": [0.15, None]}, dataset="set", values=("a", "b")
    )
    assert found.scores.tolist() == [[0.15, 0.15]]
    assert " 1 cell" in notes_of(found)


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        ({"dataset": "set", "values": ("a",)}, "row 2.*empty"),
        ({}, "Choose"),
        ({"values": ("a",), "higher_is_better": None}, "Choose"),
    ],
)
def test_an_unusable_table_is_refused(roles, cause):
    with pytest.raises(InputError, match=cause):
        scores_in({"set": ["x", ""], "a": [1, 2]}, **roles)


def test_a_model_with_no_score_at_all_is_left_out_and_named():
    columns = {"m": ["svm", "todo", "knn"], "wine": [1, None, 2], "iris": [3, None, None]}
    found = scores_in(columns, model_column="m", values=("wine", "iris"))
    assert found.models == ("svm", "knn")
    assert found.scores[0].tolist() == [1, 2]
    assert [each.cause for each in found.warnings] == ["Left out 'todo', with no score at all."]
