from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from modelacc_gui.metrics.grades.repeats import pass_all, pass_at


@pytest.mark.parametrize("k", [1, 2, 4, 6])
@pytest.mark.parametrize(("chance", "rule"), [(pass_at, any), (pass_all, all)])
def test_a_chance_is_the_share_of_all_choices_of_k_tries(chance, rule, k):
    tries = [[n < passes for n in range(6)] for passes in range(7)]
    expected = [np.mean([rule(some) for some in combinations(own, k)]) for own in tries]
    assert chance(np.arange(7.0), np.full(7, 6.0), k) == approx(expected)


@pytest.mark.parametrize("chance", [pass_at, pass_all])
def test_an_item_with_too_few_tries_has_no_chance(chance):
    found = chance(np.array([2.0, 3.0]), np.array([2.0, 3.0]), 3)
    assert found == approx([np.nan, 1], nan_ok=True)
