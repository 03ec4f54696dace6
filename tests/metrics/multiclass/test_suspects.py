import numpy as np
import pytest
from pytest import approx

from modelacc_gui.metrics.multiclass.suspects import find_suspects

GIVEN = np.array([0, 1, 0, 2, 1, 2, 0])
SHARES = np.array(
    [
        [0.9, 0.095, 0.005],
        [0.15, 0.8, 0.05],
        [0.3, 0.68, 0.02],
        [0.894, 0.1, 0.006],
        [0.45, 0.4, 0.15],
        [0.002, 0.098, 0.9],
        [0.6, 0.38, 0.02],
    ]
)
"""The mean probability of a row's own class is 0.6 for class 0, 0.6 for 1, and 0.453 for 2."""


def test_suspects_are_ordered_by_the_other_classs_lead():
    found = find_suspects(GIVEN, list(SHARES.T), None)
    assert (found.rows.tolist(), found.suggested.tolist()) == ([3, 2], [0, 1])


def test_weights_move_the_bar_of_a_class():
    found = find_suspects(GIVEN, list(SHARES.T), np.array([1.0, 9, 9, 1, 2, 1, 1]))
    assert found.rows.tolist() == [3, 4]


def test_labels_all_but_ruled_out_are_counted_against_what_chance_gives():
    found = find_suspects(GIVEN, list(SHARES.T), None)
    assert (found.ruled_out, found.expected) == approx((1, 0.013))


@pytest.mark.parametrize(("second", "rows"), [([0.25, 0.75], [1]), ([0.75, 0.75], [])])
def test_another_class_must_reach_its_bar_but_pass_the_label(second, rows):
    shares = np.array([[0.25, 0.75], second])
    assert find_suspects(np.array([1, 0]), list(shares.T), None).rows.tolist() == rows


@pytest.mark.parametrize("weights", [None, np.array([3.0, 1, 1, 2, 9, 1, 5])])
def test_suspects_do_not_depend_on_how_the_rows_are_cut_up(monkeypatch, weights):
    whole = find_suspects(GIVEN, list(SHARES.T), weights)
    monkeypatch.setattr("modelacc_gui.metrics.arrays._CHUNK", 3)
    cut = find_suspects(GIVEN, list(SHARES.T), weights)
    assert cut.rows.tolist() == whole.rows.tolist() != []
    assert cut.suggested.tolist() == whole.suggested.tolist()
    assert (cut.ruled_out, cut.expected) == approx((whole.ruled_out, whole.expected))
