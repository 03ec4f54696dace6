"""Each row's naive forecast, and a model's errors beside it."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.forecasts.backtest import horizons_of, table_moments, table_series
from modelacc_gui.data.dates import holds_dates
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.tables.dependence import steps_of
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError, Unavailable
from modelacc_gui.metrics.arrays import Floats, Ints, mean
from modelacc_gui.metrics.regression.horizons import places_in_series
from modelacc_gui.metrics.regression.naive import (
    naive_forecasts,
    relative_mae,
    seasonal_forecasts,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kind
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.wording import and_list

_ENOUGH_CLUSTERS = 10
_MOST_ROWS_FOR_A_GUESS = 200_000
_MOST_COLUMNS_TRIED = 8
_MOST_COLUMNS_PAIRED = 4
NO_EARLIER_VALUE = "no row has an earlier value"


def _table_moments(ask: Asker, rows: Predictions, column: str) -> Floats:
    try:
        return ask(table_moments(rows.table, column))
    except InputError as error:
        raise Unavailable(error.cause) from None


def along_time(ask: Asker, rows: Predictions) -> Sample:
    """Errors of forecasts last, so time is cut into blocks even where that was not shown.

    A few series are too few to be the groups. The claim is then about those series alone.
    """
    column = rows.roles.cutoff or rows.roles.time
    if not column:
        return rows.sample
    steps = steps_of(_table_moments(ask, rows, column)[rows.table_rows])
    has_many_groups = rows.sample.groups is not None and rows.sample.units >= _ENOUGH_CLUSTERS
    if steps.max() + 1 < _ENOUGH_CLUSTERS:
        return rows.sample
    return (rows.sample if has_many_groups else rows.sample.ungrouped()).in_blocks(steps)


def _keys_to_try(ask: Asker, data: Predictions) -> Iterator[tuple[str, ...]]:
    """The columns that may tell the series apart, starting with those that were named."""
    roles = data.roles
    named = roles.columns_of("series")
    if roles.group and not named:
        yield (roles.group,)
    yield named
    if len(data) > _MOST_ROWS_FOR_A_GUESS:
        return
    kinds = {
        name: ask(column_kind(data.table, name))
        for name in data.features[:_MOST_COLUMNS_TRIED]
        if name not in (*named, roles.time, roles.cutoff)
    }
    others = [name for name, kind in kinds.items() if not (kind.is_binned or kind.is_date)]
    yield from ((*named, name) for name in others)
    if not named:
        yield from combinations(others[:_MOST_COLUMNS_PAIRED], 2)


class Naive(Struct, frozen=True, eq=False, kw_only=True):
    series: tuple[str, ...]
    """The columns that tell the series apart."""
    forecasts: Floats
    """For each row of the table, with NaN where there is none."""


@question("Repeating the known values")
def naive_of(ask: Asker, data: Predictions, season: int) -> Naive:
    """From the whole table, since the past is known even where it is not judged."""
    roles = data.roles
    if not roles.time:
        raise Unavailable("no column holds the dates")
    actual = numbers_or_nan(data.table, data.table.column(roles.truth))
    times = _table_moments(ask, data, roles.time)
    known = np.flatnonzero(np.isfinite(actual) & np.isfinite(times))
    actual = actual[known]
    times = times[known]
    cutoffs = _table_moments(ask, data, roles.cutoff)[known] if roles.cutoff else None
    for key in _keys_to_try(ask, data):
        series = ask.aside()(table_series(data.table, key)).codes[known].astype(np.int64) + 1
        found = naive_forecasts(actual, times, series, cutoffs)
        if found is not None and season > 1:
            steps = places_in_series(times, series, holds_dates(data.table, roles.time))
            found = seasonal_forecasts(actual, times, series, cutoffs, steps, season)
        if found is not None:
            forecasts = np.full(len(data.table), np.nan)
            forecasts[known] = found
            return Naive(series=key, forecasts=forecasts)
    raise Unavailable("the rows are no series")


class PairedErrors(Struct, frozen=True, eq=False, kw_only=True):
    """A model's errors and the naive forecast's, on the rows that have both."""

    rows: Predictions
    own: Floats
    naive: Floats

    def take(self, places: Ints) -> "PairedErrors":
        return PairedErrors(
            rows=self.rows.take(places), own=self.own[places], naive=self.naive[places]
        )


@question("Setting the forecast beside the naive one")
def paired_errors(ask: Asker, judged: ModelOnRows, season: int) -> PairedErrors:
    rows = restricted(ask, judged.scope)
    naive = ask(naive_of(judged.scope.data, season)).forecasts[rows.table_rows]
    with np.errstate(over="ignore"):
        errors = PairedErrors(
            rows=rows,
            own=rows.values_of(judged.name) - rows.quantities,
            naive=naive - rows.quantities,
        )
    errors = errors.take(np.flatnonzero(~np.isnan(naive)))
    if not errors.rows.sample.total:
        raise Unavailable(NO_EARLIER_VALUE)
    return errors


class Benchmark(Struct, frozen=True, kw_only=True):
    rows: float
    mae: float
    naive_mae: float
    relative: Estimate


def _benchmark(ask: Asker, errors: PairedErrors) -> Benchmark:
    sample = along_time(ask, errors.rows)
    with np.errstate(over="ignore", invalid="ignore"):
        return Benchmark(
            rows=sample.cases,
            mae=mean(np.abs(errors.own), sample.weights),
            naive_mae=mean(np.abs(errors.naive), sample.weights),
            relative=relative_mae(errors.own, errors.naive, sample),
        )


@question("Setting the forecast against the naive one")
def benchmark_of(ask: Asker, judged: ModelOnRows, season: int) -> Benchmark:
    return _benchmark(ask, ask(paired_errors(judged, season)))


@question("Setting each horizon against the naive forecast")
def benchmarks_by_horizon(ask: Asker, judged: ModelOnRows, season: int) -> dict[float, Benchmark]:
    errors = ask(paired_errors(judged, season))
    horizons, distinct = horizons_of(ask, errors.rows)
    parts = ((each, errors.take(np.flatnonzero(horizons == each))) for each in distinct)
    return {each: _benchmark(ask, part) for each, part in parts if part.rows.sample.total}


def relative_figure(ask: Asker, judged: ModelOnRows, season: int) -> Estimate:
    try:
        return ask(benchmark_of(judged, season)).relative
    except Unavailable as reason:
        return undefined(reason.cause)


def season_of(review: Review) -> int:
    return review.settings.time.season or 1


def seasons_of(review: Review) -> tuple[int, ...]:
    """The chosen season, and then that of the plain naive forecast."""
    return tuple(dict.fromkeys([season_of(review), 1]))


def naive_name(season: int) -> str:
    return "naive" if season == 1 else "seasonal naive"


def repeated_value(data: Predictions, season: int) -> str:
    """What the naive forecast is assumed to know."""
    if data.roles.cutoff and season > 1:
        return f"the last value known at each cutoff that lies whole seasons of {season:,} back"
    if data.roles.cutoff:
        return "the last value known at each cutoff"
    return "the value one step earlier" if season == 1 else f"the value {season:,} steps earlier"


def assumption_of(ask: Asker, data: Predictions, season: int) -> str:
    series = ask(naive_of(data, season)).series
    within = f", for each {and_list(series)}" if series else ""
    return f"The {naive_name(season)} forecast is {repeated_value(data, season)}{within}."
