import numpy as np
import pytest
from pytest import approx
from sklearn.neighbors import KNeighborsRegressor

from modelacc_gui.metrics.teaching import lab
from modelacc_gui.metrics.teaching.bias_variance import (
    decompose_squared,
    decompose_zero_one,
    with_known_noise,
)
from modelacc_gui.metrics.teaching.smoothers import (
    FAMILIES,
    fit_neighbours,
    fit_polynomials,
    fit_splines,
)


def values(result):
    return {key: figure.value for key, figure in result.terms.items()}


@pytest.mark.parametrize("seed", range(5))
def test_squared_terms_match_their_definitions_and_add_up(seed):
    random = np.random.default_rng(seed)
    true_value = random.normal(size=30)
    truth, predicted = (
        true_value + random.normal(size=30),
        true_value + random.normal(0.5, 1, (12, 30)),
    )
    predicted[random.random(predicted.shape) < 0.2 * (seed % 2)] = np.nan
    terms = values(decompose_squared(predicted, truth, true_value))
    assert terms["loss"] == approx(np.nanmean((predicted - truth) ** 2, axis=0).mean())
    assert terms["variance"] == approx(np.nanvar(predicted, axis=0).mean())
    assert terms["bias2"] == approx(((np.nanmean(predicted, axis=0) - true_value) ** 2).mean())
    assert terms["loss"] == approx(
        sum(terms[key] for key in ("bias2", "variance", "noise", "cross")), abs=1e-14
    )


def test_bias_and_noise_stay_together_until_the_noise_is_known():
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


def test_the_interval_of_the_variance_covers_over_rounds():
    random = np.random.default_rng(0)
    intervals = [
        decompose_squared(random.normal(size=(40, 5)), np.zeros(5), resamples=60)
        .terms["variance"]
        .interval
        for _ in range(150)
    ]
    assert np.mean([low <= 39 / 40 <= high for low, high in intervals]) > 0.88


def test_zero_one_loss_is_bias_plus_net_variance_and_a_tie_goes_to_the_first_class():
    predicted = np.array([[0.0, 1, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1]])
    result = decompose_zero_one(predicted, np.array([0.0, 0, 1]))
    assert values(result) == approx(
        {"loss": 0.5, "bias": 2 / 3, "variance": 1 / 3, "net_variance": -1 / 6}
    )
    assert result.tied_votes == 1


def fixed_design(rounds=1500, size=30, noise=0.5):
    random, x = np.random.default_rng(0), np.linspace(0, 1, size)
    y = np.sin(3 * x) + noise * random.normal(size=(rounds, size))
    return lab.Samples(np.tile(x, (rounds, 1)), y, x, y[::-1], np.sin(3 * x))


def test_least_squares_has_variance_sigma_squared_p_over_n():
    run = lab.run_experiment(fixed_design(), FAMILIES["polynomial"])
    assert run.terms["variance"] == approx(0.25 * (run.levels + 1) / 30, rel=0.08)


def test_nearest_neighbours_have_variance_sigma_squared_over_k():
    run = lab.run_experiment(fixed_design(), FAMILIES["neighbours"])
    assert run.terms["variance"] == approx(0.25 / run.levels, rel=0.08)


def test_the_smoothers_agree_with_independent_fits():
    random = np.random.default_rng(1)
    x, y, at = np.sort(random.random(40)), random.normal(size=40), random.random(9)
    assert fit_polynomials(x, y, at, np.array([4.0]))[0] == approx(
        np.polyval(np.polyfit(x, y, 4), at)
    )
    assert fit_neighbours(x, y, at, np.array([5.0]))[0] == approx(
        KNeighborsRegressor(5).fit(x[:, None], y).predict(at[:, None])
    )
    smoother = np.array([fit_splines(x, unit, x, np.array([7.0]))[0] for unit in np.eye(40)])
    assert np.trace(smoother) == approx(7, abs=0.01)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_best_flexibility_rises_with_the_wiggle_of_the_truth(family):
    runs = [
        lab.run_experiment(lab.simulate(name, 0.4, 40, 0), FAMILIES[family])
        for name in lab.TRUE_FUNCTIONS
    ]
    best = [int(run.razor.best.complexity) for run in runs]
    assert best[0] < best[1] < best[2]
    curved = runs[1].terms["loss"]
    assert curved[0] > curved[best[1]] < curved[-1]


def test_the_duel_keeps_its_points_and_the_complex_curve_loses():
    few, many = (lab.run_duel("near-linear", 0.4, count, 0) for count in (3, 300))
    assert many.new_x[:3].tolist() == few.new_x.tolist()
    assert (many.errors[0] < many.errors[1]).mean() > 0.5
