"""Reading parts of a file again, only while it holds what it held when it was opened."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from modelacc_gui.errors import FileChanged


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

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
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
        if not is_same_size or hashlib.file_digest(file, "sha256").hexdigest() != self.fingerprint:
            self._changed_to = stamp
            raise FileChanged(self.path.name)
        self._stamp = stamp
