"""Column widths from the first rows alone, since a table may have millions."""

from PySide6.QtWidgets import QTableView

from modelacc_gui.ui.table.model import RowViewModel

_MEASURED_COLUMNS = 40
_WIDEST_IN_DIGITS = 40
"""Enough for a row's three highest scores, with their classes."""
_SPARE_DIGITS = "00"
"""Later rows may hold longer numbers, and a number that is cut short misleads."""


def fit_columns(view: QTableView, model: RowViewModel) -> None:
    measure = view.fontMetrics().horizontalAdvance
    words = {column.name: column.words for column in model.row_view.added}
    numbers = model.number_columns
    view.horizontalHeader().setDefaultSectionSize(12 * measure("0"))
    for column, name in enumerate(model.names[:_MEASURED_COLUMNS]):
        longest = max((*model.page(column, 0), *words.get(name, ())), key=len, default="")
        if name in numbers:
            longest += _SPARE_DIGITS
        width = max(measure(name) + 12, measure(longest))
        view.setColumnWidth(column, min(width, _WIDEST_IN_DIGITS * measure("0")) + 17)
