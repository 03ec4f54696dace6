"""Recent periods whose labels are still arriving."""

import numpy as np
import pytest
from findings import classifier, dates_in, found


@pytest.mark.parametrize(("labelled", "count"), [(40, 1), (95, 0)])
def test_only_a_month_that_lacks_many_labels_is_named(labelled, count):
    columns = classifier(np.random.default_rng(3), 300) | {
        "date": dates_in(np.random.default_rng(3), np.repeat([0, 1, 2], 100))
    }
    columns["y_true"] = [*columns["y_true"][: 200 + labelled].tolist(), *[None] * (100 - labelled)]
    findings = found("late-labels", columns, period="month")
    assert ["2023-03 (40%)" in each.evidence for each in findings] == [True] * count
