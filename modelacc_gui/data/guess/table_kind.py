"""Telling which kind of table this is, and guessing the roles of that kind."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.round_roles import round_columns
from modelacc_gui.data.guess.score_roles import BESIDE_THE_POINT
from modelacc_gui.data.guess.search_roles import summarised_metrics
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import (
    AnyRoles,
    CurveRoles,
    DatasetRoles,
    FoldRoles,
    Roles,
    RoundRoles,
)
from modelacc_gui.data.search_names import (
    EPOCH_NAME,
    PARAMETER_PREFIX,
    SPLIT_COLUMN,
    STEP,
    TRAINING_SIZE,
    is_held_out,
    is_known_parameter,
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
    # Some of caret's metrics, such as Pos_Pred_Value, are named like predictions.
    if sum(f"{name}SD" in columns for name in columns) > 1 and not columns.first(names.DATASET):
        return FoldRoles()
    if any(names.says(name, names.PREDICTION_WORDS | names.PROBABILITY_WORDS) for name in columns):
        return Roles()
    if columns.first(names.DATASET):
        return DatasetRoles()
    if _is_curves(columns):
        return CurveRoles()
    if _is_search(columns) or _is_means_by_parameter(columns):
        return FoldRoles()
    return DatasetRoles() if _is_scores_by_row_name(columns) else Roles()


def _is_curves(columns: Columns) -> bool:
    axis = columns.first(f"{TRAINING_SIZE}|{EPOCH_NAME}|{STEP}")
    if axis is None or any(is_known_parameter(name) for name in columns.without(axis)):
        return False
    return any(is_held_out(name) or names.higher_is_better(name) is not None for name in columns)


def _is_means_by_parameter(columns: Columns) -> bool:
    """Nothing but parameters and their scores, as in degree,train_mse,test_mse."""
    parameters = [name for name in columns.numeric() if is_known_parameter(name)]
    rest = [name for name in columns if name not in parameters]
    scores = [
        name for name in rest if is_held_out(name) or names.higher_is_better(name) is not None
    ]
    others = [
        name
        for name in rest
        if name not in scores
        and names.rank_of(name, names.ID) is None
        and not names.named(name, BESIDE_THE_POINT)
    ]
    return bool(parameters and scores) and not others


def _is_search(columns: Columns) -> bool:
    if any(PARAMETER_PREFIX.match(name) for name in columns):
        return bool(columns.first("value|mean test .*"))
    has_metric = any(names.higher_is_better(name) is not None for name in columns)
    return bool(columns.first(names.FOLD) and has_metric) or (
        columns[next(iter(columns))].is_numeric and bool(summarised_metrics(columns))
    )
