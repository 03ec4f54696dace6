"""Painting marks in pixels."""

import re
from itertools import product

import numpy as np
import pyqtgraph as pg
from msgspec import Struct
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views import marks as m
from modelacc_gui.views.palette import DASHES, pattern_of

BAND_OPACITY = 0.22
_FAR = 20_000.0
_PIECE = 12
"""Qt strokes a long, thick, jagged line hundreds of times faster in short pieces."""
_SHAPES = (
    None,
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    ((0, -1.2), (1.15, 0.9), (-1.15, 0.9)),
    ((0, 1.2), (1.15, -0.9), (-1.15, -0.9)),
)
_Align = Qt.AlignmentFlag
_SIDES = {
    "above": (-200, -43, _Align.AlignHCenter | _Align.AlignBottom),
    "below": (-200, 3, _Align.AlignHCenter | _Align.AlignTop),
    "left": (-403, -20, _Align.AlignRight | _Align.AlignVCenter),
    "right": (4, -20, _Align.AlignLeft | _Align.AlignVCenter),
}
_SMALLEST_TEXT = 0.6
"""Of the ordinary size."""


class Frame(Struct, frozen=True):
    """The range on show, and its size in pixels."""

    box: m.Box
    width: float
    height: float
    is_flipped: bool = False

    def x(self, values: Floats | float) -> Floats:
        share = (m.floats(values) - self.box[0]) / (self.box[1] - self.box[0])
        return np.clip(share * self.width, -_FAR, _FAR)

    def y(self, values: Floats | float) -> Floats:
        share = (m.floats(values) - self.box[2]) / (self.box[3] - self.box[2])
        return np.clip((share if self.is_flipped else 1 - share) * self.height, -_FAR, _FAR)


def _polygon(x: Floats, y: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(x))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = np.column_stack([x, y])
    return polygon


def _pen(color: m.Color, width: float, dash: int | None = 0) -> QPen:
    pen = QPen(theme.color(color, 0.45 if width < 1 else 1), max(1, width))
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if pattern := DASHES[pattern_of(color, dash)]:
        pen.setDashPattern(list(pattern))
    return pen


def _line(painter: QPainter, line: m.Line, frame: Frame) -> None:
    xs, ys = m.thinned(line, *frame.box[:2], max(1, int(frame.width)))
    known = np.isfinite(xs) & np.isfinite(ys)
    if known.sum() < 2:
        return
    xs = xs[known]
    ys = ys[known]
    # Cut at the edges of the view first: clamping a far end would bend the line.
    for end, inner, edge in ((0, 1, frame.box[0]), (-1, -2, frame.box[1])):
        if (xs[end] - edge) * (xs[inner] - edge) < 0:
            ys[end] += (ys[inner] - ys[end]) * (edge - xs[end]) / (xs[inner] - xs[end])
            xs[end] = edge
    x = frame.x(xs)
    y = frame.y(ys)
    moves = np.append(True, (np.diff(np.round(x)) != 0) | (np.diff(np.round(y)) != 0))
    x = x[moves]
    y = y[moves]
    pen = _pen(line.color, line.width, line.dash)
    travelled = np.append(0, np.cumsum(np.hypot(np.diff(x), np.diff(y)))) / pen.widthF()
    piece = len(x) if line.width <= 1 else _PIECE
    is_dashed = pen.style() != Qt.PenStyle.SolidLine
    if not is_dashed:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    for start in range(0, len(x) - 1, piece):
        if is_dashed:
            pen.setDashOffset(float(travelled[start]))
        painter.setPen(pen)
        painter.drawPolyline(_polygon(x[start : start + piece + 1], y[start : start + piece + 1]))


def _points(painter: QPainter, points: m.Points, frame: Frame) -> None:
    fill = theme.color(points.color, points.opacity)
    radius = points.size / 2
    rim = QPen(QColor(theme.current().paper), 1.2) if points.size > 6 else QPen(Qt.PenStyle.NoPen)
    painter.setPen(QPen(fill, 1.8) if points.hollow else rim)
    painter.setBrush(Qt.BrushStyle.NoBrush if points.hollow else fill)
    corners = _SHAPES[pattern_of(points.color)]
    shape = corners and QPolygonF([QPointF(dx * radius, dy * radius) for dx, dy in corners])
    for x, y in zip(frame.x(points.x).tolist(), frame.y(points.y).tolist(), strict=True):
        if x == x and y == y:
            if shape:
                painter.drawPolygon(shape.translated(x, y))
            else:
                painter.drawEllipse(QPointF(x, y), radius, radius)


def _visible(low: float, high: float, start: float, end: float, cells: int) -> tuple[int, int]:
    first, last = ((at - start) / (end - start) * cells for at in (low, high))
    return max(0, int(first)), min(cells, int(np.ceil(last)))


def _cell_text(painter: QPainter, cell: QRectF, text: str) -> None:
    """A percentage gives up its decimals, and then any text shrinks, before it is left out."""
    metrics = painter.fontMetrics()
    if metrics.horizontalAdvance(text) >= cell.width() - 1 and (
        found := re.fullmatch(r"([\d.]+)%", text)
    ):
        text = f"{float(found[1]):.0f}%" if float(found[1]) >= 1 else "<1%"
    scale = min(
        1,
        (cell.width() - 2) / max(1, metrics.horizontalAdvance(text)),
        cell.height() / metrics.ascent(),
    )
    if scale >= _SMALLEST_TEXT:
        painter.save()
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        painter.setFont(font)
        painter.drawText(cell, _Align.AlignCenter | Qt.TextFlag.TextDontClip, text)
        painter.restore()


def _heat(painter: QPainter, heat: m.Heat, frame: Frame) -> None:
    rows, columns = heat.shades.shape
    left, right = _visible(*frame.box[:2], *heat.box[:2], columns)
    bottom, top = _visible(*frame.box[2:], *heat.box[2:], rows)
    if left >= right or bottom >= top:
        return
    xs = frame.x(np.linspace(*heat.box[:2], columns + 1)[left : right + 1])
    ys = frame.y(np.linspace(*heat.box[2:], rows + 1)[bottom : top + 1])
    shades = shown = heat.shades[bottom:top, left:right]
    for axis, pixels in enumerate((abs(ys[-1] - ys[0]), xs[-1] - xs[0])):
        # Where cells outnumber pixels the strongest one shows, so that no mistake vanishes.
        if (step := int(np.ceil(1.5 * shown.shape[axis] / max(1, pixels)))) > 1:
            shown = np.fmax.reduceat(shown, np.arange(0, shown.shape[axis], step), axis)
    faint, strong = (np.array(QColor(end).getRgb(), float) for end in theme.current().heat)
    pixels = faint + np.nan_to_num(shown)[..., None] * (strong - faint)
    pixels[np.isnan(shown)] = 0
    data = np.ascontiguousarray(pixels[:: 1 if frame.is_flipped else -1], np.uint8)
    image = QImage(
        data.data, data.shape[1], data.shape[0], 4 * data.shape[1], QImage.Format.Format_RGBA8888
    )
    painter.drawImage(QRectF(QPointF(xs[0], ys[0]), QPointF(xs[-1], ys[-1])).normalized(), image)
    if (
        heat.text
        and abs(ys[1] - ys[0]) >= _SMALLEST_TEXT * painter.fontMetrics().height()
        and xs[1] - xs[0] > 12
    ):
        for row, column in product(range(top - bottom), range(right - left)):
            cell = QRectF(QPointF(xs[column], ys[row]), QPointF(xs[column + 1], ys[row + 1]))
            painter.setPen(QColor(theme.current().text_on_heat(shades[row, column])))
            _cell_text(painter, cell.normalized(), heat.text(bottom + row, left + column))


def paint(painter: QPainter, mark: m.Mark, frame: Frame) -> None:
    match mark:
        case m.Line():
            _line(painter, mark, frame)
        case m.Points():
            _points(painter, mark, frame)
        case m.Heat():
            _heat(painter, mark, frame)
        case m.Bars():
            sides = (
                frame.x(mark.left),
                frame.y(mark.top),
                frame.x(mark.right),
                frame.y(mark.bottom),
            )
            for x0, y0, x1, y1 in np.column_stack(sides).tolist():
                bar = QRectF(QPointF(x0, y0), QPointF(x1, y1)).normalized()
                painter.fillRect(
                    bar.adjusted(0, 0, -0.7 * (bar.width() > 3), 0),
                    theme.color(mark.color, mark.opacity),
                )
        case m.Band():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color(mark.color, BAND_OPACITY))
            x = np.append(mark.x, mark.x[::-1])
            y = np.append(mark.low, mark.high[::-1])
            painter.drawPolygon(_polygon(frame.x(x), frame.y(y)))
        case m.Strokes():
            painter.setPen(_pen(mark.color, mark.width))
            ends = np.column_stack(
                [frame.x(mark.x0), frame.y(mark.y0), frame.x(mark.x1), frame.y(mark.y1)]
            )
            painter.drawLines(
                [QLineF(*each) for each in ends[np.isfinite(ends).all(axis=1)].tolist()]
            )
        case m.Rule():
            painter.setPen(_pen(mark.color, mark.width, mark.dash))
            at = float((frame.x if mark.vertical else frame.y)(mark.at)[0])
            painter.drawLine(
                QLineF(at, 0, at, frame.height) if mark.vertical else QLineF(0, at, frame.width, at)
            )
        case m.Text():
            dx, dy, alignment = _SIDES[mark.side]
            painter.setPen(theme.color(mark.color))
            painter.drawText(
                QRectF(frame.x(mark.x)[0] + dx, frame.y(mark.y)[0] + dy, 400, 40),
                alignment,
                mark.text,
            )
