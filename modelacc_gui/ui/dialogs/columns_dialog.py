"""Saying what kind of table this is, and which column plays which part."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, get_args

from PySide6.QtWidgets import QLineEdit, QWidget

from modelacc_gui.analyses.overview.further_columns import further_columns
from modelacc_gui.analyses.overview.summary import trial_of
from modelacc_gui.data import loading
from modelacc_gui.data.dates import has_unclear_dates
from modelacc_gui.data.guess.chosen_columns import with_chosen_models
from modelacc_gui.data.guess.prediction_roles import reasons_for
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.kinds import KINDS, Data, kind_of
from modelacc_gui.data.labels import canonical
from modelacc_gui.data.roles import (
    SEVERAL,
    AnyRoles,
    Choice,
    FoldRoles,
    Input,
    Join,
    Loss,
    Role,
    Roles,
    TaskName,
    as_fields,
    roles_of,
)
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.engine.jobs import Job
from modelacc_gui.engine.session import Session
from modelacc_gui.errors import InputError, causes
from modelacc_gui.records import replace, with_fields
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.ui.dialogs.form import FormDialog
from modelacc_gui.ui.dialogs.join_dialog import join_file
from modelacc_gui.ui.dialogs.label_map import LabelMap
from modelacc_gui.ui.dialogs.readings import Readings
from modelacc_gui.ui.dialogs.role_table import OUTPUT, RoleTable
from modelacc_gui.ui.widgets.controls import Picker, labelled
from modelacc_gui.ui.widgets.flow import FlowLayout
from modelacc_gui.ui.widgets.safe_text import Label
from modelacc_gui.views.panel import as_options

_KINDS = tuple((kind, kind.title) for kind in KINDS)
_CHOICES: dict[str, tuple[str, tuple[tuple[Any, str], ...]]] = {
    "task": ("Task", ((None, "Guess"), *as_options(get_args(TaskName)))),
    "dates": (
        "Dates",
        (
            (None, "As the file shows"),
            ("day-first", "Day first"),
            ("month-first", "Month first"),
            ("year-first", "Year first"),
        ),
    ),
    "blank_is_wrong": ("A blank label", ((False, "is left out"), (True, "counts as wrong"))),
    "loss": ("Loss", ((None, "Guess"), *as_options(get_args(Loss)))),
    "higher_is_better": ("Better is", ((None, "Choose…"), (True, "higher"), (False, "lower"))),
}
_PARAMETER = Role("Parameter", "A setting that the search varied, such as a complexity.")
_DECIMALS = ((None, "As the file shows"), ("point", "Point"), ("comma", "Comma"))
_TIMING = ("duration", "start", "end")
_ROWS_TRIED = 200_000
"""The headline figure of a longer table is left until it is opened."""


def _outputs(roles: AnyRoles) -> list[str]:
    if isinstance(roles, Roles):
        return roles.output_columns
    return list(getattr(roles, kind_of(roles).outputs_field))


def _labels_in(line: QLineEdit) -> tuple[str, ...]:
    return tuple(canonical(label) for label in line.text().split(";") if label.strip())


def _has_blank_labels(roles: Roles, table: Table) -> bool:
    if roles.task is None or not TRAITS[roles.task].has_one_label:
        return False
    labels = [model.prediction for model in roles.models if model.prediction]
    return roles.blank_is_wrong or any(table.sample[name].has_nulls() for name in labels)


def _figure_of(ask: Asker, table: Table, wanted: Input) -> str:
    """A reading's headline figure, or why it has none."""
    try:
        return trial_of(ask.aside(), loading.interpret(table, wanted, progress=ask.progress))
    except InputError as error:
        return error.cause


class ColumnsDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        table: Table,
        best: Input,
        then: Callable[[Data], None],
        why: str = "",
        choices: Sequence[Choice] = (),
    ) -> None:
        super().__init__(parent, f"Columns of {best.source.name}")
        self._session = session
        self._then = then
        self._jobs: list[Job] = []
        self._fields: dict[str, QWidget] = {}
        self._kind = Picker("Table")
        self._sheet = Picker("Sheet")
        self._decimal = Picker("Decimal mark")
        self._choices = {field: Picker(title) for field, (title, _) in _CHOICES.items()}
        self._positive = QLineEdit(placeholderText="Guess")
        self._ignored = QLineEdit(placeholderText="None")
        self._censored = QLineEdit(placeholderText="Guess")
        self._label_map = LabelMap()
        self._notes = Label(look="muted", wrap=True)
        self.further = Label(look="muted", wrap=True)
        self.headline = Label(look="answer", wrap=True)
        self.roles_view = RoleTable()
        self.readings = Readings(choices)
        self._weighing: Job | None = None
        self._join = self.buttons.addButton(
            "Join Another File…", self.buttons.ButtonRole.ActionRole
        )
        self._unjoin = self.buttons.addButton("Undo the Join", self.buttons.ButtonRole.ActionRole)
        self._arrange()
        self._decimal.offer(_DECIMALS, best.source.decimal)
        self._show_table(table, best)
        self._connect()
        self._offer_readings(choices)
        self.problem.setText("" if choices else why)
        self.resize(1040, 560)

    def _arrange(self) -> None:
        bar = QWidget()
        flow = FlowLayout(bar)
        fields: list[tuple[str, str, QWidget]] = [
            ("kind", "Table", self._kind),
            ("sheet", "Sheet", self._sheet),
        ]
        fields += [(name, _CHOICES[name][0], picker) for name, picker in self._choices.items()]
        fields += [
            ("positive", "Positive class", self._positive),
            ("censored", "Censored", self._censored),
            ("ignored", "Leave out rows labelled", self._ignored),
        ]
        for name, title, editor in [*fields, ("decimal", "Decimal mark", self._decimal)]:
            self._fields[name] = labelled(title, editor)
            flow.addWidget(self._fields[name])
        for line in (self._positive, self._censored, self._ignored):
            line.setFixedWidth(10 * self.fontMetrics().horizontalAdvance("0"))
        parts = (self.readings, bar, self.roles_view, self._label_map, self.headline)
        for place, part in enumerate((*parts, self._notes, self.further)):
            self.column.insertWidget(place, part, 1 if part is self.roles_view else 0)

    def _connect(self) -> None:
        self._kind.picked.connect(lambda kind: self._show_roles(self._guess(kind.roles())))
        self._sheet.picked.connect(
            lambda sheet: self._read_again(
                replace(self._input.source, sheet=sheet), self._input.joins
            )
        )
        self._join.clicked.connect(
            lambda: join_file(self, self._session, self._table, self._joined)
        )
        self._unjoin.clicked.connect(
            lambda: self._read_again(self._input.source, self._input.joins[:-1])
        )
        self.roles_view.changed.connect(self._offer_label_map)
        self.roles_view.changed.connect(self._offer_censored)
        for signal in (
            self.roles_view.changed,
            self._label_map.changed,
            self._positive.editingFinished,
            self._censored.editingFinished,
            self._ignored.editingFinished,
            self._decimal.picked,
            *(picker.picked for picker in self._choices.values()),
        ):
            signal.connect(self._try_out)
        self.finished.connect(self._cancel_jobs)
        self.finished.connect(self._stop_weighing)

    def _offer_readings(self, choices: Sequence[Choice]) -> None:
        self.readings.setVisible(bool(choices))
        if not choices:
            return
        self.readings.picked.connect(lambda place: self._show_roles(choices[place].roles))
        table = self._table
        inputs = [replace(self._input, roles=choice.roles) for choice in choices]
        self._weighing = self._session.engine.run(
            "Trying the readings",
            lambda ask: [_figure_of(ask, table, wanted) for wanted in inputs],
            self.readings.show_figures,
        )

    def _stop_weighing(self) -> None:
        if self._weighing is not None:
            self._session.engine.runner.cancel(self._weighing)

    def _cancel_jobs(self) -> None:
        while self._jobs:
            self._session.engine.runner.cancel(self._jobs.pop())

    def _run(self, label: str, work: Callable[[Asker], Any], done: Callable[[Any], None]) -> None:
        self._cancel_jobs()
        self._jobs.append(self._session.engine.run(label, work, done, self._refuse))

    def _guess(self, blank: AnyRoles) -> AnyRoles:
        with suppress(InputError):
            return kind_of(blank).guess(loading.reshaped(self._table, blank), blank).roles
        return blank

    def _show_table(self, table: Table, read: Input) -> None:
        self._table = table
        self.readings.hide()
        self._input = read
        self._sheet.offer(as_options(table.sheets), read.source.sheet)
        self._fields["sheet"].setVisible(len(table.sheets) > 1)
        self.problem.clear()
        joined = [f"Joined to {join.source.name}." for join in read.joins]
        self._notes.setText(" ".join([*joined, causes(table.notes)]).strip())
        self._unjoin.setVisible(bool(joined))
        self._show_roles(read.roles or self._guess(likely_kinds(table)[0]))

    def _show_roles(self, roles: AnyRoles) -> None:
        self._roles = roles
        self._table = loading.reshaped(self._table, roles)
        self._kind.offer(_KINDS, kind_of(roles))
        for name in (*_CHOICES, "positive", "ignored"):
            self._fields[name].setVisible(name in roles.__struct_fields__)
        for name, picker in self._choices.items():
            picker.offer(_CHOICES[name][1], getattr(roles, name, None))
        if isinstance(roles, Roles):
            self._fields["dates"].setVisible(bool(roles.dates) or has_unclear_dates(self._table))
            self._fields["blank_is_wrong"].setVisible(_has_blank_labels(roles, self._table))
            for name in ("positive", "ignored"):
                self._fields[name].setHidden(roles.has_grades)
        self._join.setVisible(isinstance(roles, Roles))
        reasons = {}
        self.further.setVisible(isinstance(roles, Roles) and bool(roles.models))
        if isinstance(roles, Roles):
            self.further.setText(further_columns(roles, self._table.columns))
            self._positive.setText(roles.positive or "")
            self._censored.setText("; ".join(roles.censored))
            self._ignored.setText("; ".join(roles.ignored))
            reasons = reasons_for(roles, self._table)
        shared = {OUTPUT: (kind_of(roles).output, _outputs(roles))}
        if isinstance(roles, FoldRoles):
            shared["parameter"] = (_PARAMETER, list(roles.parameters))
        self.roles_view.show_roles(self._table, roles, shared, reasons)
        self._offer_label_map()
        self._offer_censored()
        self._try_out(is_quiet=True)

    def _offer_censored(self) -> None:
        is_timed = any(self.roles_view.singles.get(role) for role in _TIMING)
        self._fields["censored"].setVisible(is_timed)

    def _offer_label_map(self) -> None:
        roles = self._roles
        has_classes = isinstance(roles, Roles) and (
            not roles.task or TRAITS[roles.task].has_classes
        )
        truth = self.roles_view.singles.get("truth") if has_classes else None
        self._label_map.offer(
            self._table, truth, self.roles_view.outputs, getattr(roles, "label_map", ())
        )

    def _joined(self, join: Join) -> None:
        self._read_again(self._input.source, (*self._input.joins, join))

    def _read_again(self, source: Source, joins: tuple[Join, ...]) -> None:
        wanted = Input(source, joins=joins)
        self._run(
            f"Opening {source.name}",
            lambda ask: loading.read_input(wanted, ask.progress),
            lambda found: self._show_table(*found),
        )

    def _chosen_roles(self) -> AnyRoles:
        old = self._roles
        kind: type = type(old)
        view = self.roles_view
        given: dict[str, Any] = {role: view.singles.get(role, "") for role in roles_of(kind)}
        given |= {
            name: picker.value
            for name, picker in self._choices.items()
            if name in old.__struct_fields__
        }
        if isinstance(old, FoldRoles) and list(old.parameters) != view.lists["parameter"]:
            old = replace(old.with_parameters(view.lists["parameter"]), larger_is_simpler=None)
        if not isinstance(old, Roles):
            return with_fields(old, given | {kind_of(old).outputs_field: tuple(view.outputs)})
        return self._prediction_roles(old, given)

    def _prediction_roles(self, old: Roles, given: dict[str, Any]) -> Roles:
        """What was guessed from the old truth or the old outputs is left to be guessed again."""
        view = self.roles_view
        given |= as_fields({role: view.lists[role] for role in SEVERAL})
        is_timed = any(given[role] for role in _TIMING)
        was_timed = any(getattr(old, role) for role in _TIMING)
        is_other_shape = is_timed != was_timed or bool(given["query"]) != bool(old.query)
        if is_other_shape and given["task"] == old.task:
            given["task"] = None
        is_same_truth = given["truth"] == old.truth
        is_same = (
            is_same_truth and given["task"] == old.task and set(view.outputs) == set(_outputs(old))
        )
        if not is_same_truth and given["task"] == old.task:
            given["task"] = None
        positive = self._positive.text().strip() or None
        return replace(
            old,
            **given,
            models=old.models if is_same and old.task else (),
            positive=None if not is_same_truth and positive == old.positive else positive,
            label_map=self._label_map.pairs,
            ignored=_labels_in(self._ignored),
            censored=_labels_in(self._censored) if is_timed else (),
        )

    def _interpreter(self) -> Callable[[Asker], Data]:
        """Holds plain values only, since it runs on a worker."""
        source = replace(self._input.source, decimal=self._decimal.value)
        wanted = replace(self._input, source=source, roles=self._chosen_roles())
        table = replace(self._table, source=source)
        outputs = [name for name in table.columns if name in self.roles_view.outputs]

        def work(ask: Asker) -> Data:
            roles = wanted.roles
            if isinstance(roles, Roles) and not roles.models:
                roles = with_chosen_models(table, roles, outputs)
            return loading.interpret(table, replace(wanted, roles=roles), progress=ask.progress)

        return work

    def _try_out(self, *_: object, is_quiet: bool = False) -> None:
        self.headline.clear()
        self.buttons.button(self.buttons.StandardButton.Ok).setEnabled(True)
        if not is_quiet:
            self.problem.clear()
        if (
            len(self._table) > _ROWS_TRIED
            or not self.roles_view.outputs
            or not isinstance(self._roles, Roles)
        ):
            return
        interpret = self._interpreter()

        def work(ask: Asker) -> str:
            try:
                return trial_of(ask.aside(), interpret(ask))
            except InputError:
                if is_quiet:
                    return ""
                raise

        self._run("Trying the columns", work, self.headline.setText)

    def submit(self) -> None:
        self.buttons.button(self.buttons.StandardButton.Ok).setEnabled(False)
        self._run("Reading the columns", self._interpreter(), self._finish)

    def _finish(self, data: Data) -> None:
        if data.input and data.input.roles:
            self._session.preferences.remember_roles(self._table.columns, data.input.roles)
        self.accept()
        self._then(data)

    def _refuse(self, error: InputError) -> None:
        self.buttons.button(self.buttons.StandardButton.Ok).setEnabled(True)
        self.problem.setText(error.cause)
