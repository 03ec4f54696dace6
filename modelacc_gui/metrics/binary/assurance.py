"""Thresholds that meet a goal on new rows with 95% confidence, and not only on these."""

import math

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.binary.goals import Goal, Solution, Stakes, candidates
from modelacc_gui.metrics.binary.ranked_scores import RankedScores
from modelacc_gui.metrics.uncertainty.estimate import ALPHA

ASSURABLE = ("recall", "precision", "fpr")


def rows_needed(level: float) -> float:
    """The fewest trials, all of them successes, that assure a rate of this level."""
    if level >= 1:
        return math.inf
    return math.ceil(math.log(ALPHA) / math.log(level)) if level > 0 else 0


def is_assured(hits: Floats, misses: Floats, level: float) -> Bools:
    """Whether the one-sided Clopper-Pearson bound of the rate of hits reaches the level.

    For recall this picks the k-th lowest positive score that order statistics allow.
    """
    from scipy.special import betainc

    # Only a rate above the level can assure it, and the others are spared the slow function.
    assured = np.asarray((hits > 0) & (hits >= level * (hits + misses)))
    assured[assured] = betainc(hits[assured], misses[assured] + 1, level) <= ALPHA
    return assured


def _shortfall(goal: Goal, trials: float, worth: float) -> str:
    level = 1 - goal.level if goal.kind == "fpr" else goal.level
    what = {
        "recall": "positives",
        "fpr": "negatives",
        "precision": "flagged rows, all of them right",
    }[goal.kind]
    opening = f"These rows cannot assure {goal} on new rows."
    needed = rows_needed(level)
    if math.isinf(needed):
        return f"{opening} No number of rows can assure perfection."
    if goal.kind == "precision":
        return f"{opening} That takes at least {needed:,} {what}, and more with any false alarm."
    if trials * worth >= needed:
        return f"{opening} Too many negatives share the top scores."
    have = f"these are worth {trials * worth:,.0f}" if worth < 1 else f"there are {trials:,.0f}"
    return f"{opening} That takes {needed:,} independent {what}, and {have}."


def assure(goal: Goal, ranking: RankedScores, worth: float) -> Solution:
    """The threshold that meets a goal with 95% confidence, or else the plain solution.

    `worth` is how much of an independent trial each row is.
    """
    thresholds, tp, fp = candidates(ranking)
    positives = ranking.positives.total
    negatives = ranking.negatives.total
    if goal.kind == "recall":
        allowed = is_assured(tp * worth, (positives - tp) * worth, goal.level)
    elif goal.kind == "fpr":
        allowed = is_assured((negatives - fp) * worth, fp * worth, 1 - goal.level)
    else:
        allowed = is_assured(tp * worth, fp * worth, goal.level)
    if allowed.any():
        return Solution(float(thresholds[allowed][0 if goal.kind == "recall" else -1]))
    trials = negatives if goal.kind == "fpr" else positives
    return Solution(goal.solve(ranking, Stakes()).threshold, _shortfall(goal, trials, worth))
