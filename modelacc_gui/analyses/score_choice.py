"""Picking which of its metrics a table of scores is read by."""

import re
from collections.abc import Collection

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.roles import CurveRoles, DatasetRoles, FoldRoles, Reread
from modelacc_gui.data.search_names import (
    SPLIT_COLUMN,
    is_held_out,
    training_mate,
)
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.curves import Curves
from modelacc_gui.data.tables.datasets import DatasetScores
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.data.tables.scores import metric_name
from modelacc_gui.records import replace
from modelacc_gui.views.panel import Choice, Control, as_options

_NO_TEST_SCORE = r".*\b(train\w*|std|sd|se|rank|time|runtime|seconds?)\b.*"
_OF_SCIKIT_LEARN = re.compile(r"(user_attrs_)?(split|mean_test_)")
"""It negates its losses, so its scores always rise with merit."""


def _higher_is_better(column: str) -> bool | None:
    return True if _OF_SCIKIT_LEARN.match(column) else names.higher_is_better(column)


def _directed_columns(table: Table, taken: Collection[str | None]) -> list[str]:
    return [
        name
        for name in table.columns
        if name not in taken
        and _higher_is_better(name) is not None
        and not (names.named(name, _NO_TEST_SCORE) or name.endswith("SD"))
        and not name.startswith("param")
        and Profile(table, name).is_numeric
        and table.column(name).count() > 1
    ]


def _lone_scores(scores: FoldScores | Curves) -> list[str]:
    roles = scores.roles
    taken = (roles.fold, *(roles.parameters if isinstance(roles, FoldRoles) else [roles.size]))
    found = _directed_columns(scores.table, taken)
    # Beside val_loss, a plain loss is the training score.
    return list(filter(is_held_out, found)) or found


def metric_columns(scores: FoldScores | Curves) -> dict[str, tuple[str, ...]]:
    """Each metric that the table holds, with its test scores' columns."""
    by_fold: dict[str, tuple[str, ...]] = {}
    for name in filter(SPLIT_COLUMN.fullmatch, scores.table.columns):
        metric = metric_name([name])
        by_fold[metric] = (*by_fold.get(metric, ()), name)
    found = by_fold or {name: (name,) for name in _lone_scores(scores)}
    others = {name: own for name, own in found.items() if set(own).isdisjoint(scores.roles.values)}
    return dict(sorted((others | {scores.metric: scores.roles.values}).items()))


def _read_by(scores: FoldScores | Curves, columns: tuple[str, ...]) -> FoldRoles | CurveRoles:
    if columns == scores.roles.values:
        return scores.roles
    mate = training_mate(columns[0], scores.table.columns) if len(columns) == 1 else None
    return replace(
        scores.roles,
        values=columns,
        train_value=mate or "",
        higher_is_better=_higher_is_better(columns[0]),
    )


def score_choice(scores: FoldScores | Curves) -> list[Control]:
    """The picker of a table's metric, if it has several."""
    columns = metric_columns(scores)
    if len(columns) < 2:
        return []

    def pick(metric: str) -> Reread:
        return Reread(scores.table, replace(scores.input, roles=_read_by(scores, columns[metric])))

    return [Choice("Metric", pick, scores.metric, as_options(columns))]


def dataset_score_choice(scores: DatasetScores) -> list[Control]:
    """The same for scores on datasets, in long form."""
    table = scores.table
    origin = scores.input
    if table is None or origin is None or not isinstance(origin.roles, DatasetRoles):
        return []
    roles = origin.roles
    metrics = {scores.metric, *_directed_columns(table, (roles.dataset, roles.model_column))}
    if not (roles.dataset and roles.model_column) or len(metrics) < 2:
        return []

    def pick(metric: str) -> Reread:
        if metric == scores.metric:
            return Reread(table, origin)
        read_by = replace(roles, values=(metric,), higher_is_better=names.higher_is_better(metric))
        return Reread(table, replace(origin, roles=read_by))

    return [Choice("Metric", pick, scores.metric, as_options(sorted(metrics)))]
