import numpy as np
from pytest import approx
from scored_rows import SCORES, TRUTH, WEIGHTS

from modelacc_gui.metrics.binary.curves import Curve
from modelacc_gui.metrics.binary.gains import (
    gains_curve,
    lift_curve,
    net_benefit,
    net_benefit_of_flagging_all,
)
from modelacc_gui.metrics.binary.ranked_scores import rank_scores

RANKING = rank_scores(TRUTH, SCORES, WEIGHTS)
THRESHOLDS = np.array([0.15, 0.4, 0.8])
FLAGGED = THRESHOLDS[:, None] <= SCORES
SHARES = WEIGHTS / WEIGHTS.sum()


def test_gains_are_the_positives_found_by_flagging_a_share():
    found = gains_curve(RANKING).limit(FLAGGED @ SHARES, "right")
    assert found == approx((FLAGGED & TRUTH) @ SHARES / (TRUTH @ SHARES))


def test_lift_is_the_gain_over_the_share_flagged():
    lift = lift_curve(Curve(np.array([0, 0.2, 1]), np.array([0, 0.6, 1])))
    assert lift.x == approx(np.arange(1, 1001) / 1000)
    assert lift.y[[0, 199, 599, 999]] == approx([3, 3, 0.8 / 0.6, 1])


def test_net_benefit_weighs_false_alarms_by_the_thresholds_odds():
    expected = (FLAGGED & TRUTH) @ SHARES - (FLAGGED & ~TRUTH) @ SHARES * [3 / 17, 2 / 3, 4]
    assert net_benefit(RANKING, THRESHOLDS) == approx(expected)


def test_flagging_all_breaks_even_at_the_prevalence():
    assert net_benefit_of_flagging_all(0.4, THRESHOLDS) == approx([5 / 17, 0, -2])
