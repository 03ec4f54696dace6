"""Work on other threads, with progress and cancel. Results arrive on the GUI thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Literal

from msgspec import Struct
from PySide6.QtCore import QObject, Qt, Signal

from modelacc_gui.errors import Cancelled, InputError, Progress
from modelacc_gui.review.questions.asking import Answer

Lane = Literal["needed", "optional", "task", "output", "saving", "quiet"]
"""Separate lanes, so that a long bootstrap never keeps a curve or a file waiting."""
_WORKERS: dict[Lane, int] = {
    "needed": 3,
    "optional": 2,
    "task": 3,
    "output": 2,
    "saving": 1,
    "quiet": 1,
}
_CLOSING_SECONDS = 0.5


class Job(Struct, eq=False):
    label: str
    lane: Lane
    done: Callable[[Answer], None]
    share: float = -1
    is_cancelled: bool = False
    ended: Callable[[], None] = lambda: None
    """Called just before `done`."""

    @property
    def can_be_cancelled(self) -> bool:
        """A save that was stopped could still reach the disk, with nobody told."""
        return self.lane not in ("saving", "quiet")

    @property
    def is_writing(self) -> bool:
        return self.lane in ("output", "saving")

    def progress(self, share: float) -> None:
        """Called on the worker."""
        if self.is_cancelled:
            raise Cancelled
        if share >= 0:
            self.share = share


class JobRunner(QObject):
    changed = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._pools = {lane: ThreadPoolExecutor(size, lane) for lane, size in _WORKERS.items()}
        self._is_open = True
        self._futures: set[Future[None]] = set()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        label: str,
        work: Callable[[Progress], object],
        done: Callable[[Answer], None],
        lane: Lane,
    ) -> Job:
        job = Job(label, lane, done)
        if self._is_open:
            self.jobs.append(job)
            future = self._pools[lane].submit(self._run, job, work)
            self._futures.add(future)
            future.add_done_callback(self._futures.discard)
            self.changed.emit()
        return job

    def cancel(self, job: Job) -> None:
        """Takes effect at once: whatever the worker still finishes is thrown away."""
        job.is_cancelled = True
        if job in self.jobs:
            self.jobs.remove(job)
            self.changed.emit()

    def close(self) -> None:
        """Waits only briefly, since a worker deep inside a library cannot be stopped."""
        self._is_open = False
        for job in list(self.jobs):
            self.cancel(job)
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)
        wait([each for each in list(self._futures) if not each.cancelled()], _CLOSING_SECONDS)
        self._futures.clear()

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        try:
            job.progress(-1)
            answer = Answer(work(job.progress))
        except Cancelled:
            return
        except MemoryError:
            answer = Answer(error=InputError("There is not enough memory for this."))
        except BaseException as error:  # polars' panics are not Exceptions.
            answer = Answer(error=error)
        if not job.is_cancelled:
            self._finished.emit(job, answer)

    def _deliver(self, job: Job, answer: Answer) -> None:
        if not job.is_cancelled:
            self.jobs.remove(job)
            job.ended()
            job.done(answer)
            self.changed.emit()
