"""Whether probabilities add up to what happened, and are as bold as they should be."""

import math
from dataclasses import dataclass

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, dot, mean, ratio
from modelacc_gui.metrics.calibration.probabilities import logit
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import two_sided_p
from modelacc_gui.metrics.uncertainty.influence import standard_error_of

_NEAREST_TO_CERTAIN = 1e-6


@dataclass(frozen=True)
class CalibrationTests:
    expected: float
    observed: float
    """The sums of the probabilities and of the positives."""
    total_error: float
    """The standard error of their difference."""
    total_p: float
    slope_p: float
    is_too_bold: bool
    """Which way the slope leans: whether high scores are too high, and low ones too low."""


def _score_test(
    gaps: Floats, scores: Floats, direction: Floats, sample: Sample
) -> tuple[float, float, float]:
    """The weighted sum of the gaps along a direction, its standard error, and its p."""
    terms = gaps * direction
    total = mean(terms, sample.weights) * sample.total
    spread = standard_error_of(terms - total / sample.total, sample)
    error = spread.error
    if sample.is_counted:
        # Rare events that fail to come leave no spread to measure.
        stated = dot(scores * (1 - scores) * sample.weights_or_ones, direction * direction)
        error = max(error, math.sqrt(stated))
    if not error:
        return total, 0.0, 0.0 if total else 1.0
    return total, error, two_sided_p(total / error, spread.dof)


def calibration_tests(is_positive: Bools, scores: Floats, sample: Sample) -> CalibrationTests:
    """The score tests of Cox's (1958) intercept and slope.

    They sum w (y − p) and w (y − p) (logit p − its mean). Each variance is the sandwich's, which
    allows for weights and groups, and is never less than the probabilities themselves imply.
    """
    gaps = is_positive - scores
    odds = logit(np.clip(scores, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
    information = scores * (1 - scores) * sample.weights_or_ones
    odds -= np.nan_to_num(ratio(dot(odds, information), information.sum()))
    _, total_error, total_p = _score_test(gaps, scores, np.ones(len(gaps)), sample)
    lean, _, slope_p = _score_test(gaps, scores, odds, sample)
    return CalibrationTests(
        expected=dot(scores, sample.before_censoring.weights_or_ones),
        observed=sample.total_of(is_positive),
        total_error=total_error,
        total_p=total_p,
        slope_p=slope_p if np.ptp(scores) else 1.0,
        is_too_bold=lean < 0,
    )
