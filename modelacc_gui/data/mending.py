"""Saved roles whose columns have gone, with a guess in their place."""

from contextlib import suppress

from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.kinds import kind_of
from modelacc_gui.data.roles import AnyRoles, FoldRoles, ModelColumns, Roles, roles_of
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace, with_fields


def _mended_score_roles(table: Table, roles: AnyRoles) -> AnyRoles:
    if isinstance(roles, FoldRoles):
        roles = roles.with_parameters([name for name in roles.parameters if name in table.columns])
    kind = kind_of(roles)
    roles = with_fields(roles, {kind.outputs_field: ()})
    with suppress(InputError):
        return kind.guess(table, roles).roles
    return roles


def mended_roles(table: Table, saved: AnyRoles) -> AnyRoles:
    """The saved roles whose columns remain, and a guess for the rest. Only ever offered."""
    kind: type = type(saved)
    gone = [
        role for role in roles_of(kind) if getattr(saved, role) not in (None, "", *table.columns)
    ]
    roles = with_fields(saved, dict.fromkeys(gone))
    if not isinstance(roles, Roles):
        return _mended_score_roles(table, roles)
    kept = [model for model in roles.models if set(model.columns) <= set(table.columns)]
    unset = [
        role for role, name in roles.named_columns().items() if name is None and role not in gone
    ]
    more = tuple(pair for pair in roles.more_columns if pair[1] in table.columns)
    roles = replace(roles, models=(), more_columns=more)
    roles = with_fields(roles, dict.fromkeys(unset, ""))
    found: list[ModelColumns] = []
    with suppress(InputError):
        roles = guess_roles(table, roles).roles
        taken = {name for model in kept for name in model.columns}
        found = [model for model in roles.models if taken.isdisjoint(model.columns)]
    missing = len(getattr(saved, "models", ())) - len(kept)
    return replace(roles, models=(*kept, *found[:missing]))
