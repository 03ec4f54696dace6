import numpy as np
import polars as pl
import pytest
from cohorts import cohort, evaluated
from driver import CTRL, LEFT
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QSlider, QToolBar
from pytest import approx

ROWS = cohort()
COLUMNS = {"years": ROWS.durations, "event": ROWS.endings, "risk_5y": ROWS.risk}


@pytest.fixture
def followed(app, write):
    app.open(write(pl.DataFrame(COLUMNS)))
    return app


def bar(app):
    return app.window.findChild(QToolBar, "horizon_bar")


def auc_at(horizon):
    return approx(evaluated(ROWS.columns(), horizon=horizon)["models"][0]["roc_auc"])


def test_a_file_with_no_follow_up_has_no_horizon(opened):
    assert not bar(opened).isVisible()


def test_a_typed_horizon_redraws_the_figures(followed):
    followed.type("Horizon", "2", bar(followed))
    assert followed.metric("ROC AUC").value == auc_at(2)
    assert "by year 2" in followed.lead


def test_the_horizon_in_the_models_name_is_one_click_away(followed):
    assert followed.metric("ROC AUC").value == auc_at(None)
    followed.click("Use year 5")
    assert followed.widget("Horizon", bar(followed)).text() == "5"
    assert not followed.has("Use year 5")


def test_an_arrow_key_moves_it_by_a_round_step(followed):
    followed.click("Use year 5")
    followed.press(Qt.Key.Key_Left, bar(followed).findChild(QSlider))
    assert followed.review.horizon == 4.9
    assert followed.metric("ROC AUC").value == auc_at(4.9)


def test_the_end_of_the_slider_is_within_the_follow_up(followed):
    followed.press(Qt.Key.Key_End, bar(followed).findChild(QSlider))
    assert followed.metric("ROC AUC").value == auc_at(11.9)


def test_a_drag_is_undone_in_one_step(followed):
    followed.type("Horizon", "6", bar(followed))
    slider = bar(followed).findChild(QSlider)
    handle = slider.rect().center()
    followed.bot.mousePress(slider, LEFT, pos=handle)
    for pixels in (20, 40, slider.width() // 4):
        followed.bot.mouseMove(slider, handle + QPoint(pixels, 0))
    followed.bot.mouseRelease(slider, LEFT, pos=handle + QPoint(pixels, 0))
    followed.settle()
    assert followed.review.horizon == approx(9, abs=0.5)
    assert followed.metric("ROC AUC").value == auc_at(followed.review.horizon)
    followed.press(Qt.Key.Key_Z, modifier=CTRL)
    assert followed.review.horizon == 6


@pytest.mark.parametrize("key", ["kaplan_meier", "auc_over_time"])
def test_it_can_be_dragged_on_a_plot(followed, key):
    followed.go_to("Threshold", "Follow-up")
    followed.drag(key, (3, 0.6), (5, 0.6), (8, 0.6))
    assert followed.review.horizon == 8
    assert followed.dock("kaplan_meier").panel.answer.startswith("By year 8,")


def test_a_horizon_beyond_the_follow_up_can_be_taken_back_on_any_page(followed):
    followed.type("Horizon", "40", bar(followed))
    for _ in followed.every_page():
        assert followed.widget("Horizon", bar(followed)).text() == "40"
    followed.go_to("Threshold", "Threshold")
    followed.type("Horizon", "3", bar(followed))
    assert followed.metric("ROC AUC").value == auc_at(3)


def test_the_direction_can_be_turned(followed):
    followed.choose("A higher value is", "a lower risk")
    assert followed.metric("Harrell's C").value == approx(1 - 0.7173655276)


def test_censored_rows_are_marked_at_the_horizon_on_show(followed):
    followed.type("Horizon", "2", bar(followed))
    marked = np.array(followed.column("Outcome")) == "censored"
    assert marked.tolist() == ((ROWS.endings == 0) & (ROWS.durations <= 2)).tolist()


def test_a_cell_of_the_matrix_lists_no_censored_row(followed):
    followed.click("Use year 5")
    followed.click("(FP)")
    assert followed.table.model().rowCount() == ((ROWS.risk >= 0.5) & (ROWS.durations > 5)).sum()


def test_the_horizon_is_saved_with_the_review(followed, launch, tmp_path):
    followed.type("Horizon", "7.5", bar(followed))
    followed.save_as(tmp_path / "cohort.modelacc")
    other = launch()
    other.open(tmp_path / "cohort.modelacc")
    assert other.widget("Horizon", bar(other)).text() == "7.5"
    assert other.metric("ROC AUC").value == auc_at(7.5)


def test_a_doubtful_coding_is_asked_about_in_the_dialog(app, write):
    app.open(write(pl.DataFrame({"time": ROWS.durations, "cens": ROWS.endings, "risk": ROWS.risk})))
    app.click("OK", app.dialog())
    assert app.metric("Harrell's C").value == approx(0.7173655276)


def test_a_typed_prevalence_adds_its_predictive_values(followed):
    followed.go_to("Threshold", "For a paper")
    followed.type("Also at a prevalence of (%)", "2.5")
    rows = {row[0].text: row[1] for row in followed.dock("paper_table").panel.grids[0].rows}
    expected = evaluated(ROWS.columns(), horizon=None, prevalence=0.025)["models"][0]
    assert rows["PPV at 2.5% prevalence"].value == approx(expected["at_prevalence"]["precision"])
