import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from modelacc_gui.metrics.teaching.bias_variance import (
    decompose_squared,
    decompose_zero_one,
    with_known_noise,
)

_random = np.random.default_rng(0)
TRUE_VALUE = _random.normal(size=30)
OBSERVED = TRUE_VALUE + _random.normal(size=(12, 30))
FULL = TRUE_VALUE + _random.normal(0.5, 1, (12, 30))
PATCHY = np.where(_random.random(FULL.shape) < 0.2, np.nan, FULL)
VOTES = np.array([[0.0, 1, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1]])


def values(result):
    return {key: figure.value for key, figure in result.terms.items()}


def by_definition(predicted, observed):
    bias = np.nanmean(predicted, axis=0) - TRUE_VALUE
    terms = {
        "loss": np.nanmean((predicted - observed) ** 2, axis=0).mean(),
        "variance": np.nanvar(predicted, axis=0).mean(),
        "bias2": (bias**2).mean(),
        "noise": np.nanmean((observed - TRUE_VALUE + 0 * predicted) ** 2, axis=0).mean(),
        "cross": 2 * np.nanmean((predicted - TRUE_VALUE) * (TRUE_VALUE - observed), axis=0).mean(),
    }
    return terms | {"bias2_plus_noise": terms["loss"] - terms["variance"]}


@pytest.mark.parametrize("predicted", [FULL, PATCHY, TRUE_VALUE + FULL / 100])
def test_squared_terms_match_their_definitions(predicted):
    found = decompose_squared(predicted, OBSERVED, TRUE_VALUE, resamples=0)
    assert values(found) == approx(by_definition(predicted, OBSERVED))


def test_intervals_come_from_the_spread_of_resampled_rounds():
    random = np.random.default_rng(0)
    picks = [random.integers(0, 12, 12) for _ in range(20)]
    draws = [by_definition(FULL[rounds], OBSERVED[rounds]) for rounds in picks]
    found = decompose_squared(FULL, OBSERVED, TRUE_VALUE, resamples=20)
    for key, value in by_definition(FULL, OBSERVED).items():
        error = np.std([each[key] for each in draws], ddof=1) * math.sqrt(12 / 11)
        assert found.terms[key].interval == approx(stats.norm.interval(0.95, value, error))


def test_only_a_signed_term_can_reach_below_zero():
    terms = decompose_zero_one(np.array([[0.0], [0], [1]]), np.zeros(1), resamples=20).terms
    assert terms["net_variance"].interval[0] < terms["variance"].interval[0] == 0


def test_bias_stays_with_noise_until_the_noise_is_known():
    result = decompose_squared(np.array([[1.0, 2], [3, 4]]), np.array([0.0, 0]))
    assert values(result) == {
        "loss": 7.5,
        "variance": 1,
        "bias2_plus_noise": 6.5,
        "bias2": None,
        "noise": None,
        "cross": None,
    }
    assert values(with_known_noise(result, 0.5))["bias2"] == 6


def test_known_noise_comes_off_both_ends_of_the_interval():
    before = decompose_squared(FULL, OBSERVED, resamples=5)
    after = with_known_noise(before, 0.3).terms
    assert np.add(after["bias2"].interval, 0.3) == approx(before.terms["bias2_plus_noise"].interval)


def test_measured_noise_is_not_replaced():
    before = decompose_squared(FULL, OBSERVED, TRUE_VALUE, resamples=0)
    assert values(with_known_noise(before, 0.3)) == values(before)


def test_the_interval_of_the_variance_covers_over_rounds():
    random = np.random.default_rng(0)
    intervals = [
        decompose_squared(random.normal(size=(40, 5)), np.zeros(5), resamples=60)
        .terms["variance"]
        .interval
        for _ in range(150)
    ]
    assert np.mean([low <= 39 / 40 <= high for low, high in intervals]) > 0.88


def test_zero_one_loss_is_bias_plus_net_variance():
    found = values(decompose_zero_one(VOTES, np.array([0.0, 0, 1]), resamples=0))
    assert found == approx({"loss": 0.5, "bias": 2 / 3, "variance": 1 / 3, "net_variance": -1 / 6})


def test_a_round_that_did_not_predict_a_point_has_no_vote():
    predicted = np.array([[2, 5], [np.nan, 5], [2, 1], [5, 2]])
    found = decompose_zero_one(predicted, np.array([2.0, 2]), resamples=0).per_point
    assert np.array([found["loss"], found["bias"], found["variance"]]) == approx(
        np.array([[1 / 3, 3 / 4], [0, 1], [1 / 3, 1 / 2]])
    )


def test_tied_votes_are_counted():
    assert decompose_zero_one(VOTES, np.zeros(3), resamples=0).tied_votes == 1


def test_progress_is_the_share_of_resamples_done():
    shares = []
    decompose_zero_one(VOTES, np.zeros(3), 4, shares.append)
    assert shares == [0, 0.25, 0.5, 0.75]
