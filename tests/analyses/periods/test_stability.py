"""Stability against the development sample, against numpy's deciles."""

import numpy as np
import polars as pl
import pytest
from loan_books import BOOK, DEVELOPED, JUDGED, loan_book, validating
from panel_support import (
    changes,
    column_of,
    controls_of,
    decile_counts,
    in_month,
    psi_of,
    shown,
    tick_names,
)
from pytest import approx
from table_support import mentions, same

from modelacc_gui.analyses.periods.stability_panel import STABILITY, instability, stability_json
from modelacc_gui.analyses.periods.topic import PERIODS, periods_json
from modelacc_gui.review.questions.asking import Asker

MARCH = ["day>=2025-03-01"]


def psi(before, after, model="rival"):
    reference = before[model].to_numpy()
    counts = [decile_counts(reference, rows[model].to_numpy()) for rows in (before, after)]
    return psi_of(*counts)


def psi_in(review):
    return stability_json(Asker(), review, "rival")["psi"]


def test_the_training_part_is_the_reference_unless_told():
    assert psi_in(validating()) == approx(psi(DEVELOPED, JUDGED))


def test_another_part_can_be_the_reference():
    review = validating(judge_on=["development"], reference_part="test")
    assert psi_in(review) == approx(psi(JUDGED, DEVELOPED))


@pytest.mark.parametrize("options", [{"split": ""}, {"judge_on": ["development", "test"]}])
def test_rows_that_are_judged_are_no_reference(options):
    assert psi_in(validating(**options)) is None


def test_a_filter_holds_on_both_sides():
    expected = psi(DEVELOPED.filter(channel="shop"), JUDGED.filter(channel="shop"))
    assert psi_in(validating(where=["channel=shop"])) == approx(expected)


def test_a_filter_on_time_leaves_the_reference_whole():
    assert psi_in(validating(where=MARCH)) == approx(psi(DEVELOPED, in_month(JUDGED, 3)))


def test_counts_give_the_expanded_file():
    expanded = BOOK[np.repeat(np.arange(len(BOOK)), BOOK["n"])]
    assert psi_in(validating(count="n")) == approx(psi_in(validating(expanded)))


@pytest.mark.parametrize(
    ("part", "reference"), [("development", DEVELOPED), (None, in_month(JUDGED, 1))]
)
def test_periods_are_against_the_part_once_it_is_named(part, reference):
    periods = periods_json(Asker(), validating(period="month", reference_part=part))["periods"]
    assert [each["models"][1]["psi"] for each in periods] == approx(
        [psi(reference, in_month(JUDGED, month)) for month in (1, 2, 3)]
    )


def test_the_page_shows_the_grades_that_moved():
    panel = shown(STABILITY, validating(where=MARCH))
    shares = [
        [(rows["grade"] == grade).mean() for grade in "KBXA"]
        for rows in (DEVELOPED, in_month(JUDGED, 3))
    ]
    assert same([bars.top for bars in panel.plots[0].marks], shares)
    assert tick_names(panel.plots[0].x) == list("KBXA")
    assert column_of(panel.grids[0], "Moved") == ["grew", "", "shrank", "shrank", ""]
    assert mentions(panel.answer, "development", "a lot", "'K' grew", "'A' shrank")


def test_a_grade_that_only_one_side_has_is_listed():
    frame = BOOK.filter((pl.col("grade") != "K") | (pl.col("sample") == "test"))
    riskiest = stability_json(Asker(), validating(frame), "pd")["stability"]["bands"][0]
    assert (riskiest["name"], riskiest["reference_share"]) == ("K", 0)
    assert 0 < riskiest["psi"] < np.inf


@pytest.mark.parametrize("part", [None, "development"])
def test_a_shift_is_looked_for_once_the_reference_is_named(part):
    check = next(each for each in PERIODS.checks if each.name == "stability")
    assert check.applies(validating(reference_part=part)) == bool(part)


def test_the_assumed_reference_can_be_named_on_the_page():
    choice = controls_of(STABILITY, validating())["Reference"]
    assert choice.options == ((None, "development (assumed)"), ("development", "development"))
    assert changes(choice.change("development"))["reference_part"] == "development"


def test_a_real_shift_is_a_finding():
    found = instability(Asker(), validating(where=MARCH), "pd")
    assert (found.kind, found.of) == ("drift", "population")


def test_a_large_psi_on_few_rows_is_no_finding():
    review = validating(loan_book(150), where=["day<2025-03-01"])
    assert stability_json(Asker(), review, "pd")["psi"] > 0.1
    assert instability(Asker(), review, "pd") is None
