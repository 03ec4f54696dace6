"""The window's theme, and presentation mode."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.preferences import Preferences
from modelacc_gui.ui.widgets import theme


class Appearance:
    def __init__(self, window: QWidget, engine: MetricsEngine, preferences: Preferences) -> None:
        self._window = window
        self._engine = engine
        self._preferences = preferences
        self.is_presenting = False

    @property
    def theme_name(self) -> str:
        return self._preferences.theme

    def set_theme(self, name: str) -> None:
        self._preferences.put("theme", name)
        self._restyle()

    def toggle_presentation(self) -> None:
        self.is_presenting = not self.is_presenting
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._restyle()

    def _restyle(self) -> None:
        theme.apply(self.theme_name, self.is_presenting)
        self._engine.changed.emit()
