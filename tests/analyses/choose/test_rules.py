"""The razor's two rules, and what is said of a search."""

import math

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats
from support import review_of

from modelacc_gui import InputError
from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.choose.search import search_of, trade_off
from modelacc_gui.analyses.choose.search_panels import VALIDATION
from modelacc_gui.analyses.score_choice import score_choice
from modelacc_gui.data.loading import interpret
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.tables.scores import scores_by_fold
from modelacc_gui.metrics.compare.occam import are_worse, small_gap
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review

OFFSETS = np.array([0.06, -0.08, 0.01, 0.09, -0.05])
WOBBLE = np.array([0.001, -0.001, 0, 0.0005, -0.0005])


def by_depth(means, value="test_accuracy"):
    rows = [
        {
            "max_depth": depth,
            "fold": fold,
            value: mean + OFFSETS[fold] + np.roll(WOBBLE, depth)[fold],
        }
        for depth, mean in enumerate(means, 1)
        for fold in range(5)
    ]
    return pl.DataFrame(rows).sample(fraction=1, shuffle=True, seed=1)


def wide(parameters, test, train):
    columns = {f"param_{name}": own for name, own in parameters.items()}
    for fold in range(5):
        columns[f"split{fold}_test_score"] = np.array(test) + OFFSETS[fold] / 20
        columns[f"split{fold}_train_score"] = train
    return pl.DataFrame(columns)


@pytest.fixture
def chosen(write):
    return lambda frame, **settings: simplest_result(
        Asker(), review_of(write(frame), **settings)
    ).as_json()


@pytest.fixture
def said(write):
    return lambda frame, **settings: (
        VALIDATION.show(Asker(), review_of(write(frame), **settings)).footnote
    )


RISING = [0.7, 0.78, 0.797, 0.8, 0.8]


@pytest.mark.parametrize(("rule", "depth", "is_worse"), [(None, 3, False), ("one-se", 2, True)])
@pytest.mark.parametrize("value", ["test_accuracy", "test_error"])
def test_only_the_textbook_takes_one_that_loses_on_every_fold(chosen, value, rule, depth, is_worse):
    means = RISING if value == "test_accuracy" else 1 - np.array(RISING)
    result = chosen(by_depth(means, value), razor_rule=rule)
    assert (result["chosen"]["complexity"], result["chosen_is_worse"]) == (depth, is_worse)


def test_each_rule_says_where_they_part(said):
    assert "would take max_depth 2, which loses to the best on all 5" in said(by_depth(RISING))
    assert "But it loses to the best on all 5" in said(by_depth(RISING), razor_rule="one-se")


def test_a_gap_must_be_sure_to_be_worse():
    gaps = 0.1 * np.array([1, -1, 0, 0.5, -0.5])
    needed = stats.t.ppf(0.95, 4) * gaps.std(ddof=1) * math.sqrt(1 / 5 + 1 / 4)
    by_fold = 0.8 - np.array([0 * gaps, gaps + 0.98 * needed, gaps + 1.02 * needed])
    assert are_worse(by_fold, 0, True).tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("best", "is_higher_better", "small"),
    [(0.9, True, 0.005), (90, True, 0.5), (-30, True, 0.6), (0.1, False, 0.002)],
)
def test_a_small_gap_follows_the_metrics_scale(best, is_higher_better, small):
    assert small_gap(best, is_higher_better) == approx(small)


def test_a_margin_turns_the_default_to_the_textbooks(chosen):
    assert chosen(by_depth(RISING), margin=0.01)["rule"] == "one-se"


def test_the_paired_rule_is_refused_without_folds(chosen):
    with pytest.raises(InputError, match="each fold"):
        chosen("degree,cv_mse\n5,18.9\n1,24.2\n2,19.2\n", razor_rule="paired")


def test_repeats_of_a_fold_are_paired_in_their_order():
    scores = np.array([[1.0], [5], [2], [6], [3], [7]])
    table = scores_by_fold(np.array([0, 1, 0, 1, 0, 1]), np.array([0, 1, 1, 0, 0, 0]), scores)
    assert table.tolist() == [[1, 3, 2], [6, 7, 5]]


HUMP = [0.6, 0.7, 0.85, 0.8, 0.7]
TRAINING = [0.62, 0.73, 0.9, 0.96, 1.0]


def test_both_sides_of_a_hump_are_named(said):
    detail = said(wide({"max_depth": [1, 2, 4, 8, 16]}, HUMP, TRAINING))
    assert "At max_depth 2 and below it underfits" in detail
    assert "At max_depth 8 and above it overfits" in detail
    assert "edge" not in detail


def test_the_sides_turn_where_larger_is_simpler(said):
    detail = said(wide({"n_neighbors": [99, 50, 20, 5, 2]}, HUMP, TRAINING))
    assert "At n_neighbors 50 and above it underfits" in detail
    assert "At n_neighbors 5 and below it overfits" in detail


def test_a_fall_in_both_scores_is_no_overfitting(said):
    assert "overfits" not in said(wide({"max_depth": [1, 2, 4, 8, 16]}, HUMP, HUMP))


def test_a_random_search_is_not_diagnosed(said):
    parameters = {"max_depth": [1, 2, 4, 8, 16], "learning_rate": [0.3, 0.02, 0.11, 0.7, 0.05]}
    detail = said(wide(parameters, HUMP, TRAINING), search_across="param_max_depth")
    assert "Too few candidates differ from the best in max_depth alone" in detail
    assert "it underfits (" not in detail


def test_another_family_does_not_count(said):
    parameters = {"model": ["forest"] * 3 + ["tree"] * 2, "max_depth": [1, 2, 4, 8, 16]}
    detail = said(wide(parameters, HUMP, TRAINING), search_across="param_max_depth")
    assert "At max_depth 2 and below it underfits" in detail
    assert "overfits" not in detail


@pytest.mark.parametrize(
    ("depths", "test", "edge"),
    [
        ([2, 4, 8], [0.6, 0.7, 0.8], "largest"),
        ([2, 4, 8], [0.8, 0.7, 0.6], "smallest"),
        ([1, 4, 8], [0.8, 0.7, 0.6], None),
        ([2, 4, None], [0.6, 0.7, 0.8], None),
        ([2, 4, 8], [0.6, 0.8, 0.7], None),
    ],
)
def test_an_edge_is_named_only_where_more_could_be_tried(chosen, depths, test, edge):
    assert chosen(wide({"max_depth": depths}, test, test))["at_edge"].get("max_depth") == edge


@pytest.mark.parametrize(("second", "advice"), [(0.7, "try larger"), (0.7995, "may gain little")])
def test_the_advice_at_an_edge_follows_the_slope(said, second, advice):
    test = [0.6, second, 0.8]
    assert advice in said(wide({"max_depth": [2, 4, 8]}, test, test))


def test_the_picker_offers_each_metric_with_its_direction(write):
    frame = by_depth(RISING).with_columns(test_log_loss=1 - pl.col("test_accuracy"), fit_time=2.5)
    table = Table(frame)
    roles = FoldRoles(complexity="max_depth", values=("test_accuracy",), fold="fold")
    (choice,) = score_choice(interpret(table, Input(Source(), roles)))
    picked = choice.change("test_log_loss").wanted.roles
    assert [key for key, _ in choice.options] == ["test_accuracy", "test_log_loss"]
    assert (picked.values, picked.higher_is_better) == (("test_log_loss",), False)


@pytest.mark.parametrize(
    ("means", "rivals"),
    [
        ([0.70, 0.802, 0.80], " Any lead over model svm is slight, or could be chance."),
        ([0.70, 0.802, 0.75], ""),
    ],
)
def test_named_models_are_not_said_to_be_simpler(means, rivals):
    names = {1: "knn", 2: "rf", 3: "svm"}
    frame = by_depth(means).select(
        "fold", "test_accuracy", model=pl.col("max_depth").replace_strict(names)
    )
    review = Review().holding(interpret(Table(frame), Input(Source(), FoldRoles())))
    sentence = trade_off(search_of(Asker(), review))
    assert sentence == f"It has the best test_accuracy, 0.808.{rivals}"


def test_a_close_model_is_named_from_its_deviation_alone():
    frame = pl.DataFrame(
        {"model": ["knn", "rf", "svm"], "auc_mean": [0.7, 0.9, 0.899], "auc_std": [0.03] * 3}
    )
    review = Review().holding(interpret(Table(frame), Input(Source(), FoldRoles())))
    assert "Any lead over model svm is" in trade_off(search_of(Asker(), review))
