import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from scipy import special, stats
from scored_rows import (
    COUNTS,
    GROUPS,
    SCORES,
    SIZE,
    TIED_ROWS,
    TRUTH,
    VALUES,
    WEIGHTS,
    Z,
    ranking_of,
    tied_columns,
    written_out,
)
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression

from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.calibration.probabilities import (
    NOT_PROBABILITIES,
    certain_misses,
    equal_count_edges,
    equal_width_edges,
    logit,
    probability_figures,
    recalibrate,
    reliability,
    sigmoid,
    with_ece_interval,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined

RANKING = rank_scores(TRUTH, SCORES, COUNTS)
GAPS = np.random.default_rng(0).normal([0.08, -0.04, 0], 0.02, (200, 3))


def test_the_sigmoid_is_scipys_even_far_out():
    logits = np.array([-900, -2.5, 0, 0.7, 900])
    assert sigmoid(logits) == approx(special.expit(logits))


def test_the_logit_is_finite_at_either_end():
    edge = 52 * math.log(2)
    assert logit(np.array([0, 0.2, 0.9, 1])) == approx([-edge, -math.log(4), math.log(9), edge])


@given(TIED_ROWS)
def test_probability_scores_agree_with_scikit_learn(rows):
    truth, scores, weights = tied_columns(rows)
    figures = probability_figures(rank_scores(truth, scores, weights))
    assert figures["brier"].value == approx(
        sk.brier_score_loss(truth, scores, sample_weight=weights)
    )
    assert figures["log_loss"].value == approx(sk.log_loss(truth, scores, sample_weight=weights))


@pytest.mark.parametrize("weights", [None, WEIGHTS])
def test_ece_is_the_mean_gap_in_ten_bins(weights):
    bins = np.ceil(np.round(SCORES * 10, 9))
    gaps = [np.average((SCORES - TRUTH) * (bins == n), weights=weights) for n in range(11)]
    found = probability_figures(rank_scores(TRUTH, SCORES, weights))["ece"]
    assert found.value == approx(np.abs(gaps).sum())


def test_margins_have_no_figure_of_probabilities():
    found = probability_figures(rank_scores(TRUTH, VALUES))
    assert found == dict.fromkeys(("brier", "log_loss", "ece"), undefined(NOT_PROBABILITIES))


@pytest.mark.parametrize("count", [2, 3, 7, 10, 16, 100])
@pytest.mark.parametrize("counts", [np.ones(SIZE), COUNTS])
def test_equal_count_edges_are_quantiles(count, counts):
    ordered = np.sort(written_out(SCORES, counts))
    expected = {ordered[math.ceil(Fraction(n * len(ordered), count)) - 1] for n in range(1, count)}
    assert equal_count_edges(rank_scores(TRUTH, SCORES, counts), count).tolist() == sorted(expected)


def test_reliability_is_scikit_learns_calibration_curve():
    found = reliability(RANKING, equal_width_edges(4))
    observed, mean_score = calibration_curve(written_out(TRUTH), written_out(SCORES), n_bins=4)
    assert [*found.observed, *found.mean_score] == approx([*observed, *mean_score])


def test_only_bins_with_weight_are_kept():
    ranking = rank_scores(
        np.array([True, False, True]), np.array([0.9, 0.25, 0.6]), np.full(3, 0.5)
    )
    found = reliability(ranking, equal_width_edges(4))
    assert (found.low.tolist(), found.high.tolist()) == ([0, 0.5, 0.75], [0.25, 0.75, 1])


def test_a_bin_is_tested_against_its_mean_score():
    bins = reliability(ranking_of([0.1] * 4 + [0.8] * 9, [0.1] * 8 + [0.8] * 6), np.array([0.5]))
    expected = [2 * stats.binom.sf(3, 12, 0.1), 2 * stats.binom.cdf(9, 15, 0.8)]
    assert bins.p_values(bins.shares(Sample(27))) == approx(expected)


@pytest.mark.parametrize(("factor", "is_off"), [(1, False), (1.5, True)])
def test_only_inflated_rare_scores_look_miscalibrated(factor, is_off):
    random = np.random.default_rng(1)
    scores = special.expit(random.normal(-5, 1.6, 50_000))
    ranking = rank_scores(random.random(len(scores)) < scores, np.minimum(1, factor * scores))
    bins = reliability(ranking, equal_count_edges(ranking, 10))
    assert (bins.p_values(bins.shares(Sample(len(scores)))).min() < 0.005) == is_off


@pytest.mark.parametrize(("groups", "factor"), [(None, 1), (GROUPS, 2.262157 / Z / math.sqrt(0.9))])
def test_the_interval_of_ece_takes_off_the_bins_noise(groups, factor):
    noise = np.quantile(np.abs(GAPS - GAPS.mean(axis=0)).sum(axis=1), 0.975)
    highest = np.quantile(np.abs(GAPS).sum(axis=1), 0.975)
    found = with_ece_interval(Estimate(0.15), GAPS, Sample(SIZE, groups=groups))
    assert found.interval == approx(
        (0.15 - factor * noise, 0.15 + factor * (highest - 0.15)), rel=1e-5
    )


def test_the_interval_of_ece_stays_within_zero_to_one():
    assert with_ece_interval(Estimate(0.5), 20 * GAPS[:9], Sample(2)).interval == (0, 1)


def test_the_interval_of_ece_reaches_its_value():
    assert with_ece_interval(Estimate(0.6), GAPS[:2], Sample(9)).interval[1] == 0.6


@pytest.mark.parametrize(
    ("value", "draws", "size"),
    [(None, GAPS, 9), (0.1, None, 9), (0.1, GAPS[:1], 9), (0.1, GAPS, 1)],
)
def test_ece_is_left_alone_without_draws_to_go_by(value, draws, size):
    assert with_ece_interval(Estimate(value), draws, Sample(size)) == Estimate(value)


def test_draws_that_never_move_give_ece_no_interval():
    assert with_ece_interval(Estimate(0.5), np.full((4, 2), 0.25), Sample(9)).interval is None


def test_certain_misses_are_at_the_wrong_end_exactly():
    assert certain_misses(ranking_of([0, 0, 0, 1e-9, 1, 0.5, 0.7], [1, 1, 0.999, 0, 0, 0, 0])) == 5


@pytest.mark.parametrize("scores", [SCORES, SCORES.round(1), np.where(TRUTH, SCORES / 2, SCORES)])
def test_the_brier_score_is_split_by_the_isotonic_fit(scores):
    weights = WEIGHTS / 4
    fitted = IsotonicRegression().fit_transform(scores, TRUTH, sample_weight=weights)
    own, best, flat = (
        sk.brier_score_loss(TRUTH, each, sample_weight=weights)
        for each in (scores, fitted, np.full(SIZE, np.average(TRUTH, weights=weights)))
    )
    found = recalibrate(rank_scores(TRUTH, scores, weights), own)
    assert (found.miscalibration, found.discrimination, found.uncertainty) == approx(
        (own - best, flat - best, flat)
    )


def test_the_recalibration_curve_has_a_step_for_each_block():
    found = recalibrate(ranking_of([0.3, 0.7, 0.8], [0.1, 0.4, 0.5, 0.9]), 0.3).curve
    assert found.x.tolist() == [0.1, 0.3, 0.3, 0.7, 0.7, 0.9]
    assert 3 * found.y == approx([0, 0, 1, 1, 2, 2])
