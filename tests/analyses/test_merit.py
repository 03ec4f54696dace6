"""How models stand against each other, and against having none."""

import numpy as np
import polars as pl
import pytest
from panel_support import binary, cut_at, prices, regression
from pytest import approx

from modelacc_gui.analyses.merit import best_first, pair_of, skill, turned, usual_metric
from modelacc_gui.errors import Command, Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.scoring import rules_of


def three(**settings):
    return binary(models=("poor", "fair", "good"), **settings)


@pytest.mark.parametrize("metric", ["roc_auc", "log_loss"])
def test_the_best_is_first_in_either_direction(metric):
    assert best_first(Asker(), three(metric=metric)) == ("good", "fair", "poor")


def test_a_model_with_no_figure_is_last():
    assert best_first(Asker(), three(metric="precision", cuts=cut_at(2.0, "good")))[-1] == "good"


def test_a_row_is_turned_only_if_its_error_changes():
    review = regression(pl.DataFrame({"y": [5.0, 5, 5], "far": [9.0, 4, 7], "near": [3.0, 8, 3]}))
    assert np.array(turned(Asker(), *rules_of(Asker(), review))).tolist() == [[1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    ("metric", "value", "trivial", "expected"),
    [
        ("accuracy", 0.9, 0.6, 0.75),
        ("mse", 2, 8, 0.75),
        ("mse", 12, 8, -0.5),
        ("accuracy", 1, 1, 0),
    ],
)
def test_skill_runs_from_no_model_to_a_perfect_one(metric, value, trivial, expected):
    assert skill(metric, value, trivial) == approx(expected)


@pytest.mark.parametrize(("model", "metric"), [("far", "mae"), ("near", "mse")])
def test_a_metric_that_one_error_carries_is_passed_over(model, metric):
    frame = prices(200).with_columns(pl.col("far") + 900 * (np.arange(200) == 7))
    assert usual_metric(Asker(), regression(frame), model) == metric


@pytest.mark.parametrize(
    ("a", "b", "pair"),
    [
        (None, None, ("fair", "good")),
        ("good", None, ("good", "fair")),
        (None, "poor", ("good", "poor")),
        ("poor", "poor", ("poor", "good")),
        ("gone", "lost", ("fair", "good")),
        ("poor", "fair", ("poor", "fair")),
        ("fair", "poor", ("fair", "poor")),
    ],
)
def test_a_pair_is_filled_up_from_the_best(a, b, pair):
    assert pair_of(Asker(), three(model_a=a, model_b=b)) == pair


def test_one_model_is_no_pair():
    with pytest.raises(Unavailable) as refusal:
        pair_of(Asker(), binary(models=("fair",)))
    assert refusal.value.remedy.action == Command("add-models")
