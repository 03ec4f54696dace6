"""What a truth and its models leave open. Each step gives a reading back, or its rival readings."""

from collections.abc import Callable

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import (
    FOLLOWS,
    ROWS_TO_TELL,
    has_same_mean,
    holds_labels,
    kappa,
    tracks,
)
from modelacc_gui.data.guess.candidate import LONGEST_TAG
from modelacc_gui.data.guess.class_columns import sums_to_one
from modelacc_gui.data.guess.evidence import Claim, Reading
from modelacc_gui.data.guess.structure_roles import group_column
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Roles
from modelacc_gui.data.search_names import is_known_parameter
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, Remedy, option, use
from modelacc_gui.records import replace, with_fields
from modelacc_gui.wording import listing

Readings = list[Reading[Roles]]
Fork = Callable[[Reading[Roles], Columns], Readings]

_ROWS_CHECKED = 100_000
_MOST_TRIED = 5
_MOST_DISTINCT_IDS = 0.75
"""Of the rows, in long form, where each case comes once for each model."""
_MOST_CHANGES = 0.4
"""From one row to the next, as a share of those that a random order would give."""
_MOST_MEAN_WEIGHT = 10
_LEAST_WEIGHT_SPREAD = 0.5
"""The deviation over the mean. Bodies and parcels vary less than a survey's weights do."""
_MOST_WEIGHT_LEVELS = 5


def _with(reading: Reading[Roles], **roles: object) -> Reading[Roles]:
    return replace(reading, roles=with_fields(reading.roles, roles))


def _free(reading: Reading[Roles], columns: Columns) -> Columns:
    return columns.without(*reading.roles.columns)


def weights(reading: Reading[Roles], columns: Columns) -> Readings:
    free = _free(reading, columns)
    name = free.first(names.WEIGHT) or free.first(names.MAYBE_WEIGHT)
    if reading.roles.weight is not None or name is None or not free[name].is_numeric:
        return [reading]
    if names.named(name, names.WEIGHT):
        return [_weighed(reading, "weight", name)]
    if _has_features(free) or free[name].is_counter:
        return [_not_weighed(reading, "weight", name)]
    if _looks_like_weights(free[name]):
        return [_weighed(reading, "weight", name)]
    as_feature = Claim(f"'{name}'", "a feature", "{weight=}")
    as_weight = Claim(f"'{name}'", "each row's weight", option("weight", name))
    return [
        _with(reading, weight="").claiming(as_feature),
        _with(reading, weight=name).claiming(as_weight),
    ]


def counts(reading: Reading[Roles], columns: Columns) -> Readings:
    free = _free(reading, columns)
    name = free.first(names.COUNT) or free.first(names.MAYBE_COUNT) or _group_size(reading, free)
    if reading.roles.count is not None or name is None or not free[name].is_numeric:
        return [reading]
    if names.named(name, names.COUNT):
        return [_weighed(reading, "count", name)]
    if free[name].is_counter:
        return [reading]
    if _has_features(free.without(name)):
        return [_not_weighed(reading, "count", name)]
    return [_weighed(reading, "count", name)]


def _weighed(reading: Reading[Roles], role: str, name: str) -> Reading[Roles]:
    remedy = Remedy(f"To ignore it, use {{{role}=}}.")
    note = Caution(f"'{name}' was taken as each row's {role}.", remedy)
    return _with(reading, **{role: name}).noting(note)


def _not_weighed(reading: Reading[Roles], role: str, name: str) -> Reading[Roles]:
    remedy = Remedy(f"To weigh rows by it, use {{{role}}}.")
    return reading.noting(Caution(f"'{name}' was taken as a feature.", remedy))


def _has_features(free: Columns) -> bool:
    others = free.without(*free.matching(f"{names.MAYBE_WEIGHT}|{names.MAYBE_COUNT}"))
    return any(names.rank_of(name, names.ID) is None for name in others.numeric())


def _looks_like_weights(column: Profile) -> bool:
    if column.mean <= _MOST_MEAN_WEIGHT or column.distinct <= _MOST_WEIGHT_LEVELS:
        return True
    return column.deviation > _LEAST_WEIGHT_SPREAD * column.mean


def _group_size(reading: Reading[Roles], free: Columns) -> str | None:
    """The column of counts, in a table that is plainly grouped: labels alone, and no row twice."""
    roles = reading.roles
    table = free.table
    size = free.first(names.GROUP_SIZE)
    if not size or len(table) > _ROWS_CHECKED or roles.id or roles.task == "regression":
        return None
    if any(model.columns != [model.prediction] for model in roles.models):
        return None
    is_grouped = free[size].is_whole and table.read(table.columns).drop(size).is_unique().all()
    return size if is_grouped else None


def long_form(reading: Reading[Roles], columns: Columns) -> Readings:
    """A column called "model" may list cars. In long form, the same cases come again under each."""
    roles = reading.roles
    if roles.model_column is not None:
        return [reading]
    for name, column in _free(reading, columns).items():
        names_models = names.named(name, names.MODEL_COLUMN) or column.lists_algorithms
        if not (names_models or is_known_parameter(name)):
            continue
        if not 1 < column.distinct <= LIMITS["models"]:
            continue
        if _repeats_the_cases(name, roles, columns, names_models):
            return [_with(reading, model_column=name)]
        if names_models and (column.lists_algorithms or _comes_in_blocks(column)):
            as_models = Claim(f"'{name}'", "the model's name", option("model_column", name))
            as_feature = Claim(f"'{name}'", "a feature of one model's rows", "{model_column=}")
            return [
                _with(reading, model_column=name).claiming(as_models),
                _with(reading, model_column="").claiming(as_feature),
            ]
    if unnamed := _repeats_the_particulars(reading, columns):
        return [_with(reading, model_column=unnamed)]
    return [reading]


def _repeats_the_particulars(reading: Reading[Roles], columns: Columns) -> str:
    """Classes may come in the same order by chance, but measurements and texts do not."""
    truth = columns.all.get(reading.roles.truth or "")
    if truth is None or len(columns.table) > _ROWS_CHECKED:
        return ""
    free = _free(reading, columns)
    few = [
        name
        for name, each in free.items()
        if not each.is_numeric and 1 < each.distinct <= LIMITS["models"]
    ]
    others = [truth, *free.values()]
    particulars = [each for each in others if each.distinct >= ROWS_TO_TELL and not each.is_whole]
    for name in few:
        if not _repeats_under(name, truth.name, columns.table):
            continue
        if any(
            _repeats_under(name, each.name, columns.table)
            for each in particulars[:_MOST_TRIED]
            if each.name != name
        ):
            return name
    return ""


def _repeats_under(name: str, repeated: str, table: Table) -> bool:
    """Whether each of a column's values has the same cells of another, and in the same order."""
    return table.read([name, repeated]).group_by(name).agg(repeated)[repeated].n_unique() == 1


def _comes_in_blocks(column: Profile) -> bool:
    """Whether a column's values come in runs, as when one model's rows are put under another's."""
    changes = np.count_nonzero(np.diff(column.meanings))
    shares = np.array(list(column.counts.values())) / column.counts.total()
    by_chance = (1 - shares @ shares) * len(column.meanings)
    return bool(changes < max(len(column.labels), _MOST_CHANGES * by_chance))


def _repeats_the_cases(name: str, roles: Roles, columns: Columns, names_models: bool) -> bool:
    table = columns.table
    truth = roles.truth or ""
    if roles.id and (ids := table.column(roles.id).n_unique()) < _MOST_DISTINCT_IDS * len(table):
        if names_models:
            return True
        if ids * columns.all[name].distinct != len(table):
            return False
        is_once_each = table.combinations([roles.id, name]) == len(table)
        return is_once_each and table.combinations([roles.id, truth]) == ids
    return names_models and _repeats_under(name, truth, table)


def groups(reading: Reading[Roles], columns: Columns) -> Readings:
    roles = reading.roles
    if roles.group is not None:
        return [reading]
    group = group_column(columns.table, roles)
    reading = _with(reading, group=group)
    # A patient is expected to come again, and so is a case under each model or fold.
    if group is None or group != roles.id or names.named(group, names.ENTITY):
        return [reading]
    if roles.model_column or roles.fold or roles.split:
        return [reading]
    cause = f"Ids in '{group}' come more than once, so intervals and tests count ids, not rows."
    return [reading.noting(Caution(cause, Remedy("To count rows, use {group=}.")))]


def minus_one(reading: Reading[Roles], columns: Columns) -> Readings:
    """The readings of -1: an SVM's negative, which is usual, or an outlier detector's positive."""
    roles = reading.roles
    truth = columns.all[roles.truth or ""]
    if roles.task != "binary" or roles.label_map or "-1" in truth.labels:
        return [reading]
    sides = {polarity(label): label for label in truth.labels}
    if set(sides) != {True, False}:
        return [reading]
    for model in roles.models:
        said = columns.all[model.columns[0]]
        if model.columns != [model.prediction] or said.labels != {"-1", "1"}:
            continue
        if kappa(said.meanings, truth.meanings) <= 0:
            return [
                _mapped(reading, said.name, minus=sides[True], plus=sides[False]),
                _mapped(reading, said.name, minus=sides[False], plus=sides[True]),
            ]
    return [reading]


def _mapped(reading: Reading[Roles], column: str, minus: str, plus: str) -> Reading[Roles]:
    options = f"{option('map', f'-1={minus}')} {option('map', f'1={plus}')}"
    claim = Claim(f"A -1 in '{column}'", f"the class '{minus}'", options)
    return _with(reading, label_map=(("-1", minus), ("1", plus))).claiming(claim)


def other_subjects(reading: Reading[Roles], columns: Columns) -> Readings:
    """Beside wealth and pred_wealth, pred_assets may be a second model or a second quantity's."""
    roles = reading.roles
    truth = roles.truth or ""
    twins = [each for each in roles.models if names.twin_of(each.name) == names.twin_of(truth)]
    if roles.task != "regression" or not names.subject_of(truth) or not twins:
        return [reading]
    outputs = [model.columns[0] for model in roles.models]
    centred = [name for name in outputs if has_same_mean(columns.all[name], columns.all[truth])]
    strange = [name for name in outputs if name not in centred and _has_own_subject(name, truth)]
    if not strange or twins[0].columns[0] not in centred:
        return [reading]
    own = tuple(model for model in roles.models if model.name not in strange)
    readings = []
    for models, meaning in ((own, "something else"), (roles.models, f"'{truth}'")):
        options = " ".join(option("prediction", model.columns[0]) for model in models)
        claim = Claim(f"The subject of {listing(strange)}", meaning, options)
        readings.append(_with(reading, models=models).claiming(claim))
    return readings


def _has_own_subject(output: str, truth: str) -> bool:
    if names.is_about(output, truth) or names.named(output, names.ALGORITHM):
        return False
    return names.says_output(output) and any(len(word) > LONGEST_TAG for word in names.stem(output))


def unmatched_probabilities(reading: Reading[Roles], columns: Columns) -> Readings:
    """They are named for the classes in words, say, where the truth has numbers."""
    if reading.roles.task != "multiclass":
        return [reading]
    free = _free(reading, columns)
    shares = [name for name in free if names.is_model_name(name) and free[name].is_share]
    if len(shares) <= 2 or not sums_to_one(columns, shares):
        return [reading]
    cause = (
        f"{listing(shares)} are not judged, since their names match no class of "
        f"'{reading.roles.truth}'. Name each for its class."
    )
    return [reading.noting(Caution(cause))]


def strange_answers(reading: Reading[Roles], columns: Columns) -> Readings:
    """Among models that answer in words, one may seldom use the truth's."""
    if not any(names.named(model.name, names.ALGORITHM) for model in reading.roles.models):
        return [reading]
    truth = columns.all[reading.roles.truth or ""]
    if truth.is_numeric:
        return [reading]
    free = _free(reading, columns).without(*columns.matching(names.MODEL_COLUMN))
    passed = [name for name in free.matching(names.ALGORITHM) if not free[name].is_numeric]
    passed = [name for name in passed if _is_strange(free[name], truth)]
    if not passed:
        return [reading]
    cause = f"Not judged, since most of their words are no class of the truth: {listing(passed)}."
    return [reading.noting(Caution(cause, Remedy("To choose the models, use {prediction}.")))]


def _is_strange(answers: Profile, truth: Profile) -> bool:
    return not answers.labels.isdisjoint(truth.labels) and not holds_labels(answers, truth.labels)


def confidence(reading: Reading[Roles], columns: Columns) -> Readings:
    """A probability that is never low may be that of a predicted label, which the table lacks."""
    roles = reading.roles
    scores = [columns.all[model.score] for model in roles.models if model.score]
    if any(score.is_share and score.finite.min() < 0.5 for score in scores):
        return [reading]  # Beside scores for a class, it is a baseline's.
    for model in roles.models if roles.task == "binary" else ():
        if model.columns != [model.score]:
            continue
        score = columns.all[model.columns[0]]
        if not score.is_share or not len(score.finite) == len(score.numbers) >= ROWS_TO_TELL:
            continue
        if score.finite.min() >= 0.5 and tracks(score, columns.all[roles.truth or ""]) < FOLLOWS:
            cause = (
                f"'{score.name}' is never below 0.5, so it could be the confidence in a predicted "
                "label, or a score for one class."
            )
            options = f"{{prediction=COL}} {option('confidence', score.name)}"
            remedy = use(f"{options}, or {option('score', score.name)}")
            return [reading.doubting(Caution(cause, remedy))]
    return [reading]
