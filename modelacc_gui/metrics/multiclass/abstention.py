"""Accuracy against coverage, when a model answers only where it is sure.

In the ranking, "positive" is a right answer and the score is the confidence.
"""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.metrics.binary.assurance import is_assured, rows_needed
from modelacc_gui.metrics.binary.goals import Solution
from modelacc_gui.metrics.binary.ranked_scores import RankedScores

_ROUNDING = 1e-14


def coverage_and_accuracy(ranking: RankedScores, thresholds: Floats) -> tuple[Floats, Floats]:
    right = ranking.positives.at_or_above(thresholds)
    answered = right + ranking.negatives.at_or_above(thresholds)
    return answered / (ranking.positives.total + ranking.negatives.total), ratio(right, answered)


def widest_threshold(ranking: RankedScores, accuracy: float) -> Solution:
    """The lowest observed confidence that still gives this accuracy, or else the nearest."""
    thresholds = np.concatenate([side.values for side in ranking.sides])
    _, reached = coverage_and_accuracy(ranking, thresholds)
    is_enough = reached >= accuracy * (1 - _ROUNDING)
    if is_enough.any():
        return Solution(float(thresholds[is_enough].min()))
    nearest = float(thresholds[reached == reached.max()].min())
    return Solution(
        nearest,
        f"No confidence gives an accuracy of {accuracy:g}. The nearest is {reached.max():.4g}.",
    )


def assured_threshold(ranking: RankedScores, accuracy: float, worth: float) -> Solution:
    """The lowest confidence whose one-sided 95% Clopper-Pearson bound gives this accuracy.

    `worth` is how much of an independent trial each row is. Failing that, the plain solution.
    """
    thresholds = np.concatenate([side.values for side in ranking.sides])
    right = ranking.positives.at_or_above(thresholds)
    wrong = ranking.negatives.at_or_above(thresholds)
    is_enough = is_assured(right * worth, wrong * worth, accuracy)
    if is_enough.any():
        return Solution(float(thresholds[is_enough].min()))
    shortfall = f"These rows cannot assure an accuracy of {accuracy:g} on new rows."
    if accuracy < 1:
        shortfall += (
            f" That takes at least {rows_needed(accuracy):,} independent answers, all of them "
            "right, and more with any mistake."
        )
    return Solution(widest_threshold(ranking, accuracy).threshold, shortfall)
