"""The evidence that a column of a search is a parameter, and no result or record."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import Evidence, total
from modelacc_gui.data.guess.score_roles import is_score_name
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.score_shapes import holds_parameters
from modelacc_gui.data.search_names import (
    BOOKKEEPING,
    PARAMETER_PREFIX,
    TRAINING_SIZE,
    TRIAL,
    is_held_out,
    is_known_parameter,
    is_of_training,
    is_usual_setting,
    spread_mate,
)
from modelacc_gui.data.table import as_text

_LIKELY = 2.0
_SURE = 3.0
"""No feature of a case has this much."""
_NAMED_AS_A_SETTING = 3.0
_OF_A_GRID = 3.0
_COMES_AGAIN = 1.0
_BEFORE_THE_RESULTS = 1.0
_NAMES_ITS_ROW = -2.0
_NAMED_FOR_A_CASE = -2.0
_MOSTLY = 0.75


def summarised_metrics(columns: Columns) -> list[str]:
    """Means that have their standard deviation beside them."""
    scores = [
        name
        for name in columns.numeric()
        if names.higher_is_better(name) is not None or f"{name}SD" in columns
    ]
    return [name for name in scores if spread_mate(name, columns) and not is_of_training(name)]


def _is_unpacked(column: Profile) -> bool:
    """A dictionary of parameters has a column for each of them."""
    return any(map(PARAMETER_PREFIX.match, column.table.columns)) and holds_parameters(column)


def _holds_options(column: Profile) -> bool:
    """A few words that come again, such as the losses that were tried."""
    is_few = 2 * column.distinct <= len(column.texts)
    return is_few and not np.isfinite(column.means).any()


def _is_before_carets_results(name: str, header: list[str]) -> bool:
    places = [place for place, each in enumerate(header) if f"{each}SD" in header]
    return bool(places) and header.index(name) < places[0]


def is_result_or_record(column: Profile) -> bool:
    name = column.name
    if PARAMETER_PREFIX.match(name) or names.named(name, ".* batch size"):
        return False
    if name == "cost" and _is_before_carets_results(name, column.table.columns):
        return False  # That of a support vector machine.
    if is_score_name(name) or is_held_out(name) or is_of_training(name):
        return column.is_numeric or not _holds_options(column)
    if name.startswith("_"):
        return True  # As Weights & Biases marks its own.
    if _is_unpacked(column):
        return True
    if name.endswith("SD") and name.removesuffix("SD") in column.table.columns:
        return True  # As caret writes a deviation.
    if "rank" in names.words(name):
        return not column.is_balanced  # A matrix has a rank too.
    if names.rank_of(name, names.ID) is not None:
        return column.is_distinct or names.named(name, TRIAL) or not names.named(name, names.ANY_ID)
    return names.named(name, f"{BOOKKEEPING}|{TRAINING_SIZE}|{names.FOLD}")


def settings_of(columns: Columns) -> list[str]:
    """The columns that vary, and are neither results nor records."""
    return [
        name
        for name, column in columns.items()
        if not is_result_or_record(column) and as_text(columns.table.column(name)).n_unique() > 1
    ]


def _names_its_row(column: Profile) -> bool:
    return column.is_distinct and not column.is_numeric


def _is_before_the_results(name: str, columns: Columns) -> bool:
    header = list(columns.all)
    return not any(map(is_score_name, header[: header.index(name)]))


def _evidence(column: Profile, columns: Columns) -> Iterator[Evidence]:
    def for_parameter(weight: float, why: str) -> Evidence:
        return Evidence(column=column.name, role="parameter", weight=weight, why=why)

    if is_usual_setting(column.name):
        yield for_parameter(_NAMED_AS_A_SETTING, "its name")
    elif names.says_output(column.name) or names.says_truth(column.name):
        yield for_parameter(_NAMED_FOR_A_CASE, "named as a truth or an output")
    if column.is_balanced and column.is_numeric:
        yield for_parameter(_OF_A_GRID, "its values come equally often")
    elif 2 * column.distinct <= len(column.texts):
        yield for_parameter(_COMES_AGAIN, "its values come again")
    elif _names_its_row(column):
        yield for_parameter(_NAMES_ITS_ROW, "it names each row")
    if _is_before_the_results(column.name, columns):
        yield for_parameter(_BEFORE_THE_RESULTS, "it stands before the results")


def tuned_columns(columns: Columns, is_sure: bool = False) -> list[str]:
    """The settings that their names or their values show to be parameters."""
    enough = _SURE if is_sure else _LIKELY
    settings = settings_of(columns)
    return [name for name in settings if total(_evidence(columns[name], columns)) >= enough]


def is_a_grid(columns: Columns) -> bool:
    """Whether several settings, and no cases, tell most of the rows apart."""
    levelled = [each for each in columns.values() if 1 < each.distinct <= len(each.texts) / 2]
    named = [each for each in levelled if is_usual_setting(each.name)]
    if sum(not names.named(each.name, names.MODEL_COLUMN) for each in named) < 2:
        return False
    crossed = [each for each in levelled if each.is_fractional and each.is_balanced]
    rows = list(zip(*(each.texts for each in named + crossed), strict=True))
    return len(set(rows)) > _MOSTLY * len(rows)


def _tell_the_rows_apart(marked: list[str], columns: Columns, fold: str | None) -> bool:
    """Whether these are all that was tuned. A random search may try a candidate twice."""
    table = columns.table
    others = [name for name in tuned_columns(columns, is_sure=True) if name not in marked]
    keys = list(filter(None, [*marked, fold]))
    return table.combinations([*keys, *others]) == table.combinations(keys)


def parameters_of(columns: Columns, fold: str | None) -> list[str]:
    """The first is the complexity."""
    if plain := columns.matching("complexity"):
        return plain
    settings = settings_of(columns)
    marked = [name for name in settings if PARAMETER_PREFIX.match(name)]
    if marked and _tell_the_rows_apart(marked, columns, fold):
        models = [name for name in columns.matching(names.MODEL_COLUMN) if name in settings]
        return list(dict.fromkeys([*marked, *models]))
    if summarised := summarised_metrics(columns):
        # caret puts its parameters before its metrics, and a run's name often stands there alone.
        order = list(columns)
        before = [name for name in settings if order.index(name) < order.index(summarised[0])]
        if not all(_names_its_row(columns[name]) for name in before) or not tuned_columns(columns):
            return before
    if columns.first(TRIAL) and any(map(is_score_name, columns)):
        return settings
    if list(columns)[:2] == ["fitness", "lr0"]:
        return settings  # As Ultralytics' tuner writes them.
    # Beside folds, a column that varies may only do so from one fold to the next.
    chosen = list(dict.fromkeys([*marked, *tuned_columns(columns, is_sure=bool(fold))]))
    repeats = [*filter(None, [fold]), *columns.matching(names.ROUND)]
    others = [name for name in settings if chosen and name not in chosen]
    for name in sorted(others, key=lambda name: columns[name].is_fractional):
        if _parts_candidates(columns[name], [*chosen, *repeats]):
            chosen.append(name)
    if not repeats:
        chosen += _drawn_at_random(chosen, others, columns)
    chosen = [name for name in chosen if not _names_the_candidate(columns[name], chosen)]
    chosen.sort(key=lambda name: (not columns[name].is_numeric, not is_known_parameter(name)))
    return chosen


def _drawn_at_random(chosen: list[str], others: list[str], columns: Columns) -> list[str]:
    """More columns before the results, if rows share the chosen values unevenly, unlike repeats.

    A lone fraction is as likely a measurement, such as the model's size, unless it is the value
    of a parameter that another column names.
    """
    if not chosen or not any(map(is_score_name, columns)):
        return []
    sizes = Counter(zip(*(columns[name].texts for name in chosen), strict=True))
    if len(set(sizes.values())) == 1:
        return []
    free = [name for name in others if name not in chosen]
    before = [name for name in free if _is_before_the_results(name, columns)]
    drawn = [name for name in before if columns[name].is_fractional]
    valued = [[*names.words(name)[:1], "value"] for name in chosen]
    if len(drawn) > 1 or any(list(names.words(name)) in valued for name in drawn):
        return drawn
    return [name for name in before if _names_its_row(columns[name])][:1]


def _names_the_candidate(column: Profile, chosen: list[str]) -> bool:
    """Whether these words only restate several numbers, as gamma1_cap3 does."""
    numbers = [name for name in chosen if Profile(column.table, name).is_numeric]
    if column.is_numeric or is_usual_setting(column.name) or len(numbers) < 2:
        return False
    is_the_same = column.table.combinations(numbers) == column.distinct
    return is_the_same and not column.table.parts_further(column.name, numbers)


def _parts_candidates(column: Profile, keys: list[str]) -> bool:
    """Whether, without this column, different candidates would be averaged as one."""
    if column.is_distinct and not column.is_whole:
        return False
    return column.table.parts_further(column.name, keys)
