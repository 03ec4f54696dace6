"""Times the window's start in a fresh process, and prints what it measured as JSON.

Nothing is imported ahead of the start: the bare window must not pay for ModelAcc's imports.
"""

import json
import os
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

STARTED = float(os.environ.get("STARTED", time.time()))


class Probe:
    def __init__(self, path=None, beat_ms=2):
        """A quick beat shows every stall, but takes time from what is measured."""
        from modelacc_gui.app import start

        self.window = start(Path(tempfile.mkdtemp()), path)
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication

        self.shown_after = time.time() - STARTED
        self.window.resize(1366, 768)
        self.app, self.engine = QApplication.instance(), self.window.engine
        self.engine.failed.connect(sys.exit)
        self.stall, self._beat = 0.0, time.perf_counter()
        self._timer = QTimer(interval=beat_ms, timeout=self._tick)
        self._timer.start()

    def _tick(self):
        now = time.perf_counter()
        self.stall, self._beat = max(self.stall, now - self._beat), now

    def until(self, is_done):
        from PySide6.QtCore import QEventLoop

        while not is_done():
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        self.app.processEvents()

    def settle(self):
        self.until(lambda: not self.engine.runner.jobs)

    def finish_checks(self):
        """They start only once the figures on show are done."""
        from modelacc_gui.ui.shell.workspace_bar import WorkspaceBar

        wait = self.window.findChild(WorkspaceBar)._calm
        self.until(lambda: not self.engine.runner.jobs and not wait.isActive())

    def pause(self, seconds):
        end = time.time() + seconds
        self.until(lambda: time.time() > end)

    def stall_of(self, act, seconds=None):
        self._tick()
        self.stall = 0.0
        act()
        self.pause(seconds) if seconds else self.finish_checks()
        self._tick()
        return round(1000 * self.stall)

    def is_ready(self, key):
        dock = self.window.arranger.docks.get(key)
        return dock is not None and dock.state.state == "ready"


def memory(field):
    """In GB. VmHWM is the peak and VmRSS the present."""
    line = next(
        line for line in Path("/proc/self/status").read_text().splitlines() if field in line
    )
    return round(int(line.split()[1]) * 1024 / 1e9, 2)


def bare():
    import pyqtgraph as pg

    app, widget = pg.mkQApp(), pg.PlotWidget()
    widget.show()
    app.processEvents()
    return {"seconds": time.time() - STARTED}


def curve_floor(path):
    """The least that a first curve could take: a bare plot, our reader and sort, and no guess."""
    from concurrent.futures import ThreadPoolExecutor

    from modelacc_gui.quick_start import prepare_for_imports

    prepare_for_imports()
    sys.setswitchinterval(0.0002)
    from modelacc_gui.data.labels import to_labels
    from modelacc_gui.data.numbers import to_numbers
    from modelacc_gui.data.read.reader import read_table
    from modelacc_gui.data.table import Source
    from modelacc_gui.metrics.binary.curves import roc_curve
    from modelacc_gui.metrics.binary.ranked_scores import rank_scores

    def curves():
        table = read_table(Source(path))
        is_positive = to_labels(table.column("y_true")).codes == 1
        scores = [to_numbers(table, name) for name in ("score_a", "score_b")]
        return list(pool.map(lambda each: roc_curve(rank_scores(is_positive, each)), scores))

    import_module("PySide6")  # It crashes if another thread imports meanwhile.
    pool = ThreadPoolExecutor(3)
    traced = pool.submit(curves)
    import pyqtgraph as pg

    app = pg.mkQApp()
    widget = pg.PlotWidget()
    widget.show()
    app.processEvents()
    for curve in traced.result():
        widget.plot(curve.x, curve.y)
    app.processEvents()
    return {"seconds": time.time() - STARTED}


def welcome():
    return {"seconds": Probe().shown_after}


def opening(path):
    probe = Probe(path)
    probe.until(lambda: probe.engine.review.predictions)
    probe.finish_checks()
    return {"seconds": time.time() - STARTED, "peak": memory("VmHWM")}


def first_view(path, dock="roc"):
    probe = Probe(path, beat_ms=100)
    probe.until(lambda: probe.is_ready(dock))
    seconds = time.time() - STARTED
    return {"seconds": seconds, "processor": time.process_time(), "peak": memory("VmHWM")}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])), flush=True)
    os._exit(0)
