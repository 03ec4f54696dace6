"""Columns that look like a model's output and were given no role."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import (
    TRACKS,
    holds_labels,
    is_near,
    looks_like_probability_of,
    tracks,
)
from modelacc_gui.data.guess.forecast_models import distribution_parameters
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Roles

_MOST_CHECKED = 300
"""Columns of a very wide table that are judged by their values alone."""


def _looks_like_output(column: Profile, truth: Profile, roles: Roles) -> bool:
    is_said = names.is_model_name(names.without_subject(column.name, truth.name))
    if roles.task == "regression":
        return column.is_numeric and (
            is_near(column, truth) or (is_said and tracks(column, truth) > TRACKS)
        )
    if column.vectors is not None:
        return is_said
    if not column.is_numeric or not column.is_fractional:
        is_label = is_said or "label" in names.words(column.name)
        if is_label and holds_labels(column, truth.labels):
            return True
    return _looks_like_score(column, truth, is_said)


def _looks_like_score(column: Profile, truth: Profile, is_said: bool) -> bool:
    if len(truth.labels) > 2 or not column.is_numeric:
        return False
    is_said = is_said and not names.named(column.name, names.NOT_A_MODEL)
    return looks_like_probability_of(column, truth) or (
        is_said and column.distinct > 2 and tracks(column, truth) > TRACKS
    )


def unused_outputs(roles: Roles, columns: Columns) -> tuple[str, ...]:
    if not roles.truth or not roles.models or roles.task == "multilabel":
        return ()
    truth = columns.all[roles.truth]
    taken = {*roles.columns, *distribution_parameters(columns)}
    free = [name for name in columns.table.columns if name not in taken]
    checked = {*free[:_MOST_CHECKED], *filter(names.is_model_name, free)}
    return tuple(
        name
        for name in free
        if name in checked
        and names.could_be_model(name, truth.name)
        and _looks_like_output(columns.all[name], truth, roles)
    )
