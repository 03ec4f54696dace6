"""The window from Python, in a real kernel."""

import sys
import tempfile

import duckdb
import psutil
import pytest
from jupyter_client import KernelManager
from support import transactions

from modelacc_gui import InputError, show


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    """Gives a function that runs a cell and returns what it shows."""
    for variable in ("XDG_DATA_HOME", "TMPDIR", "TEMP", "IPYTHONDIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    manager = KernelManager(transport="tcp" if sys.platform == "win32" else "ipc")
    if manager.transport == "ipc":
        manager.ip = tempfile.mktemp()
    manager.start_kernel()
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(timeout=120)

    def run(code):
        messages = []
        reply = client.execute_interactive(code, timeout=120, output_hook=messages.append)
        assert reply["content"]["status"] == "ok", reply["content"].get("evalue")
        shown = [each for each in messages if each["msg_type"] == "execute_result"]
        return shown[0]["content"]["data"] if shown else None

    run.children = lambda: psutil.Process(manager.provisioner.pid).children()
    yield run
    for child in run.children():
        child.kill()
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.local_sockets
def test_in_a_kernel_show_returns_at_once_and_results_are_tables(kernel):
    kernel("import modelacc_gui as m, pandas as pd")
    kernel("frame = pd.DataFrame({'y': [1, 0, 1, 0], '<b>': [0.9, 0.6, 0.4, 0.1]})")
    kernel("m.show(frame, score='<b>')")
    table = kernel("m.evaluate_table(frame, score='<b>')")["text/html"]
    assert "0.750" in table and "&lt;b&gt;" in table
    assert "text/html" not in kernel("dict(m.evaluate_table(frame, score='<b>'))")
    assert any("modelacc_gui" in child.cmdline() for child in kernel.children())


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_with_no_display_the_error_points_to_the_report(monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    with pytest.raises(InputError, match=r"no display.*write_report"):
        show(transactions(50))


def test_a_wrong_keyword_is_refused_in_python_and_not_in_the_window():
    with pytest.raises(InputError, match="no column 'label'"):
        show(duckdb.from_arrow(transactions(50).to_arrow()), truth="label")
