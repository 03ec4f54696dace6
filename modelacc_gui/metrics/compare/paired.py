"""Tests of whether two models differ on the same rows or folds."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, mean
from modelacc_gui.metrics.binary.auc_interval import influence_on_auc
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import (
    ALPHA,
    Estimate,
    Interval,
    critical_value,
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
_Z_FOR_POWER = 2.8
"""1.96 for the test, and 0.84 for an 80% chance of passing it."""
_MORE_THAN_CAN_BE = 1e15


class PairedTest(Struct, frozen=True):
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
        return PairedTest(Estimate(difference), undefined("the rows are all of one group"))
    defined = draws[np.isfinite(draws)]
    if len(defined) < max(2, len(draws) / 2):
        return PairedTest(Estimate(difference), undefined("it has no value in most resamples"))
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


def is_within_margin(gap: Estimate, margin: float, dof: float, least_error: float = 0.0) -> bool:
    """Schuirmann's (1987) two one-sided tests at 5%: the 90% interval lies within ±margin.

    `least_error` is added to the standard error, for a difference that few rows make.
    """
    if gap.value is None or gap.caveat:
        return False
    low, high = gap.interval or (gap.value, gap.value)
    if gap.interval is None and gap.value:
        return False
    below, above = (
        critical_value(dof, 1 - ALPHA) * math.hypot(reach / critical_value(dof), least_error)
        for reach in (gap.value - low, high - gap.value)
    )
    return -margin < gap.value - below and gap.value + above < margin


def size_needed(gap: Estimate, size: float, dof: float) -> int | None:
    """How many units would show this difference four times in five: n (2.8 SE / difference)²."""
    if not gap.value or gap.sound_interval is None:
        return None
    low, high = gap.sound_interval
    error = (high - low) / (2 * critical_value(dof))
    needed = size * (_Z_FOR_POWER * error / gap.value) ** 2
    return math.ceil(needed) if needed < _MORE_THAN_CAN_BE else None


def allowing_for_the_pick(
    figure: Estimate, rivals: int, direction: int, dof: float, span: Interval
) -> Interval | None:
    """The interval of the best of several figures, which owes part of its lead to luck.

    Towards the worse side it is Bonferroni's, at 0.05 over the number of rivals.
    """
    if figure.value is None or figure.sound_interval is None:
        return None
    low, high = figure.sound_interval
    factor = critical_value(dof, 1 - ALPHA / (2 * rivals)) / critical_value(dof)
    if direction > 0:
        return max(span[0], low - (factor - 1) * (figure.value - low)), high
    return low, min(span[1], high + (factor - 1) * (high - figure.value))
