"""Writing a note, with a title if it is a bookmark's."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from modelacc_gui.ui.dialogs.form import FormDialog


class NoteDialog(FormDialog):
    written = Signal(str, str)

    def __init__(
        self, parent: QWidget | None, heading: str, note: str, title: str | None = None
    ) -> None:
        super().__init__(parent, heading)
        self._title, self._note = QLineEdit(title or ""), QPlainTextEdit(note, tabChangesFocus=True)
        if title is not None:
            self.add_row("Title", self._title)
            self._title.selectAll()
        self.add_row("Note", self._note)
        (self._note if title is None else self._title).setFocus()
        self.resize(440, 240)

    def submit(self) -> None:
        self.written.emit(
            self._title.text().strip() or "Untitled", self._note.toPlainText().strip()
        )
        self.accept()
