import pytest
from reviews import CASES, reviewing

from modelacc_gui import InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.abstaining import (
    abstention,
    answered_rows,
    follows_abstention,
    is_abstaining,
    top_label,
)

SURE = {"y_true": list("abcabc"), "y_pred": list("abacbc"), "sure": [0.9, 0.6, 0.7, 0.4, 0.8, 0.5]}
ROLES = {"truth": "y_true", "prediction": "y_pred", "confidence": "sure"}


def answered(review):
    rows = answered_rows(Asker(), review).scope.data
    return rows.table_rows.tolist(), rows.labels_of(review.model).tolist()


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, False), ({"abstain_below": 0}, True), ({"abstain_goal": 0.9}, True)],
)
def test_either_setting_makes_a_review_abstain(options, expected):
    review = reviewing(SURE, **ROLES, **options)
    assert (is_abstaining(review), follows_abstention(review)) == (expected, expected)


def test_the_matrix_of_two_classes_keeps_all_its_rows():
    assert not follows_abstention(reviewing(abstain_below=0.7))


def test_a_row_at_the_confidence_is_answered():
    assert answered(reviewing(SURE, **ROLES, abstain_below=0.7)) == ([0, 2, 4], [0, 0, 1])


def test_of_two_classes_the_likelier_is_the_answer():
    assert answered(reviewing(score="score_b", abstain_below=0.66)) == (
        [1, 2, 3, 4, 5, 6],
        [0, 0, 1, 1, 0, 0],
    )


@pytest.mark.parametrize(
    ("options", "threshold"), [({}, 0), ({"abstain_goal": 1}, 0.8), ({"abstain_goal": 0.8}, 0.5)]
)
def test_a_goal_answers_the_most_rows_at_its_accuracy(options, threshold):
    assert abstention(Asker(), reviewing(SURE, **ROLES, **options), "y_pred").threshold == threshold


def test_a_confidence_that_no_row_has_is_refused():
    with pytest.raises(InputError, match="No row is answered"):
        answered(reviewing(SURE, **ROLES, abstain_below=0.95))


def test_labels_alone_cannot_abstain():
    with pytest.raises(InputError, match="how confident"):
        top_label(reviewing(SURE, **ROLES | {"confidence": ""}), "y_pred")


def test_a_regression_cannot_abstain():
    with pytest.raises(InputError, match="one class for each row"):
        top_label(reviewing(truth="amount", prediction="score_a", task="regression"), "score_a")


def test_margins_cannot_abstain():
    with pytest.raises(InputError, match="not probabilities"):
        abstention(Asker(), reviewing(CASES, score="amount"), "amount")
