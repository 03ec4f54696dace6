"""File pickers and messages. None blocks: each calls back when the user has answered."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from modelacc_gui.data.read.folder import EXTENSIONS
from modelacc_gui.review.saved.storage import SUFFIX

_OPENABLE = [
    f"Tables and reviews ({' '.join(f'*.{e}' for e in (*EXTENSIONS, SUFFIX[1:]))})",
    "All files (*)",
]


def _dialog(parent: QWidget, title: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    return dialog


def open_file(
    parent: QWidget, title: str, then: Callable[[str], None], folder: bool = False
) -> None:
    dialog = _dialog(
        parent,
        title,
        QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFile,
    )
    if not folder:
        dialog.setNameFilters(_OPENABLE)
    dialog.fileSelected.connect(then)
    dialog.open()


def open_files(parent: QWidget, title: str, then: Callable[[list[str]], None]) -> None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilters(_OPENABLE)
    dialog.filesSelected.connect(then)
    dialog.open()


def save_as(
    parent: QWidget, name: str, kinds: dict[str, str], then: Callable[[Path], None]
) -> None:
    """Ask where to save. `kinds` names each extension. The path always ends in one of them."""
    dialog = _dialog(parent, "Save as", QFileDialog.FileMode.AnyFile)
    filters = {f"{label} (*.{kind})": kind for kind, label in kinds.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(re.sub(r"[^\w-]+", "-", name.lower()).strip("-"))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))

    def chosen(path: str) -> None:
        if Path(path).suffix[1:].lower() in kinds:
            then(Path(path))
        else:  # Adding an extension now could overwrite a file that the user was not asked about.
            tell(parent, f"Nothing was saved: the name must end in .{' or .'.join(kinds)}.")

    dialog.fileSelected.connect(chosen)
    dialog.open()


def tell(
    parent: QWidget, text: str, choices: Mapping[str, Callable[[], object]] | None = None
) -> QMessageBox:
    """A message, with a button for each choice and one that does nothing."""
    box = QMessageBox(QMessageBox.Icon.Warning, "ModelAcc", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    acts = {
        box.addButton(label, QMessageBox.ButtonRole.AcceptRole): act
        for label, act in (choices or {}).items()
    }
    box.setEscapeButton(
        box.addButton(
            QMessageBox.StandardButton.Cancel if choices else QMessageBox.StandardButton.Ok
        )
    )
    box.finished.connect(lambda: acts.get(box.clickedButton(), lambda: None)())  # type: ignore[call-overload]
    box.open()
    return box
