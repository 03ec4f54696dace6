"""Questions that only the user can answer: of an encoding, a lost name, or a disputed decision."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from modelacc_gui.review.saved.merging import Conflict, Side
from modelacc_gui.review.saved.references import Lost, Renames
from modelacc_gui.ui.dialogs.form import FormDialog
from modelacc_gui.ui.panel.states import Scroller
from modelacc_gui.ui.widgets.controls import Picker
from modelacc_gui.ui.widgets.safe_text import Label
from modelacc_gui.views.panel import as_options

_UNANSWERED = object()

_USUAL = (
    ("cp1252", "Western European (cp1252)"),
    ("utf-16", "Unicode text from Excel (utf-16)"),
    ("cp1250", "Central European (cp1250)"),
    ("cp1251", "Cyrillic (cp1251)"),
    ("gb18030", "Simplified Chinese (gb18030)"),
    ("big5", "Traditional Chinese (big5)"),
    ("cp932", "Japanese (cp932)"),
    ("cp949", "Korean (cp949)"),
    ("mac-roman", "Old Macintosh (mac-roman)"),
)


def ask_encoding(parent: QWidget, then: Callable[[str], None]) -> None:
    dialog = FormDialog(parent, "Text encoding")
    usual = Picker("Encoding")
    usual.offer(_USUAL, None)
    other = QLineEdit(placeholderText="such as iso-8859-7")
    dialog.add_row("Encoding", usual)
    dialog.add_row("Or another", other)
    dialog.accepted.connect(lambda: then(other.text().strip() or usual.value))
    dialog.open()


class _Questions(FormDialog):
    """No answer is chosen beforehand, so that OK alone decides nothing."""

    def __init__(self, parent: QWidget, title: str, why: str) -> None:
        super().__init__(parent, title)
        # There may be a question for each of many labels.
        page = QWidget()
        self._questions = QFormLayout(page)
        self._scroller = Scroller(page)
        self.column.insertWidget(0, Label(why, wrap=True))
        self.column.insertWidget(1, self._scroller, 1)
        self._pickers: dict[Any, Picker] = {}

    def ask(self, key: object, label: str, options: Sequence[tuple[Any, str]]) -> None:
        picker = Picker(label)
        picker.offer([(_UNANSWERED, "choose…"), *options], _UNANSWERED)
        self._questions.addRow(Label(label), picker)
        self._pickers[key] = picker

    def sizeHint(self) -> QSize:
        """Wide enough for the longest question, which a scroller alone does not ask for."""
        form = self._questions.sizeHint().grownBy(self.column.contentsMargins())
        bar = self._scroller.verticalScrollBar().sizeHint()
        return QSize(form.width() + bar.width(), super().sizeHint().height())

    @property
    def answers(self) -> dict[Any, Any]:
        return {key: picker.value for key, picker in self._pickers.items()}

    def fault(self) -> str:
        return "Choose an answer for each." if _UNANSWERED in self.answers.values() else ""

    def submit(self) -> None:
        self.problem.setText(self.fault())
        if not self.fault():
            self.accept()


class _NameQuestions(_Questions):
    def fault(self) -> str:
        models = [new for (subject, _), new in self.answers.items() if subject == "model" and new]
        if not super().fault() and len(set(models)) < len(models):
            return "Two models cannot have become the same one."
        return super().fault()


def ask_names(parent: QWidget, lost: Sequence[Lost], then: Callable[[Renames], None]) -> None:
    why = "The review refers to names that this data does not have. Say what each has become."
    dialog = _NameQuestions(parent, "Which is which?", why)
    for each in lost:
        options = [*as_options(each.candidates), (None, "none: go on without it")]
        dialog.ask(each.reference, f"{each.decision}: '{each.reference[1]}' is now", options)
    dialog.accepted.connect(lambda: then(dialog.answers))
    dialog.open()


def ask_sides(
    parent: QWidget, conflicts: Sequence[Conflict], then: Callable[[Mapping[Conflict, Side]], None]
) -> None:
    why = "Both windows changed these, in different ways. Everything else is kept from both."
    dialog = _Questions(parent, "Which should stay?", why)
    for each in conflicts:
        dialog.ask(
            each, each.title, [("mine", f"Mine: {each.mine}"), ("theirs", f"Theirs: {each.theirs}")]
        )
    dialog.accepted.connect(lambda: then(dialog.answers))
    dialog.open()
