"""The recorded values are scikit-survival's on the same seeded cohorts."""

import numpy as np
import pytest
from cohorts import HORIZON, cohort
from pytest import approx

from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.survival.concordance import _sorted_keys, count_pairs
from modelacc_gui.metrics.survival.follow_up import COMPETING, EVENT, FollowUp


def both(follow_up, scores):
    pairs = count_pairs(follow_up, scores)
    return np.array([pairs.harrell(), pairs.uno(Censoring(follow_up, HORIZON))])


@pytest.mark.parametrize(
    ("is_tied", "expected"),
    [
        (False, [0.7173655276490245, 0.7115205426694067]),
        (True, [0.7209902148479047, 0.7095352821084748]),
    ],
)
def test_harrells_and_unos_c(is_tied, expected):
    rows = cohort(is_tied=is_tied)
    assert both(rows.follow_up(), rows.risk) == approx(expected, rel=1e-10)


def pair_by_pair(rows, weights):
    follow_up = rows.follow_up(weights)
    own, other = rows.durations[:, None], rows.durations[None, :]
    is_event = rows.endings == EVENT
    outlasts = (other > own) | ((other == own) & ~is_event)
    competed = ~outlasts & (rows.endings == COMPETING)
    credit = (np.sign(rows.noisy[:, None] - rows.noisy) + 1) / 2
    pairs = np.outer(weights * is_event, weights)
    inverse = 1 / follow_up.uncensored[follow_up.steps]
    for_uno = (
        inverse[:, None] * (outlasts * inverse[:, None] + competed * inverse) * (own <= HORIZON)
    )
    return [np.average(credit, weights=pairs * each) for each in (outlasts | competed, for_uno)]


@pytest.mark.parametrize("size", [17, 64, 65, 200])
@pytest.mark.parametrize("is_tied", [False, True])
@pytest.mark.parametrize("competing", [0, 0.06])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_it_equals_a_count_of_every_pair(size, is_tied, competing, is_weighted):
    rows = cohort(size, seed=size, competing=competing, is_tied=is_tied)
    weights = np.random.default_rng(1).uniform(0.1, 4, size) if is_weighted else np.ones(size)
    found = both(rows.follow_up(weights if is_weighted else None), rows.noisy)
    assert found == approx(pair_by_pair(rows, weights))


@pytest.mark.parametrize(
    ("size", "tolerance"), [(250, 1e-4), (4000, 0.03)], ids=["exact", "in blocks"]
)
@pytest.mark.parametrize("competing", [0, 0.06])
def test_influences_foretell_how_it_moves_with_the_weights(size, tolerance, competing):
    rows = cohort(size, competing=competing)
    own = np.random.default_rng(1).uniform(0.5, 2, size)
    follow_up = rows.follow_up(own)
    pairs = count_pairs(follow_up, rows.noisy)
    influences = [
        pairs.influence_on_harrell(),
        pairs.influence_on_uno(Censoring(follow_up, HORIZON)),
    ]
    for place, influence in enumerate(influences):
        nudge = 1e-5 * (np.sign(influence) + np.random.default_rng(2).normal(size=size))
        up, down = (both(rows.follow_up(own + each), rows.noisy)[place] for each in (nudge, -nudge))
        assert influence @ nudge == approx((up - down) / 2, rel=tolerance)


def test_keys_too_large_to_pack_give_the_same_order():
    keys = np.random.default_rng(0).integers(0, 9, 50)
    for scaled in (keys, keys << 58):
        ordered, order = _sorted_keys(scaled)
        assert order.tolist() == np.argsort(keys, kind="stable").tolist()
        assert ordered.tolist() == sorted(scaled)


def test_with_no_event_there_is_no_pair():
    follow_up = FollowUp.of(np.array([3.0, 9, 1]), np.zeros(3, int))
    assert np.isnan(both(follow_up, np.array([0.2, 0.1, 0.7]))).all()
