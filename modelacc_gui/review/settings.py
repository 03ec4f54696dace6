"""Every choice that a user makes in a review. These are saved as they are: rename nothing."""

import math
from typing import Annotated, Literal

from msgspec import Meta, Struct

Transform = Literal["none", "sigmoid", "reverse"]
Share = Annotated[float, Meta(ge=0, le=1)]
NotNegative = Annotated[float, Meta(ge=0)]
Seed = Annotated[int, Meta(ge=0)]
MOST_ROUNDS = 100_000


class ThresholdChoice(Struct, frozen=True, omit_defaults=True):
    """One model's threshold. A goal alone is solved; beside a threshold, it is only checked."""

    model: str
    positive: str
    threshold: float | Literal["inf", "-inf"] | None = None
    goal: str | None = None

    @classmethod
    def at(
        cls, model: str, positive: str, threshold: float, goal: str | None = None
    ) -> "ThresholdChoice":
        if math.isinf(threshold):  # JSON has no infinity.
            return cls(model, positive, "inf" if threshold > 0 else "-inf", goal)
        return cls(model, positive, float(threshold), goal)


class Condition(Struct, frozen=True, omit_defaults=True):
    """The rows whose cell is one of `values` ("" for empty), or else has low <= cell < high."""

    column: str
    values: tuple[str, ...] | None = None
    low: float | None = None
    high: float | None = None
    is_date: bool = False
    """If so, `low` and `high` are days since 1970."""
    negated: bool = False


class Selection(Struct, frozen=True, omit_defaults=True):
    """Which rows the table shows. Unlike a filter, it changes no figure."""

    kind: Literal[
        "tp", "fp", "fn", "tn", "wrong", "right", "cell", "fixed", "broken", "region", "noted",
        "left-out",
    ]  # fmt: skip
    classes: tuple[str, str] | None = None
    """For a cell: the truth and the prediction."""
    axes: tuple[str, str] | None = None
    """For a region: "actual", "predicted", "residual", or "column:" and a name."""
    box: tuple[float, float, float, float] | None = None


class PinnedPoint(Struct, frozen=True):
    """A pinned operating point."""

    cut: ThresholdChoice
    transform: Transform = "none"


class Settings(Struct, frozen=True, omit_defaults=True):
    """None always means the default for the data."""

    workspace: str | None = None
    model: str | None = None
    positive: str | None = None
    cuts: tuple[ThresholdChoice, ...] = ()
    transforms: dict[str, Transform] = {}
    beta: Annotated[float, Meta(gt=0)] = 1.0
    cost_fp: NotNegative = 1.0
    cost_fn: NotNegative = 1.0
    baseline: PinnedPoint | None = None
    filters: tuple[Condition, ...] = ()
    rounds: Annotated[int, Meta(ge=0, le=MOST_ROUNDS)] | None = None
    seed: Seed = 0

    selection: Selection | None = None
    search: str = ""
    sort_by: str | None = None
    descending: bool = False

    shares: Literal["none", "truth", "prediction", "all"] = "truth"
    truth_on_rows: bool = True
    class_order: Literal["name", "size", "confusion"] = "name"
    mute_diagonal: bool = False
    residuals_against: str | None = None
    bins: Annotated[int, Meta(ge=2, le=100)] = 10
    equal_count_bins: bool = True
    prevalence: Annotated[float, Meta(gt=0, lt=1)] | None = None
    show_lift: bool = False

    model_a: str | None = None
    model_b: str | None = None
    bands: bool = False
    partial_low: Share = 0.0
    partial_high: Share = 0.1
    fold_metric: str | None = None

    segment_by: str | None = None
    segment_also_by: str | None = None
    segment_metric: str | None = None
    find_weak: bool = False
    smallest_segment: Annotated[int, Meta(ge=1)] = 30

    complexities: dict[str, float] = {}
    razor_metric: str | None = None
    margin: NotNegative | None = None
    dataset_column: str | None = None
    dataset_metric: str | None = None
    lunch_family: Literal["all", "one-input", "mostly-constant", "parity", "balanced"] = "one-input"
    lunch_size: Annotated[int, Meta(ge=1, le=7)] = 4

    known_noise: NotNegative | None = None
    round_group: str | None = None
    lab_function: Literal["near-linear", "curved", "wiggly", "file"] = "curved"
    lab_x: str | None = None
    lab_y: str | None = None
    lab_noise: NotNegative = 0.4
    lab_size: Annotated[int, Meta(ge=10, le=300)] = 40
    lab_family: Literal["polynomial", "spline", "neighbours"] = "spline"
    lab_level: Annotated[int, Meta(ge=0)] | None = None
    lab_seed: Seed = 0
    duel_points: Annotated[int, Meta(ge=0, le=10_000)] = 0


class Bookmark(Struct, frozen=True):
    title: str
    note: str
    settings: Settings
    decided: tuple[ThresholdChoice, ...] = ()
    """The thresholds that its goals gave, which it keeps if the data changes."""


class RowNote(Struct, frozen=True):
    row: int | None
    """Its position in the table, or None once it can no longer be found for certain."""
    note: str
    id: str | None = None
    """The row's id, if ids mean more than the row's position."""
    cells: dict[str, str] = {}
    """The row as it was written, by which it is found again, or shown if it is not."""
