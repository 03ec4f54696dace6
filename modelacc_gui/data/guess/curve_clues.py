"""The clues that a table is a learning curve or a training log."""

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.dataset_roles import named_dataset
from modelacc_gui.data.guess.kind_clues import (
    A_LAST_RESORT,
    FILE_OF_A_GRID,
    MOST_CANDIDATES,
    NAMED_AXIS,
    ONLY_THE_SHAPE,
    SCORES_BESIDE_SETTINGS,
    Clues,
    has_metrics,
)
from modelacc_gui.data.guess.score_roles import has_plain_means, is_score_name
from modelacc_gui.data.guess.settings import is_result_or_record, settings_of
from modelacc_gui.data.guess.sizes import counted_size
from modelacc_gui.data.profile import Columns, correlation
from modelacc_gui.data.score_shapes import lacks_epochs, packed_parameters
from modelacc_gui.data.search_names import (
    EPOCH_NAME,
    SIZE_OF_ANY_KIND,
    STEP,
    TRAINING_SIZE,
    is_held_out,
    is_known_parameter,
    is_of_training,
)

_MOST_FALLS = 0.34
"""Of the rows. A log's epochs fall only where a run starts again."""
_A_SCHEDULE = r".*\b(lr|learning rate|momentum)\b.*"
_FILE_OF_A_CURVE = r".*\blearning ?curves?\b.*"
_LEAST_GROWTH = 1.25
"""A dataset's training size differs by less than this from one split to the next."""
_IN_STEP = 0.5
"""A setting that rises with the training size may be that size under another name."""
_FEWEST_EPOCHS = 6
_EPOCHS_TO_TELL = 10


def for_curves(columns: Columns) -> Clues:
    if lacks_epochs(columns) and not any(map(_goes_round_a_grid, columns.values())):
        yield NAMED_AXIS, "a training history"
        if len(columns.table) >= _EPOCHS_TO_TELL:
            yield NAMED_AXIS + ONLY_THE_SHAPE, "too long for a search of the learning rate"
    axis = curve_axis(columns, f"{TRAINING_SIZE}|{EPOCH_NAME}|{STEP}")
    if axis is None:
        yield from _for_counted_sizes(columns)
        return
    if names.named(axis, TRAINING_SIZE):
        yield ONLY_THE_SHAPE, "a column is named as a training size"
    if not any(is_held_out(name) or is_score_name(name) for name in columns):
        return
    others = columns.without(axis)
    tuned = [name for name in others if is_known_parameter(name) and others[name].distinct > 1]
    if names.named(axis, f"{EPOCH_NAME}|iterations") and _were_set(columns[axis]):
        yield ONLY_THE_SHAPE, "scores beside epochs that were set, and not counted"
    elif (
        names.named(axis, STEP)
        and columns[axis].is_distinct
        and (packed_parameters(columns) or len(tuned) > 1)
    ):
        yield ONLY_THE_SHAPE, "each step has parameters of its own"
    elif names.named(axis, TRAINING_SIZE) and _is_a_by_product(columns[axis], others):
        yield SCORES_BESIDE_SETTINGS, "scores by size, or by the settings that it follows from"
    elif tuned and not names.named(axis, TRAINING_SIZE):
        yield SCORES_BESIDE_SETTINGS, "scores by epoch, or by a parameter"
    else:
        yield NAMED_AXIS + ONLY_THE_SHAPE, "scores by size or by epoch"


def curve_axis(columns: Columns, pattern: str) -> str | None:
    """A column of this name along which curves run. Datasets and folds have sizes too."""
    axis = next((name for name in columns.matching(pattern) if columns[name].distinct > 1), None)
    if axis is None or not names.named(axis, TRAINING_SIZE):
        return axis
    dataset = named_dataset(columns)
    fold = columns.first(names.FOLD)
    if dataset is not None and columns[dataset].distinct > 1:
        parts = map(columns[dataset].rows_with, columns[dataset].labels)
        sizes = [columns[axis].numbers[rows] for rows in parts]
    elif fold and not _is_tried_in_every_fold(columns[axis], columns[fold]):
        sizes = [columns[axis].numbers]
    else:
        return axis
    grows = any(np.fmax.reduce(own) > _LEAST_GROWTH * np.fmin.reduce(own) for own in sizes)
    return axis if grows else None


def _is_tried_in_every_fold(size: Profile, fold: Profile) -> bool:
    return size.table.sampled.combinations([size.name, fold.name]) >= size.distinct * fold.distinct


def _goes_round_a_grid(column: Profile) -> bool:
    """In a history, only a learning rate does, or a second run's index."""
    if is_result_or_record(column) or names.named(column.name, _A_SCHEDULE):
        return False
    steps = np.diff(column.finite)
    return column.is_balanced and bool((steps > 0).any() and (steps < 0).any())


def _for_counted_sizes(columns: Columns) -> Clues:
    size = curve_axis(columns, SIZE_OF_ANY_KIND) or counted_size(columns)
    if size is None:
        return
    if names.named(columns.table.source.stem, _FILE_OF_A_CURVE):
        yield NAMED_AXIS + ONLY_THE_SHAPE, "a count, in a file that is named as a curve"
    elif is_of_training(size) and has_metrics(columns):
        yield A_LAST_RESORT, "metrics beside a count of training cases"
    elif has_plain_means(columns):
        yield A_LAST_RESORT, "means and deviations beside a count"


def _is_a_by_product(size: Profile, others: Columns) -> bool:
    """Whether a grid of other settings tells the rows apart, so that no size was set."""
    if len(size.table) > MOST_CANDIDATES:
        return False
    settings = [
        name
        for name in settings_of(others)
        if others[name].is_balanced and correlation(others[name].numbers, size.numbers) < _IN_STEP
    ]
    return len(settings) > 1 and size.table.combinations(settings) == len(size.table)


def _were_set(epochs: Profile) -> bool:
    """Whether they are a search's settings, and no count of one run's progress."""
    are_few = epochs.distinct < min(_FEWEST_EPOCHS, len(epochs.finite))
    is_of_a_grid = names.named(epochs.table.source.stem, FILE_OF_A_GRID)
    # A short run may log many steps, but it starts at the start.
    if (are_few or is_of_a_grid) and (epochs.finite > 1).all():
        return True
    falls = np.count_nonzero(np.diff(epochs.finite) < 0)
    return bool(falls > _MOST_FALLS * len(epochs.finite))
