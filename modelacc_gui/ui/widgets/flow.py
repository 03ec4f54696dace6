"""A row of widgets that wraps onto further lines."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

_GAP_X = 8
_GAP_Y = 4


class FlowLayout(QLayout):
    """A widget that expands takes the rest of its line."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self._heights: dict[int, int] = {}
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def invalidate(self) -> None:
        self._heights = {}
        super().invalidate()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = max((r.bottom() + 1 for r in self._places(width)), default=0)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(100, 0)

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in zip(self._items, self._places(rect.width()), strict=True):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[QRect]:
        places: list[QRect] = []
        height = max((item.sizeHint().height() for item in self._items), default=0)
        x = y = 0
        for item in self._items:
            if item.isEmpty():
                places.append(QRect(x, y, 0, 0))
                continue
            wanted = min(item.sizeHint().width(), width)
            if x and x + wanted > width:
                x = 0
                y = y + height + _GAP_Y
            if item.expandingDirections() & Qt.Orientation.Horizontal:
                wanted = width - x
            places.append(QRect(x, y, wanted, height))
            x += wanted + _GAP_X
        return places
