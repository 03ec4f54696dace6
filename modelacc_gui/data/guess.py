"""Guessing the roles in a table of predictions, from names and values together."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_columns import candidate_groups, class_groups, sums_to_one
from modelacc_gui.data.guess_models import (
    Output,
    class_models,
    holds_labels,
    is_confidence_in,
    is_near,
    named_models,
    regression_models,
)
from modelacc_gui.data.labels import distinct, in_order, polarity, to_labels
from modelacc_gui.data.limits import LIMITS, check_limit
from modelacc_gui.data.profile import Columns, Profile, correlation
from modelacc_gui.data.roles import Guess, ModelColumns, Roles, Task
from modelacc_gui.data.table import Table, listing
from modelacc_gui.errors import InputError

_MANY_CLASSES = 20
_SINGLE_ROLES = ("truth", "weight", "count", "id", "fold", "model_column")


def guess_roles(table: Table, given: Roles, outputs: Sequence[Output] = ()) -> Guess:
    """Fill in whatever `given` leaves open. `outputs` are the model columns that were named."""
    columns = Columns(table)
    roles = replace(given, **{role: columns.claim(getattr(given, role)) for role in _SINGLE_ROLES})
    outputs = [(kind, columns.claim(name) or "") for kind, name in dict.fromkeys(outputs)]
    if roles.models:
        return Guess(replace(roles, models=tuple(_respelled(m, table) for m in roles.models)))
    roles = _with_keys(roles, columns)
    truths = [roles.truth] if roles.truth else _truths(columns, outputs)
    if not truths:
        return Guess(roles, _no_truth(columns))
    truth = columns.all[truths[0]]
    columns.claim(truth.name)
    if truth.name in (name for _, name in outputs):
        raise InputError(f"'{truth.name}' cannot be both the truth and a model's output.")
    guess = _with_models(replace(roles, truth=truth.name), columns, truth, outputs)
    if len(truths) > 1:
        return Guess(guess.roles, f"The truth could be any of {listing(truths)}. Use --truth.")
    return guess


def _respelled(model: ModelColumns, table: Table) -> ModelColumns:
    return replace(
        model,
        prediction=model.prediction and table.find(model.prediction),
        score=model.score and table.find(model.score),
        class_scores=tuple((label, table.find(name)) for label, name in model.class_scores),
    )


def _no_truth(columns: Columns) -> str:
    candidates = [name for name in columns if not names.is_model_name(name)]
    among = f" The candidates are {listing(candidates)}." if candidates else ""
    return (
        f"No column is clearly the truth.{among} Use --truth, or --join FILE --on ID if the truth "
        "is in another file."
    )


def _with_keys(roles: Roles, columns: Columns) -> Roles:
    if roles.fold is None:
        by_value = (
            name
            for name in columns.matching("id|id 2|split")
            if all(re.fullmatch(names.FOLD_VALUE, label) for label in columns[name].labels)
        )
        roles = replace(
            roles, fold=columns.claim(columns.first(names.FOLD) or next(by_value, None))
        )
    if roles.id is None:
        ids = [name for name in columns.best(names.ID) if not names.named(name, names.MODEL_COLUMN)]
        ids = [name for name in ids if not columns[name].is_fractional]
        ids.sort(key=lambda name: -len(columns[name].labels))
        if ids and (len(columns[ids[0]].labels) > 2 or len(columns.table) <= 2):
            roles = replace(roles, id=columns.claim(ids[0]))
    return roles


def _truths(columns: Columns, outputs: Sequence[Output]) -> list[str]:
    """The columns that are most likely the truth; more than one means a tie."""
    declared = {columns.table.marked_truth} | {
        found[1].strip()
        for name in columns.all
        for pattern in names.NAMES_THE_TRUTH
        if (found := re.fullmatch(pattern, name))
    }
    if found_names := [name for name in columns if name in declared]:
        return found_names
    label, score = (columns.first(name) for name in ("label", "score"))
    if label and score and is_confidence_in(score, label, columns):
        # In PyCaret 2, Label is the prediction, and the truth stands among the features.
        mates = [n for n, c in columns.items() if n != label and c.labels == columns[label].labels]
        if mates:
            return [name for name in mates if names.rank_of(name, names.TRUTH) is not None] or mates
    if by_name := columns.best(names.TRUTH):
        return by_name
    said = [columns.all[name] for _, name in outputs]
    said = said or [column for name, column in columns.items() if names.is_model_name(name)]
    rest = [
        c for n, c in columns.items() if c not in said and not names.named(n, names.NOT_A_MODEL)
    ]
    rest = [column for column in rest if names.rank_of(column.name, names.ID) is None]
    few = [c for c in rest if not c.is_fractional and 1 < len(c.labels) < len(c.cells)]
    hard = [output for output in said if not output.is_fractional]
    numeric = columns.numeric()
    is_scored = any(names.says(o.name, names.PROBABILITY_WORDS | names.SCORE_WORDS) for o in said)
    quantities = [] if is_scored else said
    for found_columns in (
        [
            c
            for c in few
            if any(holds_labels(o, c.labels) and holds_labels(c, o.labels) for o in hard)
        ],
        [c for c in few if _names_columns(c, numeric)],
        [
            c
            for c in few
            if len(c.labels) == 2 and (not said or any(o.is_probability for o in said))
        ],
        [c for c in rest if any(is_near(output, c) for output in quantities)],
        rest if quantities and len(rest) == 1 else [],
    ):
        if found_columns:
            return [column.name for column in found_columns]
    return []


def _names_columns(column: Profile, numeric: list[str]) -> bool:
    if column.is_numeric or len(column.labels) > LIMITS["classes"]:
        return False
    groups = candidate_groups(numeric, column.labels)
    return any(len(group.columns) == len(column.labels) for group in groups[:1])


def _classes(table: Table, truth: Profile) -> tuple[str, ...]:
    found = to_labels(distinct(table.frame[truth.name])).names
    folded = {name.casefold(): name for name in found}
    return in_order(folded.values()) if len(folded) == 2 else found


def _is_regression(columns: Columns, truth: Profile, outputs: Sequence[Output]) -> bool:
    if not truth.is_numeric or len(truth.labels) <= 2:
        return False
    if truth.is_fractional or (truth.is_distinct and len(truth.labels) > _MANY_CLASSES):
        return True
    said = [columns.all[name] for _, name in outputs]
    if sum(kind == "score" for kind, _ in outputs) > 1 and sums_to_one(
        columns, [c.name for c in said]
    ):
        return False
    if not said and class_groups(columns, truth.labels):
        return False
    said = said or [columns.all[model.name] for model in regression_models(columns, truth)[0]]
    if not said or (all(c.is_probability for c in said) and len(truth.labels) <= _MANY_CLASSES):
        return False
    if all(column.is_fractional for column in said):
        return True
    # Wrong classes are anywhere; wrong quantities are near the truth.
    wrong = np.where(said[0].numbers == truth.numbers, np.nan, said[0].numbers)
    is_close = correlation(wrong, truth.numbers) > 0.5 and said[0].agreement(truth) < 0.3
    return len(truth.labels) > _MANY_CLASSES and is_close


def _with_models(
    roles: Roles, columns: Columns, truth: Profile, outputs: Sequence[Output]
) -> Guess:
    task: Task | None = roles.task
    if task is None and roles.positive is None and _is_regression(columns, truth, outputs):
        task = "regression"
    if task == "regression":
        models, doubt = regression_models(columns, truth) if not outputs else ([], "")
        models = models or named_models(outputs, task, columns, truth.name, ())
        return _with_extras(replace(roles, task=task, models=tuple(models)), columns, doubt)
    if truth.is_fractional and len(truth.labels) > _MANY_CLASSES:
        raise InputError(f"'{truth.name}' holds quantities, not classes. Use --task regression.")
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
        models, doubt = named_models(outputs, task, columns, truth.name, classes), ""
    else:
        models, doubt = class_models(columns, truth, classes)
        if not models and len(classes) > 2:
            # One score and a third class: a stray label, or one class against the rest.
            models, doubt = class_models(columns, truth, classes[:2])
            if models and roles.positive is None:
                doubt = _too_many_classes(truth.name, classes)
            task = task or "binary"
        most = max([len(classes), *(len(model.class_scores) for model in models)])
        task = task or ("binary" if most <= 2 else "multiclass")
        doubt = doubt or _unmatched_pair(models, columns, classes)
    return _with_extras(replace(roles, task=task, models=tuple(models)), columns, doubt)


def _meanings(labels: set[str]) -> set[str | bool | None]:
    return {label.casefold() if polarity(label) is None else polarity(label) for label in labels}


def _too_many_classes(truth: str, classes: Sequence[str]) -> str:
    return (
        f"One score cannot rank the {len(classes)} classes of '{truth}': {listing(classes)}. "
        "Correct the labels, or name one class to set against the rest with --positive."
    )


def _unmatched_pair(models: list[ModelColumns], columns: Columns, classes: Sequence[str]) -> str:
    scores = [model.score for model in models if model.score]
    if len(scores) == 2 and sums_to_one(columns, scores):
        return (
            f"{listing(scores)} sum to one, but their names do not say which of {listing(classes)} "
            "each belongs to. Name the positive class and its column with --positive and --score."
        )
    return ""


def _with_extras(roles: Roles, columns: Columns, doubt: str) -> Guess:
    for model in roles.models:
        for column in model.columns:
            columns.claim(column)
    notes = []
    maybe = columns.matching(f"{names.MAYBE_WEIGHT}|{names.MAYBE_COUNT}")
    features = [
        n for n in columns.numeric() if n not in maybe and names.rank_of(n, names.ID) is None
    ]
    for role, sure, likely in (
        ("weight", names.WEIGHT, names.MAYBE_WEIGHT),
        ("count", names.COUNT, names.MAYBE_COUNT),
    ):
        name = columns.first(sure) or columns.first(likely)
        if getattr(roles, role) is not None or name is None or not columns[name].is_numeric:
            continue
        if names.named(name, sure) or not features:
            roles = replace(roles, **{role: columns.claim(name)})
            notes.append(f"'{name}' was taken as each row's {role}. To ignore it, use --{role} ''.")
        else:
            notes.append(f"'{name}' was taken as a feature. To weigh rows by it, use --{role}.")
    if roles.model_column is None and len(roles.models) == 1:
        roles = replace(roles, model_column=_model_column(roles, columns))
    return Guess(roles, doubt, tuple(notes))


def _model_column(roles: Roles, columns: Columns) -> str | None:
    """A column called "model" may list cars. In long form, the same rows come again under each."""
    frame = columns.table.frame
    for name in columns.matching(names.MODEL_COLUMN):
        if not 1 < len(columns[name].labels) <= LIMITS["models"]:
            continue
        if roles.id and frame[roles.id].n_unique() < 0.75 * len(frame):
            return name
        sizes = frame[name].value_counts(name="\0")["\0"]
        if not roles.id and sizes.n_unique() == 1:
            return name
    return None


def with_chosen_models(table: Table, roles: Roles, chosen: Sequence[str]) -> Roles:
    """The roles in which exactly these columns are models' outputs, grouped as their names say."""
    if not roles.truth or not chosen:
        raise InputError("Choose the truth and at least one model's column.")
    if roles.truth in chosen:
        raise InputError(f"'{roles.truth}' cannot be both the truth and a model's output.")
    narrow = Table(table.frame[[roles.truth, *chosen]], source=table.source)
    bare = Roles(roles.truth, roles.task, (), roles.positive, "", "", "", "", "")
    found, columns = guess_roles(narrow, bare), Columns(narrow)
    grouped = found.roles if isinstance(found.roles, Roles) and not found.doubt else bare
    classes = columns[roles.truth].labels
    outputs = [
        ("prediction" if holds_labels(columns[name], classes) else "score", name)
        for name in chosen
        if name not in grouped.columns
    ]
    if outputs:
        found = guess_roles(narrow, replace(bare, task=grouped.task), outputs)
        if found.doubt or not isinstance(found.roles, Roles):
            raise InputError(found.doubt)
        grouped = replace(found.roles, models=grouped.models + found.roles.models)
    return replace(roles, task=grouped.task, models=grouped.models)
