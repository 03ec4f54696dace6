"""Tab order that follows the eye, since docks and their controls are made in any order."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QStatusBar, QToolBar, QWidget


def _reading_order(widget: QWidget, window: QWidget) -> tuple[int, ...]:
    region = widget
    while (parent := region.parentWidget()) is not None and parent is not window:
        region = parent
    band = 1
    if isinstance(region, QToolBar):
        band = 0
    elif isinstance(region, QStatusBar):
        band = 2
    at = widget.mapTo(region, QPoint(0, widget.fontMetrics().height() // 2))
    row = 0 if band != 1 else (at.y() + min(widget.height(), 30) // 2) // 14
    return band, region.x(), region.y(), row, at.x()


def move_focus(window: QWidget, forward: bool) -> bool:
    stops = [
        each
        for each in window.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and each.isEnabled()
        and each.window() is window
        and each.isVisible()
        and not each.focusProxy()
    ]
    if not stops:
        return False
    stops.sort(key=lambda each: _reading_order(each, window), reverse=not forward)
    current = QApplication.focusWidget()
    place = stops.index(current) + 1 if current is not None and current in stops else 0
    stops[place % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
    return True
