"""The offline help: shortcuts, the glossary and About."""

import html
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QPlainTextEdit,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from modelacc_gui.licences import all_licences
from modelacc_gui.ui.dialogs.form import FittedDialog
from modelacc_gui.version import VERSION

_GESTURES = (
    ("Ctrl+1 … Ctrl+7", "Go to a tab"),
    ("← →", "On the slider: the next observed score (with Shift, ten)"),
    ("Drag", "On a plot: move the threshold, or brush rows"),
    ("Wheel, + −", "On a plot: zoom (0 resets it)"),
    ("Shift+drag, arrows", "On a plot: pan"),
    ("Enter", "On a regression plot: list the rows in view. In a table of results: choose the row"),
    ("Ctrl+C", "Copy the plot or table that has the focus"),
    ("N, S", "In the table: note on the row, sort by the column"),
    ("Menu key", "Copy, save or float the dock that has the focus"),
)


def _show_dialog(parent: QWidget, title: str, text: QWidget, size: QSize) -> QDialogButtonBox:
    dialog = FittedDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    text.setAccessibleName(title)
    buttons.rejected.connect(dialog.reject)
    column = QVBoxLayout(dialog)
    column.addWidget(text)
    column.addWidget(buttons)
    dialog.resize(size)
    dialog.show()
    return buttons


def show_page(parent: QWidget, title: str, page: str) -> QDialogButtonBox:
    """Open a dialog on some HTML, and give its row of buttons."""
    text = QTextBrowser(openLinks=False)
    text.document().setDocumentMargin(14)
    text.setHtml(page)
    return _show_dialog(parent, title, text, QSize(620, 560 if len(page) > 1000 else 280))


def show_licences(parent: QWidget) -> None:
    text = QPlainTextEdit(readOnly=True)
    text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    text.setPlainText(all_licences())
    _show_dialog(parent, "Licences", text, QSize(800, 600))


def show_shortcuts(parent: QWidget, actions: list[QAction]) -> None:
    keys = [(a.shortcut().toString(), a.text().replace("&", "").rstrip("…")) for a in actions]
    rows = "".join(
        f"<tr><td><b>{html.escape(key)}</b></td><td>{html.escape(what)}</td></tr>"
        for key, what in (*keys, *_GESTURES)
        if key
    )
    show_page(parent, "Shortcuts", f"<table cellspacing='5'>{rows}</table>")


def show_glossary(parent: QWidget) -> None:
    show_page(
        parent,
        "Glossary",
        files("modelacc_gui.resources").joinpath("glossary.html").read_text("utf-8"),
    )


def show_about(parent: QWidget, folder: Path) -> None:
    buttons = show_page(
        parent,
        "About ModelAcc",
        f"<h2>ModelAcc {VERSION}</h2><p>How good is this model, really? It works offline, and "
        "never changes your files.</p><p>Free under the MIT licence. It uses Qt and PySide6 under "
        "the LGPL.</p><p>The log (modelacc.log), your preferences and autosaved work are in<br>"
        f"<b>{html.escape(str(folder))}</b></p>",
    )
    licences = buttons.addButton("&Licences", QDialogButtonBox.ButtonRole.ActionRole)
    licences.setAutoDefault(False)
    licences.clicked.connect(lambda: show_licences(parent))
