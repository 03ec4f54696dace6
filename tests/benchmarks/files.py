"""Synthetic files for the benchmarks, written once and kept."""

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


MAKERS = {
    "binary": binary,
    "multiclass": multiclass,
    "regression": regression,
    "100 classes": lambda random, rows: multiclass(random, rows, 100),
    "20 models": lambda random, rows: binary(random, rows, 20),
    "500 columns": lambda random, rows: with_features(random, rows, 495),
    "10 features": lambda random, rows: with_features(random, rows, 9),
}


def path_of(kind, rows):
    path = FOLDER / f"{kind.replace(' ', '-')}-{rows}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        draft = path.with_suffix(".part")
        pl.DataFrame(MAKERS[kind](np.random.default_rng(0), rows)).write_csv(
            draft, float_precision=6
        )
        draft.rename(path)
    return str(path)
