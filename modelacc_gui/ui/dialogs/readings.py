"""Readings of a table that the evidence cannot part, each with its headline figure."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton, QWidget

from modelacc_gui.data.roles import Choice
from modelacc_gui.ui.widgets.safe_text import Label, caption
from modelacc_gui.wording import shorten

_LONGEST_TITLE = 70
_MARKS = """
QRadioButton::indicator { width: 10px; height: 10px; border-radius: 7px; }
QRadioButton::indicator { border: 2px solid palette(text); }
QRadioButton::indicator:checked { background: palette(text); }
"""
"""The style's own marks all but vanish in the dark theme."""


class Readings(QWidget):
    picked = Signal(int)
    """With the reading's place."""

    def __init__(self, choices: Sequence[Choice]) -> None:
        super().__init__()
        self.figures = [Label(wrap=True) for _ in choices]
        self._group = QButtonGroup(self)
        self.setStyleSheet(_MARKS)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 6)
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(1, 1)
        grid.addWidget(Label("Which reading is right?", look="answer"), 0, 0, 1, 2)
        for place, choice in enumerate(choices):
            button = QRadioButton(caption(shorten(choice.title, _LONGEST_TITLE)))
            button.setChecked(place == 0)
            self._group.addButton(button, place)
            grid.addWidget(button, place + 1, 0)
            grid.addWidget(self.figures[place], place + 1, 1)
        self._group.idClicked.connect(self.picked)

    def show_figures(self, lines: Sequence[str]) -> None:
        for label, line in zip(self.figures, lines, strict=True):
            label.setText(line)
