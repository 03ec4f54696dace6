"""The public Python functions. They return what `modelacc report --format json` prints."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from numpy.typing import ArrayLike

from modelacc_gui.data.loading import interpret
from modelacc_gui.data.read.frames import read_arrays
from modelacc_gui.data.roles import NamedColumns, TaskName, roles_of
from modelacc_gui.data.table import Source, names_beside
from modelacc_gui.errors import InputError
from modelacc_gui.report.results import report_result
from modelacc_gui.request.opening import opened_with, with_options
from modelacc_gui.request.options import FilePath, Options, option_table, options_from, path_of
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.settings import WITHOUT_BOOTSTRAP

Arrays = ArrayLike | Mapping[Any, ArrayLike] | None
_First = TypeVar("_First")
_Result = TypeVar("_Result")
_Keywords = ParamSpec("_Keywords")


def _with_keywords_of(
    make: Callable[_Keywords, Options],
) -> Callable[
    [Callable[[_First, Options], _Result]], Callable[Concatenate[_First, _Keywords], _Result]
]:
    """Turn `f(first, options)` into `f(first, *, one keyword for each option)`."""

    def decorate(function: Callable[[_First, Options], _Result]) -> Any:
        own = inspect.signature(function)
        first = next(iter(own.parameters.values()))
        keywords = [
            inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
            for option in option_table()
        ]
        signature = own.replace(parameters=[first, *keywords])

        @wraps(function)
        def call(*arguments: Any, **named: Any) -> _Result:
            given = signature.bind(*arguments, **named).arguments
            return function(given.pop(first.name), options_from(given))

        call.__signature__ = signature  # type: ignore[attr-defined]
        return call

    return decorate


def _by_name(arrays: Arrays, default: str) -> dict[str, ArrayLike]:
    if arrays is None:
        return {}
    if isinstance(arrays, Mapping):
        return {str(name): values for name, values in arrays.items()}
    return {default: arrays}


def _add(arrays: dict[str, ArrayLike], name: str, values: ArrayLike) -> str:
    """Returns the name under which the array was added."""
    unique = names_beside(list(arrays), [name])[0]
    arrays[unique] = values
    return unique


def evaluate(
    truth: ArrayLike,
    scores: Arrays = None,
    *,
    predictions: Arrays = None,
    task: TaskName | None = None,
    positive: object = None,
    weights: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    groups: ArrayLike | None = None,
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
    arrays: dict[str, ArrayLike] = {}
    score = [_add(arrays, *each) for each in _by_name(scores, "score").items()]
    prediction = [_add(arrays, *each) for each in _by_name(predictions, "prediction").items()]
    if not arrays:
        raise InputError("Give scores or predictions.")
    roles: dict[str, Any] = dict.fromkeys(roles_of(NamedColumns), "")
    for role, values in {
        "truth": truth,
        "weight": weights,
        "count": counts,
        "group": groups,
    }.items():
        if values is not None:
            roles[role] = _add(arrays, role, values)
    keywords = dict(
        **roles,
        score=score,
        prediction=prediction,
        task=task,
        positive=positive,
        threshold=threshold,
        goal=goal,
        beta=beta,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        bootstrap=bootstrap,
        seed=seed,
    )
    options = options_from(keywords)
    data = interpret(read_arrays(arrays), options.input_for(Source()), options.outputs())
    ask = Asker()
    return report_result(
        ask, with_options(ask, Review(settings=WITHOUT_BOOTSTRAP).holding(data), options)
    )


@_with_keywords_of(Options)
def evaluate_file(path: FilePath, options: Options) -> dict[str, Any]:
    """Evaluate a file or re-run a saved review. The keywords are the command line's flags."""
    ask = Asker()
    return report_result(ask, opened_with(ask, path_of(path), options, options.outputs()))
