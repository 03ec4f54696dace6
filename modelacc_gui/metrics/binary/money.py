"""Sums of money at any threshold, by prefix sums over one sort.

A row's stake is what it costs if it is decided wrongly. Every figure here gives each of the four
outcomes a factor, and sums the stakes times those.
"""

import math
from dataclasses import replace

import numpy as np

from modelacc_gui.metrics.arrays import Floats, dot
from modelacc_gui.metrics.binary.ranked_scores import RankedScores, SortedScores
from modelacc_gui.metrics.metric import FROM_ZERO, LOWER_IS_BETTER, Metric
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.metrics.uncertainty.influence import StandardError

COST = np.array([0.0, 1, 1, 0])
SAVED_OVER_NOBODY = np.array([0.0, -1, 0, 1])
SAVED_OVER_EVERYBODY = np.array([1.0, 0, -1, 0])
OF_MONEY = (
    Metric(
        key="cost",
        label="Total cost",
        meaning="What the misses and false alarms cost together.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
    ),
)


def squared(ranking: RankedScores) -> RankedScores:
    """With every weight squared. Only its totals at a threshold may be used."""

    def of_side(side: SortedScores) -> SortedScores:
        squares = np.square(np.asarray(side.weights))
        return SortedScores(side.values, weight_from=np.append(np.cumsum(squares[::-1])[::-1], 0.0))

    return replace(
        ranking, positives=of_side(ranking.positives), negatives=of_side(ranking.negatives)
    )


def total_of(factors: Floats, sums: Floats, squares: Floats, cases: float) -> Estimate:
    """For independent rows. `sums` and `squares` are those of the stakes, by outcome."""
    total = dot(factors, sums)
    if cases < 2:
        return Estimate(total)
    variance = max(0.0, dot(factors**2, squares) - total**2 / cases) * cases / (cases - 1)
    return StandardError(math.sqrt(variance), cases - 1).around(total)
