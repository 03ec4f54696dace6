"""When a table is taken to hold grades or ranked lists, and when it is not."""

import numpy as np
import pytest
from guessing import CHANCE, COIN, FAIR, GOOD, ROW, SAID, K, Y, guess, read

QUERY = ROW // 8
BY_PEOPLE = [int(value) if row % 4 == 0 else None for row, value in enumerate(Y)]


def models_of(columns, **given):
    found = guess(columns, **given)
    assert found.doubt is None
    return found.roles.task, {model.name: tuple(model.columns) for model in found.roles.models}


@pytest.mark.parametrize(
    ("columns", "models"),
    [
        (
            {"id": ROW, "gpt-x_correct": Y, "Llama correct": SAID},
            {"gpt-x": ("gpt-x_correct",), "Llama": ("Llama correct",)},
        ),
        (
            {"faithfulness": GOOD, "context_recall": FAIR},
            {"model": ("faithfulness", "context_recall")},
        ),
        (
            {"a_passed": Y, "a_fluency": GOOD, "b_fluency": FAIR, "b_passed": COIN},
            {"a": ("a_passed", "a_fluency"), "b": ("b_passed", "b_fluency")},
        ),
        ({"answer": np.array(list("ABC"))[K], "correct": Y}, {"model": ("correct",)}),
    ],
)
def test_columns_named_as_grades_are_graded(columns, models):
    assert models_of(columns) == ("graded", models)


def test_peoples_grades_of_some_items_are_no_truth():
    columns = {"model": np.array(["a", "b"])[ROW % 2], "item_id": ROW // 2, "passed": SAID}
    roles = guess(columns | {"human_grade": BY_PEOPLE}).roles
    assert (roles.task, roles.human, roles.id) == ("graded", "human_grade", "item_id")


def test_a_passage_is_the_group_of_its_items():
    assert guess({"passage_id": QUERY, "id": ROW, "correct": Y}).roles.group == "passage_id"


@pytest.mark.parametrize(
    ("columns", "truth"),
    [
        ({"y_true": Y, "y_pred": SAID, "correct": Y == SAID}, "y_true"),
        ({"passed": Y, "probability": GOOD}, "passed"),
    ],
)
def test_predictions_stay_predictions_beside_a_word_for_a_grade(columns, truth):
    assert read(columns)[0] == truth


def test_other_columns_with_no_truth_ask_with_grades_as_one_reading():
    found = guess({"id": ROW, "alpha": GOOD, "beta": CHANCE})
    assert found.doubt is not None
    assert "graded" in [choice.roles.task for choice in found.choices]


def test_ids_that_start_again_are_not_taken_for_repeats_unasked():
    columns = {"id": ROW % 100, "question": [f"What is {n}?" for n in ROW], "correct": Y}
    assert "differ in 'question'" in guess(columns).doubt.cause


def test_a_measure_that_most_items_lack_is_left_aside():
    sparse = [None if value is None else value / 2 for value in BY_PEOPLE]
    assert models_of({"faithfulness": GOOD, "fluency": sparse})[1] == {"model": ("faithfulness",)}


@pytest.mark.parametrize(
    ("columns", "outputs"),
    [
        ({"qid": QUERY, "label": Y, "score": GOOD}, ["score"]),
        ({"query": QUERY, "relevance": K, "rank": ROW % 8 + 1, "score": GOOD}, ["score"]),
        ({"query": QUERY, "relevance": K, "bm25": 9 * FAIR, "prediction": GOOD}, ["prediction"]),
        ({"user_id": QUERY, "item_id": ROW, "relevant": Y, "rank": ROW % 8 + 1}, ["rank"]),
    ],
)
def test_rows_with_an_evident_query_are_a_ranking(columns, outputs):
    task, models = models_of(columns)
    assert (task, list(models)) == ("ranking", outputs)


@pytest.mark.parametrize(
    "columns",
    [
        {"user_id": QUERY, "label": Y, "score": GOOD},
        {"query": [f"What is {n}?" for n in ROW], "label": Y, "score": GOOD},
        {"query_id": QUERY, "y_true": Y, "y_pred": SAID},
    ],
)
def test_rows_that_make_no_lists_stay_yes_or_no(columns):
    assert guess(columns).roles.task == "binary"


def test_a_distance_ranks_its_lowest_first():
    roles = guess({"query": QUERY, "relevance": K, "distance": GOOD}).roles
    assert roles.lower_is_better == ("distance",)
