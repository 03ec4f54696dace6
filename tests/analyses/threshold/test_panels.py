"""The scores by class, and the trade-off along the threshold."""

import numpy as np
import pytest
from panel_support import (
    arrays,
    binary,
    changes,
    controls_of,
    cut_at,
    labels_alone,
    loans,
    offered,
    shown,
    spans,
)
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.threshold.panels import THRESHOLD
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.state.records import Condition, PinnedPoint, ThresholdChoice

TRUTH, FAIR = arrays(loans(), "y", "fair")


def with_parts(**settings):
    frame = loans().with_columns(part=np.resize(["test", "valid", "train"], 240))
    return binary(frame, roles={"split": "part"}, **settings)


def test_the_answer_counts_the_flagged_rows():
    flagged = (FAIR >= 0.35).sum()
    assert mentions(
        shown(THRESHOLD, binary(cuts=cut_at(0.35))).answer, flagged, f"{flagged / 240:.1%}", "0.35"
    )


def test_each_class_is_a_histogram_scaled_to_its_own_peak():
    plot = shown(THRESHOLD, binary()).plots[0]
    up, down = plot.marks
    edges = np.append(up.left, up.right[-1])
    positives, negatives = (np.histogram(FAIR[each == TRUTH], edges)[0] for each in (1, 0))
    assert same(edges, np.linspace(0, 1, len(edges)))
    assert same([up.bottom, up.top], [0 * positives, positives / positives.max()])
    assert same([down.bottom, down.top], [-negatives / negatives.max(), 0 * negatives])
    assert (up.label, up.color) == (f"Actually 1 ({TRUTH.sum()})", "positive")
    assert (down.label, down.color) == (f"Actually 0 ({240 - TRUTH.sum()})", "negative")
    assert spans(plot.y, -1, 1)


def test_a_class_with_no_row_in_view_is_flat():
    up, _ = shown(THRESHOLD, binary(filters=(Condition("y", ("0",)),))).plots[0].marks
    assert not up.top.any()


def test_the_trade_off_is_scikit_learns_at_each_threshold():
    precision, recall, fbeta = shown(THRESHOLD, binary(beta=2.0)).plots[1].marks
    assert (recall.x[0], recall.x[-1], fbeta.label) == (0, 1, "F2")
    for n in (60, 130, 250):
        expected = sk.precision_recall_fscore_support(
            TRUTH, recall.x[n] <= FAIR, beta=2, average="binary"
        )
        assert same([precision.y[n], recall.y[n], fbeta.y[n]], expected[:3])


@pytest.mark.parametrize(("model", "places"), [("fair", [0.35, 0.7]), ("good", [0.35])])
def test_only_the_current_models_pin_is_drawn(model, places):
    review = binary(cuts=cut_at(0.35), baseline=PinnedPoint(cut_at(0.7, model)[0]))
    rules = shown(THRESHOLD, review).plots[0].live
    assert [(rule.at, rule.vertical) for rule in rules] == [(at, True) for at in places]


def test_a_drag_takes_an_observed_score():
    score = np.sort(FAIR)[170]
    plot = shown(THRESHOLD, binary()).plots[1]
    assert (
        changes(plot.on_drag(score, 0.1))
        == changes(plot.on_click(score, 0.9))
        == {"cuts": cut_at(score)}
    )


def test_the_pointer_reads_the_figures_at_its_score():
    score = np.sort(FAIR)[170]
    flagged = score <= FAIR
    said = shown(THRESHOLD, binary()).plots[0].readout(score, 0)
    assert mentions(
        said,
        f"{score:g}",
        TRUTH[flagged].mean(),
        flagged[TRUTH == 1].mean(),
        flagged[TRUTH == 0].mean(),
    )


def test_labels_have_no_threshold():
    with pytest.raises(Unavailable, match="fair"):
        shown(THRESHOLD, labels_alone())


@pytest.mark.parametrize(
    ("make", "goal", "assured", "flatters"),
    [
        (binary, "recall>=0.7", False, True),
        (binary, "recall>=0.7", True, False),
        (binary, None, False, False),
        (with_parts, "recall>=0.7", False, False),
    ],
)
def test_only_a_goal_solved_on_the_judged_rows_flatters(make, goal, assured, flatters):
    review = make(cuts=(ThresholdChoice("fair", "1", goal=goal, assured=assured),))
    assert ("these same rows" in shown(THRESHOLD, review).detail) == flatters


@pytest.mark.parametrize(
    ("goal", "forward"),
    [
        (None, []),
        ("max-fbeta", ["β"]),
        ("min-cost", ["Cost: false alarm", "miss"]),
        ("recall>=0.5", []),
    ],
)
def test_stakes_come_forward_for_the_goal_that_uses_them(goal, forward):
    controls = controls_of(THRESHOLD, binary(cuts=(ThresholdChoice("fair", "1", goal=goal),)))
    assert [label for label in controls if not controls[label].is_rare] == forward


def test_costs_are_left_to_the_money_dock_beside_it():
    assert list(controls_of(THRESHOLD, binary(workspace="decision"))) == ["β"]


def test_each_cost_has_its_own_field():
    controls = controls_of(THRESHOLD, binary(cost_fp=2.0, cost_fn=7.0, workspace="threshold"))
    assert (controls["Cost: false alarm"].value, controls["miss"].value) == (2, 7)
    assert changes(controls["miss"].change(3)) == {"cost_fn": 3}


def test_goals_can_be_solved_on_any_part():
    control = controls_of(THRESHOLD, with_parts())["Solve goals on"]
    assert (control.value, control.is_rare) == (("valid",), True)
    assert offered(control) == [("train",), ("valid",), ("test",)]


def test_several_tuning_parts_are_offered_together():
    control = controls_of(THRESHOLD, with_parts(tune_on=("valid", "train")))["Solve goals on"]
    assert offered(control)[3:] == [("train", "valid")]
