"""ROC and precision-recall curves in full, and the comparisons made on them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, dot, ratio
from modelacc_gui.metrics.binary.ranked_scores import RankedScores
from modelacc_gui.metrics.calibration.isotonic import isotonic
from modelacc_gui.metrics.uncertainty.estimate import Interval


class Curve(Struct, frozen=True, eq=False):
    """A line whose x never falls."""

    x: Floats
    y: Floats

    def limit(self, at: Floats, side: Literal["left", "right"]) -> Floats:
        """The height just before or just after each x, which differ on a vertical stretch."""
        after = np.clip(self.x.searchsorted(at, side), 1, len(self.x) - 1)
        share = ratio(at - self.x[after - 1], self.x[after] - self.x[after - 1])
        share = np.where(np.isnan(share), float(side == "right"), share)
        return self.y[after - 1] + share * (self.y[after] - self.y[after - 1])


def roc_curve(ranking: RankedScores) -> Curve:
    """Two corners for each step. They are written in place, since there may be many millions."""
    size = 2 * len(ranking.steps) + 2
    x = np.zeros(size)
    y = np.zeros(size)
    x[1:-1:2] = ranking.fp_above
    x[2:-1:2] = ranking.fp
    y[2:-1:2] = y[3::2] = ranking.tp
    x /= ranking.negatives.total
    y /= ranking.positives.total
    x[-1] = y[-1] = 1
    return Curve(x, y)


def pr_curve(ranking: RankedScores) -> Curve:
    """Drawn as steps, so that the area under it is the average precision."""
    size = 2 * len(ranking.steps) + 1
    x = np.zeros(size)
    y = np.empty(size)
    x[1::2] = x[2::2] = ranking.tp / ranking.positives.total
    y[:-1:2] = y[1::2] = ranking.tp / (ranking.tp + ranking.fp)
    y[-1] = ranking.positives.total / (ranking.positives.total + ranking.negatives.total)
    return Curve(x, y)


def iso_f_beta(level: float, beta: float) -> Curve:
    """The precision at each recall that gives this F-beta."""
    recall = np.linspace(level * beta**2 / (1 + beta**2 - level), 1, 80)
    return Curve(recall, level * recall / ((1 + beta**2) * recall - level * beta**2))


def partial_auc(roc: Curve, low: float, high: float) -> float:
    """The area between two false-positive rates, not rescaled."""
    x = np.unique(np.clip(roc.x, low, high))
    return dot(np.diff(x), roc.limit(x[:-1], "right") + roc.limit(x[1:], "left")) / 2


class Dominance(Struct, frozen=True):
    a_leads: tuple[Interval, ...]
    b_leads: tuple[Interval, ...]

    @property
    def verdict(self) -> str:
        if self.a_leads:
            return "cross" if self.b_leads else "a"
        return "b" if self.b_leads else "equal"


def dominance(a: Curve, b: Curve) -> Dominance:
    """The false-positive ranges in which each curve lies above the other."""
    x = np.concatenate([a.x, b.x])
    x.sort(kind="stable")  # Which merges the two sorted runs in one pass.
    # Weighted sums in two orders can put the same corner a rounding error apart.
    is_stretch = np.diff(x) > 1e-12
    left = x[:-1][is_stretch]
    right = x[1:][is_stretch]
    start = b.limit(left, "right") - a.limit(left, "right")
    end = b.limit(right, "left") - a.limit(right, "left")
    start[np.abs(start) < 1e-12] = 0
    end[np.abs(end) < 1e-12] = 0
    crossing = left + np.nan_to_num(ratio(start, start - end)) * (right - left)

    def ranges(sign: int) -> tuple[Interval, ...]:
        leads = (sign * start > 0) | (sign * end > 0)
        lows = np.where(sign * start >= 0, left, crossing)[leads]
        highs = np.where(sign * end >= 0, right, crossing)[leads]
        if not len(lows):
            return ()
        gap = lows[1:] - highs[:-1] > 1e-9
        opens = lows[np.append(True, gap)]
        closes = highs[np.append(gap, True)]
        return tuple(zip(opens.tolist(), closes.tolist(), strict=True))

    return Dominance(ranges(-1), ranges(1))


def convex_hull(curves: Sequence[Curve]) -> Curve:
    """The best that any mix of these models and thresholds can do."""
    x = np.concatenate([c.x for c in curves])
    y = np.concatenate([c.y for c in curves])
    order = np.argsort(x, kind="stable")
    x = x[order]
    y = np.maximum.accumulate(y[order])
    is_top = np.append(np.diff(x) > 0, True)
    x = x[is_top]
    y = y[is_top]
    # The slopes of the least concave majorant are the falling isotonic fit of the raw slopes.
    corners = np.append(isotonic(-np.diff(y), np.diff(x)).starts, len(x) - 1)
    return Curve(np.append(0.0, x[corners]), np.append(0.0, y[corners]))
