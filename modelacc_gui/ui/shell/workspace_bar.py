"""The workspaces' tabs, and beside them the count of findings."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabBar, QToolBar, QToolButton

from modelacc_gui.analyses.merit import best_first
from modelacc_gui.analyses.overview.checkup import Checkup
from modelacc_gui.analyses.workspaces import checks_of, current_workspace, workspaces_for
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.ui.shell.bars import fix_in_place, stretched
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import tool_button
from modelacc_gui.views.findings import Severity, showing
from modelacc_gui.wording import counted

_CALM_MS = 400
"""Checks wait this long after the last change, so that they never run during a drag."""
_COUNTED: tuple[Severity, ...] = ("problem", "caution")


class WorkspaceBar(QToolBar):
    def __init__(self, engine: MetricsEngine) -> None:
        super().__init__("Workspaces")
        fix_in_place(self, "workspace_bar")
        self._engine = engine
        self._titles: list[str] = []
        self._tabs = QTabBar(drawBase=False, expanding=False)
        self._tabs.setObjectName("workspaces")
        self._tabs.setAccessibleName("Workspaces")
        self._tabs.currentChanged.connect(self.go_to)
        self.addWidget(stretched(self._tabs))
        self._badges = {look: self._add_badge(look) for look in (*_COUNTED, "passed")}
        self._checks = Watcher(engine, partial(checks_of, is_thorough=True), self)
        self._checks.ready.connect(self._show_counts)
        self._checks.unavailable.connect(self._hide_counts)
        self._leader = Watcher(engine, best_first, self)
        self._leader.ready.connect(self._lead_with, Qt.ConnectionType.QueuedConnection)
        self._calm = QTimer(self, singleShot=True)
        self._calm.setInterval(_CALM_MS)
        self._calm.timeout.connect(lambda: self._checks.set_active(True))
        engine.opened.connect(self._hide_counts)
        engine.about_to_change.connect(self._pause)
        engine.changed.connect(self._refresh)

    def _add_badge(self, look: str) -> tuple[QToolButton, QAction]:
        badge = tool_button("", "Show the Overview")
        badge.setProperty("look", f"badge-{look}")
        badge.clicked.connect(lambda: self._engine.change(showing("overview")))
        action = self.addWidget(badge)
        action.setVisible(False)
        return badge, action

    def go_to(self, place: int) -> None:
        offered = workspaces_for(self._engine.review)
        if 0 <= place < len(offered):
            self._engine.change(showing(offered[place].key))

    def _pause(self) -> None:
        self._checks.set_active(False)

    def _hide_counts(self) -> None:
        for _, action in self._badges.values():
            action.setVisible(False)

    def _show_counts(self, found: Checkup) -> None:
        texts: dict[str, str] = {
            each: counted(found.count(each), each) for each in _COUNTED if found.count(each)
        }
        for look, (badge, action) in self._badges.items():
            badge.setText(texts.get(look, "✓ No problem found"))
            action.setVisible(look in texts or (look == "passed" and not texts))

    def _lead_with(self, order: tuple[str, ...]) -> None:
        """The Overview is about the best model, until the user picks one."""
        review = self._engine.review
        if (
            review.predictions
            and review.settings.view.model is None
            and order[0] in review.data.names[1:]
        ):
            self._engine.edit(review.changed(ViewSettings.model.to(order[0])), remember=False)

    def _refresh(self) -> None:
        review = self._engine.review
        offered = workspaces_for(review)
        current = current_workspace(review)
        if review.predictions:
            self._calm.start()
        self._leader.set_active(
            current is not None and current.key == "overview" and review.settings.view.model is None
        )
        with QSignalBlocker(self._tabs):
            self._set_titles([workspace.title for workspace in offered])
            self._tabs.setCurrentIndex(offered.index(current) if current else 0)
            for place, workspace in enumerate(offered):
                shade = theme.color("ink") if workspace.is_ready else theme.color("muted", 0.6)
                if workspace == current:
                    shade = theme.color("accent")
                if shade != self._tabs.tabTextColor(place):
                    self._tabs.setTabTextColor(place, shade)

    def _set_titles(self, titles: list[str]) -> None:
        if titles == self._titles:
            return
        self._titles = titles
        while self._tabs.count():
            self._tabs.removeTab(0)
        for place, title in enumerate(titles, 1):
            self._tabs.setTabToolTip(
                self._tabs.addTab(title), f"Ctrl+{place}" if place < 10 else ""
            )
