"""A figure with its uncertainty, or the reason why there is none."""

import math
from dataclasses import dataclass, replace

import numpy as np

from modelacc_gui.metrics.arrays import Floats

Z95 = 1.959963984540054
ALPHA = 0.05

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: Interval | None = None
    reason: str = ""
    method: str = ""

    def or_bootstrap(self, draws: Floats | None) -> "Estimate":
        """Add a percentile interval, unless a closed form was already tried."""
        if draws is None or self.value is None or self.method:
            return self
        interval = percentile_interval(draws)
        # Resampling cannot move a figure that sits at its limit, which does not make it certain.
        is_stuck = interval is not None and interval[0] == interval[1]
        return replace(self, interval=None if is_stuck else interval, method="bootstrap")


Scores = dict[str, Estimate]


def undefined(reason: str) -> Estimate:
    return Estimate(None, reason=reason)


def estimate(value: float | Floats, reason: str = "the numbers are too large") -> Estimate:
    """Wrap a number, where NaN or an infinity means undefined for the given reason."""
    number = float(value)
    return Estimate(number) if math.isfinite(number) else undefined(reason)


def wilson(successes: float, trials: float) -> Interval:
    """Wilson's (1927) 95% score interval."""
    centre = (successes + Z95**2 / 2) / (trials + Z95**2)
    spread = max(successes * (trials - successes) / trials, 0.0)
    half = Z95 * math.sqrt(spread + Z95**2 / 4) / (trials + Z95**2)
    return (0.0 if successes <= 0 else centre - half, 1.0 if successes >= trials else centre + half)


def proportion(successes: float, trials: float, reason: str, closed_form: bool) -> Estimate:
    if trials <= 0:
        return undefined(reason)
    if not closed_form:
        return Estimate(successes / trials)
    return Estimate(successes / trials, wilson(successes, trials), method="Wilson")


def percentile_interval(draws: Floats) -> Interval | None:
    """The middle 95% of the rounds in which the figure is defined, if most of them are."""
    defined = draws[np.isfinite(draws)]
    if len(defined) < max(2, len(draws) / 2):
        return None
    # The same as np.quantile, which costs ten times more on every step of a drag.
    places = np.array([ALPHA / 2, 1 - ALPHA / 2]) * (len(defined) - 1)
    low, high = np.interp(places, np.arange(len(defined)), np.sort(defined))
    return float(low), float(high)


def gap_between(part: Estimate, rest: Estimate) -> Estimate:
    """The difference of two independent figures, with Zou and Donner's (2008) interval."""
    if part.value is None or rest.value is None:
        return undefined(part.reason or rest.reason)
    gap = part.value - rest.value
    if part.interval is None or rest.interval is None:
        return Estimate(gap)
    below = math.hypot(part.value - part.interval[0], rest.interval[1] - rest.value)
    above = math.hypot(part.interval[1] - part.value, rest.value - rest.interval[0])
    return Estimate(gap, (gap - below, gap + above), method=part.method)


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def with_draws(scores: Scores, draws: dict[str, Floats]) -> Scores:
    return {key: figure.or_bootstrap(draws.get(key)) for key, figure in scores.items()}
