import math

import numpy as np
import pytest
from pytest import approx
from scored_rows import TRUTH, VALUES, WEIGHTS

from modelacc_gui.metrics.arrays import chunks, in_parallel, mean, places_of, ratio, tally

MANY = 2**18 + 1000


def test_a_ratio_is_undefined_where_it_divides_by_zero():
    assert ratio([3, 0, 7, -2], [4, 0, 0, -1]) == approx([0.75, np.nan, np.nan, 2], nan_ok=True)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("values", [VALUES, TRUTH])
def test_a_mean_is_numpys_average(values, weights):
    assert mean(values, weights) == approx(np.average(values, weights=weights))


@pytest.mark.parametrize("weights", [None, np.empty(0)])
def test_nothing_has_no_mean(weights):
    assert math.isnan(mean(np.empty(0), weights))


@pytest.mark.parametrize("length", [1, 1000, MANY])
def test_chunks_hold_every_row_once(length):
    rows = np.arange(length)
    assert np.array_equal(np.concatenate([rows[part] for part in chunks(length)]), rows)


@pytest.mark.parametrize(("length", "count"), [(0, 0), (100_000, 1), (1_000_000, 4)])
def test_chunks_are_few(length, count):
    assert len(chunks(length)) == count


@pytest.mark.parametrize("length", [50, MANY])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_tally_has_a_total_for_every_code(length, is_weighted):
    random = np.random.default_rng(0)
    codes = random.integers(0, 5, length)
    weights = random.random(length) if is_weighted else np.ones(length)
    found = tally(codes, 7, weights if is_weighted else None)
    assert found == approx([weights[codes == code].sum() for code in range(7)])


@pytest.mark.parametrize("count", [0, 3, 9])
def test_parallel_work_keeps_its_order(count):
    assert in_parallel(str, range(count)) == [str(n) for n in range(count)]


@pytest.mark.parametrize("size", [2, 8, 9])
def test_many_rows_of_few_codes_are_tallied_as_bincount_does(size):
    codes = np.random.default_rng(0).geometric(0.3, MANY).clip(max=size) - 1
    assert tally(codes, size).tolist() == np.bincount(codes).tolist()


def test_places_are_those_of_flatnonzero():
    rows = np.random.default_rng(0).random(MANY) < 0.2
    assert np.array_equal(places_of(rows), np.flatnonzero(rows))
