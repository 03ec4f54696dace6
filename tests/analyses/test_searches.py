"""Searches and learning curves, from files that scikit-learn really writes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import loguniform
from sklearn.datasets import make_classification
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import (
    GridSearchCV,
    HalvingGridSearchCV,
    RandomizedSearchCV,
    learning_curve,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support import review_of

from modelacc_gui import InputError
from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.choose.search_panels import TWO_PARAMETERS, VALIDATION
from modelacc_gui.analyses.lab.experiments import experiment, with_two_classes
from modelacc_gui.analyses.learning.topic import LEARNING_CURVE, learning_result
from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.search_names import larger_is_simpler
from modelacc_gui.data.table import Source
from modelacc_gui.metrics.compare.friedman import rank_models
from modelacc_gui.metrics.compare.occam import joint_complexity
from modelacc_gui.metrics.teaching import boundary_lab, lab
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ChooseSettings, LabSettings

DATA = make_classification(400, flip_y=0.15, random_state=1)
TREE = DecisionTreeClassifier(random_state=0)
GRID = {"max_depth": [1, 2, 4, None], "min_samples_leaf": [1, 20], "criterion": ["gini", "entropy"]}


@pytest.fixture
def saved(tmp_path):
    def saved(search):
        results = pd.DataFrame(search.fit(*DATA).cv_results_)
        results.to_csv(tmp_path / "cv.csv")
        return results, review_of(tmp_path / "cv.csv")

    return saved


def test_nothing_good_enough_is_simpler_than_the_choice_on_every_parameter(saved):
    results, review = saved(GridSearchCV(TREE, GRID, return_train_score=True))
    found = simplest_result(Asker(), review).as_json()
    best = results.loc[results.mean_test_score.idxmax()]
    assert found["limit"] == approx(best.mean_test_score - best.std_test_score / 2)
    assert found["simpler"] == {
        "criterion": "neither",
        "max_depth": "smaller",
        "min_samples_leaf": "larger",
    }
    assert sorted(c["train_mean"] for c in found["candidates"]) == approx(
        sorted(results.mean_train_score)
    )

    def size(candidate):
        given = candidate["parameters"]
        return np.array([given["max_depth"] or np.inf, -given["min_samples_leaf"]])

    chosen = size(found["chosen"])
    good = [size(c) for c in found["candidates"] if c["mean"] >= found["limit"]]
    assert not [each for each in good if (each <= chosen).all() and (each < chosen).any()]
    _, deep = saved(GridSearchCV(TREE, {"max_depth": [1, 8, None]}, return_train_score=True))
    assert "At max_depth 8 and above it overfits" in VALIDATION.show(Asker(), deep).footnote


def test_only_a_halving_searchs_last_round_competes(saved):
    search = HalvingGridSearchCV(TREE, GRID, random_state=0)
    _, review = saved(search)
    found = simplest_result(Asker(), review).as_json()
    assert len(found["candidates"]) == search.n_candidates_[-1]
    assert found["best"]["mean"] == approx(search.best_score_)


def test_a_random_search_is_drawn_in_ranges(saved):
    space = {"C": loguniform(0.01, 100), "gamma": loguniform(0.001, 1)}
    _, review = saved(RandomizedSearchCV(SVC(), space, n_iter=20, cv=3, random_state=0))
    assert TWO_PARAMETERS.show(Asker(), review).plots[0].marks[0].shades.shape == (8, 8)


def test_optunas_trials_have_no_standard_error_and_say_so(write):
    path = write(
        "number,value,duration,params_max_depth,params_booster,state\n"
        "0,0.80,0 days 00:00:01.5,2,dart,COMPLETE\n1,0.81,0 days "
        "00:01:00,8,tree,COMPLETE\n2,0.99,0 days 00:00:01,9,tree,PRUNED\n"
    )
    with pytest.raises(InputError, match="higher_is_better="):
        review_of(path)
    review = Review().holding(load(Input(Source(path), FoldRoles(higher_is_better=True))))
    found = simplest_result(Asker(), review).as_json()
    assert (found["chosen"]["parameters"], found["chosen"]["se"]) == (
        {"max_depth": 8, "booster": "tree"},
        None,
    )
    assert "no standard error" in " ".join(found["warnings"])
    lenient = review.changed(ChooseSettings.margin.to(0.02))
    assert "1.5 s instead of 60 s" in VALIDATION.show(Asker(), lenient).detail


def test_carets_results_take_their_number_of_resamples(write):
    path = write(
        "mtry,RMSE,Rsquared,RMSESD,RsquaredSD\n2,3.3,0.8,0.5,0.1\n7,3.15,0.8,0.5,0.1\n13,3.1,0.8,0.5,0.1\n"
    )
    chosen = [
        simplest_result(Asker(), review_of(path, resamples=n)).as_json()["chosen"]["complexity"]
        for n in (4, 25, 400)
    ]
    assert chosen == [2, 7, 13]
    assert "10 were assumed" in simplest_result(Asker(), review_of(path)).as_json()["warnings"][0]


def test_each_known_parameter_points_the_right_way():
    assert not larger_is_simpler("param_select__k") and larger_is_simpler("k")
    assert larger_is_simpler("param_min_weight_fraction_leaf")
    assert larger_is_simpler("param_random_state") is None


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=20))
def test_the_least_complex_is_never_dominated(points):
    values = np.array(points, float)
    least = values[joint_complexity(list(values.T), len(values)).argmin()]
    assert not ((values <= least).all(axis=1) & (values < least).any(axis=1)).any()


def test_a_learning_curve_opens_long_wide_or_as_arrays(tmp_path):
    sizes, train, test = learning_curve(TREE, *DATA)
    long = {
        "train_size": np.repeat(sizes, 5),
        "train_accuracy": train.ravel(),
        "test_accuracy": test.ravel(),
    }
    pd.DataFrame(long).to_csv(tmp_path / "long.csv")
    wide = {
        f"{part}_accuracy_{n}": scores[:, n]
        for part, scores in (("train", train), ("test", test))
        for n in range(5)
    }
    pd.DataFrame({"train_size": sizes, **wide}).to_csv(tmp_path / "wide.csv")
    np.savez(tmp_path / "arrays.npz", train_sizes=sizes, train_accuracy=train, test_accuracy=test)
    for name in ("long.csv", "wide.csv", "arrays.npz"):
        review = review_of(tmp_path / name)
        found = learning_result(Asker(), review).as_json()["sizes"]
        assert [each["train"] for each in found] == approx(train.mean(axis=1))
        assert [each["se"] for each in found] == approx(test.std(axis=1, ddof=1) / np.sqrt(5))
        assert "mostly variance" in LEARNING_CURVE.show(Asker(), review).detail


@pytest.mark.parametrize(
    "log",
    [
        "epoch,accuracy,loss,val_accuracy,val_loss\n0,.5,.9,.5,.8\n1,.7,.5,.6,.6\n2,.9,.2,.6,.7\n",
        "epoch,lr,step,train_loss_epoch,train_loss_step,val_loss\n,.1,0,,,\n0,,9,,.1,\n0,,9,,,.8\n0,,9,.9,,\n1,,19,,,.6\n1,,19,.5,,\n2,,29,,,.7\n2,,29,.2,,\n",
    ],
    ids=["keras", "lightning"],
)
def test_a_training_log_marks_its_best_epoch(write, log):
    found = learning_result(Asker(), review_of(write(log))).as_json()
    assert [(each["train"], each["test"]) for each in found["sizes"]] == [
        (0.9, 0.8),
        (0.5, 0.6),
        (0.2, 0.7),
    ]
    assert (found["best_epoch"], found["more_data_helps"]) == (1, None)


def test_float_noise_is_a_tie():
    assert rank_models(np.array([[0.1 + 0.2, 0.3], [0.5, 0.5]]), True).mean_ranks.tolist() == [
        1.5,
        1.5,
    ]


@pytest.mark.parametrize("two_classes", [False, True])
@pytest.mark.parametrize("function", lab.TRUE_FUNCTIONS)
def test_the_labs_test_error_is_a_u_at_the_default_settings(function, two_classes):
    review = Review().changed(LabSettings.function.to(function) | with_two_classes(two_classes))
    loss = experiment(Asker(), review)[0].terms["loss"]
    assert min(loss[0], loss[-1]) > 1.1 * loss.min()


def test_the_labs_neighbours_vote_as_scikit_learns_do():
    run = boundary_lab.classify("curved", 0.4, 40, 0, np.array([5.0]), mapped=1)
    side = (np.arange(run.votes.shape[-1]) + 0.5) / run.votes.shape[-1]
    plane = np.column_stack([axis.ravel() for axis in np.meshgrid(side, side)])
    expected = KNeighborsClassifier(5).fit(run.points, run.classes).predict_proba(plane)[:, 1]
    assert run.votes.ravel() == approx(expected)
    assert run.terms["noise"][0] < run.terms["loss"][0]
