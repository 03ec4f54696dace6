"""Models that are suspiciously perfect."""

import numpy as np
import pytest
from findings import checkup, classifier, drawn, found


def perfect(rows):
    truth = drawn(np.random.default_rng(3), np.full(rows, 0.4))
    return {"y_true": truth, "score": 0.8 * truth + np.linspace(0.01, 0.15, rows)}


@pytest.mark.parametrize(("rows", "count"), [(99, 0), (100, 1)])
def test_perfection_is_suspect_on_a_hundred_rows(rows, count):
    assert len(found("too-good", perfect(rows))) == count


def test_perfection_on_a_few_rows_does_not_pass():
    assert "Too few rows to check: leakage" in checkup(perfect(60)).quiet_line


def test_an_ordinary_model_passes():
    assert "leakage" in checkup(classifier(np.random.default_rng(3))).passed
