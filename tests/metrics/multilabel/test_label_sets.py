import numpy as np
import pytest
from pytest import approx
from scored_rows import SIZE, WEIGHTS
from sklearn import metrics as sk

from modelacc_gui.metrics.multilabel.label_sets import LabelSets

ACTUAL, SAID = np.random.default_rng(0).random((2, SIZE, 5)) < [0.3, 0.5, 0.1, 0.2, 0]
"""The last label is never true or predicted, and some rows have none."""


@pytest.fixture(scope="module")
def figures():
    return LabelSets.of(ACTUAL, SAID, beta=3).figures(WEIGHTS)


@pytest.mark.parametrize("average", ["micro", "macro", "samples"])
def test_averages_are_scikit_learns_where_they_are_defined(figures, average):
    given = {"average": average, "sample_weight": WEIGHTS, "zero_division": np.nan}
    expected = sk.precision_recall_fscore_support(ACTUAL, SAID, beta=3, **given)[:3]
    found = [figures[f"{average}_{key}"] for key in ("precision", "recall", "fbeta", "f1")]
    assert found == approx([*expected, sk.f1_score(ACTUAL, SAID, **given)])


@pytest.mark.parametrize(
    ("key", "oracle"), [("subset_accuracy", sk.accuracy_score), ("hamming_loss", sk.hamming_loss)]
)
def test_figures_of_whole_rows_are_scikit_learns(figures, key, oracle):
    assert figures[key] == approx(oracle(ACTUAL, SAID, sample_weight=WEIGHTS))


def test_tiny_weights_leave_every_label_in_the_averages(figures):
    assert LabelSets.of(ACTUAL, SAID, beta=3).figures(WEIGHTS / 1000) == approx(figures)
