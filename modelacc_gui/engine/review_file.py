"""The file that the open review belongs in: what is unsaved, saving, and merging."""

from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct, field
from PySide6.QtCore import QObject, Signal

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.preferences import Preferences
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.saved.codec import SavedReview
from modelacc_gui.review.saved.merging import Conflict, Merged, Side, merged
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import FACTS, ChooseSettings, ViewSettings


def _content(review: Review) -> tuple[object, ...]:
    settings = review.settings.changed(ViewSettings.workspace.to(None))
    return settings, review.bookmarks, review.row_notes, storage.inputs_of(review)


def _do_nothing() -> None:
    pass


class _Tie(Struct, eq=False):
    """Between one review and its file. Each review that is opened gets a new one."""

    base: SavedReview = field(default_factory=SavedReview)
    """What the file held when it was last read or written."""
    content: tuple[object, ...] | None = None


class SaveRequest(Struct, frozen=True, eq=False):
    """A save that waits its turn.

    It holds the review that was open when it was made, whatever is opened before its turn.
    """

    tie: _Tie
    review: Review
    path: Path
    then: Callable[[], None]
    overwrites: bool = False


class ReviewFile(QObject):
    written = Signal()
    conflicted = Signal(object, object)
    """With a `ChangedOnDisk`, and the `SaveRequest` that met it."""
    disputed = Signal(object, object)
    """With a merge's `Conflict`s, and what to call with the side chosen for each."""
    merged = Signal()

    def __init__(self, engine: MetricsEngine, preferences: Preferences) -> None:
        super().__init__(engine)
        self._engine = engine
        self._preferences = preferences
        self._tie = _Tie()
        self._waiting: deque[SaveRequest] = deque()
        self._running: SaveRequest | None = None
        engine.runner.changed.connect(self._start_next)

    @property
    def base(self) -> SavedReview:
        return self._tie.base

    @property
    def path(self) -> Path | None:
        """Where the review is, or is about to be."""
        for request in reversed([self._running, *self._waiting]):
            if request is not None and request.tie is self._tie:
                return request.path
        return Path(self.base.home.path) if self.base.home else None

    @property
    def is_unsaved(self) -> bool:
        """A threshold alone is quickly set again, so it counts only in a review that has a file."""
        now = self._engine.review
        if self._tie.content is not None:
            return _content(now) != self._tie.content
        sources = (source for each in storage.inputs_of(now) for source in each.sources)
        is_pasted = any(source.text is not None for source in sources)
        has_facts = any(
            setting in now.settings.values for setting in (*FACTS, ChooseSettings.complexities)
        )
        return bool(now.bookmarks or now.row_notes or has_facts or is_pasted)

    @property
    def would_be_lost(self) -> bool:
        """Whether closing would lose work.

        It looks at the disk, so it is for the moment of closing.
        """
        home = self.base.home
        return self.is_unsaved or (home is not None and not Path(home.path).exists())

    def forget(self) -> None:
        self._tie = _Tie()

    def track(self, document: SavedReview, as_saved: Review | None) -> None:
        """Follow the file of a review that was just opened.

        `as_saved` is None if the review differs from it.
        """
        self._tie = _Tie()
        self._update(self._tie, document, as_saved)

    def _update(self, tie: _Tie, document: SavedReview, as_saved: Review | None) -> None:
        tie.base = document
        tie.content = () if as_saved is None else _content(as_saved)
        if document.home:
            self._preferences.add_recent(document.home.path)

    def save(self, path: Path, then: Callable[[], None] = _do_nothing) -> None:
        self._enqueue(SaveRequest(tie=self._tie, review=self._engine.review, path=path, then=then))

    def is_open(self, request: SaveRequest) -> bool:
        """Whether its review is still the one in the window."""
        return request.tie is self._tie

    def save_again(self, request: SaveRequest, path: Path) -> None:
        """Repeat a save after a conflict: over the other window's save, or to another path."""
        review = self._engine.review if self.is_open(request) else request.review
        self._enqueue(replace(request, review=review, path=path, overwrites=True))

    def _enqueue(self, request: SaveRequest) -> None:
        self._waiting.append(request)
        self._start_next()

    def _start_next(self) -> None:
        """One at a time, or a save would take the one before it for another window's."""
        if any(job.lane == "saving" for job in self._engine.runner.jobs):
            return
        self._running = self._waiting.popleft() if self._waiting else None
        if self._running is not None:
            self._run(self._running)

    def _run(self, request: SaveRequest) -> None:
        home = request.tie.base.home
        expected = None
        if home and not request.overwrites and request.path.resolve() == Path(home.path).resolve():
            expected = home.fingerprint

        def work(ask: Asker) -> SavedReview:
            return storage.save(ask, request.review, request.path, expected)

        def done(document: SavedReview) -> None:
            self._update(request.tie, document, request.review)
            self.written.emit()
            if self.is_open(request):  # What was to follow is about that review alone.
                request.then()

        def refused(error: InputError) -> None:
            is_repeated = any(each.tie is request.tie for each in self._waiting)
            if not isinstance(error, storage.ChangedOnDisk):
                self._engine.report(error)
            elif not is_repeated:
                self.conflicted.emit(error, request)

        self._engine.run("Saving", work, done, refused, "saving")

    def merge_and_save(self, request: SaveRequest, settled: Mapping[Conflict, Side] = {}) -> None:
        if not self.is_open(request):
            self.conflicted.emit(storage.ChangedOnDisk(request.path), request)
            return
        base = request.tie.base

        def work(ask: Asker, _: list[Review], mine: Review) -> tuple[SavedReview, Merged]:
            theirs = storage.read_document(request.path)
            return theirs, merged(base, mine, theirs, settled, ask.progress)

        def answered(sides: Mapping[Conflict, Side]) -> None:
            self.merge_and_save(request, {**settled, **sides})

        def done(found: tuple[SavedReview, Merged]) -> None:
            theirs, both = found
            if not self.is_open(request):
                answered({})
            elif both.conflicts:
                self.disputed.emit(both.conflicts, answered)
            else:
                self._update(request.tie, theirs, None)
                self._show(both.review)
                self.save(request.path, request.then)
                self.merged.emit()

        self._engine.run_on_latest("Merging", work, done)

    def _show(self, review: Review) -> None:
        if review.predictions is self._engine.review.predictions:
            self._engine.edit(review)
        else:
            self._engine.open(review)
