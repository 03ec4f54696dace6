import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scored_rows import group_means, pairwise_wins, t_interval
from sklearn import metrics as sk
from task_tables import ROWS, TABLES, as_read, labelled, scored

from modelacc_gui.metrics.binary.auc_interval import auc_estimate
from modelacc_gui.metrics.calibration.probabilities import NOT_PROBABILITIES
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.metrics.uncertainty.influence import StandardError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.binary_figures import constant_scores, score_influence
from modelacc_gui.tasks.scoring import model_scores

TABLE = TABLES["binary"]()
IS_DOG = TABLE["truth"] == "dog"
GOOD = TABLE["good"]
MARGINS = TABLE.with_columns(good=4 * GOOD - 1)
LABELLED = labelled("binary", "abbab", "abaab", positive="a")
WEIGHTED = TABLE.with_roles(weight="heft")
GROUPED = TABLE.with_roles(group="site")
LOSSES = {"brier": (GOOD - IS_DOG) ** 2, "log_loss": -stats.bernoulli.logpmf(IS_DOG, GOOD)}


@pytest.mark.parametrize(
    ("key", "oracle"),
    [
        ("roc_auc", sk.roc_auc_score),
        ("average_precision", sk.average_precision_score),
        ("brier", sk.brier_score_loss),
        ("log_loss", sk.log_loss),
    ],
)
def test_figures_of_scores_are_scikit_learns(key, oracle):
    assert WEIGHTED.scores()[key].value == approx(oracle(IS_DOG, GOOD, sample_weight=TABLE["heft"]))


def test_the_interval_of_auc_joins_delongs_error_with_newcombes():
    wins = pairwise_wins(IS_DOG, GOOD)
    error = math.hypot(stats.sem(wins.mean(axis=0)), stats.sem(wins.mean(axis=1)))
    expected = auc_estimate(wins.mean(), StandardError(error, math.inf), *wins.shape)
    found = TABLE.scores()["roc_auc"]
    assert (found.interval, found.method) == (approx(expected.interval), "DeLong and Newcombe")


def test_weighted_rows_have_no_closed_form_for_auc():
    assert WEIGHTED.scores()["roc_auc"].interval is None


@pytest.mark.parametrize("key", ["roc_auc", "average_precision", "brier"])
def test_labels_have_no_figure_of_scores(key):
    assert "gives labels, not scores" in LABELLED.scores()[key].reason


@pytest.mark.parametrize("where", [(), ("good>=0", "good<=1")])
def test_margins_are_no_probabilities_even_where_they_look_it(where):
    assert MARGINS.scores(where=where)["brier"] == undefined(NOT_PROBABILITIES)


@pytest.mark.parametrize(
    ("weights", "counts", "is_heavy"),
    [
        ([1, 1, 1, 6], [1, 1, 1, 1], False),
        ([1, 1, 1, 7], [1, 1, 1, 1], True),
        ([0.1, 0.1, 0.1, 0.7], [1, 1, 1, 1], True),
        ([1, 1, 1, 7], [1, 1, 1, 9], False),
        ([1, 1, 1, 6], [3, 1, 1, 1], True),
    ],
)
def test_weights_are_heavy_when_they_halve_the_effective_rows(weights, counts, is_heavy):
    table = scored("dada", [0.9, 0.2, 0.4, 0.6], w=weights, n=counts).with_roles(
        weight="w", count="n"
    )
    assert bool(table.scores()["average_precision"].caveat) == is_heavy


def test_unweighted_rows_are_not_heavy():
    assert TABLE.scores()["average_precision"].caveat == ""


@pytest.mark.parametrize("key", LOSSES)
def test_the_influence_on_a_mean_loss_is_each_rows_excess(key):
    found = score_influence(Asker(), TABLE.rule().judged, as_read(key))
    assert found == approx((LOSSES[key] - LOSSES[key].mean()) / ROWS)


@pytest.mark.parametrize(
    ("table", "key"),
    [
        (TABLE, "average_precision"),
        (TABLE, "ece"),
        (TABLE, "specificity"),
        (MARGINS, "brier"),
        (MARGINS, "log_loss"),
        (LABELLED, "roc_auc"),
    ],
)
def test_other_figures_have_no_influence(table, key):
    assert score_influence(Asker(), table.rule().judged, key) is None


@pytest.mark.parametrize("key", LOSSES)
def test_a_grouped_loss_has_the_interval_of_its_groups(key):
    assert GROUPED.scores()[key].interval == approx(
        t_interval(group_means(LOSSES[key], TABLE["site"]))
    )


@pytest.mark.parametrize(
    ("key", "method"), [("roc_auc", "and Newcombe"), ("recall", "Wilson"), ("f1", "t on")]
)
def test_grouped_figures_have_closed_forms(key, method):
    assert method in GROUPED.scores()[key].method


def test_grouped_figures_count_the_right_cells():
    expected = sk.fbeta_score(IS_DOG, GOOD >= 0.3, beta=3)
    assert GROUPED.scores(threshold=0.3, beta=3)["fbeta"].value == approx(expected)


def test_groups_of_one_class_have_no_auc():
    assert GROUPED.scores(where="truth=ant")["roc_auc"].value is None


@pytest.mark.parametrize("table", [GROUPED, WEIGHTED])
@pytest.mark.parametrize("key", ["recall", "roc_auc"])
def test_values_come_before_intervals_that_need_the_rows(table, key):
    found = model_scores(Asker().values_only(), table.review(bootstrap=9), "good")[key]
    assert found == Estimate(approx(table.scores()[key].value))


def test_f1_of_independent_rows_is_resampled_from_their_table():
    cells = sk.confusion_matrix(IS_DOG, GOOD >= 0.5).ravel()
    _, fp, fn, tp = np.random.default_rng(4).multinomial(ROWS, cells / ROWS, 20).T
    expected = np.quantile(2 * tp / (2 * tp + fp + fn), [0.025, 0.975])
    assert TABLE.scores(bootstrap=20, seed=4)["f1"].interval == approx(expected)


def test_recall_of_weighted_rows_is_resampled_from_the_rows():
    picks = np.random.default_rng(4).integers(0, ROWS, (20, ROWS))
    draws = np.average((GOOD >= 0.5)[picks], weights=(TABLE["heft"] * IS_DOG)[picks], axis=1)
    found = WEIGHTED.scores(bootstrap=20, seed=4)["recall"]
    assert found.interval == approx(np.quantile(draws, [0.025, 0.975]))


@pytest.mark.parametrize("table", [TABLE, WEIGHTED])
def test_f1_has_no_interval_without_a_bootstrap(table):
    found = table.scores()["f1"]
    assert (found.interval, found.method) == (None, "")


@pytest.mark.parametrize(("positives", "recall"), [(3, 0), (7, 0), (13, 1)])
def test_no_model_gives_every_row_the_share_of_positives(positives, recall):
    share = positives / (positives + 7)
    expected = {
        "recall": recall,
        "accuracy": max(share, 1 - share),
        "brier": share * (1 - share),
        "average_precision": share,
        "roc_auc": 0.5,
        "gini": 0,
        "ks": 0,
    }
    found = constant_scores(float(positives), 7.0, 1)
    assert {key: found[key] for key in expected} == {
        k: Estimate(approx(v)) for k, v in expected.items()
    }
