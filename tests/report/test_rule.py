"""The SQL rule, run by a real database on the file itself, gives the matrix on show."""

import io
from collections import Counter

import duckdb
import numpy as np
import polars as pl
import pytest
from support import review_of

from modelacc_gui import InputError
from modelacc_gui.report.rule import decision_rule
from modelacc_gui.report.spreadsheets import write_table
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.thresholds import confusion_of
from modelacc_gui.review.state.records import ThresholdChoice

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
