"""A level that a figure, or an end of its interval, must reach."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from modelacc_gui.errors import InputError
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.metric import usual_key
from modelacc_gui.metrics.uncertainty.estimate import Estimate

_FORM = re.compile(r"(\w+)(?:\.(low|high))?([<>]=)([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(%?)")
SCORED = "scored"
"""The share of the labelled rows in view that have every model's output."""
USUALLY_SCORED = f"{SCORED}>=0.99"
"""What any requirement implies, or blank outputs could hide the very rows that it is about."""


@dataclass(frozen=True)
class Requirement:
    metric: str
    end: str
    """Empty for the figure itself, or "low" or "high"."""
    relation: str
    level: float

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        found = _FORM.fullmatch(
            re.sub(r"\s", "", text.lower()).replace("≥", ">=").replace("≤", "<=")
        )
        if not found:
            raise InputError(
                f"'{text}' is not a requirement. Write one such as recall>=0.9 or roc_auc.low>=0.8."
            )
        if found[1] == SCORED and found[2]:
            raise InputError(f"'{SCORED}' is counted, not estimated, so it has no interval.")
        if found[1] != SCORED:
            metric_named(usual_key(found[1]))
        level = float(Decimal(found[4]).scaleb(-2 if found[5] else 0))
        return cls(metric=usual_key(found[1]), end=found[2] or "", relation=found[3], level=level)

    def value_in(self, figure: Estimate) -> float | None:
        if not self.end:
            return figure.value
        if figure.sound_interval is None:
            return None
        return figure.sound_interval[self.end == "high"]

    def is_met_by(self, value: float | None) -> bool:
        if value is None:
            return False
        # Sums of weights that are equal on paper can differ in their last digits.
        is_level = math.isclose(value, self.level, rel_tol=1e-14)
        return is_level or (value > self.level if self.relation == ">=" else value < self.level)
