"""An interval for AUC that holds its level with few positives, or few groups."""

from collections.abc import Callable

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Z95, Estimate, Interval
from modelacc_gui.metrics.uncertainty.influence import (
    ROUNDING_VARIANCE,
    StandardError,
    standard_error_of,
)

_HALVINGS = 50


def edge_of(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The furthest point from `inside` towards `outside` at which the condition holds."""
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        if holds(middle):
            inside = middle
        else:
            outside = middle
    return inside


def _newcombe_variance(auc: float, positives: float, negatives: float) -> float:
    others = (positives + negatives) / 2 - 1
    pairs = 1 + others * ((1 - auc) / (2 - auc) + auc / (1 + auc))
    return auc * (1 - auc) * pairs / (positives * negatives)


def newcombe(auc: float, positives: float, negatives: float) -> Interval:
    """Newcombe's (2006) score interval: the true values that would not make this one surprising."""

    def is_plausible(true: float) -> bool:
        return (true - auc) ** 2 <= Z95**2 * _newcombe_variance(true, positives, negatives)

    low = edge_of(is_plausible, inside=auc, outside=0.0)
    high = edge_of(is_plausible, inside=auc, outside=1.0)
    return low, high


def auc_estimate(auc: float, spread: StandardError, positives: float, negatives: float) -> Estimate:
    """The union of Newcombe's interval and that of the standard error on the logit scale."""
    low, high = newcombe(auc, positives, negatives)
    on_logit = spread.around_share(auc)
    if on_logit is not None:
        low = min(low, on_logit[0])
        high = max(high, on_logit[1])
    return Estimate(auc, (low, high), method=f"{spread.method} and Newcombe")


def influence_on_auc(placements: Floats, is_positive: Bools, auc: float, sample: Sample) -> Floats:
    positives = sample.total_of(is_positive)
    return (placements - auc) / np.where(is_positive, positives, sample.total - positives)


def grouped_auc(auc: float, influence: Floats, is_positive: Bools, sample: Sample) -> Estimate:
    holding = [int(np.count_nonzero(sample.by_group(side))) for side in (is_positive, ~is_positive)]
    spread = standard_error_of(influence, sample)
    if spread.error**2 <= ROUNDING_VARIANCE or min(holding) < 2:
        return auc_estimate(auc, spread, holding[0], holding[1])
    positives = sample.total_of(is_positive)
    return auc_estimate(auc, spread, positives, sample.total - positives)
