import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import special
from scipy.optimize import brentq
from scored_rows import COUNTS, SCORES, SIZE, TRUTH, WEIGHTS, Z, derivatives, written_out

from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.calibration.logistic import (
    FIT_METRICS,
    fit_calibration,
    fit_figures,
    influence_on_fit,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import undefined


def figures_of(truth, scores, weights=None, is_independent=True):
    ranking = rank_scores(truth, scores, weights)
    return fit_figures(ranking, fit_calibration(ranking), is_independent)


def fits_of(truth, scores, weights=None):
    """The free line, and the intercept alone."""
    x = special.logit(scores)
    given = {"family": sm.families.Binomial(), "freq_weights": weights}
    free = sm.GLM(truth * 1.0, sm.add_constant(x), **given).fit(tol=1e-12)
    return free, sm.GLM(truth * 1.0, np.ones(len(x)), offset=x, **given).fit(tol=1e-12)


def drawn_with(size, intercept, slope):
    random = np.random.default_rng(0)
    x = random.normal(-0.5, 1.3, size)
    return random.random(size) < special.expit(x), special.expit((x - intercept) / slope)


def rounded(truth, scores):
    return truth, np.clip(scores.round(2), 0.01, 0.99)


CASES = {
    "plain": (TRUTH, SCORES),
    "counted": (TRUTH, SCORES, COUNTS),
    "reversed": (~TRUTH, SCORES),
    "timid": drawn_with(300, 0.5, 25),
    "far too low": drawn_with(300, 14, 1),
    "many": drawn_with(30_000, -0.4, 0.7),
    "many, counted": (*drawn_with(30_000, 1, 2), np.arange(30_000) % 3 + 1.0),
    "many ties": rounded(*drawn_with(30_000, -0.4, 0.7)),
    "many ties, counted": (*rounded(*drawn_with(30_000, 1, 2)), np.arange(30_000) % 3 + 1.0),
}


@pytest.fixture(scope="module", params=CASES)
def both(request):
    return figures_of(*CASES[request.param]), *fits_of(*CASES[request.param])


def test_the_slope_is_that_of_a_logistic_regression(both):
    figures, free, _ = both
    slope = figures["calibration_slope"]
    assert slope.value == approx(free.params[1], rel=1e-8)
    assert slope.interval == approx(free.conf_int()[1], rel=1e-4)


def test_the_intercept_is_that_of_a_fit_with_an_offset(both):
    figures, _, shifted = both
    intercept = figures["calibration_intercept"]
    assert intercept.value == approx(shifted.params[0], rel=1e-8)
    assert intercept.interval == approx(shifted.conf_int()[0], rel=1e-4)


def test_scores_of_zero_or_one_take_no_part_in_the_fit():
    found = figures_of(np.append(TRUTH, [True, False] * 2), np.append(SCORES, [0, 1, 1, 0]))
    assert found["calibration_slope"].value == approx(fits_of(TRUTH, SCORES)[0].params[1])


@pytest.mark.parametrize(
    "scores",
    [
        [0.6, 0.9, 0.2, 0.4],
        [0.2, 0.4, 0.6, 0.9],
        [0.4, 0.9, 0.2, 0.4],
        [0.2, 0.4, 0.4, 0.9],
        [0.3] * 4,
    ],
)
def test_classes_that_do_not_overlap_have_only_an_intercept(scores):
    truth = np.array([True, True, False, False])
    found = figures_of(truth, np.array(scores))
    expected = brentq(lambda shift: special.expit(special.logit(scores) + shift).sum() - 2, -9, 9)
    assert "no logistic fit" in found["calibration_slope"].reason
    assert found["calibration_intercept"].value == approx(expected)


@pytest.mark.parametrize("scores", [[0.3, 0.6, 0.4, 0.9], [0.5, 0.6, 0.4, 0.55]])
def test_one_pair_out_of_order_is_enough_for_a_slope(scores):
    rows = np.array([True, True, False, False]), np.array(scores)
    assert figures_of(*rows)["calibration_slope"].value == approx(fits_of(*rows)[0].params[1])


@pytest.mark.parametrize("truth", [True, False])
def test_one_class_has_no_fit(truth):
    found = figures_of(np.full(SIZE, truth), SCORES)
    assert (found["calibration_slope"].value, found["calibration_intercept"].value) == (None, None)


@pytest.mark.parametrize("counts", [None, COUNTS])
@pytest.mark.parametrize("size", [4, SIZE])
def test_observed_over_expected_has_the_delta_methods_interval(counts, size):
    counts = None if counts is None else counts[:size]
    rows = TRUTH[-size:], SCORES[-size:]
    truth, scores = (each if counts is None else written_out(each, counts) for each in rows)
    value = truth.sum() / scores.sum()
    error = np.linalg.norm(truth - value * scores) / truth.sum()
    found = figures_of(*rows, counts)["observed_expected"]
    assert (found.value, *found.interval) == approx(value * np.exp(np.array([0, -Z, Z]) * error))


def test_scores_that_are_all_zero_expect_nothing():
    assert figures_of(TRUTH, 0 * SCORES)["observed_expected"] == undefined("every score is 0")


def test_dependent_rows_get_no_interval_here():
    assert [each.interval for each in figures_of(TRUTH, SCORES, None, False).values()] == [None] * 3


@pytest.mark.parametrize("key", FIT_METRICS)
def test_the_influence_on_a_figure_is_its_derivative(key):
    truth, scores = np.append(TRUTH[:20], [True, False]), np.append(SCORES[:20], [0, 1])
    weights = WEIGHTS[:22]
    fit = fit_calibration(rank_scores(truth, scores, weights))
    found = influence_on_fit(key, fit, truth, scores, Sample(22, importance=weights))
    expected = derivatives(lambda each: figures_of(truth, scores, each)[key].value, weights, 1e-3)
    assert found == approx(expected, rel=1e-3, abs=1e-7)
