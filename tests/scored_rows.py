"""Synthetic rows for the tests of metrics: in no order, with ties, and with a rarer class."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from scipy import special, stats

from modelacc_gui.metrics.binary.ranked_scores import rank_scores

SIZE = 80
_random = np.random.default_rng(7)
TRUTH = _random.random(SIZE) < 0.33
SCORES = special.expit(1.7 * TRUTH - 0.9 + 1.2 * _random.normal(size=SIZE)).round(2)
COUNTS = _random.integers(1, 5, SIZE).astype(float)
WEIGHTS = _random.uniform(0.3, 3, SIZE)
GROUPS = _random.permutation(SIZE) // 8
"""Ten of one size, for which every usual clustered standard error is the same."""
VALUES = _random.gamma(2, 3, SIZE) - 1.5
Z = stats.norm.ppf(0.975)

TIED_ROWS = st.lists(
    st.tuples(st.booleans(), st.integers(0, 12), st.integers(0, 4)), min_size=2, max_size=40
)
"""Each a truth, one of few scores, and a weight that may be 0."""


def tied_columns(rows):
    truth, level, weight = map(np.array, zip(*rows, strict=True))
    assume(weight[truth].any() and weight[~truth].any())
    return truth, level / 12, weight.astype(float)


def ranking_of(positives, negatives):
    truth = np.repeat([False, True], [len(negatives), len(positives)])
    return rank_scores(truth, np.array([*negatives, *positives], float))


def written_out(values, counts=COUNTS):
    return np.repeat(values, counts.astype(int), axis=0)


def derivatives(figure, weights, step=1e-5):
    """How `figure(weights)` moves with each weight, which is that row's influence."""
    nudges = step * np.eye(len(weights))
    return np.array([figure(weights + each) - figure(weights - each) for each in nudges]) / 2 / step


def t_interval(values):
    return tuple(stats.ttest_1samp(values, 0).confidence_interval())


def group_means(values, groups=GROUPS):
    return np.bincount(groups, values) / np.bincount(groups)


def pairwise_wins(truth, scores):
    """Positives by negatives: 1 where the positive is ranked higher, and a half for a tie."""
    return (np.sign(scores[truth, None] - scores[~truth]) + 1) / 2


def covers(interval, value):
    return interval[0] <= value <= interval[1]
