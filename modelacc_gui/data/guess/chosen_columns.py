"""Turning the columns that a user ticked into models."""

from collections.abc import Sequence

from msgspec.structs import replace as changed

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import holds_labels
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.roles import Output, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError


def with_chosen_models(table: Table, roles: Roles, chosen: Sequence[str]) -> Roles:
    """The roles in which exactly these columns are models' outputs, grouped as their names say."""
    if not roles.truth or not chosen:
        raise InputError("Choose the truth and at least one model's column.")
    if roles.truth in chosen:
        raise InputError(f"'{roles.truth}' cannot be both the truth and a model's output.")
    truths = [name for _, name in roles.label_truths if name not in chosen]
    if roles.task == "multilabel":
        narrow = table.only(list(dict.fromkeys([roles.truth, *truths, *chosen])))
        own = guess_roles(
            narrow, Roles(task=roles.task, truth=None if truths else roles.truth)
        ).roles
        return changed(
            roles, models=own.models, label_truths=own.label_truths, delimiter=own.delimiter
        )
    roles = changed(roles, label_truths=(), delimiter="")
    narrow = table.only([roles.truth or "", *chosen])
    bare = Roles(
        truth=roles.truth,
        task=roles.task,
        positive=roles.positive,
        label_map=roles.label_map,
        ignored=roles.ignored or ("",),
    ).settled()
    found = guess_roles(narrow, bare)
    grouped = bare if found.doubt else found.roles
    classes = Profile(narrow, roles.truth or "").labels
    outputs = []
    for name in chosen:
        column = Profile(narrow, name, dict(roles.label_map))
        is_label = holds_labels(column, classes) or (
            not column.is_numeric and column.vectors is None
        )
        if name not in grouped.columns:
            outputs.append(Output("prediction" if is_label else "score", name))
    if outputs:
        found = guess_roles(narrow, changed(bare, task=grouped.task), outputs)
        if found.doubt:
            raise InputError(found.doubt.cause, found.doubt.remedy)
        grouped = changed(found.roles, models=grouped.models + found.roles.models)
    return changed(
        roles,
        task=grouped.task,
        models=grouped.models,
        label_map=grouped.label_map,
        positive=grouped.positive,
    )
