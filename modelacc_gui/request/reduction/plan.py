"""Which columns a reduction groups by, as the options and a sample of the rows call for."""

import math

import narwhals.stable.v2 as nw
import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.loading import interpret
from modelacc_gui.data.numbers import typed_number
from modelacc_gui.data.one_hot import sources_of
from modelacc_gui.data.roles import ModelColumns, Roles
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.vectors import to_vectors
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.records import replace
from modelacc_gui.request.options import Options, listed
from modelacc_gui.request.reduction.remote_frame import RemoteFrame
from modelacc_gui.request.thresholds import as_scored
from modelacc_gui.request.where import rule_parts
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.steps import Formula

_NEED_SINGLE_ROWS = {
    "join": "Join the tables in the engine instead.",
    "apply": "Give the review's threshold with threshold= instead.",
    "find_weak": "Name the columns to look at with segment= instead.",
    "find_suspect": "Evaluate a sample of the rows as a local frame instead.",
    "model_column": "Pivot the table in the engine, to one column for each model.",
}
_MOST_CLASSES_SOUGHT = 50
_MOST_LEVELS = 200
"""A column of numbers that has more in the sample is binned, if the counts do not fit."""
_USUAL_THRESHOLDS = (0.0, 0.5)
"""Of a logit, and of a probability."""


class Binned(Struct, frozen=True):
    name: str
    values: nw.Expr
    sample: Floats
    edges: tuple[float, ...]
    is_reversed: bool = False


class Plan(Struct, frozen=True):
    roles: Roles
    keys: tuple[str, ...]
    """The columns whose values are kept as they are."""
    scores: tuple[Binned, ...] = ()
    describing: tuple[Binned, ...] = ()


def _unavailable(option: str) -> Unavailable:
    advice = _NEED_SINGLE_ROWS[option]
    return Unavailable(f"{option}= needs single rows, and only counts come back. {advice}")


def sampled_predictions(remote: RemoteFrame, options: Options) -> Predictions:
    """The roles are guessed, and the cells checked, as they would be in a file."""
    for option in _NEED_SINGLE_ROWS:
        if getattr(options, option):
            raise _unavailable(option)
    wanted = options.input_for(Source())
    sample = remote.sample()
    given = wanted.roles if isinstance(wanted.roles, Roles) else Roles()
    truth = guess_roles(Table(sample), given, options.outputs()).roles.truth
    if truth and len(sample) < remote.rows and sample[truth].n_unique() <= _MOST_CLASSES_SOUGHT:
        seen = sample[truth].drop_nulls().unique().to_list()
        sample = pl.concat([sample, remote.rows_unlike(truth, seen)], how="vertical_relaxed")
    table = Table(sample, locate=lambda *_: "a sampled row", source=wanted.source)
    data = interpret(table, wanted, options.outputs())
    if isinstance(data, Predictions) and data.traits.has_grades:
        raise Unavailable(
            "Grades and ranked lists need single rows, and only counts come back. Fetch the "
            "table as a local frame instead."
        )
    if not isinstance(data, Predictions) or getattr(data.input.roles, "model_column", None):
        raise _unavailable("model_column")
    return data


def _describing_columns(table: Table, options: Options) -> list[str]:
    named = [*listed(options.segment), options.fairness, options.band_column]
    filtered = [rule_parts(rule, table)[0] for rule in listed(options.where)]
    return [table.find(name) for name in named if name] + filtered


def exact_plan(data: Predictions, options: Options) -> Plan:
    roles = data.input.roles
    assert isinstance(roles, Roles)
    is_over_time = options.time or options.period or options.reference_period or roles.cutoff
    roles = replace(
        roles.with_nothing_to_guess(), id="", time=roles.time or "" if is_over_time else ""
    )
    amounts = filter(None, (options.cost_fn_column, options.cost_fp_column))
    keys = [name for name in roles.columns if name != roles.count]
    if sources := sources_of(data.table, roles.truth or ""):
        keys = [*sources, *(name for name in keys if name != roles.truth)]
    keys += [*_describing_columns(data.table, options), *map(data.table.find, amounts)]
    return Plan(roles=roles, keys=tuple(dict.fromkeys(keys)))


def _as_numbers(values: nw.Expr) -> nw.Expr:
    """An engine sorts NaN above every number."""
    return values.cast(nw.Float64).fill_nan(None)


def _score_edges(
    review: Review, model: str, formula: Formula, options: Options
) -> tuple[float, ...]:
    """No bin straddles a threshold, so the confusion matrix is exact."""
    limits = (*options.thresholds.values(), options.review_from)
    given = [as_scored(review, model, edge) for edge in limits if edge is not None]
    given += map(typed_number, listed(options.band_edge))
    thresholds = [*_USUAL_THRESHOLDS, *map(review.model_named(model).units.mirrored, given)]
    return tuple(filter(math.isfinite, map(formula.raw_value, thresholds)))


def _class_column(
    remote: RemoteFrame, data: Predictions, model: ModelColumns, code: int
) -> tuple[str, nw.Expr] | None:
    """The column, or the place in a list, that holds a class's score."""
    if model.score and not model.score_is_of_prediction:
        return model.score, remote.column(model.score)
    for label, name in model.class_scores:
        if find_class(label, data.classes) == data.classes[code]:
            return name, remote.column(name)
    if len(model.by_position) != 1:
        return None
    name = model.by_position[0]
    outputs = data.model(model.name)
    wanted = outputs.class_scores[code] if outputs.class_scores else outputs.values
    for place, values in enumerate(to_vectors(data.table, name)):
        if wanted is not None and np.array_equal(values[data.table_rows], wanted):
            return name, remote.column(name).list.get(place)
    return None


def _binned_score(
    remote: RemoteFrame, review: Review, model: ModelColumns, options: Options
) -> tuple[Binned, ModelColumns] | None:
    """What the model's formula starts from, and the model as one column of that."""
    data = review.data
    judged = review.one_class(model.name)
    if not judged.has_scores:
        return None
    formula = judged.model.formula_in(data, review.positive)
    found = _class_column(remote, data, model, formula.column)
    if found is None:
        return None
    name, values = found
    values = _as_numbers(values)
    if formula.less is not None and (other := _class_column(remote, data, model, formula.less)):
        values = _as_numbers(values - _as_numbers(other[1]))
    binned = Binned(
        name=name,
        values=values,
        sample=formula.raw_values(data.model(model.name)),
        edges=_score_edges(review, model.name, formula, options),
        is_reversed=formula.is_falling,
    )
    columns = ModelColumns(model.name, prediction=model.prediction, score=name)
    if data.classes[formula.column] != review.positive:
        columns = replace(columns, score=None, class_scores=((data.classes[formula.column], name),))
    return binned, columns


def _filter_edges(table: Table, name: str, options: Options) -> tuple[float, ...]:
    rules = [rule_parts(rule, table) for rule in listed(options.where)]
    edges = [typed_number(text) for column, _, text in rules if column == name and text]
    return tuple(filter(math.isfinite, edges))


def binned_plan(remote: RemoteFrame, review: Review, exact: Plan, options: Options) -> Plan:
    """A plan that bins a binary task's scores, and the quantities that make segments."""
    data = review.data
    roles = exact.roles
    models = []
    scores = []
    for model in roles.models:
        found = _binned_score(remote, review, model, options) if data.traits.has_threshold else None
        if found is None:
            models.append(model)
            continue
        scores.append(found[0])
        models.append(found[1])
        roles = replace(roles, positive=data.positive)
    describing = []
    for name in dict.fromkeys(_describing_columns(data.table, options)):
        column = data.table.column(name)
        is_quantity = column.dtype.is_numeric() and column.n_unique() > _MOST_LEVELS
        if is_quantity and name not in exact.roles.columns:
            edges = _filter_edges(data.table, name, options)
            sample = column.cast(pl.Float64).to_numpy()
            describing.append(Binned(name, _as_numbers(remote.column(name)), sample, edges))
    roles = replace(roles, models=tuple(models))
    gone = set(exact.roles.columns) - set(roles.columns)
    gone |= {each.name for each in (*scores, *describing)}
    return Plan(
        roles=roles,
        keys=tuple(name for name in exact.keys if name not in gone),
        scores=tuple(scores),
        describing=tuple(describing),
    )
