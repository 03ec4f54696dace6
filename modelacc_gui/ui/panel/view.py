"""A panel as widgets: its answer first, and then its evidence."""

from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDockWidget, QTabWidget, QVBoxLayout, QWidget

from modelacc_gui.errors import Action
from modelacc_gui.ui.panel.finding_list import FindingList
from modelacc_gui.ui.panel.grid_view import GridView
from modelacc_gui.ui.panel.key_figures import KeyFigures
from modelacc_gui.ui.panel.matrix_view import MatrixView
from modelacc_gui.ui.plots.plot_view import PlotView, line_up
from modelacc_gui.ui.widgets.safe_text import Sentence, caption
from modelacc_gui.views.marks import Plot
from modelacc_gui.views.panel import Grid, Panel

_TABLE_SHARE = 0.36
"""Of the height, the most that tables take when there are plots too."""
_FULL_STRETCH = 3


def _stretch(plot: Plot | None) -> int:
    """A plot of one or two named rows needs less height than its neighbours."""
    if plot is None or plot.is_minor:
        return 1
    if plot.y.flipped and plot.y.ticks:
        return min(_FULL_STRETCH, len(plot.y.ticks))
    return _FULL_STRETCH


class PanelView(QWidget):
    acted = Signal(object, bool)
    """With an `Action`, and whether it is one step of a drag."""
    plot_wanted = Signal(object)
    """With a `PlotView` to copy."""
    grid_wanted = Signal(object)

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self._panel = Panel()
        self._bodies = 0
        self.plots: list[PlotView] = []
        self.grids: list[GridView] = []
        self.footnote = Sentence("muted")
        self._figures = KeyFigures()
        self._findings = FindingList()
        self._matrix = MatrixView()
        self._tabs = QTabWidget(documentMode=True, tabBarAutoHide=True)
        self._tabs.tabBar().setAccessibleName(f"Tables of {title}")
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        for part, stretch in (
            (self._figures, 1),
            (self._findings, 3),
            (self._matrix, 3),
            (self._tabs, 3),
            (self.footnote, 0),
        ):
            self._column.addWidget(part, stretch)
            part.hide()
        self._column.addStretch()
        self._matrix.chosen.connect(self._act)
        self._findings.acted.connect(self._act)

    def _act(self, action: Action) -> None:
        self.acted.emit(action, False)

    def show_panel(self, panel: Panel) -> None:
        self._panel = panel
        self.footnote.say(panel.footnote)
        self._figures.show_figures(panel.figures)
        self._findings.show_findings(panel.findings, panel.passed)
        self._matrix.setVisible(panel.matrix is not None)
        if panel.matrix:
            self._matrix.show_matrix(panel.matrix)
        self._show_plots(panel.plots)
        self._show_grids(panel.grids)

    def _show_plots(self, plots: tuple[Plot, ...]) -> None:
        while len(self.plots) < len(plots):
            view = PlotView(self._title)
            view.changed.connect(self.acted)
            view.copy_wanted.connect(partial(self.plot_wanted.emit, view))
            self.plots.append(view)
            self._column.insertWidget(self._bodies + len(self.plots), view)
        for view, plot in zip_longest(self.plots, plots):
            view.show_plot(plot)
            self._column.setStretchFactor(view, _stretch(plot))
        line_up(self.plots)

    def _show_grids(self, grids: tuple[Grid, ...]) -> None:
        while len(self.grids) < len(grids):
            view = GridView(self._title)
            view.chosen.connect(self._act)
            view.copy_wanted.connect(self.grid_wanted)
            self.grids.append(view)
            self._tabs.addTab(view, "")
        for place, view in enumerate(self.grids):
            grid = grids[place] if place < len(grids) else Grid((), [])
            view.show_grid(grid)
            if self._tabs.tabText(place) != caption(grid.title):
                self._tabs.setTabText(place, caption(grid.title))
                view.setAccessibleName(grid.title or self._title)
            if grids and self._tabs.isTabVisible(place) != (place < len(grids)):
                self._tabs.setTabVisible(place, place < len(grids))
        self._tabs.setVisible(bool(grids))
        self._fit_tables()

    def _fit_tables(self) -> None:
        if not (self._panel.grids and self.grids):
            return
        if not self._panel.plots:
            self._tabs.setMinimumHeight(0)
            self._tabs.setMaximumHeight(self.maximumHeight())
            return
        wanted = max(view.full_height() for view in self.grids)
        if len(self.grids) > 1:
            wanted += self._tabs.tabBar().sizeHint().height()
        self._tabs.setFixedHeight(min(wanted, int(_TABLE_SHARE * self._room())))

    def _room(self) -> int:
        """The dock's height. This widget's own depends on the tables'."""
        dock: QWidget | None = self
        while dock is not None and not isinstance(dock, QDockWidget):
            dock = dock.parentWidget()
        return (dock or self).height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tables()
        line_up(self.plots)

    def add_body(self, widget: QWidget, stretch: int = 3) -> None:
        """A dock's own content, above the rest."""
        self._column.insertWidget(0, widget, stretch)
        self._bodies += 1
