"""Classes with too few rows."""

import numpy as np
import pytest
from findings import found
from scipy.special import expit


@pytest.mark.parametrize(("positives", "count"), [(29, 1), (30, 0)])
def test_a_class_needs_thirty_rows(positives, count):
    truth = np.random.default_rng(3).permutation(np.arange(200) < positives)
    columns = {
        "y_true": np.where(truth, "fraud", "ok"),
        "score": expit(np.random.default_rng(3).normal(2.0 * truth)),
    }
    findings = found("too-few", columns, positive="fraud")
    assert ["29 rows of fraud" in each.evidence for each in findings] == [True] * count


def test_a_class_that_is_only_predicted_is_named_after_the_rare_ones():
    truth = ["cat"] * 40 + ["dog"] * 40 + ["owl"] * 5
    (finding,) = found("too-few", {"y_true": truth, "y_pred": [*truth[:-1], "ant"]})
    assert finding.evidence.startswith("With only 5 rows of owl and 0 rows of ant")
