"""Guessing which columns are models' outputs, once the truth is known."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import replace

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_names import ClassGroup, candidate_groups, with_siblings
from modelacc_gui.data.guess.class_columns import class_groups
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import Columns, Profile, correlation
from modelacc_gui.data.roles import AS_BINARY, ModelColumns, Output, TaskName
from modelacc_gui.data.table import unique_names
from modelacc_gui.errors import Caution, InputError, use
from modelacc_gui.wording import listing


def holds_labels(column: Profile, classes: Collection[str]) -> bool:
    """Whether the column speaks in the truth's classes."""
    if column.is_fractional and not any(mark in label for label in classes for mark in ".,-"):
        return False
    known = {label.casefold() for label in classes}
    if len(classes) <= 2 and all(polarity(label) is not None for label in classes):
        known |= {label.casefold() for label in column.labels if polarity(label) is not None}
    cells = [cell.casefold() for cell in column.cells if cell]
    shared = sum(cell in known for cell in cells)
    if column.is_fractional or (column.is_numeric and len(classes) <= 2):
        return 0 < shared == len(cells)
    return 2 * shared > len(cells)


def tracks(column: Profile, truth: Profile) -> float:
    """How closely a numeric column follows the truth, from 0 to 1."""
    target = truth.numbers
    if not truth.is_numeric and truth.labels:
        target = np.array([cell == min(truth.labels) for cell in truth.cells], float)
    return abs(correlation(column.numbers, target))


def is_near(output: Profile, truth: Profile) -> bool:
    """Whether the column predicts these quantities better than their mean does."""
    with np.errstate(all="ignore"):
        squares = (output.numbers - truth.numbers) ** 2
        squares = squares[np.isfinite(squares)]
        return bool(len(squares) and squares.mean() < truth.finite.var())


def _open_to_guess(columns: Columns, truth: Profile) -> list[Profile]:
    return [
        column
        for name, column in columns.items()
        if names.could_be_model(name, truth.name)
        and not (names.named(name, names.MODEL_COLUMN) and not column.is_fractional)
    ]


def _choose(
    named: list[Profile], fitting: list[Profile], alike: list[Profile], truth: Profile
) -> tuple[list[Profile], Caution | None]:
    """Names decide first. Without them, values must make the case."""
    plausible = [
        column
        for column in fitting
        if column in alike
        or not column.is_numeric
        or tracks(column, truth) > 0.3
        or (column.is_probability and column.is_fractional)
    ]
    algorithms = [column for column in plausible if names.named(column.name, names.ALGORITHM)]
    if named or algorithms or alike:
        return list(dict.fromkeys(named + algorithms + ([] if named else alike))), None
    if len(fitting) == 1 and (plausible or truth.name.isdigit()):
        return fitting, None
    candidates = f" The candidates are {listing(c.name for c in fitting)}." if fitting else ""
    return [], Caution(
        f"No column is clearly a model's output.{candidates}", use("--score or --prediction")
    )


def regression_models(
    columns: Columns, truth: Profile
) -> tuple[list[ModelColumns], Caution | None]:
    numeric = [column for column in _open_to_guess(columns, truth) if column.is_numeric]
    named = [column for column in numeric if names.says(column.name, names.PREDICTION_WORDS)]
    named = named or [c for c in numeric if names.is_model_name(c.name) and not names.stem(c.name)]
    chosen, doubt = _choose(named, numeric, [c for c in numeric if is_near(c, truth)], truth)
    return [ModelColumns(column.name, prediction=column.name) for column in chosen], doubt


def _is_named_score(column: Profile, truth: Profile) -> bool:
    if names.says(column.name, names.PREDICTION_WORDS | names.PROBABILITY_WORDS):
        return True
    # credit_score is a feature; score, score_b and svm_score are not.
    leads = names.words(column.name)[:1] in [(word,) for word in names.SCORE_WORDS]
    behaves = column.is_fractional and (column.is_probability or tracks(column, truth) > 0.3)
    return names.says(column.name, names.SCORE_WORDS) and (
        leads or behaves or not names.stem(column.name)
    )


def _stem(name: str, truth: str) -> frozenset[str]:
    return frozenset(names.stem(name)) - set(names.words(truth))


def _is_named_label(name: str) -> bool:
    """A column called Label that is not the truth is a prediction, as in PyCaret 2."""
    return names.is_model_name(name) or names.named(name, "label")


def class_models(
    columns: Columns, truth: Profile, classes: Collection[str]
) -> tuple[list[ModelColumns], Caution | None]:
    candidates = _open_to_guess(columns, truth)
    said = [c for c in candidates if _is_named_label(c.name) and holds_labels(c, classes)]
    groups = class_groups(columns, {*classes, *(label for c in said for label in c.labels)})
    grouped = {name for group in groups for name in group.columns.values()}
    candidates = [column for column in candidates if column.name not in grouped]
    labels = [column for column in candidates if holds_labels(column, classes)]
    is_binary = len(classes) <= 2
    # A confidence or margin beside a model's own class columns only restates them.
    stems = {_stem(group.template, truth.name) for group in groups}
    scores = [c for c in candidates if is_binary and c.is_numeric and c not in labels]
    scores = [column for column in scores if _stem(column.name, truth.name) not in stems]
    named = [c for c in labels if c in said] + [c for c in scores if _is_named_score(c, truth)]
    if groups:
        chosen, doubt = named + [c for c in labels if _stem(c.name, truth.name) in stems], None
    else:
        alike = [
            c for c in scores if c.is_probability and c.is_fractional and tracks(c, truth) > 0.3
        ]
        alike += [c for c in labels if not c.is_numeric or not is_binary or tracks(c, truth) > 0.3]
        chosen, doubt = _choose(named, labels + scores, alike, truth)
    models = [_model_of(group, truth.name) for group in groups]
    models += _single_scores([column for column in chosen if column in scores])
    label_names = list(dict.fromkeys(column.name for column in chosen if column in labels))
    return _paired(models, label_names, columns, truth.name), doubt


def _model_of(group: ClassGroup, truth: str) -> ModelColumns:
    own = [word for word in names.stem(group.template) if word not in names.words(truth)]
    spelled = (
        re.findall("|".join(map(re.escape, own)), group.template, re.IGNORECASE) if own else []
    )
    return ModelColumns(" ".join(spelled), class_scores=tuple(group.columns.items()))


def _single_scores(scores: list[Profile]) -> list[ModelColumns]:
    """A margin beside its own probability, as ML.NET writes them, is the same model."""
    probable = {names.stem(column.name) for column in scores if column.is_probability}
    kept = [c for c in scores if c.is_probability or names.stem(c.name) not in probable]
    return [ModelColumns(column.name, score=column.name) for column in kept]


def _paired(
    models: list[ModelColumns], labels: list[str], columns: Columns, truth: str
) -> list[ModelColumns]:
    """Join each label column to the scores beside it, and put the models in the file's order."""
    for label in labels:
        mates = [
            m for m in models if not m.prediction and _stem(m.name, truth) == _stem(label, truth)
        ]
        if len(mates) == 1:
            models[models.index(mates[0])] = _with_label(mates[0], label, columns)
        else:
            models.append(ModelColumns(label, prediction=label))
    order = {name: place for place, name in enumerate(columns.all)}
    models.sort(key=lambda model: min(order[name] for name in model.columns))
    unique = unique_names([model.name or model.prediction or "model" for model in models])
    return [replace(model, name=name) for model, name in zip(models, unique, strict=True)]


def _with_label(model: ModelColumns, label: str, columns: Columns) -> ModelColumns:
    is_confidence = model.score is not None and is_confidence_in(model.score, label, columns)
    return replace(model, prediction=label, score_is_of_prediction=is_confidence)


def decides(score: Profile, label: Profile) -> bool:
    """Whether some threshold on the score gives exactly the two labels."""
    sides = [score.numbers[[cell == each for cell in label.cells]] for each in label.labels]
    sides = [side[np.isfinite(side)] for side in sides if np.isfinite(side).any()]
    return len(sides) != 2 or any(a.max() <= b.min() for a, b in (sides, sides[::-1]))


def is_confidence_in(score: str, label: str, columns: Columns) -> bool:
    """Whether the score belongs to whichever label was predicted, and not to one class."""
    values, labels = columns.all[score], columns.all[label]
    if not values.is_probability:
        return False
    is_high, is_one_sided = values.finite.min() >= 0.5, decides(values, labels)
    if any(
        names.named(label, a) and names.named(score, b) for a, b in names.SCORE_OF_PREDICTED_LABEL
    ):
        return bool(is_high or not is_one_sided)
    return bool(is_high and not is_one_sided)


def named_models(
    outputs: Sequence[Output],
    task: TaskName,
    columns: Columns,
    truth: str,
    classes: Collection[str],
) -> list[ModelColumns]:
    """The models that the user's own choice of columns describes."""
    scores = [name for kind, name in outputs if kind == "score"]
    if task == "multiclass" and scores:
        group = next(iter(candidate_groups(scores, classes)), ClassGroup("", "", {}))
        group = with_siblings(group, scores)
        if unmatched := [name for name in scores if name not in group.columns.values()]:
            raise InputError(
                f"In a multiclass task each score column must name its class. {listing(unmatched)} "
                f"names none of {listing(classes)}.",
                AS_BINARY,
            )
        labels = [name for kind, name in outputs if kind != "score"]
        model = _model_of(group, truth)
        if len(labels) == 1:
            return [replace(model, name=model.name or labels[0], prediction=labels[0])]
        others = [ModelColumns(name, prediction=name) for name in labels]
        return [replace(model, name=model.name or "model"), *others]
    models = []
    for kind, name in outputs:
        if kind != "score" or task != "binary":
            models.append(ModelColumns(name, prediction=name))
            continue
        model = ModelColumns(name, score=name)
        for label, column in columns.all.items():
            is_beside = (
                label != truth
                and _is_named_label(label)
                and _stem(label, truth) == _stem(name, truth)
            )
            if (
                is_beside
                and holds_labels(column, classes)
                and is_confidence_in(name, label, columns)
            ):
                model = _with_label(model, label, columns)
        models.append(model)
    return models
