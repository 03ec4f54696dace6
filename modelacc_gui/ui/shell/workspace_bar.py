"""The tabs, the pages of the current one, and beside them the count of findings."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QTabBar, QToolBar, QWidget

from modelacc_gui.analyses.lab.topic import has_only_lab
from modelacc_gui.analyses.lead import is_shown_threshold_unchosen
from modelacc_gui.analyses.overview.checkup import Checkup
from modelacc_gui.analyses.workspaces import (
    are_rows_shown,
    checks_of,
    current_workspace,
    table_on_show,
    tabs_for,
)
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.review.scores.thresholds import is_threshold_unchosen
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.settings import TableSettings, ViewSettings
from modelacc_gui.ui.shell.bars import fix_in_place, stretched
from modelacc_gui.ui.widgets.safe_text import tool_button
from modelacc_gui.views.findings import Severity, showing
from modelacc_gui.views.topic import Workspace
from modelacc_gui.wording import counted

_CALM_MS = 400
"""Checks wait this long after the last change, so that they never run during a drag."""
_COUNTED: tuple[Severity, ...] = ("problem", "caution")


class _Tabs(QTabBar):
    def __init__(self, name: str) -> None:
        super().__init__(drawBase=False, expanding=False)
        self.setObjectName(name)
        self.setAccessibleName(name.title())
        self._tips: dict[str, str] = {}

    def offer(self, tips: dict[str, str], current: int) -> None:
        """Show a tab for each title, with its tooltip."""
        with QSignalBlocker(self):
            if tips != self._tips:
                self._tips = tips
                while self.count():
                    self.removeTab(0)
                for title, tip in tips.items():
                    self.setTabToolTip(self.addTab(title), tip)
            self.setCurrentIndex(current)


class WorkspaceBar(QToolBar):
    def __init__(self, engine: MetricsEngine) -> None:
        super().__init__("Workspaces")
        fix_in_place(self, "workspace_bar")
        self._engine = engine
        self._tabs = _Tabs("workspaces")
        self._tabs.setUsesScrollButtons(False)  # In a narrow window, the pages give way.
        self._pages = _Tabs("pages")
        self._badge = tool_button("", "Show the Overview")
        self._badge.setAccessibleName("Findings")
        self._fold = tool_button("Show rows", flat=True)
        leave = tool_button("← Leave the Lab", flat=True)
        self._for_leaving = self.addWidget(leave)
        self.addWidget(self._tabs)
        self._for_pages = [self.addSeparator(), self.addWidget(self._pages)]
        self.addWidget(stretched(QWidget()))
        self._for_fold = self.addWidget(self._fold)
        self._for_badge = self.addWidget(self._badge)
        for each in (leave, self._fold, self._badge):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._checks = Watcher(engine, partial(checks_of, is_thorough=True), self)
        self._was_unchosen = False
        """At the last count. That is withdrawn at once if it would contradict the lead."""
        self._calm = QTimer(self, singleShot=True)
        self._calm.setInterval(_CALM_MS)
        leave.clicked.connect(lambda: engine.change(ViewSettings.workspace.to(None)))
        self._connect()
        self._hide_counts()

    def _connect(self) -> None:
        engine = self._engine
        self._tabs.currentChanged.connect(self.go_to)
        self._tabs.tabBarClicked.connect(self._go_back)
        self._pages.currentChanged.connect(self._turn_page)
        self._fold.clicked.connect(self.toggle_rows)
        self._badge.clicked.connect(lambda: self.go_to(0))
        self._checks.ready.connect(self._show_counts)
        self._checks.unavailable.connect(self._hide_counts)
        self._calm.timeout.connect(self._check_when_idle)
        engine.opened.connect(self._hide_counts)
        engine.about_to_change.connect(lambda: self._checks.set_active(False))
        engine.changed.connect(self._refresh)

    def _check_when_idle(self) -> None:
        """The figures on show come first, since the checks would compete with them for a core."""
        if any(job.lane == "needed" for job in self._engine.runner.jobs):
            self._calm.start()
        else:
            self._checks.set_active(True)

    def go_to(self, place: int) -> None:
        """Open a tab's first page."""
        tabs = list(tabs_for(self._engine.review).values())
        if 0 <= place < len(tabs):
            self._open(tabs[place][0])

    def _go_back(self, place: int) -> None:
        """A click on the open tab. One on any other changes the current tab, which is followed."""
        if place == self._tabs.currentIndex():
            self.go_to(place)

    def _turn_page(self, place: int) -> None:
        review = self._engine.review
        if current := current_workspace(review):
            self._open(tabs_for(review)[current.tab][place])

    def _open(self, page: Workspace) -> None:
        """Rows that were selected on one page do not unfold on the next."""
        self._engine.change(showing(page.key) | TableSettings.selection.to(None))

    def toggle_rows(self) -> None:
        is_open = self._engine.review.settings.table.selection is not None
        self._engine.change(TableSettings.selection.to(None if is_open else Selection("all")))

    def _hide_counts(self) -> None:
        self._for_badge.setVisible(False)

    def _show_counts(self, found: Checkup) -> None:
        review = self._engine.review
        current = current_workspace(review)
        self._was_unchosen = is_shown_threshold_unchosen(review)
        severities = [each for each in _COUNTED if found.count(each)]
        text = ", ".join(counted(found.count(each), each) for each in severities)
        look: str = "passed"
        if severities:
            look = severities[0]
        elif is_threshold_unchosen(review):
            look = "note"
            text = "Threshold not chosen"
        elif self._was_unchosen:  # It is one class's, of which the Overview says nothing.
            self._hide_counts()
            return
        self._badge.setText(text or "✓ No problem found")
        self._badge.setAccessibleDescription(self._badge.text())
        self._badge.setProperty("look", f"badge-{look}")
        self._badge.style().polish(self._badge)
        self._for_badge.setVisible(current is not None and not current.is_in_lab)

    def _refresh(self) -> None:
        review = self._engine.review
        current = current_workspace(review)
        if review.predictions:
            self._calm.start()
            if self._was_unchosen != is_shown_threshold_unchosen(review):
                self._hide_counts()
        if current is None:
            return
        tabs = tabs_for(review)
        tips = {}
        for place, (tab, pages) in enumerate(tabs.items(), 1):
            tips[tab.title or pages[0].title] = f"{tab.question} (Ctrl+{place})"
        self._tabs.offer(tips, list(tabs).index(current.tab))
        pages = tabs[current.tab]
        self._pages.offer({page.title: "" for page in pages}, pages.index(current))
        for part in self._for_pages:
            part.setVisible(len(pages) > 1)
        is_all_there_is = review.numbers is not None and has_only_lab(review)
        self._for_leaving.setVisible(current.is_in_lab and not is_all_there_is)
        self._for_fold.setVisible(current.rows == "folded" and table_on_show(review) is not None)
        self._fold.setText("Hide rows" if are_rows_shown(review) else "Show rows")
