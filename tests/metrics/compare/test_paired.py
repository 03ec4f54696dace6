import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scored_rows import (
    COUNTS,
    GROUPS,
    SCORES,
    SIZE,
    TRUTH,
    VALUES,
    Z,
    group_means,
    pairwise_wins,
    t_interval,
    written_out,
)
from statsmodels.stats import contingency_tables
from statsmodels.stats.multitest import multipletests

from modelacc_gui import evaluate
from modelacc_gui.metrics.compare.paired import (
    bootstrap_test,
    corrected_t_test,
    delong,
    holm,
    mcnemar,
    spread_test,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.influence import StandardError

DRAWS = np.random.default_rng(0).normal(0.3, 0.2, 100)
FOLD_GAPS = np.array([0.02, 0.01, -0.005, 0.03, 0.015, 0.04])
RIVAL = TRUTH + VALUES.round() / 4


def placement_gaps():
    gaps = np.empty(SIZE)
    wins = pairwise_wins(TRUTH, RIVAL) - pairwise_wins(TRUTH, SCORES)
    gaps[TRUTH], gaps[~TRUTH] = wins.mean(axis=1), wins.mean(axis=0)
    return gaps


@pytest.mark.parametrize(
    ("fixed", "broken"), [(0, 1), (3, 11), (11, 3), (7, 7), (0, 9), (140, 190)]
)
def test_mcnemar_agrees_with_statsmodels(fixed, broken):
    expected = contingency_tables.mcnemar([[0, fixed], [broken, 0]]).pvalue
    assert mcnemar(fixed, broken) == approx(expected)


def test_models_that_never_disagree_have_p_one():
    assert mcnemar(0, 0) == 1


@pytest.mark.parametrize("p_values", [[0.03], [0.04, 0.001, 0.03, 0.011, 0.2], [0.7, 0.6, 0, 0.6]])
def test_holm_agrees_with_statsmodels_on_the_defined_tests(p_values):
    assert holm([None, *p_values]) == approx([None, *multipletests(p_values, method="holm")[1]])


@pytest.mark.parametrize("scale", [1, 1e-9, -1e9])
def test_a_difference_with_its_error_is_a_t_test(scale):
    values = scale * VALUES[:5]
    found = spread_test(values.mean(), StandardError(stats.sem(values), 4))
    assert found.p.value == approx(stats.ttest_1samp(values, 0).pvalue)
    assert found.difference.interval == approx(t_interval(values))


@pytest.mark.parametrize(
    ("difference", "error", "p"),
    [(0, 0, 1), (1e-16, 1e-16, 1), (-0.2, 0, None), (1e6, 1e-10, None), (0.2, math.nan, None)],
)
def test_an_error_of_mere_rounding_tests_nothing(difference, error, p):
    found = spread_test(difference, StandardError(error, 9))
    assert (found.difference.interval, found.p.value) == (None, p)


@pytest.mark.parametrize(
    ("sample", "factor"),
    [(Sample(2), 1), (Sample(SIZE, groups=GROUPS), 2.262157 / Z / math.sqrt(0.9))],
)
def test_the_bootstrap_test_is_a_z_test_on_the_defined_draws(sample, factor):
    found = bootstrap_test(0.25, np.append(DRAWS, DRAWS * np.nan), sample)
    assert found.p.value == approx(2 * stats.norm.sf(0.25 / DRAWS.std(ddof=1) / factor), rel=1e-5)


@pytest.mark.parametrize("draws", [DRAWS, DRAWS[:2]])
def test_the_bootstrap_test_shows_percentiles(draws):
    found = bootstrap_test(0.25, draws, Sample(9)).difference
    assert found.interval == approx(np.quantile(draws, [0.025, 0.975]))


@pytest.mark.parametrize(
    ("draws", "size", "why"),
    [
        (DRAWS, 1, "one group"),
        ([0.1], 9, "most resamples"),
        ([0.1, 0.3, *[np.nan] * 3], 9, "most resamples"),
    ],
)
def test_the_bootstrap_test_says_why_it_cannot_be_made(draws, size, why):
    assert bootstrap_test(0.25, np.array(draws), Sample(size)).p.reason.endswith(why)


@pytest.mark.parametrize("counts", [None, COUNTS])
def test_paired_delong_is_the_pairwise_definition(counts):
    gaps = placement_gaps()
    if counts is not None:  # The mean gap is the same in both classes only under their own weights.
        gaps -= (
            np.where(TRUTH, *(np.average(gaps, weights=counts * c) for c in (TRUTH, ~TRUTH))) - 0.1
        )
    rows, truth = (each if counts is None else written_out(each) for each in (gaps, TRUTH))
    error = math.hypot(stats.sem(rows[truth]), stats.sem(rows[~truth]))
    found = delong(TRUTH, gaps, Sample(SIZE, counts=counts))
    assert found.difference.interval == approx(stats.norm.interval(0.95, rows[truth].mean(), error))


def test_paired_delong_sums_influences_by_group():
    gaps = placement_gaps()
    difference = gaps[TRUTH].mean()
    influences = (gaps - difference) / np.where(TRUTH, TRUTH.mean(), 1 - TRUTH.mean())
    found = delong(TRUTH, gaps, Sample(SIZE, groups=GROUPS))
    assert found.difference.interval == approx(t_interval(difference + group_means(influences)))


@pytest.mark.parametrize(("positives", "is_tested"), [(1, False), (2, True)])
def test_paired_delong_needs_two_of_each_class(positives, is_tested):
    found = delong(np.arange(9) < positives, SCORES[:9], Sample(9))
    assert (found.p.value is not None) == is_tested


def test_zero_delong_variance_gives_p_one_only_for_equal_models():
    same, opposite, _ = evaluate(
        [0, 0, 1, 1], {"a": [1, 2, 3, 4], "b": [1, 2, 5, 6], "c": [4, 3, 2, 1]}
    )["comparisons"]
    assert (same["delong_p"], same["roc_dominance"]) == (1, "equal")
    assert (opposite["delong_p"], opposite["roc_dominance"]) == (None, "a")


@pytest.mark.parametrize("scale", [1, -1e-9, 1e9])
def test_the_corrected_t_test_inflates_the_variance(scale):
    gaps = scale * FOLD_GAPS
    error = np.sqrt((1 / 6 + 3 / 7) * gaps.var(ddof=1))
    found = corrected_t_test(gaps, 0.3)
    assert found.p.value == approx(2 * stats.t.sf(abs(gaps.mean()) / error, 5))
    assert found.difference.interval == approx(stats.t.interval(0.95, 5, gaps.mean(), error))


@pytest.mark.parametrize(
    ("gaps", "p"), [([0.0, 0], 1), ([0.5, 0.5], None), ([-0.3, -0.1 - 0.2], None)]
)
def test_folds_that_all_agree_give_p_only_for_no_difference(gaps, p):
    assert corrected_t_test(np.array(gaps), 0.2).p.value == p
