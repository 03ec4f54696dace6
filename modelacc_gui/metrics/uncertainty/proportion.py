"""Proportions, with as many trials as their rows are worth."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, ratio, taken, tally
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import (
    ALPHA,
    Z95,
    Estimate,
    critical_value,
    undefined,
    wilson,
)
from modelacc_gui.metrics.uncertainty.influence import (
    ROUNDING_VARIANCE,
    effective_size,
    influence_on_mean,
    standard_error_of,
    standard_error_of_groups,
)


class Proportion(Struct, frozen=True):
    hits: float
    trials: float
    effective: float | None
    """How many independent trials these are worth. None where no closed form applies."""
    dof: float = math.inf

    @classmethod
    def of(cls, hits: float, trials: float, sample: Sample) -> "Proportion":
        return cls(hits, trials, effective=trials if sample.is_independent else None)

    @classmethod
    def of_groups(cls, hits: Floats, trials: Floats) -> "Proportion":
        present = trials > 0
        all_hits = float(hits.sum())
        all_trials = float(trials.sum())
        if np.count_nonzero(present) < 2:
            return cls(all_hits, all_trials, effective=None)
        value = all_hits / all_trials
        spread = standard_error_of_groups((hits - value * trials) / all_trials, trials)
        # If all groups agree, nothing shows that a group is worth more than one row.
        effective = effective_size(trials)
        if spread.error**2 > ROUNDING_VARIANCE:
            effective = min(all_trials, value * (1 - value) / spread.error**2)
        return cls(all_hits, all_trials, effective, spread.dof)

    @classmethod
    def of_rows(cls, is_hit: Bools, is_trial: Bools, sample: Sample) -> "Proportion":
        if sample.is_grouped:
            shares = [
                cls.of_groups(each.by_group(is_hit & is_trial), each.by_group(is_trial))
                for each in sample.groupings
            ]
            return _least_sure(shares)
        return cls.of(sample.total_of(is_hit & is_trial), sample.total_of(is_trial), sample)

    @classmethod
    def of_weighted(cls, is_hit: Bools, sample: Sample) -> "Proportion":
        """A share of all the rows, with a closed form even where they have importance weights."""
        if sample.is_counted:
            return cls.of_rows(is_hit, np.ones(sample.size, bool), sample)
        hits = sample.total_of(is_hit)
        value = hits / sample.total
        spread = standard_error_of(influence_on_mean(is_hit, sample), sample)
        effective = sample.effective_cases
        if spread.error**2 > ROUNDING_VARIANCE:
            # A censored row has no weight, but its time without the event is still evidence.
            most = sample.before_censoring.effective_cases
            effective = min(most, value * (1 - value) / spread.error**2)
        return cls(hits, sample.total, effective, math.inf if sample.groups is None else spread.dof)

    @property
    def worth(self) -> float:
        """What one trial is worth, with the doubt of having few groups taken off."""
        if not self.effective:
            return 0.0
        return self.effective / self.trials * (Z95 / critical_value(self.dof)) ** 2

    def estimate(self, reason: str = "there are no such rows") -> Estimate:
        if self.trials <= 0:
            return undefined(reason)
        value = self.hits / self.trials
        if not self.effective:
            return Estimate(value)
        hits = self.hits * (self.effective / self.trials)
        interval = wilson(
            self.effective if value >= 1 else hits, self.effective, critical_value(self.dof)
        )
        return Estimate(
            value, interval, method="Wilson" if self.dof == math.inf else "Wilson on groups"
        )

    def p_value(self, chance: float) -> float:
        """The two-sided binomial test against this chance of a hit."""
        from scipy.special import betainc

        hits = self.hits * self.worth
        misses = (self.trials - self.hits) * self.worth
        chance = min(1.0, max(0.0, chance))
        at_least = float(betainc(hits, misses + 1, chance)) if hits > 0 else 1.0
        at_most = float(betainc(misses, hits + 1, 1 - chance)) if misses > 0 else 1.0
        return min(1.0, 2 * min(at_least, at_most))

    @property
    def value(self) -> float:
        return float(ratio(self.hits, self.trials))

    def over(self, other: "Proportion", reason: str, level: float = 1 - ALPHA / 2) -> Estimate:
        """The ratio of two shares. Its interval is Katz's, on the log scale, with half
        a hit added.
        """
        if not (self.trials > 0 and other.hits > 0):
            return undefined(reason)
        value = self.value / other.value
        if not self.effective or not other.effective:
            return Estimate(value)
        hits = [
            each.value * size + 0.5
            for each, size in ((self, self.effective), (other, other.effective))
        ]
        trials = [self.effective + 0.5, other.effective + 0.5]
        centre = (hits[0] / trials[0]) / (hits[1] / trials[1])
        error = math.sqrt(max(0.0, 1 / hits[0] - 1 / trials[0] + 1 / hits[1] - 1 / trials[1]))
        if not error:
            return Estimate(value, method="log ratio")
        factor = math.exp(min(50, critical_value(min(self.dof, other.dof), level) * error))
        return Estimate(
            value, (min(value, centre / factor), max(value, centre * factor)), method="log ratio"
        )


def _least_sure(shares: list[Proportion]) -> Proportion:
    """The least sure of one share's groupings, among those that give it an interval."""
    return min(shares, key=lambda share: share.worth or math.inf)


def _share_among(rows: Ints, is_hit: Bools, sample: Sample) -> Proportion:
    assert sample.groups is not None
    joint = sample.groups[rows].astype(np.int64) * 2 + is_hit[rows]
    misses, hits = tally(joint, 2 * sample.units, taken(sample.weights, rows)).reshape(-1, 2).T
    return Proportion.of_groups(hits, hits + misses)


def _of_uneven_rows(weights: list[float], squares: list[float]) -> Proportion:
    """From the misses' and the hits' totals of importance weights, and of their squares."""
    misses, hits = weights
    trials = misses + hits
    if not trials:
        return Proportion(hits, trials, effective=None)
    effective = trials**2 / sum(squares)
    if misses and hits:
        by_influence = trials**2 / (squares[0] * hits / misses + squares[1] * misses / hits)
        effective = min(effective, by_influence)
    return Proportion(hits, trials, effective)


def shares_by(codes: Ints, size: int, is_hit: Bools, sample: Sample) -> list[Proportion]:
    """The share of hits under each code."""
    if sample.is_grouped:
        parts = (np.flatnonzero(codes == code) for code in range(size))
        return [
            _least_sure([_share_among(rows, is_hit, each) for each in sample.groupings])
            for rows in parts
        ]
    cells = codes.astype(np.int32) * 2 + is_hit
    table = tally(cells, 2 * size, sample.weights).reshape(-1, 2).tolist()
    if sample.importance is None or sample.groups is not None:
        return [Proportion.of(hits, hits + misses, sample) for misses, hits in table]
    squares = tally(cells, 2 * size, sample.weights_or_ones * sample.importance).reshape(-1, 2)
    return [_of_uneven_rows(*each) for each in zip(table, squares.tolist(), strict=True)]


def mean_of_shares(shares: list[Proportion]) -> Estimate:
    """The mean of independent shares, with an interval that holds where one has few trials.

    Each end adds the shares' distances to their own Wilson ends by the root of the sum of
    squares (Zou, Huang and Zhang 2009).
    """
    values = np.array([share.value for share in shares])
    ends = np.array([wilson(share.hits, share.trials) for share in shares])
    below, above = np.sqrt(np.square(ends.T - values).sum(axis=1)) / len(shares)
    value = float(values.mean())
    return Estimate(value, (value - float(below), value + float(above)), method="Wilson by class")
