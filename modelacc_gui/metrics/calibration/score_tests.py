"""Whether probabilities add up to what happened, and are as bold as they should be."""

import math
from dataclasses import dataclass

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, chunks, dot, mean, ratio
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


def _score_test(terms: Floats, stated: float, sample: Sample) -> tuple[float, float, float]:
    """The weighted sum of the terms, its standard error, and its p. It centres them in place.

    `stated` is the variance that the probabilities themselves imply.
    """
    total = mean(terms, sample.weights) * sample.total
    terms -= total / sample.total
    spread = standard_error_of(terms, sample)
    error = spread.error
    if sample.is_counted:
        # Rare events that fail to come leave no spread to measure.
        error = max(error, math.sqrt(stated))
    if not error:
        return total, 0.0, 0.0 if total else 1.0
    return total, error, two_sided_p(total / error, spread.dof)


def calibration_tests(is_positive: Bools, scores: Floats, sample: Sample) -> CalibrationTests:
    """The score tests of Cox's (1958) intercept and slope.

    They sum w (y − p) and w (y − p) (logit p − its mean). Each variance is the sandwich's, which
    allows for weights and groups, and is never less than the probabilities themselves imply.
    """
    odds = np.empty(len(scores))
    information = np.empty(len(scores))
    for part in chunks(len(scores)):
        own = scores[part]
        odds[part] = logit(np.clip(own, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
        information[part] = own * (1 - own) * sample.weights_or_ones[part]
    of_total = float(information.sum())
    odds -= np.nan_to_num(ratio(dot(odds, information), of_total))
    information *= odds
    of_slope = dot(information, odds)
    # Arrays are used again, since on a large file a new one costs more than its sums.
    gaps = np.subtract(is_positive, scores, out=information)
    odds *= gaps
    _, total_error, total_p = _score_test(gaps, of_total, sample)
    lean, _, slope_p = _score_test(odds, of_slope, sample)
    return CalibrationTests(
        expected=dot(scores, sample.before_censoring.weights_or_ones),
        observed=sample.total_of(is_positive),
        total_error=total_error,
        total_p=total_p,
        slope_p=slope_p if np.ptp(scores) else 1.0,
        is_too_bold=lean < 0,
    )
