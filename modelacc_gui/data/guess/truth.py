"""Guessing which column is the truth: the one that the outputs track, with names to break ties."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_names import candidate_groups
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import (
    TRACKS,
    decides,
    holds_labels,
    is_confidence_in,
    is_near,
    noise_level,
    tracks,
)
from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import Output

_FLAGS = {"0", "1", "true", "false", "True", "False", "TRUE", "FALSE"}
_NEVER = rf"{names.NOT_A_MODEL}|(is )?(true|false) (positive|negative)"
_OFTEN_A_FEATURE = r"y|class|outcome|reference|real"
_MOST_OUTPUTS_TRIED = 5
_CLEAR_LEAD = 2
"""A candidate that is tracked this many times better than the next needs no question."""
_MOST_NAMES_PAIRED = 100


class Truths(NamedTuple):
    candidates: list[str]
    """Likeliest first."""
    is_sure: bool


def likely_truths(columns: Columns, outputs: Sequence[Output]) -> Truths:
    said = [columns.all[output.name] for output in outputs]
    said = said or [column for name, column in columns.items() if _names_an_output(name, column)]
    found = _declared(columns) or _beside_label(columns)
    if found:
        return Truths(found, len(found) == 1)
    by_name = _by_name(columns, said)
    if not by_name:
        return _by_subject(columns, said) or _by_values(columns, said or _lone_share(columns))
    if len(by_name) > 1:
        return _best_tracked([columns[name] for name in by_name], said, is_named=True)
    return _unless_a_feature(columns, columns[by_name[0]], said)


def _names_an_output(name: str, column: Profile) -> bool:
    if names.named(name, names.RATE_NAMES):
        return column.is_probability and column.is_fractional
    is_outcome = bool(names.TRUTH_WORDS & set(names.words(name))) and not names.says(
        name, names.PREDICTION_WORDS
    )
    return names.is_model_name(name) and not (is_outcome and column.distinct <= 2)


def _declared(columns: Columns) -> list[str]:
    declared = {columns.table.marked_truth}
    for name, pattern in product(columns.all, names.NAMES_THE_TRUTH):
        if found := re.fullmatch(pattern, name):
            declared.add(found[1].strip())
    return [name for name in columns if name in declared]


def _mates_of_label(columns: Columns) -> list[str]:
    label = columns["Label"]
    mates = []
    for name, other in columns.items():
        if other is label or names.is_model_name(name) or names.named(name, names.ALGORITHM):
            continue
        if label.is_fractional:
            is_mate = is_near(label, other)
        else:
            is_mate = holds_labels(label, other.labels) and holds_labels(other, label.labels)
        if is_mate:
            mates.append(name)
    return [name for name in mates if names.rank_of(name, names.TRUTH) is not None] or mates


def _beside_label(columns: Columns) -> list[str]:
    """PyCaret 2 appends its prediction as Label, with any scores, to a table that has the truth."""
    if "Label" not in columns:
        return []
    order = list(columns.all)
    scores = order[order.index("Label") + 1 :]
    if not all(re.fullmatch(r"Score(_.+)?", name) for name in scores):
        return []
    mates = _mates_of_label(columns)
    if not mates:
        return []
    label = columns["Label"]
    if (
        scores == ["Score"]
        and len(label.labels) <= 2
        and not is_confidence_in("Score", "Label", columns)
    ):
        return [*mates, "Label"] if decides(columns.all["Score"], label) else []
    return mates if scores else [*mates, "Label"]


def _named_truths(columns: Columns, said: list[Profile]) -> list[str]:
    """The best-named columns among those whose values could be the truth for these outputs."""
    are_probabilities = bool(said) and all(
        names.says(output.name, names.PROBABILITY_WORDS) and output.is_probability
        for output in said
    )
    ranks = {}
    for name, column in columns.items():
        rank = names.rank_of(name, names.TRUTH)
        if rank is None:
            continue
        is_quantity = column.is_fractional and not column.labels <= {"0", "0.5", "1"}
        is_quantity = is_quantity or len(column.labels) > max(MANY_CLASSES, len(said))
        if not (are_probabilities and column.is_numeric and is_quantity):
            ranks[name] = (column.is_counter, rank)
    return [name for name, rank in ranks.items() if rank == min(ranks.values())]


def _by_name(columns: Columns, said: list[Profile]) -> list[str]:
    if found := _named_truths(columns, said):
        return found
    # In OpenML "correct" is the truth; elsewhere it flags right answers.
    is_openml = columns.first("confidence .*|row id")
    correct = [
        name
        for name in columns.matching("correct")
        if is_openml or not columns[name].labels <= _FLAGS
    ]
    return correct or (columns.matching("response") if len(said) > 1 else [])


def _tracking(candidate: Profile, said: list[Profile]) -> float:
    return max((tracks(output, candidate) for output in said[:_MOST_OUTPUTS_TRIED]), default=0.0)


def _best_tracked(candidates: list[Profile], said: list[Profile], is_named: bool = False) -> Truths:
    """One is sure if the outputs follow it, and follow no other. A name is never overruled."""
    merits = {column.name: _tracking(column, said) for column in candidates}
    ordered = sorted(merits, key=lambda name: -merits[name])
    if is_named:
        return Truths(ordered, is_sure=False)
    noise = noise_level(candidates[0])
    best = merits[ordered[0]]
    if len(ordered) == 1:
        # Few rows show nothing either way. In many, a column that nothing follows is a feature.
        can_tell = (
            noise < TRACKS
            and any(output.is_numeric for output in said)
            and len(candidates[0].labels) == 2
        )
        return Truths(ordered, is_sure=best > noise / _CLEAR_LEAD or not can_tell)
    runner_up = merits[ordered[1]]
    return Truths(
        ordered, best > max(noise, _CLEAR_LEAD * runner_up) and runner_up < max(noise, TRACKS)
    )


def _unless_a_feature(columns: Columns, named: Profile, said: list[Profile]) -> Truths:
    """A y beside an x is a coordinate, if the outputs follow another column instead."""
    kept = Truths([named.name], is_sure=True)
    if not said or not names.named(named.name, _OFTEN_A_FEATURE):
        return kept
    are_quantities = named.is_fractional and any(output.is_fractional for output in said)
    if are_quantities and any(is_near(output, named) for output in said):
        return kept
    if not are_quantities and _tracking(named, said) > noise_level(named):
        return kept
    others = columns.without(named.name)
    rival = _by_subject(others, said) or _by_values(others, said)
    if not rival.candidates:
        return kept
    lead = _tracking(columns[rival.candidates[0]], said)
    if lead < max(TRACKS, noise_level(named)) or lead <= _tracking(named, said):
        return kept
    return Truths([*rival.candidates, named.name], is_sure=rival.is_sure and are_quantities)


def _open_to_be_truth(columns: Columns, said: list[Profile]) -> list[Profile]:
    return [
        column
        for name, column in columns.items()
        if column not in said
        and not (names.named(name, _NEVER) and not _is_level(column))
        and names.rank_of(name, names.ID) is None
    ]


def _could_be_for(output: Profile, column: Profile) -> bool:
    if column.is_numeric and column.distinct > 2:
        return output.is_numeric and (is_near(output, column) or tracks(output, column) > TRACKS)
    return column.distinct > 1 and (column.distinct == 2 or holds_labels(output, column.labels))


def _outputs_about(
    column: Profile, outputs: list[Profile], must_say_prediction: bool
) -> list[Profile]:
    found = []
    for output in outputs[:_MOST_NAMES_PAIRED]:
        if output is column or not names.is_about(output.name, column.name):
            continue
        rest = names.without_subject(output.name, column.name)
        if must_say_prediction and not names.says(rest, names.PREDICTION_WORDS):
            continue
        if names.is_model_name(rest):
            found.append(output)
    return found


def _by_subject(columns: Columns, said: list[Profile]) -> Truths | None:
    """Pairs such as flow and flow_pred, or real_x and predicted_x."""
    outputs = said or list(columns.values())
    # The p of logP makes it sound like an output, until logP_pred stands beside it.
    predictions = [each for each in said if names.says(each.name, names.PREDICTION_WORDS)]
    subjects = [
        each
        for each in said
        if names.stem(each.name) and each not in predictions and each.is_fractional
    ]
    found = []
    for column in _open_to_be_truth(columns, [each for each in said if each not in subjects]):
        own = _outputs_about(column, outputs, must_say_prediction=column in subjects)
        if any(_could_be_for(output, column) for output in own):
            found.append(column.name)
    return Truths(found, len(found) == 1) if found else None


def _label_truths(few: list[Profile], said: list[Profile]) -> list[Profile]:
    hard = [output for output in said if not output.is_fractional]
    return [
        column
        for column in few
        if any(holds_labels(o, column.labels) and holds_labels(column, o.labels) for o in hard)
    ]


def _vector_truths(few: list[Profile], said: list[Profile]) -> list[Profile]:
    widths = {output.vectors.shape[1] for output in said if output.vectors is not None}
    return [column for column in few if len(column.labels) in widths]


def _class_truths(columns: Columns, rest: list[Profile], said: list[Profile]) -> list[Profile]:
    few = [c for c in rest if not c.is_fractional and 1 < len(c.labels) < len(c.cells)]
    numeric = columns.numeric()
    found = _label_truths(few, said) or [
        column for column in few if _names_columns(column, numeric)
    ]
    found = found or _vector_truths(few, said)
    if found or (said and not any(output.is_probability for output in said)):
        return found
    return [column for column in few if len(column.labels) == 2]


def _quantity_truths(candidates: list[Profile], said: list[Profile]) -> list[Profile]:
    if len(candidates) == 1:
        return candidates
    return [column for column in candidates if any(is_near(output, column) for output in said)]


def _by_values(columns: Columns, said: list[Profile]) -> Truths:
    rest = _open_to_be_truth(columns, said)
    is_scored = any(names.says(o.name, names.PROBABILITY_WORDS | names.SCORE_WORDS) for o in said)
    found = _class_truths(columns, rest, said)
    if not found and said and not is_scored:
        found = _quantity_truths(rest, said)
    if not found and is_scored:
        pairs = [column for column in rest if column.distinct == 2]
        found = [
            column for column in pairs if _tracking(column, said) > max(TRACKS, noise_level(column))
        ]
    return _best_tracked(found, said) if found else Truths([], is_sure=False)


def _names_columns(column: Profile, numeric: list[str]) -> bool:
    if column.is_numeric or len(column.labels) > LIMITS["classes"]:
        return False
    groups = candidate_groups(numeric, column.labels)
    return any(len(group.columns) == len(column.labels) for group in groups[:1])


def _lone_share(columns: Columns) -> list[Profile]:
    """Where no name tells of an output, the only column that could be a probability."""
    shares = [each for each in columns.values() if each.is_probability and each.is_fractional]
    return shares if len(shares) == 1 else []


def _is_level(column: Profile) -> bool:
    """A yes or no called "low" is an outcome, and no end of an interval."""
    return names.named(column.name, "low|high") and column.distinct == 2
