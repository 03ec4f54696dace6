"""Which column plays which part, in each kind of table. These structs are saved as they are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar, get_type_hints

from msgspec import Struct
from msgspec.structs import asdict

from modelacc_gui.data.conventions import FOLD
from modelacc_gui.data.dates import DateOrder
from modelacc_gui.data.labels import in_order
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.data.traits import TaskName as TaskName
from modelacc_gui.errors import Action, Caution, InputError, Remedy
from modelacc_gui.records import replace, with_fields
from modelacc_gui.wording import listing

Loss = Literal["squared", "zero-one"]
AGAINST_THE_REST = Remedy(
    "Correct the labels, or name one class to set against the rest with {positive}."
)
AS_BINARY = Remedy("For one class against the rest, use {task=binary} with {positive}.")


class ModelColumns(Struct, frozen=True, omit_defaults=True):
    name: str
    prediction: str | None = None
    """Labels, or numbers for regression."""
    score: str | None = None
    score_is_of_prediction: bool = False
    class_scores: tuple[tuple[str, str], ...] = ()
    """Pairs of a class and its column."""
    by_position: tuple[str, ...] = ()
    """Scores with position i for class i: one column of lists, or the columns of an array."""
    quantiles: tuple[tuple[float, str], ...] = ()
    """Rising. The limits of an 80% interval are those at 0.1 and 0.9."""
    grades: tuple[tuple[str, str], ...] = ()
    """Pairs of a measure and its column. The first decides."""
    rank: str | None = None
    """Positions in a ranked list, with 1 for the top."""

    @property
    def columns(self) -> list[str]:
        named = [self.prediction, self.score, *(column for _, column in self.class_scores)]
        named += [column for _, column in self.quantiles if column != self.prediction]
        named += [self.rank, *(column for _, column in self.grades)]
        return [column for column in (*named, *self.by_position) if column is not None]

    def with_columns(self, rename: Callable[[str], str]) -> "ModelColumns":
        return replace(
            self,
            prediction=self.prediction and rename(self.prediction),
            score=self.score and rename(self.score),
            class_scores=tuple((label, rename(column)) for label, column in self.class_scores),
            by_position=tuple(map(rename, self.by_position)),
            quantiles=tuple((level, rename(column)) for level, column in self.quantiles),
            grades=tuple((measure, rename(column)) for measure, column in self.grades),
            rank=self.rank and rename(self.rank),
        )


class Role(Struct, frozen=True):
    """One part that a column can play."""

    title: str
    meaning: str
    """The help of its flag, and its tooltip in the Columns dialog."""
    names: str = ""
    """A pattern for the names by which it is guessed, unless a guesser has a rule of its own."""
    describes_rows: bool = False
    """Whether the column can still make segments."""
    takes_several: bool = False
    """Its field then holds the first column, and `more_columns` the others."""


Name = TypeVar("Name", bound=str | None)
_UNSET: Any = None


class NamedColumns(Struct, Generic[Name], frozen=True, kw_only=True):
    """The table of roles. The guesser, the dialog, the status bar and the flags all read it."""

    truth: Annotated[Name, Role("Truth", "The true class or value.")] = _UNSET
    model_column: Annotated[Name, Role("Model name", "In long form, the model's name.")] = _UNSET
    weight: Annotated[Name, Role("Weight", "Each row's importance; '' for none.")] = _UNSET
    count: Annotated[Name, Role("Count", "How many rows each row stands for; '' for none.")] = (
        _UNSET
    )
    id: Annotated[Name, Role("Id", "What identifies a case.")] = _UNSET
    fold: Annotated[
        Name, Role("Fold", "The cross-validation fold.", names=FOLD, describes_rows=True)
    ] = _UNSET
    split: Annotated[
        Name,
        Role("Split", "Which rows are for training, validation and testing; '' for none."),
    ] = _UNSET
    group: Annotated[
        Name, Role("Group", "Rows that share a value are not independent; '' for none.")
    ] = _UNSET

    confidence: Annotated[
        Name, Role("Confidence", "How sure the model is of its predicted label.")
    ] = _UNSET
    points: Annotated[
        Name,
        Role(
            "Points", "A model's probability as scorecard points; '' for none.", takes_several=True
        ),
    ] = _UNSET

    query: Annotated[Name, Role("Query", "What each ranked list answers.")] = _UNSET
    human: Annotated[Name, Role("People's grade", "People's grades, for some items.")] = _UNSET

    time: Annotated[Name, Role("Time", "Each row's date; '' for none.", describes_rows=True)] = (
        _UNSET
    )
    series: Annotated[
        Name,
        Role(
            "Series",
            "Which series a forecast is of; repeat for a key of several columns.",
            describes_rows=True,
            takes_several=True,
        ),
    ] = _UNSET
    cutoff: Annotated[Name, Role("Cutoff", "When a forecast was made.", describes_rows=True)] = (
        _UNSET
    )
    duration: Annotated[
        Name, Role("Duration", "How long a row was followed, until its event or its censoring.")
    ] = _UNSET
    start: Annotated[Name, Role("Start", "In place of a duration: when follow-up began.")] = _UNSET
    end: Annotated[Name, Role("End", "With a start: when follow-up ended.")] = _UNSET

    def named_columns(self) -> dict[str, Name]:
        return {role: getattr(self, role) for role in roles_of(NamedColumns)}


class PredictionRoles(NamedColumns[Name], frozen=True, kw_only=True):
    models: tuple[ModelColumns, ...] = ()
    positive: str | None = None
    label_map: tuple[tuple[str, str], ...] = ()
    """Predicted labels, each with the class that it stands for."""
    ignored: tuple[str, ...] = ()
    """Rows with these truths are left out."""
    censored: tuple[str, ...] = ()
    """The truths that mean that follow-up ended with no event, where those are not evident."""
    label_truths: tuple[tuple[str, str], ...] = ()
    """Where each label has a truth column: the label and the column. `truth` is the first."""
    dates: DateOrder | None = None
    delimiter: str = ""
    """Between the labels of a set, unless it is written as a list."""
    lower_is_better: tuple[str, ...] = ()
    """Measures, or the models of a ranking, whose lower values are the better ones."""
    blank_is_wrong: bool = False
    """Whether a blank predicted label is a wrong answer, and not a row to leave out."""
    more_columns: tuple[tuple[str, str], ...] = ()
    """Pairs of a role that takes several columns, and one of those after its first."""

    def columns_of(self, role: str) -> tuple[str, ...]:
        first: str | None = getattr(self, role)
        if not first:
            return ()
        return (first, *(name for each, name in self.more_columns if each == role))

    @property
    def truth_columns(self) -> tuple[str, ...]:
        if self.label_truths:
            return tuple(name for _, name in self.label_truths)
        truth: str | None = self.truth
        return (truth,) if truth else ()

    @property
    def output_columns(self) -> list[str]:
        return [name for model in self.models for name in model.columns]

    @property
    def columns(self) -> list[str]:
        named = [name for role in self.named_columns() for name in self.columns_of(role)]
        named += [name for _, name in self.label_truths]
        return named + self.output_columns


class SettledRoles(PredictionRoles[str], frozen=True, kw_only=True):
    """The roles that predictions were read with. An empty name means that there is none."""

    task: TaskName


class Roles(
    PredictionRoles[str | None], frozen=True, kw_only=True, omit_defaults=True, tag="predictions"
):
    """The roles that are asked for. None means "guess it", and an empty name "there is none"."""

    task: TaskName | None = None

    @property
    def has_grades(self) -> bool:
        return self.task is not None and TRAITS[self.task].has_grades

    def settled(self) -> SettledRoles:
        if not self.models or not self.task or (TRAITS[self.task].needs_truth and not self.truth):
            raise InputError("Choose the truth and at least one model's column.")
        return SettledRoles(**asdict(self.with_nothing_to_guess()))

    def with_nothing_to_guess(self) -> "Roles":
        unset = [role for role, name in self.named_columns().items() if name is None]
        return with_fields(self, dict.fromkeys(unset, ""))


_TRAIN_VALUE = Role("Training score", "The score on the training rows; '' for none.")


class CurveRoles(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="curves"):
    """Scores by training size or by epoch."""

    size: Annotated[str | None, Role("Size", "The number of training rows, or the epoch.")] = None
    values: tuple[str, ...] = ()
    train_value: Annotated[str | None, _TRAIN_VALUE] = None
    fold: Annotated[str | None, Role("Fold", "The cross-validation fold.")] = None
    higher_is_better: bool | None = None
    run: tuple[tuple[str, str], ...] = ()
    """In a table of several curves: columns, each with its value in the rows that are taken."""


class FoldRoles(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="folds"):
    """The candidates of a search, with one row or one column for each fold, or only a mean."""

    complexity: str | None = None
    """The first parameter."""
    more_parameters: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    train_value: Annotated[str | None, _TRAIN_VALUE] = None
    fold: Annotated[str | None, Role("Fold", "The cross-validation fold.")] = None
    larger_is_simpler: bool | None = None
    """For every parameter. None leaves each to its name."""
    higher_is_better: bool | None = None

    @property
    def parameters(self) -> tuple[str, ...]:
        return (self.complexity, *self.more_parameters) if self.complexity else ()

    def with_parameters(self, names: Sequence[str]) -> "FoldRoles":
        return replace(self, complexity=next(iter(names), None), more_parameters=tuple(names[1:]))


class DatasetRoles(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="datasets"):
    """Scores of models on datasets: a column for each model, or one value and a model column."""

    dataset: Annotated[str | None, Role("Dataset", "The dataset's name.")] = None
    values: tuple[str, ...] = ()
    model_column: Annotated[str | None, Role("Model name", "In long form, the model's name.")] = (
        None
    )
    higher_is_better: bool | None = None


class RoundRoles(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="rounds"):
    """Repeated predictions, with one row or one column for each round."""

    truth: Annotated[str | None, Role("Truth", "The true class or value.")] = None
    predictions: tuple[str, ...] = ()
    round: Annotated[str | None, Role("Round", "Which training set the model had.")] = None
    id: Annotated[str | None, Role("Id", "What identifies a case.")] = None
    true_value: Annotated[
        str | None, Role("True function", "The true function, without noise.")
    ] = None
    complexity: Annotated[str | None, Role("Complexity", "The model's complexity or name.")] = None
    loss: Loss | None = None


class NumberRoles(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="numbers"):
    """Any table, for the Lab to fit one of its columns from another."""

    columns: tuple[str, ...] = ()


@cache
def roles_of(kind: type) -> dict[str, Role]:
    """The roles that one column can play in a kind of table, by the names of their fields."""
    hints = get_type_hints(kind, include_extras=True)
    return {
        name: note
        for name, hint in hints.items()
        for note in getattr(hint, "__metadata__", ())
        if isinstance(note, Role)
    }


SEVERAL = tuple(role for role, about in roles_of(NamedColumns).items() if about.takes_several)


def as_fields(several: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """The fields that hold the columns of roles that take several."""
    kept = {role: list(dict.fromkeys(filter(None, names))) for role, names in several.items()}
    firsts = {role: next(iter(names), "") for role, names in kept.items()}
    more = tuple((role, name) for role, names in kept.items() for name in names[1:])
    return {**firsts, "more_columns": more}


AnyRoles = Roles | FoldRoles | CurveRoles | DatasetRoles | RoundRoles | NumberRoles


class Output(NamedTuple):
    """A column that the user named as a model's output."""

    kind: Literal["score", "prediction", "grade", "rank"]
    name: str


class Join(Struct, frozen=True, omit_defaults=True):
    source: Source
    on: str | None = None
    """None matches the rows by their order."""


class Input(Struct, frozen=True, omit_defaults=True):
    """All that is needed to read one table again in the same way."""

    source: Source
    roles: AnyRoles | None = None
    joins: tuple[Join, ...] = ()
    beside: tuple[Source, ...] = ()
    """Further models' grades or ranked lists, which go under the rows of `source`."""
    earlier: "Input | None" = None
    """The files that a review was made on. They are read only if these have no truth."""

    @property
    def own_sources(self) -> list[Source]:
        return [self.source, *self.beside, *(join.source for join in self.joins)]

    @property
    def sources(self) -> list[Source]:
        if self.earlier is None:
            return self.own_sources
        return [*self.own_sources, *self.earlier.sources]

    def with_sources(self, move: Callable[[Source], Source]) -> "Input":
        return replace(
            self,
            source=move(self.source),
            beside=tuple(map(move, self.beside)),
            joins=tuple(replace(join, source=move(join.source)) for join in self.joins),
            earlier=self.earlier and self.earlier.with_sources(move),
        )


UNNAMED_MODEL = "model"
WHAT_IS_NEEDED = (
    "Bias and variance need the same test points predicted several times, by models trained on "
    "different training sets: columns for the round, the point's id, the truth and the "
    "prediction, or one column for each round. An ordinary predictions file holds a single round."
)
SomeRoles = TypeVar("SomeRoles", bound=AnyRoles, covariant=True)


class Choice(Struct, frozen=True, kw_only=True):
    """One of several readings that the evidence cannot part."""

    title: str
    roles: AnyRoles


class Guess(Struct, Generic[SomeRoles], frozen=True):
    roles: SomeRoles
    doubt: Caution | None = None
    """Why the guess is not safe to use: the candidates, and the flag that decides."""
    notes: tuple[Caution, ...] = ()
    unused: tuple[str, ...] = ()
    """Columns that look like a model's output, and were given no role."""
    choices: tuple[Choice, ...] = ()


class Recast(Action, frozen=True):
    """Give the columns of the open predictions these roles."""

    roles: Roles
    added: tuple[str, ...] = ()
    """Columns to add as models."""


class Reread(Action, frozen=True):
    """Read an open table of scores again, with other roles."""

    table: Table
    wanted: Input


def unknown_labels(column: str, labels: Iterable[str], classes: Iterable[str]) -> Caution:
    return Caution(
        f"'{column}' holds {listing(in_order(labels), 4)}, none of which is among the "
        f"truth's classes {listing(in_order(classes), 4)}.",
        Remedy("For scores, use {score}. For other words, use {map=FROM=TO}."),
    )
