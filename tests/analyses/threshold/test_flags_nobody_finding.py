"""A threshold above every score."""

import numpy as np
import pytest
from findings import classifier, found


@pytest.mark.parametrize(("threshold", "count"), [(0.5, 0), (0.99999, 1)])
def test_only_a_model_that_flags_nothing_is_named(threshold, count):
    assert (
        len(found("flags-nobody", classifier(np.random.default_rng(3)), threshold=threshold))
        == count
    )
