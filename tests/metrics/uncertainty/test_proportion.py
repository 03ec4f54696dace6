import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scored_rows import COUNTS, GROUPS, SCORES, SIZE, TRUTH, WEIGHTS, Z
from statsmodels.stats.proportion import proportion_confint

from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.metrics.uncertainty.proportion import Proportion, shares_by


def counted(hits, trials):
    return Proportion.of(hits, trials, Sample(trials))


@pytest.mark.parametrize("hits", [0, 7, 31])
def test_independent_trials_have_wilsons_interval(hits):
    found = counted(hits, 31).estimate()
    assert (found.value, found.method) == (hits / 31, "Wilson")
    assert found.interval == approx(proportion_confint(hits, 31, method="wilson"), abs=1e-12)


def test_one_trial_is_enough_for_a_value():
    assert counted(1, 1).estimate().value == 1


def test_no_trials_give_the_reason():
    assert counted(0, 0).estimate("why") == undefined("why")


def test_weighted_trials_have_no_closed_form():
    share = Proportion.of_rows(TRUTH, SCORES > 0.3, Sample(SIZE, importance=WEIGHTS))
    expected = np.average(TRUTH, weights=WEIGHTS * (SCORES > 0.3))
    assert (share.estimate(), share.worth) == (Estimate(approx(expected)), 0)


def test_dependent_trials_count_for_their_effective_number():
    found = Proportion(12, 60, effective=15, dof=6).estimate()
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, 6))
    assert found.interval == approx(proportion_confint(3, 15, alpha, "wilson"))
    assert found.method == "Wilson on groups"


def test_few_groups_lower_the_worth_of_a_trial():
    assert Proportion(12, 60, 15, dof=6).worth == approx(0.25 * (Z / stats.t.ppf(0.975, 6)) ** 2)


@pytest.mark.parametrize("hits", [[1, 8, 0, 7, 2], [2, 8]])
def test_groups_are_worth_the_trials_that_would_give_their_variance(hits):
    shares = np.array(hits) / 9
    found = Proportion.of_groups(np.array([0.0, *hits]), np.array([0.0, *[9] * len(hits)]))
    effective = shares.mean() * (1 - shares.mean()) / stats.sem(shares) ** 2
    expected = (shares.mean(), effective, len(hits) - 1)
    assert (found.value, found.effective, found.dof) == approx(expected)


def test_groups_are_never_worth_more_than_their_rows():
    assert Proportion.of_groups(np.array([4.0, 5, 4]), np.full(3, 9.0)).effective == 27


def test_groups_that_all_agree_are_worth_a_row_each():
    assert Proportion.of_groups(np.full(4, 3.0), np.full(4, 9.0)).effective == approx(4)


def test_one_group_has_no_closed_form():
    assert Proportion.of_groups(np.array([3.0, 0]), np.array([9.0, 0])) == Proportion(3, 9, None)


def test_a_group_of_one_trial_is_a_group():
    assert Proportion.of_groups(np.array([3.0, 1]), np.array([9.0, 1])).effective


@pytest.mark.parametrize("hits", [0, 1, 5, 11, 18, 19])
@pytest.mark.parametrize("chance", [0, 0.3, 0.8, 1])
def test_p_is_twice_the_smaller_binomial_tail(hits, chance):
    tails = stats.binom.cdf(hits, 19, chance), stats.binom.sf(hits - 1, 19, chance)
    assert counted(hits, 19).p_value(chance) == approx(min(1, 2 * min(tails)))


def test_p_counts_the_effective_trials():
    assert Proportion(12, 60, 15).p_value(0.5) == approx(stats.binomtest(3, 15).pvalue)


@pytest.mark.parametrize(("chance", "hits"), [(1 + 1e-12, 9), (-1e-12, 0)])
def test_a_chance_that_rounding_took_past_its_limit_is_at_the_limit(chance, hits):
    assert (counted(hits, 9).p_value(chance), counted(4, 9).p_value(chance)) == (1, 0)


def test_a_ratio_has_katzs_interval_with_half_a_hit_added():
    found = counted(9, 23).over(counted(4, 57), "")
    # SciPy takes whole numbers: ten times as many, which make the error √10 times smaller.
    risk = stats.contingency.relative_risk(95, 235, 45, 575)
    level = 1 - 2 * stats.norm.sf(Z * math.sqrt(10))
    assert found.value == approx(9 / 23 / (4 / 57))
    assert found.interval == approx(tuple(risk.confidence_interval(level)))


def test_a_ratio_of_grouped_shares_takes_the_fewer_degrees_of_freedom():
    found = Proportion(27, 69, 23, dof=5).over(Proportion(8, 114, 57, dof=40), "", level=0.9)
    same = counted(9, 23).over(counted(4, 57), "", level=stats.norm.cdf(stats.t.ppf(0.9, 5)))
    assert found.interval == approx(same.interval)


def test_the_interval_of_a_ratio_of_zero_holds_zero():
    assert counted(0, 1).over(counted(1, 57), "").interval[0] == 0


@pytest.mark.parametrize(("top", "bottom"), [((0, 0), (4, 9)), ((4, 9), (0, 9))])
def test_a_ratio_needs_trials_above_with_hits_below(top, bottom):
    assert counted(*top).over(counted(*bottom), "why") == undefined("why")


def test_a_ratio_of_certainties_has_no_interval():
    assert counted(5, 5).over(counted(9, 9), "") == Estimate(1, method="log ratio")


@pytest.mark.parametrize("effective", [(None, 8), (4, None)])
def test_a_ratio_has_no_interval_if_either_share_has_none(effective):
    top, bottom = Proportion(3, 4, effective[0]), Proportion(2, 8, effective[1])
    assert top.over(bottom, "") == Estimate(3)


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_shares_by_code_are_those_of_each_codes_rows(groups):
    codes = np.arange(SIZE) % 3
    sample = Sample(SIZE, counts=COUNTS, groups=groups)
    found = shares_by(codes, 3, TRUTH, sample)
    assert [each.hits for each in found] == [COUNTS @ (TRUTH & (codes == n)) for n in range(3)]
    assert found == [Proportion.of_rows(TRUTH, codes == n, sample) for n in range(3)]


def test_weighted_shares_by_code_are_those_of_each_codes_own_rows():
    random = np.random.default_rng(0)
    codes = random.integers(0, 2, 900)
    is_hit = random.random(900) < 0.1 + 0.3 * codes
    weights = random.uniform(0.5, 2, 900) * (1 + 2 * is_hit * codes)
    sample = Sample(900, counts=random.integers(1, 4, 900).astype(float), importance=weights)
    *shares, empty = shares_by(codes, 3, is_hit, sample)
    for code, share in enumerate(shares):
        rows = np.flatnonzero(codes == code)
        alone = Proportion.of_weighted(is_hit[rows], sample.take(rows))
        assert share.estimate().interval == approx(alone.estimate().interval, rel=1e-3)
    assert empty.estimate().value is None
