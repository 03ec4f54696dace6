"""The clues that a table holds models' scores on datasets."""

import math
from collections.abc import Sequence

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.curve_clues import curve_axis
from modelacc_gui.data.guess.dataset_roles import (
    column_of_models,
    is_each_pair_once,
    numbered_units,
)
from modelacc_gui.data.guess.kind_clues import (
    A_LAST_RESORT,
    FEWEST_RESULTS,
    MODELS_ON_DATASETS,
    MOST_NAMED_ROWS,
    NAMED_AXIS,
    ONLY_THE_SHAPE,
    SCORES_BESIDE_MODELS,
    Clues,
    has_metrics,
    has_summary_metrics,
)
from modelacc_gui.data.guess.score_roles import is_score_name
from modelacc_gui.data.guess.settings import is_a_grid, tuned_columns
from modelacc_gui.data.guess.time_roles import time_column
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.search_names import (
    EPOCH_NAME,
    METRIC_COLUMN,
    TRAINING_SIZE,
    is_held_out,
    is_known_parameter,
    is_usual_setting,
)

_MOSTLY_SCORES = 0.6
_FEWEST_PARAMETERS = 3
_OUTCOME = r"(target|outcome|endpoint)( name| variable)?"


def for_datasets(columns: Columns) -> Clues:
    dataset = columns.first(names.DATASET)
    models = column_of_models(columns)
    has_models = models is not None and columns[models].distinct > 1
    if dataset:
        yield NAMED_AXIS, "a column names datasets"
    is_crossed = has_models and dataset is not None and columns[dataset].distinct > 1
    has_curves = curve_axis(columns, f"{TRAINING_SIZE}|{EPOCH_NAME}") is not None
    if is_crossed and not has_curves and has_metrics(columns):
        yield MODELS_ON_DATASETS, "metrics of several models on several datasets"
    if columns.first(METRIC_COLUMN) and columns.first(rf".*\b({names.DATASET})\b.*"):
        yield NAMED_AXIS, "metrics under one another, for each dataset"
    if columns.first(METRIC_COLUMN) and has_models:
        yield A_LAST_RESORT, "metrics under one another, for each model"
    if _has_two_kinds_of_names(columns):
        yield NAMED_AXIS, "metrics under two kinds of names, of which neither is a setting"
    if len(columns.table) > MOST_NAMED_ROWS:
        return
    if models and has_models and not has_curves:
        yield from _for_what_no_search_chooses(columns, models)
    first, *rest = columns.values()
    if first.is_numeric:
        return
    if time_column(columns.only(first.name)) is None:
        yield from _for_named_rows(first, rest)
    if has_models and any(map(is_score_name, columns)) and not _has_parameters(columns):
        yield SCORES_BESIDE_MODELS, "scores beside the names of models"
        others = columns.without(models or "").values()
        if any(_is_crossed_with(each, columns[models or ""]) for each in others):
            yield NAMED_AXIS, "each model has one score under each of some names"


def _for_what_no_search_chooses(columns: Columns, models: str) -> Clues:
    """Such as a site, a subject, or the outcome that is predicted."""
    is_tuned = any(is_known_parameter(name) and columns[name].distinct > 1 for name in columns)
    if is_tuned or any(map(names.says_output, columns)):
        return
    units = numbered_units(columns, models) if has_metrics(columns) else []
    if any(names.named(name, names.ENTITY) for name in units):
        yield MODELS_ON_DATASETS, "each model has one score for each person"
    elif units:
        yield NAMED_AXIS, "each model has one score under each id, which may yet be a setting's"
    if has_summary_metrics(columns) and _names_outcomes(columns, models):
        yield MODELS_ON_DATASETS, "metrics of several models for several outcomes"


def _for_named_rows(first: Profile, rest: Sequence[Profile]) -> Clues:
    are_results = 2 * sum(is_held_out(each.name) for each in rest) >= len(rest)
    are_models = not are_results and all(each.holds_scores for each in rest)
    names_datasets = first.is_distinct and not names.named(first.name, names.ID[0])
    shares = sum(each.is_share for each in rest)
    if len(rest) > 1 and names_datasets and are_models:
        yield ONLY_THE_SHAPE, "scores beside a name for each row"
    elif shares >= FEWEST_RESULTS and shares > _MOSTLY_SCORES * len(rest):
        # The other columns may describe the datasets or the models.
        yield A_LAST_RESORT, "mostly scores, beside names"


def _has_two_kinds_of_names(columns: Columns) -> bool:
    """As teams and languages are. A search would have tried every pair, on held-out rows."""
    if len(columns.table) > MOST_NAMED_ROWS or not has_metrics(columns):
        return False
    tuned = tuned_columns(columns)
    if len(tuned) != 2 or any(columns[name].is_numeric or is_usual_setting(name) for name in tuned):
        return False
    pairs = columns.table.combinations(tuned)
    levels = [columns[name].distinct for name in tuned]
    return max(levels) < pairs < math.prod(levels) and not any(map(is_held_out, columns))


def _names_outcomes(columns: Columns, models: str) -> bool:
    name = columns.first(_OUTCOME)
    if name is None or columns[name].is_numeric or columns[name].distinct < 2:
        return False
    return columns.table.combinations([name, models]) > columns[name].distinct


def _is_crossed_with(column: Profile, models: Profile) -> bool:
    if column.is_numeric or is_usual_setting(column.name):
        return False
    if names.named(column.name, f"{names.FOLD}|split|set|part|phase|stage"):
        return False
    return is_each_pair_once(column, models)


def _has_parameters(columns: Columns) -> bool:
    known = [name for name in columns if is_known_parameter(name) and columns[name].distinct > 1]
    return is_a_grid(columns) or len(known) >= _FEWEST_PARAMETERS
