"""Turning the columns that a user ticked into models."""

from collections.abc import Sequence

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import holds_labels
from modelacc_gui.data.guess.follow_up import as_model, is_followed
from modelacc_gui.data.guess.graded_roles import models_of_grades
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.guess.ranking_roles import model_of_column
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Output, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace


def with_chosen_models(table: Table, roles: Roles, chosen: Sequence[str]) -> Roles:
    """The roles in which exactly these columns are models' outputs, grouped as their names say."""
    if chosen and roles.task == "graded":
        return replace(roles, truth="", models=models_of_grades(chosen, Columns(table), roles))
    if not roles.truth or not chosen:
        raise InputError("Choose the truth and at least one model's column.")
    if roles.truth in chosen:
        raise InputError(f"'{roles.truth}' cannot be both the truth and a model's output.")
    if roles.task == "ranking" or (roles.query and roles.task is None):
        models = tuple(model_of_column(Profile(table, name)) for name in chosen)
        return replace(roles, task="ranking", models=models)
    if roles.task == "multilabel":
        return _with_label_models(table, roles, roles.truth, chosen)
    roles = replace(roles, label_truths=(), delimiter="")
    if is_followed(roles):
        models = tuple(as_model(Profile(table, name)) for name in chosen)
        return replace(roles, task="survival", models=models)
    narrow = table.only([roles.truth or "", *chosen])
    bare = Roles(
        truth=roles.truth,
        task=roles.task,
        positive=roles.positive,
        label_map=roles.label_map,
        ignored=roles.ignored or ("",),
    ).with_nothing_to_guess()
    found = guess_roles(narrow, bare)
    grouped = bare if found.doubt else found.roles
    outputs = [_as_output(narrow, roles, name) for name in chosen if name not in grouped.columns]
    if outputs:
        found = guess_roles(narrow, replace(bare, task=grouped.task), outputs)
        if found.doubt:
            raise InputError(found.doubt.cause, found.doubt.remedy)
        grouped = replace(found.roles, models=grouped.models + found.roles.models)
    return replace(
        roles,
        task=grouped.task,
        models=grouped.models,
        label_map=grouped.label_map,
        positive=grouped.positive,
    )


def _with_label_models(table: Table, roles: Roles, truth: str, chosen: Sequence[str]) -> Roles:
    truths = [name for _, name in roles.label_truths if name not in chosen]
    narrow = table.only(list(dict.fromkeys([truth, *truths, *chosen])))
    own = guess_roles(narrow, Roles(task=roles.task, truth=None if truths else truth)).roles
    return replace(roles, models=own.models, label_truths=own.label_truths, delimiter=own.delimiter)


def _as_output(table: Table, roles: Roles, name: str) -> Output:
    column = Profile(table, name, dict(roles.label_map))
    is_text = not column.is_numeric and column.vectors is None
    if is_text or holds_labels(column, Profile(table, roles.truth or "").labels):
        return Output("prediction", name)
    return Output("score", name)
