import numpy as np
from reviews import reviewing

from modelacc_gui.analyses.rows.row_view import prediction_rows
from modelacc_gui.review.questions.asking import Asker

COLUMNS = {
    "truth": ["cat", "dog", "elk", "fox", "cat"],
    "p_cat": [0.1, 0.4, 0.05, 0.2, 0.7],
    "p_dog": [0.2, 0.3, 0.15, 0.1, 0.05],
    "p_elk": [0.3, 0.2, 0.55, 0.3, 0.15],
    "p_fox": [0.4, 0.1, 0.25, 0.4, 0.1],
}


def rows():
    return prediction_rows(Asker(), reviewing(COLUMNS))


def test_the_highest_three_come_in_order():
    assert rows().column("Highest scores", np.array([2, 0])).to_list() == [
        "elk 0.550, fox 0.250, dog 0.150",
        "fox 0.400, elk 0.300, dog 0.200",
    ]


def test_they_take_the_place_of_a_column_for_each_class():
    assert rows().shown_names == ["truth", "Predicted", "Outcome", "Highest scores"]


def test_an_export_has_the_files_own_columns():
    assert rows().names == ["truth", "Predicted", "Outcome", "p_cat", "p_dog", "p_elk", "p_fox"]


def test_columns_of_predicted_labels_have_no_highest_scores():
    flags = {f"{label}_pred": [1, 0, int(label == "a")] for label in "abcd"}
    view = prediction_rows(
        Asker(), reviewing({"labels": ["a|b", "c|d", "a"]} | flags, task="multilabel")
    )
    assert "Highest scores" not in view.shown_names
    assert view.column("Predicted", np.array([0, 2])).to_list() == ["a, b, c, d", "a"]
