import json

import numpy as np
import pytest
from guessing import (
    ANIMALS,
    BY_ANIMAL,
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    LOGITS,
    NEAR,
    RANKED,
    RATER,
    ROUGH,
    ROW,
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

from modelacc_gui.data.roles import Output

MARGIN = np.log(GOOD / (1 - GOOD))
TOP = ANIMALS[RANKED[:, 0]]
SURE = np.maximum(GOOD, 1 - GOOD)


def lists(rows):
    return [json.dumps(row) for row in rows.tolist()]


# The truth, the other columns, and the models: "a+b c" is one of two columns, and one of one.
MODELS = {
    "a feature's probability": (Y, {"y_prob": GOOD, "frost_probability": CHANCE}, "y_prob"),
    "a feature's score": (Y, {"y_prob": GOOD, "loyalty_score": FAIR}, "y_prob"),
    "an algorithm's word in a feature": (Y, {"y_prob": GOOD, "tree_cover": CHANCE}, "y_prob"),
    "a strong feature": (Y, {"y_prob": GOOD, "ratio": FAIR}, "y_prob"),
    "a copy of the truth": (Y, {"y_pred": SAID, "result": Y}, "y_pred"),
    "a perfect model": (Y, {"RandomForest": Y, "size": V}, "RandomForest"),
    "a poor model": (Y, {"score_a": GOOD, "score_b": CHANCE}, "score_a score_b"),
    "a failing algorithm": (Y, {"KNN": COIN, "SVM": SAID, "size": V}, "KNN SVM"),
    "a failing version": (Y, {"v1": GOOD, "v2": CHANCE}, "v1 v2"),
    "a failing rater": (Y, {"amy": RATER, "bob": SAID, "cyd": COIN}, "amy bob cyd"),
    "an attribute among raters": (Y, {"amy": RATER, "bob": SAID, "is_new": COIN}, "amy bob"),
    "a failing sibling": (
        Y,
        {"alpha_prob": GOOD, "omega_prob": CHANCE, "size": V},
        "alpha_prob omega_prob",
    ),
    "an unknown algorithm": (Y, {"pred_rf": GOOD, "novel": FAIR}, "pred_rf novel"),
    "a share among features": (Y, {"pred_rf": GOOD, "novel": FAIR, "size": V}, "pred_rf"),
    "a score that leads its name": (
        Y,
        {"y_prob": GOOD, "score_novel": FAIR, "size": V},
        "y_prob score_novel",
    ),
    "a probability that follows": (
        Y,
        {"y_prob": GOOD, "novel_prob": FAIR, "size": V},
        "y_prob novel_prob",
    ),
    "the only column": (Y, {"odd": MARGIN}, "odd"),
    "the only share, at chance": (Y, {"odd": CHANCE}, "odd"),
    "a lone score among features": (Y, {"anomaly_score": MARGIN, "size": V}, "anomaly_score"),
    "a share that stands out": (Y, {"odd": GOOD, "size": V}, "odd"),
    "a rate": (Y, {"ctr": CHANCE, "size": V}, "ctr"),
    "a margin of profit": (Y, {"prob": GOOD, "margin": V}, "prob"),
    "a label and its score": (Y, {"pred": SAID, "odd": GOOD, "size": V}, "pred+odd"),
    "a label of another model": (Y, {"pred": RATER, "prob_svm": GOOD}, "pred prob_svm"),
    "two labels of one score": (
        Y,
        {"prob": GOOD, "pred": SAID, "pred_strict": (GOOD > 0.8) * 1},
        "pred+prob",
    ),
    "a margin and its probability": (Y, {"logit": MARGIN, "prob": GOOD}, "prob"),
    "a label and its two columns": (
        Y,
        {"pred_svm": SAID, "p_0": 1 - GOOD, "p_1": GOOD},
        "pred_svm+p_0+p_1",
    ),
    "an id that follows": (Y, {"prob": GOOD, "pred_error": FAIR, "user_id": RATER}, "prob"),
    "words among features": (WORDS[Y], {"odd": WORDS[SAID], "size": V}, "odd"),
    "a forecast of a feature": (V, {"pred": NEAR, "forecast_wind": SMALL}, "pred"),
    "such a forecast on the same scale": (V, {"pred": NEAR, "forecast_wind": UNRELATED}, "pred"),
    "a failing baseline": (
        V,
        {"pred": NEAR, "baseline_guess_pred": UNRELATED},
        "pred baseline_guess_pred",
    ),
    "a diverged sibling": (
        V,
        {"pred_first": NEAR, "pred_other": 100 * SMALL},
        "pred_first pred_other",
    ),
    "a prediction on another scale": (V, {"predicted": SMALL, "size": 100 * SMALL}, "predicted"),
    "a confidence beside a quantity": (V, {"pred": NEAR, "confidence": CHANCE}, "pred"),
    "a score on the truth's scale": (V, {"score": UNRELATED, "size": SMALL}, "score"),
    "a label in another code": (WORDS[Y], {"pred": SAID, "prob": GOOD}, "prob"),
    "an unnamed estimate": (V, {"eta": NEAR, "size": SMALL}, "eta"),
    "yesterday's value": (V, {"pred_a": ROUGH, "lag_1": NEAR}, "pred_a"),
    "limits": (
        V,
        {"pred": NEAR, "pred_lower": NEAR - 9, "pred_upper": NEAR + 9},
        "pred+pred_lower+pred_upper",
    ),
    "quantiles alone": (V, {"q10": NEAR - 9, "q50": NEAR, "q90": NEAR + 9}, "q50+q10+q90"),
    "the top three": (
        ANIMALS[K],
        {**BY_ANIMAL, **{f"top{n + 1}_pred": ANIMALS[RANKED[:, n]] for n in range(3)}},
        "top1_pred+p_cat+p_dog+p_owl",
    ),
    "another model's label": (
        ANIMALS[K],
        {**BY_ANIMAL, "svm": ANIMALS[RANKED[:, 1]]},
        "p_cat+p_dog+p_owl svm",
    ),
    "a confidence": (ANIMALS[K], {"pred": TOP, "top1_prob": SHARES.max(axis=1)}, "pred+top1_prob"),
    "each model's confidence": (
        ANIMALS[K],
        {"a_pred": TOP, "a_prob": GOOD, "b_pred": TOP, "b_prob": FAIR},
        "a_pred+a_prob b_pred+b_prob",
    ),
    "shares in a list": (K, {"odd": lists(SHARES[::-1]), "embedding": lists(SHARES)}, "odd"),
    "logits and their shares": (K, {"logits": lists(LOGITS), "probs": lists(SHARES)}, "probs"),
    "logits with no name": (
        ANIMALS[K],
        {"odd": lists(LOGITS), "other": lists(LOGITS[::-1])},
        "odd",
    ),
    "logits by class": (
        K,
        {f"logit_{n}": LOGITS[:, n] for n in range(3)},
        "logit_0+logit_1+logit_2",
    ),
}


@pytest.mark.parametrize(("truth", "columns", "models"), MODELS.values(), ids=MODELS)
def test_the_models_are_evident(truth, columns, models):
    expected = [model.split("+") for model in models.split()]
    assert read({"y_true": truth, **columns}) == ("y_true", expected)


@pytest.mark.parametrize(
    "columns",
    [
        {"size": V, "weak": 0.6 * FAIR + 0.4 * CHANCE},
        {"size": V, "one": GOOD, "other": RATER},
        {"size": V, "loyalty_score": SMALL},
        {"size": V},
    ],
)
def test_features_alone_are_no_models(columns):
    assert guess({"y": Y, **columns}).doubt.cause.startswith("No column is clearly a model's")


def test_labels_in_another_code_are_asked_about():
    assert "map=" in str(guess({"y": WORDS[Y], "pred": SAID}).doubt)


def test_what_looks_like_an_output_is_named():
    columns = {"y": Y, "prob": GOOD, "ratio": FAIR, "noise": CHANCE, "size": V, "twin": Y}
    assert guess(columns).unused == ("ratio",)


def test_a_failing_rater_beside_one_other_is_named():
    assert guess({"y": Y, "SVM": SAID, "novel": COIN}).unused == ("novel",)


def test_each_of_two_truths_has_its_own_models():
    columns = {"low": V, "low_pred": NEAR, "peak": ROUGH, "peak_pred": ROUGH + 1}
    assert read(columns, truth="low") == ("low", [["low_pred"]])


def test_prophets_parts_are_no_models():
    columns = {"ds": ROW, "y": V, "trend": ROUGH, "yhat": NEAR}
    assert (read(columns)[1], guess(columns).unused) == ([["yhat"]], ())


def test_a_backtest_holds_nothing_but_models():
    columns = {"unique_id": COIN, "ds": ROW, "cutoff": ROW - 1, "y": V, "odd": SMALL}
    assert read(columns) == ("y", [["odd"]])


def test_a_named_confidence_brings_its_label():
    columns = {"y": Y, "pred": SAID, "prob": SURE}
    (model,) = guess(columns, [Output("score", "prob")]).roles.models
    assert (model.prediction, model.score_is_of_prediction) == ("pred", True)


@pytest.mark.parametrize(
    ("truth", "said", "task"),
    [
        (Y, SAID, "binary"),
        (WORDS[Y], np.where(ROW < 5, "eggs", WORDS[SAID]), "multiclass"),
        (K, RANKED[:, 0], "multiclass"),
        (K, K + CHANCE, "regression"),
        (V.round(), NEAR.round(), "regression"),
        (ROW % 30, np.where(ROW % 4, ROW % 30, ROW % 7), "multiclass"),
        (ROW % 30, np.where(ROW % 4, ROW * 7 % 30, ROW % 30), "multiclass"),
        (ROW % 30, np.where(ROW % 4, ROW % 30, ROW % 30 + 1), "multiclass"),
        (ROW, ROW[::-1], "regression"),
    ],
)
def test_the_task_follows_from_the_values(truth, said, task):
    assert guess({"actual": truth, "predicted": said}).roles.task == task


@pytest.mark.parametrize(
    ("grades", "misses", "is_offered"), [(5, 10, True), (4, 10, False), (5, 9, False)]
)
def test_near_misses_among_grades_are_offered_as_numbers(grades, misses, is_offered):
    truth = ROW % grades
    found = guess({"actual": truth, "predicted": truth + (misses > ROW)})
    assert [note.remedy.action.roles.task for note in found.notes] == ["regression"] * is_offered


@pytest.mark.parametrize(("score", "positive"), [(GOOD, "spam"), (1 - GOOD, "ham")])
def test_the_labels_show_which_class_the_score_is_for(score, positive):
    assert guess({"y": WORDS[Y], "pred": WORDS[SAID], "prob": score}).roles.positive == positive


def test_low_scores_that_all_give_one_label_are_for_the_other():
    columns = {"y": WORDS[Y], "pred": ["spam"] * len(Y), "prob": GOOD / 2}
    assert guess(columns).roles.positive == "ham"


@pytest.mark.parametrize(
    ("truth", "ignored"),
    [
        (np.where(ROW < 9, -100, Y), ("-100",)),
        (np.where(ROW < 9, -100, Y + 5), ()),
        (np.where(ROW < 40, 0.5, Y), ("0.5",)),
        (np.where(ROW < 80, 0.5, Y), ()),
    ],
)
def test_which_truths_mean_no_class(truth, ignored):
    assert guess({"y_true": truth, "pred": SAID}).roles.ignored == ignored
