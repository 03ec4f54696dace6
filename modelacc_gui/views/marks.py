"""What can be drawn, in data units. The window and the reports each have a painter for these."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr
from numpy.typing import ArrayLike

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.records import replace
from modelacc_gui.review.state.declaration import Change

ColorRole = Literal[
    "ink", "muted", "faint", "accent", "positive", "negative", "good", "bad", "warning"
]
Color = int | ColorRole
"""A number is a model's place. It also picks the dash and the symbol, so colour is no sole cue."""
Box = tuple[float, float, float, float]
"""Low and high x, then low and high y."""


_WIDE_SPAN = 40


def floats(values: ArrayLike) -> Floats:
    return np.atleast_1d(np.asarray(values, np.float64))


class Line(Struct, frozen=True, eq=False):
    """A curve. Its x never falls, which is what lets it be thinned."""

    x: Floats
    y: Floats
    color: Color
    label: str = ""
    width: float = 2
    dash: int | None = None


class Points(Struct, frozen=True, eq=False):
    x: Floats
    y: Floats
    color: Color
    label: str = ""
    size: float = 8
    hollow: bool = False
    opacity: float = 1


class Bars(Struct, frozen=True, eq=False):
    left: Floats
    right: Floats
    bottom: Floats
    top: Floats
    color: Color
    label: str = ""
    opacity: float = 1


class Band(Struct, frozen=True, eq=False):
    x: Floats
    low: Floats
    high: Floats
    color: Color
    label: str = ""


class Strokes(Struct, frozen=True, eq=False):
    """Separate straight lines, such as intervals."""

    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    color: Color
    label: str = ""
    width: float = 1.5


class Rule(Struct, frozen=True, eq=False):
    """A line right across the plot."""

    at: float
    vertical: bool
    color: Color = "muted"
    label: str = ""
    dash: int = 1
    width: float = 1


class Text(Struct, frozen=True, eq=False):
    x: float
    y: float
    text: str
    color: Color = "muted"
    side: Literal["left", "right", "above", "below"] = "above"
    label: str = ""


class Heat(Struct, frozen=True, eq=False):
    """Shades from 0 to 1, with NaN for none. Row 0 is at the box's low y."""

    shades: Floats
    box: Box
    text: Callable[[int, int], str] | None = None
    label: str = ""


Mark = Line | Points | Bars | Band | Strokes | Rule | Text | Heat


class Axis(Struct, frozen=True):
    label: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] | None = None
    flipped: bool = False

    def __post_init__(self) -> None:
        # Comparing numpy's scalars gives numpy's booleans, which Qt refuses.
        force_setattr(self, "low", float(self.low))
        force_setattr(self, "high", float(self.high))

    @classmethod
    def around(cls, label: str, *values: ArrayLike, margin: float = 0.06) -> "Axis":
        known = np.concatenate([floats(each).ravel() for each in values])
        known = known[np.isfinite(known)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        room = (high - low) * margin or abs(low) * 0.05 or 0.5
        return cls(label, low - room, high + room)

    @classmethod
    def share(cls, label: str) -> "Axis":
        return cls(label, -0.02, 1.02)

    @classmethod
    def of_names(cls, names: list[str], label: str = "", flipped: bool = True) -> "Axis":
        ticks = tuple((float(place), name) for place, name in enumerate(names))
        return cls(label, -0.5, len(names) - 0.5, ticks, flipped)


class Plot(Struct, frozen=True, eq=False):
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    """Painted once and kept, for as long as they are the same objects."""
    live: tuple[Mark, ...] = ()
    """The few marks that move with a drag."""
    readout: Callable[[float, float], str] | None = None
    on_click: Callable[[float, float], Change] | None = None
    on_drag: Callable[[float, float], Change] | None = None
    on_brush: Callable[[Box], Change] | None = None
    is_minor: bool = False
    """It gets less of the height than the plots beside it."""

    @property
    def legend(self) -> list[Mark]:
        return [mark for mark in (*self.marks, *self.live) if mark.label]


def diagonal(low: float = 0, high: float = 1, label: str = "") -> Line:
    return Line(floats([low, high]), floats([low, high]), "muted", label, 1, dash=1)


def whisker(
    figure: Estimate, place: float, color: Color, label: str = "", hollow: bool = False
) -> list[Mark]:
    """A figure and its interval, lying across the plot at this height."""
    if figure.value is None:
        return []
    low, high = figure.interval or (figure.value, figure.value)
    y = floats(place)
    return [
        Strokes(x0=floats(low), y0=y, x1=floats(high), y1=y, color=color, width=2),
        Points(floats(figure.value), y, color, label=label, hollow=hollow),
    ]


def nearest_place(at: float, places: int) -> int:
    """The place nearest to a point on an axis of names."""
    return int(np.clip(round(at), 0, places - 1))


def rectangle(box: Box, color: Color, opacity: float) -> Bars:
    left, right, bottom, top = map(floats, box)
    return Bars(left=left, right=right, bottom=bottom, top=top, color=color, opacity=opacity)


def thinned(line: Line, low: float, high: float, columns: int) -> tuple[Floats, Floats]:
    """The points that decide the picture: each pixel column's first, lowest, highest and last."""
    start = max(0, int(line.x.searchsorted(low, "left")) - 1)
    stop = int(line.x.searchsorted(high, "right")) + 1
    x = line.x[start:stop]
    y = line.y[start:stop]
    if len(x) <= 4 * columns:
        return x, y
    firsts = np.unique(np.append(0, x.searchsorted(np.linspace(low, high, columns + 1), "right")))
    firsts = firsts[firsts < len(x)]
    lasts = np.append(firsts[1:], len(x)) - 1
    lowest = np.minimum.reduceat(y, firsts)
    highest = np.maximum.reduceat(y, firsts)
    rises = y[lasts] >= y[firsts]
    heights = [
        y[firsts],
        np.where(rises, lowest, highest),
        np.where(rises, highest, lowest),
        y[lasts],
    ]
    places = [x[firsts], x[firsts], x[lasts], x[lasts]]
    return np.column_stack(places).ravel(), np.column_stack(heights).ravel()


def complexity_axis(label: str, levels: Floats) -> tuple[Floats, Axis]:
    """Positions for the levels, on a log scale when they span orders of magnitude."""
    known = levels[np.isfinite(levels)] if np.isfinite(levels).any() else floats(1)
    places = levels
    if known.min() > 0 and known.max() / known.min() > _WIDE_SPAN:
        places = np.log10(levels)
        known = np.log10(known)
        label += " (log scale)"
    places = np.where(np.isfinite(places), places, known.max() + (np.ptp(known) / 4 or 1))
    ticks = {
        place: f"{level:,.{10 if level >= 1000 else 4}g}" if math.isfinite(level) else "no limit"
        for place, level in zip(places.tolist(), levels.tolist(), strict=True)
    }
    return places, replace(
        Axis.around(label, places, margin=0.1), ticks=tuple(sorted(ticks.items()))
    )
