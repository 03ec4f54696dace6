"""Paired differences, against counts and textbook tests."""

import math

import numpy as np
import polars as pl
import pytest
from panel_support import (
    arrays,
    binary,
    cut_at,
    holding,
    loans,
    prices,
    regression,
    right_and_wrong,
)
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from table_support import built, predicted, same

from modelacc_gui.analyses.compare.comparison import compare, paired_test
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.tasks.scoring import rules_of

TRUTH, FAIR, GOOD = arrays(loans(), "y", "fair", "good")


def compared(review):
    return compare(Asker(), review, *review.data.names)


def paired(review, metric, rounds=0):
    ask = Asker()
    rules = rules_of(ask, review)
    return paired_test(ask, rules, *rules, metric, Resampling(rounds))


def test_mcnemar_is_the_binomial_test_of_the_changed_rows():
    found = compared(right_and_wrong())
    assert (found.fixed, found.broken) == (20, 5)
    assert found.mcnemar_p.value == approx(stats.binomtest(5, 25).pvalue)
    assert (found.delong_p.value, found.dominance) == (None, None)


def test_accuracy_has_the_interval_of_paired_shares():
    reach = stats.norm.ppf(0.975) * np.repeat([0, -1, 1], [75, 5, 20]).std() / 10
    assert same(
        paired(right_and_wrong(), "accuracy").difference.interval, [0.15 - reach, 0.15 + reach]
    )


def test_auc_has_delongs_test():
    def wins(scores):
        return np.sign(scores[TRUTH == 1, None] - scores[TRUTH == 0]) / 2

    gaps = wins(GOOD) - wins(FAIR)
    error = math.hypot(stats.sem(gaps.mean(axis=0)), stats.sem(gaps.mean(axis=1)))
    found = compared(binary())
    assert found.differences["roc_auc"].value == approx(gaps.mean())
    assert np.ptp(found.differences["roc_auc"].interval) == approx(2 * 1.96 * error, rel=0.02)
    assert (
        found.delong_p.value
        == paired(binary(), "roc_auc").p.value
        == approx(2 * stats.norm.sf(gaps.mean() / error), rel=0.01)
    )


def test_a_mean_loss_has_the_paired_t_test():
    truth, far, near = arrays(prices(20), "y", "far", "near")
    expected = stats.ttest_rel(abs(near - truth), abs(far - truth))
    found = paired(regression(prices(20)), "mae")
    assert found.p.value == approx(expected.pvalue, rel=0.3)
    assert same(found.difference.interval, expected.confidence_interval(), rel=0.05)


def test_a_regression_counts_the_rows_that_come_nearer():
    truth, far, near = arrays(prices(), "y", "far", "near")
    found = compared(regression())
    assert (found.fixed, found.mcnemar_p.value) == (
        (abs(near - truth) < abs(far - truth)).sum(),
        None,
    )


def test_weights_leave_the_classic_tests_undone():
    found = compared(binary(roles={"weight": "amount"}))
    assert (found.delong_p.value, found.mcnemar_p.value) == (None, None)


def test_copies_within_a_group_add_no_certainty():
    frame = right_and_wrong().data.table.read(["y", "a", "b"]).with_row_index("site")
    review = holding(built(pl.concat([frame] * 3), "binary", predicted("a", "b"), group="site"))
    expected = stats.ttest_1samp(np.repeat([0, -1, 1], [75, 5, 20]), 0)
    assert compared(review).mcnemar_p.value == approx(expected.pvalue, rel=0.15)


@pytest.mark.parametrize("metric", ["recall", "accuracy", "average_precision", "brier", "cost"])
def test_the_bootstrap_puts_an_interval_around_each_gap(metric):
    gap = compared(binary(rounds=60)).differences[metric]
    assert np.mean(gap.interval) == approx(gap.value, abs=np.ptp(gap.interval) / 4)
    assert np.ptp(gap.interval) < 2 * abs(gap.value)


def test_a_median_is_tested_only_by_the_bootstrap():
    assert paired(regression(), "median_absolute_error").p.value is None
    assert paired(regression(), "median_absolute_error", rounds=100).p.value < 0.05


def test_percentage_errors_from_a_truth_of_zero_have_no_gap():
    frame = prices().with_columns(y=pl.col("y").shift(1, fill_value=0))
    assert compared(regression(frame, rounds=20)).differences["mape"].value is None


def test_a_figure_that_one_model_lacks_has_no_gap():
    gap = compared(binary(cuts=cut_at(2.0, "good"))).differences["precision"]
    assert (gap.value, bool(gap.reason)) == (None, True)


@pytest.mark.parametrize(
    ("metric", "measure"), [("recall", sk.recall_score), ("precision", sk.precision_score)]
)
def test_a_bootstrapped_gap_is_as_wide_as_resampling_the_rows_makes_it(metric, measure):
    rows = np.random.default_rng(0).integers(240, size=(1000, 240))

    def rate(scores):
        flagged, truth = scores[rows] >= 0.5, TRUTH[rows]
        return (flagged * truth).sum(axis=1) / (truth if metric == "recall" else flagged).sum(
            axis=1
        )

    gap = compared(binary(rounds=300)).differences[metric]
    assert gap.value == approx(measure(TRUTH, GOOD >= 0.5) - measure(TRUTH, FAIR >= 0.5))
    assert same(gap.interval, np.quantile(rate(GOOD) - rate(FAIR), [0.025, 0.975]), abs=0.035)
