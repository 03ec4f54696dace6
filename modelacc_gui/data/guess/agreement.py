"""What the values of two columns say about each other, in any language."""

import math
from collections.abc import Collection

import numpy as np

from modelacc_gui.data.column_profile import Profile, meaning_of
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import MANY_CLASSES, correlation
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.metrics.diagnosis.same_order import SAME_ORDER, rank_correlation

FOLLOWS = 0.3
"""An agreement above this is more than most features reach, and less than most models do."""
ROWS_TO_TELL = 20
"""In fewer rows, two columns match exactly by chance."""
_SPELLINGS_OF_A_CLASS = 3
_FEWEST_ON_A_SIDE = 10
_NOISE_Z = 3
_WIDEST_SCALE = 3
_OFF_SCALE_SHARE = 0.25
_MEAN_SLACK = 0.2
"""Of the truth's deviation."""
_SOME_SKILL = 0.1
_ROUNDING = 0.05
_NARROW_GAP = 0.1
_FLOAT_NOISE = 1e-9


def holds_labels(column: Profile, classes: Collection[str]) -> bool:
    """Whether the column speaks in the truth's classes."""
    # Numbers must all be classes. Among words, a few strange ones are a model's mistakes.
    is_strict = column.is_fractional or (column.is_numeric and len(classes) <= 2)
    if is_strict and column.distinct > _SPELLINGS_OF_A_CLASS * len(classes):
        return False
    known = {label.casefold() for label in classes}
    if len(classes) <= 2 and all(polarity(label) is not None for label in classes):
        known |= {label.casefold() for label in column.labels if polarity(label) is not None}
    shared = sum(count for label, count in column.counts.items() if label.casefold() in known)
    if is_strict:
        return 0 < shared == column.counts.total()
    return 2 * shared > column.counts.total()


def kappa(said: Ints, truth: Ints) -> float:
    """Cohen's agreement beyond chance, of two columns of codes in which 0 is missing."""
    both = (said != 0) & (truth != 0)
    values, codes = np.unique([said[both], truth[both]], return_inverse=True)
    if len(values) < 2:
        return 0.0
    left, right = codes.reshape(2, -1)
    shares = [np.bincount(side, minlength=len(values)) / len(side) for side in (left, right)]
    chance = shares[0] @ shares[1]
    return float((np.mean(left == right) - chance) / (1 - chance))


def as_numbers(truth: Profile) -> Floats:
    """Two classes in words count as 0 and 1."""
    if truth.is_numeric or not truth.labels:
        return truth.numbers
    return truth.rows_with(max(truth.labels)).astype(np.float64)


def tracks(score: Profile, truth: Profile) -> float:
    """How closely numbers follow the truth, up or down, from 0 to 1."""
    return abs(correlation(score.numbers, as_numbers(truth)))


def skill(output: Profile, truth: Profile) -> float:
    """The share of the mean's error that these predictions save. Negative if they do worse."""
    with np.errstate(all="ignore"):
        squares = (output.numbers - truth.numbers) ** 2
        squares = squares[np.isfinite(squares)]
        if not len(squares) or not truth.deviation:
            return 0.0
        return float(1 - np.sqrt(squares.mean()) / truth.deviation)


def is_on_scale(output: Profile, truth: Profile) -> bool:
    if output.distinct == 2 and truth.distinct > MANY_CLASSES:
        return False
    is_centred = abs(output.mean - truth.mean) <= truth.deviation
    return is_centred and output.deviation <= _WIDEST_SCALE * truth.deviation


def has_same_mean(output: Profile, truth: Profile) -> bool:
    return abs(output.mean - truth.mean) < _MEAN_SLACK * truth.deviation


def looks_fitted(output: Profile, truth: Profile) -> bool:
    """Even a poor fit has the truth's mean. A feature that follows the truth has its own."""
    return has_same_mean(output, truth) or skill(output, truth) > _SOME_SKILL


def closeness(output: Profile, truth: Profile) -> float:
    """How well quantities agree, from 0 to 1. A feature may correlate, but on its own scale."""
    rising = max(0.0, correlation(output.numbers, truth.numbers))
    if not is_on_scale(output, truth):
        return _OFF_SCALE_SHARE * rising
    return (rising + max(0.0, skill(output, truth))) / 2


def is_difference(error: Profile, output: Profile, truth: Profile) -> bool:
    """Whether a column holds the gap between two others, with either sign or with none."""
    with np.errstate(all="ignore"):
        slack = np.abs(np.abs(error.numbers) - np.abs(output.numbers - truth.numbers))
    slack = slack[np.isfinite(slack)]
    return bool(len(slack) and slack.mean() < _ROUNDING * error.deviation)


def is_in_other_units(output: Profile, other: Profile, truth: Profile) -> bool:
    """Whether an output is off the truth's scale, and in the order of one that is on it."""
    if is_on_scale(output, truth) or not is_on_scale(other, truth):
        return False
    is_long = len(output.finite) >= ROWS_TO_TELL
    return is_long and rank_correlation(output.numbers, other.numbers) >= SAME_ORDER


def marks_the_hits(grade: Profile, output: Profile, truth: Profile) -> bool:
    """Whether a yes or no only says where the output is the truth."""
    is_yes = grade.meanings == meaning_of("yes")
    return np.array_equal(is_yes, output.meanings == truth.meanings)


def noise_level(column: Profile) -> float:
    """The agreement that chance alone seldom passes in this many rows."""
    return _NOISE_Z / math.sqrt(max(1, len(column.numbers)))


def is_relabelling(left: Profile, right: Profile) -> bool:
    """Whether each value of one always stands beside the same value of the other."""
    if len(left.texts) < ROWS_TO_TELL:
        return False
    if left.is_fractional and right.is_fractional:
        # As degrees Celsius and Fahrenheit are.
        return correlation(left.numbers, right.numbers) > 1 - _FLOAT_NOISE
    if left.distinct != right.distinct:
        return False
    if left.is_fractional or len(left.texts) < 2 * left.distinct:
        return left.texts == right.texts
    pairs = set(zip(left.texts, right.texts, strict=True))
    return len(pairs) == len(set(left.texts))


def high_side(score: Profile, label: Profile) -> str | None:
    """The one of two labels that some threshold on the score gives exactly to the high scores."""
    if len(label.labels) != 2:
        return None
    is_known = np.isfinite(score.numbers)
    sides = {each: score.numbers[label.rows_with(each) & is_known] for each in label.labels}
    if not all(map(len, sides.values())):
        return None
    low, high = sorted(sorted(sides), key=lambda each: sides[each].mean())
    is_parted = sides[low].max() <= sides[high].min() and sides[low].min() < sides[high].max()
    return high if is_parted else None


def decides(score: Profile, label: Profile) -> bool:
    """Whether the label was made from the score, as far as the rows can tell."""
    if not score.is_fractional or min(label.counts.values(), default=0) < _FEWEST_ON_A_SIDE:
        return False
    return high_side(score, label) is not None


def gives_the_prediction(score: Profile, label: Profile) -> bool:
    """As `decides`, but also for a model that flags only a few of very many rows."""
    if not score.is_fractional or len(label.labels) != 2:
        return False
    orders = math.comb(label.counts.total(), min(label.counts.values()))
    is_beyond_chance = orders >= math.comb(2 * _FEWEST_ON_A_SIDE, _FEWEST_ON_A_SIDE)
    return is_beyond_chance and high_side(score, label) is not None


def is_cut_from(label: Profile, score: Profile) -> bool:
    """Whether the scores run right up to the threshold. A perfect model's leave a gap."""
    if not decides(score, label):
        return False
    is_high = label.rows_with(high_side(score, label) or "")
    gap = np.nanmin(score.numbers[is_high]) - np.nanmax(score.numbers[~is_high])
    return bool(gap < _NARROW_GAP * score.deviation)


def is_confidence_in(score: Profile, label: Profile, is_usual: bool = False) -> bool:
    """Whether the score belongs to whichever label was predicted, and not to one class.

    `is_usual` if the tool that wrote them does it so.
    """
    if not score.is_probability:
        return False
    is_high = bool(score.finite.min() >= 0.5)
    is_two_sided = len(label.labels) == 2 and high_side(score, label) is None
    if is_usual:
        return is_high or is_two_sided
    return is_high and is_two_sided
