"""How a metric is declared. Each declaration stands beside its computation."""

import math
import re
from collections.abc import Iterable

from msgspec import Struct

from modelacc_gui.records import replace

HIGHER_IS_BETTER = 1
LOWER_IS_BETTER = -1
NEITHER_IS_BETTER = 0
FROM_ZERO = (0, math.inf)
UNBOUNDED = (-math.inf, math.inf)
_CLINICAL_NAMES = {"sensitivity": "recall", "ppv": "precision"}


def usual_key(name: str) -> str:
    """The key of a metric that may have been given by its clinical name."""
    return _CLINICAL_NAMES.get(name.casefold(), name)


class Metric(Struct, frozen=True, kw_only=True):
    key: str
    label: str
    meaning: str
    direction: int = HIGHER_IS_BETTER
    formula: str = ""
    """With {tp}, {fp}, {fn}, {tn} and {beta} to fill in."""
    needs_scores: bool = False
    span: tuple[float, float] = (0, 1)
    """The values that it can take."""
    is_eponym: bool = False
    """Whether its label starts with a name, and so keeps its capital in a sentence."""
    is_percent: bool = False
    """Whether a headline gives it as a percentage."""


class MetricFamily(Struct, frozen=True):
    """Metrics that differ in one whole number, which stands for {} in the template's texts."""

    template: Metric

    def at(self, parameter: int | str) -> Metric:
        return replace(
            self.template,
            key=self.template.key.format(parameter),
            label=self.template.label.format(parameter),
            meaning=self.template.meaning.format(parameter),
        )

    def parameter_in(self, key: str) -> int | None:
        found = re.fullmatch(self.template.key.format(r"([1-9][0-9]{0,8})"), key)
        return None if found is None else int(found[1])

    def member(self, key: str) -> Metric | None:
        parameter = self.parameter_in(key)
        return None if parameter is None else self.at(parameter)


def keys_of(metrics: Iterable[Metric]) -> tuple[str, ...]:
    return tuple(metric.key for metric in metrics)
