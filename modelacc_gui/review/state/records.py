"""The values that settings and notes are made of. These are saved as they are: rename nothing."""

import math
from collections.abc import Hashable
from typing import Literal

from msgspec import Struct

from modelacc_gui.data.tables.predictions import Scale

SelectionKind = Literal[
    "all", "tp", "fp", "fn", "tn", "wrong", "right", "cell", "fixed", "broken", "region", "noted",
    "left-out", "worst", "unsure", "disagree", "all-wrong", "suspect", "between", "only-a",
    "only-b",
]  # fmt: skip


class ThresholdChoice(Struct, frozen=True, omit_defaults=True):
    """One model's threshold. A goal alone is solved; beside a threshold, it is only checked."""

    model: str
    positive: str
    threshold: float | Literal["inf", "-inf"] | None = None
    goal: str | None = None
    assured: bool = False
    """Whether the goal must hold on new rows too."""

    @classmethod
    def at(
        cls, model: str, positive: str, threshold: float, goal: str | None = None
    ) -> "ThresholdChoice":
        if math.isinf(threshold):  # JSON has no infinity.
            return cls(model, positive, "inf" if threshold > 0 else "-inf", goal)
        return cls(model, positive, float(threshold), goal)


class ScoreReading(Struct, frozen=True, omit_defaults=True):
    """How to read one model's scores. Its thresholds mean nothing without this."""

    scale: Scale | None = None
    """None is "probability" if they all lie in 0 to 1, and otherwise "plain"."""
    is_reversed: bool = False


class Condition(Struct, frozen=True, omit_defaults=True):
    """The rows whose cell is one of `values` ("" for empty), or else has low <= cell < high."""

    column: str
    values: tuple[str, ...] | None = None
    low: float | None = None
    high: float | None = None
    is_date: bool = False
    """If so, `low` and `high` are days since 1970."""
    negated: bool = False
    without_low: bool = False
    with_high: bool = False


class Selection(Struct, frozen=True, omit_defaults=True):
    """Which rows the table shows. Unlike a filter, it changes no figure."""

    kind: SelectionKind
    classes: tuple[str, str] | None = None
    """For a cell: the truth and the prediction."""
    axes: tuple[str, str] | None = None
    """For a region: "actual", "predicted", "residual", or "column:" and a name."""
    box: tuple[float, float, float, float] | None = None
    scores: tuple[float | None, float | None] | None = None
    """For "between": low <= score < high."""


class PinnedPoint(Struct, frozen=True):
    """A pinned operating point."""

    cut: ThresholdChoice
    reading: ScoreReading = ScoreReading()


class RowNote(Struct, frozen=True):
    """A note or a checked label on one row.

    It holds no cell but the row's id, truth and outputs, so that a review is safe to mail.
    """

    row: int | None
    """Its position in the table, or None while it cannot be found for certain."""
    note: str
    id: str | None = None
    """The row's id, if ids mean more than the row's position."""
    cells: dict[str, str] = {}
    """The id, truth and outputs as they were written."""
    other_columns: tuple[str, ...] = ()
    digest: str = ""
    """Of the row's cells in the other columns, all together."""
    change: str = ""
    """How the row now differs from the one that the note was written on."""
    label: str | None = None
    """What the reviewer found the row's class to be, whether or not the file agrees."""
    is_outdated: bool = False
    """Whether the row has changed so that the checked label may be about another outcome."""

    @property
    def anchor(self) -> Hashable:
        """What it is attached to, which stays the same when the data changes."""
        return self.id, tuple(self.cells.items()), self.digest

    @property
    def text(self) -> str:
        parts = [self.note]
        if self.label is not None and self.is_outdated:
            parts.insert(0, f"Checked as '{self.label}' on earlier data, so that does not count.")
        elif self.label is not None:
            parts.insert(0, f"Checked: it is '{self.label}'.")
        if self.change:
            parts.append(f"(The row has changed: {self.change}.)")
        return " ".join(filter(None, parts))
