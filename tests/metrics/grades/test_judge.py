import numpy as np
import pytest
from findings import times
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from modelacc_gui.metrics.grades.judge import agreement_of, human_mean
from modelacc_gui.metrics.sample import Sample

RANDOM = np.random.default_rng(0)
PEOPLE = RANDOM.choice(5, 300, p=[0.1, 0.1, 0.2, 0.4, 0.2]) + 1.0
JUDGE = np.clip(PEOPLE + RANDOM.choice([-1, 0, 0, 1, 2], 300), 1, 5)
CHECKED = RANDOM.random(300) < 0.4
SOME = np.where(CHECKED, PEOPLE, np.nan)


@pytest.fixture
def found():
    return agreement_of(JUDGE, SOME, Sample(300))


def test_only_the_checked_items_count(found):
    assert found.items == CHECKED.sum()
    assert found.agreement.value == approx((JUDGE == PEOPLE)[CHECKED].mean())


def test_the_bias_is_the_judge_minus_people(found):
    assert found.bias.value == approx(JUDGE[CHECKED].mean() - PEOPLE[CHECKED].mean())


@pytest.mark.parametrize(("name", "weights"), [("kappa", None), ("quadratic_kappa", "quadratic")])
def test_kappa_is_that_of_scikit_learn(found, name, weights):
    expected = cohen_kappa_score(JUDGE[CHECKED], PEOPLE[CHECKED], weights=weights)
    assert getattr(found, name).value == approx(expected)


def test_measurements_have_no_kappa():
    assert agreement_of(JUDGE + RANDOM.random(300), SOME, Sample(300)).kappa.value is None


def test_without_people_there_is_no_agreement():
    assert agreement_of(JUDGE, np.full(300, np.nan), Sample(300)) is None


def test_the_mean_of_people_is_the_judges_less_its_bias():
    expected = JUDGE.mean() - (JUDGE - PEOPLE)[CHECKED].mean()
    assert human_mean(JUDGE, SOME, Sample(300)).value == approx(expected)


def test_the_mean_of_people_stays_on_the_scale_of_passes():
    judge = np.array([0.0, 0.0, *[1] * 18])
    people = np.array([1.0, 1.0, *[np.nan] * 18])
    assert human_mean(judge, people, Sample(20)).value == 1


@pytest.mark.parametrize(("checked", "leniency"), [(20, 0.1), (50, 0.3), (200, 0.3), (50, 0)])
def test_the_interval_for_people_holds_its_level(checked, leniency):
    def covers(random):
        people = (random.random(1000) < 0.7).astype(float)
        judge = np.maximum(people, random.random(1000) < leniency)
        people[checked:] = np.nan
        low, high = human_mean(judge, people, Sample(1000)).interval
        return low <= 0.7 <= high

    assert times(covers, 400) >= 372


def test_a_good_judge_narrows_what_people_alone_could_say():
    people = (np.arange(3000) % 3 > 0).astype(float)
    low, high = human_mean(
        people, np.where(np.arange(3000) < 150, people, np.nan), Sample(3000)
    ).interval
    by_people_alone = 2 * 1.96 * np.sqrt(2 / 9 / 150)
    assert high - low < by_people_alone / 2
