"""Synthetic columns, and short ways to ask how a table of them is read."""

import numpy as np
import polars as pl
from scipy.special import expit, softmax

from modelacc_gui.cli.flags import as_flag
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Roles
from modelacc_gui.data.table import Table

RANDOM = np.random.default_rng(11)
SIZE = 400
ROW = np.arange(SIZE)
Y = (RANDOM.random(SIZE) < 0.3).astype(int)
GOOD = expit(2.5 * Y - 2 + RANDOM.normal(size=SIZE)).round(4)
FAIR = expit(1.5 * Y - 1.5 + RANDOM.normal(size=SIZE)).round(4)
CHANCE = RANDOM.random(SIZE).round(4)
SAID = (GOOD >= 0.5).astype(int)
RATER = np.where(RANDOM.random(SIZE) < 0.85, Y, 1 - Y)
COIN = RANDOM.integers(0, 2, SIZE)
WORDS = np.array(["ham", "spam"])

V = RANDOM.normal(100, 20, SIZE).round(2)
NEAR = (V + RANDOM.normal(0, 5, SIZE)).round(2)
ROUGH = (V + RANDOM.normal(0, 14, SIZE)).round(2)
UNRELATED = RANDOM.normal(100, 20, SIZE).round(2)
SMALL = RANDOM.normal(9, 2, SIZE).round(1)

K = RANDOM.choice(3, SIZE, p=[0.5, 0.3, 0.2])
LOGITS = (2 * np.eye(3)[K] + RANDOM.normal(size=(SIZE, 3))).round(3)
SHARES = softmax(LOGITS, axis=1).round(6)
RANKED = np.argsort(-LOGITS, axis=1)
ANIMALS = np.array(["cat", "dog", "owl"])
BY_ANIMAL = {f"p_{name}": SHARES[:, place] for place, name in enumerate(ANIMALS)}


def table_of(columns):
    return Table(pl.DataFrame(columns))


def guess(columns, outputs=(), **given):
    return guess_roles(table_of(columns), Roles(**given), outputs)


def read(columns, outputs=(), **given):
    """The truth and each model's columns, of a table that must need no question."""
    found = guess(columns, outputs, **given)
    assert found.doubt is None
    return found.roles.truth, [model.columns for model in found.roles.models]


def columns_of(columns):
    return Columns(table_of(columns))


def profile(values, name="column"):
    return columns_of({name: values})[name]


def typed(text):
    """A few rows, with " / " between the lines and an empty cell for a missing one."""
    header, *rows = (line.split(",") for line in text.split(" / "))
    return {name: [row[place] or None for row in rows] for place, name in enumerate(header)}


def told(caution):
    """What the command line would say."""
    return caution and caution.told(as_flag)
