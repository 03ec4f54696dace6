"""HTML as pages, laid out by Qt's own text engine, which needs no display."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6 import QtCore, QtGui

_WIDTH = 794
_HEIGHT = 1123
"""A4, in pixels at 96 to the inch."""
_MARGIN = 56
_ROOM = _HEIGHT - 2 * _MARGIN
_OVERSHOOT = 2
"""Tall letters reach this far above their block."""
_LEAST_FILL = 0.35
"""A page is cut between lines, and not between blocks, rather than left emptier than this."""
_own_application: list[QtGui.QGuiApplication] = []


def _ensure_fonts() -> None:
    """Fonts need an application. Only Linux can lack a display."""
    if QtGui.QGuiApplication.instance() is None:
        arguments = ["modelacc"]
        if QtCore.QSysInfo.kernelType() == "linux":
            arguments += ["-platform", "offscreen"]
        _own_application.append(QtGui.QGuiApplication(arguments))


class _Pages:
    """Laid out as one long page and then cut, since Qt's own pages part figures from
    their titles.
    """

    def __init__(self, html: str) -> None:
        _ensure_fonts()
        self._loop = QtCore.QEventLoop()  # Gives a worker thread the timers that layout expects.
        self.output = QtCore.QBuffer()
        self.output.open(QtCore.QIODevice.OpenModeFlag.WriteOnly)
        self.writer = QtGui.QPdfWriter(self.output)
        self.writer.setResolution(96)
        self.writer.setPageSize(QtGui.QPageSize(QtGui.QPageSize.PageSizeId.A4))
        self.writer.setPageMargins(QtCore.QMarginsF(0, 0, 0, 0))
        self._document = QtGui.QTextDocument()
        self._document.documentLayout().setPaintDevice(self.writer)
        self._document.setUseDesignMetrics(True)
        self._document.setHtml(html)
        self._document.setDocumentMargin(0)
        self._document.setTextWidth(_WIDTH - 2 * _MARGIN)
        self.spans = list(pairwise(self._cuts()))

    def _starts(self) -> Iterator[tuple[float, bool]]:
        """Where a page may start, and whether one must. No heading is left without its content."""
        layout = self._document.documentLayout()
        follows_heading = False
        item = self._document.rootFrame().begin()
        while not item.atEnd():
            frame = item.currentFrame()
            block = item.currentBlock()
            item += 1
            if frame is None and not block.text():
                continue
            box = (
                layout.blockBoundingRect(block)
                if frame is None
                else layout.frameBoundingRect(frame)
            )
            style = block.blockFormat()
            if not follows_heading:
                yield (
                    box.top() - _OVERSHOOT,
                    bool(style.pageBreakPolicy() & style.PageBreakFlag.PageBreak_AlwaysBefore),
                )
            follows_heading = frame is None and style.headingLevel() > 0

    def _between_lines(self, start: float) -> float:
        """The lowest place on this page that runs through no text and no picture."""
        layout = self._document.documentLayout()
        boxes = []
        block = self._document.begin()
        while block.isValid():
            top = layout.blockBoundingRect(block).top()
            lines = [block.layout().lineAt(n) for n in range(block.layout().lineCount())]
            boxes += [(top + line.y(), top + line.y() + line.height()) for line in lines]
            block = block.next()
        tops = sorted((top for top, _ in boxes if start < top <= start + _ROOM), reverse=True)
        clear = (at for at in tops if not any(top + 1 < at < bottom - 1 for top, bottom in boxes))
        return next(clear, start + _ROOM)

    def _cuts(self) -> list[float]:
        end = self._document.size().height()
        starts = list(self._starts())
        cuts = [0.0]
        while cuts[-1] < end:
            here = cuts[-1]
            fitting = [(top, must) for top, must in starts if here < top <= here + _ROOM]
            forced = [top for top, must in fitting if must]
            if forced or end <= here + _ROOM:
                cuts.append(min(forced, default=end))
            elif fitting and fitting[-1][0] - here > _LEAST_FILL * _ROOM:
                cuts.append(fitting[-1][0])
            else:
                cuts.append(self._between_lines(here))
        return cuts

    def paint(self, painter: QtGui.QPainter, page: int) -> None:
        top, bottom = self.spans[page]
        painter.save()
        painter.setPen(QtGui.QColor("#5f6b7a"))
        painter.drawText(_WIDTH - _MARGIN, _HEIGHT - _MARGIN // 2, str(page + 1))
        painter.translate(_MARGIN, _MARGIN - top)
        self._document.drawContents(painter, QtCore.QRectF(0, top, _WIDTH - _MARGIN, bottom - top))
        painter.restore()


def as_pdf(html: str, title: str) -> bytes:
    pages = _Pages(html)
    pages.writer.setTitle(title)
    with QtGui.QPainter(pages.writer) as painter:
        for page in range(len(pages.spans)):
            if page:
                pages.writer.newPage()
            pages.paint(painter, page)
    return bytes(pages.output.data().data())


def as_pictures(html: str, width: int) -> list[QtGui.QImage]:
    pages = _Pages(html)
    pictures = []
    for page in range(len(pages.spans)):
        picture = QtGui.QImage(2 * _WIDTH, 2 * _HEIGHT, QtGui.QImage.Format.Format_RGB32)
        picture.fill(QtGui.QColor("white"))
        with QtGui.QPainter(picture) as painter:
            painter.scale(2, 2)
            pages.paint(painter, page)
        pictures.append(
            picture.scaledToWidth(width, QtCore.Qt.TransformationMode.SmoothTransformation)
        )
    return pictures
