"""Searching and sorting the rows of the central table."""

from contextlib import suppress

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.dates import read_moments
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.table import Table, as_text, names_beside
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Bools, Ints
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, Question, question
from modelacc_gui.review.questions.column_values import column_kind
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import scores_of
from modelacc_gui.review.state.review import Scope
from modelacc_gui.tasks.scoring import task_for
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn


@question("Searching")
def _found(ask: Asker, table: Table, text: str) -> Bools:
    found = pl.repeat(False, len(table), eager=True)
    for done, name in enumerate(table.columns):
        ask.progress(done / len(table.columns))
        found |= (
            as_text(table.column(name))
            .str.contains(f"(?i){pl.escape_regex(text)}")
            .fill_null(False)
        )
    return found.to_numpy()


def _order(key: pl.Series, descending: bool) -> Ints:
    key = key.fill_nan(None) if key.dtype.is_float() else key
    return key.arg_sort(descending=descending, nulls_last=True).to_numpy().copy()


@question("Sorting rows")
def table_order(ask: Asker, table: Table, data: Predictions | None, name: str, down: bool) -> Ints:
    column = table.column(name) if data is None else data.column(name)
    kind = ask(column_kind(table, name))
    if kind.is_date and not column.dtype.is_temporal():
        with suppress(InputError):
            moments = read_moments(table, name)
            return _order(pl.Series(moments if data is None else moments[data.table_rows]), down)
    if kind.is_number and not column.dtype.is_numeric():
        return _order(pl.Series(numbers_or_nan(table, column)), down)
    return _order(as_text(column) if column.dtype.is_nested() else column, down)


@question("Sorting rows")
def added_order(ask: Asker, rule: DecisionRule, name: str, down: bool) -> Ints:
    column = next(added for added in added_columns(ask, rule) if added.name == name)
    return _order(column.values(np.arange(len(restricted(ask, rule.judged.scope)))), down)


class Arrangement(Struct, frozen=True):
    table: Table
    data: Predictions | None
    search: str
    order: Question[Ints] | None
    selected: Question[Bools] | None = None


@question("Arranging rows", quick=True)
def arranged(ask: Asker, wanted: Arrangement) -> Ints | None:
    keep = None if wanted.selected is None else ask(wanted.selected)
    if wanted.search:
        found = ask(_found(wanted.table, wanted.search))
        found = (
            found if wanted.data is None or wanted.data.rows is None else found[wanted.data.rows]
        )
        keep = found if keep is None else keep & found
    if wanted.order is None:
        return None if keep is None else np.flatnonzero(keep).astype(np.int32)
    order = ask(wanted.order)
    return order if keep is None else order[keep[order]]


def added_columns(ask: Asker, rule: DecisionRule) -> tuple[DerivedColumn, ...]:
    columns = task_for(rule).outcome_columns(ask, rule)
    if rule.judged.model.needs_fitting:  # No column of the file holds its scores.
        scores = scores_of(ask, task_for(rule).monitored(rule) or rule.judged.on_top_label())
        columns.append(DerivedColumn("Recalibrated", lambda at: pl.Series(scores[at]), True))
    names = names_beside(rule.judged.scope.data.table.columns, [column.name for column in columns])
    return tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))


@question("Sorting rows", quick=True)
def noted_first(ask: Asker, scope: Scope, noted: tuple[int, ...]) -> Ints:
    is_plain = ~np.isin(restricted(ask, scope).table_rows, noted)
    return np.argsort(is_plain, kind="stable")
