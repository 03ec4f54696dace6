"""A table of predictions as read-only arrays, ready for the metrics."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modelacc_gui.data.roles import Input, Roles, TaskName, roles_of
from modelacc_gui.data.splits import Split
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.metrics.sample import Sample


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    labels: Ints | None = None
    values: Floats | None = None
    """Predicted quantities, or scores for whichever class is positive."""
    class_scores: tuple[Floats | None, ...] = ()
    """In the order of the classes, with None for a class that has no column."""

    @property
    def has_scores(self) -> bool:
        return self.values is not None or bool(self.class_scores)

    def take(self, rows: Ints) -> "Model":
        return Model(
            self.name,
            None if self.labels is None else self.labels[rows],
            None if self.values is None else self.values[rows],
            tuple(None if scores is None else scores[rows] for scores in self.class_scores),
        )


@dataclass(frozen=True, eq=False)
class LeftOut:
    reason: str
    rows: Ints
    """Positions in the table."""


@dataclass(frozen=True, eq=False)
class Predictions:
    input: Input
    """As the user would give it again."""
    as_read: Table
    table: Table
    roles: Roles
    """The roles in `table`, which differ from those of `input` once long form is made wide."""
    task: TaskName
    classes: tuple[str, ...]
    positive: str | None
    truth: NDArray[np.int16] | Floats
    models: tuple[Model, ...]
    sample: Sample
    left_out: tuple[LeftOut, ...] = ()
    warnings: tuple[Caution, ...] = ()
    split: Split | None = None

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def codes(self) -> Ints:
        """The truth of a classification task."""
        return np.asarray(self.truth, np.int16)

    @property
    def quantities(self) -> Floats:
        """The truth of a regression task."""
        return np.asarray(self.truth, np.float64)

    @property
    def rows(self) -> Ints | None:
        """Where each row is in the table; None when they are all there."""
        return self.sample.rows

    @property
    def table_rows(self) -> Ints:
        return np.arange(len(self)) if self.rows is None else self.rows

    @property
    def dropped(self) -> int:
        return sum(len(group.rows) for group in self.left_out)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(model.name for model in self.models)

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The columns that describe a row, and so can make segments."""
        described = [role for role, about in roles_of(Roles).items() if about.describes_rows]
        taken = set(self.roles.columns) - {getattr(self.roles, role) for role in described}
        return tuple(name for name in self.table.columns if name not in taken)

    def model(self, name: str) -> Model:
        return self.models[self.names.index(name)]

    def labels_of(self, name: str) -> Ints:
        """The predicted classes of a multiclass model."""
        return np.asarray(self.model(name).labels)

    def values_of(self, name: str) -> Floats:
        """The predicted quantities of a regression model."""
        return np.asarray(self.model(name).values)

    def column(self, name: str) -> pl.Series:
        column = self.table.column(name)
        return column if self.rows is None else column.gather(self.rows)

    def take(self, rows: Ints) -> "Predictions":
        return replace(
            self,
            truth=self.truth[rows],
            models=tuple(model.take(rows) for model in self.models),
            sample=self.sample.take(rows),
            split=self.split and replace(self.split, codes=self.split.codes[rows]),
        )

    def rest_of(self, positive: str) -> str:
        """The name of everything that is not this class."""
        others = [name for name in self.classes if name != positive]
        return others[0] if len(others) == 1 else f"not {positive}"
