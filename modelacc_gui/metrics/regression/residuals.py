"""Metrics for predicted numbers. An error is the prediction minus the truth."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, chunks, mean, ratio, tally
from modelacc_gui.metrics.metric import (
    FROM_ZERO,
    LOWER_IS_BETTER,
    NEITHER_IS_BETTER,
    UNBOUNDED,
    Metric,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import median
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Interval, Scores, estimate
from modelacc_gui.metrics.uncertainty.influence import influence_on_mean, influence_on_ratio

OF_ERRORS = (
    Metric(
        key="mse",
        label="MSE",
        meaning="The mean squared error.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
    ),
    Metric(
        key="rmse",
        label="RMSE",
        meaning="The root of the mean squared error, in the truth's units.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
    ),
    Metric(
        key="mae",
        label="MAE",
        meaning="The mean absolute error.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
    ),
    Metric(
        key="median_absolute_error",
        label="Median abs. error",
        meaning="Half the errors are smaller.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
    ),
    Metric(
        key="r2",
        label="R²",
        meaning="1 − MSE / the variance of the truth. Predicting the mean scores 0.",
        span=(-math.inf, 1),
    ),
    Metric(
        key="mean_error",
        label="Mean error",
        meaning="The mean of prediction minus truth.",
        direction=NEITHER_IS_BETTER,
        span=UNBOUNDED,
    ),
    Metric(
        key="wape",
        label="WAPE",
        meaning="The sum of the absolute errors, over that of the absolute truths.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
        is_percent=True,
    ),
    Metric(
        key="mape",
        label="MAPE",
        meaning="The mean of each absolute error over its absolute truth.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
    ),
)


def mean_errors(truth: Floats, error: Floats, weights: Floats | None) -> dict[str, float]:
    with np.errstate(over="ignore", invalid="ignore"):
        mse = mean(error * error, weights)
        # Measured from a real value, a constant truth has a spread of exactly zero.
        centred = truth - truth[0 if weights is None else np.argmax(weights)]
        centred -= mean(centred, weights)
        spread = mean(np.square(centred, out=centred), weights)
        return {
            "mse": mse,
            "rmse": math.sqrt(mse),
            "mae": mean(np.abs(error), weights),
            "r2": 1 - mse / spread if spread > 0 else math.nan,
            "mean_error": mean(error, weights),
        }


def regression_scores(truth: Floats, predicted: Floats, weights: Floats | None) -> Scores:
    error = predicted - truth
    values = mean_errors(truth, error, weights)
    scores = {key: estimate(value) for key, value in values.items()}
    if math.isfinite(values["mse"]):
        scores["r2"] = estimate(values["r2"], "the truth is constant")
    np.abs(error, out=error)
    scores["median_absolute_error"] = estimate(median(error, weights))
    relative = relative_errors(np.abs(truth), error, weights)
    return scores | {
        "wape": estimate(relative["wape"], "every truth is 0"),
        "mape": estimate(relative["mape"], "a truth is 0"),
    }


def influence_on(metric: str, truth: Floats, predicted: Floats, sample: Sample) -> Floats | None:
    """Each row's influence on a metric. None for a figure that is no smooth function of means."""
    with np.errstate(all="ignore"):
        error = predicted - truth
        if metric == "mean_error":
            return influence_on_mean(error, sample)
        if metric == "mae":
            return influence_on_mean(np.abs(error), sample)
        if metric == "wape":
            return influence_on_ratio(np.abs(error), np.abs(truth), sample)
        if metric == "mape":
            return influence_on_mean(np.abs(error / truth), sample)
        if metric not in ("mse", "rmse", "r2"):
            return None
        squares = np.square(error, out=error)
        if metric == "r2":
            spread = (truth - mean(truth, sample.weights)) ** 2
            return -influence_on_ratio(squares, spread, sample)
        on_mse = influence_on_mean(squares, sample)
        return on_mse if metric == "mse" else on_mse / (2 * np.sqrt(mean(squares, sample.weights)))


def baseline_scores(truth: Floats, weights: Floats | None) -> Scores:
    """What always predicting the mean of these rows would score."""
    scores = regression_scores(truth, np.full(len(truth), mean(truth, weights)), weights)
    # These are zero by definition, and would otherwise show their rounding error.
    exact = [key for key in ("r2", "mean_error") if scores[key].value is not None]
    return scores | dict.fromkeys(exact, Estimate(0.0))


def extent(values: Floats) -> Interval:
    """The range of the finite values, never of zero width."""
    is_finite = np.isfinite(values)
    finite = values if is_finite.all() else values[is_finite]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    margin = 0.0 if low < high else max(0.5, abs(low) * 1e-6)
    return low - margin, high + margin


class Histogram(Struct, frozen=True, eq=False):
    totals: Floats
    extents: tuple[Interval, ...]


def histogram(columns: list[Floats], bins: int, weights: Floats | None) -> Histogram:
    """Count every row into equal bins, one axis per column. Rows that are not finite drop out."""
    extents = tuple(extent(column) for column in columns)
    size = bins ** len(columns)
    totals = np.zeros(size + 1)
    for part in chunks(len(columns[0])):
        code = np.zeros(len(columns[0][part]))
        for column, (low, high) in zip(columns, extents, strict=True):
            position = np.minimum(np.floor((column[part] - low) / (high - low) * bins), bins - 1)
            code = code * bins + np.where(np.isfinite(column[part]), position, np.nan)
        codes = np.nan_to_num(code, nan=size).astype(np.intp)
        totals += tally(codes, size + 1, None if weights is None else weights[part])
    return Histogram(totals[:-1].reshape((bins,) * len(columns)), extents)


def relative_errors(sizes: Floats, misses: Floats, weights: Floats | None) -> dict[str, float]:
    """The errors as shares of the truth, from the absolute truths and the absolute errors."""
    with np.errstate(all="ignore"):
        return {
            "wape": float(ratio(mean(misses, weights), mean(sizes, weights))),
            "mape": mean(misses / sizes, weights),
        }
