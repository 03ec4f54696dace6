import numpy as np
import pytest
from pytest import approx
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import brentq
from sklearn.neighbors import KNeighborsRegressor

from modelacc_gui.metrics.teaching.smoothers import (
    FAMILIES,
    fit_neighbours,
    fit_polynomials,
    fit_splines,
)

_random = np.random.default_rng(1)
X, Y, AT = _random.random(40), _random.normal(size=40), _random.random(9)


def test_polynomials_are_numpys():
    expected = [np.polyval(np.polyfit(X, Y, degree), AT) for degree in (0, 1, 4)]
    assert fit_polynomials(X, Y, AT, np.array([0.0, 1, 4])) == approx(np.array(expected))


def test_a_polynomial_has_no_more_terms_than_there_are_distinct_points():
    x = X.round()
    assert fit_polynomials(x, Y, AT, np.array([5.0]))[0] == approx(
        np.polyval(np.polyfit(x, Y, 1), AT)
    )


def test_neighbours_are_scikit_learns():
    expected = [KNeighborsRegressor(k).fit(X[:, None], Y).predict(AT[:, None]) for k in (6, 1)]
    assert fit_neighbours(X, Y, AT, np.array([6.0, 1])) == approx(np.array(expected))


def test_a_spline_has_the_degrees_of_freedom_asked_for():
    wanted = np.array([3.0, 7, 20])
    smoothers = np.array([fit_splines(X, unit, X, wanted) for unit in np.eye(40)])
    assert np.einsum("iki->k", smoothers) == approx(wanted, abs=0.01)


@pytest.mark.parametrize("dof", [3.0, 15.0])
def test_a_spline_with_a_knot_at_each_point_is_scipys_smoothing_spline(dof):
    x = np.linspace(0, 1, 20)

    def excess_dof(log_penalty):
        rows = [make_smoothing_spline(x, unit, lam=10**log_penalty)(x) for unit in np.eye(20)]
        return np.trace(rows) - dof

    expected = make_smoothing_spline(x, Y[:20], lam=10 ** brentq(excess_dof, -8, 2, xtol=1e-4))(AT)
    assert fit_splines(x, Y[:20], AT, np.array([dof]))[0] == approx(expected, abs=1e-3)


def test_the_stiffest_splines_are_the_mean_then_the_straight_line():
    expected = [np.polyval(np.polyfit(X, Y, degree), AT) for degree in (0, 1)]
    assert fit_splines(X, Y, AT, np.array([1.0, 2])) == approx(np.array(expected), abs=1e-3)


def test_a_spline_on_one_x_is_the_mean():
    assert fit_splines(X * 0, Y, AT, np.array([1.0, 5])) == approx(np.full((2, 9), Y.mean()))


@pytest.mark.parametrize(
    ("family", "size", "levels"),
    [
        ("polynomial", 14, range(7)),
        ("polynomial", 300, range(21)),
        ("spline", 14, range(1, 13)),
        ("spline", 300, range(1, 31)),
        ("neighbours", 10, range(6, 0, -1)),
        ("neighbours", 2, [2, 1]),
    ],
)
def test_levels_run_from_stiff_to_flexible(family, size, levels):
    assert FAMILIES[family].levels(size).tolist() == list(levels)
