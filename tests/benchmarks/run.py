"""Measures ModelAcc beside its peers, and prints Markdown rows. Name parts to run only those."""

import compileall
import json
import os
import resource
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import numpy as np
from files import FOLDER, inspect_log, path_of, scores, trec_files

from modelacc_gui.metrics.sample import Sample

MILLION = 1_000_000
MOST_BYTES = 16_000_000_000
_, OWN_CAP = resource.getrlimit(resource.RLIMIT_DATA)
if OWN_CAP != resource.RLIM_INFINITY:
    MOST_BYTES = min(MOST_BYTES, OWN_CAP)
MEMORY_CAP = ["prlimit", f"--data={MOST_BYTES}"]
REPORT = [str(Path(sys.executable).with_name("modelacc")), "report"]
# JSON gives the figures, as the peers do. Text also runs every check.
FORMATS = ("json", "text")
AT_THE_START = ("bare", "curve_floor", "welcome", "first_view", "opening")
WITH_PANDAS = """
import sys, pandas as pd
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score
t = pd.read_csv(sys.argv[1]); y, s = t.y_true, t.score_a
print(roc_auc_score(y, s), average_precision_score(y, s), confusion_matrix(y, s >= 0.5))
"""
MEASURED = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9)
"""
WITH_POLARS = """
import sys, polars as pl, rapidstats.metrics as m
scan = pl.scan_ndjson if sys.argv[1].endswith("jsonl") else pl.scan_csv
t = scan(sys.argv[1]).select(sys.argv[2:]).collect()
y, s = t["y_true"].cast(pl.Boolean), t[sys.argv[3]]
print(m.roc_auc(y, s), m.average_precision(y, s), m.confusion_matrix(y, s >= 0.5))
"""
# The least that a report could take: our reader and our sort, and only the peers' three figures.
FLOOR = """
import sys
from modelacc_gui.data.labels import to_labels
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Needs, Source
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
t = read_table(Source(sys.argv[1]), needs=Needs(columns=sys.argv[2:], fingerprint=False))
r = rank_scores(to_labels(t.column("y_true")).codes == 1, to_numbers(t, sys.argv[2]))
print(r.roc_auc(), r.average_precision(), r.confusion_at(0.5))
"""
WITH_PYTREC_EVAL = """
import sys, pytrec_eval as p
run, qrels = p.parse_run(open(sys.argv[1])), p.parse_qrel(open(sys.argv[2]))
names = {"ndcg_cut_10", "P_10", "recall_10", "success_10", "map", "recip_rank"}
found = p.RelevanceEvaluator(qrels, names).evaluate(run).values()
print({name: sum(each[name] for each in found) / len(found) for name in names})
"""
WITH_RANX = """
import sys, ranx
run, qrels = ranx.Run.from_file(sys.argv[1], "trec"), ranx.Qrels.from_file(sys.argv[2], "trec")
names = ["ndcg@10", "precision@10", "recall@10", "hit_rate@10", "map", "mrr"]
print(ranx.evaluate(qrels, run, names, make_comparable=True))
"""


def best_of(repeats, work):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_turns(turns, **works):
    """Each one's median. They take turns, so that a busy spell of the host slows them all."""
    times = [[best_of(1, work) for work in works.values()] for _ in range(turns)]
    return dict(zip(works, np.median(times, axis=0), strict=True))


def processor_time(repeats, work):
    """The least, of this process and of those that it waits for."""

    def used():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    times = []
    for _ in range(repeats):
        start = used()
        work()
        times.append(used() - start)
    return min(times)


def process(*command):
    return lambda: subprocess.run([*MEMORY_CAP, *command], check=True, capture_output=True)


def with_peak(*command):
    """Seconds, and GB at the peak."""
    # A child inherits its parent's peak, so a small process stands between.
    run = process(sys.executable, "-c", MEASURED, *command)()
    seconds, peak = map(float, run.stdout.split())
    return seconds, peak


def with_polars(path, score="score_a"):
    return best_of(3, process(sys.executable, "-c", WITH_POLARS, path, "y_true", score))


def floor(path, score="score_a"):
    return best_of(3, process(sys.executable, "-c", FLOOR, path, score))


def probe(*arguments):
    script = "startup.py" if arguments[0] in AT_THE_START else "probe.py"
    command = [*MEMORY_CAP, sys.executable, Path(__file__).with_name(script), *arguments]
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

    from modelacc_gui.metrics.binary.ranked_scores import rank_scores
    from modelacc_gui.metrics.uncertainty import bootstrap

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

    took = in_turns(7, ours=rounds, rapidstats=lambda: theirs.roc_auc(y[few], s[few]))
    result = beside(took.pop("ours"), **took)
    row("1,000 bootstrap rounds of AUC, 100,000 rows", result)


def command():
    path = path_of("binary", 10 * MILLION)
    reports = {
        kind: process(*REPORT, path, "--score", "score_a", "--format", kind) for kind in FORMATS
    }
    took = in_turns(
        7,
        pandas=process(sys.executable, "-c", WITH_PANDAS, path),
        polars=process(sys.executable, "-c", WITH_POLARS, path, "y_true", "score_a"),
        floor=process(sys.executable, "-c", FLOOR, path, "score_a"),
        **reports,
    )
    peers = {"pandas": took["pandas"], "polars": took["polars"]}
    row("The floor, one model", beside(took["floor"], **peers))
    for kind in FORMATS:
        row(f"A report as {kind}, one model", beside(took[kind], **peers))
    plain = (*REPORT, path_of("10 features", MILLION), "--score", "score_a", "--format", "json")
    extra = best_of(2, process(*plain, "--find-weak")) - best_of(2, process(*plain))
    row("Weak-segment search, 1M rows, 10 columns, one model", f"{extra:.1f} s")


def reading():
    for work, path, score in (
        ("200,000 rows by 505 columns", path_of("505 columns", 200_000), "score_a"),
        ("2M records of JSON Lines", path_of("one model", 2 * MILLION, "jsonl"), "score_m0"),
    ):
        polars = with_polars(path, score)
        row(f"{work}, the floor", beside(floor(path, score), polars=polars))
        for kind in FORMATS:
            named = (*REPORT, path, "--truth", "y_true", "--score", score, "--format", kind)
            seconds, peak = min(with_peak(*named) for _ in range(3))
            row(f"{work}, as {kind}", f"{beside(seconds, polars=polars)}; {peak:.2f} GB")
    seconds = best_of(3, process(*REPORT, path_of("5,000 columns", 20)))
    row("20 rows by 5,000 columns", f"{seconds:.2f} s")


def starting():
    imports = best_of(9, process(sys.executable, "-c", "import polars, numpy"))
    for work, command in (
        ("`modelacc --help`", (REPORT[0], "--help")),
        ("A report on 200 rows, as text", (*REPORT, path_of("binary", 200))),
        ("The same as JSON", (*REPORT, path_of("binary", 200), "--format", "json")),
    ):
        seconds = best_of(9, process(*command))
        row(work, f"{seconds:.2f} s, {seconds / imports:.1f} times the imports of polars and numpy")


def many():
    for few, more in (("10 models", "100 models"), ("200 labels", "2,000 labels")):
        short, long = (best_of(2, process(*REPORT, path_of(kind, 5000))) for kind in (few, more))
        row(
            f"{more} against {few}",
            f"{long:.1f} s against {short:.1f} s ({long / short:.1f} times)",
        )


def graded():
    seconds, binary = (
        best_of(3, process(*REPORT, path_of(kind, MILLION))) for kind in ("graded", "binary")
    )
    row("1M graded items, two models", beside(seconds, a_binary_file=binary))
    seconds, peak = with_peak(*REPORT, inspect_log())
    row("A log of 200 MB", f"{seconds:.1f} s; {peak:.2f} GB")


def ranking():
    run, qrels = trec_files()
    seconds, peak = min(with_peak(*REPORT, run, "--join", qrels) for _ in range(3))
    result = beside(
        seconds,
        pytrec_eval=best_of(2, process(sys.executable, "-c", WITH_PYTREC_EVAL, run, qrels)),
        ranx=best_of(2, process(sys.executable, "-c", WITH_RANX, run, qrels)),
    )
    row("7,000 queries of 1,000 results", f"{result}; {peak:.2f} GB")
    row("A drag step of k, the same", f"{least(2, 'depth_drag', run, qrels)['step']} ms")


def analyses():
    for work, command in (
        ("1M rows in 100,000 groups, two models", (*REPORT, path_of("groups", MILLION))),
        ("100,000 rows by 100 labels", (*REPORT, path_of("100 labels", 100_000))),
        ("A search of 5,000 candidates", (REPORT[0], "simplest", path_of("search", 5000))),
    ):
        row(work, f"{best_of(2, process(*command)):.1f} s")
    row(
        "Every check, 1M rows",
        f"{probe('checks', path_of('10 features', MILLION))['seconds']:.1f} s",
    )
    found = least(2, "months", path_of("dates", 10 * MILLION))
    row("The Time workspace by month, 10M rows", f"{found['seconds']:.1f} s")


def survival_peers(path):
    """They get an environment of their own, since they would hold pandas back to version 2."""
    python = FOLDER / "survival-peers" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "scikit-survival", "lifelines"], check=True
    )
    return json.loads(process(python, Path(__file__).with_name("survival_peers.py"), path)().stdout)


def concordance():
    import polars as pl

    from modelacc_gui.metrics.survival.concordance import count_pairs
    from modelacc_gui.metrics.survival.follow_up import FollowUp

    path = path_of("survival", 50_000)
    days, events, risks = (
        each.to_numpy() for each in pl.read_csv(path)["days", "event", "score_a"]
    )

    def harrell():
        return count_pairs(FollowUp.of(days, events), risks).harrell()

    peers = survival_peers(path)
    assert all(abs(peer["value"] - harrell()) < 1e-9 for peer in peers.values()), peers
    seconds = {name: peer["seconds"] for name, peer in peers.items()}
    row("Harrell's C, 50,000 rows, processor time", beside(processor_time(5, harrell), **seconds))


def survival():
    path = path_of("survival", MILLION)
    for kind in ("text", "json", "html"):
        ours = processor_time(2, process(*REPORT, path, "--horizon", "1000", "--format", kind))
        plain = processor_time(2, process(*REPORT, path_of("binary", MILLION), "--format", kind))
        row(
            f"A survival report as {kind}, 1M rows, processor time",
            f"{ours:.1f} s; a binary one {plain:.1f} s (ratio {ours / plain:.2f})",
        )
    for page in ("threshold", "follow-up"):
        found = probe("horizon_drag", path, page)
        row(
            f"Dragging the horizon on the page {page}, 1M rows",
            f"step {found['step']} ms ({found['own step']} ms of its thread's processor time); "
            f"longest stall {found['stall']} ms; redrawn {found['redrawn']:.2f} s after the last",
        )


def repairs(rows=10 * MILLION):
    path = path_of("binary", rows)
    plain = (*REPORT, path, "--score", "score_a", "--format", "json")
    report = best_of(3, process(*plain))
    for repair in ("logistic", "isotonic", "temperature", "conformal"):
        own = least(2, "repair", path, repair)["seconds"]
        flags = ("--conformal", "0.9") if repair == "conformal" else ("--recalibrate", repair)
        whole = best_of(2, process(*plain, *flags))
        row(
            f"Fitting and applying a repair in five folds, {repair}, {rows // MILLION}M rows",
            f"{own:.1f} s; the report {report:.1f} s (ratio {own / report:.2f}); "
            f"a report with it {whole:.1f} s",
        )
    for method in ("logistic", "isotonic"):
        found = least(2, "repaired_drag", path, method)
        row(
            f"Drag step on a recalibrated model, {method}, {rows // MILLION}M rows",
            f"{found['step']} ms; before it {found['step before']} ms",
        )


def interaction():
    found = least(3, "decision_drag", path_of("amounts", 10 * MILLION))
    row("Drag step with amounts and zones, 10M rows", f"{found['step']} ms")
    row("Scrolling 50,000 pictures", f"{probe('gallery', path_of('pictures', 50_000))['stall']} ms")
    found = least(2, "guess", path_of("50 columns", MILLION))
    row("Guessing the roles, 1M rows by 50 columns", f"{found['seconds']:.2f} s")


def wide():
    for kind, dock in (("500 columns", "roc"), ("100 classes", "confusion")):
        found = least(2, "first_view", path_of(kind, MILLION), dock)
        row(
            f"Start to first plot, 1M rows, {kind}", f"{found['seconds']:.1f} s; {found['peak']} GB"
        )


def largest():
    path = path_of("one model", 100 * MILLION, "parquet")
    for kind in FORMATS:
        seconds, peak = with_peak(*REPORT, path, "--format", kind)
        row(f"A report as {kind}, 100M rows of Parquet", f"{seconds:.0f} s; {peak:.1f} GB")
    found = probe("first_view", path)
    row("Start to first ROC curve, the same", f"{found['seconds']:.0f} s; {found['peak']} GB")
    row("Its peak once every check has run", f"{probe('opening', path)['peak']} GB")


def in_duckdb():
    import duckdb

    from modelacc_gui import evaluate_table

    relation = duckdb.read_parquet(path_of("one model", 100 * MILLION, "parquet"))
    start = time.perf_counter()
    bound = evaluate_table(relation)["models"][0]["auc_error_bound"]
    row("The same in DuckDB", f"{time.perf_counter() - start:.0f} s; AUC within {bound:.0e}")


def polars_answer(path):
    """Until the script prints, which is a quarter of a second before it has ended."""
    command = [*MEMORY_CAP, sys.executable, "-u", "-c", WITH_POLARS, path, "y_true", "score_a"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as script:
        assert script.stdout.readline()
        seconds = time.perf_counter() - start
        script.stdout.read()
    return seconds


def first_curve():
    """They take turns, so that a busy spell of the host slows them all."""
    path = path_of("binary", 10 * MILLION)
    turns = []
    for _ in range(15):
        opened = probe("first_view", path)
        lowest = probe("curve_floor", path)["seconds"]
        turns.append((opened["seconds"], opened["processor"], lowest, polars_answer(path)))
    ours, processor, lowest, theirs = np.median(turns, axis=0)
    row(
        "Start to first ROC curve, 10M rows",
        f"{ours:.2f} s, in {processor:.1f} s of processor time; the floor {lowest:.2f} s; "
        f"the polars script {theirs:.2f} s",
    )
    medium = least(3, "first_view", path_of("binary", MILLION))
    row("The same, 1M rows", f"{medium['seconds']:.1f} s")


def window():
    ours, theirs = (least(5, kind)["seconds"] for kind in ("welcome", "bare"))
    row(
        "Start to welcome view",
        f"{ours:.2f} s; a bare window {theirs:.2f} s (ratio {ours / theirs:.2f})",
    )
    small, large = (least(3, "drag", path_of("binary", n)) for n in (1000, 10 * MILLION))
    ratio = large["step"] / small["step"]
    row(
        "Drag step, 95th percentile",
        f"{large['step']} ms at 10M; {small['step']} ms at 1,000 (ratio {ratio:.2f})",
    )
    row("Peak memory after opening and dragging", f"{large['peak']} GB")
    found = probe("lab")
    row(
        "Lab",
        f"drag step {found['step']} ms; slowest change of settings {found['recompute']:.2f} s",
    )


def stalls():
    found = probe("stalls", path_of("binary", 10 * MILLION))
    acts = ("starting", "theme", "loading", "sorting", "filtering", "exporting", "bootstrapping")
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
    found = least(2, "opening", path_of("20 models", MILLION))
    row(
        "Start to every figure, 1M rows, 20 models", f"{found['seconds']:.1f} s; {found['peak']} GB"
    )


if __name__ == "__main__":
    in_order = (
        arrays,
        command,
        reading,
        starting,
        many,
        graded,
        ranking,
        analyses,
        concordance,
        survival,
        repairs,
        first_curve,
        window,
        interaction,
        wide,
        stalls,
        scaling,
        largest,
        in_duckdb,
    )
    parts = {part.__name__: part for part in in_order}
    # As pip does. Without it, imports take several times as long, and skew every ratio.
    for folder in (Path(__file__).parents[2] / "modelacc_gui", sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2, workers=0)
    for name in sys.argv[1:] or parts:
        parts[name]()
