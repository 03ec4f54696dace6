"""The clues that a table holds the results of a search."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.graded_roles import named_grades
from modelacc_gui.data.guess.kind_clues import (
    A_LAST_RESORT,
    FILE_OF_A_GRID,
    MOST_CANDIDATES,
    ONLY_THE_SHAPE,
    SCORES_BESIDE_SETTINGS,
    TOOLS_OWN_NAMES,
    Clues,
    has_metrics,
    has_summary_metrics,
)
from modelacc_gui.data.guess.score_roles import is_score_name
from modelacc_gui.data.guess.settings import (
    is_a_grid,
    is_result_or_record,
    summarised_metrics,
    tuned_columns,
)
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.score_shapes import packed_parameters
from modelacc_gui.data.search_names import PARAMETER_PREFIX, SPLIT_COLUMN, TRIAL, is_held_out
from modelacc_gui.data.wide_folds import models_side_by_side

_FILE_OF_A_SEARCH = rf"{FILE_OF_A_GRID}|.*\b(hyper ?param\w*|tuning|sweep|hpo)\b.*"


def for_searches(columns: Columns) -> Clues:
    if sum(bool(SPLIT_COLUMN.fullmatch(name)) for name in columns) > 1:
        yield TOOLS_OWN_NAMES, "a column for each fold"
    if sum(f"{name}SD" in columns for name in columns) > 1 and not columns.first(names.DATASET):
        yield TOOLS_OWN_NAMES, "as caret writes it"
    has_scores = any(is_score_name(name) or is_held_out(name) for name in columns)
    norms = [name for name in columns.matching("param norm") if columns[name].is_fractional]
    if has_scores and any(map(PARAMETER_PREFIX.match, columns.without(*norms))):
        yield TOOLS_OWN_NAMES, "columns are marked as parameters"
    if has_scores and columns.first(f"{names.FOLD}|{TRIAL}"):
        yield SCORES_BESIDE_SETTINGS, "scores by fold or by trial"
    if _has_one_row_for_each_model_and_fold(columns):
        yield SCORES_BESIDE_SETTINGS, "each model has one row for each fold"
    if models_side_by_side(columns):
        yield SCORES_BESIDE_SETTINGS, "a row for each fold, and a column for each model"
    if named_grades(columns) and is_a_grid(columns):
        yield SCORES_BESIDE_SETTINGS, "one grade for each setting of the parameters"
    if has_scores and packed_parameters(columns):
        yield SCORES_BESIDE_SETTINGS, "scores beside a dictionary of parameters"
    if columns[next(iter(columns))].is_numeric and summarised_metrics(columns):
        yield SCORES_BESIDE_SETTINGS, "means beside their deviations"
    if has_summary_metrics(columns):
        yield A_LAST_RESORT, "each row has a metric of its own"
    if len(columns.table) <= MOST_CANDIDATES:
        yield from _for_settings(columns, has_scores)


def _for_settings(columns: Columns, has_scores: bool) -> Clues:
    """These clues read every column whole."""
    if has_scores and _is_mostly_a_search(columns):
        sure = tuned_columns(columns, is_sure=True)
        if not all(names.named(name, names.MODEL_COLUMN) for name in sure):
            yield SCORES_BESIDE_SETTINGS, "scores beside parameters"
        elif has_metrics(columns):
            yield ONLY_THE_SHAPE, "metrics beside a few values that come again"
    is_named = names.named(columns.table.source.stem, _FILE_OF_A_SEARCH)
    if is_named and not columns.first("threshold|cutoff"):
        weight = ONLY_THE_SHAPE if is_a_grid(columns) else A_LAST_RESORT
        yield weight, "the file is named as a search"
    if has_scores and len(tuned_columns(columns, is_sure=True)) > 1:
        yield A_LAST_RESORT, "a score beside some parameters"


def _has_one_row_for_each_model_and_fold(columns: Columns) -> bool:
    model = columns.first(names.MODEL_COLUMN)
    fold = columns.first(names.FOLD)
    if not model or not fold:
        return False
    # The sample rules out a table of predictions without reading its whole columns.
    tables = (columns.table.sampled, columns.table)
    return all(table.combinations([model, fold]) == len(table) for table in tables)


def _is_mostly_a_search(columns: Columns) -> bool:
    """Whether parameters, results and records are most of what varies, as features would not be."""
    tuned = tuned_columns(columns)
    varying = [column for column in columns.values() if column.distinct > 1]
    results = sum(map(is_result_or_record, varying))
    return bool(tuned) and results > 0 and 2 * (results + len(tuned)) > len(varying)
