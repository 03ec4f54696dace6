"""Our uses of SciPy's larger packages, and that they stay unloaded until they are needed."""

import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import brentq
from support import SAMPLES

from modelacc_gui.metrics.calibration.isotonic import isotonic
from modelacc_gui.metrics.compare.friedman import rank_models
from modelacc_gui.metrics.diagnosis.weak_segments import Factor, Trials, find_weak
from modelacc_gui.metrics.multiclass.class_order import confusion_order
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.teaching.smoothers import fit_splines

SLOW_IMPORTS = {"scipy.stats", "scipy.optimize", "scipy.interpolate", "scipy.cluster"}


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(1, 9)), min_size=1, max_size=15))
def test_the_isotonic_fit_is_the_greatest_of_the_least_means(cells):
    sums, weights = np.array(cells, float).T
    size = len(cells)

    def least_mean(start, cell):
        ends = range(cell + 1, size + 1)
        return min(sums[start:end].sum() / weights[start:end].sum() for end in ends)

    expected = [max(least_mean(start, cell) for start in range(cell + 1)) for cell in range(size)]
    fit = isotonic(sums, weights)
    assert np.repeat(fit.levels, np.diff(fit.starts, append=size)) == approx(expected)


def test_a_pooled_block_has_the_weight_of_its_cells():
    fit = isotonic(np.array([0.0, 3, 1, 7]), np.array([2.0, 4, 5, 7]))
    assert fit.weights.tolist() == [2, 9, 7]


def test_a_weak_segment_has_fishers_one_sided_p():
    cells = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [12, 8, 9, 71], axis=0)
    inside, failed = np.random.default_rng(0).permutation(cells).T
    trials = Trials([Factor(inside, 2)], failed == 1, np.zeros(100, np.int32), Sample(100))
    ways = sum(math.comb(21, hits) * math.comb(79, 20 - hits) for hits in range(12, 21))
    assert next(find_weak(trials, fewest=5, tests=1)).p == approx(ways / math.comb(100, 20))


def test_the_critical_difference_of_two_models_is_the_normal_laws():
    table = np.random.default_rng(0).random((9, 2))
    assert rank_models(table, True).critical_difference == approx(1.959964 / math.sqrt(9))


@pytest.mark.parametrize("classes", [2, 3, 8, 60])
def test_the_order_of_classes_keeps_each_of_scipys_clusters_together(classes):
    matrix = np.random.default_rng(classes).exponential(size=(classes, classes)) ** 3
    shares = matrix / matrix.sum(axis=1, keepdims=True)
    distances = (2 - shares - shares.T)[np.triu_indices(classes, 1)]
    order = confusion_order(matrix)
    assert sorted(order) == list(range(classes))
    places = np.argsort(order)
    for cluster in to_tree(linkage(distances, "average"), rd=True)[1]:
        assert np.ptp(places[cluster.pre_order()]) == cluster.count - 1


def test_classes_that_are_never_confused_or_never_true_keep_their_order():
    matrix = np.diag([5.0, 0.0, 2.0, 7.0, 1.0])
    assert confusion_order(matrix).tolist() == [0, 1, 2, 3, 4]
    matrix[0, 3] = 1
    assert confusion_order(matrix).tolist() == [0, 3, 1, 2, 4]


@pytest.mark.parametrize("freedom", [3.0, 8.0, 15.0])
def test_a_spline_with_a_knot_at_each_point_is_scipys_smoothing_spline(dof):
    random = np.random.default_rng(0)
    x = np.linspace(0, 1, 20)
    y = random.normal(size=len(x))
    at = random.random(30)

    def excess_freedom(log_penalty):
        rows = [make_smoothing_spline(x, unit, lam=10**log_penalty)(x) for unit in np.eye(len(x))]
        return np.trace(rows) - dof

    penalty = 10 ** brentq(excess_freedom, -8, 2, xtol=1e-6)
    expected = make_smoothing_spline(x, y, lam=penalty)(at)
    assert fit_splines(x, y, at, np.array([dof]))[0] == approx(expected, abs=1e-3)


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


def test_importing_the_window_loads_no_scipy():
    loaded = modules_loaded_by("-c", "import modelacc_gui.ui.shell.main_window")
    assert loaded & {"scipy", "numpy"} == {"numpy"}


def test_a_plain_report_loads_none_of_scipys_slow_packages():
    report = ["report", SAMPLES / "loans.csv", "--format", "json"]
    loaded = modules_loaded_by("-c", "from modelacc_gui.cli import main; main()", *report)
    assert loaded & {"numpy", *SLOW_IMPORTS} == {"numpy"}
