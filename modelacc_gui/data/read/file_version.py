"""Reading parts of a file again, only while it holds what it held when it was opened."""

import hashlib
import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from modelacc_gui.errors import FileChanged

LARGE_TEXT_BYTES = 30_000_000
_OF_TEXT = (".csv", ".tsv", ".txt")
_HASHED_AT_ONCE = 1 << 22
"""After each block, the thread waits for its turn among the imports."""
_BEGUN: dict[tuple[object, ...], Future[str]] = {}


def fingerprint_ahead(path: Path) -> None:
    """Begin on a large text's fingerprint, while the imports leave the other cores idle."""
    with suppress(OSError):  # The reader will say what is wrong.
        if path.suffix.lower() in _OF_TEXT and path.stat().st_size >= LARGE_TEXT_BYTES:
            FileVersion(path).begin_fingerprint()


def _digest_of(file: BufferedReader) -> str:
    digest = hashlib.sha256()
    block = memoryview(bytearray(_HASHED_AT_ONCE))
    while size := file.readinto(block):
        digest.update(block[:size])
    return digest.hexdigest()


def _stamp(file: BinaryIO) -> tuple[int, ...]:
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class FileVersion:
    """No handle stays open, since on Windows that would keep others from replacing the file."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.fingerprint = ""
        """Set once the whole file has been read."""
        self._changed_to: tuple[int, ...] = ()
        with self.path.open("rb") as file:
            self._stamp = _stamp(file)

    def begin_fingerprint(self) -> None:
        def take() -> str:
            with self.opened() as file:
                return _digest_of(file)

        _BEGUN[self.path, self._stamp] = ThreadPoolExecutor(1).submit(take)

    def begun_fingerprint(self) -> Future[str] | None:
        """The one that was begun ahead, if it is of this very version."""
        return _BEGUN.pop((self.path, self._stamp), None)

    @contextmanager
    def opened(self) -> Iterator[BufferedReader]:
        try:
            with self.path.open("rb") as file:
                self._check(file)
                yield file
                self._check(file)
        except OSError:
            raise FileChanged(self.path.name) from None

    def _check(self, file: BufferedReader) -> None:
        """A file that was only touched, or copied over itself, is the same version."""
        stamp = _stamp(file)
        if stamp == self._stamp:
            return
        if stamp == self._changed_to:
            raise FileChanged(self.path.name)
        file.seek(0)
        is_same_size = stamp[1] == self._stamp[1]
        if not is_same_size or _digest_of(file) != self.fingerprint:
            self._changed_to = stamp
            raise FileChanged(self.path.name)
        self._stamp = stamp
