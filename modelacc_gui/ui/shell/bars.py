"""The strips above the docks: what is being judged, and notices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.review.questions.filtering import describe
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import CalibrationSettings, ScopeSettings, ViewSettings
from modelacc_gui.tasks.scoring import is_one_class
from modelacc_gui.ui.widgets.controls import Picker, labelled
from modelacc_gui.ui.widgets.safe_text import Elided, caption, tool_button, tooltip
from modelacc_gui.views.panel import as_options
from modelacc_gui.wording import shorten

_MOST_CHIPS = 4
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
        self.addAction(actions["open"])
        self.addSeparator()
        self._for_model = self.addWidget(labelled("Model", self._model))
        self._for_classes = self.addWidget(labelled("Positive class", self._positive))
        self._for_rows = self.addWidget(labelled("Judged rows", self._rows))
        self.addAction(actions["filter"])
        self._chips = [self._add_chip(place) for place in range(_MOST_CHIPS)]
        self.addWidget(stretched(QWidget()))
        self.addAction(actions["columns"])
        marks = tool_button("Bookmarks ", flat=True)
        marks.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        marks.setMenu(bookmarks)
        self.addWidget(marks)
        self.addActions([actions["save"], actions["report"]])
        self.widgetForAction(actions["report"]).setProperty("look", "primary")
        for each in self.findChildren(QToolButton):
            if each.text():
                each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._model.picked.connect(lambda name: engine.change(ViewSettings.model.to(name)))
        self._positive.picked.connect(self._choose_class)
        self._rows.picked.connect(lambda parts: engine.change(ScopeSettings.judge_on.to(parts)))
        engine.changed.connect(self._refresh)
        self._refresh()

    def _add_chip(self, place: int) -> tuple[QToolButton, QAction]:
        chip = QToolButton()
        chip.setProperty("look", "chip")
        chip.setAccessibleName("Clear the filter")
        chip.clicked.connect(partial(self._drop_filter, place))
        return chip, self.addWidget(chip)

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

    def _choose_class(self, name: str) -> None:
        review = self._engine.review
        change = ViewSettings.positive.to(name)
        if review.settings.view.workspace == "calibration":
            change |= CalibrationSettings.by_class.to(True)
        elif not is_one_class(review):
            change |= ViewSettings.workspace.to("threshold")
        self._engine.change(change)

    def _offer_rows(self, review: Review) -> None:
        split = review.data.split
        options: dict[tuple[str, ...], str] = {(): f"all {len(review.data):,}"}
        if split is not None:
            choices = [*((value,) for value in split.in_order), review.judged_parts, split.in_order]
            options = {parts: split.title(parts) for parts in choices}
        self._rows.offer(list(options.items()), review.judged_parts)
        self._rows.setEnabled(split is not None)

    def _refresh(self) -> None:
        review = self._engine.review
        data = review.predictions
        self._for_model.setVisible(data is not None)
        self._for_rows.setVisible(data is not None)
        self._for_classes.setVisible(bool(data and data.traits.has_classes))
        length = 44 // max(1, min(_MOST_CHIPS, len(review.settings.scope.filters)))
        for (chip, action), conditions in zip(self._chips, self._filters_by_chip(), strict=True):
            action.setVisible(bool(conditions))
            chip.setText(caption(f"{shorten(describe(conditions), length)}  ✕"))
            chip.setToolTip(tooltip(f"Every figure is for {describe(conditions)}. Click to clear."))
        if data:
            self._model.offer(as_options(data.names), review.model)
            self._positive.offer(as_options(data.classes), data.classes and review.positive)
            self._offer_rows(review)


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
