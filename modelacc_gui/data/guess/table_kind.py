"""Telling which kind of table this is, and guessing the roles of that kind."""

from collections.abc import Sequence

from modelacc_gui.data import conventions as names
from modelacc_gui.data.conventions import SPLIT_COLUMN
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.guess.round_roles import guess_rounds, round_columns
from modelacc_gui.data.guess.score_roles import guess_datasets, guess_folds
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import (
    AnyRoles,
    DatasetRoles,
    FoldRoles,
    Guess,
    Output,
    Roles,
    RoundRoles,
)
from modelacc_gui.data.table import Table

_MOST_NAMED_ROWS = 1_000
"""A table of scores by dataset is never longer than this."""


def _is_rounds(columns: Columns) -> bool:
    ids = columns.best(names.ID[:2])
    if columns.first(names.ROUND) and ids and not columns[ids[0]].is_distinct:
        return True
    wide = round_columns(columns)
    return len(wide) > 2 and names.named(wide[0], rf".*\b({names.ROUND_WORDS})\b.*")


def _is_scores_by_row_name(columns: Columns) -> bool:
    first, *rest = columns.values()
    is_named = not first.is_numeric and first.is_distinct and len(columns.table) <= _MOST_NAMED_ROWS
    are_scores = all(c.is_fractional and not names.is_model_name(c.name) for c in rest)
    return is_named and len(rest) > 1 and are_scores


def recognise(table: Table) -> AnyRoles:
    """Blank roles of the kind that this table seems to be."""
    columns = Columns(table)
    if columns.best(names.TRUTH):
        return RoundRoles() if _is_rounds(columns) else Roles()
    if sum(bool(SPLIT_COLUMN.fullmatch(name)) for name in columns) > 1:
        return FoldRoles()
    if any(names.says(name, names.PREDICTION_WORDS | names.PROBABILITY_WORDS) for name in columns):
        return Roles()
    if columns.first(names.DATASET):
        return DatasetRoles()
    if columns.first(names.FOLD) and any(names.higher_is_better(n) is not None for n in columns):
        return FoldRoles()
    return DatasetRoles() if _is_scores_by_row_name(columns) else Roles()


def guess(table: Table, given: AnyRoles, outputs: Sequence[Output] = ()) -> Guess[AnyRoles]:
    match given:
        case FoldRoles():
            return guess_folds(table, given)
        case DatasetRoles():
            return guess_datasets(table, given)
        case RoundRoles():
            return guess_rounds(table, given)
    return guess_roles(table, given, outputs)
