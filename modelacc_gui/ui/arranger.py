"""Placing the docks of the current workspace, as preset or as the user last left them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMainWindow, QTabBar, QTabWidget

from modelacc_gui.analyses.workspaces import THRESHOLD_WORKSPACE, Workspace
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.preferences import Preferences
from modelacc_gui.ui.exporting import Exporter
from modelacc_gui.views.panel import Analysis

if TYPE_CHECKING:
    from modelacc_gui.ui.panel_dock import PanelDock

_Area, _Corner = Qt.DockWidgetArea, Qt.Corner
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Arranger:
    def __init__(
        self,
        window: QMainWindow,
        engine: MetricsEngine,
        exporter: Exporter,
        preferences: Preferences,
    ) -> None:
        self._window, self._engine, self._exporter = window, engine, exporter
        self._preferences = preferences
        self.docks: dict[str, PanelDock] = {}
        self.workspace: Workspace | None = None
        self._is_preset = True
        """Whether the docks still stand as preset, and so should follow the window's size."""
        for corner in (_Corner.TopLeftCorner, _Corner.BottomLeftCorner):
            window.setCorner(corner, _Area.LeftDockWidgetArea)
        for corner in (_Corner.TopRightCorner, _Corner.BottomRightCorner):
            window.setCorner(corner, _Area.RightDockWidgetArea)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)

    def _dock(self, analysis: Analysis) -> "PanelDock":
        # Imported here, so that the welcome view need not wait for pyqtgraph.
        from modelacc_gui.ui.docks.threshold import ThresholdDock
        from modelacc_gui.ui.panel_dock import PanelDock

        if analysis.key not in self.docks:
            kind = ThresholdDock if analysis.key == "threshold" else PanelDock
            dock = self.docks[analysis.key] = kind(self._engine, analysis, self._exporter)
            dock.setParent(self._window)
            dock.hide()
            dock.topLevelChanged.connect(self.mark_customised)
            dock.closed.connect(self.mark_customised)
        return self.docks[analysis.key]

    def build_ahead(self) -> None:
        """Make the likeliest docks one at a time: all at once would freeze the window briefly."""
        waiting = [each for each in THRESHOLD_WORKSPACE.analyses if each.key not in self.docks]
        if waiting and self.workspace is None:
            self._dock(waiting[0])
            QTimer.singleShot(20, self._window, self.build_ahead)

    def closed_docks(self) -> list["PanelDock"]:
        docks = map(self._dock, self.workspace.analyses if self.workspace else ())
        return [dock for dock in docks if dock.isHidden()]

    def mark_customised(self) -> None:
        self._is_preset = False

    def _key(self, workspace: Workspace) -> str:
        return "layouts/" + "-".join(analysis.key for analysis in workspace.analyses)

    def remember(self) -> None:
        if self.workspace and not self._is_preset:
            self._preferences.put(self._key(self.workspace), self._window.saveState())

    def show(self, workspace: Workspace | None) -> None:
        self.remember()
        self._place(workspace)

    def reset(self) -> None:
        self._preferences.forget("layouts")
        self._place(self.workspace)

    def _place(self, workspace: Workspace | None) -> None:
        window, self.workspace = self._window, workspace
        for dock in self.docks.values():
            dock.is_placed = False
            dock.watcher.set_active(False)
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        if workspace is None:
            return
        areas = (_Area.LeftDockWidgetArea, _Area.BottomDockWidgetArea, _Area.RightDockWidgetArea)
        for area, stack in zip(
            areas, (workspace.left, workspace.bottom, workspace.right), strict=True
        ):
            docks = [self._dock(analysis) for analysis in stack]
            for dock in docks:
                dock.is_placed = True
                window.addDockWidget(area, dock)
                dock.show()
            if workspace.tabbed and stack is workspace.bottom:
                for dock in docks[1:]:
                    window.tabifyDockWidget(docks[0], dock)
                docks[0].raise_()
                for tabs in window.findChildren(
                    QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly
                ):
                    tabs.setAccessibleName("Docks")
        state = self._preferences.blob(self._key(workspace))
        self._is_preset = state.isEmpty() or not window.restoreState(state)
        for dock in self.docks.values():
            if not dock.is_placed:  # Restoring also brings back the docks of other workspaces.
                window.removeDockWidget(dock)
        self.fit()

    def fit(self) -> None:
        workspace, window = self.workspace, self._window
        if workspace is None or not self._is_preset:
            return
        left, bottom, right = (
            [self._dock(analysis) for analysis in stack]
            for stack in (workspace.left, workspace.bottom, workspace.right)
        )
        width = window.width()
        height = window.height() - 7 * window.fontMetrics().height()
        shares = workspace.shares
        if not bottom and (centre := window.centralWidget()) and centre.isHidden():
            shares = (shares[0] / (shares[0] + shares[2]), 0, shares[2] / (shares[0] + shares[2]))
        widths = dict.fromkeys(left, shares[0] * width) | dict.fromkeys(right, shares[2] * width)
        heights = {dock: height / len(stack) for stack in (left, right) for dock in stack}
        heights |= dict.fromkeys(bottom, shares[1] * height)
        window.resizeDocks(list(widths), list(map(round, widths.values())), _ACROSS)
        window.resizeDocks(list(heights), list(map(round, heights.values())), _DOWN)
        if len(bottom) == 2 and not workspace.tabbed:
            room = (1 - shares[0] - shares[2]) * width
            window.resizeDocks(bottom, [round(share * room) for share in (0.46, 0.54)], _ACROSS)
