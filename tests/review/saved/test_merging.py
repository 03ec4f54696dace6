import polars as pl
import pytest
from reviews import CASES, having
from support import review_of

from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import Input
from modelacc_gui.data.several_files import load_predictions
from modelacc_gui.data.table import Source
from modelacc_gui.errors import ignore_progress
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.codec import SAVED_KEYS
from modelacc_gui.review.saved.merging import Conflict, merged
from modelacc_gui.review.saved.row_notes import checked_labels, note_on, with_checked_label
from modelacc_gui.review.saved.storage import document_of
from modelacc_gui.review.state.records import Condition, ThresholdChoice
from modelacc_gui.review.state.settings import Bookmark

FRAME = pl.DataFrame(CASES)


def setting(**keys):
    return lambda review: having(
        review, *(SAVED_KEYS[key].to(value) for key, value in keys.items())
    )


def cutting(model, value=None, goal=None):
    return lambda review: review.changed(
        review.with_choices(ThresholdChoice(model, "1", value, goal))
    )


def reversing(review):
    return review.changed(review.with_reversal("score_a"))


def marking(*titles):
    def mark(review):
        return replace(
            review, bookmarks=tuple(Bookmark(title, "", review.settings) for title in titles)
        )

    return mark


def weighing(column):
    def weigh(review):
        given = review.data.input
        return review.holding(load(replace(given, roles=replace(given.roles, weight=column))))

    return weigh


def nothing(review):
    return review


@pytest.fixture
def merge(write):
    def merge(mine, theirs, base=nothing, side=None):
        start = base(review_of(write(FRAME)))
        sides = (document_of(Asker(), start), mine(start), document_of(Asker(), theirs(start)))
        found = merged(*sides, {}, ignore_progress)
        if side is None:
            return found
        return merged(*sides, dict.fromkeys(found.conflicts, side), ignore_progress)

    return merge


def test_what_one_window_changed_is_kept(merge):
    found = merge(setting(beta=2.0), setting(cost_fn=9.0, bins=5))
    settings = found.review.settings
    assert (
        settings.threshold.beta,
        settings.threshold.cost_fn,
        settings.calibration.bins,
        found.conflicts,
    ) == (2, 9, 5, [])


def test_the_same_change_in_both_is_no_conflict(merge):
    assert merge(setting(beta=2.0), setting(beta=2.0)).conflicts == []


def test_a_view_that_both_changed_is_not_worth_a_question(merge):
    found = merge(setting(bins=7), setting(bins=5))
    assert (found.review.settings.calibration.bins, found.conflicts) == (7, [])


def test_the_window_stays_where_it_is(merge):
    assert merge(nothing, setting(workspace="compare")).review.settings.view.workspace is None


@pytest.mark.parametrize(
    ("mine", "theirs", "text"),
    [
        ("Wait", "Ship A", "Wait\n\nShip A"),
        ("Draft", "Final", "Final"),
        ("Mine", "Draft", "Mine"),
        ("Same", "Same", "Same"),
        ("", "Final", "Final"),
    ],
)
def test_no_conclusion_is_lost(merge, mine, theirs, text):
    found = merge(
        setting(conclusion=mine), setting(conclusion=theirs), base=setting(conclusion="Draft")
    )
    assert found.review.settings.report.conclusion == text


def test_requirements_are_those_of_both_less_what_either_removed(merge):
    found = merge(
        setting(requirements=("a", "b", "mine", "both")),
        setting(requirements=("b", "c", "theirs", "both")),
        base=setting(requirements=("a", "b", "c")),
    )
    assert found.review.settings.report.requirements == ("b", "mine", "both", "theirs")


def test_a_bookmark_that_they_deleted_stays_deleted(merge):
    found = merge(marking("old", "mine"), marking("theirs"), base=marking("old"))
    assert [mark.title for mark in found.review.bookmarks] == ["mine", "theirs"]


@pytest.mark.parametrize(
    ("key", "mine", "theirs", "words"),
    [
        ("cost_fn", 2.0, 9.5, ("The cost of a miss", "2", "9.5")),
        (
            "filters",
            (Condition("region", ("east",)),),
            (Condition("amount", low=3),),
            ("The filter", "region = east", "amount ≥ 3"),
        ),
        ("judge_on", ("a", "b"), ("c",), ("The part that is judged", "a and b", "c")),
        (
            "complexities",
            {"score_a": 1.0},
            {"score_a": 3.0},
            ("The complexity (score_a)", "1", "3"),
        ),
    ],
)
def test_a_decision_that_both_changed_is_asked_about(merge, key, mine, theirs, words):
    assert merge(setting(**{key: mine}), setting(**{key: theirs})).conflicts == [Conflict(*words)]


def test_a_decision_that_one_took_away_is_called_none(merge):
    found = merge(
        setting(report_title=""), setting(report_title="New"), base=setting(report_title="Old")
    )
    assert found.conflicts == [Conflict("The report's title", "none", "New")]


def test_each_models_entry_is_merged_apart(merge):
    found = merge(
        setting(complexities={"a": 5.0, "b": 1.0}),
        setting(complexities={"a": 1.0, "c": 2.0}),
        base=setting(complexities={"a": 1.0, "b": 1.0}),
    )
    assert found.review.settings.choose.complexities == {"a": 5, "c": 2}


def test_thresholds_of_different_models_are_both_kept(merge):
    review = merge(cutting("score_a", 0.1), cutting("score_b", 0.7)).review
    assert [review.choice_of(name).threshold for name in review.data.names] == [0.1, 0.7]


def test_two_thresholds_for_one_model_are_shown_in_its_own_units(merge):
    found = merge(cutting("score_a", 0.1), cutting("score_a", goal="youden"), base=reversing)
    assert found.conflicts == [Conflict("The threshold of 'score_a' for '1'", "0.9", "youden")]


@pytest.mark.parametrize(("side", "threshold"), [("mine", 0.1), ("theirs", 0.3)])
def test_the_side_that_the_user_chose_stays(merge, side, threshold):
    found = merge(cutting("score_a", 0.1), cutting("score_a", 0.3), side=side)
    assert (found.review.choice_of("score_a").threshold, found.conflicts) == (threshold, [])


@pytest.mark.parametrize(("side", "kept"), [("mine", (0.1, False)), ("theirs", (None, True))])
def test_a_threshold_never_lands_on_the_other_windows_reading(merge, side, kept):
    review = merge(cutting("score_a", 0.1), reversing, side=side).review
    assert (review.choice_of("score_a").threshold, review.reading_of("score_a").is_reversed) == kept


def test_a_reading_that_one_window_changed_leaves_other_models_alone(merge):
    found = merge(cutting("score_b", 0.7), reversing)
    assert found.conflicts == []
    assert (
        found.review.choice_of("score_b").threshold,
        found.review.reading_of("score_a").is_reversed,
    ) == (0.7, True)


def test_contradictory_checks_are_both_kept_without_counting(merge):
    review = merge(
        lambda r: with_checked_label(r, 7, "0"), lambda r: with_checked_label(r, 7, "1")
    ).review
    assert ([note.label for note in review.row_notes], checked_labels(review)) == (["0", "1"], {})


def test_their_note_on_other_data_is_placed_in_mine(merge, write):
    def reloaded(review):
        review = review_of(write(FRAME.reverse()))
        return replace(review, row_notes=(note_on(review.data, 1, "theirs"),))

    assert merge(nothing, reloaded).review.row_notes[0].row == 6


def test_columns_that_they_chose_anew_are_kept(merge):
    assert merge(setting(beta=2.0), weighing("amount")).review.data.roles.weight == "amount"


def test_columns_that_both_chose_anew_are_asked_about(merge):
    found = merge(weighing("score_b"), weighing("amount"))
    assert ([each.title for each in found.conflicts], found.review.data.roles.weight) == (
        ["The columns of table.csv"],
        "score_b",
    )


def test_a_table_that_they_added_is_kept(merge):
    scores = load(
        Input(Source(text="dataset,model,accuracy\nx,a,0.9\nx,b,0.8\ny,a,0.7\ny,b,0.6\n"))
    )
    assert list(merge(nothing, lambda review: review.holding(scores)).review.datasets.models) == [
        "a",
        "b",
    ]


def test_files_that_they_ranked_are_kept(merge, write):
    files = load_predictions(
        [Source(write(FRAME, name)) for name in ("x.csv", "y.csv")], ignore_progress
    )
    assert (
        len(
            merge(nothing, lambda review: replace(review, dataset_files=files)).review.dataset_files
        )
        == 2
    )
