import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from scored_rows import TIED_ROWS, derivatives, t_interval, tied_columns
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from modelacc_gui.metrics.binary.confusion import (
    OUTCOMES,
    Confusion,
    cells_of_rate,
    grouped_scores,
    grouped_share,
    outcome_codes,
    rates,
    slopes,
)
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import undefined

TABLE = Confusion(tn=53, fp=7, fn=11, tp=19)
WITH_BETA_3 = {
    "accuracy": 72 / 90,
    "precision": 19 / 26,
    "npv": 53 / 64,
    "recall": 19 / 30,
    "specificity": 53 / 60,
    "fpr": 7 / 60,
    "miss_rate": 11 / 30,
    "flag_rate": 26 / 90,
    "f1": 38 / 56,
    "fbeta": 190 / 296,
    "mcc": sk.matthews_corrcoef([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=[53, 7, 11, 19]),
    "lr_positive": 19 / 30 / (7 / 60),
    "lr_negative": 11 / 30 / (53 / 60),
}
BY_GROUP = np.array([[9.0, 1, 4, 4], [6, 4, 1, 7], [10, 0, 7, 1], [3, 7, 2, 6], [8, 2, 0, 8]])
"""Each group has ten negatives and eight positives."""


def values_of(scores):
    return {key: figure.value for key, figure in scores.items()}


def test_outcome_codes_follow_the_order_of_outcomes():
    codes = outcome_codes(
        np.array([True, False, True, False]), np.array([False, True, True, False])
    )
    assert [OUTCOMES[code] for code in codes] == ["fn", "fp", "tp", "tn"]


def test_the_figures_of_a_table_by_hand():
    assert values_of(TABLE.scores(Sample(90), beta=3)) == approx(WITH_BETA_3)


def test_the_rates_of_a_stack_of_tables_are_those_of_each():
    found = rates(np.array([[1.0, 2, 3, 4], TABLE.cells]), 3)
    assert {key: each[1] for key, each in found.items()} == approx(WITH_BETA_3)


def test_beta_is_one_unless_given():
    assert TABLE.scores(Sample(90))["fbeta"].value == approx(38 / 56)


@pytest.mark.parametrize(("cells", "mcc"), [((7, 0, 0, 3), 1), ((0, 7, 3, 0), -1)])
def test_mcc_reaches_either_limit(cells, mcc):
    assert Confusion(*cells).scores(Sample(10))["mcc"].value == approx(mcc)


@given(TIED_ROWS, st.integers(0, 12))
def test_the_operating_point_agrees_with_scikit_learn(rows, level):
    truth, scores, weights = tied_columns(rows)
    flagged, given = scores >= level / 12, {"sample_weight": weights}
    confusion = rank_scores(truth, scores, weights).confusion_at(level / 12)
    assert confusion.cells == approx(sk.confusion_matrix(truth, flagged, **given).ravel())
    figures = confusion.scores(Sample(len(truth)), beta=2)
    assert figures["fbeta"].value == approx(sk.fbeta_score(truth, flagged, beta=2, **given))
    if figures["mcc"].value is not None:
        assert figures["mcc"].value == approx(
            sk.matthews_corrcoef(truth, flagged, **given), abs=1e-12
        )


def test_the_margins_of_a_table():
    assert (TABLE.positives, TABLE.negatives, TABLE.flagged, TABLE.total) == (30, 60, 26, 90)


def test_each_kind_of_mistake_has_its_cost():
    assert TABLE.cost(cost_fp=3, cost_fn=100) == 1121


def test_another_prevalence_rescales_each_class():
    assert TABLE.at_prevalence(0.1).cells == approx([53 * 1.35, 7 * 1.35, 11 * 0.3, 19 * 0.3])


def test_a_rate_has_the_wilson_interval_of_its_own_trials():
    found = TABLE.scores(Sample(90))["precision"].interval
    assert found == approx(proportion_confint(19, 26, method="wilson"))


def test_a_rate_names_its_cells():
    assert cells_of_rate("miss_rate") == ([2], [2, 3])


@pytest.mark.parametrize(
    ("cells", "key", "reason"),
    [
        ((5, 0, 0, 0), "recall", "no row is truly positive"),
        ((5, 0, 0, 0), "f1", "no row is positive or predicted positive"),
        ((5, 0, 2, 0), "precision", "no row is predicted positive"),
        ((0, 0, 2, 5), "fpr", "no row is truly negative"),
        ((0, 0, 2, 5), "mcc", "the truth or the prediction has only one class"),
        ((5, 0, 2, 5), "lr_positive", "no negative row is flagged, or no row is positive"),
    ],
)
def test_an_undefined_figure_says_why(cells, key, reason):
    assert Confusion(*cells).scores(Sample(9))[key] == undefined(reason)
    assert grouped_scores(np.array([cells, cells], float), 1)[key] == undefined(reason)


def test_slopes_are_the_derivatives_by_each_cell():
    assert slopes(TABLE.cells, 1)["recall"] == approx([0, 0, -19 / 900, 11 / 900], abs=1e-8)


def test_groups_leave_the_values_as_they_are():
    by_group = np.array([[50.0, 2, 3, 9], [3, 5, 8, 10]])
    assert values_of(grouped_scores(by_group, 3)) == approx(WITH_BETA_3)


def test_a_grouped_share_has_the_variance_of_its_groups():
    recalls = BY_GROUP[:, 3] / 8
    expected = 0.65 * 0.35 / stats.sem(recalls) ** 2
    assert grouped_share(BY_GROUP, "recall").effective == approx(expected)


def reach_of(figure):
    influences = derivatives(lambda weights: figure(*(weights @ BY_GROUP)), np.ones(5))
    return np.array(t_interval(5 * influences))


def test_grouped_f1_has_the_interval_of_the_groups_influences():
    expected = 0.65 + reach_of(lambda tn, fp, fn, tp: 2 * tp / (2 * tp + fp + fn))
    assert grouped_scores(BY_GROUP, 1)["f1"].interval == approx(expected, rel=1e-5)


def test_a_grouped_likelihood_ratio_has_its_interval_on_the_log_scale():
    reach = reach_of(lambda tn, fp, fn, tp: np.log(tp / (tp + fn) * (tn + fp) / fp))
    expected = 0.65 / 0.28 * np.exp(reach)
    assert grouped_scores(BY_GROUP, 1)["lr_positive"].interval == approx(expected, rel=1e-5)


@pytest.mark.parametrize(("key", "span"), [("mcc", (-1, 1)), ("f1", (0, 1)), ("fbeta", (0, 1))])
def test_a_grouped_interval_stays_within_the_figures_span(key, span):
    assert grouped_scores(np.array([[9.0, 0, 0, 9], [1, 8, 8, 1]]), 2)[key].interval == span
