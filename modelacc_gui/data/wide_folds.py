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
    is_of_training,
    metric_rank,
)
from modelacc_gui.data.table import Table, as_text, name_key
from modelacc_gui.wording import listing

ByMetric = dict[str, dict[str, str]]
"""For each metric, each model's column."""

_UNNAMED_METRIC = "score"
_MADE_FROM_SCORES = r".*\b(diff\w*|delta|gap|gain|improvement|best|lower|upper|ci)\b.*"
_ONES_OWN_MODEL = r"ours|proposed"
_BETWEEN_WORDS = " _-.:/"


def _fold_column(columns: Columns) -> str | None:
    """One that tells the rows apart."""
    found = columns.first(names.FOLD)
    return found if found and columns[found].is_distinct and len(columns.table) > 1 else None


def models_side_by_side(columns: Columns) -> ByMetric:
    """Empty unless algorithms plainly tell the columns of the usual metric apart."""
    fold = _fold_column(columns)
    if fold is None:
        return {}
    not_scores = f"{ABOUT_THE_DATASET}|{BOOKKEEPING}|{_MADE_FROM_SCORES}"
    scores = [
        name
        for name in columns.without(fold).numeric()
        if not is_of_training(name) and not names.named(name, not_scores)
    ]
    ranks = sorted({rank for rank in map(metric_rank, scores) if rank is not None})
    if not ranks:
        are_models = len(scores) > 1 and all(map(_is_a_model, scores))
        return {_UNNAMED_METRIC: {name: name for name in scores}} if are_models else {}
    families = [[name for name in scores if metric_rank(name) == rank] for rank in ranks]
    models = _by_model(families[0])
    if len(models) < len(families[0]) or not _are_mostly_models(list(models)):
        return {}
    whole = [own for own in families if _by_model(own).keys() == models.keys()]
    return {" ".join(_shared_words(own)): _by_model(own) for own in whole}


def _is_a_model(name: str) -> bool:
    return names.is_algorithm(name) or names.named(name, _ONES_OWN_MODEL)


def _are_mostly_models(tags: Sequence[str]) -> bool:
    """A tag such as rf_macro is another figure of one model, and a lone tree may be a class."""
    others = [tag for tag in tags if not _is_a_model(tag)]
    if not all(others) or any(names.named(tag, names.ALGORITHM) for tag in others):
        return False
    return len(tags) - len(others) >= max(2, len(others))


def _shared_words(scores: Sequence[str]) -> list[str]:
    """The metric, as the first column spells it."""
    spelt = re.findall(r"[^\W_]+", scores[0])
    return [word for word in spelt if all(re.search(_as_a_word(word), name) for name in scores)]


def _as_a_word(word: str) -> str:
    return rf"(?i)(?<![^\W_]){word}(?![^\W_])"


def _by_model(scores: Sequence[str]) -> dict[str, str]:
    tags = list(scores)
    for word in _shared_words(scores):
        tags = [re.sub(_as_a_word(word), "", tag).strip(_BETWEEN_WORDS) for tag in tags]
    return dict(zip(tags, scores, strict=True))


def _without_totals(table: Table, fold: str) -> Table:
    """Among numbered folds, a row such as OOF is of them all."""
    labels = as_text(table.column(fold)).fill_null("")
    is_numbered = labels.str.contains(r"\d")
    if is_numbered.all() or not is_numbered.any():
        return table
    note = f"Left out, as no fold: {listing(labels.filter(~is_numbered))}."
    return table.take(is_numbered.arg_true().to_numpy()).noting(note)


def with_a_row_for_each_model_and_fold(table: Table, roles: FoldRoles) -> Table:
    """Roles that name a column as it stands in the file keep the table as it is."""
    named = set(map(name_key, [*roles.parameters, *roles.values, roles.train_value or ""]))
    if not named.isdisjoint(map(name_key, table.columns)):
        return table
    columns = Columns(table)
    by_metric = models_side_by_side(columns)
    if not by_metric:
        return table
    fold = _fold_column(columns) or ""
    table = _without_totals(table, fold)
    models = list(next(iter(by_metric.values())))
    added = [pl.Series("model", np.repeat(models, len(table)))]
    for metric, own in by_metric.items():
        values = pl.concat([as_text(table.column(own[model])) for model in models])
        added.append(values.alias(metric or _UNNAMED_METRIC))
    note = f"The models {listing(models)} were taken from the names of the columns."
    taken = {name for own in by_metric.values() for name in own.values()}
    if others := [name for name in table.columns if name != fold and name not in taken]:
        note += f" {listing(others)} got no role."
    long = table.take(np.tile(np.arange(len(table)), len(models))).only([fold])
    return long.beside(added).noting(note)
