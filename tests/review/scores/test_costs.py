import math

import numpy as np
import pytest
from pytest import approx
from reviews import CASES, reviewing
from scipy import stats

from modelacc_gui import InputError
from modelacc_gui.metrics.binary.money import COST
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.costs import cheapest, money_total, stakes_by_outcome

AMOUNTS = {"cost_fn_column": "amount", "cost_fp_column": "fee", "cost_fn": 2, "cost_fp": 3}
COLUMNS = CASES | {"fee": [9.0, 1, 4, 9, 2, 9, 5, 6], "n": [1, 2, 3, 1, 1, 2, 1, 1]}
ROW_COSTS = np.array([0, 0, 12, 160, 0, 0, 0, 0])
"""At 0.5: one false alarm with a fee of 4, and one miss with an amount of 80."""


def costed(columns=COLUMNS, **options):
    review = reviewing(columns, **{"score": "score_a", "count": "", **options})
    return Asker(), review.one_class("score_a"), review.stakes


def test_each_outcome_sums_the_amounts_of_its_own_column():
    assert stakes_by_outcome(*costed(**AMOUNTS), 0.5) == approx([3 * 14, 3 * 4, 2 * 80, 2 * 62.34])


def test_a_side_without_a_column_counts_its_rows():
    assert stakes_by_outcome(*costed(cost_fn_column="amount"), 0.5) == approx([4, 1, 80, 62.34])


def test_amounts_follow_a_filter():
    assert stakes_by_outcome(*costed(**AMOUNTS, where="region=south"), 0.5) == approx(
        [18, 12, 0, 124.68]
    )


def test_counts_multiply_the_amounts():
    assert money_total(*costed(**AMOUNTS, count="n"), 0.5, COST).value == ROW_COSTS @ COLUMNS["n"]


@pytest.mark.parametrize(
    ("options", "costs"),
    [
        ({"cost_fn": 2, "cost_fp": 3}, [0, 0, 3, 2, 0, 0, 0, 0]),
        (AMOUNTS, ROW_COSTS),
        (AMOUNTS | {"count": "n"}, np.repeat(ROW_COSTS, COLUMNS["n"])),
    ],
)
def test_a_total_has_the_t_interval_of_its_rows(options, costs):
    expected = stats.ttest_1samp(np.multiply(costs, len(costs)), 0).confidence_interval()
    assert money_total(*costed(**options), 0.5, COST).interval == approx(tuple(expected))


def test_a_total_comes_before_an_interval_that_needs_the_rows():
    ask, judged, stakes = costed(**AMOUNTS, group="region")
    total = money_total(ask.values_only(), judged, stakes, 0.5, COST)
    assert (total.value, total.interval) == (172, None)


@pytest.mark.parametrize(
    ("bad", "cause"), [(-0.5, "negative"), (math.inf, "infinite"), (None, "missing")]
)
def test_a_bad_amount_is_refused_with_its_row(bad, cause):
    amounts = [*CASES["amount"][:3], bad, *CASES["amount"][4:]]
    with pytest.raises(InputError, match=f"row 4.*{cause}"):
        stakes_by_outcome(*costed(COLUMNS | {"amount": amounts}, **AMOUNTS), 0.5)


def test_an_amount_that_no_cost_needs_may_be_missing():
    amounts = [40.0, None, None, 80, None, 0, None, None]
    assert stakes_by_outcome(*costed(COLUMNS | {"amount": amounts}, **AMOUNTS), 0.5)[3] == 80


def test_amounts_that_are_all_zero_are_refused():
    with pytest.raises(InputError, match="Every amount is 0"):
        stakes_by_outcome(*costed(COLUMNS | {"amount": [0] * 8, "fee": [0] * 8}, **AMOUNTS), 0.5)


def test_the_cheapest_threshold_weighs_each_row():
    assert cheapest(*costed(**AMOUNTS)).threshold == 0.35


def test_flagging_nobody_lies_above_rows_that_have_no_amount():
    amounts = [0.0, 1, 1, 0.1, 1, 0, 1, 1]
    found = cheapest(*costed(COLUMNS | {"amount": amounts}, **AMOUNTS))
    assert found.threshold == math.nextafter(0.91, 1)


def test_grouped_rows_get_no_interval_that_takes_them_as_independent():
    ask, judged, stakes = costed(cost_fn=2, cost_fp=3, group="region")
    assert money_total(ask.values_only(), judged, stakes, 0.5, COST).interval is None
