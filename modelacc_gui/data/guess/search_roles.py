"""Guessing the roles in the results of a search, and in a learning curve."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.score_roles import NO_DIRECTION, one_of, value_columns
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import CurveRoles, FoldRoles, Guess
from modelacc_gui.data.search_names import (
    EPOCH_NAME,
    PARAMETER_PREFIX,
    SPLIT_COLUMN,
    STEP,
    TRAINING_SIZE,
    is_held_out,
    is_known_parameter,
    larger_is_simpler,
    spread_mate,
    training_mate,
)
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.training_logs import summary_rows
from modelacc_gui.errors import Caution, Remedy, use
from modelacc_gui.metrics.arrays import Bools

_LEARNING_CURVE = Remedy("Use modelacc learning-curve.")


def _fold_columns(columns: Columns, given: tuple[str, ...]) -> list[str]:
    """One column for each fold, of the metric that was named or else of the first."""
    metrics = {
        name: found[1] or "score" for name in columns if (found := SPLIT_COLUMN.fullmatch(name))
    }
    wanted = columns.table.find(given[0]) if len(given) == 1 else next(iter(metrics.values()), "")
    return [name for name, metric in metrics.items() if wanted in (metric, f"mean_test_{metric}")]


def summarised_metrics(columns: Columns) -> list[str]:
    """Means that have their standard deviation beside them."""
    scores = [
        name
        for name in columns.numeric()
        if names.higher_is_better(name) is not None or f"{name}SD" in columns
    ]
    return [
        name for name in scores if spread_mate(name, columns) and "train" not in names.words(name)
    ]


def _varies(column: Profile) -> bool:
    return as_text(column.table.column(column.name)).n_unique() > 1


def _likely_parameters(columns: Columns) -> tuple[list[str], bool]:
    """The columns, and whether all of them are parameters, and not rivals for one place."""
    if plain := columns.matching("complexity"):
        return plain, False
    varying = [name for name in columns if name != "params" and _varies(columns[name])]
    if marked := [name for name in varying if PARAMETER_PREFIX.match(name)]:
        return marked, True
    return _unmarked_parameters(columns, varying)


def _unmarked_parameters(columns: Columns, varying: list[str]) -> tuple[list[str], bool]:
    varying = [
        name
        for name in varying
        if not names.named(name, TRAINING_SIZE) and names.rank_of(name, names.ID) is None
    ]
    if summarised := summarised_metrics(columns):
        # caret puts its parameters before its metrics.
        order = list(columns)
        return [name for name in varying if order.index(name) < order.index(summarised[0])], True
    if known := list(filter(is_known_parameter, varying)):
        return known, True
    return [name for name in varying if columns[name].is_whole], False


def _with_parameters(roles: FoldRoles, columns: Columns) -> tuple[FoldRoles, Caution | None]:
    doubt = None
    chosen = list(roles.parameters)
    if not chosen:
        chosen, are_all = _likely_parameters(columns)
        if not chosen and (size := columns.first(TRAINING_SIZE)):
            doubt = Caution(f"'{size}' is a training size, and no complexity.", _LEARNING_CURVE)
        elif not (are_all and chosen):
            doubt = one_of(chosen, "the complexity", "{complexity}")
            chosen = chosen[:1]
    return roles.with_parameters([columns.claim(name) or "" for name in chosen]), doubt


def _with_direction(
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
    return changed(roles, larger_is_simpler=is_larger), notes


def _is_higher_better(given: bool | None, values: Sequence[str]) -> bool | None:
    if given is not None or not values:
        return given
    # scikit-learn negates its losses, so its scores always rise with merit.
    if re.match(r"(user_attrs_)?(split|mean_test_)", values[0]):
        return True
    return names.higher_is_better(values[0])


def _training_column(given: str | None, values: Sequence[str], columns: Columns) -> str | None:
    if given is not None or len(values) != 1:
        return columns.claim(given)
    return columns.claim(training_mate(values[0], columns)) or ""


def guess_folds(table: Table, given: FoldRoles) -> Guess[FoldRoles]:
    columns = Columns(table)
    wide = _fold_columns(columns, given.values)
    values = [columns.claim(name) or "" for name in wide or given.values]
    fold = columns.claim(given.fold or (None if wide else columns.first(names.FOLD + "|split|id")))
    roles, doubt = _with_parameters(given, columns)
    if not values:
        values = summarised_metrics(columns)[:1] or value_columns(columns)
        doubt = doubt or one_of(values, "the score", "{value}")
        values = values[:1]
    roles, notes = _with_direction(roles, table, is_named=bool(given.parameters))
    is_complete = bool(given.values and given.parameters) and given.larger_is_simpler is not None
    roles = changed(
        roles,
        values=tuple(values),
        fold=fold,
        train_value=_training_column(
            given.train_value or "" if is_complete else given.train_value, values, columns
        ),
        higher_is_better=_is_higher_better(given.higher_is_better, values),
    )
    if roles.higher_is_better is None:
        doubt = doubt or NO_DIRECTION
    return Guess(roles, doubt, tuple(notes))


def _logged_rows(columns: Columns, name: str) -> Bools:
    """Of all the rows, since a sample may miss the few in which a log has this column."""
    return ~np.isnan(numbers_or_nan(columns.table, columns.table.column(name)))


def _without_run_summaries(columns: Columns) -> Columns:
    """Trainer's train_loss is the mean of a whole run. Its loss is the curve."""
    is_summary = summary_rows(columns.table)
    if not is_summary.any():
        return columns
    for name in list(columns):
        if not _logged_rows(columns, name)[~is_summary].any():
            columns = columns.without(name)
    return columns


def _followed_score(columns: Columns, held_out: list[str], size: str) -> str:
    """The score that a log follows through training, and not that of a closing test."""
    epochs = numbers_or_nan(columns.table, columns.table.column(size))

    def drawbacks(name: str) -> tuple[bool, ...]:
        words = names.words(name)
        is_one_point = len(np.unique(epochs[_logged_rows(columns, name)])) < 2
        is_no_metric = names.higher_is_better(name) is None
        return is_one_point, is_no_metric, "loss" not in words, "test" in words, "step" in words

    return min(held_out, key=drawbacks)


def _held_out_columns(columns: Columns, size: str | None) -> tuple[list[str], Caution | None]:
    held_out = [
        name
        for name in columns.numeric()
        if is_held_out(name) and not names.named(name, r".*\b(std|sd|se|time)\b.*")
    ]
    numbered = [
        name
        for name in held_out
        if names.words(name)[-1].isdigit() and not names.named(name, ".*(f 1|r 2)")
    ]
    if len(numbered) > 1:
        return numbered, None
    if held_out and size and any(names.named(name, f"{EPOCH_NAME}|{STEP}") for name in columns.all):
        return [_followed_score(columns, held_out, size)], None
    candidates = held_out or value_columns(columns)
    return candidates[:1], one_of(candidates, "the test score", "{value}")


def guess_curves(table: Table, given: CurveRoles) -> Guess[CurveRoles]:
    columns = Columns(table)
    roles = columns.claim_roles(given)
    size = roles.size or columns.claim_best((TRAINING_SIZE, EPOCH_NAME, STEP, "size|n"))
    doubt = None if size else Caution("No column is clearly the training size.", use("{size}"))
    fold = columns.claim(columns.first(names.FOLD)) if roles.fold is None else roles.fold
    values = [columns.claim(name) or "" for name in given.values]
    columns = _without_run_summaries(columns)
    if not values:
        values, unsure = _held_out_columns(columns, size)
        doubt = doubt or unsure
    roles = changed(
        roles,
        size=size,
        fold=fold,
        values=tuple(values),
        train_value=_training_column(roles.train_value, values, columns),
        higher_is_better=_is_higher_better(given.higher_is_better, values),
    )
    return Guess(roles, doubt or (NO_DIRECTION if roles.higher_is_better is None else None))
