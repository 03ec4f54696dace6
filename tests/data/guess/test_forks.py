import numpy as np
import polars as pl
import pytest
from guessing import (
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    NEAR,
    ROUGH,
    ROW,
    SAID,
    SMALL,
    UNRELATED,
    WORDS,
    V,
    Y,
    guess,
    read,
    told,
)
from pytest import approx
from sklearn.metrics import roc_auc_score

from modelacc_gui import evaluate_file
from modelacc_gui.data.roles import ModelColumns, Output

SCORED = {"y": Y, "score": GOOD}


def stacked(name, levels, rows=400, **more):
    """The second model has only so many rows."""
    first = pl.DataFrame({name: levels[0], **more, "y": Y, "score": GOOD})
    second = pl.DataFrame({name: levels[1], **more, "y": Y, "score": FAIR})
    return pl.concat([first, second.head(rows)])


def test_a_weight_like_a_bodys_is_asked_about():
    choices = guess(SCORED | {"weight": V}).choices
    assert [choice.roles.weight for choice in choices] == ["", "weight"]


@pytest.mark.parametrize("values", [SMALL, 50 + 10 * (ROW % 5), 900 * CHANCE**2])
def test_a_lone_weight_like_a_surveys_weighs_the_rows(values):
    found = guess(SCORED | {"weight": values})
    assert (found.roles.weight, found.doubt) == ("weight", None)


@pytest.mark.parametrize(
    ("more", "weight", "count"),
    [
        ({"sample_weight": V, "age": SMALL}, "sample_weight", None),
        ({"weight": SMALL, "id": ROW, "n": COIN + 1}, "weight", "n"),
        ({"n_rows": COIN + 1, "age": SMALL}, None, "n_rows"),
        ({"n": COIN + 1, "age": SMALL}, None, None),
        ({"n": ROW, "w": ROW}, None, None),
        ({"n": WORDS[COIN], "weight": WORDS[COIN]}, None, None),
        ({"size": ROW % 7 + 1}, None, None),
    ],
)
def test_which_columns_weigh_or_count(more, weight, count):
    roles = guess(SCORED | more).roles
    assert (roles.weight, roles.count) == (weight, count)


@pytest.mark.parametrize(
    ("frame", "column"),
    [
        (stacked("model_type", "ab"), "model_type"),
        (stacked("odd", ["SVM", "Random Forest"]), "odd"),
        (stacked("model", "ab", 300, id=ROW), "model"),
        (stacked("max_depth", [2, 8], id=ROW), "max_depth"),
        (stacked("max_depth", [2, 8], 300, id=ROW), None),
        (stacked("max_depth", [2, 8]), None),
        (stacked("visit", [1, 2], id=ROW), None),
        (pl.DataFrame(SCORED | {"model": np.array(["Golf", "Polo"])[COIN]}), None),
    ],
)
def test_which_column_tells_models_apart(frame, column):
    found = guess(frame)
    assert (found.roles.model_column, found.doubt) == (column, None)


@pytest.mark.parametrize(
    "frame",
    [
        stacked("model", "ab", 300),
        stacked("odd", ["svm", "knn"], 300).sample(700, shuffle=True, seed=1),
    ],
)
def test_uneven_models_are_never_pooled_unasked(frame):
    assert [choice.roles.model_column for choice in guess(frame).choices] == [frame.columns[0], ""]


def test_ids_that_repeat_alike_under_each_model_are_paired(write):
    models = evaluate_file(write(stacked("model", "ab", patient_id=ROW // 2)))["models"]
    expected = [roc_auc_score(Y, GOOD), roc_auc_score(Y, FAIR)]
    assert [model["roc_auc"] for model in models] == approx(expected)


def test_the_result_names_the_files_own_columns(write):
    roles = evaluate_file(write(stacked("model", "ab", id=ROW)))["roles"]
    assert {role: name for role, name in roles.items() if name} == {
        "truth": "y",
        "model_column": "model",
        "id": "id",
        "models": [{"name": "score", "columns": ["score"]}],
    }


@pytest.mark.parametrize(
    ("name", "values", "is_group"),
    [
        ("student", np.array(["No", "Yes"])[COIN], False),
        ("student", COIN, False),
        ("customer", np.array(["new", "old", "vip", "gone"])[ROW * 7 % 4], False),
        ("speaker", np.array(list("vwxyz"))[ROW * 7 % 5], True),
        ("patient", np.array(["P1", "P2"])[COIN], True),
        ("patient_id", COIN, True),
        ("shop_id", ROW // 20, True),
        ("shop_id", ROW // 22, False),
        ("shop_id", ROW % 50, False),
        ("patient", ROW % 50, True),
        ("patient", ROW, False),
    ],
)
def test_which_column_groups_the_rows(name, values, is_group):
    assert guess(SCORED | {name: values}).roles.group == (name if is_group else None)


def test_a_number_that_starts_again_in_each_fold_is_no_patient():
    assert guess(SCORED | {"fold": ROW // 100, "patient": ROW % 100}).roles.group is None


def test_minus_one_for_an_outlier_is_asked_about():
    choices = guess({"y": Y, "pred": 1 - 2 * SAID}).choices
    assert [dict(choice.roles.label_map) for choice in choices] == [
        {"-1": "1", "1": "0"},
        {"-1": "0", "1": "1"},
    ]


@pytest.mark.parametrize(
    ("truth", "said"), [(Y, 2 * SAID - 1), (2 * Y - 1, 1 - 2 * SAID), (Y, 1 - SAID)]
)
def test_other_codes_need_no_question(truth, said):
    assert guess({"y": truth, "pred": said}).doubt is None


def test_a_duration_beside_an_event_is_not_judged_as_yes_or_no():
    assert guess({"months": ROW % 9, "event": Y, "risk": GOOD}).roles.task == "survival"


@pytest.mark.parametrize(("said", "truths"), [(ROUGH, []), (UNRELATED, ["true_load", "event"])])
def test_another_truth_beside_censored_data_is_a_rival_unless_it_is_followed(said, truths):
    columns = {"months": ROW % 9, "event": Y, "risk": GOOD, "true_load": V, "load_pred": said}
    found = guess(columns)
    assert found.roles.truth == "true_load"
    assert [choice.roles.truth for choice in found.choices] == truths


@pytest.mark.parametrize(
    ("columns", "task"),
    [
        ({"time": V, "event": Y}, "binary"),
        ({"Time": V, "Class": Y}, None),
        ({"time": V - 100, "event": Y}, None),
        ({"time": COIN + 1, "event": Y}, None),
    ],
)
def test_other_times_need_no_question(columns, task):
    assert guess(columns | {"prob": GOOD}, task=task).doubt is None


def test_a_confidence_without_its_label_is_asked_about():
    columns = {"y": Y, "prob": (0.5 + CHANCE / 2).round(1)}
    assert "never below 0.5" in guess(columns).doubt.cause
    assert guess(columns, [Output("score", "prob")]).doubt is None


def test_a_high_score_that_ranks_is_a_score():
    assert guess({"y": Y, "prob": 0.5 + GOOD / 2}).doubt is None


def test_the_finest_of_several_times_is_the_time():
    days = [f"2025-{n % 12 + 1:02}-{n % 27 + 1:02}" for n in ROW]
    columns = SCORED | {"month": [day[:8] + "01" for day in days], "order_date": days}
    assert guess(columns).roles.time == "order_date"


def test_complete_roles_are_only_offered_more():
    columns = {"y": V, "a": ROUGH, "pred": NEAR, "part": ["train", "test"] * 200}
    columns |= {"patient": ROW // 4, "date": ["2025-01-30"] * 400}
    models = (ModelColumns("a", prediction="a"),)
    found = guess(columns, truth="y", task="regression", models=models)
    assert (found.roles.columns, found.unused) == (["y", "a"], ("pred",))
    offered = [note.remedy.action.roles.columns for note in found.notes]
    assert offered == [["y", "part", "a"], ["y", "patient", "a"], ["y", "date", "a"]]


def test_a_prediction_of_another_subject_is_asked_about():
    found = guess({"wealth": V, "pred_wealth": NEAR, "pred_assets": ROUGH - 15})
    models = [[model.name for model in each.roles.models] for each in found.choices]
    assert models == [["pred_wealth"], ["pred_wealth", "pred_assets"]]
    assert "--prediction pred_wealth --prediction pred_assets" in told(found.doubt)


@pytest.mark.parametrize(
    "names",
    [
        "wealth pred_wealth pred_xgb",
        "wealth pred_wealth pred_v2",
        "wealth pred_wealth pred_wealth_ours",
        "wealth pred_theirs pred_ours",
        "actual pred pred_ours",
    ],
)
def test_a_second_models_name_is_no_subject(names):
    assert len(read(dict(zip(names.split(), (V, NEAR, ROUGH - 15), strict=True)))[1]) == 2


@pytest.mark.parametrize("bias", [0, 15], ids=["neither", "both"])
def test_a_model_that_is_as_biased_as_the_truths_own_is_a_second_model(bias):
    columns = {"wealth": V, "pred_wealth": NEAR - bias, "pred_tuned": ROUGH - bias}
    assert len(read(columns)[1]) == 2
