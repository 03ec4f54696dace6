"""The public Python functions. Both return what `modelacc report --format json` prints."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, get_args

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from modelacc_gui.data.loading import interpret
from modelacc_gui.data.roles import Input, Join, Roles, Task
from modelacc_gui.data.table import DecimalMark, Source, Table, unique_names
from modelacc_gui.errors import InputError
from modelacc_gui.report.results import report_result
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.request import Request, opened
from modelacc_gui.review.review import Review
from modelacc_gui.review.settings import Settings

Arrays = ArrayLike | Mapping[Any, ArrayLike] | None
Names = str | Sequence[str]


def _series(name: str, values: ArrayLike) -> pl.Series:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"'{name}' is not an array: {error}") from None
    if array.ndim != 1:
        raise InputError(f"'{name}' must be one-dimensional. Give class scores as a dict by class.")
    if array.dtype.kind in "OS":
        cells = array.astype(str).tolist() if array.dtype.kind == "S" else array.tolist()
        return pl.Series(name, [None if cell is None else str(cell) for cell in cells], pl.String)
    return pl.Series(name, array)


def _by_name(arrays: Arrays, default: str) -> dict[str, ArrayLike]:
    if isinstance(arrays, Mapping):
        return {str(name): values for name, values in arrays.items()}
    return {} if arrays is None else {default: arrays}


def _checked(task: Task | None) -> Task | None:
    if task not in (None, *get_args(Task)):
        raise InputError(f"The task must be one of {', '.join(get_args(Task))}, not '{task}'.")
    return task


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def evaluate(
    truth: ArrayLike,
    scores: Arrays = None,
    *,
    predictions: Arrays = None,
    task: Task | None = None,
    positive: object = None,
    weights: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    threshold: float | None = None,
    goal: str | None = None,
    beta: float = 1.0,
    cost_fp: float = 1.0,
    cost_fn: float = 1.0,
    bootstrap: int = 0,
    seed: int = 0,
) -> dict[str, Any]:
    """Evaluate arrays.

    `scores` and `predictions` are each one array or a dict of arrays by model name. In a multiclass
    task, `scores` is one model's dict of arrays by class.

    >>> evaluate([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1])["models"][0]["roc_auc"]
    0.75
    """
    request = Request(threshold, goal, beta, cost_fp, cost_fn, bootstrap, seed)
    given = [("score", *each) for each in _by_name(scores, "score").items()]
    given += [("prediction", *each) for each in _by_name(predictions, "prediction").items()]
    if not given:
        raise InputError("Give scores or predictions.")
    extras = {"truth": truth, "weight": weights, "count": counts}
    given += [(role, role, values) for role, values in extras.items() if values is not None]
    names = unique_names([name for _, name, _ in given])
    columns = [_series(name, values) for name, (_, _, values) in zip(names, given, strict=True)]
    if len({len(column) for column in columns}) > 1 or not len(columns[0]):
        lengths = ", ".join(f"{column.name} {len(column):,}" for column in columns)
        raise InputError(
            f"The arrays must have the same number of rows, and at least one: {lengths}."
        )
    kinds = [(kind, name) for (kind, _, _), name in zip(given, names, strict=True)]
    named = {role: dict(kinds).get(role, "") for role in extras}
    label = None if positive is None else str(positive)
    roles = Roles(
        named["truth"], _checked(task), (), label, named["weight"], named["count"], "", "", ""
    )
    outputs = [(kind, name) for kind, name in kinds if kind not in extras]
    data = interpret(Table(pl.DataFrame(columns)), Input(Source(), roles), outputs)
    return report_result(
        Asker(), request.applied(Review(settings=Settings(rounds=0)).holding(data))
    )


def evaluate_file(
    path: str | os.PathLike[str],
    *,
    truth: str | None = None,
    score: Names = (),
    prediction: Names = (),
    task: Task | None = None,
    positive: object = None,
    weight: str | None = None,
    count: str | None = None,
    id: str | None = None,
    fold: str | None = None,
    model_column: str | None = None,
    join: str | os.PathLike[str] | None = None,
    on: str | None = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    threshold: float | None = None,
    goal: str | None = None,
    beta: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
    segment: Names = (),
    find_weak: bool = False,
) -> dict[str, Any]:
    """Evaluate a file or re-run a saved review. The options are the command line's flags."""
    label = None if positive is None else str(positive)
    request = Request(
        threshold,
        goal,
        beta,
        cost_fp,
        cost_fn,
        bootstrap,
        seed,
        _listed(segment),
        find_weak,
        positive=label,
    )
    roles = Roles(truth, _checked(task), (), label, weight, count, id, fold, model_column)
    joins = () if join is None else (Join(Source(os.fspath(join)), on),)
    outputs = [("score", n) for n in _listed(score)] + [
        ("prediction", n) for n in _listed(prediction)
    ]
    ask, source = Asker(), Source(os.fspath(path), None, sheet, decimal)
    return report_result(ask, request.applied(opened(ask, Input(source, roles, joins), outputs)))
