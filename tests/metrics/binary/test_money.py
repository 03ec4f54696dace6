import numpy as np
import pytest
from pytest import approx
from scored_rows import SCORES, SIZE, TRUTH, WEIGHTS, t_interval

from modelacc_gui.metrics.binary.money import (
    COST,
    SAVED_OVER_EVERYBODY,
    SAVED_OVER_NOBODY,
    squared,
    total_of,
)
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.uncertainty.estimate import Estimate

STAKES = WEIGHTS * 10
OUTCOME = 2 * TRUTH + (SCORES >= 0.5)


def total_with(factors, size=SIZE):
    sums, squares = (np.bincount(OUTCOME[:size], STAKES[:size] ** n, 4) for n in (1, 2))
    return total_of(factors, sums, squares, size)


@pytest.mark.parametrize("size", [2, 5, SIZE])
def test_a_total_has_the_interval_of_its_mean_times_the_rows(size):
    factors = np.array([0.5, -2, 3, 7])
    expected = t_interval(size * (factors[OUTCOME] * STAKES)[:size])
    assert total_with(factors, size).interval == approx(expected)


def test_a_small_variance_is_kept():
    assert total_of(np.ones(1), np.array([0.3]), np.array([0.05]), 2).interval == approx(
        t_interval([0.2, 0.4])
    )


def test_one_row_has_no_interval():
    assert total_with(np.ones(4), 1) == Estimate(STAKES[0])


@pytest.mark.parametrize(
    ("factors", "expected"),
    [
        (COST, STAKES @ ((SCORES >= 0.5) != TRUTH)),
        (SAVED_OVER_NOBODY, STAKES @ TRUTH - STAKES @ ((SCORES >= 0.5) != TRUTH)),
        (SAVED_OVER_EVERYBODY, STAKES @ ~TRUTH - STAKES @ ((SCORES >= 0.5) != TRUTH)),
    ],
)
def test_each_sum_of_money_by_its_definition(factors, expected):
    assert total_with(factors).value == approx(expected)


@pytest.mark.parametrize("threshold", [0, 0.5, 2])
def test_a_squared_ranking_sums_the_squares_of_the_weights(threshold):
    found = squared(rank_scores(TRUTH, SCORES, STAKES)).confusion_at(threshold).cells
    assert found == approx(np.bincount(2 * TRUTH + (threshold <= SCORES), STAKES**2, 4))
