"""The strip that holds the horizon of an outcome that takes time, on every page."""

from PySide6.QtWidgets import QToolBar

from modelacc_gui.analyses.survival.horizon import coding_line, horizon_controls, offered_horizon
from modelacc_gui.analyses.workspaces import current_workspace
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.ui.shell.bars import fix_in_place, stretched
from modelacc_gui.ui.widgets.controls import BoundControl
from modelacc_gui.ui.widgets.safe_text import Elided, tool_button
from modelacc_gui.views.panel import Slider

_SLIDER_IN_DIGITS = 40


class HorizonBar(QToolBar):
    def __init__(self, engine: MetricsEngine) -> None:
        super().__init__("Horizon")
        fix_in_place(self, "horizon_bar")
        self._engine = engine
        self._controls: list[BoundControl] = []
        self._coding = Elided(look="muted")
        self._after_controls = self.addWidget(stretched(self._coding))
        self._offer = tool_button("", "The horizon that the model's name gives")
        self._offer.setProperty("look", "link")
        self._offer.clicked.connect(self._take_offer)
        self._for_offer = self.addWidget(self._offer)
        engine.changed.connect(self._refresh)
        self.hide()

    @property
    def is_wanted(self) -> bool:
        review = self._engine.review
        page = current_workspace(review)
        if review.predictions is None or page is None or page.is_general or page.is_in_lab:
            return False
        return review.data.traits.has_follow_up

    def _take_offer(self) -> None:
        if offer := offered_horizon(self._engine.review):
            self._engine.act(offer.change(None))

    def _refresh(self) -> None:
        if not self.is_wanted:
            return
        review = self._engine.review
        controls = horizon_controls(review)
        for control in controls[len(self._controls) :]:
            widget = BoundControl(self._engine, control)
            if isinstance(control, Slider):
                widget.setFixedWidth(_SLIDER_IN_DIGITS * self.fontMetrics().horizontalAdvance("0"))
            self._controls.append(widget)
            self.insertWidget(self._after_controls, widget)
        for widget, control in zip(self._controls, controls, strict=True):
            widget.show_control(control)
        self._coding.say(coding_line(review))
        offer = offered_horizon(review)
        self._for_offer.setVisible(offer is not None)
        self._offer.setText(offer.label if offer else "")
