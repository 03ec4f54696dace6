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
        self.cover = Label(look="muted", wrap=True)
        self.cover.setParent(self)
        self.cover.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cover.setMargin(12)
        self._remedy = QPushButton(self)
        self._remedy.hide()
        self._remedy.clicked.connect(lambda: self.acted.emit(self._action))
        self._patience = QTimer(self, singleShot=True)
        self._patience.setInterval(_PATIENCE_MS)
        self._patience.timeout.connect(self._veil)

    def follow(self, watcher: Watcher) -> None:
        watcher.ready.connect(self._ready)
        watcher.busy.connect(self._busy)
        watcher.unavailable.connect(self._unavailable)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        self.cover.resize(self.size())
        self._remedy.adjustSize()
        below_text = (self.height() + self.cover.heightForWidth(self.width())) // 2
        top = min(below_text, self.height() - self._remedy.height())
        self._remedy.move((self.width() - self._remedy.width()) // 2, top)

    def _ready(self) -> None:
        self.state = "ready"
        self._patience.stop()
        self.cover.hide()
        self._remedy.hide()

    def _busy(self, label: str) -> None:
        self.cover.setText(f"{label}…")
        if self.state != "busy":
            self._patience.start()
        self.state = "busy"

    def _unavailable(self, reason: Caution) -> None:
        self.state = "unavailable"
        self._patience.stop()
        self.cover.setText(reason.cause[:1].upper() + reason.cause[1:])
        self._veil()
        if reason.remedy and reason.remedy.button:
            self._action = reason.remedy.action
            self._remedy.setText(caption(reason.remedy.button))
            self._remedy.show()
            self._remedy.raise_()
            self._place()

    def _veil(self) -> None:
        paper = theme.current().paper
        # A busy view stays faintly visible, so that the eye keeps its place.
        self.cover.setStyleSheet(
            f"background: #e6{paper[1:]}" if self.state == "busy" else "background: palette(base)"
        )
        self.cover.show()
        self.cover.raise_()
        self._remedy.hide()
