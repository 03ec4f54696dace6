"""Guessing the roles in a table of scores: by fold and complexity, or by dataset and model."""

import re

from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.conventions import SPLIT_COLUMN
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import DatasetRoles, FoldRoles, Guess
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, Remedy, use
from modelacc_gui.wording import listing

_BESIDE_THE_POINT = r".*\b(train|training|time|latency|seconds|std|sd|se)\b.*"

_ABOUT_THE_DATASET = (
    r"mean|average|avg|median|best|rank|rows|size|instances|samples|features|classes|fold|did"
    r"|(n|num|no)( .*)?|.* (std|sd|se)"
)
NO_DIRECTION = Caution(
    "Nothing says whether higher or lower scores are better.",
    use("--higher-is-better or --lower-is-better"),
)


def _one(candidates: list[str], what: str, flag: str) -> Caution | None:
    if len(candidates) == 1:
        return None
    among = f" The candidates are {listing(candidates)}." if candidates else ""
    return Caution(f"No single column is clearly {what}.{among}", use(flag))


def _value_columns(columns: Columns) -> list[str]:
    numeric = [name for name in columns.numeric() if names.rank_of(name, names.ID) is None]
    held_out = [name for name in numeric if not names.named(name, _BESIDE_THE_POINT)] or numeric
    plain = "((test|val|validation|cv) )?(value|score|estimate)"
    return [
        n for n in held_out if names.higher_is_better(n) is not None or names.named(n, plain)
    ] or held_out


def guess_folds(table: Table, given: FoldRoles) -> Guess[FoldRoles]:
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
            notes.append(
                Caution(
                    f"{side} '{complexity[0]}' was taken as simpler;",
                    Remedy(f"{other} reverses that."),
                )
            )
    roles = FoldRoles(
        complexity=next(iter(complexity), None),
        values=tuple(values),
        fold=fold,
        larger_is_simpler=larger,
        higher_is_better=higher,
    )
    return Guess(roles, doubt or (NO_DIRECTION if higher is None else None), tuple(notes))


def _refuse_mixed_metrics(columns: Columns) -> None:
    name = columns.first("metric|measure")
    if name and len(columns[name].labels) > 1:
        metrics = listing(sorted(columns[name].labels))
        raise InputError(f"The table mixes the metrics {metrics}. Keep one.")


def _model_columns(columns: Columns) -> tuple[list[str], list[str]]:
    """Of a wide table: the models' columns, and the numeric ones that describe the dataset."""
    models = []
    skipped = []
    for name, column in columns.items():
        # Any cell that starts as a number makes a model's column, whose other cells must be read.
        if not any(re.match(r"[-+.]?\d", label) for label in column.labels):
            continue
        if names.named(name, _ABOUT_THE_DATASET) or names.rank_of(name, names.ID) is not None:
            skipped.append(name)
        else:
            models.append(name)
    return models, skipped


def _dataset_keys(columns: Columns, given: DatasetRoles) -> DatasetRoles:
    model = columns.claim(given.model_column)
    dataset = columns.claim(given.dataset or columns.first(names.DATASET))
    if model is None and len(given.values) < 2:
        model = columns.claim(columns.first(names.MODEL_COLUMN))
    if dataset is None:
        texts = [name for name in columns if not columns[name].is_numeric]
        dataset = columns.claim(texts[0]) if texts else columns.claim_best(names.ID)
    return changed(given, dataset=dataset, model_column=model)


def guess_datasets(table: Table, given: DatasetRoles) -> Guess[DatasetRoles]:
    columns = Columns(table)
    values = [columns.claim(name) or "" for name in given.values]
    roles = _dataset_keys(columns, given)
    _refuse_mixed_metrics(columns)
    doubt = None
    notes = []
    if not values and roles.model_column and roles.dataset:
        candidates = _value_columns(columns)
        doubt = _one(candidates, "the score", "--value")
        values = candidates[:1]
    elif not values:
        values, skipped = _model_columns(columns)
        if skipped:
            notes.append(Caution(f"{listing(skipped)} was not taken as a model."))
    directions = {names.higher_is_better(name) for name in values}
    higher = given.higher_is_better
    if higher is None and len(directions) == 1:
        higher = directions.pop()
    if higher is None:
        doubt = doubt or NO_DIRECTION
    return Guess(changed(roles, values=tuple(values), higher_is_better=higher), doubt, tuple(notes))
