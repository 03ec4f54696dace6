"""Cox's (1958) calibration slope and intercept, and observed over expected.

The slope is that of a logistic fit of the truth on the score's logit. The intercept is that of a
second fit, with the slope fixed at 1. Scores of exactly 0 or 1 have no logit and take no part.
"""

import math
from functools import partial

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, chunks, dot, in_parallel, ratio, taken
from modelacc_gui.metrics.binary.ranked_scores import RankedScores, SortedScores
from modelacc_gui.metrics.calibration.probabilities import logit, sigmoid
from modelacc_gui.metrics.metric import (
    FROM_ZERO,
    NEITHER_IS_BETTER,
    UNBOUNDED,
    Metric,
    keys_of,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, estimate, undefined
from modelacc_gui.metrics.uncertainty.influence import StandardError, influence_on_ratio
from modelacc_gui.records import replace

_ROUGH_POINTS = 4_000
_MOST_DISTINCT_WHEN_MERGED = 0.5
_MOST_STEPS = 60
_LAST_STEP = 1e-5
"""Newton's method squares its error, so ten digits are right after a step this small."""
_LONGEST_STEP = 2.0
_NO_FIT = "no logistic fit exists: the scores separate the classes, or do not vary"
_Part = tuple[Floats, Floats | None, bool]
"""Scores, their weights, and whether they are those of positives."""
OF_THE_FIT = (
    Metric(
        key="observed_expected",
        label="Observed / expected",
        meaning="The positives, over the sum of the probabilities. 1 is right.",
        direction=NEITHER_IS_BETTER,
        needs_scores=True,
        span=FROM_ZERO,
    ),
    Metric(
        key="calibration_slope",
        label="Calibration slope",
        meaning="Of a logistic fit on the score's logit. Below 1, the scores are too extreme.",
        direction=NEITHER_IS_BETTER,
        needs_scores=True,
        span=UNBOUNDED,
    ),
    Metric(
        key="calibration_intercept",
        label="Calibration intercept",
        meaning="With the slope fixed at 1. Below 0, the scores are too high.",
        direction=NEITHER_IS_BETTER,
        needs_scores=True,
        span=UNBOUNDED,
    ),
)
FIT_METRICS = keys_of(OF_THE_FIT)


class LogisticCalibration(Struct, frozen=True, eq=False):
    line: Floats
    """The free fit's intercept and slope, and then the intercept at a slope of 1."""
    covariance: Floats


def _inner(side: SortedScores) -> slice:
    return slice(
        int(side.values.searchsorted(0.0, "right")), int(side.values.searchsorted(1.0, "left"))
    )


def _parts(ranking: RankedScores, is_rough: bool) -> list[_Part]:
    """Rough parts let a few scores stand for their neighbours, for a start near the answer."""
    parts: list[_Part] = []
    for side in ranking.sides:
        inner = _inner(side)
        values = side.values[inner]
        weights = None if side.weights is None else side.weights[inner]
        if is_rough and len(values) > 2 * _ROUGH_POINTS:
            # Closer together in the tails, where the logit changes fastest.
            spacing = (1 - np.cos(np.linspace(0, np.pi, _ROUGH_POINTS))) / 2
            cuts = np.unique((spacing * len(values)).astype(int))
            weights = -np.diff(side.from_index(cuts + inner.start))
            values = values[(cuts[:-1] + cuts[1:]) // 2]
        for part in chunks(len(values)):
            merged = _with_ties_merged(values[part], taken(weights, part))
            parts.append((*merged, side is ranking.positives))
    return parts


def _with_ties_merged(scores: Floats, weights: Floats | None) -> tuple[Floats, Floats | None]:
    """Millions of rounded scores are mostly ties, and each distinct one needs a logarithm."""
    is_first = np.append(True, scores[1:] != scores[:-1])
    if np.count_nonzero(is_first) > _MOST_DISTINCT_WHEN_MERGED * len(scores):
        return scores, weights
    starts = np.flatnonzero(is_first)
    if weights is None:
        return scores[starts], np.diff(starts, append=len(scores)).astype(np.float64)
    return scores[starts], np.add.reduceat(weights, starts)


def _sums(part: _Part, line: Floats) -> Floats:
    """The three gradients, the free fit's information, and that of the intercept alone."""
    scores, weights, is_positive = part
    odds = scores / (1 - scores)
    x = np.log(odds)
    free = sigmoid(line[0] + line[1] * x)
    shifted = 1 - 1 / (1 + odds * math.exp(line[2]))
    gap = is_positive - free
    spread = free * (1 - free)
    terms = [gap, is_positive - shifted, spread, shifted * (1 - shifted)]
    gap, shifted_gap, spread, shifted_spread = (
        terms if weights is None else [each * weights for each in terms]
    )
    return np.array(
        [
            gap.sum(),
            dot(gap, x),
            shifted_gap.sum(),
            spread.sum(),
            dot(spread, x),
            dot(spread * x, x),
            shifted_spread.sum(),
        ]
    )


def _newton(parts: list[_Part], line: Floats) -> LogisticCalibration:
    """An entry that does not settle is NaN."""
    is_settled = np.zeros(3, bool)
    covariance = np.zeros((3, 3))
    for _ in range(_MOST_STEPS):
        sums = sum(in_parallel(partial(_sums, line=line), parts), np.zeros(7))
        plain, mixed, squared, alone = sums[3:]
        covariance[:2, :2] = ratio([[squared, -mixed], [-mixed, plain]], plain * squared - mixed**2)
        covariance[2, 2] = ratio(1, alone)
        step = np.nan_to_num(covariance) @ sums[:3]
        is_settled = np.abs(step) < _LAST_STEP
        step[:2] /= max(1, np.abs(step[:2]).max() / _LONGEST_STEP)
        line = line + np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
        if is_settled.all():
            break
    return LogisticCalibration(
        np.where(is_settled & np.isfinite(covariance.diagonal()), line, np.nan), covariance
    )


def fit_calibration(ranking: RankedScores) -> LogisticCalibration:
    positives, negatives = (
        side.values[_inner(side)] for side in (ranking.positives, ranking.negatives)
    )
    if not len(positives) or not len(negatives):
        return LogisticCalibration(np.full(3, np.nan), np.full((3, 3), np.nan))
    start = np.array([0.0, 1, 0])
    with np.errstate(all="ignore"):
        fit = _newton(_parts(ranking, is_rough=True), start)
        overlap = positives[0] < negatives[-1] and negatives[0] < positives[-1]
        if max(len(positives), len(negatives)) > 2 * _ROUGH_POINTS and overlap:
            fit = _newton(
                _parts(ranking, is_rough=False), np.where(np.isnan(fit.line), start, fit.line)
            )
    return fit if overlap else replace(fit, line=np.array([np.nan, np.nan, fit.line[2]]))


def _observed_expected(ranking: RankedScores, is_independent: bool) -> Estimate:
    def total(side: SortedScores, power: int) -> float:
        if side.weights is None:
            return float(side.values.sum()) if power == 1 else dot(side.values, side.values)
        return dot(side.values**power, side.weights)

    observed = ranking.positives.total
    of_positives = total(ranking.positives, 1)
    expected = of_positives + total(ranking.negatives, 1)
    if not expected:
        return undefined("every score is 0")
    value = observed / expected
    if not is_independent:
        return Estimate(value)
    squares = (
        observed
        - 2 * value * of_positives
        + value**2 * (total(ranking.positives, 2) + total(ranking.negatives, 2))
    )
    return StandardError(math.sqrt(max(0.0, squares)) / expected, math.inf, "normal").around_ratio(
        value
    )


def fit_figures(ranking: RankedScores, fit: LogisticCalibration, is_independent: bool) -> Scores:
    scores = {"observed_expected": _observed_expected(ranking, is_independent)}
    for key, place in (("calibration_slope", 1), ("calibration_intercept", 2)):
        scores[key] = estimate(fit.line[place], _NO_FIT)
        if is_independent and scores[key].value is not None:
            scores[key] = StandardError(
                math.sqrt(fit.covariance[place, place]), math.inf, "Wald"
            ).around(scores[key].value)
    return scores


def influence_on_fit(
    metric: str, fit: LogisticCalibration, is_positive: Bools, scores: Floats, sample: Sample
) -> Floats:
    if metric == "observed_expected":
        return influence_on_ratio(is_positive.astype(np.float64), scores, sample)
    x = logit(scores)
    takes_part = (scores > 0) & (scores < 1)
    if metric == "calibration_intercept":
        return np.where(
            takes_part, (is_positive - sigmoid(fit.line[2] + x)) * fit.covariance[2, 2], 0
        )
    gap = is_positive - sigmoid(fit.line[0] + fit.line[1] * x)
    return np.where(takes_part, gap * (fit.covariance[1, 0] + fit.covariance[1, 1] * x), 0)
