"""Saying what kind of table this is, and which column plays which part."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTableView, QVBoxLayout, QWidget

from modelacc_gui.analyses.rows.row_view import RowView
from modelacc_gui.data import loading
from modelacc_gui.data.conventions import named
from modelacc_gui.data.guess.prediction_roles import with_chosen_models
from modelacc_gui.data.guess.table_kind import guess, recognise
from modelacc_gui.data.loading import Data
from modelacc_gui.data.roles import (
    AnyRoles,
    DatasetRoles,
    FoldRoles,
    Input,
    Join,
    Roles,
    RoundRoles,
    roles_of,
)
from modelacc_gui.data.table import Source, Table
from modelacc_gui.engine.session import Session
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions import Asker
from modelacc_gui.ui.controls import Picker
from modelacc_gui.ui.dialogs.form import CheckList, FormDialog
from modelacc_gui.ui.dialogs.join_dialog import join_file
from modelacc_gui.ui.grid_view import fit_rows, plain_table
from modelacc_gui.ui.safe_text import Label
from modelacc_gui.ui.table.model import RowViewModel
from modelacc_gui.ui.table.widths import fit_columns
from modelacc_gui.views.panel import as_options

_KINDS = (
    (Roles, "Predictions"),
    (FoldRoles, "Fold scores by complexity"),
    (DatasetRoles, "Scores of models on datasets"),
    (RoundRoles, "Repeated predictions"),
)
_CHOICES: dict[str, tuple[str, tuple[tuple[Any, str], ...]]] = {
    "task": ("Task", ((None, "Guess"), *as_options(("binary", "multiclass", "regression")))),
    "loss": ("Loss", ((None, "Guess"), *as_options(("squared", "zero-one")))),
    "higher_is_better": ("Better is", ((None, "Choose…"), (True, "higher"), (False, "lower"))),
    "larger_is_simpler": ("Simpler is", ((False, "smaller"), (True, "larger"))),
}
_LISTS = {"models": "Models' outputs", "values": "Scores", "predictions": "Predictions"}
_DECIMALS = ((None, "As the file shows"), ("point", "Point"), ("comma", "Comma"))
_COLUMN_ROLES = {role: about.title for kind, _ in _KINDS for role, about in roles_of(kind).items()}


class ColumnsDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        table: Table,
        best: Input,
        then: Callable[[Data], None],
        why: str = "",
    ) -> None:
        super().__init__(parent, f"Columns of {best.source.name}")
        self._session, self._table, self._input = session, table, best
        self._then = then
        self._kind, self._sheet, self._decimal = (
            Picker("Table"),
            Picker("Sheet"),
            Picker("Decimal mark"),
        )
        self._pickers = {role: Picker(role) for role in (*_CHOICES, *_COLUMN_ROLES)}
        self._positive, self._list = QLineEdit(placeholderText="Guess"), CheckList()
        self._list_title, self._preview, self._view = (
            Label(look="muted"),
            RowViewModel(),
            QTableView(),
        )
        self.add_row("Table", self._kind)
        self.add_row("Sheet", self._sheet)
        for role, picker in self._pickers.items():
            self.add_row(_COLUMN_ROLES.get(role) or _CHOICES[role][0], picker)
        self.add_row("Positive class", self._positive)
        self.add_row("Decimal mark", self._decimal)
        self._arrange()
        self._decimal.offer(_DECIMALS, best.source.decimal)
        self._kind.picked.connect(lambda kind: self._show_roles(self._guess(kind())))
        self._sheet.picked.connect(
            lambda sheet: self._read_again(
                replace(self._input.source, sheet=sheet), self._input.joins
            )
        )
        self._join = self.buttons.addButton(
            "Join Another File…", self.buttons.ButtonRole.ActionRole
        )
        self._join.clicked.connect(lambda: join_file(self, session, self._table, self._joined))
        self._unjoin = self.buttons.addButton("Undo the Join", self.buttons.ButtonRole.ActionRole)
        self._unjoin.clicked.connect(
            lambda: self._read_again(self._input.source, self._input.joins[:-1])
        )
        self._notes = Label(look="muted", wrap=True)
        self.column.insertWidget(1, self._notes)
        self._show_table(table, best)
        self.problem.setText(why)
        self.resize(940, 500)

    def _arrange(self) -> None:
        view = self._view
        plain_table(view, "Preview")
        view.setModel(self._preview)
        fit_rows(view, 4)
        self._list.setAccessibleName("Columns of outputs")
        self.column.removeItem(self.form)
        self.form.setParent(None)
        row = QHBoxLayout()
        row.addLayout(self.form)
        for title, widget, stretch in (
            (self._list_title, self._list, 1),
            (Label("Preview", "muted"), view, 3),
        ):
            row.addLayout(part := QVBoxLayout(), stretch)
            part.addWidget(title)
            part.addWidget(widget)
        self.column.insertLayout(0, row, 1)

    def _guess(self, blank: AnyRoles) -> AnyRoles:
        with suppress(InputError):
            return guess(self._table, blank).roles
        return blank

    def _show_table(self, table: Table, read: Input) -> None:
        self._table, self._input = table, read
        self._preview.show_rows(RowView(table, min(len(table), 200)))
        fit_columns(self._view, self._preview)
        self._sheet.offer(as_options(table.sheets), read.source.sheet)
        self.form.setRowVisible(self._sheet, len(table.sheets) > 1)
        self.problem.clear()
        joined = [f"Joined to {join.source.name}." for join in read.joins]
        self._notes.setText(" ".join([*joined, *(note.cause for note in table.notes)]))
        self._unjoin.setVisible(bool(joined))
        self._show_roles(read.roles or self._guess(recognise(table)))

    def _show_roles(self, roles: AnyRoles) -> None:
        self._roles, fields = roles, roles.__struct_fields__
        self._kind.offer(_KINDS, type(roles))
        columns = (("", "None"), *named(self._table.columns))
        for role, picker in self._pickers.items():
            self.form.setRowVisible(picker, role in fields)
            picker.offer(
                _CHOICES[role][1] if role in _CHOICES else columns, getattr(roles, role, None)
            )
        self.form.setRowVisible(self._positive, isinstance(roles, Roles))
        self._join.setVisible(isinstance(roles, Roles))
        self._positive.setText(getattr(roles, "positive", None) or "")
        self._listed = next(role for role in _LISTS if role in fields)
        self._list_title.setText(_LISTS[self._listed])
        outputs = getattr(roles, self._listed)
        outputs = (
            [name for model in outputs for name in model.columns]
            if isinstance(roles, Roles)
            else outputs
        )
        self._list.offer(self._table.columns, set(outputs))
        self._checked_at_first = self._list.checked

    def _joined(self, join: Join) -> None:
        self._read_again(self._input.source, (*self._input.joins, join))

    def _read_again(self, source: Source, joins: tuple[Join, ...]) -> None:
        wanted = Input(source, None, joins)
        job = self._session.engine.run(
            f"Opening {source.name}",
            lambda ask: loading.read_input(wanted, ask.progress),
            lambda found: self._show_table(*found),
            lambda error: self.problem.setText(error.cause),
        )
        runner = self._session.engine.runner
        self.finished.connect(lambda: runner.cancel(job))

    def submit(self) -> None:
        old, checked = self._roles, self._list.checked
        given = {
            role: p.value for role, p in self._pickers.items() if role in old.__struct_fields__
        }
        if isinstance(old, Roles):
            is_same = (checked, given["task"], given["truth"]) == (
                self._checked_at_first,
                old.task,
                old.truth,
            )
            if given["truth"] != old.truth and given["task"] == old.task:
                given["task"] = None
            given |= {
                "models": old.models if is_same else (),
                "positive": self._positive.text().strip() or None,
            }
        else:
            given[self._listed] = checked
        source = replace(self._input.source, decimal=self._decimal.value)
        wanted = Input(source, replace(old, **given), self._input.joins)
        self.buttons.button(self.buttons.StandardButton.Ok).setEnabled(False)
        table = dataclasses.replace(self._table, source=source)

        def work(ask: Asker) -> Data:
            roles = wanted.roles
            if isinstance(roles, Roles) and not roles.models:
                roles = with_chosen_models(table, roles, checked)
            return loading.interpret(table, replace(wanted, roles=roles), progress=ask.progress)

        job = self._session.engine.run("Reading the columns", work, self._finish, self._refuse)
        runner = self._session.engine.runner
        self.finished.connect(lambda: runner.cancel(job))

    def _finish(self, data: Data) -> None:
        if data.input and data.input.roles:
            self._session.preferences.remember_roles(self._table.columns, data.input.roles)
        self.accept()
        self._then(data)

    def _refuse(self, error: InputError) -> None:
        self.buttons.button(self.buttons.StandardButton.Ok).setEnabled(True)
        self.problem.setText(error.cause)
