"""Models that take several columns to name."""

import numpy as np
import polars as pl
import pytest
from guessing import GOOD, ROW, SIZE, V, Y
from pytest import approx

from modelacc_gui import InputError, evaluate_table

BIASES = {("ridge", "raw"): 1, ("ridge", "scaled"): 2, ("knn", "raw"): 3, ("knn", "scaled"): 5}


def stacked(second="inputs", **more):
    return pl.concat(
        pl.DataFrame({"model": model, second: setting, "actual": V, "predicted": V + bias} | more)
        for (model, setting), bias in BIASES.items()
    )


def errors(table, **options):
    return {each["name"]: each["mae"] for each in evaluate_table(table, **options)["models"]}


@pytest.mark.parametrize("more", [{}, {"id": ROW}], ids=["by order", "by id"])
def test_each_setting_of_an_algorithm_is_a_model(more):
    expected = {" + ".join(names): bias for names, bias in BIASES.items()}
    assert errors(stacked(**more)) == approx(expected)


def test_the_roles_name_both_columns():
    assert evaluate_table(stacked())["roles"]["model_column"] == "model + inputs"


@pytest.mark.parametrize("more", [{}, {"id": ROW}], ids=["by order", "by id"])
def test_a_column_that_splits_the_cases_names_no_model(more):
    assert len(errors(stacked(site=np.where(ROW < SIZE / 2, "north", "south"), **more))) == 4


@pytest.mark.parametrize("second", ["seed", "horizon", "eye"])
def test_repeats_of_one_model_stay_one(second):
    assert errors(stacked(second)) == approx({"ridge": 1.5, "knn": 4})


def test_a_named_model_column_stands_alone():
    assert errors(stacked(), model_column="model") == approx({"ridge": 1.5, "knn": 4})


def test_several_columns_can_be_named():
    assert errors(stacked("seed"), model_column="seed + model")["scaled + knn"] == approx(5)


def test_each_prompt_of_a_language_model_is_a_model():
    rows = [
        {
            "item_id": item,
            "repeat": repeat,
            "model": model,
            "style": style,
            "correct": int(item < passes),
        }
        for model, style, passes in [
            ("a", "plain", 3),
            ("a", "steps", 9),
            ("b", "plain", 6),
            ("b", "steps", 12),
        ]
        for item in range(30)
        for repeat in range(2)
    ]
    found = evaluate_table(pl.DataFrame(rows))["models"]
    assert [each["name"] for each in found] == ["a + plain", "a + steps", "b + plain", "b + steps"]


@pytest.mark.parametrize(
    ("column", "models"), [("style", ["plain", "rushed"]), ("annotator", ["model"])]
)
def test_graded_items_that_come_again_under_a_column_are_of_several_models(column, models):
    rows = [
        {"question_id": item, column: style, "judge_score": 1 + (item + len(style)) % 5}
        for style in ("plain", "rushed")
        for item in range(30)
    ]
    assert [each["name"] for each in evaluate_table(pl.DataFrame(rows[1:]))["models"]] == models


@pytest.mark.parametrize(
    ("second_starts_at", "id_column"), [(0, "task + item_id"), (30, "item_id")]
)
def test_ids_that_start_again_in_each_benchmark_are_different_items(second_starts_at, id_column):
    rows = [
        {"task": task, "item_id": first + item, "correct": int(item < passes)}
        for task, first, passes in [("sums", 0, 6), ("dates", second_starts_at, 21)]
        for item in range(30)
    ]
    found = evaluate_table(pl.DataFrame(rows))
    assert (found["roles"]["id"], found["rows"]["used"]) == (id_column, 60)


def test_the_models_may_lack_a_fifth_of_their_cases():
    assert len(errors(stacked(id=ROW).head(-300))) == 4


def test_settings_that_share_fewer_cases_are_not_pooled_either():
    with pytest.raises(InputError, match="duplicate id"):
        errors(stacked(id=ROW).head(-340))


def test_ids_of_predictions_are_not_joined_to_their_dataset():
    table = {
        "dataset": np.repeat(["u", "v"], SIZE // 2),
        "id": ROW % 200,
        "y_true": Y,
        "y_prob": GOOD,
    }
    assert evaluate_table(pl.DataFrame(table))["roles"]["id"] == "id"


def test_cases_with_other_truths_under_a_setting_are_other_cases():
    table = stacked(id=ROW).with_columns(actual=pl.col("actual") + (pl.col("inputs") == "raw"))
    assert len(errors(table)) == 2
