"""How far a distribution has moved, and what to expect of rows whose truth is unknown."""

import math

import numpy as np

from modelacc_gui.metrics.arrays import Floats, dot, ratio
from modelacc_gui.metrics.calibration.isotonic import isotonic
from modelacc_gui.metrics.metric import FROM_ZERO, LOWER_IS_BETTER, Metric

DECILES = np.arange(1, 10) / 10
PSI = Metric(
    key="psi",
    label="PSI",
    meaning="How far the outputs have moved from those of the reference. Above 0.1 matters.",
    direction=LOWER_IS_BETTER,
    span=FROM_ZERO,
)


def decile_edges(reference: Floats, weights: Floats | None, everyone: Floats) -> Floats:
    """The top of each bin but the last.

    A value that fills several deciles gets a bin to itself, or all below it would hide there.
    """
    deciles = np.quantile(reference, DECILES, method="inverted_cdf", weights=weights)
    edges, repeats = np.unique(deciles, return_counts=True)
    floors = np.append(-np.inf, edges[:-1])
    cuts = [
        math.nextafter(edge, -math.inf)
        for floor, edge in zip(floors[repeats > 1], edges[repeats > 1], strict=True)
        if ((floor < everyone) & (everyone < edge)).any()
    ]
    return np.union1d(edges, cuts)


def index_terms(reference: Floats, other: Floats) -> Floats:
    """What each bin adds to the stability index."""
    before, after = ((each + 0.5) / (each + 0.5).sum() for each in (reference, other))
    return np.asarray((after - before) * np.log(after / before))


def stability_index(reference: Floats, other: Floats) -> float:
    """The population stability index of two rows of counts, with half a row added to each bin."""
    if not reference.sum() or not other.sum():
        return math.nan
    return float(index_terms(reference, other).sum())


def chance_of_index(index: float, bins: int, sizes: tuple[float, float]) -> float:
    """The p of a PSI.

    With no drift, the index times the sizes' harmonic half is about chi-squared.
    """
    from scipy.special import chdtrc

    return float(chdtrc(max(1, bins - 1), index * sizes[0] * sizes[1] / sum(sizes)))


def calibrated(positives: Floats, negatives: Floats) -> Floats | None:
    """The isotonic chance of a positive in each of some rising cells. None without both classes."""
    if not (positives.sum() > 0 and negatives.sum() > 0):
        return None
    totals = positives + negatives
    held = np.flatnonzero(totals > 0)
    fit = isotonic(positives[held], totals[held])
    chances = np.repeat(fit.levels, np.diff(fit.starts, append=len(held)))
    return np.interp(np.arange(len(totals)), held, chances)


def expected_figures(totals: Floats, chances: Floats, first_flagged: int) -> tuple[Floats, float]:
    """The expected two-by-two table and AUC, if each row is positive with its cell's chance."""
    positives = totals * chances
    negatives = totals - positives
    cells = np.array(
        [part.sum() for side in (negatives, positives) for part in np.split(side, [first_flagged])]
    )
    outranked = np.cumsum(negatives) - negatives / 2
    return cells, float(ratio(dot(positives, outranked), positives.sum() * negatives.sum()))
