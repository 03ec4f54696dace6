import pytest
from panel_support import binary, offered

from modelacc_gui.analyses.metric_names import in_sentence, metric_choice, shown_metrics
from modelacc_gui.review.state.settings import CompareSettings


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("recall", "recall"),
        ("roc_auc", "ROC AUC"),
        ("f1", "F1"),
        ("log_loss", "log loss"),
        ("gini", "Gini"),
    ],
)
def test_only_ordinary_words_lose_their_capital(key, name):
    assert in_sentence(key, binary()) == name


@pytest.mark.parametrize(
    ("beta", "keys"), [(1.0, ["f1"]), (2.0, ["macro_fbeta", "f1"]), (0.5, ["macro_fbeta", "f1"])]
)
def test_f1_is_not_shown_twice(beta, keys):
    assert shown_metrics(binary(beta=beta), ["macro_fbeta", "f1"]) == keys


@pytest.mark.parametrize("directed", [True, False])
def test_a_metric_with_no_better_side_cannot_decide(directed):
    assert (
        "flag_rate" in offered(metric_choice(binary(), CompareSettings.metric, "f1", directed))
    ) != directed


@pytest.mark.parametrize(
    ("value", "is_offered"), [("fbeta", True), ("f1", False), ("recall", False)]
)
def test_the_chosen_metric_is_always_offered(value, is_offered):
    assert (
        "fbeta" in offered(metric_choice(binary(), CompareSettings.metric, value))
    ) == is_offered
