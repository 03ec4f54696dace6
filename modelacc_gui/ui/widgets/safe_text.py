"""Users' text for each place where Qt would otherwise read it as markup."""

import html

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def caption(text: str) -> str:
    """Text for buttons, menus and tabs, where an ampersand would become a shortcut."""
    return text.replace("&", "&&")


def tool_button(text: str, tip: str = "", flat: bool = False) -> QToolButton:
    button = QToolButton(autoRaise=flat)
    button.setText(text)
    button.setToolTip(tip)
    return button


class Label(QLabel):
    def __init__(self, text: str = "", look: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("look", look)
        self.setWordWrap(wrap)


class Sentence(Label):
    """Wrapped text that hides when empty and never shrinks, so that a drag does not shake plots."""

    def __init__(self, look: str = "") -> None:
        super().__init__(look=look, wrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def say(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setVisible(bool(text))
            needed = self._needed()
            line = self.fontMetrics().lineSpacing()
            if not self.height() - 1.5 * line < needed <= self.height():
                self.setFixedHeight(needed)

    def _needed(self) -> int:
        self.ensurePolished()
        box = self.fontMetrics().boundingRect(
            0, 0, self.width() - 2, 0, Qt.TextFlag.TextWordWrap, self.text()
        )
        return box.height() + 2

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.setFixedHeight(self._needed())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.setFixedHeight(self._needed())


class Elided(Label):
    """One line that gives way when space is short, with the whole text as its tooltip."""

    cut = Qt.TextElideMode.ElideRight

    def say(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(10, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), self.cut, self.width())
        QPainter(self).drawText(self.rect(), self.alignment(), shown)
