"""Measures ModelAcc beside its peers, and prints Markdown rows. Name parts to run only those."""

import compileall
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from files import path_of, scores

from modelacc_gui.metrics.sample import Sample

MILLION = 1_000_000
REPORT = [str(Path(sys.executable).with_name("modelacc")), "report"]
WITH_PANDAS = """
import sys, pandas as pd
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score
t = pd.read_csv(sys.argv[1]); y, s = t.y_true, t.score_a
print(roc_auc_score(y, s), average_precision_score(y, s), confusion_matrix(y, s >= 0.5))
"""
WITH_POLARS = """
import sys, polars as pl, rapidstats.metrics as m
t = pl.read_csv(sys.argv[1]); y, s = t["y_true"].cast(pl.Boolean), t["score_a"]
print(m.roc_auc(y, s), m.average_precision(y, s), m.confusion_matrix(y, s >= 0.5))
"""


def best_of(repeats, work):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(*command):
    return lambda: subprocess.run(command, check=True, capture_output=True)


def probe(*arguments):
    command = [sys.executable, Path(__file__).with_name("probe.py"), *arguments]
    environment = os.environ | {"STARTED": str(time.time())}
    return json.loads(
        subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    )


def least(repeats, *arguments):
    runs = [probe(*arguments) for _ in range(repeats)]
    return {key: min(run[key] for run in runs) for key in runs[0]}


def row(work, result):
    print(f"| {work} | {result} |", flush=True)


def beside(ours, **peers):
    others = (
        f"{name.replace('_', '-')} {took:.2f} s ({took / ours:.1f}x)"
        for name, took in peers.items()
    )
    return f"{ours:.2f} s; " + ", ".join(others)


def arrays():
    import polars as pl
    import polars_ds
    import rapidstats
    from sklearn.metrics import average_precision_score, roc_auc_score

    from modelacc_gui.metrics import bootstrap
    from modelacc_gui.metrics.ranking import rank_scores

    random = np.random.default_rng(0)
    y = random.random(10 * MILLION) < 0.1
    s, rapid = scores(random, y), rapidstats.metrics
    frame = pl.DataFrame({"y": y.astype(np.uint32), "s": s})

    def areas():
        ranking = rank_scores(y, s)
        return ranking.roc_auc(), ranking.average_precision()

    result = beside(
        best_of(5, areas),
        scikit_learn=best_of(2, lambda: (roc_auc_score(y, s), average_precision_score(y, s))),
        rapidstats=best_of(3, lambda: (rapid.roc_auc(y, s), rapid.average_precision(y, s))),
        polars_ds=best_of(3, lambda: frame.select(polars_ds.query_binary_metrics("y", "s"))),
    )
    row("AUC and average precision from arrays, 10M rows", result)
    few, theirs = slice(100_000), rapidstats.Bootstrap(1000, seed=0)

    def rounds():
        ranking = rank_scores(y[few], s[few])
        scorer = bootstrap.ranking_scorer(ranking, ranking.cells_of(y[few], s[few]))
        bootstrap.bootstrap([scorer], Sample(100_000), 1000, 0)

    result = beside(
        best_of(3, rounds), rapidstats=best_of(2, lambda: theirs.roc_auc(y[few], s[few]))
    )
    row("1,000 bootstrap rounds of AUC, 100,000 rows", result)


def command():
    path = path_of("binary", 10 * MILLION)
    result = beside(
        best_of(5, process(*REPORT, path, "--score", "score_a")),
        pandas=best_of(2, process(sys.executable, "-c", WITH_PANDAS, path)),
        polars=best_of(3, process(sys.executable, "-c", WITH_POLARS, path)),
    )
    row("`modelacc report`, one model, whole process", result)
    plain = (*REPORT, path_of("10 features", MILLION), "--score", "score_a")
    extra = best_of(2, process(*plain, "--find-weak")) - best_of(2, process(*plain))
    row("Weak-segment search, 1M rows, 10 columns, one model", f"{extra:.1f} s")


def rounding():
    import polars as pl

    from modelacc_gui import evaluate

    frame = pl.read_csv(path_of("binary", 10 * MILLION))
    exact = evaluate(frame["y_true"], frame["score_a"])["models"][0]
    for decimals in (2, 3, 4):
        few = frame.group_by("y_true", pl.col("score_a").round(decimals), "region").len()
        model = evaluate(few["y_true"], few["score_a"], counts=few["len"])["models"][0]
        gaps = (f"{model[key] - exact[key]:.0e}" for key in ("roc_auc", "average_precision"))
        row(f"{decimals} | {len(few):,}", " | ".join(gaps))


def window():
    ours, theirs = (least(5, kind)["seconds"] for kind in ("welcome", "bare"))
    row(
        "Start to welcome view",
        f"{ours:.2f} s; a bare window {theirs:.2f} s (ratio {ours / theirs:.2f})",
    )
    small, medium, large = (
        least(3, "drag", path_of("binary", n)) for n in (1000, MILLION, 10 * MILLION)
    )
    ratio = large["step"] / small["step"]
    row(
        "Drag step, 95th percentile",
        f"{large['step']} ms at 10M; {small['step']} ms at 1,000 (ratio {ratio:.2f})",
    )
    row(
        "Start to first ROC curve",
        f"{medium['first curve']:.1f} s at 1M; {large['first curve']:.1f} s at 10M",
    )
    row("Peak memory after opening and dragging", f"{large['peak']} GB")
    found = probe("lab")
    row(
        "Lab",
        f"drag step {found['step']} ms; slowest change of settings {found['recompute']:.2f} s",
    )


def stalls():
    found = probe("stalls", path_of("binary", 10 * MILLION))
    acts = ("loading", "sorting", "filtering", "exporting", "bootstrapping")
    row("Longest stall of the GUI thread", ", ".join(f"{act} {found[act]} ms" for act in acts))
    row("Peak memory after sorting, filtering and exporting too", f"{found['peak']} GB")
    row("Peak memory with the bootstrap too", f"{found['peak with bootstrap']} GB")
    row(
        "Cancel",
        f"window {found['cancel, window']:.2f} s; workers stop in {found['cancel, workers']:.2f} s",
    )
    found = probe("twenty", path_of("binary", MILLION))
    row(
        "Twenty 1M-row files in turn",
        f"{found['early']} GB over files 3 to 7; {found['late']} GB over 16 to 20",
    )


def scaling():
    for task in ("binary", "multiclass", "regression"):
        one, ten = (least(2, "opening", path_of(task, n * MILLION)) for n in (1, 10))
        times = (
            f"{one['seconds']:.1f} to {ten['seconds']:.1f} s "
            f"({ten['seconds'] / one['seconds']:.1f}x)"
        )
        sizes = f"{one['peak']} to {ten['peak']} GB ({ten['peak'] / one['peak']:.1f}x)"
        row(f"Start to every figure, 1M to 10M rows, {task}", f"{times}; {sizes}")
    for kind in ("100 classes", "20 models", "500 columns"):
        found = least(2, "opening", path_of(kind, MILLION))
        row(
            f"Start to every figure, 1M rows, {kind}",
            f"{found['seconds']:.1f} s; {found['peak']} GB",
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (arrays, command, window, stalls, scaling, rounding)}
    compileall.compile_dir(
        Path(__file__).parents[2] / "modelacc_gui", quiet=1
    )  # As an install does.
    for name in sys.argv[1:] or parts:
        parts[name]()
