"""How long each row was followed and how that ended, with the curves that follow from it."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, ratio, taken, tally
from modelacc_gui.metrics.sorting import sorted_with_order
from modelacc_gui.records import replace

CENSORED, EVENT, COMPETING = range(3)
"""How a row's follow-up ends. After a competing event, the event can never happen."""
_SORT_IN_PASSES = 16
"""Sorting some rows costs about as much as so many passes over them."""


def dense_ranks(values: Floats) -> tuple[Floats, Ints]:
    """The distinct values in rising order, and each value's place among them."""
    ordered, order = sorted_with_order(values)
    is_new = np.ones(len(values), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    places = np.empty(len(values), np.intp)
    ranks = np.cumsum(is_new)
    ranks -= 1
    places[order] = ranks
    return ordered[is_new], places


def totals_from(values: Floats) -> Floats:
    """The sum from each place to the end, and then a 0."""
    totals = np.zeros(len(values) + 1)
    np.cumsum(values[::-1], out=totals[-2::-1])
    return totals


class FollowUp(Struct, frozen=True, eq=False, dict=True):
    times: Floats
    """The distinct durations, rising."""
    steps: Ints
    """The place of each row's duration among them."""
    endings: Ints
    weights: Floats | None = None

    @classmethod
    def of(cls, durations: Floats, endings: Ints, weights: Floats | None = None) -> "FollowUp":
        times, steps = dense_ranks(durations)
        return cls(times=times, steps=steps, endings=endings, weights=weights)

    def take(self, rows: Ints) -> "FollowUp":
        steps = self.steps[rows]
        weights = taken(self.weights, rows)
        if len(rows) * _SORT_IN_PASSES < len(self.times):
            return FollowUp.of(self.times[steps], self.endings[rows], weights)
        is_held = np.zeros(len(self.times), bool)
        is_held[steps] = True
        steps = (np.cumsum(is_held) - 1)[steps]
        return FollowUp(self.times[is_held], steps, self.endings[rows], weights)

    def afresh(self) -> "FollowUp":
        """A copy to work on, so that one which is kept for long does not keep its curves too."""
        return replace(self)

    @cached_property
    def is_event(self) -> Bools:
        return np.asarray(self.endings == EVENT)

    @cached_property
    def ended(self) -> Floats:
        """Endings by times: the weight that ends in each way at each time."""
        size = len(self.times)
        cells = self.endings.astype(np.intp) * size + self.steps
        return tally(cells, 3 * size, self.weights).reshape(3, size)

    @cached_property
    def at_risk(self) -> Floats:
        """The weight that is followed up to each time, and then a 0."""
        return totals_from(self.ended.sum(axis=0))

    @cached_property
    def uncensored(self) -> Floats:
        """G, the Kaplan-Meier curve of censoring: just before each time, and then at the end."""
        stays = np.ones(len(self.times) + 1)
        # At a tie the event comes first, and so cannot be censored.
        censorable = self.at_risk[1:] + self.ended[CENSORED]
        np.divide(self.at_risk[1:], censorable, out=stays[1:], where=censorable > 0)
        return np.cumprod(stays, out=stays)

    @cached_property
    def stands_for(self) -> Floats:
        """One over G, or 0 where nobody is left: how many rows an uncensored one stands for."""
        inverse = np.zeros(len(self.uncensored))
        return np.divide(1, self.uncensored, out=inverse, where=self.uncensored > 0)

    @cached_property
    def each_stands_for(self) -> Floats:
        """For each row, just before its own time."""
        return self.stands_for.take(self.steps)

    @cached_property
    def risk(self) -> Floats:
        """The chance of having had the event: just before each time, and then at the end.

        It is Aalen and Johansen's (1978) estimate, which without competing events is one minus
        Kaplan and Meier's. Both equal this sum of weighted events (Satten and Datta 2001).
        """
        events = np.cumsum(self.ended[EVENT] * self.stands_for[:-1])
        return np.asarray(np.minimum(1, np.append(0.0, ratio(events, self.at_risk[0]))))

    def steps_by(self, time: float) -> int:
        """How many of the times lie at or before this one."""
        return int(self.times.searchsorted(time, "right"))

    def at_risk_at(self, times: Floats) -> Floats:
        by_step = tally(self.steps, len(self.times), self.weights)
        return np.asarray(totals_from(by_step)[self.times.searchsorted(times, "left")])

    def risk_by(self, times: Floats) -> Floats:
        """NaN once the last row has been censored."""
        steps = self.times.searchsorted(times, "right")
        return np.where(self.uncensored[steps] > 0, self.risk[steps], np.nan)

    @property
    def usual_horizon(self) -> float:
        """The median duration, or the one before it if that is where all follow-up ends."""
        half = self.at_risk[0] / 2
        falling = -self.at_risk[1:]
        middle = [falling.searchsorted(-half, "left"), falling.searchsorted(-half, "right")]
        latest = max(0, len(self.times) - 2)
        return float(self.times[np.minimum(middle, latest)].mean())
