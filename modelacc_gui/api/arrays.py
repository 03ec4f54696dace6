"""Predictions from arrays that a program holds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.kinds import Data
from modelacc_gui.data.labels import canonical
from modelacc_gui.data.loading import interpret
from modelacc_gui.data.read.frames import read_arrays
from modelacc_gui.data.roles import ModelColumns, Roles
from modelacc_gui.data.table import Source, names_beside
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError, Remedy
from modelacc_gui.records import replace
from modelacc_gui.request.options import Options, listed
from modelacc_gui.wording import listing

Arrays = ArrayLike | Mapping[Any, ArrayLike] | None


class NamedArrays:
    """The arrays of one call, each under a column name of its own."""

    def __init__(self) -> None:
        self.by_name: dict[str, ArrayLike] = {}

    def add(self, name: str, values: ArrayLike) -> str:
        """Returns the name under which the array was added."""
        unique = names_beside(list(self.by_name), [name])[0]
        self.by_name[unique] = values
        return unique

    def add_models(self, arrays: Arrays, default: str) -> list[str]:
        if arrays is None:
            return []
        if isinstance(arrays, Mapping):
            return [self.add(str(name), values) for name, values in arrays.items()]
        return [self.add(default, arrays)]


def _classes_of(values: object, given: Sequence[object] | None) -> list[str] | None:
    """A frame's own column names count, unless they only number the columns."""
    if given is not None:
        return [canonical(str(label)) for label in given]
    names = list(getattr(values, "columns", ()))
    if names == list(range(len(names))):
        return None
    return [canonical(str(name)) for name in names]


def _with_classes(model: ModelColumns, classes: list[str] | None) -> ModelColumns:
    if classes is None or not model.by_position:
        return model
    if len(set(classes)) != len(classes) or len(classes) != len(model.by_position):
        raise InputError(
            f"'{model.name}' has {len(model.by_position)} columns, so it needs as many distinct "
            f"classes, not {listing(classes)}."
        )
    pairs = tuple(zip(classes, model.by_position, strict=True))
    return replace(model, by_position=(), class_scores=pairs)


def _check_classes(data: Predictions) -> None:
    """Otherwise a misspelt class would pass for one that the model never predicts."""
    for model in data.roles.models:
        named = [label for label, column in model.class_scores if model.name in data.table.arrays]
        seen = [data.classes[code] for code in np.unique(data.actual)]
        if named and not any(find_class(label, seen) for label in named):
            raise InputError(
                f"The columns of '{model.name}' are for {listing(named)}, but the truth holds "
                f"{listing(seen)}.",
                Remedy("Name each column's class with classes=."),
            )


def predictions_from(
    arrays: NamedArrays, options: Options, classes: Sequence[object] | None
) -> Data:
    table = read_arrays(arrays.by_name, may_be_wide=[*listed(options.score)])
    if classes is not None and not table.arrays:
        raise InputError(
            "classes= names the columns of two-dimensional scores, and there are none."
        )
    wanted = options.input_for(Source())
    named = {name: _classes_of(arrays.by_name[name], classes) for name in table.arrays}
    if not any(named.values()) or not isinstance(wanted.roles, Roles):
        return interpret(table, wanted, options.outputs())
    roles = guess_roles(table, wanted.roles, options.outputs()).roles
    models = tuple(_with_classes(model, named.get(model.name)) for model in roles.models)
    complete = replace(wanted, roles=replace(roles, models=models))
    data = interpret(table, complete)
    if isinstance(data, Predictions):
        _check_classes(data)
    return data
