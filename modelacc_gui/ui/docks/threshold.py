"""The threshold dock: the usual panel, under a slider, an exact field and a goal."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QHBoxLayout,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from modelacc_gui.analyses.threshold.panels import scale_of
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.metrics.binary.assurance import ASSURABLE
from modelacc_gui.metrics.binary.goals import CONSTRAINTS, Goal
from modelacc_gui.metrics.binary.ranked_scores import RankedScores
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.thresholds import Threshold, threshold_of
from modelacc_gui.review.state.records import PinnedPoint, ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ThresholdSettings
from modelacc_gui.ui.panel.dock import PanelDock
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.widgets.controls import NumberField, Picker
from modelacc_gui.ui.widgets.safe_text import Label, tool_button
from modelacc_gui.views.formatting import exact
from modelacc_gui.views.panel import Analysis, Panel
from modelacc_gui.views.score_scale import ScoreScale

_STEPS = 2000
_GOALS = (
    (None, "Choose a goal…"),
    ("recall", "Recall ≥"),
    ("precision", "Precision ≥"),
    ("fpr", "FP rate ≤"),
    ("flagged", "Rows flagged ≤"),
    ("flag_rate", "Share flagged ≤"),
    ("max-fbeta", "Best F-beta"),
    ("max-accuracy", "Best accuracy"),
    ("youden", "Youden's best"),
    ("min-cost", "Least cost"),
)
_USUAL_LEVELS = {"recall": 0.9, "precision": 0.9, "fpr": 0.05, "flagged": 100, "flag_rate": 0.05}
_ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}


class _Slider(QSlider):
    stepped = Signal(int)
    """By this many observed scores."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(Qt.Key(event.key())):
            self.stepped.emit(
                step * (10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
            )
        else:
            super().keyPressEvent(event)


class ThresholdDock(PanelDock):
    def __init__(self, engine: MetricsEngine, analysis: Analysis, exporter: Exporter) -> None:
        super().__init__(engine, analysis, exporter)
        self._now: tuple[RankedScores, ScoreScale, Threshold] | None = None
        self._slider = _Slider(Qt.Orientation.Horizontal)
        self._slider.setMaximum(_STEPS)
        self._slider.setPageStep(_STEPS // 20)
        self._slider.setSingleStep(4)
        self._slider.setObjectName("threshold_slider")
        self._slider.setAccessibleName("Threshold slider")
        self._slider.setToolTip("The arrow keys step through the observed scores.")
        self._value = NumberField("Threshold", 10)
        self._level = NumberField("Goal level", 5)
        self._goal = Picker("Goal")
        self._everyone = tool_button("All models", "Give every model this goal")
        self._assure = QCheckBox("Assure it")
        self._assure.setToolTip(
            "Choose the threshold that meets this goal on new rows, with 95% confidence."
        )
        self._assure.clicked.connect(self._choose_assurance)
        self._head = QWidget()
        self._place_controls()
        self._slider.valueChanged.connect(self._slide)
        self._slider.stepped.connect(self._step)
        self._value.entered.connect(self._type)
        self._goal.picked.connect(self._choose_goal)
        self._level.entered.connect(self._choose_level)
        self._everyone.clicked.connect(self._share_goal)
        self.watcher.ready.connect(self._show_threshold)
        self.watcher.unavailable.connect(self._disable)
        engine.opened.connect(self._disable)

    def _place_controls(self) -> None:
        column = QVBoxLayout(self._head)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for widgets in (
            (self._value,),
            (self._slider,),
            (Label("Goal", "muted"), self._goal, self._level),
            (self._assure, self._everyone),
        ):
            column.addLayout(row := QHBoxLayout())
            for widget in widgets:
                row.addWidget(widget, widget in (self._value, self._goal))
        self.add_head(self._head)

    def compute(self, ask: Asker, review: Review) -> Panel:
        self._now = None
        self._now = (*scale_of(ask, review), threshold_of(ask, review, review.model))
        return super().compute(ask, review)

    def _disable(self) -> None:
        self._now = None
        self._head.setEnabled(False)

    def _show_threshold(self) -> None:
        if self._now is None:
            return
        ranking, scale, threshold = self._now
        review = self.engine.review
        self._head.setEnabled(True)
        self._value.show_text(exact(threshold.shown))
        # Many positions mean the same observed score; the handle stays wherever the user put it.
        if scale.observed(ranking, self._slider.value() / _STEPS) != threshold.value:
            with QSignalBlocker(self._slider):
                self._slider.setValue(round(float(scale.position(threshold.value)[0]) * _STEPS))
        goal = threshold.goal
        self._goal.offer(_GOALS, goal and goal.kind)
        self._level.setVisible(goal is not None and goal.kind in CONSTRAINTS)
        self._level.limits = (0, 1e15 if goal and goal.kind == "flagged" else 1)
        self._level.show_text(exact(goal.level) if goal else "")
        self._assure.setVisible(goal is not None and goal.kind in ASSURABLE)
        self._assure.setChecked(threshold.is_assured)
        self._everyone.setVisible(goal is not None and len(review.data.names) > 1)

    def _set(self, threshold: float, continuous: bool = False) -> None:
        self.engine.change(self.engine.review.with_threshold(threshold), continuous)

    def _slide(self, position: int) -> None:
        if self._now:
            self._set(self._now[1].observed(self._now[0], position / _STEPS), True)

    def _step(self, steps: int) -> None:
        if self._now:
            self._set(self._now[0].next_score(self._now[2].value, steps), True)

    def _aim(self, goal: Goal, models: tuple[str, ...]) -> None:
        review = self.engine.review
        self.engine.change(
            review.with_choices(
                *(
                    ThresholdChoice(
                        name, review.positive, goal=str(goal), assured=self._assure.isChecked()
                    )
                    for name in models
                )
            )
        )

    def _choose_goal(self, kind: str | None) -> None:
        if kind is not None:
            self._aim(Goal(kind, _USUAL_LEVELS.get(kind, 0.0)), (self.engine.review.model,))
        elif self._now:
            self._set(self._now[2].value)

    def _choose_level(self, level: float) -> None:
        self._aim(Goal(self._goal.value, level), (self.engine.review.model,))

    def _share_goal(self) -> None:
        if self._now and self._now[2].goal:
            self._aim(self._now[2].goal, self.engine.review.data.names)

    def _type(self, shown: float) -> None:
        if self._now:
            self._set(self._now[2].units.mirrored(shown))

    def _choose_assurance(self) -> None:
        if self._now and self._now[2].goal:
            self._aim(self._now[2].goal, (self.engine.review.model,))

    def add_menu_entries(self) -> None:
        self.menu.addAction("Copy the Threshold", self._copy)
        pin = self.menu.addAction("Pin This Point, to See Changes from It")
        pin.setCheckable(True)
        pin.setChecked(self.engine.review.settings.threshold.pinned is not None)
        pin.toggled.connect(self._toggle_pin)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._value.text())
        self.engine.said.emit("Copied the threshold.")

    def _toggle_pin(self, is_pinned: bool) -> None:
        review = self.engine.review
        baseline = None
        if is_pinned and self._now:
            cut = ThresholdChoice.at(review.model, review.positive, self._now[2].value)
            baseline = PinnedPoint(cut, review.reading_of(review.model))
        self.engine.change(ThresholdSettings.pinned.to(baseline))
