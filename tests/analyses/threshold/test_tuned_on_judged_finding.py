"""Thresholds that were chosen on the judged rows."""

import numpy as np
import pytest
from findings import classifier, found


@pytest.mark.parametrize(("assured", "count"), [(False, 1), (True, 0)])
def test_an_assured_goal_needs_no_caution(assured, count):
    options = {"goal": "recall>=0.8", "assured": assured}
    assert len(found("tuned-on-judged", classifier(np.random.default_rng(3)), **options)) == count
