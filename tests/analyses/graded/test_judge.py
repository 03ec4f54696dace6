import numpy as np
import pytest
from findings import found, shown, times

from modelacc_gui.analyses.graded.judge import JUDGE


def with_judge(random, lenient, harsh):
    """People checked 200 of 600 items, and pass half."""
    people = random.random(600) < 0.5
    slips = random.random(600) < np.where(people, harsh, lenient)
    checked = [int(value) if row < 200 else None for row, value in enumerate(people)]
    return {"passed": (people != slips).astype(int), "human_grade": checked}


def test_a_judge_that_errs_both_ways_is_seldom_called_biased():
    assert times(lambda random: found("biased-judge", with_judge(random, 0.1, 0.1)), 60) <= 5


def test_a_lenient_judge_is_mostly_found():
    assert times(lambda random: found("biased-judge", with_judge(random, 0.2, 0.02)), 20) >= 16


@pytest.mark.parametrize(
    ("rates", "options", "said"),
    [
        ((0.3, 0), {}, "The judge is too lenient"),
        ((0, 0.3), {}, "The judge is too harsh"),
        ((0.3, 0), {"reverse": ["passed"]}, "The judge is too harsh"),
        ((0, 0), {}, "The judge is not shown to lean"),
    ],
)
def test_the_page_says_which_way_the_judge_leans(rates, options, said):
    columns = with_judge(np.random.default_rng(0), *rates)
    assert shown(JUDGE, columns, **options).answer.startswith(said)


def test_peoples_grades_are_never_a_weak_segment():
    columns = with_judge(np.random.default_rng(0), 0.05, 0.05)
    long = {name: [*values, *values] for name, values in columns.items()}
    long |= {"model": ["a"] * 600 + ["b"] * 600, "item_id": [*range(600)] * 2}
    assert found("weak-segment", long, find_weak=True) == []
