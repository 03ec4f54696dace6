"""Tables that lack just one of the things that a rule asks for."""

import numpy as np
import pytest
from guessing import (
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    NEAR,
    ROW,
    SAID,
    SIZE,
    UNRELATED,
    V,
    Y,
    columns_of,
    guess,
    profile,
    read,
    table_of,
    typed,
)

from modelacc_gui import InputError, rank, simplest
from modelacc_gui.data.guess.direction import top_out_at
from modelacc_gui.data.guess.models import regressors
from modelacc_gui.data.guess.other_truths import is_for_another
from modelacc_gui.data.guess.settings import is_result_or_record
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.guess.truth import by_outputs, worth_trying
from modelacc_gui.data.guess.unit_roles import has_evident_grades
from modelacc_gui.data.profile import MOST_UNNAMED
from modelacc_gui.data.roles import FoldRoles, Output, Roles


def test_names_with_commas_whose_parts_never_come_alone_are_classes():
    names = np.array(["cat", "dog", "tench, Tinca tinca"])
    assert guess({"actual": names[ROW % 3], "predicted": names[ROW % 3]}).roles.task == "multiclass"


@pytest.mark.parametrize(("least", "expected"), [(0, True), (-0.1, False)])
def test_accuracies_may_be_nothing_and_never_less(least, expected):
    scores = np.full((10, 2), 0.9)
    scores[:3, 0] = 1, 1, least
    assert top_out_at(1, scores) is expected


def test_one_metric_for_each_model_is_no_choice_of_metrics():
    found = rank(typed("dataset,u_auc,v_auc,w / a,.9,.8,.7 / b,.8,.7,.6"), higher_is_better=True)
    assert [each["name"] for each in found["models"]] == ["u_auc", "v_auc", "w"]


def test_what_stands_after_a_mean_and_its_deviation_is_no_parameter():
    text = "heat,auc,auc_std,depth / 1,.5,.01,3 / 2,.6,.01,9 / 1,.7,.02,4 / 2,.8,.02,5"
    assert simplest(typed(text))["roles"]["parameters"] == ["heat"]


def test_a_score_beside_two_that_do_not_sum_to_one_is_a_third_model():
    columns = {"y_true": Y, "prob": GOOD, "prob_forest": GOOD, "prob_ridge": FAIR}
    assert len(read(columns)[1]) == 3


def test_a_fine_truth_beside_a_round_feature_that_it_does_not_follow_is_no_estimate():
    columns = columns_of({"level": V + CHANCE / 7, "ridge": NEAR, "load": UNRELATED.round()})
    others = columns.without("level")
    evidence = by_outputs(columns["level"], regressors(others, columns["level"]), others)
    assert "it estimates a rounder column" not in [each.why for each in evidence]


def test_a_named_truth_is_tried_however_far_along_it_stands():
    features = {f"x{place}": COIN for place in range(MOST_UNNAMED + 1)}
    assert worth_trying(columns_of({**features, "y_true": Y, "y_pred": SAID}), []) == ["y_true"]


def test_beside_a_truth_with_no_name_a_twin_says_nothing():
    columns = columns_of({"a": Y, "a_pred": SAID, "y_true": COIN, "y_pred": COIN})
    assert not is_for_another(columns["y_pred"], "a", columns.without("a"))


@pytest.mark.parametrize(("grades", "expected"), [(1 + ROW % 5, True), (Y, False)])
def test_a_score_for_something_else_foretells_only_a_pass(grades, expected):
    assert has_evident_grades(columns_of({"correctness": grades, "credit_score": GOOD})) is expected


def test_a_constant_beside_the_grades_is_no_criterion():
    assert guess({"correctness": 1 + ROW % 5, "scale": np.full(SIZE, 5)}).notes == ()


def test_of_two_likely_truths_one_that_cannot_be_read_is_no_fault():
    many = [f"class {row}" for row in range(2_100)]
    columns = {
        "true_name": [many[row // 2] for row in range(4_200)],
        "pred_name": [many[row // 2] for row in range(4_200)],
        "true_kind": np.arange(4_200) % 2,
        "pred_kind": np.arange(4_200) % 2,
    }
    assert guess(columns).doubt.cause.startswith("The truth could be")


def test_the_only_truth_that_cannot_be_read_is_refused():
    many = [f"class {row // 2}" for row in range(4_200)]
    with pytest.raises(InputError, match="more than 2,000 classes"):
        guess({"true_name": many, "pred_name": many})


def test_a_metric_that_the_objective_does_not_follow_gives_no_direction():
    trials = {"number": ROW[:9], "value": V[:9], "user_attrs_loss": CHANCE[:9]}
    with pytest.raises(InputError, match="higher or lower"):
        simplest(trials | {"params_depth": ROW[:9], "state": ["COMPLETE"] * 9})


def test_named_labels_that_know_a_third_class_make_the_task_multiclass():
    columns = {"y_true": Y, "said": np.where(ROW < 9, 2, SAID)}
    assert guess(columns, [Output("prediction", "said")]).roles.task == "multiclass"


def test_epochs_in_no_order_were_set_and_not_counted():
    epochs = [9, 8, 1, 7, 6, 2, 5, 4, 3]
    table = table_of({"epochs": epochs, "depth": [2, 3, 4] * 3, "val_auc": GOOD[:9]})
    assert likely_kinds(table) == [FoldRoles()]


def test_the_columns_before_that_of_the_models_do_not_hide_it():
    columns = {"age": V, "method": ["ours"] * SIZE, "model": np.where(ROW < 200, "a", "b")}
    found = guess(columns | {"id": ROW % 200, "y_true": Y[ROW % 200], "y_pred": SAID})
    assert found.roles.model_column == "model"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [(["ce", "mse"] * 2, False), (list("abcd"), True), ([".5(.1)", ".6(.1)"] * 2, True)],
)
def test_a_loss_is_a_setting_only_in_a_few_words_that_come_again(cells, expected):
    assert is_result_or_record(profile(cells, "loss")) is expected


def test_a_dataset_in_a_longer_name_needs_stacked_metrics_to_tell_the_kind():
    assert likely_kinds(table_of({"size_of_dataset": V, "load": NEAR})) == [Roles()]
