"""Groups that a model treats differently."""

import numpy as np
import pytest
from findings import checkup, drawn, found, times
from scipy.special import expit


def grouped(random, offset, rows=1500):
    group = random.choice(["a", "b"], rows, p=[0.65, 0.35])
    score = expit(random.normal(-0.5 + offset * (group == "b"), 1.5))
    return {"sex": group, "y_true": drawn(random, score), "score": score}


def test_like_groups_are_seldom_flagged():
    assert times(lambda random: found("disparity", grouped(random, 0), fairness="sex"), 20) <= 1


@pytest.mark.parametrize("offset", [-1, 1])
def test_the_ratio_is_on_the_side_of_the_gap(offset):
    (finding,) = found("disparity", grouped(np.random.default_rng(3), offset), fairness="sex")
    ratio = float(finding.evidence.split(" times")[0].split()[-1])
    assert (ratio > 1) == (offset > 0)


def test_a_few_rows_do_not_pass():
    assert (
        "disparity"
        in checkup(grouped(np.random.default_rng(3), 0, rows=40), fairness="sex").undecided
    )
