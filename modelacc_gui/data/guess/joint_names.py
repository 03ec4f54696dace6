"""Finding models and items that take several columns to name, such as a model and its prompt."""

import polars as pl

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import ROWS_TO_TELL
from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import AnyRoles, DatasetRoles, Roles
from modelacc_gui.data.score_shapes import JOINT
from modelacc_gui.data.table import Table
from modelacc_gui.records import replace

_MOST_ROWS = 1_000_000
_MOST_TRIED = 8
_LEAST_SHARED = 0.8
_BENCHMARK = f"{names.DATASET}|subset|suite"
_OF_THE_DATA = r".*\b(data ?set|cv|split)\b.*"
_OF_A_MODEL = (
    r"(?!.*\b(judge|grader|tokens|text|max)\b).*\b(prompt|strategy|condition|setting|config|variant"
    r"|style|mode|method|template|temperature|shots?|quantization|version|features?|inputs"
    r"|descriptor|representation|encoding|embedding|preprocessing|scaler|optimi[sz]er"
    r"|pretrained|backbone)\b.*"
)
"""Cases also come again under a visit, a rater or a try, so the values alone cannot tell."""


def with_joint_names(table: Table, given: AnyRoles, guessed: AnyRoles) -> AnyRoles | None:
    """The given roles with one more that several columns fill, if there is such a role."""
    if isinstance(given, Roles) and isinstance(guessed, Roles):
        return _of_predictions(table, given, guessed)
    if isinstance(given, DatasetRoles) and isinstance(guessed, DatasetRoles):
        return _of_scores(table, given, guessed)
    return None


def _of_scores(table: Table, given: DatasetRoles, guessed: DatasetRoles) -> DatasetRoles | None:
    """Two variants of a model on one dataset are not averaged, as two seeds are."""
    if given.model_column is not None or not guessed.model_column:
        return None
    dataset = list(filter(None, [guessed.dataset]))
    keys = [guessed.model_column]
    columns = Columns(table).without(*dataset, *keys, *guessed.values)
    columns = columns.without(*columns.matching(_OF_THE_DATA))
    settings = _settings(columns)
    others = [
        name for name in columns if name not in settings and _holds_a_few_words(columns[name])
    ]
    for name in [*settings, *others[:_MOST_TRIED]]:
        if name in others and not _lists_variants(columns, keys, name):
            continue
        possible = table.combinations([*keys, name]) * table.combinations(dataset)
        is_shared = table.combinations([*dataset, *keys, name]) >= _LEAST_SHARED * possible
        if is_shared and _is_finer(table, keys, name):
            keys.append(name)
    return replace(given, model_column=JOINT.join(keys)) if len(keys) > 1 else None


def _holds_a_few_words(column: Profile) -> bool:
    return not column.is_numeric and 1 < column.distinct <= LIMITS["models"]


def _lists_variants(columns: Columns, keys: list[str], name: str) -> bool:
    """Whether each model has words of its own here, which neither number nor name its runs."""
    table = columns.table
    repeats = columns.matching(f"{names.ROUND}|{names.FOLD}")
    if not table.parts_further(name, [*keys, *(each for each in repeats if each != name)]):
        return False
    pairs = table.read([*keys, name]).group_by([*keys, name]).len("\0")
    unnumbered = pairs.select(*keys, pl.col(name).cast(pl.String).str.replace_all(r"\d", ""))
    is_crossed = len(pairs) == table.combinations(keys) * table.combinations([name])
    is_even = pairs["\0"].n_unique() == 1
    return is_even and not is_crossed and unnumbered.n_unique() == len(pairs)


def _settings(columns: Columns) -> list[str]:
    """The columns that may tell variants of a model apart, the likeliest first."""
    settings = [
        name
        for name, column in columns.items()
        if 1 < column.distinct <= LIMITS["models"] and names.named(name, _OF_A_MODEL)
    ]
    settings.sort(key=lambda name: (columns[name].is_numeric, columns[name].distinct))
    return settings[:_MOST_TRIED]


def _of_predictions(table: Table, given: Roles, guessed: Roles) -> Roles | None:
    if given.models or table.log or len(table) > _MOST_ROWS:
        return None
    if given.id is None and (item := _joint_id(table, guessed)):
        return replace(given, id=item)
    if given.model_column is None and (model := _joint_model_column(table, guessed)):
        return replace(given, model_column=model)
    return None


def _joint_id(table: Table, roles: Roles) -> str | None:
    """Ids that start again in each benchmark are of different items."""
    if roles.task != "graded" or not roles.id:
        return None
    for name in Columns(table).without(*roles.columns).matching(_BENCHMARK):
        if table.parts_further(name, [roles.id]):
            return JOINT.join([name, roles.id])
    return None


def _joint_model_column(table: Table, roles: Roles) -> str | None:
    """The name of such a column, if each model's cases come again under further columns.

    Graded items need no other column of models.
    """
    if not roles.model_column and roles.task != "graded":
        return None
    columns = Columns(table).without(*roles.columns)
    case = _case_column(roles, columns)
    if case is None:
        return None
    keys = list(filter(None, [roles.model_column]))
    for name in _settings(columns):
        if _is_finer(table, keys, name) and _share_cases(table, [*keys, name], case, roles):
            keys.append(name)
    joint = JOINT.join(keys)
    return joint if joint and joint != roles.model_column else None


def _case_column(roles: Roles, columns: Columns) -> str | None:
    """What tells cases apart: their id, or else a measurement."""
    if roles.id and len(columns.all[roles.id].all_values) < len(columns.table):
        return roles.id
    truth = columns.all.get(roles.truth or "")
    if truth is not None and truth.is_fractional and truth.distinct >= ROWS_TO_TELL:
        return truth.name
    return None


def _is_finer(table: Table, keys: list[str], name: str) -> bool:
    return table.combinations(keys) < table.combinations([*keys, name]) <= LIMITS["models"]


def _share_cases(table: Table, keys: list[str], case: str, roles: Roles) -> bool:
    """With ids, a model may lack a few. Without, rows pair off by their order."""
    if case == roles.id:
        marks = list(filter(None, [case, roles.truth]))
        possible = table.combinations(keys) * table.combinations(marks)
        return table.combinations([*keys, *marks]) >= _LEAST_SHARED * possible
    cases = table.read([*keys, case]).group_by(keys).agg(pl.col(case).cast(pl.String).sort())[case]
    return cases.n_unique() == 1
