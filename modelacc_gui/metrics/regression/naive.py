"""The naive forecast, which repeats the last value that was known."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints, mean
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import one_sided_p
from modelacc_gui.metrics.uncertainty.influence import (
    influence_on_mean,
    is_heavy_tailed,
    standard_error_of,
)


def naive_forecasts(
    actual: Floats, times: Floats, series: Ints, cutoffs: Floats | None
) -> Floats | None:
    """Repeat the last known value.

    For each row, its series' latest actual before its time, and at or before its cutoff. NaN where
    there is none. None if one series has two actuals at one time, and so is no series.
    """
    forecasts = np.full(len(actual), np.nan)
    dated = np.flatnonzero(~np.isnan(times))
    distinct, steps = np.unique(times[dated], return_inverse=True)
    starts = series[dated].astype(np.int64) * len(distinct)
    known, firsts, places = np.unique(starts + steps, return_index=True, return_inverse=True)
    history = actual[dated][firsts]
    if not len(dated) or (history[places] != actual[dated]).any():
        return None
    unknown_from = steps
    if cutoffs is not None:
        unknown_from = np.minimum(steps, distinct.searchsorted(cutoffs[dated], "right"))
    latest = known.searchsorted(starts + unknown_from) - 1
    has_one = (latest >= 0) & (known[latest] >= starts)
    forecasts[dated[has_one]] = history[latest[has_one]]
    return forecasts


@dataclass(frozen=True)
class AgainstNaive:
    rmse: float
    naive_rmse: float
    p: float
    """One-sided, for the forecast's being the worse."""


def against_naive(errors: Floats, naive_errors: Floats, sample: Sample) -> AgainstNaive:
    """Diebold and Mariano's (1995) test of the mean gap in squared error.

    Where a few rows carry the squared errors, the gap in absolute error is tested instead.
    """
    is_heavy = any(is_heavy_tailed(each, sample) for each in (errors, naive_errors))
    power = 1 if is_heavy else 2
    naive_losses = np.abs(naive_errors) ** power
    gaps = np.abs(errors) ** power - naive_losses
    gap = mean(gaps, sample.weights)
    spread = standard_error_of(influence_on_mean(gaps, sample), sample)
    p = one_sided_p(gap / spread.error, spread.dof) if spread.error else float(gap <= 0)
    return AgainstNaive(
        rmse=float(np.sqrt(mean(errors**2, sample.weights))),
        naive_rmse=float(np.sqrt(mean(naive_errors**2, sample.weights))),
        p=p,
    )
