import math

import numpy as np
import pytest
from pytest import approx
from scipy import special
from scored_rows import COUNTS, SCORES, SIZE, TRUTH, Z, derivatives, pairwise_wins

from modelacc_gui.metrics.binary.auc_interval import (
    auc_estimate,
    grouped_auc,
    influence_on_auc,
    newcombe,
)
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.influence import StandardError


def hanley_mcneil_error(auc, m, n):
    """With both sample sizes replaced by their mean in the numerator: Newcombe's method 5."""
    size = (m + n) / 2
    q1, q2 = auc / (2 - auc), 2 * auc**2 / (1 + auc)
    return math.sqrt((auc - auc**2 + (size - 1) * (q1 + q2 - 2 * auc**2)) / (m * n))


@pytest.mark.parametrize("auc", [0.15, 0.5, 0.83])
def test_newcombes_ends_are_just_surprising(auc):
    found = [(auc - end) / hanley_mcneil_error(end, 7, 40) for end in newcombe(auc, 7, 40)]
    assert found == approx([Z, -Z])


def test_a_perfect_auc_is_still_uncertain():
    low, high = auc_estimate(1.0, StandardError(0.0, math.inf), 7, 40).interval
    assert (low + Z * hanley_mcneil_error(low, 7, 40), high) == approx((1, 1))


def test_a_small_error_leaves_newcombes_interval():
    assert auc_estimate(0.8, StandardError(0.01, math.inf), 7, 40).interval == newcombe(0.8, 7, 40)


def test_a_large_error_gives_the_logit_interval():
    expected = special.expit(special.logit(0.8) + np.array([-Z, Z]) * 0.2 / 0.16)
    assert auc_estimate(0.8, StandardError(0.2, math.inf), 7, 40).interval == approx(expected)


def test_the_influence_on_auc_is_its_derivative():
    wins = pairwise_wins(TRUTH, SCORES)

    def auc(weights):
        return np.average(wins, weights=np.outer(weights[TRUTH], weights[~TRUTH]))

    ranking = rank_scores(TRUTH, SCORES, COUNTS)
    placed = ranking.placements()[ranking.cells_of(TRUTH, SCORES)]
    found = influence_on_auc(placed, TRUTH, auc(COUNTS), Sample(SIZE, counts=COUNTS))
    assert found == approx(derivatives(auc, COUNTS), abs=1e-9)


IN_FIVE_GROUPS = Sample(20, groups=np.arange(20) // 4)


@pytest.mark.parametrize(
    ("positives", "influence", "sizes"),
    [([0, 1, 4], 1e-3, (3, 17)), ([0, 1, 4], 0, (2, 5)), ([0, 1, 2], 1e-3, (1, 5))],
    ids=["rows", "groups without a variance", "one group of positives"],
)
def test_what_newcombes_interval_counts_among_groups(positives, influence, sizes):
    truth = np.isin(np.arange(20), positives)
    found = grouped_auc(0.8, np.linspace(-influence, influence, 20), truth, IN_FIVE_GROUPS)
    assert found.interval == approx(newcombe(0.8, *sizes))
