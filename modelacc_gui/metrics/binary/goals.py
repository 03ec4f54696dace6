"""Choosing a threshold for a stated goal."""

import math
import re

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Bools, Floats, ratio
from modelacc_gui.metrics.binary.confusion import Confusion, f_beta
from modelacc_gui.metrics.binary.ranked_scores import RankedScores
from modelacc_gui.metrics.metric import usual_key

CONSTRAINTS = {"recall": ">=", "precision": ">=", "fpr": "<=", "flagged": "<=", "flag_rate": "<="}
_MIRRORED = {"specificity": ">="}
"""It is one minus the false-positive rate."""
_DECIMALS_KEPT = 15
OPTIMA = ("max-fbeta", "max-accuracy", "youden", "min-cost")

# Sums of weights that are equal on paper can differ in their last digits.
_ROUNDING = 1e-14
GOAL_FORMS = ", ".join(
    ["recall>=X", "precision>=X", "fpr<=X", "flagged<=N", "flag_rate<=X", *OPTIMA]
)


class Stakes(Struct, frozen=True):
    beta: float = 1.0
    cost_fp: float = 1.0
    cost_fn: float = 1.0
    fp_column: str | None = None
    fn_column: str | None = None
    """Columns whose amounts multiply the two costs."""

    @property
    def has_columns(self) -> bool:
        return bool(self.fp_column or self.fn_column)

    @property
    def is_money(self) -> bool:
        """Whether the cost is more than a count of mistakes."""
        return self.has_columns or (self.cost_fp, self.cost_fn) != (1, 1)

    @property
    def by_outcome(self) -> Floats:
        return np.array([self.cost_fp, self.cost_fp, self.cost_fn, self.cost_fn])


def candidates(ranking: RankedScores) -> tuple[Floats, Floats, Floats]:
    """The thresholds worth having, highest first, with the hits and false alarms of each."""
    if len(ranking.steps) and ranking.steps[0] == ranking.highest:
        return ranking.steps, ranking.tp, ranking.fp
    # Lowering a threshold past negatives alone gains nothing, so only the top one competes.
    top = ranking.confusion_at(ranking.highest)
    return (
        np.append(ranking.highest, ranking.steps),
        np.append(top.tp, ranking.tp),
        np.append(top.fp, ranking.fp),
    )


class Solution(Struct, frozen=True):
    threshold: float
    shortfall: str = ""
    """Empty when the goal is met; otherwise how near one can get."""


class Goal(Struct, frozen=True):
    kind: str
    level: float = 0.0

    def __str__(self) -> str:
        if self.kind in OPTIMA:
            return self.kind
        return f"{self.kind}{CONSTRAINTS[self.kind]}{self.level:.15g}"

    @classmethod
    def parse(cls, text: str) -> "Goal":
        compact = re.sub(r"\s", "", text.lower()).replace("≥", ">=").replace("≤", "<=")
        if compact in OPTIMA:
            return cls(compact)
        found = re.fullmatch(r"([a-z_]+)([<>]=)((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(%?)", compact)
        if not found or (CONSTRAINTS | _MIRRORED).get(usual_key(found[1])) != found[2]:
            raise InputError(f"'{text}' is not a goal. Use one of: {GOAL_FORMS}.")
        level = float(found[3]) / (100 if found[4] else 1)
        if found[1] == "flagged" and (found[4] or math.isinf(level)):
            raise InputError(f"The goal '{text}' needs a number of rows.")
        if found[1] != "flagged" and level > 1:
            raise InputError(f"The goal '{text}' needs a level from 0 to 1, such as 0.9 or 90%.")
        if found[1] in _MIRRORED:
            return cls("fpr", round(1 - level, _DECIMALS_KEPT))
        return cls(usual_key(found[1]), level)

    def reached(self, confusion: Confusion) -> float:
        """The constrained figure in this table, or NaN where it is undefined."""
        tp = np.array([confusion.tp])
        fp = np.array([confusion.fp])
        return float(self._figure(tp, fp, confusion.positives, confusion.negatives)[0])

    def is_met(self, confusion: Confusion) -> bool | None:
        """Whether the goal's level is reached.

        None for a goal that asks for an optimum and so sets no level.
        """
        if self.kind in OPTIMA:
            return None
        return bool(self._allows(np.array(self.reached(confusion))))

    def solve(self, ranking: RankedScores, stakes: Stakes) -> Solution:
        """The best observed score; among equally good ones, the highest."""
        thresholds, tp, fp = candidates(ranking)
        positives = ranking.positives.total
        negatives = ranking.negatives.total
        if self.kind in OPTIMA:
            gain = self._gain(tp, fp, positives, negatives, stakes)
            slack = _ROUNDING * np.abs(gain).max()
            if self.kind == "min-cost" and gain.max() < -slack:  # Flagging nobody gains 0.
                return Solution(math.nextafter(ranking.highest, math.inf))
            best = int(np.argmax(gain >= gain.max() - slack))
            return Solution(float(thresholds[best]))
        figure = self._figure(tp, fp, positives, negatives)
        allowed = np.flatnonzero(self._allows(figure))
        if len(allowed):
            return Solution(float(thresholds[allowed[0 if self.kind == "recall" else -1]]))
        if np.isnan(figure).all():
            shortfall = f"The goal {self} cannot be judged: {ranking.missing_class}."
            return Solution(float(thresholds[0]), shortfall)
        nearest = int(np.nanargmin(np.abs(figure - self.level)))
        return Solution(
            float(thresholds[nearest]),
            f"No threshold reaches {self}. The nearest is {self.kind} {figure[nearest]:.4g}.",
        )

    def _allows(self, figure: Floats) -> Bools:
        if CONSTRAINTS[self.kind] == ">=":
            return figure >= self.level * (1 - _ROUNDING)
        return figure <= self.level * (1 + _ROUNDING)

    def _figure(self, tp: Floats, fp: Floats, positives: float, negatives: float) -> Floats:
        match self.kind:
            case "recall":
                return ratio(tp, positives)
            case "precision":
                return ratio(tp, tp + fp)
            case "flag_rate":
                return ratio(tp + fp, positives + negatives)
            case "fpr":
                return ratio(fp, negatives)
        return tp + fp

    def _gain(
        self, tp: Floats, fp: Floats, positives: float, negatives: float, stakes: Stakes
    ) -> Floats:
        match self.kind:
            case "max-fbeta":
                return np.nan_to_num(f_beta(tp, fp, positives - tp, stakes.beta))
            case "max-accuracy":
                return tp - fp
            case "youden":
                return tp * (negatives or 1) - fp * (positives or 1)
        return stakes.cost_fn * tp - stakes.cost_fp * fp


def starting_threshold(ranking: RankedScores) -> tuple[float, str]:
    """The threshold before the user has chosen one, and why it is that."""
    if ranking.is_probability:
        return 0.5, "the default for probabilities"
    if ranking.lowest < 0 <= ranking.highest:
        return 0.0, "the default for signed margins"
    youden = Goal("youden").solve(ranking, Stakes()).threshold
    return youden, "Youden's best, the default for other scores"
