"""Logistic and temperature scaling, by maximum likelihood with no penalty."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, dot, taken
from modelacc_gui.metrics.calibration.probabilities import SMALLEST_PROBABILITY, sigmoid
from modelacc_gui.metrics.repairs.fits import LogisticFit, TemperatureFit, log_odds

_MOST_STEPS = 100
_LAST_STEP = 1e-6
_LAST_STEP_ON_MANY = 3e-3
"""Newton's method squares its error, which this leaves far below the fit's own doubt."""
_MANY_ROWS = 1_000_000
_ROUGH_ROWS = 100_000
_BLOCK = 1 << 15
"""Rows whose working arrays fit the processor's cache."""
_TEMPERATURES = (0.01, 100.0)
_TINIEST = 1e-300
Slopes = Callable[[Floats], Floats]
"""The loss's gradient at some parameters, in the first row, and its Hessian in the others."""


def _minimum(slopes: Slopes, start: Floats, rows: int) -> Floats:
    """Newton's method on a convex loss. A step that overshoots by much is halved."""
    last_step = _LAST_STEP_ON_MANY if rows > _MANY_ROWS else _LAST_STEP
    place = start
    here = slopes(place)
    step = -np.linalg.pinv(here[1:]) @ here[0]
    for _ in range(_MOST_STEPS):
        if np.abs(step).max() < last_step:
            break
        there = slopes(place + step)
        if there[0] @ step > -(here[0] @ step) / 2:
            step = step / 2
            continue
        place = place + step
        here = there
        step = -np.linalg.pinv(here[1:]) @ here[0]
    return np.asarray(place + step)


def _blocks(size: int) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, size, _BLOCK)]


def _some(size: int) -> Ints:
    return np.arange(0, size, max(1, size // _ROUGH_ROWS))


def floor_of(columns: Sequence[Floats], otherwise: float) -> float:
    """Half the least probability above 0, if any is 0: a rounded 0 is not a certainty."""
    if all(column.min() > 0 for column in columns):
        return otherwise
    least = min(column.min(where=column > 0, initial=1) for column in columns)
    return max(otherwise, min(float(least), 0.5) / 2)


def _odds_floor(scores: Floats) -> float:
    return floor_of([scores, 1 - scores], SMALLEST_PROBABILITY)


def _logistic_slopes(
    x: Floats, target: Floats | Bools, weights: Floats | None, line: Floats
) -> Floats:
    sums = np.zeros((3, 2))
    for block in _blocks(len(x)):
        own = x[block]
        chance = sigmoid(line[0] + line[1] * own)
        gap = chance - target[block]
        spread = chance * (1 - chance)
        if weights is not None:
            gap *= weights[block]
            spread *= weights[block]
        mixed = dot(spread, own)
        sums += [
            [gap.sum(), dot(gap, own)],
            [spread.sum(), mixed],
            [mixed, dot(spread * own, own)],
        ]
    return sums


def _overlap(x: Floats, is_positive: Bools, weights: Floats | None) -> bool:
    """Whether no threshold separates the classes. Otherwise the slope would grow without end."""
    counts = True if weights is None else weights > 0
    positives = x[is_positive & counts]
    negatives = x[~is_positive & counts]
    if not len(positives) or not len(negatives):
        return False
    return bool(positives.min() < negatives.max() and negatives.min() < positives.max())


def _softened(is_positive: Bools) -> Floats:
    """Platt's targets, by the rule of succession."""
    positives = np.count_nonzero(is_positive)
    negatives = len(is_positive) - positives
    return np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))


class Logistic:
    """Fits on all of some rows, or on a part of them."""

    def __init__(
        self, scores: Floats, is_positive: Bools, weights: Floats | None, are_probabilities: bool
    ) -> None:
        self._floor = _odds_floor(scores) if are_probabilities else None
        if self._floor is None:
            finite = np.isfinite(scores)
            x = np.clip(
                scores, scores.min(where=finite, initial=0), scores.max(where=finite, initial=0)
            )
        else:
            x = log_odds(scores, self._floor)
        rough = x[_some(len(x))]
        self._centre = float(rough.mean())
        self._scale = float(rough.std()) or 1.0
        x -= self._centre
        x /= self._scale
        self._rows = (x, is_positive, weights)
        self._start = np.zeros(2)
        if len(x) > 2 * _ROUGH_ROWS:
            self._start = self._line(_some(len(x)))

    def _line(self, rows: Ints | None) -> Floats:
        x, is_positive, weights = self._rows
        if rows is not None:
            x, is_positive, weights = x[rows], is_positive[rows], taken(weights, rows)
        target = is_positive if self._overlap(x, is_positive, weights) else _softened(is_positive)
        return _minimum(partial(_logistic_slopes, x, target, weights), self._start, len(x))

    @staticmethod
    def _overlap(x: Floats, is_positive: Bools, weights: Floats | None) -> bool:
        some = _some(len(x))
        if _overlap(x[some], is_positive[some], taken(weights, some)):
            return True
        return _overlap(x, is_positive, weights)

    def _fit(self, line: Floats) -> LogisticFit:
        slope = float(line[1]) / self._scale
        intercept = float(line[0]) - slope * self._centre
        return LogisticFit(slope=slope, intercept=intercept, floor=self._floor)

    def whole(self) -> LogisticFit:
        if not self._overlap(*self._rows):
            raise Unavailable("its scores separate the classes, or do not vary")
        self._start = self._line(None)
        return self._fit(self._start)

    def part(self, rows: Ints) -> LogisticFit:
        """Where these rows are separable, their targets are softened."""
        return self._fit(self._line(rows))


class _Logs(Struct, frozen=True, eq=False):
    """Log probabilities, less each row's highest."""

    by_class: Floats
    of_truth: Floats
    weights: Floats | None

    def take(self, rows: Ints) -> "_Logs":
        return _Logs(
            self.by_class.take(rows, axis=1), self.of_truth[rows], taken(self.weights, rows)
        )

    def slopes(self, place: Floats) -> Floats:
        """In the inverse of the temperature, in which the loss is convex."""
        sums = np.zeros((2, 1))
        for block in _blocks(len(self.of_truth)):
            logs = self.by_class[:, block]
            odds = np.exp(max(0.0, place[0]) * logs)
            total = odds.sum(axis=0)
            odds *= logs
            expected = odds.sum(axis=0) / total
            odds *= logs
            terms = (expected - self.of_truth[block], odds.sum(axis=0) / total - expected**2)
            for row, term in zip(sums, terms, strict=True):
                row += term.sum() if self.weights is None else dot(term, self.weights[block])
        return sums

    def inverse_temperature(self, start: float) -> float:
        coldest, hottest = _TEMPERATURES
        found = _minimum(self.slopes, np.array([start]), len(self.of_truth))
        return float(np.clip(found[0], 1 / hottest, 1 / coldest))

    @property
    def is_ever_wrong(self) -> bool:
        is_wrong = self.of_truth < 0
        return bool(is_wrong.any() if self.weights is None else self.weights[is_wrong].any())


class Temperature:
    """Fits on all of some rows, or on a part of them."""

    def __init__(self, columns: Sequence[Floats], truth: Ints, weights: Floats | None) -> None:
        self._floor = floor_of(columns, SMALLEST_PROBABILITY if len(columns) == 2 else _TINIEST)
        logs = np.empty((len(columns), len(truth)))
        for own, column in zip(logs, columns, strict=True):
            np.log(np.maximum(column, self._floor), out=own)
        logs -= logs.max(axis=0)
        self._logs = _Logs(logs, np.take_along_axis(logs, truth[None], axis=0)[0], weights)
        self._start = 0.0
        if len(truth) > 2 * _ROUGH_ROWS:
            self._start = 1 / self.part(_some(len(truth))).temperature

    def whole(self) -> TemperatureFit:
        if not self._logs.is_ever_wrong:
            raise Unavailable("its likeliest class is always right, so any doubt would be too much")
        self._start = self._logs.inverse_temperature(self._start)
        if self._start == 1 / max(_TEMPERATURES):
            raise Unavailable("its probabilities say nothing of the classes")
        return TemperatureFit(temperature=1 / self._start, floor=self._floor)

    def part(self, rows: Ints) -> TemperatureFit:
        """Where these rows hold no mistake, the probabilities are left as they are."""
        logs = self._logs.take(rows)
        inverse = logs.inverse_temperature(self._start) if logs.is_ever_wrong else 1.0
        return TemperatureFit(temperature=1 / inverse, floor=self._floor)
