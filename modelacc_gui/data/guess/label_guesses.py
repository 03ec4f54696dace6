"""Guessing what labels mean: which to leave out, which to rename, and which is positive."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from string import ascii_uppercase

import polars as pl

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import (
    FOLLOWS,
    high_side,
    holds_labels,
    is_relabelling,
    kappa,
)
from modelacc_gui.data.indeterminate import indeterminate_among
from modelacc_gui.data.labels import canonical, distinct, in_order, polarity, to_labels
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import ModelColumns, Roles
from modelacc_gui.errors import Caution, Remedy
from modelacc_gui.records import replace
from modelacc_gui.wording import and_list

_PADDING = "-100"
"""What PyTorch and Hugging Face write where there is no label."""
_DRAW = "0.5"
_MOST_DRAWS = 0.15
_MOST_OPTIONS = 10
_NUMBERED = re.compile(r"(?i)(?:label|class)[ _-]?(\d+)")


def classes_of(truth: Profile, is_final: bool) -> tuple[str, ...]:
    """The truth's classes: in the end from every row, since a sample can miss a rare one."""
    found = to_labels(truth.all_values).names if is_final else in_order(truth.labels)
    found = tuple(name for name in found if truth.renames.get(name, name) is not None)
    folded = {name.casefold(): name for name in found}
    return in_order(folded.values()) if len(folded) == 2 else found


def _usually_ignored(truth: Profile, is_final: bool) -> tuple[str, ...]:
    if not truth.is_numeric or truth.distinct > max(MANY_CLASSES, len(truth.texts) / 2):
        return ()
    if truth.is_fractional and not truth.labels <= {"0", _DRAW, "1"}:
        return ()
    classes = set(classes_of(truth, is_final))
    if classes == {"0", _DRAW, "1"} and truth.rows_with(_DRAW).mean() < _MOST_DRAWS:
        return (_DRAW,)
    others = classes - {_PADDING}
    are_codes = all(label.isdigit() for label in others) and bool({"0", "1"} & others)
    return (_PADDING,) if _PADDING in classes and are_codes else ()


def _numbered_labels(columns: Columns, classes: Collection[str]) -> tuple[tuple[str, str], ...]:
    """LABEL_0 for the class 0, as Hugging Face writes a model that has no class names."""
    pairs: dict[str, str] = {}
    for name, column in columns.all.items():
        is_said = names.is_model_name(name) or names.named(name, "label")
        if not is_said or column.is_numeric or not column.labels.isdisjoint(classes):
            continue
        found = [_NUMBERED.fullmatch(label) for label in column.labels]
        if found and all(found):
            spellings = distinct(columns.table.column(name)).cast(pl.String)
            numbered = filter(None, map(_NUMBERED.fullmatch, map(canonical, spellings)))
            pairs |= {each[0]: canonical(each[1]) for each in numbered}
    return tuple(sorted(pairs.items())) if set(pairs.values()) & set(classes) else ()


def _lettered_labels(columns: Columns, truth: Profile) -> tuple[tuple[str, str], ...]:
    """A for the first of some numbered options, if the answers then follow the truth."""
    if not truth.is_whole or not 2 < len(truth.labels) <= _MOST_OPTIONS:
        return ()
    first = int(truth.finite.min())
    if first not in (0, 1) or truth.finite.max() - first >= len(truth.labels):
        return ()
    letters = ascii_uppercase[: len(truth.labels)]
    pairs = {letter: str(first + place) for place, letter in enumerate(letters)}
    for name, column in columns.items():
        if not names.sounds_like_a_model(name) or not holds_labels(column, letters):
            continue
        if kappa(Profile(column.table, name, pairs).meanings, truth.meanings) > FOLLOWS:
            return tuple(pairs.items())
    return ()


def likely_mapping(predicted: Profile, truth: Profile) -> dict[str, str]:
    """Each predicted label with the class that it most often stands beside. Only ever offered."""
    pairs = Counter((a, b) for a, b in zip(predicted.cells, truth.cells, strict=True) if a and b)
    mapping: dict[str, str] = {}
    for (label, true), _ in pairs.most_common():
        if label not in mapping and true not in mapping.values():
            mapping[label] = true
    return mapping


def evident_positive(
    models: Sequence[ModelColumns], columns: Columns, truth: Profile, classes: Collection[str]
) -> str | None:
    """The class that the file's own labels give to high scores, or that it codes as 1."""
    if all(polarity(label) is not None for label in classes):
        return None
    found = {
        _class_of_high_scores(columns.all[model.score], columns.all[model.prediction], classes)
        for model in models
        if model.score and model.prediction and not model.score_is_of_prediction
    }
    found = found or {_class_coded_as_yes(truth, column) for column in columns.values()} - {None}
    return found.pop() if len(found) == 1 else None


def _class_coded_as_yes(truth: Profile, code: Profile) -> str | None:
    if code.distinct != 2 or not is_relabelling(code, truth):
        return None
    pairs = zip(truth.cells, code.cells, strict=True)
    return next((label for label, coded in pairs if coded and polarity(coded)), None)


def _class_of_high_scores(score: Profile, label: Profile, classes: Collection[str]) -> str | None:
    if not label.labels <= set(classes) or len(classes) != 2:
        return None
    if len(label.labels) == 1 and score.is_probability and score.finite.max() < 0.5:
        return next(each for each in classes if each not in label.labels)
    return high_side(score, label)


def with_ignored(roles: Roles, columns: Columns, is_final: bool) -> tuple[Roles, list[Caution]]:
    """Settle the labels to leave out, and have `columns` read the truth without them."""
    name = roles.truth or ""
    notes = []
    ignored = tuple(canonical(label) for label in roles.ignored if label)
    if not roles.ignored and roles.task != "regression":
        ignored = _usually_ignored(columns.all[name], is_final)
        remedy = Remedy("To keep them, use {ignore_label=}.")
        notes = [
            Caution(f"A truth of {label} was taken to mean that a row has no class.", remedy)
            for label in ignored
        ]
    if ignored:
        columns.read_as(name, dict.fromkeys(ignored))
    return replace(roles, ignored=ignored), notes


def with_label_map(
    roles: Roles, columns: Columns, classes: Sequence[str]
) -> tuple[Roles, list[Caution]]:
    """Pair predicted labels with classes, and have `columns` read every label as its class."""
    truth = columns.all[roles.truth or ""]
    if len(classes) == 2 and len(truth.labels) > 2:
        # A stray "YES" must not hide that the outputs follow two classes.
        by_folded = {name.casefold(): name for name in classes}
        merged = {label: by_folded.get(label.casefold(), label) for label in truth.labels}
        columns.read_as(truth.name, {**truth.renames, **merged})
    notes = []
    evident: tuple[tuple[str, str], ...] = ()
    if not roles.label_map:
        evident = _numbered_labels(columns, classes) or _lettered_labels(columns, truth)
    if evident:
        roles = replace(roles, label_map=evident)
        pairs = and_list([f"'{label}' as '{true}'" for label, true in evident], 3)
        remedy = Remedy("For another mapping, use {map=FROM=TO}.")
        notes.append(Caution(f"Read the predicted {pairs}.", remedy))
    for name in columns.all if roles.label_map else ():
        if name != roles.truth and not columns.all[name].is_fractional:
            columns.read_as(name, dict(roles.label_map))
    if len(classes) <= 2 and roles.task != "multiclass":
        _without_abstentions(columns, truth.name, classes)
    return roles, notes


def _without_abstentions(columns: Columns, truth: str, classes: Sequence[str]) -> None:
    """An indeterminate result is no third class."""
    for name, column in list(columns.all.items()):
        if name == truth or column.is_plain_numbers or column.distinct > MANY_CLASSES:
            continue
        if words := indeterminate_among(column.labels, classes):
            columns.read_as(name, {**column.renames, **dict.fromkeys(words)})
