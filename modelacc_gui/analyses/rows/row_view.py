"""What the central table shows: which rows, in which order, with which added columns."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from msgspec import Struct, field

from modelacc_gui.analyses.merit import pair_of
from modelacc_gui.analyses.rows.row_order import (
    Arrangement,
    added_columns,
    added_order,
    arranged,
    noted_first,
    table_order,
)
from modelacc_gui.analyses.rows.selections import (
    ORDERED_KINDS,
    SWAP_KINDS,
    Picking,
    selected_rows,
    selection_of,
    urgent_first,
)
from modelacc_gui.analyses.rows.suspect_labels import suspects_of
from modelacc_gui.analyses.rows.top_classes import folded_columns, top_classes_column
from modelacc_gui.data.table import Table, names_beside, unique_names
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.metrics.binary.confusion import OUTCOMES
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, Question, question
from modelacc_gui.review.questions.column_values import column_kinds
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.abstaining import abstention, follows_abstention
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import Settings
from modelacc_gui.tasks.regression import RESIDUAL_COLUMNS
from modelacc_gui.tasks.scoring import is_one_class, rule_of, rules_of
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn

NOTE = "Note"
_MOST_LEADING_OUTPUTS = 3
"""A model with more columns than this would push its outcome out of sight."""


class RowView(Struct, frozen=True, eq=False):
    table: Table
    total: int
    """How many rows there are to choose from."""
    positions: Ints | None = None
    """Where each of those is in the table."""
    shown: Ints | None = None
    """Which of those are shown, in order."""
    added: tuple[DerivedColumn, ...] = ()
    leading: tuple[str, ...] = ()
    """The table's columns that stand before the added ones."""
    numeric: frozenset[str] = frozenset()
    notes: dict[int, str] = field(default_factory=dict)
    folded: frozenset[str] = frozenset()
    """Columns that an added one sums up. Only exports have them."""

    def __len__(self) -> int:
        return self.total if self.shown is None else len(self.shown)

    def _names_with(self, added: Iterable[DerivedColumn]) -> list[str]:
        trailing = [name for name in self.table.columns if name not in self.leading]
        return [*self.leading, *(column.name for column in added), *trailing]

    @property
    def names(self) -> list[str]:
        """The columns of an export."""
        return self._names_with(column for column in self.added if column.is_exported)

    @property
    def shown_names(self) -> list[str]:
        return [name for name in self._names_with(self.added) if name not in self.folded]

    def picks(self, rows: Ints) -> Ints:
        return rows if self.shown is None else self.shown[rows]

    def table_rows(self, rows: Ints) -> Ints:
        return self.picks(rows) if self.positions is None else self.positions[self.picks(rows)]

    def column(self, name: str, rows: Ints) -> pl.Series:
        for added in self.added:
            if added.name == name:
                return added.values(self.picks(rows)).alias(name)
        return self.table.cells(self.table_rows(rows), [name]).to_series()

    def block(self, rows: Ints) -> pl.DataFrame:
        return pl.DataFrame([self.column(name, rows) for name in self.names])

    def place_of(self, table_row: int) -> int | None:
        """Where a row of the table is among those shown."""
        pick = table_row
        if self.positions is not None:
            pick = int(
                self.positions.searchsorted(
                    self.positions.dtype.type(min(table_row, len(self.table)))
                )
            )
            if pick == self.total or self.positions[pick] != table_row:
                return None
        if self.shown is None:
            return pick if pick < self.total else None
        return next(iter(np.flatnonzero(self.shown == pick).tolist()), None)


def residual_columns(data: Predictions) -> list[str]:
    return names_beside(data.table.columns, RESIDUAL_COLUMNS)


def plain_rows(ask: Asker, table: Table, settings: Settings) -> RowView:
    order = None
    if settings.table.sort_by is not None and settings.table.sort_by in table.columns:
        order = table_order(table, None, settings.table.sort_by, settings.table.descending)
    shown = ask(arranged(Arrangement(table, None, settings.table.search, order)))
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
    return Table(pl.DataFrame(added).hstack(data.table.cells(rows)).sort(number))


def _note_column(rows: Predictions, notes: dict[int, str]) -> DerivedColumn:
    def written(at: Ints) -> pl.Series:
        places = pl.Series(at if rows.rows is None else rows.rows[at])
        return places.replace_strict(notes, default=None, return_dtype=pl.String)

    return DerivedColumn(names_beside(rows.table.columns, [NOTE])[0], written)


def _wanted_order(
    ask: Asker, review: Review, rule: DecisionRule, notes: dict[int, str]
) -> Question[Ints] | None:
    name = review.settings.table.sort_by
    descending = review.settings.table.descending
    rows = restricted(ask, review.scope)
    if name is None:
        return None
    if name in rows.table.columns:
        return table_order(rows.table, rows, name, descending)
    if name in [column.name for column in added_columns(ask, rule)]:
        return added_order(rule, name, descending)
    if name == _note_column(rows, notes).name:
        return noted_first(review.scope, tuple(notes))
    return None


def _picking(ask: Asker, review: Review, selection: Selection) -> Picking:
    kind = selection.kind
    if kind in ("fixed", "broken", *SWAP_KINDS) and len(review.data.names) > 1:
        a, b = pair_of(ask, review)
        return Picking(selection, rule_of(ask, review, b), rivals=(rule_of(ask, review, a),))
    one_class = (is_one_class(review) or kind in (*OUTCOMES, "between")) and kind != "cell"
    picking = Picking(selection, rule_of(ask, review, review.model, one_class))
    if kind == "suspect":
        return replace(picking, suspects=suspects_of(ask, review))
    if kind == "cell" and follows_abstention(review):
        return replace(picking, sure_from=abstention(ask, review, review.model).threshold)
    if kind in ("disagree", "all-wrong"):
        return replace(picking, rivals=rules_of(ask, review, one_class))
    return replace(picking, rows=tuple(review.notes_by_row)) if kind == "noted" else picking


def _leading_columns(data: Predictions, model: str) -> tuple[str, ...]:
    columns = data.roles.models[data.names.index(model)]
    own = columns.columns if len(columns.columns) <= _MOST_LEADING_OUTPUTS else [columns.prediction]
    truth = None if data.roles.label_truths else data.roles.truth
    return tuple(dict.fromkeys(filter(None, (data.roles.id, data.roles.duration, truth, *own))))


def prediction_rows(ask: Asker, review: Review) -> RowView:
    data = review.data
    selection = selection_of(review) or Selection("all")
    if selection.kind == "left-out":
        return plain_rows(ask, ask(left_out_table(data)), review.settings)
    picking = _picking(ask, review, selection)
    rows = restricted(ask, review.scope)
    notes = review.notes_by_row
    order = _wanted_order(ask, review, picking.rule, notes)
    if order is None and selection.kind in ORDERED_KINDS:
        order = urgent_first(picking)
    arrangement = Arrangement(
        table=data.table,
        data=rows,
        search=review.settings.table.search,
        order=order,
        selected=None if selection.kind == "all" else selected_rows(picking),
    )
    added = added_columns(ask, picking.rule)
    added += top_classes_column(ask, review)
    if notes:
        added += (_note_column(rows, notes),)
    return RowView(
        table=data.table,
        total=len(rows),
        positions=rows.rows,
        shown=ask(arranged(arrangement)),
        added=added,
        leading=_leading_columns(data, picking.rule.judged.name),
        numeric=_numeric(ask, data.table),
        notes=notes,
        folded=folded_columns(data),
    )
