"""Stating a text file's encoding, which is never guessed."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from modelacc_gui.ui.dialogs.form import FormDialog
from modelacc_gui.ui.widgets.controls import Picker

_USUAL = (
    ("cp1252", "Western European (cp1252)"),
    ("utf-16", "Unicode text from Excel (utf-16)"),
    ("cp1250", "Central European (cp1250)"),
    ("cp1251", "Cyrillic (cp1251)"),
    ("gb18030", "Simplified Chinese (gb18030)"),
    ("big5", "Traditional Chinese (big5)"),
    ("cp932", "Japanese (cp932)"),
    ("cp949", "Korean (cp949)"),
    ("mac-roman", "Old Macintosh (mac-roman)"),
)


def ask_encoding(parent: QWidget, then: Callable[[str], None]) -> None:
    dialog = FormDialog(parent, "Text encoding")
    usual = Picker("Encoding")
    usual.offer(_USUAL, None)
    other = QLineEdit(placeholderText="such as iso-8859-7")
    dialog.add_row("Encoding", usual)
    dialog.add_row("Or another", other)
    dialog.accepted.connect(lambda: then(other.text().strip() or usual.value))
    dialog.open()
