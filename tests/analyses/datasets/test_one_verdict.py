"""Both docks of Datasets give the same verdict."""

import numpy as np
import polars as pl
import pytest
from support import review_of

from modelacc_gui.analyses.datasets.panels import RANK_TESTS, RANKS
from modelacc_gui.metrics.compare.friedman import rank_models
from modelacc_gui.review.questions.asking import Asker


@pytest.mark.parametrize(
    ("lead", "verdict"), [(0.0, "The ranks could differ by chance"), (0.2, "'b' surely beats all")]
)
def test_the_docks_agree(write, lead, verdict):
    scores = np.random.default_rng(3).uniform(0.6, 0.7, (3, 12)) + np.array([[0], [lead], [0]])
    columns = {
        "dataset": np.tile([f"d{n}" for n in range(12)], 3),
        "model": np.repeat(list("abc"), 12),
    }
    review = review_of(write(pl.DataFrame(columns | {"accuracy": scores.ravel()})))
    assert RANKS.show(Asker(), review).detail.startswith(verdict)
    assert RANK_TESTS.show(Asker(), review).answer.startswith(verdict)


def test_a_bar_joins_only_models_of_which_no_pair_differs():
    scores = np.random.default_rng(3).uniform(0.6, 0.7, (12, 4)) + np.array([0, 0.2, 0, 0.2])
    assert rank_models(scores, True).level_runs() == [(0, 1), (2, 3)]
