import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from modelacc_gui.metrics.calibration.isotonic import isotonic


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
