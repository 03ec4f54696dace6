"""The search for segments whose signal stands out."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from modelacc_gui.metrics.diagnosis.excess import Signal, find_excess
from modelacc_gui.metrics.diagnosis.weak_segments import Factor
from modelacc_gui.metrics.sample import Sample


@pytest.mark.parametrize(
    ("fault", "inside", "outside", "is_large"),
    [
        ("errors", 1.05, 0.8, True),
        ("errors", 0.95, 0.8, False),
        ("too high", 0.45, -0.1, True),
        ("too high", 0.7, 0.3, False),
        ("too low", 0.2, -0.6, False),
        ("mistakes", 0.07, -0.05, True),
        ("mistakes", 0.12, 0.04, False),
        ("mistakes", 0.04, -0.2, False),
    ],
)
def test_what_is_large_enough_to_matter(fault, inside, outside, is_large):
    assert Signal(fault, np.zeros(1)).is_large(inside, outside) == is_large


def search(codes, values, sample=None, fewest=30):
    def signals(rows):
        return [Signal("too high", values[rows])]

    factors = [Factor(codes, int(codes.max()) + 1)]
    return list(find_excess(factors, signals, sample or Sample(len(codes)), fewest))


def planted(gap=0.8, size=80):
    random = np.random.default_rng(3)
    codes = random.permutation(np.repeat([0, 1, 2], [300, size, 220]))
    return codes, random.normal(size=len(codes)) + gap * (codes == 1)


def test_p_is_that_of_the_gap_in_means_times_the_number_of_candidates():
    codes, values = planted()
    (spot,) = search(codes, values)
    gap = values[codes == 1].mean() - values[codes != 1].mean()
    z = gap / (values.std() * math.sqrt(1 / 80 + 1 / 520))
    assert spot.clauses == ((0, 1, 1),)
    assert spot.z == approx(z)
    assert spot.p == approx(3 * stats.t.sf(z, 79), rel=1e-6, abs=0)


def test_a_segment_that_varies_more_is_held_to_its_own_spread():
    codes, values = planted(gap=0)
    values[np.flatnonzero(codes == 1)[:3]] = 30
    assert search(codes, values) == []


@pytest.mark.parametrize(("fewest", "count"), [(80, 1), (81, 0)])
def test_a_segment_needs_the_fewest_rows(fewest, count):
    assert len(search(*planted(), fewest=fewest)) == count


def test_one_group_cannot_make_a_segment():
    codes, values = planted()
    groups = np.where(codes == 1, 0, 1 + np.arange(600) % 20)
    assert search(codes, values, Sample(600, groups=groups)) == []


def test_many_groups_can():
    codes, values = planted()
    assert len(search(codes, values, Sample(600, groups=np.arange(600) % 50))) == 1


def test_counts_give_what_the_repeated_rows_give():
    codes, values = planted()
    counts = 1 + np.arange(600) % 3
    (counted,) = search(codes, values, Sample(600, counts=counts * 1.0))
    (repeated,) = search(np.repeat(codes, counts), np.repeat(values, counts))
    assert (counted.z, math.log(counted.p)) == approx((repeated.z, math.log(repeated.p)))


def test_a_wider_segment_has_welchs_standard_error():
    codes, values = planted(gap=2)
    values[codes == 1] = 2 + 3 * (values[codes == 1] - 2)
    inside, outside = values[codes == 1], values[codes != 1]
    error = math.sqrt((inside.var() / 80 + outside.var() / 520) * 600 / 599)
    expected = 3 * stats.t.sf((inside.mean() - outside.mean()) / error, 79)
    assert search(codes, values)[0].p == approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize(("gap", "count"), [(0.51, 0), (0.6, 1)])
def test_a_large_gap_must_be_sure(gap, count):
    codes = np.repeat([0, 1, 2], [300, 70, 230])
    values = np.resize([-2.0, 2.0], 600) + gap * (codes == 1)
    assert len(search(codes, values)) == count


def test_findings_come_strongest_first():
    codes = np.repeat([0, 1, 2, 3], [100, 400, 100, 400])
    values = np.resize([-1.0, 1.0], 1000) + np.array([1.5, 0, 3, 0])[codes]
    assert [spot.clauses for spot in search(codes, values)] == [((0, 2, 2),), ((0, 0, 0),)]


@pytest.mark.parametrize(
    ("beside", "clauses"), [(0, ((0, 1, 1), (1, 2, 2))), (1.9, ((0, 1, 1),))], ids=["pair", "one"]
)
def test_a_pair_is_kept_only_if_both_clauses_matter(beside, clauses):
    first, second = np.divmod(np.arange(1200) // 100, 3)
    values = np.resize([-1.0, 1.0], 1200) + (first == 1) * np.where(second == 2, 2, beside)
    factors = [Factor(first, 4), Factor(second, 3)]
    (spot,) = find_excess(
        factors, lambda rows: [Signal("too high", values[rows])], Sample(1200), 30
    )
    assert spot.clauses == clauses


def test_the_other_rows_must_be_enough_too():
    codes = np.repeat([0, 1], [20, 200])
    values = np.resize([-1.0, 1.0], 220) + 3 * codes
    assert [len(search(codes, values, fewest=fewest)) for fewest in (20, 21)] == [1, 0]


def test_a_signals_level_does_not_matter():
    codes, values = planted()
    assert search(codes, values + 50)[0].z == approx(search(codes, values)[0].z)
