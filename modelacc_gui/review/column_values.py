"""What kind of values each column holds, and those values as numbers or levels."""

import datetime
from dataclasses import dataclass

import polars as pl

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.review.questions import Asker, question

MOST_UNBINNED_NUMBERS = 12
EPOCH = datetime.date(1970, 1, 1)
# Only year-first dates: 03/04/2024 is March in one country and April in the next.
_DATE = r"^\s*(\d{4}[-/]\d\d[-/]\d\d)"
_DATED_SHARE = 0.9


@dataclass(frozen=True)
class Kind:
    is_number: bool
    is_date: bool
    levels: int
    """In a sample of the rows."""
    is_free_text: bool

    @property
    def is_binned(self) -> bool:
        return self.is_date or (self.is_number and self.levels > MOST_UNBINNED_NUMBERS)


@question("Looking at a column", quick=True)
def column_kind(_: Asker, table: Table, name: str) -> Kind:
    sample = table.sample[name].drop_nulls()
    text = as_text(sample)
    is_date = text.str.contains(_DATE).sum() > _DATED_SHARE * len(text)
    is_number = not is_date and sample.dtype != pl.Boolean and Profile(table, name).is_numeric
    levels = text.n_unique()
    is_varied = levels > max(MOST_UNBINNED_NUMBERS, len(text) / 3)
    return Kind(
        is_number=is_number,
        is_date=is_date,
        levels=levels,
        is_free_text=is_varied and not (is_number or is_date),
    )


@question("Looking at the columns")
def column_kinds(ask: Asker, table: Table) -> dict[str, Kind]:
    aside = ask.aside()
    return {name: aside(column_kind(table, name)) for name in table.columns}


def typed_day(text: str) -> float:
    try:
        return float((datetime.date.fromisoformat(text) - EPOCH).days)
    except ValueError:
        raise InputError(f"'{text}' is not a date such as 2025-03-31.") from None


def segment_columns(ask: Asker, data: Predictions) -> list[str]:
    """The features worth grouping by, with the plainest first."""
    kinds = ask(column_kinds(data.table))
    usable = [n for n in data.features if kinds[n].levels > 1 and not kinds[n].is_free_text]
    return sorted(usable, key=lambda name: (name == data.roles.fold, kinds[name].is_binned))


@question("Reading a column")
def column_numbers(ask: Asker, data: Predictions, name: str) -> Floats:
    """Numbers as they are, dates as days since 1970, and NaN for anything else."""
    column = data.column(name)
    if not ask(column_kinds(data.table))[name].is_date:
        return numbers_or_nan(data.table, column)
    days = as_text(column).str.extract(_DATE).str.replace_all("/", "-", literal=True)
    return days.str.to_date("%Y-%m-%d", strict=False).cast(pl.Int32).cast(pl.Float64).to_numpy()


@question("Reading a column")
def column_levels(_: Asker, data: Predictions, name: str) -> Labels:
    return to_levels(data.column(name))
