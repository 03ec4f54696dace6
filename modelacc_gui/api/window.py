"""The window as a process of its own, so that it never shares an event loop with a kernel."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from modelacc_gui.analyses.rows.pictures import picture_column
from modelacc_gui.data.loading import NeedsChoice
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError, Remedy
from modelacc_gui.launcher import window_command
from modelacc_gui.records import replace
from modelacc_gui.request.frames import opened_table, take_frame
from modelacc_gui.request.opening import opened_with
from modelacc_gui.request.options import Options, is_path, path_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.saved.handover import FRAME_NAME, new_folder
from modelacc_gui.review.state.settings import BootstrapSettings, RowSettings, Settings

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def check_display() -> None:
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, _DISPLAYS)):
        raise InputError(
            "There is no display here, so the window cannot open.",
            Remedy("Write the report instead, with write_report(data, 'report.html')."),
        )


def _written(data: object, options: Options, folder: Path) -> Path:
    ask = Asker()
    if is_path(data):
        review = opened_with(ask, path_of(data), options, options.outputs())
    else:
        copy = folder / FRAME_NAME
        taken = take_frame(data, options)
        taken.table.read(taken.table.columns).write_parquet(copy)
        is_all_guessed = options == Options() and taken.roles is None
        has_pictures = picture_column(taken.table) is not None
        if is_all_guessed and not has_pictures:
            return copy  # The window then guesses, and can ask.
        try:
            review = opened_table(ask, replace(taken, table=read_table(Source(str(copy)))), options)
        except NeedsChoice:
            if is_all_guessed:
                return copy
            raise
        if has_pictures and not review.settings.rows.picture_folder:
            review = review.changed(RowSettings.picture_folder.to(str(Path.cwd())))
    if options.bootstrap is None:
        automatic = BootstrapSettings.rounds.to(Settings().bootstrap.rounds)
        review = review.changed(automatic)
    path = folder / f"review{storage.SUFFIX}"
    storage.save(ask, review, path, is_draft=True)
    return path


def handed_over(data: object, options: Options) -> Path:
    """The file that the window is to open. Whatever is wrong with the request is raised here."""
    if is_path(data) and options == Options():
        path = Path(path_of(data)).absolute()
        if not path.exists():
            raise InputError(f"Cannot open {path}: there is no such file.")
        return path
    folder = new_folder()
    try:
        return _written(data, options, folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def start_window(path: Path) -> subprocess.Popen[bytes]:
    """Start the window as another process.

    It has a session of its own, so that interrupting or restarting the kernel spares it.
    """
    window = subprocess.Popen(
        [*window_command(), str(path)], stdin=subprocess.DEVNULL, start_new_session=True
    )
    threading.Thread(target=window.wait, daemon=True).start()
    return window
