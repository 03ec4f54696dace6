"""Finding the columns that only restate a row's result, whatever they are called."""

from collections.abc import Iterator, Sequence

import numpy as np

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.conventions import named
from modelacc_gui.data.guess.agreement import is_relabelling
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.review.questions.asking import Asker, question

_MOST_ROWS = 200
_FEWEST_ROWS = 10
_ROUNDING = 0.02
"""As a share of a column's mean absolute deviation."""
_NARROW_GAP = 0.1
"""As a share of the errors' standard deviation."""
_PERCENT = 100
_CELLS_OF_A_MATRIX = {"tp", "fp", "tn", "fn"}
_A_VERDICT = r"(mis|no )?match|(in)?correct|wrong|right|hit|miss|ok|pass(ed)?|fail(ed)?"


@question("Looking for columns that restate the result")
def restating_columns(_: Asker, data: Predictions) -> set[str]:
    columns = Columns(data.table)
    features = [columns[name] for name in data.features]
    found = {each.name for each in features if _names_cells_of_a_matrix(each)}
    if data.roles.truth not in columns or data.traits.has_label_sets:
        return found
    truth = columns[data.roles.truth]
    models = data.roles.models
    predicted = [columns[each.prediction] for each in models if each.prediction]
    scores = [columns[each.score] for each in models if each.score]
    if data.traits.has_one_label:
        found.update(each.name for each in features if _restates_labels(each, predicted, truth))
        forms = [form for score in scores for form in (score.numbers, 1 - score.numbers)]
        features = [each for each in features if each.is_share]
    else:
        forms = [form for output in predicted for form in _errors(output.numbers, truth.numbers)]
        found.update(each.name for each in features if _is_a_tolerance(each, forms))
        features = [each for each in features if each.is_numeric]
    found.update(_holding_any(forms, features))
    return found


def _names_cells_of_a_matrix(column: Profile) -> bool:
    if column.is_numeric or not 1 < column.distinct <= len(_CELLS_OF_A_MATRIX):
        return False
    return {label.casefold() for label in column.labels} <= _CELLS_OF_A_MATRIX


def _restates_labels(column: Profile, predicted: Sequence[Profile], truth: Profile) -> bool:
    if column.is_fractional:
        return False
    if any(is_relabelling(column, each) for each in (truth, *predicted)):
        return True
    return _is_a_verdict(column) and any(_marks_misses(column, each, truth) for each in predicted)


def _is_a_verdict(column: Profile) -> bool:
    """Two regions may part the hits from the misses too, and that is worth finding."""
    if column.distinct != 2:
        return False
    return any(polarity(label) or named(label, _A_VERDICT) for label in column.labels)


def _marks_misses(flag: Profile, output: Profile, truth: Profile) -> bool:
    """Whether one of its values stands beside every hit, and the other beside every miss."""
    is_known = (flag.meanings != 0) & (output.meanings != 0) & (truth.meanings != 0)
    is_hit = output.meanings == truth.meanings
    agrees = (flag.rows_with(max(flag.labels)) == is_hit)[is_known]
    return bool(len(agrees) and (agrees.all() or not agrees.any()))


def _is_a_tolerance(flag: Profile, errors: Sequence[Floats]) -> bool:
    """Whether a limit on the error gives it. A real cause would overlap, or leave a gap."""
    if not _is_a_verdict(flag):
        return False
    return any(_is_cut_from(flag, each) for each in errors)


def _is_cut_from(flag: Profile, errors: Floats) -> bool:
    """Whole errors leave a gap of one at any limit."""
    is_known = np.isfinite(errors)
    sides = [errors[flag.rows_with(label) & is_known] for label in flag.labels]
    if min(map(len, sides)) < _FEWEST_ROWS:
        return False
    small, large = sorted(sides, key=lambda side: side.mean())
    is_whole = not (errors[is_known] % 1).any()
    widest = max(_NARROW_GAP * errors[is_known].std(), float(is_whole))
    return bool(0 < large.min() - small.max() <= widest)


def _errors(predicted: Floats, truth: Floats) -> list[Floats]:
    """Each row's error in its usual forms, without their sign."""
    with np.errstate(all="ignore"):
        size = np.abs(predicted - truth)
        share = ratio(size, np.abs(truth))
        return [size, size**2, share, _PERCENT * share]


def _holding_any(forms: Sequence[Floats], features: Sequence[Profile]) -> Iterator[str]:
    """The features whose sizes are one of these, but for rounding."""
    if not features:
        return
    rows = slice(None, None, 1 + len(features[0].numbers) // _MOST_ROWS)
    sizes = np.abs([each.numbers[rows] for each in features])
    for form in forms:
        with np.errstate(all="ignore"):
            slack = np.abs(sizes - form[rows])
            is_known = np.isfinite(slack)
            compared = is_known.sum(axis=1)
            whole = np.sum(sizes, axis=1, where=is_known)
            spread = np.sum(np.abs(sizes - (whole / compared)[:, None]), axis=1, where=is_known)
            is_same = np.sum(slack, axis=1, where=is_known) < _ROUNDING * spread
        places = np.flatnonzero(is_same & (compared >= _FEWEST_ROWS))
        yield from (features[place].name for place in places.tolist())
