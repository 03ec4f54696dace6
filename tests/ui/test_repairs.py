"""From a finding to a repair, and out of the window, by clicks and keys."""

import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QSlider
from pytest import approx
from repair_support import skewed_errors, too_bold
from support import SAMPLES

from modelacc_gui import evaluate_file

REPAIRED = "score (recalibrated)"
WAITING = ("razor", "fairness", "inspector")
"""For the user to give complexities, a column or a row."""


@pytest.fixture
def repaired(app, write):
    app.open(write(too_bold(1000)))
    app.go_to("Overview")
    app.click("Recalibrate")
    return app


def words_on_show(app):
    return " ".join(each.text() for each in app.window.findChildren(QLabel) if each.isVisible())


def test_the_findings_button_shows_that_the_repair_helped(repaired):
    assert repaired.widget("Model").currentText() == REPAIRED
    assert repaired.dock("brier").panel.answer.startswith("Recalibrating helps")


def test_undo_takes_the_further_model_away(repaired):
    repaired.menu("Undo")
    assert repaired.review.data.names == ("score",)
    assert "Compare" not in repaired.titles()


def test_every_dock_works_on_the_repaired_model(repaired):
    repaired.choose("Recalibrate", "isotonic")
    repaired.click("Make 90% Sets")
    for _ in repaired.every_page():
        for key, dock in repaired.window.arranger.docks.items():
            if dock.isVisible() and hasattr(dock, "state") and key not in WAITING:
                assert (key, dock.state.state) == (key, "ready")
    assert (repaired.review.model, repaired.failures) == (REPAIRED, [])


def test_the_copied_rule_follows_the_slider(repaired):
    repaired.go_to("Threshold", "Threshold")
    repaired.window.findChild(QSlider, "threshold_slider").setValue(500)
    repaired.settle()
    repaired.menu("Copy Rule as Python")
    module = {}
    exec(QApplication.clipboard().text(), module)
    rows = [module["decide"](row) for row in too_bold(1000).to_dicts()]
    threshold = repaired.review.choice_of(REPAIRED).threshold
    assert threshold != 0.5
    assert all((row["decision"] == "1") == (row["repaired_score"] >= threshold) for row in rows)


def test_new_rows_are_decided_from_the_menu(repaired, write, tmp_path):
    repaired.menu("Decide New Rows…")
    repaired.pick_file(write("id,score\na,0.55\nb,0.95\n", "new.csv"))
    repaired.pick_file(tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv")["decision"].to_list() == [0, 1]
    assert f"Decided 2 rows with '{REPAIRED}'" in words_on_show(repaired)


def test_a_file_that_cannot_be_decided_leaves_nothing_behind(repaired, write, tmp_path):
    repaired.menu("Decide New Rows…")
    repaired.pick_file(write("id,risk\na,0.55\n", "new.csv"))
    repaired.pick_file(tmp_path / "out.csv")
    assert "no column 'score'" in repaired.failures[0]
    assert not (tmp_path / "out.csv").exists()


def test_the_next_file_keeps_the_fit_until_it_is_fitted_again(repaired, write):
    fit = repaired.dock("brier").panel.detail.partition(" It was fitted")[0]
    repaired.menu("Apply Review to New Data…")
    repaired.pick_file(write(too_bold(1000, seed=1), "next.csv"))
    assert repaired.dock("brier").panel.detail.startswith(f"{fit} It is kept unchanged")
    repaired.click("Fit Again on These Rows")
    assert fit not in repaired.dock("brier").panel.detail


def test_a_typed_level_reaches_the_saved_review(app, write, tmp_path):
    app.open(write(skewed_errors()))
    app.go_to("Residuals", "Calibration")
    app.click("Make 90% Intervals")
    app.type("Level", "0.8")
    app.save_as(tmp_path / "r.modelacc")
    result = evaluate_file(tmp_path / "r.modelacc")["models"][0]["conformal"]
    assert (result["level"], result["covered"]) == approx((0.8, 0.8), abs=0.02)
    assert f"{result['covered']:.1%}" in app.dock("conformal").panel.answer


def test_corrections_are_said_on_every_tab_until_their_chip_is_clicked(app):
    app.open(SAMPLES / "shapes.csv")
    app.go_to("Errors", "Suspect labels")
    app.table.setFocus()
    app.press(Qt.Key.Key_C, app.table)
    app.click("Use my corrections")
    assert "The corrections take the accuracy" in app.dock("suspects").panel.detail
    for tab in app.titles():
        app.go_to(tab)
        assert app.has("Stop using my corrections")
        assert "with 1 label corrected" in words_on_show(app)
    app.click("Stop using my corrections")
    assert "label corrected" not in words_on_show(app)
