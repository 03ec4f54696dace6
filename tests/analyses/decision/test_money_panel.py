"""What mistakes cost, against sums over the rows."""

import pytest
from panel_support import (
    arrays,
    binary,
    changes,
    controls_of,
    cut_at,
    labelled,
    labels_alone,
    loans,
    offered,
    rows_of,
    shown,
    spans,
)
from pytest import approx
from table_support import mentions, same

from modelacc_gui.analyses.decision.money_panel import MONEY, money_json, money_text
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.views.formatting import amount

TRUTH, FAIR, GOOD, AMOUNT = arrays(loans(), "y", "fair", "good", "amount")
POSITIVE = TRUTH == 1


def cost_at(threshold, scores=FAIR, miss=0.7, alarm=3.0):
    return (
        miss * AMOUNT[POSITIVE & (scores < threshold)].sum()
        + alarm * (~POSITIVE & (scores >= threshold)).sum()
    )


def priced(**settings):
    return binary(**{"cost_fn": 0.7, "cost_fn_column": "amount", "cost_fp": 3.0} | settings)


def test_each_model_is_set_against_flagging_nobody_or_everybody():
    grid = shown(MONEY, priced()).grids[0]
    for row, scores in zip(rows_of(grid), (FAIR, GOOD), strict=True):
        cost = cost_at(0.5, scores)
        caught = AMOUNT[POSITIVE & (scores >= 0.5)].sum() / AMOUNT[POSITIVE].sum()
        assert same(row[1:], [cost, cost_at(2) - cost, cost_at(0) - cost, caught])
    assert grid.columns[grid.essential - 1 :] == ("amount caught",)
    assert grid.rows[1][4].text == f"{caught:.1%}"
    assert list(map(changes, grid.actions)) == [{"model": "fair"}, {"model": "good"}]


def test_the_line_is_the_cost_at_each_threshold():
    line = labelled(shown(MONEY, priced()).plots[0], "fair")
    assert same(line.y, list(map(cost_at, line.x)))


def test_the_cheapest_threshold_is_marked():
    panel = shown(MONEY, priced())
    best = min(FAIR, key=cost_at)
    point = labelled(panel.plots[0], "Cheapest")
    assert same([point.x, point.y], [[best], [cost_at(best)]])
    assert mentions(
        panel.answer, amount(round(cost_at(0.5), 2)), amount(round(cost_at(best), 2)), f"{best:g}"
    )


def test_the_axis_leaves_headroom_over_having_no_model():
    assert spans(shown(MONEY, priced(cuts=cut_at(0.2))).plots[0].y, 0, 1.5 * cost_at(0))


def test_the_axis_grows_in_steps_to_hold_a_dear_threshold():
    assert spans(shown(MONEY, priced(cuts=cut_at(0.99))).plots[0].y, 0, 4.5 * cost_at(0))


def test_free_false_alarms_leave_the_axis_to_the_misses():
    assert spans(shown(MONEY, priced(cost_fp=0.0)).plots[0].y, 0, cost_at(2))


def test_another_share_of_positives_reweighs_the_classes():
    panel = shown(MONEY, priced(prevalence=0.1))
    up, down = 0.1 / TRUTH.mean(), 0.9 / (1 - TRUTH.mean())
    hits, alarms = up * (FAIR[POSITIVE] >= 0.5).sum(), down * (FAIR[~POSITIVE] >= 0.5).sum()
    assert panel.grids[0].rows[0][1].value == approx(cost_at(0.5, miss=0.7 * up, alarm=3 * down))
    assert mentions(panel.answer, "10.0%", hits / (hits + alarms))


def test_labels_have_a_cost_but_no_curve():
    panel = shown(MONEY, labels_alone())
    assert panel.plots == ()
    assert panel.grids[0].rows[0][1].value == ((FAIR >= 0.5) != TRUTH).sum()


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (Estimate(1.2345), "1.230"),
        (Estimate(None), "0"),
        (Estimate(1200, (900.4, 1500.6)), "1,200 (900 to 1,501)"),
    ],
)
def test_money_is_rounded_for_reading(figure, text):
    assert money_text(figure) == text


def test_the_json_has_money_only_once_costs_are_set():
    assert money_json(Asker(), binary(), "good") == {"money": None}
    assert money_json(Asker(), priced(), "good")["money"]["cost"] == approx(cost_at(0.5, GOOD))


def test_a_cost_can_be_multiplied_by_any_column_of_numbers():
    miss, by_miss, alarm, by_alarm, *_ = MONEY.controls(Asker(), priced())
    assert [each.value for each in (miss, by_miss, alarm, by_alarm)] == [0.7, "amount", 3, None]
    assert offered(by_alarm) == [None, "amount", "poor"]
    assert changes(by_alarm.change("amount")) == {"cost_fp_column": "amount"}


def test_plain_labels_offer_only_the_two_costs():
    assert list(controls_of(MONEY, labels_alone(loans().drop("amount", "poor")))) == [
        "A miss costs",
        "A false alarm",
    ]


def test_the_cheapest_becomes_every_models_goal():
    cuts = changes(controls_of(MONEY, priced())["Use the cheapest"].change(None))["cuts"]
    assert [(cut.model, cut.goal) for cut in cuts] == [("fair", "min-cost"), ("good", "min-cost")]


@pytest.mark.parametrize(("share", "typed"), [(0.25, 25), (None, None)])
def test_the_share_of_positives_is_typed_as_a_percentage(share, typed):
    control = controls_of(MONEY, priced(prevalence=share))["What if positives were (%)"]
    assert (control.value, control.is_rare) == (typed, share is None)
    assert changes(control.change(typed)) == {"prevalence": share}
    assert 0 < control.low < 0.01 < 99.9 < control.high < 100


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({}, ("miss costs 0.7 times", "amount", "alarm 3")),
        ({"cost_fn": 1.0}, ("miss costs the row's amount",)),
        ({"cost_fn": 2.0}, ("miss costs 2 times",)),
    ],
)
def test_the_costs_that_are_assumed_are_told(settings, parts):
    assert mentions(shown(MONEY, priced(**settings)).detail, *parts)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"cost_fn": 2.0},
        {"cost_fp": 2.0},
        {"cost_fn": 2.0, "cost_fp": 2.0},
        {"cost_fn": 0.5, "cost_fp": 0.5},
        {"cost_fn_column": "amount"},
        {"cost_fp_column": "amount"},
    ],
)
def test_real_costs_are_asked_for_until_any_is_given(settings):
    assert ("real costs" in shown(MONEY, labels_alone(**settings)).detail) == (not settings)
