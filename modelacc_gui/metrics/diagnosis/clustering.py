"""Whether errors cluster, so that rows are worth less than their number."""

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, Ints, dot, mean, ratio, tally
from modelacc_gui.metrics.regression.forecasts import follows_in_time
from modelacc_gui.metrics.sample import Sample, blocks_of

_FEWEST_STEPS = 6
_BLOCK_COUNTS = (10, 40, 160, 640)
_SURE = 0.003
"""Strict, since several models, signals and scales of time are tried."""
_SMALLEST_EFFECT = 1.2
"""Below this, an interval that ignores it is less than a tenth too narrow."""


class Clustering(Struct, frozen=True):
    design_effect: float
    """The variance of a mean by clusters, over that by rows."""
    p: float

    @property
    def is_shown(self) -> bool:
        return self.design_effect > _SMALLEST_EFFECT and self.p < _SURE


def clustering(values: Floats, clusters: Ints, sample: Sample) -> Clustering:
    """Test whether rows of one cluster are more alike than others (Kish's 1965 design effect).

    With u each row's weighted distance from the mean and U its sum in a cluster, the effect is
    Σ U² / Σ u². For independent rows that is about χ² over its degrees of freedom, which are
    Satterthwaite's, so that uneven clusters and heavy tails count as fewer.
    """
    from scipy.special import chdtrc

    size = int(clusters.max()) + 1
    each = values - mean(values, sample.weights)
    if sample.importance is not None:
        each *= sample.importance
    each = np.nan_to_num(ratio(each, np.abs(each).max()))
    counted = each if sample.counts is None else each * sample.counts
    totals = tally(clusters, size, counted)
    squares = tally(clusters, size, counted * each)
    pairs = dot(squares, squares) - dot(counted * each, each * each)
    if not pairs > 0:
        return Clustering(design_effect=1.0, p=1.0)
    effect = dot(totals, totals) / float(squares.sum())
    dof = float(squares.sum()) ** 2 / pairs
    return Clustering(design_effect=effect, p=float(chdtrc(dof, dof * effect)))


def clusters_in_time(values: Floats, steps: Ints, sample: Sample) -> bool:
    """Whether rows are alike within a step, from one step to the next, or over longer stretches.

    The steps run from 0, with no gap.
    """
    step_count = int(steps.max()) + 1
    if step_count < _FEWEST_STEPS:
        return False
    scales = [steps]
    scales += [blocks_of(steps, sample.counts, n) for n in _BLOCK_COUNTS if n < step_count]
    if any(clustering(values, clusters, sample).is_shown for clusters in scales):
        return True
    return follows_in_time(values, steps, sample.counts)
