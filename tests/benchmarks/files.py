"""Synthetic files for the benchmarks, written once and kept."""

import json
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

FOLDER = Path(tempfile.gettempdir()) / "modelacc-benchmarks"
REGIONS = pl.Series(["NAM", "EU", "APAC", "LATAM", "MEA"])


def scores(random, truth, separation=1.6):
    return 1 / (1 + np.exp(2.5 - separation * truth - random.normal(size=len(truth))))


def binary(random, rows, models=2):
    truth = (random.random(rows) < 0.1).astype(np.int8)
    names = ["score_a", "score_b"] if models == 2 else [f"score_m{n}" for n in range(models)]
    columns = {name: scores(random, truth, 1.5 + 0.02 * n) for n, name in enumerate(names)}
    region = REGIONS.gather(random.integers(0, 5, rows))
    return {"id": np.arange(rows), "y_true": truth, **columns, "region": region}


def multiclass(random, rows, classes=5):
    truth = random.integers(0, classes, rows)
    odds = [np.exp(random.normal(size=rows) + 2.5 * (truth == code)) for code in range(classes)]
    total = sum(odds)
    shares = {f"p_{code}": each / total for code, each in enumerate(odds)}
    return {"id": np.arange(rows), "y_true": truth, **shares}


def regression(random, rows):
    truth = random.normal(100, 20, rows)
    predicted = {f"pred_{name}": truth + random.normal(0, 8, rows) for name in "ab"}
    return {"id": np.arange(rows), "y_true": truth, **predicted}


def with_features(random, rows, count):
    features = {
        f"x{n}": random.integers(0, 8 if n % 2 else 100, rows, np.int8) for n in range(count)
    }
    return binary(random, rows) | features


def path_of(kind, rows, suffix="csv"):
    path = FOLDER / f"{kind.replace(' ', '-')}-{rows}.{suffix}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        draft = path.with_suffix(".part")
        frame = pl.DataFrame(MAKERS[kind](np.random.default_rng(0), rows))
        if suffix == "csv":
            frame.write_csv(draft, float_precision=6)
        elif suffix == "jsonl":
            frame.write_ndjson(draft)
        else:
            frame.write_parquet(draft)
        draft.rename(path)
    return str(path)


def with_measurements(random, rows, count=500):
    return binary(random, rows) | {
        f"x{n}": random.normal(size=rows).astype(np.float32) for n in range(count)
    }


def with_pictures(random, rows):
    from PySide6.QtGui import QImage

    (FOLDER / "pictures").mkdir(exist_ok=True)
    names = [f"pictures/{row}.png" for row in range(rows)]
    picture = QImage(128, 128, QImage.Format.Format_RGB32)
    for name in names:
        picture.fill(int(random.integers(1 << 24)))
        picture.save(str(FOLDER / name))
    return binary(random, rows) | {"image": names}


def in_groups(random, rows):
    return binary(random, rows) | {"patient_id": random.integers(0, rows // 10, rows)}


def with_dates(random, rows):
    days = random.integers(0, 730, rows).astype("timedelta64[D]")
    return binary(random, rows) | {"date": np.datetime64("2024-01-01") + days}


def with_labels(random, rows, labels=100):
    columns = {}
    for label in range(labels):
        truth = (random.random(rows) < 0.1).astype(np.int8)
        columns[f"true_tag{label}"] = truth
        columns[f"score_tag{label}"] = scores(random, truth, 3)
    return columns


def followed(random, rows):
    """As `binary`, with a duration. The scores are risks by day 1,000, and few times are tied."""
    frailty = random.normal(size=rows)
    until_event = random.exponential(12_000, rows) / np.exp(frailty)
    until_leaving = random.uniform(0, 4000, rows)
    columns = {"id": np.arange(rows), "event": (until_event <= until_leaving).astype(np.int8)}
    columns["days"] = np.minimum(until_event, until_leaving)
    for name in ("score_a", "score_b"):
        columns[name] = 1 - np.exp(-np.exp(frailty + random.normal(0, 0.2, rows)) / 12)
    return columns | {"region": REGIONS.gather(random.integers(0, 5, rows))}


def search(random, rows):
    depth = random.integers(1, 30, rows)
    trees = random.integers(10, 500, rows)
    quality = 0.9 - 0.3 / depth - 1 / trees
    folds = {f"split{n}_test_score": quality + random.normal(0, 0.01, rows) for n in range(5)}
    return {
        "param_max_depth": depth,
        "param_n_estimators": trees,
        "param_max_features": random.random(rows),
        **folds,
    }


def graded(random, rows):
    passes = {f"{name}_correct": (random.random(rows) < 0.7).astype(np.int8) for name in "ab"}
    return {"id": np.arange(rows), **passes, "region": REGIONS.gather(random.integers(0, 5, rows))}


def trec_files(queries=7_000, depth=1_000, judged=30):
    """A run, and qrels in which about half of the judged items are relevant."""
    run, qrels = FOLDER / "synthetic.run", FOLDER / "synthetic.qrels"
    if not qrels.exists():
        FOLDER.mkdir(exist_ok=True)
        random = np.random.default_rng(0)
        rank = np.tile(np.arange(depth), queries)
        query = np.repeat(np.arange(queries) + 100_000, depth)
        item = random.integers(0, 8_000, len(rank)) * depth + random.permutation(depth)[rank]
        score = -np.sort(random.normal(-20, 3, (queries, depth))).ravel()
        lines = pl.DataFrame({"query": query, "q": "Q0", "item": item, "rank": rank + 1})
        plain = {"separator": " ", "include_header": False}
        lines.with_columns(score=score, tag=pl.lit("bm25")).write_csv(
            run, float_precision=5, **plain
        )
        some = lines.filter(random.random(len(rank)) < judged / 7.5 / (rank + 1))
        grades = pl.Series(random.choice(4, len(some), p=[0.5, 0.3, 0.1, 0.1]))
        some.select("query", pl.lit(0), "item", grades).write_csv(qrels, **plain)
    return str(run), str(qrels)


def inspect_log(megabytes=200):
    """One model's answers, each with the long transcript that such a log holds."""
    path = FOLDER / f"inspect-{megabytes}.json"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        words = "Think it through, step by step. " * 12
        samples = [
            {
                "id": number,
                "epoch": 1,
                "input": f"{number}. {words}",
                "target": "4",
                "output": {"completion": words},
                "scores": {"match": {"value": "CI"[number % 3 == 0]}},
                "events": [{"event": "model", "input": words, "timestamp": number}] * 9,
            }
            for number in range(megabytes * 208)
        ]
        about = {"task": "sums", "model": "small", "dataset": {}, "config": {}}
        log = {"version": 2, "status": "success", "eval": about, "samples": samples}
        path.write_text(json.dumps(log))
    return str(path)


MAKERS = {
    "graded": graded,
    "10 models": lambda random, rows: binary(random, rows, 10),
    "100 models": lambda random, rows: binary(random, rows, 100),
    "200 labels": lambda random, rows: with_labels(random, rows, 200),
    "2,000 labels": lambda random, rows: with_labels(random, rows, 2000),
    "binary": binary,
    "multiclass": multiclass,
    "regression": regression,
    "one model": lambda random, rows: binary(random, rows, 1),
    "100 classes": lambda random, rows: multiclass(random, rows, 100),
    "20 models": lambda random, rows: binary(random, rows, 20),
    "500 columns": lambda random, rows: with_features(random, rows, 495),
    "505 columns": with_measurements,
    "5,000 columns": lambda random, rows: with_measurements(random, rows, 4995),
    "50 columns": lambda random, rows: with_features(random, rows, 45),
    "10 features": lambda random, rows: with_features(random, rows, 9),
    "amounts": lambda random, rows: binary(random, rows) | {"amount": random.lognormal(3, 1, rows)},
    "pictures": with_pictures,
    "groups": in_groups,
    "dates": with_dates,
    "100 labels": with_labels,
    "search": search,
    "survival": followed,
}
