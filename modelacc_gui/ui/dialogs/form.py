"""What the dialogs share: a form, a line for problems, and OK and Cancel."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from modelacc_gui.ui.widgets.safe_text import Label

_FRAME = QSize(8, 48)
"""Room for the title bar and borders that the system adds."""


class FittedDialog(QDialog):
    """A dialog that is never larger than the screen, so that its buttons can be reached."""

    def showEvent(self, event: QShowEvent) -> None:
        self.resize(self.size().boundedTo(self.screen().availableSize() - _FRAME))
        super().showEvent(event)


class FormDialog(FittedDialog):
    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(380)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = QFormLayout()
        self.problem = Label(look="problem", wrap=True)
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.buttons.accepted.connect(self.submit)
        self.buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout(self)
        self.column.addLayout(self.form)
        self.column.addWidget(self.problem)
        self.column.addWidget(self.buttons)

    def add_row(self, label: str, widget: QWidget) -> None:
        widget.setAccessibleName(label)
        self.form.addRow(label, widget)

    def submit(self) -> None:
        self.accept()


class CheckList(QListWidget):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click anywhere on a line ticks it."""
        item = self.itemAt(event.position().toPoint())
        before = item and item.checkState()
        super().mouseReleaseEvent(event)
        if item and item.checkState() == before:
            is_ticked = before == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)

    def offer(self, names: Iterable[str], checked: Collection[str] = ()) -> None:
        self.clear()
        for name in names:
            item = QListWidgetItem(name or "(empty)", self)
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setCheckState(
                Qt.CheckState.Checked if name in checked else Qt.CheckState.Unchecked
            )

    @property
    def checked(self) -> tuple[str, ...]:
        items = (self.item(row) for row in range(self.count()))
        return tuple(
            i.data(Qt.ItemDataRole.UserRole)
            for i in items
            if i.checkState() == Qt.CheckState.Checked
        )
