"""What each task's rows are like. Code asks for a trait, never for a task by its name or shape."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

TaskName = Literal[
    "binary", "multiclass", "regression", "multilabel", "survival", "graded", "ranking"
]
Trait = Literal[
    "needs_truth", "has_classes", "has_one_label", "has_label_sets", "has_threshold",
    "has_top_label", "has_quantities", "has_row_loss", "has_wrong_rows", "has_follow_up",
    "has_grades", "has_measures", "has_depth",
]  # fmt: skip


class Traits(Struct, frozen=True, kw_only=True):
    unit: Literal["row", "item", "query"] = "row"
    """What one record stands for. Filters and resampling never cut one apart."""
    needs_truth: bool = True
    has_classes: bool = False
    has_one_label: bool = False
    """Each row is of exactly one class."""
    has_label_sets: bool = False
    """Each row has any number of labels, and each label its own threshold."""
    has_threshold: bool = False
    """A model as a whole is judged on the positive class, at one threshold."""
    has_top_label: bool = False
    """A model as a whole is judged on the class that it finds likeliest."""
    has_quantities: bool = False
    has_row_loss: bool = True
    """Each row has an error of its own, so the worst rows and weak segments can be found."""
    has_wrong_rows: bool = False
    """A row is right or wrong, and not only near or far."""
    has_follow_up: bool = False
    """The truth is whether an event came by a horizon, which a censored row leaves unknown."""
    has_grades: bool = False
    """Every figure is the mean of one grade for each unit, which may span several rows."""
    has_measures: bool = False
    """The file holds the grades, under one or more names."""
    has_depth: bool = False
    """A model gives ranked lists, which are judged on their top k."""

    def include(self, needs: Iterable[Trait]) -> bool:
        return all(getattr(self, trait) for trait in needs)


TRAITS: dict[TaskName, Traits] = {
    "binary": Traits(has_classes=True, has_one_label=True, has_threshold=True, has_wrong_rows=True),
    "multiclass": Traits(
        has_classes=True, has_one_label=True, has_top_label=True, has_wrong_rows=True
    ),
    "multilabel": Traits(has_classes=True, has_label_sets=True, has_wrong_rows=True),
    "regression": Traits(has_quantities=True),
    "survival": Traits(
        has_classes=True,
        has_one_label=True,
        has_threshold=True,
        has_wrong_rows=True,
        has_follow_up=True,
    ),
    "graded": Traits(unit="item", needs_truth=False, has_grades=True, has_measures=True),
    "ranking": Traits(unit="query", has_grades=True, has_depth=True),
}
