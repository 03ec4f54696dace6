"""Comparisons as JSON."""

import numpy as np
import polars as pl
import pytest
from panel_support import binary, corrected_p, fold_errors, in_folds, regression, right_and_wrong
from pytest import approx
from scipy import stats
from sklearn.metrics import mean_squared_error
from statsmodels.stats.multitest import multipletests
from support import SAMPLES
from table_support import same

from modelacc_gui import evaluate_file
from modelacc_gui.analyses.compare.results import compare_json, comparisons_json, folds_json
from modelacc_gui.review.questions.asking import Asker


def test_a_pair_has_its_counts_with_its_test():
    found = compare_json(Asker(), right_and_wrong())
    (pair,) = found["comparisons"]
    low, high = found["best"].pop("interval")
    assert low < 0.8 < high
    assert found["best"] == {"model": "b", "metric": "accuracy", "tied_with": []}
    assert (found["baseline"]["accuracy"], found["folds"]) == (0.66, None)
    assert [pair[key] for key in ("a", "b", "winner", "fixed", "broken")] == ["a", "b", "b", 20, 5]
    assert pair["adjusted_p"] == pair["mcnemar_p"] == approx(stats.binomtest(5, 25).pvalue)
    assert np.mean(pair["differences"]["accuracy"]["interval"]) == approx(0.15)
    assert "roc_dominance" in pair["undefined"]


@pytest.mark.parametrize("test", ["delong", "mcnemar"])
def test_each_test_is_adjusted_over_the_pairs(test):
    pairs = comparisons_json(Asker(), binary(models=("fair", "good", "poor")))
    expected = multipletests([pair[f"{test}_p"] for pair in pairs], method="holm")[1]
    assert same([pair[f"{test}_holm_p"] for pair in pairs], expected, abs=0)
    assert pairs[2]["roc_dominance"] == "a"
    assert "roc_dominance" not in pairs[2]["undefined"]


def test_folds_have_their_values_with_their_test():
    found = folds_json(Asker(), regression(in_folds(), roles={"fold": "fold"}))
    far, near = (fold_errors(in_folds(), name) for name in ("far", "near"))
    assert found["names"] == ["f0", "f1", "f2", "f3"]
    assert same([model["values"] for model in found["models"]], [far, near])
    assert found["pairs"][0]["p"] == approx(corrected_p(near - far, 0.25))


def test_folds_are_measured_one_by_one():
    frame, folds = (
        pl.read_csv(SAMPLES / "house_prices.csv"),
        evaluate_file(SAMPLES / "house_prices.csv")["folds"],
    )
    expected = [
        mean_squared_error(f["actual"], f["pred_forest"]) for f in frame.partition_by("fold")
    ]
    assert folds["models"][1]["values"] == approx(expected)
    assert folds["pairs"][0]["p"] < 0.05
