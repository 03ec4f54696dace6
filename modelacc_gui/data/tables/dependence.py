"""Counting series and blocks of time, and not rows, where a model's errors cluster in them."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from modelacc_gui.data.dates import read_moments
from modelacc_gui.data.tables.predictions import Outputs, Predictions
from modelacc_gui.data.tables.series import BETWEEN_KEYS, series_in
from modelacc_gui.data.tables.structure import groups_of
from modelacc_gui.errors import Caution, InputError, Remedy
from modelacc_gui.metrics.arrays import Floats, Ints, ratio, tally
from modelacc_gui.metrics.diagnosis.clustering import clustering, clusters_in_time
from modelacc_gui.metrics.sample import group_codes
from modelacc_gui.records import replace

_FEWEST_SERIES = 5
"""With fewer, the figures are about those series alone."""


def steps_of(moments: Floats) -> Ints:
    """Each row's place among the distinct moments. A row with no date joins the last step."""
    return pl.Series(moments).rank("dense").to_numpy().astype(np.int32) - 1


def _separation(scores: Floats, rows: Predictions) -> Floats:
    """What each row adds to the gap between the two classes' mean scores."""
    finite = scores[np.isfinite(scores)]
    scores = np.clip(scores, finite.min(initial=0), finite.max(initial=0))
    weights = rows.sample.weights_or_ones
    totals = tally(rows.codes, 2, weights)
    means = ratio(tally(rows.codes, 2, scores * weights), totals)
    pull = ratio([-1, 1], totals)
    return np.nan_to_num((scores - means[rows.codes]) * pull[rows.codes])


def error_signals(rows: Predictions, model: Outputs) -> Iterator[Floats]:
    """Values, one for each row, whose means move as the model's figures do."""
    if rows.traits.has_grades:
        yield rows.values_of(model.name)
        return
    if rows.traits.has_quantities:
        errors = rows.values_of(model.name) - rows.quantities
        yield errors
        yield np.abs(errors)
        return
    if rows.traits.has_label_sets:
        if model.labels is not None:
            yield (model.labels != rows.actual).mean(axis=1)
        elif model.are_probabilities and len(model.score_columns) == len(rows.classes):
            misses = (np.abs(own - rows.actual[:, n]) for n, own in enumerate(model.score_columns))
            yield sum(misses, np.zeros(len(rows)))
        return
    if model.labels is not None:
        yield (model.labels != rows.actual).astype(np.float64)
    if rows.traits.has_threshold and model.has_scores:
        scores = model.score_columns[-1]
        yield _separation(scores, rows)
        if model.values is not None and model.are_probabilities and rows.positive is not None:
            yield scores - (rows.codes == rows.classes.index(rows.positive))


def with_series_as_groups(data: Predictions) -> Predictions:
    """Where each of enough series has errors of its own, and nothing else is the group."""
    if not data.roles.series or data.sample.groups is not None or not data.has_outcomes:
        return data
    keys = data.roles.columns_of("series")
    if len(keys) > 1:
        series = series_in(data.table, keys).codes[data.table_rows]
    else:
        series = groups_of(data.table, data.roles.series, data.rows)
    if series.max() + 1 < _FEWEST_SERIES:
        return data
    with np.errstate(over="ignore", invalid="ignore"):
        differ = any(
            clustering(signal, series, data.sample).is_shown
            for model in data.models
            for signal in error_signals(data, model)
        )
    if not differ:
        return data
    cause = (
        f"Errors differ by '{BETWEEN_KEYS.join(keys)}', so intervals and verdicts count its "
        f"{series.max() + 1:,} series, not rows."
    )
    caution = Caution(cause, Remedy("To count rows, use {series=}."))
    sample = replace(data.sample, groups=group_codes(series, data.sample.counts))
    return replace(data, sample=sample, warnings=(*data.warnings, caution))


def with_blocks_of_time(data: Predictions) -> Predictions:
    """Group rows into blocks of time, if their errors follow one another.

    Only the rows that are usually judged decide it, since training rows differ anyway.
    """
    if not data.roles.time or not data.has_outcomes:
        return data
    try:
        moments = read_moments(data.table, data.roles.time)[data.table_rows]
    except InputError:
        return data  # Said where the dates are needed.
    steps = steps_of(moments)
    judged = data
    judged_steps = steps
    if data.split is not None:
        places = np.flatnonzero(data.split.rows_of(data.split.usually_judged))
        judged = data.take(places)
        judged_steps = steps_of(moments[places])
    if not len(judged) or not _errors_cluster(judged, judged_steps):
        return data
    cause = (
        f"Errors follow one another along '{data.roles.time}', so intervals and verdicts count "
        "blocks of time, not rows."
    )
    caution = Caution(cause, Remedy("To count rows, use {time=}."))
    return replace(data, sample=data.sample.in_blocks(steps), warnings=(*data.warnings, caution))


def _errors_cluster(rows: Predictions, steps: Ints) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):  # Errors may be too large to add up.
        return any(
            clusters_in_time(signal, steps, rows.sample)
            for model in rows.models
            for signal in error_signals(rows, model)
        )
