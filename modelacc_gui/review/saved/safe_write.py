"""Writing a file safely: all of it or none of it, and never over an input."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from modelacc_gui.errors import InputError

_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_drafts: set[Path] = set()


def refuse_inputs(path: Path, inputs: Iterable[str]) -> None:
    for name in filter(None, inputs):
        source = Path(name)
        is_same = path.exists() and source.exists() and path.samefile(source)
        if is_same or source.resolve() in path.resolve().parents:
            raise InputError(f"{path} is an input of this review, and so is never written to.")


@contextmanager
def written_whole(path: Path, inputs: Iterable[str] = ()) -> Iterator[BinaryIO]:
    """Write beside the target and then rename, so that a failure leaves the old file as it was."""
    draft = path.resolve().with_name(f".{token_hex(6)}.part")
    _drafts.add(draft)
    try:
        refuse_inputs(path, inputs)
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        # The rename would replace it, however it is protected.
        if path.exists() and not (path.stat().st_mode & _ANY_WRITE and os.access(path, os.W_OK)):
            raise InputError(f"{path} is read-only, and was left as it is. Use another name.")
        with draft.open("wb") as stream:
            if path.exists():
                with suppress(OSError):  # Some file systems have no permissions to copy.
                    shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path.resolve())
    except OSError as error:
        cause = f"Cannot write {path}: {error.strerror or error}"
        if isinstance(error, PermissionError) and sys.platform == "win32" and path.is_file():
            cause = f"{cause.rstrip('.')}. If another program has it open, close it there"
        raise InputError(f"{cause}.") from None
    finally:
        _discard(draft)


def _discard(draft: Path) -> None:
    _drafts.discard(draft)
    with suppress(OSError):
        draft.unlink()


def discard_drafts() -> None:
    """Delete half-written files, as a process ends without waiting for its writers."""
    for draft in list(_drafts):
        _discard(draft)
