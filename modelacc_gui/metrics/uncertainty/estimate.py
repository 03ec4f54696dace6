"""A figure with its uncertainty, or the reason why there is none."""

import math
from statistics import NormalDist

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.records import replace

Z95 = 1.959963984540054
ALPHA = 0.05

Interval = tuple[float, float]
_AS_GOOD_AS_NORMAL = 10_000
"""Degrees of freedom past which Student's t is the normal law to four digits."""


def critical_value(dof: float, level: float = 1 - ALPHA / 2) -> float:
    if dof > _AS_GOOD_AS_NORMAL:
        return Z95 if level == 1 - ALPHA / 2 else NormalDist().inv_cdf(level)
    from scipy.special import stdtrit

    return float(stdtrit(dof, level))


def widening(sample: Sample) -> float:
    """Percentiles of a few resampled groups are too close together by about this factor."""
    if sample.groups is None or sample.units < 2:
        return 1.0
    return critical_value(sample.dof) / Z95 * math.sqrt((sample.dof + 1) / sample.dof)


class Estimate(Struct, frozen=True):
    value: float | None
    interval: Interval | None = None
    reason: str = ""
    """Why the value is undefined."""
    method: str = ""
    caveat: str = ""
    """Why the interval may be too narrow."""

    @property
    def sound_interval(self) -> Interval | None:
        """The one that a verdict may rest on."""
        return None if self.caveat else self.interval

    def or_bootstrap(self, draws: Floats | None, sample: Sample, span: Interval) -> "Estimate":
        """Add a percentile interval within the span, unless a closed form was already tried."""
        if draws is None or self.value is None or self.method:
            return self
        interval = percentile_interval(draws)
        # Resampling cannot move a figure that sits at its limit, which does not make it certain.
        if interval is None or interval[0] == interval[1] or sample.units < 2:
            return replace(self, method="bootstrap")
        if sample.groups is not None:
            low, high = (self.value + widening(sample) * (end - self.value) for end in interval)
            interval = (max(low, span[0]), min(high, span[1]))
        return replace(self, interval=interval, method="bootstrap")


Scores = dict[str, Estimate]


def undefined(reason: str) -> Estimate:
    return Estimate(None, reason=reason)


def estimate(value: float | Floats, reason: str = "the numbers are too large") -> Estimate:
    """Wrap a number, where NaN or an infinity means undefined for the given reason."""
    number = float(value)
    return Estimate(number) if math.isfinite(number) else undefined(reason)


def wilson(successes: float, trials: float, z: float = Z95) -> Interval:
    """Wilson's (1927) score interval."""
    centre = (successes + z**2 / 2) / (trials + z**2)
    spread = max(successes * (trials - successes) / trials, 0.0)
    half = z * math.sqrt(spread + z**2 / 4) / (trials + z**2)
    low = 0.0 if successes <= 0 else centre - half
    high = 1.0 if successes >= trials else centre + half
    return low, high


def percentile_interval(draws: Floats) -> Interval | None:
    """The middle 95% of the rounds in which the figure is defined, if most of them are."""
    defined = draws[np.isfinite(draws)]
    if len(defined) < max(2, len(draws) / 2):
        return None
    return outer_percentiles(defined)


def outer_percentiles(values: Floats) -> Interval:
    """The same as np.quantile, which costs ten times more on every step of a drag."""
    places = np.array([ALPHA / 2, 1 - ALPHA / 2]) * (len(values) - 1)
    low, high = np.interp(places, np.arange(len(values)), np.sort(values))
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
    return Estimate(
        gap, (gap - below, gap + above), method=part.method, caveat=part.caveat or rest.caveat
    )


def two_sided_p(z: float, dof: float = math.inf) -> float:
    if dof > _AS_GOOD_AS_NORMAL:
        return math.erfc(abs(z) / math.sqrt(2))
    from scipy.special import stdtr

    return 2 * float(stdtr(dof, -abs(z)))


def one_sided_p(z: float, dof: float = math.inf) -> float:
    """The chance of a statistic at least this high."""
    tail = two_sided_p(z, dof) / 2
    return tail if z > 0 else 1 - tail


def widest(alternatives: list[Scores]) -> Scores:
    """Each figure with its widest interval, among several estimates of the same figures."""

    def width(figure: Estimate) -> float:
        return -1.0 if figure.interval is None else figure.interval[1] - figure.interval[0]

    return {key: max((each[key] for each in alternatives), key=width) for key in alternatives[0]}
