"""Finding the column along which a learning curve or a training log runs."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.score_roles import is_score_name
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.search_names import (
    BOOKKEEPING,
    COUNT_OF_CASES,
    EPOCH_NAME,
    STEP,
    TRAINING_SIZE,
    is_held_out,
    is_usual_setting,
)

_BESIDE_THE_POINT = f"{names.ROW_INDEX}|{names.ROUND}|{names.FOLD}"
_FEWEST_SIZES = 3
_MOST_IN_AN_EPOCH = 10
_LEAST_SPAN = 2
"""The largest size of a curve is at least this many times its smallest."""


def size_column(columns: Columns) -> str | None:
    """One that varies, if any does. A number of rows says more than a share of them."""
    patterns = (TRAINING_SIZE, EPOCH_NAME, STEP, "size|n")
    constant = [name for name in columns.matching("|".join(patterns)) if columns[name].distinct < 2]
    sizes = columns.without(*constant).best(patterns)
    if not sizes and (counted := counted_size(columns)):
        return counted
    sizes = sizes or columns.best(patterns)
    size = min(sizes, key=lambda name: not columns[name].is_whole, default=None)
    if size and names.named(size, EPOCH_NAME):
        return _finer_step(columns[size], columns) or size
    return size


def _finer_step(epochs: Profile, columns: Columns) -> str | None:
    """In a log that is never validated, one batch's loss does not stand for a long epoch."""
    if len(epochs.finite) <= _MOST_IN_AN_EPOCH * epochs.distinct:
        return None
    if any(map(_is_of_whole_epochs, columns.without(epochs.name).values())):
        return None
    steps = [name for name in columns.matching(STEP) if columns[name].is_numeric]
    return next((name for name in steps if columns[name].is_distinct), None)


def _is_of_whole_epochs(column: Profile) -> bool:
    if is_held_out(column.name) or "epoch" in names.words(column.name):
        return True
    return not column.is_numeric and any(map(is_held_out, column.labels))


def counted_size(columns: Columns) -> str | None:
    """The first column that varies, if it counts cases under a word of its own: n_patients."""
    varying = (name for name in columns.numeric() if columns[name].distinct > 1)
    first = next((name for name in varying if not names.named(name, _BESIDE_THE_POINT)), None)
    if first and names.named(first, COUNT_OF_CASES) and _could_be_sizes(columns[first]):
        return first
    return None


def _could_be_sizes(column: Profile) -> bool:
    name = column.name
    if is_usual_setting(name) or is_score_name(name) or is_held_out(name):
        return False
    if names.named(name, BOOKKEEPING) or not column.is_whole or column.distinct < _FEWEST_SIZES:
        return False
    smallest = column.finite.min()
    return bool(smallest > 0 and column.finite.max() >= _LEAST_SPAN * smallest)
