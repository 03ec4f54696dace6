"""Dates as people write them. A column has one format, and a time counts as its clock shows it."""

import re
from typing import Literal

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.labels import as_written
from modelacc_gui.data.numbers import MISSING_NUMBERS, numbers_or_nan, to_numbers
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import Caution, Remedy, Unavailable, use
from modelacc_gui.metrics.arrays import Floats

DateOrder = Literal["day-first", "month-first", "year-first"]
_CLOCK = r"[T ,]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AaPp])?"
_AFTER_THE_DATE = r"[T ,]+\d{1,2}:\d\d.*$"
_USUAL_SHARE = 0.9
_CELLS_TRIED = 200
_SPREADSHEET_DAY_OF_1970 = 25_569
_SPREADSHEET_DAYS = (20_000, 80_000)
_PLAIN = {
    r"^\d{4} \d\d? \d\d?$": "%Y %m %d",
    r"^\d{4} \d\d$": "%Y %m",
    r"^\d\d? \d{4}$": "%m %Y",
    r"^\d\d? [A-Za-z]+ \d{4}$": "%d %B %Y",
    r"^\d\d? [A-Za-z]+ \d\d$": "%d %B %y",
    r"^[A-Za-z]+ \d\d? \d{4}$": "%B %d %Y",
    r"^[A-Za-z]+ \d{4}$": "%B %Y",
}
"""By the shape of a date, once its separators are spaces."""
_EITHER_WAY: dict[str, dict[DateOrder, str]] = {
    r"^\d\d? \d\d? \d{4}$": {"day-first": "%d %m %Y", "month-first": "%m %d %Y"},
    r"^\d\d? \d\d? \d\d?$": {
        "day-first": "%d %m %y",
        "month-first": "%m %d %y",
        "year-first": "%y %m %d",
    },
}
_ORDER_OF = {pattern: order for orders in _EITHER_WAY.values() for order, pattern in orders.items()}
_DAYS_OF_A_MONTH = 28
_SECONDS_OF_A_DAY = 86_400
_EPOCH_UNITS = ((1, 2.2e9), (10**3, 1e10), (10**6, 1e10), (10**9, 1e10))
"""Ticks in a second, and the most seconds from 1970. Later seconds look like 2503161200."""
_FEWEST_EPOCH_SECONDS = 3e8
"""About ten years. Smaller numbers are more likely to count something else."""


class DateFormat(Struct, frozen=True):
    patterns: tuple[str, ...]
    """Several while the order is unclear. Empty for dates that are stored as such."""
    is_iso: bool = False

    @property
    def is_unclear(self) -> bool:
        return len(self.patterns) > 1


def _date_parts(text: pl.Series) -> pl.Series:
    bare = (
        text.str.strip_chars()
        .str.replace(_AFTER_THE_DATE, "")
        .str.replace(r"(\d)(st|nd|rd|th)\b", "${1}")
    )
    return bare.str.replace_all(r"[-/., ]+", " ")


def _parsed(parts: pl.Series, pattern: str) -> pl.Series:
    if "%d" not in pattern:
        return _parsed("1 " + parts, f"%d {pattern}")
    return parts.str.to_date(pattern, strict=False)


def _fits(parts: pl.Series, pattern: str) -> bool:
    return _parsed(parts, pattern).count() > _USUAL_SHARE * len(parts)


def _may_be_in(order: DateOrder, parts: pl.Series) -> bool:
    """A year has two digits at least, and a first number that runs through a month is a day."""
    if order != "year-first":
        return bool(parts.str.contains(r"\d\d$").sum() > _USUAL_SHARE * len(parts))
    years = parts.str.extract(r"^(\d\d) ").cast(pl.Int32)
    runs_through_a_month = years.n_unique() >= _DAYS_OF_A_MONTH and years.is_between(1, 31).all()
    return years.count() > _USUAL_SHARE * len(parts) and not runs_through_a_month


def _orders_that_fit(table: Table, name: str, patterns: dict[DateOrder, str]) -> tuple[str, ...]:
    """One cell anywhere in the column may settle it. Orders that give the same dates are one."""
    if table.date_order in patterns:
        return (patterns[table.date_order],)
    parts = _date_parts(as_text(table.column(name).unique())).unique().drop_nulls()
    parts = parts.filter(parts.str.contains(r"^\d+ \d+ \d+$"))
    read = {
        pattern: _parsed(parts, pattern)
        for order, pattern in patterns.items()
        if _may_be_in(order, parts)
    }
    most = max((dates.count() for dates in read.values()), default=0)
    fitting: list[str] = []
    for pattern, dates in read.items():
        if dates.count() == most and not any(dates.equals(read[other]) for other in fitting):
            fitting.append(pattern)
    return tuple(fitting)


def date_format(table: Table, name: str) -> DateFormat | None:
    cells = table.sample[name].drop_nulls().head(_CELLS_TRIED)
    if cells.dtype in (pl.Date, pl.Datetime):
        return DateFormat((), is_iso=True)
    if cells.dtype not in (pl.String, pl.Categorical) or not len(cells):
        return None
    written = [
        cell
        for cell in cells.head(5).to_list()
        if re.search(r"\d", cell) and not _is_one_number(cell)
    ]
    if not written:
        return None
    text = as_text(cells)
    text = text.filter(~text.str.to_lowercase().is_in(MISSING_NUMBERS))
    parts = _date_parts(text)
    for shape, pattern in _PLAIN.items():
        if parts.str.contains(shape).sum() > _USUAL_SHARE * len(parts) and _fits(parts, pattern):
            return DateFormat(
                (pattern,), is_iso=bool(text.str.contains(r"^\d{4}[-/]\d\d[-/]\d\d").all())
            )
    for shape, patterns in _EITHER_WAY.items():
        is_shaped = parts.str.contains(shape).sum() > _USUAL_SHARE * len(parts)
        if is_shaped and any(_fits(parts, pattern) for pattern in patterns.values()):
            fitting = _orders_that_fit(table, name, patterns)
            return DateFormat(fitting) if fitting else None
    return None


def _is_one_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\s*[-+]?\d*[.,]?\d*([eE][-+]?\d+)?\s*", cell))


def _possible_orders(table: Table, name: str) -> list[DateOrder]:
    found = date_format(table, name)
    if found is None or not found.is_unclear:
        return []
    return [_ORDER_OF[pattern] for pattern in found.patterns]


def order_if_year_is_last(table: Table, name: str) -> DateOrder | None:
    """The column's order, if only the place of the year leaves it unclear."""
    orders = _possible_orders(table, name)
    return orders[0] if orders[1:] == ["year-first"] else None


def order_shown_by(table: Table, name: str) -> DateOrder | None:
    """The order of a column's dates, where they could have had several and show one."""
    found = date_format(table, name)
    if found is None or len(found.patterns) != 1:
        return None
    return _ORDER_OF.get(found.patterns[0])


def unclear_dates(table: Table, name: str) -> Caution:
    example = as_text(table.sample[name]).drop_nulls()[0]
    orders = _possible_orders(table, name)
    readings = " or ".join(order.replace("-", " ") for order in orders)
    flags = " or ".join(f"{{dates={order}}}" for order in orders)
    return Caution(
        f"The dates of '{name}', such as {example}, could be {readings}.",
        Remedy(f"Say which comes first with {flags}."),
    )


def _stamps_as_moments(numbers: Floats) -> Floats | None:
    """Days with their fractions, from 202503161230 or from a count of ticks since 1970."""
    known = numbers[np.isfinite(numbers)]
    if not len(known):
        return None
    for digits in (10, 12, 14):
        if known.min() / 10 ** (digits - 4) >= 1900 and known.max() / 10 ** (digits - 4) <= 2200:
            padded = pl.Series(numbers * 10 ** (14 - digits)).cast(pl.Int64, strict=False)
            times = padded.cast(pl.String).str.to_datetime("%Y%m%d%H%M%S", strict=False)
            if times.count() > _USUAL_SHARE * len(known):
                return (times.dt.epoch("s") / _SECONDS_OF_A_DAY).to_numpy()
    for ticks, most_seconds in _EPOCH_UNITS:
        if _FEWEST_EPOCH_SECONDS <= np.abs(known).max() / ticks <= most_seconds:
            seconds = np.where(np.isfinite(numbers), numbers / ticks, np.nan)
            return seconds / _SECONDS_OF_A_DAY
    return None


def holds_timestamps(table: Table, name: str) -> bool:
    """Whether a column that is known to be about time holds numbers such as pandas' JSON does."""
    return _stamps_as_moments(numbers_or_nan(table, table.sample[name])) is not None


def _numbers_as_days(numbers: Floats) -> Floats | None:
    """20250316, a year, a spreadsheet's count of days, or a timestamp."""
    known = numbers[~np.isnan(numbers)]
    if not len(known):
        return None
    for low, high, factor, added in (
        (19_000_101, 22_001_231, 1, 0),
        (190_001, 220_012, 100, 1),
        (1900, 2200, 10_000, 101),
    ):
        if low <= known.min() and known.max() <= high:
            written = (
                pl.Series(numbers * factor + added).fill_nan(None).cast(pl.Int64).cast(pl.String)
            )
            return _as_days(written.str.to_date("%Y%m%d", strict=False))
    if _SPREADSHEET_DAYS[0] <= known.min() and known.max() <= _SPREADSHEET_DAYS[1]:
        return np.floor(numbers) - _SPREADSHEET_DAY_OF_1970
    moments = _stamps_as_moments(numbers)
    return None if moments is None else np.floor(moments)


def _as_days(dates: pl.Series) -> Floats:
    return dates.cast(pl.Int32).cast(pl.Float64).to_numpy()


def holds_dates(table: Table, name: str) -> bool:
    """Whether a column about time holds dates. There, a number may be a date too."""
    return (
        date_format(table, name) is not None
        or _numbers_as_days(numbers_or_nan(table, table.sample[name])) is not None
    )


def read_days(table: Table, name: str, is_strict: bool = False) -> Floats:
    """Days since 1970 for every row, with NaN where a cell is empty or, unless strict, no date."""
    column = table.column(name)
    found = date_format(table, name)
    if found is None:
        days = _numbers_as_days(numbers_or_nan(table, column))
        if days is None:
            raise Unavailable(
                f"'{name}' holds no dates in one format, such as 2025-03-31 or 31 Mar 2025.",
                use("{time}"),
            )
        return days
    if not found.patterns:
        return _as_days(column if column.dtype == pl.Date else column.dt.date())
    if found.is_unclear:
        doubt = unclear_dates(table, name)
        raise Unavailable(doubt.cause, doubt.remedy)
    written = as_written(
        column.str.head(10) if found.is_iso and column.dtype == pl.String else column
    )
    spellings = pl.Series(written.names, dtype=pl.String)
    dates = _parsed(_date_parts(spellings), found.patterns[0])
    is_wrong = dates.is_null() & ~spellings.str.strip_chars().str.to_lowercase().is_in(
        MISSING_NUMBERS
    )
    if is_strict and is_wrong.any():
        row = int(np.append(is_wrong.to_numpy(), False)[written.codes].argmax())
        raise table.fault(row, name, "is no date in the format of the column's other cells.")
    return np.asarray(np.append(_as_days(dates), np.nan)[written.codes])


def read_moments(table: Table, name: str) -> Floats:
    """Days with their fractions, or the column's own numbers if it only counts steps."""
    column = table.column(name)
    if not holds_dates(table, name):
        return to_numbers(table, name)
    days = read_days(table, name, is_strict=True)
    if date_format(table, name) is None:
        moments = _stamps_as_moments(numbers_or_nan(table, column))
        return days if moments is None else moments
    if column.dtype == pl.Datetime:
        nanoseconds = column.dt.time().cast(pl.Int64).fill_null(0).to_numpy()
        return np.asarray(days + nanoseconds / 86_400e9)
    if not as_text(table.sample[name]).str.contains(":", literal=True).any():
        return days
    clock = as_text(column).str.extract_groups(_CLOCK).struct.unnest()
    hours, minutes, seconds = clock[:, :3].cast(pl.Float64).fill_null(0).to_numpy().T
    half = clock[:, 3].str.to_lowercase().fill_null("").to_numpy()
    hours = np.where(half == "", hours, hours % 12 + 12 * (half == "p"))
    return np.asarray(days + (hours + minutes / 60 + seconds / 3600) / 24)


def has_unclear_dates(table: Table) -> bool:
    """Judged on a sample, so it may say yes where the whole column is clear."""
    sample = table.sampled
    return any((found := date_format(sample, name)) and found.is_unclear for name in table.columns)
