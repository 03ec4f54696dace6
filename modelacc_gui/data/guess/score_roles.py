"""Guessing the roles in a table of scores: by fold and complexity, or by dataset and model."""

import re

from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import DatasetRoles, Guess
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, use
from modelacc_gui.wording import listing

BESIDE_THE_POINT = r".*\b(train|training|time|latency|seconds|std|sd|se)\b.*"

_ABOUT_THE_DATASET = (
    r"mean|average|avg|median|best|rank|rows|size|instances|samples|features|classes|fold|did"
    r"|(n|num|no)( .*)?|.* (std|sd|se)"
)
NO_DIRECTION = Caution(
    "Nothing says whether higher or lower scores are better.",
    use("{higher_is_better} or {lower_is_better}"),
)


def one_of(candidates: list[str], what: str, flag: str) -> Caution | None:
    if len(candidates) == 1:
        return None
    among = f" The candidates are {listing(candidates)}." if candidates else ""
    return Caution(f"No single column is clearly {what}.{among}", use(flag))


def value_columns(columns: Columns) -> list[str]:
    numeric = [name for name in columns.numeric() if names.rank_of(name, names.ID) is None]
    held_out = [name for name in numeric if not names.named(name, BESIDE_THE_POINT)] or numeric
    plain = "((test|val|validation|cv) )?(value|score|estimate)"
    return [
        n for n in held_out if names.higher_is_better(n) is not None or names.named(n, plain)
    ] or held_out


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
        candidates = value_columns(columns)
        doubt = one_of(candidates, "the score", "{value}")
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
