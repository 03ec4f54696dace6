"""Synthetic models that need repair, and the ways in which a repair leaves ModelAcc."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import polars as pl
from scipy.special import expit, softmax

from modelacc_gui.data.table import Source
from modelacc_gui.report.decided_rows import decided_rows
from modelacc_gui.report.rule import decision_rule
from modelacc_gui.request.opening import opened_with
from modelacc_gui.request.options import Options
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage

KINDS = ("cat", "O'Neil", "eel")


def too_bold(size=600, seed=0, digits=4):
    """The true logit is half of the model's, less one half."""
    random = np.random.default_rng(seed)
    logit = random.normal(-0.5, 3, size)
    return pl.DataFrame(
        {
            "id": [f"R{seed}-{n}" for n in random.permutation(size)],
            "region": random.choice(["north", "south"], size, p=[0.7, 0.3]),
            "y_true": (random.random(size) < expit(logit / 2 - 0.5)).astype(int),
            "score": expit(logit).round(digits),
        }
    )


def too_bold_of_three(size=600, seed=0, digits=17, as_logits=False):
    """The true temperature is 2."""
    random = np.random.default_rng(seed)
    logits = random.normal([1, 0, -1], 3, (size, 3))
    codes = (logits / 2 + random.gumbel(size=(size, 3))).argmax(axis=1)
    scores = (logits if as_logits else softmax(logits, axis=1)).round(digits)
    stem = "logit" if as_logits else "p"
    columns = {f"{stem}_{label}": scores[:, n] for n, label in enumerate(KINDS)}
    return pl.DataFrame({"y_true": np.array(KINDS)[codes], **columns})


def skewed_errors(size=600, seed=0):
    random = np.random.default_rng(seed)
    predicted = random.uniform(20, 60, size)
    return pl.DataFrame(
        {"y_true": predicted + random.exponential(3, size) - 2, "y_pred": predicted}
    )


def opened(path, **options):
    chosen = Options(**options)
    return opened_with(Asker(), str(path), chosen, chosen.outputs())


def saved(review, path):
    storage.save(Asker(), review, path)
    return path


def decided(review_path, path, model=None):
    return decided_rows(Asker(), storage.read_document(review_path), Source(str(path)), model)


def by_python(review, frame):
    rule = decision_rule(Asker(), review, "python")
    if not rule.startswith("import"):
        return [{"decision": eval(rule, {"row": row})} for row in frame.to_dicts()]
    module = {}
    exec(rule, module)
    return [module["decide"](row) for row in frame.to_dicts()]


def _by_sql(review, database):
    rule = decision_rule(Asker(), review, "sql")
    query = f"SELECT {rule} AS decision FROM predictions" if rule.startswith("CASE") else rule
    cursor = database.execute(query)
    names = [column[0] for column in cursor.description]
    rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    return [{name: row[name] for name in names if name != review.data.roles.id} for row in rows]


def by_sqlite(review, frame):
    with closing(sqlite3.connect(":memory:")) as database:
        names = ", ".join(f'"{name}"' for name in frame.columns)
        database.execute(f"CREATE TABLE predictions ({names})")
        places = ", ".join("?" * frame.width)
        database.executemany(f"INSERT INTO predictions VALUES ({places})", frame.rows())
        return _by_sql(review, database)


def by_duckdb(review, frame):
    with closing(duckdb.connect()) as database:
        database.register("predictions", frame.to_arrow())
        return _by_sql(review, database)


EXPORTS = (by_python, by_sqlite, by_duckdb)
