import numpy as np
import pytest
from cohorts import cohort
from panel_support import multiclass, prices, regression
from reviews import CASES, reviewing
from table_support import mentions

from modelacc_gui.analyses.lead import lead_sentence, mistakes_sentence, unchosen_threshold
from modelacc_gui.review.questions.asking import Asker


def test_the_lead_says_that_nobody_chose_the_threshold():
    assert lead_sentence(Asker(), reviewing()).endswith(", at a threshold that nobody has chosen.")


def test_the_lead_gives_what_a_chosen_threshold_finds():
    assert lead_sentence(Asker(), reviewing(threshold=0.3)) == (
        "score_a finds 100% of the rows with y_true = 1 by flagging 62% of all rows."
    )


def test_the_offered_goal_ends_the_note():
    review = reviewing()
    (note,) = unchosen_threshold(Asker(), review)
    assert unchosen_threshold(Asker(), review.changed(note.action)) == ()


def test_labels_have_no_threshold_to_choose():
    review = reviewing({"y_true": CASES["y_true"], "y_pred": [1, 0, 1, 0, 0, 1, 0, 0]})
    assert unchosen_threshold(Asker(), review) == ()


def test_mistakes_are_counted():
    assert mistakes_sentence(Asker(), reviewing()) == "score_a is wrong on 2 of 8 rows."


def test_the_worst_rows_of_a_regression_are_given_their_share():
    actual = [n + 0.5 for n in range(40)]
    errors = [1.0] * 38 + [-40.0, 22.0]
    predicted = [value + error for value, error in zip(actual, errors, strict=True)]
    review = reviewing({"actual": actual, "predicted": predicted})
    assert mistakes_sentence(Asker(), review) == "62% of the error of predicted is in 2 of 40 rows."


@pytest.mark.parametrize(("size", "count"), [(5, 1), (70, 4), (200, 10)])
def test_the_worst_twentieth_is_at_least_one_row(size, count):
    errors = np.sort((prices(size)["far"] - prices(size)["y"]).abs().to_numpy())
    assert mentions(
        mistakes_sentence(Asker(), regression(prices(size))),
        f"{errors[-count:].sum() / errors.sum():.0%}",
        count,
        size,
    )


@pytest.mark.parametrize(
    ("role", "ending"),
    [("count", "which stand for 9 of 36 cases."), ("weight", "which hold 25% of the weight.")],
)
def test_mistakes_are_weighed(role, ending):
    review = reviewing(CASES | {"n": [1, 3, 2, 7, 5, 6, 4, 8]}, **{role: "n"})
    assert mistakes_sentence(Asker(), review) == f"score_a is wrong on 2 of 8 rows, {ending}"


def test_the_worst_rows_share_of_the_error_is_weighed():
    columns = {"actual": [1.5, 2.5, 7.5, 4.5], "predicted": [2.5, 6.5, 6.5, 4.5], "n": [5, 3, 3, 9]}
    assert mistakes_sentence(Asker(), reviewing(columns, count="n")) == (
        "60% of the error of predicted is in 1 of 4 rows, which stand for 3 of 20 cases."
    )


@pytest.mark.parametrize(("page", "says_so"), [("threshold", True), ("classes", False)])
def test_one_classs_threshold_is_unchosen_too(page, says_so):
    assert ("nobody has chosen" in lead_sentence(Asker(), multiclass(workspace=page))) == says_so


def test_rows_that_left_early_are_not_counted_as_mistakes():
    rows = cohort()
    review = reviewing(rows.columns(), duration="time")
    has_event = (rows.endings == 1) & (rows.durations <= np.median(rows.durations))
    is_known = has_event | (rows.durations > np.median(rows.durations))
    wrong = np.sum(is_known & ((rows.risk >= 0.5) != has_event))
    assert (
        mistakes_sentence(Asker(), review) == f"risk is known to be wrong on {wrong} of 300 rows."
    )


def test_a_model_with_no_name_is_the_model():
    columns = {"y_true": ["a", "b", "c", "a"], "p_a": [0.8, 0.1, 0.1, 0.1]}
    review = reviewing(columns | {"p_b": [0.1, 0.8, 0.1, 0.8], "p_c": [0.1, 0.1, 0.8, 0.1]})
    assert lead_sentence(Asker(), review).startswith("The model picks the right one of 3 classes")
