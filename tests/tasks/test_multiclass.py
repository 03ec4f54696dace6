import numpy as np
import pytest
from pytest import approx
from scipy import special
from sklearn import metrics as sk
from task_tables import LABELS, ROWS, TABLES, as_read, by_hand, labelled

from modelacc_gui import evaluate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import TOP_LABEL
from modelacc_gui.tasks.scoring import TASKS, model_scores

TASK = TASKS["multiclass"]
TABLE = TABLES["multiclass"]()
CLASSES = sorted(LABELS)
CODES = np.searchsorted(CLASSES, TABLE["truth"])
SHARES = np.column_stack([TABLE[f"good_{label}"] for label in CLASSES])
LABELLED = labelled("multiclass", "cabcacb", "cbbcabc")


def with_columns_for(classes, rows, truth="abc"):
    columns = {"truth": list(truth), **dict(zip(classes, np.array(rows, float).T, strict=True))}
    return by_hand("multiclass", columns, {"class_scores": tuple((each, each) for each in classes)})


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


@pytest.mark.parametrize(
    ("table", "tops"),
    [(TABLE, [2, 3, 5]), (with_columns_for("abc", np.eye(3)), [2]), (LABELLED, [])],
)
def test_top_k_is_offered_for_scores_of_more_than_k_classes(table, tops):
    found = [key for key in TASK.metrics_for(table.review().data) if key.startswith("top_")]
    assert found == [f"top_{k}_accuracy" for k in tops]


def test_ece_is_that_of_the_top_label():
    sure = SHARES.max(axis=1)
    gaps = np.bincount((sure * 10).astype(int), sure - (SHARES.argmax(axis=1) == CODES))
    assert TABLE.scores()["ece"].value == approx(np.abs(gaps).sum() / ROWS)


@pytest.mark.parametrize(
    ("most", "rounds", "has_one"),
    [(6 * ROWS + 1, 0, True), (6 * ROWS, 0, True), (6 * ROWS - 1, 0, False), (9, 3, True)],
)
def test_the_interval_of_a_large_auc_waits_for_the_bootstrap(monkeypatch, most, rounds, has_one):
    monkeypatch.setattr("modelacc_gui.tasks.multiclass._MOST_CELLS_RANKED_UNASKED", most)
    assert (TABLE.scores(bootstrap=rounds)["roc_auc"].interval is not None) == has_one


def test_weighted_rows_have_no_closed_form_for_auc():
    assert TABLE.with_roles(weight="heft").scores()["roc_auc"].interval is None


def test_the_baseline_is_scikit_learns_score_of_the_class_shares():
    shares = np.tile(np.bincount(CODES) / ROWS, (ROWS, 1))
    said = shares.argmax(axis=1)
    expected = {
        "accuracy": sk.accuracy_score(CODES, said),
        "macro_fbeta": sk.fbeta_score(CODES, said, beta=3, average="macro"),
        "macro_precision": shares.max(),
        "roc_auc": 0.5,
        "roc_auc_hand_till": 0.5,
        "log_loss": sk.log_loss(CODES, shares),
        **{f"top_{k}_accuracy": sk.top_k_accuracy_score(CODES, shares, k=k) for k in (2, 3, 5)},
    }
    found = TASK.baseline(Asker(), TABLE.rule(beta=3))
    assert {key: found[key].value for key in expected} == approx(expected)


def test_the_baseline_of_three_classes_picks_the_commonest_wherever_it_stands():
    table = labelled("multiclass", "abbcb", "aaaaa")
    found = TASK.baseline(Asker(), table.rule())
    assert found["accuracy"].value == approx(0.6)


def test_the_baseline_has_top_k_only_below_the_number_of_classes():
    found = TASK.baseline(Asker(), LABELLED.rule())
    assert [key for key in found if key.startswith("top_")] == ["top_2_accuracy"]


@pytest.mark.parametrize("key", ["accuracy", "micro_f1"])
def test_the_influence_on_accuracy_is_each_rows_excess(key):
    expected = (np.array([1, 0, 1, 1, 1, 0, 0]) - 4 / 7) / 7
    assert TASK.influence(Asker(), LABELLED.rule(), as_read(key)) == approx(expected)


@pytest.mark.parametrize(
    ("key", "has_one"), [("accuracy", True), ("micro_f1", False), ("kappa", False)]
)
def test_with_an_ignored_class_a_micro_average_is_not_accuracy(key, has_one):
    table = labelled("multiclass", "cabcacbd", "cbbdabcd", ignored=("d",))
    assert (TASK.influence(Asker(), table.rule(), key) is not None) == has_one


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        (LABELLED, {"kappa"}),
        (TABLE, {"kappa", "ece", "top_2_accuracy"}),
        (TABLE.with_roles(weight="heft"), {"kappa", "ece", "top_2_accuracy", "roc_auc"}),
    ],
)
def test_a_round_scores_what_has_no_closed_form(table, keys):
    found = TASK.scorer(Asker(), table.rule())(np.ones(len(table.frame)))
    assert found.keys() & {"kappa", "ece", "top_2_accuracy", "roc_auc"} == keys


def test_a_round_has_the_auc_of_each_class_against_the_rest():
    found = TASK.scorer(Asker(), TABLE.with_roles(weight="heft").rule())(np.ones(ROWS))
    expected = sk.roc_auc_score(CODES, SHARES, multi_class="ovr"), sk.log_loss(CODES, SHARES)
    assert (found["roc_auc"], found["log_loss"]) == approx(expected)


def test_failures_are_compared_within_each_true_class():
    found = TASK.failures(Asker(), LABELLED.rule())
    assert np.array(
        [found.failed, found.shown, found.searches["accuracy"], found.strata]
    ).tolist() == [
        [0, 1, 0, 0, 0, 1, 1],
        [1, 0, 1, 1, 1, 0, 0],
        [1] * 7,
        [2, 0, 1, 2, 0, 2, 1],
    ]


def test_each_row_is_right_or_wrong():
    columns = TASK.outcome_columns(Asker(), LABELLED.rule())
    assert [(each.values(np.array([5, 0, 1])).to_list(), each.mistakes) for each in columns] == [
        (["b", "c", "b"], ()),
        (["Wrong", "Right", "Wrong"], ("Wrong",)),
    ]


@pytest.mark.parametrize("table", [TABLE, LABELLED])
def test_a_model_that_meets_every_class_has_no_caution(table):
    assert table.asked(TASK.cautions) == []


def test_classes_that_an_average_skips_are_named():
    assert labelled("multiclass", "aabbc", "adbba").asked(TASK.cautions) == [
        "Averages of precision for 'good' skip 'c': never predicted.",
        "Averages of recall for 'good' skip 'd': never the truth.",
    ]


def test_only_five_skipped_classes_are_named():
    (caution,) = labelled("multiclass", "abcdefgh", "a" * 8).asked(TASK.cautions)
    assert ("'f'" in caution, "'g'" in caution) == (True, False)


def test_scores_that_are_no_distribution_can_be_read_as_logits():
    logits = 0.4 * np.eye(3) + 0.1
    review = with_columns_for("abc", logits).review()
    (caution,) = TASK.cautions(Asker(), review, "good")
    found = model_scores(Asker(), review.changed(caution.remedy.action), "good")["log_loss"]
    assert found.value == approx(-special.log_softmax(logits[0])[0])


def test_the_json_has_each_classs_table():
    found = LABELLED.asked(TASK.model_json, beta=3)
    expected = {"class": "b", "support": 2, "tp": 1, "fp": 2, "fn": 1, "tn": 3, "fbeta": 10 / 21}
    assert found["confusion"] == [[1, 1, 0], [0, 1, 1], [0, 1, 2]]
    assert {key: found["per_class"][1][key] for key in expected} == approx(expected)


def test_the_headline():
    assert LABELLED.asked(TASK.headline) == "good picks the right one of 3 classes for 57% of rows."


def test_a_model_is_as_sure_as_its_top_probability():
    assert TASK.sureness(Asker(), TABLE.rule()) == approx(SHARES.max(axis=1))


def test_the_top_label_is_what_is_monitored():
    assert TASK.monitored(TABLE.rule()).positive == TOP_LABEL


def test_labels_have_no_confidence_to_follow():
    assert (TASK.sureness(Asker(), LABELLED.rule()), TASK.monitored(LABELLED.rule())) == (
        None,
        None,
    )


def test_the_estimated_accuracy_is_the_expected_share_of_right_answers():
    assert TASK.estimates(np.array([13.0, 7, 11, 19]), 0.8, 1) == approx({"accuracy": 0.6})
