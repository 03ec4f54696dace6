"""Changes that last, against those that pass."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from modelacc_gui.metrics.diagnosis.lasting import (
    _unevenness,
    _usual_restlessness,
    chi_squared,
    index_beyond_noise,
    lasting_rise,
    lasting_shift,
)


def rise(values, variance=1.0, season=None):
    places = np.arange(len(values))
    year_before = np.where(places >= (season or len(values)), places - (season or 0), -1)
    return lasting_rise(np.array(values, float), np.full(len(values), variance), year_before)


def test_a_step_is_placed_at_its_cut():
    change = rise([0, 0, 0, 0, 3, 3])
    assert change.after.tolist() == [False] * 4 + [True] * 2
    assert change.before.tolist() == [True] * 4 + [False] * 2
    assert not change.is_gradual


def test_p_is_adjusted_for_the_cuts():
    z = 5 / math.sqrt(1 / 5 + 1)
    assert rise([0, 0, 0, 0, 0, 5]).p == approx(stats.norm.sf(z) * 5 / 0.6, rel=1e-6, abs=0)


def test_periods_count_by_their_precision():
    values = np.array([0.0, 4, 4])
    change = lasting_rise(values, np.array([0.25, 1, 4]), np.full(3, -1))
    z = 4 / math.sqrt(0.25 + 0.8)
    assert change.p == approx(stats.norm.sf(z) * 2 / 0.6, rel=1e-6, abs=0)


def test_a_slope_is_gradual_between_its_first_third_and_its_last():
    change = rise(0.5 * np.arange(9))
    assert change.is_gradual
    assert np.flatnonzero(change.before).tolist() == [0, 1, 2]
    assert np.flatnonzero(change.after).tolist() == [6, 7, 8]
    assert change.p == approx(stats.norm.sf(0.5 * math.sqrt(60)) / 0.4, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    "values",
    [
        [5, 5, 5, 0, 0, 0],
        [0, 0, 0, 1.5, 1.5, 1.5],
        [0, 0, 0, 9, 9, 9, 0, 0, 0],
        [0, 9, -8, 7, -9, 8, -2, 9],
    ],
    ids=["a fall", "chance", "a passing rise", "restless periods"],
)
def test_what_is_no_lasting_rise(values):
    assert rise(values) is None


def test_a_rise_that_has_mostly_passed_is_none():
    assert rise([0] * 12 + [2.4] * 8 + [0.6] * 4) is None
    assert rise([0] * 12 + [2.4] * 8 + [1.6] * 4) is not None


def test_a_rise_that_came_a_year_ago_too_is_a_season():
    values = [0] * 10 + [3, 3] + [0] * 10 + [4.5, 4.5]
    assert rise(values) is not None
    assert rise(values, season=12) is None


EVEN = np.full(5, 200.0)
TILTED = np.array([80.0, 140, 200, 260, 320])


def shift(rows, season=None):
    places = np.arange(len(rows))
    year_before = np.where(places >= (season or len(rows)), places - (season or 0), -1)
    return lasting_shift(np.array(rows), year_before)


def test_chi_squared_is_scipys_without_the_empty_bins():
    expected = stats.chi2_contingency([[30, 5, 12], [11, 9, 40]])
    got = chi_squared(np.array([30.0, 0, 5, 12]), np.array([11.0, 0, 9, 40]))
    assert got == approx((expected.statistic, expected.dof))


def test_noise_is_taken_off_the_index():
    assert index_beyond_noise(EVEN, EVEN / 4) == approx(-4 * (1 / 1000 + 1 / 250))


def test_a_shift_is_placed_at_its_cut():
    change = shift([EVEN, EVEN, EVEN, TILTED, TILTED])
    expected = stats.chi2_contingency([3 * EVEN, 2 * TILTED]).pvalue
    assert change.after.tolist() == [False, False, False, True, True]
    assert change.p == approx(4 * expected, rel=1e-6, abs=0)


def test_a_creeping_shift_is_gradual():
    change = shift([EVEN + share * (TILTED - EVEN) for share in np.linspace(0, 1.1, 9)])
    assert change.is_gradual


@pytest.mark.parametrize(
    "rows",
    [
        [100 * EVEN, 100 * (0.7 * EVEN + 0.3 * TILTED)],
        [EVEN, np.array([0.0, 0, 0, 0, 25])],
        [EVEN / 20, TILTED / 20],
        [EVEN, 9 * TILTED, 9 * TILTED, EVEN],
        [EVEN, TILTED[::-1], TILTED, TILTED[::-1], TILTED, TILTED[::-1], TILTED],
    ],
    ids=["small", "a few rows", "chance", "passed", "restless"],
)
def test_what_is_no_lasting_shift(rows):
    assert shift(rows) is None


def test_a_shift_that_came_a_year_ago_too_is_a_season():
    rows = [EVEN, EVEN, EVEN, TILTED] * 2
    assert shift(rows) is not None
    assert shift(rows, season=4) is None


def test_periods_that_waver_widen_the_test():
    trend = 110 / math.sqrt(17.5 * 20 / 4)
    assert rise([3, 1, -1, -3, 30.001, 30]).p == approx(stats.t.sf(trend, 4) / 0.4, 1e-3)


def test_wavering_is_measured_about_the_best_rising_curve():
    assert _unevenness(np.array([3.0, -1, 30, 31]), np.array([1.0, 3, 1, 1])) == approx((12, 1))


def test_wavering_that_the_rows_explain_widens_nothing():
    assert _unevenness(np.array([1.0, -1, 30, 31]), np.ones(4)) == (1, math.inf)


@pytest.mark.parametrize(("gain", "lasts"), [(2.3, False), (2.4, True)])
def test_a_rise_must_be_sure_against_last_year(gain, lasts):
    assert (rise([0] * 11 + [1.8] + [0] * 11 + [1.8 + gain], season=12) is not None) == lasts


def test_restlessness_is_the_median_over_neighbours():
    expected = stats.chi2_contingency([EVEN, TILTED]).statistic / 4
    assert _usual_restlessness(np.array([EVEN, TILTED] * 3)) == approx(expected)
    assert _usual_restlessness(np.array([EVEN, TILTED] * 3)[:5]) == 1
    assert _usual_restlessness(np.array([EVEN] * 6)) == 1


@pytest.mark.parametrize(("rows", "is_found"), [(29.0, False), (30.0, True)])
@pytest.mark.parametrize("order", [1, -1])
def test_either_side_of_a_shift_needs_thirty_rows(rows, is_found, order):
    assert (shift([EVEN, np.array([0, 0, 0, 0, rows])][::order]) is not None) == is_found


def test_a_few_last_rows_do_not_undo_a_shift():
    assert shift([EVEN, TILTED, TILTED, EVEN / 10]) is not None
