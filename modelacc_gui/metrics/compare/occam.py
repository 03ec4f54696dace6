"""Occam's razor: the simplest of the candidates that are about as good as the best."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, critical_value
from modelacc_gui.records import replace

_FLOAT_NOISE = 1e-13
_SMALL_GAP = 0.005
"""In a score that runs up to 1."""
_SMALL_SHARE = 0.02
"""Of a loss."""
_PERCENT = 100
_ROUNDING = 1e-9


class Candidate(Struct, frozen=True):
    complexity: float
    mean: float
    se: float
    name: str = ""
    place: int = 0
    """Among those that were given."""

    @classmethod
    def from_folds(cls, complexity: float, values: Floats, name: str = "") -> "Candidate":
        error = float(values.std(ddof=1)) / math.sqrt(len(values))
        return cls(complexity, math.fsum(values) / len(values), error, name)


class Razor(Struct, frozen=True):
    candidates: tuple[Candidate, ...]
    """Simplest first."""
    best: Candidate
    chosen: Candidate
    limit: float
    front: tuple[Candidate, ...]
    """The Pareto front: those that beat every simpler candidate."""


def one_standard_error(
    candidates: Sequence[Candidate],
    higher_is_better: bool,
    larger_is_simpler: bool = False,
    margin: float = 0.0,
) -> Razor:
    """The rule of Breiman, Friedman, Olshen and Stone (1984). `margin` stands in for a
    missing SE.
    """
    sign = 1 if higher_is_better else -1
    order = -1 if larger_is_simpler else 1
    ordered = sorted(candidates, key=lambda c: (order * c.complexity, -sign * c.mean))
    # Relative to the best, since one candidate that diverged would make all the others tie.
    slack = _FLOAT_NOISE * abs(max(sign * c.mean for c in ordered))
    front = [ordered[0]]
    for candidate in ordered[1:]:
        if sign * (candidate.mean - front[-1].mean) > slack:
            front.append(candidate)
    best = front[-1]
    limit = best.mean - sign * (margin if math.isnan(best.se) else best.se)
    chosen = next(c for c in ordered if sign * (c.mean - limit) >= -slack)
    return Razor(tuple(ordered), best, chosen, limit, tuple(front))


def small_gap(best: float, higher_is_better: bool) -> float:
    """The least gap that matters: 0.005 of a score, also in percent, or 2% of a loss."""
    if not higher_is_better or not 0 <= best <= _PERCENT:  # scikit-learn negates its losses.
        return _SMALL_SHARE * abs(best)
    return _SMALL_GAP if best <= 1 else _PERCENT * _SMALL_GAP


def are_worse(by_fold: Floats, best: int, higher_is_better: bool) -> Bools:
    """Which candidates lose to the best, fold by fold, by a gap that is sure and not small.

    Sure means a mean gap above t₀.₉₅ s √(1/k + 1/(k − 1)) over k folds, which is Nadeau and
    Bengio's (2003) corrected test, one-sided.
    """
    folds = by_fold.shape[1]
    gaps = by_fold[best] - by_fold if higher_is_better else by_fold - by_fold[best]
    error = gaps.std(axis=1, ddof=1) * math.sqrt(1 / folds + 1 / (folds - 1))
    sure = critical_value(folds - 1, 1 - ALPHA) * error
    small = small_gap(float(by_fold[best].mean()), higher_is_better)
    return np.asarray(gaps.mean(axis=1) > np.maximum(sure, small * (1 + _ROUNDING)))


def without_the_worse(razor: Razor, is_worse: Bools, higher_is_better: bool) -> Razor:
    """The paired rule: the simplest that is within one standard error, and not worse."""
    sign = 1 if higher_is_better else -1
    slack = _FLOAT_NOISE * abs(razor.best.mean)
    chosen = next(
        each
        for each in razor.candidates
        if sign * (each.mean - razor.limit) >= -slack and not is_worse[each.place]
    )
    return replace(razor, chosen=chosen)


def joint_complexity(parameters: Sequence[Floats], size: int) -> Floats:
    """The sum of each parameter's rank, from 0 to 1, with larger values more complex.

    A candidate that is simpler on one parameter, and no more complex on any, has a lower sum. So
    nothing beats the lowest on every parameter. One that does not apply (NaN) adds nothing.
    """
    total = np.zeros(size)
    for values in parameters:
        is_known = ~np.isnan(values)
        levels, ranks = np.unique(values[is_known], return_inverse=True)
        total[is_known] += ranks / max(1, len(levels) - 1)
    return total.round(12)
