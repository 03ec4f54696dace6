"""The unit of a duration, and the horizon that a risk's name gives, as risk_5y does."""

import re

from modelacc_gui.data import conventions
from modelacc_gui.data.durations import holds_intervals, holds_moments
from modelacc_gui.data.tables.predictions import Predictions

_UNITS = ("hour", "day", "week", "month", "year", "cycle")
_DAYS_IN = {"day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25}
_SPELLINGS = {
    "day": "d|days?",
    "week": "w|wks?|weeks?",
    "month": "m|mos?|months?",
    "year": "y|yrs?|years?",
}


def time_unit(data: Predictions) -> str:
    """As dates or the duration's name show it, and otherwise just "time"."""
    if data.roles.end:
        return "day" if holds_moments(data.table.sampled, data.roles.end) else "time"
    if holds_intervals(data.table.sampled, data.roles.duration):
        return "day"
    said = conventions.words(data.roles.duration)
    return next((unit for unit in _UNITS if unit in said or f"{unit}s" in said), "time")


def horizon_in(name: str, unit: str) -> float | None:
    """In this unit. None unless the name gives just one length of time."""
    if unit not in _DAYS_IN:
        return None
    found = [
        float(number) * _DAYS_IN[own] / _DAYS_IN[unit]
        for own, spelling in _SPELLINGS.items()
        for number in re.findall(rf"(\d+(?:\.\d+)?)[-_ ]?(?:{spelling})(?![a-z\d])", name.lower())
    ]
    return round(found[0], 2) if len(found) == 1 else None


def named_horizon(data: Predictions, model: str) -> float | None:
    """It is only ever offered, since a name may as well say when a score was taken."""
    censoring = data.sample.censoring
    horizon = horizon_in(model, time_unit(data))
    if censoring is None or not horizon or horizon >= censoring.follow_up.times[-1]:
        return None
    return horizon
