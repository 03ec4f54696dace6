"""The public functions. Results have the keys of the command line's JSON."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from numpy.typing import ArrayLike

from modelacc_gui.api.arrays import Arrays, NamedArrays, predictions_from
from modelacc_gui.api.keywords import Keywords, with_listed_keywords
from modelacc_gui.api.notebook import ShownResult, notebook_shell
from modelacc_gui.api.score_tables import review_with
from modelacc_gui.api.window import check_display, handed_over, start_window
from modelacc_gui.data.loading import NeedsChoice
from modelacc_gui.data.roles import NamedColumns, TaskName, roles_of
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace
from modelacc_gui.report.output import rendered
from modelacc_gui.report.results import report_result
from modelacc_gui.request.frames import is_in_an_engine, opened_frame
from modelacc_gui.request.opening import opened_with, with_options
from modelacc_gui.request.options import FilePath, Options, is_path, options_from, path_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.safe_write import written_whole
from modelacc_gui.review.saved.storage import input_paths
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import WITHOUT_BOOTSTRAP

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_REPORT_KINDS = {".html": "html", ".htm": "html", ".pdf": "pdf", ".xlsx": "xlsx"}


def _result(ask: Asker, review: Review) -> dict[str, Any]:
    result = report_result(ask, review).as_json()
    return result if notebook_shell() is None else ShownResult(result)


def evaluate(
    truth: ArrayLike,
    scores: Arrays = None,
    *,
    predictions: Arrays = None,
    classes: Sequence[object] | None = None,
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

    `scores` and `predictions` are each one array or a dict of arrays by model name. Scores may have
    a column for each class, as `predict_proba` gives them; `classes` names those columns, which
    otherwise follow the sorted classes. One multiclass model's scores may also be a dict by class.

    >>> evaluate([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1])["models"][0]["roc_auc"]
    0.75
    """
    arrays = NamedArrays()
    score = arrays.add_models(scores, "score")
    prediction = arrays.add_models(predictions, "prediction")
    if not score and not prediction:
        raise InputError("Give scores or predictions.")
    roles: dict[str, Any] = dict.fromkeys(roles_of(NamedColumns), "")
    given = {"truth": truth, "weight": weights, "count": counts, "group": groups}
    for role, values in given.items():
        if values is not None:
            roles[role] = arrays.add(role, values)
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
    review = Review(settings=WITHOUT_BOOTSTRAP).holding(predictions_from(arrays, options, classes))
    ask = Asker()
    return _result(ask, with_options(ask, review, options))


@with_listed_keywords
def evaluate_file(path: FilePath, **keywords: Unpack[Keywords]) -> dict[str, Any]:
    """Evaluate a file or re-run a saved review. The keywords are the command line's flags."""
    options = options_from(keywords)
    ask = Asker()
    return _result(ask, opened_with(ask, path_of(path), options, options.outputs()))


@with_listed_keywords
def evaluate_table(frame: object, **keywords: Unpack[Keywords]) -> dict[str, Any]:
    """Evaluate a pandas, polars or Arrow table, a DuckDB relation or a PySpark DataFrame.

    DuckDB and Spark reduce their rows to counts, and only those are brought back.
    """
    ask = Asker()
    return _result(ask, opened_frame(ask, frame, options_from(keywords)))


def _reported(ask: Asker, data: object, options: Options) -> Review:
    """With no keyword about the data, it may be any kind of table that the window opens."""
    if replace(options, pages=None) == Options() and not is_in_an_engine(data):
        with suppress(NeedsChoice):
            review = review_with(ask, data, None)
            return (
                with_options(ask, review, options)
                if review.predictions
                else review.changed(options.plain_change())
            )
    if is_path(data):
        return opened_with(ask, path_of(data), options, options.outputs())
    return opened_frame(ask, data, options)


@with_listed_keywords
def write_report(data: object, output: FilePath, **keywords: Unpack[Keywords]) -> None:
    """Write the report on a frame, a file or a saved review.

    The name's ending chooses the form: .html, .pdf, or .xlsx for a workbook of the tables.
    """
    options = options_from(keywords)
    target = Path(path_of(output))
    kind = _REPORT_KINDS.get(target.suffix.lower())
    if kind is None:
        raise InputError(f"A report's name must end in .html, .pdf or .xlsx, unlike {target.name}.")
    ask = Asker()
    review = _reported(ask, data, options)
    read = [*input_paths(review), *([path_of(data)] if is_path(data) else [])]
    content = rendered(ask, review, kind)
    with written_whole(target, read) as stream:
        stream.write(content)


@with_listed_keywords
def plot(
    data: object,
    name: str,
    *,
    model: str | None = None,
    index: int = 0,
    **keywords: Unpack[Keywords],
) -> "Figure":
    """One of the report's pictures, such as "roc" or "reliability", as a matplotlib figure.

    `name` may also be its title in the report. `model` is the best one unless it is given. `index`
    counts from 0, where a section has several plots.
    """
    from modelacc_gui.api.figures import named_figure  # matplotlib is slow to import.

    ask = Asker()
    return named_figure(ask, _reported(ask, data, options_from(keywords)), name, model, index)


@with_listed_keywords
def show(data: object, **keywords: Unpack[Keywords]) -> None:
    """Open the window on a frame, a file or a saved review.

    In Jupyter and IPython this returns at once. In a script it waits until the window is closed.
    """
    options = options_from(keywords)
    check_display()
    window = start_window(handed_over(data, options))
    if notebook_shell() is None:
        window.wait()
