"""Tests of whether two models differ on the same rows or folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, mean
from modelacc_gui.metrics.estimate import ALPHA, Z95, Estimate, two_sided_p, undefined
from modelacc_gui.metrics.ranking import ROUNDING_VARIANCE


@dataclass(frozen=True)
class PairedTest:
    difference: Estimate
    p: Estimate


def delong(is_positive: Bools, gap: Floats, counts: Floats | None) -> PairedTest:
    """DeLong's paired test, from each row's placement under B minus that under A."""
    variance = difference = 0.0
    for rows in (~is_positive, is_positive):
        weights, values = None if counts is None else counts[rows], gap[rows]
        cases = len(values) if weights is None else float(weights.sum())
        difference = mean(values, weights)
        variance += mean((values - difference) ** 2, weights) / (cases - 1) if cases > 1 else np.nan
    if not variance > ROUNDING_VARIANCE:
        p = Estimate(1.0) if abs(difference) < 1e-14 else undefined("the DeLong variance is zero")
        return PairedTest(Estimate(difference, method="DeLong"), p)
    error = math.sqrt(variance)
    interval = (difference - Z95 * error, difference + Z95 * error)
    return PairedTest(
        Estimate(difference, interval, method="DeLong"), Estimate(two_sided_p(difference / error))
    )


def mcnemar(fixed: float, broken: float) -> float:
    """The exact two-sided test on the rows that only one model gets right."""
    from scipy.special import betainc

    fewer, more = sorted((fixed, broken))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's (1979) step-down adjustment over the tests that are defined."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    floor = 0.0
    for place, (p, index) in enumerate(ranked):
        floor = adjusted[index] = max(floor, min(1.0, p * (len(ranked) - place)))
    return adjusted


def corrected_t_test(differences: Floats, test_share: float) -> PairedTest:
    """Nadeau and Bengio (2003): folds share training rows, so their spread understates the error.

    `test_share` is the part of the data that each fold holds out.
    """
    from scipy.special import stdtr, stdtrit

    folds, centre = len(differences), float(differences.mean())
    error = math.sqrt((1 / folds + test_share / (1 - test_share)) * differences.var(ddof=1))
    if error < 1e-14 * abs(centre) or not error:
        p = undefined("every fold shows the same difference") if centre else Estimate(1.0)
        return PairedTest(Estimate(centre), p)
    half = float(stdtrit(folds - 1, 1 - ALPHA / 2)) * error
    return PairedTest(
        Estimate(centre, (centre - half, centre + half), method="corrected t"),
        Estimate(2 * float(stdtr(folds - 1, -abs(centre) / error))),
    )
