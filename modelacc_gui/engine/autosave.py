"""A copy of unsaved work that outlives a crash."""

from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.review_file import ReviewFile
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage

_DELAY_MS = 300
_RETRY_MS = 10_000


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Stale only once its process is gone, however old it is.
    return lock


class Autosave(QObject):
    failed = Signal(str)
    mended = Signal()
    """After a failure, the work is safe again."""

    def __init__(self, engine: MetricsEngine, folder: Path, file: ReviewFile) -> None:
        super().__init__(engine)
        self._engine = engine
        self._file = file
        file.written.connect(self._written)
        file.written.connect(self.update)
        self._path = folder / f"{token_hex(8)}{storage.SUFFIX}"
        self._lock = _lock_for(self._path)
        self._is_failing = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        engine.changed.connect(self.update)

    def update(self) -> None:
        if not self._timer.isActive() and (self._file.is_unsaved or self._lock.isLocked()):
            self._timer.start(_DELAY_MS)

    def abandoned(self) -> list[Path]:
        """The copies of windows that did not close properly, newest first."""
        paths = [
            path for path in self._path.parent.glob(f"*{storage.SUFFIX}") if path != self._path
        ]
        # On a full disk no lock can be made, which says nothing against the copy.
        locks = {path: _lock_for(path) for path in paths}
        free = [
            p
            for p, lock in locks.items()
            if lock.tryLock(0) or lock.error() != lock.LockError.LockFailedError
        ]
        for lock in locks.values():
            lock.unlock()
        return sorted(free, key=lambda path: -path.stat().st_mtime)

    def adopt(self, path: Path) -> None:
        """Make a recovered copy this window's own, without needing any free space."""
        self.close()
        self._path = path
        self._lock = _lock_for(path)
        self._lock.tryLock(0)

    def close(self) -> None:
        self._timer.stop()
        self._path.unlink(missing_ok=True)
        self._lock.unlock()

    def _write(self) -> None:
        review = self._engine.review
        path = self._path
        base = self._file.base
        is_needed = self._file.is_unsaved
        with suppress(OSError):  # The write below reports it.
            path.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

        def work(ask: Asker) -> None:
            if is_needed:
                storage.save(ask, review, path, base=base, is_draft=True)
            else:
                path.unlink(missing_ok=True)

        self._engine.run("Autosaving", work, self._written, self._not_written, "quiet")

    def _written(self, _: None = None) -> None:
        if self._is_failing:
            self.mended.emit()
        self._is_failing = False

    def _not_written(self, error: InputError) -> None:
        self.failed.emit(
            f"Autosave failed, and will keep trying. Save the review yourself. {error}"
        )
        self._is_failing = True
        self._timer.start(_RETRY_MS)
