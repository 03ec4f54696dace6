"""Opening, reloading and saving. Whatever fails leaves the open review as it was."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace as changed
from PySide6.QtCore import QFileSystemWatcher, QObject, Signal

from modelacc_gui.analyses.workspaces import home_of
from modelacc_gui.data import loading
from modelacc_gui.data.guess.prediction_roles import with_chosen_models
from modelacc_gui.data.loading import Data, NeedsChoice
from modelacc_gui.data.roles import Input, Roles
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.engine.autosave import Autosave
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.jobs import Job
from modelacc_gui.engine.preferences import Preferences, header_key
from modelacc_gui.errors import Caution, InputError
from modelacc_gui.review import saved
from modelacc_gui.review.codec import SavedReview
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import DatasetSettings, TableSettings, ViewSettings

T = TypeVar("T")


class Session(QObject):
    needs_choice = Signal(object)
    """With a `NeedsChoice`."""
    needs_locating = Signal(object, object)
    """With a `MissingData`, and a function that takes the file's new path."""
    changed_on_disk = Signal(str, bool)
    """With the file's name, and whether it is still there."""
    written = Signal()

    def __init__(self, engine: MetricsEngine, preferences: Preferences) -> None:
        super().__init__(engine)
        self.engine, self.preferences = engine, preferences
        self.path: Path | None = None
        self.before_replacing: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        """Asks the user about unsaved work, and calls its argument unless they cancel."""
        self.autosave = Autosave(engine, preferences.folder / "recovery", lambda: self.is_unsaved)
        self._as_saved: Review | None = None
        self._loading: Job | None = None
        self._disk = QFileSystemWatcher(self)
        self._disk.fileChanged.connect(self._file_changed)
        engine.opened.connect(self._watch)

    @property
    def is_unsaved(self) -> bool:
        """A threshold alone is quickly set again, so it counts only in a review that has a file."""
        now = self.engine.review
        if self._as_saved is not None:
            return _content(now) != _content(self._as_saved)
        is_pasted = any(s.text is not None for each in saved.inputs_of(now) for s in each.sources)
        return bool(now.bookmarks or now.row_notes or now.settings.choose.complexities or is_pasted)

    def open_path(self, path: str) -> None:
        path = str(Path(path).absolute())
        if saved.is_saved_review(path):
            self._restore(
                lambda _: saved.read_document(Path(path)),
                {},
                lambda r: self._replace(r, Path(path)),
            )
        else:
            self.open_input(Input(Source(path)))

    def open_input(self, wanted: Input, keep: bool = False) -> None:
        """With `keep`, predictions take the place of the open ones within the same review."""
        remembered = self.preferences.remembered_roles()

        def work(ask: Asker) -> Data:
            table, read = loading.read_input(wanted, ask.progress)
            roles = read.roles or remembered.get(header_key(table.columns))
            return _interpreted(ask, table, changed(read, roles=roles))

        self._load(f"Opening {wanted.source.name}", work, lambda data: self._adopt(data, keep))

    def choose_columns(
        self, table: Table, wanted: Input, outputs: Sequence[str], done: Callable[[str], None]
    ) -> Job:
        """`done` gets the reason why the choice cannot be used, or an empty string."""
        open_now = self.engine.review.predictions
        keep = open_now is not None and open_now.input.source.path == wanted.source.path

        def work(ask: Asker) -> Data:
            roles = wanted.roles
            if isinstance(roles, Roles) and not roles.models:
                roles = with_chosen_models(table, roles, outputs)
            return loading.interpret(table, changed(wanted, roles=roles), progress=ask.progress)

        def adopt(data: Data) -> None:
            if data.input and data.input.roles:
                self.preferences.remember_roles(table.columns, data.input.roles)
            done("")
            self._adopt(data, keep)

        return self.engine.run("Reading the columns", work, adopt, lambda error: done(error.cause))

    def add_models(self, path: str) -> None:
        data = self.engine.review.data

        def work(ask: Asker) -> Data:
            return loading.load(
                loading.with_models_of(data, Source(path), ask.progress), (), ask.progress
            )

        self._load(f"Adding {Path(path).name}", work, lambda both: self._adopt(both, keep=True))

    def rank_files(self, paths: Sequence[str]) -> None:
        def adopt(files: tuple[Predictions, ...]) -> None:
            review = replace(self.engine.review, dataset_files=files, datasets=None)
            self.engine.open(
                review.changed(
                    ViewSettings.workspace.to("datasets") | DatasetSettings.column.to(None)
                )
            )

        sources = [Source(path) for path in paths]
        self._load(
            "Opening the files", lambda ask: loading.load_predictions(sources, ask.progress), adopt
        )

    def reload(self) -> None:
        review = self.engine.review
        self._restore(lambda ask: saved.document_of(ask, review), {}, self.engine.open)

    def apply_to(self, path: str) -> None:
        """The result is a new, unsaved review, so that saving cannot overwrite last week's."""
        review = self.engine.review
        self._restore(
            lambda ask: saved.applied_to(saved.document_of(ask, review), Source(path)),
            {},
            self._replace,
        )

    def recover(self, path: Path) -> None:
        def adopt(review: Review) -> None:
            def go_on() -> None:
                self.autosave.adopt(path)
                self.path, self._as_saved = None, Review()
                self.engine.open(review)

            self.before_replacing(go_on)

        self._restore(lambda _: saved.read_document(path), {}, adopt)

    def close_review(self) -> None:
        self._replace(Review())

    def save(self, path: Path, then: Callable[[], None] = lambda: None) -> None:
        review = self.engine.review

        def done(_: None) -> None:
            self.path, self._as_saved = path, review
            self.preferences.add_recent(str(path))
            self.autosave.update()
            self.written.emit()
            then()

        self.engine.run("Saving", lambda ask: saved.save(ask, review, path), done)

    def _load(
        self,
        label: str,
        work: Callable[[Asker], T],
        done: Callable[[T], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> None:
        if self._loading is not None:
            self.engine.runner.cancel(self._loading)

        def finish(result: T) -> None:
            self._loading = None
            done(result)

        self._loading = self.engine.run(label, work, finish, refused or self._refused)

    def _refused(self, error: InputError) -> None:
        self._loading = None
        if isinstance(error, NeedsChoice):
            self.needs_choice.emit(error)
        else:
            self.engine.report(error)

    def _restore(
        self,
        document: Callable[[Asker], SavedReview],
        found: dict[str, str],
        done: Callable[[Review], None],
    ) -> None:
        def refused(error: InputError) -> None:
            if isinstance(error, saved.MissingData):
                self.needs_locating.emit(
                    error, lambda path: self._restore(document, found | {error.path: path}, done)
                )
            else:
                self._refused(error)

        self._load(
            "Opening the review",
            lambda ask: saved.restore(ask, document(ask), found),
            done,
            refused,
        )

    def _adopt(self, data: Data, keep: bool) -> None:
        review = self.engine.review
        if data.input and data.input.source.path:
            self.preferences.add_recent(data.input.source.path)
        if not isinstance(data, Predictions):
            change: Change = (
                ViewSettings.workspace.to(home_of(data))
                | DatasetSettings.column.to(None)
                | TableSettings.search.to("")
            )
            self.engine.open(review.holding(data).changed(change))
        elif keep and review.predictions is not None:
            is_same_task = data.task == review.data.task and data.positive == review.data.positive
            change = TableSettings.selection.to(None)
            if not is_same_task:
                change |= ViewSettings.positive.to(None)
            review = replace(review.holding(data).changed(change), notices=())
            self.engine.run(
                "Placing the notes", lambda _: saved.carried_over(review), self.engine.open
            )
        elif review.predictions is None and self.path is None:
            self.engine.open(
                review.holding(data).changed(
                    ViewSettings.workspace.to(None) | TableSettings.search.to("")
                )
            )
        else:
            self._replace(Review(data))

    def _replace(self, review: Review, path: Path | None = None) -> None:
        def go_on() -> None:
            self.path, self._as_saved = path, review if path else None
            if path is not None:
                self.preferences.add_recent(str(path))
            self.engine.open(review)

        self.before_replacing(go_on)

    def _watch(self) -> None:
        if watched := self._disk.files() + self._disk.directories():
            self._disk.removePaths(watched)
        if paths := [path for path in saved.input_paths(self.engine.review) if path]:
            self._disk.addPaths(paths)

    def _file_changed(self, path: str) -> None:
        self.changed_on_disk.emit(Path(path).name, Path(path).exists())


def _content(review: Review) -> tuple[object, ...]:
    settings = review.settings.changed(ViewSettings.workspace.to(None))
    return settings, review.bookmarks, review.row_notes, saved.inputs_of(review)


def _interpreted(ask: Asker, table: Table, wanted: Input) -> Data:
    """A fault in a guessed column may be a fault of the guess, so the user gets to choose again."""
    try:
        return loading.interpret(table, wanted, progress=ask.progress)
    except NeedsChoice:
        raise
    except InputError as error:
        raise NeedsChoice(
            Caution(error.cause, error.remedy), table, wanted, is_fault=True
        ) from None
