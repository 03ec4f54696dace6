"""The truth and the models of a table whose rows can each have several labels."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from msgspec import Struct

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.label_sets import is_bracketed, is_multi_hot, labels_in
from modelacc_gui.data.labels import Labels, as_written, in_order, polarity, to_labels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.roles import ModelColumns, SettledRoles
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.errors import InputError, use
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.records import replace
from modelacc_gui.wording import counted, listing


class _Sets(Struct, frozen=True, eq=False):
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
    cells.leave_out_missing(np.array([own is None for own in parsed])[written.codes], name)
    for label in cells.roles.ignored if name == cells.roles.truth else ():
        holds_it = np.array([label in (own or ()) for own in parsed])
        cells.leave_out(holds_it[written.codes], f"'{name}' holds {label}")
        parsed = [own and [each for each in own if each != label] for own in parsed]
    renames = {} if name == cells.roles.truth else dict(cells.roles.label_map)
    return _Sets(
        written.codes, [[renames.get(label, label) for label in own or ()] for own in parsed]
    )


def _read_flags(cells: RoleCells, name: str, labels: Labels, unknown: Collection[str] = ()) -> None:
    meanings = [
        math.nan if label in unknown or polarity(label) is None else polarity(label)
        for label in labels.names
    ]
    values = np.array([*meanings, math.nan])[labels.codes]
    cells.leave_out_missing(labels.codes < 0, name)
    for code, label in enumerate(labels.names):
        if label in unknown:
            cells.leave_out(labels.codes == code, f"'{name}' is {label}, which means unknown")
        elif polarity(label) is None:
            raise cells.table.fault(
                int((labels.codes == code).argmax()), name, "is neither 0 nor 1."
            )
    cells.numbers[name] = values


def _read_truth_flags(cells: RoleCells) -> None:
    """Beside 0 and 1, a -1 is a label that nobody could decide. Beside 1 alone, it means no."""
    columns = {name: to_labels(cells.table.column(name)) for name in cells.roles.truth_columns}
    unknown = set(cells.roles.ignored)
    if any("0" in labels.names for labels in columns.values()):
        unknown.add("-1")
    for name, labels in columns.items():
        _read_flags(cells, name, labels, unknown)


def _read_truth_lists(cells: RoleCells) -> None:
    """A -1 means what it does in a column of its own."""
    name = cells.roles.truth
    cells.read_positions(ModelColumns(name, by_position=(name,)))
    columns = cells.vectors[name]
    if "-1" in cells.roles.ignored or any((column == 0).any() for column in columns):
        has_unknown = np.any([column == -1 for column in columns], axis=0)
        cells.leave_out(has_unknown, f"'{name}' holds -1, which means unknown")
    cells.vectors[name] = [np.maximum(column, 0) for column in columns]


def _are_flags(columns: Sequence[Floats]) -> bool:
    return all(((column == 0) | (column == 1)).all() for column in columns)


def _as_matrix(columns: Sequence[Floats]) -> Bools:
    return np.array([column == 1 for column in columns]).T


def _scored(model: ModelColumns, cells: RoleCells, labels: tuple[str, ...]) -> Outputs:
    if model.by_position:
        numbered = map(str, range(len(cells.vectors[model.name])))
        by_label = dict(zip(numbered, cells.vectors[model.name], strict=True))
    else:
        by_label = {label: cells.numbers[name] for label, name in model.class_scores}
    if lacking := [label for label in labels if label not in by_label]:
        raise InputError(f"The model '{model.name}' has no column for {listing(lacking)}.")
    columns = [by_label[label] for label in labels]
    if _are_flags(columns):
        return Outputs(model.name, labels=_as_matrix(columns).view(np.uint8))
    return Outputs(model.name, class_scores=tuple(columns))


def _read_columns(cells: RoleCells) -> dict[str, _Sets]:
    roles = cells.roles
    sets = {}
    truth = roles.truth
    if roles.label_truths:
        _read_truth_flags(cells)
    elif truth and is_multi_hot(Profile(cells.table, truth)):
        _read_truth_lists(cells)
    elif truth:
        sets[truth] = _read_sets(cells, truth)
    for model in roles.models:
        if model.by_position:
            cells.read_positions(model)
        elif model.prediction:
            sets[model.prediction] = _read_sets(cells, model.prediction)
        for _, name in model.class_scores:
            if Profile(cells.table, name).is_numeric:
                cells.read_numbers(name)
            else:
                _read_flags(cells, name, to_labels(cells.table.column(name)))
    return sets


def _checked_labels(truth: str, flagged: Collection[str], in_sets: set[str]) -> tuple[str, ...]:
    """The labels that have truth columns, or else all that any set holds."""
    labels = in_order(flagged or in_sets)
    check_limit("classes", len(labels), f"The column '{truth}'")
    if len(labels) < 2:
        raise InputError(
            f"Several labels are needed, and '{truth}' has {len(labels)}.", use("{task=binary}")
        )
    if strange := in_sets - set(labels):
        raise InputError(f"No truth column is for the predicted {listing(sorted(strange))}.")
    return labels


def _labels_of_every_model(models: Sequence[ModelColumns]) -> set[str]:
    """Those with a column of scores, even if no row has them."""
    scored = [set(dict(model.class_scores)) for model in models if not model.prediction]
    return set.intersection(*scored) if scored else set()


def read_multilabel(cells: RoleCells) -> Outcomes:
    roles = cells.roles
    name = roles.truth
    sets = _read_columns(cells)
    sample = cells.finish()
    flags = {label: cells.numbers[column] for label, column in roles.label_truths}
    flags |= {str(place): column for place, column in enumerate(cells.vectors.get(name, ()))}
    if not _are_flags(list(flags.values())):
        raise InputError(f"The lists of '{name}' hold other numbers than 0 and 1.")
    in_sets = {label for each in sets.values() for own in each.sets for label in own}
    if name in sets and not cells.like:
        in_sets |= _labels_of_every_model(roles.models)
    labels = _checked_labels(name, cells.like.classes if cells.like else flags, in_sets)
    models = [
        Outputs(model.name, labels=sets[model.prediction].matrix(labels, cells.rows).view(np.uint8))
        if model.prediction
        else _scored(model, cells, labels)
        for model in roles.models
    ]
    if not name:
        return Outcomes(truth=None, models=models, sample=sample, classes=labels)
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
    return Outcomes(truth=truth, models=models, sample=sample, classes=labels)


def with_empty_sets(table: Table, roles: SettledRoles) -> Table:
    """Put back the blank lines of a table of nothing but sets: each is a row with no labels."""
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
