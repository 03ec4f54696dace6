"""Searching columns and pairs of columns for places where a model fails more often.

Each row is compared with the failure rate of its own true class, so a segment that merely holds
more of a hard class is not weak. The strongest finding's rows are set aside before the next
search, which removes its redundant parents and children.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Progress, ignore_progress
from modelacc_gui.metrics.arrays import (
    Bools,
    Floats,
    Ints,
    chunks,
    mean,
    places_of,
    ratio,
    taken,
    tally,
)
from modelacc_gui.metrics.diagnosis.fisher import fisher_p
from modelacc_gui.metrics.metric import LOWER_IS_BETTER, Metric
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, two_sided_p
from modelacc_gui.metrics.uncertainty.influence import standard_error_of_groups
from modelacc_gui.records import replace

MOST_FINDINGS = 6
MOST_PAIRED_COLUMNS = 12
_MOST_CASES_FOR_FISHER = 100_000_000
OF_WEAK_SEGMENTS = (
    Metric(
        key="matched_accuracy",
        label="Accuracy for its mix of classes",
        meaning="Accuracy, with the other rows weighted to the same mix of true classes.",
    ),
    Metric(
        key="large_error_rate",
        label="Share of large errors",
        meaning="The share of errors that are among the largest fifth.",
        direction=LOWER_IS_BETTER,
    ),
)


class Factor(Struct, frozen=True, eq=False):
    """A column as level codes. Its first `ordered` levels are bins, which may be joined."""

    codes: Ints
    size: int
    ordered: int = 0

    def spans(self) -> list[tuple[int, int]]:
        joined = [(first, last) for first, last in combinations(range(self.ordered), 2)]
        single = [(level, level) for level in range(self.size)]
        return single + [span for span in joined if span != (0, self.ordered - 1)]

    def membership(self) -> Floats:
        first, last = np.array(self.spans()).T[:, :, None]
        return np.asarray((np.arange(self.size) >= first) & (np.arange(self.size) <= last), float)


Clause = tuple[int, int, int]
"""A factor's index, and the first and last of its levels."""


def rows_inside(factors: Sequence[Factor], clauses: Sequence[Clause]) -> Bools:
    rows = np.ones(len(factors[0].codes), bool)
    for index, first, last in clauses:
        rows &= (factors[index].codes >= first) & (factors[index].codes <= last)
    return rows


class WeakSpot(Struct, frozen=True):
    clauses: tuple[Clause, ...]
    p: float
    """Adjusted for all the tests made."""
    strength: float
    """The log likelihood ratio, which still orders findings whose p is 0 in floating point."""


class Trials(Struct, frozen=True, eq=False):
    """The rows under test, and whether the model failed on each."""

    factors: Sequence[Factor]
    failed: Bools
    strata: Ints
    sample: Sample
    """Without importance, which says nothing about how sure a finding is."""

    @property
    def counts(self) -> Floats | None:
        return self.sample.counts

    def take(self, rows: Bools) -> "Trials":
        at = places_of(rows)
        factors = [replace(factor, codes=factor.codes[at]) for factor in self.factors]
        sample = replace(self.sample.take(at), rows=None)
        del at  # On the largest files, this is the peak of memory.
        return Trials(factors, self.failed[rows], self.strata[rows], sample)

    def inside(self, clauses: Sequence[Clause]) -> Bools:
        return rows_inside(self.factors, clauses)

    def chance_of_failure(self) -> Floats:
        """Per row, the failure rate of its stratum."""
        size = int(self.strata.max()) + 1
        table = tally(self.strata * np.int32(2) + self.failed, 2 * size, self.counts).reshape(-1, 2)
        return np.asarray(ratio(table[:, 1], table.sum(axis=1))[self.strata])


def _excess(cases: Floats, failures: Floats, expected: Floats, all_cases: float) -> Floats:
    """The log likelihood ratio for a higher failure rate inside than outside, else 0."""
    from scipy.special import rel_entr

    rate = ratio(failures, cases)
    usual = np.clip(ratio(expected, cases), 1e-300, 1)
    divergence = rel_entr(rate, usual) + rel_entr(1 - rate, 1 - usual)
    is_higher = (rate > usual) & (cases < all_cases)
    return np.where(is_higher, cases * ratio(divergence, 1 - cases / all_cases), 0.0)


def _p_by_group(trials: Trials, inside: Bools) -> float:
    """The score test of a higher failure rate inside, with its error summed by group."""
    sample = trials.sample
    holding = min(np.count_nonzero(sample.by_group(side)) for side in (inside, ~inside))
    excess = (trials.failed - trials.chance_of_failure()) * (inside - mean(inside, sample.weights))
    totals = sample.by_group(excess)
    error = standard_error_of_groups(totals - totals.mean()).error
    if holding < 2 or totals.sum() <= 0:
        return 1.0
    return two_sided_p(totals.sum() / error, float(holding - 1)) / 2 if error else 0.0


def _p_value(trials: Trials, inside: Bools) -> float:
    by_row = _p_by_row(trials, inside)
    return by_row if trials.sample.groups is None else max(by_row, _p_by_group(trials, inside))


def _p_by_row(trials: Trials, inside: Bools) -> float:
    """Fisher's one-sided test; across strata, a binomial tail that bounds it from above."""
    from scipy.special import betainc

    sample = trials.sample
    cases = sample.total_of(inside)
    failures = sample.total_of(inside & trials.failed)
    if not failures:
        return 1.0
    if np.ptp(trials.strata) == 0 and sample.cases < _MOST_CASES_FOR_FISHER:
        return fisher_p(
            failures=int(failures),
            cases=int(cases),
            all_failures=int(sample.total_of(trials.failed)),
            all_cases=int(sample.cases),
        )
    usual = (trials.chance_of_failure() * sample.weights_or_ones)[inside].sum() / cases
    return float(betainc(failures, cases - failures + 1, min(usual, 1.0)))


class _Scan:
    """The strongest candidate in any column or pair of columns of one set of trials."""

    def __init__(self, trials: Trials, fewest: int) -> None:
        self.trials = trials
        self.fewest = fewest
        self.expected: Floats | None = None
        """Each row's expected failures, unless all rows share one rate."""
        if np.ptp(trials.strata):
            self.expected = trials.chance_of_failure() * trials.sample.weights_or_ones

    def _cells(self, factors: Sequence[Factor], part: slice) -> Floats:
        """The cases, the failures and the expected failures in each cell, among some rows."""
        codes = factors[0].codes[part].astype(np.intp)
        if len(factors) == 2:
            codes = codes * factors[1].size + factors[1].codes[part]
        size = math.prod(factor.size for factor in factors)
        counts = taken(self.trials.counts, part)
        split = tally(codes * 2 + self.trials.failed[part], 2 * size, counts).reshape(-1, 2)
        expected = np.zeros(size)
        if self.expected is not None:
            expected = tally(codes, size, self.expected[part])
        return np.stack([split.sum(axis=1), split[:, 1], expected])

    def best_in(self, indexes: tuple[int, ...]) -> tuple[float, tuple[Clause, ...]]:
        factors = [self.trials.factors[index] for index in indexes]
        shape = tuple(factor.size for factor in factors)
        parts = chunks(len(self.trials.failed))
        cases, failures, expected = np.sum([self._cells(factors, part) for part in parts], axis=0)
        if self.expected is None:
            expected = cases * ratio(failures.sum(), cases.sum())
        tables = np.stack([cases, failures, expected]).reshape(3, *shape)
        for factor in factors:
            tables = np.tensordot(tables, factor.membership(), (1, 1))
        strength = _excess(tables[0], tables[1], tables[2], float(cases.sum()))
        strength[tables[0] < self.fewest] = 0
        best = np.unravel_index(np.argmax(strength), strength.shape)
        spans = [factor.spans()[int(place)] for factor, place in zip(factors, best, strict=True)]
        return float(strength[best]), tuple((i, *s) for i, s in zip(indexes, spans, strict=True))

    def best(self, progress: Progress) -> tuple[float, tuple[Clause, ...]]:
        found = []
        for index in range(len(self.trials.factors)):
            progress(0.0)
            found.append(self.best_in((index,)))
        leading = sorted(range(len(found)), key=lambda i: -found[i][0])[:MOST_PAIRED_COLUMNS]
        pairs = list(combinations(sorted(leading), 2))
        for done, pair in enumerate(pairs):
            progress(done / len(pairs))
            found.append(self.best_in(pair))
        return max(found, key=lambda candidate: candidate[0])


def count_tests(factors: Sequence[Factor]) -> int:
    sizes = [len(factor.spans()) for factor in factors]
    pairs = (sum(sizes) ** 2 - sum(size**2 for size in sizes)) // 2
    return sum(sizes) + pairs


def _simplified(trials: Trials, clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
    """Drop a clause that does not single out anything within the other one."""
    if len(clauses) == 1:
        return clauses
    doubts = []
    for kept, tested in (clauses, clauses[::-1]):
        parent = trials.take(trials.inside([kept]))
        choices = sum(len(factor.spans()) for factor in trials.factors)
        doubts.append((_p_value(parent, parent.inside([tested])) * choices, kept))
    doubt, kept = max(doubts)
    return (kept,) if doubt > ALPHA else clauses


def find_weak(
    trials: Trials, fewest: int, tests: int, progress: Progress = ignore_progress
) -> Iterator[WeakSpot]:
    """Findings that hold after Bonferroni's correction for `tests` tests, strongest first."""
    for _ in range(MOST_FINDINGS):
        if not trials.factors or not trials.failed.any():
            return
        strength, clauses = _Scan(trials, fewest).best(progress)
        p = _p_value(trials, trials.inside(clauses)) * tests if strength else 1.0
        if p > ALPHA:
            return
        simpler = _simplified(trials, clauses)
        if simpler != clauses:
            simpler_p = _p_value(trials, trials.inside(simpler)) * tests
            if simpler_p <= ALPHA:
                clauses = simpler
                p = simpler_p
        yield WeakSpot(clauses, p, strength)
        trials = trials.take(~trials.inside(clauses))
