"""The task and the models that follow from supposing a column to be the truth."""

from collections.abc import Collection, Sequence

import numpy as np
from msgspec import Struct

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile, meaning_of
from modelacc_gui.data.guess.class_columns import sums_to_one
from modelacc_gui.data.guess.evidence import Reading
from modelacc_gui.data.guess.label_guesses import (
    classes_of,
    evident_positive,
    with_ignored,
    with_label_map,
)
from modelacc_gui.data.guess.models import Models, classifiers, named_models, regressors, stated
from modelacc_gui.data.guess.quantiles import quantile_columns, unstated_levels, with_quantiles
from modelacc_gui.data.guess.quantities import holds_quantities, misses_are_near
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import (
    AGAINST_THE_REST,
    ModelColumns,
    Output,
    Recast,
    Roles,
    TaskName,
    unknown_labels,
)
from modelacc_gui.errors import Caution, InputError, Remedy, use
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_FEWEST_ORDERED_CLASSES = 5
_FEWEST_MISSES = 10


class Supposition(Struct, frozen=True, kw_only=True):
    reading: Reading[Roles]
    found: Models
    columns: Columns
    """Without the truth, and with each label read as its class."""

    @property
    def truth(self) -> Profile:
        return self.columns.all[self.reading.roles.truth or ""]


def suppose(
    given: Roles, columns: Columns, outputs: Sequence[Output], is_final: bool
) -> Supposition:
    """Read the table as if the given truth were right.

    `given` has a truth. Only a final supposition reads more of it than the sample.
    """
    name = given.truth or ""
    own = columns.without(name)
    roles, notes = with_ignored(given, own, is_final)
    if given.task == "regression" or holds_quantities(roles, own, outputs):
        ignored = roles.ignored if given.ignored else ()
        return _of_quantities(replace(given, task="regression", ignored=ignored), own, outputs)
    truth = own.all[name]
    if truth.is_fractional and truth.distinct > MANY_CLASSES:
        raise InputError(f"'{name}' holds quantities, not classes.", use("{task=regression}"))
    classes = classes_of(truth, is_final)
    check_limit("classes", len(classes), f"The column '{name}'")
    if not classes:
        raise InputError(f"The truth column '{name}' is empty in every row.")
    roles, more = with_label_map(roles, own, classes)
    choose = _of_named_classifiers if outputs else _of_guessed_classifiers
    reading, found = choose(roles, own, classes, outputs)
    roles = replace(reading.roles, models=found.models)
    if roles.task == "binary" and roles.positive is None:
        positive = evident_positive(roles.models, own, own.all[name], classes)
        roles = replace(roles, positive=positive)
    if given.task is None:
        more += _offer_of_numbers(roles, own)
    reading = replace(reading, roles=roles).noting(*notes, *more)
    return Supposition(reading=reading, found=found, columns=own)


def _of_quantities(roles: Roles, columns: Columns, outputs: Sequence[Output]) -> Supposition:
    truth = columns.all[roles.truth or ""]
    if outputs:
        named = [output.name for output in outputs]
        limits = quantile_columns(columns, truth)
        own = {name: limits[name] for name in named if name in limits}
        models = with_quantiles([ModelColumns(name, prediction=name) for name in named], own)
        found = _named(models, columns, truth, None)
    else:
        found = regressors(columns, truth)
    reading = Reading(
        roles=replace(roles, models=found.models),
        doubt=None if found.models else _no_output(found),
        notes=tuple(unstated_levels(found.models)),
    )
    return Supposition(reading=reading, found=found, columns=columns)


def _named(
    models: Sequence[ModelColumns],
    columns: Columns,
    truth: Profile,
    classes: Collection[str] | None,
) -> Models:
    weighed = [each for model in models for each in stated(model, columns, truth, classes)]
    return Models(models=tuple(models), candidates=weighed)


def _of_named_classifiers(
    roles: Roles, columns: Columns, classes: Sequence[str], outputs: Sequence[Output]
) -> tuple[Reading[Roles], Models]:
    truth = columns.all[roles.truth or ""]
    as_binary = named_models(outputs, "binary", columns, truth.name, classes)
    scored = sum(model.score is not None for model in as_binary)
    task = _task_of([] if scored else as_binary, columns, classes)
    if roles.positive and scored == 1:
        task = "binary"
    task = roles.task or task
    reading = Reading(roles=replace(roles, task=task))
    if task == "multiclass" and scored == 1:
        doubt = _too_many_classes(truth.name, classes)
        return reading.doubting(doubt), Models(models=(), candidates=[])
    models = named_models(outputs, task, columns, truth.name, classes)
    return reading, _named(models, columns, truth, classes)


def _of_guessed_classifiers(
    roles: Roles, columns: Columns, classes: Sequence[str], _: Sequence[Output]
) -> tuple[Reading[Roles], Models]:
    truth = columns.all[roles.truth or ""]
    found = classifiers(columns, truth, classes)
    task = roles.task or _task_of(found.models, columns, classes)
    reading = Reading(roles=replace(roles, task=task))
    if found.models:
        return reading.doubting(_unmatched_pair(found.models, columns, classes)), found
    if strange := _strange_labels(columns, classes):
        model = ModelColumns(strange.name, prediction=strange.name)
        doubt = unknown_labels(strange.name, strange.labels, classes)
        return Reading(roles=roles, doubt=doubt), replace(found, models=(model,))
    # One score and a third class: a stray label, or one class against the rest.
    of_two = classifiers(columns, truth, classes[:2])
    if not of_two.models:
        return reading.doubting(_no_output(found)), found
    reading = Reading(roles=replace(roles, task=roles.task or "binary"))
    if roles.positive is None:
        unmatched = _unmatched_classes(of_two.models, columns, classes)
        doubt = unmatched or _too_many_classes(truth.name, classes)
        return reading.doubting(doubt), replace(of_two, candidates=[])
    return reading, of_two


def _task_of(
    models: Sequence[ModelColumns], columns: Columns, classes: Collection[str]
) -> TaskName:
    """Models may know classes that no row holds. Yes and 1 are one class."""
    labels = set(classes)
    counts = [len(classes)]
    for model in models:
        if model.columns == [model.prediction]:
            labels |= columns.all[model.columns[0]].labels
        counts += [len(model.class_scores), len(model.by_position)]
        if model.by_position and (lists := columns.all[model.by_position[0]].vectors) is not None:
            counts.append(lists.shape[1])
    counts.append(len(set(map(meaning_of, labels))))
    return "binary" if max(counts) <= 2 else "multiclass"


def _strange_labels(columns: Columns, classes: Collection[str]) -> Profile | None:
    """A prediction that has about as many labels as there are classes, but other words for them."""
    for name, column in columns.items():
        if not names.says(name, names.PREDICTION_WORDS) or column.is_fractional:
            continue
        if 1 < len(column.labels) <= len(classes) and column.labels.isdisjoint(classes):
            return column
    return None


def _no_output(found: Models) -> Caution:
    cause = "No column is clearly a model's output."
    if found.candidates:
        cause += f" The candidates are {listing(each.name for each in found.candidates)}."
    return Caution(cause, use("{score} or {prediction}"))


def _too_many_classes(truth: str, classes: Sequence[str]) -> Caution:
    return Caution(
        f"One score cannot rank the {len(classes)} classes of '{truth}': {listing(classes)}.",
        AGAINST_THE_REST,
    )


def _match_no_class(scores: Sequence[str], classes: Sequence[str]) -> str:
    return (
        f"{listing(scores)} sum to one, but their names do not say which of {listing(classes)} "
        "each belongs to."
    )


def _unmatched_classes(
    models: Sequence[ModelColumns], columns: Columns, classes: Sequence[str]
) -> Caution | None:
    scores = [model.score for model in models if model.score]
    if len(scores) < len(classes) or not sums_to_one(columns, scores):
        return None
    return Caution(f"{_match_no_class(scores, classes)} Name each column for its class.")


def _unmatched_pair(
    models: Sequence[ModelColumns], columns: Columns, classes: Sequence[str]
) -> Caution | None:
    scores = [model.score for model in models if model.score]
    if len(scores) != 2 or not sums_to_one(columns, scores):
        return None
    return Caution(
        _match_no_class(scores, classes),
        Remedy("Name the positive class and its column with {positive} and {score}."),
    )


def _offer_of_numbers(roles: Roles, columns: Columns) -> list[Caution]:
    """Grades and small counts are classes and numbers alike, so the figures of both are right."""
    truth = columns.all[roles.truth or ""]
    if not truth.is_whole or len(truth.labels) < _FEWEST_ORDERED_CLASSES or not roles.models:
        return []
    if any(model.columns != [model.prediction] for model in roles.models):
        return []
    output = columns.all[roles.models[0].columns[0]]
    misses = np.count_nonzero(output.numbers != truth.numbers)
    if misses < _FEWEST_MISSES or not misses_are_near(output, truth):
        return []
    remedy = Remedy(
        "To measure how near, use {task=regression}.",
        "Read as Numbers",
        Recast(replace(roles, task="regression")),
    )
    cause = f"'{truth.name}' was judged as classes, and most errors are near misses."
    return [Caution(cause, remedy)]
