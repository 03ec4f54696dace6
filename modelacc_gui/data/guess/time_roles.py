"""Guessing the date, and a backtest's series and cutoff."""

from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.dates import date_format, holds_dates
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Roles

_TIME = (
    r"ds|date|time|timestamp|datetime|day|week|month|period",
    r".*\b(date|time|timestamp|datetime|month|at)\b.*",
)
_NO_EVENT = r".*\b(birth\w*|born|dob|expir\w*|version|size|range)\b.*"
_CUTOFF = r"cutoff( date)?|(forecast )?origin|forecast (date|made)|made at"
_SERIES = r"unique id|item( id)?|sku|store( id)?|product( id)?"


def _has_dates(columns: Columns, name: str) -> bool:
    if columns[name].is_plain_numbers:
        return False
    return date_format(columns.table.sampled, name) is not None


def time_column(columns: Columns) -> str | None:
    dated = [
        name
        for name in columns
        if not names.named(name, f"{_NO_EVENT}|{_CUTOFF}")
        and names.rank_of(name, names.TRUTH) is None
        and not names.is_model_name(name)
    ]
    ranks = {name: rank for name in dated if (rank := names.rank_of(name, _TIME)) is not None}
    for name in sorted(dated, key=lambda name: ranks.get(name, len(_TIME))):
        is_counted_in_days = names.named(name, r"(.* )?date") and holds_dates(
            columns.table.sampled, name
        )
        if (name == "ds" and "y" in columns) or is_counted_in_days or _has_dates(columns, name):
            return name
    return None


def with_time(roles: Roles, columns: Columns) -> Roles:
    if roles.time is None:
        roles = changed(roles, time=columns.claim(time_column(columns)))
    if not roles.time:
        return roles
    cutoff = columns.first(_CUTOFF)
    if roles.cutoff is None and cutoff and (roles.time == "ds" or _has_dates(columns, cutoff)):
        roles = changed(roles, cutoff=columns.claim(cutoff))
    series = columns.first(r"(time )?series( (id|name))?")
    if roles.cutoff or roles.time == "ds":
        series = series or columns.first(_SERIES)
    if roles.series is None and series and not columns[series].is_distinct:
        roles = changed(roles, series=columns.claim(series))
    return roles
