"""Harrell's and Uno's C, in n log n.

A pair is an event and a row that outlasts it: one that ends later, or is censored at the same
time. A row with a competing event never has the event, and so outlasts them all (Wolbers and
others 2009). Tied scores count half.
"""

from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, dot, tally
from modelacc_gui.metrics.metric import Metric
from modelacc_gui.metrics.sorting import ascending_integers
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.survival.follow_up import COMPETING, FollowUp, dense_ranks, totals_from

OF_CONCORDANCE = (
    Metric(
        key="harrell_c",
        label="Harrell's C",
        meaning="Over all the follow-up, the chance that the row whose event comes first has the "
        "higher risk.",
        needs_scores=True,
        is_eponym=True,
    ),
    Metric(
        key="uno_c",
        label="Uno's C",
        meaning="Like Harrell's C, for events up to the horizon, and weighted so that the amount "
        "of censoring does not matter.",
        needs_scores=True,
        is_eponym=True,
    ),
)
_BLOCKS = 256
"""For a standard error alone, times and scores are each cut into at most this many blocks."""
_WORD = 64


def _within_words(ranks: Ints) -> Ints:
    """`_later_and_lower` within each run of 64 ranks, whose later ones fit the bits of a word."""
    own = (np.uint64(1) << (ranks % _WORD).astype(np.uint64)).reshape(-1, _WORD)
    later = ~np.cumsum(own, axis=1)
    return np.bitwise_count(later & (own - np.uint64(1))).ravel()


def _later_and_lower(ranks: Ints, weights: Floats | None) -> Floats:
    """For each rank of a permutation, the weight of the lower ranks that come after it.

    Each pass splits every node of a wavelet matrix by one bit. Padded to a power of two, a node
    always has two equal halves, so no pass needs a search.
    """
    count = len(ranks)
    size = max(_WORD, 1 << (count - 1).bit_length())
    middle = size // 2
    ranks = np.concatenate([ranks, np.arange(count, size)], dtype=np.int32)
    if weights is not None:
        weights = np.append(weights, np.zeros(size - count))
    found: NDArray[Any] = np.zeros(size, np.int32 if weights is None else np.float64)
    places = np.arange(middle)
    half = middle
    while half >= (_WORD if weights is None else 1):
        is_high = (ranks & half) != 0
        order = np.concatenate([np.flatnonzero(~is_high), np.flatnonzero(is_high)])
        lows_before = (order[middle:] - places).reshape(-1, half)
        node_ends = np.arange(half, middle + 1, half)[:, None]
        ranks = ranks.take(order)
        found = found.take(order)
        if weights is None:
            found[middle:] += (node_ends - lows_before).ravel()
        else:
            weights = weights.take(order)
            remaining = totals_from(weights[:middle])
            found[middle:] += (remaining[lows_before] - remaining[node_ends]).ravel()
        half //= 2
    if weights is None:
        found += _within_words(ranks)
    by_rank = np.empty(size)
    by_rank[ranks] = found
    return by_rank[:count]


def _sorted_keys(keys: Ints) -> tuple[Ints, Ints]:
    """Keys from 0 up in rising order, and their places. Equal ones keep their order."""
    place_bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + place_bits >= _WORD:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # With its place in its low bits, a key needs only a plain sort, which is much faster.
    ordered = ascending_integers(keys << place_bits | np.arange(len(keys)))
    return ordered >> place_bits, ordered & ((1 << place_bits) - 1)


def _run_ends(ordered: Ints) -> Ints:
    """For each of some sorted values, the place just after the last one that equals it."""
    ends = np.append(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, len(ordered))
    return np.repeat(ends, np.diff(ends, prepend=0))


class Rivals(Struct, frozen=True, eq=False):
    """For each event, the weight of some rows, and of those among them that it outscores."""

    total: Floats
    outscored: Floats


class Pairs(Struct, frozen=True, eq=False, dict=True):
    """Every event's pairs. They hold no horizon, so any horizon takes only a few more passes."""

    follow_up: FollowUp
    levels: Ints
    """Each score's place among the distinct scores."""
    later: Rivals
    competed: Rivals | None = None
    """The rows whose competing event came earlier."""
    competed_for_all: Rivals | None = None
    """The same, where each also stands for the censored rows."""

    def harrell(self) -> float:
        """NaN if there is no pair."""
        return self._share(self.follow_up.is_event, None, self.competed)[0]

    def uno(self, censoring: Censoring) -> float:
        return self._share(
            censoring.has_event, self.follow_up.each_stands_for, self.competed_for_all
        )[0]

    def influence_on_harrell(self) -> Floats:
        return self._influence(self.follow_up.is_event, None, self.competed)[0]

    def influence_on_uno(self, censoring: Censoring) -> Floats:
        direct, leverage = self._influence(
            censoring.has_event, self.follow_up.each_stands_for, self.competed_for_all
        )
        return direct + censoring.through_weights(self._weighted(leverage))

    def _weighted(self, values: Floats) -> Floats:
        return values if self.follow_up.weights is None else values * self.follow_up.weights

    def _share(
        self, counts: Bools, factors: Floats | None, competed: Rivals | None
    ) -> tuple[float, float]:
        """The share of pairs in the right order, and the weight of all pairs."""
        once, twice = _event_weights(counts, factors)
        right = dot(self._weighted(twice), self.later.outscored)
        pairs = dot(self._weighted(twice), self.later.total)
        if competed is not None:
            right += dot(self._weighted(once), competed.outscored)
            pairs += dot(self._weighted(once), competed.total)
        return (min(1.0, max(0.0, right / pairs)) if pairs > 0 else np.nan), pairs

    def _influence(
        self, counts: Bools, factors: Floats | None, competed: Rivals | None
    ) -> tuple[Floats, Floats]:
        """Each row's with the factors fixed, and how C moves with the log of each row's factor."""
        value, pairs = self._share(counts, factors, competed)
        once, twice = _event_weights(counts, factors)
        as_event = twice * (self.later.outscored - value * self.later.total)
        direct = as_event + self._against_events(twice, value)[0]
        leverage = 2 * as_event
        if competed is not None:
            as_competing = self._against_events(once, value)[1]
            as_competing *= self.follow_up.endings == COMPETING
            if factors is not None:
                as_competing *= factors
            with_competing = as_competing + once * (competed.outscored - value * competed.total)
            direct += with_competing
            leverage += with_competing
        return direct / pairs, leverage / pairs

    @cached_property
    def _cells(self) -> Ints:
        """Each row's cell in a table of blocks of time, events first, by blocks of scores."""
        follow_up = self.follow_up
        block_of_time = follow_up.steps * _BLOCKS // len(follow_up.times)
        block_of_score = self.levels * _BLOCKS // (int(self.levels.max()) + 1)
        return np.asarray((2 * block_of_time + ~follow_up.is_event) * _BLOCKS + block_of_score)

    def _against_events(self, weights: Floats, value: float) -> tuple[Floats, Floats]:
        """How far each row's pairs lie above C: with the earlier events, and with the later."""
        events = tally(self._cells, 2 * _BLOCKS**2, self._weighted(weights)).reshape(-1, _BLOCKS)
        totals = events.sum(axis=1, keepdims=True)
        excess = totals * (1 - value) - np.cumsum(events, axis=1) + events / 2
        earlier = np.cumsum(excess, axis=0) - excess
        return earlier.take(self._cells), (excess.sum(axis=0) - earlier).take(self._cells)


def _event_weights(counts: Bools, factors: Floats | None) -> tuple[Floats, Floats]:
    """Each counted event's factor, and its square."""
    if factors is None:
        plain = counts.astype(np.float64)
        return plain, plain
    once = counts * factors
    return once, once * factors


class _Orders(Struct, frozen=True, eq=False):
    """The rows by score and by time, with ties broken so that none looks like a pair in order."""

    levels: Ints
    turns: Ints
    """Twice the place of the row's time, and one more if it ends with no event."""
    by_score: Ints
    ranks_by_turn: Ints
    score_ends: Ints
    tie_ends: Ints
    """In the order by score: where the rows with one score end, and with one turn too."""

    @classmethod
    def of(cls, follow_up: FollowUp, scores: Floats) -> "_Orders":
        _, levels = dense_ranks(scores)
        turns = 2 * follow_up.steps + ~follow_up.is_event
        turn_bits = (2 * len(follow_up.times)).bit_length()
        keys, by_score = _sorted_keys(levels << turn_bits | turns)
        ordered_levels = keys >> turn_bits
        ordered_turns = keys & ((1 << turn_bits) - 1)
        return cls(
            levels=levels,
            turns=turns,
            by_score=by_score,
            ranks_by_turn=_sorted_keys(ordered_turns)[1],
            score_ends=_run_ends(ordered_levels),
            tie_ends=_run_ends(keys),
        )

    def later(self, weights: Floats | None) -> Rivals:
        if weights is None:
            lower = _later_and_lower(self.ranks_by_turn, None)
            tied = np.asarray(self.score_ends - self.tie_ends, np.float64)
        else:
            ordered = weights[self.by_score]
            lower = _later_and_lower(self.ranks_by_turn, ordered[self.ranks_by_turn])
            remaining = totals_from(ordered)
            tied = remaining[self.tie_ends] - remaining[self.score_ends]
        outscored = np.empty(len(lower))
        outscored[self.by_score] = lower + tied / 2
        by_turn = tally(self.turns, int(self.turns.max()) + 1, weights)
        return Rivals(total=totals_from(by_turn)[1:][self.turns], outscored=outscored)

    def earlier(self, weights: Floats) -> Rivals:
        later = self.later(weights)
        by_level = tally(self.levels, int(self.levels.max()) + 1, weights)
        outscored = (np.cumsum(by_level) - by_level / 2)[self.levels]
        return Rivals(total=weights.sum() - later.total, outscored=outscored - later.outscored)


def count_pairs(follow_up: FollowUp, scores: Floats) -> Pairs:
    orders = _Orders.of(follow_up, scores)
    later = orders.later(follow_up.weights)
    competing = (follow_up.endings == COMPETING).astype(np.float64)
    if not competing.any():
        return Pairs(follow_up=follow_up, levels=orders.levels, later=later)
    if follow_up.weights is not None:
        competing *= follow_up.weights
    return Pairs(
        follow_up=follow_up,
        levels=orders.levels,
        later=later,
        competed=orders.earlier(competing),
        competed_for_all=orders.earlier(competing * follow_up.each_stands_for),
    )
