"""What kind of values each column holds, and those values as numbers or levels."""

import datetime
import re
from weakref import WeakKeyDictionary

import polars as pl
from msgspec import Struct

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.dates import date_format, read_days
from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.numbers import numbers_or_nan, to_numbers
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.review.questions.asking import Asker, question

MOST_UNBINNED_NUMBERS = 12
_MOST_UNBINNED_DATES = 36
EPOCH = datetime.date(1970, 1, 1)
_CAN_GROUP: WeakKeyDictionary[Predictions, bool] = WeakKeyDictionary()


class Kind(Struct, frozen=True):
    is_number: bool
    is_date: bool
    levels: int
    """In a sample of the rows."""
    is_free_text: bool
    has_few_dates: bool = False
    """Such as a year of months, each of which is a segment as it stands."""

    @property
    def can_group(self) -> bool:
        return self.levels > 1 and not self.is_free_text

    @property
    def is_binned(self) -> bool:
        if self.is_date:
            return not self.has_few_dates
        return self.is_number and self.levels > MOST_UNBINNED_NUMBERS


@question("Looking at a column", quick=True)
def column_kind(_: Asker, table: Table, name: str) -> Kind:
    sample = table.sample[name].drop_nulls()
    text = as_text(sample)
    dates = date_format(table.sampled, name)
    is_date = dates is not None
    is_number = not is_date and sample.dtype != pl.Boolean and Profile(table, name).is_numeric
    levels = text.n_unique()
    is_varied = levels > max(MOST_UNBINNED_NUMBERS, len(text) / 3)
    return Kind(
        is_number=is_number,
        is_date=is_date,
        levels=levels,
        is_free_text=is_varied and not (is_number or is_date),
        has_few_dates=dates is not None and not dates.is_iso and levels <= _MOST_UNBINNED_DATES,
    )


@question("Looking at the columns")
def column_kinds(ask: Asker, table: Table) -> dict[str, Kind]:
    aside = ask.aside()
    return {name: aside(column_kind(table, name)) for name in table.columns}


def typed_day(text: str) -> float:
    try:
        is_month = re.fullmatch(r"\d{4}-\d\d", text)
        return float((datetime.date.fromisoformat(f"{text}-01" if is_month else text) - EPOCH).days)
    except ValueError:
        raise InputError(f"'{text}' is not a date such as 2025-03-31.") from None


def has_segment_column(data: Predictions) -> bool:
    """Whether any feature is worth grouping by. It answers at once, so that tabs need not wait."""
    if data not in _CAN_GROUP:
        ask = Asker()
        kinds = (ask(column_kind(data.table, name)) for name in data.features)
        _CAN_GROUP[data] = any(kind.can_group for kind in kinds)
    return _CAN_GROUP[data]


def segment_columns(ask: Asker, data: Predictions) -> list[str]:
    """The features worth grouping by, with the plainest first."""
    kinds = ask(column_kinds(data.table))
    usable = [name for name in data.features if kinds[name].can_group]
    return sorted(usable, key=lambda name: (name == data.roles.fold, kinds[name].is_binned))


@question("Reading the dates")
def table_days(_: Asker, table: Table, name: str, is_strict: bool = False) -> Floats:
    return read_days(table, name, is_strict)


def column_days(ask: Asker, data: Predictions, name: str, is_strict: bool = False) -> Floats:
    days = ask(table_days(data.table, name, is_strict))
    return days if data.rows is None else days[data.rows]


@question("Reading a column")
def column_numbers(ask: Asker, data: Predictions, name: str) -> Floats:
    """Numbers as they are, dates as days since 1970, and NaN for anything else."""
    if ask(column_kind(data.table, name)).is_date:
        return column_days(ask, data, name)
    if data.table.parsed_numbers(name) is None:
        return numbers_or_nan(data.table, data.column(name))
    numbers = to_numbers(data.table, name, strict=False)
    return numbers if data.rows is None else numbers[data.rows]


def is_readable(ask: Asker, data: Predictions, name: str) -> bool:
    """Whether a column can be read without asking about the order of its dates."""
    found = date_format(data.table, name) if ask(column_kind(data.table, name)).is_date else None
    return found is None or not found.is_unclear


@question("Reading a column")
def column_levels(_: Asker, data: Predictions, name: str) -> Labels:
    return to_levels(data.column(name))
