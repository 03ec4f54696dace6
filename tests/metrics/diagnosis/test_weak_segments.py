import math

import numpy as np
from pytest import approx

from modelacc_gui.metrics.diagnosis.weak_segments import Factor, Trials, find_weak
from modelacc_gui.metrics.sample import Sample


def test_a_weak_segment_has_fishers_one_sided_p():
    cells = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [12, 8, 9, 71], axis=0)
    inside, failed = np.random.default_rng(0).permutation(cells).T
    trials = Trials([Factor(inside, 2)], failed == 1, np.zeros(100, np.int32), Sample(100))
    ways = sum(math.comb(21, hits) * math.comb(79, 20 - hits) for hits in range(12, 21))
    assert next(find_weak(trials, fewest=5, tests=1)).p == approx(ways / math.comb(100, 20))
