"""A table with a row for each fold and a column for each model, in long form."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from modelacc_gui.data import conventions as names
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import FoldRoles
from modelacc_gui.data.search_names import (
    ABOUT_THE_DATASET,
    BOOKKEEPING,
    is_held_out,
    is_of_training,
    metric_rank,
)
from modelacc_gui.data.table import Table, as_text, name_key
from modelacc_gui.wording import listing

_UNNAMED_METRIC = "score"
_BETWEEN_WORDS = " _-.:/"


def fold_column(columns: Columns) -> str | None:
    """One that tells the rows apart."""
    found = columns.first(names.FOLD)
    return found if found and columns[found].is_distinct and len(columns.table) > 1 else None


def models_side_by_side(columns: Columns) -> list[str]:
    """The columns of the usual metric, or of none, if algorithms tell them apart."""
    if fold_column(columns) is None:
        return []
    scores = [
        name
        for name, column in columns.items()
        if column.is_fractional
        and not is_of_training(name)
        and not names.named(name, f"{ABOUT_THE_DATASET}|{BOOKKEEPING}")
    ]
    ranks = [rank for rank in map(metric_rank, scores) if rank is not None]
    scores = [name for name in scores if metric_rank(name) == min(ranks, default=None)]
    if len(scores) < 2:
        return []
    models = _own_names(scores)
    if not all(models) or any(map(is_held_out, models)) or len(set(models)) < len(models):
        return []
    if ranks:
        return scores if any(names.named(model, names.ALGORITHM) for model in models) else []
    return scores if 2 * sum(map(names.is_algorithm, models)) > len(models) else []


def _shared_words(scores: Sequence[str]) -> list[str]:
    """The metric, as the first column spells it."""
    spelt = re.findall(r"[^\W_]+", scores[0])
    return [word for word in spelt if all(re.search(_as_a_word(word), name) for name in scores)]


def _as_a_word(word: str) -> str:
    return rf"(?i)(?<![^\W_]){word}(?![^\W_])"


def _own_names(scores: Sequence[str]) -> list[str]:
    models = list(scores)
    for word in _shared_words(scores):
        models = [re.sub(_as_a_word(word), "", model).strip(_BETWEEN_WORDS) for model in models]
    return models


def with_a_row_for_each_model_and_fold(table: Table, roles: FoldRoles) -> Table:
    """Roles that name a column as it stands in the file keep the table as it is."""
    named = set(map(name_key, [*roles.parameters, *roles.values]))
    if not named.isdisjoint(map(name_key, table.columns)):
        return table
    columns = Columns(table)
    scores = models_side_by_side(columns)
    if not scores:
        return table
    fold = fold_column(columns) or ""
    shared = " ".join(_shared_words(scores))
    metric = shared if names.higher_is_better(shared) is not None else _UNNAMED_METRIC
    models = pl.Series("model", np.repeat(_own_names(scores), len(table)))
    values = pl.concat([as_text(table.column(name)) for name in scores]).alias(metric)
    long = table.take(np.tile(np.arange(len(table)), len(scores))).only([fold])
    note = f"Each of {listing(scores)} was taken as one model's scores."
    if others := [name for name in table.columns if name not in (fold, *scores)]:
        note += f" {listing(others)} got no role."
    return long.beside([models, values]).noting(note)
