import polars as pl
import pytest
from reviews import CASES
from support import review_of

from modelacc_gui import InputError
from modelacc_gui.data.table import Source
from modelacc_gui.records import replace
from modelacc_gui.report.results import report_result
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.saved.row_notes import note_on, with_checked_label
from modelacc_gui.review.state.records import Condition, ThresholdChoice
from modelacc_gui.review.state.settings import Bookmark

FRAME = pl.DataFrame(CASES)
SOUTH = (Condition("region", ("south",)),)
GOAL = (ThresholdChoice("score_a", "1", goal="recall>=1"),)


@pytest.fixture
def carried(write):
    def carry(newer, edit=lambda review: review, **settings):
        document = storage.document_of(Asker(), edit(review_of(write(FRAME), **settings)))
        return storage.restore(
            Asker(), storage.applied_to(document, Source(write(newer, "next.csv")))
        )

    return carry


def bookmarked(review):
    return replace(review, bookmarks=(Bookmark("", "", review.settings),))


def test_the_same_data_leaves_a_goal_to_be_solved(carried):
    review = carried(FRAME, cuts=GOAL)
    assert (review.notices, review.choice_of("score_a")) == ((), GOAL[0])


def test_other_data_is_announced_once(carried):
    assert carried(FRAME.reverse()).notices == (
        "The data in 'next.csv' is not the data that this review was made on.",
    )


def test_other_data_holds_the_thresholds_of_every_view(carried):
    review = carried(FRAME.head(3), bookmarked, cuts=GOAL)
    held = (replace(GOAL[0], threshold=0.35),)
    assert (review.settings.threshold.choices, review.bookmarks[0].settings.threshold.choices) == (
        held,
        held,
    )


def test_a_requirement_is_judged_on_the_rows_of_a_retyped_filter(carried):
    review = carried(
        FRAME.rename({"region": "Region "}), filters=SOUTH, requirements=("recall>=0.9",)
    )
    result = report_result(Asker(), review).as_json()
    assert [(each["value"], each["met"]) for each in result["requirements"]] == [
        (1, True),
        (0.5, False),
    ]


def test_a_filter_whose_column_is_gone_is_asked_about(carried):
    with pytest.raises(InputError, match="filter refers to the column 'region'"):
        carried(FRAME.rename({"region": "territory"}), filters=SOUTH)


def test_a_breakdown_whose_column_is_gone_is_named(carried):
    review = carried(FRAME.drop("region"), fairness="region")
    assert review.settings.decision.fairness is None
    assert "'region' is gone" in review.notices[-1]


def test_a_correction_does_not_count_for_next_months_outcome(carried):
    february = FRAME.with_columns(pl.col("score_a") / 2, pl.col("amount") + 1)
    review = carried(february, lambda review: with_checked_label(review, 1, "1"))
    assert report_result(Asker(), review).as_json()["corrections"] is None
    assert review.notices[1:] == (
        "1 noted row changed since the note was written.",
        "That leaves 1 checked label to be checked again.",
    )


def test_a_correction_follows_its_unchanged_row(carried):
    review = carried(FRAME.reverse(), lambda review: with_checked_label(review, 1, "1"))
    assert report_result(Asker(), review).as_json()["corrections"]["rows"][0]["row"] == 7


def test_a_note_that_finds_no_row_is_announced(carried):
    review = carried(
        FRAME.head(3), lambda review: replace(review, row_notes=(note_on(review.data, 6, "x"),))
    )
    assert review.notices[1].startswith("1 row note could not be placed")


@pytest.mark.parametrize(
    ("newer", "workspace"), [(FRAME.drop("y_true"), "time"), (FRAME.reverse(), None)]
)
def test_only_data_without_truth_opens_on_its_drift(carried, newer, workspace):
    assert carried(newer).settings.view.workspace == workspace
