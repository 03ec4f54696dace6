import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
from support import SAMPLES, json_of, transactions

from modelacc_gui import InputError, bias_variance, learning_curve, rank, simplest


def as_flags(keywords):
    return [each for name, value in keywords.items() for each in (f"--{name}", value)]


@pytest.mark.parametrize(
    ("function", "sample", "keywords"),
    [
        (simplest, "tree_depth_folds", {"rule": "one-se"}),
        (learning_curve, "learning_curve", {}),
        (rank, "legal_review", {"dataset": "kind", "metric": "average_precision"}),
        (bias_variance, "repeated_predictions", {"noise": 0.125}),
    ],
)
def test_a_frame_gives_what_the_command_gives_for_its_file(function, sample, keywords):
    path = SAMPLES / f"{sample}.csv"
    expected = json_of(function.__name__.replace("_", "-"), path, *as_flags(keywords))
    assert function(pd.read_csv(path, engine="pyarrow"), **keywords) == expected
    assert function(path, **keywords) == expected


def searched(grid):
    features, truth = make_classification(200, 6, flip_y=0.1, random_state=0)
    return GridSearchCV(DecisionTreeClassifier(random_state=0), grid).fit(features, truth)


@pytest.mark.parametrize(
    "grid",
    [
        {"max_depth": [8, None, 1, 3]},
        {"max_depth": [4, 1, 2], "criterion": ["gini", "entropy"]},
        [{"max_depth": [4, 1]}, {"max_depth": [2], "min_samples_leaf": [5, 20]}],
    ],
)
def test_cv_results_give_what_their_saved_table_gives(grid, tmp_path):
    results = searched(grid).cv_results_
    pd.DataFrame(results).to_csv(tmp_path / "search.csv", index=False)
    assert simplest(results) == simplest(tmp_path / "search.csv")


def mean_ranks(result):
    return {model["name"]: model["mean_rank"] for model in result["models"]}


def test_the_direction_reverses_the_ranks():
    scores = {"dataset": list("abcd"), "old": [0.3, 0.1, 0.4, 0.2], "new": [0.5, 0.6, 0.7, 0.1]}
    higher, lower = (rank(scores, higher_is_better=way) for way in (True, np.False_))
    assert mean_ranks(higher) == {"old": 1.75, "new": 1.25}
    assert mean_ranks(lower) == {"old": 1.25, "new": 1.75}


def test_several_files_of_predictions_are_ranked(write):
    paths = [write(transactions(300, seed), f"site{seed}.csv") for seed in range(3)]
    assert set(mean_ranks(rank(paths))) == {"score_a", "score_b"}


@pytest.mark.parametrize(
    "wrong", [{"rule": "best"}, {"margin": "0.1"}, {"complexity": 3}, {"higher_is_better": "no"}]
)
def test_a_wrong_value_is_refused_by_its_keyword(wrong):
    with pytest.raises(InputError, match=f"{next(iter(wrong))}="):
        simplest(pl.read_csv(SAMPLES / "tree_depth_folds.csv"), **wrong)


@pytest.mark.parametrize("data", [{}, [], 3, {"depth": [1, 2], "score": [1]}])
def test_what_is_no_table_is_refused(data):
    with pytest.raises(InputError):
        rank(data)


def test_what_repeated_scores_are_averaged_across_is_named():
    table = {
        "dataset": list("aaaabbbb"),
        "model": list("xxyyxxyy"),
        "prompting": ["plain", "steps"] * 4,
        "accuracy": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8],
    }
    expected = "Averaged the repeated scores in 4 cells, across 'prompting'."
    assert expected in rank(table)["warnings"]
