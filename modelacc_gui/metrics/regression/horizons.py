"""How many steps ahead each forecast looks, on the calendar that its backtest keeps."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints

_MILLISECONDS_A_DAY = 86_400_000
_STEP_TOLERANCE = 1e-6


def _even_steps(times: Floats, cutoffs: Floats) -> Floats | None:
    """Steps of the least gap between times. None if some time falls between such steps."""
    distinct = np.unique(times)
    if len(distinct) < 2:
        return None
    step = np.diff(distinct).min()
    places = (distinct - distinct[0]) / step
    if np.abs(places - places.round()).max() > _STEP_TOLERANCE:
        return None
    # Adding zero turns -0 into 0.
    return np.asarray(np.ceil((times - cutoffs) / step - _STEP_TOLERANCE) + 0.0)


def _steps_in_periods(times: Floats, cutoffs: Floats, periods: Floats) -> Floats | None:
    """Count the periods from each cutoff to its time.

    `periods` numbers the month or day of the times, and in a second row that of the cutoffs. None
    if periods are too coarse to tell the moments apart.
    """
    if len(np.unique(periods[0])) < len(np.unique(times)):
        return None
    if ((periods[0] == periods[1]) & (times > cutoffs)).any():
        return None
    return _even_steps(periods[0], periods[1])


def _dated_steps(times: Floats, cutoffs: Floats) -> list[Floats | None]:
    """The steps ahead, counted in months, in business days, and in elapsed time."""
    moments = np.stack([times, cutoffs])
    days = np.floor(moments).astype(np.int64).astype("datetime64[D]")
    months = days.astype("datetime64[M]").astype(np.float64)
    found = [_steps_in_periods(times, cutoffs, months)]
    if np.is_busday(days).all():
        business_days = np.busday_count(days.min(), days).astype(np.float64)
        found.append(_steps_in_periods(times, cutoffs, business_days))
    # An hour is no exact fraction of a day in binary.
    elapsed = (moments * _MILLISECONDS_A_DAY).round()
    return [*found, _even_steps(elapsed[0], elapsed[1])]


def _observed_steps(times: Floats, cutoffs: Floats, series: Ints) -> Floats:
    """Counts only the times that a series has, so that holidays and closed hours are no steps."""
    distinct = np.unique(times)
    offsets = series * (len(distinct) + 1)
    ends = offsets + distinct.searchsorted(times, "right")
    starts = offsets + distinct.searchsorted(cutoffs, "right")
    calendar = np.unique(ends)
    steps = calendar.searchsorted(ends, "right") - calendar.searchsorted(starts, "right")
    return steps.astype(np.float64)


def _misfit(steps: Floats, windows: Ints) -> tuple[int, int]:
    """The windows that end at an unusual horizon, and then the number of horizons."""
    furthest = np.full(windows.max() + 1, -np.inf)
    np.maximum.at(furthest, windows, steps)
    usual = np.unique(furthest, return_counts=True)[1].max()
    return len(furthest) - int(usual), len(np.unique(steps))


def steps_ahead(times: Floats, cutoffs: Floats, series: Ints, are_days: bool) -> Floats:
    """Each row's horizon, or NaN where it lacks a time or a cutoff.

    A backtest looks equally far from every cutoff, so its calendar is the one on which that holds
    best. A regular calendar wins a tie, since on it a missing row moves no other.
    """
    horizons = np.full(len(times), np.nan)
    is_known = np.isfinite(times) & np.isfinite(cutoffs)
    if not is_known.any():
        return horizons
    times = times[is_known]
    cutoffs = cutoffs[is_known]
    series = series[is_known].astype(np.int64)
    regular = _dated_steps(times, cutoffs) if are_days else [_even_steps(times, cutoffs)]
    counts = [steps for steps in regular if steps is not None]
    counts.append(_observed_steps(times, cutoffs, np.zeros_like(series)))
    counts.append(_observed_steps(times, cutoffs, series))
    origins, origin_codes = np.unique(cutoffs, return_inverse=True)
    windows = np.unique(series * len(origins) + origin_codes, return_inverse=True)[1]
    horizons[is_known] = min(counts, key=lambda steps: _misfit(steps, windows))
    return horizons


def _calendar_places(times: Floats, are_days: bool) -> Floats:
    """Distinct, rising times as steps: of months, business days, even gaps, or their order."""
    start = np.full(len(times), times[0])
    regular = _dated_steps(times, start) if are_days else [_even_steps(times, start)]
    known = (steps for steps in regular if steps is not None)
    return next(known, np.arange(len(times), dtype=np.float64))


def places_in_series(times: Floats, series: Ints, are_days: bool) -> Ints:
    """Each row's step in its series, on which a missing row leaves a gap.

    Each series has its own stride, since weekly series may start on different days.
    """
    distinct, codes = np.unique(times, return_inverse=True)
    places = _calendar_places(distinct, are_days).astype(np.int64)[codes]
    firsts = np.full(series.max() + 1, places.max())
    np.minimum.at(firsts, series, places)
    places -= firsts[series]
    strides = np.zeros(len(firsts), np.int64)
    np.gcd.at(strides, series, places)
    return np.asarray(places // np.maximum(strides, 1)[series])
