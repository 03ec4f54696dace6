"""Guessing which column is the truth."""

import re
from collections.abc import Sequence

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_names import candidate_groups
from modelacc_gui.data.guess.models import decides, holds_labels, is_confidence_in, is_near, tracks
from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.profile import Columns, Profile
from modelacc_gui.data.roles import Output

_FLAGS = {"0", "1", "true", "false", "True", "False", "TRUE", "FALSE"}
_NEVER = rf"{names.NOT_A_MODEL}|(is )?(true|false) (positive|negative)"


def likely_truths(columns: Columns, outputs: Sequence[Output]) -> list[str]:
    """More than one means a tie, which the user must settle."""
    said = [columns.all[name] for _, name in outputs]
    said = said or [column for name, column in columns.items() if names.is_model_name(name)]
    return (
        _declared(columns)
        or _beside_label(columns)
        or _by_name(columns, said)
        or _by_values(columns, said)
    )


def _declared(columns: Columns) -> list[str]:
    declared = {columns.table.marked_truth} | {
        found[1].strip()
        for name in columns.all
        for pattern in names.NAMES_THE_TRUTH
        if (found := re.fullmatch(pattern, name))
    }
    return [name for name in columns if name in declared]


def _beside_label(columns: Columns) -> list[str]:
    """PyCaret 2 appends its prediction as Label, with any scores, to a table that has the truth."""
    order = list(columns.all)
    scores = order[order.index("Label") + 1 :] if "Label" in columns else ["none"]
    if not all(re.fullmatch(r"Score(_.+)?", name) for name in scores):
        return []
    label = columns["Label"]
    mates = [
        name
        for name, other in columns.items()
        if other is not label
        and not names.is_model_name(name)
        and not names.named(name, names.ALGORITHM)
        and (is_near(label, other) if label.is_fractional else holds_labels(label, other.labels))
        and (label.is_fractional or holds_labels(other, label.labels))
    ]
    mates = [name for name in mates if names.rank_of(name, names.TRUTH) is not None] or mates
    if (
        scores == ["Score"]
        and len(label.labels) <= 2
        and not is_confidence_in("Score", "Label", columns)
    ):
        return [*mates, "Label"] if mates and decides(columns.all["Score"], label) else []
    return mates if scores or not mates else [*mates, "Label"]


def _by_name(columns: Columns, said: list[Profile]) -> list[str]:
    """The best-named columns among those whose values could be the truth for these outputs."""
    are_probabilities = bool(said) and all(
        names.says(output.name, names.PROBABILITY_WORDS) and output.is_probability
        for output in said
    )
    ranks = {}
    for name, column in columns.items():
        if (rank := names.rank_of(name, names.TRUTH)) is not None:
            is_quantity = column.is_fractional or len(column.labels) > max(20, len(said))
            numbers_rows = len(column.finite) > 2 and bool((np.diff(column.finite[:50]) == 1).all())
            if not (are_probabilities and column.is_numeric and is_quantity):
                ranks[name] = (numbers_rows, rank)
    if ranks:
        return [name for name, rank in ranks.items() if rank == min(ranks.values())]
    # In OpenML "correct" is the truth; elsewhere it flags right answers.
    is_openml = columns.first("confidence .*|row id")
    correct = [
        n for n in columns.matching("correct") if is_openml or not columns[n].labels <= _FLAGS
    ]
    return correct or (columns.matching("response") if len(said) > 1 else [])


def _by_values(columns: Columns, said: list[Profile]) -> list[str]:
    rest = [c for name, c in columns.items() if c not in said and not names.named(name, _NEVER)]
    rest = [column for column in rest if names.rank_of(column.name, names.ID) is None]
    few = [c for c in rest if not c.is_fractional and 1 < len(c.labels) < len(c.cells)]
    hard, numeric = [output for output in said if not output.is_fractional], columns.numeric()
    is_scored = any(names.says(o.name, names.PROBABILITY_WORDS | names.SCORE_WORDS) for o in said)
    quantities = [] if is_scored else said
    for found in (
        [
            c
            for c in few
            if any(holds_labels(o, c.labels) and holds_labels(c, o.labels) for o in hard)
        ],
        [c for c in few if _names_columns(c, numeric)],
        [
            c
            for c in few
            if len(c.labels) == 2 and (not said or any(o.is_probability for o in said))
        ],
        [c for c in rest if any(is_near(output, c) for output in quantities)],
        rest if quantities and len(rest) == 1 else [],
    ):
        if found:
            # The first is offered as the best guess, so the one that the outputs follow leads.
            found.sort(key=lambda c: -max((tracks(o, c) for o in said[:5]), default=0))
            return [column.name for column in found]
    return []


def _names_columns(column: Profile, numeric: list[str]) -> bool:
    if column.is_numeric or len(column.labels) > LIMITS["classes"]:
        return False
    groups = candidate_groups(numeric, column.labels)
    return any(len(group.columns) == len(column.labels) for group in groups[:1])
