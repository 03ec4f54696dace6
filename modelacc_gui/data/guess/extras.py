"""Guessing weights, counts and long form, and noting what was passed over."""

from msgspec.structs import replace

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.structure_roles import group_column
from modelacc_gui.data.guess.unused import unused_outputs
from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Guess, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, Remedy, as_cautions

_IDS_CHECKED = 100_000


def _repeated_ids(roles: Roles, table: Table) -> list[Caution]:
    """A patient is expected to come again. A plain id that does may hide several models."""
    if not roles.id or roles.model_column or roles.fold or roles.split:
        return []
    is_expected = (
        names.named(roles.id, names.ENTITY) if roles.group == roles.id else bool(roles.group)
    )
    if is_expected or not table.head(_IDS_CHECKED, [roles.id]).is_duplicated().any():
        return []
    counting = "and every row was counted as a case of its own"
    if roles.group:
        counting = "so intervals and tests count ids, not rows"
    remedy = Remedy("If a column tells models apart, name it with {model_column}.")
    return [Caution(f"Ids in '{roles.id}' come more than once, {counting}.", remedy)]


def with_extras(
    roles: Roles, columns: Columns, doubt: Caution | None, earlier: list[Caution]
) -> Guess[Roles]:
    for name in roles.columns:
        columns.claim(name)
    notes: list[str | Caution] = [*earlier]
    roles = _with_weights(roles, columns, notes)
    if roles.model_column is None and roles.models:
        roles = replace(roles, model_column=_model_column(roles, columns, notes))
    if roles.group is None and roles.models:
        roles = replace(roles, group=group_column(columns.table, roles))
    notes += _repeated_ids(roles, columns.table)
    return Guess(roles, doubt, as_cautions(notes), unused_outputs(roles, columns))


def _is_group_size(roles: Roles, columns: Columns) -> bool:
    """Whether the table is plainly grouped: labels alone, and no row twice."""
    table = columns.table
    size = columns.first(names.GROUP_SIZE)
    if not size or len(table) > _IDS_CHECKED or roles.id or roles.task == "regression":
        return False
    are_labels = all(model.columns == [model.prediction] for model in roles.models)
    return (
        are_labels
        and columns[size].is_whole
        and table.read(table.columns).drop(size).is_unique().all()
    )


def _with_weights(roles: Roles, columns: Columns, notes: list[str | Caution]) -> Roles:
    counts = names.MAYBE_COUNT
    if _is_group_size(roles, columns):
        counts += f"|{names.GROUP_SIZE}"
    maybe = columns.matching(f"{names.MAYBE_WEIGHT}|{counts}")
    has_features = any(
        name not in maybe and names.rank_of(name, names.ID) is None and column.is_numeric
        for name, column in columns.items()
    )
    for role, sure, likely in (
        ("weight", names.WEIGHT, names.MAYBE_WEIGHT),
        ("count", names.COUNT, counts),
    ):
        name = columns.first(sure) or columns.first(likely)
        if getattr(roles, role) is not None or name is None or not columns[name].is_numeric:
            continue
        if not names.named(name, sure) and columns[name].is_counter:
            continue
        if names.named(name, sure) or not has_features:
            roles = replace(roles, **{role: columns.claim(name)})
            notes.append(
                Caution(
                    f"'{name}' was taken as each row's {role}.",
                    Remedy(f"To ignore it, use {{{role}=}}."),
                )
            )
        else:
            notes.append(
                Caution(
                    f"'{name}' was taken as a feature.",
                    Remedy(f"To weigh rows by it, use {{{role}}}."),
                )
            )
    return roles


def _model_column(roles: Roles, columns: Columns, notes: list[str | Caution]) -> str | None:
    """A column called "model" may list cars. In long form, the same rows come again under each."""
    table = columns.table
    for name in columns.matching(names.MODEL_COLUMN):
        if not 1 < len(columns[name].labels) <= LIMITS["models"]:
            continue
        if roles.id and table.column(roles.id).n_unique() < 0.75 * len(table):
            return name
        truths = (
            table.read([name, roles.truth or ""])
            .group_by(name)
            .agg(roles.truth or "")[roles.truth or ""]
        )
        if truths.n_unique() == 1:
            return name
        notes.append(
            Caution(
                f"The rows of every '{name}' were pooled.",
                Remedy("To compare them, use {model_column}."),
            )
        )
    return None
