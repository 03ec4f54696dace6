import numpy as np
import pytest
from findings import shown

from modelacc_gui.analyses.graded.cost import COST

ITEM = np.arange(300)
GRADES = {
    "top_correct": (ITEM % 10 < 8).astype(int) | (ITEM == 9),
    "near_correct": (ITEM % 10 > 1).astype(int),
    "poor_correct": (ITEM % 10 < 4).astype(int),
}


def priced(what, top, near, poor):
    prices = {"top": top, "near": near, "poor": poor}
    return GRADES | {f"{name}_{what}": np.full(300, price) for name, price in prices.items()}


@pytest.mark.parametrize(
    ("prices", "answer"),
    [
        ((8.0, 2.0, 1.0), "'near' is the cheapest model that is not shown to be worse than 'top'."),
        (
            (2.0, 8.0, 1.0),
            "'top' is the best, and every model that takes less is shown to be worse.",
        ),
        ((1.0, 8.0, 2.0), "'top' is both the best and the cheapest."),
    ],
)
def test_the_cheapest_is_sought_only_among_those_not_shown_worse(prices, answer):
    assert shown(COST, priced("cost", *prices)).answer == answer


def test_the_saving_stands_beside_what_it_could_lose():
    detail = shown(COST, priced("latency", 8.0, 2.0, 1.0)).detail
    assert detail.startswith(
        "It takes 25% as long. Its mean grade could still be worse by up to 0.0"
    )
