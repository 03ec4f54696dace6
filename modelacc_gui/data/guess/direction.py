"""Telling whether higher or lower scores are better, where their columns' names do not say."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.evidence import Reading
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import CurveRoles, DatasetRoles, FoldRoles
from modelacc_gui.errors import Caution, Remedy, use
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.diagnosis.same_order import rank_correlation

_Scored = TypeVar("_Scored", FoldRoles, CurveRoles, DatasetRoles)

NO_DIRECTION = Caution(
    "Nothing says whether higher or lower scores are better.",
    use("{higher_is_better} or {lower_is_better}"),
)
_CEILINGS = (1, 100)
_FEWEST_SCORES = 8
_NEAR_THE_CEILING = 0.97
_LEAST_MEDIAN = 0.7
_LEAST_FIRST_DECILE = 0.4
"""Probabilities crowd under 1 too, but also over 0."""
_MOST_TRIALS = 2_000
_SURE_Z = 3.3
"""A random search passes it once in a thousand."""
_A_SUBJECT = r".*\b(loss|errors?|cost|precision|latency|false)\b.*"
"""A file of accuracies may well be named for the losses or the precisions that it compares."""


def with_direction(reading: Reading[_Scored], columns: Columns) -> Reading[_Scored]:
    """The reading with a direction and its reason, or with a doubt if the clues do not agree."""
    roles = reading.roles
    if roles.higher_is_better is not None:
        return reading
    clues = _clues(roles.values, columns) if roles.values else {}
    if len(clues) != 1:
        return reading.doubting(NO_DIRECTION)
    is_higher, why = clues.popitem()
    side = "Higher" if is_higher else "Lower"
    flag = "{lower_is_better}" if is_higher else "{higher_is_better}"
    note = Caution(f"{side} scores were taken as better: {why}.", Remedy(f"{flag} reverses that."))
    return replace(reading, roles=changed(roles, higher_is_better=is_higher)).noting(note)


def _clues(values: Sequence[str], columns: Columns) -> dict[bool, str]:
    """For each direction that something speaks for, what does."""
    clues = {}
    scores = np.column_stack([columns.all[name].means for name in values])
    for ceiling in _CEILINGS:
        if crowds_under(ceiling, scores):
            clues[True] = f"they crowd just under {ceiling}"
    if (
        _is_optunas_objective(values, columns)
        and (rises := trend_of_trials(scores[:, 0])) is not None
    ):
        clues[rises] = "the search moved towards them"
    stem = columns.table.source.stem
    by_file = names.higher_is_better(stem)
    if by_file is not None and not names.named(stem, _A_SUBJECT):
        clues[by_file] = "the file's name says what they are"
    if False in map(names.higher_is_better, values):
        clues.pop(True, None)
    return clues


def _is_optunas_objective(values: Sequence[str], columns: Columns) -> bool:
    """In the order of the trials, and with nothing else that the search aimed at."""
    if list(values) != ["value"] or not {"number", "state"} <= set(columns.all):
        return False
    return bool((np.diff(columns.all["number"].finite) > 0).all())


def crowds_under(ceiling: float, scores: Floats) -> bool:
    """Accuracies pile up under their ceiling with a tail below, and errors have none to pile under.

    `scores` has a row for each dataset or candidate.
    """
    known = scores[np.isfinite(scores)]
    if len(known) < _FEWEST_SCORES or not 0 <= known.min() < known.max() <= ceiling:
        return False
    if np.mean((scores == ceiling).any(axis=1)) > 0.5:
        return False  # They may be errors, as shares of each row's worst.
    shares = known / ceiling
    low, middle = np.quantile(shares, [0.1, 0.5])
    if np.count_nonzero(shares == 1) > 1:  # Chance does not hit the very ceiling twice.
        return bool(middle > 0.5 and low >= _LEAST_FIRST_DECILE / 2)
    is_high = shares.max() >= _NEAR_THE_CEILING and middle >= _LEAST_MEDIAN
    return bool(is_high and low >= _LEAST_FIRST_DECILE and shares.mean() < middle)


def trend_of_trials(scores: Floats) -> bool | None:
    """Whether a search that learns from its trials went up, or None if it is not sure."""
    known = scores[np.isfinite(scores)][:_MOST_TRIALS]
    if len(known) < _FEWEST_SCORES or known.min() == known.max():
        return None
    z = rank_correlation(np.arange(len(known), dtype=float), known) * math.sqrt(len(known) - 1)
    return None if abs(z) < _SURE_Z else z > 0
