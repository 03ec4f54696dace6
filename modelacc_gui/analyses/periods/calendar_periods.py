"""The rows in view, with those that have no truth yet, by calendar period."""

import datetime
from collections.abc import Callable
from functools import cached_property
from typing import get_args

import numpy as np
from msgspec import Struct

from modelacc_gui.data.tables.build import unlabelled_rows
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable, use
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, tally
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import EPOCH, column_days
from modelacc_gui.review.questions.filtering import restricted, rows_in
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.review.state.settings import PeriodUnit

_MOST_PERIODS = 1_000
_USUAL_PERIODS = 36
_ROWS_A_PERIOD = 50
_UNITS: tuple[PeriodUnit, ...] = get_args(PeriodUnit)
_DAYS_A_YEAR = 365
_THURSDAY = 3
"""Day 0 was one, and an ISO week starts on Monday."""
_NO_PART = "\0none"


class FollowedRows(Struct, frozen=True, eq=False, dict=True):
    """The rows that are followed over time: the judged ones, and then those that have no truth."""

    parts: tuple[Predictions, ...]
    has_new_rows: bool = False
    """Whether the last part is a newer file."""

    @property
    def judged(self) -> Predictions:
        return self.parts[0]

    @cached_property
    def sample(self) -> Sample:
        """The rows' counts and weights alone."""
        samples = [part.sample for part in self.parts]
        if len(samples) == 1:
            return samples[0]
        sizes = [each.size for each in samples]
        return Sample(
            size=sum(sizes),
            counts=_end_to_end([each.counts for each in samples], sizes),
            importance=_end_to_end([each.importance for each in samples], sizes),
        )

    @cached_property
    def is_labelled(self) -> Bools:
        return np.arange(self.sample.size) < len(self.judged)

    def gathered(self, values_of: Callable[[Predictions], Floats]) -> Floats:
        """One value for each row, from each part in turn."""
        arrays = [values_of(part) for part in self.parts if len(part)]
        return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _end_to_end(arrays: list[Floats | None], sizes: list[int]) -> Floats | None:
    """Only rows with a truth are weighted for censoring, so the others count once."""
    if all(each is None for each in arrays):
        return None
    parts = zip(arrays, sizes, strict=True)
    return np.concatenate([np.ones(size) if each is None else each for each, size in parts])


@question("Reading the rows that have no truth")
def _unlabelled(_: Asker, data: Predictions) -> Predictions | None:
    return unlabelled_rows(data)


def scope_without_truth(rows: Predictions, filters: tuple[Condition, ...]) -> Scope:
    """Rows that wait for their truth seldom belong to a part yet, so all but training count."""
    if rows.split is None:
        return Scope(rows, filters)
    training = rows.split.of_kind("train")
    parts = tuple(value for value in rows.split.values if value not in training)
    return Scope(rows, filters, parts or (_NO_PART,))


def _within(ask: Asker, scope: Scope) -> Predictions:
    """Unlike `restricted`, it may be empty."""
    if scope.horizon is not None:
        return restricted(ask, scope)
    if scope.is_whole:
        return scope.data
    return scope.data.take(np.flatnonzero(ask(rows_in(scope))).astype(np.int32))


@question("Choosing the rows to follow")
def followed_rows(ask: Asker, scope: Scope) -> FollowedRows:
    parts = [_within(ask, scope)]
    for rows in (ask(_unlabelled(scope.data)), scope.data.new_rows):
        if rows is not None:
            parts.append(_within(ask, scope_without_truth(rows, scope.filters)))
    if not any(map(len, parts)):
        restricted(ask, scope)
    return FollowedRows(tuple(parts), has_new_rows=scope.data.new_rows is not None)


def _days_of(ask: Asker, rows: Predictions, column: str) -> Floats:
    if column not in rows.table.columns:
        return np.full(len(rows), np.nan)
    return column_days(ask, rows, column, is_strict=True)


def _starts(days: Ints, unit: PeriodUnit, ahead: int = 0) -> Ints:
    """The first day of each day's period, or of the one so far ahead."""
    if unit == "day":
        return days + ahead
    if unit == "week":
        return days - (days + _THURSDAY) % 7 + 7 * ahead
    length = {"month": 1, "quarter": 3, "year": 12}[unit]
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    first = (months // length + ahead) * length
    return np.asarray(first.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64))


def _name(start: int, unit: PeriodUnit) -> str:
    date = EPOCH + datetime.timedelta(days=start)
    week = date.isocalendar()
    spellings = {
        "day": date.isoformat(),
        "week": f"{week.year}-W{week.week:02}",
        "month": f"{date.year}-{date.month:02}",
        "quarter": f"{date.year}-Q{(date.month + 2) // 3}",
        "year": str(date.year),
    }
    return spellings[unit]


class Periods(Struct, frozen=True, eq=False, dict=True):
    scope: Scope
    followed: FollowedRows
    names: tuple[str, ...]
    codes: Ints
    """For each followed row. One past the last period if it has no date."""
    unit: PeriodUnit | None = None
    spans: tuple[tuple[int, int], ...] = ()
    """The first day of each, and the first day after it."""

    def by_period(self, rows: Bools | None = None) -> Floats:
        """Cases, and not weights."""
        counts = self.followed.sample.counts
        if rows is None:
            return tally(self.codes, len(self.names) + 1, counts)[:-1]
        return tally(
            self.codes[rows], len(self.names) + 1, None if counts is None else counts[rows]
        )[:-1]

    @cached_property
    def labelled(self) -> Floats:
        return self.by_period() - self.unlabelled

    @cached_property
    def unlabelled(self) -> Floats:
        return self.by_period(~self.followed.is_labelled)

    @cached_property
    def first_with_weight(self) -> int:
        weights = tally(self.codes, len(self.names) + 1, self.followed.sample.weights)[:-1]
        return int(np.argmax(weights > 0))

    def a_year_before(self, kept: Ints) -> Ints:
        """The place, among these periods, of the one a year before each, or -1."""
        if not self.spans or self.unit == "year":
            return np.full(len(kept), -1)
        starts, ends = np.array(self.spans)[kept].T
        middles = (starts + ends) / 2 - _DAYS_A_YEAR
        places = np.maximum(starts.searchsorted(middles, "right") - 1, 0)
        return np.where((starts[places] <= middles) & (middles < ends[places]), places, -1)

    def place_of(self, name: str | None, otherwise: int) -> int:
        return (
            self.names.index(name)
            if name is not None and name in self.names
            else otherwise % len(self.names)
        )


def _usual_unit(days: Ints, rows: int) -> PeriodUnit:
    """The finest that gives few enough periods, and enough rows in each."""
    most = min(_USUAL_PERIODS, max(2, rows // _ROWS_A_PERIOD))
    counts = {unit: len(np.unique(_starts(days, unit))) for unit in _UNITS}
    unit = next((unit for unit in _UNITS if counts[unit] <= most), _UNITS[-1])
    # Dates that name only their month would otherwise pass for days.
    return next(each for each in reversed(_UNITS) if counts[each] == counts[unit])


@question("Cutting the rows into periods")
def _periods(ask: Asker, scope: Scope, unit: PeriodUnit | None) -> Periods:
    followed = ask(followed_rows(scope))
    column = scope.data.roles.time
    days = followed.gathered(lambda rows: _days_of(ask, rows, column))
    if np.isnan(days).all():
        raise Unavailable(f"No row has a date in '{column}'.")
    first = int(np.nanmin(days))
    span = int(np.nanmax(days)) - first + 1
    offsets = np.nan_to_num(days - first, nan=span, copy=False).astype(np.int32)
    held = first + np.flatnonzero(tally(offsets, span + 1)[:span])
    unit = unit or _usual_unit(held, len(days))
    starts, codes = np.unique(_starts(held, unit), return_inverse=True)
    if len(starts) > _MOST_PERIODS:
        raise Unavailable(
            f"That makes {len(starts):,} periods, and the limit is {_MOST_PERIODS:,}. Choose "
            "longer ones."
        )
    lookup = np.full(span + 1, len(starts), np.int16)
    lookup[held - first] = codes
    return Periods(
        scope=scope,
        followed=followed,
        names=tuple(_name(start, unit) for start in starts.tolist()),
        codes=lookup[offsets],
        unit=unit,
        spans=tuple(zip(starts.tolist(), _starts(starts, unit, ahead=1).tolist(), strict=True)),
    )


def is_on_time(condition: Condition, review: Review) -> bool:
    return condition.column == review.data.roles.time and condition.is_date


def periods_of(ask: Asker, review: Review, is_whole: bool = False) -> Periods:
    """The review's periods.

    `is_whole` leaves out the filter on time, which their page draws instead.
    """
    if not review.data.roles.time:
        raise Unavailable("No column is known to hold each row's date.", use("{time}"))
    scope = review.scope
    if is_whole:
        scope = replace(
            scope, filters=tuple(each for each in scope.filters if not is_on_time(each, review))
        )
    return ask(_periods(scope, review.settings.time.period))


@question("Setting the new rows apart")
def known_and_new(ask: Asker, scope: Scope) -> Periods:
    """The labelled rows and the others, as two periods."""
    followed = ask(followed_rows(scope))
    is_new = ~followed.is_labelled
    if followed.has_new_rows:
        is_new = np.arange(len(is_new)) >= len(is_new) - len(followed.parts[-1])
    if not is_new.any():
        raise Unavailable("Every row has its truth.")
    return Periods(
        scope=scope,
        followed=followed,
        names=("earlier rows", "new rows"),
        codes=is_new.astype(np.int16),
    )
