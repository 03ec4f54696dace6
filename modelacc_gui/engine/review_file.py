"""The file that the open review belongs in: what is unsaved, saving, and merging."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace as changed
from PySide6.QtCore import QObject, QTimer, Signal

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.preferences import Preferences
from modelacc_gui.errors import InputError
from modelacc_gui.review import saved
from modelacc_gui.review.codec import Home, SavedReview
from modelacc_gui.review.merging import merged
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.row_notes import placed, places_of
from modelacc_gui.review.settings import FACTS, ChooseSettings, ViewSettings

_SAVING = "Saving"


def _content(review: Review) -> tuple[object, ...]:
    settings = review.settings.changed(ViewSettings.workspace.to(None))
    return settings, review.bookmarks, review.row_notes, saved.inputs_of(review)


def _do_nothing() -> None:
    pass


class ReviewFile(QObject):
    written = Signal()
    conflicted = Signal(object, object)
    """With a `ChangedOnDisk`, and what was to follow the save."""

    def __init__(self, engine: MetricsEngine, preferences: Preferences) -> None:
        super().__init__(engine)
        self._engine = engine
        self._preferences = preferences
        self._base = SavedReview()
        """What the file held when it was last read or written."""
        self._content: tuple[object, ...] | None = None
        self._saves = 0

    @property
    def home(self) -> Home | None:
        return self._base.home

    @property
    def path(self) -> Path | None:
        return Path(self.home.path) if self.home else None

    @property
    def is_unsaved(self) -> bool:
        """A threshold alone is quickly set again, so it counts only in a review that has a file."""
        now = self._engine.review
        if self._content is not None:
            return _content(now) != self._content
        sources = (source for each in saved.inputs_of(now) for source in each.sources)
        is_pasted = any(source.text is not None for source in sources)
        has_facts = any(
            setting in now.settings.values for setting in (*FACTS, ChooseSettings.complexities)
        )
        return bool(now.bookmarks or now.row_notes or has_facts or is_pasted)

    def forget(self) -> None:
        self._base = SavedReview()
        self._content = None
        self._saves += 1

    def track(self, document: SavedReview, as_saved: Review | None) -> None:
        """`as_saved` is None if the review already differs from its file."""
        self._base = document
        self._content = () if as_saved is None else _content(as_saved)
        self._saves += 1
        if document.home:
            self._preferences.add_recent(document.home.path)

    def save(
        self, path: Path, then: Callable[[], None] = _do_nothing, overwrite: bool = False
    ) -> None:
        if any(job.label == _SAVING for job in self._engine.runner.jobs):
            # Begun now, it would take the save under way for another window's.
            QTimer.singleShot(50, self, lambda: self.save(path, then, overwrite))
            return
        review = self._engine.review
        saves = self._saves
        is_own = self.path is not None and path.resolve() == self.path.resolve()
        expected = self.home.fingerprint if self.home and is_own and not overwrite else None

        def done(document: SavedReview) -> None:
            if saves == self._saves:  # Otherwise another review was opened meanwhile.
                self.track(document, review)
            self.written.emit()
            then()

        def refused(error: InputError) -> None:
            if isinstance(error, saved.ChangedOnDisk):
                self.conflicted.emit(error, then)
            else:
                self._engine.report(error)

        self._engine.run(
            _SAVING, lambda ask: saved.save(ask, review, path, expected), done, refused, "output"
        )

    def merge_and_save(self, then: Callable[[], None] = _do_nothing) -> None:
        path = self.path
        base = self._base
        if path is None:
            return

        def work(ask: Asker, _: list[Review], mine: Review) -> tuple[SavedReview, Review]:
            theirs = saved.read_document(path)
            own = {type(each.roles) for each in saved.inputs_of(mine)}
            added = [each for each in theirs.inputs if type(each.roles) not in own]
            for data in saved.load_inputs(added, ask.progress):
                mine = mine.holding(data)
            notes = theirs.row_notes
            fingerprints = {each.source.fingerprint for each in theirs.inputs}
            if mine.predictions and mine.data.input.source.fingerprint not in fingerprints:
                notes = placed(notes, places_of(notes, mine.data))
            return theirs, merged(base, mine, changed(theirs, row_notes=notes))

        def done(found: tuple[SavedReview, Review]) -> None:
            theirs, both = found
            self.track(theirs, None)
            self._engine.edit(both)
            self.save(path, then)

        self._engine.run_on_latest("Merging", work, done)
