"""The recorded values are scikit-survival's on the same seeded cohorts.

With tied times it was given each censoring a moment later, since the event comes first.
"""

import numpy as np
import pytest
from cohorts import HORIZON, cohort
from pytest import approx
from sklearn.metrics import roc_auc_score

from modelacc_gui.metrics.survival.auc_over_time import auc_over_time, auc_with_influence
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.survival.follow_up import EVENT, FollowUp, dense_ranks

with_and_without_ties = pytest.mark.parametrize("is_tied", [False, True])


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ({}, 0.35161507906241796),
        ({"is_tied": True}, 0.3356675103227975),
        ({"competing": 0.05}, 0.32906931856867966),
        ({"competing": 0.05, "is_tied": True}, 0.3162716991610684),
    ],
)
def test_the_risk_is_kaplan_meiers_or_aalen_johansens(kind, expected):
    assert cohort(**kind).follow_up().risk_by(np.array([HORIZON])) == approx([expected], rel=1e-10)


@pytest.mark.parametrize(
    ("is_tied", "expected"), [(False, 0.19953733627534703), (True, 0.19731777623701088)]
)
def test_the_weights_give_the_brier_score(is_tied, expected):
    rows = cohort(is_tied=is_tied)
    censoring = Censoring(rows.follow_up(), HORIZON)
    brier = np.average((rows.risk - censoring.has_event) ** 2, weights=censoring.weights)
    assert brier == approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    ("is_tied", "expected"),
    [
        (False, [0.748521026878632, 0.7285020281910057, 0.718329257890465]),
        (True, [0.745031909671085, 0.7127278000687206, 0.7011392546453818]),
    ],
)
def test_auc_over_time(is_tied, expected):
    rows = cohort(is_tied=is_tied)
    found = auc_over_time(rows.follow_up(), dense_ranks(rows.risk)[1], np.array([2, HORIZON, 8]))
    assert found == approx(expected, rel=1e-10)


@with_and_without_ties
def test_auc_over_time_counts_competing_rows_as_event_free(is_tied):
    rows = cohort(competing=0.08, is_tied=is_tied)
    own = np.random.default_rng(1).uniform(0.2, 3, len(rows.risk))
    follow_up = rows.follow_up(own)
    times = np.array([2.0, 7.0])
    expected = []
    for time in times:
        censoring = Censoring(follow_up, time, importance=own)
        expected += [
            roc_auc_score(censoring.has_event, rows.risk, sample_weight=censoring.row_weights)
        ]
    assert auc_over_time(follow_up, dense_ranks(rows.risk)[1], times) == approx(expected)


def test_auc_has_no_value_before_any_event_or_after_all_follow_up():
    rows = cohort()
    found = auc_over_time(rows.follow_up(), dense_ranks(rows.risk)[1], np.array([0, 3, 12.0]))
    assert np.isnan(found).tolist() == [True, False, True]


def test_at_a_tie_the_event_comes_first():
    follow_up = FollowUp.of(np.array([2.0, 9, 2, 1, 3, 9]), np.array([0, 0, 1, 0, 1, 1]))
    assert Censoring(follow_up, 3).weights == approx([0, 1.6, 1.2, 0, 1.6, 1.6])


def test_no_row_has_weight_once_the_last_is_censored():
    follow_up = FollowUp.of(np.array([1.0, 4, 2]), np.array([1, 0, 1]))
    assert not Censoring(follow_up, 4).weights.any()


def test_the_numbers_at_risk_include_those_who_end_just_then():
    follow_up = FollowUp.of(np.array([3.0, 1, 3, 7]), np.array([1, 0, 0, 1]))
    assert follow_up.at_risk_at(np.array([0, 3, 3.5, 8])).tolist() == [4, 3, 1, 0]


@pytest.mark.parametrize(
    ("durations", "expected"),
    [([9, 1, 4], 4), ([9, 1, 4, 2], 3), ([5, 5, 1, 5, 3, 5], 3)],
    ids=["odd", "even", "most end together"],
)
def test_the_usual_horizon_is_the_median_within_the_follow_up(durations, expected):
    endings = np.full(len(durations), EVENT)
    assert FollowUp.of(np.array(durations, float), endings).usual_horizon == expected


@with_and_without_ties
def test_a_carried_influence_foretells_a_weighted_total(is_tied):
    rows = cohort(competing=0.05, is_tied=is_tied)
    random = np.random.default_rng(2)
    own = random.uniform(0.5, 2, len(rows.risk))
    nudge = 1e-6 * random.normal(size=len(own))

    def total(weights):
        return (
            Censoring(rows.follow_up(weights), HORIZON, importance=weights).row_weights @ rows.noisy
        )

    foretold = Censoring(rows.follow_up(own), HORIZON).carried(rows.noisy) @ nudge
    assert foretold == approx((total(own + nudge) - total(own - nudge)) / 2, rel=1e-5)


def test_a_long_follow_up_is_carried_in_spans_with_little_loss(monkeypatch):
    rows = cohort(3000)
    centred = rows.noisy + 2 * (rows.durations > 3)
    exact = Censoring(rows.follow_up(), HORIZON).carried(centred)
    monkeypatch.setattr("modelacc_gui.metrics.survival.censoring._MOST_SPANS", 300)
    assert Censoring(rows.follow_up(), HORIZON).carried(centred) == approx(exact, abs=0.03)


@with_and_without_ties
def test_the_aucs_influence_foretells_how_it_moves(is_tied):
    rows = cohort(competing=0.05, is_tied=is_tied)
    random = np.random.default_rng(2)
    own = random.uniform(0.5, 2, len(rows.risk))
    nudge = 1e-6 * random.normal(size=len(own))

    def auc_with(weights):
        censoring = Censoring(rows.follow_up(weights), HORIZON, importance=weights)
        return roc_auc_score(censoring.has_event, rows.risk, sample_weight=censoring.row_weights)

    censoring = Censoring(rows.follow_up(own), HORIZON)
    auc, influence = auc_with_influence(censoring, dense_ranks(rows.risk)[1])
    moved = (auc_with(own + nudge) - auc_with(own - nudge)) / 2
    assert (auc, censoring.carried(influence) @ nudge / moved) == approx(
        (auc_with(own), 1), rel=1e-5
    )


@pytest.mark.parametrize("has_near_ties", [False, True])
def test_ranks_are_those_of_a_plain_sort(has_near_ties):
    values = [np.inf, -np.inf, 0.0, -0.0, -3.5, -1e-300, 7.0, 1e300, -2.0]
    if has_near_ties:
        values += [np.nextafter(7.0, 8), np.nextafter(-3.5, 0), 5e-324, -5e-324]
    values = np.random.default_rng(0).choice(values, 200)
    for found, expected in zip(
        dense_ranks(values), np.unique(values, return_inverse=True), strict=True
    ):
        assert found.tolist() == expected.tolist()
