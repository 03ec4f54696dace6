"""Whether a segment with more errors is only what a sound model would give.

Where a class is rare, any sound score is low and so has a low recall. Where values are large,
errors are large. Neither is a fault of the model.
"""

import math

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, mean, ratio, tally
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import edges_below

_BINS = 20
_FAR_OFF = 1.5
"""A factor."""
_SURE_Z = 2.6
_LEAST_KEPT_SKILL = 0.5
"""Of the whole's AUC above chance."""
_BINS_BY_ROOT_OF_ROWS = 0.37
"""Twenty bins at 3,000 rows."""
_MOST_BINS = 200
_FARTHEST_ERROR = 5.0
"""In typical errors. One wild row must not make a finding."""


def _quantile_bins(values: Floats, weights: Floats, bins: int) -> Ints:
    edges = np.quantile(values, np.arange(1, bins) / bins, method="inverted_cdf", weights=weights)
    return edges_below(values, np.unique(edges))


def usual_at(level: Floats, values: Floats, sample: Sample) -> Floats:
    """The mean of the values among the rows of about each row's level."""
    bins = min(_MOST_BINS, round(_BINS_BY_ROOT_OF_ROWS * math.sqrt(sample.cases)))
    weights = sample.weights_or_ones
    return usual_in(_quantile_bins(level, weights, max(2, bins)), values, sample)


def usual_in(strata: Ints, values: Floats, sample: Sample) -> Floats:
    """The mean of the values in each row's stratum."""
    size = int(strata.max()) + 1
    weights = sample.weights_or_ones
    means = ratio(tally(strata, size, weights * values), tally(strata, size, weights))
    return np.asarray(np.nan_to_num(means)[strata])


def standardised_errors(errors: Floats, predicted: Floats, sample: Sample) -> Floats:
    """Each error over the root mean squared error of predictions of about its size."""
    with np.errstate(over="ignore", invalid="ignore"):
        typical = np.sqrt(usual_at(predicted, errors * errors, sample))
    return np.clip(np.nan_to_num(ratio(errors, typical)), -_FARTHEST_ERROR, _FARTHEST_ERROR)


def _is_shifted(is_positive: Bools, foreseen: Floats, sample: Sample) -> bool:
    """Whether the same score means another risk here than in the whole."""
    expected = mean(foreseen, sample.weights)
    observed = mean(is_positive, sample.weights)
    noise = math.sqrt(mean(foreseen * (1 - foreseen), sample.weights) / sample.effective_cases)
    odds = ratio(observed * (1 - expected), expected * (1 - observed))
    is_near = 1 / _FAR_OFF < odds < _FAR_OFF
    return abs(observed - expected) > _SURE_Z * noise and not is_near


def is_foreseen_by_scores(
    is_positive: Bools, scores: Floats, within: Bools, sample: Sample, whole_auc: float
) -> bool:
    """Whether the scores still rank these rows, and mean the same risk in them as in all."""
    own = sample.ungrouped().take(np.flatnonzero(within))
    auc = rank_scores(is_positive[within], scores[within], own.weights).roc_auc().value
    if auc is not None:
        rarer = tally(is_positive[within].astype(np.int8), 2, own.counts).min()
        noise = math.sqrt(1 / (12 * rarer))
        if auc + noise - 0.5 < _LEAST_KEPT_SKILL * (whole_auc - 0.5):
            return False
    bins = _quantile_bins(scores, sample.weights_or_ones, _BINS)
    foreseen = usual_in(bins, is_positive.astype(np.float64), sample)
    return not _is_shifted(is_positive[within], foreseen[within], own)
