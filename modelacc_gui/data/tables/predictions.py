"""A table of predictions as read-only arrays, ready for the metrics."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl
from msgspec import Struct
from numpy.typing import NDArray

from modelacc_gui.data.event_coding import EventCoding
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.numbers import looks_numeric
from modelacc_gui.data.one_hot import sources_of
from modelacc_gui.data.roles import Input, Roles, SettledRoles, roles_of
from modelacc_gui.data.splits import Split
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.grade_books import ItemGrades, QueryLists
from modelacc_gui.data.traits import TRAITS, TaskName, Traits
from modelacc_gui.errors import Caution, Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, taken
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.records import replace

Scale = Literal["probability", "plain", "logit", "margin", "percent"]
"""What a model's scores are. With "margin", a class's score is its lead over the other class's."""
Lack = Literal["truth", "output", "other"]
NO_ANSWER = "(no answer)"
"""The class that a blank prediction names, where that counts as wrong."""


class Outputs(Struct, frozen=True, eq=False, dict=True):
    """What one model says of each row."""

    name: str
    labels: Ints | None = None
    values: Floats | None = None
    """Predicted quantities, or scores for whichever class is positive."""
    class_scores: tuple[Floats | None, ...] = ()
    """In the order of the classes, with None for a class that has no column."""
    confidence: Floats | None = None
    """In the predicted label, where there is no score for each class."""
    quantiles: tuple[tuple[float, Floats], ...] = ()
    scale: Scale | None = None
    """Where the file shows it, as of class scores that mean something only against each other."""
    is_reversed: bool = False
    """Whether the column's role makes a lower value the higher risk, as a predicted time's does."""
    grades: ItemGrades | None = None
    lists: QueryLists | None = None
    """This and `grades` are of all the table's rows, whichever of them are taken."""

    @property
    def score_columns(self) -> list[Floats]:
        return [column for column in (self.values, *self.class_scores) if column is not None]

    @cached_property
    def are_probabilities(self) -> bool:
        return all(column.min() >= 0 and column.max() <= 1 for column in self.score_columns)

    @property
    def has_scores(self) -> bool:
        return self.values is not None or bool(self.class_scores)

    @property
    def arrays(self) -> list[NDArray[Any]]:
        own = (self.labels, self.values, self.confidence, *self.class_scores)
        return [array for array in own if array is not None]

    def take(self, rows: Ints) -> "Outputs":
        return replace(
            self,
            labels=taken(self.labels, rows),
            values=taken(self.values, rows),
            class_scores=tuple(taken(scores, rows) for scores in self.class_scores),
            confidence=taken(self.confidence, rows),
            quantiles=tuple((share, values[rows]) for share, values in self.quantiles),
        )


class LeftOut(Struct, frozen=True, eq=False):
    reason: str
    rows: Ints
    """Positions in the table."""
    lacks: Lack = "other"


class Truth(Struct, frozen=True, eq=False):
    columns: tuple[str, ...]
    values: NDArray[Any]
    """For each row in use: a class's code, a quantity, or a yes or no for each label."""
    labelled: Bools
    """Which rows of the whole table have a truth, whether or not they are in use."""
    coding: EventCoding | None = None
    """Of an event. The values then say whether it came by the horizon of the sample's censoring."""


class Predictions(Struct, frozen=True, eq=False, dict=True, weakref=True):
    input: Input
    """As the user would give it again."""
    as_read: Table
    table: Table
    roles: SettledRoles
    """The roles in `table`, which differ from those of `input` once long form is made wide."""
    task: TaskName
    classes: tuple[str, ...]
    positive: str | None
    truth: Truth | None
    models: tuple[Outputs, ...]
    sample: Sample
    left_out: tuple[LeftOut, ...] = ()
    warnings: tuple[Caution, ...] = ()
    split: Split | None = None
    unused: tuple[str, ...] = ()
    """Columns that look like a model's output, and have no role."""
    new_rows: "Predictions | None" = None
    """Those of a newer file that has no truth yet. Every measured figure is still about these."""
    with_abstentions: "Predictions | None" = None
    """These and the rows left out for an indeterminate result, whose label there is -1."""

    def __len__(self) -> int:
        return self.sample.size

    @property
    def traits(self) -> Traits:
        return TRAITS[self.task]

    @property
    def stated_truth(self) -> tuple[str, ...]:
        """The file's own columns, which a table with one row for each query no longer has."""
        stated = self.input.roles
        if self.traits.has_depth and isinstance(stated, Roles):
            return stated.truth_columns
        return self.roles.truth_columns

    @property
    def has_outcomes(self) -> bool:
        """Whether it is known how well the models did on these rows."""
        return self.truth is not None or self.traits.has_grades

    @property
    def actual(self) -> NDArray[Any]:
        if self.truth is None:
            raise Unavailable("No row has its truth yet.")
        return self.truth.values

    @property
    def coding(self) -> EventCoding | None:
        return None if self.truth is None else self.truth.coding

    @property
    def codes(self) -> Ints:
        """The truth of a classification task."""
        return np.asarray(self.actual, np.int16)

    @property
    def quantities(self) -> Floats:
        """The truth of a regression task."""
        return np.asarray(self.actual, np.float64)

    @property
    def rows(self) -> Ints | None:
        """Where each row is in the table; None when they are all there."""
        return self.sample.rows

    @property
    def table_rows(self) -> Ints:
        return np.arange(len(self)) if self.rows is None else self.rows

    @property
    def sample_of_these_series(self) -> Sample:
        """The sample for a claim about the series at hand, and not about other series."""
        if self.roles.series and self.roles.group in ("", self.roles.series):
            return self.sample.by_time_alone()
        return self.sample

    @property
    def dropped(self) -> int:
        return sum(len(group.rows) for group in self.left_out)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(model.name for model in self.models)

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The columns that describe a row, and so can make segments."""
        described = [role for role, about in roles_of(SettledRoles).items() if about.describes_rows]
        describing = {name for role in described for name in self.roles.columns_of(role)}
        taken = set(self.roles.columns) - describing
        taken.update(sources_of(self.table, self.roles.truth))
        return tuple(name for name in self.table.columns if name not in taken)

    def model(self, name: str) -> Outputs:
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
        part = replace(
            self,
            truth=self.truth and replace(self.truth, values=self.truth.values[rows]),
            models=tuple(model.take(rows) for model in self.models),
            sample=self.sample.take(rows),
            split=self.split and replace(self.split, codes=self.split.codes[rows]),
        )
        censoring = self.sample.censoring
        return part if censoring is None else part.under(censoring.take(rows))

    def under(self, censoring: Censoring) -> "Predictions":
        """The rows as a yes or no at a horizon, weighted to make up for the censored ones."""
        assert self.truth is not None
        return replace(
            self,
            truth=replace(self.truth, values=censoring.has_event.astype(np.int16)),
            sample=replace(self.sample, importance=censoring.row_weights, censoring=censoring),
        )

    def without_answers(self, sample: Sample, split: Split | None = None) -> "Predictions":
        """Any rows of the table, to be filtered or grouped, with no truth and no models."""
        return replace(self, truth=None, models=(), sample=sample, split=split, left_out=())

    def lacking(self, what: Lack) -> Ints:
        """Where in the table the rows are that were left out for want of it."""
        groups = [group.rows for group in self.left_out if group.lacks == what]
        return np.sort(np.concatenate([np.empty(0, np.int32), *groups]))

    @property
    def ignored_codes(self) -> tuple[int, ...]:
        """The classes whose true rows were left out, but which a model still predicts."""
        ignored = (*self.roles.ignored, NO_ANSWER)
        return tuple(code for code, name in enumerate(self.classes) if name in ignored)

    def rest_of(self, positive: str) -> str:
        """The name of everything that is not this class."""
        others = [name for name in self.classes if name != positive]
        return others[0] if len(others) == 1 and self.traits.has_one_label else f"not {positive}"

    @property
    def work(self) -> int:
        """How many answers there are to judge."""
        answers_per_row = len(self.classes) if self.traits.has_label_sets else 1
        return len(self) * answers_per_row * len(self.models)

    def class_title(self, label: str) -> str:
        """A class as a sentence names it. A bare 1 or yes says nothing without its column."""
        is_bare = polarity(label) is not None and len(label) < len("positive")
        return f"{self.roles.truth} = {label}" if is_bare or looks_numeric(label) else label

    def place_of(self, table_row: int) -> int | None:
        """Where a row of the table is among these, if it is."""
        if not 0 <= table_row < len(self.table):
            return None
        if self.rows is None:
            return table_row
        place = int(self.rows.searchsorted(self.rows.dtype.type(table_row)))
        return place if place < len(self) and self.rows[place] == table_row else None

    def table_row(self, place: int) -> int:
        return place if self.rows is None else int(self.rows[place])


def holds_class(labels: NDArray[Any], code: int) -> Bools:
    """Labels are a code for each row, or a row of yes and no for each."""
    return np.asarray(labels == code if labels.ndim == 1 else np.ascontiguousarray(labels[:, code]))
