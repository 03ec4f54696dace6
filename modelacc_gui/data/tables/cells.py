"""The columns that play a role, parsed and then cut down to the rows that have them all."""

from functools import reduce
from typing import Any, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from modelacc_gui.data.event_coding import EventCoding
from modelacc_gui.data.labels import Labels, to_labels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.numbers import to_numbers, typed_number
from modelacc_gui.data.roles import ModelColumns, SettledRoles
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.predictions import Lack, LeftOut, Outputs
from modelacc_gui.data.tables.structure import groups_of
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.data.vectors import to_vectors
from modelacc_gui.errors import Caution, InputError, Remedy
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.sample import Sample, group_codes
from modelacc_gui.wording import counted

_MOST_REASONS = 5


class NoUsableRows(InputError):
    """Every row was left out."""


class KnownClasses(Protocol):
    """What rows with no truth take from the labelled ones."""

    @property
    def classes(self) -> tuple[str, ...]: ...

    @property
    def positive(self) -> str | None: ...


class RoleCells:
    def __init__(self, table: Table, roles: SettledRoles, like: KnownClasses | None = None) -> None:
        self.like = like
        """For rows that have no truth: the labelled ones, whose classes they share."""
        self.table = table
        self.roles = roles
        self.numbers: dict[str, Floats] = {}
        self.labels: dict[str, Labels] = {}
        self.vectors: dict[str, list[Floats]] = {}
        self.left_out: list[LeftOut] = []
        self.warnings: list[str | Caution] = []
        self.rows: Ints | None = None
        """Those that are kept; None while they all are."""
        self._usable = np.ones(len(table), bool)

    def leave_out_missing(self, rows: Bools, name: str, what: str = "missing") -> None:
        lacks: Lack = "output"
        if name in self.roles.truth_columns:
            lacks = "truth" if what == "missing" else "other"
        elif name in (self.roles.weight, self.roles.count):
            lacks = "other"
        self.leave_out(rows, f"'{name}' is {what}", lacks)

    def leave_out(self, rows: Bools, reason: str, lacks: Lack = "other") -> None:
        if rows.any() and len(newly := np.flatnonzero(rows & self._usable)):
            self.left_out.append(LeftOut(reason=reason, rows=newly, lacks=lacks))
            self._usable[newly] = False

    def read_labels(self, name: str) -> None:
        labels = to_labels(self.table.column(name))
        check_limit("classes", len(labels.names), f"The column '{name}'")
        if name != self.roles.truth and self.roles.label_map:
            renames = dict(self.roles.label_map)
            labels = labels.renamed(lambda label: renames.get(label, label))
        if name == self.roles.truth or not self.roles.blank_is_wrong:
            self.leave_out_missing(labels.codes < 0, name)
        for label in self.roles.ignored if name == self.roles.truth else ():
            if label in labels.names:
                self.leave_out(labels.codes == labels.names.index(label), f"'{name}' is {label}")
        self.labels[name] = labels

    def read_numbers(self, name: str, must_be_finite: bool = False) -> None:
        values = self.numbers[name] = to_numbers(self.table, name)
        self.leave_out_missing(np.isnan(values), name)
        if must_be_finite:
            self.leave_out_missing(np.isinf(values), name, "infinite")
        for label in self.roles.ignored if name == self.roles.truth else ():
            self.leave_out(values == typed_number(label), f"'{name}' is {label}")

    def read_positions(self, model: ModelColumns) -> None:
        if len(model.by_position) > 1:
            columns = [to_numbers(self.table, name) for name in model.by_position]
        else:
            columns = to_vectors(self.table, model.by_position[0])
        self.vectors[model.name] = columns
        self.leave_out_missing(reduce(np.logical_or, map(np.isnan, columns)), model.name)

    def _read_weight(self, name: str) -> None:
        self.read_numbers(name)
        values = self.numbers[name]
        is_impossible = (values < 0) | np.isinf(values)
        if is_impossible.any():
            problem = "cannot be a weight: it is negative or infinite."
            raise self.table.fault(int(is_impossible.argmax()), name, problem)
        if name == self.roles.count:
            is_fraction = np.floor(values) < values
            if is_fraction.any():
                remedy = Remedy("For fractions, use {weight}.")
                raise self.table.fault(
                    int(is_fraction.argmax()), name, "is not a whole count.", remedy
                )
            self.leave_out(values == 0, f"'{name}' is zero")
        elif not values[self._usable].any():
            raise InputError(f"No usable row has any weight in '{name}'.")

    def finish(self) -> Sample:
        """Read the weights and groups, and drop the rows that were left out."""
        roles = self.roles
        for name in filter(None, (roles.weight, roles.count)):
            self._read_weight(name)
        if self.left_out:
            self._keep(np.flatnonzero(self._usable).astype(np.int32))
        counts = self.numbers.get(roles.count)
        groups = None
        if roles.group:
            groups = group_codes(groups_of(self.table, roles.group, self.rows), counts)
        return Sample(
            size=len(self.table) if self.rows is None else len(self.rows),
            rows=self.rows,
            counts=counts,
            importance=self.numbers.get(roles.weight),
            groups=groups,
        )

    def _keep(self, rows: Ints) -> None:
        reasons = [f"{group.reason} in {len(group.rows):,}" for group in self.left_out]
        unit = TRAITS[self.roles.task].unit
        if not len(rows):
            raise NoUsableRows(f"No {unit} is usable: {'; '.join(reasons)}.")
        dropped = counted(len(self.table) - len(rows), unit)
        self.warnings.append(
            f"Left out {dropped} of {len(self.table):,}: {'; '.join(reasons[:_MOST_REASONS])}."
        )
        self.rows = rows
        self.numbers = {name: values[rows] for name, values in self.numbers.items()}
        self.labels = {
            name: Labels(each.codes[rows], each.names) for name, each in self.labels.items()
        }
        self.vectors = {
            name: [each[rows] for each in columns] for name, columns in self.vectors.items()
        }


class Outcomes(Struct, frozen=True, eq=False):
    """What the cells of one kind of truth come to."""

    truth: NDArray[Any] | None
    models: list[Outputs]
    sample: Sample
    classes: tuple[str, ...] = ()
    positive: str | None = None
    coding: EventCoding | None = None
