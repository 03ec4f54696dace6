"""Columns whose names or values resemble a role that they do not have."""

import numpy as np
import pytest
from guessing import (
    ANIMALS,
    BY_ANIMAL,
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    NEAR,
    RANKED,
    ROUGH,
    ROW,
    SAID,
    SIZE,
    SMALL,
    K,
    V,
    Y,
    guess,
    read,
)

from modelacc_gui.data.conventions import says_truth
from modelacc_gui.errors import InputError


@pytest.mark.parametrize(
    ("name", "expected"),
    [("hours_gt_40", False), ("P(age|True)", False), ("gt_1", True), ("mask_gt", True)],
)
def test_greater_than_and_given_are_no_truth(name, expected):
    assert says_truth(name) is expected


def test_quantiles_within_a_name_and_their_width_are_one_model():
    columns = {
        "actual": V,
        "pred_0.1_price": NEAR - 6,
        "pred_0.5_price": NEAR,
        "pred_0.9_price": NEAR + 6,
        "pred_interval_width": NEAR[::-1],
    }
    [model] = guess(columns).roles.models
    assert model.prediction == "pred_0.5_price"
    assert model.quantiles[0] == (0.1, "pred_0.1_price")


def test_rivals_that_differ_in_a_rate_are_no_quantiles():
    columns = {"actual": V, "lr_0.01_pred": NEAR, "lr_0.1_pred": NEAR + 1}
    assert read(columns) == ("actual", [["lr_0.01_pred"], ["lr_0.1_pred"]])


@pytest.mark.parametrize(("ids", "group"), [(3 * (ROW % 100), ""), (3 * (ROW // 2), "id")])
def test_ids_with_gaps_that_start_again_are_no_group(ids, group):
    assert (guess({"id": ids, "label": Y, "score": GOOD}).roles.group or "") == group


def test_the_question_for_a_truth_names_the_neighbours_of_the_prediction():
    features = {f"feature {n}": np.roll(V, n) for n in range(1, 12)}
    said = np.array(["ham", "spam"])[SAID]
    doubt = guess(features | {"junk": COIN[:SIZE], "predicted_label": said}).doubt
    assert "'junk'" in doubt.cause


@pytest.mark.parametrize("name", ["f1_score", "cv_f1_score", "r2_score", "z_score", "auc_score"])
@pytest.mark.parametrize("values", [np.full(SIZE, 0.71), CHANCE], ids=["constant", "varied"])
def test_a_statistic_beside_the_predictions_is_no_model(name, values):
    assert read({"label": Y, "prob": GOOD, name: values}) == ("label", [["prob"]])


def test_a_tag_that_spells_a_metric_is_still_a_model():
    columns = {"label": Y, "score_f1": GOOD, "score_f2": CHANCE}
    assert read(columns) == ("label", [["score_f1"], ["score_f2"]])


def test_probabilities_that_name_no_class_are_named():
    found = guess({"actual": K, "predicted": RANKED[:, 0]} | BY_ANIMAL)
    assert found.doubt is None
    [note] = found.notes
    assert note.cause.startswith("'p_cat', 'p_dog', 'p_owl' are not judged")


def test_probabilities_that_name_their_classes_get_no_note():
    assert not guess({"actual": ANIMALS[K], "predicted": ANIMALS[RANKED[:, 0]]} | BY_ANIMAL).notes


def test_lists_of_quantities_are_no_sets_of_labels():
    def listed(values):
        return [str([value, value + 1.5, value + 3]) for value in values.tolist()]

    with pytest.raises(InputError, match="'y_true' is a list of quantities"):
        guess({"y_true": listed(V), "y_pred": listed(NEAR)})


def test_lists_of_codes_with_a_point_are_sets_of_labels():
    codes = np.array(["[250.1, 401.9, 428.0]", "[250.1, 272.4, 428.0]", "[272.4, 401.9, 584.9]"])
    assert guess({"y_true": codes[K], "y_pred": codes[RANKED[:, 0]]}).roles.task == "multilabel"


def test_a_probability_for_each_class_beside_a_copy_of_one_is_one_model():
    columns = {"y_true": Y, "prediction": GOOD, "proba_cats": 1 - GOOD, "proba_dogs": GOOD}
    assert read(columns) == ("y_true", [["prediction"]])


def test_a_pair_that_copies_no_other_model_is_not_dropped():
    columns = {"y_true": Y, "prediction": FAIR, "proba_cats": 1 - GOOD, "proba_dogs": GOOD}
    assert ["proba_dogs"] in read(columns)[1]


@pytest.mark.parametrize(("shift", "count"), [(100, 2), (0, 1)])
def test_an_output_named_std_is_a_model_if_it_is_ever_negative(shift, count):
    columns = {"label": V - shift, "preds_raw_ms": NEAR - shift, "preds_ms_std": ROUGH - shift}
    assert len(read(columns)[1]) == count


def test_a_model_whose_answers_are_mostly_no_class_is_named():
    rambling = np.where(ROW % 5 == 0, ANIMALS[K], [f"I think it is {row}" for row in ROW])
    answers = {"gpt-4o": ANIMALS[RANKED[:, 0]], "claude-3": ANIMALS[RANKED[:, 0]][::-1]}
    found = guess({"gold": ANIMALS[K], "gemini-pro": rambling} | answers)
    assert [model.name for model in found.roles.models] == ["gpt-4o", "claude-3"]
    [note] = found.notes
    assert note.cause.endswith("'gemini-pro'.")


def test_a_type_of_forecast_names_the_models():
    columns = {
        "forecast_type": np.repeat(["lite", "deluxe"], SIZE),
        "actual": np.tile(V, 2),
        "forecast": np.append(ROUGH, NEAR),
    }
    assert guess(columns).roles.model_column == "forecast_type"


def test_a_score_joins_a_label_that_flags_only_a_few_rows():
    flagged = (np.sort(GOOD)[-4] <= GOOD).astype(int)
    columns = {"y_true": Y, "y_pred": flagged, "alarm_score": GOOD}
    [model] = guess(columns).roles.models
    assert (model.score, model.prediction) == ("alarm_score", "y_pred")


def test_one_flagged_row_could_be_the_highest_by_chance():
    columns = {"y_true": Y, "y_pred": (CHANCE.max() == CHANCE).astype(int), "alarm_score": CHANCE}
    assert read(columns) == ("y_true", [["y_pred"]])


def test_a_detectors_score_is_a_model_however_poor():
    columns = {"label": Y, "amount": V, "age": SMALL, "anomaly_score": CHANCE}
    assert read(columns) == ("label", [["anomaly_score"]])


def test_a_prediction_that_is_named_just_like_another_truth_is_that_ones():
    columns = {
        "y_class_true": K,
        "y_class_pred": K,
        "y_reg_true": V / 100,
        "y_reg_pred": NEAR / 100,
    }
    assert read(columns, truth="y_reg_true") == ("y_reg_true", [["y_reg_pred"]])


def test_a_predicted_amount_is_no_score_for_whether_there_is_any():
    columns = {"restock": Y, "units": Y * V, "pred_restock": SAID, "pred_units": SAID * NEAR}
    assert read(columns, truth="restock") == ("restock", [["pred_restock"]])


def test_the_row_of_a_pixel_is_no_id():
    roles = guess({"row": ROW // 3, "col": ROW % 7, "label": Y, "prob": GOOD}).roles
    assert not roles.id
    assert not roles.group


def test_models_that_come_again_in_several_blocks_are_asked_about():
    columns = {"model": np.array(["first", "second"])[ROW // 50 % 2], "actual": V, "pred": NEAR}
    assert "'model' could be the model's name" in guess(columns).doubt.cause


def test_a_written_out_truth_with_no_output_leaves_the_grades():
    answers = [f"It is because of {row}" for row in ROW]
    columns = {"ground_truth": answers, "correctness": K, "weighted_score": V}
    assert read(columns) == ("", [["correctness"]])


def test_a_flag_for_having_a_truth_is_not_the_truth():
    columns = {"is_measured": COIN, "in_prediction_set": 1 - COIN, "label": Y, "bart_prob": FAIR}
    assert read(columns) == ("label", [["bart_prob"]])


def test_words_that_are_run_together_are_read_apart():
    columns = {"followers": V, "predictedclass": COIN, "trueclass": Y}
    assert read(columns) == ("trueclass", [["predictedclass"]])


def test_what_was_expected_is_the_truth_of_models_that_agree_with_each_other():
    said = ANIMALS[RANKED[:, 0]]
    assert read({"Q_Network": said, "cnn": said, "expected": ANIMALS[K]})[0] == "expected"


def test_the_same_measurements_under_each_value_name_the_models():
    columns = {"pred": np.append(NEAR, ROUGH), "obs": np.tile(V, 2)}
    sites = np.array(["north", "south"])[np.arange(2 * SIZE) % 2]
    found = guess(columns | {"site": sites, "how": np.repeat(["full", "plain"], SIZE)})
    assert found.roles.model_column == "how"


def test_truths_that_differ_by_rounding_alone_are_one():
    truth, models = read({"price": V, "revenue": V * (1 + 1e-13), "pred": NEAR})
    assert truth in ("price", "revenue")
    assert models == [["pred"]]


def test_probabilities_that_name_no_class_are_not_called_one_score():
    assert "do not say which of '0', '1', '2'" in guess({"target": K} | BY_ANIMAL).doubt.cause


def test_each_truth_keeps_the_models_that_have_its_word():
    columns = {
        "oil_actual_price": V,
        "oil_arima_pred": NEAR,
        "blend_pred": ROUGH,
        "gas_actual_price": V + SMALL,
        "gas_arima_pred": NEAR + SMALL,
    }
    assert read(columns, truth="oil_actual_price")[1] == [["oil_arima_pred"], ["blend_pred"]]


SURE = np.where(SAID, 0.9 + GOOD / 20, GOOD / 20)


@pytest.mark.parametrize("stem", ["xgb_core", "final"])
def test_a_sure_models_own_label_is_no_truth(stem):
    found = guess({f"{stem}_probability": SURE, f"{stem}_label": SAID, "balance": V})
    assert found.doubt.cause.startswith("No column is clearly the truth.")


@pytest.mark.parametrize("truth", ["churn", "true_churn_label", "spam_label"])
def test_a_perfect_model_keeps_its_named_truth(truth):
    assert read({truth: SAID, "churn_probability": SURE}) == (truth, [["churn_probability"]])


def test_two_series_beside_forecasts_of_amounts_are_no_classes():
    assert guess({"target": np.where(COIN, "diesel", "petrol"), "forecast": SMALL}).doubt


@pytest.mark.parametrize(
    ("truth", "forecast"), [(np.where(Y, "rain", "sun"), GOOD), (Y, 99 * GOOD)]
)
def test_a_forecast_may_be_a_chance(truth, forecast):
    assert read({"target": truth, "forecast": forecast}) == ("target", [["forecast"]])


def test_a_forecast_in_percent_is_a_score_for_what_was_observed():
    columns = {"observed": np.where(Y, "rain", "dry"), "forecast": 99 * GOOD}
    assert read(columns) == ("observed", [["forecast"]])


def test_the_prediction_of_x_is_no_model_of_y():
    columns = {"x": ROUGH[::-1], "y": V, "pred_x": ROUGH[::-1] + SMALL, "pred_y": NEAR}
    assert read(columns, truth="y") == ("y", [["pred_y"]])


def test_two_features_that_agree_are_no_rival_to_a_model_at_chance():
    columns = {"target": Y, "probability": CHANCE, "market_return": V, "own_return": NEAR}
    assert read(columns) == ("target", [["probability"]])


@pytest.mark.parametrize(("name", "group"), [("key", None), ("id", "id")])
def test_a_key_of_few_values_groups_nothing(name, group):
    assert guess({name: ROW * 7 % 12, "y_true": Y, "y_pred": SAID}).roles.group == group


def test_a_blank_models_name_in_the_first_row_is_read():
    models = [None, *["a", "b"] * (SIZE // 2)][:SIZE]
    columns = {"patient": ROW // 4, "model": models, "y_true": Y, "y_pred": SAID}
    assert guess(columns, model_column="model").roles.group is None


def test_further_criteria_on_the_grades_scale_are_named():
    marks = {name: 1 + ROW * step % 5 for name, step in (("clarity", 2), ("correctness", 3))}
    columns = {
        "stars": 1 + ROW % 5,
        "words": V,
        **marks,
        "llm_latency": 4 * GOOD,
        "turns": 1 + ROW % 9,
    }
    [note] = guess(columns).notes
    assert note.cause == "'clarity' may hold grades too, and got no role."


@pytest.mark.parametrize(
    ("last_trained", "models"), [(299, [["test_pred"]]), (300, [["train_pred"], ["test_pred"]])]
)
def test_predictions_of_the_training_rows_are_no_second_model(last_trained, models):
    train = np.where(last_trained >= ROW, NEAR, np.nan)
    columns = {"actual": V, "train_pred": train, "test_pred": np.where(ROW >= 300, ROUGH, np.nan)}
    assert read(columns) == ("actual", models)
