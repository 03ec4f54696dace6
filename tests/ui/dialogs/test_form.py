"""At 200% on 1920x1080 a program has 960x540 pixels to draw in."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QDialogButtonBox
from support import transactions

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
