import math
from itertools import product

import numpy as np
import pytest
from scipy import stats
from scored_rows import COUNTS, SCORES, TRUTH, ranking_of

from modelacc_gui.metrics.binary.assurance import assure, is_assured, rows_needed
from modelacc_gui.metrics.binary.goals import Goal, Solution
from modelacc_gui.metrics.binary.ranked_scores import rank_scores

RANKING = rank_scores(TRUTH, SCORES, 4 * COUNTS)
FEW = ranking_of(positives=np.arange(20, 30), negatives=np.arange(14))


def lower_bound(hits, misses):
    return stats.beta.ppf(0.05, hits, misses + 1) if hits else 0


@pytest.mark.parametrize(
    ("level", "rows"), [(0.9, 29), (0.95, 59), (0.99, 299), (0, 0), (1, math.inf)]
)
def test_the_rows_needed_are_wilkss_sample_sizes(level, rows):
    assert rows_needed(level) == rows


@pytest.mark.parametrize("level", [0.02, 0.3, 0.6, 0.9])
def test_a_rate_is_assured_when_its_clopper_pearson_bound_reaches_the_level(level):
    hits, misses = np.array(list(product(range(50), (0, 1, 2, 9))), float).T
    bounds = np.nan_to_num(stats.beta.ppf(0.05, hits, misses + 1))
    assert is_assured(hits, misses, level).tolist() == (bounds >= level).tolist()


@pytest.mark.parametrize("worth", [1, 0.3])
@pytest.mark.parametrize(
    ("goal", "counts", "level", "pick"),
    [
        (Goal("recall", 0.7), lambda c: (c.tp, c.fn), 0.7, max),
        (Goal("precision", 0.55), lambda c: (c.tp, c.fp), 0.55, min),
        (Goal("fpr", 0.3), lambda c: (c.tn, c.fp), 0.7, min),
    ],
)
def test_the_assured_threshold_is_the_best_whose_bound_holds(goal, counts, level, pick, worth):
    allowed = [
        score
        for score in set(SCORES[TRUTH])
        if lower_bound(*worth * np.array(counts(RANKING.confusion_at(score)))) >= level
    ]
    assert assure(goal, RANKING, worth) == Solution(pick(allowed))


@pytest.mark.parametrize(
    ("goal", "worth", "why"),
    [
        ("recall>=0.9", 1, "That takes 29 independent positives, and there are 10."),
        ("recall>=0.75", 1, "That takes 11 independent positives, and there are 10."),
        ("recall>=0.7", 0.4, "That takes 9 independent positives, and these are worth 4."),
        ("fpr<=0.05", 1, "That takes 59 independent negatives, and there are 14."),
        ("recall>=1", 1, "No number of rows can assure perfection."),
        (
            "precision>=0.9",
            1,
            "That takes at least 29 flagged rows, all of them right, and more with any false "
            "alarm.",
        ),
    ],
)
def test_a_shortfall_says_what_it_would_take(goal, worth, why):
    found = assure(Goal.parse(goal), FEW, worth)
    assert found.shortfall == f"These rows cannot assure {goal} on new rows. {why}"


@pytest.mark.parametrize("negatives", [29, 40])
def test_ties_at_the_top_are_blamed_when_there_are_rows_enough(negatives):
    found = assure(Goal("fpr", 0.1), ranking_of([5], [5] * negatives), 1)
    assert found.shortfall.endswith("Too many negatives share the top scores.")


def test_a_goal_that_cannot_be_assured_is_solved_plainly():
    assert assure(Goal("recall", 0.9), FEW, 1).threshold == 21
