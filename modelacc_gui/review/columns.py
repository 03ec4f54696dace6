"""Columns as filters and as segments: their levels, their bins, and the rows that they pick."""

import datetime
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.predictions import Predictions
from modelacc_gui.data.profile import Profile
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, chunks, tally
from modelacc_gui.review.asking import Asker, question
from modelacc_gui.review.review import Scope
from modelacc_gui.review.settings import Condition

MOST_LEVELS = 200
MOST_UNBINNED_NUMBERS = 12
EPOCH = datetime.date(1970, 1, 1)
# Only year-first dates: 03/04/2024 is March in one country and April in the next.
_DATE = r"^\s*(\d{4}[-/]\d\d[-/]\d\d)"


@dataclass(frozen=True)
class Kind:
    is_number: bool
    is_date: bool
    levels: int
    """In a sample of the rows."""
    is_free_text: bool

    @property
    def is_binned(self) -> bool:
        return self.is_date or (self.is_number and self.levels > MOST_UNBINNED_NUMBERS)


@question("Looking at the columns")
def column_kinds(_: Asker, table: Table) -> dict[str, Kind]:
    kinds = {}
    for name in table.columns:
        sample = table.sample[name].drop_nulls()
        text = as_text(sample)
        is_date = text.str.contains(_DATE).sum() > 0.9 * len(text)
        is_number = not is_date and sample.dtype != pl.Boolean and Profile(table, name).is_numeric
        levels = text.n_unique()
        is_free = not (is_number or is_date) and levels > max(MOST_UNBINNED_NUMBERS, len(text) / 3)
        kinds[name] = Kind(is_number, is_date, levels, is_free)
    return kinds


def segment_columns(ask: Asker, data: Predictions) -> list[str]:
    """The features worth grouping by, with the plainest first."""
    kinds = ask(column_kinds(data.table))
    usable = [n for n in data.features if kinds[n].levels > 1 and not kinds[n].is_free_text]
    return sorted(usable, key=lambda name: (name == data.roles.fold, kinds[name].is_binned))


@question("Reading a column")
def column_numbers(ask: Asker, data: Predictions, name: str) -> Floats:
    """Numbers as they are, dates as days since 1970, and NaN for anything else."""
    column = data.column(name)
    if not ask(column_kinds(data.table))[name].is_date:
        return numbers_or_nan(data.table, column)
    days = as_text(column).str.extract(_DATE).str.replace_all("/", "-", literal=True)
    return days.str.to_date("%Y-%m-%d", strict=False).cast(pl.Int32).cast(pl.Float64).to_numpy()


@question("Reading a column")
def column_levels(_: Asker, data: Predictions, name: str) -> Labels:
    return to_levels(data.column(name))


def _number_text(value: float, is_date: bool) -> str:
    return str(EPOCH + datetime.timedelta(days=value)) if is_date else f"{value:.10g}"


def value_text(condition: Condition) -> str:
    if condition.values is not None:
        shown = [value or "(empty)" for value in condition.values]
        if condition.negated and len(shown) > 3:
            return "(other)"
        text = ", ".join(shown[:5]) + ("…" if len(shown) > 5 else "")
    else:
        low, high = (
            None if edge is None else _number_text(edge, condition.is_date)
            for edge in (condition.low, condition.high)
        )
        text = f"{low} to < {high}" if low and high else f"≥ {low}" if low else f"< {high}"
        if not (low or high):
            return "(empty)" if condition.negated else "(not empty)"
    return f"not {text}" if condition.negated else text


def describe(conditions: tuple[Condition, ...]) -> str:
    parts = [(condition.column, value_text(condition), condition) for condition in conditions]
    return " and ".join(
        f"{column} {text}" if c.values is None and not c.negated else f"{column} = {text}"
        for column, text, c in parts
    )


def _matches(ask: Asker, data: Predictions, condition: Condition) -> Bools:
    name = data.table.find(condition.column)
    if condition.values is not None:
        levels, wanted = ask(column_levels(data, name)), set(condition.values)
        rows = np.array([*(level in wanted for level in levels.names), "" in wanted])[levels.codes]
    else:
        numbers = ask(column_numbers(data, name))
        rows = numbers >= (-np.inf if condition.low is None else condition.low)
        if condition.high is not None:
            rows &= numbers < condition.high
    return np.asarray(rows != condition.negated)


@question("Filtering rows", quick=True)
def rows_in(ask: Asker, scope: Scope) -> Bools:
    rows = np.ones(len(scope.data), bool)
    for condition in scope.filters:
        rows &= _matches(ask, scope.data, condition)
    return rows


@question("Filtering rows", quick=True)
def _restricted(ask: Asker, scope: Scope) -> Predictions:
    rows = scope.data.take(np.flatnonzero(ask(rows_in(scope))).astype(np.int32))
    if not len(rows) or (rows.weights.values is not None and not rows.weights.values.any()):
        raise Unavailable(f"No row has {describe(scope.filters)}. Clear the filter to go on.")
    return rows


def restricted(ask: Asker, scope: Scope) -> Predictions:
    return ask(_restricted(scope)) if scope.filters else scope.data


@dataclass(frozen=True, eq=False)
class Grouping:
    """A column's groups. The first `ordered` of them are bins, in rising order."""

    codes: Ints
    conditions: tuple[Condition, ...]
    ordered: int = 0


def _edges(values: Floats, counts: Floats | None, bins: int, is_date: bool) -> Floats:
    """Quantiles, rounded as far as they can be while they stay distinct."""
    known = np.isfinite(values)
    if not known.any():
        return np.empty(0)
    weights = None if counts is None else counts[known]
    shares = np.arange(1, bins) / bins
    exact = np.unique(np.quantile(values[known], shares, method="inverted_cdf", weights=weights))
    for digits in () if is_date else range(3, 11):
        rounded = np.unique([float(f"{edge:.{digits}g}") for edge in exact])
        if len(rounded) == len(exact):
            exact = rounded
            break
    lowest = values[known].min()
    if not (exact > lowest).any():  # Mostly one value, such as zero: set it apart from the rest.
        return np.unique(values[known])[1:2]
    return np.asarray(exact[exact > lowest])


@question("Grouping rows")
def grouping(ask: Asker, scope: Scope, name: str, bins: int) -> Grouping:
    data, kind = restricted(ask, scope), ask(column_kinds(scope.data.table))[name]
    if bins and kind.is_binned:
        values = ask(column_numbers(data, name))
        edges = _edges(values, data.weights.counts, bins, kind.is_date)
        codes = np.zeros(len(values), np.int16)
        for part in chunks(len(values)):
            for edge in edges:
                codes[part] += values[part] >= edge
        codes[np.isnan(values)] = len(edges) + 1
        bounds = [None, *edges.tolist(), None]
        spans = [Condition(name, None, low, high, kind.is_date) for low, high in pairwise(bounds)]
        unknown = Condition(name, is_date=kind.is_date, negated=True)
        return Grouping(codes, (*spans, unknown), len(spans))
    levels = ask(column_levels(data, name))
    names = (*levels.names, "")
    codes = np.where(levels.codes < 0, len(levels.names), levels.codes).astype(levels.codes.dtype)
    if len(names) <= MOST_LEVELS or not bins:
        conditions = tuple(Condition(name, (level,)) for level in names)
        return Grouping(codes, conditions)
    largest = np.argsort(-tally(codes, len(names), data.weights.counts), kind="stable")[
        :MOST_LEVELS
    ]
    lookup = np.full(len(names), MOST_LEVELS, np.int16)
    lookup[largest] = np.arange(MOST_LEVELS)
    kept = tuple(names[code] for code in largest)
    other = Condition(name, kept, negated=True)
    return Grouping(lookup[codes], (*(Condition(name, (level,)) for level in kept), other))
