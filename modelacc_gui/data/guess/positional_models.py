"""Guessing which lists and arrays hold a score for each class, by position."""

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.class_columns import SUM_SLACK, sums_to_one
from modelacc_gui.data.guess.evidence import (
    TRACKS,
    holds_labels,
)
from modelacc_gui.data.guess.model_assembly import stem_of
from modelacc_gui.data.profile import Columns, correlation
from modelacc_gui.data.roles import ModelColumns

_NOT_SCORES = r".*\b(embeddings?|emb|features?|vector|hidden|tokens?|input|ids|mask|bbox|box)\b.*"


def _score_arrays(columns: Columns) -> dict[str, tuple[tuple[str, ...], bool]]:
    """Each one's columns, and whether they sum to one."""
    found = {}
    for name, parts in columns.table.arrays.items():
        if not set(parts) <= set(columns) or names.named(name, _NOT_SCORES):
            continue
        is_summing = sums_to_one(columns, parts)
        if is_summing or names.is_model_name(name):
            found[name] = (parts, is_summing)
    return found


def positional_models(columns: Columns, truth: Profile) -> list[ModelColumns]:
    """Lists and arrays that their names, or their sums, show to be class scores."""
    found = _score_arrays(columns)
    for name, column in columns.items():
        # Bins such as (0, 10] look like lists, and are classes.
        if (
            column.vectors is None
            or names.named(name, _NOT_SCORES)
            or holds_labels(column, truth.labels)
        ):
            continue
        is_summing = bool(np.nanmax(np.abs(column.vectors.sum(axis=1) - 1), initial=0) < SUM_SLACK)
        is_summing &= bool((column.vectors % 1 > 0).any())
        if is_summing or names.is_model_name(name) or names.named(name, "distribution|outputs"):
            found[name] = ((name,), is_summing)
    # Logits beside their own probabilities, as Spark ML writes them, are the same model.
    probable = {stem_of(name, truth.name) for name, (_, is_summing) in found.items() if is_summing}
    return [
        ModelColumns(name, by_position=parts)
        for name, (parts, is_summing) in found.items()
        if is_summing or stem_of(name, truth.name) not in probable
    ]


def lone_list(candidates: list[Profile], truth: Profile) -> Profile | None:
    """The only column of lists whose largest entry mostly stands at the true class."""
    fitting = [
        column
        for column in candidates
        if column.vectors is not None
        and column.vectors.shape[1] == len(truth.labels)
        and correlation(column.vectors.argmax(axis=1).astype(float), truth.numbers) > TRACKS
    ]
    return fitting[0] if len(fitting) == 1 else None
