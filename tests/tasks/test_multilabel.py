import numpy as np
import pytest
from pytest import approx
from scipy import special
from scored_rows import t_interval
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint
from task_tables import ROWS, TABLES, as_read, labelled

from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.tasks.scoring import TASKS

TASK = TASKS["multilabel"]
TABLE = TABLES["multilabel"]()
CLASSES = list(TABLE.review().data.classes)
ACTUAL = np.column_stack([TABLE[f"truth_{label}"] for label in CLASSES]) == 1
SHARES = np.column_stack([TABLE[f"good_{label}"] for label in CLASSES])
SAID = SHARES >= 0.5
IS_RIGHT = (ACTUAL == SAID).all(axis=1)


def sets_of(truth, said):
    return labelled("multilabel", truth, said, delimiter="|")


SMALL = sets_of(["a|b", "c", "a|c", "a"], ["a|c", "c", "b", "a|b|c"])


def test_each_label_starts_at_the_usual_threshold():
    assert TABLE.rule().label_thresholds == (0.5,) * 6


def test_a_threshold_moves_only_its_own_label_of_its_own_model():
    review = TABLE.review()
    choices = [
        ThresholdChoice("good", CLASSES[2], 0.3),
        ThresholdChoice("poor", CLASSES[1], 0.2),
        ThresholdChoice("best", CLASSES[0], 0.1),
        ThresholdChoice("good", "gone", 0.9),
    ]
    rule = TASK.rule(Asker(), review.changed(review.with_choices(*choices)), as_read("good"))
    assert rule.label_thresholds == (0.5, 0.5, 0.3, 0.5, 0.5, 0.5)


def test_the_answers_are_the_labels_at_their_thresholds():
    assert TASK.answers(Asker(), TABLE.rule(threshold=0.3)).tolist() == (SHARES >= 0.3).tolist()


def test_sets_of_labels_are_their_own_answers():
    assert TASK.answers(Asker(), SMALL.rule()).tolist() == [
        [1, 0, 1],
        [0, 0, 1],
        [0, 1, 0],
        [1, 1, 1],
    ]


def test_f_beta_has_the_reviews_beta():
    expected = sk.fbeta_score(ACTUAL, SAID, beta=3, average="macro")
    assert TABLE.scores(beta=3)["macro_fbeta"].value == approx(expected)


def test_the_mean_auc_skips_a_label_that_is_never_true():
    table = TABLE.with_columns(**{f"truth_{CLASSES[0]}": 0})
    assert table.scores()["roc_auc"].value == approx(sk.roc_auc_score(ACTUAL[:, 1:], SHARES[:, 1:]))


def test_sets_of_labels_have_no_auc():
    assert "gives labels, not scores" in SMALL.scores()["roc_auc"].reason


def test_hamming_loss_has_the_interval_of_the_rows_losses():
    assert TABLE.scores()["hamming_loss"].interval == approx(
        t_interval((ACTUAL != SAID).mean(axis=1))
    )


def test_subset_accuracy_has_wilsons_interval():
    expected = proportion_confint(IS_RIGHT.sum(), ROWS, method="wilson")
    assert TABLE.scores()["subset_accuracy"].interval == approx(expected)


def test_weighted_rows_have_no_closed_form():
    assert TABLE.with_roles(weight="heft").scores()["hamming_loss"].interval is None


def test_a_macro_average_has_no_influence():
    assert TASK.influence(Asker(), TABLE.rule(), "macro_f1") is None


def test_the_baseline_gives_the_labels_that_most_rows_have():
    """Label a is in three rows of four, b in one, c in just half, and d in none."""
    table = sets_of(["a|b", "c", "a|c", "a"], ["d"] * 4)
    found = TASK.baseline(Asker(), table.rule())
    expected = {
        "micro_precision": 3 / 4,
        "micro_recall": 3 / 6,
        "roc_auc": 0.5,
        "average_precision": 0.5,
    }
    assert {key: found[key].value for key in expected} == approx(expected)


@pytest.mark.parametrize(("table", "is_ranked"), [(TABLE, True), (SMALL, False)])
def test_a_round_ranks_only_scores(table, is_ranked):
    assert ("roc_auc" in TASK.scorer(Asker(), table.rule())(np.ones(len(table.frame)))) == is_ranked


def test_a_row_is_as_sure_as_its_worst_mistake_or_else_its_least_sure_label():
    sure = np.abs(special.logit(SHARES))
    expected = np.where(IS_RIGHT, sure.min(axis=1), (sure * (ACTUAL != SAID)).max(axis=1))
    assert TASK.sureness(Asker(), TABLE.rule()) == approx(expected)


def test_sets_of_labels_are_not_sure_or_unsure():
    assert TASK.sureness(Asker(), SMALL.rule()) is None


def test_failures_are_compared_among_rows_with_as_many_labels():
    found = TASK.failures(Asker(), TABLE.rule())
    expected = [~IS_RIGHT, IS_RIGHT, np.ones(ROWS), ACTUAL.sum(axis=1).clip(max=4)]
    assert np.array_equal(
        [found.failed, found.shown, found.searches["subset_accuracy"], found.strata], expected
    )


def test_outcomes_spell_each_rows_mistakes():
    columns = TASK.outcome_columns(Asker(), SMALL.rule())
    assert {each.name: each.values(np.array([2, 0, 3])).to_list() for each in columns} == {
        "Predicted": ["b", "a, c", "a, b, c"],
        "Missed": ["a, c", "b", ""],
        "Wrongly added": ["b", "c", "b, c"],
    }


def test_a_model_that_meets_every_label_has_no_caution():
    assert SMALL.asked(TASK.cautions) == []


def test_labels_that_an_average_skips_are_named():
    assert sets_of(["a|b", "a"], ["a", "a|c"]).asked(TASK.cautions) == [
        "Averages of recall for 'good' skip 'c': never true.",
        "Averages of precision for 'good' skip 'b': never predicted.",
    ]


def test_only_five_skipped_labels_are_named():
    (caution,) = sets_of(["a|b|c|d|e|f|g|h", "a"], ["a", "a"]).asked(TASK.cautions)
    assert ("'f'" in caution, "'g'" in caution) == (True, False)


def test_the_json_has_each_labels_own_figures():
    found = TABLE.asked(TASK.model_json, threshold=0.3, beta=3)["per_class"][2]
    expected = {
        "class": CLASSES[2],
        "support": ACTUAL[:, 2].sum(),
        "threshold": 0.3,
        "fbeta": sk.fbeta_score(ACTUAL[:, 2], SHARES[:, 2] >= 0.3, beta=3),
        "roc_auc": sk.roc_auc_score(ACTUAL[:, 2], SHARES[:, 2]),
    }
    assert {key: found[key] for key in expected} == approx(expected)


def test_sets_of_labels_have_no_threshold_in_the_json():
    assert [each["threshold"] for each in SMALL.asked(TASK.model_json)["per_class"]] == [None] * 3


def test_the_headline():
    assert (
        SMALL.asked(TASK.headline)
        == "good finds 50% of the true labels, and 43% of those it gives are right."
    )


def test_the_headline_of_a_model_that_gives_no_label():
    assert TABLE.asked(TASK.headline, threshold=2) == "good gives no label, or no row has one."
