"""Guessing the roles in a table of models' scores on datasets."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import ROWS_TO_TELL, is_relabelling
from modelacc_gui.data.guess.direction import with_direction
from modelacc_gui.data.guess.evidence import Claim, Reading, decide
from modelacc_gui.data.guess.score_roles import is_score_name, score_readings
from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import DatasetRoles, Guess
from modelacc_gui.data.search_names import (
    ABOUT_THE_DATASET,
    METRIC_COLUMN,
    PARAMETER_PREFIX,
    SETTING_IN_WORDS,
    is_held_out,
    is_known_parameter,
    is_of_training,
    is_usual_setting,
    metric_rank,
    training_mate,
)
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, option, use
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_A_COST = r".*\b(seconds|secs?|runtime|duration|(train|training|test|fit|inference) time)( m?s)?"
"""A bare "time" ends the names of some models, such as InceptionTime."""
_A_MODEL = r"(?!.*\b(correct|total)$).*\b(baseline|naive|dummy|random|majority|predictor)\b.*"
"""Such a model may be far worse than the others."""
_WIDEST_RATIO = 3
_OF_RIVALS = r"baselines?|llms?|models|methods"
_NO_MODEL = rf"{METRIC_COLUMN}|{names.FOLD}|split|.*\b(date|time|timestamp)\b.*"
_OF_A_RUN = (
    rf".*\b({names.ROUND_WORDS}|k?folds?|cv|resample|splits?|iter|epoch|step|checkpoint|gpu"
    r"|config\w*|param\w*|hp|grid|setting|combo|exp|experiment|candidate)\b.*"
)
_A_COUNT = r"(n|num|number of|max|min|top) .+|.*\b(count|order|lags?|level)\b.*|.{1,2}"
_FEWEST_NUMBERED = 3
_ONE_DATASET = Caution(
    "This table has each model's metrics on one dataset, and so nothing to test a difference by. "
    "Open the models' predictions, or their scores on several datasets."
)


def guess_datasets(table: Table, given: DatasetRoles) -> Guess[DatasetRoles]:
    columns = Columns(table)
    values = [columns.claim(name) or "" for name in given.values]
    roles = _with_keys(columns, given)
    _refuse_mixed_metrics(columns)
    if roles.model_column and roles.dataset:
        ways = _ways_round(roles, given, columns)
        return decide(each for way in ways for each in _long_readings(way, columns, values))
    if values:
        return decide([_reading(roles, columns, values)])
    values, skipped = _model_columns(columns)
    if roles.dataset and (by_metric := _by_metric(values)):
        return decide(_metric_reading(roles, columns, own) for own in by_metric)
    reading = _reading(roles, columns, values)
    datasets = columns.all[roles.dataset].labels if roles.dataset else values
    if not given.dataset and _is_one_dataset(datasets):
        reading = replace(reading, doubt=_ONE_DATASET)
    if skipped:
        verb = "was not taken as a model" if len(skipped) == 1 else "were not taken as models"
        reading = reading.noting(Caution(f"{listing(skipped)} {verb}."))
    return decide([reading])


def _ways_round(
    roles: DatasetRoles, given: DatasetRoles, columns: Columns
) -> list[Reading[DatasetRoles]]:
    """Teams and languages cross as models and datasets do, and no name says which is which."""
    dataset = columns.all[roles.dataset or ""]
    models = columns.all[roles.model_column or ""]
    is_given = bool(given.dataset or given.model_column)
    is_named = names.named(dataset.name, names.DATASET) or dataset.is_numeric
    are_models = names.named(models.name, names.MODEL_COLUMN) or any(
        names.named(label, names.ALGORITHM) for label in models.labels
    )
    if is_given or is_named or are_models:
        return [Reading(roles=roles)]
    swapped = replace(roles, dataset=models.name, model_column=dataset.name)
    ways = []
    for each in (roles, swapped):
        name = each.model_column or ""
        options = f"{option('model_column', name)} {option('dataset', each.dataset or '')}"
        claim = Claim("The model's name", f"'{name}'", options)
        ways.append(Reading(roles=each, claims=(claim,)))
    return ways


def _long_readings(
    way: Reading[DatasetRoles], columns: Columns, values: Sequence[str]
) -> list[Reading[DatasetRoles]]:
    def read(scores: Sequence[str]) -> Reading[DatasetRoles]:
        return replace(_reading(way.roles, columns, scores), claims=way.claims)

    if values:
        return [read(values)]
    scores = _without_those_of_datasets(columns, way.roles.dataset or "")
    return score_readings(_without_those_of_tuning(scores), read)


def _without_those_of_tuning(columns: Columns) -> Columns:
    """A model that was not tuned has a test score, and none of validation."""
    held_out = [name for name in columns.numeric() if is_held_out(name) and is_score_name(name)]
    tested = [name for name in held_out if "test" in names.words(name)]
    most = max((len(columns[name].finite) for name in tested), default=0)
    others = [name for name in held_out if name not in tested]
    return columns.without(*(name for name in others if len(columns[name].finite) < most))


def _without_those_of_datasets(columns: Columns, dataset: str) -> Columns:
    """A number that is the same for every model, as a baseline's score is, ranks none of them."""
    same = [name for name in columns.numeric() if not columns.table.parts_further(name, [dataset])]
    others = columns.without(*same)
    return others if any(map(is_score_name, others.numeric())) else columns


def _by_metric(values: list[str]) -> list[list[str]]:
    """Each metric's columns, if the models have one for each of several metrics."""
    by_metric: dict[int, list[str]] = {}
    for name in values:
        if (rank := metric_rank(name)) is not None:
            by_metric.setdefault(rank, []).append(name)
    whole = [own for _, own in sorted(by_metric.items()) if len(own) > 1]
    return whole if len(whole) > 1 else []


def _metric_reading(
    roles: DatasetRoles, columns: Columns, values: list[str]
) -> Reading[DatasetRoles]:
    options = " ".join(option("value", name) for name in values)
    claim = Claim("The score", f"in {listing(values)}", options)
    return _reading(roles, columns, values).claiming(claim)


def _is_one_dataset(supposed: Collection[str]) -> bool:
    """Whether what stands where datasets should is the metrics of a leaderboard."""
    metrics = [rank for name in supposed if (rank := metric_rank(name)) is not None]
    return len(set(metrics)) > 1 or len(metrics) == len(supposed) == 1


def _reading(roles: DatasetRoles, columns: Columns, values: Sequence[str]) -> Reading[DatasetRoles]:
    directions = {names.higher_is_better(name) for name in values}
    higher = roles.higher_is_better
    if higher is None and len(directions) == 1:
        higher = directions.pop()
    roles = replace(roles, values=tuple(values), higher_is_better=higher)
    return with_direction(Reading(roles=roles), columns)


def _refuse_mixed_metrics(columns: Columns) -> None:
    name = columns.first(METRIC_COLUMN)
    if name and len(columns[name].labels) > 1:
        metrics = listing(sorted(columns[name].labels))
        raise InputError(f"The table mixes the metrics {metrics}.", use("{value=METRIC}"))


def _model_columns(columns: Columns) -> tuple[list[str], list[str]]:
    """A wide table's columns of models, and the numeric ones that describe the dataset."""
    models = []
    skipped = []
    for name, column in columns.items():
        # Any cell that starts as a number makes a model's column, whose other cells must be read.
        if not any(re.match(r"[-+.]?\d", label) for label in column.labels):
            continue
        if names.named(name, ABOUT_THE_DATASET) or names.rank_of(name, names.ID) is not None:
            skipped.append(name)
        else:
            models.append(name)
    mates = [training_mate(name, models) for name in models if is_held_out(name)]
    skipped += [name for name in models if name in mates and is_of_training(name)]
    if not all(names.named(name, _A_COST) for name in models):
        skipped += [name for name in models if names.named(name, _A_COST)]
    models = [name for name in models if name not in skipped]
    skipped += _beside_one_metric(models, columns)
    if 2 * sum(columns[name].is_share for name in models) > len(models):
        skipped += [name for name in models if _counts_or_flags(columns[name])]
    return [name for name in models if name not in skipped], list(dict.fromkeys(skipped))


def _beside_one_metric(scores: list[str], columns: Columns) -> list[str]:
    """Where several columns name one metric, those that name none and are on another scale."""
    named = [name for name in scores if metric_rank(name) is not None]
    if len(set(map(metric_rank, named))) != 1 or len(named) < 2:
        return []
    others = [name for name in scores if name not in named and not names.is_algorithm(name)]
    others = [name for name in others if not names.named(name, _A_MODEL)]
    known = np.concatenate([columns[name].means for name in named])
    return [name for name in others if not _is_among(columns[name].means, known)]


def _is_among(scores: Floats, known: Floats) -> bool:
    scores = scores[np.isfinite(scores)]
    known = known[np.isfinite(known)]
    if not len(scores) or not len(known):
        return True
    widened = np.outer(known, [1 / _WIDEST_RATIO, _WIDEST_RATIO])
    return bool(widened.min() <= np.median(scores) <= widened.max())


def _counts_or_flags(column: Profile) -> bool:
    """On a few datasets, a model may well score only 0 and 1."""
    if not column.is_whole:
        return False
    return bool(column.finite.max(initial=0) > 1 or len(column.finite) >= ROWS_TO_TELL)


def _with_keys(columns: Columns, given: DatasetRoles) -> DatasetRoles:
    model = columns.claim(given.model_column)
    dataset = columns.claim(given.dataset or named_dataset(columns))
    may_be_long = len(given.values) < 2
    if model is None and may_be_long:
        model = columns.claim(column_of_models(columns))
    if model is None and dataset is None:
        model = columns.claim(_models_down_the_side(columns))
    if dataset is None:
        dataset = columns.claim(_unnamed_dataset(columns, model))
    is_wide = sum(map(names.is_algorithm, columns.numeric())) > 1
    if model is None and dataset and may_be_long and not is_wide:
        model = columns.claim(_crossed_with(dataset, columns))
    return replace(given, dataset=dataset, model_column=model)


def named_dataset(columns: Columns) -> str | None:
    """The finest, since a task may be only the kind of dataset. A name says more than a number."""
    named = columns.matching(names.DATASET)
    return min(
        named, key=lambda name: (-columns[name].distinct, columns[name].is_numeric), default=None
    )


def _models_down_the_side(columns: Columns) -> str | None:
    """In a wide table, the rows' names if more of them than of the columns' hold an algorithm."""
    for name, column in columns.items():
        if not column.is_numeric:
            in_rows = sum(names.named(label, names.ALGORITHM) for label in column.labels)
            return name if in_rows > max(1, len(columns.matching(names.ALGORITHM))) else None
    return None


def _unnamed_dataset(columns: Columns, model: str | None) -> str | None:
    texts = [name for name, column in columns.items() if not column.is_numeric]
    if model and (units := numbered_units(columns, model)):
        names_of_units = [
            name for name in texts if is_relabelling(columns[name], columns[units[0]])
        ]
        return [*names_of_units, *units][0]
    for name in [*texts, *columns.best(names.ID)]:
        is_setting = names.named(name, SETTING_IN_WORDS) or is_known_parameter(name)
        if model is None or (not is_setting and _cross(columns[name], columns.all[model])):
            return name
    return None


def numbered_units(columns: Columns, model: str) -> list[str]:
    """The ids of such things as sites and people, on each of which every model has one score."""
    ids = columns.matching(f"{names.ANY_ID}|{names.ENTITY}")
    ids += [name for name in columns if name not in ids and _numbers_things(columns[name])]
    units = [name for name in ids if columns[name].is_whole and not names.named(name, _OF_A_RUN)]
    return [name for name in units if is_each_pair_once(columns[name], columns.all[model])]


def _numbers_things(column: Profile) -> bool:
    """Whether it runs 1, 2, 3 under a name that is no setting's, count's or row index's."""
    name = column.name
    if is_usual_setting(name) or PARAMETER_PREFIX.match(name) or names.named(name, _A_COUNT):
        return False
    if names.rank_of(name, names.ID) is not None or not column.is_whole:
        return False
    numbers = np.unique(column.finite)
    if len(numbers) < _FEWEST_NUMBERED or numbers[0] not in (0, 1):
        return False
    return bool((np.diff(numbers) == 1).all())


def is_each_pair_once(column: Profile, models: Profile) -> bool:
    if column.distinct < 2:
        return False
    pairs = column.table.combinations([column.name, models.name])
    return pairs == len(column.table) == column.distinct * models.distinct


def _cross(datasets: Profile, models: Profile) -> bool:
    """Whether datasets come again for each model, as a model's status or its maker does not."""
    pairs = datasets.table.combinations([datasets.name, models.name])
    return pairs > max(datasets.distinct, models.distinct)


def column_of_models(columns: Columns) -> str | None:
    """The column whose name or whose words say that it names models."""
    if named := columns.first(names.MODEL_COLUMN):
        return named
    for name, column in columns.items():
        if column.lists_algorithms:
            return name
    first = columns.table.columns[0]
    if first in columns and names.named(first, _OF_RIVALS):
        return None if np.isfinite(columns[first].means).any() else first
    return None


def _crossed_with(dataset: str, columns: Columns) -> str | None:
    """The column of a long table whose words come again for dataset after dataset."""
    datasets = columns.all[dataset]
    for name in sorted(columns, key=lambda name: columns[name].distinct > LIMITS["models"]):
        column = columns[name]
        if column.is_numeric or column.is_distinct or names.named(name, _NO_MODEL):
            continue
        pairs = set(zip(datasets.texts, column.texts, strict=True))
        if len(pairs) > max(datasets.distinct, column.distinct):
            return name
    return None
