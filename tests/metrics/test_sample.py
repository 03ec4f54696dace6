import weakref

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scored_rows import COUNTS, GROUPS, SIZE, TRUTH, VALUES, WEIGHTS, written_out

from modelacc_gui.metrics.sample import Sample, group_codes


@pytest.mark.parametrize("counts", [None, COUNTS])
@pytest.mark.parametrize("importance", [None, WEIGHTS])
def test_a_row_weighs_its_count_times_its_importance(counts, importance):
    sample = Sample(SIZE, counts=counts, importance=importance)
    expected = np.prod([np.ones(SIZE), *(w for w in (counts, importance) if w is not None)], axis=0)
    assert sample.weights_or_ones == approx(expected)
    assert (sample.total, sample.total_of(TRUTH)) == approx((expected.sum(), expected @ TRUTH))


def test_only_counts_add_cases():
    assert Sample(SIZE, importance=WEIGHTS).cases == SIZE
    assert Sample(SIZE, counts=COUNTS, importance=WEIGHTS).cases == COUNTS.sum()


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"counts": COUNTS}, (True, True, False)),
        ({"importance": WEIGHTS}, (False, False, False)),
        ({"groups": GROUPS}, (True, False, True)),
        ({"groups": GROUPS, "importance": WEIGHTS}, (False, False, False)),
    ],
)
def test_which_closed_forms_apply(given, expected):
    sample = Sample(SIZE, **given)
    assert (sample.is_counted, sample.is_independent, sample.is_grouped) == expected


@pytest.mark.parametrize(("groups", "units"), [(None, COUNTS.sum()), (GROUPS, 10), (GROUPS % 3, 3)])
def test_the_units_are_groups_or_else_cases(groups, units):
    assert Sample(SIZE, counts=COUNTS, groups=groups).units == units


def test_totals_by_group_are_weighted():
    found = Sample(SIZE, counts=COUNTS, groups=GROUPS).by_group(VALUES)
    assert found == approx([(VALUES * COUNTS)[group == GROUPS].sum() for group in range(10)])


def test_cells_by_group_are_a_cross_table():
    codes = np.arange(SIZE) % 3
    found = Sample(SIZE, counts=COUNTS, groups=GROUPS).cells_by_group(codes, 3)
    expected = stats.contingency.crosstab(written_out(GROUPS), written_out(codes)).count
    assert found.tolist() == expected.tolist()


def test_taking_twice_keeps_each_rows_place_in_the_table():
    sample = Sample(SIZE, counts=COUNTS, importance=WEIGHTS)
    part = sample.take(np.array([3, 9, 20, 41])).take(np.array([1, 3]))
    assert (part.size, part.rows.tolist()) == (2, [9, 41])
    assert part.weights == approx((COUNTS * WEIGHTS)[[9, 41]])


def test_taken_groups_are_numbered_without_gaps():
    part = Sample(6, groups=np.array([4, 0, 2, 4, 1, 3])).take(np.array([0, 2, 3, 4]))
    assert part.groups.tolist() == [2, 1, 2, 0]


@pytest.mark.parametrize("codes", [[], [5, 0, 2]])
def test_groups_of_one_case_are_no_groups(codes):
    assert group_codes(np.array(codes, int), None) is None


def test_a_counted_row_is_a_group_of_its_cases():
    assert group_codes(np.array([5, 0, 2]), np.array([1.0, 2, 1])).tolist() == [2, 0, 1]


def test_time_is_cut_into_ten_blocks():
    steps = np.random.default_rng(0).permutation(70)
    assert Sample(70).in_blocks(steps).groups.tolist() == (steps // 7).tolist()


def test_blocks_of_time_hold_equally_many_cases():
    counts = np.array([6.0, 2, 4, 3, 3, *[6] * 7])
    found = Sample(12, counts=counts).in_blocks(np.arange(12))
    assert found.groups.tolist() == [0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9]


def test_taken_rows_are_cut_into_blocks_afresh():
    part = Sample(70).in_blocks(np.arange(70)).take(np.arange(40, 70))
    assert part.groups.tolist() == (np.arange(30) // 3).tolist()


def test_a_sample_is_freed_after_its_groupings_were_asked_for():
    groups = np.arange(6) // 2
    held = weakref.ref(groups)
    assert len(Sample(6, groups=groups).groupings) == 1
    del groups
    assert held() is None
