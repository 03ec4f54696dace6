import numpy as np
import pytest
from reviews import CASES, having, reviewing

from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.thresholds import (
    chosen_threshold,
    confusion_of,
    pinned_confusion,
    review_start,
    threshold_of,
)
from modelacc_gui.review.state.records import PinnedPoint, ScoreReading, ThresholdChoice
from modelacc_gui.review.state.settings import DecisionSettings, ThresholdSettings

SPLIT = CASES | {"split": ["valid", "valid", "test", "test", "test", "valid", "valid", "test"]}
RISING = {"y_true": [0] * 20 + [1] * 60, "score": np.arange(80) / 100}


def threshold(review, model="score_a"):
    return threshold_of(Asker(), review, model)


def kept(value, goal):
    review = reviewing()
    return threshold(
        review.changed(review.with_choices(ThresholdChoice.at("score_a", "1", value, goal)))
    )


@pytest.mark.parametrize(
    ("shift", "value", "is_tuned"), [(0, 0.5, False), (-0.3, 0, False), (5, 5.77, True)]
)
def test_the_usual_threshold_follows_the_kind_of_score(shift, value, is_tuned):
    found = threshold(
        reviewing(CASES | {"score_a": np.add(CASES["score_a"], shift)}, score="score_a")
    )
    assert (found.value, found.is_tuned, found.is_met) == (value, is_tuned, None)


def test_labels_are_flagged_as_they_are():
    review = reviewing({"y_true": [1, 0, 0, 0], "y_pred": [1, 1, 0, 0]})
    assert confusion_of(Asker(), review, "y_pred").cells.tolist() == [2, 1, 0, 1]


def test_a_typed_threshold_is_not_tuned():
    found = threshold(reviewing(threshold=0.3))
    assert (found.value, found.why, found.is_tuned, found.is_assured) == (
        0.3,
        "set by hand",
        False,
        False,
    )


def test_a_goal_is_solved_on_the_validation_rows():
    found = threshold(reviewing(SPLIT, goal="recall>=1"))
    assert (found.value, found.is_tuned, found.why) == (
        0.77,
        True,
        "chosen to find at least 100% of the positives, on valid rows",
    )


def test_a_goal_that_the_judged_rows_miss_says_so():
    found = threshold(reviewing(SPLIT, goal="recall>=1"))
    assert (found.is_met, found.warning) == (
        False,
        "On the judged rows the threshold misses recall>=1: recall is 0.",
    )


def test_a_filter_does_not_move_a_goals_threshold():
    found = threshold(reviewing(goal="recall>=1", where="region=south"))
    assert (found.value, found.is_met, found.warning) == (0.35, True, "")
    assert found.why.endswith("on all rows")


def test_a_goal_out_of_reach_says_how_near_it_gets():
    found = threshold(reviewing(goal="flagged<=0"))
    assert found.is_met is False
    assert found.warning.startswith("No threshold reaches")


def test_an_optimum_is_neither_met_nor_missed():
    assert threshold(reviewing(goal="youden")).is_met is None


def test_the_cheapest_threshold_follows_the_costs():
    values = [threshold(reviewing(goal="min-cost", cost_fn=cost)).value for cost in (1, 5)]
    assert values == [0.77, 0.35]


def test_a_kept_threshold_that_meets_its_goal_has_no_warning():
    found = kept(0.3, "recall>=0.9")
    assert (found.value, found.is_met, found.is_tuned, found.warning) == (0.3, True, False, "")
    assert "is still met: recall is now 1" in found.why


def test_a_kept_threshold_is_checked_without_being_solved_again():
    found = kept(0.8, "recall>=0.9")
    assert (found.value, found.is_met) == (0.8, False)
    assert found.warning == "The threshold no longer meets recall>=0.9: recall is now 0.3333."


def test_a_goal_with_no_figure_is_not_met():
    assert kept(0.99, "precision>=0.5").warning.endswith("precision is now unknown.")


def assured(columns=RISING, goal="recall>=0.8", **options):
    return threshold(reviewing(columns, goal=goal, assured=True, **options), "score")


def test_an_assured_goal_takes_the_threshold_of_the_binomial_bound():
    """54 hits of 60 are the fewest whose one-sided Clopper-Pearson bound reaches 0.8."""
    found = assured()
    assert (found.value, found.is_assured, found.is_met) == (0.26, True, True)
    assert found.why.endswith("with 95% confidence")


def test_a_goal_that_cannot_be_assured_is_not_met():
    found = assured(goal="recall>=0.99")
    assert found.is_met is False
    assert "confidence" not in found.why


def test_equal_weights_assure_what_no_weights_do():
    assert assured(RISING | {"w": [2.5] * 80}, weight="w").value == assured().value


@pytest.mark.parametrize("option", ["weight", "group"])
def test_rows_that_are_worth_less_assure_less(option):
    columns = RISING | {"weight": [1, 9] * 40, "group": np.arange(80) // 3}
    assert assured(columns, **{"weight": "", "group": "", option: option}).value < assured().value


def test_an_optimum_is_never_assured():
    review = reviewing()
    review = review.changed(
        review.with_choices(ThresholdChoice("score_a", "1", goal="youden", assured=True))
    )
    assert not chosen_threshold(Asker(), review, "score_a").is_assured


def pinned(model="score_b", positive="1", value=0.5, **reading):
    point = PinnedPoint(ThresholdChoice(model, positive, value), ScoreReading(**reading))
    return pinned_confusion(Asker(), having(reviewing(), ThresholdSettings.pinned.to(point)))


def test_a_pinned_point_is_counted_on_its_own_model():
    assert pinned().cells.tolist() == [4, 1, 1, 2]


def test_a_pinned_point_keeps_the_reading_that_it_was_pinned_with():
    assert pinned(is_reversed=True).cells.tolist() == [1, 4, 2, 1]


def test_a_point_pinned_at_zero_flags_every_row():
    assert pinned(value=0.0).flagged == 8


@pytest.mark.parametrize("other", [{"model": "gone"}, {"positive": "0"}])
def test_a_point_pinned_on_something_else_is_not_shown(other):
    assert pinned(**other) is None


@pytest.mark.parametrize(
    ("options", "typed", "start"),
    [({}, 0.2, 0.2), ({}, 0.8, 0.5), ({"reverse": "score_a"}, 0.9, 0.1)],
)
def test_the_review_queue_starts_below_the_threshold(options, typed, start):
    review = having(reviewing(**options), DecisionSettings.review_from.to({"score_a": typed}))
    assert [review_start(Asker(), review, name) for name in review.data.names] == [start, None]
