from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from modelacc_gui import evaluate
from modelacc_gui.metrics.compare import friedman, paired
from modelacc_gui.metrics.compare.occam import Candidate, one_standard_error
from modelacc_gui.metrics.teaching import free_lunch


@given(st.integers(0, 300), st.integers(1, 300))
def test_mcnemar_agrees_with_statsmodels(fixed, broken):
    assert paired.mcnemar(fixed, broken) == approx(mcnemar([[0, fixed], [broken, 0]]).pvalue)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_agrees_with_statsmodels_and_skips_undefined_tests(p_values):
    assert paired.holm([None, *p_values]) == approx(
        [None, *multipletests(p_values, method="holm")[1]]
    )


def test_paired_delong_is_the_pairwise_definition():
    random = np.random.default_rng(0)
    truth = np.arange(90) % 3 == 0
    a, b = (np.round(random.normal(size=90) + truth, 1) for _ in "ab")
    gap = (np.sign(b[truth, None] - b[~truth]) - np.sign(a[truth, None] - a[~truth])) / 2
    error = np.sqrt(gap.mean(1).var(ddof=1) / 30 + gap.mean(0).var(ddof=1) / 60)
    found = evaluate(truth, {"a": a, "b": b})["comparisons"][0]
    assert found["delong_p"] == approx(2 * stats.norm.sf(abs(gap.mean()) / error))
    assert found["differences"]["roc_auc"]["value"] == approx(gap.mean())


def test_zero_delong_variance_gives_p_one_only_for_equal_models():
    same, opposite, _ = evaluate(
        [0, 0, 1, 1], {"a": [1, 2, 3, 4], "b": [1, 2, 5, 6], "c": [4, 3, 2, 1]}
    )["comparisons"]
    assert (same["delong_p"], same["roc_dominance"]) == (1, "equal")
    assert (opposite["delong_p"], opposite["roc_dominance"]) == (None, "a")


def test_the_corrected_t_test_inflates_the_variance():
    gaps = np.array([0.02, 0.01, -0.005, 0.03, 0.015])
    t = gaps.mean() / np.sqrt((1 / 5 + 1 / 4) * gaps.var(ddof=1))
    assert paired.corrected_t_test(gaps, 0.2).p.value == approx(2 * stats.t.sf(t, 4))


@pytest.mark.parametrize("seed", range(6))
def test_rank_tests_agree_with_scipy(seed):
    table = np.random.default_rng(seed).integers(0, 9, (8, 4)).astype(float)
    found = friedman.rank_models(table, higher_is_better=False)
    assert found.ranks == approx(stats.rankdata(table, axis=1))
    chi2, p = stats.friedmanchisquare(*table.T)
    assert (found.friedman["chi2"].value, found.friedman["p"].value) == approx((chi2, p))
    assert found.friedman["iman_davenport_f"].value == approx(7 * chi2 / (8 * 3 - chi2))
    assert found.critical_difference == approx(2.569 * np.sqrt(4 * 5 / (6 * 8)), abs=1e-3)
    exact = stats.wilcoxon(*table.T[:2], zero_method="zsplit", method=stats.PermutationMethod())
    assert found.duels[0].wilcoxon_p == approx(exact.pvalue)


def test_wilcoxon_ties_what_is_tied_in_decimal():
    a, b = np.array([3, 7, 9, 6, 5, 9.0]), np.array([2, 8, 8, 4, 2, 5.0])
    assert friedman.wilcoxon(a / 10, b / 10) == friedman.wilcoxon(a, b)


def test_the_one_standard_error_rule():
    errors = [(1, 0.30), (2, 0.21), (3, 0.22), (4, 0.20)]
    candidates = [Candidate(level, mean, 0.01) for level, mean in errors]
    razor = one_standard_error(candidates, higher_is_better=False)
    assert (razor.best.complexity, razor.chosen.complexity, razor.limit) == approx((4, 2, 0.21))
    assert [c.complexity for c in razor.front] == [1, 2, 4]
    assert one_standard_error(candidates, False, larger_is_simpler=True).chosen.complexity == 4


@pytest.mark.parametrize("size", [1, 4, 7])
def test_every_learner_averages_exactly_one_half_over_all_targets(size):
    for learner in free_lunch.LEARNERS.values():
        assert free_lunch.off_training_accuracy(
            learner, free_lunch.TARGET_FAMILIES["all"], size
        ) == Fraction(1, 2)


def test_learners_differ_on_a_family_of_targets():
    learner = free_lunch.LEARNERS["Best single input"]
    suited, unsuited = (
        free_lunch.off_training_accuracy(learner, free_lunch.TARGET_FAMILIES[f], 4)
        for f in ("one-input", "parity")
    )
    assert unsuited < 0.5 < 0.9 < suited
