import math

import numpy as np
import pytest
from pytest import approx
from scored_rows import SCORES, SIZE, VALUES, WEIGHTS, derivatives
from sklearn import metrics as sk

from modelacc_gui.metrics.regression.residuals import (
    baseline_scores,
    extent,
    histogram,
    influence_on,
    regression_scores,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import undefined

PREDICTED = 0.6 * VALUES + 4 * SCORES
ORACLES = {
    "mse": lambda w: np.average((PREDICTED - VALUES) ** 2, weights=w),
    "rmse": lambda w: math.sqrt(ORACLES["mse"](w)),
    "mae": lambda w: np.average(abs(PREDICTED - VALUES), weights=w),
    "r2": lambda w: 1 - ORACLES["mse"](w) / np.cov(VALUES, aweights=w, ddof=0),
    "mean_error": lambda w: np.average(PREDICTED - VALUES, weights=w),
    "wape": lambda w: ORACLES["mae"](w) / np.average(abs(VALUES), weights=w),
    "mape": lambda w: np.average(abs(PREDICTED / VALUES - 1), weights=w),
}


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("key", ORACLES)
def test_each_figure_by_its_definition(key, weights):
    assert regression_scores(VALUES, PREDICTED, weights)[key].value == approx(ORACLES[key](weights))


@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 1e-4)])
def test_r2_holds_at_any_size(shift, scale):
    found = regression_scores(shift + scale * VALUES, shift + scale * PREDICTED, None)["r2"]
    assert found.value == approx(sk.r2_score(VALUES, PREDICTED))


@pytest.mark.parametrize("key", ORACLES)
def test_the_influence_on_a_figure_is_its_derivative(key):
    found = influence_on(key, VALUES, PREDICTED, Sample(SIZE, importance=WEIGHTS))
    assert found == approx(derivatives(ORACLES[key], WEIGHTS), abs=1e-7)


def test_the_median_has_no_influence():
    assert influence_on("median_absolute_error", VALUES, PREDICTED, Sample(SIZE)) is None


@pytest.mark.parametrize(
    ("truth", "weights", "key", "reason"),
    [
        ([0.1] * 3, None, "r2", "the truth is constant"),
        ([7, 0.1, 0.1], np.array([0, 0.3, 0.4]), "r2", "the truth is constant"),
        ([0, 2, 5], None, "mape", "a truth is 0"),
        ([0, 0, 0], None, "wape", "every truth is 0"),
        ([1e200, 0, 1], None, "r2", "the numbers are too large"),
    ],
)
def test_an_undefined_figure_says_why(truth, weights, key, reason):
    found = regression_scores(np.array(truth, float), np.array([1.0, 3, 2]), weights)
    assert found[key] == undefined(reason)


def test_the_baseline_has_the_truths_variance():
    expected = np.cov(VALUES, aweights=WEIGHTS, ddof=0)
    assert baseline_scores(VALUES, WEIGHTS)["mse"].value == approx(expected)


@pytest.mark.parametrize(("truth", "r2"), [(VALUES, 0), (np.ones(SIZE), None)])
def test_the_baseline_has_no_rounding_error(truth, r2):
    found = baseline_scores(truth, WEIGHTS)
    assert (found["r2"].value, found["mean_error"].value) == (r2, 0)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([3, np.inf, -2, np.nan], (-2, 3)),
        ([7, 7], (6.5, 7.5)),
        ([-3e6], (-3e6 - 3, -3e6 + 3)),
        ([np.nan], (-0.5, 0.5)),
    ],
)
def test_an_extent_is_a_finite_range_with_some_width(values, expected):
    assert extent(np.array(values, float)) == approx(expected, abs=1e-6)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("columns", [[VALUES], [VALUES, PREDICTED]])
def test_a_histogram_is_numpys(columns, weights):
    expected, _ = np.histogramdd(columns, 5, weights=weights)
    assert histogram(columns, 5, weights).totals == approx(expected)


def test_rows_that_are_not_finite_drop_out_of_a_histogram():
    columns = [np.array([0, np.inf, 3, 1, 3]), np.array([0, 1, np.nan, 4, 4])]
    assert histogram(columns, 2, None).totals.tolist() == [[1, 1], [0, 1]]
