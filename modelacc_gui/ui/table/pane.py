"""The central table, with its choice of rows, its search and its export."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from modelacc_gui.analyses.rows.inspector import INSPECTOR, Relabel, Step
from modelacc_gui.analyses.rows.row_view import RowView
from modelacc_gui.analyses.rows.selections import selection_of, selection_options
from modelacc_gui.analyses.workspaces import (
    are_rows_shown,
    current_workspace,
    rows_on_show,
    table_on_show,
)
from modelacc_gui.engine.session import Session
from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.errors import Action
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.records import replace
from modelacc_gui.report.spreadsheets import row_blocks
from modelacc_gui.review.saved.row_notes import note_on, with_checked_label
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.settings import TableSettings, ViewSettings
from modelacc_gui.ui.dialogs.note import NoteDialog
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.panel.grid_view import fit_rows, plain_table
from modelacc_gui.ui.panel.row_keys import add_row_keys
from modelacc_gui.ui.panel.states import StateView, on_paper
from modelacc_gui.ui.table.model import NO_ROWS, RowViewModel
from modelacc_gui.ui.table.widths import fit_columns
from modelacc_gui.ui.widgets.controls import Picker
from modelacc_gui.ui.widgets.safe_text import Elided
from modelacc_gui.wording import counted

_MOST_NOTED_AT_ONCE = 200


def _headings(row_view: RowView) -> object:
    """Widths are kept, as the user may have set them, until these change."""
    return row_view.shown_names, [column.words for column in row_view.added]


class TablePane(QWidget):
    def __init__(self, session: Session, exporter: Exporter) -> None:
        super().__init__()
        engine = session.engine
        self._session = session
        self._engine = engine
        self._exporter = exporter
        self._followed: int | None = None
        self.model = RowViewModel()
        self.view = QTableView()
        self._set_up_view()
        self._which = Picker("Rows in the table")
        self._part = Picker("Part of a very long table")
        self._part.hide()
        self._count = Elided(look="muted")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the table")
        self.search.setMinimumWidth(60)
        self._typing = QTimer(self, singleShot=True)
        self._typing.setInterval(200)
        self.state = StateView(self.view)
        column = QVBoxLayout(on_paper(self))
        row = QHBoxLayout()
        column.setContentsMargins(6, 4, 6, 0)
        column.setSpacing(3)
        for widget in (self._which, self.search, self._part, self._count):
            row.addWidget(widget, stretch=int(widget is self.search))
        column.addLayout(row)
        column.addWidget(self.state, 1)
        self._which.picked.connect(self._select)
        self._part.picked.connect(self.model.turn_to)
        self.model.modelReset.connect(self._offer_parts)
        self.search.textEdited.connect(lambda: self._typing.start())
        self._typing.timeout.connect(self._search)
        self._watcher = Watcher(engine, rows_on_show, self)
        self._watcher.ready.connect(self._show)
        self.state.follow(self._watcher)
        engine.opened.connect(self._empty)
        # Otherwise the search field takes the focus, and with it the keys for undo and paste.
        engine.opened.connect(self.view.setFocus, Qt.ConnectionType.QueuedConnection)
        self._watcher.unavailable.connect(self._empty)
        engine.changed.connect(self._show_settings)
        engine.asked_for.connect(self._act)

    def _set_up_view(self) -> None:
        view = self.view
        header = view.horizontalHeader()
        plain_table(view, "Predictions")
        view.setObjectName("predictions_table")
        view.setModel(self.model)
        # A header that can see the selection walks every row after Select All.
        for each in (header, view.verticalHeader()):
            each.setSelectionModel(QItemSelectionModel(self.model, each))
        header.sectionPressed.disconnect()
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(self._sort)
        view.selectionModel().currentRowChanged.connect(self._tell_current)
        view.doubleClicked.connect(self._inspect)
        add_row_keys(view, self._engine, arrows=False)
        self._menu = QMenu(self)
        for text, keys, act in (
            ("Copy with Headers", QKeySequence(QKeySequence.StandardKey.Copy), self.copy),
            ("Export Shown Rows…", QKeySequence(), self.export),
            ("Note on This Row…", QKeySequence("N"), self.add_note),
            (
                "Sort by This Column",
                QKeySequence("S"),
                lambda: self._sort(view.currentIndex().column()),
            ),
        ):
            action = QAction(
                text, view, shortcut=keys, shortcutContext=Qt.ShortcutContext.WidgetShortcut
            )
            action.triggered.connect(act)
            view.addAction(action)
            self._menu.addAction(action)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._pop_up)

    def showEvent(self, event: QShowEvent) -> None:
        self._watcher.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._watcher.set_active(False)

    def _empty(self) -> None:
        self.model.show_rows(NO_ROWS)
        self.view.horizontalScrollBar().setValue(0)
        self._count.say("")

    def _pop_up(self, at: QPoint) -> None:
        self._menu.popup(self.view.viewport().mapToGlobal(at))

    def _show_settings(self) -> None:
        review = self._engine.review
        has_outcomes = (
            review.predictions is not None and table_on_show(review) is review.predictions
        )
        self._which.setVisible(has_outcomes)
        if has_outcomes:
            self._which.offer(selection_options(review), selection_of(review))
        if (
            not self._typing.isActive()
            and self.search.text().strip() != review.settings.table.search
        ):
            self.search.setText(review.settings.table.search)

    def _show(self, row_view: RowView) -> None:
        before = _headings(self.model.row_view)
        settings = self._engine.review.settings
        self.model.show_rows(row_view)
        if fit_rows(self.view, 4) or before != _headings(row_view):
            fit_columns(self.view, self.model)
        self._count.say(self._count_line(row_view))
        place = (
            self.model.names.index(settings.table.sort_by)
            if settings.table.sort_by in self.model.names
            else -1
        )
        order = (
            Qt.SortOrder.DescendingOrder
            if settings.table.descending
            else Qt.SortOrder.AscendingOrder
        )
        self.view.horizontalHeader().setSortIndicator(place, order)
        self._follow_current(settings.table.current)

    def _count_line(self, row_view: RowView) -> str:
        if len(row_view) < row_view.total:
            return f"{len(row_view):,} of {row_view.total:,}"
        data = self._engine.review.predictions
        is_judged = data is not None and row_view.table is data.table
        return counted(len(row_view), data.traits.unit if data and is_judged else "row")

    def _select(self, selection: Selection) -> None:
        self._engine.change(TableSettings.selection.to(selection) | TableSettings.current.to(None))

    def begin_search(self) -> None:
        if not are_rows_shown(self._engine.review):
            self._select(Selection("all"))
        self.search.setFocus()

    def _search(self) -> None:
        self._engine.change(TableSettings.search.to(self.search.text().strip()), continuous=True)

    def _sort(self, column: int) -> None:
        """Rising, then falling, then as in the file."""
        if column >= 0:
            name = self.model.names[column]
            settings = self._engine.review.settings
            is_again = settings.table.sort_by == name
            is_done = is_again and settings.table.descending
            self._engine.change(
                TableSettings.sort_by.to(None if is_done else name)
                | TableSettings.descending.to(is_again and not is_done)
            )

    def _selected_rows(self) -> Ints:
        ranges = self.view.selectionModel().selection().toList()
        spans = sorted({(each.top(), each.bottom() + 1) for each in ranges})
        rows = np.concatenate([np.arange(*span) for span in spans] or [np.arange(0)])
        return self.model.first_row + rows

    def copy(self) -> None:
        """The selected rows, or else all that are shown."""
        row_view = self.model.row_view
        rows = self._selected_rows()
        chosen = rows if len(rows) else None
        self._exporter.copy_table(
            lambda progress: row_blocks(row_view, chosen, progress), len(rows) or len(row_view)
        )

    def export(self) -> None:
        if (row_view := self.model.row_view).names:
            self._exporter.save_table(
                lambda progress: row_blocks(row_view, None, progress), len(row_view), "rows"
            )

    def add_note(self) -> None:
        review = self._engine.review
        data = review.predictions
        row_view = self.model.row_view
        rows = self._selected_rows()
        if (
            data is None
            or row_view.table is not data.table
            or not 0 < len(rows) <= _MOST_NOTED_AT_ONCE
        ):
            self._engine.said.emit(
                f"First select from 1 to {_MOST_NOTED_AT_ONCE} rows of predictions."
            )
            return
        places = row_view.table_rows(rows).tolist()
        blanks = [note_on(data, place, "") for place in places]
        earlier = [note for note in review.row_notes if note.row in places and note.label is None]
        replaced = [(note.anchor, note.note) for note in earlier]

        def keep(_: str, text: str) -> None:
            now = self._engine.review
            is_same_data = now.predictions is data
            others = [
                note
                for note in now.row_notes
                if note.label is not None
                or (note.anchor, note.note) not in replaced
                or (is_same_data and note.row not in places)
            ]
            new = [
                replace(blank, note=text, row=blank.row if is_same_data else None)
                for blank in blanks
            ]
            self._engine.edit(replace(now, row_notes=(*others, *new)))
            if not is_same_data:
                self._session.place_notes()

        text = "\n".join(dict.fromkeys(note.note for note in earlier))
        dialog = NoteDialog(self, f"Flag {counted(len(rows), 'row')}", text)
        dialog.written.connect(keep)
        dialog.open()

    def _tell_current(self, index: QModelIndex) -> None:
        if index.isValid():
            place = self.model.first_row + index.row()
            self._followed = int(self.model.row_view.table_rows(np.array([place]))[0])
            self._engine.change(TableSettings.current.to(self._followed))

    def _follow_current(self, table_row: int | None) -> None:
        """Select a row that something else chose. A drag never scrolls the table."""
        if table_row == self._followed:
            return
        self._followed = table_row
        place = None if table_row is None else self.model.row_view.place_of(table_row)
        if place is not None:
            self.model.turn_to(place)
            row = place - self.model.first_row
            self.view.setCurrentIndex(self.model.index(row, max(0, self.view.columnAt(0))))

    def _inspect(self) -> None:
        page = current_workspace(self._engine.review)
        if page is not None and INSPECTOR not in page.analyses:
            self._engine.change(ViewSettings.inspector.to(True))

    def _act(self, action: Action) -> None:
        if isinstance(action, Relabel):
            self._engine.edit(with_checked_label(self._engine.review, action.row, action.label))
            self._step(action.row, 1 if action.label else 0)
        elif isinstance(action, Step):
            self._step(self._engine.review.settings.table.current, action.rows)

    def _step(self, table_row: int | None, rows: int) -> None:
        shown = self.model.row_view
        if len(shown):
            place = 0 if table_row is None else shown.place_of(table_row) or 0
            wanted = np.clip([place + rows], 0, len(shown) - 1)
            self._engine.change(TableSettings.current.to(int(shown.table_rows(wanted)[0])))

    def _offer_parts(self) -> None:
        parts = self.model.parts()
        self._part.setVisible(len(parts) > 1)
        options = [(part.start, f"{part.start + 1:,} to {part.stop:,}") for part in parts]
        self._part.offer(options, self.model.first_row)
