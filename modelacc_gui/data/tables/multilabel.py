"""The truth and the models of a table whose rows can each have several labels."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.label_sets import is_bracketed, is_multi_hot, labels_in
from modelacc_gui.data.labels import as_written, in_order, polarity, to_labels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.roles import ModelColumns, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.predictions import Model
from modelacc_gui.errors import InputError, Progress, use
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.wording import counted, listing


@dataclass(frozen=True, eq=False)
class _Sets:
    """Each distinct cell is parsed once."""

    codes: Ints
    sets: list[list[str]]

    def matrix(self, labels: Sequence[str], rows: Ints | None) -> Bools:
        place = {label: code for code, label in enumerate(labels)}
        distinct = np.zeros((len(self.sets), len(labels)), bool)
        for number, own in enumerate(self.sets):
            distinct[number, [place[label] for label in own]] = True
        return np.asfortranarray(distinct[self.codes if rows is None else self.codes[rows]])


def _read_sets(cells: RoleCells, name: str) -> _Sets:
    written = as_written(cells.table.column(name))
    parsed = [labels_in(cell, cells.roles.delimiter) for cell in written.names]
    # Among lists, no labels are written [], and so a blank is missing.
    parsed.append(None if any(map(is_bracketed, written.names)) else [])
    cells.leave_out(
        np.array([own is None for own in parsed])[written.codes], f"'{name}' is missing"
    )
    renames = {} if name == cells.roles.truth else dict(cells.roles.label_map)
    return _Sets(
        written.codes, [[renames.get(label, label) for label in own or ()] for own in parsed]
    )


def _read_flags(cells: RoleCells, name: str) -> None:
    labels = to_labels(cells.table.column(name))
    meanings = np.array(
        [
            *(math.nan if polarity(label) is None else polarity(label) for label in labels.names),
            math.nan,
        ]
    )
    values = meanings[labels.codes]
    is_strange = np.isnan(values) & (labels.codes >= 0)
    if is_strange.any():
        raise cells.table.fault(int(is_strange.argmax()), name, "is neither 0 nor 1.")
    cells.leave_out(labels.codes < 0, f"'{name}' is missing")
    cells.numbers[name] = values


def _are_flags(columns: Sequence[Floats]) -> bool:
    return all(((column == 0) | (column == 1)).all() for column in columns)


def _as_matrix(columns: Sequence[Floats]) -> Bools:
    return np.array([column == 1 for column in columns]).T


def _scored(model: ModelColumns, cells: RoleCells, labels: tuple[str, ...]) -> Model:
    if model.by_position:
        numbered = map(str, range(len(cells.vectors[model.name])))
        by_label = dict(zip(numbered, cells.vectors[model.name], strict=True))
    else:
        by_label = {label: cells.numbers[name] for label, name in model.class_scores}
    if lacking := [label for label in labels if label not in by_label]:
        raise InputError(f"The model '{model.name}' has no column for {listing(lacking)}.")
    columns = [by_label[label] for label in labels]
    if _are_flags(columns):
        return Model(model.name, labels=_as_matrix(columns).view(np.uint8))
    return Model(model.name, class_scores=tuple(columns))


def _read_columns(cells: RoleCells, progress: Progress) -> dict[str, _Sets]:
    roles = cells.roles
    sets = {}
    truth = roles.truth or ""
    for _, name in roles.label_truths:
        _read_flags(cells, name)
    if not roles.label_truths and is_multi_hot(Profile(cells.table, truth)):
        cells.read_positions(ModelColumns(truth, by_position=(truth,)))
    elif not roles.label_truths:
        sets[truth] = _read_sets(cells, truth)
    for done, model in enumerate(roles.models):
        progress(done / len(roles.models))
        if model.by_position:
            cells.read_positions(model)
        elif model.prediction:
            sets[model.prediction] = _read_sets(cells, model.prediction)
        for _, name in model.class_scores:
            (
                cells.read_numbers
                if Profile(cells.table, name).is_numeric
                else partial(_read_flags, cells)
            )(name)
    return sets


def _checked_labels(truth: str, flagged: Collection[str], in_sets: set[str]) -> tuple[str, ...]:
    """Those that have truth columns, or else all that any set holds."""
    labels = in_order(flagged or in_sets)
    check_limit("classes", len(labels), f"The column '{truth}'")
    if len(labels) < 2:
        raise InputError(
            f"Several labels are needed, and '{truth}' has {len(labels)}.", use("--task binary")
        )
    if strange := in_sets - set(labels):
        raise InputError(f"No truth column is for the predicted {listing(sorted(strange))}.")
    return labels


def read_multilabel(cells: RoleCells, progress: Progress) -> Outcomes:
    roles = cells.roles
    name = roles.truth or ""
    sets = _read_columns(cells, progress)
    sample = cells.finish()
    flags = {label: cells.numbers[column] for label, column in roles.label_truths}
    flags |= {str(place): column for place, column in enumerate(cells.vectors.get(name, ()))}
    if not _are_flags(list(flags.values())):
        raise InputError(f"The lists of '{name}' hold other numbers than 0 and 1.")
    in_sets = {label for each in sets.values() for own in each.sets for label in own}
    labels = _checked_labels(name, flags, in_sets)
    truth = (
        _as_matrix([flags[label] for label in labels])
        if flags
        else sets[name].matrix(labels, cells.rows)
    )
    if (truth.sum(axis=1) == 1).all():
        cells.warnings.append(
            "Every row has exactly one true label, but each label was judged apart, at its own "
            "threshold."
        )
    models = [
        Model(model.name, labels=sets[model.prediction].matrix(labels, cells.rows).view(np.uint8))
        if model.prediction
        else _scored(model, cells, labels)
        for model in roles.models
    ]
    return Outcomes(truth=truth, models=models, sample=sample, classes=labels)


def with_empty_sets(table: Table, roles: Roles) -> Table:
    """In a table of nothing but sets, a blank line is a row that has no labels."""
    whole = table.with_blank_rows
    if (
        whole is None
        or not roles.delimiter
        or not set(whole.columns) == set(table.columns) <= set(roles.columns)
    ):
        return table
    note = (
        f"Read {counted(len(whole) - len(table), 'blank line')} as having no label and no "
        "predicted one."
    )
    return replace(whole, source=table.source, notes=table.notes).noting(note)
