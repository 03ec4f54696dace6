"""What the values of two columns say about each other."""

import math
import re
from collections.abc import Collection

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import Columns, correlation
from modelacc_gui.metrics.arrays import Floats, mean

TRACKS = 0.3
"""A correlation above this is more than most features reach, and less than most models do."""
_NOISE_Z = 3


def _known_labels(column: Profile, classes: Collection[str]) -> set[str]:
    known = {label.casefold() for label in classes}
    if len(classes) <= 2 and all(polarity(label) is not None for label in classes):
        known |= {label.casefold() for label in column.labels if polarity(label) is not None}
    return known


def holds_labels(column: Profile, classes: Collection[str]) -> bool:
    """Whether the column speaks in the truth's classes."""
    if column.is_fractional and not re.search(r"[.,-]", "".join(classes)):
        return False
    known = _known_labels(column, classes)
    cells = [cell.casefold() for cell in column.cells if cell]
    shared = sum(cell in known for cell in cells)
    if column.is_fractional or (column.is_numeric and len(classes) <= 2):
        return 0 < shared == len(cells)
    return 2 * shared > len(cells)


def _as_numbers(column: Profile) -> Floats:
    if column.is_numeric or not column.labels:
        return column.numbers
    return column.rows_with(min(column.labels)).astype(np.float64)


def tracks(column: Profile, truth: Profile) -> float:
    """How closely a column follows the truth, from 0 to 1."""
    if column.is_numeric:
        return abs(correlation(column.numbers, _as_numbers(truth)))
    shared = column.labels & truth.labels
    label = max(sorted(shared), key=truth.cells.count, default=None)
    if label is None:
        return 0.0
    return abs(
        correlation(
            column.rows_with(label).astype(np.float64), truth.rows_with(label).astype(np.float64)
        )
    )


def noise_level(column: Profile) -> float:
    """The correlation that chance alone seldom passes in this many rows."""
    return _NOISE_Z / math.sqrt(len(column.numbers))


def looks_like_probability_of(column: Profile, truth: Profile) -> bool:
    return column.is_probability and column.is_fractional and tracks(column, truth) > TRACKS


def class_of_high_scores(score: Profile, label: Profile, classes: Collection[str]) -> str | None:
    """The class that a model predicts where its score is high."""
    if not label.labels <= set(classes) or len(classes) != 2 or not decides(score, label):
        return None
    levels = {each: score.numbers[label.rows_with(each)] for each in label.labels}
    means = {each: mean(values[np.isfinite(values)], None) for each, values in levels.items()}
    if len(means) == 2:
        return max(means, key=means.__getitem__)
    if len(means) == 1 and score.is_probability and score.finite.max() < 0.5:
        return next(each for each in classes if each not in means)
    return None


def is_near(output: Profile, truth: Profile) -> bool:
    """Whether the column predicts these quantities better than their mean does."""
    with np.errstate(all="ignore"):
        squares = (output.numbers - truth.numbers) ** 2
        squares = squares[np.isfinite(squares)]
        return bool(len(squares) and squares.mean() < truth.finite.var())


def decides(score: Profile, label: Profile) -> bool:
    """Whether some threshold on the score gives exactly the two labels."""
    sides = [score.numbers[[cell == each for cell in label.cells]] for each in label.labels]
    sides = [side[np.isfinite(side)] for side in sides if np.isfinite(side).any()]
    return len(sides) != 2 or any(a.max() <= b.min() for a, b in (sides, sides[::-1]))


def is_confidence_in(score: str, label: str, columns: Columns) -> bool:
    """Whether the score belongs to whichever label was predicted, and not to one class."""
    values = columns.all[score]
    labels = columns.all[label]
    if not values.is_probability:
        return False
    is_high = values.finite.min() >= 0.5
    is_one_sided = decides(values, labels)
    if any(
        names.named(label, a) and names.named(score, b) for a, b in names.SCORE_OF_PREDICTED_LABEL
    ):
        return bool(is_high or not is_one_sided)
    return bool(is_high and not is_one_sided)
