"""A table may hold several outcomes, each with predictions of its own."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import CLEAR_LEAD, Reading, total
from modelacc_gui.data.guess.forks import Readings
from modelacc_gui.data.guess.truth import ENOUGH, by_name
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Roles
from modelacc_gui.errors import Caution, Remedy, option
from modelacc_gui.metrics.diagnosis.same_order import SAME_ORDER, rank_correlation


def other_outcomes(
    best: Reading[Roles], weighed: Readings, columns: Columns
) -> tuple[Readings, Readings]:
    """Those whose truth is named as plainly as the best's, and those whose truth is not.

    Which one is meant does not depend on which has the better model.
    """
    equals = []
    lesser = []
    for reading in weighed:
        if not _is_another_outcome(reading, best, columns):
            continue
        if _plainness(best, columns) - _plainness(reading, columns) < CLEAR_LEAD:
            equals.append(reading)
        else:
            lesser.append(reading)
    return equals, lesser


def not_judged(reading: Reading[Roles]) -> Caution:
    truth = reading.roles.truth or ""
    return Caution(
        f"'{truth}' has predictions of its own, which are not judged here.",
        Remedy(f"To judge them, use {option('truth', truth)}."),
    )


def _plainness(reading: Reading[Roles], columns: Columns) -> float:
    return total(by_name(columns[reading.roles.truth or ""]))


def _is_another_outcome(reading: Reading[Roles], best: Reading[Roles], columns: Columns) -> bool:
    own = reading.roles
    if not reading.is_borne_out or any(each.weight < 0 for each in reading.evidence):
        return False
    has_named_output = any(map(names.is_model_name, own.output_columns))
    if _plainness(reading, columns) < ENOUGH or not has_named_output:
        return False
    if {own.truth, *own.output_columns} & {best.roles.truth, *best.roles.output_columns}:
        return False
    return not _restates(columns[own.truth or ""], columns[best.roles.truth or ""])


def _restates(one: Profile, other: Profile) -> bool:
    """In other units or another code, however few the rows or rare the classes."""
    are_numbers = one.is_numeric and other.is_numeric
    if are_numbers and abs(rank_correlation(one.numbers, other.numbers)) >= SAME_ORDER:
        return True
    if one.is_fractional:
        return False
    pairs = set(zip(one.texts, other.texts, strict=True))
    return len(set(one.texts)) == len(set(other.texts)) == len(pairs) < len(one.texts)
