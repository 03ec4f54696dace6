"""Whether a segment with more errors is only what a sound model would give.

Where a class is rare, any sound score is low and so has a low recall. Where values are large,
errors are large. Neither is a fault of the model.
"""

import math

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, mean, ratio
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.uncertainty.influence import effective_size

_BINS = 20
_FAR_OFF = 1.5
"""A factor."""
_SURE_Z = 2.6
_LEAST_KEPT_SKILL = 0.5
"""Of the whole's AUC above chance."""
_MOST_BIAS = 0.6
"""Of the mean absolute error. At 1, every error has the same sign."""


def _is_shifted(is_positive: Bools, scores: Floats, within: Bools, weights: Floats) -> bool:
    """Whether the same score means another risk here than in the whole."""
    edges = np.quantile(scores, np.arange(1, _BINS) / _BINS, method="inverted_cdf", weights=weights)
    bins = np.searchsorted(edges, scores)
    rates = ratio(np.bincount(bins, weights * is_positive), np.bincount(bins, weights))
    foreseen = np.nan_to_num(rates)[bins[within]]
    own = weights[within]
    expected = mean(foreseen, own)
    observed = mean(is_positive[within], own)
    noise = math.sqrt(mean(foreseen * (1 - foreseen), own) / effective_size(own))
    odds = ratio(observed * (1 - expected), expected * (1 - observed))
    is_near = 1 / _FAR_OFF < odds < _FAR_OFF
    return abs(observed - expected) > _SURE_Z * noise and not is_near


def is_foreseen_by_scores(
    is_positive: Bools, scores: Floats, within: Bools, weights: Floats, whole_auc: float
) -> bool:
    ranked = rank_scores(is_positive[within], scores[within], weights[within])
    auc = ranked.roc_auc().value
    if auc is not None:
        rarer = min(np.count_nonzero(is_positive[within]), np.count_nonzero(~is_positive[within]))
        noise = math.sqrt(1 / (12 * rarer))
        if auc + noise - 0.5 < _LEAST_KEPT_SKILL * (whole_auc - 0.5):
            return False
    return not _is_shifted(is_positive, scores, within, weights)


def is_foreseen_by_size(truth: Floats, predicted: Floats, within: Bools, weights: Floats) -> bool:
    errors = predicted - truth

    def relative_error(rows: Bools) -> float:
        size = mean(np.abs(truth[rows]), weights[rows])
        return float(ratio(mean(np.abs(errors[rows]), weights[rows]), size))

    bias = abs(mean(errors[within], weights[within]))
    if bias > _MOST_BIAS * mean(np.abs(errors[within]), weights[within]) or truth.min() < 0:
        return False
    return relative_error(within) < _FAR_OFF * relative_error(~within)
