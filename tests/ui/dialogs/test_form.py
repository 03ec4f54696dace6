"""At 200% on 1920x1080 a program has 960x540 pixels to draw in."""

import pytest
from driver import LEFT
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QDialogButtonBox
from support import transactions

from modelacc_gui.ui.dialogs.form import CheckList, FormDialog

ROOM = QSize(960, 500)
"""Less a task bar."""


@pytest.mark.parametrize(
    "entry",
    ["Columns…", "Filter Rows…", "Write a Report…", "Bookmark This View…", "Glossary", "Shortcuts"],
)
def test_a_dialogs_buttons_are_on_a_small_screen(app, write, monkeypatch, entry):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: ROOM)
    monkeypatch.setattr("modelacc_gui.ui.dialogs.report_dialog._pages", lambda ask, review: [])
    app.open(write(transactions(200)))
    app.menu(entry)
    corner = app.dialog().findChild(QDialogButtonBox).geometry().bottomRight()
    assert corner.x() < ROOM.width() and corner.y() < ROOM.height() - 30


@pytest.mark.parametrize(("size", "shown"), [((2000, 2000), (952, 452)), ((500, 300), (500, 300))])
def test_a_dialog_shrinks_only_as_far_as_the_screen_needs(qtbot, monkeypatch, size, shown):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: ROOM)
    dialog = FormDialog(None, "test")
    dialog.resize(*size)
    dialog.show()
    assert dialog.size().toTuple() == shown
    dialog.close()


@pytest.mark.parametrize("x", [10, 150], ids=["its box", "its words"])
def test_a_click_anywhere_on_a_line_turns_its_tick(qtbot, x):
    ticks = CheckList()
    qtbot.addWidget(ticks)
    ticks.offer(["a", "", "c"], ["a", "c"])
    ticks.show()
    for row in (0, 1):
        y = ticks.visualItemRect(ticks.item(row)).center().y()
        qtbot.mouseClick(ticks.viewport(), LEFT, pos=QPoint(x, y))
    qtbot.mouseClick(ticks.viewport(), LEFT, pos=QPoint(x, 150))
    assert (ticks.checked, ticks.item(1).text()) == (("", "c"), "(empty)")
