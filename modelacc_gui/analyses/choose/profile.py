"""A search along one parameter: where it underfits, where it overfits, and what to try next."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.analyses.choose.search import Search
from modelacc_gui.data.tables.parameters import Parameter
from modelacc_gui.metrics.arrays import Ints

_MOST_LEVELS = 12
_BINS = 8


@dataclass(frozen=True, eq=False)
class Levels:
    """A parameter's values in rising order, or ranges of them where it has many."""

    codes: Ints
    """For each candidate."""
    texts: list[str]


def levels_of(parameter: Parameter, most: float = _MOST_LEVELS) -> Levels:
    if parameter.numbers is None:
        texts, codes = np.unique(
            [parameter.text(n) for n in range(len(parameter.values))], return_inverse=True
        )
        return Levels(codes, texts.tolist())
    numbers = parameter.numbers
    _, firsts, codes = np.unique(numbers, return_index=True, return_inverse=True)
    if len(firsts) <= most:
        return Levels(codes, [parameter.text(n) for n in firsts])
    is_finite = np.isfinite(numbers)
    starts = np.unique(np.quantile(numbers[is_finite], np.arange(_BINS) / _BINS, method="higher"))
    ranges = [f"≥ {start:.3g}" for start in starts]
    if not is_finite.all():
        ranges.append(parameter.text(int(is_finite.argmin())))
    return Levels(
        np.where(is_finite, starts.searchsorted(numbers, "right") - 1, len(starts)), ranges
    )


def best_in_each(search: Search, codes: Ints) -> Ints:
    """The best candidate for each code that occurs, by rising code."""
    order = np.lexsort((-search.folds.sign * search.folds.mean, codes))
    return order[np.unique(codes[order], return_index=True)[1]]


@dataclass(frozen=True)
class Diagnosis:
    underfit: list[int]
    overfit: list[int]
    """Candidates, from simple to complex."""
    sentence: str


def _next_step(name: str, is_larger_simpler: bool, has_simpler: bool, has_richer: bool) -> str:
    richer, simpler = ("smaller", "larger") if is_larger_simpler else ("larger", "smaller")
    if has_simpler and has_richer:
        return f"Tuning {name} further cannot help much: try more data, or other features."
    if has_simpler:
        return f"The most flexible value is among the best: try a {richer} {name}."
    if has_richer:
        return f"The simplest value is among the best: try a {simpler} {name}."
    return f"{name} makes little difference here: tune something else."


def diagnose(search: Search, parameter: Parameter, leaders: Ints) -> Diagnosis:
    """`leaders` holds the best candidate at each value, by rising value."""
    way = search.simpler[parameter.column]
    if way == "neither" or len(leaders) < 2:
        return Diagnosis([], [], "")
    path = leaders[::-1] if way == "larger" else leaders
    good = np.flatnonzero(search.is_good[path])
    before = path[: good[0]].tolist()
    after = path[good[-1] + 1 :].tolist()
    has_levelled = bool(before) and (len(good) > 1 or parameter.values[path[-1]] is None)
    step = _next_step(parameter.name, way == "larger", bool(before), bool(after) or has_levelled)
    train = search.folds.sign * search.folds.train_mean
    underfit = [n for n in before if train[n] < train[path[good[0]]]]
    overfit = [n for n in after if train[n] >= train[path[good[-1]]]]
    simpler, richer = ("above", "below") if way == "larger" else ("below", "above")
    parts = []
    if underfit:
        parts.append(
            f"At {parameter.name} {parameter.text(underfit[-1])} and {simpler} it underfits "
            "(bias): even the training score is poor."
        )
    if overfit:
        parts.append(
            f"At {parameter.name} {parameter.text(overfit[0])} and {richer} it overfits "
            "(variance): only the training score gains."
        )
    return Diagnosis(underfit, overfit, " ".join([*parts, step]))
