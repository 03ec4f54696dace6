"""Telling which kind of table this is."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.dataset_roles import column_of_models, named_dataset
from modelacc_gui.data.guess.evidence import Evidence, Reading, contenders
from modelacc_gui.data.guess.graded_roles import has_questions, named_grades
from modelacc_gui.data.guess.round_roles import round_columns
from modelacc_gui.data.guess.score_roles import has_plain_means, is_score_name
from modelacc_gui.data.guess.settings import (
    is_a_grid,
    is_result_or_record,
    settings_of,
    summarised_metrics,
    tuned_columns,
)
from modelacc_gui.data.guess.sizes import counted_size
from modelacc_gui.data.guess.time_roles import time_column
from modelacc_gui.data.profile import MANY_CLASSES, Columns, correlation
from modelacc_gui.data.roles import (
    AnyRoles,
    CurveRoles,
    DatasetRoles,
    FoldRoles,
    Roles,
    RoundRoles,
)
from modelacc_gui.data.score_shapes import lacks_epochs, packed_parameters
from modelacc_gui.data.search_names import (
    EPOCH_NAME,
    METRIC_COLUMN,
    PARAMETER_PREFIX,
    SIZE_OF_ANY_KIND,
    SPLIT_COLUMN,
    STEP,
    TRAINING_SIZE,
    TRIAL,
    is_held_out,
    is_known_parameter,
    is_of_training,
    is_usual_setting,
    metric_rank,
)
from modelacc_gui.data.table import Table
from modelacc_gui.data.wide_folds import models_side_by_side

_REPEATED_TRUTH = 16.0
_NAMED_TRUTH = 13.0
_TOOLS_OWN_NAMES = 10.0
_MODELS_ON_DATASETS = 9.0
_NAMED_PREDICTION = 6.5
_NAMED_OUTPUT = 5.5
_NAMED_AXIS = 5.0
_SCORES_BESIDE_SETTINGS = 4.0
_SCORES_BESIDE_MODELS = 3.75
_NAMED_SCORE = 3.5
_ONLY_THE_SHAPE = 2.0
_A_LAST_RESORT = -0.5
"""Close to the usual kind, so that it is taken only if the table has no predictions."""
_MOST_FALLS = 0.34
"""Of the rows. A log's epochs fall only where a run starts again."""
_MOST_NAMED_ROWS = 1_000
"""A table of scores by dataset is never longer than this."""

_OF_MANY_CASES = (
    r"accuracy|.*\b((test|val|best|mean) acc(uracy)?|val loss|au(ro)?c|f 1|mcc|r 2|rmse|[ab]ic)\b.*"
)
_OF_NO_ANSWER = r".*\b(au(ro)?c|mcc|r 2|rmse)\b.*"
_OF_A_TRAINERS_RUN = r"pred(ict)? (runtime|(samples|steps) per second)"
_A_SCHEDULE = r".*\b(lr|learning rate|momentum)\b.*"
_FILE_OF_A_CURVE = r".*\blearning ?curves?\b.*"
_FILE_OF_A_GRID = r".*\b(grid|random) ?search\b.*"
_FILE_OF_A_SEARCH = rf"{_FILE_OF_A_GRID}|.*\b(hyper ?param\w*|tuning|sweep|hpo)\b.*"
_A_PROBABILITY = r"(y )?(prob|proba|probability)( .*)?|y score"
_FEWEST_RESULTS = 4
_MOSTLY_SCORES = 0.6
_MOST_CANDIDATES = 100_000
_MOST_FOLDS = 10
_FEWEST_PARAMETERS = 3
_LEAST_GROWTH = 1.25
"""A dataset's training size differs by less than this from one split to the next."""
_IN_STEP = 0.5
"""A setting that rises with the training size may be that size under another name."""
_FEWEST_EPOCHS = 6
_EPOCHS_TO_TELL = 10

_Clues = Iterator[tuple[float, str]]


def likely_kinds(table: Table) -> list[AnyRoles]:
    """Blank roles of the kind that this table seems to be, and then of any that come close."""
    columns = Columns(table)
    clues: list[tuple[AnyRoles, _Clues]] = [
        (Roles(), _for_predictions(columns)),
        (RoundRoles(), _for_rounds(columns)),
        (DatasetRoles(), _for_datasets(columns)),
        (FoldRoles(), _for_searches(columns)),
        (CurveRoles(), _for_curves(columns)),
    ]
    readings = []
    for roles, own in clues:
        # Clues to one kind restate each other, so only the weightiest counts.
        if best := max(own, default=None):
            readings.append(Reading(roles=roles, evidence=(Evidence("", "kind", *best),)))
    return [reading.roles for reading in contenders(readings)]


def _for_predictions(columns: Columns) -> _Clues:
    yield 0.0, "the usual kind"
    if columns.table.log:
        yield _NAMED_TRUTH, "a tool's log"
    if named_grades(columns) and not is_a_grid(columns):
        is_of_runs = any(columns[name].is_fractional for name in columns.matching(_OF_NO_ANSWER))
        yield _NAMED_OUTPUT if is_of_runs else _NAMED_TRUTH, "a column is named as a grade"
    if has_questions(columns):
        yield _NAMED_TRUTH, "each row is a question"
    if truths := truths_among(columns, names.TRUTH[:3]):
        # A benchmark's results may record the name of the column that was predicted.
        is_a_record = _has_metrics(columns) and not any(map(names.says_output, columns))
        is_a_record = is_a_record and all(columns[name].distinct == 1 for name in truths)
        yield _NAMED_OUTPUT if is_a_record else _NAMED_TRUTH, "a column is named as the truth"
    if _has_only_results(columns):
        return
    for name, column in columns.items():
        is_said = names.says_output(name) or names.says_truth(name)
        if is_said and not is_score_name(name) and column.distinct > 1:
            yield _NAMED_OUTPUT, "a column is named as an output"
            is_varied = column.distinct > MANY_CLASSES
            is_varied = is_varied or (column.is_fractional and names.is_plain_prediction(name))
            if names.says(name, names.PREDICTION_WORDS) and is_varied:
                yield _NAMED_PREDICTION, "a prediction has too many values for a setting"
    algorithms = [name for name in columns if names.is_algorithm(name) and columns[name].is_numeric]
    if _are_models(algorithms, columns) and len(columns.table) > _MOST_NAMED_ROWS:
        yield _NAMED_PREDICTION, "columns are named for algorithms, in too many rows for datasets"
    scores = [name for name in columns if names.is_model_name(name) and not _is_a_result(name)]
    if any(columns[name].distinct > 1 for name in scores):
        yield _NAMED_SCORE, "a column is named as a score"
    if any(columns[name].distinct > 1 for name in truths_among(columns, names.TRUTH)):
        yield _NAMED_OUTPUT, "a column is named like a truth"


def truths_among(columns: Columns, patterns: tuple[str, ...]) -> list[str]:
    """Where each row is a dataset, Class counts its classes. Beside an AUC, Target is a dataset."""
    if _has_only_results(columns):
        return [name for name in columns.best(names.TRUTH[:1]) if columns[name].vectors is None]
    dataset = columns.first(names.DATASET)
    if dataset is not None and columns[dataset].is_distinct and len(columns.table) > 2:
        return columns.best(names.TRUTH[:2])
    return columns.best(patterns)


def _has_only_results(columns: Columns) -> bool:
    if not _has_summary_metrics(columns) or any(map(_holds_predictions, columns.values())):
        return False
    return not any(columns[name].labels == {"0", "1"} for name in columns.best(names.TRUTH))


def _has_summary_metrics(columns: Columns) -> bool:
    """Whether each row has its own accuracy or AUC, which no single case has."""
    if len(columns.table) < _FEWEST_RESULTS or columns.first("f 2"):
        return False  # Features are numbered so.
    most_shared = min(_MOST_FOLDS, len(columns.table) / 2)
    metrics = [columns[name] for name in columns.matching(_OF_MANY_CASES)]
    return any(each.is_fractional and each.distinct > most_shared for each in metrics)


def _holds_predictions(column: Profile) -> bool:
    """A list of them is a whole run's."""
    if names.named(column.name, _OF_A_TRAINERS_RUN):
        return False
    is_said = names.says(column.name, names.PREDICTION_WORDS) or names.named(
        column.name, _A_PROBABILITY
    )
    return is_said and not _is_a_result(column.name) and column.vectors is None


def _are_models(algorithms: Sequence[str], columns: Columns) -> bool:
    """A lone lr with only small values is a learning rate."""
    return len(algorithms) > 1 or any(not columns[name].is_share for name in algorithms)


def _is_a_result(name: str) -> bool:
    """f1_score and train_score are a model's results, and not its outputs."""
    return metric_rank(name) is not None or is_held_out(name) or is_of_training(name)


def _for_rounds(columns: Columns) -> _Clues:
    if not columns.best(names.TRUTH) or named_grades(columns):
        return
    ids = columns.best(names.ID[:2])
    if columns.first(names.ROUND) and ids and not columns[ids[0]].is_distinct:
        yield _REPEATED_TRUTH, "the points come again in each round"
    wide = round_columns(columns)
    if len(wide) > 2 and names.named(wide[0], rf".*\b({names.ROUND_WORDS})\b.*"):
        yield _REPEATED_TRUTH, "a column for each round"


def _for_datasets(columns: Columns) -> _Clues:
    dataset = columns.first(names.DATASET)
    models = column_of_models(columns)
    has_models = models is not None and columns[models].distinct > 1
    if dataset:
        yield _NAMED_AXIS, "a column names datasets"
    is_crossed = has_models and dataset is not None and columns[dataset].distinct > 1
    has_curves = _axis(columns, f"{TRAINING_SIZE}|{EPOCH_NAME}") is not None
    if is_crossed and not has_curves and _has_metrics(columns):
        yield _MODELS_ON_DATASETS, "metrics of several models on several datasets"
    if columns.first(METRIC_COLUMN) and columns.first(rf".*\b({names.DATASET})\b.*"):
        yield _NAMED_AXIS, "metrics under one another, for each dataset"
    if columns.first(METRIC_COLUMN) and has_models:
        yield _A_LAST_RESORT, "metrics under one another, for each model"
    if _has_two_kinds_of_names(columns):
        yield _NAMED_AXIS, "metrics under two kinds of names, of which neither is a setting"
    first, *rest = columns.values()
    if first.is_numeric or len(columns.table) > _MOST_NAMED_ROWS:
        return
    if time_column(columns.only(first.name)) is None:
        yield from _for_named_rows(first, rest)
    if has_models and any(map(is_score_name, columns)) and not _has_parameters(columns):
        yield _SCORES_BESIDE_MODELS, "scores beside the names of models"
        others = columns.without(models or "").values()
        if any(_is_crossed_with(each, columns[models or ""]) for each in others):
            yield _NAMED_AXIS, "each model has one score under each of some names"


def _for_named_rows(first: Profile, rest: Sequence[Profile]) -> _Clues:
    are_results = 2 * sum(is_held_out(each.name) for each in rest) >= len(rest)
    are_models = not are_results and all(each.holds_scores for each in rest)
    names_datasets = first.is_distinct and not names.named(first.name, names.ID[0])
    shares = sum(each.is_share for each in rest)
    if len(rest) > 1 and names_datasets and are_models:
        yield _ONLY_THE_SHAPE, "scores beside a name for each row"
    elif shares >= _FEWEST_RESULTS and shares > _MOSTLY_SCORES * len(rest):
        # The other columns may describe the datasets or the models.
        yield _A_LAST_RESORT, "mostly scores, beside names"


def _has_two_kinds_of_names(columns: Columns) -> bool:
    """As teams and languages are. A search would have tried every pair, on held-out rows."""
    if len(columns.table) > _MOST_NAMED_ROWS or not _has_metrics(columns):
        return False
    tuned = tuned_columns(columns)
    if len(tuned) != 2 or any(columns[name].is_numeric or is_usual_setting(name) for name in tuned):
        return False
    pairs = columns.table.combinations(tuned)
    levels = [columns[name].distinct for name in tuned]
    return max(levels) < pairs < math.prod(levels) and not any(map(is_held_out, columns))


def _has_metrics(columns: Columns) -> bool:
    return any(metric_rank(name) is not None for name in columns)


def _is_crossed_with(column: Profile, models: Profile) -> bool:
    if column.is_numeric or is_usual_setting(column.name) or column.distinct < 2:
        return False
    if names.named(column.name, f"{names.FOLD}|split|set|part|phase|stage"):
        return False
    pairs = column.table.combinations([column.name, models.name])
    return pairs == len(column.table) == column.distinct * models.distinct


def _has_parameters(columns: Columns) -> bool:
    known = [name for name in columns if is_known_parameter(name) and columns[name].distinct > 1]
    return is_a_grid(columns) or len(known) >= _FEWEST_PARAMETERS


def _axis(columns: Columns, pattern: str) -> str | None:
    """A column of this name along which curves run. Datasets and folds have sizes too."""
    axis = next((name for name in columns.matching(pattern) if columns[name].distinct > 1), None)
    if axis is None or not names.named(axis, TRAINING_SIZE):
        return axis
    dataset = named_dataset(columns)
    fold = columns.first(names.FOLD)
    if dataset is not None and columns[dataset].distinct > 1:
        parts = map(columns[dataset].rows_with, columns[dataset].labels)
        sizes = [columns[axis].numbers[rows] for rows in parts]
    elif fold and not _is_tried_in_every_fold(columns[axis], columns[fold]):
        sizes = [columns[axis].numbers]
    else:
        return axis
    grows = any(np.fmax.reduce(own) > _LEAST_GROWTH * np.fmin.reduce(own) for own in sizes)
    return axis if grows else None


def _is_tried_in_every_fold(size: Profile, fold: Profile) -> bool:
    return size.table.sampled.combinations([size.name, fold.name]) >= size.distinct * fold.distinct


def _for_curves(columns: Columns) -> _Clues:
    if lacks_epochs(columns) and not any(map(_goes_round_a_grid, columns.values())):
        yield _NAMED_AXIS, "a training history"
        if len(columns.table) >= _EPOCHS_TO_TELL:
            yield _NAMED_AXIS + _ONLY_THE_SHAPE, "too long for a search of the learning rate"
    axis = _axis(columns, f"{TRAINING_SIZE}|{EPOCH_NAME}|{STEP}")
    if axis is None:
        yield from _for_counted_sizes(columns)
        return
    if names.named(axis, TRAINING_SIZE):
        yield _ONLY_THE_SHAPE, "a column is named as a training size"
    if not any(is_held_out(name) or is_score_name(name) for name in columns):
        return
    others = columns.without(axis)
    tuned = [name for name in others if is_known_parameter(name) and others[name].distinct > 1]
    if names.named(axis, f"{EPOCH_NAME}|iterations") and _were_set(columns[axis]):
        yield _ONLY_THE_SHAPE, "scores beside epochs that were set, and not counted"
    elif (
        names.named(axis, STEP)
        and columns[axis].is_distinct
        and (packed_parameters(columns) or len(tuned) > 1)
    ):
        yield _ONLY_THE_SHAPE, "each step has parameters of its own"
    elif names.named(axis, TRAINING_SIZE) and _is_a_by_product(columns[axis], others):
        yield _SCORES_BESIDE_SETTINGS, "scores by size, or by the settings that it follows from"
    elif tuned and not names.named(axis, TRAINING_SIZE):
        yield _SCORES_BESIDE_SETTINGS, "scores by epoch, or by a parameter"
    else:
        yield _NAMED_AXIS + _ONLY_THE_SHAPE, "scores by size or by epoch"


def _goes_round_a_grid(column: Profile) -> bool:
    """In a history, only a learning rate does, or a second run's index."""
    if is_result_or_record(column) or names.named(column.name, _A_SCHEDULE):
        return False
    steps = np.diff(column.finite)
    return column.is_balanced and bool((steps > 0).any() and (steps < 0).any())


def _for_counted_sizes(columns: Columns) -> _Clues:
    size = _axis(columns, SIZE_OF_ANY_KIND) or counted_size(columns)
    if size is None:
        return
    if names.named(columns.table.source.stem, _FILE_OF_A_CURVE):
        yield _NAMED_AXIS + _ONLY_THE_SHAPE, "a count, in a file that is named as a curve"
    elif is_of_training(size) and _has_metrics(columns):
        yield _A_LAST_RESORT, "metrics beside a count of training cases"
    elif has_plain_means(columns):
        yield _A_LAST_RESORT, "means and deviations beside a count"


def _is_a_by_product(size: Profile, others: Columns) -> bool:
    """Whether a grid of other settings tells the rows apart, so that no size was set."""
    if len(size.table) > _MOST_CANDIDATES:
        return False
    settings = [
        name
        for name in settings_of(others)
        if others[name].is_balanced and correlation(others[name].numbers, size.numbers) < _IN_STEP
    ]
    return len(settings) > 1 and size.table.combinations(settings) == len(size.table)


def _were_set(epochs: Profile) -> bool:
    """Whether they are a search's settings, and no count of one run's progress."""
    are_few = epochs.distinct < min(_FEWEST_EPOCHS, len(epochs.finite))
    is_of_a_grid = names.named(epochs.table.source.stem, _FILE_OF_A_GRID)
    # A short run may log many steps, but it starts at the start.
    if (are_few or is_of_a_grid) and (epochs.finite > 1).all():
        return True
    falls = np.count_nonzero(np.diff(epochs.finite) < 0)
    return bool(falls > _MOST_FALLS * len(epochs.finite))


def _for_searches(columns: Columns) -> _Clues:
    if sum(bool(SPLIT_COLUMN.fullmatch(name)) for name in columns) > 1:
        yield _TOOLS_OWN_NAMES, "a column for each fold"
    if sum(f"{name}SD" in columns for name in columns) > 1 and not columns.first(names.DATASET):
        yield _TOOLS_OWN_NAMES, "as caret writes it"
    has_scores = any(is_score_name(name) or is_held_out(name) for name in columns)
    norms = [name for name in columns.matching("param norm") if columns[name].is_fractional]
    if has_scores and any(map(PARAMETER_PREFIX.match, columns.without(*norms))):
        yield _TOOLS_OWN_NAMES, "columns are marked as parameters"
    if has_scores and columns.first(f"{names.FOLD}|{TRIAL}"):
        yield _SCORES_BESIDE_SETTINGS, "scores by fold or by trial"
    if _has_one_row_for_each_model_and_fold(columns):
        yield _SCORES_BESIDE_SETTINGS, "each model has one row for each fold"
    if models_side_by_side(columns):
        yield _SCORES_BESIDE_SETTINGS, "a row for each fold, and a column for each model"
    if named_grades(columns) and is_a_grid(columns):
        yield _SCORES_BESIDE_SETTINGS, "one grade for each setting of the parameters"
    if has_scores and packed_parameters(columns):
        yield _SCORES_BESIDE_SETTINGS, "scores beside a dictionary of parameters"
    if columns[next(iter(columns))].is_numeric and summarised_metrics(columns):
        yield _SCORES_BESIDE_SETTINGS, "means beside their deviations"
    if _has_summary_metrics(columns):
        yield _A_LAST_RESORT, "each row has a metric of its own"
    if len(columns.table) <= _MOST_CANDIDATES:
        yield from _for_settings(columns, has_scores)


def _for_settings(columns: Columns, has_scores: bool) -> _Clues:
    """These clues read every column whole."""
    if has_scores and _is_mostly_a_search(columns):
        sure = tuned_columns(columns, is_sure=True)
        if not all(names.named(name, names.MODEL_COLUMN) for name in sure):
            yield _SCORES_BESIDE_SETTINGS, "scores beside parameters"
        elif _has_metrics(columns):
            yield _ONLY_THE_SHAPE, "metrics beside a few values that come again"
    is_named = names.named(columns.table.source.stem, _FILE_OF_A_SEARCH)
    if is_named and not columns.first("threshold|cutoff"):
        weight = _ONLY_THE_SHAPE if is_a_grid(columns) else _A_LAST_RESORT
        yield weight, "the file is named as a search"
    if has_scores and len(tuned_columns(columns, is_sure=True)) > 1:
        yield _A_LAST_RESORT, "a score beside some parameters"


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
