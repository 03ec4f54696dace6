import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from scored_rows import TIED_ROWS, ranking_of, tied_columns

from modelacc_gui import InputError
from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.binary.goals import Goal, Solution, Stakes, candidates, starting_threshold
from modelacc_gui.metrics.binary.ranked_scores import rank_scores

TABLE = Confusion(tn=53, fp=7, fn=11, tp=19)
SMALL = ranking_of(positives=[0.4, 0.7, 0.4], negatives=[0.8, 0.1, 0.9, 0.25])

MERIT = {
    "max-fbeta": lambda c: 5 * c.tp / (5 * c.tp + 4 * c.fn + c.fp),
    "max-accuracy": lambda c: c.tp + c.tn,
    "youden": lambda c: c.tp * c.negatives - c.fp * c.positives,
    "min-cost": lambda c: -(c.fp + 3 * c.fn),
    "recall>=0.6": lambda c: 0 if c.tp >= 0.6 * c.positives - 1e-9 else None,
    "precision>=0.6": lambda c: c.tp if c.tp >= 0.6 * c.flagged - 1e-9 else None,
    "fpr<=0.25": lambda c: c.tp if c.fp <= 0.25 * c.negatives else None,
    "flagged<=9": lambda c: c.tp if c.flagged <= 9 else None,
}

MERIT["flag_rate<=0.3"] = lambda c: c.tp if c.flagged <= 0.3 * c.total + 1e-9 else None


@pytest.mark.parametrize("goal", MERIT)
@given(rows=TIED_ROWS)
def test_a_goal_gives_the_highest_of_the_best_observed_scores(goal, rows):
    truth, scores, weights = tied_columns(rows)
    ranking = rank_scores(truth, scores, weights)
    merits = {t: MERIT[goal](ranking.confusion_at(t)) for t in set(scores[weights > 0])}
    nobody = MERIT[goal](ranking.confusion_at(2))
    if goal == "min-cost" and nobody > max(merits.values()):
        merits = {np.nextafter(ranking.highest, 2): nobody}
    allowed = [(round(merit, 12), t) for t, merit in merits.items() if merit is not None]
    solution = Goal.parse(goal).solve(ranking, Stakes(beta=2, cost_fp=1, cost_fn=3))
    assert bool(solution.shortfall) == (not allowed)
    assert solution.threshold == max(allowed)[1] if allowed else "nearest" in solution.shortfall


@pytest.mark.parametrize("text", ["recall<=0.9", "recall>=90", "best", "flagged<=5%", "fpr<=nan"])
def test_a_malformed_goal_is_refused(text):
    with pytest.raises(InputError, match="goal"):
        Goal.parse(text)


@pytest.mark.parametrize("text", ["flagged<=1e999", "precision>=1.01", "fpr<=101%", "fpr>=0.1"])
def test_an_impossible_level_is_refused(text):
    with pytest.raises(InputError, match="goal"):
        Goal.parse(text)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Recall ≥ 92.5%", "recall>=0.925"),
        ("precision>=1", "precision>=1"),
        ("fpr ≤ .05", "fpr<=0.05"),
        ("flag_rate<=2e-2", "flag_rate<=0.02"),
        ("flagged<=250", "flagged<=250"),
        (" Youden ", "youden"),
    ],
)
def test_a_goal_is_read_as_people_write_it(text, written):
    assert str(Goal.parse(text)) == written


@pytest.mark.parametrize(
    ("kind", "figure"),
    [
        ("recall", 19 / 30),
        ("precision", 19 / 26),
        ("fpr", 7 / 60),
        ("flag_rate", 26 / 90),
        ("flagged", 26),
    ],
)
def test_a_goal_reads_its_own_figure(kind, figure):
    assert Goal(kind, 0.5).reached(TABLE) == approx(figure)


@pytest.mark.parametrize(
    ("text", "is_met"),
    [
        ("recall>=0.63", True),
        ("recall>=0.64", False),
        ("flagged<=26", True),
        ("flagged<=25", False),
        ("youden", None),
    ],
)
def test_a_goal_is_met_up_to_its_level(text, is_met):
    assert Goal.parse(text).is_met(TABLE) is is_met


@pytest.mark.parametrize(
    ("goal", "cells"),
    [(Goal("recall", 0.1 + 0.2), (1, 1, 7, 3)), (Goal("flagged", 0.3), (1, 0.1, 1, 0.2))],
)
def test_a_rounding_error_fails_no_goal(goal, cells):
    assert goal.is_met(Confusion(*cells))


def test_a_goal_out_of_reach_names_the_nearest():
    expected = Solution(0.4, "No threshold reaches precision>=0.9. The nearest is precision 0.6.")
    assert Goal("precision", 0.9).solve(SMALL, Stakes()) == expected


def test_a_goal_about_a_missing_class_cannot_be_judged():
    expected = Solution(8, "The goal fpr<=0.1 cannot be judged: no row is truly negative.")
    assert Goal("fpr", 0.1).solve(ranking_of([3, 8, 5], []), Stakes()) == expected


@pytest.mark.parametrize(("sides", "threshold"), [(([3, 8, 5], []), 3), (([], [3, 8, 5]), 8)])
def test_youden_on_one_class_makes_the_fewest_mistakes(sides, threshold):
    assert Goal("youden").solve(ranking_of(*sides), Stakes()).threshold == threshold


def test_of_gains_that_are_equal_on_paper_the_higher_threshold_wins():
    truth = np.array([True, False, True, True])
    ranking = rank_scores(truth, np.array([9.0, 7, 5, 5]), np.array([0.1, 0.3, 0.1, 0.2]))
    assert Goal("max-accuracy").solve(ranking, Stakes()).threshold == 9


def test_the_top_score_is_a_candidate_even_if_it_is_a_negatives():
    assert np.array(candidates(SMALL)).tolist() == [[0.9, 0.7, 0.4], [0, 1, 3], [1, 2, 2]]


def test_a_top_score_that_is_a_positives_is_a_candidate_once():
    assert candidates(ranking_of([3, 8, 5], [4]))[0].tolist() == [8, 5, 3]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [([0.2, 0.3], 0.5), ([-2, 3], 0), ([-0.5, 0], 0), ([4, 7], 7), ([0, 7], 7), ([-4, -0.5], -0.5)],
)
def test_the_starting_threshold_suits_the_scores(scores, expected):
    assert starting_threshold(ranking_of(scores[1:], scores[:1]))[0] == expected


@pytest.mark.parametrize(
    ("given", "is_money"),
    [
        ({}, False),
        ({"beta": 2}, False),
        ({"cost_fp": 0.5}, True),
        ({"cost_fn": 2}, True),
        ({"fp_column": "a"}, True),
        ({"fn_column": "a"}, True),
    ],
)
def test_stakes_are_money_once_a_cost_is_stated(given, is_money):
    assert Stakes(**given).is_money == is_money


def test_a_row_has_the_stake_of_its_true_class():
    assert Stakes(cost_fp=2, cost_fn=7).by_outcome.tolist() == [2, 2, 7, 7]
