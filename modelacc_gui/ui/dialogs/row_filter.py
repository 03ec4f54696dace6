"""Building a filter that restricts every dock to some rows."""

import math

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from modelacc_gui.data.labels import canonical
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import Kind, column_kinds, column_levels, typed_day
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ScopeSettings
from modelacc_gui.ui.dialogs.form import CheckList, FormDialog
from modelacc_gui.ui.widgets.controls import Picker
from modelacc_gui.ui.widgets.safe_text import Label
from modelacc_gui.ui.widgets.typed_numbers import read_number
from modelacc_gui.views.panel import as_options

_MOST_LISTED = 2_000
_NUMBER_LIMITS = ("At least", "Less than")
_DATE_LIMITS = ("From", "Before")


class FilterDialog(FormDialog):
    def __init__(self, parent: QWidget, engine: MetricsEngine) -> None:
        super().__init__(parent, "Filter rows")
        self._engine = engine
        data = engine.review.data
        self._kind = Kind(False, False, 0, False)
        self._column = Picker("Column")
        self._values = CheckList()
        self._low = QLineEdit()
        self._high = QLineEdit()
        self._exact = QLineEdit()
        self._negated = QCheckBox("Leave these rows out, and keep the others")
        self._column.offer(as_options(dict.fromkeys([*data.features, *data.table.columns])), None)
        for label, widget in (
            ("Column", self._column),
            ("Is one of", self._values),
            ("Is exactly", self._exact),
        ):
            self.add_row(label, widget)
        self._limits = [Label(title) for title in _NUMBER_LIMITS]
        for title, field in zip(self._limits, (self._low, self._high), strict=True):
            self.form.addRow(title, field)
        self.form.addRow(self._negated)
        self._watcher = Watcher(engine, self._look, self)
        self._watcher.ready.connect(self._offer)
        self._column.picked.connect(self._watcher.refresh)
        self.finished.connect(lambda: self._watcher.set_active(False))
        self._watcher.set_active(True)
        self._column.setFocus()

    def _look(self, ask: Asker, review: Review) -> tuple[Kind, tuple[str, ...]]:
        kind = ask(column_kinds(review.data.table))[self._column.value]
        if kind.is_binned or kind.is_free_text:
            return kind, ()
        levels = ask(column_levels(review.data, self._column.value))
        empty = [""] if levels.codes.min() < 0 else []
        return kind, (*levels.names, *empty) if len(levels.names) <= _MOST_LISTED else ()

    def _offer(self, found: tuple[Kind, tuple[str, ...]]) -> None:
        self._kind, levels = found
        self._values.offer(levels)
        self.form.setRowVisible(self._values, bool(levels))
        self.form.setRowVisible(self._exact, not levels and not self._kind.is_binned)
        titles = _DATE_LIMITS if self._kind.is_date else _NUMBER_LIMITS
        for field, label, title in zip((self._low, self._high), self._limits, titles, strict=True):
            label.setText(title)
            field.setAccessibleName(title)
            self.form.setRowVisible(field, self._kind.is_binned)
            field.setPlaceholderText("YYYY-MM-DD" if self._kind.is_date else "no limit")

    def _edge(self, field: QLineEdit) -> float | None:
        if not (text := field.text().strip()):
            return None
        if not self._kind.is_date:
            value = read_number(text)
            return value if math.isfinite(value) else None
        return typed_day(text)

    def _condition(self) -> Condition:
        column = self._column.value
        negated = self._negated.isChecked()
        if self._kind.is_binned:
            low = self._edge(self._low)
            high = self._edge(self._high)
            if low is None and high is None:
                raise InputError("Give at least one limit.")
            return Condition(
                column=column,
                values=None,
                low=low,
                high=high,
                is_date=self._kind.is_date,
                negated=negated,
            )
        values = self._values.checked if self._values.count() else (canonical(self._exact.text()),)
        if not values:
            raise InputError("Tick at least one value.")
        return Condition(column, values, negated=negated)

    def submit(self) -> None:
        try:
            condition = self._condition()
        except InputError as problem:
            self.problem.setText(str(problem))
            return
        self.accept()
        self._engine.change(
            ScopeSettings.filters.to((*self._engine.review.settings.scope.filters, condition))
        )
