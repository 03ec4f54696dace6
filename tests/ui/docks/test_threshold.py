import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from reviews import CASES, reviewing

from modelacc_gui.analyses.threshold.panels import THRESHOLD
from modelacc_gui.ui.docks.threshold import ThresholdDock

SHIFT = Qt.KeyboardModifier.ShiftModifier
SCORES = [(n + 1) / 41 for n in range(40)]


@pytest.fixture
def dock(stage):
    return stage.put(ThresholdDock(stage.engine, THRESHOLD, stage.window.exporter))


def typed(stage):
    return float(stage.widget("Threshold", stage.dock("threshold")).text())


def goal_of(stage, model="score_a"):
    return stage.review.choice_of(model).goal


def extras(stage):
    return [name for name in ("Goal level", "Assure it", "All models") if stage.has(name)]


@pytest.fixture
def reversed_points(app, write):
    """Low points mean risk."""
    app.open(write("y_true,score\n1,410\n0,720\n1,455\n0,500\n0,640\n1,590\n0,695\n"))
    app.menu("Reverse This Model's Scores")
    return app


def test_a_typed_threshold_is_in_the_columns_own_units(reversed_points):
    app = reversed_points
    app.type("Threshold", "500", app.dock("threshold"))
    assert (app.count("(TP)"), app.count("(FP)")) == (2, 1)


def test_a_threshold_that_nobody_chose_says_so(dock):
    assert dock.panel.detail.startswith("Nobody has chosen this threshold")


@pytest.mark.parametrize(
    ("key", "modifier", "step"),
    [
        ("Left", Qt.KeyboardModifier.NoModifier, -1),
        ("Down", Qt.KeyboardModifier.NoModifier, -1),
        ("Right", Qt.KeyboardModifier.NoModifier, 1),
        ("Up", Qt.KeyboardModifier.ControlModifier, 1),
        ("Right", SHIFT, 10),
        ("Left", SHIFT, -10),
    ],
)
def test_an_arrow_steps_through_the_observed_scores(stage, dock, key, modifier, step):
    stage.hold(reviewing({"y_true": [0, 0, 1, 0] * 10, "score": SCORES}))
    stage.change(stage.review.with_threshold(SCORES[20]))
    stage.press(Qt.Key[f"Key_{key}"], stage.widget("Threshold slider"), modifier)
    assert typed(stage) == SCORES[20 + step]


def test_the_handle_goes_to_a_typed_threshold(stage, dock):
    slider = stage.widget("Threshold slider")
    for threshold in (0.77, 0.21):
        stage.type("Threshold", str(threshold), dock)
        assert slider.value() / slider.maximum() == threshold


def test_the_handle_stays_where_it_is_put_and_takes_an_observed_score(stage, dock):
    slider = stage.widget("Threshold slider")
    slider.setValue(position := round(0.34 * slider.maximum()))
    stage.settle()
    assert (slider.value(), typed(stage)) == (position, 0.35)


def test_a_page_is_a_twentieth_of_the_slider(stage, dock):
    slider = stage.widget("Threshold slider")
    stage.press(Qt.Key.Key_PageDown, slider)
    assert slider.value() / slider.maximum() == 0.45


@pytest.mark.parametrize("gesture", ["drag", "arrows"])
def test_a_gesture_is_undone_as_one(stage, dock, monkeypatch, gesture):
    monkeypatch.setattr("modelacc_gui.engine.engine._GESTURE_SECONDS", 600)
    slider = stage.widget("Threshold slider")
    for position in (700, 400, 200):
        if gesture == "drag":
            slider.setValue(position)
        else:
            stage.press(Qt.Key.Key_Left, slider)
    stage.engine.undo()
    assert typed(stage) == 0.5


def test_typed_thresholds_are_undone_one_by_one(stage, dock, monkeypatch):
    monkeypatch.setattr("modelacc_gui.engine.engine._GESTURE_SECONDS", 600)
    for text in ("0.3", "0.7"):
        stage.type("Threshold", text, dock)
    stage.engine.undo()
    assert typed(stage) == 0.3


@pytest.mark.parametrize(
    ("option", "goal", "shown"),
    [
        ("Recall ≥", "recall>=0.9", ["Goal level", "Assure it", "All models"]),
        ("Precision ≥", "precision>=0.9", ["Goal level", "Assure it", "All models"]),
        ("FP rate ≤", "fpr<=0.05", ["Goal level", "Assure it", "All models"]),
        ("Rows flagged ≤", "flagged<=100", ["Goal level", "All models"]),
        ("Share flagged ≤", "flag_rate<=0.05", ["Goal level", "All models"]),
        ("Best F-beta", "max-fbeta", ["All models"]),
    ],
)
def test_a_goal_starts_at_its_usual_level_with_its_own_controls(stage, dock, option, goal, shown):
    assert extras(stage) == []
    stage.choose("Goal", option)
    assert (goal_of(stage), extras(stage)) == (goal, shown)


def test_one_model_has_nobody_to_share_its_goal_with(stage, dock):
    stage.hold(reviewing({name: CASES[name] for name in ("y_true", "score_a")}))
    stage.choose("Goal", "Best F-beta")
    assert extras(stage) == []


def test_a_goal_is_given_to_every_model(stage, dock):
    stage.choose("Goal", "Recall ≥")
    stage.click("All models")
    assert goal_of(stage, "score_b") == "recall>=0.9"


@pytest.mark.parametrize(
    ("option", "level", "goal"),
    [
        ("Recall ≥", "1", "recall>=1"),
        ("Recall ≥", "1.5", "recall>=0.9"),
        ("FP rate ≤", "0", "fpr<=0"),
        ("FP rate ≤", "2", "fpr<=0.05"),
        ("FP rate ≤", "-0.5", "fpr<=0.05"),
        ("Rows flagged ≤", "3", "flagged<=3"),
    ],
)
def test_only_a_count_of_rows_may_pass_one(stage, dock, option, level, goal):
    stage.choose("Goal", option)
    stage.type("Goal level", level)
    assert goal_of(stage) == goal


def test_giving_up_a_goal_keeps_its_threshold(stage, dock):
    stage.choose("Goal", "Recall ≥")
    stage.choose("Goal", "Choose a goal…")
    assert (goal_of(stage), typed(stage)) == (None, 0.35)


def test_the_threshold_is_copied(stage, dock):
    stage.type("Threshold", "0.625", dock)
    stage.menu("Copy the Threshold", dock.menu)
    assert (QApplication.clipboard().text(), stage.news) == ("0.625", ["Copied the threshold."])


def test_a_point_is_pinned_until_it_is_unpinned(stage, dock):
    stage.type("Threshold", "0.3", dock)
    stage.menu("Pin This Point, to See Changes from It", dock.menu)
    assert stage.review.settings.threshold.pinned.cut.threshold == 0.3
    stage.menu("Pin This Point, to See Changes from It", dock.menu)
    assert stage.review.settings.threshold.pinned is None


def test_labels_alone_have_no_threshold_to_move(stage, dock):
    stage.hold(reviewing({"truth": ["a", "b", "a"], "pred": ["a", "b", "b"]}))
    assert not stage.widget("Threshold slider").isEnabled()
