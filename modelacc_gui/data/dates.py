"""Dates as people write them. A column has one format, and a time counts as its clock shows it."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from modelacc_gui.data.labels import as_written
from modelacc_gui.data.numbers import MISSING_NUMBERS, numbers_or_nan, to_numbers
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import Caution, Remedy, Unavailable, use
from modelacc_gui.metrics.arrays import Floats

DateOrder = Literal["day-first", "month-first"]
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
_EITHER_WAY = {r"^\d\d? \d\d? \d{4}$": "%Y", r"^\d\d? \d\d? \d\d$": "%y"}
_ASK_FOR_THE_ORDER = Remedy("Say which comes first with --dates day-first or --dates month-first.")


@dataclass(frozen=True)
class DateFormat:
    patterns: tuple[str, ...]
    """Two while day and month cannot be told apart. Empty for dates that are stored as such."""
    is_iso: bool = False

    @property
    def is_unclear(self) -> bool:
        return len(self.patterns) > 1

    @property
    def has_days(self) -> bool:
        return not self.patterns or "%d" in self.patterns[0]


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


def _orders_that_fit(table: Table, name: str, year: str) -> tuple[str, ...]:
    """One cell anywhere in the column may settle it."""
    patterns = {"day-first": f"%d %m {year}", "month-first": f"%m %d {year}"}
    if table.date_order:
        return (patterns[table.date_order],)
    parts = _date_parts(as_text(table.column(name).unique())).unique().drop_nulls()
    read = {pattern: _parsed(parts, pattern) for pattern in patterns.values()}
    most = max(each.count() for each in read.values())
    fitting = tuple(pattern for pattern, each in read.items() if each.count() == most)
    first, second = read.values()
    return fitting[:1] if first.equals(second) else fitting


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
    for shape, year in _EITHER_WAY.items():
        is_shaped = parts.str.contains(shape).sum() > _USUAL_SHARE * len(parts)
        if is_shaped and (_fits(parts, f"%d %m {year}") or _fits(parts, f"%m %d {year}")):
            return DateFormat(_orders_that_fit(table, name, year))
    return None


def _is_one_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\s*[-+]?\d*[.,]?\d*([eE][-+]?\d+)?\s*", cell))


def unclear_dates(table: Table, name: str) -> Caution:
    example = as_text(table.sample[name]).drop_nulls()[0]
    return Caution(
        f"The dates of '{name}', such as {example}, could be day first or month first.",
        _ASK_FOR_THE_ORDER,
    )


def _numbers_as_days(numbers: Floats) -> Floats | None:
    """20250316, a year, or a spreadsheet's count of days."""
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
    return None


def _as_days(dates: pl.Series) -> Floats:
    return dates.cast(pl.Int32).cast(pl.Float64).to_numpy()


def holds_dates(table: Table, name: str) -> bool:
    """For a column that is known to be about time, in which a number may be a date too."""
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
                use("--time"),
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
