"""One synthetic table for each task, with a good and a poor model, and every role spelt out.

The rows are in no order, and the classes are of different sizes.
"""

import json

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.loading import interpret, load
from modelacc_gui.data.read.frames import read_frame
from modelacc_gui.data.roles import Input, ModelColumns, Roles
from modelacc_gui.data.table import Source
from modelacc_gui.records import replace
from modelacc_gui.request.opening import with_options
from modelacc_gui.request.options import options_from
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import WITHOUT_BOOTSTRAP
from modelacc_gui.tasks.scoring import model_scores, rule_of

ROWS = 240
MODELS = ("poor", "good")
LABELS = ("dog", "ant", "fox", "cat", "eel", "bee")


class Table(Struct, frozen=True, weakref=True):
    frame: pl.DataFrame
    roles: Roles
    options: tuple = ()
    """Those that its task needs, as pairs."""

    def __getitem__(self, column):
        return self.frame[column].to_numpy()

    def with_roles(self, **roles):
        return replace(self, roles=replace(self.roles, **roles))

    def with_columns(self, **columns):
        return replace(self, frame=self.frame.with_columns(**columns))

    def take(self, rows):
        return replace(self, frame=self.frame[np.asarray(rows)])

    def repeated(self, times):
        return self.take(np.repeat(np.arange(len(self.frame)), times))

    def review(self, path=None, **options):
        """The options are those of `evaluate_file`. With a path, it goes through that file."""
        roles = self.roles.with_nothing_to_guess()
        if path is None:
            table = read_frame(self.frame)
            data = interpret(table, Input(table.source, roles))
        else:
            self.frame.write_csv(path)
            data = load(Input(Source(str(path)), roles))
        review = Review(settings=WITHOUT_BOOTSTRAP).holding(data)
        return with_options(Asker(), review, options_from(dict(self.options) | options))

    def rule(self, model="good", **options):
        return rule_of(Asker(), self.review(**options), model)

    def scores(self, model="good", **options):
        return model_scores(Asker(), self.review(**options), model)

    def asked(self, method, model="good", **options):
        """Calls a task's method that takes a review and a model."""
        return method(Asker(), self.review(**options), model)


def as_read(text):
    """Equal to the text in the source, but another object, as one from a file would be."""
    return "".join(list(text))


def by_hand(task, columns, model, **roles):
    """With one model, named "good", whose columns are given as those of `ModelColumns`."""
    roles = {"truth": "truth", "models": (ModelColumns("good", **model),), **roles}
    return Table(pl.DataFrame(columns, strict=False), Roles(task=task, **roles))


def scored(truth, scores, **columns):
    """The truth is a text with a letter for each row: "d" for dog, which is positive, or "a"."""
    classes = [{"d": "dog", "a": "ant"}[letter] for letter in truth]
    columns = {"truth": classes, "score": scores, **columns}
    return by_hand("binary", columns, {"score": "score"}, positive="dog")


def labelled(task, truth, said, **roles):
    return by_hand(
        task, {"truth": list(truth), "said": list(said)}, {"prediction": "said"}, **roles
    )


def table_of(columns, **roles):
    """Beside the given columns, it has others that can take a role or make segments."""
    random = np.random.default_rng(1)
    others = {
        "case": random.permutation(ROWS) + 1000,
        "region": random.choice(["south", "north", "east"], ROWS, p=[0.5, 0.3, 0.2]),
        "times": random.integers(1, 5, ROWS),
        "heft": random.uniform(0.5, 3, ROWS).round(3),
        "site": random.permutation(ROWS) // 8,
    }
    return Table(pl.DataFrame(others | columns), Roles(**roles))


def scores_for(truth, skill, random):
    logits = skill * (truth - 0.5) - 0.6 + 1.5 * random.normal(size=truth.shape)
    return (1 / (1 + np.exp(-logits))).round(6)


def binary(labels=LABELS):
    random = np.random.default_rng(2)
    truth = random.random(ROWS) < 0.3
    columns = {
        "truth": np.where(truth, labels[0], labels[1]),
        "poor": scores_for(truth, 0.8, random),
        "good": scores_for(truth, 3, random),
    }
    models = tuple(ModelColumns(name, score=name) for name in MODELS)
    return table_of(columns, task="binary", truth="truth", positive=labels[0], models=models)


def by_label(labels):
    return tuple(
        ModelColumns(name, class_scores=tuple((label, f"{name}_{label}") for label in labels))
        for name in MODELS
    )


def multiclass(labels=LABELS):
    random = np.random.default_rng(3)
    truth = random.choice(len(labels), ROWS, p=[0.1, 0.3, 0.07, 0.25, 0.16, 0.12])
    columns = {"truth": np.array(labels)[truth]}
    for name, skill in zip(MODELS, (0.7, 2.5), strict=True):
        odds = np.exp(skill * np.eye(len(labels))[truth] + 1.6 * random.normal(size=(ROWS, 6)))
        shares = odds / odds.sum(axis=1, keepdims=True)
        columns |= {f"{name}_{label}": shares[:, n] for n, label in enumerate(labels)}
    return table_of(columns, task="multiclass", truth="truth", models=by_label(labels))


def multilabel(labels=LABELS):
    random = np.random.default_rng(4)
    truth = random.random((ROWS, len(labels))) < [0.3, 0.6, 0.1, 0.45, 0.2, 0.7]
    columns = {f"truth_{label}": truth[:, n].astype(int) for n, label in enumerate(labels)}
    for name, skill in zip(MODELS, (0.8, 4), strict=True):
        scores = scores_for(truth, skill, random)
        columns |= {f"{name}_{label}": scores[:, n] for n, label in enumerate(labels)}
    truths = tuple((label, f"truth_{label}") for label in labels)
    return table_of(
        columns, task="multilabel", truth=truths[0][1], label_truths=truths, models=by_label(labels)
    )


def regression(labels=LABELS):
    random = np.random.default_rng(5)
    truth = (5 + random.gamma(3, 7, ROWS)).round(2)
    columns = {
        "truth": truth,
        "poor": (truth + random.normal(-4, 7, ROWS)).round(3),
        "good": (truth + random.normal(1, 3, ROWS)).round(3),
    }
    models = tuple(ModelColumns(name, prediction=name) for name in MODELS)
    return table_of(columns, task="regression", truth="truth", models=models)


def survival(labels=LABELS):
    """Its first label is the event, the second is censored, and the third competes."""
    random = np.random.default_rng(6)
    frailty = random.normal(size=ROWS)
    waits = random.exponential(size=(3, ROWS)) * [
        8 * np.exp(-1.5 * frailty),
        [14] * ROWS,
        [40] * ROWS,
    ]
    columns = {
        "truth": np.array(labels)[waits.argmin(axis=0)],
        "months": waits.min(axis=0).round(1),
    }
    for name, noise in zip(MODELS, (2.5, 0.2), strict=True):
        guess = 1.5 * frailty + noise * random.normal(size=ROWS)
        columns[name] = (0.01 + 0.94 * (1 - np.exp(-np.exp(guess) / 2))).round(6)
    models = tuple(ModelColumns(name, score=name) for name in MODELS)
    roles = {"truth": "truth", "duration": "months", "positive": labels[0], "models": models}
    table = table_of(columns, task="survival", censored=(labels[1],), **roles)
    return replace(table, options=(("horizon", 4),))


def graded(labels=LABELS):
    random = np.random.default_rng(7)
    columns = {}
    for name, skill, price in zip(MODELS, (0.45, 0.75), (3, 2), strict=True):
        columns[f"{name}_right"] = (random.random(ROWS) < skill).astype(int)
        columns[f"{name}_style"] = random.binomial(4, skill, ROWS) + 1
        columns[f"{name}_harm"] = random.beta(1, 9 * skill, ROWS).round(4)
        columns[f"{name}_cost"] = random.gamma(4, price, ROWS).round(3)
        columns[f"{name}_latency"] = random.gamma(9, price, ROWS).round(3)
    measures = ("right", "style", "harm")
    models = tuple(
        ModelColumns(name, grades=tuple((each, f"{name}_{each}") for each in measures))
        for name in MODELS
    )
    return table_of(columns, task="graded", truth="", models=models, lower_is_better=("harm",))


def ranking(labels=LABELS):
    """A row for each query, with lists of ids. Of its 30 items, the last five are not judged."""
    random = np.random.default_rng(8)
    gains = random.choice(3, (ROWS, 30), p=[0.88, 0.08, 0.04])
    gains[:, 0] = 1
    gains[:, 25:] = 0
    ids = np.array([f"{labels[n % len(labels)]}{n}" for n in range(30)])
    judged = [json.dumps(dict(zip(ids[:25], own.tolist(), strict=False))) for own in gains]
    columns = {"truth": judged}
    for name, skill in zip(MODELS, (0.3, 1.2), strict=True):
        order = np.argsort(random.normal(size=gains.shape) - skill * gains)[:, :15]
        columns[name] = ["|".join(listed) for listed in ids[order]]
    models = tuple(ModelColumns(name, prediction=name) for name in MODELS)
    return table_of(columns, task="ranking", truth="truth", models=models)


TABLES = {
    "binary": binary,
    "multiclass": multiclass,
    "multilabel": multilabel,
    "regression": regression,
    "survival": survival,
    "graded": graded,
    "ranking": ranking,
}
