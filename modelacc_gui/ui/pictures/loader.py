"""Reading pictures in the background, newest request first, into a cache of bounded size."""

from collections import OrderedDict, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from PySide6.QtCore import QFileInfo, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter

from modelacc_gui.ui.widgets import theme

_LARGEST_FILE = 64 << 20
_MOST_PIXELS = 50_000_000
_CACHE_BYTES = 64 << 20
_MOST_WAITING = 200
_FORMATS = (b"png", b"jpeg", b"jpg", b"gif", b"bmp", b"webp", b"tiff", b"tif")
Picture = QImage | str
"""Or, in its place, why there is none."""


def read_picture(path: str, side: int) -> Picture:
    if not QFileInfo(path).isFile():
        return "Not found"
    reader = QImageReader(path)
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    size = reader.size()
    if reader.format().data() not in _FORMATS or size.isEmpty():
        return "Damaged"
    if size.width() * size.height() > _MOST_PIXELS or QFileInfo(path).size() > _LARGEST_FILE:
        return "Too large"
    reader.setScaledSize(
        size.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    )
    image = reader.read()
    return "Damaged" if image.isNull() else image


class PictureLoader(QObject):
    loaded = Signal()
    _read = Signal(str, object)

    def __init__(self, side: int, parent: QObject) -> None:
        super().__init__(parent)
        self._side = side
        self._cache: OrderedDict[str, Picture] = OrderedDict()
        self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)
        self._is_reading = False
        self._worker = ThreadPoolExecutor(1, "pictures")
        self._read.connect(self._keep, Qt.ConnectionType.QueuedConnection)

    def __len__(self) -> int:
        return len(self._cache)

    def picture(self, path: str) -> Picture:
        """Call it only for what is on screen: that is what gets a picture loaded."""
        if not path:
            return "Not a local file"
        if path in self._cache:
            self._cache.move_to_end(path)
            return self._cache[path]
        if path not in self._waiting:
            self._waiting.append(path)
            self._start()
        return "…"

    def forget(self) -> None:
        self._cache.clear()
        self._waiting.clear()

    def _start(self) -> None:
        if self._waiting and not self._is_reading:
            self._is_reading = True
            self._worker.submit(self._work, self._waiting[-1])

    def _work(self, path: str) -> None:
        with suppress(RuntimeError):  # The window closed meanwhile.
            self._read.emit(path, read_picture(path, self._side))

    def _keep(self, path: str, picture: Picture) -> None:
        self._is_reading = False
        if path in self._waiting:
            self._waiting.remove(path)
            self._cache[path] = picture
        while len(self._cache) * 4 * self._side**2 > _CACHE_BYTES:
            self._cache.popitem(last=False)
        self._start()
        self.loaded.emit()


def paint_picture(painter: QPainter, box: QRect, picture: Picture) -> None:
    if isinstance(picture, str):
        painter.fillRect(box, theme.color("faint", 0.4))
        painter.setPen(theme.color("muted"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, picture)
        return
    target = QRect(
        box.topLeft(), picture.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    target.moveCenter(box.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, picture)
