import math
from itertools import combinations, product

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from modelacc_gui.metrics.compare import friedman
from modelacc_gui.metrics.compare.friedman import PairedRecord, Ranks, rank_models, wilcoxon
from modelacc_gui.metrics.uncertainty.estimate import Estimate

TABLE = np.random.default_rng(0).integers(0, 9, (9, 5)) + np.array([0.0, 3, 1, 5, 2])
UNTIED = np.random.default_rng(1).random((11, 6)) + np.arange(6) / 9


@pytest.fixture(scope="module")
def found():
    return rank_models(TABLE, higher_is_better=True)


def test_the_highest_score_has_rank_one(found):
    assert found.ranks == approx(stats.rankdata(-TABLE, axis=1))


def test_the_lowest_error_has_rank_one():
    found = rank_models(TABLE, higher_is_better=False)
    assert found.mean_ranks == approx(stats.rankdata(TABLE, axis=1).mean(axis=0))


def test_a_shared_first_place_is_a_win(found):
    assert found.wins == (TABLE.max(axis=1)[:, None] == TABLE).sum(axis=0).tolist()


def test_friedmans_test_is_scipys(found):
    expected = tuple(stats.friedmanchisquare(*TABLE.T))
    assert (found.friedman["chi2"].value, found.friedman["p"].value) == approx(expected)


def test_without_ties_the_correction_changes_nothing():
    found = rank_models(UNTIED, True).friedman["chi2_uncorrected"]
    assert found.value == approx(stats.friedmanchisquare(*UNTIED.T).statistic)


def test_iman_davenport_follows_from_friedman(found):
    chi2 = stats.friedmanchisquare(*TABLE.T).statistic
    f = 8 * chi2 / (9 * 4 - chi2)
    figures = [found.friedman[f"iman_davenport_{key}"].value for key in "fp"]
    assert figures == approx([f, stats.f.sf(f, 4, 32)])


@pytest.mark.parametrize(
    ("row", "key", "reason"),
    [
        ([1.0, 1, 1], "p", "all models tie"),
        ([1.0, 3, 2], "iman_davenport_f", "every dataset ranks"),
    ],
)
def test_datasets_that_all_agree_leave_a_test_undefined(row, key, reason):
    assert rank_models(np.array([row] * 4), True).friedman[key].reason.startswith(reason)


def test_the_critical_difference_is_that_of_demsars_table(found):
    assert found.critical_difference == approx(2.728 * math.sqrt(5 * 6 / (6 * 9)), abs=1e-3)


def test_the_critical_difference_of_two_models_is_the_normal_laws():
    table = np.random.default_rng(0).random((9, 2))
    assert rank_models(table, True).critical_difference == approx(1.959964 / math.sqrt(9))


def test_each_pair_has_its_record(found):
    signs = {
        (a, b): np.sign(TABLE[:, a] - TABLE[:, b]).tolist() for a, b in combinations(range(5), 2)
    }
    expected = {pair: [own.count(sign) for sign in (1, 0, -1)] for pair, own in signs.items()}
    assert {(d.a, d.b): [d.wins, d.ties, d.losses] for d in found.duels} == expected


def test_pairs_are_adjusted_by_holm():
    p_values = [stats.wilcoxon(a, b).pvalue for a, b in combinations(UNTIED.T, 2)]
    expected = multipletests(p_values, method="holm")[1]
    assert [duel.holm_p for duel in rank_models(UNTIED, True).duels] == approx(expected)


@pytest.mark.parametrize("pair", [(0, 1), (1, 4), (3, 0), (2, 4)])
def test_wilcoxon_is_exact_with_ties(pair):
    a, b = TABLE.T[list(pair)]
    ranks = stats.rankdata(np.abs(a - b))[a != b]
    every_sum = np.array(list(product((-1, 1), repeat=len(ranks)))) @ ranks
    assert wilcoxon(a, b) == approx(
        np.mean(np.abs(every_sum) >= abs(ranks @ np.sign(a - b)[a != b]))
    )


def test_equal_scores_have_p_one():
    assert wilcoxon(TABLE[:, 0], TABLE[:, 0]) == 1


def test_wilcoxon_on_many_datasets_is_the_normal_approximation():
    a, b = np.random.default_rng(2).normal([[0], [0.1]], size=(2, 400))
    assert wilcoxon(a, b) == approx(stats.wilcoxon(a, b, method="approx").pvalue)


def test_wilcoxon_ties_what_is_tied_in_decimal():
    a, b = np.array([3, 7, 9, 6, 5, 9.0]), np.array([2, 8, 8, 4, 2, 5.0])
    assert friedman.wilcoxon(a / 10, b / 10) == friedman.wilcoxon(a, b)


def test_scores_that_differ_by_rounding_tie():
    assert rank_models(np.array([[0.1 + 0.2, 0.3], [1, 2]]), True).ranks[0].tolist() == [1.5, 1.5]


@pytest.mark.parametrize(
    ("apart", "runs"),
    [
        ([], [(0, 3)]),
        ([(1, 2)], [(0, 2), (1, 3)]),
        ([(0, 3)], [(0, 1), (2, 3)]),
        ([(1, 3)], [(1, 3)]),
    ],
)
def test_a_run_holds_no_pair_that_differs(apart, runs):
    duels = tuple(PairedRecord(a, b, 9, 0, 0, 0.001, 0.001) for a, b in apart)
    ranks = Ranks(np.array([[3.0, 1, 4, 2]]), {"p": Estimate(0.01)}, 1, duels)
    assert ranks.level_runs() == runs


def test_progress_is_the_share_of_pairs_done():
    shares = []
    rank_models(TABLE[:, :3], True, shares.append)
    assert shares == approx([0, 1 / 3, 2 / 3])
