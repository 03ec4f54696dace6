"""Ordinary moves that must lose nothing."""

import json
import shutil
import stat
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel
from support import transactions

from modelacc_gui.data import loading
from modelacc_gui.data.roles import Input, Join
from modelacc_gui.data.table import Source
from modelacc_gui.review.saved.row_notes import with_checked_label
from modelacc_gui.ui.panel import exporting

FRAME = transactions(300)


def titles(path):
    return [mark["title"] for mark in json.loads(path.read_text())["bookmarks"]]


@pytest.fixture
def meeting(launch, write, tmp_path):
    """A saved review with a threshold, a bookmark and a note."""
    app = launch()
    app.open(write(FRAME))
    app.choose("Model", "score_b")
    app.type("Threshold", "0.07", app.dock("threshold"))
    app.bookmark("first")
    app.note(7, "label looks wrong")
    app.save_as(tmp_path / "r.modelacc")
    return app, tmp_path / "r.modelacc"


@pytest.fixture
def slow_reading(monkeypatch):
    gate = threading.Event()
    real = loading.read_table
    monkeypatch.setattr(loading, "read_table", lambda *given: gate.wait(30) and real(*given))
    yield gate
    gate.set()


@pytest.mark.parametrize(
    ("answer", "kept"),
    [("Merge", ["first", "B", "A"]), ("Overwrite", ["first", "B"]), ("Cancel", ["first", "A"])],
)
def test_a_save_notices_another_windows_save(meeting, launch, answer, kept):
    first, path = meeting
    second = launch()
    second.open(path)
    first.bookmark("A")
    first.note(9, "from A")
    first.click("Save")
    second.bookmark("B")
    second.note(9, "from B")
    second.click("Save")
    assert "changed elsewhere" in second.dialog().text()
    second.click(answer, second.dialog())
    assert titles(path) == kept
    assert ("from A" in second.column("Note")[9]) == (answer == "Merge")


def test_a_copy_leaves_the_other_windows_save(meeting, tmp_path):
    app, path = meeting
    path.write_text(theirs := path.read_text().replace('"first"', '"theirs"'))
    app.click("Save")
    app.click("Save a Copy…", app.dialog())
    app.pick_file(tmp_path / "copy.modelacc")
    assert path.read_text() == theirs and titles(tmp_path / "copy.modelacc") == ["first"]


def test_work_during_a_reload_is_kept_and_can_be_undone(meeting, write, slow_reading):
    app, _ = meeting
    write(FRAME.reverse())
    app.window.session.reload()
    app.bookmark("meanwhile")
    app.note(0, "while loading")
    left_open = app.begin_note(1, "left open")
    slow_reading.set()
    app.settle()
    app.click("OK", left_open)
    assert [mark.title for mark in app.review.bookmarks] == ["first", "meanwhile"]
    assert app.column("Note")[-2:] == ["left open", "while loading"]
    for _ in range(2):
        app.menu("Undo")
    assert [note.row for note in app.review.row_notes] == [292]
    assert app.column("txn_id")[0] == "T00299"


def test_a_renamed_column_is_chosen_again_and_keeps_its_threshold(meeting, launch, write):
    _, path = meeting
    write(FRAME.rename({"score_b": "score_new"}))
    app = launch()
    app.open(path)
    assert "no column 'score_b'" in app.dialog().text()
    app.click("Choose Columns…", app.dialog())
    app.click("OK", app.dialog())
    assert app.review.model == "score_new" and app.window.isWindowModified()
    assert app.widget("Threshold", app.dock("threshold")).text() == "0.07"
    assert app.column("Note")[7] == "label looks wrong"


def test_notes_are_readable_without_the_data_and_locating_it_is_a_change(meeting, launch, tmp_path):
    _, path = meeting
    (tmp_path / "table.csv").rename(tmp_path / "moved.csv")
    app = launch()
    app.open(path)
    app.click("Read the Notes", app.dialog())
    assert "label looks wrong" in app.widget("Bookmarks and notes", app.dialog()).toPlainText()
    app.click("Close", app.dialog())
    app.open(path)
    app.click("Locate…", app.dialog())
    app.pick_file(tmp_path / "moved.csv")
    assert app.window.isWindowModified()


@pytest.mark.parametrize("dropped", [[], ["txn_id"]])
def test_a_note_outlives_a_mended_label_and_a_removed_column(app, write, dropped):
    frame = FRAME.drop(dropped)
    app.open(write(frame))
    app.note(7, "label looks wrong")
    write(frame.drop("region"))
    app.press(Qt.Key.Key_F5)
    assert app.column("Note")[7] == "label looks wrong"
    write(frame.with_columns(frame["y_true"].clone().scatter(7, 1)).reverse())
    app.press(Qt.Key.Key_F5)
    assert "y_true was '0', and is now '1'" in app.column("Note")[292]


def test_closing_asks_about_a_running_export_and_does_not_wait_for_it(
    opened, tmp_path, monkeypatch
):
    gate = threading.Event()
    ended = []
    monkeypatch.setattr(exporting, "_report", lambda *_: ended.append(gate.wait(30)))
    opened.window.exporter.save_report()
    opened.dialog().fileSelected.emit(str(tmp_path / "report.html"))
    opened.dialog().close()
    opened.window.close()
    assert opened.window.isVisible() and "report.html" in opened.dialog().text()
    opened.click("Close Anyway", opened.dialog())
    assert not opened.window.isVisible() and not ended
    gate.set()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_saving_keeps_the_files_permissions(meeting):
    app, path = meeting
    path.chmod(0o600)
    app.bookmark("more")
    app.click("Save")
    assert titles(path) == ["first", "more"]
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_recovered_review_knows_its_file(meeting, launch, tmp_path):
    first, path = meeting
    first.bookmark("unsaved")
    folder = tmp_path / "preferences" / "recovery"
    first.bot.waitUntil(lambda: any("unsaved" in p.read_text() for p in folder.glob("*.modelacc")))
    shutil.copy(next(folder.glob("*.modelacc")), folder / "left-behind.modelacc")
    second = launch()
    second.click("Recover")
    second.click("Save")
    assert titles(path) == ["first", "unsaved"]


def test_a_good_save_ends_the_autosave_warning(meeting, monkeypatch):
    app, _ = meeting

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        app.bookmark("more")
        app.bot.waitUntil(app.window.notices.isVisible)
    app.click("Save")
    assert not app.window.notices.isVisible()


def test_a_weight_stays_with_the_review_that_chose_it(app, write):
    app.open(write(FRAME))
    app.click("Columns…")
    app.give_role("amount", "Weight")
    app.click("OK", app.dialog())
    app.bookmark("weighted")
    assert app.review.data.roles.weight == "amount"
    app.open(write(FRAME.head(200), "next.csv"))
    app.click("Discard", app.dialog())
    assert len(app.review.data) == 200 and not app.review.data.roles.weight


def test_the_autosave_warning_outlasts_a_reload(meeting, monkeypatch):
    app, _ = meeting

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    app.bookmark("more")
    app.bot.waitUntil(app.window.notices.isVisible)
    app.press(Qt.Key.Key_F5)
    assert app.window.notices.isVisible()


def test_quitting_asks_if_the_reviews_file_was_deleted(meeting):
    app, path = meeting
    path.unlink()
    app.window.close()
    app.click("Save", app.dialog())
    assert titles(path) == ["first"]


def test_a_merge_names_contradictory_label_checks(meeting, launch):
    first, path = meeting
    second = launch()
    second.open(path)
    for app, label in ((first, "1"), (second, "0")):
        app.engine.edit(with_checked_label(app.review, 7, label))
        app.click("Save")
    second.click("Merge", second.dialog())
    said = " ".join(
        label.toolTip() + label.text() for label in second.window.notices.findChildren(QLabel)
    )
    assert "Row 8 was checked both as" in said


def test_applying_a_review_asks_for_the_file_in_the_place_of_its_join(app, write):
    scores = FRAME.select("txn_id", "score_a")
    outcomes = FRAME.select("txn_id", "y_true")
    join = Join(Source(write(outcomes, "outcomes.csv")), "txn_id")
    app.window.session.open_input(Input(Source(write(scores)), joins=(join,)))
    app.settle()
    app.menu("Apply Review to New Data…")
    app.pick_file(write(scores.reverse(), "next.csv"))
    app.click("Choose It…", app.dialog())
    app.pick_file(write(outcomes.with_columns(1 - FRAME["y_true"]), "next-outcomes.csv"))
    assert app.review.data.actual.sum() == len(FRAME) - FRAME["y_true"].sum()
