"""Standard errors from each row's influence on a figure, summed by group where there are groups.

A figure's error is about the weighted sum of its rows' influences. With G groups, U the
influence of each and n_g / n its share of the rows, the variance is the jackknife's,
(G - 1) / G Σ (U / (1 - n_g / n))², and the statistic follows t on n² / Σ n_g² - 1.
"""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, dot, mean, ratio, tally
from modelacc_gui.metrics.sample import Sample, dof_of_groups
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Interval, critical_value

ROUNDING_VARIANCE = 1e-28
"""A variance this small is the square of a rounding error."""
_HEAVY_KURTOSIS = 6
"""Twice that of the normal law."""
_MOST_SKEW_OF_A_MEAN = 0.15


class StandardError(Struct, frozen=True):
    error: float
    dof: float
    method: str = "t"

    @property
    def reach(self) -> float:
        return critical_value(self.dof) * self.error

    def around(self, value: float | None, span: Interval = (-math.inf, math.inf)) -> Estimate:
        if value is None or not self.error > 0:
            return Estimate(value, method=self.method)
        interval = (max(span[0], value - self.reach), min(span[1], value + self.reach))
        return Estimate(value, interval, method=self.method)

    def around_share(self, value: float) -> Interval | None:
        """The interval on the logit scale, which suits a figure that cannot leave 0 to 1."""
        if not (0 < value < 1 and self.error > 0):
            return None
        odds = value / (1 - value)
        factor = math.exp(min(50, self.reach / (value * (1 - value))))
        return odds / (odds + factor), odds / (odds + 1 / factor)

    def around_ratio(self, value: float) -> Estimate:
        """The interval on the log scale, which suits a figure that cannot fall below 0."""
        if not (value > 0 and self.error > 0):
            return Estimate(value, method=self.method)
        factor = math.exp(min(50, self.reach / value))
        return Estimate(value, (value / factor, value * factor), method=f"log {self.method}")


def standard_error_of_groups(totals: Floats, sizes: Floats | None = None) -> StandardError:
    """The standard error from each group's total influence.

    Without `sizes`, the groups are equally large.
    """
    if sizes is None:
        sizes = np.ones(len(totals))
    groups = np.count_nonzero(sizes)
    if groups < 2:
        return StandardError(0.0, 1, "t on groups")
    left_out = np.nan_to_num(ratio(totals, 1 - sizes / sizes.sum()))
    variance = dot(left_out, left_out) * (groups - 1) / groups
    return StandardError(math.sqrt(variance), dof_of_groups(sizes), "t on groups")


def _two_way_error(influence: Floats, sample: Sample) -> StandardError:
    """Where blocks of time cut across groups (Cameron, Gelbach and Miller 2011).

    The variance is the sum of the two, less that of the cells which they share, and never less
    than either. The degrees of freedom are Satterthwaite's.
    """
    by_group, by_block = sample.groupings
    assert by_group.groups is not None and by_block.groups is not None
    spreads = [standard_error_of(influence, each) for each in sample.groupings]
    lesser, greater = sorted(spreads, key=lambda spread: spread.error)
    cells = by_group.groups.astype(np.int64) * by_block.units + by_block.groups
    weighted = influence if sample.weights is None else influence * sample.weights
    by_cell = tally(cells, by_group.units * by_block.units, weighted)
    added = max(0.0, lesser.error**2 - dot(by_cell, by_cell))
    variance = greater.error**2 + added
    if not variance > 0:
        return greater
    doubt = (greater.error**2 / variance) ** 2 / greater.dof + (added / variance) ** 2 / lesser.dof
    return StandardError(math.sqrt(variance), 1 / doubt, greater.method)


def standard_error_of(influence: Floats, sample: Sample) -> StandardError:
    if sample.censoring is not None:
        return standard_error_of(sample.censoring.carried(influence), sample.before_censoring)
    if sample.crossed is not None:
        return _two_way_error(influence, sample)
    if sample.groups is not None:
        return standard_error_of_groups(sample.by_group(influence), sample.group_sizes)
    if sample.cases < 2:
        return StandardError(0.0, 1)
    weighted = influence if sample.weights is None else influence * sample.weights
    each_case = weighted if sample.counts is None else weighted / sample.counts
    variance = dot(weighted, each_case) * sample.cases / (sample.cases - 1)
    return StandardError(math.sqrt(variance) if math.isfinite(variance) else 0.0, sample.cases - 1)


def influence_on_mean(values: Floats | Bools, sample: Sample) -> Floats:
    return np.asarray((values - np.float64(mean(values, sample.weights))) / sample.total)


def is_heavy_tailed(errors: Floats, sample: Sample) -> bool:
    """Whether so few rows carry the squared error that no interval of its mean holds its level."""
    with np.errstate(all="ignore"):
        squares = errors * errors
        squares /= mean(squares, sample.weights)
        squares -= 1
        fourth = squares * squares
        variance = np.float64(mean(fourth, sample.weights))
        skew = mean(np.multiply(fourth, squares, out=fourth), sample.weights) / variance**1.5
    return bool(
        variance + 1 > _HEAVY_KURTOSIS and skew / math.sqrt(sample.cases) > _MOST_SKEW_OF_A_MEAN
    )


def influence_on_ratio(top: Floats, bottom: Floats, sample: Sample) -> Floats:
    """Each row's influence on the ratio of two means."""
    below = mean(bottom, sample.weights)
    value = ratio(mean(top, sample.weights), below)
    return ratio(top - value * bottom, below * sample.total)


def effective_size(weights: Floats) -> float:
    """Kish's: how many equal weights would give a mean as steady as these do."""
    return float(ratio(weights.sum() ** 2, dot(weights, weights)))
