"""Columns of scores, and their means over the rows that belong together."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.numbers import MEAN_WITH_SPREAD, to_numbers
from modelacc_gui.data.roles import CurveRoles, FoldRoles
from modelacc_gui.data.search_names import SPLIT_COLUMN, training_mate
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.metrics.arrays import Floats, Ints, ratio

_MOST_FOLDS = 1_000


def _means(table: Table, name: str) -> Floats:
    """The scores, without any deviation that is written after them."""
    column = table.column(name)
    if column.dtype in (pl.String, pl.Categorical):
        table = table.beside([as_text(column).str.replace(f"^{MEAN_WITH_SPREAD}$", "${1}")])
    return to_numbers(table, name)


def finite_scores(table: Table, columns: tuple[str, ...]) -> Floats:
    scores = np.column_stack([_means(table, name) for name in columns])
    for row, place in np.argwhere(np.isinf(scores))[:1].tolist():
        raise table.fault(row, columns[place], "is infinite.")
    return scores


def scores_or_nan(table: Table, columns: tuple[str, ...]) -> Floats:
    """An infinite score is that of a fit that failed or diverged, and so counts as missing."""
    scores = np.column_stack([to_numbers(table, name) for name in columns])
    return np.where(np.isinf(scores), np.nan, scores)


class Means(Struct, frozen=True, eq=False):
    """One entry for each group of rows. NaN where it has too few scores."""

    count: Floats
    mean: Floats
    se: Floats


def means_by(groups: Ints, scores: Floats) -> Means:
    """Average scores by group.

    `scores` has a row for each entry of `groups`, and any number of columns.
    """
    size = int(groups.max()) + 1
    is_known = ~np.isnan(scores)
    codes = np.broadcast_to(groups[:, None], scores.shape)[is_known]
    known = scores[is_known]
    count = np.bincount(codes, minlength=size).astype(np.float64)
    mean = ratio(np.bincount(codes, known, size), count)
    # A second pass takes out the rounding of the first.
    mean += ratio(np.bincount(codes, known - mean[codes], size), count)
    squares = np.bincount(codes, (known - mean[codes]) ** 2, size)
    return Means(count=count, mean=mean, se=np.sqrt(ratio(squares, count * (count - 1))))


def training_scores(table: Table, roles: FoldRoles | CurveRoles) -> Floats:
    """Read the training scores. With a column for each fold, each has its own training column."""
    mates = [roles.train_value]
    if len(roles.values) > 1:
        mates = [training_mate(name, table.columns) for name in roles.values]
    found = tuple(name for name in mates if name)
    if not found:
        return np.full((len(table), 1), np.nan)
    return scores_or_nan(table, found)


def metric_name(values: Sequence[str]) -> str:
    if split := SPLIT_COLUMN.fullmatch(values[0]):
        return split[1] or "score"
    return values[0] if len(values) == 1 else re.sub(r"[\W_]*\d+\W*$", "", values[0])


def scores_by_fold(groups: Ints, folds: Ints | None, scores: Floats) -> Floats | None:
    """Groups by folds, with NaN where a score is missing. None if the folds cannot be matched.

    A fold that comes again for one group is that of the next repeat.
    """
    size = int(groups.max()) + 1
    if folds is None and len(groups) == size and scores.shape[1] > 1:
        return np.asarray(scores[np.argsort(groups)])
    if folds is None or scores.shape[1] > 1:
        return None
    known = np.flatnonzero(~np.isnan(scores[:, 0]))
    frame = pl.DataFrame({"group": groups[known], "fold": folds[known]})
    repeat = pl.int_range(pl.len()).over("group", "fold")
    keys = frame.with_columns(repeat=repeat).select("fold", "repeat").to_numpy()
    distinct, places = np.unique(keys, axis=0, return_inverse=True)
    if not 2 <= len(distinct) <= _MOST_FOLDS:
        return None
    table = np.full((size, len(distinct)), np.nan)
    table[groups[known], places] = scores[known, 0]
    return table
