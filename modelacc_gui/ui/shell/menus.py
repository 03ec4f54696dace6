"""The menus, their shortcuts, and when each item applies."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from modelacc_gui.analyses.workspaces import are_rows_shown, current_workspace, table_on_show
from modelacc_gui.engine.session import Session
from modelacc_gui.review.scores.conformal import promise_of
from modelacc_gui.review.state.records import ScoreReading
from modelacc_gui.review.state.review import AUTOMATIC_ROUNDS, Review
from modelacc_gui.review.state.settings import (
    BootstrapSettings,
    ScopeSettings,
    TableSettings,
    ViewSettings,
)
from modelacc_gui.ui.dialogs import help as help_pages
from modelacc_gui.ui.dialogs.row_filter import FilterDialog
from modelacc_gui.ui.docks.notes import NotesDock
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.shell.appearance import Appearance
from modelacc_gui.ui.shell.arranger import Arranger
from modelacc_gui.ui.shell.file_commands import FileCommands
from modelacc_gui.ui.shell.welcome import SAMPLES, sample_path
from modelacc_gui.ui.table.pane import TablePane
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import caption
from modelacc_gui.views.findings import showing


class WindowParts(Struct, frozen=True):
    """What the menus act on."""

    session: Session
    files: FileCommands
    exporter: Exporter
    table: TablePane
    notes: NotesDock
    arranger: Arranger
    appearance: Appearance


Applies = Callable[[Review], object]


def _has_view(review: Review) -> object:
    return current_workspace(review)


def _has_predictions(review: Review) -> object:
    return review.predictions


def _has_classes(review: Review) -> object:
    return review.predictions and review.predictions.traits.has_classes


def _has_rule(review: Review) -> object:
    return review.predictions and (_has_classes(review) or promise_of(review, review.model))


class Menus(QObject):
    def __init__(self, window: QMainWindow, parts: WindowParts) -> None:
        super().__init__(window)
        self._window = window
        self._parts = parts
        self._engine = parts.session.engine
        self.named: dict[str, QAction] = {}
        self._rules: dict[QAction, Applies] = {}
        self._all: list[QAction] = []
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&Review", self._review),
            ("&View", self._view),
            ("&Help", self._help),
        ):
            self._menu = window.menuBar().addMenu(title)
            fill()
        self._engine.changed.connect(self._refresh)
        self._refresh()

    def _add(
        self,
        text: str,
        act: Callable[[], object],
        keys: str = "",
        applies: Applies | None = None,
        name: str = "",
    ) -> QAction:
        action = self._menu.addAction(text)
        action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
        action.triggered.connect(lambda: act())
        self._all.append(action)
        if applies:
            self._rules[action] = applies
        if name:
            self.named[name] = action
            action.setIconText(f"{name.title()}…" if text.endswith("…") else name.title())
        return action

    def _listing(
        self, title: str, entries: Callable[[], list[tuple[str, Callable[[], object]]]]
    ) -> QMenu:
        """A submenu that is filled afresh each time that it opens."""
        menu = self._menu.addMenu(title)

        def fill() -> None:
            menu.clear()
            for text, act in entries():
                menu.addAction(caption(text), act)
            if menu.isEmpty():
                menu.addAction("None").setEnabled(False)

        menu.aboutToShow.connect(fill)
        return menu

    def _file(self) -> None:
        files = self._parts.files
        session = self._parts.session
        exporter = self._parts.exporter
        self._add("&Open…", files.open, "Ctrl+O")
        self._add("Open Folder of Parts…", files.open_folder)
        self._listing(
            "Open &Recent",
            lambda: [(p, partial(session.open_path, p)) for p in session.preferences.recent],
        )
        self._listing(
            "Open Sa&mple",
            lambda: [(t, partial(session.open_path, sample_path(n))) for n, t, _ in SAMPLES],
        )
        self._add("&Paste a Table", files.paste, "Ctrl+V")
        self._menu.addSeparator()
        self._add("Add a Model's File…", files.add_models, applies=_has_predictions)
        self._add("Rank Across Files…", files.rank_files)
        self._add("Apply Review to New Data…", files.apply, applies=_has_predictions)
        self._add("Decide New Rows…", partial(exporter.decide, files.tell), applies=_has_rule)
        self._add(
            "Re&load", session.reload, "F5", lambda review: review.tables or review.dataset_files
        )
        self._menu.addSeparator()
        self._add("&Save Review", files.save, "Ctrl+S", _has_view, "save")
        self._add("Save Review &As…", files.save_as, "Ctrl+Shift+S", _has_view)
        self._add("Write a Report…", exporter.write_report, "Ctrl+P; Ctrl+E", _has_view, "report")
        self._add("Export Shown Rows…", self._parts.table.export, applies=are_rows_shown)
        self._menu.addSeparator()
        self._add("Add to Application Menu", files.install_launcher)
        self._add("&Close Review", session.close_review, "Ctrl+W", _has_view)
        self._add("&Quit", self._window.close, "Ctrl+Q")

    def _edit(self) -> None:
        engine = self._engine
        exporter = self._parts.exporter
        self._add("&Undo", engine.undo, "Ctrl+Z", lambda _: engine.can_undo)
        self._add("&Redo", engine.redo, "Ctrl+Shift+Z; Ctrl+Y", lambda _: engine.can_redo)
        self._menu.addSeparator()
        self._add("Copy Rule as &SQL", partial(exporter.copy_rule, "sql"), applies=_has_rule)
        self._add("Copy Rule as &Python", partial(exporter.copy_rule, "python"), applies=_has_rule)
        self._menu.addSeparator()
        self._add("&Find in Table", self._parts.table.begin_search, "Ctrl+F", table_on_show)
        self._add("Show &All Rows", self._show_all, "Esc", _has_view)

    def _show_all(self) -> None:
        """The table's own narrowing goes first; a second press clears the filter."""
        if self._parts.arranger.is_filled:
            self._parts.arranger.toggle_fill()
            return
        settings = self._engine.review.settings
        is_narrowed = settings.table.selection or settings.table.search
        self._engine.change(
            (TableSettings.selection.to(None) | TableSettings.search.to(""))
            if is_narrowed
            else ScopeSettings.filters.to(())
        )

    def _review(self) -> None:
        window = self._window
        engine = self._engine
        self._add("&Columns…", self._parts.files.columns, "Ctrl+L", table_on_show, "columns")
        self._add(
            "&Filter Rows…",
            lambda: FilterDialog(window, engine).open(),
            "Ctrl+Shift+F",
            _has_predictions,
            "filter",
        )
        clear = partial(engine.change, ScopeSettings.filters.to(()))
        self._add(
            "Clear the Filter",
            clear,
            "",
            lambda review: review.settings.scope.filters,
            "clear_filter",
        )
        self._menu.addSeparator()
        self._add("Next &Model", self._next_model, "Ctrl+M", _has_predictions)
        for name, text, act in (
            ("reverse", "Reverse This Model's Scores", self._toggle_reversal),
            ("logits", "Read Its Scores as Logits", self._toggle_logits),
        ):
            self._add(text, act, applies=_has_classes, name=name).setCheckable(True)
        self._add(
            "Run the Bootstrap",
            partial(engine.change, BootstrapSettings.rounds.to(AUTOMATIC_ROUNDS)),
            "Ctrl+B",
            _lacks_bootstrap,
        )
        self._add("Cancel Running Work", engine.cancel, "Ctrl+.")
        self._menu.addSeparator()
        self._add("&Bookmark This View…", self._parts.notes.add_bookmark, "Ctrl+D", _has_view)
        self._add("Note on Selected &Rows…", self._parts.table.add_note, applies=_has_predictions)
        self._add("Show Bookmarks and &Notes", self._parts.notes.pop_up, "Ctrl+Shift+D")
        self.bookmarks = self._listing("Bookmarks", self._bookmarks)

    def _bookmarks(self) -> list[tuple[str, Callable[[], object]]]:
        marks = [
            (f"★ {each.title}", partial(self._parts.notes.go_to, each))
            for each in self._engine.review.bookmarks
        ]
        return [
            ("Bookmark This View…", self._parts.notes.add_bookmark),
            ("Show All Notes", self._parts.notes.pop_up),
            *marks,
        ]

    def _next_model(self) -> None:
        review = self._engine.review
        names = review.data.names
        self._engine.change(
            ViewSettings.model.to(names[(names.index(review.model) + 1) % len(names)])
        )

    def _toggle_reversal(self) -> None:
        review = self._engine.review
        is_reversed = review.reading_of(review.model).is_reversed
        self._engine.change(review.with_reversal(review.model, not is_reversed))

    def _toggle_logits(self) -> None:
        review = self._engine.review
        are_logits = review.reading_of(review.model).scale == "logit"
        self._engine.change(review.with_logits(review.model, not are_logits))

    def _view(self) -> None:
        group = QActionGroup(self)
        for name in theme.THEMES:
            action = self._add(
                f"{name.title()} Theme", partial(self._parts.appearance.set_theme, name)
            )
            action.setCheckable(True)
            action.setChecked(name == self._parts.appearance.theme_name)
            group.addAction(action)
        self._add(
            "&Presentation Mode", self._parts.appearance.toggle_presentation, "F11"
        ).setCheckable(True)
        self._menu.addSeparator()
        self._add(
            "Row &Inspector", self._toggle_inspector, "Ctrl+I", _has_predictions, "inspector"
        ).setCheckable(True)
        self._listing(
            "Closed Docks",
            lambda: [(d.windowTitle(), d.show) for d in self._parts.arranger.closed_docks()],
        )
        self._add("&Reset Layout", self._parts.arranger.reset)
        self._menu.addSeparator()
        self._add("The &Lab", partial(self._engine.change, showing("lab")))

    def _help(self) -> None:
        window = self._window
        self._add("&Glossary", partial(help_pages.show_glossary, window), "F1")
        self._add("&Shortcuts", partial(help_pages.show_shortcuts, window, self._all))
        self._add(
            "&About", partial(help_pages.show_about, window, self._parts.session.preferences.folder)
        )

    def _refresh(self) -> None:
        review = self._engine.review
        for action, applies in self._rules.items():
            action.setEnabled(bool(applies(review)))
        self.named["inspector"].setChecked(review.settings.view.inspector)
        reading = review.reading_of(review.model) if review.predictions else ScoreReading()
        self.named["reverse"].setChecked(reading.is_reversed)
        self.named["logits"].setChecked(reading.scale == "logit")

    def _toggle_inspector(self) -> None:
        self._engine.change(
            ViewSettings.inspector.to(not self._engine.review.settings.view.inspector)
        )


def _lacks_bootstrap(review: Review) -> object:
    return review.predictions and not review.resampling.rounds
