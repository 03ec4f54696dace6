"""The rows that a scope picks, and its conditions in words."""

import datetime

import numpy as np

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools
from modelacc_gui.review.column_values import EPOCH, column_levels, column_numbers
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.records import Condition
from modelacc_gui.review.review import Scope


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
    if not len(rows) or (rows.sample.weights is not None and not rows.sample.weights.any()):
        raise Unavailable(f"No row has {describe(scope.filters)}. Clear the filter to go on.")
    return rows


def restricted(ask: Asker, scope: Scope) -> Predictions:
    return ask(_restricted(scope)) if scope.filters else scope.data
