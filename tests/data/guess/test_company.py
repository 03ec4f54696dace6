"""Synthetic tables in which the other columns decide what one of them is."""

import numpy as np
import pytest
from guessing import (
    ANIMALS,
    CHANCE,
    COIN,
    GOOD,
    NEAR,
    RANKED,
    ROUGH,
    SAID,
    SHARES,
    SMALL,
    UNRELATED,
    WORDS,
    K,
    V,
    Y,
    guess,
    read,
)

POOR = 100 + (V - 100) / 5 + (UNRELATED - 100)
FINE = np.char.add(np.where(COIN == 1, "big ", "wee "), ANIMALS[K])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {"arrears": COIN, "actual_state": Y, "pred_state": SAID, "prob_of_arrears": GOOD},
            ("actual_state", [["pred_state", "prob_of_arrears"]]),
        ),
        ({"isLate": Y, "late_prob": CHANCE, "size": V}, ("isLate", [["late_prob"]])),
        ({"actual": V, "pred_log": NEAR, "pred": np.exp(NEAR / 9)}, ("actual", [["pred_log"]])),
        ({"actual": V, "pred_a": NEAR, "pred_b": NEAR + 3}, ("actual", [["pred_a"], ["pred_b"]])),
        (
            {"actual": V, "hunch": POOR, "difference": np.abs(POOR - V), "size": SMALL},
            ("actual", [["hunch"]]),
        ),
        (
            {"actual": V, "lstm_pred": ROUGH, "Residual GRU Predictions": NEAR},
            ("actual", [["lstm_pred"], ["Residual GRU Predictions"]]),
        ),
        (
            {"actual": V - 100, "rf_pred": SMALL - 9, "residual_rf_pred": V - SMALL - 91},
            ("actual", [["rf_pred"]]),
        ),
        (
            {"actual": V, "OLS": NEAR, "Ridge": ROUGH, "PCA_SVR_rbf": UNRELATED},
            ("actual", [["OLS"], ["Ridge"], ["PCA_SVR_rbf"]]),
        ),
        (
            {"BERT": SAID, "RoBERTa": Y, "XLNet": COIN, "truth_label": Y},
            ("truth_label", [["BERT"], ["RoBERTa"], ["XLNet"]]),
        ),
        ({"worth": V, "worth_score": NEAR}, ("worth", [["worth_score"]])),
        ({"actual": V, "budget": ROUGH, "diff": V - ROUGH, "pred": NEAR}, ("actual", [["pred"]])),
        ({"worth": V, "score": NEAR}, ("worth", [["score"]])),
        ({"lapsed": Y, "predicted": 100 * GOOD}, ("lapsed", [["predicted"]])),
        ({"lapsed": Y, "predicted_score": 900 * GOOD}, ("lapsed", [["predicted_score"]])),
        ({"aktual": V, "prediksi": ROUGH, "luas": NEAR}, ("aktual", [["prediksi"]])),
        ({"kind": WORDS[Y], "$R-kind": WORDS[SAID], "$T-kind": COIN}, ("kind", [["$R-kind"]])),
    ],
)
def test_the_reading_is_evident(columns, expected):
    assert read(columns) == expected


@pytest.mark.parametrize(
    "columns",
    [
        {"smokes": Y, "age": SMALL, "predicted_bill": 9000 * GOOD},
        {"goals_scored": K + Y, "booked": Y, "minutes": V},
        {"limit": V, "owner_score": NEAR, "age": SMALL},
        {"units": [20, 50] * 4, "merit": [0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.9, 0.1]},
    ],
)
def test_features_that_follow_each_other_are_not_judged(columns):
    assert guess(columns).doubt is not None


def test_outputs_stay_with_the_truth_that_they_are_named_for():
    scores = {"p_cat_kind": SHARES[:, 0], "p_dog_kind": SHARES[:, 1], "p_owl": SHARES[:, 2]}
    columns = {"label_true": FINE, "kind_true": ANIMALS[K], "kind_pred": ANIMALS[RANKED[:, 0]]}
    assert read(columns | scores) == ("kind_true", [["kind_pred", *scores]])


@pytest.mark.parametrize(
    ("codes", "positive"),
    [
        ({"code": Y}, "spam"),
        ({"code": 1 - Y}, "ham"),
        ({"code": Y, "other": 1 - Y}, None),
        ({"code": COIN}, None),
        ({"code": Y + 5}, None),
    ],
)
def test_the_class_that_the_file_codes_as_one_is_positive(codes, positive):
    assert (
        guess({"label": WORDS[Y], "prob": GOOD, **codes}, truth="label").roles.positive == positive
    )


def test_several_unnamed_columns_that_give_a_label_are_no_models():
    by_month = {str(month): GOOD**month for month in (1, 2, 3)}
    found = guess(by_month | {"predicted_label": SAID, "true_label": Y})
    assert [model.columns for model in found.roles.models] == [["predicted_label"]]
    assert found.unused == ("1", "2", "3")


def test_a_risk_does_not_predict_a_number_of_days():
    columns = {"predicted_risk": CHANCE, "predicted_days": NEAR / 200, "actual_days": V}
    assert read(columns) == ("actual_days", [["predicted_days"]])


@pytest.mark.parametrize("first", [0, 1])
def test_letters_answer_numbered_options(first):
    found = guess({"gold": K + first, "gpt": np.array(list("ABC"))[RANKED[:, 0]]})
    assert found.doubt is None
    assert dict(found.roles.label_map) == {"ABC"[place]: str(first + place) for place in range(3)}


@pytest.mark.parametrize(("truth", "letters"), [(K, "BCA"), (K + 2, "ABC"), (2 * K, "ABC")])
def test_letters_in_another_order_are_asked_about(truth, letters):
    found = guess({"gold": truth, "prediction": np.array(list(letters))[RANKED[:, 0]]})
    assert found.doubt
    assert not found.roles.label_map


def test_a_score_in_two_forms_stays_with_its_label():
    columns = {"label": Y, "pred": SAID, "sigmoid": GOOD, "raw_out": np.log(GOOD / (1 - GOOD))}
    assert read(columns)[1] == [["pred", "sigmoid"]]
