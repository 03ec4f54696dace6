import pytest

from modelacc_gui.metrics.binary.goals import CONSTRAINTS, OPTIMA, Goal
from modelacc_gui.review.scores.aims import aim_of


@pytest.mark.parametrize(
    ("goal", "aim"),
    [
        ("recall>=0.9", "find at least 90% of the positives"),
        ("fpr<=0.0005", "flag at most 0.05% of the negatives"),
        ("flagged<=1", "flag at most 1 row"),
        ("flagged<=1200.7", "flag at most 1,200 rows"),
    ],
)
def test_a_goal_is_told_with_its_level(goal, aim):
    assert aim_of(Goal.parse(goal)) == aim


def test_every_kind_of_goal_has_words_of_its_own():
    kinds = [*CONSTRAINTS, *OPTIMA]
    assert len({aim_of(Goal(kind, 0.5)) for kind in kinds}) == len(kinds)
