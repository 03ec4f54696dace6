"""The candidates of a search."""

from datetime import timedelta

import numpy as np
import pytest
from scipy import stats
from table_support import notes_of, same, table_of

from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.folds import build_folds
from modelacc_gui.errors import InputError


def search(columns, complexity="depth", values=("auc",), **roles):
    roles = FoldRoles(complexity=complexity, values=values, **{"higher_is_better": True} | roles)
    return build_folds(table_of(columns), roles, Input(Source(), roles))


LONG = {
    "depth": [8, 2, 2, 8, 8, 2],
    "k": [1, 1, 2, 2, 3, 3],
    "auc": [0.9, 0.5, 0.6, 0.7, 0.8, 0.85],
    "fit": [1.0, 0.7, 0.8, 1, 1, 0.9],
}


def test_a_row_for_each_fold_is_averaged_by_candidate():
    found = search(LONG, fold="k", train_value="fit")
    assert (found.parameters[0].values, found.rows.tolist(), found.names, found.warnings) == (
        [2, 8],
        [1, 0],
        ["", ""],
        (),
    )
    assert same(
        [found.mean, found.se, found.train_mean],
        [[0.65, 0.8], [stats.sem([0.5, 0.6, 0.85]), stats.sem([0.9, 0.7, 0.8])], [0.8, 1]],
    )


def test_a_column_for_each_fold_has_its_own_training_column():
    columns = {
        "param_depth": [8, 2],
        "param_seed": [1, 1],
        "split0_test_score": [0.9, 0.5],
        "split1_test_score": [0.7, 0.6],
        "split0_train_score": [1, 0.7],
        "split1_train_score": [0.9, 0.8],
    }
    found = search(
        {name: list(map(float, cells)) for name, cells in columns.items()},
        "param_depth",
        ("split0_test_score", "split1_test_score"),
    )
    assert same([found.mean, found.se, found.train_mean], [[0.8, 0.55], [0.1, 0.05], [0.95, 0.75]])
    assert ([each.name for each in found.parameters], [each.name for each in found.tuned]) == (
        ["depth", "seed"],
        ["depth"],
    )


@pytest.mark.parametrize(("higher", "sign"), [(True, 1), (False, -1)])
def test_the_sign_makes_more_better(higher, sign):
    assert search(LONG, higher_is_better=higher).sign == sign


@pytest.mark.parametrize("depths", [[8, 2], [2, 2]])
def test_a_summary_keeps_its_deviations(depths):
    found = search(
        {"depth": depths, "mean_test_score": [0.9, 0.5], "std_test_score": [0.02, 0.04]},
        values=("mean_test_score",),
    )
    assert same([found.mean, found.deviation, found.se], [[0.9, 0.5], [0.02, 0.04], [np.nan] * 2])


def test_only_completed_trials_compete():
    found = search(
        {
            "number": [0, 1, 2],
            "state": ["COMPLETE", "PRUNED", "TrialState.COMPLETE"],
            "params_depth": [3, 4, 3],
            "auc": [0.5, 0.9, 0.7],
        },
        "params_depth",
    )
    assert (found.mean.tolist(), found.names) == ([0.5, 0.7], ["3", "3"])
    assert notes_of(found) == "Left out 1 trial that did not complete."


@pytest.mark.parametrize(
    ("rounds", "means", "is_told"),
    [([1, 0, 1], [0.5, 0.7], True), ([2, 2, 2], [0.5, 0.9, 0.7], False)],
)
def test_only_the_last_round_of_halving_competes(rounds, means, is_told):
    found = search(
        {"iter": rounds, "n_resources": [9] * 3, "depth": [3, 4, 5], "auc": [0.5, 0.9, 0.7]}
    )
    assert (found.mean.tolist(), "2 of 3" in notes_of(found)) == (means, is_told)


@pytest.mark.parametrize("fold", ["k", None])
def test_a_candidate_that_lacks_a_fold_is_named(fold):
    found = search(LONG | {"auc": [0.9, 0.5, None, 0.7, 0.8, 0.85]}, fold=fold)
    assert found.parameters[0].values == [8]
    assert notes_of(found).endswith("1 candidate with missing or infinite scores (depth 2).")


@pytest.mark.parametrize(("failed", "end"), [(3, "depth 3)."), (4, "depth 3; …).")])
def test_three_failed_candidates_are_named_at_most(failed, end):
    assert notes_of(search({"depth": range(failed + 1), "auc": [0.5] + [None] * failed})).endswith(
        end
    )


def test_a_fold_that_all_lack_is_counted():
    assert "2 missing scores" in notes_of(
        search(LONG | {"auc": [0.9, 0.5, None, None, 0.8, 0.85]}, fold="k")
    )


@pytest.mark.parametrize(
    ("columns", "roles", "cause"),
    [
        ({"k": [1, 1, 2, 1, 3, 2]}, {"fold": "k"}, "row 4.*second time"),
        ({"auc": [0.9, 0.5, None, None, None, None]}, {"fold": "k"}, "two folds"),
        ({}, {"higher_is_better": None}, "Choose"),
        ({}, {"values": ()}, "Choose"),
        ({}, {"complexity": None}, "Choose"),
    ],
)
def test_an_unusable_search_is_refused(columns, roles, cause):
    with pytest.raises(InputError, match=cause):
        search(LONG | columns, **roles)


def test_a_fold_may_come_again_in_another_repeat():
    assert len(search(LONG | {"k": [1] * 6, "repeat": [1, 1, 2, 2, 3, 3]}, fold="k").mean) == 2


@pytest.mark.parametrize(
    "times",
    [
        ["1 days 02:03:04.5", "7"],
        [timedelta(seconds=93_784.5), timedelta(seconds=7)],
        [93_784.5, 7.0],
    ],
)
def test_the_time_of_a_fit_is_in_seconds(times):
    assert search({"depth": [1, 2], "auc": [0.5, 0.6], "duration": times}).fit_seconds.tolist() == [
        93_784.5,
        7,
    ]


@pytest.mark.parametrize(
    ("columns", "more", "names"),
    [
        ({"param_a": ["gini", "log"]}, (), ["gini", "log"]),
        ({"param_a": [1, 1], "params": ["p", "q"]}, (), ["p", "q"]),
        ({"param_a": [1, 2], "params": ["p", "q"]}, (), ["", ""]),
        ({"param_a": [1, 1], "param_b": [0.5, None]}, ("param_b",), ["a 1, b 0.5", "a 1, b none"]),
    ],
)
def test_candidates_are_named_where_a_number_does_not_do(columns, more, names):
    assert (
        search(
            columns | {"s1": [0.5, 0.6], "s2": [0.7, 0.8]},
            "param_a",
            ("s1", "s2"),
            more_parameters=more,
        ).names
        == names
    )
