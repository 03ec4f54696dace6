import numpy as np
import pytest
from pytest import approx
from scipy import special
from scored_rows import COUNTS, SIZE, WEIGHTS, derivatives, pairwise_wins, written_out
from sklearn import metrics as sk

from modelacc_gui.metrics.multiclass.class_rates import (
    confusion_matrix,
    influence_on_macro_auc,
    label_rates,
    label_scores,
    log_loss,
    most_confused,
    most_probable,
    one_against_rest,
    rank_classes,
    softmax,
    top_k_credit,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.proportion import Proportion

_random = np.random.default_rng(0)
ACTUAL = _random.choice(6, SIZE, p=[0.1, 0.3, 0.08, 0.22, 0.15, 0.15])
LOGITS = 1.5 * np.eye(6)[ACTUAL] + _random.normal(size=(SIZE, 6))
SHARES = special.softmax(LOGITS, axis=1)
COLUMNS = list(SHARES.T)
SAID = SHARES.argmax(axis=1)
MATRIX = sk.confusion_matrix(ACTUAL, SAID, sample_weight=WEIGHTS)


def rates_of(matrix, **options):
    return label_rates(np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0), 3, **options)


def test_the_confusion_matrix_has_the_truth_on_its_rows():
    assert confusion_matrix(ACTUAL, SAID, 6, WEIGHTS) == approx(MATRIX)


def test_the_most_probable_class_is_numpys():
    assert most_probable(COLUMNS).tolist() == SAID.tolist()


def test_a_tie_goes_to_the_first_class_with_a_column():
    columns = [None, np.array([2.0, 1, 1]), None, np.array([2.0, 3, 0]), np.array([2.0, 3, 4])]
    assert most_probable(columns).tolist() == [1, 3, 4]


@pytest.mark.parametrize("scale", [1, 0.001])
def test_each_class_against_the_rest_is_scikit_learns(scale):
    expected = sk.multilabel_confusion_matrix(ACTUAL, SAID, sample_weight=scale * WEIGHTS)
    found = np.array([each.cells for each in one_against_rest(scale * MATRIX)])
    assert found == approx(expected.reshape(6, 4))


@pytest.mark.parametrize(
    ("key", "oracle"),
    [
        ("accuracy", sk.accuracy_score),
        ("balanced_accuracy", sk.balanced_accuracy_score),
        ("kappa", sk.cohen_kappa_score),
        ("mcc", sk.matthews_corrcoef),
    ],
)
def test_summaries_are_scikit_learns(key, oracle):
    assert rates_of(MATRIX)[key] == approx(oracle(ACTUAL, SAID, sample_weight=WEIGHTS))


@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
@pytest.mark.parametrize("ignored", [(), (1, 4)])
def test_averages_are_scikit_learns_over_the_classes_that_count(average, ignored):
    labels = [code for code in range(6) if code not in ignored]
    given = {"average": average, "labels": labels, "sample_weight": WEIGHTS}
    expected = sk.precision_recall_fscore_support(ACTUAL, SAID, beta=3, **given)[:3]
    found = rates_of(MATRIX, ignored=ignored)
    found = [found[f"{average}_{key}"] for key in ("precision", "recall", "fbeta", "f1")]
    assert found == approx([*expected, sk.f1_score(ACTUAL, SAID, **given)])


def test_averages_skip_a_class_that_is_never_predicted():
    found = rates_of(np.array([[3.0, 1, 0], [1, 1, 0], [0, 3, 0]]))
    expected = ((3 / 4 + 1 / 5) / 2, (4 * 3 / 4 + 2 / 5) / 6)
    assert (found["macro_precision"], found["weighted_precision"]) == approx(expected)


@pytest.mark.parametrize(
    ("ignored", "keys"),
    [
        ((), {"accuracy", "micro_precision", "micro_recall", "micro_f1", "micro_fbeta"}),
        ((1,), {"accuracy"}),
    ],
)
def test_figures_that_are_accuracy_share_its_interval(ignored, keys):
    accuracy = Proportion(7, 20, 20)
    found = label_scores(MATRIX, 1, accuracy, ignored)
    assert {key for key in found if found[key] == accuracy.estimate()} == keys


def test_label_scores_read_the_truth_from_the_rows():
    found = label_scores(MATRIX, 1, Proportion(7, 20, 20))["macro_recall"]
    assert found.value == approx(
        sk.recall_score(ACTUAL, SAID, average="macro", sample_weight=WEIGHTS)
    )


def test_softmax_is_scipys_even_for_huge_logits():
    assert np.array(softmax(list(LOGITS.T + 900))) == approx(SHARES.T)


def test_infinite_logits_share_all_the_probability():
    assert np.ravel(softmax(list(np.array([[np.inf], [3], [np.inf]])))).tolist() == [0.5, 0, 0.5]


def test_log_loss_is_scikit_learns():
    expected = sk.log_loss(ACTUAL, SHARES, sample_weight=WEIGHTS)
    assert log_loss(ACTUAL, COLUMNS, WEIGHTS).value == approx(expected)


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ([0, 0, 1], ""),
        ([0, 0, 1 + 1e-12], ""),
        ([0.33, 0.33, 0.33], ""),
        ([0.34, 0.34, 0.335], ""),
        ([0.052] * 20, ""),
        ([0.33, 0.33, 0.32], "do not sum to one in 2 of the rows"),
        ([0.053] * 20, "do not sum to one in 2 of the rows"),
        ([-0.01, 0.5, 0.51], "they lie outside 0 to 1"),
        ([0, 0, 1.001], "they lie outside 0 to 1"),
    ],
)
def test_probabilities_may_be_off_by_rounding_alone(row, fault):
    columns = list(np.array([row, np.full(len(row), 1 / len(row)), row]).T)
    found = log_loss(np.zeros(3, int), columns, None).reason
    assert found.endswith(fault) if fault else not found


def test_top_k_is_scikit_learns():
    expected = {
        f"top_{k}_accuracy": sk.top_k_accuracy_score(ACTUAL, SHARES, k=k) for k in (2, 3, 5)
    }
    assert {key: own.mean() for key, own in top_k_credit(ACTUAL, COLUMNS).items()} == approx(
        expected
    )


def test_tied_classes_share_the_places_left():
    found = top_k_credit(np.array([2]), list(np.array([[0.3], [0.2], [0.2], [0.2], [0.1]])))
    assert found == {"top_2_accuracy": approx([1 / 3]), "top_3_accuracy": approx([2 / 3])}


@pytest.mark.parametrize(("copies", "counts"), [(1, None), (9, None), (9, np.tile(COUNTS, 9))])
def test_both_aucs_are_scikit_learns(copies, counts):
    tied = special.softmax(LOGITS.round(), axis=1)
    rows = np.tile(ACTUAL, copies), np.tile(tied, (copies, 1))
    found = rank_classes(rows[0], list(rows[1].T), counts)
    rows = [each if counts is None else written_out(each, counts) for each in rows]
    assert found.one_vs_rest == approx(sk.roc_auc_score(*rows, multi_class="ovr", average=None))
    assert found.hand_till == approx(sk.roc_auc_score(*rows, multi_class="ovo"))


def macro_auc(truth, weights):
    def auc(code):
        is_own = truth == code
        pairs = np.outer(weights[is_own], weights[~is_own])
        return np.average(pairwise_wins(is_own, COLUMNS[code]), weights=pairs)

    return np.mean([auc(code) for code in set(truth)])


WITHOUT_CLASS_2 = np.where(ACTUAL == 2, 3, ACTUAL)


def test_the_macro_auc_skips_a_class_that_is_never_true():
    expected = macro_auc(WITHOUT_CLASS_2, WEIGHTS)
    assert rank_classes(WITHOUT_CLASS_2, COLUMNS, WEIGHTS).macro == approx(expected)


def test_the_influence_on_the_macro_auc_is_its_derivative():
    found = influence_on_macro_auc(WITHOUT_CLASS_2, COLUMNS, Sample(SIZE, counts=COUNTS))
    assert found == approx(derivatives(lambda w: macro_auc(WITHOUT_CLASS_2, w), COUNTS), abs=1e-9)


@pytest.mark.parametrize(
    ("work", "given"), [(rank_classes, None), (influence_on_macro_auc, Sample(SIZE))]
)
def test_progress_is_the_share_of_classes_done(work, given):
    shares = []
    work(ACTUAL, COLUMNS, given, shares.append)
    assert shares == approx(np.arange(6) / 6)


@pytest.mark.parametrize(
    ("limit", "pairs"), [(2, [(2, 0), (0, 1)]), (9, [(2, 0), (0, 1), (1, 2), (2, 1)])]
)
def test_the_largest_mistakes_come_first(limit, pairs):
    assert most_confused(np.array([[50.0, 3, 0], [0, 9, 3], [8, 1, 20]]), limit) == pairs
