"""A column as segments: its levels, or its bins."""

from itertools import pairwise

import numpy as np
from msgspec import Struct

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Floats, Ints, chunks, tally
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import (
    column_kind,
    column_levels,
    column_numbers,
)
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Scope

MOST_LEVELS = 200


class Grouping(Struct, frozen=True, eq=False):
    """A column's groups. The first `ordered` of them are bins, in rising order."""

    codes: Ints
    conditions: tuple[Condition, ...]
    ordered: int = 0


def _edges(values: Floats, counts: Floats | None, bins: int, is_date: bool) -> Floats:
    """Quantiles, rounded as far as they can be while they stay distinct."""
    is_known = np.isfinite(values)
    if not is_known.any():
        return np.empty(0)
    known = values[is_known]
    shares = np.arange(1, bins) / bins
    if counts is None:
        known.sort()  # Several times faster than the partitions that a quantile would make.
        exact = known[np.ceil(len(known) * shares - 1).astype(int)]
    else:
        exact = np.quantile(known, shares, method="inverted_cdf", weights=counts[is_known])
    exact = np.unique(exact)
    for digits in () if is_date else range(3, 11):
        rounded = np.unique([float(f"{edge:.{digits}g}") for edge in exact])
        if len(rounded) == len(exact):
            exact = rounded
            break
    lowest = known.min()
    if not (exact > lowest).any():  # Mostly one value, such as zero: set it apart from the rest.
        return np.unique(known)[1:2]
    return np.asarray(exact[exact > lowest])


@question("Grouping rows")
def grouping(ask: Asker, scope: Scope, name: str, bins: int) -> Grouping:
    return grouped(ask, restricted(ask, scope), name, bins)


def grouped(ask: Asker, data: Predictions, name: str, bins: int) -> Grouping:
    kind = ask(column_kind(data.table, name))
    if bins and kind.is_binned:
        values = ask(column_numbers(data, name))
        edges = _edges(values, data.sample.counts, bins, kind.is_date)
        codes = np.zeros(len(values), np.int16)
        for part in chunks(len(values)):
            for edge in edges:
                codes[part] += values[part] >= edge
        codes[np.isnan(values)] = len(edges) + 1
        bounds = [None, *edges.tolist(), None]
        spans = [
            Condition(name, low=low, high=high, is_date=kind.is_date)
            for low, high in pairwise(bounds)
        ]
        unknown = Condition(name, is_date=kind.is_date, negated=True)
        return Grouping(codes, (*spans, unknown), len(spans))
    levels = ask(column_levels(data, name))
    names = (*levels.names, "")
    codes = np.where(levels.codes < 0, len(levels.names), levels.codes).astype(levels.codes.dtype)
    if len(names) <= MOST_LEVELS or not bins:
        conditions = tuple(Condition(name, (level,)) for level in names)
        return Grouping(codes, conditions)
    largest = np.argsort(-tally(codes, len(names), data.sample.counts), kind="stable")[:MOST_LEVELS]
    lookup = np.full(len(names), MOST_LEVELS, np.int16)
    lookup[largest] = np.arange(MOST_LEVELS)
    kept = tuple(names[code] for code in largest)
    other = Condition(name, kept, negated=True)
    return Grouping(lookup[codes], (*(Condition(name, (level,)) for level in kept), other))
