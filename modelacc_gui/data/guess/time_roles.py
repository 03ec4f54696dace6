"""Guessing the date, and a backtest's series and cutoff."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.dates import date_format, holds_dates, holds_timestamps
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Roles
from modelacc_gui.records import replace

_TIME = (
    r"ds|date|time|timestamp|datetime|day|week|month|period",
    r".*\b(date|time|timestamp|datetime|month|at)\b.*",
)
_STAMP = r"(.* )?(timestamp|datetime)|.* (at|on)"
_NO_EVENT = r".*\b(birth\w*|born|dob|expir\w*|version|size|range)\b.*"
_CUTOFF = r"cutoff( date)?|(forecast )?origin|forecast (date|made)|made at"
_SERIES = r"unique id|item( id)?|sku|store( id)?|product( id)?"


def _has_dates(columns: Columns, name: str) -> bool:
    if columns[name].is_plain_numbers:
        return False
    return date_format(columns.table.sampled, name) is not None


def _tells_time(columns: Columns, name: str) -> bool:
    """Numbers count as dates only under a name that says so."""
    sample = columns.table.sampled
    if names.named(name, r"(.* )?date") and holds_dates(sample, name):
        return True
    if names.named(name, _STAMP) and holds_timestamps(sample, name):
        return True
    return (name == "ds" and "y" in columns) or _has_dates(columns, name)


def _is_named_like_an_outcome(name: str) -> bool:
    return names.is_model_name(name) or names.rank_of(name, names.TRUTH) is not None


def _preference(name: str, columns: Columns) -> tuple[bool, bool, int, int]:
    """Rank several times, the finest first: a month can be had from a date, but not the reverse."""
    rank = names.rank_of(name, _TIME)
    is_unnamed = rank is None
    return _is_named_like_an_outcome(name), is_unnamed, -columns[name].distinct, rank or 0


def _predicts_dates(columns: Columns) -> bool:
    truths = [
        name for name in columns.table.columns if names.rank_of(name, names.TRUTH[:3]) is not None
    ]
    return any(date_format(columns.table.sampled, name) for name in truths)


def time_column(columns: Columns) -> str | None:
    """Dates named like `predicted_on` come last, and are no time if the truth is a date too."""
    found = []
    for name in columns:
        if names.named(name, _NO_EVENT) or not _tells_time(columns, name):
            continue
        if _is_named_like_an_outcome(name):
            if not _predicts_dates(columns):
                found.append(name)
        elif not names.named(name, _CUTOFF):
            found.append(name)
    return min(found, key=lambda name: _preference(name, columns), default=None)


def with_time(roles: Roles, columns: Columns) -> Roles:
    if roles.time is None:
        roles = replace(roles, time=columns.claim(time_column(columns)))
    if not roles.time:
        return roles
    cutoff = columns.first(_CUTOFF)
    if roles.cutoff is None and cutoff and (roles.time == "ds" or _has_dates(columns, cutoff)):
        roles = replace(roles, cutoff=columns.claim(cutoff))
    series = columns.first(r"(time )?series( (id|name))?")
    if roles.cutoff or roles.time == "ds":
        series = series or columns.first(_SERIES)
    if roles.series is None and series and not columns[series].is_distinct:
        roles = replace(roles, series=columns.claim(series))
    return roles
