"""The SQL rule, run by a real database on the file itself, gives the matrix on show."""

import io
import sqlite3
from collections import Counter
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reviews import reviewing
from support import review_of

from modelacc_gui import InputError
from modelacc_gui.data.loading import interpret
from modelacc_gui.data.roles import Input, ModelColumns, Roles
from modelacc_gui.data.table import Source, Table
from modelacc_gui.report.rule import decision_rule
from modelacc_gui.report.spreadsheets import write_table
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.abstaining import abstention, is_abstaining
from modelacc_gui.review.scores.one_class import binary_columns, scores_of
from modelacc_gui.review.scores.thresholds import confusion_of
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ConfidenceSettings
from modelacc_gui.tasks.binary import BINARY

RANDOM = np.random.default_rng(0)
TRUTH = np.arange(200) % 2
SCORES = (0.3 * TRUTH + 0.7 * RANDOM.random(200)).round(2)
WIDE = pl.DataFrame({"id": np.arange(200), "y_true": TRUTH, "score": SCORES})
FRAMES = {
    "float32": WIDE.cast({"score": pl.Float32}),
    "nan": WIDE.with_columns(score=np.where(np.arange(200) % 9, SCORES, np.nan)),
    "percent": WIDE.with_columns(score=pl.Series([f"{100 * s:.0f}%" for s in SCORES])),
    "long": pl.concat(
        [
            WIDE.with_columns(model=pl.lit("a")),
            WIDE.with_columns(pl.col("score") / 2, model=pl.lit("b")),
        ]
    ),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_duckdb_gives_the_same_matrix(tmp_path, kind):
    FRAMES[kind].write_parquet(tmp_path / "t.parquet")
    review = review_of(tmp_path / "t.parquet")
    review = review.changed(
        review.with_choices(ThresholdChoice(review.model, "1", goal="recall>=0.8"))
    )
    rule = decision_rule(Asker(), review, "sql")
    cells = Counter(
        duckdb.read_parquet(str(tmp_path / "t.parquet")).project(f"y_true, {rule}").fetchall()
    )
    shown = confusion_of(Asker(), review, review.model)
    assert [cells[0, "0"], cells[0, "1"], cells[1, "0"], cells[1, "1"]] == shown.cells.tolist()


def test_a_cell_too_long_for_a_sheet_is_refused_and_not_cut():
    with pytest.raises(InputError, match="32,767"):
        write_table([pl.DataFrame({"text": ["x" * 40_000]})], 1, io.BytesIO(), "xlsx")


LAYOUTS = ("probability", "points", "below-zero", "other-class", "both-classes", "two-logits")
SMALL = [0, 0, 1, 0, 1, 1]


def scores_in(layout, random, size):
    """With few digits or all of them, so that there are both ties and roundings."""
    digits = random.choice([1, 2, 17])
    share = random.random(size).round(digits)
    logit = random.normal(0, 12, size).round(digits)
    return {
        "probability": {"score": share},
        "points": {"score": logit},
        "below-zero": {"score": -share},
        "other-class": {"p_0": share},
        "both-classes": {"p_0": 1 - share, "p_1": share},
        "two-logits": {"logit_0": random.normal(0, 2, size).round(digits), "logit_1": logit},
    }[layout]


def labels_by_each_rule(review, frame):
    ask = Asker()
    python = decision_rule(ask, review, "python")
    sql = decision_rule(ask, review, "sql")
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({', '.join(frame.columns)})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * frame.width)})", frame.rows())
        in_sqlite = database.execute(f"SELECT {sql} FROM t").fetchall()
    return {
        "python": [eval(python, {"row": row}) for row in frame.to_dicts()],
        "sqlite": [label for (label,) in in_sqlite],
        "duckdb": [
            label for (label,) in duckdb.from_arrow(frame.to_arrow()).project(sql).fetchall()
        ],
    }


def labels_in_the_window(review):
    ask = Asker()
    judged = review.one_class(review.model)
    is_flagged = BINARY.answers(ask, BINARY.rule(ask, review, review.model))
    said = np.where(is_flagged, "1", "0").astype(object)
    if is_abstaining(review):
        _, confidence = ask(binary_columns(judged.on_top_label()))
        said[confidence < abstention(ask, review, review.model).threshold] = "abstain"
    labels = np.full(len(review.data.table), None, object)
    labels[review.data.table_rows] = said
    return labels.tolist()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("are_logits", [False, True])
@pytest.mark.parametrize("is_reversed", [False, True])
@settings(max_examples=5)
@given(seed=st.integers(0, 10_000), abstains=st.booleans(), is_at_a_score=st.booleans())
def test_the_rules_label_every_row_as_the_window_does(
    layout, are_logits, is_reversed, seed, abstains, is_at_a_score
):
    random = np.random.default_rng(seed)
    columns = scores_in(layout, random, 40)
    frame = pl.DataFrame({"y_true": random.permutation(40) % 3 // 2, **columns})
    blank = random.choice(list(columns))
    frame = frame.with_columns(frame[blank].clone().scatter(random.choice(40, 3), None))
    model = ModelColumns("m", score="score")
    if "score" not in columns:
        model = ModelColumns("m", class_scores=tuple((name[-1], name) for name in columns))
    roles = Roles(truth="y_true", task="binary", models=(model,))
    review = Review(interpret(Table(frame), Input(Source(), roles)))
    review = review.changed(review.with_logits("m", are_logits))
    review = review.changed(review.with_reversal("m", is_reversed))
    scores = scores_of(Asker(), review.one_class("m"))
    threshold = (
        random.choice(scores) if is_at_a_score else random.uniform(scores.min(), scores.max())
    )
    review = review.changed(review.with_threshold(threshold))
    if abstains and scores.min() >= 0 and scores.max() <= 1:
        tie = random.choice(scores)
        review = review.changed(ConfidenceSettings.below.to(max(tie, round(1 - tie, 15))))
    expected = labels_in_the_window(review)
    assert labels_by_each_rule(review, frame) == dict.fromkeys(
        ("python", "sqlite", "duckdb"), expected
    )


POINTS = {"score": [720, 680, 590, 640, 560, 610]}
LOGITS = {"logit": [-3, -2, 1.5, -1, 2, 3]}


@pytest.mark.parametrize(
    ("columns", "options", "limit"),
    [
        (POINTS, {"score": "score", "reverse": "score", "threshold": 600}, "<= 600.0 "),
        (POINTS, {"score": "score", "reverse": "score", "threshold": 550}, "<= 550.0 "),
        ({"p_0": [0.9, 0.8, 0.2, 0.7, 0.1, 0.3]}, {"positive": 1}, "<= 0.5 "),
        (LOGITS, {"score": "logit", "logits": True}, ">= 0.0 "),
        (LOGITS, {"score": "logit", "logits": True, "threshold": 0.99}, ">= 4.5951198501"),
        (
            LOGITS,
            {"score": "logit", "logits": True, "reverse": "logit", "threshold": 0.2},
            "<= -1.386",
        ),
    ],
)
def test_the_rule_holds_the_threshold_on_show(columns, options, limit):
    assert limit in decision_rule(
        Asker(), reviewing({"y_true": SMALL, **columns}, **options), "python"
    )


UNSURE = {"y_true": SMALL, "score": [0.1, 0.2, 0.55, 0.45, 0.8, 0.9]}


def test_the_rule_abstains_where_the_review_does():
    labels = labels_by_each_rule(reviewing(UNSURE, abstain_below=0.7), pl.DataFrame(UNSURE))
    assert labels["sqlite"] == ["0", "0", "abstain", "abstain", "1", "1"]


def test_a_review_queue_gives_three_labels():
    labels = labels_by_each_rule(reviewing(UNSURE, review_from=0.2), pl.DataFrame(UNSURE))
    assert labels["python"] == ["pass", "review", "flag", "review", "flag", "flag"]


def test_an_empty_text_gets_no_label():
    labels = labels_by_each_rule(reviewing(UNSURE), pl.DataFrame({"score": ["", " ", "0.7"]}))
    assert list(labels.values()) == [[None, None, "1"]] * 3


def test_pandas_own_missing_value_gets_no_label():
    rule = decision_rule(Asker(), reviewing(UNSURE), "python")
    assert eval(rule, {"row": {"score": pd.NA}}) is None


def test_awkward_names_stay_text():
    frame = pl.DataFrame({"y": ["O'Neil", "=1+1", "=1+1"], 'a "b"': [0.9, 0.6, 0.1]})
    rule = decision_rule(Asker(), reviewing(frame, truth="y", score='a "b"'), "sql")
    labels = duckdb.from_arrow(frame.to_arrow()).project(rule).fetchall()
    assert labels == [("O'Neil",), ("O'Neil",), ("=1+1",)]
