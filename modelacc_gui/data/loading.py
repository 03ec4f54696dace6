"""From an input to validated data, one way: read, join, guess the roles, build."""

from collections.abc import Sequence
from contextlib import suppress

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.direction import NO_DIRECTION
from modelacc_gui.data.guess.joint_names import with_joint_names
from modelacc_gui.data.guess.one_hot_truth import one_hot_truth
from modelacc_gui.data.guess.prediction_roles import guess_roles, with_other_roles
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.kinds import PREDICTIONS, Data, kind_of
from modelacc_gui.data.labels import to_labels
from modelacc_gui.data.one_hot import sources_of, with_class_column
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.read.beside import is_run_and_judgements, stacked, with_judgements
from modelacc_gui.data.read.join import evident_key, joined
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import (
    AnyRoles,
    Choice,
    CurveRoles,
    DatasetRoles,
    FoldRoles,
    Guess,
    Input,
    Join,
    Output,
    Roles,
)
from modelacc_gui.data.score_shapes import (
    with_a_column_for_each_metric,
    with_a_column_for_each_parameter,
    with_a_row_for_each_model,
    with_epochs,
    with_joint_column,
    with_one_part,
)
from modelacc_gui.data.table import Needs, Table
from modelacc_gui.data.tables.curves import Curves
from modelacc_gui.data.tables.datasets import DatasetScores
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.wide_folds import with_a_row_for_each_model_and_fold
from modelacc_gui.errors import (
    Caution,
    InputError,
    NoSuchColumn,
    Progress,
    Remedy,
    ignore_progress,
    use,
)
from modelacc_gui.records import replace


class NeedsChoice(InputError):
    """The table was read, but only the user can say what its columns are."""

    def __init__(
        self,
        doubt: Caution,
        table: Table,
        best: Input,
        is_fault: bool = False,
        choices: Sequence[Choice] = (),
    ) -> None:
        super().__init__(doubt.cause, doubt.remedy)
        self.table = table
        self.best = best
        self.is_fault = is_fault
        """Whether the guess was confident, and the cells then proved unusable."""
        self.choices = choices
        """The readings that are close, best first."""


def read_input(
    wanted: Input,
    progress: Progress = ignore_progress,
    outputs: Sequence[Output] = (),
    is_fingerprinted: bool = True,
) -> tuple[Table, Input]:
    """The joined table, and the input with the fingerprints of what was read."""
    named = [output.name for output in outputs]
    if isinstance(wanted.roles, Roles):
        named += [name for name in wanted.roles.columns if name != wanted.roles.id]
    needs = Needs(columns=named, fingerprint=is_fingerprinted)
    return with_joins(read_table(wanted.source, progress, needs), wanted, progress)


def with_joins(
    table: Table, wanted: Input, progress: Progress = ignore_progress
) -> tuple[Table, Input]:
    """Join an input's other files to `table`, which is that of its own source."""
    joins = []
    truth = wanted.roles.truth if isinstance(wanted.roles, Roles) else None
    beside = [read_table(source, progress) for source in wanted.beside]
    if beside:
        table = stacked([table, *beside])
    for join in wanted.joins:
        other = read_table(join.source, progress)
        if is_run_and_judgements(table, other):
            table = with_judgements(table, other)
            joins.append(Join(other.source))
            continue
        on = join.on
        # A join that has been read before was made by row order on purpose.
        if on is None and not join.source.fingerprint and (on := evident_key(table, other)):
            table = table.noting(f"The rows of {other.source.name} were matched by '{on}'.")
        table = joined(table, other, on, truth)
        joins.append(Join(other.source, on))
    read = Input(table.source, wanted.roles, tuple(joins), tuple(each.source for each in beside))
    if wanted.earlier is None or not isinstance(wanted.roles, Roles) or wanted.roles.has_grades:
        return table, read
    return _beside_earlier_rows(table, read, replace(wanted.earlier, roles=wanted.roles), progress)


def _names_no_model(roles: Roles) -> bool:
    """Whether no output is named as one, so that either of two joined files could be the truth."""
    if roles.has_grades:
        return False
    told = [name for model in roles.models for name in model.columns]
    is_telling = any(
        names.is_model_name(name) or names.named(name, names.ALGORITHM) for name in told
    )
    return not (
        is_telling or roles.label_truths or any(model.by_position for model in roles.models)
    )


def reshaped(table: Table, roles: AnyRoles) -> Table:
    """The table with the columns that roles of this kind can name."""
    if isinstance(roles, Roles):
        table = with_joint_column(table, roles.model_column)
        table = with_joint_column(table, roles.id)
        table = with_class_column(table, roles.truth)
    if isinstance(roles, DatasetRoles):
        table = with_a_row_for_each_model(table, roles.values)
        table = with_joint_column(table, roles.model_column)
    if isinstance(roles, FoldRoles):
        table = with_a_row_for_each_model_and_fold(table, roles)
    if isinstance(roles, FoldRoles | DatasetRoles):
        table = with_one_part(table, roles)
    if isinstance(roles, FoldRoles | CurveRoles | DatasetRoles):
        table = with_a_column_for_each_metric(table, roles.values)
    if isinstance(roles, FoldRoles):
        table = with_a_column_for_each_parameter(table)
    if isinstance(roles, CurveRoles) and roles.size in (None, "epoch"):
        table = with_epochs(table)
    return table


def _is_between_named_truths(guessed: Guess[AnyRoles]) -> bool:
    """A table with two outcomes holds predictions no less than a table with one."""
    truths = {each.roles.truth or "" for each in guessed.choices if isinstance(each.roles, Roles)}
    return len(truths) > 1 and all(map(names.says_truth, truths))


def evident_kind(table: Table, wanted: Input) -> AnyRoles:
    """The one of several close kinds that the columns complete. If several do, that is asked."""
    blanks = likely_kinds(table)
    choices = []
    undirected = []
    for blank in blanks if len(blanks) > 1 else ():
        with suppress(InputError):
            guessed = kind_of(blank).guess(reshaped(table, blank), blank)
            if guessed.doubt is None or _is_between_named_truths(guessed):
                choices.append(Choice(title=kind_of(blank).title, roles=guessed.roles))
            elif isinstance(blank, DatasetRoles) and guessed.doubt == NO_DIRECTION:
                undirected.append(blank)
    if len(choices) > 1:
        commands = " or ".join(kind_of(choice.roles).command for choice in choices)
        doubt = Caution("This could be more than one kind of table.", use(commands))
        raise NeedsChoice(doubt, table, replace(wanted, roles=choices[0].roles), choices=choices)
    return kind_of(choices[0].roles).roles() if choices else [*undirected, *blanks][0]


def refuse_other_kinds(table: Table, wanted: Input) -> None:
    """For a command that judges predictions, and was told nothing about the columns."""
    kind = kind_of(evident_kind(table, wanted))
    if kind is not PREDICTIONS:
        remedy = Remedy(f"Use {kind.command}. To judge predictions, name the truth with {{truth}}.")
        raise InputError(f"This looks like another kind of table: {kind.title.lower()}.", remedy)


def interpret(
    table: Table,
    wanted: Input,
    outputs: Sequence[Output] = (),
    progress: Progress = ignore_progress,
    guess_rest: bool = False,
) -> Data:
    """Roles that name their models are complete, unless `guess_rest` is set."""
    given = wanted.roles or evident_kind(table, wanted)
    kind = kind_of(given)
    if isinstance(given, Roles) and (truth := one_hot_truth(table, given, outputs)):
        given = replace(given, truth=truth)
    table = reshaped(table, given)
    if outputs and isinstance(given, Roles):
        guessed: Guess[AnyRoles] = guess_roles(table, given, outputs)
    else:
        guessed = kind.guess(table, given)
    if guess_rest and isinstance(wanted.roles, Roles) and wanted.roles.models:
        guessed = with_other_roles(table, wanted.roles)
    roles = guessed.roles
    origin = replace(wanted, roles=roles)
    if guessed.doubt:
        raise NeedsChoice(guessed.doubt, table, origin, choices=guessed.choices)
    if (jointly := with_joint_names(table, given, roles)) is not None:
        return interpret(table, replace(wanted, roles=jointly), outputs, progress)
    is_all_guessed = not outputs and not getattr(wanted.roles, "truth", None)
    if wanted.joins and is_all_guessed and isinstance(roles, Roles) and _names_no_model(roles):
        doubt = Caution("Nothing says which of the two files holds the truth.", use("{truth}"))
        raise NeedsChoice(doubt, table, origin)
    progress(-1)
    data = kind.build(table.noting(*guessed.notes), roles, origin)
    if isinstance(data, Predictions):
        return replace(data, as_read=table, unused=guessed.unused)
    if isinstance(data, FoldScores | Curves | DatasetScores):
        # It is read again for another metric, of which the guess's notes would be untrue.
        return replace(data, table=table)
    return data


def load(
    wanted: Input, outputs: Sequence[Output] = (), progress: Progress = ignore_progress
) -> Data:
    return interpret(*read_input(wanted, progress, outputs), outputs, progress)


def _lacks_truth(table: Table, truth: str) -> bool:
    table = with_class_column(table, truth)
    try:
        return not to_labels(table.column(table.find(truth))).names
    except NoSuchColumn:
        return True


def _beside_earlier_rows(
    table: Table, read: Input, earlier: Input, progress: Progress
) -> tuple[Table, Input]:
    """A table with no truth is followed against the labelled one that its review was made on.

    Without that one, or if the truth was only renamed, the columns must be chosen.
    """
    assert isinstance(earlier.roles, Roles)
    truth = earlier.roles.truth or ""
    is_gone = truth not in table.columns and not sources_of(table, truth)
    is_renamed = is_gone and Columns(table).best(names.TRUTH[:2])
    if is_renamed or not _lacks_truth(table, truth):
        return table, read
    with suppress(InputError):
        labelled, earlier = read_input(earlier, progress)
        if not _lacks_truth(labelled, truth):
            note = Caution(
                f"{table.source.name} has no truth. Only its flag rate, drift and estimates are "
                f"about it; measured figures are those of {earlier.source.name}.",
                Remedy("If its outcomes are in another file, use {join}.", ""),
            )
            both = replace(labelled, later=table, notes=()).noting(note, *table.notes)
            return both, replace(read, earlier=replace(earlier, roles=None))
    return table, read
