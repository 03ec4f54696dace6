"""The naive forecast, which repeats the last value that was known, or that of a season before."""

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, Ints, mean
from modelacc_gui.metrics.metric import FROM_ZERO, LOWER_IS_BETTER, Metric
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, estimate, one_sided_p, undefined
from modelacc_gui.metrics.uncertainty.influence import (
    influence_on_mean,
    influence_on_ratio,
    is_heavy_tailed,
    standard_error_of,
)

RELATIVE_MAE = Metric(
    key="relative_mae",
    label="Relative MAE",
    meaning="The MAE over that of the naive forecast. Below 1 beats it.",
    direction=LOWER_IS_BETTER,
    span=FROM_ZERO,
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


def seasonal_forecasts(
    actual: Floats, times: Floats, series: Ints, cutoffs: Floats | None, steps: Ints, season: int
) -> Floats | None:
    """Repeat the value of one season before, or with cutoffs the latest known at that phase.

    `steps` are the rows' places in their series. Each phase of a series is a series of its own.
    """
    phases = np.unique(series * np.int64(season) + steps % season, return_inverse=True)[1]
    forecasts = naive_forecasts(actual, times, phases, cutoffs)
    if forecasts is None or cutoffs is not None:
        return forecasts
    earlier_steps = naive_forecasts(steps.astype(np.float64), times, phases, None)
    return np.where(earlier_steps == steps - season, forecasts, np.nan)


def relative_mae(errors: Floats, naive_errors: Floats, sample: Sample) -> Estimate:
    """The ratio of two MAEs, with the delta method's interval on the log scale."""
    own = np.abs(errors)
    naive = np.abs(naive_errors)
    mae = mean(own, sample.weights)
    naive_mae = mean(naive, sample.weights)
    if not naive_mae:
        return undefined("the naive forecast is never wrong")
    figure = estimate(mae / naive_mae)
    if not figure.value:
        return figure
    spread = standard_error_of(influence_on_ratio(own, naive, sample), sample)
    return spread.around_ratio(figure.value)


class AgainstNaive(Struct, frozen=True):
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
