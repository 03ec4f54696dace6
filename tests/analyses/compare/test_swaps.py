"""The rows that only one of two models flags, against polars' counts."""

import polars as pl
import pytest
from loan_books import JUDGED, validating
from panel_support import controls_of, rows_of, shown, with_settings
from table_support import mentions

from modelacc_gui.analyses.compare.swaps import SWAPS, swaps_json, swaps_of
from modelacc_gui.analyses.rows.row_view import prediction_rows
from modelacc_gui.review.questions.asking import Asker

BY_PD = pl.col("pd") >= 0.2
BY_RIVAL = pl.col("rival") >= 0.45
ONLY_PD = JUDGED.filter(BY_PD & ~BY_RIVAL)
ONLY_RIVAL = JUDGED.filter(~BY_PD & BY_RIVAL)


def cut(**options):
    review = validating(threshold=["pd=0.2", "rival=0.45"], **options)
    return with_settings(review, model_a="pd", model_b="rival")


@pytest.mark.parametrize("count", [None, "n"])
def test_each_model_flags_at_its_own_threshold(count):
    found = swaps_json(Asker(), cut(count=count), "pd", "rival")
    for key, rows in (("only_a", ONLY_PD), ("only_b", ONLY_RIVAL)):
        weights = rows["n"] if count else rows["n"] * 0 + 1
        assert (found[key]["rows"], found[key]["positives"]) == (
            weights.sum(),
            weights.dot(rows["bad"]),
        )


def test_the_page_says_how_the_swapped_rows_turned_out():
    panel = shown(SWAPS, cut())
    assert mentions(panel.answer, "'pd'", len(ONLY_PD), f"{ONLY_PD['bad'].mean():.0%}", "'rival'")
    assert sum(row[1] for row in rows_of(panel.grids[0])) == len(JUDGED)
    assert "thresholds too" in panel.footnote


@pytest.mark.parametrize(("letter", "rows"), [("A", ONLY_PD), ("B", ONLY_RIVAL)])
def test_the_swapped_rows_can_be_listed(letter, rows):
    action = controls_of(SWAPS, cut())[f"Rows only {letter} flags"].change(None)
    assert len(prediction_rows(Asker(), cut().changed(action))) == len(rows)


def test_the_challenger_can_flag_as_many_as_the_champion():
    action = controls_of(SWAPS, cut())["Let B flag as many as A"].change(None)
    swaps = swaps_of(Asker(), cut().changed(action), "pd", "rival")
    # A goal stops at its last positive, and so may flag a few less.
    assert 0 <= swaps.only_a.trials - swaps.only_b.trials <= 5 < swaps.only_b.trials
