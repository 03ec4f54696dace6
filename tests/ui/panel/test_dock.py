import pytest
from PySide6.QtCore import Qt
from support import transactions

FIRST_FEW = ["Recall", "Precision", "F1", "Accuracy", "ROC AUC", "Average precision"]


@pytest.fixture
def small(app, write):
    app.open(write(transactions(200)))
    return app


def listed(app):
    return [row[0].text for row in app.dock("metrics").panel.grids[0].rows]


def test_six_metrics_are_listed_at_first(small):
    assert listed(small) == FIRST_FEW


def test_one_tick_lists_the_rest_after_them(small):
    small.press(Qt.Key.Key_Space, small.widget("All metrics"))
    assert listed(small)[:6] == FIRST_FEW
    assert {"MCC", "Brier score"} < set(listed(small))


@pytest.mark.parametrize("metric", ["Accuracy", "MCC"])
def test_a_tick_in_the_menu_adds_or_removes_one_metric(small, metric):
    small.menu(metric, small.dock("metrics").menu)
    assert set(listed(small)) == set(FIRST_FEW) ^ {metric}


def test_a_rare_control_is_shown_on_request(small):
    assert not small.has("Truth on")
    small.show_rare_controls("confusion")
    assert small.has("Truth on")
