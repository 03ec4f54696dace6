"""Placing the docks of the current workspace, as preset or as the user last left them."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMainWindow, QTabWidget

from modelacc_gui.analyses.threshold.topic import THRESHOLD_WORKSPACE
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.preferences import Preferences
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.views.panel import Analysis
from modelacc_gui.views.topic import Stack, Workspace

if TYPE_CHECKING:
    from modelacc_gui.ui.panel.dock import PanelDock

_Area = Qt.DockWidgetArea
_Corner = Qt.Corner
_ACROSS = Qt.Orientation.Horizontal
_DOWN = Qt.Orientation.Vertical
_LINES_OF_BARS = 7
_TOP_PAIR = (0.6, 0.4)
_BOTTOM_PAIR = (0.46, 0.54)
_BESIDE_UNFOLDED_ROWS = 0.25


class Arranger:
    def __init__(
        self,
        window: QMainWindow,
        engine: MetricsEngine,
        exporter: Exporter,
        preferences: Preferences,
    ) -> None:
        self._window = window
        self._engine = engine
        self._exporter = exporter
        self._preferences = preferences
        self.docks: dict[str, PanelDock] = {}
        self.workspace: Workspace | None = None
        self._filled: PanelDock | None = None
        window.setDockNestingEnabled(True)
        self._is_preset = True
        """Whether the docks still stand as preset, and so should follow the window's size."""
        for corner in (_Corner.TopLeftCorner, _Corner.BottomLeftCorner):
            window.setCorner(corner, _Area.LeftDockWidgetArea)
        for corner in (_Corner.TopRightCorner, _Corner.BottomRightCorner):
            window.setCorner(corner, _Area.RightDockWidgetArea)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)

    def _dock(self, analysis: Analysis) -> "PanelDock":
        # Imported here, so that the welcome view need not wait for pyqtgraph.
        from modelacc_gui.ui.docks.inspector import InspectorDock
        from modelacc_gui.ui.docks.threshold import ThresholdDock
        from modelacc_gui.ui.panel.dock import PanelDock
        from modelacc_gui.ui.pictures.gallery import GalleryDock

        if analysis.key not in self.docks:
            special: dict[str, type[PanelDock]] = {
                "threshold": ThresholdDock,
                "inspector": InspectorDock,
                "gallery": GalleryDock,
            }
            kind = special.get(analysis.key, PanelDock)
            dock = self.docks[analysis.key] = kind(self._engine, analysis, self._exporter)
            dock.setParent(self._window)
            dock.hide()
            dock.topLevelChanged.connect(self.mark_customised)
            dock.closed.connect(self.mark_customised)
            dock.fill_wanted.connect(partial(self.toggle_fill, dock))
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
        if self.workspace and not self._is_preset and self._filled is None:
            self._preferences.put(self._key(self.workspace), self._window.saveState())

    def show(self, workspace: Workspace | None) -> None:
        self.remember()
        self._place(workspace)

    def reset(self) -> None:
        self._preferences.forget("layouts")
        self._place(self.workspace)

    @property
    def is_filled(self) -> bool:
        return self._filled is not None

    def toggle_fill(self, dock: "PanelDock | None" = None) -> None:
        """Let one dock fill the window, or put them all back."""
        if self._filled is not None or dock is None:
            self._place(self.workspace)
            self._engine.changed.emit()
            return
        self.remember()
        self._filled = dock
        dock.setFloating(False)
        for other in self.docks.values():
            if other is not dock:
                self._window.removeDockWidget(other)
        self._engine.changed.emit()

    def _stack(self, analyses: Stack) -> list["PanelDock"]:
        return [self._dock(analysis) for analysis in analyses]

    def _add(self, area: Qt.DockWidgetArea, analyses: Stack) -> list["PanelDock"]:
        docks = self._stack(analyses)
        for dock in docks:
            dock.is_placed = True
            self._window.addDockWidget(area, dock)
            dock.show()
        return docks

    def _add_top(self, rows: tuple[Stack, ...]) -> None:
        firsts = self._add(_Area.TopDockWidgetArea, tuple(row[0] for row in rows))
        for above, below in pairwise(firsts):
            self._window.splitDockWidget(above, below, _DOWN)
        for first, row in zip(firsts, rows, strict=True):
            for dock in self._add(_Area.TopDockWidgetArea, row[1:]):
                self._window.splitDockWidget(first, dock, _ACROSS)

    def _place(self, workspace: Workspace | None) -> None:
        window = self._window
        self.workspace = workspace
        self._filled = None
        for dock in self.docks.values():
            dock.is_placed = False
            dock.watcher.set_active(False)
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        if workspace is None:
            return
        self._add_top(workspace.top)
        self._add(_Area.LeftDockWidgetArea, workspace.left)
        self._add(_Area.BottomDockWidgetArea, workspace.bottom)
        self._add(_Area.RightDockWidgetArea, workspace.right)
        state = self._preferences.blob(self._key(workspace))
        self._is_preset = state.isEmpty() or not window.restoreState(state)
        for dock in self.docks.values():
            if not dock.is_placed:  # Restoring also brings back the docks of other workspaces.
                window.removeDockWidget(dock)
        self.fit()

    def _resize(self, sizes: dict["PanelDock", float], orientation: Qt.Orientation) -> None:
        self._window.resizeDocks(list(sizes), list(map(round, sizes.values())), orientation)

    def fit(self) -> None:
        workspace = self.workspace
        if workspace is None or not self._is_preset or self._filled is not None:
            return
        width = self._window.width()
        height = self._window.height() - _LINES_OF_BARS * self._window.fontMetrics().height()
        left = self._stack(workspace.left)
        bottom = self._stack(workspace.bottom)
        right = self._stack(workspace.right)
        left_share, right_share = self._side_shares(workspace)
        widths = dict.fromkeys(left, left_share * width)
        widths |= dict.fromkeys(right, right_share * width)
        heights = {dock: height / len(stack) for stack in (left, right) for dock in stack}
        heights |= dict.fromkeys(bottom, workspace.bottom_share * height)
        for row, share in zip(workspace.top, self._top_shares(workspace), strict=True):
            heights[self._dock(row[0])] = share * height
            if len(row) == 2:
                widths |= _shared_out(self._stack(row), _TOP_PAIR, width)
        self._resize(widths, _ACROSS)
        self._resize(heights, _DOWN)
        if len(bottom) == 2:
            middle = (1 - left_share - right_share) * width
            self._resize(_shared_out(bottom, _BOTTOM_PAIR, middle), _ACROSS)

    @property
    def _are_rows_hidden(self) -> bool:
        centre = self._window.centralWidget()
        return centre is None or centre.isHidden()

    def _top_shares(self, workspace: Workspace) -> tuple[float, ...]:
        """The last row of docks takes the room that the table leaves."""
        if not workspace.top or not self._are_rows_hidden:
            return workspace.top_shares
        upper = workspace.top_shares[:-1]
        return (*upper, 1 - sum(upper))

    def _side_shares(self, workspace: Workspace) -> tuple[float, float]:
        if self._are_rows_hidden:
            return 1 - workspace.right_share, workspace.right_share
        if workspace.rows == "folded":
            return workspace.left_share, min(workspace.right_share, _BESIDE_UNFOLDED_ROWS)
        return workspace.left_share, workspace.right_share


def _shared_out(
    docks: Sequence["PanelDock"], shares: Sequence[float], room: float
) -> dict["PanelDock", float]:
    return {dock: share * room for dock, share in zip(docks, shares, strict=True)}
