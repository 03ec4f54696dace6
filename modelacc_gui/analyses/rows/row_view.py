"""What the central table shows: which rows, in which order, with which added columns."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
import polars as pl

from modelacc_gui.analyses.compare.comparison import turned
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.table import Table, as_text, unique_names
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.confusion import OUTCOMES, outcome_codes
from modelacc_gui.review.column_values import column_kinds, column_numbers
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.one_class import binary_columns, outcomes
from modelacc_gui.review.questions import Asker, Question, question
from modelacc_gui.review.review import Review, Scope
from modelacc_gui.review.settings import Selection, Settings
from modelacc_gui.tasks.scoring import DecisionRule, is_wrong, rule_of

OUTCOME_NAMES = {"tn": "Correct rejection", "fp": "False alarm", "fn": "Miss", "tp": "Hit"}
NOTE = "Note"
_RESIDUALS = ("Residual", "Abs. residual")


@dataclass(frozen=True)
class Added:
    """A column that is worked out only for the rows that are asked for."""

    name: str
    values: Callable[[Ints], pl.Series]
    is_number: bool = False
    words: tuple[str, ...] = ()
    """Every text that it can hold, where those are known."""


@dataclass(frozen=True, eq=False)
class RowView:
    table: Table
    total: int
    """How many rows there are to choose from."""
    positions: Ints | None = None
    """Where each of those is in the table."""
    shown: Ints | None = None
    """Which of those are shown, in order."""
    added: tuple[Added, ...] = ()
    leading: tuple[str, ...] = ()
    """The table's columns that stand before the added ones."""
    numeric: frozenset[str] = frozenset()
    notes: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.total if self.shown is None else len(self.shown)

    @property
    def names(self) -> list[str]:
        trailing = [name for name in self.table.columns if name not in self.leading]
        return [*self.leading, *(c.name for c in self.added), *trailing]

    def picks(self, rows: Ints) -> Ints:
        return rows if self.shown is None else self.shown[rows]

    def table_rows(self, rows: Ints) -> Ints:
        return self.picks(rows) if self.positions is None else self.positions[self.picks(rows)]

    def column(self, name: str, rows: Ints) -> pl.Series:
        for added in self.added:
            if added.name == name:
                return added.values(self.picks(rows)).alias(name)
        return self.table.frame[name].gather(self.table_rows(rows))

    def block(self, rows: Ints) -> pl.DataFrame:
        return pl.DataFrame([self.column(name, rows) for name in self.names])


@lru_cache(maxsize=8)
def _lookup(words: tuple[str, ...]) -> pl.Series:
    return pl.Series(words, dtype=pl.Enum(list(dict.fromkeys(words))))


def _worded(name: str, words: tuple[str, ...], codes: Callable[[Ints], Ints]) -> Added:
    return Added(name, lambda rows: _lookup(words).gather(codes(rows)), words=words)


def residual_columns(data: Predictions) -> list[str]:
    return unique_names([*data.table.columns, *_RESIDUALS])[-2:]


def _added(ask: Asker, rule: DecisionRule) -> tuple[Added, ...]:
    rows, judged = restricted(ask, rule.judged.scope), rule.judged
    model, truth = rows.model(judged.model), rows.truth
    if judged.positive is not None:
        is_positive, scores = ask(binary_columns(judged))
        others = [name for name in rows.classes if name != judged.positive]
        sides = (others[0] if len(others) == 1 else f"not {judged.positive}", judged.positive)

        def outcome(at: Ints) -> Ints:
            return outcome_codes(is_positive[at], scores[at] >= rule.threshold)

        columns = [
            _worded("Predicted", sides, lambda at: outcome(at) % 2),
            _worded("Outcome", tuple(OUTCOME_NAMES.values()), outcome),
        ]
    elif (labels := model.labels) is not None:
        columns = [
            _worded("Predicted", rows.classes, labels.__getitem__),
            _worded(
                "Outcome", ("Wrong", "Right"), lambda at: (labels[at] == truth[at]).view(np.uint8)
            ),
        ]
    else:
        values = np.asarray(model.values)
        columns = [
            Added(_RESIDUALS[0], lambda at: pl.Series(truth[at] - values[at]), True),
            Added(_RESIDUALS[1], lambda at: pl.Series(np.abs(truth[at] - values[at])), True),
        ]
    names = unique_names([*rows.table.columns, *(column.name for column in columns)])[-2:]
    return tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))


def axis_values(ask: Asker, rule: DecisionRule, axis: str) -> Floats:
    rows = restricted(ask, rule.judged.scope)
    predicted = rows.values_of(rule.judged.model)
    if axis in ("actual", "predicted"):
        return rows.quantities if axis == "actual" else predicted
    if axis == "residual":
        return np.asarray(rows.quantities - predicted)
    return ask(column_numbers(rows, rows.table.find(axis.removeprefix("column:"))))


@question("Selecting rows", quick=True)
def _selected(
    ask: Asker,
    selection: Selection,
    rule: DecisionRule,
    rival: DecisionRule | None,
    noted: tuple[int, ...],
) -> Bools:
    rows, kind = restricted(ask, rule.judged.scope), selection.kind
    labels = rows.model(rule.judged.model).labels
    if kind in OUTCOMES and rule.judged.positive is not None:
        return np.equal(outcomes(ask, rule.judged, rule.threshold), OUTCOMES.index(kind))
    if kind in ("wrong", "right") and rows.classes:
        return np.equal(is_wrong(ask, rule), kind == "wrong")
    if kind in ("fixed", "broken") and rival is not None:
        return turned(ask, rival, rule)[kind == "broken"]
    if selection.classes and labels is not None and set(selection.classes) <= set(rows.classes):
        truth, predicted = map(rows.classes.index, selection.classes)
        return np.asarray((rows.truth == truth) & (labels == predicted))
    if selection.axes and selection.box and not rows.classes:
        (x, y), box = (axis_values(ask, rule, axis) for axis in selection.axes), selection.box
        return (x >= box[0]) & (x <= box[1]) & (y >= box[2]) & (y <= box[3])
    return np.isin(np.arange(len(rows)) if rows.rows is None else rows.rows, noted)


@question("Searching")
def _found(ask: Asker, table: Table, text: str) -> Bools:
    found = pl.repeat(False, len(table), eager=True)
    for done, name in enumerate(table.columns):
        ask.progress(done / len(table.columns))
        found |= (
            as_text(table.frame[name]).str.contains(f"(?i){pl.escape_regex(text)}").fill_null(False)
        )
    return found.to_numpy()


def _order(key: pl.Series, descending: bool) -> Ints:
    key = key.fill_nan(None) if key.dtype.is_float() else key
    return key.arg_sort(descending=descending, nulls_last=True).to_numpy().copy()


@question("Sorting rows")
def _table_order(ask: Asker, table: Table, data: Predictions | None, name: str, down: bool) -> Ints:
    column = table.frame[name] if data is None else data.column(name)
    if ask(column_kinds(table))[name].is_number and not column.dtype.is_numeric():
        return _order(pl.Series(numbers_or_nan(table, column)), down)
    return _order(as_text(column) if column.dtype.is_nested() else column, down)


@question("Sorting rows")
def _added_order(ask: Asker, rule: DecisionRule, name: str, down: bool) -> Ints:
    column = next(added for added in _added(ask, rule) if added.name == name)
    return _order(column.values(np.arange(len(restricted(ask, rule.judged.scope)))), down)


@dataclass(frozen=True)
class _Arrangement:
    table: Table
    data: Predictions | None
    search: str
    order: Question[Ints] | None
    selected: Question[Bools] | None = None


@question("Arranging rows", quick=True)
def _arranged(ask: Asker, wanted: _Arrangement) -> Ints | None:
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


def plain_rows(ask: Asker, table: Table, settings: Settings) -> RowView:
    order = None
    if settings.sort_by is not None and settings.sort_by in table.columns:
        order = _table_order(table, None, settings.sort_by, settings.descending)
    shown = ask(_arranged(_Arrangement(table, None, settings.search, order)))
    return RowView(table, len(table), shown=shown, numeric=_numeric(ask, table))


def _numeric(ask: Asker, table: Table) -> frozenset[str]:
    return frozenset(name for name, kind in ask(column_kinds(table)).items() if kind.is_number)


@question("Listing the rows left out")
def left_out_table(_: Asker, data: Predictions) -> Table:
    rows = np.concatenate([np.empty(0, int), *(group.rows for group in data.left_out)])
    reasons = pl.Series([group.reason for group in data.left_out], dtype=pl.String)
    sizes = [len(group.rows) for group in data.left_out]
    why, number = unique_names([*data.table.columns, "Why left out", "Row"])[-2:]
    added = {number: rows + 1, why: reasons.gather(np.repeat(np.arange(len(sizes)), sizes))}
    return Table(pl.DataFrame(added).hstack(data.table.frame[rows]).sort(number))


def selection_of(review: Review) -> Selection | None:
    """A selection that was made for another task selects nothing, and so is passed over."""
    selection, data = review.settings.selection, review.data
    if selection is None:
        return None
    needs = {"cell": data.task == "multiclass", "region": data.task == "regression"}
    needs |= dict.fromkeys((*OUTCOMES, "wrong", "right"), bool(data.classes))
    return selection if needs.get(selection.kind, True) else None


@question("Sorting rows", quick=True)
def _noted_first(ask: Asker, scope: Scope, noted: tuple[int, ...]) -> Ints:
    rows = restricted(ask, scope)
    is_plain = ~np.isin(np.arange(len(rows)) if rows.rows is None else rows.rows, noted)
    return np.argsort(is_plain, kind="stable")


def prediction_rows(ask: Asker, review: Review) -> RowView:
    data, settings, selection = review.data, review.settings, selection_of(review)
    if selection and selection.kind == "left-out":
        return plain_rows(ask, ask(left_out_table(data)), settings)
    kind = selection.kind if selection else ""
    one_class = bool(data.classes) and (review.is_one_class or kind in OUTCOMES) and kind != "cell"
    rule, rival = rule_of(ask, review, review.model, one_class), None
    if kind in ("fixed", "broken") and len(data.names) > 1:
        rival, rule = (rule_of(ask, review, name) for name in review.pair)
    rows, added = restricted(ask, review.scope), _added(ask, rule)
    notes = {note.row: note.note for note in review.row_notes if note.row is not None}
    order, name = None, settings.sort_by
    if name is not None and name in data.table.columns:
        order = _table_order(data.table, rows, name, settings.descending)
    elif name is not None and name in [column.name for column in added]:
        order = _added_order(rule, name, settings.descending)
    elif name == NOTE:
        order = _noted_first(review.scope, tuple(notes))
    noted = tuple(notes) if kind == "noted" else ()
    selected = None if selection is None else _selected(selection, rule, rival, noted)
    shown = ask(_arranged(_Arrangement(data.table, rows, settings.search, order, selected)))
    if notes:
        positions = np.arange(0) if rows.rows is None else rows.rows

        def written(at: Ints) -> pl.Series:
            places = pl.Series(positions[at] if len(positions) else at)
            return places.replace_strict(notes, default=None, return_dtype=pl.String)

        added += (Added(unique_names([*data.table.columns, NOTE])[-1], written),)
    model = data.roles.models[data.names.index(rule.judged.model)]
    own = model.columns if len(model.columns) < 4 else [model.prediction]
    leading = tuple(dict.fromkeys(filter(None, (data.roles.id, data.roles.truth, *own))))
    return RowView(
        data.table, len(rows), rows.rows, shown, added, leading, _numeric(ask, data.table), notes
    )
