import math

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import special, stats
from scored_rows import (
    COUNTS,
    GROUPS,
    SCORES,
    SIZE,
    VALUES,
    WEIGHTS,
    derivatives,
    group_means,
    t_interval,
    written_out,
)

from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.metrics.uncertainty.influence import (
    StandardError,
    effective_size,
    influence_on_mean,
    influence_on_ratio,
    is_heavy_tailed,
    standard_error_of,
)

SPREAD = StandardError(0.07, 11)
REACH = 0.07 * stats.t.ppf(0.975, 11)


def interval_of_mean(values, sample):
    spread = standard_error_of(influence_on_mean(values, sample), sample)
    return spread.around(np.average(values, weights=sample.weights)).interval


@pytest.mark.parametrize("size", [2, 7, SIZE])
def test_a_mean_has_students_interval(size):
    assert interval_of_mean(VALUES[:size], Sample(size)) == approx(t_interval(VALUES[:size]))


def test_counts_give_the_interval_of_repeated_rows():
    found = interval_of_mean(VALUES, Sample(SIZE, counts=COUNTS))
    assert found == approx(t_interval(written_out(VALUES)))


def test_weights_give_the_sandwich_interval():
    fit = sm.WLS(VALUES, np.ones(SIZE), WEIGHTS).fit(cov_type="HC1", use_t=True)
    assert interval_of_mean(VALUES, Sample(SIZE, importance=WEIGHTS)) == approx(fit.conf_int()[0])


@pytest.mark.parametrize("groups", [GROUPS, GROUPS % 2])
def test_equal_groups_give_the_interval_of_their_means(groups):
    found = interval_of_mean(VALUES, Sample(SIZE, groups=groups))
    assert found == approx(t_interval(group_means(VALUES, groups)))


@pytest.mark.parametrize(
    ("influence", "sample"),
    [([0.5], Sample(1)), ([0.5, 1], Sample(2, groups=np.zeros(2, int))), ([np.inf, 1], Sample(2))],
)
def test_there_is_no_error_to_measure_without_two_finite_units(influence, sample):
    assert standard_error_of(np.array(influence), sample).error == 0


def test_an_interval_stays_within_the_span():
    assert SPREAD.around(0.5, (0.45, 0.6)) == Estimate(0.5, (0.45, 0.6), method="t")


@pytest.mark.parametrize(("error", "value"), [(0, 0.5), (math.nan, 0.5), (0.1, None)])
def test_no_interval_is_made_without_a_value_or_an_error(error, value):
    assert StandardError(error, 9).around(value) == Estimate(value, method="t")


def test_a_share_has_an_interval_on_the_logit_scale():
    expected = special.expit(special.logit(0.8) + np.array([-1, 1]) * REACH / 0.16)
    assert SPREAD.around_share(0.8) == approx(expected)


@pytest.mark.parametrize(("error", "value"), [(0.1, 0), (0.1, 1), (0, 0.5)])
def test_a_share_at_a_limit_has_no_logit_interval(error, value):
    assert StandardError(error, 9).around_share(value) is None


def test_a_huge_error_gives_a_share_its_whole_range():
    assert StandardError(1e6, 9).around_share(0.3) == approx((0, 1))


@pytest.mark.parametrize("value", [0.3, 4.0])
def test_a_ratio_has_an_interval_on_the_log_scale(value):
    expected = np.exp(np.log(value) + np.array([-1, 1]) * REACH / value)
    assert SPREAD.around_ratio(value) == Estimate(value, approx(expected), method="log t")


@pytest.mark.parametrize(("error", "value"), [(0.1, 0), (0, 2)])
def test_a_ratio_of_zero_or_without_error_has_no_interval(error, value):
    assert StandardError(error, 9).around_ratio(value).interval is None


def test_the_influence_on_a_ratio_is_its_derivative():
    found = influence_on_ratio(VALUES, SCORES, Sample(SIZE, importance=WEIGHTS))
    assert found == approx(derivatives(lambda w: (w @ VALUES) / (w @ SCORES), WEIGHTS), rel=1e-5)


@pytest.mark.parametrize("size", [30, 300, 3000, 30_000])
def test_tails_are_heavy_when_the_kurtosis_is_high_for_so_few_rows(size):
    random = np.random.default_rng(size)
    samples = [3 * random.standard_t(dof, size) for dof in (2, 3, 4, 5, 6, 8, 30) for _ in range(6)]
    samples += [random.laplace(size=size) ** 3, 3 * random.laplace(size=size)]
    expected = [
        np.mean(e**4) / np.mean(e**2) ** 2 > 6 and stats.skew(e**2) / math.sqrt(size) > 0.15
        for e in samples
    ]
    assert [is_heavy_tailed(errors, Sample(size)) for errors in samples] == expected


def test_the_effective_size_is_kishs():
    assert effective_size(np.array([1.0, 2, 5])) == approx(64 / 30)
