"""A level that a figure, or an end of its interval, must reach."""

import math
import re
from decimal import Decimal

from msgspec import Struct

from modelacc_gui.errors import InputError
from modelacc_gui.metrics.diagnosis.drift import PSI
from modelacc_gui.metrics.diagnosis.jeffreys import TOTAL_P
from modelacc_gui.metrics.metric import usual_key
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.wording import digits

_FORM = re.compile(
    r"(?P<name>\w[^<>=]*?)(?:\s*\.\s*(?P<end>low|high))?\s*(?P<relation>[<>]\s*=?)(?P<level>.+)"
)
_LEVEL = re.compile(r"(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)(?P<percent>%?)")
_SIGNS = {">=": "≥", "<=": "≤", ">": ">", "<": "<"}
SCORED = "scored"
"""The share of the labelled rows in view that have every model's output."""
USUALLY_SCORED = f"{SCORED}>=0.99"
"""What any requirement implies, or blank outputs could hide the very rows that it is about."""
_WITHOUT_INTERVAL = (SCORED, PSI.key, TOTAL_P.key)


def _unspaced(text: str) -> str:
    return "".join(text.split())


class Requirement(Struct, frozen=True):
    metric: str
    """As it was typed, spelled like a key. Only the data can say what it stands for."""
    end: str
    """Empty for the figure itself, or "low" or "high"."""
    relation: str
    level: float

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        found = _FORM.fullmatch(text.strip().casefold().replace("≥", ">=").replace("≤", "<="))
        level = found and _LEVEL.fullmatch(_unspaced(found["level"]))
        if not found or not level:
            raise InputError(
                f"'{text}' is not a requirement. Write one such as recall>=0.9 or roc_auc.low>=0.8."
            )
        name = re.sub(r"\W+", "_", found["name"].replace("@", " at "))
        if name in _WITHOUT_INTERVAL and found["end"]:
            raise InputError(f"'{name}' has no interval, so leave out '.{found['end']}'.")
        return cls(
            metric=usual_key(name),
            end=found["end"] or "",
            relation=_unspaced(found["relation"]),
            level=float(Decimal(level["number"]).scaleb(-2 if level["percent"] else 0)),
        )

    @property
    def bound(self) -> str:
        return f"{_SIGNS[self.relation]} {digits(self.level)}"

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
        if math.isclose(value, self.level, rel_tol=1e-14):
            return self.relation.endswith("=")
        return value > self.level if self.relation.startswith(">") else value < self.level
