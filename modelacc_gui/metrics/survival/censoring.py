"""Weights that let the rows whose outcome is known at a horizon stand for the censored ones."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, ratio, taken, tally
from modelacc_gui.metrics.survival.follow_up import CENSORED, FollowUp, totals_from
from modelacc_gui.records import replace

_MOST_SPANS = 4096
"""For a standard error alone, neighbouring times count as tied, so that its table stays small."""


class Censoring(Struct, frozen=True, eq=False, dict=True):
    """A follow-up as it stands at a horizon.

    A row that ends by then weighs one over G just before its time, or 0 if it is censored. A row
    that lasts longer weighs one over G at the horizon (Graf and others 1999).
    """

    follow_up: FollowUp
    horizon: float
    is_chosen: bool = True
    """If not, nothing says which horizon a probability is for."""
    importance: Floats | None = None
    """The rows' own, which these weights multiply."""

    def take(self, rows: Ints) -> "Censoring":
        """Some rows have a G of their own."""
        return replace(
            self, follow_up=self.follow_up.take(rows), importance=taken(self.importance, rows)
        )

    @cached_property
    def reached(self) -> int:
        return self.follow_up.steps_by(self.horizon)

    @property
    def is_followed(self) -> bool:
        """Whether any row is left to stand for the censored ones. If not, none has any weight."""
        return bool(self.follow_up.uncensored[self.reached] > 0)

    @cached_property
    def has_event(self) -> Bools:
        return self.follow_up.is_event & (self.follow_up.steps < self.reached)

    @cached_property
    def is_censored(self) -> Bools:
        return np.asarray(
            (self.follow_up.endings == CENSORED) & (self.follow_up.steps < self.reached)
        )

    @cached_property
    def weights(self) -> Floats:
        weights = self.follow_up.stands_for[: self.reached + 1].take(
            self.follow_up.steps, mode="clip"
        )
        weights *= ~self.is_censored & self.is_followed
        return weights

    @property
    def row_weights(self) -> Floats:
        return self.weights if self.importance is None else self.weights * self.importance

    @cached_property
    def _pulls(self) -> tuple[Floats, Floats, Ints]:
        """How log(1 / G) moves in each span of time with a row that outlasts it, and with one that
        is censored there. Then each row's cell in a table that lists the first before the second.
        """
        follow_up = self.follow_up
        width = self.reached // _MOST_SPANS + 1
        starts = np.arange(0, self.reached, width)
        outlasting = follow_up.at_risk[np.minimum(starts + width, self.reached)]
        censored = np.add.reduceat(follow_up.ended[CENSORED, : self.reached], starts)
        if_censored = np.nan_to_num(ratio(1, outlasting + censored))
        if_outlasted = if_censored - np.nan_to_num(ratio(1, outlasting))
        # The last span may be short, and the rows that outlast it must not share its cell.
        cells = follow_up.steps + (follow_up.steps >= self.reached) * np.int32(width - 1)
        cells //= width
        np.minimum(cells, len(starts), out=cells)
        cells += self.is_censored * np.int32(len(starts) + 1)
        return if_outlasted, if_censored, cells

    def through_weights(self, leverage: Floats) -> Floats:
        """Each row's influence on a figure by way of G, which is estimated from the same rows.

        `leverage` is how the figure moves with the log of each row's one over G.
        """
        if_outlasted, if_censored, cells = self._pulls
        size = len(if_censored) + 1
        by_span = tally(cells, 2 * size, leverage).reshape(2, size).sum(axis=0)
        beyond = totals_from(by_span)[1:-1]
        table = np.zeros(2 * size)
        np.cumsum(beyond * if_outlasted, out=table[1:size])
        table[size:-1] = table[: size - 1] + beyond * if_censored
        return table.take(cells)

    def carried(self, influence: Floats) -> Floats:
        """From the influence of a unit of these weights to that of a row, censored or not."""
        direct = influence * self.weights
        own = self.follow_up.weights
        direct += self.through_weights(direct if own is None else direct * own)
        return direct
