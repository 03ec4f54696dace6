import numpy as np
import pytest
from findings import times
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from modelacc_gui.metrics.grades.means import MEAN_OF, mean_estimate, mean_of_known
from modelacc_gui.metrics.sample import Sample


def test_a_grade_that_is_missing_takes_its_weight_with_it():
    assert mean_of_known(np.array([1, np.nan, 0.0]), np.array([3, 9, 1.0])) == 0.75


@pytest.mark.parametrize("shift", [-3, 40])
def test_grades_on_any_scale_get_the_t_interval(shift):
    grades = np.random.default_rng(0).normal(shift, 2, 17)
    expected = stats.ttest_1samp(grades, 0).confidence_interval()
    assert mean_estimate(grades, Sample(17)).interval == approx(tuple(expected))


def test_passes_get_about_the_interval_of_wilson():
    grades = (np.arange(400) < 380).astype(float)
    expected = proportion_confint(380, 400, method="wilson")
    assert mean_estimate(grades, Sample(400)).interval == approx(expected, abs=2e-4)


def test_a_few_passes_with_no_fail_prove_little():
    low, high = mean_estimate(np.ones(10), Sample(10)).interval
    assert 0.6 < low < 0.75
    assert high == approx(1)


@pytest.mark.parametrize(("a", "b", "items"), [(1, 1, 30), (9, 0.5, 60), (0.3, 4, 100)])
def test_the_interval_of_averaged_tries_holds_its_level(a, b, items):
    def covers(random):
        grades = random.binomial(4, random.beta(a, b, items)) / 4
        low, high = mean_estimate(grades, Sample(items)).interval
        return low <= a / (a + b) <= high

    assert 930 <= times(covers, 1000) <= 985


def test_a_measure_is_named_in_its_label():
    assert MEAN_OF.member(MEAN_OF.key_of("Answer-Relevancy")).label == "Mean answer relevancy"
