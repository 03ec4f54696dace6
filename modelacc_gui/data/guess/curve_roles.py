"""Guessing the roles in a learning curve or a training log."""

from functools import partial

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.curve_runs import with_one_run
from modelacc_gui.data.guess.evidence import Reading, decide
from modelacc_gui.data.guess.score_roles import score_readings
from modelacc_gui.data.guess.search_roles import with_scores
from modelacc_gui.data.guess.sizes import size_column
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import CurveRoles, Guess
from modelacc_gui.data.search_names import (
    BOOKKEEPING,
    STEP,
    counts_steps,
    is_held_out,
    is_of_training,
    is_usual_setting,
    metric_rank,
)
from modelacc_gui.data.table import Table
from modelacc_gui.data.training_logs import summary_rows
from modelacc_gui.errors import Caution, use
from modelacc_gui.metrics.arrays import Bools
from modelacc_gui.records import replace

_NO_RESULT = r".*\b(std|sd|se|time|seconds|count|(actual|true|pred) label)\b.*"
_TERM_OF_A_LOSS = r"(kl|recon|reconstruction|cls|box|reg|aux) loss"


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
    is_complete = bool(given.size and given.values) and given.higher_is_better is not None
    return decide(with_one_run(each, columns, is_complete) for each in readings)
