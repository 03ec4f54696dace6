"""The strips above the docks: what is being judged, how well it does, and notices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from modelacc_gui.analyses.workspaces import current_workspace, table_on_show
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import describe
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import RepairSettings, ScopeSettings, ViewSettings
from modelacc_gui.tasks.scoring import is_one_class
from modelacc_gui.ui.widgets.controls import Picker, labelled
from modelacc_gui.ui.widgets.safe_text import Elided, caption, tool_button, tooltip
from modelacc_gui.views.panel import as_options
from modelacc_gui.wording import shorten

_MOST_CHIPS = 4
_NAME_IN_DIGITS = 26
Choices = dict[str, Callable[[], object]]


def fix_in_place(bar: QToolBar, name: str) -> None:
    bar.setObjectName(name)
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)


def stretched(widget: QWidget) -> QWidget:
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return widget


class ReviewBar(QToolBar):
    def __init__(
        self, engine: MetricsEngine, actions: dict[str, QAction], bookmarks: QMenu
    ) -> None:
        super().__init__("Review")
        fix_in_place(self, "review_bar")
        self._engine = engine
        self._model = Picker("Model")
        self._positive = Picker("Positive class")
        self._rows = Picker("Judged rows")
        self.name = Elided(look="title")
        self.name.setMaximumWidth(_NAME_IN_DIGITS * self.fontMetrics().horizontalAdvance("0"))
        self.addWidget(self.name)
        self.addSeparator()
        self._for_model = self.addWidget(labelled("Model", self._model))
        self._for_classes = self.addWidget(labelled("Positive class", self._positive))
        self._for_rows = self.addWidget(labelled("Judged rows", self._rows))
        self._for_filter = self._add_button(actions["filter"])
        self._chips = [self._add_chip(place) for place in range(_MOST_CHIPS)]
        self._for_corrections = self._add_corrections_chip()
        self.addWidget(stretched(QWidget()))
        self._for_columns = self._add_button(actions["columns"])
        marks = tool_button("Bookmarks ", flat=True)
        marks.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        marks.setMenu(bookmarks)
        self._for_marks = self.addWidget(marks)
        self.addActions([actions["save"], actions["report"]])
        self.widgetForAction(actions["report"]).setProperty("look", "primary")
        for each in self.findChildren(QToolButton):
            if each.text():
                each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._model.picked.connect(lambda name: engine.change(ViewSettings.model.to(name)))
        self._positive.picked.connect(lambda name: engine.change(ViewSettings.positive.to(name)))
        self._rows.picked.connect(lambda parts: engine.change(ScopeSettings.judge_on.to(parts)))
        engine.changed.connect(self._refresh)
        self._refresh()

    def _add_button(self, action: QAction) -> QAction:
        """Add a button that can be hidden while its menu entry stays."""
        button = tool_button("", flat=True)
        button.setDefaultAction(action)
        return self.addWidget(button)

    def _add_chip(self, place: int) -> tuple[QToolButton, QAction]:
        chip = QToolButton()
        chip.setProperty("look", "chip")
        chip.setAccessibleName("Clear the filter")
        chip.clicked.connect(partial(self._drop_filter, place))
        return chip, self.addWidget(chip)

    def _add_corrections_chip(self) -> QAction:
        chip = tool_button("Corrected labels  ✕")
        chip.setProperty("look", "chip")
        chip.setAccessibleName("Stop using my corrections")
        chip.setToolTip("Every figure uses your corrected labels. Click for the file's own.")
        chip.clicked.connect(lambda: self._engine.change(RepairSettings.uses_corrections.to(False)))
        return self.addWidget(chip)

    def _filters_by_chip(self) -> list[tuple[Condition, ...]]:
        """One each, but the last chip takes all that remain."""
        filters = self._engine.review.settings.scope.filters
        last = _MOST_CHIPS - 1
        return [*(filters[place : place + 1] for place in range(last)), filters[last:]]

    def _drop_filter(self, place: int, *_: object) -> None:
        dropped = self._filters_by_chip()[place]
        filters = self._engine.review.settings.scope.filters
        self._engine.change(
            ScopeSettings.filters.to(tuple(each for each in filters if each not in dropped))
        )

    def _offer_rows(self, review: Review) -> None:
        if split := review.data.split:
            choices = [*((value,) for value in split.in_order), review.judged_parts, split.in_order]
            options = {parts: split.title(parts) for parts in choices}
            self._rows.offer(list(options.items()), review.judged_parts)

    def _refresh(self) -> None:
        """Show only what offers a choice on this page."""
        review = self._engine.review
        page = current_workspace(review)
        data = None if page is None or page.is_in_lab else review.predictions and review.data
        self._for_model.setVisible(data is not None and len(data.names) > 1)
        self._for_rows.setVisible(data is not None and data.split is not None)
        has_event = data is not None and data.traits.has_follow_up
        self._for_classes.setVisible(data is not None and is_one_class(review) and not has_event)
        self._for_filter.setVisible(data is not None and bool(data.features))
        self._for_corrections.setVisible(data is not None and bool(review.corrections))
        self._for_columns.setVisible(table_on_show(review) is not None)
        self._for_marks.setVisible(bool(review.bookmarks or review.row_notes))
        length = 44 // max(1, min(_MOST_CHIPS, len(review.settings.scope.filters)))
        for (chip, action), conditions in zip(self._chips, self._filters_by_chip(), strict=True):
            action.setVisible(bool(conditions))
            if not conditions:
                continue
            chip.setText(caption(f"{shorten(describe(conditions), length)}  ✕"))
            chip.setToolTip(tooltip(f"Every figure is for {describe(conditions)}. Click to clear."))
        if data:
            self._model.offer(as_options(data.names), review.model)
            self._positive.offer(as_options(data.classes), data.classes and review.positive)
            self._offer_rows(review)


def _lead(ask: Asker, review: Review) -> str:
    page = current_workspace(review)
    return page.lead(ask, review) if page and page.lead else ""


class _Steady(QWidget):
    """Holds a line of text with no layout, so that new words do not lay out the whole window."""

    def __init__(self, line: QWidget) -> None:
        super().__init__()
        self._line = line
        line.setParent(self)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.setFixedHeight(self._line.sizeHint().height())
            self._line.resize(self.size())
        return super().event(event)


class LeadBar(QToolBar):
    """The sentence that a page opens with. It is one line, so that a drag moves nothing."""

    def __init__(self, engine: MetricsEngine) -> None:
        super().__init__("Summary")
        fix_in_place(self, "lead_bar")
        self._sentence = Elided(look="lead")
        self._sentence.setObjectName("lead")
        self.addWidget(stretched(_Steady(self._sentence)))
        self._watcher = Watcher(engine, _lead, self)
        self._watcher.ready.connect(self._sentence.say)
        self._watcher.busy.connect(lambda _: self._sentence.say(""))
        self._watcher.unavailable.connect(lambda reason: self._sentence.say(reason.cause))
        self.visibilityChanged.connect(self._watcher.set_active)


class NoticeBar(QToolBar):
    """News that needs no answer now, with what can be done about it."""

    def __init__(self) -> None:
        super().__init__("Notice")
        fix_in_place(self, "notice_bar")
        self._text = Elided()
        self.addWidget(stretched(self._text))
        self._offers: list[QAction] = []
        self._notices: dict[str, tuple[str, Choices]] = {}
        """By topic. The last is on show, and the others wait behind it."""
        self.hide()

    @property
    def is_wanted(self) -> bool:
        return bool(self._notices)

    def post(self, text: str, choices: Choices | None = None, topic: str = "") -> None:
        """News replaces earlier news. A notice with a topic stands until it is withdrawn."""
        if topic and topic in self._notices:
            return
        self._notices.pop(topic, None)
        self._notices[topic] = (text, choices or {})
        self._show_last()

    def withdraw(self, topic: str = "") -> None:
        self._notices.pop(topic, None)
        self._show_last()

    def _show_last(self) -> None:
        self.setVisible(self.is_wanted)
        for action in self._offers:
            self.removeAction(action)
            action.deleteLater()
        self._offers = []
        if not self._notices:
            return
        topic, (text, choices) = list(self._notices.items())[-1]
        self._text.say(text)
        for label, act in (choices | {"Dismiss": lambda: None}).items():
            action = self.addAction(label, partial(self._answer, topic, act))
            self.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._offers.append(action)

    def _answer(self, topic: str, act: Callable[[], object]) -> None:
        self.withdraw(topic)
        act()
