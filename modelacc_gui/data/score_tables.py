"""Tables of scores that were already computed: by fold and complexity, or by dataset and model."""

import re
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from msgspec.structs import replace

from modelacc_gui.data import conventions as names
from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import DatasetRoles, FoldRoles, Guess, Input
from modelacc_gui.data.table import Table, counted, listing
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Floats, Ints

SPLIT_COLUMN = re.compile(r"(?i)split\d+_test_(.+)|fold[ _]?\d+()")
_BESIDE_THE_POINT = r".*\b(train|training|time|latency|seconds|std|sd|se)\b.*"
_ABOUT_THE_DATASET = (
    r"mean|average|avg|median|best|rank|rows|size|instances|samples|features|classes|fold|did"
    r"|(n|num|no)( .*)?|.* (std|sd|se)"
)
_DIRECTION = (
    "Nothing says whether higher or lower scores are better. "
    "Use --higher-is-better or --lower-is-better."
)


@dataclass(frozen=True, eq=False)
class FoldScores:
    input: Input
    table: Table
    roles: FoldRoles
    metric: str
    candidates: tuple[tuple[str, float, Floats], ...]
    """Each candidate's name, complexity and fold scores."""
    warnings: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class DatasetScores:
    input: Input | None
    table: Table | None
    metric: str
    higher_is_better: bool
    datasets: tuple[str, ...]
    models: tuple[str, ...]
    scores: Floats
    """Datasets by models, with NaN for a missing cell."""
    warnings: tuple[str, ...]


def _one(candidates: list[str], what: str, flag: str) -> str:
    if len(candidates) == 1:
        return ""
    among = f" The candidates are {listing(candidates)}." if candidates else ""
    return f"No single column is clearly {what}.{among} Use {flag}."


def _value_columns(columns: Columns) -> list[str]:
    numeric = [name for name in columns.numeric() if names.rank_of(name, names.ID) is None]
    held_out = [name for name in numeric if not names.named(name, _BESIDE_THE_POINT)] or numeric
    plain = "((test|val|validation|cv) )?(value|score|estimate)"
    return [
        n for n in held_out if names.higher_is_better(n) is not None or names.named(n, plain)
    ] or held_out


def guess_folds(table: Table, given: FoldRoles) -> Guess:
    columns = Columns(table)
    splits = {n: found[1] or "score" for n in columns if (found := SPLIT_COLUMN.fullmatch(n))}
    metric = (
        table.find(given.values[0]) if len(given.values) == 1 else next(iter(splits.values()), "")
    )
    wide = [n for n, m in splits.items() if metric in (m, f"mean_test_{m}")]
    values = [columns.claim(name) or "" for name in wide or given.values]
    fold = columns.claim(given.fold or (None if wide else columns.first(names.FOLD + "|split|id")))
    complexity = [columns.claim(given.complexity) or ""] if given.complexity else []
    if not complexity:
        varying = [n for n in columns if len(set(columns[n].cells)) > 1 and n != "params"]
        known = f"{names.COMPLEXITY}|{names.LARGER_IS_SIMPLER}"
        complexity = (
            columns.matching("complexity")
            or [name for name in varying if name.startswith("param_")]
            or [name for name in varying if names.named(name, known)]
            or [name for name in varying if columns[name].is_whole]
        )
    doubt = _one(complexity, "the complexity", "--complexity")
    columns.claim(next(iter(complexity), None))
    if not values:
        values = _value_columns(columns)
        doubt, values = doubt or _one(values, "the score", "--value"), values[:1]
    higher = given.higher_is_better
    if higher is None and values:
        # scikit-learn negates its losses, so its scores always rise with merit.
        higher = True if values[0].startswith("split") else names.higher_is_better(values[0])
    larger, notes = given.larger_is_simpler, []
    if larger is None and complexity:
        larger = not given.complexity and names.named(complexity[0], names.LARGER_IS_SIMPLER)
        if names.named(complexity[0], names.LARGER_IS_SIMPLER):
            other = "--smaller-is-simpler" if larger else "--larger-is-simpler"
            side = "Larger" if larger else "Smaller"
            notes.append(f"{side} '{complexity[0]}' was taken as simpler; {other} reverses that.")
    roles = FoldRoles(next(iter(complexity), None), tuple(values), fold, larger, higher)
    return Guess(roles, doubt or (_DIRECTION if higher is None else ""), tuple(notes))


def _finite_scores(table: Table, columns: tuple[str, ...]) -> Floats:
    scores = np.column_stack([to_numbers(table, name) for name in columns])
    for row, place in np.argwhere(np.isinf(scores))[:1].tolist():
        raise table.fault(row, columns[place], "is infinite.")
    return scores


def _refuse_repeats(table: Table, first: Floats, second: Labels, column: str, what: str) -> None:
    _, firsts = np.unique(np.column_stack([first, second.codes]), axis=0, return_index=True)
    if len(firsts) < len(first):
        row = int(np.setdiff1d(np.arange(len(first)), firsts)[0])
        raise table.fault(row, column, f"comes a second time for the same {what}.")


def build_folds(table: Table, roles: FoldRoles, origin: Input) -> FoldScores:
    if not roles.complexity or not roles.values or roles.higher_is_better is None:
        raise InputError("Choose the complexity, the scores, and which direction is better.")
    complexity = to_numbers(table, roles.complexity)
    if "max" in names.words(roles.complexity):  # scikit-learn leaves max_depth=None empty.
        complexity = np.where(np.isnan(complexity), np.inf, complexity)
    if np.isnan(complexity).any():
        raise table.fault(int(np.isnan(complexity).argmax()), roles.complexity, "is no complexity.")
    scores = _finite_scores(table, roles.values)
    if len(roles.values) > 1:
        named = table.frame["params"] if "params" in table.columns else complexity
        is_grid = len(set(complexity)) < len(complexity)
        labels = [str(name) if is_grid else "" for name in named]
        groups = list(zip(labels, complexity.tolist(), scores, strict=True))
    else:
        if roles.fold and not any(names.named(name, names.ROUND) for name in table.columns):
            folds = to_levels(table.frame[roles.fold])
            _refuse_repeats(table, complexity, folds, roles.fold, f"'{roles.complexity}'")
        check_limit("columns", len(levels := np.unique(complexity)), f"'{roles.complexity}'")
        groups = [("", level, scores[complexity == level, 0]) for level in levels.tolist()]
    candidates = [
        (name or "no limit" * (level == np.inf), level, values[~np.isnan(values)])
        for name, level, values in groups
    ]
    usable = tuple(candidate for candidate in candidates if len(candidate[2]) > 1)
    if not usable:
        raise InputError("A standard error needs the scores of at least two folds per complexity.")
    warnings = [*table.notes]
    if missing := int(np.isnan(scores).sum()):
        warnings.append(f"Left out {counted(missing, 'missing score')}.")
    if thin := [f"{level:g}" for _, level, values in candidates if len(values) < 2]:
        warnings.append(f"Left out complexity {listing(thin)}, with fewer than two fold scores.")
    split = SPLIT_COLUMN.fullmatch(roles.values[0])
    metric = (split[1] or "score") if split else roles.values[0]
    return FoldScores(origin, table, roles, metric, usable, tuple(warnings))


def guess_datasets(table: Table, given: DatasetRoles) -> Guess:
    columns = Columns(table)
    values = [columns.claim(name) or "" for name in given.values]
    model = columns.claim(given.model_column)
    dataset = columns.claim(given.dataset or columns.first(names.DATASET))
    if model is None and len(values) < 2:
        model = columns.claim(columns.first(names.MODEL_COLUMN))
    if dataset is None:
        text = [name for name in columns if not columns[name].is_numeric]
        dataset = columns.claim(next(iter(text or columns.best(names.ID)), None))
    doubt, notes = "", []
    if (kinds := columns.first("metric|measure")) and len(columns[kinds].labels) > 1:
        raise InputError(
            f"The table mixes the metrics {listing(sorted(columns[kinds].labels))}. Keep one."
        )
    if not values and model and dataset:
        values = _value_columns(columns)
        doubt, values = _one(values, "the score", "--value"), values[:1]
    elif not values:
        # Any cell that starts as a number makes a model's column, whose other cells must be read.
        scored = [n for n, c in columns.items() if any(re.match(r"[-+.]?\d", x) for x in c.labels)]
        skipped = [
            n
            for n in scored
            if names.named(n, _ABOUT_THE_DATASET) or names.rank_of(n, names.ID) is not None
        ]
        values = [name for name in scored if name not in skipped]
        notes += [f"{listing(skipped)} was not taken as a model."] * bool(skipped)
    directions = {names.higher_is_better(name) for name in values}
    higher = given.higher_is_better
    if higher is None and len(directions) == 1:
        higher = directions.pop()
    roles = replace(given, dataset=dataset, values=tuple(values), model_column=model)
    return Guess(
        replace(roles, higher_is_better=higher),
        doubt or _DIRECTION * (higher is None),
        tuple(notes),
    )


def _in_file_order(table: Table, name: str) -> Labels:
    levels = to_levels(table.frame[name])
    if (levels.codes < 0).any():
        raise table.fault(int(levels.codes.argmin()), name, "is empty, but every row needs a name.")
    order = list(dict.fromkeys(levels.names[code] for code in levels.codes.tolist()))
    place = {level: code for code, level in enumerate(order)}
    return Labels(levels.recode(place.__getitem__), tuple(order))


def build_datasets(table: Table, roles: DatasetRoles, origin: Input) -> DatasetScores:
    if not roles.values or roles.higher_is_better is None:
        raise InputError("Choose the columns of scores, and which direction is better.")
    values = _finite_scores(table, roles.values)
    rows: Ints = np.indices(values.shape)[0]
    places: Ints = np.indices(values.shape)[1]
    datasets = tuple(f"row {row + 1}" for row in range(len(table)))
    models, metric = roles.values, "score"
    if roles.model_column:
        levels = _in_file_order(table, roles.model_column)
        if roles.dataset:
            models, metric = levels.names, roles.values[0]
            places = np.broadcast_to(levels.codes[:, None], values.shape)
        else:  # A row for each model, and a column for each dataset.
            models, datasets = levels.names, roles.values
            rows, places = places, np.broadcast_to(levels.codes[:, None], values.shape)
    if roles.dataset:
        levels = _in_file_order(table, roles.dataset)
        datasets, rows = levels.names, np.broadcast_to(levels.codes[:, None], values.shape)
    check_limit("models", len(models), table.source.name)
    cells: dict[tuple[int, int], list[Decimal]] = {}
    for row, place, value in zip(rows.flat, places.flat, values.ravel().tolist(), strict=True):
        if not np.isnan(value):
            cells.setdefault((int(row), int(place)), []).append(Decimal(repr(value)))
    scores = np.full((len(datasets), len(models)), np.nan)
    for cell, repeats in cells.items():
        # Averaged in decimal, so that means which tie on paper tie here.
        scores[cell] = float(sum(repeats) / len(repeats))
    warnings = [*table.notes]
    if repeated := sum(len(repeats) > 1 for repeats in cells.values()):
        warnings.append(f"Averaged the repeated scores in {counted(repeated, 'cell')}.")
    higher = roles.higher_is_better
    return DatasetScores(origin, table, metric, higher, datasets, models, scores, tuple(warnings))
