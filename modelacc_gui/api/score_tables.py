"""The public functions on tables of scores. Each gives the JSON of the command of its name."""

from collections.abc import Iterable, Mapping
from functools import wraps
from typing import Any, cast, get_type_hints

import msgspec
import numpy as np

from modelacc_gui.api.keywords import Function
from modelacc_gui.data.kinds import CURVE, DATASET_SCORES, ROUNDS, SEARCH, TableKind
from modelacc_gui.data.loading import interpret
from modelacc_gui.data.read.frames import read_arrays, read_frame
from modelacc_gui.data.roles import (
    AnyRoles,
    CurveRoles,
    DatasetRoles,
    FoldRoles,
    Input,
    Loss,
    RoundRoles,
)
from modelacc_gui.data.runs import run_from
from modelacc_gui.data.table import Source, Table
from modelacc_gui.errors import InputError
from modelacc_gui.report.results import result_for
from modelacc_gui.request.opening import opened, opened_for_ranking, table_for_ranking, with_given
from modelacc_gui.request.options import Names, is_path, listed, path_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Values
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import (
    WITHOUT_BOOTSTRAP,
    ChooseSettings,
    RazorRule,
    VarianceSettings,
)
from modelacc_gui.wording import shorten


def _plain(name: str, value: object, kind: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if kind == Names and isinstance(value, Iterable) and not isinstance(value, str):
        value = list(value)
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{name}={shorten(repr(value))} cannot be used. {error}.") from None


def _with_checked_keywords(function: Function) -> Function:
    """Refuse a value of the wrong type by its keyword, as the command line does by its flag."""
    kinds = get_type_hints(function)

    @wraps(function)
    def checked(*data: object, **keywords: object) -> object:
        plain = {
            name: _plain(name, value, kinds[name])
            if kinds.get(name, object) is not object
            else value
            for name, value in keywords.items()
        }
        return function(*data, **plain)

    return cast(Function, checked)


def table_of(data: object) -> Table:
    """A frame, or a dict of columns such as scikit-learn's `cv_results_`."""
    if not isinstance(data, Mapping):
        return read_frame(data)
    if not data:
        raise InputError("The dict has no columns.")
    return read_arrays({str(name): column for name, column in data.items()})


def review_with(ask: Asker, data: object, roles: AnyRoles | None) -> Review:
    """With no roles, the kind of table is guessed, as in the window."""
    if is_path(data):
        return opened(ask, Input(Source(path_of(data)), roles))
    table = table_of(data)
    return Review(settings=WITHOUT_BOOTSTRAP).holding(interpret(table, Input(table.source, roles)))


def _result(ask: Asker, review: Review, kind: TableKind) -> dict[str, Any]:
    return result_for(ask, review, kind).as_json()


@_with_checked_keywords
def simplest(
    data: object,
    *,
    complexity: Names = (),
    value: str | None = None,
    train_value: str | None = None,
    fold: str | None = None,
    resamples: int | None = None,
    margin: float | None = None,
    rule: RazorRule | None = None,
    larger_is_simpler: bool | None = None,
    higher_is_better: bool | None = None,
) -> dict[str, Any]:
    """The simplest candidate of a search that is as good as the best.

    `data` is a search's `cv_results_`, a frame or a path.
    """
    roles = FoldRoles(
        train_value=train_value,
        values=(value,) if value else (),
        fold=fold,
        larger_is_simpler=larger_is_simpler,
        higher_is_better=higher_is_better,
    )
    ask = Asker()
    review = review_with(ask, data, roles.with_parameters(listed(complexity)))
    chosen: Values = {
        ChooseSettings.resamples: resamples,
        ChooseSettings.margin: margin,
        ChooseSettings.rule: rule,
    }
    return _result(ask, with_given(review, chosen), SEARCH)


@_with_checked_keywords
def learning_curve(
    data: object,
    *,
    size: str | None = None,
    value: str | None = None,
    train_value: str | None = None,
    fold: str | None = None,
    where: Names = (),
    higher_is_better: bool | None = None,
) -> dict[str, Any]:
    """Would more data help? `data` holds scores by training size, or by epoch."""
    roles = CurveRoles(
        run=run_from(listed(where)),
        size=size,
        values=(value,) if value else (),
        train_value=train_value,
        fold=fold,
        higher_is_better=higher_is_better,
    )
    ask = Asker()
    return _result(ask, review_with(ask, data, roles), CURVE)


@_with_checked_keywords
def rank(
    data: object,
    *,
    dataset: str | None = None,
    model_column: str | None = None,
    value: Names | None = None,
    metric: str | None = None,
    higher_is_better: bool | None = None,
) -> dict[str, Any]:
    """Compare models across datasets.

    `data` holds their scores, or predictions that the column `dataset` splits. It may also be a
    list of paths, each to the predictions on one dataset.
    """
    roles = DatasetRoles(
        dataset=dataset,
        values=tuple(listed(value or ())),
        model_column=model_column,
        higher_is_better=higher_is_better,
    )
    ask = Asker()
    paths = data if isinstance(data, list | tuple) else [data]
    if paths and all(map(is_path, paths)):
        review = opened_for_ranking(ask, [Source(path_of(path)) for path in paths], roles, metric)
    else:
        table = table_of(data)
        review = table_for_ranking(table, Input(table.source, roles), roles, metric)
    return _result(ask, review, DATASET_SCORES)


@_with_checked_keywords
def bias_variance(
    data: object,
    *,
    round: str | None = None,
    id: str | None = None,
    truth: str | None = None,
    prediction: Names = (),
    true_value: str | None = None,
    complexity: str | None = None,
    loss: Loss | None = None,
    noise: float | None = None,
) -> dict[str, Any]:
    """Split the error of repeated predictions into bias, variance and noise."""
    roles = RoundRoles(
        truth=truth,
        predictions=tuple(listed(prediction)),
        round=round,
        id=id,
        true_value=true_value,
        complexity=complexity,
        loss=loss,
    )
    ask = Asker()
    review = with_given(review_with(ask, data, roles), {VarianceSettings.known_noise: noise})
    return _result(ask, review, ROUNDS)
