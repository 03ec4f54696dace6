"""Making models of chosen columns: their names, their labels and their order."""

import re

from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_names import ClassGroup
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import (
    is_confidence_in,
)
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.data.table import unique_names


def stem_of(name: str, truth: str) -> frozenset[str]:
    return frozenset(names.stem(name)) - set(names.words(truth))


def model_of(group: ClassGroup, truth: str) -> ModelColumns:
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


def assembled(
    models: list[ModelColumns],
    chosen: list[Profile],
    scores: list[Profile],
    columns: Columns,
    truth: str,
) -> list[ModelColumns]:
    """Join each label column to the scores beside it, and put the models in the file's order."""
    models = models + _single_scores([column for column in chosen if column in scores])
    for label in dict.fromkeys(column.name for column in chosen if column not in scores):
        mates = [
            m
            for m in models
            if not m.prediction and stem_of(m.name, truth) == stem_of(label, truth)
        ]
        if len(mates) == 1:
            models[models.index(mates[0])] = with_label(mates[0], label, columns)
        else:
            models.append(ModelColumns(label, prediction=label))
    return in_file_order(models, columns)


def in_file_order(models: list[ModelColumns], columns: Columns) -> list[ModelColumns]:
    order = {name: place for place, name in enumerate(columns.all)}
    models = sorted(models, key=lambda model: min(order[name] for name in model.columns))
    unique = unique_names([model.name or model.prediction or "model" for model in models])
    return [changed(model, name=name) for model, name in zip(models, unique, strict=True)]


def with_label(model: ModelColumns, label: str, columns: Columns) -> ModelColumns:
    is_confidence = model.score is not None and is_confidence_in(model.score, label, columns)
    return changed(model, prediction=label, score_is_of_prediction=is_confidence)
