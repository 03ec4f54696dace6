"""A backtest's horizons and series."""

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.analyses.segments.breakdown import Segment, measure
from modelacc_gui.data.dates import holds_dates, read_moments
from modelacc_gui.data.labels import Labels
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.tables.series import BETWEEN_KEYS, series_in
from modelacc_gui.errors import Unavailable, use
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, ratio, tally
from modelacc_gui.metrics.regression.forecasts import Coverage, coverages, pinball_loss
from modelacc_gui.metrics.regression.horizons import steps_ahead
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Scope
from modelacc_gui.tasks.task import DecisionRule

_MOST_HORIZONS = 1_000


@question("Reading the times")
def table_moments(_: Asker, table: Table, name: str) -> Floats:
    return read_moments(table, name)


@question("Telling the series apart")
def table_series(_: Asker, table: Table, columns: tuple[str, ...]) -> Labels:
    return series_in(table, columns)


def series_of(ask: Asker, rows: Predictions) -> Labels:
    found = ask(table_series(rows.table, rows.roles.columns_of("series")))
    return Labels(found.codes[rows.table_rows], found.names)


def series_title(data: Predictions) -> str:
    return BETWEEN_KEYS.join(data.roles.columns_of("series"))


@question("Counting the steps ahead")
def _table_horizons(
    ask: Asker, table: Table, time: str, cutoff: str, series: tuple[str, ...]
) -> Floats:
    return steps_ahead(
        times=ask(table_moments(table, time)),
        cutoffs=ask(table_moments(table, cutoff)),
        series=ask(table_series(table, series)).codes,
        are_days=holds_dates(table, time),
    )


def horizons_of(ask: Asker, rows: Predictions) -> tuple[Floats, list[float]]:
    """Each row's horizon, and the distinct ones."""
    roles = rows.roles
    if not roles.time or not roles.cutoff:
        raise Unavailable(
            "Horizons need the time of each forecast, and its cutoff.", use("{time} and {cutoff}")
        )
    horizons = ask(
        _table_horizons(rows.table, roles.time, roles.cutoff, roles.columns_of("series"))
    )
    horizons = horizons[rows.table_rows]
    distinct = np.unique(horizons[~np.isnan(horizons)]).tolist()
    if len(distinct) > _MOST_HORIZONS:
        raise Unavailable(
            f"There are {len(distinct):,} horizons, and the limit is {_MOST_HORIZONS:,}."
        )
    return horizons, distinct


@question("Measuring each horizon")
def by_horizon(ask: Asker, rules: tuple[DecisionRule, ...]) -> dict[float, Segment]:
    horizons, distinct = horizons_of(ask, restricted(ask, rules[0].judged.scope))
    found = {
        each: measure(ask, rules, np.flatnonzero(horizons == each), Resampling())
        for each in distinct
    }
    return {horizon: segment for horizon, segment in found.items() if segment}


class SeriesError(Struct, frozen=True):
    name: str
    rows: float
    mae: float
    wape: float
    mean_error: float
    bias: float
    """The errors' sum, as a share of the sum of the actuals' sizes."""


@question("Measuring each series")
def worst_series(ask: Asker, judged: ModelOnRows) -> tuple[SeriesError, ...]:
    """Largest mean absolute error first."""
    rows = restricted(ask, judged.scope)
    if not rows.roles.series:
        return ()
    levels = series_of(ask, rows)
    errors = rows.values_of(judged.name) - rows.quantities
    weights = rows.sample.weights_or_ones
    size = len(levels.names) + 1
    total, misses, sizes, bias = (
        tally(levels.codes + 1, size, each * weights)[1:]
        for each in (1, np.abs(errors), np.abs(rows.quantities), errors)
    )
    cases = tally(levels.codes + 1, size, rows.sample.counts)[1:]
    figures = np.column_stack(
        [cases, ratio(misses, total), ratio(misses, sizes), ratio(bias, total), ratio(bias, sizes)]
    ).tolist()
    found = [
        SeriesError(name, *own)
        for name, own, weight in zip(levels.names, figures, total, strict=True)
        if weight
    ]
    return tuple(sorted(found, key=lambda each: -each.mae))


class Course(Struct, frozen=True, eq=False):
    """Some rows of a backtest, to be added up at each time."""

    rows: Predictions
    times: Floats
    """Distinct, and rising."""
    places: Ints
    """Each row's place among the times."""

    @property
    def is_added_up(self) -> bool:
        return len(self.rows) > len(self.times)

    def of(self, values: Floats) -> Floats:
        if self.is_added_up and self.rows.sample.counts is not None:
            values = values * self.rows.sample.counts
        return tally(self.places, len(self.times), values)


def _is_latest(series: Ints, times: Floats, cutoffs: Floats) -> Bools:
    """Whether no other forecast for the row's series and time was made later."""
    frame = pl.DataFrame({"series": series, "time": times, "cutoff": cutoffs}).fill_nan(-np.inf)
    is_latest = pl.col("cutoff") == pl.col("cutoff").max().over("series", "time")
    return frame.select(is_latest).to_series().to_numpy()


@question("Following the series")
def course_of(ask: Asker, scope: Scope, series: str | None) -> Course:
    """One series, or all of them. Of several forecasts for one time, the latest stands."""
    rows = restricted(ask, scope)
    roles = rows.roles
    if not roles.time:
        raise Unavailable("No column is known to hold each row's date.", use("{time}"))
    times = ask(table_moments(rows.table, roles.time))[rows.table_rows]
    kept = ~np.isnan(times)
    codes: Ints = np.zeros(len(rows), np.int64)
    if roles.series:
        levels = series_of(ask, rows)
        codes = levels.codes
        if series is not None:
            kept &= codes == levels.names.index(series)
    if roles.cutoff:
        cutoffs = ask(table_moments(rows.table, roles.cutoff))[rows.table_rows]
        kept &= _is_latest(codes, times, cutoffs)
    if not kept.any():
        raise Unavailable("No row has a date.")
    distinct, places = np.unique(times[kept], return_inverse=True)
    return Course(rows=rows.take(np.flatnonzero(kept)), times=distinct, places=places)


@question("Checking the intervals")
def interval_figures(ask: Asker, judged: ModelOnRows) -> tuple[list[Coverage], dict[float, float]]:
    """Each interval's coverage, and each quantile's pinball loss."""
    rows = restricted(ask, judged.scope)
    quantiles = rows.model(judged.name).quantiles
    losses = {
        share: pinball_loss(rows.quantities, values, share, rows.sample)
        for share, values in quantiles
    }
    return coverages(rows.quantities, quantiles, rows.sample), losses
