"""A plot as a PNG, SVG or PDF file, drawn by matplotlib with no display."""

import io
import math
import threading
import warnings
from functools import partial
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from modelacc_gui.report.fonts import families_for
from modelacc_gui.views import marks as m
from modelacc_gui.views.palette import DASHES, LIGHT, SYMBOLS, pattern_of
from modelacc_gui.wording import digits, shorten, shortened_apart

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # $5-$10 is a class, not a formula.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": LIGHT["muted"],
    "axes.formatter.useoffset": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "modelacc",
}
_OFFSETS = {
    "above": ((0, 4), "center", "bottom"),
    "below": ((0, -4), "center", "top"),
    "left": ((-3, 0), "right", "center"),
    "right": ((3, 0), "left", "center"),
}
_MOST_TICKS = 50
_MOST_WRITTEN_CELLS = 400
_one_at_a_time = threading.Lock()
"""matplotlib's settings are global."""
_FULL_SIZE = (6.0, 3.6)
_SMALL_SIZE = (4.4, 2.5)
"""In inches. The report sets two small plots side by side."""
_INCHES_PER_NAME = 0.22


def _dashes(color: m.Color, chosen: int | None) -> Any:
    pattern = DASHES[pattern_of(color, chosen)]
    return (0, pattern) if pattern else "solid"


def _heat(axes: Axes, heat: m.Heat) -> None:
    shades = LinearSegmentedColormap.from_list("heat", LIGHT.heat)
    axes.imshow(
        heat.shades,
        shades,
        vmin=0,
        vmax=1,
        extent=heat.box,
        origin="lower",
        aspect="auto",
        interpolation="none",
    )
    if heat.text and heat.shades.size <= _MOST_WRITTEN_CELLS:
        for (row, column), shade in np.ndenumerate(heat.shades):
            color = LIGHT.text_on_heat(shade)
            size = 7 if heat.shades.shape[1] < 8 else 5
            axes.text(
                column,
                row,
                heat.text(row, column),
                ha="center",
                va="center",
                color=color,
                size=size,
            )


def _draw(axes: Axes, mark: m.Mark, x: m.Axis) -> Any:
    """Returns what stands for the mark in a legend."""
    if isinstance(mark, m.Heat):
        return _heat(axes, mark)
    color = LIGHT[mark.color]
    match mark:
        case m.Line():
            style = _dashes(mark.color, mark.dash)
            return axes.plot(
                *m.thinned(mark, x.low, x.high, 700), color=color, lw=0.75 * mark.width, ls=style
            )[0]
        case m.Points():
            face = "none" if mark.hollow else color
            symbol = SYMBOLS[pattern_of(mark.color)]
            return axes.plot(
                mark.x,
                mark.y,
                symbol,
                ms=0.7 * mark.size,
                mec=color,
                mfc=face,
                alpha=mark.opacity,
                zorder=3,
            )[0]
        case m.Bars():
            widths = mark.right - mark.left
            heights = mark.top - mark.bottom
            return axes.bar(
                mark.left,
                heights,
                widths,
                mark.bottom,
                align="edge",
                color=color,
                alpha=mark.opacity,
            )
        case m.Band():
            return axes.fill_between(mark.x, mark.low, mark.high, color=color, alpha=0.18, lw=0)
        case m.Strokes():
            ends = np.stack([mark.x0, mark.y0, mark.x1, mark.y1], axis=1).reshape(-1, 2, 2)
            return axes.add_collection(
                LineCollection(list(ends), colors=color, lw=0.75 * mark.width)
            )
        case m.Rule():
            across = axes.axvline if mark.vertical else axes.axhline
            return across(
                mark.at, color=color, lw=0.75 * mark.width, ls=_dashes(mark.color, mark.dash)
            )
    offset, ha, va = _OFFSETS[mark.side]
    return axes.annotate(
        mark.text,
        (mark.x, mark.y),
        offset,
        textcoords="offset points",
        ha=ha,
        va=va,
        color=color,
        size=8,
    )


def _tick_text(axis: m.Axis, at: float, _: int) -> str:
    """Rounded to the axis's span, since a tick at 0 may have been reached by adding tenths."""
    decimals = 4 - math.floor(math.log10(axis.high - axis.low or 1))
    return digits(round(at, decimals), 10)


def _frame(axes: Axes, plot: m.Plot) -> None:
    for axis, drawn, limit in (
        (plot.x, axes.xaxis, axes.set_xlim),
        (plot.y, axes.yaxis, axes.set_ylim),
    ):
        drawn.set_label_text(axis.label)
        if axis.ticks is not None:
            ticks = axis.ticks[:: 1 + len(axis.ticks) // _MOST_TICKS]
            texts = shortened_apart([text for _, text in ticks], 26)
            is_crowded = drawn is axes.xaxis and sum(len(text) + 2 for text in texts) > 48
            size = 9 if len(ticks) < 25 else 6
            drawn.set_ticks([at for at, _ in ticks], texts, rotation=90 * is_crowded, size=size)
        else:
            drawn.set_major_formatter(partial(_tick_text, axis))
        limit((axis.high, axis.low) if axis.flipped else (axis.low, axis.high))


def _size(plot: m.Plot, is_small: bool) -> tuple[float, float]:
    width, height = _SMALL_SIZE if is_small else _FULL_SIZE
    if plot.y.flipped and plot.y.ticks:
        least = height + 0.6 if any(isinstance(mark, m.Heat) for mark in plot.marks) else 0
        height = min(2 * height, max(0.8 + _INCHES_PER_NAME * len(plot.y.ticks), least))
    return width, height + 0.1 * len(plot.legend)


def _words(plot: m.Plot) -> str:
    ticks = [text for axis in (plot.x, plot.y) for _, text in axis.ticks or ()]
    texts = [mark.text for mark in plot.marks if isinstance(mark, m.Text)]
    return "".join(
        [plot.x.label, plot.y.label, *ticks, *texts, *(mark.label for mark in plot.legend)]
    )


def _add_legend(figure: Figure, entries: list[tuple[str, Any]], is_small: bool) -> None:
    longest = max(len(label) for label, _ in entries)
    legend = figure.legend(
        [handle for _, handle in entries],
        [" "] * len(entries),
        loc="outside lower center",
        ncols=max(1, min(3, (58 if is_small else 80) // (min(longest, 44) + 6))),
        frameon=False,
        fontsize=8,
    )
    # Set afterwards, because matplotlib hides a name that starts with an underscore.
    for text, (label, _) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(shorten(label, 44))


def render(plot: m.Plot, kind: str, title: str = "", is_small: bool = False) -> bytes:
    """Draw a plot as "png", "svg" or "pdf"."""
    output = io.BytesIO()
    with _one_at_a_time, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|constrained_layout")
        families = [*families_for(title + _words(plot)), "sans-serif"]
        with rc_context(_STYLE | {"font.family": families}):
            figure = Figure(_size(plot, is_small), dpi=200, layout="constrained")
            axes = figure.add_subplot(title=title)
            drawn = [(mark, _draw(axes, mark, plot.x)) for mark in (*plot.marks, *plot.live)]
            _frame(axes, plot)
            if entries := [(mark.label, handle) for mark, handle in drawn if mark.label]:
                _add_legend(figure, entries, is_small)
            figure.savefig(output, format=kind, metadata={"Date": None} if kind == "svg" else None)
    return output.getvalue()
