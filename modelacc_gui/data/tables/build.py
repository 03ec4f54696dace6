"""Turning a table and its roles into validated predictions."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as changed

from modelacc_gui.data.dates import date_format, unclear_dates
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.roles import Input, Roles, TaskName
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.cells import Outcomes, RoleCells, is_missing_in
from modelacc_gui.data.tables.classifiers import read_classifiers
from modelacc_gui.data.tables.long_form import widened
from modelacc_gui.data.tables.multilabel import read_multilabel, with_empty_sets
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.tables.regressors import read_regressors
from modelacc_gui.data.tables.structure import split_of
from modelacc_gui.errors import InputError, Progress, as_cautions, use
from modelacc_gui.metrics.arrays import Bools

_READERS: dict[TaskName, Callable[[RoleCells, Progress], Outcomes]] = {
    "binary": read_classifiers,
    "multiclass": read_classifiers,
    "regression": read_regressors,
    "multilabel": read_multilabel,
}


def build_predictions(
    as_read: Table, roles: Roles, origin: Input, unused: tuple[str, ...], progress: Progress
) -> Predictions:
    task = roles.task
    if not roles.truth or not roles.models or not task:
        raise InputError("Choose the truth and at least one model's column.")
    table = _with_date_order(with_empty_sets(as_read, roles), roles)
    roles = _with_confidence(roles)
    if roles.model_column:
        table, roles = widened(table, roles)
    check_limit("models", len(roles.models), table.source.name)
    table.prepare([name for name in roles.columns if name != roles.id and name in table.columns])
    cells = RoleCells(table, roles)
    outcomes = _READERS[task](cells, progress)
    for array in (outcomes.truth, *(each for model in outcomes.models for each in model.arrays)):
        array.flags.writeable = False
    return Predictions(
        input=origin,
        as_read=as_read,
        table=table,
        roles=roles,
        task=task,
        classes=outcomes.classes,
        positive=outcomes.positive,
        truth=outcomes.truth,
        models=tuple(outcomes.models),
        sample=outcomes.sample,
        left_out=tuple(cells.left_out),
        warnings=as_cautions([*table.notes, *cells.warnings]),
        split=split_of(table, roles.split, cells.rows) if roles.split else None,
        unused=unused,
    )


def _with_confidence(roles: Roles) -> Roles:
    if not roles.confidence:
        return roles
    plain = [model for model in roles.models if model.columns == [model.prediction]]
    if len(plain) != 1 or roles.task not in ("binary", "multiclass"):
        raise InputError(
            f"'{roles.confidence}' can be the confidence only of one column of predicted labels.",
            use("--prediction"),
        )
    sure = changed(plain[0], score=roles.confidence, score_is_of_prediction=True)
    return changed(
        roles, models=tuple(sure if model is plain[0] else model for model in roles.models)
    )


def with_unlabelled(data: Predictions, progress: Progress) -> tuple[Predictions, Bools]:
    """These rows and those that lack only their truth, and which of them have one.

    The others are given the first row's truth, which means nothing.
    """
    name = data.roles.truth or ""
    lacking = [group.rows for group in data.left_out if group.reason == is_missing_in(name)]
    if not lacking or data.truth.ndim > 1:
        return data, np.ones(len(data), bool)
    is_labelled = np.ones(len(data.table), bool)
    is_labelled[lacking[0]] = False
    column = data.table.column(name)
    filled = column.gather(np.where(is_labelled, np.arange(len(column)), data.table_row(0)))
    roles = changed(data.roles, confidence="", time="")
    everyone = build_predictions(data.table.beside([filled]), roles, data.input, (), progress)
    return everyone, is_labelled[everyone.table_rows]


def _with_date_order(table: Table, roles: Roles) -> Table:
    if roles.dates:
        table = replace(table, date_order=roles.dates)
    if roles.time and (found := date_format(table, roles.time)) and found.is_unclear:
        return table.noting(unclear_dates(table, roles.time))
    return table
