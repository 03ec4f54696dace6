"""Fitted maps from scores to probabilities. These are saved as they are: rename nothing."""

from collections.abc import Sequence
from functools import reduce
from typing import Literal

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.calibration.probabilities import sigmoid

Method = Literal["logistic", "isotonic", "temperature"]
COARSENER = 16.0
"""Adding and removing this rounds a share to 48 bits, so that sums of shares are exact."""


def log_odds(probabilities: Floats, floor: float) -> Floats:
    inner = np.clip(probabilities, floor, 1 - floor)
    return np.asarray(np.log(inner / (1 - inner)))


class LogisticFit(Struct, frozen=True, tag="logistic"):
    """The sigmoid of a line in the logit (Cox 1958), or in the score itself (Platt 1999)."""

    slope: float
    intercept: float
    floor: float | None
    """How near to 0 or 1 a probability can come. None for scores that are no probabilities."""

    def of(self, scores: Floats) -> Floats:
        if not self.slope:  # An infinite score would otherwise give NaN.
            return sigmoid(np.full(len(scores), self.intercept))
        if self.floor is not None:
            scores = log_odds(scores, self.floor)
        with np.errstate(over="ignore"):
            return sigmoid(self.slope * scores + self.intercept)


class IsotonicFit(Struct, frozen=True, tag="isotonic", cache_hash=True):
    """Straight lines between rising points, and flat beyond them (Zadrozny and Elkan 2002)."""

    scores: tuple[float, ...]
    probabilities: tuple[float, ...]

    def __post_init__(self) -> None:
        if not self.scores or len(self.scores) != len(self.probabilities):
            raise ValueError("an isotonic fit needs one probability for each of its scores")

    def of(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(scores, self.scores, self.probabilities))


class TemperatureFit(Struct, frozen=True, tag="temperature"):
    """The softmax of the log probabilities, each over the temperature (Guo et al. 2017)."""

    temperature: float
    floor: float
    """What a lower probability is raised to."""

    def __post_init__(self) -> None:
        if not self.temperature > 0:
            raise ValueError("a temperature must be above 0")

    def of(self, scores: Floats) -> Floats:
        """For one of two classes."""
        return sigmoid(log_odds(scores, self.floor) / self.temperature)

    def of_classes(self, columns: Sequence[Floats]) -> list[Floats]:
        raised = [np.maximum(column, self.floor) for column in columns]
        top = reduce(np.maximum, raised)
        odds = [(column / top) ** (1 / self.temperature) for column in raised]
        # Rows with the same probabilities in another order then stay tied in confidence.
        total = reduce(np.add, ((each + COARSENER) - COARSENER for each in odds))
        return [each / total for each in odds]


Fit = LogisticFit | IsotonicFit | TemperatureFit
METHODS: dict[type, Method] = {
    LogisticFit: "logistic",
    IsotonicFit: "isotonic",
    TemperatureFit: "temperature",
}
