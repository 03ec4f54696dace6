"""Which column plays which part, in each of the four kinds of table. Saved as they are."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from modelacc_gui.data.table import Source

Task = Literal["binary", "multiclass", "regression"]
Loss = Literal["squared", "zero-one"]


class ModelColumns(Struct, frozen=True, omit_defaults=True):
    name: str
    prediction: str | None = None
    """Labels, or numbers for regression."""
    score: str | None = None
    score_is_of_prediction: bool = False
    class_scores: tuple[tuple[str, str], ...] = ()
    """Pairs of a class and its column."""

    @property
    def columns(self) -> list[str]:
        named = [self.prediction, self.score, *(column for _, column in self.class_scores)]
        return [column for column in named if column is not None]


class Roles(Struct, frozen=True, omit_defaults=True, tag="predictions"):
    """A table of predictions. None means "guess it"; an empty name means "there is none"."""

    truth: str | None = None
    task: Task | None = None
    models: tuple[ModelColumns, ...] = ()
    positive: str | None = None
    weight: str | None = None
    count: str | None = None
    id: str | None = None
    fold: str | None = None
    model_column: str | None = None

    @property
    def columns(self) -> list[str]:
        named = [self.truth, self.weight, self.count, self.id, self.fold, self.model_column]
        return [*filter(None, named), *(c for model in self.models for c in model.columns)]


class FoldRoles(Struct, frozen=True, omit_defaults=True, tag="folds"):
    """Scores by complexity, with one row or one column for each fold."""

    complexity: str | None = None
    values: tuple[str, ...] = ()
    fold: str | None = None
    larger_is_simpler: bool | None = None
    higher_is_better: bool | None = None


class DatasetRoles(Struct, frozen=True, omit_defaults=True, tag="datasets"):
    """Scores of models on datasets: a column for each model, or one value and a model column."""

    dataset: str | None = None
    values: tuple[str, ...] = ()
    model_column: str | None = None
    higher_is_better: bool | None = None


class RoundRoles(Struct, frozen=True, omit_defaults=True, tag="rounds"):
    """Repeated predictions, with one row or one column for each round."""

    truth: str | None = None
    predictions: tuple[str, ...] = ()
    round: str | None = None
    id: str | None = None
    true_value: str | None = None
    complexity: str | None = None
    loss: Loss | None = None


AnyRoles = Roles | FoldRoles | DatasetRoles | RoundRoles


class Join(Struct, frozen=True, omit_defaults=True):
    source: Source
    on: str | None = None
    """None matches the rows by their order."""


class Input(Struct, frozen=True, omit_defaults=True):
    """All that is needed to read one table again in the same way."""

    source: Source
    roles: AnyRoles | None = None
    joins: tuple[Join, ...] = ()

    @property
    def sources(self) -> list[Source]:
        return [self.source, *(join.source for join in self.joins)]


@dataclass(frozen=True)
class Guess:
    roles: AnyRoles
    doubt: str = ""
    """Empty when the guess is safe to use; otherwise the candidates and the flag that decides."""
    notes: tuple[str, ...] = ()


WHAT_IS_NEEDED = (
    "Bias and variance need the same test points predicted several times, by models trained on "
    "different training sets: columns for the round, the point's id, the truth and the "
    "prediction, or one column for each round. An ordinary predictions file holds a single round."
)
