"""Bookmarks and notes on rows: go to one, edit it or remove it."""

from PySide6.QtCore import QPoint, QSignalBlocker
from PySide6.QtWidgets import (
    QDockWidget,
    QHBoxLayout,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from modelacc_gui.engine.session import Session
from modelacc_gui.records import replace, with_fields
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import RowNote, Selection
from modelacc_gui.review.state.settings import FACTS, Bookmark, ChooseSettings, TableSettings
from modelacc_gui.ui.dialogs.note import NoteDialog
from modelacc_gui.ui.panel.states import on_paper
from modelacc_gui.ui.widgets.safe_text import Label

Entry = Bookmark | RowNote


def _identity(entry: Entry) -> object:
    """What stays the same about an entry when the data is reloaded."""
    return (entry.title if isinstance(entry, Bookmark) else entry.anchor), entry.note


def _text(entry: Entry) -> str:
    if isinstance(entry, Bookmark):
        return f"★ {entry.title}\n{entry.note}".strip()
    place = "no longer in the data" if entry.row is None else f"row {entry.row + 1:,}"
    cells = ", ".join(list(entry.cells.values())[:4])
    return f"⚑ {entry.id or cells} ({place})\n{entry.text}".strip()


class NotesDock(QDockWidget):
    def __init__(self, session: Session) -> None:
        super().__init__("Bookmarks and notes")
        self.setObjectName("notes_dock")
        self._engine = session.engine
        self._entries: list[Entry] = []
        self._list = QListWidget()
        self._list.setWordWrap(True)
        self._list.setSpacing(3)
        self._list.setAccessibleName("Bookmarks and notes")
        self._list.itemClicked.connect(self._go)
        self._list.itemActivated.connect(self._go)
        self._hint = Label(
            "Bookmark a view, or select a row and give it a note.", "muted", wrap=True
        )
        page = on_paper(QWidget())
        column = QVBoxLayout(page)
        row = QHBoxLayout()
        column.addWidget(self._hint)
        column.addWidget(self._list, 1)
        column.addLayout(row)
        for text, act in (
            ("Bookmark…", self.add_bookmark),
            ("Edit…", self._edit),
            ("Remove", self._remove),
            ("Close", self.close),
        ):
            row.addWidget(button := QPushButton(text))
            button.clicked.connect(act)
        self.setWidget(page)
        self._engine.changed.connect(self._refresh)

    def _refresh(self) -> None:
        review = self._engine.review
        entries: list[Entry] = [*review.bookmarks, *review.row_notes]
        if entries != self._entries:
            self._entries = entries
            current = self._list.currentRow()
            with QSignalBlocker(self._list):
                self._list.clear()
                self._list.addItems([_text(entry) for entry in entries])
                self._list.setCurrentRow(min(max(0, current), len(entries) - 1))
            self._hint.setVisible(not entries)

    def _keep(self, entries: list[Entry]) -> None:
        bookmarks = tuple(entry for entry in entries if isinstance(entry, Bookmark))
        notes = tuple(entry for entry in entries if isinstance(entry, RowNote))
        self._engine.edit(replace(self._engine.review, bookmarks=bookmarks, row_notes=notes))

    def add_bookmark(self) -> None:
        def keep(title: str, note: str) -> None:
            self._keep([*self._entries, Bookmark(title, note, self._engine.review.settings)])

        title = f"Finding {len(self._engine.review.bookmarks) + 1}"
        dialog = NoteDialog(self.parentWidget(), "Bookmark this view", "", title)
        dialog.written.connect(keep)
        dialog.open()

    def go_to(self, entry: Entry) -> None:
        if isinstance(entry, Bookmark):
            # Complexities are facts about the models, not part of a view.
            review = self._engine.review
            facts = Change({setting: review.settings[setting] for setting in FACTS})
            known = entry.settings.choose.complexities | review.settings.choose.complexities
            self._engine.edit(
                replace(
                    review,
                    settings=entry.settings.changed(facts | ChooseSettings.complexities.to(known)),
                )
            )
        elif entry.row is not None:
            self._engine.change(
                TableSettings.selection.to(Selection("noted")) | TableSettings.search.to("")
            )

    def _go(self) -> None:
        self.go_to(self._entries[self._list.currentRow()])

    def _edit(self) -> None:
        if (place := self._list.currentRow()) < 0:
            return
        entry = self._entries[place]

        def keep(title: str, note: str) -> None:
            entries = list(self._entries)
            identities = list(map(_identity, entries))
            if _identity(entry) not in identities:
                entries.append(entry if isinstance(entry, Bookmark) else replace(entry, row=None))
                identities.append(_identity(entry))
            at = identities.index(_identity(entry))
            words = (
                {"title": title, "note": note} if isinstance(entry, Bookmark) else {"note": note}
            )
            entries[at] = with_fields(entries[at], words)
            self._keep(entries)

        title = entry.title if isinstance(entry, Bookmark) else None
        dialog = NoteDialog(self.parentWidget(), "Edit the note", entry.note, title)
        dialog.written.connect(keep)
        dialog.open()

    def _remove(self) -> None:
        self._keep([entry for n, entry in enumerate(self._entries) if n != self._list.currentRow()])

    def pop_up(self) -> None:
        window = self.parentWidget()
        if self.isHidden() and window is not None:
            self.setFloating(True)
            self.resize(340, 240)
            self.move(window.geometry().topLeft() + QPoint(window.width() // 2 - 20, 170))
        self.show()
        self.raise_()
