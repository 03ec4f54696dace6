import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn.metrics import log_loss, roc_auc_score
from support import SAMPLES

from modelacc_gui import InputError, evaluate, evaluate_file
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import Input, Roles
from modelacc_gui.data.several_files import with_models_of
from modelacc_gui.data.table import Source, Table
from modelacc_gui.errors import ignore_progress

RANDOM = np.random.default_rng(0)
BIT = (RANDOM.random(200) < 0.3).astype(int)
P = (1 / (1 + np.exp(1 - 2 * BIT - RANDOM.normal(size=200)))).round(4)
Q, SURE, SAID = (1 - P).round(4), np.maximum(P, 1 - P).round(4), (P >= 0.5).astype(int)
WORD, GUESS = np.array(["ham", "spam"])[BIT], np.array(["ham", "spam"])[SAID]
NUMBERED = np.array(["1:ham", "2:spam"])
FEATURES = {
    "age": RANDOM.integers(18, 90, 200),
    "ratio": RANDOM.random(200),
    "credit_score": RANDOM.integers(300, 850, 200),
}
AUC = roc_auc_score(BIT, P)

TOOLS = {
    "scikit-learn": {"y_test": BIT, "y_pred": SAID, "y_proba": P},
    "both classes": {"target": BIT == 1, "prob_0": Q, "prob_1": P},
    "tidymodels": {".pred_spam": P, ".pred_ham": Q, ".pred_class": GUESS, "kind": WORD, "penalty": P * 0 + 0.1},
    "caret": {"pred": GUESS, "obs": WORD, "ham": Q, "spam": P, "mtry": BIT * 0 + 2},
    "mlr3": {"row_ids": range(200), "truth": WORD, "response": GUESS, "prob.ham": Q, "prob.spam": P},
    "H2O": {"churn": BIT, "predict": SAID, "p0": Q, "p1": P},
    "KNIME": {"label": BIT[::-1], "mail": WORD, "P (mail=ham)": Q, "P (mail=spam)": P, "Prediction (mail)": GUESS},
    "RapidMiner": {"mail": WORD, "confidence(ham)": Q, "confidence(spam)": P, "prediction(mail)": GUESS},
    "OpenML": {"repeat": BIT * 0, "row_id": range(200), "confidence.ham": Q, "confidence.spam": P, "prediction": GUESS, "correct": WORD},
    "Azure ML": {"mail": WORD, "Scored Labels": GUESS, "Scored Probabilities": P},
    "ML.NET": {"Label": BIT, "Score": np.log(P / Q), "Probability": P, "Log-loss": Q, "Assigned": SAID},
    "Weka": {"inst#": range(200), "actual": NUMBERED[BIT], "predicted": NUMBERED[SAID], "prediction": SURE},
    "PyCaret": {"mail": WORD, "prediction_label": GUESS, "prediction_score": SURE},
    "PyCaret 2": {"mail": WORD, "Label": GUESS, "Score": SURE},
    "the other class's column": {"truth": WORD, "Forest": GUESS, "Forest (ham)": Q, "Forest (spam)": P},
}  # fmt: skip


@pytest.mark.parametrize("columns", TOOLS.values(), ids=TOOLS)
def test_each_tools_export_is_one_model_and_features_are_none(write, columns):
    result = evaluate_file(write(pl.DataFrame(FEATURES | columns)))
    assert [model["roc_auc"] for model in result["models"]] == approx([AUC])


def test_numbered_models_are_not_taken_for_classes(write):
    result = evaluate_file(write(pl.DataFrame({"y": BIT, "score_0": P, "score_1": P**2})))
    assert [model["roc_auc"] for model in result["models"]] == approx([AUC, AUC])


def test_the_only_probability_column_names_the_positive_class(write):
    path = write(pl.DataFrame({"y": WORD, "p_ham": Q}))
    assert evaluate_file(path)["positive"] == "ham"
    assert evaluate_file(path, positive="SPAM")["models"][0]["roc_auc"] == approx(AUC)


def test_scores_are_never_flipped(write):
    result = evaluate_file(write(pl.DataFrame({"y": BIT, "score": Q})))
    assert result["models"][0]["roc_auc"] == approx(1 - AUC)
    assert "not flipped" in result["warnings"][0]


def test_class_columns_match_by_name_not_position(write):
    truth, shares = RANDOM.integers(0, 3, 50), RANDOM.dirichlet([1, 1, 1], 50)
    frame = pl.DataFrame(
        {
            "y": np.array([1, 2, 10])[truth],
            "p_10": shares[:, 2],
            "p_1": shares[:, 0],
            "p_2": shares[:, 1],
        }
    )
    result = evaluate_file(write(frame))
    assert result["classes"] == ["1", "2", "10"]
    assert result["models"][0]["log_loss"] == approx(log_loss(truth, shares))


@pytest.mark.parametrize(
    ("columns", "advice"),
    [
        ({"y": BIT, **FEATURES}, "'age', 'ratio', 'credit_score'. Use score="),
        (
            {"label": BIT, "target": np.where(np.arange(200) < 8, 1 - BIT, BIT), "score": P},
            "could be '.*' or '.*'. Use truth=",
        ),
        ({"y_pred_proba": P, "ratio": P + 0.01}, "join="),
        ({"y": WORD, "prob_0": Q, "prob_1": P}, "positive= and score="),
        ({"y": [*WORD[1:], "unsure"], "score": P}, "'ham', 'spam', 'unsure'"),
    ],
)
def test_a_doubtful_guess_names_the_candidates_and_the_flag(write, columns, advice):
    with pytest.raises(InputError, match=advice):
        evaluate_file(write(pl.DataFrame(columns)))


def test_flags_match_in_any_case_and_turn_off_other_models(write):
    path = write(pl.DataFrame({"Is Spam": BIT, "score a": P, "score b": Q}))
    assert [m["name"] for m in evaluate_file(path, truth="isspam", score="SCORE  B")["models"]] == [
        "score b"
    ]


def test_spellings_of_a_label_are_one_class():
    result = evaluate(["1", " 1.0", "０", "0"], predictions=[1.0, 0.0, 0.0, 0.0])
    assert (result["classes"], result["models"][0]["accuracy"]) == (["0", "1"], 0.75)
    assert evaluate(["e\u0301", "é", "X", "x"], [0.9, 0.8, 0.1, 0.2])["classes"] == ["X", "é"]
    assert evaluate(list("Aabc"), predictions=list("aabc"))["classes"] == ["A", "a", "b", "c"]
    assert evaluate([True, False], predictions=[1, 0])["models"][0]["accuracy"] == 1


def test_a_weight_among_features_is_a_feature(write):
    weights = FEATURES["age"] / 50
    alone, among = ({"y": BIT, "score": P, "weight": weights} | more for more in ({}, FEATURES))
    weighted = roc_auc_score(BIT, P, sample_weight=weights)
    assert evaluate_file(write(pl.DataFrame(alone)))["models"][0]["roc_auc"] == approx(weighted)
    assert evaluate_file(write(pl.DataFrame(alone)), weight="")["models"][0]["roc_auc"] == approx(
        AUC
    )
    assert evaluate_file(write(pl.DataFrame(among)))["models"][0]["roc_auc"] == approx(AUC)


@pytest.mark.parametrize("bad", [{"weights": [1, -1]}, {"counts": [1, 0.5]}, {"weights": [0, 0]}])
def test_impossible_weights_are_refused(bad):
    with pytest.raises(InputError, match=r"weight|count"):
        evaluate([0, 1], [0.1, 0.9], **bad)


def test_a_join_matches_by_id_and_reports_what_did_not_match(write):
    scores = write(pl.DataFrame({"id": range(200), "score": P}))
    truth = pl.DataFrame({"ID": np.arange(200.0), "y": BIT}).reverse()
    result = evaluate_file(scores, join=write(truth.head(190), "truth.csv"), on="id")
    assert result["models"][0]["roc_auc"] == approx(roc_auc_score(BIT[10:], P[10:]))
    assert "10 rows of table.csv had no match" in result["warnings"][0]
    with pytest.raises(InputError, match=r"'199.0' is a duplicate id in twice\.csv"):
        evaluate_file(scores, join=write(pl.concat([truth, truth.head(1)]), "twice.csv"), on="id")


def test_another_models_file_is_added_by_id_and_must_agree_on_the_truth(write):
    frame = pl.DataFrame({"id": range(200), "y": BIT, "score": P})
    data = load(Input(Source(write(frame))))
    other = frame.with_columns(score=Q).reverse()
    both = load(with_models_of(data, Source(write(other, "new.csv")), ignore_progress))
    assert both.names == ("score", "score (new)")
    assert both.models[1].values.tolist() == Q.tolist()
    with pytest.raises(InputError, match=r"is '.' in new\.csv"):
        with_models_of(data, Source(write(other.with_columns(y=BIT), "new.csv")), ignore_progress)


def test_long_form_pairs_rows_by_id(write):
    parts = [
        pl.DataFrame({"model": name, "id": range(200), "y": BIT, "score": s})
        for name, s in (("b", P), ("a", P**2))
    ]
    result = evaluate_file(write(pl.concat([parts[0], parts[1].reverse()])))
    assert [model["name"] for model in result["models"]] == ["b", "a"]
    assert result["comparisons"][0]["roc_dominance"] == "equal"
    with pytest.raises(InputError, match="id="):
        evaluate_file(
            write(pl.concat([parts[0], parts[1].reverse()]).drop("id")), model_column="model"
        )


def test_coded_features_are_no_models_and_the_truth_is_what_the_outputs_track():
    rows = np.arange(200)
    frame = {"veteran": rows % 2, "RAC1P": rows % 9 + 1, "hired": BIT, "pred": SAID, "proba": P}
    guess = guess_roles(Table(pl.DataFrame(frame)), Roles())
    assert guess.doubt is None and guess.roles.truth == "hired"
    assert [model.columns for model in guess.roles.models] == [["pred", "proba"]]


def test_a_class_in_another_letter_case_does_not_hide_the_models(write):
    text = (SAMPLES / "loans.csv").read_text("utf-8")
    stray = evaluate_file(write(text.replace("repaid", "REPAID", 1)))
    assert stray["models"] == evaluate_file(SAMPLES / "loans.csv")["models"]
