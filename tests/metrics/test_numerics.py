"""The routines that stand in for SciPy's larger packages, held to those packages."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import brentq, isotonic_regression
from support import ROOT

from modelacc_gui.metrics.class_order import confusion_order
from modelacc_gui.metrics.distributions import hypergeometric_tail, normal_range_quantile
from modelacc_gui.metrics.isotonic import rising_blocks
from modelacc_gui.metrics.smoothers import fit_splines


def assert_isotonic_agrees(sums, weights):
    fit = rising_blocks(sums, weights)
    fitted = np.repeat(fit.levels, np.diff(fit.starts, append=len(sums)))
    expected = isotonic_regression(sums / weights, weights=weights).x
    np.testing.assert_allclose(fitted, expected, atol=1e-12)
    assert (np.diff(fit.levels) > 0).all()


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(1, 9)), min_size=1, max_size=60))
def test_the_isotonic_fit_agrees_with_scipy(cells):
    assert_isotonic_agrees(*np.array(cells, float).T)


def test_the_isotonic_fit_pools_a_long_noisy_rise_and_one_heavy_last_fall():
    random = np.random.default_rng(0)
    rise = np.linspace(0, 1, 50_000)
    weights = random.exponential(size=len(rise))
    assert_isotonic_agrees((random.random(len(rise)) < rise) * weights, weights)
    assert_isotonic_agrees(np.append(rise, 2e4), np.append(np.ones(len(rise)), 1e5))


@given(st.data(), st.integers(1, 400))
def test_the_hypergeometric_tail_agrees_with_scipy(data, total):
    drawn = data.draw(st.integers(0, total))
    marked = data.draw(st.integers(0, total))
    hits = data.draw(st.integers(0, drawn + 1))
    expected = stats.hypergeom.sf(hits - 1, total, marked, drawn)
    assert hypergeometric_tail(hits, drawn, marked, total) == approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("spreads", [-30, -1, 0, 3, 20])
@pytest.mark.parametrize("marked", [90, 9_000_000])
def test_the_hypergeometric_tail_keeps_five_digits_on_the_largest_tables(spreads, marked):
    total = 90_000_000
    drawn = 1_000_000
    law = stats.hypergeom(total, marked, drawn)
    hits = int(drawn * marked / total + spreads * (drawn * marked / total) ** 0.5)
    tail = hypergeometric_tail(hits, drawn, marked, total)
    assert tail == approx(law.sf(hits - 1), rel=1e-5, abs=0)


@pytest.mark.parametrize("draws", [2, 3, 7, 50, 2000])
def test_the_range_of_normal_draws_agrees_with_scipy(draws):
    expected = stats.studentized_range.ppf(0.95, draws, np.inf)
    assert normal_range_quantile(0.95, draws) == approx(expected, rel=1e-9)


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
def test_a_spline_with_a_knot_at_each_point_is_scipys_smoothing_spline(freedom):
    random = np.random.default_rng(0)
    x = np.linspace(0, 1, 20)
    y = random.normal(size=len(x))
    at = random.random(30)

    def excess_freedom(log_penalty):
        rows = [make_smoothing_spline(x, unit, lam=10**log_penalty)(x) for unit in np.eye(len(x))]
        return np.trace(rows) - freedom

    penalty = 10 ** brentq(excess_freedom, -8, 2, xtol=1e-6)
    expected = make_smoothing_spline(x, y, lam=penalty)(at)
    assert fit_splines(x, y, at, np.array([freedom]))[0] == approx(expected, abs=1e-3)


def test_the_product_imports_only_the_part_of_scipy_that_the_bundle_holds():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "modelacc_gui").rglob("*.py"))
    assert set(re.findall(r"(?:from|import) (scipy\S*)", source)) == {"scipy.special"}
