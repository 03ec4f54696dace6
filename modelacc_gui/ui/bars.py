"""The strips above the docks: what is being judged, the workspaces, and notices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QTabBar, QToolBar, QToolButton, QWidget

from modelacc_gui.analyses.workspaces import current_workspace, workspaces_for
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.review.filtering import describe
from modelacc_gui.review.settings import ViewSettings
from modelacc_gui.tasks.scoring import is_one_class
from modelacc_gui.ui.controls import Picker
from modelacc_gui.ui.safe_text import Elided, Label, caption, tool_button, tooltip
from modelacc_gui.views.panel import as_options
from modelacc_gui.wording import shorten


def _fixed(bar: QToolBar, name: str) -> None:
    bar.setObjectName(name)
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)


def _stretch(widget: QWidget) -> QWidget:
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return widget


class ReviewBar(QToolBar):
    def __init__(
        self, engine: MetricsEngine, actions: dict[str, QAction], bookmarks: QMenu
    ) -> None:
        super().__init__("Review")
        _fixed(self, "review_bar")
        self._engine = engine
        self._model, self._positive = Picker("Model"), Picker("Positive class")
        self._filter = QToolButton()
        self._filter.setProperty("look", "chip")
        self._filter.setAccessibleName("Clear the filter")
        self.addAction(actions["open"])
        self.addSeparator()
        self._for_models = [self.addWidget(Label("Model", "muted")), self.addWidget(self._model)]
        self._for_classes = [
            self.addWidget(Label("Positive class", "muted")),
            self.addWidget(self._positive),
        ]
        self.addSeparator()
        self.addAction(actions["filter"])
        self._for_filter = self.addWidget(self._filter)
        self.addWidget(_stretch(QWidget()))
        self.addAction(actions["columns"])
        marks = tool_button("Bookmarks ", flat=True)
        marks.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        marks.setMenu(bookmarks)
        self.addWidget(marks)
        self.addActions([actions["save"], actions["report"]])
        for button in self.findChildren(QToolButton):
            if button.text():
                button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._model.picked.connect(lambda name: engine.change(ViewSettings.model.to(name)))
        self._positive.picked.connect(self._choose_class)
        self._filter.clicked.connect(actions["clear_filter"].trigger)
        engine.changed.connect(self._refresh)
        self._refresh()

    def _choose_class(self, name: str) -> None:
        change = ViewSettings.positive.to(name)
        if not is_one_class(self._engine.review):
            change |= ViewSettings.workspace.to("threshold")
        self._engine.change(change)

    def _refresh(self) -> None:
        review = self._engine.review
        data, where = review.predictions, describe(review.settings.scope.filters)
        for action in self._for_models:
            action.setVisible(data is not None)
        for action in self._for_classes:
            action.setVisible(bool(data and data.classes))
        self._for_filter.setVisible(bool(where))
        self._filter.setText(caption(f"Only {shorten(where, 48)}  ✕"))
        self._filter.setToolTip(tooltip(f"Every figure is for {where}. Click to clear."))
        if data:
            self._model.offer(as_options(data.names), review.model)
            self._positive.offer(as_options(data.classes), data.classes and review.positive)


class WorkspaceBar(QToolBar):
    def __init__(self, engine: MetricsEngine) -> None:
        super().__init__("Workspaces")
        _fixed(self, "workspace_bar")
        self._engine = engine
        self._keys: list[str] = []
        self._tabs = QTabBar(drawBase=False, expanding=False)
        self._tabs.setObjectName("workspaces")
        self._tabs.setAccessibleName("Workspaces")
        self._tabs.currentChanged.connect(self.go_to)
        self.addWidget(_stretch(self._tabs))
        engine.changed.connect(self._refresh)

    def go_to(self, place: int) -> None:
        offered = workspaces_for(self._engine.review)
        if 0 <= place < len(offered):
            self._engine.change(ViewSettings.workspace.to(offered[place].key))

    def _refresh(self) -> None:
        offered, current = (
            workspaces_for(self._engine.review),
            current_workspace(self._engine.review),
        )
        with QSignalBlocker(self._tabs):
            if (keys := [workspace.key for workspace in offered]) != self._keys:
                self._keys = keys
                while self._tabs.count():
                    self._tabs.removeTab(0)
                for place, workspace in enumerate(offered):
                    self._tabs.setTabToolTip(
                        self._tabs.addTab(workspace.title), f"Ctrl+{place + 1}"
                    )
            self._tabs.setCurrentIndex(keys.index(current.key) if current else 0)


class NoticeBar(QToolBar):
    """News that needs no answer now, with what can be done about it."""

    def __init__(self) -> None:
        super().__init__("Notice")
        _fixed(self, "notice_bar")
        self._text = Elided()
        self.addWidget(_stretch(self._text))
        self._offers: list[QAction] = []
        self._topic = ""
        self.is_wanted = False
        self.hide()

    def withdraw(self, topic: str) -> None:
        if topic == self._topic:
            self.dismiss()

    def post(
        self, text: str, choices: dict[str, Callable[[], object]] | None = None, topic: str = ""
    ) -> None:
        self._topic = topic
        self._text.say(text)
        for action in self._offers:
            self.removeAction(action)
            action.deleteLater()
        offers = (choices or {}) | {"Dismiss": lambda: None}
        self._offers = [
            self.addAction(label, partial(self._answer, act)) for label, act in offers.items()
        ]
        for action in self._offers:
            self.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.is_wanted = True
        self.show()

    def dismiss(self) -> None:
        self.is_wanted = False
        self.hide()

    def _answer(self, act: Callable[[], object]) -> None:
        self.dismiss()
        act()
