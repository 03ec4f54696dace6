"""What models are called, and the order in which they stand."""

import re

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_names import ClassGroup
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import UNNAMED_MODEL, ModelColumns
from modelacc_gui.data.table import unique_names
from modelacc_gui.records import replace


def stem_of(name: str, truth: str) -> frozenset[str]:
    return frozenset(names.stem(name)) - set(names.words(truth))


def model_of(group: ClassGroup, truth: str) -> ModelColumns:
    own = [word for word in names.stem(group.template) if word not in names.words(truth)]
    spelled = (
        re.findall("|".join(map(re.escape, own)), group.template, re.IGNORECASE) if own else []
    )
    return ModelColumns(" ".join(spelled), class_scores=tuple(group.columns.items()))


def in_file_order(models: list[ModelColumns], columns: Columns) -> tuple[ModelColumns, ...]:
    order = {name: place for place, name in enumerate(columns.all)}
    models = sorted(models, key=lambda model: min(order[name] for name in model.columns))
    unique = unique_names([model.name or model.prediction or UNNAMED_MODEL for model in models])
    return tuple(replace(model, name=name) for model, name in zip(models, unique, strict=True))
