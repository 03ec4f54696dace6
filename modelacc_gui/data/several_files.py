"""Several files at once: further models of the same items, or one file for each dataset."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.guess.unit_roles import guess_by_unit
from modelacc_gui.data.kinds import Data
from modelacc_gui.data.loading import interpret, load, with_joins
from modelacc_gui.data.read.beside import MODEL, datasets_of, stacked, with_judgements
from modelacc_gui.data.read.join import evident_key, joined, joined_names
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import Input, Join, ModelColumns, Output, Roles
from modelacc_gui.data.table import Source, Table, name_key, names_beside
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError, Progress
from modelacc_gui.records import replace


def _named_by_file(models: tuple[ModelColumns, ...], source: Source) -> tuple[ModelColumns, ...]:
    """A lone model that is called only "score" or the like takes its file's name."""
    if len(models) > 1 or names.stem(models[0].name):
        return models
    return (replace(models[0], name=source.stem),)


def load_beside(
    wanted: Input, others: Sequence[Source], outputs: Sequence[Output], progress: Progress
) -> Data:
    """Several files as several models of the same items."""
    table = read_table(wanted.source, progress)
    given = wanted.roles if isinstance(wanted.roles, Roles) else Roles()
    wanted = replace(wanted, roles=given)
    if guess_by_unit(table, given, outputs) is not None:
        wanted = replace(wanted, beside=tuple(others), roles=replace(given, model_column=MODEL))
        return interpret(*with_joins(table, wanted, progress), outputs, progress)
    data = interpret(*with_joins(table, wanted, progress), outputs, progress)
    for source in others:
        assert isinstance(data, Predictions)
        both = with_models_of(data, source, progress, are_named_by_file=True)
        if source is others[0] and isinstance(both.roles, Roles):
            own = len(data.names)
            first = _named_by_file(both.roles.models[:own], wanted.source)
            added = both.roles.models[own:]
            unique = names_beside([model.name for model in first], [model.name for model in added])
            added = tuple(replace(m, name=name) for m, name in zip(added, unique, strict=True))
            both = replace(both, roles=replace(both.roles, models=first + added))
        data = load(both, progress=progress)
    return data


def with_models_of(
    data: Predictions, source: Source, progress: Progress, are_named_by_file: bool = False
) -> Input:
    """The input that adds another file's models to these predictions."""
    roles = data.input.roles
    if isinstance(roles, Roles) and roles.has_grades:
        long_form = replace(roles, model_column=MODEL)
        return replace(data.input, beside=(*data.input.beside, source), roles=long_form)
    if not isinstance(roles, Roles) or roles.model_column:
        raise InputError("Add the model's rows to the file instead: it is in long form.")
    other = read_table(source, progress)
    has_id = roles.id and name_key(roles.id) in map(name_key, other.columns)
    on = roles.id if has_id else None
    renames = joined_names(data.table, other)
    both = joined(data.table, other, on, roles.truth)
    theirs = {new: old for old, new in renames.items() if new in both.columns}
    known = Roles(truth=roles.truth, task=roles.task, positive=roles.positive)
    if data.traits.has_follow_up:
        known = replace(
            known,
            duration=roles.duration,
            start=roles.start,
            end=roles.end,
            censored=roles.censored,
        )
    alone = Table(both.read([*known.columns, *theirs]).rename(theirs), arrays=other.arrays)
    guessed = guess_roles(alone, known)
    if guessed.doubt:
        raise InputError(guessed.doubt.cause).within(source.name)
    found = guessed.roles.models
    label = source.stem
    if are_named_by_file:
        found = _named_by_file(found, source)
    wanted = [m.name if m.name not in data.names else f"{m.name} ({label})" for m in found]
    unique = names_beside(data.names, wanted)
    added = [
        replace(model.with_columns(renames.__getitem__), name=name)
        for model, name in zip(found, unique, strict=True)
    ]
    return Input(
        source=data.input.source,
        roles=replace(roles, models=(*roles.models, *added)),
        joins=(*data.input.joins, Join(other.source, on)),
    )


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.within(source.name) from None


def _predictions_in(table: Table, progress: Progress) -> Predictions:
    data = interpret(table, Input(table.source, Roles()), progress=progress)
    assert isinstance(data, Predictions)
    return data


def load_predictions(sources: Sequence[Source], progress: Progress) -> tuple[Predictions, ...]:
    """Several files of predictions, each with its own guessed roles."""
    loaded = []
    for source in sources:
        with _naming(source):
            loaded.append(_predictions_in(read_table(source, progress), progress))
    return tuple(loaded)


def _of_logs(logs: Sequence[Table], progress: Progress) -> Data:
    """Among them may be the judgements that the runs need."""
    judgements = [table for table in logs if table.log and table.log.relevance]
    runs = [table for table in logs if table not in judgements]
    if len(judgements) > 1 or not runs:
        raise InputError("Runs are judged by one file of qrels, and these are several.")
    wanted = Input(runs[0].source, Roles(), tuple(Join(each.source) for each in judgements))
    table = runs[0]
    if len(runs) > 1:
        table = stacked(runs)
        beside = tuple(each.source for each in runs[1:])
        wanted = replace(wanted, beside=beside, roles=Roles(model_column=MODEL))
    if judgements:
        table = with_judgements(table, judgements[0])
    return interpret(table, wanted, progress=progress)


def _may_share_items(first: Predictions, other: Predictions) -> bool:
    """Datasets often number their rows alike, so a truth must be there to be compared."""
    if first.task != other.task:
        return False
    if not first.traits.has_grades:
        return name_key(first.roles.truth) == name_key(other.roles.truth)
    has_other_models = len(first.names) == 1 or set(first.names).isdisjoint(other.names)
    return has_other_models and evident_key(first.table, other.table) is not None


def load_together(sources: Sequence[Source], progress: Progress) -> Data | tuple[Predictions, ...]:
    """Models side by side if the files have the same items, or else a dataset for each file."""
    tables = []
    files = []
    for source in sources:
        with _naming(source):
            tables.append(read_table(source, progress))
    if all(table.log for table in tables) and len(datasets_of(tables)) < 2:
        return _of_logs(tables, progress)
    for table in tables:
        with _naming(table.source):
            files.append(_predictions_in(table, progress))
    if all(_may_share_items(files[0], other) for other in files[1:]):
        with suppress(InputError):
            return load_beside(Input(sources[0]), sources[1:], (), progress)
    return tuple(files)
