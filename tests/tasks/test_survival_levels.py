"""Seeded simulations: the intervals of an outcome that takes time hold the true figures.

COHORTS=400 with pytest's -s gives the shares in docs/clinical.md.
"""

import os
from collections import defaultdict

import numpy as np
import pytest
from cohorts import cohort, reviewed

from modelacc_gui.analyses.compare.comparison import paired_test
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.tasks.scoring import model_scores, rules_of
from modelacc_gui.tasks.survival_figures import observed_risk

COHORTS = int(os.environ.get("COHORTS", "60"))
ROWS = 500
FIGURES = (
    *("roc_auc", "harrell_c", "uno_c", "brier", "observed_expected", "calibration_slope"),
    *("calibration_intercept", "recall", "specificity", "precision", "npv", "lr_positive"),
)
COMPARED = ("roc_auc", "harrell_c", "uno_c")


def figures_of(rows):
    review = reviewed(rows.columns(noisy=rows.noisy), score=["risk", "noisy"], threshold=0.35)
    ask = Asker()
    scores = model_scores(ask, review, "risk")
    found = {key: scores[key] for key in FIGURES}
    found["observed_risk"] = ask(observed_risk(review.scope))
    rules = rules_of(ask, review)
    for key in COMPARED:
        found[f"gap in {key}"] = paired_test(ask, rules, *rules, key, Resampling()).difference
    return found


@pytest.mark.parametrize(
    "kind", [{}, {"competing": 0.06, "censoring": 0.2, "is_tied": True}], ids=["plain", "harsh"]
)
def test_intervals_hold_their_level(kind):
    truths = figures_of(cohort(ROWS * COHORTS, seed=COHORTS, **kind))
    covered = defaultdict(list)
    for seed in range(COHORTS):
        for key, figure in figures_of(cohort(ROWS, seed, **kind)).items():
            low, high = figure.interval
            covered[key].append(low <= truths[key].value <= high)
    shares = {key: float(np.mean(each)) for key, each in covered.items()}
    print(shares)
    assert min(shares.values()) > 0.95 - 3.5 * np.sqrt(0.95 * 0.05 / COHORTS)
    assert 0.925 < np.mean(list(shares.values())) < 0.975
