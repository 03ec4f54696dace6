"""How large a plot is drawn, and what its axes and legend have room to say. All in points."""

import math
import re

from msgspec import Struct

from modelacc_gui.report.axis_labels import (
    LINE_SPACING,
    TYPE_SIZE,
    Ticks,
    all_ticks,
    fitted_title,
    ticks_across,
    ticks_stacked,
    told_apart,
)
from modelacc_gui.report.fonts import text_width
from modelacc_gui.views import marks as m
from modelacc_gui.wording import digits

LEGEND_TYPE_SIZE = 8
_LEGEND_LINE = 1.55 * LEGEND_TYPE_SIZE
_LEGEND_KEY = 5 * LEGEND_TYPE_SIZE
"""The sample of a mark, and the gap before the next column."""
_LONGEST_IN_LEGEND = 48
_LINE = LINE_SPACING * TYPE_SIZE
_EDGES = 22
"""Padding, the ticks' strokes, and the gap between the ticks and the title."""
_LARGEST_SHARE_FOR_NAMES = 0.45
_MEAN_LETTER = 0.55 * TYPE_SIZE
_LONGEST_TURNED_NAME = 20
_MOST_NAMES = 45
_MOST_STEPS = 8
_NUMBER_OR_PERIOD = re.compile(r"[\d.,%−QW -]*")


class Size(Struct, frozen=True):
    width: float
    inner_height: float
    """Within the axes. Labels, a legend or a long list of names add to it."""


FULL = Size(width=432, inner_height=220)
HALF = Size(width=305, inner_height=125)
WIDE = Size(width=630, inner_height=125)
"""With `HALF`, for a page that has two columns."""


class Frame(Struct, frozen=True):
    width: float
    height: float
    inner_width: float
    title: str
    x_title: str
    y_title: str
    x_ticks: Ticks | int
    y_ticks: Ticks | int
    """Names, or else how many steps of numbers there is room for."""
    legend: list[str]
    legend_columns: int


def tick_text(axis: m.Axis, at: float, _: int = 0) -> str:
    """Rounded to the axis's span, since a tick at 0 may have been reached by adding tenths."""
    decimals = 4 - math.floor(math.log10(axis.high - axis.low or 1))
    return digits(round(at, decimals), 10)


def _widest_number(axis: m.Axis) -> float:
    """A tick's last digit is at most a hundredth of the span."""
    last_digit = 10.0 ** (math.floor(math.log10(axis.high - axis.low or 1)) - 2)
    ends = [
        (math.floor(end / last_digit / 10) * 10 + 5) * last_digit for end in (axis.low, axis.high)
    ]
    return max(text_width(tick_text(axis, end), TYPE_SIZE) for end in ends)


def _steps(room: float, extent: float) -> int:
    return max(1, min(_MOST_STEPS, int(room / extent)))


def _lines(text: str) -> int:
    return len(text.splitlines())


def _inner_height(plot: m.Plot, size: Size, names: Ticks) -> float:
    if not plot.y.ticks:
        return size.inner_height
    needed = min(len(names.places), _MOST_NAMES) * (LINE_SPACING * names.size + 1)
    is_list = plot.y.flipped and not any(isinstance(mark, m.Heat) for mark in plot.marks)
    return needed + _LINE if is_list else max(needed, size.inner_height)


def is_sequence(plot: m.Plot) -> bool:
    """Whether a reader can tell what lies between two ticks of the x axis."""
    if any(isinstance(mark, m.Heat) for mark in plot.marks):
        return False
    has_curve = any(isinstance(mark, m.Line | m.Band) for mark in plot.marks)
    return has_curve or all(_NUMBER_OR_PERIOD.fullmatch(text) for _, text in plot.x.ticks or ())


def _x_ticks(plot: m.Plot, room: float) -> Ticks | int:
    if plot.x.ticks is None:
        return _steps(room, _widest_number(plot.x) + _LINE)
    return ticks_across(plot.x, all_ticks(plot.x, _LONGEST_TURNED_NAME), room, is_sequence(plot))


def _legend_columns(legend: list[str], width: float) -> int:
    widest = max((text_width(label, LEGEND_TYPE_SIZE) for label in legend), default=0.0)
    return max(1, min(len(legend), int(width // (widest + _LEGEND_KEY))))


def _names_beside(axis: m.Axis, size: Size) -> Ticks:
    room = _LARGEST_SHARE_FOR_NAMES * size.width
    whole = all_ticks(axis, max((len(text) for _, text in axis.ticks or ()), default=0))
    return whole if whole.widest <= room else all_ticks(axis, int(room / _MEAN_LETTER))


def frame_of(plot: m.Plot, size: Size, title: str = "") -> Frame:
    names = _names_beside(plot.y, size)
    inner_height = _inner_height(plot, size, names)
    y_title = fitted_title(plot.y.label, inner_height + _LINE)
    y_ticks: Ticks | int = _steps(inner_height, 2 * _LINE)
    beside = _widest_number(plot.y)
    if plot.y.ticks is not None:
        y_ticks = ticks_stacked(plot.y, names, inner_height)
        beside = names.widest
    # The last name on the x axis may reach past its end.
    inner_width = size.width - beside - _LINE * (_lines(y_title) + 1) - _EDGES
    x_title = fitted_title(plot.x.label, inner_width)
    x_ticks = _x_ticks(plot, inner_width)
    below = x_ticks.widest if isinstance(x_ticks, Ticks) and x_ticks.is_turned else _LINE
    title = fitted_title(title, inner_width)
    legend = told_apart([mark.label for mark in plot.legend], _LONGEST_IN_LEGEND)
    legend_columns = _legend_columns(legend, size.width)
    legend_height = _LEGEND_LINE * math.ceil(len(legend) / legend_columns)
    titles_height = _LINE * (_lines(x_title) + _lines(title))
    return Frame(
        width=size.width,
        height=inner_height + below + titles_height + legend_height + _EDGES,
        inner_width=inner_width,
        title=title,
        x_title=x_title,
        y_title=y_title,
        x_ticks=x_ticks,
        y_ticks=y_ticks,
        legend=legend,
        legend_columns=legend_columns,
    )
