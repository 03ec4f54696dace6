"""Turning a table and its roles into validated predictions."""

import numpy as np
from numpy.typing import NDArray

from modelacc_gui.data.labels import Labels, in_order, to_labels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import AGAINST_THE_REST, Input, ModelColumns, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.classes import choose_positive, find_class, spelling_map, two_classes
from modelacc_gui.data.tables.long_form import widened
from modelacc_gui.data.tables.predictions import LeftOut, Model, Predictions
from modelacc_gui.data.tables.structure import groups_of, split_of
from modelacc_gui.errors import Caution, InputError, Progress, Remedy, as_cautions, ignore_progress
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, tally
from modelacc_gui.metrics.multiclass import most_probable
from modelacc_gui.metrics.sample import Sample, group_codes
from modelacc_gui.wording import counted, listing


class _Cells:
    """The columns that play a role, parsed and then cut down to the rows that have them all."""

    def __init__(self, table: Table, roles: Roles, progress: Progress) -> None:
        self.table, self.roles = table, roles
        self.numbers: dict[str, Floats] = {}
        self.labels: dict[str, Labels] = {}
        self.left_out: list[LeftOut] = []
        self._usable = np.ones(len(table), bool)
        self._read(roles.truth or "", roles.task != "regression")
        for done, model in enumerate(roles.models):
            for name in _needed(model, roles):
                progress(done / len(roles.models))
                self._read(name, name == model.prediction and roles.task != "regression")
        for name in filter(None, (roles.weight, roles.count)):
            self._read_weight(name)
        self.rows = None if self._usable.all() else np.flatnonzero(self._usable).astype(np.int32)
        if self.rows is not None:
            self._keep(self.rows)

    def _leave_out(self, rows: Bools, reason: str) -> None:
        if rows.any() and len(newly := np.flatnonzero(rows & self._usable)):
            self.left_out.append(LeftOut(reason, newly))
            self._usable[newly] = False

    def _read(self, name: str, as_labels: bool) -> None:
        if as_labels:
            labels = self.labels[name] = to_labels(self.table.column(name))
            check_limit("classes", len(labels.names), f"The column '{name}'")
            self._leave_out(labels.codes < 0, f"'{name}' is missing")
            return
        values = self.numbers[name] = to_numbers(self.table, name)
        self._leave_out(np.isnan(values), f"'{name}' is missing")
        if self.roles.task == "regression":
            self._leave_out(np.isinf(values), f"'{name}' is infinite")

    def _read_weight(self, name: str) -> None:
        self._read(name, as_labels=False)
        values = self.numbers[name]
        is_impossible = (values < 0) | np.isinf(values)
        if is_impossible.any():
            problem = "cannot be a weight: it is negative or infinite."
            raise self.table.fault(int(is_impossible.argmax()), name, problem)
        if name == self.roles.count:
            is_fraction = np.floor(values) < values
            if is_fraction.any():
                remedy = Remedy("For fractions, use --weight.")
                raise self.table.fault(
                    int(is_fraction.argmax()), name, "is not a whole count.", remedy
                )
            self._leave_out(values == 0, f"'{name}' is zero")
        elif not values[self._usable].any():
            raise InputError(f"No usable row has any weight in '{name}'.")

    def _keep(self, rows: Ints) -> None:
        if not len(rows):
            reasons = "; ".join(f"{g.reason} in {len(g.rows):,}" for g in self.left_out)
            raise InputError(f"No row is usable: {reasons}.")
        self.numbers = {name: values[rows] for name, values in self.numbers.items()}
        self.labels = {name: Labels(c.codes[rows], c.names) for name, c in self.labels.items()}


def _needed(model: ModelColumns, roles: Roles) -> list[str]:
    """A binary model with scores is judged by its threshold, not by its label column."""
    if roles.task == "binary" and len(model.columns) > 1 and not model.score_is_of_prediction:
        return [name for name in model.columns if name != model.prediction]
    return model.columns


def build_predictions(
    table: Table, roles: Roles, origin: Input, progress: Progress = ignore_progress
) -> Predictions:
    if not roles.truth or not roles.models or not roles.task:
        raise InputError("Choose the truth and at least one model's column.")
    as_read = table
    if roles.model_column:
        table, roles = widened(table, roles)
    check_limit("models", len(roles.models), table.source.name)
    cells = _Cells(table, roles, progress)
    sample = Sample(
        size=len(table) if cells.rows is None else len(cells.rows),
        rows=cells.rows,
        counts=cells.numbers.get(roles.count or ""),
        importance=cells.numbers.get(roles.weight or ""),
        groups=group_codes(
            groups_of(table, roles.group, cells.rows), cells.numbers.get(roles.count or "")
        )
        if roles.group
        else None,
    )
    warnings: list[str | Caution] = [*table.notes]
    if cells.left_out:
        reasons = "; ".join(
            f"{group.reason} in {len(group.rows):,}" for group in cells.left_out[:5]
        )
        dropped = sum(len(group.rows) for group in cells.left_out)
        warnings.append(f"Left out {counted(dropped, 'row')} of {len(table):,}: {reasons}.")
    truth: NDArray[np.int16] | Floats
    classes: tuple[str, ...] = ()
    positive = None
    if roles.task == "regression":
        truth = cells.numbers[roles.truth or ""]
        models = [Model(m.name, values=cells.numbers[m.columns[0]]) for m in roles.models]
    else:
        classes, codes = _encode(cells, warnings)
        truth = codes[roles.truth or ""].astype(np.int16, copy=False)
        models = [_classifier(model, cells, classes, codes, warnings) for model in roles.models]
        if roles.task == "binary" or roles.positive is not None:
            positive = choose_positive(roles, classes, tally(truth, len(classes), sample.weights))
    for array in (truth, *(a for m in models for a in (m.labels, m.values, *m.class_scores))):
        if array is not None:
            array.flags.writeable = False
    return Predictions(
        origin,
        as_read,
        table,
        roles,
        roles.task or "binary",
        classes,
        positive,
        truth,
        tuple(models),
        sample,
        tuple(cells.left_out),
        as_cautions(warnings),
        split_of(table, roles.split, cells.rows) if roles.split else None,
    )


def _encode(
    cells: _Cells, warnings: list[str | Caution]
) -> tuple[tuple[str, ...], dict[str, Ints]]:
    """The classes, and each label column as codes into them."""
    roles, predicted = cells.roles, dict(cells.labels)
    class_of, notes = spelling_map(predicted.pop(roles.truth or ""), predicted)
    warnings += notes
    seen = list(set(class_of.values()))
    scored = [label for model in roles.models for label, _ in model.class_scores]
    classes = in_order({*seen, *(find_class(label, seen) or label for label in scored)})
    check_limit("classes", len(classes), f"The column '{roles.truth}'")
    if roles.task == "binary" and len(classes) > 2:
        positive = roles.positive and find_class(roles.positive, classes)
        if not positive:
            raise InputError(
                f"A binary task needs two classes, not {len(classes)}: {listing(classes)}.",
                AGAINST_THE_REST,
            )
        others = [name for name in classes if name != positive]
        warnings.append(f"{listing(others)} all count as negative, against '{positive}'.")
        rest = f"not {positive}"
        class_of = {label: name if name == positive else rest for label, name in class_of.items()}
        classes = (rest, positive)
    classes = two_classes(classes, roles.positive)
    place = {label: classes.index(name) for label, name in class_of.items()}
    return classes, {
        name: labels.recode(lambda label: place.get(label, -1))
        for name, labels in cells.labels.items()
    }


def _classifier(
    model: ModelColumns,
    cells: _Cells,
    classes: tuple[str, ...],
    codes: dict[str, Ints],
    warnings: list[str | Caution],
) -> Model:
    labels = codes.get(model.prediction or "")
    is_binary = cells.roles.task == "binary"
    if model.score and is_binary and model.score_is_of_prediction and labels is not None:
        sure = cells.numbers[model.score]
        # Rounded, so that 1 - 0.7168 ties with a 0.2832 elsewhere as it does on paper.
        other = np.round(1 - sure, 15)
        warnings.append(
            f"'{model.score}' is the confidence in '{model.prediction}', so each row's score for "
            "the other class is one minus it."
        )
        return Model(
            model.name, None, None, tuple(np.where(labels == c, sure, other) for c in (0, 1))
        )
    if model.score and is_binary:
        return Model(model.name, values=cells.numbers[model.score])
    by_class = {find_class(label, classes): cells.numbers[c] for label, c in model.class_scores}
    scores = tuple(by_class.get(name) for name in classes) if model.class_scores else ()
    if all(column is None for column in scores):
        if labels is None:
            raise InputError(f"The model '{model.name}' has no column for {listing(classes)}.")
        return Model(model.name, labels)
    if is_binary:
        return Model(model.name, class_scores=scores)
    if missing := [name for name in classes if name not in by_class]:
        warnings.append(f"The model '{model.name}' has no score column for {listing(missing)}.")
    return Model(model.name, most_probable(scores) if labels is None else labels, None, scores)
