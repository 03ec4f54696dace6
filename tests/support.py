"""Synthetic data and small helpers that many tests share."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source
from modelacc_gui.review.saved.codec import SAVED_KEYS
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import WITHOUT_BOOTSTRAP

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "resources" / "samples"
AWKWARD = ["<=50K", "R&D", "$5-$10", "_other", "=1+1", "O'Neil"]


def transactions(size=4000, seed=0):
    """Two models of a rare class. The second is blind in the south."""
    random = np.random.default_rng(seed)
    truth, region = random.random(size) < 0.1, random.choice(["north", "south", "east"], size)

    def scores(separation):
        return (1 / (1 + np.exp(5 - separation * truth - 1.3 * random.normal(size=size)))).round(6)

    return pl.DataFrame(
        {
            "txn_id": [f"T{n:05}" for n in range(size)],
            "region": region,
            "amount": random.lognormal(3, 1, size).round(2),
            "y_true": truth.astype(int),
            "score_a": scores(3),
            "score_b": scores(np.where(region == "south", 1, 5)),
        }
    )


def review_of(path, **settings):
    """Settings go by their keys in a saved review."""
    change = Change({SAVED_KEYS[key]: value for key, value in settings.items()})
    return Review(settings=WITHOUT_BOOTSTRAP.changed(change)).holding(
        load(Input(Source(str(path))))
    )


def modelacc(*arguments, **options):
    """Runs the real command."""
    command = [sys.executable, "-P", "-c", "from modelacc_gui.cli import main; main()"]
    return subprocess.run(
        [*command, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )


def json_of(*arguments):
    run = modelacc(*arguments, "--format", "json")
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def leaves(value):
    if isinstance(value, dict | list):
        return [
            leaf
            for each in (value.values() if isinstance(value, dict) else value)
            for leaf in leaves(each)
        ]
    return [value]


def loans(size=3000, seed=0):
    random = np.random.default_rng(seed)
    risk = random.normal(-1.5, 1.3, size)
    return pl.DataFrame(
        {
            "y_true": (random.random(size) < expit(0.8 * risk)).astype(int),
            "score": expit(risk).round(4).clip(1e-4),
            "amount": random.lognormal(5, 1, size).round(2),
            "site": random.choice(["a", "b", "c"], size, p=[0.6, 0.39, 0.01]),
        }
    )
