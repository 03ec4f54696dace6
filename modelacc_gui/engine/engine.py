"""The one shared engine: it holds the review, and tells every dock when it changes."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from modelacc_gui.engine.jobs import Job, JobRunner, Lane
from modelacc_gui.errors import Action, InputError
from modelacc_gui.review.questions.asking import Answer, Asker, Cache, Question
from modelacc_gui.review.state.declaration import Change, Setting
from modelacc_gui.review.state.review import Review

T = TypeVar("T")
_UNDO_STEPS = 200
_GESTURE_SECONDS = 0.8
_log = logging.getLogger(__name__)


class MetricsEngine(QObject):
    """Use it from the GUI thread only."""

    about_to_change = Signal()
    changed = Signal()
    opened = Signal()
    """Other data now lies under the review. `changed` follows."""
    answered = Signal(object, object)
    failed = Signal(object)
    """With an `InputError`."""
    asked_for = Signal(object)
    """With an `Action` that is more than a change of settings."""
    said = Signal(str)
    """News that needs no answer, such as a finished export."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.review = Review()
        self.cache = Cache()
        self.runner = JobRunner(self)
        self.declined: set[Question[Any]] = set()
        """Questions that the user cancelled, which are not asked again until `resume`."""
        self._past: list[Review] = []
        self._future: list[Review] = []
        self._gesture: tuple[frozenset[Setting[Any]], float] = (frozenset(), 0.0)
        self._wanted: dict[object, set[Question[Any]]] = {}
        self._asked: dict[Question[Any], Job] = {}

    def open(self, review: Review, carry: Callable[[Review], Review] | None = None) -> None:
        """Show a review of other data.

        With `carry`, which puts an earlier state on the new data, Undo and Redo go on working.
        """
        self.about_to_change.emit()
        if review.predictions is not self.review.predictions:
            self.cache = Cache()
        self.review = review
        self._past = [carry(each) for each in self._past] if carry else []
        self._future = [carry(each) for each in self._future] if carry else []
        self.declined.clear()
        self.opened.emit()
        self.changed.emit()

    @property
    def history(self) -> list[Review]:
        """Every state that Undo or Redo can reach, with the present one."""
        return [*self._past, self.review, *self._future]

    def run_on_latest(
        self,
        label: str,
        work: Callable[[Asker, list[Review], Review], T],
        done: Callable[[T], object],
        started: Callable[[Job], object] = lambda _: None,
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """Run work on the history and the review, whose result takes the review's place.

        If the user changes anything meanwhile, the work is done again.
        """
        history = self.history
        review = self.review

        def finish(result: T) -> None:
            if self.review is review:
                done(result)
            else:
                self.run_on_latest(label, work, done, started, refused)

        started(self.run(label, lambda ask: work(ask, history, review), finish, refused))

    def change(self, change: Change, continuous: bool = False) -> None:
        """Change some settings.

        `continuous` changes in quick succession, such as a drag, undo as one.
        """
        review = self.review.changed(change)
        if review.settings == self.review.settings:
            return
        fields = frozenset(change.values)
        now = time.monotonic()
        is_same = (
            continuous and self._gesture[0] == fields and now - self._gesture[1] < _GESTURE_SECONDS
        )
        is_only_a_move = all(setting.standing == "place" for setting in fields)
        self.edit(review, remember=not is_same and not is_only_a_move)
        self._gesture = (fields if continuous else frozenset(), now)

    def act(self, action: Action, continuous: bool = False) -> None:
        if isinstance(action, Change):
            self.change(action, continuous)
        else:
            self.asked_for.emit(action)

    def edit(self, review: Review, remember: bool = True) -> None:
        if remember:
            self._past = [*self._past[-_UNDO_STEPS:], self.review]
            self._future.clear()
        self._show(review)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: list[Review], target: list[Review]) -> None:
        if source:
            target.append(self.review)
            notes = [(r.bookmarks, r.row_notes) for r in (self.review, source[-1])]
            if notes[0] != notes[1]:  # Unlike a figure, a note may change out of sight.
                self.said.emit(
                    f"{'Undid' if source is self._past else 'Redid'} a bookmark or note."
                )
            self._show(source.pop())

    def _show(self, review: Review) -> None:
        self.about_to_change.emit()
        self.review = review
        self._gesture = (frozenset(), 0.0)
        self.changed.emit()

    def want(self, who: object, questions: dict[Question[Any], Lane]) -> None:
        """Say what `who` waits for now. Work that nobody waits for any more is cancelled."""
        self._wanted[who] = set(questions)
        for asked in [
            q for q in self._asked if not any(q in each for each in self._wanted.values())
        ]:
            self.runner.cancel(self._asked.pop(asked))
        for asked, lane in questions.items():
            if asked not in self._asked:
                work = partial(_answer, self.cache, asked)
                self._asked[asked] = self.runner.start(
                    asked.label, work, partial(self._arrived, asked), lane
                )

    def _arrived(self, asked: Question[Any], answer: Answer) -> None:
        del self._asked[asked]
        self.answered.emit(asked, answer)

    def run(
        self,
        label: str,
        work: Callable[[Asker], T],
        done: Callable[[T], object],
        refused: Callable[[InputError], object] | None = None,
        lane: Lane = "task",
    ) -> Job:
        """Run a task, such as a load or an export, and call `done` with its result."""
        cache = self.cache

        def finish(answer: Answer) -> None:
            if answer.error is None:
                done(answer.value)
            elif refused and isinstance(answer.error, InputError):
                refused(answer.error)
            else:
                self.report(answer.error)

        return self.runner.start(label, lambda progress: work(Asker(cache, progress)), finish, lane)

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.failed.emit(error)
            return
        _log.error("Unexpected failure", exc_info=error)
        self.failed.emit(
            InputError(
                f"Something went wrong inside ModelAcc ({type(error).__name__}: {error}). "
                "Your review "
                "is still open. The details are in the log: see Help > About."
            )
        )

    def cancel(self) -> None:
        self.declined |= set(self._asked)
        self._asked.clear()
        for job in [job for job in self.runner.jobs if job.can_be_cancelled]:
            self.runner.cancel(job)
        self.changed.emit()

    def resume(self) -> None:
        self.declined.clear()
        self.changed.emit()


def _answer(cache: Cache, asked: Question[Any], progress: Callable[[float], None]) -> object:
    return Asker(cache, progress)(asked)
