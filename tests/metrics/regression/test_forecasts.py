import numpy as np
import pytest
from pytest import approx
from scored_rows import SCORES, SIZE, VALUES, WEIGHTS
from sklearn import metrics as sk

from modelacc_gui.metrics.regression.forecasts import (
    coverages,
    crossings,
    follows_in_time,
    interval_pairs,
    pinball_loss,
)
from modelacc_gui.metrics.sample import Sample

LOW, HIGH = np.array([1, 2, 0, np.nan, 5, 1]), np.array([4.0, 3, 9, 5, 7, 2])
ACTUAL = np.array([1.0, 3, 4, 2, 4, 6])


def test_only_matching_quantiles_make_an_interval():
    quantiles = [(share, str(share)) for share in (0.07, 0.1, 0.25, 0.5, 0.75, 0.8, 0.93)]
    found = list(interval_pairs(quantiles).items())
    assert found == [(0.5, ("0.25", "0.75")), (0.86, ("0.07", "0.93"))]


@pytest.mark.parametrize(
    ("counts", "hits", "trials", "width"),
    [(None, 3, 5, 16 / 5), (np.arange(1.0, 7), 6, 17, 48 / 17)],
)
def test_coverage_counts_the_limits_in_but_not_rows_that_lack_one(counts, hits, trials, width):
    (found,) = coverages(ACTUAL, [(0.1, LOW), (0.9, HIGH)], Sample(6, counts=counts))
    assert (found.level, found.covered.value, found.mean_width) == approx(
        (0.8, hits / trials, width)
    )


def test_an_interval_of_no_width_can_cover():
    (found,) = coverages(np.zeros(2), [(0.1, np.arange(2.0)), (0.9, np.arange(2.0))], Sample(2))
    assert found.covered.value == 0.5


@pytest.mark.parametrize("share", [0.1, 0.75])
def test_the_pinball_loss_is_scikit_learns(share):
    expected = sk.mean_pinball_loss(VALUES, 9 * SCORES, alpha=share, sample_weight=WEIGHTS)
    assert pinball_loss(VALUES, 9 * SCORES, share, Sample(SIZE, importance=WEIGHTS)) == approx(
        expected
    )


def test_a_row_with_crossed_quantiles_counts_once():
    rows = np.array([[1.0, 2, 3], [3, 2, 1], [1, 3, 2], [2, 2, 2], [2, 1, 3]])
    assert crossings(list(zip((0.1, 0.5, 0.9), rows.T, strict=True))) == 3


def test_one_quantile_crosses_nothing():
    assert crossings([(0.5, HIGH)]) == 0


@pytest.mark.parametrize(("length", "follows"), [(19, False), (20, True)])
def test_it_takes_twenty_steps_to_tell(length, follows):
    assert follows_in_time(np.arange(length, dtype=float), np.arange(length)) == follows
