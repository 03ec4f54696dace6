"""Turning a table and its roles into validated predictions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from modelacc_gui.data.dates import date_format, order_shown_by, unclear_dates
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import Input, ModelColumns, Roles, SettledRoles, TaskName
from modelacc_gui.data.splits import Split
from modelacc_gui.data.table import Table, name_key
from modelacc_gui.data.tables.abstentions import without_abstentions
from modelacc_gui.data.tables.cells import KnownClasses, NoUsableRows, Outcomes, RoleCells
from modelacc_gui.data.tables.classifiers import read_classifiers
from modelacc_gui.data.tables.dependence import with_blocks_of_time, with_series_as_groups
from modelacc_gui.data.tables.graded import read_graded
from modelacc_gui.data.tables.long_form import widened
from modelacc_gui.data.tables.multilabel import read_multilabel, with_empty_sets
from modelacc_gui.data.tables.predictions import Predictions, Truth
from modelacc_gui.data.tables.ranking import read_ranking
from modelacc_gui.data.tables.regressors import read_regressors
from modelacc_gui.data.tables.structure import split_of
from modelacc_gui.data.tables.survival import read_survival
from modelacc_gui.errors import InputError, as_cautions, use
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_READERS: dict[TaskName, Callable[[RoleCells], Outcomes]] = {
    "binary": read_classifiers,
    "multiclass": read_classifiers,
    "regression": read_regressors,
    "multilabel": read_multilabel,
    "survival": read_survival,
}
_REDUCERS: dict[TaskName, Callable[[Table, SettledRoles], tuple[RoleCells, Outcomes]]] = {
    "graded": read_graded,
    "ranking": read_ranking,
}
"""For the tasks whose unit may span several rows. They make a table with one row for each."""
_NEEDED_FOR_OUTPUTS = ("weight", "count", "confidence", "model_column")


def build_predictions(as_read: Table, asked: Roles, origin: Input) -> Predictions:
    roles = asked.settled()
    data = _built(with_empty_sets(as_read, roles), roles, origin)
    data = with_blocks_of_time(with_series_as_groups(replace(data, as_read=as_read)))
    if as_read.later is None:
        return data
    later_roles = _roles_in(as_read.later, roles)
    if roles.time and not roles.dates:  # A few days of new rows seldom show their own order.
        later_roles = replace(later_roles, dates=order_shown_by(data.table, roles.time))
    new_rows = _built(as_read.later, later_roles, origin, like=data)
    if lacking := [name for name in data.names if name not in new_rows.names]:
        raise InputError(f"{as_read.later.source.name} has no rows of {listing(lacking)}.")
    return replace(data, new_rows=new_rows)


def unlabelled_rows(data: Predictions) -> Predictions | None:
    """The rows of the same table that lack only their truth, if there are any."""
    if data.truth is None or data.truth.labelled.all():
        return None
    places = np.flatnonzero(~data.truth.labelled).astype(np.int32)
    table = data.table.take(places)
    roles = replace(_roles_in(table, data.roles), confidence="")
    try:
        rows = _built(table, roles, data.input, like=data)
    except NoUsableRows:
        return None
    sample = replace(rows.sample, rows=places[rows.table_rows])
    return replace(rows, table=data.table, sample=sample, left_out=())


def outputs_alone(
    table: Table, origin: Input, model: ModelColumns, like: KnownClasses
) -> Predictions:
    """One model's outputs. No other role is read, so no other cell can leave a row out."""
    assert isinstance(origin.roles, Roles)
    roles = origin.roles.settled()
    unread: dict[str, Any] = dict.fromkeys(roles.named_columns(), "")
    if model.columns == [model.prediction]:
        unread["confidence"] = roles.confidence
    alone = replace(roles, **unread, models=(model,), more_columns=(), blank_is_wrong=False)
    return _built(table, _roles_in(table, alone), origin, like)


def rows_lacking_outputs(data: Predictions) -> Predictions | None:
    """The rows that were left out only because some model said nothing of them."""
    rows = data.lacking("output")
    if not len(rows):
        return None
    counts = None
    if data.roles.count:
        counts = np.nan_to_num(to_numbers(data.table, data.roles.count)[rows])
    split = split_of(data.table, data.roles.split, rows) if data.roles.split else None
    return data.without_answers(Sample(len(rows), rows=rows, counts=counts), split)


def _roles_in(table: Table, roles: SettledRoles) -> SettledRoles:
    """The roles without the truth, and without any that only describes the rows and is not in this
    table.
    """
    names = set(map(name_key, table.columns))
    found: dict[str, Any] = {}
    for role, name in roles.named_columns().items():
        is_there = name and (role in _NEEDED_FOR_OUTPUTS or name_key(name) in names)
        found[role] = table.find(name) if name and is_there and role != "truth" else ""
    models = tuple(model.with_columns(table.find) for model in roles.models)
    more = [(role, name) for role, name in roles.more_columns if name_key(name) in names]
    found["more_columns"] = tuple((role, table.find(name)) for role, name in more)
    return replace(roles, **found, models=models, label_truths=())


def _read(
    table: Table, roles: SettledRoles, like: KnownClasses | None
) -> tuple[RoleCells, Outcomes]:
    reducer = _REDUCERS.get(roles.task)
    if roles.model_column and reducer is None:
        table, roles = widened(table, roles)
    check_limit("models", len(roles.models), table.source.name)
    table.prepare([name for name in roles.columns if name != roles.id and name in table.columns])
    if reducer is not None:
        return reducer(table, roles)
    cells = RoleCells(table, roles, like)
    return cells, _READERS[roles.task](cells)


def _built(
    as_read: Table, roles: SettledRoles, origin: Input, like: KnownClasses | None = None
) -> Predictions:
    task = roles.task
    cells, outcomes = _read(_with_date_order(as_read, roles), _with_confidence(roles), like)
    table = cells.table
    roles = cells.roles
    for model in outcomes.models:
        for array in model.arrays:
            array.flags.writeable = False
    data = Predictions(
        input=origin,
        as_read=as_read,
        table=table,
        roles=roles,
        task=task,
        classes=outcomes.classes,
        positive=like.positive if like else outcomes.positive,
        truth=_truth(outcomes, cells),
        models=tuple(outcomes.models),
        sample=outcomes.sample,
        left_out=tuple(cells.left_out),
        warnings=as_cautions([*table.notes, *cells.warnings]),
        split=_split(table, roles, cells),
    )
    return without_abstentions(data)


def _split(table: Table, roles: SettledRoles, cells: RoleCells) -> Split | None:
    """A part whose outputs are all blank is still a part, or another would be judged for it."""
    if not roles.split:
        return None
    blank = [group.rows for group in cells.left_out if group.lacks == "output"]
    if not blank or cells.rows is None:
        return split_of(table, roles.split, cells.rows)
    whole = split_of(table, roles.split, np.concatenate([cells.rows, *blank]))
    own = split_of(table, roles.split, cells.rows)
    if set(whole.usually_judged) <= set(own.values):
        return own
    return replace(whole, codes=whole.codes[: len(cells.rows)])


def _truth(outcomes: Outcomes, cells: RoleCells) -> Truth | None:
    if outcomes.truth is None:
        return None
    labelled = np.ones(len(cells.table), bool)
    for group in cells.left_out:
        if group.lacks == "truth":
            labelled[group.rows] = False
    outcomes.truth.flags.writeable = False
    labelled.flags.writeable = False
    return Truth(
        columns=cells.roles.truth_columns,
        values=outcomes.truth,
        labelled=labelled,
        coding=outcomes.coding,
    )


def _with_confidence(roles: SettledRoles) -> SettledRoles:
    if not roles.confidence:
        return roles
    plain = [model for model in roles.models if model.columns == [model.prediction]]
    if len(plain) != 1 or roles.task not in ("binary", "multiclass"):
        raise InputError(
            f"'{roles.confidence}' can be the confidence only of one column of predicted labels.",
            use("{prediction}"),
        )
    sure = replace(plain[0], score=roles.confidence, score_is_of_prediction=True)
    return replace(
        roles, models=tuple(sure if model is plain[0] else model for model in roles.models)
    )


def _with_date_order(table: Table, roles: SettledRoles) -> Table:
    if roles.dates:
        table = replace(table, date_order=roles.dates)
    if roles.time and (found := date_format(table, roles.time)) and found.is_unclear:
        return table.noting(unclear_dates(table, roles.time))
    return table
