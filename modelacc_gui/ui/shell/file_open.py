"""On macOS a double-clicked file arrives as an event, not as an argument."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtGui import QFileOpenEvent


class FileOpenEvents(QObject):
    """Opens the files that macOS sends.

    It sees every event of the application, so other systems are spared it.
    """

    def __init__(self, parent: QObject, open_path: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._open_path = open_path
        application = QCoreApplication.instance()
        if application is not None:
            application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open_path(event.file())
            return True
        return False
