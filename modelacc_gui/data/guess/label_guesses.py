"""Guessing what labels mean: which to leave out, which to rename, and which is positive."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import polars as pl

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import class_of_high_scores
from modelacc_gui.data.guess.model_candidates import is_named_label
from modelacc_gui.data.labels import canonical, distinct, in_order, polarity, to_labels
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import ModelColumns

_PADDING = "-100"
"""What PyTorch and Hugging Face write where there is no label."""
_DRAW = "0.5"
_MOST_DRAWS = 0.15
_NUMBERED = re.compile(r"(?i)(?:label|class)[ _-]?(\d+)")


def classes_of(truth: Profile) -> tuple[str, ...]:
    """From every row, since a sample can miss a rare class."""
    found = to_labels(truth.all_values).names
    found = tuple(name for name in found if truth.renames.get(name, name) is not None)
    folded = {name.casefold(): name for name in found}
    return in_order(folded.values()) if len(folded) == 2 else found


def usually_ignored(truth: Profile) -> tuple[str, ...]:
    if not truth.is_numeric or len(truth.labels) > max(MANY_CLASSES, len(truth.cells) / 2):
        return ()
    if truth.is_fractional and not truth.labels <= {"0", _DRAW, "1"}:
        return ()
    classes = set(classes_of(truth))
    if classes == {"0", _DRAW, "1"} and truth.rows_with(_DRAW).mean() < _MOST_DRAWS:
        return (_DRAW,)
    others = classes - {_PADDING}
    are_codes = all(label.isdigit() for label in others) and bool({"0", "1"} & others)
    return (_PADDING,) if _PADDING in classes and are_codes else ()


def numbered_labels(columns: Columns, classes: Collection[str]) -> tuple[tuple[str, str], ...]:
    """LABEL_0 for the class 0, as Hugging Face writes a model that has no class names."""
    pairs: dict[str, str] = {}
    for name, column in columns.all.items():
        if not is_named_label(name) or column.is_numeric or not column.labels.isdisjoint(classes):
            continue
        found = [_NUMBERED.fullmatch(label) for label in column.labels]
        if found and all(found):
            spellings = distinct(columns.table.column(name)).cast(pl.String)
            numbered = filter(None, map(_NUMBERED.fullmatch, map(canonical, spellings)))
            pairs |= {each[0]: canonical(each[1]) for each in numbered}
    return tuple(sorted(pairs.items())) if set(pairs.values()) & set(classes) else ()


def likely_mapping(predicted: Profile, truth: Profile) -> dict[str, str]:
    """Each predicted label with the class that it most often stands beside. Only ever offered."""
    pairs = Counter((a, b) for a, b in zip(predicted.cells, truth.cells, strict=True) if a and b)
    mapping: dict[str, str] = {}
    for (label, true), _ in pairs.most_common():
        if label not in mapping and true not in mapping.values():
            mapping[label] = true
    return mapping


def evident_positive(
    models: Sequence[ModelColumns], columns: Columns, classes: Collection[str]
) -> str | None:
    """The class that the file's own predicted labels give to high scores."""
    if all(polarity(label) is not None for label in classes):
        return None
    found = {
        class_of_high_scores(columns.all[model.score], columns.all[model.prediction], classes)
        for model in models
        if model.score and model.prediction and not model.score_is_of_prediction
    }
    return found.pop() if len(found) == 1 else None
