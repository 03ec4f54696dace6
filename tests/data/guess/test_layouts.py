"""Layouts in the manner of tools and people. Each must give the figure that its columns hold."""

import json

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy.special import expit, softmax
from support import SAMPLES

from modelacc_gui import evaluate_file
from modelacc_gui.errors import InputError

RANDOM = np.random.default_rng(5)
SIZE = 300
Y = (RANDOM.random(SIZE) < 0.3).astype(int)
P = expit(2.5 * Y - 1.8 + RANDOM.normal(size=SIZE)).round(4)
Q = expit(1.5 * Y - 1.2 + RANDOM.normal(size=SIZE)).round(4)
SAID = (P >= 0.5).astype(int)
K = RANDOM.integers(0, 3, SIZE)
LOGITS = (2 * np.eye(3)[K] + RANDOM.normal(size=(SIZE, 3))).round(3)
SHARES = softmax(LOGITS, axis=1).round(6)
TOP = LOGITS.argmax(axis=1)
ANIMALS = np.array(["cat", "dog", "owl"])
V = RANDOM.normal(50, 12, SIZE).round(2)
W = (V + RANDOM.normal(0, 4, SIZE)).round(2)
NOISE = RANDOM.normal(30, 9, SIZE).round(1)
COIN = RANDOM.integers(0, 2, SIZE)
ROW = np.arange(SIZE)

AUC = ("roc_auc", float((P[Y == 1][:, None] > P[Y == 0]).mean()))
RIGHT = ("accuracy", float((SAID == Y).mean()))
TOP_RIGHT = ("accuracy", float((TOP == K).mean()))
MAE = ("mae", float(np.abs(V - W).mean()))
UNDECIDED = ("polish", "chemistry", "hydrology")
"""Two columns follow each other, and no known word says which is the truth."""


def words(bits, no, yes):
    return np.where(bits == 1, yes, no)


LAYOUTS = {
    "h2o": ({"bad_loan": Y, "predict": SAID, "p0": 1 - P, "p1": P, "term": 36 + 24 * COIN}, "bad_loan", AUC),
    "sas": ({"BAD": Y, "LOAN": NOISE, "P_BAD1": P, "P_BAD0": 1 - P, "I_BAD": SAID}, "BAD", AUC),
    "spss": ({"churn": words(Y, "F", "T"), "tenure": NOISE, "$R-churn": words(SAID, "F", "T"), "$RRP-churn": P}, "churn", AUC),
    "knime": ({"row ID": ROW, "Species": ANIMALS[K], "Prediction (Species)": ANIMALS[TOP], **{f"P (Species={name})": SHARES[:, n] for n, name in enumerate(ANIMALS)}}, "Species", TOP_RIGHT),
    "rapidminer": ({"fraud": words(Y, "false", "true"), "prediction(fraud)": words(SAID, "false", "true"), "confidence(false)": 1 - P, "confidence(true)": P}, "fraud", AUC),
    "datarobot": ({"row_id": ROW, "readmitted": Y, "readmitted_1_PREDICTION": P, "readmitted_0_PREDICTION": 1 - P, "readmitted_PREDICTION": SAID, "THRESHOLD": 0.5}, "readmitted", AUC),
    "bigquery": ({"predicted_weight_pounds": W, "weight_pounds": V, "is_male": COIN, "mother_age": NOISE}, "weight_pounds", MAE),
    "stata": ({"id": ROW, "low": Y, "smoke": COIN, "age": NOISE, "phat": P}, "low", AUC),
    "broom": ({"mpg": V, "wt": NOISE, ".fitted": W, ".resid": (V - W).round(2), ".hat": Q / 10, ".cooksd": P / 50}, "mpg", MAE),
    "mlr3": ({"row_ids": ROW + 1, "truth": words(Y, "good", "bad"), "response": words(SAID, "good", "bad"), "prob.bad": P, "prob.good": 1 - P}, "truth", AUC),
    "italian": ({"cliente": ROW, "valore_reale": V, "valore_previsto": W, "età": NOISE}, "valore_reale", MAE),
    "dutch": ({"klant": ROW, "opgezegd": Y, "man": COIN, "kans": P}, "opgezegd", AUC),
    "polish": ({"rzeczywista": ANIMALS[K], "przewidywana": ANIMALS[TOP], "waga": NOISE}, "rzeczywista", TOP_RIGHT),
    "judge": ({"question": [f"question {n}?" for n in ROW], "answer_key": np.array(list("ABC"))[K], "model_answer": np.array(list("ABC"))[TOP], "latency_ms": NOISE}, "answer_key", TOP_RIGHT),
    "radiology": ({"StudyUID": [f"1.2.{n}" for n in ROW], "Sex": words(COIN, "M", "F"), "Pneumothorax": Y, "Pneumothorax_prob": P}, "Pneumothorax", AUC),
    "chemistry": ({"smiles": [f"C{n}O" for n in ROW], "exp_logP": V, "calc_logP": W, "MW": NOISE}, "exp_logP", MAE),
    "hydrology": ({"Qobs": V, "Qsim": W, "rain": NOISE}, "Qobs", MAE),
    "kaggle": ({"Id": ROW, "fold": ROW % 5, "isFraud": Y, "oof": P}, "isFraud", AUC),
    "torch": ({"path": [f"img/{n}.png" for n in ROW], "gt": K, "out": [json.dumps(row) for row in LOGITS.tolist()]}, "gt", TOP_RIGHT),
    "marketing": ({"Customer": ROW, "Responded?": words(Y, "N", "Y"), "Has email": words(COIN, "N", "Y"), "Likelihood (%)": [f"{100 * p:.2f}%" for p in P]}, "Responded?", AUC),
}  # fmt: skip


@pytest.mark.parametrize("name", [name for name in LAYOUTS if name not in UNDECIDED])
def test_a_layout_opens_with_no_flags(write, name):
    columns, truth, (metric, value) = LAYOUTS[name]
    result = evaluate_file(write(pl.DataFrame(columns)))
    assert result["truth"] == truth
    assert [model[metric] for model in result["models"]] == [approx(value, abs=1e-3)]


@pytest.mark.parametrize("name", UNDECIDED)
def test_an_undecided_layout_asks_and_opens_once_the_truth_is_named(write, name):
    columns, truth, (metric, value) = LAYOUTS[name]
    path = write(pl.DataFrame(columns))
    with pytest.raises(InputError, match="truth="):
        evaluate_file(path)
    assert approx(value, abs=1e-3) in [
        model[metric] for model in evaluate_file(path, truth=truth)["models"]
    ]


def test_a_profit_margin_is_no_model():
    assert [model["name"] for model in evaluate_file(SAMPLES / "loans.csv")["models"]] == [
        "pd_scorecard",
        "pd_boosted",
    ]
