import pytest
from pytest import approx
from reviews import CASES, reviewing

from modelacc_gui import InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.one_class import (
    binary_columns,
    outcomes,
    ranked_for_curves,
    scored_models,
)

THREE = {
    "y_true": list("cabb"),
    "p_a": [0.2, 0.5, 0.3, 0.7],
    "p_b": [0.1, 0.3, 0.6, 0.2],
    "p_c": [0.7, 0.2, 0.1, 0.1],
}
LABELS = {"y_true": [1, 0, 0, 1], "y_pred": [1, 1, 0, 0]}


def columns_of(judged):
    is_positive, scores = Asker()(binary_columns(judged))
    return is_positive.astype(int).tolist(), approx(scores.tolist())


def test_a_filter_keeps_each_rows_truth_with_its_score():
    assert columns_of(reviewing(where="region=south").one_class("score_b")) == (
        [1, 0, 1, 0],
        [0.55, 0.12, 0.29, 0.41],
    )


def test_a_filter_cannot_change_how_a_score_is_reversed():
    review = reviewing(
        CASES | {"score_a": [0.9, 7, 0.6, 3, 2, 0.7, 4, 0.2]},
        reverse="score_a",
        score="score_a",
        where="region=south",
    )
    assert columns_of(review.one_class("score_a"))[1] == [-0.9, -0.6, -0.7, -0.2]


def test_one_of_many_classes_has_its_own_column():
    review = reviewing(THREE, positive="b")
    assert columns_of(review.one_class(review.model)) == ([0, 0, 1, 1], THREE["p_b"])


def test_a_label_scores_one_or_zero():
    assert columns_of(reviewing(LABELS, positive=0).one_class("y_pred")) == (
        [0, 1, 1, 0],
        [0, 0, 1, 1],
    )


def test_the_top_label_is_positive_when_it_is_right():
    review = reviewing(THREE)
    assert columns_of(review.one_class(review.model).on_top_label()) == (
        [1, 1, 1, 0],
        [0.7, 0.5, 0.6, 0.7],
    )


def test_a_stated_confidence_is_the_top_labels_score():
    review = reviewing(
        THREE | {"y_pred": list("caab")}, truth="y_true", prediction="y_pred", confidence="p_a"
    )
    assert columns_of(review.one_class("y_pred").on_top_label()) == ([1, 1, 0, 1], THREE["p_a"])


@pytest.mark.parametrize("name", ["score", "p_1"])
def test_of_two_classes_the_likelier_is_the_top_label(name):
    review = reviewing({"y_true": [1, 0, 0, 1], name: [0.5, 0.8, 0.1, 0.4]})
    assert columns_of(review.one_class(review.model).on_top_label()) == (
        [1, 0, 1, 0],
        [0.5, 0.8, 0.9, 0.6],
    )


def test_a_score_at_the_threshold_is_flagged():
    assert outcomes(Asker(), reviewing().one_class("score_a"), 0.48).tolist() == [
        3,
        0,
        1,
        2,
        0,
        3,
        1,
        0,
    ]


def test_labels_have_no_curve():
    with pytest.raises(InputError, match="labels, not scores"):
        scored_models(Asker(), reviewing(LABELS))


def test_one_class_alone_has_no_curve():
    with pytest.raises(InputError, match="no curve"):
        ranked_for_curves(Asker(), reviewing(where="region=north").one_class("score_a"))


def test_only_models_with_scores_are_drawn():
    review = reviewing(CASES | {"said": CASES["y_true"][::-1]}, prediction="said", score="score_b")
    assert [judged.name for judged in scored_models(Asker(), review)] == ["score_b"]
