"""Matching rows: across two files, and across the models of a table in long form."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from msgspec.structs import replace as changed

from modelacc_gui.data.conventions import MODEL_COLUMN, TRUTH, named, rank_of
from modelacc_gui.data.labels import to_labels, to_levels
from modelacc_gui.data.limits import check_limit, check_shape
from modelacc_gui.data.numbers import numbers_or_nan, to_numbers
from modelacc_gui.data.roles import ModelColumns, Roles
from modelacc_gui.data.table import Table, as_text, counted, name_key, unique_names
from modelacc_gui.errors import InputError


def key_text(column: pl.Series) -> pl.Series:
    """Ids as text, with 7, 7.0 and " 7" alike. An empty one is null, and matches nothing."""
    text = as_text(column).str.strip_chars().str.replace(r"^(-?\d+)\.0+$", "${1}")
    return text.set((text == "").fill_null(False), None)


def _first_repeat(keys: pl.DataFrame) -> int | None:
    is_repeat = ~pl.struct(pl.all()).is_first_distinct() & pl.first().is_not_null()
    rows = keys.select(is_repeat).to_series().arg_true()
    return int(rows[0]) if len(rows) else None


def _positions(wanted: pl.DataFrame, among: pl.DataFrame) -> pl.Series:
    """Where each wanted key is among the others, or null."""
    numbered = among.with_row_index("\0")
    return wanted.join(numbered, on=wanted.columns, how="left", maintain_order="left")["\0"]


def first_difference(table: Table, left: pl.Series, right: pl.Series) -> int | None:
    """The first row where two copies of the truth both have a value, and not the same one."""
    labels = to_labels(pl.concat([as_text(left), as_text(right)]))
    a, b = np.split(labels.renamed(str.casefold).codes, 2)
    rows = np.flatnonzero((a != b) & (a >= 0) & (b >= 0))
    x, y = (numbers_or_nan(table, column.gather(rows)) for column in (left, right))
    rows = rows[~np.isclose(x, y, rtol=1e-6, atol=0)]
    return int(rows[0]) if len(rows) else None


def joined_names(table: Table, other: Table) -> dict[str, str]:
    """What each column of `other` is called once it stands beside those of `table`."""
    taken, label = set(map(name_key, table.columns)), Path(other.source.name).stem
    wanted = [f"{name} ({label})" if name_key(name) in taken else name for name in other.columns]
    names = unique_names([*table.columns, *wanted])[len(table.columns) :]
    return dict(zip(other.columns, names, strict=True))


def joined(table: Table, other: Table, on: str | None, truth: str | None) -> Table:
    """Add the columns of `other` to the rows of `table`, by id or else by row order."""
    here, there, notes = table.source.name, other.source.name, [*other.notes]
    shared = {name for name in other.columns if name_key(name) in map(name_key, table.columns)}
    copies = {name for name in shared if rank_of(name, TRUTH[:3]) is not None}
    copies |= {name for name in shared if name_key(name) == name_key(truth or "")}
    if on and len(table.columns) == 2 and copies == shared - {other.find(on)}:
        copies = set()  # In a competition's submission, the prediction has the truth's own name.
    if on is None:
        if len(table) != len(other) or not copies:
            raise InputError(
                f"{here} and {there} can be matched by row order only if they have the same rows "
                "and the same truth column. Name an id column that both have (--on)."
            )
        places = pl.int_range(len(table), eager=True)
        notes.append(f"The rows of {there} were matched by their order.")
    else:
        is_long = any(named(name, MODEL_COLUMN) for name in table.columns)
        mine, theirs = _keys(table, on, may_repeat=is_long), _keys(other, on)
        places = _positions(mine, theirs)
        matched = len(table) - places.null_count()
        if not matched:
            raise InputError(f"No '{on}' in {here} is also in {there}, so no row can be joined.")
        for side, name, rest in ((table, here, there), (other, there, here)):
            if len(side) > matched:
                notes.append(
                    f"{counted(len(side) - matched, 'row')} of {name} had no match in {rest}."
                )
    added = other.frame.select(pl.all().gather(places))
    for name in copies:
        if (row := first_difference(table, table.frame[table.find(name)], added[name])) is not None:
            raise table.fault(row, table.find(name), f"is '{added[row, name]}' in {there}.")
    renames = joined_names(table, other)
    added = added.drop(*copies, *([other.find(on)] if on else [])).rename(renames, strict=False)
    check_shape(len(table), table.frame.width + added.width, here)

    def locate(row: int, column: str) -> str:
        if column in added.columns and places[row] is not None:
            return f"{other.locate(places[row], column)} of {there}"
        return table.locate(row, column)

    return replace(table.noting(*notes), frame=table.frame.hstack(added), locate=locate)


def _keys(table: Table, on: str, may_repeat: bool = False) -> pl.DataFrame:
    try:
        name = table.find(on)
    except InputError as error:
        raise InputError(f"In {table.source.name}: {error}") from None
    keys = key_text(table.frame[name]).alias("key").to_frame()
    if not may_repeat and (row := _first_repeat(keys)) is not None:
        raise table.fault(
            row, name, f"is a duplicate id in {table.source.name}. Ids must be unique."
        )
    return keys


def widened(table: Table, roles: Roles) -> tuple[Table, Roles]:
    """Long form, with each case once under each model, as one row for each case."""
    column, truth = roles.model_column or "", roles.truth or ""
    levels = to_levels(table.frame[column])
    check_limit("models", len(levels.names) * len(roles.models), f"The column '{column}'")
    if (levels.codes < 0).any():
        raise table.fault(int(levels.codes.argmin()), column, "names no model.")
    keys = _case_keys(table, roles, pl.Series("model", levels.codes))
    firsts = keys.select(pl.struct(pl.all()).is_first_distinct()).to_series().arg_true()
    outputs = list(dict.fromkeys(name for model in roles.models for name in model.columns))
    for model in roles.models:
        for name in model.columns:
            if name != model.prediction or roles.task == "regression":
                to_numbers(table, name)  # Refused here, where its line is still known.
    wide = table.take(firsts.to_numpy())
    frame, models = wide.frame.drop(column, *outputs), []
    for code in pl.Series(levels.codes).unique(maintain_order=True):
        own, level = np.flatnonzero(levels.codes == code), levels.names[code]
        rows = pl.Series(own).gather(_positions(keys[firsts], keys[own]))
        row = first_difference(table, frame[truth], table.frame[truth].gather(rows))
        if row is not None:
            problem = f"differs from the truth for the same case at {wide.locate(row, truth)}."
            raise table.fault(rows[row], truth, f"{problem} Name the column of case ids (--id).")
        wanted = [level if len(outputs) == 1 else f"{level} {name}" for name in outputs]
        names = dict(zip(outputs, unique_names(frame.columns + wanted)[frame.width :], strict=True))
        frame = frame.hstack([table.frame[old].gather(rows).alias(n) for old, n in names.items()])
        for model in roles.models:
            name = level if len(roles.models) == 1 else f"{level} {model.name}"
            models.append(renamed_model(model, name, names))
    return replace(wide, frame=frame), changed(roles, models=tuple(models), model_column="")


def renamed_model(model: ModelColumns, name: str, columns: dict[str, str]) -> ModelColumns:
    return changed(
        model,
        name=name,
        prediction=model.prediction and columns[model.prediction],
        score=model.score and columns[model.score],
        class_scores=tuple((label, columns[old]) for label, old in model.class_scores),
    )


def _case_keys(table: Table, roles: Roles, model: pl.Series) -> pl.DataFrame:
    """What identifies a case: its id, with its fold if it was tested again, or else its order."""
    # An id that never comes again numbers the lines, not the cases.
    if not roles.id or table.frame[roles.id].is_unique().all():
        return model.to_frame().select(pl.int_range(pl.len()).over("model").alias("id"))
    keys = key_text(table.frame[roles.id]).alias("id").to_frame()
    if keys["id"].has_nulls():
        raise table.fault(int(keys["id"].is_null().arg_max() or 0), roles.id, "is not an id.")
    if roles.fold and _first_repeat(keys.hstack([model])) is not None:
        keys = keys.hstack([key_text(table.frame[roles.fold]).fill_null("").alias("fold")])
    if (row := _first_repeat(keys.hstack([model]))) is not None:
        name = table.frame[row, roles.model_column or ""]
        raise table.fault(row, roles.id, f"is a duplicate id within the model '{name}'.")
    return keys
