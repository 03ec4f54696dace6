"""Guessing the roles in a learning curve or a training log."""

import re
from functools import partial
from statistics import median_high

import numpy as np
import polars as pl

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import Reading, decide
from modelacc_gui.data.guess.score_roles import score_readings
from modelacc_gui.data.guess.search_roles import with_scores
from modelacc_gui.data.guess.settings import is_result_or_record
from modelacc_gui.data.guess.sizes import size_column
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import CurveRoles, Guess
from modelacc_gui.data.runs import Run, is_a_log, names_runs, rows_in_runs, rows_of
from modelacc_gui.data.search_names import (
    BOOKKEEPING,
    STEP,
    counts_steps,
    is_held_out,
    is_of_training,
    is_usual_setting,
    metric_rank,
)
from modelacc_gui.data.splits import kind_of_value
from modelacc_gui.data.table import Table
from modelacc_gui.data.training_logs import summary_rows
from modelacc_gui.errors import Caution, use
from modelacc_gui.metrics.arrays import Bools
from modelacc_gui.records import replace

_NO_RESULT = r".*\b(std|sd|se|time|seconds|count|(actual|true|pred) label)\b.*"
_TERM_OF_A_LOSS = r"(kl|recon|reconstruction|cls|box|reg|aux) loss"
_OF_REPEATS = r".*\b(seed|random state|folds?|shuffle|repeat)\b.*"
_A_REPEAT = rf"(?i)(fold|split|resample|{names.ROUND_WORDS})[ _-]?\d+"
_SHARED_SIZES = 0.55
_FEWEST_POINTS = 3


def _logged_rows(columns: Columns, name: str) -> Bools:
    """Which rows have this column, among all of them, since a sample may miss the few."""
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


def _followed_score(columns: Columns, scores: list[str], size: str) -> str:
    """The score that a log follows through training, and not that of a closing test."""
    epochs = numbers_or_nan(columns.table, columns.table.column(size))

    def drawbacks(name: str) -> tuple[int, ...]:
        words = names.words(name)
        is_one_point = len(np.unique(epochs[_logged_rows(columns, name)])) < 2
        is_no_metric = names.higher_is_better(name) is None
        lesser = ("loss" not in words, "test" in words, "step" in words)
        return is_one_point, is_no_metric, *lesser, len(words)

    return min(scores, key=drawbacks)


def _lone_training_scores(columns: Columns) -> list[str]:
    """Those of the training rows, if the log measures nothing else."""
    results = [
        name
        for name in columns.numeric()
        if not is_usual_setting(name) and not names.named(name, f"{STEP}|{BOOKKEEPING}")
    ]
    if not all(is_of_training(name) or names.named(name, _TERM_OF_A_LOSS) for name in results):
        return []
    return [name for name in results if is_of_training(name) and metric_rank(name) is not None]


def _evident_scores(columns: Columns, size: str | None) -> list[str]:
    """A column for each fold, or the score that a training log follows."""
    held_out = [
        name
        for name in columns.numeric()
        if is_held_out(name) and not names.named(name, _NO_RESULT)
    ]
    numbered = [
        name
        for name in held_out
        if names.words(name)[-1].isdigit() and not names.named(name, r".*(f 1|r 2|top \d+)")
    ]
    is_log = counts_steps(columns.all)
    has_plain = any(metric_rank(name) is not None for name in held_out if name not in numbered)
    if len(numbered) > 1 and not (is_log and has_plain):
        return numbered
    if not size or not is_log:
        return []
    scores = held_out or _lone_training_scores(columns)
    return [_followed_score(columns, scores, size)] if scores else []


def guess_curves(table: Table, given: CurveRoles) -> Guess[CurveRoles]:
    columns = Columns(table)
    run = tuple((columns.claim(column) or "", value) for column, value in given.run)
    roles = replace(columns.claim_roles(given), run=run)
    size = roles.size or columns.claim(size_column(columns))
    doubt = None if size else Caution("No column is clearly the training size.", use("{size}"))
    fold = columns.claim(columns.first(names.FOLD)) if roles.fold is None else roles.fold
    values = [columns.claim(name) or "" for name in given.values]
    columns = _without_run_summaries(columns)
    reading = Reading(roles=replace(roles, size=size, fold=fold), doubt=doubt)
    read = partial(with_scores, reading, columns)
    known = values or _evident_scores(columns, size)
    readings = [read(known)] if known else score_readings(columns, read)
    if given.size and given.values and given.higher_is_better is not None:
        return decide(readings)
    return decide(_with_one_run(each, columns) for each in readings)


def _with_one_run(reading: Reading[CurveRoles], columns: Columns) -> Reading[CurveRoles]:
    """The curves of rival models are not averaged. The first is taken."""
    roles = reading.roles
    if reading.doubt:
        return reading
    table = rows_of(columns.table, roles.run)
    naming = _run_columns(roles, columns.without(*roles.values, roles.train_value or ""), table)
    rows = rows_in_runs(table, naming)
    first = min(rows, key=lambda run: (rows[run] < 2, _is_of_training(run)), default=())
    return replace(reading, roles=replace(roles, run=(*roles.run, *first)))


def _run_columns(roles: CurveRoles, columns: Columns, table: Table) -> list[str]:
    """The settings under which the same sizes come again.

    Seeds are only repeats, except in a log, whose runs may each have stopped at another epoch.
    """
    size = roles.size or ""
    is_scored = ~np.isnan(numbers_or_nan(table, table.column(roles.values[0])))
    scored = table.take(np.flatnonzero(is_scored))
    keys = list(filter(None, [size, roles.fold, *columns.matching(names.ROUND)]))
    found: list[str] = []
    for name in sorted(columns, key=lambda name: columns[name].is_numeric):
        if name in keys or not _could_name_runs(columns[name]):
            continue
        is_crossed = _crosses_the_sizes(scored, name, keys, size)
        if is_crossed or (not found and _has_sizes_of_its_own(scored, name, size)):
            keys.append(name)
            found.append(name)
    if is_a_log(roles):
        keys = [size, *found]
    for name in columns.without(*keys):
        is_a_rival = names_runs(name, roles) and scored.parts_further(name, keys)
        if is_a_rival and not _continue_one_another(scored, name, size):
            keys.append(name)
            found.append(name)
    return found


def _continue_one_another(table: Table, name: str, size: str) -> bool:
    """As a federation's rounds do, or a run that was resumed under another name."""
    sizes = pl.Series(size, numbers_or_nan(table, table.column(size)), nan_to_null=True)
    starts = pl.DataFrame([table.column(name), sizes]).group_by(name).min()[size]
    return names.named(name, "round") or starts.n_unique() > 1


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
