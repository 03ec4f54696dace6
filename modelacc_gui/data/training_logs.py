"""Which rows of a training log belong to the run that it ends with."""

import numpy as np

from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import Caution, Remedy
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.wording import counted

_TRAINER_SUMMARY = "train_runtime"
"""Hugging Face's Trainer logs this once, in the row that sums up a whole run."""


def summary_rows(table: Table) -> Bools:
    if _TRAINER_SUMMARY not in table.columns or "train_samples_per_second" not in table.columns:
        return np.zeros(len(table), bool)
    return ~np.isnan(numbers_or_nan(table, table.column(_TRAINER_SUMMARY)))


def after_training(table: Table, epochs: Floats) -> Bools:
    """A run's summary, and the evaluations after it, which may be of another checkpoint."""
    found = np.zeros(len(table), bool)
    for row in np.flatnonzero(summary_rows(table)):
        found[row:] |= np.logical_and.accumulate(epochs[row:] == epochs[row])
    return found


def _starts_again(epochs: Floats) -> bool:
    """A log that is only sorted in another order repeats no epoch."""
    return bool((np.diff(epochs) < 0).any()) and len(np.unique(epochs)) < len(epochs)


def _abandoned(epochs: Floats, is_scored: Bools) -> Bools:
    """Going back to an epoch abandons all that was logged from that epoch on."""
    rows = np.flatnonzero(is_scored)
    logged = epochs[rows]
    restarts = np.where(np.diff(logged) < 0, logged[1:], np.inf)
    earliest_to_come = np.minimum.accumulate(restarts[::-1])[::-1]
    found = np.zeros(len(epochs), bool)
    found[rows[:-1]] = logged[:-1] >= earliest_to_come
    return found


def replaced_rows(
    column: str, epochs: Floats, is_tested: Bools, is_trained: Bools
) -> tuple[Bools, list[Caution]]:
    """The rows that later ones replace, and what to say of them."""
    replaced = np.zeros(len(epochs), bool)
    notes = []
    if _starts_again(epochs[is_tested]) or _starts_again(epochs[is_trained]):
        replaced = _abandoned(epochs, is_tested | is_trained)
        cause = (
            f"The log goes back to {column} {epochs[replaced].min():,.10g}, as a second or resumed "
            f"run does. The last run is shown, without the {counted(replaced.sum(), 'row')} that "
            "it replaces."
        )
        notes.append(Caution(cause))
    tested = np.flatnonzero(is_tested & ~replaced)
    repeated = tested[:-1][np.diff(epochs[tested]) == 0]
    if len(repeated):
        replaced[repeated] = True
        cause = (
            f"The log has several scores for {column} {epochs[repeated[0]]:,.10g}. "
            "Wherever that is so, the last is shown."
        )
        notes.append(Caution(cause, Remedy("If it has a finer count, name that with {size}.")))
    return replaced, notes


def latest_training(training: Floats, is_shown: Bools) -> Floats:
    """The last training score before each point on show, and after the one before it.

    A trainer may log its loss at other steps than those at which it tests.
    """
    places = np.arange(len(training))
    latest = np.maximum.accumulate(np.where(np.isnan(training), -1, places))[is_shown]
    previous = np.append(-1, places[is_shown][:-1])
    return np.where(latest > previous, training[latest], np.nan)


def has_diverged(table: Table, column: str, epochs: Floats, last: float) -> bool:
    """Whether the scores turn to NaN or infinity after the epoch `last`, and only then."""
    words = as_text(table.column(column)).str.contains(r"(?i)^\s*[-+]?(nan|inf)")
    broken = epochs[words.fill_null(False).to_numpy() & ~np.isnan(epochs)]
    return len(broken) > 0 and bool(broken.min() > last)
