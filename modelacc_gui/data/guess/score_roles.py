"""Guessing the roles in a table of scores: by fold and complexity, or by dataset and model."""

import re
from dataclasses import replace

from modelacc_gui.data import conventions as names
from modelacc_gui.data.conventions import SPLIT_COLUMN
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import DatasetRoles, FoldRoles, Guess
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError
from modelacc_gui.wording import listing

_BESIDE_THE_POINT = r".*\b(train|training|time|latency|seconds|std|sd|se)\b.*"

_ABOUT_THE_DATASET = (
    r"mean|average|avg|median|best|rank|rows|size|instances|samples|features|classes|fold|did"
    r"|(n|num|no)( .*)?|.* (std|sd|se)"
)

_DIRECTION = (
    "Nothing says whether higher or lower scores are better. "
    "Use --higher-is-better or --lower-is-better."
)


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
