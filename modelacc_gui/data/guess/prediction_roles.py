"""Guessing the roles in a table of predictions, from names and values together."""

import dataclasses
from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.class_columns import sums_to_one
from modelacc_gui.data.guess.class_models import class_models
from modelacc_gui.data.guess.extras import with_extras
from modelacc_gui.data.guess.forecast_models import forecast_models, unstated_levels
from modelacc_gui.data.guess.label_guesses import (
    classes_of,
    evident_positive,
    numbered_labels,
    usually_ignored,
)
from modelacc_gui.data.guess.multilabel_roles import guess_multilabel
from modelacc_gui.data.guess.named_models import named_models
from modelacc_gui.data.guess.structure_roles import group_column, split_column
from modelacc_gui.data.guess.task_guess import doubts_about_classes, is_regression
from modelacc_gui.data.guess.time_roles import time_column, with_time
from modelacc_gui.data.guess.truth import Truths, likely_truths
from modelacc_gui.data.guess.unused import unused_outputs
from modelacc_gui.data.labels import canonical, polarity
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import (
    AGAINST_THE_REST,
    Guess,
    ModelColumns,
    Output,
    Recast,
    Roles,
    roles_of,
    unknown_labels,
)
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, Remedy, use
from modelacc_gui.wording import and_list, listing


def _claimed(output: Output, columns: Columns) -> Output:
    if output.name in columns.table.arrays:
        return output
    return output._replace(name=columns.claim(output.name) or "")


def guess_roles(table: Table, given: Roles, outputs: Sequence[Output] = ()) -> Guess[Roles]:
    """Fill in whatever `given` leaves open. `outputs` are the model columns that were named."""
    columns = Columns(table)
    roles = columns.claim_roles(given)
    outputs = [_claimed(output, columns) for output in dict.fromkeys(outputs)]
    if roles.models:
        roles = replace(
            roles, models=tuple(model.with_columns(table.find) for model in roles.models)
        )
        return Guess(roles, notes=_offers(roles, columns), unused=unused_outputs(roles, columns))
    roles = _with_keys(roles, columns)
    in_table = [output for output in outputs if output.name in columns.all]
    if labelled := guess_multilabel(roles, columns, in_table):
        return with_extras(labelled, columns, None, [])
    truths = (
        Truths([roles.truth], is_sure=True) if roles.truth else likely_truths(columns, in_table)
    )
    if not truths.candidates:
        return Guess(roles, _no_truth(columns))
    truth = columns.claim(truths.candidates[0])
    if truth in [output.name for output in outputs]:
        raise InputError(f"'{truth}' cannot be both the truth and a model's output.")
    guess = _with_models(replace(roles, truth=truth), columns, outputs)
    if truths.is_sure:
        return guess
    cause = f"The truth could be any of {listing(truths.candidates)}."
    if len(truths.candidates) == 1:
        cause = f"Only '{truth}' could be the truth, but no output follows it."
    return Guess(guess.roles, Caution(cause, use("{truth}")))


def _with_ignored(roles: Roles, columns: Columns) -> tuple[Roles, list[Caution]]:
    name = roles.truth or ""
    notes = []
    ignored = tuple(canonical(label) for label in roles.ignored if label)
    if not roles.ignored and roles.task != "regression":
        ignored = usually_ignored(columns.all[name])
        remedy = Remedy("To keep them, use {ignore_label=}.")
        notes = [
            Caution(f"A truth of {label} was taken to mean that a row has no class.", remedy)
            for label in ignored
        ]
    if ignored:
        columns.read_as(name, dict.fromkeys(ignored))
    return replace(roles, ignored=ignored), notes


def _with_label_map(
    roles: Roles, columns: Columns, classes: Collection[str]
) -> tuple[Roles, list[Caution]]:
    notes = []
    if not roles.label_map and (numbered := numbered_labels(columns, classes)):
        roles = replace(roles, label_map=numbered)
        pairs = and_list([f"'{label}' as '{true}'" for label, true in numbered], 3)
        notes.append(
            Caution(
                f"Read the predicted {pairs}.", Remedy("For another mapping, use {map=FROM=TO}.")
            )
        )
    for name in columns.all if roles.label_map else ():
        if name != roles.truth and not columns.all[name].is_fractional:
            columns.read_as(name, dict(roles.label_map))
    return roles, notes


def _merge_letter_case(columns: Columns, truth: Profile, classes: Sequence[str]) -> None:
    """A stray "YES" must not hide that the outputs track two classes."""
    by_folded = {name.casefold(): name for name in classes}
    if len(classes) == 2 and len(truth.labels) > 2:
        merged = {label: by_folded.get(label.casefold(), label) for label in truth.labels}
        columns.read_as(truth.name, {**truth.renames, **merged})


def _is_guessed_regression(roles: Roles, columns: Columns, outputs: Sequence[Output]) -> bool:
    if roles.task is not None or roles.positive is not None:
        return False
    truth = columns.all[roles.truth or ""]
    is_backtest = bool(roles.cutoff) and truth.is_numeric and len(truth.labels) > 2
    return is_backtest or is_regression(columns, truth, outputs)


def _with_models(roles: Roles, columns: Columns, outputs: Sequence[Output]) -> Guess[Roles]:
    is_task_given = roles.task is not None
    as_given = roles
    roles, notes = _with_ignored(roles, columns)
    truth = columns.all[roles.truth or ""]
    if _is_guessed_regression(roles, columns, outputs):
        roles = replace(as_given, task="regression", ignored=tuple(filter(None, as_given.ignored)))
        notes = []
    if roles.task == "regression":
        models, doubt = forecast_models(columns, roles, [output.name for output in outputs])
        return with_extras(
            replace(roles, models=tuple(models)), columns, doubt, notes + unstated_levels(models)
        )
    if truth.is_fractional and len(truth.labels) > MANY_CLASSES:
        raise InputError(f"'{truth.name}' holds quantities, not classes.", use("{task=regression}"))
    classes = classes_of(truth)
    check_limit("classes", len(classes), f"The column '{truth.name}'")
    if not classes:
        raise InputError(f"The truth column '{truth.name}' is empty in every row.")
    _merge_letter_case(columns, truth, classes)
    roles, more = _with_label_map(roles, columns, classes)
    choose = (
        partial(_with_named_classifiers, outputs=outputs) if outputs else _with_guessed_classifiers
    )
    roles, doubt = choose(roles, columns, classes)
    if roles.task == "binary" and roles.positive is None:
        roles = replace(roles, positive=evident_positive(roles.models, columns, classes))
    guess = with_extras(roles, columns, doubt, notes + more)
    if is_task_given or not roles.models:
        return guess
    return dataclasses.replace(
        guess, notes=(*guess.notes, *doubts_about_classes(guess.roles, columns))
    )


def _class_count(models: Sequence[ModelColumns], columns: Columns, classes: Collection[str]) -> int:
    """Models may know classes that no row holds. Yes and 1 are one class."""
    labels = set(classes)
    counts = [len(classes)]
    for model in models:
        if model.columns == [model.prediction]:
            labels |= columns.all[model.columns[0]].labels
        vectors = columns.all[model.by_position[0]].vectors if model.by_position else None
        counts += [
            len(model.class_scores),
            len(model.by_position) if vectors is None else vectors.shape[1],
        ]
    meanings = {
        label.casefold() if polarity(label) is None else polarity(label) for label in labels
    }
    return max(*counts, len(meanings))


def _with_named_classifiers(
    roles: Roles, columns: Columns, classes: Sequence[str], outputs: Sequence[Output]
) -> tuple[Roles, Caution | None]:
    truth = roles.truth or ""
    as_binary = named_models(outputs, "binary", columns, truth, classes)
    scored = sum(model.score is not None for model in as_binary)
    is_binary = len(classes) <= 2 if scored else _class_count(as_binary, columns, classes) <= 2
    task = roles.task or (
        "binary" if is_binary or (roles.positive and scored == 1) else "multiclass"
    )
    if task == "multiclass" and scored == 1:
        return replace(roles, task=task), _too_many_classes(truth, classes)
    return replace(
        roles, task=task, models=tuple(named_models(outputs, task, columns, truth, classes))
    ), None


def _with_guessed_classifiers(
    roles: Roles, columns: Columns, classes: Sequence[str]
) -> tuple[Roles, Caution | None]:
    truth = columns.all[roles.truth or ""]
    models, doubt = class_models(columns, truth, classes)
    task = roles.task
    if not models and (strange := _strange_labels(columns, classes)):
        models = [ModelColumns(strange.name, prediction=strange.name)]
        doubt = unknown_labels(strange.name, strange.labels, classes)
        return replace(roles, models=tuple(models)), doubt
    if not models and len(classes) > 2:
        # One score and a third class: a stray label, or one class against the rest.
        models, doubt = class_models(columns, truth, classes[:2])
        if models and roles.positive is None:
            doubt = _too_many_classes(truth.name, classes)
        task = task or "binary"
    task = task or ("binary" if _class_count(models, columns, classes) <= 2 else "multiclass")
    return replace(roles, task=task, models=tuple(models)), doubt or _unmatched_pair(
        models, columns, classes
    )


def _strange_labels(columns: Columns, classes: Collection[str]) -> Profile | None:
    """A prediction that has about as many labels as there are classes, but other words for them."""
    for name, column in columns.items():
        is_few = not column.is_fractional and 1 < len(column.labels) <= len(classes)
        if (
            names.says(name, names.PREDICTION_WORDS)
            and is_few
            and column.labels.isdisjoint(classes)
        ):
            return column
    return None


def _offers(roles: Roles, columns: Columns) -> tuple[Caution, ...]:
    """Guesses that were not made when these roles were chosen. They are never applied unasked."""
    for name in roles.columns:
        columns.claim(name)
    offers = []
    if roles.split is None and (split := split_column(columns)):
        remedy = Remedy("", "Use the Split", Recast(replace(roles, split=split)))
        offers.append(
            Caution(
                f"'{split}' seems to split the rows, but all of them are judged together.", remedy
            )
        )
    if roles.group is None and (group := group_column(columns.table, roles)):
        remedy = Remedy("", "Count Groups", Recast(replace(roles, group=group)))
        offers.append(
            Caution(f"Values of '{group}' repeat, but the rows are taken as independent.", remedy)
        )
    if roles.time is None and (time := time_column(columns)):
        remedy = Remedy("", "Use the Dates", Recast(replace(roles, time=time)))
        offers.append(
            Caution(f"'{time}' holds dates, but the rows are not followed over time.", remedy)
        )
    return tuple(offers)


def _no_truth(columns: Columns) -> Caution:
    candidates = [name for name in columns if not names.is_model_name(name)]
    among = f" The candidates are {listing(candidates)}." if candidates else ""
    return Caution(
        f"No column is clearly the truth.{among} If it is in another file, join that.",
        use("{truth}, or {join=FILE} {on=ID}"),
    )


def _with_keys(roles: Roles, columns: Columns) -> Roles:
    roles = with_time(roles, columns)
    if roles.split is None:
        roles = replace(roles, split=columns.claim(split_column(columns)))
    for role, about in roles_of(Roles).items():
        if about.names and getattr(roles, role) is None:
            roles = replace(roles, **{role: columns.claim(columns.first(about.names))})
    if roles.fold is None:
        by_value = columns.holding_only("id|id 2|split", names.FOLD_VALUE)
        roles = replace(roles, fold=columns.claim(by_value))
    if roles.id is None:
        ids = [name for name in columns.best(names.ID) if not names.named(name, names.MODEL_COLUMN)]
        ids = [
            name
            for name in ids
            if not columns[name].is_fractional and names.rank_of(name, names.TRUTH[:2]) is None
        ]
        ids.sort(key=lambda name: -columns[name].distinct)
        if ids and (columns[ids[0]].distinct > 2 or len(columns.table) <= 2):
            roles = replace(roles, id=columns.claim(ids[0]))
    return roles


def _too_many_classes(truth: str, classes: Sequence[str]) -> Caution:
    return Caution(
        f"One score cannot rank the {len(classes)} classes of '{truth}': {listing(classes)}.",
        AGAINST_THE_REST,
    )


def _unmatched_pair(
    models: list[ModelColumns], columns: Columns, classes: Sequence[str]
) -> Caution | None:
    scores = [model.score for model in models if model.score]
    if len(scores) != 2 or not sums_to_one(columns, scores):
        return None
    return Caution(
        f"{listing(scores)} sum to one, but their names do not say which of {listing(classes)} "
        "each belongs to.",
        Remedy("Name the positive class and its column with {positive} and {score}."),
    )


def with_other_roles(table: Table, roles: Roles) -> Guess[Roles]:
    """The truth and the models are known. Guess the rest."""
    columns = Columns(table)
    for name in roles.columns:
        columns.claim(name)
    return with_extras(_with_keys(roles, columns), columns, None, [])
