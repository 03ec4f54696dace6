"""Sums of money at any threshold, by prefix sums over one sort.

A row's stake is what it costs if it is decided wrongly. Every figure here gives each of the four
outcomes a factor, and sums the stakes times those.
"""

import math

import numpy as np

from modelacc_gui.metrics.arrays import Floats, dot, ratio
from modelacc_gui.metrics.binary.ranked_scores import RankedScores, SortedScores
from modelacc_gui.metrics.metric import FROM_ZERO, LOWER_IS_BETTER, Metric
from modelacc_gui.metrics.sorting import ascending_order
from modelacc_gui.metrics.uncertainty.estimate import Z95, Estimate
from modelacc_gui.metrics.uncertainty.influence import StandardError
from modelacc_gui.records import replace

COST = np.array([0.0, 1, 1, 0])
SAVED_OVER_NOBODY = np.array([0.0, -1, 0, 1])
SAVED_OVER_EVERYBODY = np.array([1.0, 0, -1, 0])
_MOST_RUNS = 1_000
_ROUNDS = 400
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
    """The ranking with every weight squared. Only its totals at a threshold may be used."""

    def of_side(side: SortedScores) -> SortedScores:
        squares = np.square(np.asarray(side.weights))
        return SortedScores(side.values, weight_from=np.append(np.cumsum(squares[::-1])[::-1], 0.0))

    return replace(
        ranking, positives=of_side(ranking.positives), negatives=of_side(ranking.negatives)
    )


def total_of(factors: Floats, sums: Floats, squares: Floats, cases: float) -> Estimate:
    """A total over independent rows, with its interval.

    `sums` and `squares` are those of the stakes, by outcome.
    """
    total = dot(factors, sums)
    if cases < 2:
        return Estimate(total)
    variance = max(0.0, dot(factors**2, squares) - total**2 / cases) * cases / (cases - 1)
    return StandardError(math.sqrt(variance), cases - 1).around(total)


def optimism_of_cheapest(scores: Floats, changes: Floats, squares: Floats) -> float:
    """How much more the cheapest threshold of these rows may cost on as many new ones.

    `changes` is what flagging each row adds to the cost, and `squares` the variance of that.
    The result is Efron's (1983) bootstrap optimism, with normal noise on runs of rows, plus the
    z²/2 typical stakes by which a score interval reaches above a count of rare mistakes.
    """
    order = ascending_order(-scores)
    starts = np.unique(np.linspace(0, len(order), _MOST_RUNS, endpoint=False).astype(int))
    by_run = np.add.reduceat(changes[order], starts)
    deviations = np.sqrt(np.add.reduceat(squares[order], starts))
    shocks = np.random.default_rng(0).normal(size=(_ROUNDS, len(starts))) * deviations
    noise = np.cumsum(shocks, axis=1)
    # Noise that every threshold shares picks none of them, and would only blur the mean.
    noise -= noise[:, [int(np.cumsum(by_run).argmin())]]
    cheapest = np.argmin(np.cumsum(by_run) + noise, axis=1)
    optimism = max(0.0, -float(noise[np.arange(_ROUNDS), cheapest].mean()))
    stakes = [
        ratio(squares[side].sum(), np.abs(changes[side]).sum())
        for side in (changes < 0, changes > 0)
    ]
    return optimism + Z95**2 / 2 * float(np.nan_to_num(stakes).max())
