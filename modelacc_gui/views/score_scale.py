"""An axis for scores that gives room to wherever the rows are."""

from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct, field
from numpy.typing import ArrayLike

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.binary.ranked_scores import RankedScores
from modelacc_gui.metrics.calibration.probabilities import sigmoid
from modelacc_gui.review.state.models import Units
from modelacc_gui.views.marks import Axis, floats
from modelacc_gui.wording import digits

_ODDS_TICKS = (1e-12, 1e-9, 1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999, 0.9999)


class ScoreScale(Struct, frozen=True, dict=True):
    """Maps scores to positions from 0 to 1, and back."""

    kind: Literal["linear", "log-odds", "log"]
    low: float
    high: float
    unit: float = 1.0
    units: Units = field(default_factory=Units)
    """Those in which its ticks are written."""

    @classmethod
    def of(cls, ranking: RankedScores) -> "ScoreScale":
        picks = [
            s.values[np.linspace(0, len(s.values) - 1, 1001).astype(int)] for s in ranking.sides
        ]
        scores = np.sort(np.concatenate(picks))
        scores = scores[np.isfinite(scores)]
        if not len(scores):
            return cls("linear", -1, 1)
        if ranking.is_probability:
            inner = scores[(scores > 0) & (scores < 1)]
            if len(inner) < 2 or np.mean((inner < 0.02) | (inner > 0.98)) < 0.3:
                return cls("linear", 0, 1)
            low, high = np.quantile(inner, [0.002, 0.998])
            return cls(
                "log-odds", float(np.clip(low, 1e-12, 0.1)), float(np.clip(high, 0.6, 1 - 1e-6))
            )
        low = float(scores[0])
        high = float(scores[-1])
        quartiles = np.quantile(scores, [0.25, 0.75])
        if 0 < (spread := float(np.ptp(quartiles))) < (high - low) / 15:
            return cls("log", low, high, spread / 2)
        return cls("linear", low, high) if low < high else cls("linear", low - 1, high + 1)

    def _stretched(self, scores: ArrayLike) -> Floats:
        values = np.clip(floats(scores), self.low, self.high)
        if self.kind == "log-odds":
            return np.asarray(np.log(values / (1 - values)))
        return np.asarray(np.arcsinh(values / self.unit) if self.kind == "log" else values)

    def position(self, scores: ArrayLike) -> Floats:
        start, end = self._stretched([self.low, self.high])
        return np.asarray((self._stretched(scores) - start) / (end - start))

    def score(self, positions: ArrayLike) -> Floats:
        start, end = self._stretched([self.low, self.high])
        values = np.asarray(start + floats(positions) * (end - start))
        if self.kind == "log-odds":
            return sigmoid(values)
        return np.asarray(np.sinh(values) * self.unit if self.kind == "log" else values)

    def observed(self, ranking: RankedScores, position: float) -> float:
        """The observed score at a position. The ends reach the outliers that the axis clips."""
        if position <= 0 or position >= 1:
            return ranking.lowest if position <= 0 else ranking.highest
        return ranking.snap(float(self.score(position)[0]))

    @cached_property
    def _ticks(self) -> tuple[tuple[float, str], ...]:
        if self.kind == "log-odds":
            values = list(_ODDS_TICKS)
        elif self.kind == "log":
            values = sorted({float(f"{v:.1g}") for v in self.score(np.linspace(0, 1, 9))})
        else:
            rough = (self.high - self.low) / 5
            power = 10 ** np.floor(np.log10(rough))
            step = next(power * n for n in (1, 2, 5, 10) if power * n >= rough * 0.999)
            values = (step * np.arange(np.ceil(self.low / step), self.high / step + 0.001)).tolist()
        ticks: list[tuple[float, str]] = []
        for value in values:
            at = float(self.position(value)[0])
            if self.low <= value <= self.high and (not ticks or at - ticks[-1][0] > 0.1):
                shown = self.units.mirrored(value) + 0
                text = np.format_float_positional(shown, 12, fractional=False, trim="-")
                ticks.append((at, text if len(text) < 9 else digits(shown)))
        return tuple(ticks)

    def axis(self, label: str) -> Axis:
        note = "" if self.kind == "linear" else f" ({self.kind} scale)"
        return Axis(label + note, -0.02, 1.02, self._ticks)
