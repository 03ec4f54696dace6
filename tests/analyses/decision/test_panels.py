"""Gains, lift and net benefit, against sums over the rows."""

import numpy as np
import polars as pl
import pytest
from panel_support import arrays, binary, controls_of, cut_at, drawn, labelled, loans, shown, spans
from pytest import approx
from scipy import stats
from table_support import mentions, same

from modelacc_gui.analyses.decision.panels import BENEFIT, GAINS
from modelacc_gui.errors import Unavailable
from modelacc_gui.views.marks import Rule, Strokes

TRUTH, FAIR = arrays(loans(), "y", "fair")
FLAGGED = (FAIR >= 0.5).mean()
FOUND = (FAIR[TRUTH == 1] >= 0.5).mean()


def benefit_at(threshold):
    flagged = TRUTH[threshold <= FAIR]
    return (flagged.sum() - (1 - flagged).sum() * threshold / (1 - threshold)) / 240


def test_the_answer_gives_the_lift_at_the_threshold():
    assert mentions(
        shown(GAINS, binary()).answer, f"{FLAGGED:.1%}", f"{FOUND:.1%}", f" {FOUND / FLAGGED:.1f}"
    )


def test_flagging_nobody_has_no_lift():
    assert "lift" not in shown(GAINS, binary(cuts=cut_at(2.0))).answer


@pytest.mark.parametrize(("lift", "height"), [(False, FOUND), (True, FOUND / FLAGGED)])
def test_the_operating_point_lies_on_the_curve(lift, height):
    plot = shown(GAINS, binary(show_lift=lift)).plots[0]
    line = labelled(plot, "fair")
    assert same([plot.live[-1].x, plot.live[-1].y], [[FLAGGED], [height]])
    assert np.interp(FLAGGED, line.x, line.y) == approx(height, rel=0.01)


def test_lift_is_set_against_one():
    plot = shown(GAINS, binary(show_lift=True)).plots[0]
    assert [(rule.at, rule.vertical) for rule in drawn(plot, Rule)] == [(1, False)]
    assert spans(plot.y, 0, 1 / TRUTH.mean())
    assert not drawn(plot, Strokes)


def test_ks_is_marked_where_the_classes_are_furthest_apart():
    test = stats.ks_2samp(FAIR[TRUTH == 1], FAIR[TRUTH == 0], method="asymp")
    flagged = test.statistic_location < FAIR
    mark = labelled(shown(GAINS, binary()).plots[0], "KS")
    assert same(
        [mark.x0[0], mark.y0[0], mark.y1[0]],
        [flagged.mean(), flagged[TRUTH == 0].mean(), flagged[TRUTH == 1].mean()],
    )
    assert mentions(mark.label, test.statistic)


def test_the_choice_is_between_gains_or_lift():
    assert controls_of(GAINS, binary())["Show"].options == (
        (False, "Cumulative gains"),
        (True, "Lift"),
    )


def test_net_benefit_weighs_false_alarms_by_the_odds():
    plot = shown(BENEFIT, binary()).plots[0]
    own, everybody = labelled(plot, "fair"), labelled(plot, "Flag all")
    x = own.x[:390]
    assert same(own.y[:390], list(map(benefit_at, x)))
    assert same(everybody.y[:390], TRUTH.mean() - (1 - TRUTH.mean()) * x / (1 - x))
    assert (labelled(plot, "Flag none").at, labelled(plot, "Flag none").vertical) == (0, False)
    assert spans(plot.y, -0.2 * TRUTH.mean(), TRUTH.mean())


@pytest.mark.parametrize("threshold", [0.0, 0.3])
def test_the_benefit_is_told_for_a_thousand_rows(threshold):
    assert (
        f" {1000 * benefit_at(threshold):.3g} "
        in shown(BENEFIT, binary(cuts=cut_at(threshold))).answer
    )


@pytest.mark.parametrize("threshold", [-0.1, 1.0, 1.5])
def test_a_threshold_that_is_no_probability_has_no_benefit(threshold):
    assert shown(BENEFIT, binary(cuts=cut_at(threshold))).answer == ""


def test_net_benefit_needs_probabilities():
    with pytest.raises(Unavailable, match="fair"):
        shown(BENEFIT, binary(loans().with_columns(pl.col("fair") * 9)))
