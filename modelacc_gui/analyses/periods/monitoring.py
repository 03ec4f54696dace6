"""What each period shows of a model: its figures, its drift, and what its scores lead one to
expect.
"""

import math
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from modelacc_gui.analyses.periods.calendar_periods import Periods, Watched
from modelacc_gui.analyses.segments.breakdown import Segment, measure
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats, chunks, in_parallel, ratio, taken, tally
from modelacc_gui.metrics.drift import DECILES, calibrated, expected_figures, stability_index
from modelacc_gui.metrics.sorting import edges_below
from modelacc_gui.review.column_values import column_kind, segment_columns
from modelacc_gui.review.grouping import grouping
from modelacc_gui.review.one_class import binary_columns
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import Resampling, Review, Scope
from modelacc_gui.tasks.scoring import rule_of, task_for
from modelacc_gui.tasks.task import DecisionRule

_FINE = np.arange(1, 200) / 200
_QUANTILE_ROWS = 200_000
_ROWS_COMPARED = 100_000
_MOST_COLUMNS = 60


@question("Measuring each period")
def measured(
    ask: Asker, periods: Periods, rules: tuple[DecisionRule, ...], resampling: Resampling
) -> list[Segment | None]:
    """None for a period with no labelled row."""
    rules = tuple(replace(rule, judged=rule.judged.within(periods.scope)) for rule in rules)
    codes = periods.codes[periods.watched.is_labelled]

    def of_period(code: int) -> Segment | None:
        ask.progress(code / len(periods.names))
        if not periods.labelled[code]:
            return None
        return measure(ask, rules, np.flatnonzero(codes == code), resampling)

    return in_parallel(of_period, range(len(periods.names)))


@dataclass(frozen=True, eq=False)
class Monitor:
    edges: Floats
    """The reference's deciles."""
    bins: Floats
    """Periods by deciles."""
    psi: list[float]
    flag_rate: list[float]
    positives: Floats
    """The share among each period's labelled rows."""
    estimated: list[dict[str, float]]
    """For all of a period's rows, calibrated on the labelled rows of the other periods."""


def _followed(ask: Asker, watched: Watched, rule: DecisionRule) -> tuple[Floats, Bools | None]:
    """The values whose drift is measured and, if they are scores, each row's outcome."""
    task = task_for(rule)
    whole = replace(rule, judged=rule.judged.on(watched.data))
    if (judged := task.monitored(whole)) is not None:
        is_positive, scores = ask(binary_columns(judged))
        return watched.of(scores), watched.of(is_positive)
    answers = watched.of(task.answers(ask, whole))
    return np.asarray(answers if answers.ndim == 1 else answers.sum(axis=1), np.float64), None


def _deciles(values: Floats, weights: Floats | None) -> Floats:
    if not len(values) or (weights is not None and not weights.any()):
        raise Unavailable("The reference period has no weight.")
    return np.unique(np.quantile(values, DECILES, method="inverted_cdf", weights=weights))


def _fine_quantiles(values: Floats, weights: Floats | None) -> Floats:
    some = slice(None, None, max(1, len(values) // _QUANTILE_ROWS))
    own = weights[some] if weights is not None and weights[some].any() else None
    return np.asarray(np.quantile(values[some], _FINE, method="inverted_cdf", weights=own))


def _estimates(rule: DecisionRule, table: Floats, first_flagged: int) -> list[dict[str, float]]:
    """`table` is periods by cells by negative, positive and unlabelled."""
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
    watched = periods.watched
    weights = watched.sample.weights
    values, is_positive = _followed(ask, watched, rule)
    in_reference = np.flatnonzero(periods.codes == reference)
    deciles = _deciles(values[in_reference], taken(weights, in_reference))
    below_threshold = math.nextafter(rule.threshold, -math.inf)
    edges = np.unique([*deciles, *_fine_quantiles(values, weights), below_threshold])
    outcome = np.where(
        watched.is_labelled, False if is_positive is None else is_positive, np.uint8(2)
    )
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
    is_binary = task_for(rule).has_thresholds
    return Monitor(
        edges=deciles,
        bins=bins,
        psi=[stability_index(bins[reference], own) for own in bins],
        flag_rate=flagged.tolist() if is_binary else [math.nan] * len(bins),
        positives=ratio(table[:-1, :, 1].sum(axis=1), table[:-1, :, :2].sum(axis=(1, 2))),
        estimated=[{}] * len(bins)
        if is_positive is None
        else _estimates(rule, table, first_flagged),
    )


def reference_of(periods: Periods, review: Review) -> int:
    return periods.place_of(review.settings.time.reference, 0)


def monitor_of(ask: Asker, review: Review, periods: Periods, model: str) -> Monitor:
    return ask(monitor(periods, rule_of(ask, review, model), reference_of(periods, review)))


@question("Seeing which columns moved")
def moved_columns(ask: Asker, periods: Periods, reference: int, other: int) -> dict[str, float]:
    """The PSI of each column that describes the rows, largest first, on a sample of many rows."""
    watched = periods.watched
    sides = [watched.places[periods.codes == code] for code in (reference, other)]
    sides = [rows[:: 1 + len(rows) // _ROWS_COMPARED] for rows in sides]
    both = watched.data.take(np.concatenate(sides))
    roles = periods.scope.data.roles
    columns = [
        name
        for name in segment_columns(ask, periods.scope.data)
        if name not in (roles.time, roles.cutoff, roles.fold)
    ]
    aside = ask.aside()
    found = {}
    for name in columns[:_MOST_COLUMNS]:
        if not ask(column_kind(periods.scope.data.table, name)).is_date:
            groups = aside(grouping(Scope(both), name, len(DECILES) + 1))
            parts = zip(
                np.split(groups.codes, [len(sides[0])]),
                np.split(both.sample.weights_or_ones, [len(sides[0])]),
                strict=True,
            )
            counts = np.array(
                [tally(codes, len(groups.conditions), weights) for codes, weights in parts]
            )
            found[name] = stability_index(*counts[:, counts.any(axis=0)])
    return dict(sorted(found.items(), key=lambda pair: -np.nan_to_num(pair[1])))
