"""A search along one parameter: where it underfits, where it overfits, and what to try next."""

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.choose.search import Search
from modelacc_gui.data import conventions as names
from modelacc_gui.data.tables.parameters import Parameter
from modelacc_gui.metrics.arrays import Bools, Ints
from modelacc_gui.wording import digits

_MOST_LEVELS = 12
_BINS = 8
_FEWEST_ON_A_PATH = 3
_MOST_EDGES_TOLD = 2
_TENFOLD = 10
"""A 1 that is followed by this much is on a log scale, and no count."""
_SHARES = r".*\b(subsample|colsample\w*|fraction|ratio|max (features|samples))\b.*"


class Levels(Struct, frozen=True, eq=False):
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
    ranges = [f"≥ {digits(start, 3)}" for start in starts]
    if not is_finite.all():
        ranges.append(parameter.text(int(is_finite.argmin())))
    return Levels(
        np.where(is_finite, starts.searchsorted(numbers, "right") - 1, len(starts)), ranges
    )


def best_in_each(search: Search, codes: Ints) -> Ints:
    """The best candidate for each code that occurs, by rising code."""
    order = np.lexsort((-search.folds.sign * search.folds.mean, codes))
    return order[np.unique(codes[order], return_index=True)[1]]


def held_path(search: Search, parameter: Parameter) -> Ints | None:
    """The candidates that differ from the best in this parameter alone, by its rising value.

    None if there are too few to show a shape, as in a random search. Holding the others also
    keeps to one family of models, and to candidates to which the parameter applies.
    """
    if parameter.numbers is None:
        return None
    best = search.razor.best.place
    is_held = ~np.isnan(parameter.numbers)
    for other in search.folds.parameters:
        if other is not parameter:
            is_held &= [value == other.values[best] for value in other.values]
    path = np.flatnonzero(is_held)
    values = parameter.numbers[path]
    if not is_held[best] or len(path) < _FEWEST_ON_A_PATH or len(np.unique(values)) < len(path):
        return None
    return path[np.argsort(values)]


class Diagnosis(Struct, frozen=True):
    underfit: list[int]
    overfit: list[int]
    """Candidates, from simple to complex."""
    sentence: str


def _last_run(places: Ints, holds: Bools) -> list[int]:
    """The places at the end for all of which it holds, so that "and beyond" is true."""
    failing = np.flatnonzero(~holds[places])
    return list(places[failing[-1] + 1 if len(failing) else 0 :].tolist())


def diagnose(search: Search, parameter: Parameter) -> Diagnosis:
    """A value fits badly only if its test score is poor, and its training score shows why."""
    way = search.simpler[parameter.column]
    if way == "neither":
        return Diagnosis([], [], "")
    path = held_path(search, parameter)
    if path is None:
        unknown = (
            f"Too few candidates differ from the best in {parameter.name} alone to say where it "
            "underfits or overfits."
        )
        return Diagnosis([], [], unknown if len(search.folds.parameters) > 1 else "")
    if way == "larger":
        path = path[::-1]
    good = np.flatnonzero(search.is_good[path])
    train = search.folds.sign * search.folds.train_mean
    too_simple = path[: good[0]][::-1]
    underfit = _last_run(too_simple, train < train[path[good[0]]])[::-1]
    overfit = _last_run(path[good[-1] + 1 :], train > train[path[good[-1]]])
    simpler, richer = ("above", "below") if way == "larger" else ("below", "above")
    parts = []
    if underfit:
        beyond = f" and {simpler}" if len(underfit) > 1 else ""
        parts.append(
            f"At {parameter.name} {parameter.text(underfit[-1])}{beyond} it underfits "
            "(bias): even the training score is worse."
        )
    if overfit:
        beyond = f" and {richer}" if len(overfit) > 1 else ""
        parts.append(
            f"At {parameter.name} {parameter.text(overfit[0])}{beyond} it overfits "
            "(variance): only the training score gets better."
        )
    if len(good) == len(path):
        parts.append(f"{parameter.name} makes little difference here.")
    if parts and len(search.folds.tuned) > 1:
        parts.append("The other parameters are held at the best candidate's values.")
    return Diagnosis(underfit, overfit, " ".join(parts))


def _edge(search: Search, parameter: Parameter) -> str:
    """Which end of its range the best value is at, unless nothing lies beyond that."""
    if parameter.numbers is None or search.simpler[parameter.column] == "neither":
        return ""
    best = parameter.numbers[search.razor.best.place]
    tried = np.unique(parameter.numbers[~np.isnan(parameter.numbers)])
    if len(tried) < _FEWEST_ON_A_PATH or not np.isfinite(best):
        return ""
    is_count = bool((tried == tried.round()).all())
    is_share = tried[0] >= 0 and tried[-1] == 1 and names.named(parameter.column, _SHARES)
    if best == tried[-1] and not is_share:
        return "largest"
    is_least_possible = best == 0 or (is_count and best == 1 and tried[1] < _TENFOLD)
    return "smallest" if best == tried[0] and not is_least_possible else ""


def edges(search: Search) -> dict[Parameter, str]:
    """The parameters whose best value is the "largest" or the "smallest" that was tried."""
    return {each: end for each in search.folds.tuned if (end := _edge(search, each))}


def edge_sentence(search: Search) -> str:
    best = search.razor.best.place
    sentences = []
    for parameter, end in list(edges(search).items())[:_MOST_EDGES_TOLD]:
        assert parameter.numbers is not None
        has_levelled = (parameter.numbers[search.is_good] != parameter.numbers[best]).any()
        advice = f"try {'larger' if end == 'largest' else 'smaller'} ones"
        if has_levelled:
            advice = "others do about as well, so going further may gain little"
        sentences.append(
            f"The best {parameter.name}, {parameter.text(best)}, is at the edge of the search: "
            f"{advice}."
        )
    return " ".join(sentences)
