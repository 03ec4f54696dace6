"""The dock that shows any analysis: its answer, its controls, its evidence and its menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QMouseEvent
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QMenu, QVBoxLayout, QWidget

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace
from modelacc_gui.report.spreadsheets import grid_frame
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.panel.states import Scroller, StateView, on_paper
from modelacc_gui.ui.panel.view import PanelView
from modelacc_gui.ui.plots.plot_view import PlotView
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.controls import ControlBar
from modelacc_gui.ui.widgets.safe_text import Elided, Sentence, caption, tool_button
from modelacc_gui.views.marks import Plot
from modelacc_gui.views.panel import Analysis, Choice, Control, Grid, Panel, Slider, Ticks


def _is_inline(control: Control) -> bool:
    """Ticks are in the dock's menu, and a picker with one option is no choice."""
    if isinstance(control, Choice):
        return len(control.options) > 1
    return not isinstance(control, Ticks)


class _TitleBar(QWidget):
    double_clicked = Signal()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()


class PanelDock(QDockWidget):
    closed = Signal()
    fill_wanted = Signal()

    def __init__(self, engine: MetricsEngine, analysis: Analysis, exporter: Exporter) -> None:
        super().__init__(analysis.title)
        self.setObjectName(f"{analysis.key}_dock")
        self.setAccessibleName(analysis.title)
        self.engine = engine
        self.analysis = analysis
        self._exporter = exporter
        self.panel: Panel | None = None
        self.is_placed = False
        """Whether it belongs to the workspace on show. Qt may briefly show one that is leaving."""
        self._declared: list[Control] = []
        self._shows_rare = False
        self._answer = Sentence("headline" if analysis.key == "headline" else "answer")
        self._detail = Sentence("muted")
        self._controls = ControlBar(engine)
        self.view = PanelView(analysis.title)
        self.plots = self.view.plots
        self.grids = self.view.grids
        self.state = StateView(self.view)
        self.menu = QMenu(self)
        self.watcher = Watcher(engine, self.compute, self)
        self._arrange()
        self._add_title_bar()
        self._connect()

    def _arrange(self) -> None:
        page = QWidget()
        self.column = QVBoxLayout(page)
        self.column.setContentsMargins(10, 0, 10, 6)
        self.column.setSpacing(4)
        for part in (self._answer, self._detail, self._controls):
            self.column.addWidget(part)
        self.column.addWidget(self.state, 1)
        self.setWidget(Scroller(page))

    def add_head(self, widget: QWidget) -> None:
        """Controls of the dock's own, which stay under the pointer whatever the words below do."""
        self.column.insertWidget(1, widget)

    def _add_title_bar(self) -> None:
        bar = on_paper(_TitleBar())
        bar.double_clicked.connect(self.fill_wanted)
        more = tool_button("…", "Copy, save and more", flat=True)
        more.setAccessibleName(f"Menu of {self.analysis.title}")
        more.clicked.connect(lambda: self._pop_up(more.mapTo(self, more.rect().bottomLeft())))
        title = Elided(self.analysis.title, "dock-title")
        title.setToolTip("Double-click to fill the window.")
        row = QHBoxLayout(bar)
        row.setContentsMargins(10, 1, 2, 0)
        row.addWidget(title, 1)
        row.addWidget(more)
        self.setTitleBarWidget(bar)

    def _connect(self) -> None:
        self.view.acted.connect(self.engine.act)
        self.view.plot_wanted.connect(partial(self._export_plot, self._exporter.copy_plot))
        self.view.grid_wanted.connect(self._copy_grid)
        self.state.acted.connect(self.engine.act)
        self.state.follow(self.watcher)
        self.watcher.ready.connect(self._show)
        self.watcher.unavailable.connect(self._clear)
        self.engine.opened.connect(self._forget)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._pop_up)
        self.topLevelChanged.connect(self._frame)
        # A dock behind another tab still says that it is visible, but it does emit this.
        self.visibilityChanged.connect(self._follow_visibility)

    def _frame(self, is_floating: bool) -> None:
        """Outline a floating dock, to which the system gives no frame when its title bar is our
        own.
        """
        self.setStyleSheet("QDockWidget { background: palette(mid); }" if is_floating else "")

    def compute(self, ask: Asker, review: Review) -> Panel:
        """Controls are shown first: they may be the way out of an unavailable analysis."""
        try:
            self._show_controls(self.analysis.controls(ask, review))
        except InputError:
            self._show_controls([])
            raise
        return self.analysis.show(ask, review)

    def _show_controls(self, controls: list[Control]) -> None:
        self._declared = controls
        inline = [each for each in controls if _is_inline(each)]
        is_plain = theme.is_presenting() and not self._shows_rare
        if is_plain:
            inline = [each for each in inline if isinstance(each, Slider)]
        self._controls.show_controls(
            [each for each in inline if self._shows_rare or not each.is_rare]
        )

    def _follow_visibility(self, is_visible: bool) -> None:
        self.watcher.set_active(is_visible and self.is_placed)

    def _forget(self) -> None:
        """Let go of the old figures and controls, and so of the data that they hold on to."""
        self._show_controls([])
        self._clear()

    def _clear(self) -> None:
        self._show(Panel())
        self.panel = None

    def _show(self, panel: Panel) -> None:
        self.panel = panel
        self._answer.say(panel.answer)
        if theme.is_presenting():
            panel = replace(panel, detail="", footnote="")
        self._detail.say(panel.detail)
        self.view.show_panel(panel)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def _toggle_floating(self) -> None:
        self.setFloating(not self.isFloating())
        window = self.parentWidget()
        if self.isFloating() and window is not None:
            self.resize(self.size().expandedTo(QSize(560, 440)))
            self.move(window.geometry().center() - self.rect().center())

    def _toggle_rare(self, is_shown: bool) -> None:
        self._shows_rare = is_shown
        self._show_controls(self._declared)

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

    def _add_ticks(self, control: Ticks) -> None:
        menu = self.menu.addMenu(control.label)
        for option, text in control.options:
            kept = tuple(
                each for each, _ in control.options if (each in control.value) != (each == option)
            )
            action = menu.addAction(caption(text), partial(self.engine.act, control.change(kept)))
            action.setCheckable(True)
            action.setChecked(option in control.value)

    def _add_exports(self, panel: Panel) -> None:
        menu = self.menu
        for place, view in enumerate(self.plots[: len(panel.plots)], 1):
            which = f"Plot {place}" if len(panel.plots) > 1 else "Plot"
            menu.addAction(
                f"Copy {which}", partial(self._export_plot, self._exporter.copy_plot, view)
            )
            menu.addAction(
                f"Save {which} As…", partial(self._export_plot, self._exporter.save_plot, view)
            )
            menu.addAction("Reset Zoom", view.reset_zoom).setVisible(view.is_zoomed)
        for grid in filter(None, (*panel.grids, panel.behind)):
            which = caption(grid.title or "Table")
            menu.addAction(f"Copy {which}", partial(self._copy_grid, grid))
            menu.addAction(f"Save {which} As…", partial(self._save_grid, grid))
        if self.analysis.key.startswith("lab"):
            menu.addAction("Export the Lab's Runs…", self._exporter.save_lab_runs)

    def add_menu_entries(self) -> None:
        """Add a dock's own commands to the top of its menu."""

    def _fill_menu(self) -> None:
        menu = self.menu
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.setParent(None)
        self.add_menu_entries()
        for control in self._declared:
            if isinstance(control, Ticks):
                self._add_ticks(control)
        if any(control.is_rare or theme.is_presenting() for control in self._declared):
            more = menu.addAction("More Controls")
            more.setCheckable(True)
            more.setChecked(self._shows_rare)
            more.toggled.connect(self._toggle_rare)
        menu.addSeparator()
        self._add_exports(self.panel or Panel())
        menu.addSeparator()
        menu.addAction("Fill the Window, or Go Back", self.fill_wanted.emit)
        menu.addAction("Dock" if self.isFloating() else "Float", self._toggle_floating)
        menu.addAction("Close", self.close)
