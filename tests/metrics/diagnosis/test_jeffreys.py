"""Jeffreys' test, against statsmodels' interval and by simulation."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from statsmodels.stats.proportion import proportion_confint

from modelacc_gui.metrics.diagnosis.jeffreys import jeffreys_p, jeffreys_test
from modelacc_gui.metrics.sample import Sample


@pytest.mark.parametrize(("positives", "rows"), [(1, 9), (12, 400), (310, 320)])
def test_p_is_the_tail_that_jeffreys_interval_leaves(positives, rows):
    ends = proportion_confint(positives, rows, alpha=0.1, method="jeffreys")
    assert [jeffreys_p(positives, rows, end) for end in ends] == approx([0.05, 0.95])


def test_counts_give_what_the_expanded_rows_give():
    is_positive = np.array([True, False, False, True])
    chances = np.array([0.4, 0.1, 0.2, 0.05])
    counts = np.array([3, 20, 7, 2])
    counted = jeffreys_test(is_positive, chances, Sample(4, counts=counts.astype(float)))
    expanded = jeffreys_test(is_positive.repeat(counts), chances.repeat(counts), Sample(32))
    assert counted.value == approx(expanded.value)


def test_importance_weights_are_no_sample_size():
    is_positive = np.arange(50) < 14
    found = [
        jeffreys_test(is_positive, np.full(50, 0.2), Sample(50, importance=np.full(50, scale)))
        for scale in (0.01, 100.0)
    ]
    assert found[0].value == approx(found[1].value)
    assert found[0].value >= jeffreys_p(14, 50, 0.2)


def test_groups_that_default_together_seldom_fail_a_sound_model():
    random = np.random.default_rng(0)
    groups = np.arange(1200) % 40
    grouped = []
    alone = []
    for _ in range(300):
        is_positive = random.random(1200) < expit(random.normal(size=40))[groups]
        chances = np.full(1200, 0.5)
        grouped.append(jeffreys_test(is_positive, chances, Sample(1200, groups=groups)).value)
        alone.append(jeffreys_test(is_positive, chances, Sample(1200)).value)
    assert 0.02 < np.mean(np.less(grouped, 0.05)) < 0.08 < np.mean(np.less(alone, 0.05))


def test_one_group_has_no_test():
    one = Sample(4, groups=np.zeros(4, int))
    assert jeffreys_test(np.arange(4) < 3, np.full(4, 0.1), one).value is None
