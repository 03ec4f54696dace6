"""Figures of forecasts: errors that follow one another, intervals and quantiles."""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, Ints, dot, mean, ratio
from modelacc_gui.metrics.metric import NEITHER_IS_BETTER, Metric, MetricFamily
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.metrics.uncertainty.proportion import Proportion

_FEWEST_STEPS = 20
_SURE_Z = 2.3
_SMALLEST_CORRELATION = 0.1
"""Below this, an interval that ignores it is less than a tenth too narrow."""
COVERAGE = MetricFamily(
    Metric(
        key="coverage_{}",
        label="Coverage of the {}% interval",
        meaning="The share of the truths that lie within the {}% prediction interval.",
        direction=NEITHER_IS_BETTER,
    )
)


def follows_in_time(errors: Floats, steps: Ints, counts: Floats | None = None) -> bool:
    """Whether one step's mean error foretells the next one's."""
    sizes = np.bincount(steps, counts)
    if len(sizes) < _FEWEST_STEPS:
        return False
    needed = max(_SMALLEST_CORRELATION, _SURE_Z / math.sqrt(len(sizes)))
    with np.errstate(all="ignore"):
        means = np.bincount(steps, errors if counts is None else errors * counts) / sizes
        means -= means.mean()
        return bool(ratio(dot(means[1:], means[:-1]), dot(means, means)) > needed)


class Coverage(Struct, frozen=True):
    level: float
    covered: Estimate
    mean_width: float


def interval_pairs(quantiles: Sequence[tuple[float, Floats]]) -> dict[float, tuple[Floats, Floats]]:
    """The central intervals among the quantiles, by rising level."""
    by_share = dict(quantiles)
    lower = sorted(
        (share for share in by_share if share < 0.5 and round(1 - share, 6) in by_share),
        reverse=True,
    )
    return {
        round(1 - 2 * share, 6): (by_share[share], by_share[round(1 - share, 6)]) for share in lower
    }


def _known_mean(values: Floats, sample: Sample) -> float:
    is_known = np.isfinite(values)
    return mean(values[is_known], None if sample.weights is None else sample.weights[is_known])


def coverages(
    truth: Floats, quantiles: Sequence[tuple[float, Floats]], sample: Sample
) -> list[Coverage]:
    """A row that lacks a limit takes no part."""
    return [
        Coverage(
            level=level,
            covered=Proportion.of_rows(
                (low <= truth) & (truth <= high), ~np.isnan(high - low), sample
            ).estimate(),
            mean_width=_known_mean(high - low, sample),
        )
        for level, (low, high) in interval_pairs(quantiles).items()
    ]


def pinball_loss(truth: Floats, predicted: Floats, share: float, sample: Sample) -> float:
    gap = truth - predicted
    return _known_mean(np.maximum(share * gap, (share - 1) * gap), sample)


def crossings(quantiles: Sequence[tuple[float, Floats]]) -> int:
    """Rows in which a lower quantile lies above a higher one."""
    crossed = [low > high for (_, low), (_, high) in pairwise(quantiles)]
    return int(np.count_nonzero(reduce(np.logical_or, crossed))) if crossed else 0
