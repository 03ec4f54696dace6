"""A plot as a PNG, SVG or PDF file, drawn by matplotlib with no display."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from modelacc_gui.report.axis_labels import TYPE_SIZE, Ticks
from modelacc_gui.report.fonts import families_for, text_width
from modelacc_gui.report.plot_frame import FULL, LEGEND_TYPE_SIZE, Frame, Size, frame_of, tick_text
from modelacc_gui.views import marks as m
from modelacc_gui.views.palette import DASHES, LIGHT, SYMBOLS, pattern_of
from modelacc_gui.views.picture_size import MILLIMETRES_PER_INCH, PictureSize

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # $5-$10 is a class, not a formula.
    "font.size": TYPE_SIZE,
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
_MOST_WRITTEN_CELLS = 400
_one_at_a_time = threading.Lock()
"""matplotlib's settings are global."""
_POINTS_PER_INCH = 72
_CELL_TYPE_SIZES = (4, 7)
_ROUND_STEPS = (1, 2, 2.5, 5, 10)


def _dashes(color: m.Color, chosen: int | None) -> Any:
    pattern = DASHES[pattern_of(color, chosen)]
    return (0, pattern) if pattern else "solid"


def _heat(axes: Axes, heat: m.Heat, frame: Frame) -> None:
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
    if heat.text is None or heat.shades.size > _MOST_WRITTEN_CELLS:
        return
    texts = {cell: heat.text(*cell) for cell in np.ndindex(heat.shades.shape)}
    widest = max(text_width(text, 1) for text in texts.values()) or 1
    smallest, largest = _CELL_TYPE_SIZES
    size = min(largest, 0.9 * frame.inner_width / heat.shades.shape[1] / widest)
    if size < smallest:
        return
    for (row, column), text in texts.items():
        color = LIGHT.text_on_heat(float(heat.shades[row, column]))
        axes.text(
            column, row, text, ha="center", va="center", color=color, size=size, in_layout=False
        )


def _draw(axes: Axes, mark: m.Mark, x: m.Axis, frame: Frame) -> Any:
    """Returns what stands for the mark in a legend."""
    if isinstance(mark, m.Heat):
        return _heat(axes, mark, frame)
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


def _label(drawn: Axis, axis: m.Axis, title: str, ticks: Ticks | int) -> None:
    """`ticks` are names, or else how many steps of numbers there is room for."""
    drawn.set_label_text(title)
    if isinstance(ticks, Ticks):
        drawn.set_ticks(ticks.places, ticks.texts, rotation=90 * ticks.is_turned, size=ticks.size)
    else:
        drawn.set_major_locator(MaxNLocator(ticks, steps=_ROUND_STEPS))
        drawn.set_major_formatter(partial(tick_text, axis))


def _limits(axis: m.Axis) -> tuple[float, float]:
    return (axis.high, axis.low) if axis.flipped else (axis.low, axis.high)


def words_of(plot: m.Plot) -> str:
    ticks = [text for axis in (plot.x, plot.y) for _, text in axis.ticks or ()]
    texts = [mark.text for mark in plot.marks if isinstance(mark, m.Text)]
    return "".join(
        [plot.x.label, plot.y.label, *ticks, *texts, *(mark.label for mark in plot.legend)]
    )


def _add_legend(figure: Figure, handles: list[Any], frame: Frame) -> None:
    legend = figure.legend(
        handles,
        [" "] * len(handles),
        loc="outside lower center",
        ncols=frame.legend_columns,
        frameon=False,
        fontsize=LEGEND_TYPE_SIZE,
        labelspacing=0.25,
        borderpad=0,
    )
    # Set afterwards, because matplotlib hides a name that starts with an underscore.
    for text, label in zip(legend.get_texts(), frame.legend, strict=True):
        text.set_text(label)


@contextmanager
def _styled(plot: m.Plot, title: str) -> Iterator[None]:
    with _one_at_a_time, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|constrained_layout")
        families = [*families_for(title + words_of(plot)), "sans-serif"]
        with rc_context(_STYLE | {"font.family": families}):
            yield


def _figure(plot: m.Plot, title: str, size: Size, kind: type[Figure] = Figure) -> Figure:
    frame = frame_of(plot, size, title)
    inches = (frame.width / _POINTS_PER_INCH, frame.height / _POINTS_PER_INCH)
    figure = kind(inches, layout="constrained")
    axes = figure.add_subplot()
    axes.set_title(frame.title, size=TYPE_SIZE)
    drawn = [(mark, _draw(axes, mark, plot.x, frame)) for mark in (*plot.marks, *plot.live)]
    _label(axes.xaxis, plot.x, frame.x_title, frame.x_ticks)
    _label(axes.yaxis, plot.y, frame.y_title, frame.y_ticks)
    axes.set(xlim=_limits(plot.x), ylim=_limits(plot.y))
    if handles := [handle for mark, handle in drawn if mark.label]:
        _add_legend(figure, handles, frame)
    return figure


def figure_of(
    plot: m.Plot, title: str = "", size: Size = FULL, kind: type[Figure] = Figure
) -> Figure:
    with _styled(plot, title):
        return _figure(plot, title, size, kind)


def _saved(figure: Figure, kind: str, dots_per_inch: float) -> bytes:
    output = io.BytesIO()
    metadata = {"Date": None} if kind == "svg" else None
    figure.savefig(output, format=kind, dpi=dots_per_inch, metadata=metadata)
    return output.getvalue()


def render(plot: m.Plot, kind: str, title: str = "", size: Size = FULL) -> bytes:
    """Draw a plot as "png", "svg" or "pdf"."""
    with _styled(plot, title):
        return _saved(_figure(plot, title, size), kind, dots_per_inch=200)


def render_at(plot: m.Plot, kind: str, title: str, wanted: PictureSize) -> bytes:
    """The size is that of the whole picture, with its labels and its legend."""
    points_per_millimetre = _POINTS_PER_INCH / MILLIMETRES_PER_INCH
    width = wanted.width * points_per_millimetre
    size = Size(width=width, inner_height=width * FULL.inner_height / FULL.width)
    with _styled(plot, title):
        height = frame_of(plot, size, title).height
        if wanted.height is not None:
            extra = wanted.height * points_per_millimetre - height
            height += extra
            size = Size(width=width, inner_height=max(TYPE_SIZE, size.inner_height + extra))
        figure = _figure(plot, title, size)
        figure.set_figheight(height / _POINTS_PER_INCH)
        return _saved(figure, kind, wanted.dots_per_inch)
