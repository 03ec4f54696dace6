"""Splitting the error of repeated predictions into bias, variance and noise.

Arrays are rounds by points, with NaN where a round did not predict a point. Every point counts
equally, and is averaged over the rounds that it has.
"""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Progress, ignore_progress
from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.metrics.uncertainty.estimate import Z95, Estimate, Scores, undefined
from modelacc_gui.records import replace

RESAMPLES = 200
_SIGNED_TERMS = ("cross", "net_variance", "bias2_plus_noise")
NEEDS_TRUE_FUNCTION = "bias² and noise cannot be separated without the true function"

Terms = Callable[[Floats], dict[str, Floats]]
"""Gives each term at each point, when the rounds have the given weights."""


class Decomposition(Struct, frozen=True, eq=False):
    terms: Scores
    per_point: dict[str, Floats]
    tied_votes: int = 0


def _averager(predicted: Floats) -> Callable[[Floats, Floats], Floats]:
    is_present = (~np.isnan(predicted)).astype(np.float64)
    return lambda weights, values: ratio(weights @ values, weights @ is_present)


def _summarise(terms: Terms, rounds: int, resamples: int, progress: Progress) -> Decomposition:
    per_point = terms(np.ones(rounds))
    scores = {key: Estimate(float(values.mean())) for key, values in per_point.items()}
    random = np.random.default_rng(0)
    draws = []
    for done in range(resamples):
        progress(done / resamples)
        weights = np.bincount(random.integers(0, rounds, rounds), minlength=rounds).astype(float)
        draws.append([np.nanmean(values) for values in terms(weights).values()])
    if draws:
        # Resampled rounds repeat, which shrinks their variance: percentiles would sit too low.
        halves = Z95 * np.std(draws, axis=0, ddof=1) * np.sqrt(rounds / (rounds - 1))
        for (key, values), half in zip(per_point.items(), halves.tolist(), strict=True):
            value = float(values.mean())
            low = value - half if key in _SIGNED_TERMS else max(0.0, value - half)
            scores[key] = Estimate(value, (low, value + half), method="over rounds")
    return Decomposition(scores, per_point)


def decompose_squared(
    predicted: Floats,
    truth: Floats,
    true_value: Floats | None = None,
    resamples: int = RESAMPLES,
    progress: Progress = ignore_progress,
) -> Decomposition:
    """loss = variance + bias2_plus_noise, and bias2_plus_noise = bias2 + noise + cross."""
    average = _averager(predicted)
    truth = np.broadcast_to(truth, predicted.shape)
    centre = np.nanmean(predicted, axis=0)
    is_absent = np.isnan(predicted)
    spread = np.nan_to_num(predicted - centre)
    squared_spread = spread**2
    squared_error = np.nan_to_num((predicted - truth) ** 2)
    noise = None if true_value is None else np.where(is_absent, 0, (truth - true_value) ** 2)

    def terms(weights: Floats) -> dict[str, Floats]:
        shift = average(weights, spread)
        loss = average(weights, squared_error)
        variance = np.maximum(average(weights, squared_spread) - shift**2, 0)
        found = {"loss": loss, "variance": variance, "bias2_plus_noise": loss - variance}
        if true_value is not None and noise is not None:
            found["bias2"] = (centre + shift - true_value) ** 2
            found["noise"] = average(weights, noise)
            found["cross"] = found["bias2_plus_noise"] - found["bias2"] - found["noise"]
        return found

    result = _summarise(terms, len(predicted), resamples, progress)
    for key in ("bias2", "noise", "cross"):
        result.terms.setdefault(key, undefined(NEEDS_TRUE_FUNCTION))
    return result


def with_known_noise(result: Decomposition, noise: float) -> Decomposition:
    """Take a stated noise variance out of the sum, leaving bias² and the sample's cross term."""
    total = result.terms["bias2_plus_noise"]
    if total.value is None or result.terms["noise"].value is not None:
        return result
    interval = total.interval and (total.interval[0] - noise, total.interval[1] - noise)
    bias2 = replace(total, value=total.value - noise, interval=interval)
    return replace(result, terms=result.terms | {"bias2": bias2, "noise": Estimate(noise)})


def decompose_zero_one(
    predicted: Floats,
    truth: Floats,
    resamples: int = RESAMPLES,
    progress: Progress = ignore_progress,
) -> Decomposition:
    """Domingos (2000): loss = bias + net_variance. Labels are class codes; `truth` is per point."""
    average = _averager(predicted)
    classes = np.unique(predicted[~np.isnan(predicted)])
    is_wrong = (~np.isnan(predicted) & (predicted != truth)).astype(np.float64)

    def votes(weights: Floats) -> Floats:
        return np.array([average(weights, (predicted == label) * 1.0) for label in classes])

    def terms(weights: Floats) -> dict[str, Floats]:
        shares = votes(weights)
        loss = average(weights, is_wrong)
        bias = np.where(np.isnan(loss), np.nan, classes[shares.argmax(axis=0)] != truth)
        variance = 1 - shares.max(axis=0)
        return {"loss": loss, "bias": bias, "variance": variance, "net_variance": loss - bias}

    shares = votes(np.ones(len(predicted)))
    ties = int(((shares == shares.max(axis=0)).sum(axis=0) > 1).sum())
    return replace(_summarise(terms, len(predicted), resamples, progress), tied_votes=ties)
