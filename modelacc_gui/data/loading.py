"""From an input to validated data: read, join, recognise the kind of table, guess, build."""

from collections.abc import Sequence

from msgspec.structs import replace

from modelacc_gui.data import conventions as names
from modelacc_gui.data.conventions import SPLIT_COLUMN
from modelacc_gui.data.guess.models import Output
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.guess.round_roles import guess_rounds, round_columns
from modelacc_gui.data.guess.score_roles import guess_datasets, guess_folds
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.read.join import joined, joined_names
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import (
    AnyRoles,
    DatasetRoles,
    FoldRoles,
    Guess,
    Input,
    Join,
    Roles,
    RoundRoles,
)
from modelacc_gui.data.table import Source, Table, name_key, unique_names
from modelacc_gui.data.tables.build import build_predictions
from modelacc_gui.data.tables.datasets import DatasetScores, build_datasets
from modelacc_gui.data.tables.folds import FoldScores, build_folds
from modelacc_gui.data.tables.long_form import renamed_model
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.tables.rounds import Rounds, build_rounds
from modelacc_gui.errors import InputError, Progress, ignore_progress

Data = Predictions | FoldScores | DatasetScores | Rounds


class NeedsChoice(InputError):
    """The table was read, but only the user can say what its columns are."""

    def __init__(self, message: str, table: Table, best: Input, is_fault: bool = False) -> None:
        super().__init__(message)
        self.table, self.best = table, best
        self.is_fault = is_fault
        """Whether the guess was confident, and the cells then proved unusable."""


def read_input(wanted: Input, progress: Progress = ignore_progress) -> tuple[Table, Input]:
    """The joined table, and the input with the fingerprints of what was read."""
    table, joins = read_table(wanted.source, progress), []
    truth = wanted.roles.truth if isinstance(wanted.roles, Roles) else None
    for join in wanted.joins:
        other = read_table(join.source, progress)
        table = joined(table, other, join.on, truth)
        joins.append(Join(other.source, join.on))
    return table, Input(table.source, wanted.roles, tuple(joins))


def recognise(table: Table) -> AnyRoles:
    """Blank roles of the kind that this table seems to be."""
    columns = Columns(table)
    has_truth = bool(columns.best(names.TRUTH))
    has_output = any(
        names.says(n, names.PREDICTION_WORDS | names.PROBABILITY_WORDS) for n in columns
    )
    if has_truth:
        ids, wide = columns.best(names.ID[:2]), round_columns(columns)
        if columns.first(names.ROUND) and ids and not columns[ids[0]].is_distinct:
            return RoundRoles()
        is_wide = len(wide) > 2 and names.named(wide[0], rf".*\b({names.ROUND_WORDS})\b.*")
        return RoundRoles() if is_wide else Roles()
    if sum(bool(SPLIT_COLUMN.fullmatch(name)) for name in columns) > 1:
        return FoldRoles()
    if has_output:
        return Roles()
    if columns.first(names.DATASET):
        return DatasetRoles()
    if columns.first(names.FOLD) and any(names.higher_is_better(n) is not None for n in columns):
        return FoldRoles()
    first, *rest = columns.values()
    is_named_rows = not first.is_numeric and first.is_distinct and len(table) <= 1_000
    is_scores = len(rest) > 1 and all(column.is_fractional for column in rest)
    is_scores = is_scores and not any(names.is_model_name(column.name) for column in rest)
    return DatasetRoles() if is_named_rows and is_scores else Roles()


def guess(table: Table, given: AnyRoles, outputs: Sequence[Output] = ()) -> Guess:
    match given:
        case FoldRoles():
            return guess_folds(table, given)
        case DatasetRoles():
            return guess_datasets(table, given)
        case RoundRoles():
            return guess_rounds(table, given)
    return guess_roles(table, given, outputs)


def _tells_of_a_model(name: str) -> bool:
    return names.is_model_name(name) or names.named(name, names.ALGORITHM)


def interpret(
    table: Table,
    wanted: Input,
    outputs: Sequence[Output] = (),
    progress: Progress = ignore_progress,
) -> Data:
    guessed = guess(table, wanted.roles or recognise(table), outputs)
    roles, origin = guessed.roles, replace(wanted, roles=guessed.roles)
    if wanted.joins and isinstance(roles, Roles) and not getattr(wanted.roles, "truth", None):
        told = (n for m in roles.models for n in m.columns)
        if not guessed.doubt and not outputs and not any(map(_tells_of_a_model, told)):
            raise NeedsChoice(
                "Nothing says which of the two files holds the truth. Use --truth.", table, origin
            )
    if guessed.doubt:
        raise NeedsChoice(guessed.doubt, table, origin)
    table = table.noting(*guessed.notes)
    match roles:
        case FoldRoles():
            return build_folds(table, roles, origin)
        case DatasetRoles():
            return build_datasets(table, roles, origin)
        case RoundRoles():
            return build_rounds(table, roles, origin)
    return build_predictions(table, roles, origin, progress)


def load(
    wanted: Input, outputs: Sequence[Output] = (), progress: Progress = ignore_progress
) -> Data:
    return interpret(*read_input(wanted, progress), outputs, progress)


def with_models_of(data: Predictions, source: Source, progress: Progress) -> Input:
    """The input that adds another file's models to these predictions."""
    roles, other = data.input.roles, read_table(source, progress)
    if not isinstance(roles, Roles) or roles.model_column:
        raise InputError("Add the model's rows to the file instead: it is in long form.")
    has_id = roles.id and name_key(roles.id) in map(name_key, other.columns)
    on = roles.id if has_id else None
    renames = joined_names(data.table, other)
    both = joined(data.table, other, on, roles.truth)
    theirs = {new: old for old, new in renames.items() if new in both.columns}
    frame = both.frame.select([both.frame[n] for n in (roles.truth or "", *theirs)]).rename(theirs)
    guessed = guess_roles(Table(frame), Roles(roles.truth, roles.task, positive=roles.positive))
    if guessed.doubt or not isinstance(guessed.roles, Roles):
        raise InputError(f"In {source.name}: {guessed.doubt.partition(' Use --')[0]}")
    found, label = guessed.roles.models, source.name.rpartition(".")[0] or source.name
    wanted = [m.name if m.name not in data.names else f"{m.name} ({label})" for m in found]
    unique = unique_names([*data.names, *wanted])[len(data.names) :]
    added = [renamed_model(model, name, renames) for model, name in zip(found, unique, strict=True)]
    joins = (*data.input.joins, Join(other.source, on))
    return Input(data.input.source, replace(roles, models=(*roles.models, *added)), joins)


def load_predictions(sources: Sequence[Source], progress: Progress) -> tuple[Predictions, ...]:
    """Several files of predictions, each with its own guessed roles."""
    loaded = []
    for source in sources:
        try:
            loaded.append(load(Input(source, Roles()), progress=progress))
        except InputError as error:
            raise InputError(f"In {source.name}: {error}") from None
    return tuple(data for data in loaded if isinstance(data, Predictions))
