"""Two windows on one saved review, through any order of edits, saves, crashes and reloads."""

import itertools
import os
import shutil
import threading

import polars as pl
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from reviews import CASES
from support import review_of

from modelacc_gui.engine import autosave
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.preferences import Preferences
from modelacc_gui.engine.session import Session
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.saved.row_notes import note_on
from modelacc_gui.review.state.settings import Bookmark, ReportSettings

pytestmark = pytest.mark.usefixtures("qapp", "collecting_by_hand")
WINDOWS = st.sampled_from([0, 1])


class Window:
    """A session whose user always merges, and keeps their own side of a conflict."""

    def __init__(self, folder):
        self.engine = MetricsEngine()
        self.session = Session(self.engine, Preferences(folder))
        self.file = self.session.file
        self.failures = []
        self.engine.failed.connect(self.failures.append)
        self.session.obstructed.connect(self.failures.append)
        self.file.conflicted.connect(lambda _, request: self.file.merge_and_save(request))
        self.file.disputed.connect(lambda conflicts, then: then(dict.fromkeys(conflicts, "mine")))

    def wait(self, is_over):
        for _ in range(60_000):
            QCoreApplication.processEvents()
            if is_over():
                return
            threading.Event().wait(0.001)
        raise AssertionError("The work never ended")

    def settle(self):
        timer = self.session.autosave.findChild(QTimer)
        self.wait(lambda: not self.engine.runner.jobs and not timer.isActive())
        assert not self.failures

    def open(self, path):
        self.session.open_path(str(path))
        self.settle()

    def end(self):
        self.engine.runner.close()
        self.session.autosave.close()
        self.engine.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def work_in(review):
    """Every piece of work is a word that is used once."""
    report = review.settings.report
    titles = [mark.title for mark in review.bookmarks]
    return {
        *titles,
        *(note.note for note in review.row_notes),
        *report.requirements,
        *report.conclusion.split(),
    }


class Meeting(RuleBasedStateMachine):
    def __init__(self, folder, disk):
        super().__init__()
        self.folder = folder
        self.disk = disk
        self.frame = pl.DataFrame(CASES)
        self.path = folder / "r.modelacc"
        self.frame.write_csv(folder / "t.csv")
        self.frame.head(5).write_csv(folder / "other.csv")
        storage.save(Asker(), review_of(folder / "t.csv"), self.path)
        self.numbers = itertools.count()
        self.saved = set()
        self.added = [set(), set()]
        self.removed = [set(), set()]
        self.windows = [Window(folder / name) for name in "ab"]
        for window in self.windows:
            window.open(self.path)

    @rule(
        which=WINDOWS,
        kind=st.sampled_from(["bookmark", "note", "requirement", "conclusion"]),
        row=st.integers(0, 7),
    )
    def edit(self, which, kind, row):
        engine = self.windows[which].engine
        review = engine.review
        report = review.settings.report
        word = f"cost<={next(self.numbers)}"
        if kind == "bookmark":
            review = replace(
                review, bookmarks=(*review.bookmarks, Bookmark(word, "", review.settings))
            )
        elif kind == "note":
            word += f"@{review.data.table.text_at(row, 'case_id')}"
            review = replace(review, row_notes=(*review.row_notes, note_on(review.data, row, word)))
        elif kind == "requirement":
            review = review.changed(ReportSettings.requirements.to((*report.requirements, word)))
        else:
            review = review.changed(ReportSettings.conclusion.to(f"{report.conclusion} {word}"))
        engine.edit(review.changed(review.with_threshold(row / 10)))
        self.added[which].add(word)

    @rule(which=WINDOWS)
    def remove_a_bookmark(self, which):
        engine = self.windows[which].engine
        for mark in engine.review.bookmarks[:1]:
            engine.edit(replace(engine.review, bookmarks=engine.review.bookmarks[1:]))
            self.removed[which].add(mark.title)

    def count_as_saved(self, which):
        self.saved = (self.saved | self.added[which]) - self.removed[which]
        self.added[which] = set()
        self.removed[which] = set()

    @rule(which=WINDOWS)
    def save(self, which):
        self.windows[which].file.save(self.path)
        self.windows[which].settle()
        self.count_as_saved(which)

    @rule(which=WINDOWS, opens_another=st.booleans())
    def save_twice_slowly_and_leave(self, which, opens_another):
        window = self.windows[which]
        self.save(which)
        self.disk.clear()
        window.file.save(self.path)
        self.edit(which, "bookmark", 0)
        window.file.save(self.path)
        before = window.engine.review
        if opens_another:
            window.session.open_path(str(self.folder / "other.csv"))
        else:
            window.session.close_review()
        window.wait(lambda: window.engine.review is not before)
        window.engine.cancel()
        self.disk.set()
        window.settle()
        self.count_as_saved(which)
        assert window.file.path is None
        window.open(self.path)

    @rule(which=WINDOWS)
    def crash_and_recover(self, which):
        window = self.windows[which]
        window.settle()
        folder = window.session.preferences.folder
        copies = [
            shutil.copy(each, self.folder / "left") for each in folder.glob("recovery/*.modelacc")
        ]
        window.end()
        window = self.windows[which] = Window(folder)
        if not copies:
            window.open(self.path)
            return
        shutil.move(copies[0], folder / "recovery" / "left.modelacc")
        window.session.recover(window.session.autosave.abandoned()[0])
        window.settle()

    @rule(which=WINDOWS, seed=st.integers(0, 3))
    def reload_shuffled_data(self, which, seed):
        self.frame.sample(fraction=1, shuffle=True, seed=seed).write_csv(self.folder / "t.csv")
        self.windows[which].session.reload()
        self.windows[which].settle()

    @invariant()
    def the_file_holds_exactly_what_was_saved(self):
        assert work_in(storage.read_document(self.path)) == self.saved

    @invariant()
    def each_window_holds_its_unsaved_work(self):
        for window, added, removed in zip(self.windows, self.added, self.removed, strict=True):
            assert added - removed <= work_in(window.engine.review)

    @invariant()
    def each_note_is_on_its_own_row(self):
        for review in (window.engine.review for window in self.windows):
            for note in review.row_notes:
                assert note.note.endswith(review.data.table.text_at(note.row, "case_id"))

    def teardown(self):
        self.disk.set()
        for window in self.windows:
            window.end()


def test_no_order_of_moves_loses_work(tmp_path_factory, monkeypatch):
    disk = threading.Event()
    disk.set()
    monkeypatch.setattr(os, "fsync", lambda _: disk.wait(60))
    monkeypatch.setattr(autosave, "_DELAY_MS", 1)
    run_state_machine_as_test(
        lambda: Meeting(tmp_path_factory.mktemp("meeting"), disk),
        settings=settings(max_examples=25, stateful_step_count=20),
    )
