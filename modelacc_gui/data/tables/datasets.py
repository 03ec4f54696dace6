"""Scores of models on datasets."""

from decimal import Decimal
from itertools import compress

import numpy as np
from msgspec import Struct

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.roles import DatasetRoles, Input
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.scores import finite_scores
from modelacc_gui.errors import Caution, InputError, as_cautions
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.wording import counted, listing


class DatasetScores(Struct, frozen=True, eq=False):
    input: Input | None
    table: Table | None
    metric: str
    higher_is_better: bool
    datasets: tuple[str, ...]
    models: tuple[str, ...]
    scores: Floats
    """Datasets by models, with NaN for a missing cell."""
    warnings: tuple[Caution, ...]


def _in_file_order(table: Table, name: str) -> Labels:
    levels = to_levels(table.column(name))
    if (levels.codes < 0).any():
        raise table.fault(int(levels.codes.argmin()), name, "is empty, but every row needs a name.")
    order = list(dict.fromkeys(levels.names[code] for code in levels.codes.tolist()))
    place = {level: code for code, level in enumerate(order)}
    return Labels(levels.recode(place.__getitem__), tuple(order))


def _what_tells_repeats_apart(table: Table, roles: DatasetRoles) -> list[str]:
    keys = list(filter(None, [roles.dataset, roles.model_column]))
    others = [name for name in table.columns if name not in (*keys, *roles.values)]
    return [
        name
        for name in others
        if not Profile(table, name).is_fractional and table.parts_further(name, keys)
    ]


def build_datasets(table: Table, roles: DatasetRoles, origin: Input) -> DatasetScores:
    if not roles.values or roles.higher_is_better is None:
        raise InputError("Choose the columns of scores, and which direction is better.")
    values = finite_scores(table, roles.values)
    rows: Ints = np.indices(values.shape)[0]
    places: Ints = np.indices(values.shape)[1]
    datasets = tuple(f"row {row + 1}" for row in range(len(table)))
    models = roles.values
    metric = "score"
    if roles.model_column:
        levels = _in_file_order(table, roles.model_column)
        if roles.dataset:
            models = levels.names
            metric = roles.values[0]
            places = np.broadcast_to(levels.codes[:, None], values.shape)
        else:  # A row for each model, and a column for each dataset.
            models = levels.names
            datasets = roles.values
            rows = places
            places = np.broadcast_to(levels.codes[:, None], values.shape)
    if roles.dataset:
        levels = _in_file_order(table, roles.dataset)
        datasets = levels.names
        rows = np.broadcast_to(levels.codes[:, None], values.shape)
    check_limit("models", len(models), table.source.name)
    cells: dict[tuple[int, int], list[Decimal]] = {}
    for row, place, value in zip(rows.flat, places.flat, values.ravel().tolist(), strict=True):
        if not np.isnan(value):
            cells.setdefault((int(row), int(place)), []).append(Decimal(repr(value)))
    scores = np.full((len(datasets), len(models)), np.nan)
    for cell, repeats in cells.items():
        # Averaged in decimal, so that means which tie on paper tie here.
        scores[cell] = float(sum(repeats) / len(repeats))
    warnings: list[str | Caution] = [*table.notes]
    if repeated := sum(len(repeats) > 1 for repeats in cells.values()):
        over = _what_tells_repeats_apart(table, roles)
        across = f", across {listing(over)}" if over else ""
        warnings.append(f"Averaged the repeated scores in {counted(repeated, 'cell')}{across}.")
    is_scored = ~np.isnan(scores).all(axis=0)
    if is_scored.any() and not is_scored.all():
        warnings.append(f"Left out {listing(compress(models, ~is_scored))}, with no score at all.")
        models = tuple(compress(models, is_scored))
        scores = scores[:, is_scored]
    higher = roles.higher_is_better
    return DatasetScores(
        input=origin,
        table=table,
        metric=metric,
        higher_is_better=higher,
        datasets=datasets,
        models=models,
        scores=scores,
        warnings=as_cautions(warnings),
    )
