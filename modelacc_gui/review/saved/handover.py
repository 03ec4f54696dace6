"""Frames that a program hands to the window. Their folder lasts as long as the window."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from modelacc_gui.data.table import Source
from modelacc_gui.review.saved.safe_write import written_whole

FRAME_NAME = "frame.parquet"
_PREFIX = "modelacc-handover-"
_FINGERPRINT_LETTERS = 8


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix=_PREFIX))


def is_handed_over(path: str | Path) -> bool:
    folder = Path(path).parent
    return folder.name.startswith(_PREFIX) and folder.parent.resolve() == _temporary_folder()


def _temporary_folder() -> Path:
    return Path(tempfile.gettempdir()).resolve()


def discard_handover(path: str) -> None:
    """Delete what was handed over, and nothing that a user may have saved beside it."""
    if not is_handed_over(path):
        return
    folder = Path(path).parent
    with suppress(OSError):
        (folder / FRAME_NAME).unlink(missing_ok=True)
        Path(path).unlink(missing_ok=True)
        folder.rmdir()


def copied_beside(source: Source, review_path: Path) -> Path:
    """The name tells versions apart, so that no other review's data is ever replaced."""
    version = source.fingerprint[:_FINGERPRINT_LETTERS]
    copy = review_path.with_name(f"{review_path.stem}-{version}.parquet")
    if not copy.exists():
        with written_whole(copy) as stream, Path(source.path).open("rb") as frame:
            shutil.copyfileobj(frame, stream)
    return copy
