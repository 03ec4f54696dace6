"""Starting the window. Whatever goes wrong is logged, even before Qt has loaded."""

import faulthandler
import gc
import logging
import os
import sys
from contextlib import suppress
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from modelacc_gui.data.read.file_version import fingerprint_ahead
from modelacc_gui.quick_start import prepare_for_imports
from modelacc_gui.review.saved.safe_write import discard_drafts

if TYPE_CHECKING:
    from modelacc_gui.engine.session import Session
    from modelacc_gui.ui.shell.main_window import MainWindow

_USAGE = "Usage: modelacc-gui [FILE]\n\nOpens the window on a table or a saved review."
_WITHOUT_QT = (
    "modelacc_gui.data.loading",
    "modelacc_gui.review.saved.storage",
    "modelacc_gui.analyses.workspaces",
)
_log = logging.getLogger(__name__)


def _start_log(folder: Path) -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()] if sys.stderr else []
    with suppress(OSError):  # A full or read-only disk must not keep the window shut.
        folder.mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(
            folder / "modelacc.log", maxBytes=1_000_000, backupCount=1, encoding="utf-8"
        )
        handlers.append(file)
        faulthandler.enable(file.stream or 2)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=handlers)


def _collect_only_on_this_thread(window: "MainWindow") -> None:
    """Python's collector, run by chance on a worker, would destroy Qt objects there."""
    from PySide6.QtCore import QTimer

    def collect() -> None:
        young, middle, _ = gc.get_count()
        if young > 5_000:
            gc.collect(1 if middle > 10 else 0)

    gc.freeze()  # What the imports made need never be looked through.
    timer = QTimer(window)
    timer.setInterval(1000)
    timer.timeout.connect(collect)
    timer.start()
    window.engine.opened.connect(lambda: QTimer.singleShot(500, window, gc.collect))


def _new_session(folder: Path) -> "Session":
    from modelacc_gui.engine.engine import MetricsEngine
    from modelacc_gui.engine.preferences import Preferences
    from modelacc_gui.engine.session import Session

    return Session(MetricsEngine(), Preferences(folder))


def start(folder: Path, path: str | None = None) -> "MainWindow":
    """Show the window. The caller runs the event loop."""
    prepare_for_imports()
    if path:
        fingerprint_ahead(Path(path))
    # Once PySide is loaded, it reads the source of every module that is imported.
    for name in _WITHOUT_QT:
        import_module(name)
    from PySide6.QtCore import QTimer, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    qInstallMessageHandler(lambda _kind, _context, message: _log.warning("Qt: %s", message))
    if QApplication.instance() is None:
        QApplication(sys.argv[:1])
    QApplication.setApplicationName("ModelAcc")
    QApplication.setDesktopFileName("modelacc")
    # Painting calls Python hundreds of times a frame, and each call would wait out a worker's turn.
    sys.setswitchinterval(0.0002)
    session = _new_session(folder)
    if path:  # A worker reads it while the window is imported and built.
        session.open_path(path)
    from modelacc_gui.ui.shell.main_window import MainWindow

    window = MainWindow(session)
    sys.excepthook = lambda _kind, error, _trace: window.engine.report(error)
    if sys.platform == "darwin":
        from modelacc_gui.ui.shell.file_open import FileOpenEvents

        FileOpenEvents(window, window.session.open_path)
    if path:
        # Not on a worker, where PySide's lazy set-up of types crashes.
        import_module("modelacc_gui.ui.panel.dock")
    _collect_only_on_this_thread(window)
    window.show()
    QApplication.processEvents()
    QTimer.singleShot(30, window, window.arranger.build_ahead)
    return window


def _apologise(error: Exception, folder: Path) -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication, QMessageBox

    if QApplication.instance() is None:
        QApplication(sys.argv[:1])
    box = QMessageBox(QMessageBox.Icon.Critical, "ModelAcc", "")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(
        f"ModelAcc could not start: {error}\n\nThe details are in {folder / 'modelacc.log'}"
    )
    box.exec()


def main() -> None:
    arguments = sys.argv[1:]
    if {"-h", "--help"} & set(arguments):
        print(_USAGE)
        return
    folder = user_data_path("ModelAcc", appauthor=False)
    _start_log(folder)
    try:
        window = start(folder, next(iter(arguments), None))
    except Exception as error:
        _log.exception("ModelAcc could not start")
        with suppress(ImportError):
            _apologise(error, folder)
        sys.exit(1)
    from PySide6.QtWidgets import QApplication

    from modelacc_gui.review.saved.handover import discard_handover

    code = QApplication.exec()
    window.engine.runner.close()
    discard_drafts()
    for argument in arguments[:1]:
        discard_handover(argument)
    logging.shutdown()
    os._exit(code)  # An ordinary exit would wait for any worker that is deep inside a library.
