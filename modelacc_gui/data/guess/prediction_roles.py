"""Guessing the roles in a table of predictions, from names and values together."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.class_columns import class_groups, sums_to_one
from modelacc_gui.data.guess.extras import with_extras
from modelacc_gui.data.guess.models import (
    class_models,
    holds_labels,
    named_models,
    regression_models,
)
from modelacc_gui.data.guess.structure_roles import group_column, split_column
from modelacc_gui.data.guess.truth import likely_truths
from modelacc_gui.data.labels import distinct, in_order, polarity, to_labels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.profile import MANY_CLASSES, Columns, Profile, correlation
from modelacc_gui.data.roles import (
    AGAINST_THE_REST,
    Guess,
    ModelColumns,
    Output,
    Recast,
    Roles,
    TaskName,
    roles_of,
)
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, Remedy, use
from modelacc_gui.wording import listing


def guess_roles(table: Table, given: Roles, outputs: Sequence[Output] = ()) -> Guess[Roles]:
    """Fill in whatever `given` leaves open. `outputs` are the model columns that were named."""
    columns = Columns(table)
    roles = columns.claim_roles(given)
    outputs = [Output(kind, columns.claim(name) or "") for kind, name in dict.fromkeys(outputs)]
    if roles.models:
        roles = replace(roles, models=tuple(_respelled(m, table) for m in roles.models))
        return Guess(roles, notes=_offers(roles, columns))
    roles = _with_keys(roles, columns)
    truths = [roles.truth] if roles.truth else likely_truths(columns, outputs)
    if not truths:
        return Guess(roles, _no_truth(columns))
    truth = columns.all[truths[0]]
    columns.claim(truth.name)
    if truth.name in (name for _, name in outputs):
        raise InputError(f"'{truth.name}' cannot be both the truth and a model's output.")
    guess = _with_models(replace(roles, truth=truth.name), columns, truth, outputs)
    if len(truths) > 1:
        return Guess(
            guess.roles, Caution(f"The truth could be any of {listing(truths)}.", use("--truth"))
        )
    return guess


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
    return tuple(offers)


def _respelled(model: ModelColumns, table: Table) -> ModelColumns:
    return replace(
        model,
        prediction=model.prediction and table.find(model.prediction),
        score=model.score and table.find(model.score),
        class_scores=tuple((label, table.find(name)) for label, name in model.class_scores),
    )


def _no_truth(columns: Columns) -> Caution:
    candidates = [name for name in columns if not names.is_model_name(name)]
    among = f" The candidates are {listing(candidates)}." if candidates else ""
    return Caution(
        f"No column is clearly the truth.{among} If it is in another file, join that.",
        use("--truth, or --join FILE --on ID"),
    )


def _with_keys(roles: Roles, columns: Columns) -> Roles:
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
        ids = [name for name in ids if not columns[name].is_fractional]
        ids.sort(key=lambda name: -len(columns[name].labels))
        if ids and (len(columns[ids[0]].labels) > 2 or len(columns.table) <= 2):
            roles = replace(roles, id=columns.claim(ids[0]))
    return roles


def _classes(table: Table, truth: Profile) -> tuple[str, ...]:
    found = to_labels(distinct(table.column(truth.name))).names
    folded = {name.casefold(): name for name in found}
    return in_order(folded.values()) if len(folded) == 2 else found


def _is_regression(columns: Columns, truth: Profile, outputs: Sequence[Output]) -> bool:
    if not truth.is_numeric or (len(truth.labels) <= 2 and not truth.is_fractional):
        return False
    if truth.is_fractional or (truth.is_distinct and len(truth.labels) > MANY_CLASSES):
        return True
    said = [columns.all[name] for _, name in outputs]
    if sum(kind == "score" for kind, _ in outputs) > 1 and sums_to_one(
        columns, [c.name for c in said]
    ):
        return False
    if not said and class_groups(columns, truth.labels):
        return False
    said = said or [columns.all[model.name] for model in regression_models(columns, truth)[0]]
    if not said or (all(c.is_probability for c in said) and len(truth.labels) <= MANY_CLASSES):
        return False
    if all(column.is_fractional or names.says(column.name, {"forecast"}) for column in said):
        return True
    # Wrong classes are anywhere; wrong quantities are near the truth.
    wrong = np.where(said[0].numbers == truth.numbers, np.nan, said[0].numbers)
    is_close = correlation(wrong, truth.numbers) > 0.5 and said[0].agreement(truth) < 0.3
    return len(truth.labels) > MANY_CLASSES and is_close


def _with_models(
    roles: Roles, columns: Columns, truth: Profile, outputs: Sequence[Output]
) -> Guess[Roles]:
    task: TaskName | None = roles.task
    if task is None and roles.positive is None and _is_regression(columns, truth, outputs):
        task = "regression"
    if task == "regression":
        models, doubt = regression_models(columns, truth) if not outputs else ([], None)
        models = models or named_models(outputs, task, columns, truth.name, ())
        return with_extras(replace(roles, task=task, models=tuple(models)), columns, doubt)
    if truth.is_fractional and len(truth.labels) > MANY_CLASSES:
        raise InputError(f"'{truth.name}' holds quantities, not classes.", use("--task regression"))
    classes = _classes(columns.table, truth)
    check_limit("classes", len(classes), f"The column '{truth.name}'")
    if not classes:
        raise InputError(f"The truth column '{truth.name}' is empty in every row.")
    if outputs:
        scored = sum(kind == "score" for kind, _ in outputs)
        seen = {*classes}.union(*(columns.all[n].labels for k, n in outputs if k != "score"))
        is_binary = len(classes) <= 2 and (scored or len(_meanings(seen)) <= 2)
        task = task or ("binary" if is_binary or (roles.positive and scored == 1) else "multiclass")
        if task == "multiclass" and scored == 1:
            return Guess(replace(roles, task=task), _too_many_classes(truth.name, classes))
        models, doubt = named_models(outputs, task, columns, truth.name, classes), None
    else:
        models, doubt = class_models(columns, truth, classes)
        if not models and len(classes) > 2:
            # One score and a third class: a stray label, or one class against the rest.
            models, doubt = class_models(columns, truth, classes[:2])
            if models and roles.positive is None:
                doubt = _too_many_classes(truth.name, classes)
            task = task or "binary"
        said = [columns.all[m.columns[0]].labels for m in models if m.columns == [m.prediction]]
        most = max(
            [len(_meanings(set(classes).union(*said))), *(len(m.class_scores) for m in models)]
        )
        most = max(most, len(classes))
        task = task or ("binary" if most <= 2 else "multiclass")
        doubt = doubt or _unmatched_pair(models, columns, classes)
    return with_extras(replace(roles, task=task, models=tuple(models)), columns, doubt)


def _meanings(labels: set[str]) -> set[str | bool | None]:
    return {label.casefold() if polarity(label) is None else polarity(label) for label in labels}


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
        Remedy("Name the positive class and its column with --positive and --score."),
    )


def with_chosen_models(table: Table, roles: Roles, chosen: Sequence[str]) -> Roles:
    """The roles in which exactly these columns are models' outputs, grouped as their names say."""
    if not roles.truth or not chosen:
        raise InputError("Choose the truth and at least one model's column.")
    if roles.truth in chosen:
        raise InputError(f"'{roles.truth}' cannot be both the truth and a model's output.")
    narrow = table.only([roles.truth, *chosen])
    bare = Roles(truth=roles.truth, task=roles.task, positive=roles.positive).settled()
    found, columns = guess_roles(narrow, bare), Columns(narrow)
    grouped = found.roles if not found.doubt else bare
    classes = columns[roles.truth].labels
    outputs = [
        Output("prediction" if holds_labels(columns[name], classes) else "score", name)
        for name in chosen
        if name not in grouped.columns
    ]
    if outputs:
        found = guess_roles(narrow, replace(bare, task=grouped.task), outputs)
        if found.doubt:
            raise InputError(found.doubt.cause, found.doubt.remedy)
        grouped = replace(found.roles, models=grouped.models + found.roles.models)
    return replace(roles, task=grouped.task, models=grouped.models)


def with_other_roles(table: Table, roles: Roles) -> Guess[Roles]:
    """The truth and the models are known. Guess the rest."""
    columns = Columns(table)
    for name in roles.columns:
        columns.claim(name)
    return with_extras(_with_keys(roles, columns), columns, None)
