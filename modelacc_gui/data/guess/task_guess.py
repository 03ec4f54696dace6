"""Guessing whether the truth holds classes or quantities."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.class_columns import class_groups, sums_to_one
from modelacc_gui.data.guess.named_models import by_position
from modelacc_gui.data.guess.positional_models import positional_models
from modelacc_gui.data.guess.regression_models import regression_models
from modelacc_gui.data.profile import MANY_CLASSES, Columns, correlation
from modelacc_gui.data.roles import Output, Recast, Roles
from modelacc_gui.errors import Caution, Remedy

_NEAR_MISSES = 0.5
"""Wrong classes are anywhere. Wrong quantities correlate with the truth by more than this."""
_FEWEST_ORDERED_CLASSES = 5
_FEWEST_MISSES = 10
_SELDOM_EXACT = 0.5


def _misses_are_near(output: Profile, truth: Profile) -> bool:
    wrong = np.where(output.numbers == truth.numbers, np.nan, output.numbers)
    return correlation(wrong, truth.numbers) > _NEAR_MISSES


def _has_class_scores(columns: Columns, truth: Profile, outputs: Sequence[Output]) -> bool:
    if not outputs:
        return bool(positional_models(columns, truth) or class_groups(columns, truth.labels))
    scores = [output.name for output in outputs if output.kind == "score"]
    if any(by_position(output.name, columns) for output in outputs):
        return True
    return len(scores) > 1 and sums_to_one(columns, [output.name for output in outputs])


def _are_quantities(said: list[Profile], truth: Profile) -> bool:
    is_many = len(truth.labels) > MANY_CLASSES
    if not said or (all(column.is_probability for column in said) and not is_many):
        return False
    if all(column.is_fractional or names.says(column.name, {"forecast"}) for column in said):
        return True
    return is_many and _misses_are_near(said[0], truth) and said[0].agreement(truth) < _SELDOM_EXACT


def is_regression(columns: Columns, truth: Profile, outputs: Sequence[Output]) -> bool:
    if truth.is_fractional:
        return True
    if not truth.is_numeric or len(truth.labels) <= 2:
        return False
    is_all_different = truth.is_distinct and len(truth.labels) > MANY_CLASSES
    if not is_all_different and _has_class_scores(columns, truth, outputs):
        return False
    if is_all_different:
        return not positional_models(columns, truth)
    named = [output.name for output in outputs] or [
        model.name for model in regression_models(columns, truth)[0]
    ]
    return _are_quantities([columns.all[name] for name in named], truth)


def doubts_about_classes(roles: Roles, columns: Columns) -> list[Caution]:
    """Small counts look like classes, but their errors lie next to the diagonal."""
    truth = columns.all[roles.truth or ""]
    models = [model for model in roles.models if model.columns == [model.prediction]]
    if (
        not truth.is_whole
        or len(truth.labels) < _FEWEST_ORDERED_CLASSES
        or len(models) < len(roles.models)
    ):
        return []
    output = columns.all[models[0].columns[0]]
    if np.count_nonzero(output.numbers != truth.numbers) < _FEWEST_MISSES or not _misses_are_near(
        output, truth
    ):
        return []
    remedy = Remedy(
        "If they are, use {task=regression}.",
        "Read as Numbers",
        Recast(changed(roles, task="regression")),
    )
    cause = (
        f"'{truth.name}' was guessed to hold classes, but most errors are near misses, as if its "
        "values were quantities."
    )
    return [Caution(cause, remedy)]
