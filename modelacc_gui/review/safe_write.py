"""Writing a file safely: all of it or none of it, and never over an input."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from modelacc_gui.errors import InputError


def refuse_inputs(path: Path, inputs: Iterable[str]) -> None:
    for name in filter(None, inputs):
        source = Path(name)
        is_same = path.exists() and source.exists() and path.samefile(source)
        if is_same or source.resolve() in path.resolve().parents:
            raise InputError(f"{path} is an input of this review, and so is never written to.")


@contextmanager
def written_whole(path: Path, inputs: Iterable[str] = ()) -> Iterator[BinaryIO]:
    """Write beside the target and then rename, so that a failure leaves the old file as it was."""
    refuse_inputs(path, inputs)
    draft = path.resolve().with_name(f".{token_hex(6)}.part")
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path.resolve())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        draft.unlink(missing_ok=True)
