"""What a widget or a painter really draws: its words with their places, and its ink."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter


class Words(Struct, frozen=True):
    text: str
    box: QRectF
    """What the text takes up, in the pixels of whatever is painted on."""
    points: float
    color: QColor


@contextmanager
def words_drawn():
    """Yields a list, which fills with each text that our own code draws in a box."""
    drawn = []
    draw = QPainter.drawText

    def noting(painter, box, flags, text):
        taken = painter.boundingRect(QRectF(box), int(flags), text)
        if text:
            placed = painter.worldTransform().mapRect(taken)
            drawn.append(Words(text, placed, painter.font().pointSizeF(), painter.pen().color()))
        draw(painter, box, flags, text)

    with patch.object(QPainter, "drawText", noting):
        yield drawn


def words_of(widget):
    widget.grab()  # The first painting also lays it out.
    with words_drawn() as drawn:
        widget.grab()
    return drawn


def pixels_of(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def where(pixels, color):
    return (pixels == QColor(color).getRgb()[:3]).all(axis=-1)


def box_around(mask):
    """Its left, right, top and bottom."""
    ys, xs = np.nonzero(mask)
    return [xs.min(), xs.max() + 1, ys.min(), ys.max() + 1]


def contrast(one, other):
    """The ratio of WCAG 2, in which ordinary text needs 4.5."""

    def luminance(color):
        parts = np.array(QColor(color).getRgbF()[:3])
        linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722]

    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def box_in(widget, ancestor):
    return widget.rect().translated(widget.mapTo(ancestor, widget.rect().topLeft()))


def overlaps(boxes):
    return [(a, b) for n, a in enumerate(boxes) for b in boxes[:n] if a.intersects(b)]
