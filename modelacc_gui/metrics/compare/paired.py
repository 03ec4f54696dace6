"""Tests of whether two models differ on the same rows or folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, mean
from modelacc_gui.metrics.binary.auc_interval import influence_on_auc
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import (
    ALPHA,
    Estimate,
    two_sided_p,
    undefined,
    widening,
)
from modelacc_gui.metrics.uncertainty.influence import (
    ROUNDING_VARIANCE,
    StandardError,
    standard_error_of,
)

_ROUNDING = 1e-14


@dataclass(frozen=True)
class PairedTest:
    difference: Estimate
    p: Estimate


def spread_test(difference: float, spread: StandardError) -> PairedTest:
    if not spread.error > _ROUNDING * abs(difference) or spread.error**2 <= ROUNDING_VARIANCE:
        is_equal = abs(difference) < _ROUNDING
        p = Estimate(1.0) if is_equal else undefined(f"the {spread.method} variance is zero")
        return PairedTest(Estimate(difference, method=spread.method), p)
    p_value = two_sided_p(difference / spread.error, spread.dof)
    return PairedTest(spread.around(difference), Estimate(p_value))


def bootstrap_test(difference: float, draws: Floats, sample: Sample) -> PairedTest:
    """A z test on the paired draws, since their percentiles cannot give a p small
    enough to adjust.
    """
    if sample.units < 2:
        return PairedTest(Estimate(difference), undefined("one group cannot be resampled"))
    defined = draws[np.isfinite(draws)]
    if len(defined) < max(2, len(draws) / 2):
        return PairedTest(Estimate(difference), undefined("most resamples leave it undefined"))
    spread = StandardError(float(defined.std(ddof=1)) * widening(sample), math.inf, "bootstrap")
    shown = Estimate(difference).or_bootstrap(draws, sample, (-math.inf, math.inf))
    return PairedTest(shown, spread_test(difference, spread).p)


def delong(is_positive: Bools, gap: Floats, sample: Sample) -> PairedTest:
    """DeLong's paired test, from each row's placement under B minus that under A."""
    counts = sample.counts
    difference = mean(gap[is_positive], None if counts is None else counts[is_positive])
    if sample.groups is not None:
        influence = influence_on_auc(gap, is_positive, difference, sample)
        return spread_test(difference, standard_error_of(influence, sample))
    variance = 0.0
    for rows in (~is_positive, is_positive):
        cases = sample.total_of(rows)
        squares = mean((gap[rows] - difference) ** 2, None if counts is None else counts[rows])
        variance += squares / (cases - 1) if cases > 1 else np.nan
    return spread_test(difference, StandardError(math.sqrt(variance), math.inf, "DeLong"))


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

    folds = len(differences)
    centre = float(differences.mean())
    error = math.sqrt((1 / folds + test_share / (1 - test_share)) * differences.var(ddof=1))
    if error < 1e-14 * abs(centre) or not error:
        p = undefined("every fold shows the same difference") if centre else Estimate(1.0)
        return PairedTest(Estimate(centre), p)
    half = float(stdtrit(folds - 1, 1 - ALPHA / 2)) * error
    return PairedTest(
        Estimate(centre, (centre - half, centre + half), method="corrected t"),
        Estimate(2 * float(stdtr(folds - 1, -abs(centre) / error))),
    )
