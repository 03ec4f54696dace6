"""The kinds of table. Each gives its roles, how they are guessed, and how it is built."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct

from modelacc_gui.data.guess.curve_roles import guess_curves
from modelacc_gui.data.guess.dataset_roles import guess_datasets
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.guess.round_roles import guess_rounds
from modelacc_gui.data.guess.search_roles import guess_folds
from modelacc_gui.data.roles import (
    AnyRoles,
    CurveRoles,
    DatasetRoles,
    FoldRoles,
    Guess,
    Input,
    NumberRoles,
    Role,
    Roles,
    RoundRoles,
    roles_of,
)
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.build import build_predictions
from modelacc_gui.data.tables.curves import Curves, build_curves
from modelacc_gui.data.tables.datasets import DatasetScores, build_datasets
from modelacc_gui.data.tables.folds import FoldScores, build_folds
from modelacc_gui.data.tables.number_table import NumberTable, build_number_table, numeric_columns
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.tables.rounds import Rounds, build_rounds
from modelacc_gui.wording import and_list

Data = Predictions | FoldScores | Curves | DatasetScores | Rounds | NumberTable
Account = list[tuple[str, str | None]]
"""What a table was taken to hold, as pairs such as ("truth", "y")."""


class TableKind(Struct, frozen=True, eq=False, kw_only=True):
    title: str
    slot: Literal["predictions", "folds", "curves", "datasets", "rounds", "numbers"]
    """Where a review holds its one table of this kind."""
    roles: Callable[[], AnyRoles]
    """Its type of roles. Called, it gives them with nothing chosen."""
    data: type
    outputs_field: str
    """The field of its roles that several columns share."""
    output: Role
    guess: Callable[[Table, Any], Guess[AnyRoles]]
    build: Callable[[Table, Any, Input], Data]
    account: Callable[[Any], Account]
    command: str = ""
    """What reads it on the command line."""
    home: str | None = None
    """The key of the workspace that it opens in. None leaves that to its task."""


def _named_columns(data: Data) -> Account:
    if data.input is None:
        return []
    roles = data.input.roles
    kind: type = type(roles)
    if isinstance(roles, Roles):
        described = roles_of(kind).items()
        return [
            (about.title.lower(), and_list(roles.columns_of(role))) for role, about in described
        ]
    return [(about.title.lower(), getattr(roles, role)) for role, about in roles_of(kind).items()]


def _scores_account(data: FoldScores | Curves | DatasetScores, is_rising: bool) -> Account:
    better = "higher" if is_rising else "lower"
    return [*_named_columns(data), ("scores", data.metric), ("better", better)]


def _predictions_account(data: Predictions) -> Account:
    others = [(role, name) for role, name in _named_columns(data) if role != "truth"]
    truth = and_list(data.stated_truth, 1)
    return [("task", data.task), ("truth", truth), ("models", and_list(data.names, 4)), *others]


def _search_account(data: FoldScores) -> Account:
    parameters = and_list([each.name for each in data.tuned], 4)
    return [("parameters", parameters), *_scores_account(data, data.sign > 0)]


def _rounds_account(data: Rounds) -> Account:
    predictions = and_list(data.roles.predictions, 2)
    return [("loss", data.roles.loss), ("prediction", predictions), *_named_columns(data)]


_SCORE = Role("Score", "How well a model did.")
PREDICTIONS = TableKind(
    title="Predictions",
    slot="predictions",
    roles=Roles,
    data=Predictions,
    outputs_field="models",
    output=Role("Model's output", "Scores, labels or predicted numbers."),
    guess=guess_roles,
    build=build_predictions,
    account=_predictions_account,
    command="modelacc report with {truth}",
)
SEARCH = TableKind(
    title="Results of a search",
    slot="folds",
    roles=FoldRoles,
    data=FoldScores,
    outputs_field="values",
    output=_SCORE,
    guess=guess_folds,
    build=build_folds,
    account=_search_account,
    command="modelacc simplest",
    home="choose",
)
CURVE = TableKind(
    title="Learning curve",
    slot="curves",
    roles=CurveRoles,
    data=Curves,
    outputs_field="values",
    output=_SCORE,
    guess=guess_curves,
    build=build_curves,
    account=lambda data: _scores_account(data, data.sign > 0),
    command="modelacc learning-curve",
    home="learning",
)
DATASET_SCORES = TableKind(
    title="Scores of models on datasets",
    slot="datasets",
    roles=DatasetRoles,
    data=DatasetScores,
    outputs_field="values",
    output=_SCORE,
    guess=guess_datasets,
    build=build_datasets,
    account=lambda data: _scores_account(data, data.higher_is_better),
    command="modelacc rank",
    home="datasets",
)
ROUNDS = TableKind(
    title="Repeated predictions",
    slot="rounds",
    roles=RoundRoles,
    data=Rounds,
    outputs_field="predictions",
    output=Role("Prediction", "One round's predictions, or all of them in long form."),
    guess=guess_rounds,
    build=build_rounds,
    account=_rounds_account,
    command="modelacc bias-variance",
    home="bias-variance",
)
NUMBERS = TableKind(
    title="Numbers for the Lab",
    slot="numbers",
    roles=NumberRoles,
    data=NumberTable,
    outputs_field="columns",
    output=Role("Number", "A column that the Lab can fit, or fit from."),
    guess=lambda table, given: Guess(NumberRoles(columns=given.columns or numeric_columns(table))),
    build=build_number_table,
    account=lambda data: [("numbers", and_list(data.roles.columns, 4))],
    home="lab",
)
KINDS = (PREDICTIONS, SEARCH, CURVE, DATASET_SCORES, ROUNDS, NUMBERS)


def kind_of(held: Data | AnyRoles) -> TableKind:
    return next(kind for kind in KINDS if type(held) in (kind.data, kind.roles))
