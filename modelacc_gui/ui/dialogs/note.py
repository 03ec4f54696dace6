"""Writing a note, with a title if it is a bookmark's."""

import html

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from modelacc_gui.review.saved.codec import SavedReview
from modelacc_gui.ui.dialogs.form import FormDialog
from modelacc_gui.ui.dialogs.help import show_page
from modelacc_gui.ui.widgets.safe_text import tooltip


class NoteDialog(FormDialog):
    written = Signal(str, str)

    def __init__(
        self, parent: QWidget | None, heading: str, note: str, title: str | None = None
    ) -> None:
        super().__init__(parent, heading)
        self._title = QLineEdit(title or "")
        self._note = QPlainTextEdit(note, tabChangesFocus=True)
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


def show_saved_notes(parent: QWidget, work: SavedReview) -> None:
    """List the notes of a review whose data cannot be read."""
    entries = [(f"★ {mark.title}", mark.note) for mark in work.bookmarks]
    for note in work.row_notes:
        entries.append(
            ("⚑ " + ", ".join(f"{name} {cell}" for name, cell in note.cells.items()), note.text)
        )
    page = "".join(f"<h4>{html.escape(title)}</h4>{tooltip(text)}" for title, text in entries)
    show_page(parent, "Bookmarks and notes", page)
