"""What is lost by putting scores into bins."""

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats


def auc_error_bound(
    is_positive: Bools, bins: Floats, is_wide: Bools, weights: Floats | None
) -> float | None:
    """A positive and a negative in one bin count as a tie, and so are out by a half at most.

    `is_wide` marks the rows whose bin holds more than one score. None without both classes.
    """
    weights = np.ones(len(bins)) if weights is None else weights
    positives = weights * is_positive
    negatives = weights - positives
    if not positives.any() or not negatives.any():
        return None
    _, places = np.unique(bins[is_wide], return_inverse=True)
    positive_shares = np.bincount(places, positives[is_wide]) / positives.sum()
    negative_shares = np.bincount(places, negatives[is_wide]) / negatives.sum()
    return float(positive_shares @ negative_shares / 2)
