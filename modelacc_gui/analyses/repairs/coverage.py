"""What conformal sets or intervals hold: of all rows, of each class and of each segment."""

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.segments.breakdown import BINS, segment_columns_of
from modelacc_gui.data.dates import read_moments
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Ints, mean
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import describe, restricted, value_text
from modelacc_gui.review.questions.grouping import grouping
from modelacc_gui.review.scores.conformal import (
    Coverage,
    Promise,
    conformal_models,
    coverage_of,
    promise_of,
    whole_cutoff,
)
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.views.formatting import number
from modelacc_gui.views.plain_data import Json, plain_count

ASSUMPTION = (
    "The level is promised for all rows together, and only while new rows are like those that it "
    "was fitted on (exchangeable with them)."
)
_QUARTILES = (0.25, 0.5, 0.75)
_OVERLAP = 0.1
"""Two parts follow each other if no more than this share of either lies in the other's time."""


class Held(Struct, frozen=True):
    title: str
    rows: float
    covered: Estimate
    size: float
    """The mean number of classes in a set, or the mean width of an interval."""
    condition: Condition | None = None


class Reached(Struct, frozen=True):
    overall: Held
    by_class: tuple[Held, ...]
    by_prediction: tuple[Held, ...]
    """One width serves every row, so it misses most where the errors grow with the prediction."""
    by_segment: tuple[Held, ...]
    is_cross_fitted: bool


def _held(
    title: str,
    coverage: Coverage,
    sample: Sample,
    rows: Ints | None = None,
    condition: Condition | None = None,
) -> Held | None:
    own = sample if rows is None else sample.take(rows)
    if not own.total:
        return None
    chosen = slice(None) if rows is None else rows
    return Held(
        title=title,
        rows=own.cases,
        covered=Proportion.of_weighted(coverage.is_covered[chosen], own).estimate(),
        size=mean(coverage.sizes[chosen], own.weights),
        condition=condition,
    )


def _by_prediction(rows: Predictions, model: str, coverage: Coverage) -> list[Held | None]:
    if rows.traits.has_classes:
        return []
    values = rows.values_of(model)
    edges = np.quantile(values, _QUARTILES, weights=rows.sample.weights, method="inverted_cdf")
    bands = edges.searchsorted(values)
    found = []
    for band in range(len(edges) + 1):
        own = np.flatnonzero(bands == band)
        if 0 < len(own) < len(rows):
            title = f"predictions of {number(values[own].min())} to {number(values[own].max())}"
            found.append(_held(title, coverage, rows.sample, own))
    return found


@question("Measuring the coverage")
def _reached(ask: Asker, promise: Promise, scope: Scope, columns: tuple[str, ...]) -> Reached:
    rows = restricted(ask, scope)
    coverage = ask(coverage_of(promise, scope))
    by_class = [
        _held(label, coverage, rows.sample, np.flatnonzero(rows.codes == code))
        for code, label in enumerate(rows.classes)
    ]
    by_segment = []
    for column in columns:
        groups = ask(grouping(scope, column, BINS))
        for code, condition in enumerate(groups.conditions):
            own = np.flatnonzero(groups.codes == code)
            by_segment.append(_held(describe((condition,)), coverage, rows.sample, own, condition))
    overall = _held("All rows", coverage, rows.sample)
    assert overall is not None
    return Reached(
        overall=overall,
        by_class=tuple(filter(None, by_class)),
        by_prediction=tuple(filter(None, _by_prediction(rows, promise.model.name, coverage))),
        by_segment=tuple(filter(None, by_segment)),
        is_cross_fitted=coverage.is_cross_fitted,
    )


def reached_by(ask: Asker, review: Review, promise: Promise) -> Reached:
    return ask(_reached(promise, review.scope, segment_columns_of(review)))


def conformal_json(ask: Asker, review: Review, model: str) -> Json:
    promise = promise_of(review, model)
    if promise is None:
        return {"conformal": None}
    size = "mean_size" if review.data.traits.has_classes else "mean_width"

    def figures(held: Held) -> Json:
        return {
            "rows": plain_count(held.rows),
            "covered": held.covered.value,
            size: held.size,
            "intervals": {"covered": held.covered.interval},
        }

    reached = reached_by(ask, review, promise)
    segments = [
        {"where": {held.condition.column: value_text(held.condition)}, **figures(held)}
        for held in reached.by_segment
        if held.condition
    ]
    conformal = {
        "level": promise.level,
        "cutoff": whole_cutoff(ask, promise).cutoff,
        **figures(reached.overall),
        "by_class": [{"class": held.title, **figures(held)} for held in reached.by_class],
        "by_prediction": [{"band": held.title, **figures(held)} for held in reached.by_prediction],
        "by_segment": segments,
        "cross_fitted": reached.is_cross_fitted,
        "kept_from": promise.kept and promise.kept.rows.source,
        "assumption": ASSUMPTION,
    }
    return {"conformal": conformal}


@question("Setting the parts in order of time")
def _are_apart_in_time(ask: Asker, tuning: Scope, judged: Scope) -> bool:
    data = tuning.data
    try:
        moments = read_moments(data.table, data.roles.time)
    except InputError:
        return False  # Said where the dates are needed.
    spans = []
    for scope in (tuning, judged):
        own = moments[restricted(ask, scope).table_rows]
        if np.isnan(own).all():
            return False
        spans.append(np.nanquantile(own, [_OVERLAP, 1 - _OVERLAP]))
    starts, ends = np.transpose(spans)
    return bool(starts.max() >= ends.min() and starts.min() < ends.max())


def time_warning(ask: Asker, review: Review) -> str:
    """How the order of time breaks the assumption, or "" if nothing shows that it does."""
    data = review.data
    models = conformal_models(data)
    promise = promise_of(review, models[0]) if models and data.roles.time else None
    if promise is None:
        return ""
    if data.sample.steps is not None:
        how = "errors follow one another"
    elif promise.kept is not None:
        how = "the cutoff is from earlier data"
    elif review.is_tuned_on_judged:
        how = "the cutoff is fitted on later rows as well as earlier ones"
    elif ask(_are_apart_in_time(review.tuning_scope, Scope(data).in_parts(review.judged_parts))):
        how = "the judged rows are of another time than those that the cutoff was fitted on"
    else:
        return ""
    return (
        f"The rows are in time order along '{data.roles.time}', and {how}. So the conformal level "
        "is not promised for later rows: check the coverage as their truth arrives."
    )
