import math

from pytest import approx

from modelacc_gui.metrics.binary.auc_interval import edge_of


def test_the_edge_is_found_from_below():
    assert edge_of(lambda x: x * x <= 2, 0.3, 5.0) == approx(math.sqrt(2), abs=1e-13)


def test_the_edge_is_found_from_above():
    assert edge_of(lambda x: x * x >= 2, 5.0, 0.3) == approx(math.sqrt(2), abs=1e-13)


def test_a_condition_that_fails_at_once_leaves_the_start():
    assert edge_of(lambda x: x <= 0.3, 0.3, 5.0) == 0.3
