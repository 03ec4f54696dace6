"""Opening and reloading. Whatever fails leaves the open review as it was."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from PySide6.QtCore import QObject, Signal

from modelacc_gui.data import loading, several_files
from modelacc_gui.data.guess.chosen_columns import with_chosen_models
from modelacc_gui.data.kinds import Data, kind_of
from modelacc_gui.data.loading import NeedsChoice
from modelacc_gui.data.roles import Input, Join, Recast
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.tables.number_table import NumberTable
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.engine.autosave import Autosave
from modelacc_gui.engine.disk_watch import DiskWatch
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.jobs import Job
from modelacc_gui.engine.preferences import Preferences, header_key
from modelacc_gui.engine.review_file import ReviewFile
from modelacc_gui.errors import Caution, InputError, NotText
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.saved.carrying import Carrier, carrier_to
from modelacc_gui.review.saved.codec import SavedReview
from modelacc_gui.review.saved.handover import is_handed_over
from modelacc_gui.review.saved.references import NO_RENAMES, Renames, Unmatched
from modelacc_gui.review.saved.row_identity import places_of
from modelacc_gui.review.saved.row_notes import placed
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import (
    DatasetSettings,
    LabSettings,
    TableSettings,
    ViewSettings,
)

T = TypeVar("T")
Loaded = Callable[[list[Data], bool], None]
"""Takes a review's tables, and whether the user had to mend their paths or columns."""


class Obstacle(Struct, frozen=True):
    """Why a review's data cannot be read, and how to try again."""

    error: InputError
    work: SavedReview | None
    """Its notes stay readable."""
    retry: Callable[[Any], None]
    """Takes the new path of missing data, the data of columns chosen anew, or `Renames`."""


class Session(QObject):
    needs_choice = Signal(object)
    """With a `NeedsChoice`."""
    obstructed = Signal(object)
    """With an `Obstacle`."""

    def __init__(self, engine: MetricsEngine, preferences: Preferences) -> None:
        super().__init__(engine)
        self.engine = engine
        self.preferences = preferences
        self.file = ReviewFile(engine, preferences)
        self.autosave = Autosave(engine, preferences.folder / "recovery", self.file)
        self.before_replacing: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        """Asks the user about unsaved work, and calls its argument unless they cancel."""
        self._loading: Job | None = None
        self.disk = DiskWatch(self)
        engine.opened.connect(lambda: self.disk.watch(storage.input_paths(engine.review)))

    def open_path(self, path: str) -> None:
        path = str(Path(path).absolute())
        if storage.is_saved_review(path):
            self._open_saved(Path(path), is_autosave=False)
        else:
            self.open_input(Input(Source(path)))

    def recover(self, path: Path) -> None:
        self._open_saved(path, is_autosave=True)

    def open_input(self, wanted: Input) -> None:
        remembered = self.preferences.remembered_roles()

        def work(ask: Asker) -> Data:
            table, read = loading.read_input(wanted, ask.progress)
            roles = read.roles or remembered.get(header_key(table.columns))
            return _interpreted(ask, table, replace(read, roles=roles))

        def refused(error: InputError) -> None:
            if isinstance(error, NotText):
                self.obstructed.emit(Obstacle(error, None, with_encoding))
            else:
                self._refused(error)

        def with_encoding(name: str) -> None:
            self.open_input(replace(wanted, source=replace(wanted.source, encoding=name)))

        self._load(f"Opening {wanted.source.name}", work, self.adopt, refused)

    def add_models(self, path: str) -> None:
        data = self.engine.review.data

        def work(ask: Asker) -> Data:
            both = several_files.with_models_of(data, Source(path), ask.progress)
            return loading.load(both, progress=ask.progress)

        self._load(f"Adding {Path(path).name}", work, self.adopt_in_review)

    def recast(self, recast: Recast) -> None:
        data = self.engine.review.data

        def work(ask: Asker) -> Data:
            roles = recast.roles
            if recast.added:
                outputs = roles.output_columns
                more = with_chosen_models(data.as_read, replace(roles, models=()), recast.added)
                new = [model for model in more.models if set(model.columns).isdisjoint(outputs)]
                roles = replace(roles, models=(*roles.models, *new))
            return loading.interpret(
                data.as_read, replace(data.input, roles=roles), progress=ask.progress
            )

        self._load("Reading the columns", work, self.adopt_in_review)

    def reread(self, table: Table, wanted: Input) -> None:
        self._load(
            "Reading the columns",
            lambda ask: loading.interpret(table, wanted, progress=ask.progress),
            self.adopt_in_review,
        )

    def rank_files(self, paths: Sequence[str]) -> None:
        sources = [Source(path) for path in paths]
        self._load(
            "Opening the files",
            lambda ask: several_files.load_predictions(sources, ask.progress),
            self._adopt_datasets,
        )

    def open_together(self, paths: Sequence[str]) -> None:
        def adopt(found: Data | tuple[Predictions, ...]) -> None:
            if isinstance(found, tuple):
                self._adopt_datasets(found)
            else:
                self.adopt(found)

        sources = [Source(path) for path in paths]
        self._load(
            "Opening the files",
            lambda ask: several_files.load_together(sources, ask.progress),
            adopt,
        )

    def _adopt_datasets(self, files: tuple[Predictions, ...]) -> None:
        def carry(review: Review) -> Review:
            return replace(review, dataset_files=files, datasets=None)

        change = ViewSettings.workspace.to("datasets") | DatasetSettings.column.to(None)
        self.engine.open(carry(self.engine.review).changed(change), carry)

    def reload(self) -> None:
        self._read_again(storage.inputs_of(self.engine.review), is_new_review=False)

    def apply_to(self, path: str, joined: Sequence[str] = ()) -> None:
        """The result is a new, unsaved review, so that saving cannot overwrite last week's."""
        document = SavedReview(inputs=tuple(storage.inputs_of(self.engine.review)))
        applied = storage.applied_to(
            document, Source(path), [Join(Source(each)) for each in joined]
        )
        self._read_again(applied.all_inputs, is_new_review=True)

    def close_review(self) -> None:
        self._replace(Review(), self.file.forget)

    def adopt(self, data: Data) -> None:
        """Predictions start a new review. Other tables join the open one."""
        review = self.engine.review
        if data.input and data.input.source.path and not is_handed_over(data.input.source.path):
            self.preferences.add_recent(data.input.source.path)
        if isinstance(data, Predictions) and (review.predictions or self.file.path):
            self._replace(Review(data), self.file.forget)
            return
        change = ViewSettings.workspace.to(kind_of(data).home) | TableSettings.search.to("")
        change |= DatasetSettings.column.to(None) | TableSettings.selection.to(None)
        if isinstance(data, NumberTable):
            change |= LabSettings.function.to("file")
        self.engine.open(review.holding(data).changed(change), lambda old: old.holding(data))

    def adopt_in_review(self, data: Data) -> None:
        """The same table with other roles, under the same settings and notes."""
        if not isinstance(data, Predictions) or self.engine.review.predictions is None:
            self.adopt(data)
            return

        def work(_: Asker, history: list[Review], review: Review) -> Carrier:
            notes = [note for each in history for note in each.row_notes]
            is_same_table = data.table.source == review.data.table.source and (
                len(data.table) == len(review.data.table)
            )
            places = {} if is_same_table else places_of(notes, data)
            return Carrier(replace(review.holding(data), notices=()), places)

        def done(carrier: Carrier) -> None:
            old = self.engine.review.data
            change = TableSettings.selection.to(None)
            if (data.task, data.positive) != (old.task, old.positive):
                change |= ViewSettings.positive.to(None)
            self.engine.open(carrier.carry(self.engine.review).changed(change), carrier.carry)

        self.engine.run_on_latest("Placing the notes", work, done, self._set_loading)

    def place_notes(self) -> None:
        """Look for the rows of notes that were written on earlier data."""

        def work(_: Asker, history: list[Review], review: Review) -> Review:
            unplaced = [note for note in review.row_notes if note.row is None]
            places = places_of(unplaced, review.data) if review.predictions else {}
            return replace(review, row_notes=placed(review.row_notes, places))

        self.engine.run_on_latest(
            "Placing the notes", work, lambda review: self.engine.edit(review, False)
        )

    def _open_saved(self, path: Path, is_autosave: bool) -> None:
        def show(document: SavedReview, is_mended: bool, review: Review) -> None:
            def own_it() -> None:
                if is_autosave:
                    self.autosave.adopt(path)
                    self.file.track(document.base or SavedReview(home=document.home), None)
                elif is_handed_over(path):
                    self.file.forget()
                else:
                    self.file.track(document, None if is_mended else review)

            self._replace(review, own_it)

        def place(
            document: SavedReview,
            loaded: list[Data],
            is_mended: bool,
            answers: Renames = NO_RENAMES,
        ) -> None:
            def work(ask: Asker) -> Review:
                return storage.reopened(ask, document, loaded, answers)

            retry = partial(place, document, loaded, True)
            refused = partial(self._ask_names, document, retry)
            self._load("Opening the review", work, partial(show, document, is_mended), refused)

        self._load(
            "Opening the review",
            lambda _: storage.read_document(path, is_autosave),
            lambda document: self._load_inputs(
                document.all_inputs, document, partial(place, document)
            ),
        )

    def _read_again(self, inputs: list[Input], is_new_review: bool) -> None:
        """The settings and notes are taken as they stand once the reading is over."""

        def work(
            loaded: list[Data], answers: Renames, ask: Asker, history: list[Review], review: Review
        ) -> tuple[Carrier, SavedReview]:
            document = storage.document_of(ask, review)
            notes = [note for each in history for note in each.row_notes]
            return carrier_to(document, loaded, notes, answers), document

        def done(found: tuple[Carrier, SavedReview]) -> None:
            carrier, document = found
            now = self.engine.review

            def carry(old: Review) -> Review:
                is_alike = old.settings.threshold.choices == now.settings.threshold.choices
                old = replace(old, settings=storage.pinned(old, old.settings))
                return carrier.carry(old, document.decided if is_alike else ())

            if not carrier.holds_thresholds and not is_new_review:
                self.engine.open(carrier.carry(now), carry)
                return
            if is_new_review:
                self.file.forget()
            self.engine.open(carrier.carry(document, document.decided), carry)

        def place(loaded: list[Data], _: bool) -> None:
            def go_on(answers: Renames = NO_RENAMES) -> None:
                self.engine.run_on_latest(
                    "Placing the notes",
                    partial(work, loaded, answers),
                    done,
                    started=self._set_loading,
                    refused=partial(self._ask_names, None, go_on),
                )

            if is_new_review:
                self.before_replacing(go_on)
            else:
                go_on()

        self._load_inputs(inputs, None, place)

    def _load_inputs(
        self, inputs: list[Input], work: SavedReview | None, done: Loaded, is_mended: bool = False
    ) -> None:
        def retry(error: InputError, answer: Any) -> None:
            if isinstance(error, storage.MissingData):
                moves = {error.path: str(answer)}
                moved = SavedReview(inputs=tuple(inputs)).with_paths(
                    lambda name: moves.get(name, name)
                )
                self._load_inputs(moved.all_inputs, work, done, is_mended=True)
            elif isinstance(error, storage.UnfitColumns):
                mended = [*inputs[: error.place], answer.input, *inputs[error.place + 1 :]]
                self._load_inputs(mended, work, done, is_mended=True)

        self._load(
            "Reading the data",
            lambda ask: storage.load_inputs(inputs, ask.progress),
            lambda loaded: done(loaded, is_mended),
            lambda error: self.obstructed.emit(Obstacle(error, work, partial(retry, error))),
        )

    def _load(
        self,
        label: str,
        work: Callable[[Asker], T],
        done: Callable[[T], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> None:
        self._set_loading(self.engine.run(label, work, done, refused or self._refused))

    def _set_loading(self, job: Job | None) -> None:
        """Cancel any earlier load, since only the latest may finish."""
        if self._loading is not None:
            self.engine.runner.cancel(self._loading)
        self._loading = job
        if job is not None:
            job.ended = self._let_go

    def _let_go(self) -> None:
        """A finished job still holds the data that it was about."""
        self._loading = None

    def _refused(self, error: InputError) -> None:
        if isinstance(error, NeedsChoice):
            self.needs_choice.emit(error)
        else:
            self.engine.report(error)

    def _ask_names(
        self, work: SavedReview | None, retry: Callable[[Renames], None], error: InputError
    ) -> None:
        if isinstance(error, Unmatched):
            self.obstructed.emit(Obstacle(error, work, retry))
        else:
            self.engine.report(error)

    def _replace(self, review: Review, own_it: Callable[[], None]) -> None:
        def go_on() -> None:
            self._set_loading(None)
            own_it()
            self.engine.open(review)

        self.before_replacing(go_on)


def _interpreted(ask: Asker, table: Table, wanted: Input) -> Data:
    """A fault in a guessed column may be a fault of the guess, so the user gets to choose again."""
    try:
        return loading.interpret(table, wanted, progress=ask.progress, guess_rest=True)
    except NeedsChoice:
        raise
    except InputError as error:
        raise NeedsChoice(
            Caution(error.cause, error.remedy), table, wanted, is_fault=True
        ) from None
