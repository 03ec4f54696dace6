"""Guessing which columns tell apart the curves of one table, and which curve to show."""

import re
from statistics import median_high

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import Reading
from modelacc_gui.data.guess.settings import is_result_or_record
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import CurveRoles
from modelacc_gui.data.runs import Run, is_a_log, rows_in_runs, rows_of
from modelacc_gui.data.search_names import STEP, counts_steps, is_usual_setting
from modelacc_gui.data.splits import kind_of_value
from modelacc_gui.data.table import Table
from modelacc_gui.records import replace

_OF_REPEATS = r".*\b(seed|random state|folds?|shuffle|repeat)\b.*"
_A_REPEAT = rf"(?i)(fold|split|resample|{names.ROUND_WORDS})[ _-]?\d+"
_SHARED_SIZES = 0.55
_FEWEST_POINTS = 3
_OF_A_LOGS_RUN = f"{names.MODEL_COLUMN}|{names.ROUND}|run name|name|version|experiment"


def with_one_run(
    reading: Reading[CurveRoles], columns: Columns, is_complete: bool
) -> Reading[CurveRoles]:
    """The curves of rival models are not averaged. The first is taken.

    Roles that are complete heed only the columns that are named for runs.
    """
    roles = reading.roles
    if reading.doubt:
        return reading
    table = rows_of(columns.table, roles.run)
    columns = columns.without(*roles.values, roles.train_value or "")
    is_scored = ~np.isnan(numbers_or_nan(table, table.column(roles.values[0])))
    scored = table.take(np.flatnonzero(is_scored))
    naming = [] if is_complete else _crossed_settings(roles, columns, scored)
    named = _named_runs(roles, columns.without(*naming), scored, naming)
    keys = [roles.size or "", *naming, *named[:-1]]
    if named and roles.fold is None and _are_repeats(scored, named[-1], keys):
        roles = replace(roles, fold=named.pop())
    rows = rows_in_runs(table, [*naming, *named])
    first = min(rows, key=lambda run: (rows[run] < 2, _is_of_training(run)), default=())
    return replace(reading, roles=replace(roles, run=(*roles.run, *first)))


def _crossed_settings(roles: CurveRoles, columns: Columns, scored: Table) -> list[str]:
    """The settings under which the same sizes come again. Seeds and folds are only repeats."""
    size = roles.size or ""
    keys = list(filter(None, [size, roles.fold, *columns.matching(names.ROUND)]))
    found: list[str] = []
    for name in sorted(columns, key=lambda name: columns[name].is_numeric):
        if name in keys or not _could_name_runs(columns[name]):
            continue
        is_crossed = _crosses_the_sizes(scored, name, keys, size)
        if is_crossed or (not found and _has_sizes_of_its_own(scored, name, size)):
            keys.append(name)
            found.append(name)
    return found


def _named_runs(roles: CurveRoles, columns: Columns, scored: Table, known: list[str]) -> list[str]:
    """The columns that are named for runs and part the rows further, with a seed last."""
    size = roles.size or ""
    keys = list(filter(None, [size, roles.fold, *known]))
    named = columns.matching(_OF_A_LOGS_RUN if is_a_log(roles) else names.MODEL_COLUMN)
    found: list[str] = []
    for name in sorted(named, key=lambda name: names.named(name, _OF_REPEATS)):
        if names.named(name, STEP) or not scored.parts_further(name, [*keys, *found]):
            continue
        if not _continue_one_another(scored, name, size):
            found.append(name)
    return found


def _are_repeats(table: Table, name: str, keys: list[str]) -> bool:
    """A mean over seeds that stopped at different epochs would bend where each one ends."""
    if not names.named(name, _OF_REPEATS):
        return False
    return table.combinations(keys) * table.combinations([name]) == len(table)


def _continue_one_another(table: Table, name: str, size: str) -> bool:
    """As a federation's rounds do, or a run that was resumed under another name."""
    if names.named(name, f"{names.MODEL_COLUMN}|{_OF_REPEATS}"):
        return False
    if names.named(name, "round"):
        return True
    sizes = numbers_or_nan(table, table.column(size))
    starts = sizes[table.column(name).is_first_distinct().to_numpy()]
    ends = sizes[table.column(name).is_last_distinct().to_numpy()]
    # A rival that is validated less often starts later too, but not past the middle.
    return bool((starts[1:] > (starts[:-1] + ends[:-1]) / 2).all())


def _is_of_training(run: Run) -> bool:
    return any(kind_of_value(value) == "train" for _, value in run)


def _could_name_runs(column: Profile) -> bool:
    if is_result_or_record(column) or names.named(column.name, f"{_OF_REPEATS}|{STEP}"):
        return False
    if not column.is_numeric:
        return not all(re.fullmatch(_A_REPEAT, label) for label in column.labels)
    counts_up = column.is_whole and column.finite.max() <= column.distinct
    return is_usual_setting(column.name) or not counts_up


def _crosses_the_sizes(table: Table, name: str, keys: list[str], size: str) -> bool:
    """Whether most sizes come again under each value. A phase or a measurement follows the size."""
    levels = table.column(name).n_unique()
    sizes = table.column(size).n_unique()
    is_crossed = table.combinations([size, name]) > _SHARED_SIZES * levels * sizes
    return is_crossed and sizes > 1 and table.parts_further(name, keys)


def _has_sizes_of_its_own(table: Table, name: str, size: str) -> bool:
    """Whether each word has a curve at other sizes, as equal shares of unequal datasets give."""
    if counts_steps([size]):
        return False  # A log's rows may each have a flag or a shard.
    words = Profile(table, name)
    if words.is_numeric or not words.is_balanced or min(words.counts.values()) < _FEWEST_POINTS:
        return False
    every_size = Profile(table, size).numbers
    sizes = [every_size[words.rows_with(label)] for label in words.labels]
    # Phases follow each other, and curves overlap.
    return bool(median_high(own.min() for own in sizes) < min(own.max() for own in sizes))
