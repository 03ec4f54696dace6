import math

import numpy as np
import pytest

from modelacc_gui.metrics.repairs.conformal import cutoff_of, rows_needed
from modelacc_gui.metrics.sample import Sample


@pytest.mark.parametrize(("size", "level", "rank"), [(19, 0.9, 18), (20, 0.9, 19), (99, 0.55, 55)])
def test_the_cutoff_has_the_rank_of_the_definition(size, level, rank):
    misfits = np.random.default_rng(0).permutation(size) + 1.0
    assert cutoff_of(misfits, Sample(size), level) == rank


@pytest.mark.parametrize(("level", "rows"), [(0.5, 1), (0.9, 9), (0.95, 19), (0.93, 14)])
def test_the_rows_needed_are_the_fewest_with_a_cutoff(level, rows):
    assert rows_needed(level) == rows
    assert cutoff_of(np.ones(rows), Sample(rows), level) == 1
    assert cutoff_of(np.ones(rows - 1), Sample(rows - 1), level) == math.inf


def test_counts_give_what_the_expanded_rows_give():
    random = np.random.default_rng(0)
    misfits = random.random(30)
    counts = random.integers(1, 9, 30)
    expanded = np.repeat(misfits, counts)
    for level in (0.5, 0.8, 0.9, 0.97):
        counted = cutoff_of(misfits, Sample(30, counts=counts.astype(float)), level)
        assert counted == cutoff_of(expanded, Sample(len(expanded)), level)


@pytest.mark.parametrize(("size", "level"), [(19, 0.9), (39, 0.8), (199, 0.95)])
def test_new_rows_are_covered_at_the_level(size, level):
    """Of uniform misfits, the cutoff is itself the chance that a new row is covered."""
    random = np.random.default_rng(0)
    chances = [cutoff_of(random.random(size), Sample(size), level) for _ in range(2000)]
    assert np.mean(chances) == pytest.approx(level, abs=0.004)


def test_weights_give_the_level_of_the_population_that_they_stand_for():
    random = np.random.default_rng(0)
    chances = []
    for _ in range(300):
        misfits = random.random(200)
        sample = Sample(200, importance=2 * misfits)
        chances.append(cutoff_of(misfits, sample, 0.9) ** 2)
    assert 0.895 < np.mean(chances) < 0.92
