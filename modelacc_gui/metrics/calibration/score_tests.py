"""Whether probabilities add up to what happened, and are as bold as they should be."""

import math
from collections.abc import Callable

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, chunks, dot, in_parallel, mean
from modelacc_gui.metrics.calibration.probabilities import logit
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import two_sided_p
from modelacc_gui.metrics.uncertainty.influence import StandardError, standard_error_of

_NEAREST_TO_CERTAIN = 1e-6
_Terms = Callable[[slice], Floats]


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


def _sum_with_error(terms_of: _Terms, sample: Sample) -> tuple[float, StandardError]:
    """Plain rows need only sums. On a large file, an array of all terms costs more than those."""
    parts = chunks(sample.size)
    if sample.weights is not None or sample.groups is not None or sample.size < 2:
        terms = np.empty(sample.size)
        in_parallel(lambda part: np.copyto(terms[part], terms_of(part)), parts)
        total = mean(terms, sample.weights) * sample.total
        terms -= total / sample.total
        return total, standard_error_of(terms, sample)

    def sums(part: slice) -> tuple[float, float]:
        terms = terms_of(part)
        return float(terms.sum()), dot(terms, terms)

    total, squares = np.sum(in_parallel(sums, parts), axis=0).tolist()
    variance = max(0.0, squares - total**2 / sample.size) * sample.size / (sample.size - 1)
    return total, StandardError(math.sqrt(variance), sample.size - 1)


def _score_test(terms_of: _Terms, stated: float, sample: Sample) -> tuple[float, float, float]:
    """The weighted sum of the terms, its standard error, and its p.

    `stated` is the variance that the probabilities themselves imply.
    """
    total, spread = _sum_with_error(terms_of, sample)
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

    def logits(part: slice) -> Floats:
        return logit(np.clip(scores[part], _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))

    def misses(part: slice) -> Floats:
        return is_positive[part] - scores[part]

    def spread_of_logits(part: slice) -> tuple[float, float, float]:
        """The part's information, and its logits' mean and sum of squares under that weight."""
        information = scores[part] * (1 - scores[part])
        if sample.weights is not None:
            information *= sample.weights[part]
        own = logits(part)
        whole = float(information.sum())
        middle = dot(own, information) / whole if whole else 0.0
        own -= middle
        return whole, middle, dot(information * own, own)

    wholes, middles, squares = np.array(in_parallel(spread_of_logits, chunks(len(scores)))).T
    of_total = float(wholes.sum())
    mean_logit = dot(wholes, middles) / of_total if of_total else 0.0
    of_slope = float(squares.sum()) + dot(wholes, (middles - mean_logit) ** 2)

    def leans(part: slice) -> Floats:
        return (logits(part) - mean_logit) * misses(part)

    lean, _, slope_p = _score_test(leans, of_slope, sample)
    _, total_error, total_p = _score_test(misses, of_total, sample)
    return CalibrationTests(
        expected=dot(scores, sample.before_censoring.weights_or_ones),
        observed=sample.total_of(is_positive),
        total_error=total_error,
        total_p=total_p,
        slope_p=slope_p if np.ptp(scores) else 1.0,
        is_too_bold=lean < 0,
    )
