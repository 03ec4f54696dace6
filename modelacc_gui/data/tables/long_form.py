"""Long form, with one model under another, made wide."""

import numpy as np
import polars as pl

from modelacc_gui.data.keys import first_difference, first_repeat, key_text, positions_among
from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import SettledRoles
from modelacc_gui.data.table import Table, names_beside
from modelacc_gui.data.vectors import to_vectors
from modelacc_gui.errors import Remedy
from modelacc_gui.records import replace


def _model_levels(table: Table, roles: SettledRoles) -> Labels:
    column = roles.model_column
    levels = to_levels(table.column(column))
    check_limit("models", len(levels.names) * len(roles.models), f"The column '{column}'")
    if (levels.codes < 0).any():
        raise table.fault(int(levels.codes.argmin()), column, "names no model.")
    return levels


def _refuse_bad_numbers(table: Table, roles: SettledRoles) -> None:
    """Done before widening, while a bad cell's line is still known."""
    for model in roles.models:
        for name in model.columns:
            if model.by_position == (name,):
                to_vectors(table, name)
            elif name != model.prediction or roles.task == "regression":
                to_numbers(table, name)


def _refuse_other_truth(table: Table, wide: Table, truth: str, rows: pl.Series) -> None:
    row = first_difference(table, wide.column(truth), table.column(truth).gather(rows))
    if row is not None:
        problem = f"differs from the truth for the same case at {wide.locate(row, truth)}."
        remedy = Remedy(
            "Name the column of case ids ({id}). If the table holds several outcomes, give each a "
            "file of its own."
        )
        raise table.fault(rows[row], truth, problem, remedy)


def widened(table: Table, roles: SettledRoles) -> tuple[Table, SettledRoles]:
    """Long form, with each case once under each model, as one row for each case."""
    levels = _model_levels(table, roles)
    keys = _case_keys(table, roles, pl.Series("model", levels.codes))
    firsts = keys.select(pl.struct(pl.all()).is_first_distinct()).to_series().arg_true()
    outputs = list(dict.fromkeys(name for model in roles.models for name in model.columns))
    _refuse_bad_numbers(table, roles)
    wide = table.take(firsts.to_numpy()).without([roles.model_column, *outputs])
    models = []
    for code in pl.Series(levels.codes).unique(maintain_order=True):
        level = levels.names[code]
        own = np.flatnonzero(levels.codes == code)
        rows = pl.Series(own).gather(positions_among(keys[firsts], keys[own]))
        if roles.truth:
            _refuse_other_truth(table, wide, roles.truth, rows)
        wanted = [level if len(outputs) == 1 else f"{level} {name}" for name in outputs]
        renames = dict(zip(outputs, names_beside(wide.columns, wanted), strict=True))
        wide = wide.beside(
            table.column(old).gather(rows).alias(new) for old, new in renames.items()
        )
        for model in roles.models:
            name = level if len(roles.models) == 1 else f"{level} {model.name}"
            models.append(replace(model.with_columns(renames.__getitem__), name=name))
    return wide, replace(roles, models=tuple(models), model_column="")


def _case_keys(table: Table, roles: SettledRoles, model: pl.Series) -> pl.DataFrame:
    """What identifies a case: its id, with its fold if it was tested again, or else its order."""
    # An id that never comes again numbers the lines, not the cases.
    if not roles.id or table.column(roles.id).is_unique().all():
        return model.to_frame().select(pl.int_range(pl.len()).over("model").alias("id"))
    keys = key_text(table.column(roles.id)).alias("id").to_frame()
    if keys["id"].has_nulls():
        raise table.fault(int(keys["id"].is_null().arg_max() or 0), roles.id, "is not an id.")
    for place, name in enumerate(filter(None, (roles.fold, roles.split))):
        if first_repeat(keys.hstack([model])) is not None:
            keys = keys.hstack([key_text(table.column(name)).fill_null("").alias(f"key {place}")])
    if keys.hstack([model]).group_by("model").agg("id")["id"].n_unique() == 1:
        # Each model has the same ids in the same order, so an id's second case pairs with its own.
        repeat = pl.int_range(pl.len()).over(*keys.columns, "model").alias("repeat")
        keys = keys.hstack(keys.hstack([model]).select(repeat))
    if (row := first_repeat(keys.hstack([model]))) is not None:
        name = table.text_at(row, roles.model_column)
        raise table.fault(row, roles.id, f"is a duplicate id within the model '{name}'.")
    return keys
