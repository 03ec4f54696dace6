"""Telling whether higher or lower scores are better, where their columns' names do not say."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.evidence import Reading
from modelacc_gui.data.profile import Columns, correlation
from modelacc_gui.data.roles import CurveRoles, DatasetRoles, FoldRoles
from modelacc_gui.data.search_names import (
    COUNT_OF_CASES,
    SIZE_OF_ANY_KIND,
    are_optunas,
    counts_steps,
)
from modelacc_gui.errors import Caution, Remedy, use
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.diagnosis.same_order import SAME_ORDER, rank_correlation
from modelacc_gui.records import replace

_Scored = TypeVar("_Scored", FoldRoles, CurveRoles, DatasetRoles)

NO_DIRECTION = Caution(
    "Nothing says whether higher or lower scores are better.",
    use("{higher_is_better} or {lower_is_better}"),
)
_CEILINGS = (1, 100)
_FEWEST_SCORES = 8
_FEWEST_GAPS = 5
_FEWEST_SIZES = 6
_PLAIN_TREND = 0.6
_CHANCE_Z = 2.05
_LEAST_FIRST_DECILE = 0.2
"""Probabilities crowd under 1 too, but also over 0."""
_MOST_TRIALS = 2_000
_LIKELY_Z = 2.33
_SURE_Z = 3.3
"""A random search passes it once in a thousand."""
_A_SUBJECT = (
    r".*\b(loss|errors?|cost|precision|latency|false|forecast\w*|gaps?|ranks?|diff\w*|delta|drop"
    r"|gain|improvement|reduction|skill|std)\b.*"
)
"""A file of accuracies may well be named for the losses or the precisions that it compares."""


def with_direction(reading: Reading[_Scored], columns: Columns) -> Reading[_Scored]:
    """The reading with a direction and its reason, or with a doubt if the clues do not agree."""
    roles = reading.roles
    if roles.higher_is_better is not None:
        return reading
    found = _clues(roles, columns) if roles.values else ()
    clues = {is_higher: why for is_higher, why in found if is_higher is not None}
    named = set(map(names.higher_is_better, roles.values)) - {None}
    if not clues or len(named | set(clues)) > 1:
        return reading.doubting(NO_DIRECTION)
    is_higher, why = clues.popitem()
    side = "Higher" if is_higher else "Lower"
    flag = "{lower_is_better}" if is_higher else "{higher_is_better}"
    note = Caution(f"{side} scores were taken as better: {why}.", Remedy(f"{flag} reverses that."))
    return replace(reading, roles=replace(roles, higher_is_better=is_higher)).noting(note)


def _clues(roles: _Scored, columns: Columns) -> Iterator[tuple[bool | None, str]]:
    """Whether each clue says that higher is better, and what it is."""
    scores = np.column_stack([columns.all[name].means for name in roles.values])
    for ceiling in _CEILINGS:
        if top_out_at(ceiling, scores):
            yield True, f"they reach {ceiling} and never pass it"
    if is_optunas_objective(roles.values, columns):
        if (np.diff(columns.all["number"].finite) > 0).all():
            yield trend_of_trials(scores[:, 0]), "the search moved towards them"
        for name in columns.numeric():
            if rank_correlation(scores[:, 0], columns[name].numbers) >= SAME_ORDER:
                yield names.higher_is_better(name), f"they follow '{name}'"
    # Within a log, dropout may well put the training score on the worse side.
    is_log = counts_steps(columns.all)
    if not isinstance(roles, DatasetRoles) and roles.train_value and not is_log:
        gaps = columns.all[roles.train_value].numbers - scores[:, 0]
        yield _side_of_all(gaps), "those of the training rows lie that way"
    if isinstance(roles, CurveRoles) and roles.size:
        trend = _trend_with(columns.all[roles.size].numbers, scores[:, 0])
        if names.named(roles.size, f"{SIZE_OF_ANY_KIND}|{COUNT_OF_CASES}"):
            yield trend, f"they move that way as '{roles.size}' grows"
        elif trend is False and not _could_be_accuracies(scores):
            # Scores that rise may be a loss that overfits.
            yield False, "they fall as training goes on"
    stem = columns.table.source.stem
    by_file = None if names.named(stem, _A_SUBJECT) else names.higher_is_better(stem)
    if by_file is False or (by_file and _could_be_accuracies(scores)):
        yield by_file, "the file's name says what they are"


def is_optunas_objective(values: Sequence[str], columns: Columns) -> bool:
    return list(values) == ["value"] and are_optunas(columns.all)


def _could_be_accuracies(scores: Floats) -> bool:
    known = scores[np.isfinite(scores)]
    if not len(known):
        return False
    return any(ceiling / 2 < np.median(known) and known.max() <= ceiling for ceiling in _CEILINGS)


def _side_of_all(gaps: Floats) -> bool | None:
    """Whether they are all above 0, or None if they are few or of both signs."""
    known = gaps[np.isfinite(gaps) & (gaps != 0)]
    if len(known) < _FEWEST_GAPS or known.min() < 0 < known.max():
        return None
    return bool(known[0] > 0)


def _trend_with(sizes: Floats, scores: Floats) -> bool | None:
    """Whether scores rise with the size, or None unless they plainly move from their start."""
    is_known = np.isfinite(sizes) & np.isfinite(scores)
    levels, places = np.unique(sizes[is_known], return_inverse=True)
    if len(levels) < _FEWEST_SIZES:
        return None
    known = scores[is_known]
    steady = rank_correlation(sizes[is_known], known)
    levelling_off = correlation(-1 / (1.0 + places), known)
    starts_worst = places[np.argmin(np.sign(steady) * known)] == 0
    is_beyond_chance = max(abs(steady), abs(levelling_off)) * math.sqrt(len(known) - 1) >= _CHANCE_Z
    return steady > 0 if starts_worst and abs(steady) >= _PLAIN_TREND and is_beyond_chance else None


def top_out_at(ceiling: float, scores: Floats) -> bool:
    """Accuracies reach their ceiling and never pass it. Errors come near it only by chance.

    `scores` has a row for each dataset or candidate.
    """
    known = scores[np.isfinite(scores)]
    if len(known) < _FEWEST_SCORES or not 0 <= known.min() < known.max() <= ceiling:
        return False
    if np.mean((scores == ceiling).any(axis=1)) > 0.5:
        return False  # They may be errors, as shares of each row's worst.
    low, middle = np.quantile(known / ceiling, [0.1, 0.5])
    is_reached = np.count_nonzero(known == ceiling) > 1
    return bool(is_reached and middle > 0.5 and low >= _LEAST_FIRST_DECILE)


def trend_of_trials(scores: Floats) -> bool | None:
    """Whether a search that learns from its trials went up, or None if it is not sure."""
    known = scores[np.isfinite(scores)][:_MOST_TRIALS]
    if len(known) < _FEWEST_SCORES or known.min() == known.max():
        return None
    z = rank_correlation(np.arange(len(known), dtype=float), known) * math.sqrt(len(known) - 1)
    rises = z > 0
    # A search's scores also bunch at their good end, with a tail of failures.
    bunches_there = rises == (known.mean() < np.median(known))
    return rises if abs(z) >= (_LIKELY_Z if bunches_there else _SURE_Z) else None
