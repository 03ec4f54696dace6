"""Choosing the size and the resolution of a plot that is to be saved."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from modelacc_gui.errors import InputError
from modelacc_gui.ui.dialogs.form import FormDialog
from modelacc_gui.ui.widgets.typed_numbers import read_number
from modelacc_gui.views.picture_size import PictureSize


class PictureDialog(FormDialog):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, size: PictureSize) -> None:
        super().__init__(parent, "Save the plot")
        self._width = QLineEdit(f"{size.width:g}")
        self._height = QLineEdit("" if size.height is None else f"{size.height:g}")
        self._height.setPlaceholderText("To fit the plot")
        self._resolution = QLineEdit(f"{size.dots_per_inch:g}")
        self.add_row("Width (mm)", self._width)
        self.add_row("Height (mm)", self._height)
        self.add_row("Resolution (dpi)", self._resolution)

    def submit(self) -> None:
        height = self._height.text().strip()
        try:
            size = PictureSize(
                width=read_number(self._width.text().strip()),
                height=read_number(height) if height else None,
                dots_per_inch=read_number(self._resolution.text().strip()),
            )
        except InputError as problem:
            self.problem.setText(problem.cause)
            return
        self.accept()
        self.chosen.emit(size)
