"""The first rows of a table, with each column's role above it. A click on a role changes it."""

from functools import partial
from typing import Any

import polars as pl
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QTableView

from modelacc_gui.data.roles import SEVERAL, AnyRoles, Role, Roles, roles_of
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.ui.panel.grid_view import (
    ALIGNMENT,
    BACKGROUND,
    DISPLAY,
    FOREGROUND,
    LEFT,
    NO_PARENT,
    Index,
    fit_rows,
    plain_table,
)
from modelacc_gui.ui.widgets import theme
from modelacc_gui.wording import cut_off, without_midnight

OUTPUT = "output"
_CAN_COMBINE = {"id", "group", "series"}
_PREVIEW_ROWS = 30
_ROLE_ROW = 0
_REASON_ROW = 1
_HEADING_ROWS = 2
_WIDEST_IN_DIGITS = 24


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.rows = pl.DataFrame()
        self.titles: dict[str, str] = {}
        self.reasons: dict[str, str] = {}

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return _HEADING_ROWS + len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.names):
            return None
        return {DISPLAY: self.names[section], ALIGNMENT: LEFT}.get(role)

    def text(self, row: int, name: str) -> str:
        if row == _ROLE_ROW:
            return f"{self.titles.get(name, 'No role')} ▾"
        if row == _REASON_ROW:
            return self.reasons.get(name, "")
        cell = as_text(self.rows[name].slice(row - _HEADING_ROWS, 1))[0] or ""
        return cut_off(without_midnight(cell), 200)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        name = self.names[index.column()]
        if role == DISPLAY:
            return self.text(index.row(), name)
        if index.row() >= _HEADING_ROWS:
            return None
        has_role = name in self.titles
        if role == BACKGROUND:
            return theme.color("accent", 0.16) if has_role else theme.color("faint", 0.3)
        if role == FOREGROUND:
            return theme.color("ink" if has_role and index.row() == _ROLE_ROW else "muted")
        return None


class RoleTable(QTableView):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        plain_table(self, "Columns and their roles")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self._model = _Model()
        self.setModel(self._model)
        fit_rows(self, 6)
        self.menu = QMenu(self)
        self.singles: dict[str, str] = {}
        """The column of each role that only one column can have."""
        self.lists: dict[str, list[str]] = {OUTPUT: []}
        """The columns of each role that several can have."""
        self._offered: dict[str, Role] = {}
        self.clicked.connect(self._pop_up)
        self.horizontalHeader().sectionClicked.connect(
            lambda place: self._pop_up(self._model.index(0, place))
        )

    def show_roles(
        self,
        table: Table,
        roles: AnyRoles,
        shared: dict[str, tuple[Role, list[str]]],
        reasons: dict[str, str],
    ) -> None:
        kind: type = type(roles)
        self._offered = {role: about for role, (about, _) in shared.items()} | roles_of(kind)
        self.lists = {role: list(columns) for role, (_, columns) in shared.items()}
        if isinstance(roles, Roles):
            self.lists |= {role: list(roles.columns_of(role)) for role in SEVERAL}
        single = [role for role in roles_of(kind) if role not in self.lists]
        self.singles = {role: name for role in single if (name := getattr(roles, role))}
        with_role = {*self._titles(), *reasons}
        model = self._model
        model.beginResetModel()
        model.names = sorted(table.columns, key=lambda name: name not in with_role)
        model.rows = table.head(_PREVIEW_ROWS)
        model.reasons = reasons
        model.titles = self._titles()
        model.endResetModel()
        measure = self.fontMetrics().horizontalAdvance
        for place, name in enumerate(model.names[:100]):
            texts = [
                name,
                "Model's output ▾",
                *(model.text(row, name) for row in range(min(6, model.rowCount()))),
            ]
            self.setColumnWidth(
                place, min(max(map(measure, texts)), _WIDEST_IN_DIGITS * measure("0")) + 18
            )

    def _titles(self) -> dict[str, str]:
        titles = {
            name: self._offered[role].title
            for role, columns in self.lists.items()
            for name in columns
        }
        for role, name in self.singles.items():
            title = self._offered[role].title
            titles[name] = f"{titles[name]}, {title.lower()}" if name in titles else title
        return titles

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._pop_up(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _pop_up(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        name = self._model.names[index.column()]
        self.menu.clear()
        self.menu.setToolTipsVisible(True)
        for role, about in self._offered.items():
            action = self.menu.addAction(about.title, partial(self._toggle, name, role))
            action.setToolTip(about.meaning.partition(";")[0])
            action.setCheckable(True)
            action.setChecked(role in self._roles_of(name))
        self.menu.addAction("No role", partial(self._toggle, name, ""))
        corner = self.visualRect(self._model.index(_ROLE_ROW, index.column())).bottomLeft()
        self.menu.popup(self.viewport().mapToGlobal(corner))

    def _toggle(self, name: str, role: str) -> None:
        """An id may be a group or a series as well. Any other role takes the place of the last."""
        had = self._roles_of(name)
        kept = had - {role} if had | {role} <= _CAN_COMBINE else set()
        for each in (had - kept) & self.lists.keys():
            self.lists[each].remove(name)
        self.singles = {
            each: column for each, column in self.singles.items() if column != name or each in kept
        }
        if role in self.lists and role not in had:
            self.lists[role].append(name)
        elif role and role not in had:
            self.singles[role] = name
        self._model.titles = self._titles()
        self._model.reasons = {
            each: why for each, why in self._model.reasons.items() if each in self._model.titles
        }
        self._model.reasons[name] = "your choice"
        self.viewport().update()
        self.changed.emit()

    @property
    def outputs(self) -> list[str]:
        return self.lists[OUTPUT]

    def _roles_of(self, name: str) -> set[str]:
        single = {role for role, column in self.singles.items() if column == name}
        return single | {role for role, columns in self.lists.items() if name in columns}
