"""One model's ranked lists, reduced to where the judged items stand.

Items with the same score form a tie, and every figure is its mean over the orders of the ties
(McSherry and Najork 2008). An item that ties with no other is a tie of one.
"""

from functools import cached_property

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, ratio, tally


class Ties(Struct, frozen=True, eq=False, kw_only=True):
    """Those that hold some kind of item, ordered by place so that a depth needs only the first."""

    query: Ints
    above: Ints
    """How many items stand above it in its list."""
    size: Ints
    held: Floats
    """How many of its items are of that kind."""
    gain: Floats
    earlier: Floats
    """How many such items stand above it."""

    def reaching(self, depth: int) -> tuple[slice, Ints]:
        """The ties that begin within the depth, and how many of each one's places lie within it."""
        first = slice(int(self.above.searchsorted(self.above.dtype.type(depth))))
        return first, np.minimum(depth - self.above[first], self.size[first])


def _starts(keys: Ints) -> Bools:
    is_start = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_start[1:])
    return is_start


def ties_holding(
    places: Ints, gains: Floats, query: Ints, tie_starts: Ints, list_starts: Ints
) -> Ties:
    """The ties of the items at these rising places, among all lists laid end to end.

    `tie_starts` ends with the number of all items. `list_starts` has one for each query.
    """
    tie_of_item = tie_starts.searchsorted(places, "right") - 1
    firsts = np.flatnonzero(_starts(tie_of_item))
    ties = tie_of_item[firsts]
    queries = query[places[firsts]]
    above = tie_starts[ties] - list_starts[queries]
    before_query = np.maximum.accumulate(np.where(_starts(queries), firsts, 0))
    order = np.argsort(above, kind="stable")
    return Ties(
        query=queries[order],
        above=above[order],
        size=(tie_starts[ties + 1] - tie_starts[ties])[order],
        held=np.diff(firsts, append=len(places)).astype(np.float64)[order],
        gain=(np.add.reduceat(gains, firsts) if len(firsts) else gains)[order],
        earlier=(firsts - before_query).astype(np.float64)[order],
    )


def _running_total(values: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(values)])


class RankedLists:
    """The items come query by query, best first. A NaN relevance was never judged."""

    def __init__(self, query: Ints, is_tied_above: Bools, relevance: Floats, queries: int) -> None:
        self.queries = queries
        list_starts = query.searchsorted(np.arange(queries, dtype=query.dtype))
        self.lengths = np.diff(list_starts, append=len(query))
        tie_starts = np.flatnonzero(np.append(~is_tied_above | _starts(query), True))

        def holding(items: Bools) -> Ties:
            places = np.flatnonzero(items)
            return ties_holding(places, relevance[places], query, tie_starts, list_starts)

        self.relevant = holding(relevance > 0)
        is_unjudged = np.isnan(relevance)
        # Whichever are fewer say the same, in less room.
        self._marks_unjudged = 2 * np.count_nonzero(is_unjudged) < len(query)
        self._marked = holding(is_unjudged if self._marks_unjudged else ~is_unjudged)
        self.longest = int(self.lengths.max(initial=0))

    @classmethod
    def ideal(cls, query: Ints, relevance: Floats, queries: int) -> "RankedLists":
        """The best lists there could be, from the relevant items in any order."""
        order = np.lexsort([-relevance, query])
        return cls(query[order], np.zeros(len(query), bool), relevance[order], queries)

    def _within(self, ties: Ties, depth: int) -> Floats:
        first, inside = ties.reaching(min(depth, self.longest))
        return tally(ties.query[first], self.queries, ties.held[first] * inside / ties.size[first])

    def found(self, depth: int) -> Floats:
        """How many relevant items each query has within the depth."""
        return self._within(self.relevant, depth)

    def unjudged(self, depth: int) -> Floats:
        marked = self._within(self._marked, depth)
        return marked if self._marks_unjudged else np.minimum(self.lengths, depth) - marked

    @cached_property
    def _discounts(self) -> Floats:
        """The total of 1 / log2(1 + position), over the first so many positions."""
        return _running_total(1 / np.log2(np.arange(self.longest) + 2))

    @cached_property
    def _log_factorials(self) -> Floats:
        return _running_total(np.log(np.arange(self.longest) + 1))

    def discounted_gain(self, depth: int) -> Floats:
        ties = self.relevant
        first, inside = ties.reaching(min(depth, self.longest))
        above = ties.above[first]
        discount = self._discounts[above + inside] - self._discounts[above]
        gains = ties.gain[first] / ties.size[first] * discount
        return tally(ties.query[first], self.queries, gains)

    def _chance_of_none(self, size: Ints, held: Floats, drawn: Ints) -> Floats:
        """That so many items from a tie are all irrelevant: C(n - r, m) / C(n, m)."""
        logs = self._log_factorials
        others = size - held.astype(np.int64)
        spare = np.maximum(others - drawn, 0)
        log_chance = (logs[others] - logs[spare]) - (logs[size] - logs[size - drawn])
        return np.where(drawn > others, 0.0, np.exp(log_chance))

    def chance_of_a_hit(self, depth: int) -> Floats:
        ties = self.relevant
        first, inside = ties.reaching(min(depth, self.longest))
        leading = np.flatnonzero(ties.earlier[first] == 0)
        missed = self._chance_of_none(ties.size[leading], ties.held[leading], inside[leading])
        return tally(ties.query[leading], self.queries, 1 - missed)

    @cached_property
    def reciprocal_rank(self) -> Floats:
        ties = self.relevant
        leading = np.flatnonzero(ties.earlier == 0)
        # One entry for each number of irrelevant items that could come first in the tie.
        ways = ties.size[leading] - ties.held[leading].astype(np.int64) + 1
        tie = np.repeat(leading, ways)
        passed = np.arange(len(tie)) - np.repeat(np.cumsum(ways) - ways, ways)
        size = ties.size[tie]
        held = ties.held[tie]
        chance = self._chance_of_none(size, held, passed) * held / (size - passed)
        return tally(ties.query[tie], self.queries, chance / (ties.above[tie] + passed + 1))

    @cached_property
    def sum_of_precisions(self) -> Floats:
        """Of the precision at each relevant item."""
        ties = self.relevant
        harmonic = _running_total(1 / (np.arange(self.longest) + 1))
        reciprocals = harmonic[ties.above + ties.size] - harmonic[ties.above]
        reciprocals = np.where(ties.size == 1, 1 / (ties.above + 1), reciprocals)
        others_relevant = np.nan_to_num(ratio(ties.held - 1, ties.size - 1))
        from_the_tie = others_relevant * (ties.size - (ties.above + 1) * reciprocals)
        precisions = (ties.earlier + 1) * reciprocals + from_the_tie
        return tally(ties.query, self.queries, ties.held / ties.size * precisions)
