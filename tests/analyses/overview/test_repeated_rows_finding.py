"""Rows that come more than once."""

import numpy as np
import pytest
from findings import classifier, found


@pytest.mark.parametrize(("repeats", "count"), [(0, 0), (100, 1)])
def test_repeats_are_counted(repeats, count):
    columns = {
        name: np.append(own, own[:repeats])
        for name, own in classifier(np.random.default_rng(3), 400).items()
    }
    findings = found("repeated-rows", columns)
    assert [each.evidence[:5] for each in findings] == ["20.0%"] * count
