import subprocess
import sys

import polars as pl
import pytest
from driver import CTRL
from PySide6.QtCore import Qt
from support import SAMPLES, transactions

from modelacc_gui import evaluate_file
from modelacc_gui.report.results import report_result
from modelacc_gui.review.questions.asking import Asker


def test_a_doubtful_guess_asks_once_for_each_header(app, write):
    frame = (
        transactions(300)
        .rename({"score_a": "s100", "score_b": "ndka"})
        .with_columns(pl.col("s100", "ndka") * 9)
    )
    app.open(write(frame))
    assert "candidates" in app.dialog().problem.text() and app.review.predictions is None
    app.give_role("ndka", "Model's output")
    app.click("OK", app.dialog())
    assert app.review.data.names == ("ndka",)
    app.open(write(frame.head(200), "next.csv"))
    assert (len(app.review.data), app.review.data.names) == (200, ("ndka",))


def test_a_change_on_disk_offers_a_reload_that_keeps_the_threshold(opened, write):
    opened.type("Threshold", "0.07", opened.dock("threshold"))
    write(transactions(500))
    opened.bot.waitUntil(lambda: opened.has("Reload"))
    opened.click("Reload")
    assert len(opened.review.data) == 500
    assert opened.widget("Threshold", opened.dock("threshold")).text() == "0.07"


def take_notes(app):
    app.choose("Goal", "Recall ≥")
    app.click("(FN)")
    app.press(Qt.Key.Key_D, modifier=CTRL)
    app.type("Title", "Misses", app.dialog())
    app.click_row(app.table, 1)
    app.press(Qt.Key.Key_N, app.table)
    app.type("Note", "mislabelled?", app.dialog(), enter=False)
    app.click("OK", app.dialog())


def test_a_review_is_saved_and_reopens_with_identical_figures(launch, write, tmp_path):
    first = launch()
    first.open(write(transactions()))
    take_notes(first)
    rows, figures = first.column("txn_id"), report_result(Asker(), first.review).as_json()
    first.press(Qt.Key.Key_Escape)
    first.window.close()
    first.click("Save", first.dialog())
    first.pick_file(tmp_path / "meeting.modelacc")
    assert not first.window.isVisible()

    second = launch()
    second.open(tmp_path / "meeting.modelacc")
    assert (
        report_result(Asker(), second.review).as_json()
        == figures
        == evaluate_file(tmp_path / "meeting.modelacc")
    )
    assert not second.window.isWindowModified() and not second.window.notices.isVisible()
    second.menu("★ Misses", second.window.menus.bookmarks)
    assert (second.column("txn_id"), second.column("Note")[:3]) == (rows, ["", "mislabelled?", ""])


def test_unsaved_notes_are_not_replaced_without_asking(opened):
    take_notes(opened)
    opened.open(SAMPLES / "house_prices.csv")
    opened.click("Cancel", opened.dialog())
    assert opened.review.bookmarks and opened.review.data.task == "binary"


def test_moved_data_is_located_and_next_weeks_is_checked_against_the_goal(opened, write, tmp_path):
    app = opened
    app.choose("Goal", "Recall ≥")
    app.press(Qt.Key.Key_S, modifier=CTRL)
    app.pick_file(tmp_path / "r.modelacc")
    (tmp_path / "table.csv").rename(tmp_path / "moved.csv")
    app.open(tmp_path / "r.modelacc")
    app.click("Locate…", app.dialog())
    app.pick_file(tmp_path / "moved.csv")
    assert app.review.data.input.source.name == "moved.csv"
    app.click("Save")
    app.menu("Apply Review to New Data…")
    app.pick_file(write(transactions().with_columns(pl.col("score_a") / 2), "next.csv"))
    assert "no longer met" in app.dock("threshold").panel.detail


DOOMED = """
import sys
from modelacc_gui.records import replace
from pathlib import Path
from PySide6.QtWidgets import QApplication
from modelacc_gui.app import start
from modelacc_gui.review.saved.row_notes import note_on

window = start(Path(sys.argv[1]))
engine = window.engine
note = lambda: note_on(engine.review.data, 5, "keep me")
engine.opened.connect(lambda: engine.edit(replace(engine.review, row_notes=(note(),))))
window.session.open_path(sys.argv[2])
QApplication.exec()
"""


STARTED_ON_A_FILE = """
import os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication, QMessageBox
from modelacc_gui.app import start

window = start(Path(sys.argv[1]), sys.argv[2])
while window.engine.runner.jobs:
    QApplication.processEvents()
print(window.windowTitle(), [box.text() for box in window.findChildren(QMessageBox)], flush=True)
os._exit(0)
"""


@pytest.mark.parametrize(("name", "shown"), [("given.csv", "given.csv[*]"), ("gone.csv", "Cannot")])
def test_a_file_read_before_the_window_exists_reaches_it(tmp_path, name, shown):
    transactions(100).write_csv(tmp_path / "given.csv")
    command = [sys.executable, "-P", "-c", STARTED_ON_A_FILE, tmp_path / "own", tmp_path / name]
    assert shown.encode() in subprocess.run(command, capture_output=True, check=True).stdout


def test_notes_are_recovered_after_a_kill(launch, qtbot, write, tmp_path):
    folder = tmp_path / "preferences"
    with subprocess.Popen(
        [sys.executable, "-P", "-c", DOOMED, folder, write(transactions(100))]
    ) as doomed:
        try:
            qtbot.waitUntil(lambda: any(folder.glob("recovery/*.modelacc")), timeout=60_000)
            assert not launch().window.notices.isVisible()  # A living window's copy is not offered.
        finally:
            doomed.kill()
    app = launch()
    app.click("Recover")
    assert app.column("Note")[5] == "keep me" and app.window.isWindowModified()


def test_autosave_warns_of_a_full_disk_and_keeps_its_last_copy(opened, tmp_path, monkeypatch):
    take_notes(opened)

    def copies():
        return [path.read_text() for path in tmp_path.glob("preferences/recovery/*.modelacc")]

    opened.bot.waitUntil(lambda: "mislabelled?" in "".join(copies()))

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    opened.choose("Model", "score_b")
    opened.bot.waitUntil(opened.window.notices.isVisible)
    assert "mislabelled?" in "".join(copies())


def test_a_bookmark_keeps_its_threshold_on_new_data_and_leaves_complexities(opened, write):
    take_notes(opened)
    threshold = opened.widget("Threshold", opened.dock("threshold")).text()
    opened.go_to("Compare", "The simplest")
    opened.type("score_a", "10")
    write(transactions(3000, seed=1))
    opened.press(Qt.Key.Key_F5)
    opened.menu("★ Misses", opened.window.menus.bookmarks)
    assert opened.widget("Threshold", opened.dock("threshold")).text() == threshold
    assert opened.review.settings.choose.complexities == {"score_a": 10}
