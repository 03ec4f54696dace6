import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from modelacc_gui import InputError
from modelacc_gui.metrics.repairs.likelihood import Logistic, Temperature


def overconfident(size=600, seed=0):
    random = np.random.default_rng(seed)
    risk = random.normal(-1, 2, size)
    return expit(risk), random.random(size) < expit(0.6 * risk + 0.4), random.lognormal(size=size)


def by_scikit_learn(x, truth, weights=None):
    fit = LogisticRegression(C=np.inf, tol=1e-10).fit(x[:, None], truth, sample_weight=weights)
    return pytest.approx((fit.coef_[0, 0], fit.intercept_[0]), rel=1e-5)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_probabilities_are_fitted_on_their_logit(is_weighted):
    scores, truth, weights = overconfident()
    weights = weights if is_weighted else None
    fit = Logistic(scores, truth, weights, are_probabilities=True).whole()
    assert (fit.slope, fit.intercept) == by_scikit_learn(logit(scores), truth, weights)


def test_falling_points_are_fitted_as_they_are():
    scores, truth, _ = overconfident()
    points = 600 - 40 * logit(scores)
    fit = Logistic(points, truth, None, are_probabilities=False).whole()
    assert (fit.slope, fit.intercept) == by_scikit_learn(points - 0.0, truth)


def test_a_part_is_fitted_on_its_own_rows():
    scores, truth, weights = overconfident()
    rows = np.arange(0, 600, 3)
    fit = Logistic(scores, truth, weights, are_probabilities=True).part(rows)
    expected = by_scikit_learn(logit(scores[rows]), truth[rows], weights[rows])
    assert (fit.slope, fit.intercept) == expected


def test_many_rows_give_the_fit_of_few():
    scores, truth, _ = overconfident()
    many = Logistic(np.repeat(scores, 1801), np.repeat(truth, 1801), None, True).whole()
    assert (many.slope, many.intercept) == by_scikit_learn(logit(scores), truth)


def test_a_rounded_zero_is_no_certainty():
    scores, truth, _ = overconfident()
    fit = Logistic(scores.round(2), truth, None, are_probabilities=True).whole()
    assert fit.floor == pytest.approx(0.005)


@pytest.mark.parametrize("scores", [[0.1, 0.2, 0.7, 0.9], [0.4] * 4])
def test_scores_with_no_best_slope_are_refused(scores):
    with pytest.raises(InputError, match="separate the classes, or do not vary"):
        Logistic(np.array(scores), np.array([0, 0, 1, 1], bool), None, True).whole()


@pytest.mark.parametrize("sharpness", [0.4, 2.5])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_temperature_gives_the_least_log_loss(sharpness, is_weighted):
    random = np.random.default_rng(1)
    logs = random.normal(size=(400, 4))
    truth = (logs + random.gumbel(size=logs.shape)).argmax(axis=1)
    weights = random.lognormal(size=400) if is_weighted else None
    given = softmax(sharpness * logs, axis=1)

    def loss(temperature):
        tempered = softmax(np.log(given) / temperature, axis=1)
        return log_loss(truth, tempered, sample_weight=weights)

    best = minimize_scalar(loss, bounds=(0.1, 10), options={"xatol": 1e-7}).x
    fit = Temperature(list(given.T), truth, weights).whole()
    assert fit.temperature == pytest.approx(best, rel=1e-5)
    expected = softmax(np.log(given) / fit.temperature, axis=1)
    assert np.column_stack(fit.of_classes(list(given.T))) == pytest.approx(expected)


@pytest.mark.parametrize(("truth", "reason"), [([0, 1], "always right"), ([1, 0], "say nothing")])
def test_a_model_with_no_best_temperature_is_refused(truth, reason):
    columns = [np.array([0.8, 0.3]), np.array([0.2, 0.7])]
    with pytest.raises(InputError, match=reason):
        Temperature(columns, np.array(truth), None).whole()
