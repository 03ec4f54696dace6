"""Whether probabilities add up to what happened, and are as bold as they should be."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, chunks, dot, in_parallel, mean
from modelacc_gui.metrics.calibration.probabilities import logit
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import two_sided_p
from modelacc_gui.metrics.uncertainty.influence import standard_error_of

_NEAREST_TO_CERTAIN = 1e-6


class CalibrationTests(Struct, frozen=True):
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
    # One array holds each set of terms in turn: on a large file a new one costs more than its sums.
    terms = np.empty(len(scores))
    parts = chunks(len(scores))

    def information(part: slice) -> Floats:
        variance = scores[part] * (1 - scores[part])
        return variance if sample.weights is None else variance * sample.weights[part]

    def write_logits(part: slice) -> tuple[float, float]:
        terms[part] = logit(np.clip(scores[part], _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
        own = information(part)
        return float(own.sum()), dot(terms[part], own)

    def write_leans(part: slice) -> float:
        centred = terms[part] - mean_logit
        terms[part] = centred * (is_positive[part] - scores[part])
        return dot(information(part) * centred, centred)

    of_total, of_logits = np.sum(in_parallel(write_logits, parts), axis=0).tolist()
    mean_logit = of_logits / of_total if of_total else 0.0
    of_slope = sum(in_parallel(write_leans, parts))
    lean, _, slope_p = _score_test(terms, of_slope, sample)
    np.subtract(is_positive, scores, out=terms)
    _, total_error, total_p = _score_test(terms, of_total, sample)
    return CalibrationTests(
        expected=dot(scores, sample.before_censoring.weights_or_ones),
        observed=sample.total_of(is_positive),
        total_error=total_error,
        total_p=total_p,
        slope_p=slope_p if np.ptp(scores) else 1.0,
        is_too_bold=lean < 0,
    )
