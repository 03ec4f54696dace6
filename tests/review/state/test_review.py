import numpy as np
import pytest
from reviews import CASES, having, reviewing

from modelacc_gui import InputError
from modelacc_gui.records import replace
from modelacc_gui.review.state.records import RowNote, ScoreReading, ThresholdChoice
from modelacc_gui.review.state.review import Resampling, Review, Scope
from modelacc_gui.review.state.settings import (
    BootstrapSettings,
    DecisionSettings,
    ScopeSettings,
    ViewSettings,
)

SPLIT = CASES | {"split": ["test", "train", "valid", "valid", "test", "train", "test", "valid"]}
THREE = {
    "y_true": list("cab"),
    "p_a": [0.2, 0.5, 0.3],
    "p_b": [0.1, 0.3, 0.6],
    "y_pred": list("cab"),
}


def test_an_empty_review_asks_for_predictions():
    with pytest.raises(InputError, match="Open a file"):
        _ = Review().data


@pytest.mark.parametrize(
    ("chosen", "shown"), [(None, "score_a"), ("score_b", "score_b"), ("gone", "score_a")]
)
def test_the_model_on_show_is_the_chosen_one_if_it_is_there(chosen, shown):
    assert having(reviewing(), ViewSettings.model.to(chosen)).model == shown


@pytest.mark.parametrize(
    ("chosen", "classes"), [(None, ("1", "0")), ("0", ("0", "1")), ("x", ("1", "0"))]
)
def test_the_positive_class_is_the_chosen_one_if_it_is_there(chosen, classes):
    review = having(reviewing(), ViewSettings.positive.to(chosen))
    assert (review.positive, review.negative) == classes


def test_of_many_classes_the_first_is_positive():
    review = reviewing(THREE)
    assert (review.positive, review.negative) == ("a", "not a")


def test_a_regression_has_no_positive_class():
    with pytest.raises(InputError, match="no classes"):
        _ = reviewing(truth="amount", prediction="score_a", task="regression").positive


def test_a_class_without_a_column_has_no_scores():
    review = reviewing(THREE, truth="y_true", score=["p_a", "p_b"], prediction="y_pred")
    judged = review.one_class(review.model)
    assert [replace(judged, positive=name).has_scores for name in "abc"] == [True, True, False]


def test_a_confidence_is_a_score_of_the_top_label_alone():
    review = reviewing(THREE, truth="y_true", prediction="y_pred", confidence="p_a")
    judged = review.one_class(review.model)
    assert (judged.has_scores, judged.on_top_label().has_scores) == (False, True)


def test_test_rows_are_judged_with_goals_solved_on_validation_rows():
    review = reviewing(SPLIT)
    assert (review.scope.parts, review.tuning_scope.parts) == (("test",), ("valid",))
    assert not review.is_tuned_on_judged


def test_chosen_parts_come_in_the_splits_order():
    review = having(
        reviewing(SPLIT),
        ScopeSettings.judge_on.to(("test", "train")),
        ScopeSettings.tune_on.to(("train",)),
    )
    assert (review.judged_parts, review.tuned_parts) == (("train", "test"), ("train",))
    assert review.is_tuned_on_judged


def test_all_parts_together_are_the_whole():
    assert reviewing(SPLIT, judge_on=["train", "valid", "test"]).scope.is_whole


def test_without_a_split_goals_are_solved_on_the_judged_rows():
    review = reviewing()
    assert (review.judged_parts, review.tuned_parts, review.is_tuned_on_judged) == ((), (), True)


def test_a_filter_does_not_move_the_tuning_rows():
    review = reviewing(SPLIT, where="region=south")
    assert review.scope.filters
    assert review.tuning_scope == Scope(review.data, parts=("valid",))


def test_the_stakes_are_the_settings():
    stakes = reviewing(beta=2, cost_fp=3, cost_fn=5, cost_fn_column="amount").stakes
    assert (stakes.beta, stakes.cost_fp, stakes.cost_fn) == (2, 3, 5)
    assert (stakes.fp_column, stakes.fn_column) == (None, "amount")


@pytest.mark.parametrize(("rows", "rounds"), [(600_000, 1000), (600_001, 0)])
def test_only_a_modest_file_is_resampled_unasked(rows, rounds):
    data = reviewing(score="score_a").data
    review = Review(replace(data, sample=replace(data.sample, size=rows)))
    assert review.resampling == Resampling(rounds, 0)


def test_chosen_rounds_are_used_with_their_seed():
    review = having(reviewing(), BootstrapSettings.rounds.to(50), BootstrapSettings.seed.to(7))
    assert review.resampling == Resampling(50, 7)


@pytest.mark.parametrize(("rounds", "forced"), [(0, 1000), (1, 1000), (2, 2)])
def test_a_forced_bootstrap_has_enough_rounds(rounds, forced):
    assert Resampling(rounds, 4).forced == Resampling(forced, 4)


def test_f_beta_is_named_by_the_reviews_beta():
    review = reviewing(beta=2)
    assert [review.metric(key).label for key in ("fbeta", "macro_fbeta", "f1")] == [
        "F2",
        "Macro F2",
        "F1",
    ]


def test_a_key_carries_its_own_parameter():
    assert reviewing().metric("top_7_accuracy").label == "Top-7 accuracy"


def test_a_threshold_belongs_to_one_model_on_one_class():
    review = reviewing()
    review = review.changed(review.with_threshold(0.3))
    other_class = having(review, ViewSettings.positive.to("0"))
    assert review.choice_of("score_a").threshold == 0.3
    assert review.choice_of("score_b") == ThresholdChoice("score_b", "1")
    assert other_class.choice_of("score_a") == ThresholdChoice("score_a", "0")


def test_a_new_threshold_replaces_only_its_own():
    review = reviewing(threshold=0.3)
    review = review.changed(review.with_threshold(0.6))
    assert [(c.model, c.threshold) for c in review.settings.threshold.choices] == [
        ("score_b", 0.3),
        ("score_a", 0.6),
    ]


def test_reversing_a_score_drops_what_was_in_its_old_units():
    review = reviewing(threshold=0.6, review_from=0.2)
    review = review.changed(review.with_reversal("score_a"))
    assert [review.choice_of(name).threshold for name in review.data.names] == [None, 0.6]
    assert review.settings[DecisionSettings.review_from] == {"score_b": 0.2}


def test_reversing_a_score_keeps_its_goal():
    review = reviewing(goal="youden")
    assert review.changed(review.with_reversal("score_a")).choice_of("score_a").goal == "youden"


def test_reading_a_score_as_it_is_read_already_keeps_its_threshold():
    review = reviewing(logits=True, threshold=0.6)
    assert review.changed(review.with_logits("score_a")).choice_of("score_a").threshold == 0.6


def test_turning_logits_off_keeps_the_reversal():
    review = reviewing(logits=True, reverse="score_a")
    review = review.changed(review.with_logits("score_a", False))
    assert review.reading_of("score_a") == ScoreReading(is_reversed=True)


@pytest.mark.parametrize(("name", "scale"), [("logit", None), ("score", "margin")])
def test_two_columns_can_be_read_without_a_softmax(name, scale):
    columns = {
        f"{name}_{n}": np.array(CASES[key]) * 9 - 4 for n, key in enumerate(["score_b", "score_a"])
    }
    review = reviewing({"y_true": CASES["y_true"], **columns}, logits=True)
    assert (
        review.changed(review.with_logits(review.model, False)).reading_of(review.model).scale
        == scale
    )


def test_a_rows_notes_are_shown_together():
    notes = (RowNote(3, "one"), RowNote(None, "lost"), RowNote(0, "top"), RowNote(3, "two"))
    assert Review(row_notes=notes).notes_by_row == {3: "one\ntwo", 0: "top"}
