"""The dock that shows any analysis: its controls, its finding, its plots and its tables."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QHBoxLayout,
    QMenu,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.errors import Action, InputError
from modelacc_gui.report.spreadsheets import grid_frame
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.ui.controls import ControlBar
from modelacc_gui.ui.exporting import Exporter
from modelacc_gui.ui.grid_view import GridView
from modelacc_gui.ui.matrix_view import MatrixView
from modelacc_gui.ui.plots.plot_view import PlotView
from modelacc_gui.ui.safe_text import Elided, Sentence, caption, tool_button
from modelacc_gui.ui.states import Scroller, StateView, on_paper
from modelacc_gui.views.marks import Plot
from modelacc_gui.views.panel import Analysis, Grid, Panel

_TABLE_SHARE = 0.36
"""Of a dock's height, the most that tables take when there are plots too."""


class PanelDock(QDockWidget):
    closed = Signal()

    def __init__(self, engine: MetricsEngine, analysis: Analysis, exporter: Exporter) -> None:
        super().__init__(analysis.title)
        self.setObjectName(f"{analysis.key}_dock")
        self.setAccessibleName(analysis.title)
        self.engine, self.analysis, self._exporter = engine, analysis, exporter
        self.panel: Panel | None = None
        self.is_placed = False
        """Whether it belongs to the workspace on show. Qt may briefly show one that is leaving."""
        self.plots: list[PlotView] = []
        self.grids: list[GridView] = []
        self._controls, self._finding, self._footnote = (
            ControlBar(engine),
            Sentence(),
            Sentence("muted"),
        )
        self._matrix, self._tabs = MatrixView(), QTabWidget(documentMode=True, tabBarAutoHide=True)
        self._tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._matrix.chosen.connect(self._change)
        self._tabs.tabBar().setAccessibleName(f"Tables of {analysis.title}")
        self._build()
        self.watcher = Watcher(engine, self.compute, self)
        self.watcher.ready.connect(self._show)
        self.state.follow(self.watcher)
        self.watcher.unavailable.connect(self._clear)
        engine.opened.connect(self._forget)
        # A dock behind another tab still says that it is visible, but it does emit this.
        self.visibilityChanged.connect(self._follow_visibility)

    def _build(self) -> None:
        content = QWidget()
        self._parts = QVBoxLayout(content)
        self._parts.setContentsMargins(0, 0, 0, 0)
        self._parts.setSpacing(4)
        for part, stretch in (
            (self._finding, 0),
            (self._matrix, 3),
            (self._tabs, 3),
            (self._footnote, 0),
        ):
            self._parts.addWidget(part, stretch)
            part.hide()
        self.state = StateView(content)
        page = QWidget()
        self.column = QVBoxLayout(page)
        self.column.setContentsMargins(8, 2, 8, 5)
        self.column.setSpacing(5)
        self.column.addWidget(self._controls)
        self.column.addWidget(self.state, 1)
        self.setWidget(Scroller(page))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._pop_up)
        bar, more = on_paper(QWidget()), tool_button("…", "Copy, save and more", flat=True)
        more.setAccessibleName(f"Copy or save {self.analysis.title}")
        more.clicked.connect(lambda: self._pop_up(more.mapTo(self, more.rect().bottomLeft())))
        row = QHBoxLayout(bar)
        row.setContentsMargins(8, 1, 2, 0)
        row.addWidget(Elided(self.analysis.title, "title"), 1)
        row.addWidget(more)
        self.setTitleBarWidget(bar)
        self.topLevelChanged.connect(self._frame)

    def _frame(self, is_floating: bool) -> None:
        """With a title bar of our own, a floating dock gets no frame from the system."""
        self.setStyleSheet("QDockWidget { background: palette(mid); }" * is_floating)

    def compute(self, ask: Asker, review: Review) -> Panel:
        """Controls are shown first: they may be the way out of an unavailable analysis."""
        try:
            self._controls.show_controls(self.analysis.controls(ask, review))
        except InputError:
            self._controls.show_controls([])
            raise
        return self.analysis.show(ask, review)

    def _follow_visibility(self, is_visible: bool) -> None:
        self.watcher.set_active(is_visible and self.is_placed)

    def _change(self, action: Action, continuous: bool = False) -> None:
        self.engine.act(action, continuous)

    def _forget(self) -> None:
        """Let go of the old figures and controls, and so of the data that they hold on to."""
        self._controls.show_controls([])
        self._clear()

    def _clear(self) -> None:
        self._show(Panel())
        self.panel = None

    def _show(self, panel: Panel) -> None:
        self.panel = panel
        self._finding.say(panel.answer)
        self._footnote.say(panel.footnote)
        self._matrix.setVisible(panel.matrix is not None)
        if panel.matrix:
            self._matrix.show_matrix(panel.matrix)
        while len(self.plots) < len(panel.plots):
            self.plots.append(view := PlotView(self.analysis.title))
            view.changed.connect(self._change)
            view.copy_wanted.connect(partial(self._export_plot, self._exporter.copy_plot, view))
            self._parts.insertWidget(len(self.plots), view, 3)
        for view, plot in zip_longest(self.plots, panel.plots):
            view.show_plot(plot)
        self._show_grids(panel.grids)

    def _show_grids(self, grids: tuple[Grid, ...]) -> None:
        while len(self.grids) < len(grids):
            self.grids.append(view := GridView(grids[len(self.grids)].title or self.analysis.title))
            view.chosen.connect(self._change)
            view.copy_wanted.connect(lambda view=view: self._copy_grid(view.grid))
            self._tabs.addTab(view, caption(view.accessibleName()))
        for view, grid in zip(self.grids, grids, strict=False):
            view.show_grid(grid)
        self._tabs.setVisible(bool(grids))
        self._fit_tables()

    def _fit_tables(self) -> None:
        if self.panel and self.panel.grids and self.panel.plots:
            tabs = self._tabs.tabBar().sizeHint().height() * (len(self.grids) > 1)
            wanted = tabs + max(view.full_height() for view in self.grids)
            self._tabs.setFixedHeight(min(wanted, int(_TABLE_SHARE * self.height())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_tables()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def _toggle_floating(self) -> None:
        self.setFloating(not self.isFloating())
        if self.isFloating():
            self.resize(self.size().expandedTo(QSize(560, 440)))
            self.move(self.parentWidget().geometry().center() - self.rect().center())  # type: ignore[union-attr]

    def _pop_up(self, at: QPoint) -> None:
        self.menu.popup(self.mapToGlobal(at))

    def _export_plot(self, export: Callable[[Plot, str], None], view: PlotView) -> None:
        if plot := view.as_shown():
            export(plot, self.analysis.title)

    def _copy_grid(self, grid: Grid) -> None:
        self._exporter.copy_table(lambda _: [grid_frame(grid)], len(grid.rows))

    def _save_grid(self, grid: Grid) -> None:
        self._exporter.save_table(
            lambda _: [grid_frame(grid)], len(grid.rows), grid.title or self.analysis.title
        )

    def _fill_menu(self) -> None:
        menu, panel = self.menu, self.panel or Panel()
        menu.clear()
        for number, view in enumerate(self.plots[: len(panel.plots)], 1):
            which = f"Plot {number}" if len(panel.plots) > 1 else "Plot"
            menu.addAction(
                f"Copy {which}", partial(self._export_plot, self._exporter.copy_plot, view)
            )
            menu.addAction(
                f"Save {which} As…", partial(self._export_plot, self._exporter.save_plot, view)
            )
            menu.addAction("Reset Zoom", view.reset_zoom).setVisible(view.is_zoomed)
        for grid in (*panel.grids, *([panel.behind] if panel.behind else [])):
            which = caption(grid.title or "Table")
            menu.addAction(f"Copy {which}", partial(self._copy_grid, grid))
            menu.addAction(f"Save {which} As…", partial(self._save_grid, grid))
        if self.analysis.key.startswith("lab"):
            menu.addAction("Export the Lab's Runs…", self._exporter.save_lab_runs)
        menu.addSeparator()
        menu.addAction(
            "Dock" if self.isFloating() else "Float",
            self._toggle_floating,
        )
        menu.addAction("Close", self.close)
