"""The window's start, each time in a process of its own."""

import subprocess
import sys

STARTED = """
import os, sys
from pathlib import Path
from modelacc_gui.app import start

start(Path(sys.argv[1]))
print(*sys.modules, flush=True)
os._exit(0)
"""
WITH_A_BROKEN_LIBRARY = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QMessageBox
from modelacc_gui import app

folder = Path(sys.argv.pop())
app.user_data_path = lambda *_, **__: folder
QMessageBox.exec = lambda box: print(box.text(), flush=True)
sys.modules["polars"] = None
app.main()
"""


def run(script, folder):
    command = [sys.executable, "-P", "-c", script, folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_analyses_are_imported_before_pyside_can_read_their_source(tmp_path):
    modules = run(STARTED, tmp_path).stdout.split()
    assert modules.index("modelacc_gui.analyses.workspaces") < modules.index("shiboken6")


def test_a_library_that_fails_before_qt_has_started_is_told_and_logged(tmp_path):
    ended = run(WITH_A_BROKEN_LIBRARY, tmp_path)
    assert ended.returncode == 1
    assert ended.stdout.startswith("ModelAcc could not start: import of polars halted")
    assert "Traceback" in (tmp_path / "modelacc.log").read_text()
