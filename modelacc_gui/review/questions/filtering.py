"""The rows that a scope picks, and its conditions in words."""

import datetime

import numpy as np

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Remedy, Unavailable
from modelacc_gui.metrics.arrays import Bools
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import (
    EPOCH,
    column_days,
    column_levels,
    column_numbers,
)
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Scope
from modelacc_gui.wording import digits, listing

_MOST_NAMED_VALUES = 5
_MOST_NAMED_EXCEPTIONS = 3


def _number_text(value: float, is_date: bool) -> str:
    return str(EPOCH + datetime.timedelta(days=value)) if is_date else f"{value:.10g}"


def _range_text(condition: Condition) -> str:
    low = "" if condition.low is None else _number_text(condition.low, condition.is_date)
    high = "" if condition.high is None else _number_text(condition.high, condition.is_date)
    if low and low == high:
        return f"= {low}"
    below = f"{'≤' if condition.with_high else '<'} {high}"
    if low and high:
        return f"{low} to {below}"
    return f"{'>' if condition.without_low else '≥'} {low}" if low else below


def value_text(condition: Condition) -> str:
    if condition.values is not None:
        shown = [value or "(empty)" for value in condition.values]
        if condition.negated and len(shown) > _MOST_NAMED_EXCEPTIONS:
            return "(other)"
        text = ", ".join(shown[:_MOST_NAMED_VALUES])
        if len(shown) > _MOST_NAMED_VALUES:
            text += "…"
    elif condition.low is None and condition.high is None:
        return "(empty)" if condition.negated else "(not empty)"
    else:
        text = _range_text(condition)
    return f"not {text}" if condition.negated else text


def describe(conditions: tuple[Condition, ...]) -> str:
    parts = []
    for condition in conditions:
        is_range = condition.values is None and not condition.negated
        parts.append(f"{condition.column}{' ' if is_range else ' = '}{value_text(condition)}")
    return " and ".join(parts)


def _matches(ask: Asker, data: Predictions, condition: Condition) -> Bools:
    name = data.table.find(condition.column)
    if condition.values is not None:
        levels = ask(column_levels(data, name))
        wanted = set(condition.values)
        rows = np.array([level in wanted for level in (*levels.names, "")])[levels.codes]
        return np.asarray(rows != condition.negated)
    numbers = column_days(ask, data, name) if condition.is_date else ask(column_numbers(data, name))
    low = -np.inf if condition.low is None else condition.low
    rows = numbers > low if condition.without_low else numbers >= low
    if condition.high is not None:
        rows &= numbers <= condition.high if condition.with_high else numbers < condition.high
    return np.asarray(rows != condition.negated)


@question("Filtering rows", quick=True)
def rows_in(ask: Asker, scope: Scope) -> Bools:
    rows = np.ones(len(scope.data), bool)
    if scope.parts and scope.data.split:
        rows = scope.data.split.rows_of(scope.parts)
    for condition in scope.filters:
        rows &= _matches(ask, scope.data, condition)
    return rows


@question("Filtering rows", quick=True)
def _restricted(ask: Asker, scope: Scope) -> Predictions:
    rows = scope.data.take(np.flatnonzero(ask(rows_in(scope))).astype(np.int32))
    if rows.sample.before_censoring.total:
        return rows
    if not scope.filters:
        raise Unavailable(f"No row of {listing(scope.parts)} has both its outputs and some weight.")
    among = f" of {listing(scope.parts)}" if scope.parts else ""
    raise Unavailable(f"No row{among} has {describe(scope.filters)}. Clear the filter to go on.")


def at_any_horizon(ask: Asker, scope: Scope) -> Predictions:
    """The rows in scope, for whatever a change of the horizon must not work out again."""
    return scope.data if scope.is_whole else ask(_restricted(replace(scope, horizon=None)))


@question("Allowing for censoring", quick=True)
def _at_horizon(ask: Asker, scope: Scope) -> Predictions:
    rows = at_any_horizon(ask, scope)
    censoring = rows.sample.censoring
    assert censoring is not None
    if scope.horizon is not None:
        censoring = replace(censoring, horizon=scope.horizon, is_chosen=True)
        rows = rows.under(censoring)
    whole = scope.data.sample.censoring or censoring
    is_too_late = scope.horizon is not None and scope.horizon >= whole.follow_up.times[-1]
    if is_too_late or not censoring.is_followed:
        raise Unavailable(
            f"No row in view is followed beyond {digits(censoring.follow_up.times[-1])}, so the "
            f"risk by {digits(censoring.horizon)} is unknown.",
            Remedy("Give an earlier {horizon}.", ""),
        )
    return rows


def restricted(ask: Asker, scope: Scope) -> Predictions:
    if scope.data.sample.censoring is None:
        return at_any_horizon(ask, scope)
    return ask(_at_horizon(scope))
