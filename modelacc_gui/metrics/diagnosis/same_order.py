"""Whether two columns are one score in two units."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, dot, ratio

SAME_ORDER = 0.995
"""Of Spearman's correlation. It is short of 1 because points are sums of rounded parts."""
_MOST_ROWS = 5_000


def _centred_ranks(values: Floats) -> Floats:
    _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(sizes) - sizes / 2)[places] - len(values) / 2)


def rank_correlation(left: Floats, right: Floats) -> float:
    """Spearman's, on a sample of the rows that have both. It is 0 if either never varies."""
    known = np.flatnonzero(~(np.isnan(left) | np.isnan(right)))
    known = known[:: 1 + len(known) // _MOST_ROWS]
    x = _centred_ranks(left[known])
    y = _centred_ranks(right[known])
    return float(np.nan_to_num(ratio(dot(x, y), np.sqrt(dot(x, x) * dot(y, y)))))
