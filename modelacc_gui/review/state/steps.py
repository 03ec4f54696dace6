"""The steps that lead from a file's columns to the scores that are judged."""

import math
import struct
from abc import abstractmethod
from collections.abc import Callable

import numpy as np
from msgspec import Struct

from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.calibration.probabilities import sigmoid
from modelacc_gui.metrics.multiclass.class_rates import softmax
from modelacc_gui.records import AbstractRecord, replace

_DECIMALS_KEPT = 15
_RANK_OF_INFINITY = 0x7FF << 52


def _float_at(rank: int) -> float:
    """Floats rise with their bits, on either side of 0."""
    return math.copysign(struct.unpack("d", struct.pack("q", abs(rank)))[0], rank)


def least_float(holds: Callable[[Floats], Bools]) -> float:
    """The least float at which a condition holds that then holds for every greater one."""
    low = -_RANK_OF_INFINITY
    high = _RANK_OF_INFINITY
    while low < high:
        middle = (low + high) // 2
        if holds(np.array([_float_at(middle)]))[0]:
            high = middle
        else:
            low = middle + 1
    return _float_at(low)


class Formula(Struct, frozen=True):
    """One class's score in terms of the file: a column, less another, and then some maps."""

    column: int
    """By its class's code. A lone score stands for whichever class is asked for."""
    less: int | None = None
    maps: tuple["ScoreMap", ...] = ()
    joint: tuple["Step", ...] = ()
    """The steps after those, in which the score depends on every class's column."""

    @property
    def is_falling(self) -> bool:
        """Whether a lower value in the file gives a higher score."""
        return sum(each.is_falling for each in self.maps) % 2 == 1

    def raw_values(self, outputs: Outputs) -> Floats:
        """Each row's value before the maps."""
        if outputs.values is not None:
            return outputs.values
        own = np.asarray(outputs.class_scores[self.column])
        if self.less is None:
            return own
        return _lead(own, np.asarray(outputs.class_scores[self.less]))

    def scores(self, raw_values: Floats) -> Floats:
        for each in self.maps:
            raw_values = each.of(raw_values)
        return raw_values

    def raw_value(self, score: float) -> float:
        """The value before the maps that gives this score."""
        for each in reversed(self.maps):
            score = each.undone(score)
        return score


class Step(Struct, frozen=True, metaclass=AbstractRecord):
    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def applied(self, outputs: Outputs) -> Outputs: ...

    @abstractmethod
    def extended(self, formula: Formula, outputs: Outputs) -> Formula:
        """The formula with this step at its end. `outputs` are the file's own."""


class ScoreMap(Step, frozen=True):
    """A step that takes each score alone, and keeps or reverses their order."""

    is_fitted = False

    @property
    def is_falling(self) -> bool:
        return False

    @abstractmethod
    def of(self, scores: Floats) -> Floats: ...

    @abstractmethod
    def undone(self, score: float) -> float: ...

    def applied(self, outputs: Outputs) -> Outputs:
        def mapped(scores: Floats | None) -> Floats | None:
            return None if scores is None else self.of(scores)

        return replace(
            outputs,
            values=mapped(outputs.values),
            class_scores=tuple(map(mapped, outputs.class_scores)),
        )

    def extended(self, formula: Formula, outputs: Outputs) -> Formula:
        return replace(formula, maps=(*formula.maps, self))


class Negate(ScoreMap, frozen=True):
    name = "negate"
    is_falling = True

    def of(self, scores: Floats) -> Floats:
        return 0.0 - scores

    def undone(self, score: float) -> float:
        return 0.0 - score


class Complement(ScoreMap, frozen=True):
    """Rounded, so that 1 - 0.9 is the 0.1 that a user would type as a threshold."""

    name = "complement"
    is_falling = True

    def of(self, scores: Floats) -> Floats:
        return np.round(1 - scores, _DECIMALS_KEPT)

    def undone(self, score: float) -> float:
        if abs(score) > 2:  # Rounding has nothing to mend there, and could overflow.
            return 1 - score
        return float(np.round(1 - score, _DECIMALS_KEPT))


class Percent(ScoreMap, frozen=True):
    """Rounded, so that 12.3 is the 0.123 that a user would type as a threshold."""

    name = "percent"

    def of(self, scores: Floats) -> Floats:
        return np.round(scores / 100, _DECIMALS_KEPT)

    def undone(self, score: float) -> float:
        return round(100 * score, _DECIMALS_KEPT - 2)


class Sigmoid(ScoreMap, frozen=True):
    name = "sigmoid"

    def of(self, scores: Floats) -> Floats:
        return sigmoid(scores)

    def undone(self, score: float) -> float:
        if score <= 0:
            return -math.inf
        if score >= 1:
            return math.inf
        return math.log(score / (1 - score))


class OtherClass(Step, frozen=True):
    """The mirror image of a score, for the one of two classes that has no column."""

    mirror: ScoreMap

    @property
    def name(self) -> str:
        return self.mirror.name

    def applied(self, outputs: Outputs) -> Outputs:
        mirrored = self.mirror.of(outputs.score_columns[0])
        scores = tuple(mirrored if each is None else each for each in outputs.class_scores)
        return replace(outputs, class_scores=scores)

    def extended(self, formula: Formula, outputs: Outputs) -> Formula:
        if outputs.class_scores[formula.column] is not None:
            return formula
        return Formula(column=1 - formula.column, maps=(self.mirror,))


class Difference(Step, frozen=True):
    """Each of two classes scores its lead over the other."""

    name = "difference"

    def applied(self, outputs: Outputs) -> Outputs:
        first, second = outputs.score_columns
        return replace(outputs, class_scores=(_lead(first, second), _lead(second, first)))

    def extended(self, formula: Formula, outputs: Outputs) -> Formula:
        return replace(formula, less=1 - formula.column)


class Softmax(Step, frozen=True):
    name = "softmax"

    def applied(self, outputs: Outputs) -> Outputs:
        shares = iter(softmax(outputs.score_columns))
        scores = tuple(None if each is None else next(shares) for each in outputs.class_scores)
        return replace(outputs, class_scores=scores)

    def extended(self, formula: Formula, outputs: Outputs) -> Formula:
        if len(outputs.class_scores) > 2:
            return replace(formula, joint=(*formula.joint, self))
        return replace(formula, less=1 - formula.column, maps=(*formula.maps, Sigmoid()))


def _lead(own: Floats, other: Floats) -> Floats:
    with np.errstate(invalid="ignore"):  # Two infinities of one sign are level.
        return np.where(own == other, 0.0, own - other)
