"""Fisher's exact test, one-sided.

SciPy's takes seconds on millions of rows, and importing it takes longer than a small report.
"""

import math

import numpy as np

_DEVIATIONS = 40
_FURTHER_COUNTS = 400
"""Beyond these two together, every chance is too small for a float."""


def fisher_p(*, failures: int, cases: int, all_failures: int, all_cases: int) -> float:
    """The chance of this many failures or more, among cases that are drawn at random from all."""
    expected = cases * all_failures / all_cases
    reach = _DEVIATIONS * math.sqrt(expected) + _FURTHER_COUNTS
    all_successes = all_cases - all_failures
    fewest = max(0, cases - all_successes, math.floor(expected - reach))
    most = min(cases, all_failures, math.ceil(expected + reach))
    counts = np.arange(fewest, most, dtype=float)
    ways_up = (all_failures - counts) * (cases - counts)
    ways_down = (counts + 1) * (all_successes - cases + counts + 1)
    logs = np.concatenate([[0.0], np.cumsum(np.log(ways_up / ways_down))])
    chances = np.exp(logs - logs.max())
    return float(chances[max(0, failures - fewest) :].sum() / chances.sum())
