"""Widgets for the controls that an analysis declares."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolTip,
    QWidget,
)

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.errors import InputError
from modelacc_gui.ui.widgets.flow import FlowLayout
from modelacc_gui.ui.widgets.safe_text import Label, caption, tooltip
from modelacc_gui.ui.widgets.typed_numbers import read_number, with_plain_numbers
from modelacc_gui.views import panel
from modelacc_gui.views.formatting import exact
from modelacc_gui.wording import digits, shorten, shortened_apart

_LONGEST_OPTION = 32


class Picker(QComboBox):
    """A choice among values of any type."""

    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaxVisibleItems(20)
        self._options: tuple[tuple[Any, str], ...] = ()
        self.currentIndexChanged.connect(self._emit)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def offer(self, options: Sequence[tuple[Any, str]], value: object) -> None:
        with QSignalBlocker(self):
            if tuple(options) != self._options:
                self._options = tuple(options)
                self.clear()
                self.addItems(shortened_apart([text for _, text in options], _LONGEST_OPTION))
            self.setCurrentIndex(
                next((n for n, (each, _) in enumerate(options) if each == value), 0)
            )

    def _emit(self) -> None:
        self.picked.emit(self.value)


class NumberField(QLineEdit):
    """Emits only what is valid, and says what is wrong with anything else."""

    entered = Signal(object)

    def __init__(self, name: str, characters: int = 6) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._characters = characters
        self._shown = ""
        self.limits: tuple[float, float] = (float("-inf"), float("inf"))
        self.is_whole = False
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self._finish)

    def sizeHint(self) -> QSize:
        width = (
            self.fontMetrics().horizontalAdvance("0" * max(self._characters, len(self._shown))) + 12
        )
        return QSize(width, super().sizeHint().height())

    def show_text(self, text: str) -> None:
        # An answer that arrives from a worker must not wipe out what is being typed.
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self.setText(text)
                self.setCursorPosition(0)
                if self._characters < len(text) and self.width() < self.sizeHint().width():
                    self.updateGeometry()

    def event(self, event: QEvent) -> bool:
        """While typing, Esc and Undo belong to the field; otherwise, to the review."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
            if event.key() == Qt.Key.Key_Escape and self.isModified():
                self.setText(self._shown)
                event.accept()
                return True
            if any(map(event.matches, keys)) and not self.isModified():
                return False
        return super().event(event)

    def _finish(self) -> None:
        text = self.text().strip()
        if text == self._shown:
            return
        try:
            value = self._checked(text) if text or not self.placeholderText() else None
        except InputError as problem:
            QToolTip.showText(
                self.mapToGlobal(self.rect().bottomLeft()), tooltip(str(problem)), self
            )
            self.setText(self._shown)
            return
        self.setText(self._shown)
        self.entered.emit(value)

    def _checked(self, text: str) -> float:
        value = read_number(text)
        (low, high) = self.limits
        if not low <= value <= high:
            raise InputError(
                f"Give a number from {digits(low)}"
                + (f" to {digits(high)}." if high < 1e15 else " up.")
            )
        if self.is_whole and not value.is_integer():
            raise InputError("Give a whole number.")
        return int(value) if self.is_whole else value


class BoundControl(QWidget):
    """One control, with its label."""

    def __init__(self, engine: MetricsEngine, control: panel.Control) -> None:
        super().__init__()
        self._engine = engine
        self._control = control
        self._reading = Label()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        self._editor = self._make(control)
        self._editor.setAccessibleName(control.label)
        if not isinstance(control, panel.Toggle | panel.Button):
            row.addWidget(Label(shorten(control.label, 28), "muted"))
        row.addWidget(self._editor)
        if isinstance(control, panel.Slider):
            row.addWidget(self._reading)
        elif not isinstance(control, panel.Typed):
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def _make(self, control: panel.Control) -> QWidget:
        if isinstance(control, panel.Choice):
            picker = Picker(control.label)
            picker.picked.connect(self._send)
            return picker
        if isinstance(control, panel.Number):
            field = NumberField(control.label, max(5, len(control.blank or "") + 1))
            field.limits = (control.low, control.high)
            field.is_whole = control.is_whole
            field.setPlaceholderText(control.blank or "")
            field.entered.connect(self._send)
            return field
        if isinstance(control, panel.Typed):
            line = QLineEdit(placeholderText=control.blank)
            line.editingFinished.connect(lambda: self._send(line.text()))
            return line
        if isinstance(control, panel.Slider):
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setPageStep(3)
            slider.setMinimumWidth(120)
            slider.valueChanged.connect(self._send)
            return slider
        pressed = (QCheckBox if isinstance(control, panel.Toggle) else QPushButton)(
            caption(control.label)
        )
        pressed.clicked.connect(self._send)
        return pressed

    def show_control(self, control: panel.Control) -> None:
        self._control = control
        editor = self._editor
        with QSignalBlocker(editor):
            if isinstance(editor, Picker) and isinstance(control, panel.Choice):
                editor.offer(control.options, control.value)
            elif isinstance(editor, NumberField):
                editor.show_text(
                    "" if control.value is None else exact(float(f"{control.value:.12g}"))
                )
            elif isinstance(editor, QLineEdit):
                if not editor.isModified():
                    editor.setText(control.value)
            elif isinstance(editor, QCheckBox):
                editor.setChecked(control.value)
            elif isinstance(editor, QSlider) and isinstance(control, panel.Slider):
                editor.setRange(control.low, control.high)
                editor.setValue(control.value)
                self._reading.setText(control.text)
                self._reading.setMinimumWidth(
                    max(self._reading.minimumWidth(), self._reading.sizeHint().width())
                )

    def _send(self, value: object) -> None:
        editor = self._editor
        try:
            if isinstance(self._control, panel.Typed):
                value = with_plain_numbers(str(value), shown=self._control.value)
            action = self._control.change(value)
        except InputError as problem:
            QToolTip.showText(
                editor.mapToGlobal(editor.rect().bottomLeft()), tooltip(problem.cause), editor
            )
            return
        if isinstance(editor, QLineEdit):
            editor.setModified(False)
        self._engine.act(action, isinstance(self._control, panel.Slider))


class ControlBar(QWidget):
    def __init__(self, engine: MetricsEngine) -> None:
        super().__init__()
        self._engine = engine
        self._flow = FlowLayout(self)
        self._bound: dict[tuple[type, str, int], BoundControl] = {}
        self.hide()

    def show_controls(self, controls: list[panel.Control]) -> None:
        kinds = [(type(control), control.label) for control in controls]
        keys = [(*kind, kinds[:place].count(kind)) for place, kind in enumerate(kinds)]
        if keys != list(self._bound):
            # Those that stay keep their widgets, and so the keyboard's focus.
            old = self._bound
            self._bound = {}
            for widget in old.values():
                self._flow.removeWidget(widget)
            for key, control in zip(keys, controls, strict=True):
                self._bound[key] = (
                    old.pop(key) if key in old else BoundControl(self._engine, control)
                )
                self._flow.addWidget(self._bound[key])
            for widget in old.values():
                widget.hide()
                widget.deleteLater()
            self.setVisible(bool(controls))
        for widget, control in zip(self._bound.values(), controls, strict=True):
            widget.show_control(control)


def labelled(title: str, editor: QWidget) -> QWidget:
    pair = QWidget()
    row = QHBoxLayout(pair)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(4)
    row.addWidget(Label(title, "muted"))
    row.addWidget(editor)
    editor.setAccessibleName(title)
    pair.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return pair
