import numpy as np
import pytest
from reviews import reviewing

from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import rows_in
from modelacc_gui.review.questions.grouping import grouping
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Scope

SHUFFLED = np.random.default_rng(0).permutation(np.arange(1.0, 21))


def grouped(values, bins=4, counts=None):
    size = len(values)
    columns = {
        "x": values,
        "y": np.arange(size) % 2,
        "score": np.linspace(0, 1, size),
        "n": counts or [1] * size,
    }
    data = reviewing(columns, truth="y", score="score", count="n", id="", group="").data
    return Asker()(grouping(Scope(data), "x", bins)), data


def edges(found):
    return [each.low for each in found.conditions[1 : found.ordered]]


def test_numbers_are_cut_at_their_quantiles():
    assert edges(grouped(SHUFFLED)[0]) == [5, 10, 15]


def test_counts_move_the_quantiles_as_repeated_rows_would():
    counts = [21 if value == 18 else 1 for value in SHUFFLED]
    assert edges(grouped(SHUFFLED, counts=counts)[0]) == [10, 18]


@pytest.mark.parametrize(
    ("values", "expected"),
    [(SHUFFLED * 1.23456, [6.17, 12.3, 18.5]), (SHUFFLED / 10 + 1000.01, [1000.5, 1001, 1001.5])],
)
def test_edges_are_rounded_as_far_as_they_stay_distinct(values, expected):
    assert edges(grouped(values)[0]) == expected


def test_a_value_that_most_rows_have_is_set_apart():
    assert edges(grouped([0.0] * 100 + SHUFFLED.tolist())[0]) == [1]


def test_the_lowest_value_is_no_edge():
    assert edges(grouped([0.0] * 20 + SHUFFLED.tolist())[0]) == [10]


def test_dates_are_cut_at_whole_days():
    found, _ = grouped([f"2025-03-{day:02.0f}" for day in SHUFFLED])
    assert edges(found) == [20152, 20157, 20162]


@pytest.mark.parametrize(
    "values",
    [
        [*SHUFFLED.tolist(), None],
        ["b", "a", None, "b"],
        [f"v{n}" for n in range(205)] + ["v204"] * 3,
    ],
)
def test_each_row_is_in_the_group_whose_condition_it_meets(values):
    found, data = grouped(values)
    for code in set(found.codes):
        meets = Asker()(rows_in(Scope(data, (found.conditions[code],))))
        assert meets.tolist() == (found.codes == code).tolist()


def test_past_two_hundred_levels_the_smallest_are_pooled():
    found, _ = grouped([f"v{n}" for n in range(205)] + ["v204"] * 3)
    assert (len(found.conditions), found.conditions[0]) == (201, Condition("x", ("v204",)))
    assert found.conditions[-1].negated


def test_levels_are_all_kept_up_to_that_limit():
    found, _ = grouped([f"v{n}" for n in range(199)])
    assert (found.conditions[-1], found.ordered) == (Condition("x", ("",)), 0)


def test_without_bins_every_value_is_a_level():
    assert len(grouped(np.arange(250.0), bins=0)[0].conditions) == 251
