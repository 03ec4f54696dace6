"""Searching for segments in which a model loses more than a sound one would.

Each row has a signal, such as its error over the usual error at its prediction, whose mean is the
same everywhere if the model is sound. A segment is set against the other rows by Welch's test,
with Bonferroni's correction for every candidate.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from modelacc_gui.errors import Progress, ignore_progress
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, mean, places_of, ratio, tally
from modelacc_gui.metrics.diagnosis.weak_segments import (
    MOST_FINDINGS,
    MOST_PAIRED_COLUMNS,
    Clause,
    Factor,
    count_tests,
    rows_inside,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, critical_value, one_sided_p
from modelacc_gui.metrics.uncertainty.influence import standard_error_of
from modelacc_gui.records import replace

Fault = Literal["too high", "too low", "errors", "mistakes"]
_LARGE_BIAS = 0.5
"""In typical errors."""
_LARGER_ERRORS = 1.25
"""A factor. Squared errors are then half as large again."""
_MORE_MISTAKES = 0.1
"""Of the rows, beyond those that the model itself expects to get wrong."""
_MOST_ROWS_SCANNED = 300_000
"""Candidates are picked on so many rows, and tested on all."""


class Signal(Struct, frozen=True, eq=False):
    fault: Fault
    values: Floats
    """Higher is worse."""

    def is_large(self, inside: ArrayLike, outside: ArrayLike) -> Bools:
        """Whether these means, in a segment and elsewhere, are far enough apart to matter."""
        if self.fault == "errors":
            return np.asarray(np.greater(inside, np.multiply(_LARGER_ERRORS, outside)))
        least = _MORE_MISTAKES if self.fault == "mistakes" else _LARGE_BIAS
        gap = np.subtract(inside, outside)
        return np.asarray((gap > least) & np.greater(inside, least / 2))

    def is_large_in(self, inside: Bools, sample: Sample) -> bool:
        means = [mean(self.values, sample.weights_or_ones * side) for side in (inside, ~inside)]
        return bool(self.is_large(*means))


def signals_of_errors(standardised: Floats) -> list[Signal]:
    """A bias comes first, since it also makes the errors larger."""
    return [
        Signal("too high", standardised),
        Signal("too low", -standardised),
        Signal("errors", np.abs(standardised)),
    ]


class Excess(Struct, frozen=True):
    clauses: tuple[Clause, ...]
    fault: Fault
    p: float
    """Adjusted for all the tests made."""
    z: float


def _p_value(values: Floats, inside: Bools, sample: Sample) -> float:
    """The p of a higher mean inside. A segment is never taken to vary less than all the rows do."""
    own = sample.weights_or_ones * inside
    others = sample.weights_or_ones * ~inside
    if not (own.any() and others.any()):
        return 1.0
    means = mean(values, own), mean(values, others)
    influence = np.where(
        inside, (values - means[0]) / own.sum(), (means[1] - values) / others.sum()
    )
    spread = standard_error_of(influence, sample)
    rows = sample.ungrouped()
    sizes = [rows.take(np.flatnonzero(side)).effective_cases for side in (inside, ~inside)]
    variance = mean((values - mean(values, sample.weights)) ** 2, sample.weights)
    error = max(spread.error, math.sqrt(variance * (1 / sizes[0] + 1 / sizes[1])))
    if sample.groups is not None:
        sizes += [int(np.count_nonzero(sample.by_group(side))) for side in (inside, ~inside)]
    if min(sizes) < 2 or not error:
        return 1.0
    return one_sided_p((means[0] - means[1]) / error, min(sizes) - 1)


class _Weighted(Struct, frozen=True, eq=False):
    """What every column's scan needs of a signal."""

    values: Floats
    squares: Floats
    total: float
    variance: float

    @classmethod
    def of(cls, signal: Signal, weights: Floats) -> "_Weighted":
        values = signal.values * weights
        return cls(
            values=values,
            squares=values * signal.values,
            total=values.sum(),
            variance=mean(signal.values**2, weights) - mean(signal.values, weights) ** 2,
        )


class _Scan(Struct, frozen=True, eq=False, dict=True):
    """The strongest candidate in any column or pair of columns."""

    factors: Sequence[Factor]
    signals: Sequence[Signal]
    sample: Sample
    fewest: float
    needed_z: float

    @cached_property
    def _weighted(self) -> list[_Weighted]:
        return [_Weighted.of(signal, self.sample.weights_or_ones) for signal in self.signals]

    def _totals(self, codes: Ints, factors: list[Factor], rows: Floats | None) -> Floats:
        """The total of the rows' values in every candidate."""
        shape = tuple(factor.size for factor in factors)
        table = tally(codes, math.prod(shape), rows).reshape(shape)
        for factor in factors:
            table = np.tensordot(table, factor.membership(), (0, 1))
        return table

    def best_in(self, indexes: tuple[int, ...]) -> tuple[float, Excess | None]:
        """The most that these columns tell, and their best candidate that is large and sure."""
        factors = [self.factors[index] for index in indexes]
        codes = factors[0].codes.astype(np.intp)
        if len(factors) == 2:
            codes = codes * factors[1].size + factors[1].codes
        cases = self._totals(codes, factors, self.sample.counts)
        weight = cases
        if self.sample.weights is not None:
            weight = self._totals(codes, factors, self.sample.weights)
        other_cases = self.sample.cases - cases
        is_allowed = (cases >= self.fewest) & (other_cases >= self.fewest)
        telling = 0.0
        best = None
        for signal, weighted in zip(self.signals, self._weighted, strict=True):
            total = self._totals(codes, factors, weighted.values)
            inside = ratio(total, weight)
            outside = ratio(weighted.total - total, self.sample.total - weight)
            variance = weighted.variance
            own = ratio(self._totals(codes, factors, weighted.squares), weight) - inside**2
            scale = np.sqrt(np.abs(ratio(1, cases) + ratio(1, other_cases)))
            z = np.nan_to_num(ratio(inside - outside, scale * math.sqrt(abs(variance))))
            z[~is_allowed] = 0
            telling = max(telling, float(z.max()))
            is_sure = z * np.sqrt(ratio(abs(variance), np.fmax(own, abs(variance)))) > self.needed_z
            z[~(is_sure & signal.is_large(inside, outside))] = 0
            if z.max() > (best.z if best else 0):
                places = np.unravel_index(z.argmax(), z.shape)
                spans = [each.spans()[int(n)] for each, n in zip(factors, places, strict=True)]
                clauses = tuple((n, *span) for n, span in zip(indexes, spans, strict=True))
                best = Excess(clauses, signal.fault, p=1.0, z=float(z.max()))
        return telling, best

    def candidates(self, progress: Progress) -> list[Excess]:
        """The best of each column and pair, strongest first."""
        found = [self.best_in((index,)) for index in range(len(self.factors))]
        leading = sorted(range(len(found)), key=lambda n: -found[n][0])[:MOST_PAIRED_COLUMNS]
        pairs = list(combinations(sorted(leading), 2))
        for done, pair in enumerate(pairs):
            progress(done / len(pairs))
            found.append(self.best_in(pair))
        return sorted((best for _, best in found if best), key=lambda best: -best.z)


def _simplified(
    factors: Sequence[Factor], clauses: tuple[Clause, ...], signal: Signal, sample: Sample
) -> list[tuple[Clause, ...]]:
    """The ways to name a segment, without a clause that singles out nothing within the other."""
    if len(clauses) == 1:
        return [clauses]
    choices = sum(len(factor.spans()) for factor in factors)
    doubts = []
    for kept, tested in (clauses, clauses[::-1]):
        parent = np.flatnonzero(rows_inside(factors, [kept]))
        inside = rows_inside(factors, [tested])[parent]
        doubts.append((_p_value(signal.values[parent], inside, sample.take(parent)), kept))
    doubt, kept = max(doubts)
    return [(kept,), clauses] if doubt * choices > ALPHA else [clauses]


def _taken(factors: Sequence[Factor], rows: Ints) -> list[Factor]:
    return [replace(factor, codes=factor.codes[rows]) for factor in factors]


def _strongest(
    factors: Sequence[Factor],
    signals: Sequence[Signal],
    sample: Sample,
    fewest: int,
    progress: Progress,
) -> Excess | None:
    tests = len(signals) * count_tests(factors)
    some = np.arange(0, sample.size, 1 + sample.size // _MOST_ROWS_SCANNED)
    scan = _Scan(
        factors=_taken(factors, some),
        signals=[replace(each, values=each.values[some]) for each in signals],
        sample=sample.ungrouped().take(some),
        fewest=fewest,
        needed_z=critical_value(math.inf, 1 - ALPHA / tests),
    )
    for candidate in scan.candidates(progress)[:MOST_FINDINGS]:
        signal = next(each for each in signals if each.fault == candidate.fault)
        for clauses in _simplified(factors, candidate.clauses, signal, sample):
            inside = rows_inside(factors, clauses)
            p = tests * _p_value(signal.values, inside, sample)
            if p <= ALPHA and signal.is_large_in(inside, sample):
                return replace(candidate, clauses=clauses, p=p)
    return None


def find_excess(
    factors: Sequence[Factor],
    signals_of: Callable[[Ints], Sequence[Signal]],
    sample: Sample,
    fewest: int,
    progress: Progress = ignore_progress,
) -> Iterator[Excess]:
    """Strongest first. Each finding's rows are set aside, and the others' signals taken anew."""
    rows = places_of(sample.weights_or_ones > 0)
    for _ in range(MOST_FINDINGS):
        signals = signals_of(rows)
        if not factors or not signals:
            return
        own = _taken(factors, rows)
        found = _strongest(own, signals, sample.take(rows), fewest, progress)
        if found is None:
            return
        yield found
        rows = rows[~rows_inside(own, found.clauses)]
