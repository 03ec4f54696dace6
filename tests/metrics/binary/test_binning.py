import numpy as np
import pytest
from pytest import approx

from modelacc_gui.metrics.binary.binning import auc_error_bound

BINS = np.array([0.2, 0.5, 0.2, 0.2, 0.9, 0.5, 0.5, 0.9])
IS_POSITIVE = np.array([1, 1, 0, 0, 1, 0, 1, 0], bool)


def test_each_pair_within_a_wide_bin_can_be_out_by_a_half():
    assert auc_error_bound(IS_POSITIVE, BINS, BINS < 0.9, None) == approx((2 + 2) / 16 / 2)


def test_pairs_count_by_their_weights():
    weights = np.array([3.0, 1, 2, 5, 4, 7, 2, 1])
    expected = (3 * 7 + 3 * 7) / (10 * 15) / 2
    assert auc_error_bound(IS_POSITIVE, BINS, BINS < 0.9, weights) == approx(expected)


@pytest.mark.parametrize("truth", [True, False])
def test_one_class_has_no_bound(truth):
    assert auc_error_bound(np.full(8, truth), BINS, BINS < 0.9, None) is None
