"""What a learning curve shows beyond its noise. Every curve here is a merit: higher is better."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from modelacc_gui.metrics.arrays import Floats, dot
from modelacc_gui.metrics.uncertainty.estimate import one_sided_p
from modelacc_gui.metrics.uncertainty.influence import StandardError

_SIZES_USED = 3
_FEWEST_FOR_A_SLOPE = 4
_SLOPE_LEVEL = 0.025
_LEVEL_LEVEL = 0.01
_STEADY_STEPS = 3
_WINDOWS = 8
"""A stretch of epochs is this part of the run."""


def _slope_weights(x: Floats) -> Floats:
    centred = x - x.mean()
    return np.asarray(centred / dot(centred, centred))


def gain_per_doubling(
    sizes: Floats, means: Floats, errors: Floats, by_fold: Floats | None
) -> tuple[float, StandardError]:
    """The slope on log₂ size over the last three sizes, and its standard error.

    With each fold's own slope, what makes some folds easier than others drops out. Otherwise the
    error comes from those of the means.
    """
    last = slice(-_SIZES_USED, None)
    weights = _slope_weights(np.log2(sizes[last]) if sizes[0] > 0 else sizes[last] / sizes[-1])
    if by_fold is not None:
        slopes = weights @ by_fold[last]
        slopes = slopes[~np.isnan(slopes)]
        if len(slopes) > 1:
            error = float(slopes.std(ddof=1)) / math.sqrt(len(slopes))
            return float(slopes.mean()), StandardError(error, len(slopes) - 1)
    error = math.sqrt(dot(weights**2, errors[last] ** 2))
    return dot(weights, means[last]), StandardError(error, math.inf)


def late_change(epochs: Floats, merit: Floats) -> float:
    """How far a line through the last half of the epochs moves, or 0 unless that is sure.

    It is the t test of the slope, at 2.5% in each direction.
    """
    last = slice(-max(_FEWEST_FOR_A_SLOPE, len(merit) // 2), None)
    x = epochs[last]
    y = merit[last]
    if len(x) < _FEWEST_FOR_A_SLOPE:
        return 0.0
    weights = _slope_weights(x)
    slope = dot(weights, y)
    residuals = y - y.mean() - slope * (x - x.mean())
    error = math.sqrt(dot(residuals, residuals) / (len(x) - 2) * dot(weights, weights))
    is_sure = not error or one_sided_p(abs(slope) / error, len(x) - 2) < _SLOPE_LEVEL
    return slope * float(x[-1] - x[0]) if is_sure else 0.0


def fall_from_the_best(merit: Floats) -> float:
    """How far the last stretch of epochs is below the best one, or 0 unless that is sure.

    The noise is that of the second differences (Gasser, Sroka and Jennen-Steinmetz 1986), after
    the steep start. The test has Bonferroni's correction for the stretches.
    """
    bends = np.diff(merit[len(merit) // 4 :], 2)
    if len(bends) < 2:
        return 0.0
    width = max(1, len(merit) // _WINDOWS)
    stretches = sliding_window_view(merit, width).mean(axis=1)
    fall = float(stretches.max() - stretches[-1])
    error = math.sqrt(float(np.mean(bends**2)) / 6 * 2 / width)
    is_sure = not error or one_sided_p(fall / error, len(bends)) * len(stretches) < _LEVEL_LEVEL
    return fall if is_sure else 0.0


def has_turned(epochs: Floats, merit: Floats, small: float) -> bool:
    """Whether the curve has surely got worse, by more than a small gap."""
    if merit.max() - merit[-1] <= small:
        return False
    sure_fall = max(-late_change(epochs, merit), fall_from_the_best(merit))
    return sure_fall > small or _falls_steadily(merit)


def _falls_steadily(merit: Floats) -> bool:
    """A log of a few epochs has no noise to measure, but may rise and then fall at every step."""
    steps = np.diff(merit)
    best = int(merit.argmax())
    is_one_peak = (steps[:best] > 0).all() and (steps[best:] < 0).all()
    return bool(is_one_peak and len(steps) - best >= _STEADY_STEPS)
