"""The two laws that scipy.special lacks. Importing scipy.stats would take half a second."""

import math

import numpy as np
from numpy.typing import ArrayLike

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.bisection import edge_of

_SPREADS_THAT_COUNT = 10
_SPARE_TERMS = 50
"""For small counts, whose tails are longer than the normal law's."""
_NORMAL_GRID = np.linspace(-10, 10, 1001)
_WIDEST_RANGE = 20.0


def _log_choose(size: int, chosen: ArrayLike) -> Floats:
    from scipy.special import betaln

    chosen = np.asarray(chosen, np.float64)
    return np.asarray(-math.log1p(size) - betaln(size - chosen + 1, chosen + 1))


def hypergeometric_tail(hits: int, drawn: int, marked: int, total: int) -> float:
    """The chance of at least `hits` marked items among those drawn without replacement."""
    expected = drawn * marked / total
    # The variance is at most the mean.
    reach = _SPREADS_THAT_COUNT * math.sqrt(expected) + _SPARE_TERMS
    first = max(hits, drawn + marked - total, math.floor(expected - reach))
    last = min(drawn, marked, math.ceil(max(hits, expected) + reach))
    counts = np.arange(first, last + 1)
    ways = _log_choose(marked, counts) + _log_choose(total - marked, drawn - counts)
    return min(1.0, float(np.exp(ways - _log_choose(total, drawn)).sum()))


def _chance_of_range_within(width: float, draws: int) -> float:
    """One draw is the lowest, and every other lies within `width` above it."""
    from scipy.special import ndtr

    density = np.exp(-(_NORMAL_GRID**2) / 2) / math.sqrt(2 * math.pi)
    within = ndtr(_NORMAL_GRID + width) - ndtr(_NORMAL_GRID)
    return float(np.trapezoid(draws * density * within ** (draws - 1), _NORMAL_GRID))


def normal_range_quantile(level: float, draws: int) -> float:
    """The quantile of the studentized range with unlimited degrees of freedom."""

    def is_wide_enough(width: float) -> bool:
        return _chance_of_range_within(width, draws) >= level

    return edge_of(is_wide_enough, inside=_WIDEST_RANGE, outside=0.0)
