"""Telling a search's parameters from its results and its records."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.score_roles import is_score_name
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.search_names import (
    BOOKKEEPING,
    PARAMETER_PREFIX,
    TRAINING_SIZE,
    TRIAL,
    is_held_out,
    is_known_parameter,
    is_of_training,
    spread_mate,
)
from modelacc_gui.data.table import as_text


def summarised_metrics(columns: Columns) -> list[str]:
    """Means that have their standard deviation beside them."""
    scores = [
        name
        for name in columns.numeric()
        if names.higher_is_better(name) is not None or f"{name}SD" in columns
    ]
    return [name for name in scores if spread_mate(name, columns) and not is_of_training(name)]


def is_result_or_record(column: Profile) -> bool:
    name = column.name
    if PARAMETER_PREFIX.match(name):
        return False
    if is_score_name(name) or is_held_out(name) or is_of_training(name):
        return True
    if "rank" in names.words(name):
        return not column.is_balanced  # A matrix has a rank too.
    is_id = names.rank_of(name, names.ID) is not None
    return is_id or names.named(name, f"{BOOKKEEPING}|{TRAINING_SIZE}|{names.FOLD}")


def settings_of(columns: Columns) -> list[str]:
    """The columns that vary, and are neither results nor records."""
    return [
        name
        for name, column in columns.items()
        if not is_result_or_record(column) and as_text(columns.table.column(name)).n_unique() > 1
    ]


def is_tuned(column: Profile) -> bool:
    """Whether its name or its values show a setting to be a parameter."""
    return is_known_parameter(column.name) or (column.is_numeric and column.is_balanced)


def parameters_of(columns: Columns, fold: str | None) -> list[str]:
    if plain := columns.matching("complexity"):
        return plain
    settings = settings_of(columns)
    if marked := [name for name in settings if PARAMETER_PREFIX.match(name)]:
        return marked
    if summarised := summarised_metrics(columns):
        # caret puts its parameters before its metrics.
        order = list(columns)
        return [name for name in settings if order.index(name) < order.index(summarised[0])]
    if columns.first(TRIAL) and any(map(is_score_name, columns)):
        return settings
    if not any(is_tuned(columns[name]) for name in settings):
        return []
    chosen = list(filter(is_known_parameter, settings))
    repeats = [*filter(None, [fold]), *columns.matching(names.ROUND)]
    # A count of errors parts the candidates too, so the columns of a grid go first.
    for name in sorted(settings, key=lambda name: not columns[name].is_balanced):
        if name not in chosen and _parts_candidates(columns[name], [*chosen, *repeats]):
            chosen.append(name)
    return chosen


def _parts_candidates(column: Profile, keys: list[str]) -> bool:
    """Whether, without this column, different candidates would be averaged as one."""
    if column.is_fractional and column.is_distinct:
        return False
    table = column.table
    return not keys or table.read([*keys, column.name]).n_unique() > table.read(keys).n_unique()
