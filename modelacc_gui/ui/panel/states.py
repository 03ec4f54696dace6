"""The four states of a view: empty, busy, unavailable with the reason, and ready."""

from typing import Literal, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QPushButton, QScrollArea, QVBoxLayout, QWidget

from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.errors import Action, Caution
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import Label, caption

W = TypeVar("W", bound=QWidget)
_PATIENCE_MS = 150
"""A wait shorter than this would only flicker."""


def on_paper(widget: W) -> W:
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)
    return widget


class Scroller(QScrollArea):
    """Lets a page scroll when it cannot fit, so that nothing forces the window to grow."""

    def __init__(self, page: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(on_paper(page))


class StateView(QWidget):
    """Covers its content whenever that is not the answer for the review as it now stands."""

    acted = Signal(object)
    """With the `Action` that would make it available."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._action: Action | None = None
        self.state: Literal["empty", "busy", "unavailable", "ready"] = "empty"
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(content)
        self._veil = QWidget(self)
        self._veil.setObjectName("veil")
        self._veil.hide()
        self.cover = Label(wrap=True)
        self._remedy = QPushButton()
        self._remedy.clicked.connect(lambda: self.acted.emit(self._action))
        # At the top, since the controls that are the way out stand just above.
        column = QVBoxLayout(self._veil)
        column.addWidget(self.cover)
        column.addWidget(self._remedy, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addStretch()
        self._patience = QTimer(self, singleShot=True)
        self._patience.setInterval(_PATIENCE_MS)
        self._patience.timeout.connect(self._draw_veil)

    def follow(self, watcher: Watcher) -> None:
        watcher.ready.connect(self._ready)
        watcher.busy.connect(self._busy)
        watcher.unavailable.connect(self._unavailable)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._veil.resize(self.size())

    def _ready(self) -> None:
        self.state = "ready"
        self._patience.stop()
        self._veil.hide()

    def _busy(self, label: str) -> None:
        self.cover.setText(f"{label}…")
        self._remedy.hide()
        if self.state != "busy":
            self._patience.start()
        self.state = "busy"

    def _unavailable(self, reason: Caution) -> None:
        self.state = "unavailable"
        self._patience.stop()
        self.cover.setText(reason.cause[:1].upper() + reason.cause[1:])
        self._remedy.hide()
        if reason.remedy and reason.remedy.button:
            self._action = reason.remedy.action
            self._remedy.setText(caption(reason.remedy.button))
            self._remedy.show()
        self._draw_veil()

    def _draw_veil(self) -> None:
        # A busy view stays faintly visible, so that the eye keeps its place.
        paper = theme.current().paper.removeprefix("#")
        ground = f"#e6{paper}" if self.state == "busy" else "palette(base)"
        self._veil.setStyleSheet(f"#veil {{ background: {ground} }}")
        self._veil.show()
        self._veil.raise_()
