"""Guessing the roles in the results of a search."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.direction import with_direction
from modelacc_gui.data.guess.evidence import Claim, Reading, decide
from modelacc_gui.data.guess.score_roles import is_score_name, score_readings
from modelacc_gui.data.guess.settings import parameters_of, settings_of, summarised_metrics
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import CurveRoles, FoldRoles, Guess
from modelacc_gui.data.search_names import (
    SPLIT_COLUMN,
    TRAINING_SIZE,
    larger_is_simpler,
    training_mate,
)
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, Remedy, option, use
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_Scored = TypeVar("_Scored", FoldRoles, CurveRoles)
_LEARNING_CURVE = Remedy("Use modelacc learning-curve.")
_ONE_MODEL = Caution(
    "Each fold comes only once, so these are one model's scores, with nothing to choose between. "
    "Open its predictions, or several models' scores on the same folds."
)


def _fold_columns(columns: Columns, given: tuple[str, ...]) -> list[str]:
    """One column for each fold, of the metric that was named or else of the first."""
    metrics = {
        name: found[1] or "score" for name in columns if (found := SPLIT_COLUMN.fullmatch(name))
    }
    if len(given) > 1 and set(given) <= set(metrics):
        return list(given)
    wanted = columns.table.find(given[0]) if len(given) == 1 else next(iter(metrics.values()), "")
    return [name for name, metric in metrics.items() if wanted in (metric, f"mean_test_{metric}")]


def _numbers_folds(column: Profile) -> bool:
    """A column of that name may also hold a count of folds, a score, or a way to resample."""
    if column.is_whole:
        return bool(column.finite.max() - column.finite.min() < column.distinct)
    return all(re.fullmatch(names.FOLD_VALUE, label) for label in column.labels)


def _is_of_one_model(fold: str | None, columns: Columns) -> bool:
    """Whatever else varies then does so with the fold, and so its effect cannot be told."""
    if not fold or not names.named(fold, names.FOLD):
        return False
    if any(columns[name].distinct > 1 for name in columns.matching(names.MODEL_COLUMN)):
        return False
    is_once_each = columns.table.combinations([fold]) == len(columns.table) > 1
    return is_once_each and _numbers_folds(columns.all[fold])


def _with_parameters(roles: FoldRoles, columns: Columns) -> list[Reading[FoldRoles]]:
    if not roles.parameters and _is_of_one_model(roles.fold, columns):
        return [Reading(roles=roles, doubt=_ONE_MODEL)]
    if chosen := list(roles.parameters) or parameters_of(columns, roles.fold):
        return [Reading(roles=roles.with_parameters([columns.table.find(name) for name in chosen]))]
    if size := columns.first(TRAINING_SIZE):
        doubt = Caution(f"'{size}' is a training size, and no complexity.", _LEARNING_CURVE)
        return [Reading(roles=roles, doubt=doubt)]
    settings = settings_of(columns)
    numeric = [name for name in settings if columns[name].is_numeric]
    if len(settings) == 1 and not numeric:
        return [Reading(roles=roles.with_parameters(settings))]  # It names the candidates.
    readings = []
    for name in numeric:
        is_lone = len(numeric) == 1 and any(map(is_score_name, columns))
        if columns[name].is_whole or is_lone:
            claim = Claim("The complexity", f"'{name}'", option("complexity", name))
            readings.append(Reading(roles=roles.with_parameters([name]), claims=(claim,)))
    doubt = Caution("No column is clearly the complexity.", use("{complexity}"))
    return readings or [Reading(roles=roles, doubt=doubt)]


def _with_simpler_end(
    roles: FoldRoles, table: Table, is_named: bool
) -> tuple[FoldRoles, list[Caution]]:
    """A lone parameter that the user named counts upwards, whatever it is called."""
    if roles.larger_is_simpler is not None or len(roles.parameters) != 1:
        return roles, []
    name = roles.parameters[0]
    usually = bool(larger_is_simpler(name, table.columns))
    is_larger = usually and not is_named
    notes = []
    if usually:
        side = "Larger" if is_larger else "Smaller"
        flag = "{smaller_is_simpler}" if is_larger else "{larger_is_simpler}"
        notes.append(
            Caution(f"{side} '{name}' was taken as simpler.", Remedy(f"{flag} reverses that.", ""))
        )
    return replace(roles, larger_is_simpler=is_larger), notes


def _is_higher_better(given: bool | None, values: Sequence[str], columns: Columns) -> bool | None:
    if given is not None or not values:
        return given
    by_name = names.higher_is_better(values[0])
    if not re.match(r"(user_attrs_)?(split|mean_test_)", values[0]):
        return by_name
    # scikit-learn negates its own losses. A scorer that was written by hand may not.
    is_loss = by_name is False and "neg" not in names.words(values[0])
    return not (is_loss and columns.all[values[0]].mean > 0)


def _training_column(given: str | None, values: Sequence[str], columns: Columns) -> str | None:
    if given is not None or len(values) != 1:
        return given
    return training_mate(values[0], columns) or ""


def guess_folds(table: Table, given: FoldRoles) -> Guess[FoldRoles]:
    columns = Columns(table)
    wide = _fold_columns(columns, given.values)
    values = [columns.claim(name) or "" for name in wide or given.values]
    fold = given.fold or (None if wide else columns.first(names.FOLD + "|split|id"))
    roles = replace(given, fold=columns.claim(fold), train_value=columns.claim(given.train_value))
    is_complete = bool(given.values and given.parameters) and given.larger_is_simpler is not None
    if is_complete:
        roles = replace(roles, train_value=roles.train_value or "")
    readings = []
    for tuned in _with_parameters(roles, columns):
        directed, notes = _with_simpler_end(tuned.roles, table, is_named=bool(given.parameters))
        free = columns.without(*directed.parameters)
        read = partial(with_scores, replace(tuned, roles=directed).noting(*notes), free)
        known = values or summarised_metrics(free)[:1]
        readings += [read(known)] if known else score_readings(free, read)
    if not given.parameters:
        readings = [_naming_the_rest(reading, columns) for reading in readings]
    return decide(readings)


def _naming_the_rest(reading: Reading[FoldRoles], columns: Columns) -> Reading[FoldRoles]:
    passed = settings_of(columns.without(*reading.roles.parameters, *reading.roles.values))
    if not passed:
        return reading
    remedy = Remedy("To choose the parameters, use {complexity}.")
    return reading.noting(Caution(f"{listing(passed)} varied too, and got no role.", remedy))


def with_scores(
    reading: Reading[_Scored], columns: Columns, values: Sequence[str]
) -> Reading[_Scored]:
    """A reading with the training score and the direction that go with these columns."""
    roles = replace(
        reading.roles,
        values=tuple(values),
        train_value=_training_column(reading.roles.train_value, values, columns),
        higher_is_better=_is_higher_better(reading.roles.higher_is_better, values, columns),
    )
    return with_direction(replace(reading, roles=roles), columns)
