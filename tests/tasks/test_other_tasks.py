import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk

from modelacc_gui import evaluate


@pytest.mark.parametrize("seed", range(12))
def test_multiclass_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    size, rows = 3 + seed % 4, 60 + 70 * seed
    truth = random.permutation(np.arange(rows) % size)
    odds = random.integers(1, 6, (rows, size)) + 2.0 * np.eye(size)[truth]
    odds += random.random(odds.shape) * (seed % 3 > 0)
    shares, counts = odds / odds.sum(1, keepdims=True), random.integers(1, 4, rows) ** (seed % 2)
    model = evaluate(truth, dict(enumerate(shares.T)), counts=counts if seed % 2 else None, beta=2)[
        "models"
    ][0]
    truth, shares = np.repeat(truth, counts), np.repeat(shares, counts, axis=0)
    labels = shares.argmax(1)
    expected = {
        "accuracy": sk.accuracy_score(truth, labels),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, labels),
        "kappa": sk.cohen_kappa_score(truth, labels),
        "mcc": sk.matthews_corrcoef(truth, labels),
        "log_loss": sk.log_loss(truth, shares),
        "roc_auc": sk.roc_auc_score(truth, shares, multi_class="ovr"),
        "roc_auc_hand_till": sk.roc_auc_score(truth, shares, multi_class="ovo"),
    }
    if seed % 3:  # scikit-learn breaks ties by position, and we share the credit.
        expected["top_2_accuracy"] = sk.top_k_accuracy_score(truth, shares, k=2)
    for average in ("macro", "micro", "weighted"):
        figures = sk.precision_recall_fscore_support(truth, labels, beta=2, average=average)
        expected |= {
            f"{average}_{k}": v
            for k, v in zip(("precision", "recall", "fbeta"), figures, strict=False)
        }
    assert {key: model[key] for key in expected} == approx(expected)
    assert model["confusion"] == sk.confusion_matrix(truth, labels).tolist()
    assert [c["recall"] for c in model["per_class"]] == approx(
        sk.recall_score(truth, labels, average=None)
    )


def test_a_macro_average_skips_undefined_classes_and_says_so():
    result = evaluate(list("aabbcc"), predictions=list("aababb"))
    assert result["models"][0]["macro_precision"] == approx((2 / 3 + 1 / 3) / 2)
    assert "skip 'c'" in result["warnings"][0]


def test_bad_class_scores_give_a_reason_and_no_figure():
    truth, low = ["a", "b", "c"], {"a": [0.5, 0.1, 0.1], "b": [0.1, 0.5, 0.1]}
    unsummed = evaluate(truth, low | {"c": [0.1, 0.1, 0.5]})
    assert "sum to one" in unsummed["models"][0]["undefined"]["log_loss"]
    lacking = evaluate(truth, low)
    assert lacking["models"][0]["roc_auc"] is None
    assert "no score column for 'c'" in lacking["warnings"][0]


@pytest.mark.parametrize("seed", range(8))
def test_regression_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth = random.normal(10.0**seed, 3, 50 + seed)
    predicted, counts = truth + random.normal(1, 2, len(truth)), random.integers(1, 4, len(truth))
    model = evaluate(truth, predictions=predicted, counts=counts)["models"][0]
    pair = np.repeat(truth, counts), np.repeat(predicted, counts)
    expected = {
        "mse": sk.mean_squared_error(*pair),
        "rmse": sk.root_mean_squared_error(*pair),
        "mae": sk.mean_absolute_error(*pair),
        "r2": sk.r2_score(*pair),
        "median_absolute_error": sk.median_absolute_error(*pair),
        "mean_error": (pair[1] - pair[0]).mean(),
    }
    assert {key: model[key] for key in expected} == approx(expected)


def test_a_constant_truth_has_no_r2_and_infinite_values_are_left_out():
    result = evaluate([0.1] * 4, predictions=[0.2, 0.1, np.inf, 0.0], task="regression")
    assert result["models"][0]["undefined"] == {"r2": "the truth is constant"}
    assert result["rows"] == {"read": 4, "used": 3, "dropped": 1}
