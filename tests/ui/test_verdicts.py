"""Splits, groups, findings, requirements and the report, as a reviewer meets them."""

import shutil

import polars as pl
from driver import LEFT
from PySide6.QtCore import Qt
from pytest import approx
from sklearn.metrics import roc_auc_score
from support import ROOT, SAMPLES, transactions

from modelacc_gui import evaluate_file

STAYS = pl.read_csv(SAMPLES / "readmissions.csv")


def auc_on(part):
    rows = STAYS.filter(split=part)
    return approx(roc_auc_score(rows["outcome"] == "readmitted", rows["prob_logistic"]))


def findings(app):
    return [(each.kind, each.model) for each in app.dock("attention").panel.findings]


def test_the_test_rows_are_judged_until_another_part_is_picked(app):
    app.open(SAMPLES / "readmissions.csv")
    assert app.metric("ROC AUC").value == auc_on("test")
    app.choose("Judged rows", "train")
    assert app.metric("ROC AUC").value == auc_on("train")
    assert set(app.column("split")) == {"train"}


def test_an_assured_goal_lowers_the_threshold_and_is_saved(app, tmp_path):
    app.open(SAMPLES / "readmissions.csv")
    app.choose("Goal", "Recall ≥")
    plain = app.count("(TP)")
    app.press(Qt.Key.Key_Space, app.widget("Assure it"))
    assured = app.count("(TP)")
    assert assured > plain
    app.save_as(tmp_path / "r.modelacc")
    app.window.session.close_review()
    app.open(tmp_path / "r.modelacc")
    assert app.count("(TP)") == assured


def test_the_count_of_findings_leads_to_the_overview_and_a_finding_to_its_evidence(app):
    app.open(SAMPLES / "readmissions.csv")
    app.bot.waitUntil(lambda: app.has("Findings"), timeout=20_000)
    assert "problem" in app.widget("Findings").text()
    app.click("Findings")
    assert findings(app)[0] == ("overfit", "prob_forest")
    app.click("Show the parts →")
    assert app.dock("parts").isVisible() and app.review.model == "prob_forest"


def test_a_requirement_is_typed_fails_and_is_checked_on_new_data(opened, write, tmp_path):
    app = opened
    app.go_to("Overview")
    app.type("Require", "roc_auc>=0.9")
    assert len(app.dock("attention").panel.passed) == 2
    app.save_as(tmp_path / "r.modelacc")
    worse = write(transactions().with_columns(pl.col("score_a").reverse()), "next.csv")
    app.menu("Apply Review to New Data…")
    app.pick_file(worse)
    app.go_to("Overview")
    assert ("requirement-missed", "score_a") in findings(app)
    applied = evaluate_file(worse, apply=tmp_path / "r.modelacc")
    assert [each["met"] for each in applied["requirements"]] == [False, True]


def test_a_dock_fills_the_window_on_a_double_click_and_goes_back(opened):
    dock = opened.dock("roc")
    before = dock.width()
    opened.bot.mouseDClick(dock.titleBarWidget(), LEFT)
    opened.settle()
    assert dock.width() > 1300 and not opened.dock("pr").isVisible()
    opened.bot.mouseDClick(dock.titleBarWidget(), LEFT)
    opened.settle()
    assert dock.width() == approx(before, abs=8)


def test_a_version_1_review_keeps_its_rows_and_is_offered_the_split(app, tmp_path):
    for name in ("version1-split.modelacc", "version1-split.csv"):
        shutil.copy(ROOT / "tests" / "saved" / name, tmp_path)
    app.open(tmp_path / "version1-split.modelacc")
    assert app.table.model().rowCount() == 60
    app.click("Use the Split")
    assert app.table.model().rowCount() == 20


def test_an_unused_output_is_added_in_one_click(app, write):
    app.open(write(transactions().rename({"score_b": "zeta"})))
    app.go_to("Overview")
    assert ("unused-column", None) in findings(app)
    app.click(
        next(f for f in app.dock("attention").panel.findings if f.kind == "unused-column").button
        + " →"
    )
    assert app.review.data.names == ("score_a", "zeta")


def test_text_in_another_encoding_opens_once_it_is_stated(app, write):
    app.open(write("truth,pred\nlégal,légal\nvol,vol\nvol,légal\n".encode("cp1252")))
    app.click("It Is Text…", app.dialog())
    app.choose("Encoding", "Western European (cp1252)", app.dialog())
    app.click("OK", app.dialog())
    assert app.review.data.classes == ("légal", "vol")
