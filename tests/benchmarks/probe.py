"""Drives the real window in a fresh process, and prints what it measured as JSON."""

import json
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from startup import Probe, memory

from modelacc_gui.review.state.records import Condition, Selection
from modelacc_gui.review.state.settings import (
    BootstrapSettings,
    DecisionSettings,
    LabSettings,
    ScopeSettings,
    TableSettings,
    ThresholdSettings,
    TimeSettings,
    ViewSettings,
)


def drag_steps(probe, slider, positions):
    times = []
    for position in positions:
        start = time.perf_counter()
        slider.setValue(position)
        probe.app.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return round(sorted(times)[int(0.95 * len(times))], 1)


def drag(path):
    from PySide6.QtWidgets import QSlider

    probe = Probe(path)
    probe.until(lambda: probe.is_ready("roc"))
    probe.finish_checks()
    found = {"stall": round(1000 * probe.stall)}
    slider = probe.window.findChild(QSlider, "threshold_slider")
    found["step"] = drag_steps(probe, slider, [*range(400, 1600, 6), *range(1600, 400, -6)])
    return found | {"peak": memory("VmHWM")}


def after_opening(path, change):
    probe = Probe(path)
    probe.until(lambda: probe.engine.review.predictions)
    probe.finish_checks()
    start = time.perf_counter()
    probe.engine.change(change)
    probe.app.processEvents()
    probe.settle()
    return {"seconds": time.perf_counter() - start}


def months(path):
    return after_opening(path, ViewSettings.workspace.to("time") | TimeSettings.period.to("month"))


def decision_drag(path):
    from PySide6.QtWidgets import QSlider

    probe = Probe(path)
    probe.until(lambda: probe.is_ready("roc"))
    probe.engine.change(
        ViewSettings.workspace.to("zones")
        | ThresholdSettings.fn_column.to("amount")
        | DecisionSettings.review_from.to({"score_a": 0.01})
    )
    probe.finish_checks()
    slider = probe.window.findChild(QSlider, "threshold_slider")
    return {"step": drag_steps(probe, slider, [*range(800, 1600, 4), *range(1600, 800, -4)])}


def repair(path, kind):
    """From the rows in memory to each one's out-of-fold score, or set."""
    from modelacc_gui.request.opening import opened_with
    from modelacc_gui.request.options import Options
    from modelacc_gui.review.questions.asking import Asker
    from modelacc_gui.review.scores.conformal import coverage_of, promise_of
    from modelacc_gui.review.scores.one_class import scores_of

    ask = Asker()
    asked = {"conformal": 0.9} if kind == "conformal" else {"recalibrate": kind}
    options = Options(score="score_a", **asked)
    review = opened_with(ask, path, options, options.outputs())
    start = time.perf_counter()
    if kind == "conformal":
        ask(coverage_of(promise_of(review, review.model), review.scope))
    else:
        scores_of(ask, review.one_class(review.data.names[-1]))
    return {"seconds": time.perf_counter() - start}


def repaired_drag(path, method):
    from PySide6.QtWidgets import QSlider

    from modelacc_gui.review.state.repairing import recalibrating

    probe = Probe(path)
    probe.until(lambda: probe.is_ready("roc"))
    probe.finish_checks()
    slider = probe.window.findChild(QSlider, "threshold_slider")
    positions = [*range(400, 1600, 6), *range(1600, 400, -6)]
    before = drag_steps(probe, slider, positions)
    probe.engine.change(recalibrating(probe.engine.review, probe.engine.review.model, method))
    probe.app.processEvents()
    probe.finish_checks()
    assert probe.engine.review.model in probe.engine.review.recalibrated
    return {"step before": before, "step": drag_steps(probe, slider, positions)}


def depth_drag(run, qrels):
    from PySide6.QtWidgets import QSlider

    probe = Probe()
    probe.window.session.open_together([run, qrels])
    probe.until(lambda: probe.is_ready("depth"))
    probe.finish_checks()
    slider = probe.window.arranger.docks["depth"].findChild(QSlider)
    return {"step": drag_steps(probe, slider, [*range(1, 101), *range(100, 0, -1)])}


def horizon_drag(path, page):
    """A step every frame, while the workers start and give up the figures of each."""
    from PySide6.QtWidgets import QSlider, QToolBar

    probe = Probe(path)
    probe.until(lambda: probe.is_ready("roc"))
    probe.engine.change(ViewSettings.workspace.to(page))
    probe.finish_checks()
    slider = probe.window.findChild(QToolBar, "horizon_bar").findChild(QSlider)
    steps = []
    own_steps = []

    def drag():
        for position in range(40, 140):
            start = time.perf_counter()
            own_start = time.thread_time()
            slider.setValue(position)
            probe.app.processEvents()
            steps.append(1000 * (time.perf_counter() - start))
            own_steps.append(1000 * (time.thread_time() - own_start))
            probe.pause(1 / 60)

    stall = probe.stall_of(drag, seconds=0.001)
    start = time.perf_counter()
    docks = [key for key, dock in probe.window.arranger.docks.items() if dock.isVisible()]
    probe.until(lambda: all(map(probe.is_ready, docks)))
    return {
        "step": round(sorted(steps)[95], 1),
        "own step": round(sorted(own_steps)[95], 1),
        "stall": stall,
        "redrawn": time.perf_counter() - start,
    }


def gallery(path):
    probe = Probe(path)
    probe.until(lambda: probe.is_ready("roc"))
    probe.engine.change(
        ViewSettings.workspace.to("rows") | TableSettings.selection.to(Selection("all"))
    )
    probe.finish_checks()
    probe.pause(1)
    bar = probe.window.arranger.docks["gallery"].gallery.verticalScrollBar()
    places = range(0, bar.maximum(), bar.maximum() // 100)
    return {"stall": max(probe.stall_of(partial(bar.setValue, at), 0.05) for at in places)}


def guess(path):
    from modelacc_gui.data.guess.prediction_roles import guess_roles
    from modelacc_gui.data.guess.table_kind import likely_kinds
    from modelacc_gui.data.read.reader import read_table
    from modelacc_gui.data.roles import Roles
    from modelacc_gui.data.table import Source

    table = read_table(Source(path))
    start = time.perf_counter()
    likely_kinds(table)
    guess_roles(table, Roles())
    return {"seconds": time.perf_counter() - start}


def checks(path):
    from modelacc_gui.analyses.workspaces import checks_of
    from modelacc_gui.data.roles import Input
    from modelacc_gui.data.table import Source
    from modelacc_gui.request.opening import opened
    from modelacc_gui.review.questions.asking import Asker

    review = opened(Asker(), Input(Source(path)))
    start = time.perf_counter()
    checks_of(Asker(), review, is_thorough=True)
    return {"seconds": time.perf_counter() - start}


def stalls(path):
    from PySide6.QtWidgets import QFileDialog

    probe = Probe()
    found = {"starting": probe.stall_of(lambda: None, seconds=2)}
    engine, window = probe.engine, probe.window

    def export():
        window.table.export()
        dialog = window.findChild(QFileDialog)
        dialog.fileSelected.emit(str(Path(tempfile.gettempdir()) / "modelacc-benchmarks/rows.csv"))
        dialog.close()

    found["loading"] = probe.stall_of(lambda: window.session.open_path(path))
    found["theme"] = probe.stall_of(lambda: window.appearance.set_theme("dark"), seconds=1)
    found["sorting"] = probe.stall_of(lambda: engine.change(TableSettings.sort_by.to("score_a")))
    narrowed = TableSettings.selection.to(Selection("fn")) | ScopeSettings.filters.to(
        (Condition("region", ("EU",)),)
    )
    found["filtering"] = probe.stall_of(lambda: engine.change(narrowed))
    engine.change(
        TableSettings.selection.to(None)
        | ScopeSettings.filters.to(())
        | TableSettings.sort_by.to(None)
    )
    probe.finish_checks()
    found["exporting"] = probe.stall_of(export)
    found["peak"] = memory("VmHWM")
    found["bootstrapping"] = probe.stall_of(
        lambda: engine.change(BootstrapSettings.rounds.to(1000)), seconds=10
    )
    found["peak with bootstrap"] = memory("VmHWM")
    start = time.perf_counter()
    engine.cancel()
    found["cancel, window"] = time.perf_counter() - start
    engine.runner.close()
    return found | {"cancel, workers": time.perf_counter() - start}


def twenty(path):
    probe, sizes = Probe(), []
    for _ in range(20):
        probe.window.session.open_path(path)
        probe.finish_checks()
        probe.pause(0.6)
        sizes.append(memory("VmRSS"))
    return {"early": max(sizes[2:7]), "late": max(sizes[-5:])}


def lab():
    from PySide6.QtWidgets import QSlider

    probe, slowest = Probe(), 0
    probe.engine.change(ViewSettings.workspace.to("lab"))
    probe.settle()
    for family in ("polynomial", "neighbours", "spline"):
        start = time.perf_counter()
        probe.engine.change(LabSettings.family.to(family) | LabSettings.size.to(100))
        probe.settle()
        slowest = max(slowest, time.perf_counter() - start)
    slider = probe.window.arranger.docks["lab_fits"].findChild(QSlider)
    return {"recompute": slowest, "step": drag_steps(probe, slider, [*range(28)] * 3)}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])), flush=True)
    os._exit(0)
