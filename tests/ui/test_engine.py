import gc
import os
import random
import threading
import weakref
from contextlib import suppress

import pytest
from PySide6.QtWidgets import QApplication, QPlainTextEdit
from support import SAMPLES, transactions

from modelacc_gui.analyses.rows.selections import selection_options
from modelacc_gui.analyses.workspaces import (
    are_rows_shown,
    rows_on_show,
    workspaces_for,
)
from modelacc_gui.engine import watcher
from modelacc_gui.errors import Command, InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores import one_class
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.settings import ScopeSettings, TableSettings, ViewSettings
from modelacc_gui.ui.dialogs.note import NoteDialog
from modelacc_gui.views.panel import Choice, Number, Slider, Ticks, Typed


@pytest.fixture
def on_workers(monkeypatch):
    """Treat every file as large, so that all answers take the slow road."""
    monkeypatch.setattr(watcher, "_SMALL", 0)


def test_a_drag_sorts_nothing_and_starts_no_job(on_workers, opened, monkeypatch):
    monkeypatch.setattr(one_class, "rank_scores", None)
    curve = opened.dock("roc").panel.plots[0].marks[-1]
    for position in range(100, 2000, 300):
        opened.widget("Threshold slider").setValue(position)
        assert not opened.engine.runner.jobs
    assert opened.dock("roc").panel.plots[0].marks[-1] is curve


def test_work_is_cancelled_at_once_and_can_be_resumed(on_workers, app, write, monkeypatch):
    gate, real = threading.Event(), one_class.rank_scores
    monkeypatch.setattr(one_class, "rank_scores", lambda *given: gate.wait(30) and real(*given))
    app.window.session.open_path(write(transactions()))
    app.bot.waitUntil(
        lambda: app.dock("roc") is not None and app.dock("roc").state.cover.isVisible()
    )
    assert app.dock("roc").state.state == "busy"
    app.menu("Cancel Running Work")
    assert not app.engine.runner.jobs and "Cancelled" in app.dock("roc").state.cover.text()
    gate.set()
    app.bot.wait(200)
    app.click("Resume")
    assert app.dock("roc").state.state == "ready"


def test_a_closed_file_is_let_go(opened):
    list(opened.every_page())
    data = weakref.ref(opened.review.data)
    opened.open(SAMPLES / "house_prices.csv")
    opened.bot.waitUntil(lambda: gc.collect() is not None and data() is None)


def words_of(panel):
    grids = [[cell.text for row in grid.rows for cell in row] for grid in panel.grids]
    return (
        panel.answer,
        panel.footnote,
        grids,
        panel.matrix and [cell.count for cell in panel.matrix.cells],
    )


def poke(app, dice):
    """Use a control, a row or a plot of some dock on show."""
    review, workspace = app.review, app.window.arranger.workspace
    dock = app.dock(dice.choice(workspace.analyses).key)
    changes = [
        action for grid in (dock.panel.grids if dock.panel else ()) for action in grid.actions or ()
    ][:3]
    with suppress(InputError):
        for control in dock.analysis.controls(Asker(app.engine.cache), review):
            if isinstance(control, Choice):
                changes.append(control.change(dice.choice(control.options)[0]))
            elif isinstance(control, Number | Slider):
                changes.append(
                    control.change(dice.choice([control.low, min(control.high, control.low + 9)]))
                )
            elif isinstance(control, Ticks):
                changes.append(control.change(control.value[1:]))
            elif isinstance(control, Typed):
                changes.append(control.change(dice.choice(["", "accuracy>=0.9"])))
            else:
                changes.append(control.change(not control.value))
    for plot in dock.panel.plots if dock.panel else ():
        x, y = (dice.uniform(axis.low, axis.high) for axis in (plot.x, plot.y))
        changes += [plot.on_click(x, y)] if plot.on_click else []
        changes += [plot.on_brush((plot.x.low, x, plot.y.low, y))] if plot.on_brush else []
    app.engine.act(
        dice.choice([each for each in changes if not isinstance(each, Command)] or [Change()])
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_SEEDS", "3"))))
def test_a_monkey_leaves_no_crash_and_no_stale_figure(on_workers, app, write, monkeypatch, seed):
    monkeypatch.setattr("modelacc_gui.review.state.review.AUTOMATIC_ROUNDS", 20)
    dice, engine, session = random.Random(seed), app.engine, app.window.session
    files = [
        write(transactions(800)),
        write("y,pred\n1,1\n1,1\n", "tiny.csv"),
        *map(str, sorted(SAMPLES.glob("*.csv"))),
    ]

    def choose_rows():
        if app.review.predictions:
            data = app.review.data
            change = ViewSettings.model.to(dice.choice(data.names)) | ViewSettings.positive.to(
                dice.choice(data.classes or [None])
            )
            change |= TableSettings.selection.to(dice.choice(selection_options(app.review))[0])
            engine.change(
                change
                | TableSettings.sort_by.to(dice.choice([None, *app.window.table.model.names]))
            )

    written = []

    def write_note():
        if (
            app.review.predictions
            and app.table.model().rowCount()
            and not app.review.settings.table.selection
        ):
            app.table.selectRow(dice.randrange(app.table.model().rowCount()))
            app.window.table.add_note()
        else:
            app.window.notes.add_bookmark()
        session.reload()
        for dialog in [each for each in app.window.findChildren(NoteDialog) if each.isVisible()]:
            QApplication.processEvents()
            written.append(f"note {dice.random()}")
            dialog.findChild(QPlainTextEdit).appendPlainText(written[-1])
            dialog.submit()

    def notes_held():
        return " ".join(each.note for each in (*app.review.bookmarks, *app.review.row_notes))

    def discard(go_on):
        assert all(text in notes_held() for text in written)
        written.clear()
        go_on()

    def undo():
        before = notes_held()
        engine.undo()
        if notes_held() != before:
            engine.redo()

    session.before_replacing = discard
    acts = {
        write_note: 2,
        lambda: session.open_path(dice.choice(files)): 2,
        session.close_review: 0.3,
        lambda: engine.change(
            ViewSettings.workspace.to(dice.choice(workspaces_for(app.review)).key)
        ): 5,
        lambda: app.window.arranger.workspace and poke(app, dice): 12,
        lambda: (
            app.dock("threshold") and app.dock("threshold")._slider.setValue(dice.randrange(2001))
        ): 3,
        choose_rows: 3,
        undo: 2,
        engine.redo: 1,
        lambda: engine.change(ScopeSettings.filters.to(())): 1,
        lambda: (engine.cancel(), engine.resume()): 0.5,
    }
    app.open(files[0])
    for _ in range(12):
        for act in dice.choices(list(acts), list(acts.values()), k=14):
            act()
            QApplication.processEvents()
        app.settle()
        app.window.grab()
        assert not app.failures
        assert all(text in notes_held() for text in written)
        for dock in app.window.arranger.docks.values():
            assert (
                not dock.is_placed or dock.state.state != "busy" or dock.visibleRegion().isEmpty()
            )
            if (
                dock.is_placed
                and dock.state.state == "ready"
                and not dock.visibleRegion().isEmpty()
            ):
                assert words_of(dock.panel) == words_of(dock.analysis.show(Asker(), app.review))
        if are_rows_shown(app.review) and app.window.table.state.state == "ready":
            assert app.table.model().rowCount() == len(rows_on_show(Asker(), app.review))
