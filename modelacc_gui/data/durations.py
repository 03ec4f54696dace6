"""How long each row was followed, from a duration or from a start and an end."""

import numpy as np
import polars as pl

from modelacc_gui.data.conventions import named
from modelacc_gui.data.dates import date_format, holds_dates, read_moments
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError, use
from modelacc_gui.metrics.arrays import Floats

_MILLISECONDS_A_DAY = 86_400_000
_TIME_WORDS = (
    r".*\b(time|duration|days|weeks|months|years|tte|lifetime|rul|rmst|median|expect\w*)\b.*"
)
_CHANCE_WORDS = r".*\b(prob\w*|p|chance|at|pct|percent)\b.*|.*\d.*"


def holds_moments(table: Table, name: str) -> bool:
    """Plain numbers can be dates too, but only under a name that says so."""
    if date_format(table, name) is not None:
        return True
    return named(name, r".*\b(date|timestamp|at)\b.*") and holds_dates(table, name)


def holds_intervals(table: Table, name: str) -> bool:
    """As one date less another does, in a data frame or in Parquet."""
    return table.head(1, [name]).to_series().dtype == pl.Duration


def _lengths(table: Table, name: str) -> Floats:
    if holds_intervals(table, name):
        return (table.column(name).dt.total_milliseconds() / _MILLISECONDS_A_DAY).to_numpy()
    return to_numbers(table, name)


def read_durations(
    table: Table, duration: str | None, start: str | None, end: str | None
) -> Floats:
    """NaN where a cell is empty. Between two dates, and for an interval, it is in days."""
    if duration and not start and not end:
        name = duration
        durations = _lengths(table, duration)
        problem = "cannot be a duration: it is negative or infinite."
    elif start and end and not duration:
        are_dates = holds_moments(table, start)
        if holds_moments(table, end) != are_dates:
            raise InputError(f"'{start}' and '{end}' must both hold dates, or both numbers.")
        read = read_moments if are_dates else to_numbers
        name = end
        durations = read(table, end) - read(table, start)
        problem = f"cannot be an end: it is infinite, or lies before '{start}'."
    else:
        raise InputError(
            "An event needs either its duration, or a start and an end.",
            use("{duration}, or {start} with {end}"),
        )
    is_impossible = (durations < 0) | np.isinf(durations)
    if is_impossible.any():
        raise table.fault(int(is_impossible.argmax()), name, problem)
    return durations


def names_a_time(name: str) -> bool:
    """predicted_days does, and survival_at_5_years does not."""
    return named(name, _TIME_WORDS) and not named(name, _CHANCE_WORDS)
