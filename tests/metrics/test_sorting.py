import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scored_rows import COUNTS, VALUES, written_out

from modelacc_gui.metrics import sorting
from modelacc_gui.metrics.sorting import ascending, edges_below, median, places_among

TRIAL = sorting._is_numpy_quicker.__wrapped__


@pytest.fixture(scope="module", autouse=True, params=["numpy", "polars"])
def either_library(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sorting, "_is_numpy_quicker", lambda: request.param == "numpy")
        yield


def test_many_sorted_scores_are_read_only():
    assert not ascending(np.arange(6_000.0) - 9).flags.writeable


def test_sorting_leaves_the_given_scores_as_they_are():
    values = np.arange(6_000.0)[::-1].copy()
    ascending(values)
    assert values[0] == 5_999


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=20))
def test_many_scores_of_either_sign_sort_as_python_sorts_them(scores):
    many = np.resize(scores, 6_000)
    assert ascending(many).tolist() == sorted(many)


def test_values_are_placed_among_edges_as_numpy_places_them():
    edges = np.array([-np.inf, -1.0, 0.0, 0.5, 0.5, 2.0, np.nan])
    values = np.append(np.random.default_rng(0).normal(size=500).round(1), [*edges, np.inf, -0.0])
    assert edges_below(values, edges).tolist() == edges.searchsorted(values).tolist()


@pytest.mark.parametrize("negatives", [0, 1, 2, 7, 2001, 6000])
def test_distinct_scores_sort_whatever_their_share_below_zero(negatives):
    values = np.arange(6000) - negatives + 0.5
    assert np.array_equal(ascending(np.random.default_rng(0).permutation(values)), values)


@pytest.mark.parametrize("size", range(1, 14))
def test_the_median_of_counts_is_that_of_repeated_rows(size):
    values, counts = VALUES[:size], COUNTS[:size]
    assert median(values, counts) == approx(np.median(written_out(values, counts)))


@pytest.mark.parametrize(
    ("weights", "expected"), [([0.3, 0.1, 0.2], 7), ([0.4, 0.1, 0.2], 9), ([0, 1, 0], 1)]
)
def test_the_median_lies_where_half_the_weight_is_reached(weights, expected):
    assert median(np.array([9.0, 1, 5]), 10 * np.array(weights, float)) == expected


@pytest.mark.parametrize("size", [50, 6_000])
def test_only_the_chosen_rows_are_sorted(size):
    values, draws = np.random.default_rng(0).normal(size=(2, size))
    assert ascending(values, among=draws > 1).tolist() == sorted(values[draws > 1])


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(("held", "sought"), [(300, 50), (300, 6_000), (0, 6_000)])
def test_places_among_ties_zeros_and_infinities_are_numpys(side, held, sought):
    random = np.random.default_rng(2)
    pool = np.append(random.normal(size=40), [0.0, -0.0, np.inf, -np.inf])
    ordered = ascending(random.choice(pool[10:], held))
    values = random.choice(pool, sought)
    assert np.array_equal(places_among(ordered, values, side), ordered.searchsorted(values, side))


@pytest.mark.parametrize(("numpys", "expected"), [(1, True), (9, False)])
def test_the_quicker_library_is_chosen_by_the_sorts_own_clock(monkeypatch, numpys, expected):
    readings = iter(np.cumsum([0, numpys] * 3 + [0, 3] * 3).tolist())
    monkeypatch.setattr(sorting, "_CLOCK", lambda: next(readings))
    assert TRIAL() == expected
