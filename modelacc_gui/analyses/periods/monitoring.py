"""What each period shows of a model: its figures, its drift, and what its scores lead one to
expect.
"""

import math
from functools import partial, reduce

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.analyses.periods.calendar_periods import FollowedRows, Periods
from modelacc_gui.analyses.segments.breakdown import Segment, measure
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable, use
from modelacc_gui.metrics.arrays import Floats, Ints, chunks, in_parallel, ratio, taken, tally
from modelacc_gui.metrics.diagnosis.drift import (
    DECILES,
    calibrated,
    decile_edges,
    expected_figures,
    stability_index,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import edges_below
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kind, segment_columns
from modelacc_gui.review.questions.grouping import grouping
from modelacc_gui.review.scores.one_class import binary_columns, scores_of
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review, Scope
from modelacc_gui.tasks.scoring import rule_of, task_for
from modelacc_gui.tasks.task import DecisionRule

_FINE = np.arange(1, 200) / 200
_QUANTILE_ROWS = 200_000
_ROWS_COMPARED = 100_000
_MOST_COLUMNS = 60
_UNLABELLED = 2


@question("Measuring each period")
def measured(
    ask: Asker, periods: Periods, rules: tuple[DecisionRule, ...], resampling: Resampling
) -> list[Segment | None]:
    """Each period's figures, or None if it has no labelled row."""
    rules = tuple(replace(rule, judged=rule.judged.within(periods.scope)) for rule in rules)
    codes = periods.codes[periods.followed.is_labelled]

    def of_period(code: int) -> Segment | None:
        ask.progress(code / len(periods.names))
        if not periods.labelled[code]:
            return None
        return measure(ask, rules, np.flatnonzero(codes == code), resampling)

    return in_parallel(of_period, range(len(periods.names)))


class Monitor(Struct, frozen=True, eq=False):
    edges: Floats
    """The reference's deciles."""
    classes: tuple[str, ...]
    """For a model that gives only labels, each class is a bin instead."""
    bins: Floats
    """Periods by deciles."""
    psi: list[float]
    flag_rate: list[float]
    positives: Floats
    """The share among each period's labelled rows."""
    estimated: list[dict[str, float]]
    """For all of a period's rows, calibrated on the labelled rows of the other periods."""


def followed_values(ask: Asker, rule: DecisionRule, rows: Predictions) -> Floats:
    """The values whose drift is measured: the scores, or else the answers."""
    task = task_for(rule)
    own = replace(rule, judged=rule.judged.on(rows))
    if (judged := task.monitored(own)) is not None:
        return scores_of(ask, judged)
    answers = task.answers(ask, own)
    return np.asarray(answers.sum(axis=1) if rows.traits.has_label_sets else answers, np.float64)


def predicted_classes(rule: DecisionRule) -> tuple[str, ...]:
    """Where the followed values are the codes of classes, which have no order and so no deciles."""
    judged = rule.judged
    data = judged.scope.data
    if judged.positive is not None:
        return () if judged.has_scores else (judged.negative, judged.positive)
    is_label_alone = data.traits.has_top_label and task_for(rule).monitored(rule) is None
    return data.classes if is_label_alone else ()


def _outcomes(ask: Asker, followed: FollowedRows, monitored: ModelOnRows | None) -> Ints:
    outcomes = np.full(followed.sample.size, _UNLABELLED, np.uint8)
    known = slice(len(followed.judged))
    outcomes[known] = 0
    if monitored is not None and len(followed.judged):
        outcomes[known] = ask(binary_columns(monitored.on(followed.judged)))[0]
    return outcomes


def _fine_quantiles(values: Floats, weights: Floats | None) -> Floats:
    some = slice(None, None, max(1, len(values) // _QUANTILE_ROWS))
    own = weights[some] if weights is not None and weights[some].any() else None
    return np.asarray(np.quantile(values[some], _FINE, method="inverted_cdf", weights=own))


def _estimates(rule: DecisionRule, table: Floats, first_flagged: int) -> list[dict[str, float]]:
    """Estimate each period's figures from its scores.

    `table` is periods by cells by negative, positive and unlabelled.
    """
    others = np.maximum(0, table.sum(axis=0) - table)
    found = []
    for own, known in zip(table.sum(axis=2)[:-1], others, strict=False):
        chances = calibrated(known[:, 1], known[:, 0]) if own.any() else None
        found.append(
            {}
            if chances is None
            else task_for(rule).estimates(*expected_figures(own, chances, first_flagged), rule.beta)
        )
    return found


@question("Measuring drift")
def monitor(ask: Asker, periods: Periods, rule: DecisionRule, reference: int) -> Monitor:
    followed = periods.followed
    weights = followed.sample.weights
    values = followed.gathered(partial(followed_values, ask, rule))
    monitored = task_for(rule).monitored(rule)
    in_reference = np.flatnonzero(periods.codes == reference)
    if not len(in_reference) or (weights is not None and not weights[in_reference].any()):
        raise Unavailable(
            f"The reference, {periods.names[reference]}, has no weight.", use("{reference_period}")
        )
    classes = predicted_classes(rule)
    deciles = np.arange(len(classes) - 1, dtype=np.float64)
    if not classes:
        deciles = decile_edges(values[in_reference], taken(weights, in_reference), values)
    below_threshold = math.nextafter(rule.threshold, -math.inf)
    edges = np.unique([*deciles, *_fine_quantiles(values, weights), below_threshold])
    outcome = _outcomes(ask, followed, monitored)
    shape = (len(periods.names) + 1, len(edges) + 1, 3)

    def count(part: slice) -> Floats:
        joint = (
            periods.codes[part] * np.int64(shape[1]) + edges_below(values[part], edges)
        ) * 3 + outcome[part]
        return tally(joint, math.prod(shape), None if weights is None else weights[part])

    table = reduce(np.add, in_parallel(count, chunks(len(values)))).reshape(shape)
    totals = table.sum(axis=2)[:-1]
    bins = np.add.reduceat(totals, np.append(0, edges.searchsorted(deciles) + 1), axis=1)
    # As rows, whatever the weights' scale.
    bins *= np.nan_to_num(ratio(periods.by_period(), bins.sum(axis=1)))[:, None]
    first_flagged = int(edges.searchsorted(below_threshold)) + 1
    flagged = ratio(totals[:, first_flagged:].sum(axis=1), totals.sum(axis=1))
    is_binary = task_for(rule).traits.has_threshold
    return Monitor(
        edges=deciles,
        classes=classes,
        bins=bins,
        psi=[stability_index(bins[reference], own) for own in bins],
        flag_rate=flagged.tolist() if is_binary else [math.nan] * len(bins),
        positives=ratio(table[:-1, :, 1].sum(axis=1), table[:-1, :, :2].sum(axis=(1, 2))),
        estimated=[{}] * len(bins) if monitored is None else _estimates(rule, table, first_flagged),
    )


def reference_of(periods: Periods, review: Review) -> int:
    return periods.place_of(review.settings.time.reference, periods.first_with_weight)


def monitor_of(ask: Asker, review: Review, periods: Periods, model: str) -> Monitor:
    return ask(monitor(periods, rule_of(ask, review, model), reference_of(periods, review)))


def _sampled_cells(periods: Periods, code: int, columns: list[str]) -> tuple[pl.DataFrame, Floats]:
    """Some of a period's rows, as text since two files may type a column differently."""
    followed = periods.followed
    places = np.flatnonzero(periods.codes == code)
    places = places[:: 1 + len(places) // _ROWS_COMPARED]
    frames = []
    start = 0
    for part in followed.parts:
        own = places[(start <= places) & (places < start + len(part))] - start
        cells = part.table.cells(part.table_rows[own], columns)
        frames.append(pl.DataFrame([as_text(column) for column in cells]))
        start += len(part)
    return pl.concat(frames), followed.sample.weights_or_ones[places]


@question("Seeing which columns moved")
def moved_columns(
    ask: Asker, periods: Periods, reference: int, other: int, earlier: Periods | None = None
) -> dict[str, float]:
    """The PSI of each column that describes the rows, largest first, on a sample of many rows.

    The reference is among the `earlier` periods, if there are any.
    """
    data = periods.scope.data
    columns = [
        name
        for name in segment_columns(ask, data)
        if name not in (data.roles.time, data.roles.cutoff, data.roles.fold)
        and not ask(column_kind(data.table, name)).is_date
        and all(name in part.table.columns for part in periods.followed.parts)
    ][:_MOST_COLUMNS]
    if not columns:
        return {}
    before, weights_before = _sampled_cells(earlier or periods, reference, columns)
    after, weights_after = _sampled_cells(periods, other, columns)
    table = Table(pl.concat([before, after]), source=data.table.source)
    both = Scope(replace(data.without_answers(Sample(len(table))), table=table))
    aside = ask.aside()
    found = {}
    for name in columns:
        groups = aside(grouping(both, name, len(DECILES) + 1))
        size = len(groups.conditions)
        counts = np.array(
            [
                tally(groups.codes[: len(before)], size, weights_before),
                tally(groups.codes[len(before) :], size, weights_after),
            ]
        )
        found[name] = stability_index(*counts[:, counts.any(axis=0)])
    return dict(sorted(found.items(), key=lambda pair: -np.nan_to_num(pair[1])))
