"""Running a reduction: exactly if the distinct rows fit, and otherwise with the scores in bins."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import polars as pl

from modelacc_gui.data.conventions import far_end_of
from modelacc_gui.data.roles import Roles
from modelacc_gui.data.table import Table, names_beside
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.records import replace
from modelacc_gui.request.opening import with_readings
from modelacc_gui.request.options import Options
from modelacc_gui.request.reduction.plan import (
    Binned,
    Plan,
    binned_plan,
    exact_plan,
    sampled_predictions,
)
from modelacc_gui.request.reduction.remote_frame import RemoteFrame
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ThresholdSettings

MOST_COUNTS = 1_000_000
_MOST_BINS = 10_000
_FEWEST_BINS = 8
_SEGMENT_BINS = 20
_UNAVAILABLE = (
    "What needs single rows is unavailable: the rows themselves and their notes, suspect labels, "
    "the search for weak segments, and the checks for repeated rows and shared ids."
)

_MOST_KNOTS = 16
"""Each costs the engine a sum for every row."""


def _knots(sample: Floats, bins: int) -> tuple[list[float], list[float]]:
    """Quantiles of the sample, and those of them on which many rows sit."""
    finite = sample[np.isfinite(sample)]
    if not len(finite):
        return [0.0], []
    shares = np.linspace(0, 1, min(bins, _MOST_KNOTS) + 1)
    knots, repeats = np.unique(np.quantile(finite, shares, method="nearest"), return_counts=True)
    return knots.tolist(), knots[repeats > 1].tolist()


def bin_number(values: nw.Expr, sample: Floats, bins: int, edges: Iterable[float]) -> nw.Expr:
    """The stretch between two quantiles is cut evenly. Each edge gets a bin to itself.

    Every term rises with the value, so two rows share a number only if they agree in every term.
    """
    knots, crowded = _knots(sample, bins)
    steps = max(1, bins // max(1, len(knots) - 1))
    terms = [
        ((values - low) / (high - low) * steps).clip(0.0, float(steps)).floor()
        for low, high in pairwise(knots)
    ]
    for edge in {*crowded, *edges}:
        terms += [(values >= edge).cast(nw.Float64), (values > edge).cast(nw.Float64)]
    # A missing value must have no bin, and an engine's clip would give it one.
    return nw.when(~values.is_null()).then(nw.sum_horizontal(terms or [nw.lit(0.0)]))


def _keyed(remote: RemoteFrame, plan: Plan) -> nw.LazyFrame[Any]:
    """Periods are made of whole days, so the time of day is dropped."""
    time = plan.roles.time
    if (
        time
        and remote.frame.collect_schema()[remote.alias(time)] == nw.Datetime
        and not plan.roles.cutoff
    ):
        return remote.frame.with_columns(remote.column(time).dt.date())
    return remote.frame


def _size(remote: RemoteFrame, plan: Plan, name: str) -> nw.Expr:
    size = remote.column(plan.roles.count).sum() if plan.roles.count else nw.len()
    return size.alias(remote.alias(name))


def _with_bins(
    remote: RemoteFrame, frame: nw.LazyFrame[Any], columns: tuple[Binned, ...], bins: int
) -> nw.LazyFrame[Any]:
    for column in columns:
        frame = frame.with_columns(column.values.alias(remote.alias(column.name)))
        number = bin_number(remote.column(column.name), column.sample, bins, column.edges)
        frame = frame.with_columns(number.alias(remote.alias(_number_of(column))))
    return frame


def _number_of(column: Binned) -> str:
    return f"{column.name} (bin)"


def _score_bins(remote: RemoteFrame, frame: nw.LazyFrame[Any], plan: Plan) -> int:
    """Models are binned together, so that they stay paired. More models get fewer bins."""
    keys = [*plan.keys, *map(_number_of, plan.describing)]
    cells = remote.height_of(frame.select(remote.aliases(keys)).unique())
    if cells * _FEWEST_BINS ** len(plan.scores) > MOST_COUNTS:
        raise _too_many(remote, plan)
    bins = (MOST_COUNTS / cells) ** (1 / max(1, len(plan.scores)))
    return min(_MOST_BINS, int(bins))


def _too_many(remote: RemoteFrame, plan: Plan) -> Unavailable:
    start = f"These rows do not reduce to {MOST_COUNTS:,} counts"
    sizes = {
        name: remote.height_of(remote.frame.select(remote.alias(name)).unique())
        for name in plan.keys
    }
    widest = max(sizes, key=sizes.__getitem__)
    if sizes[widest] < _FEWEST_BINS * len(plan.scores):
        return Unavailable(f"{start} with so many models. Name a few at a time with score=.")
    cause = f"{start}, chiefly because '{widest}' has {sizes[widest]:,} distinct values."
    if widest == plan.roles.group:
        return Unavailable(
            f"{cause} Intervals that respect groups need each group's own rows. With group='' "
            "the figures are the same, but their intervals are too narrow."
        )
    return Unavailable(
        f"{cause} Only a binary task's scores can be binned. Round that column in "
        f"{remote.engine}, leave it out, or evaluate a sample as a local frame."
    )


def _at_bin_ends(counts: pl.DataFrame, column: Binned) -> pl.DataFrame:
    """A bin stands at its lowest score, so a threshold found there flags exactly its rows."""
    named = pl.selectors.by_name
    other_end = far_end_of(column.name)
    near = named(column.name).min().over(named(_number_of(column)))
    far = named(other_end).max().over(named(_number_of(column)))
    if column.is_reversed:
        near, far = far, near
    ends = counts.with_columns(near.alias(column.name), far.alias(other_end))
    return ends.drop(_number_of(column))


def _binned_counts(remote: RemoteFrame, plan: Plan, count: str) -> pl.DataFrame:
    frame = _with_bins(remote, _keyed(remote, plan), plan.describing, _SEGMENT_BINS)
    frame = _with_bins(remote, frame, plan.scores, _score_bins(remote, frame, plan))
    binned = (*plan.scores, *plan.describing)
    lowest = [remote.column(column.name).min() for column in binned]
    highest = [
        remote.column(column.name).max().alias(remote.alias(far_end_of(column.name)))
        for column in binned
    ]
    groups = frame.group_by(remote.aliases([*plan.keys, *map(_number_of, binned)]))
    counts = remote.fetch(groups.agg(_size(remote, plan, count), *lowest, *highest))
    for column in binned:
        counts = _at_bin_ends(counts, column)
    return counts.drop(far_end_of(column.name) for column in plan.describing)


def _fits_exactly(remote: RemoteFrame, plan: Plan) -> bool:
    """The first rows often show that it does not, which spares the engine a very large grouping."""
    if remote.rows <= MOST_COUNTS:
        return True
    keys = _keyed(remote, plan).select(remote.aliases(plan.keys))
    tries = (keys.head(2 * MOST_COUNTS), keys)
    return all(remote.height_of(rows.unique()) <= MOST_COUNTS for rows in tries)


def reduced(native: object, options: Options) -> tuple[Table, Roles, Change]:
    """The counts, their roles, and how the rows' own scores are read."""
    remote = RemoteFrame(native)
    sample = sampled_predictions(remote, options)
    review = with_readings(options, Review(sample))
    plan = exact_plan(sample, options)
    count = plan.roles.count or names_beside(sample.table.columns, ["rows"])[0]
    if _fits_exactly(remote, plan):
        counts = remote.fetch(
            _keyed(remote, plan).group_by(remote.aliases(plan.keys)).agg(_size(remote, plan, count))
        )
    else:
        plan = binned_plan(remote, review, plan, options)
        counts = _binned_counts(remote, plan, count)
    # An engine returns its groups in any order, and a seeded bootstrap must not depend on that.
    counts = counts.sort(pl.all())
    note = f"{remote.engine} reduced {remote.rows:,} rows to {len(counts):,} counts. {_UNAVAILABLE}"
    table = Table(counts, locate=lambda *_: "one of the counts")
    guessed = [each for each in sample.warnings if each in sample.table.notes]
    readings = {name: review.reading_of(name) for name in sample.names}
    return (
        table.noting(*guessed, note),
        replace(plan.roles, count=count),
        ThresholdSettings.readings.to(readings),
    )
