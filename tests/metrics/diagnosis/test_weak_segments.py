import math

import numpy as np
import pytest
from pytest import approx

from modelacc_gui.metrics.diagnosis.weak_segments import Factor, Trials, find_weak
from modelacc_gui.metrics.sample import Sample


def test_a_weak_segment_has_fishers_one_sided_p():
    cells = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [12, 8, 9, 71], axis=0)
    inside, failed = np.random.default_rng(0).permutation(cells).T
    trials = Trials([Factor(inside, 2)], failed == 1, np.zeros(100, np.int32), Sample(100))
    ways = sum(math.comb(21, hits) * math.comb(79, 20 - hits) for hits in range(12, 21))
    assert next(find_weak(trials, fewest=5, tests=1)).p == approx(ways / math.comb(100, 20))


@pytest.mark.parametrize("strata", [1, 2])
def test_weak_spots_do_not_depend_on_how_the_rows_are_cut_up(monkeypatch, strata):
    random = np.random.default_rng(0)
    shop, hour = random.integers(0, [[3], [4]], (2, 900))
    failed = random.random(900) < np.where((shop == 2) & (hour == 1), 0.7, 0.1)
    trials = Trials(
        factors=[Factor(shop, 3), Factor(hour, 4)],
        failed=failed,
        strata=random.integers(0, strata, 900),
        sample=Sample(900, counts=random.integers(1, 3, 900).astype(float)),
    )
    whole = next(find_weak(trials, fewest=5, tests=20))
    monkeypatch.setattr("modelacc_gui.metrics.arrays._CHUNK", 128)
    cut = next(find_weak(trials, fewest=5, tests=20))
    assert cut.clauses == whole.clauses == ((0, 2, 2), (1, 1, 1))
    assert cut.strength == approx(whole.strength)
