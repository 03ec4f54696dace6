"""The thresholds that were asked for: one for all models, or one for each."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from modelacc_gui.data.table import name_key
from modelacc_gui.errors import InputError, Remedy
from modelacc_gui.review.scores.one_class import labels_only
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.steps import Percent
from modelacc_gui.wording import listing

Thresholds = float | str | Sequence[str]
"""A number for every model, or texts of the form T or MODEL=T."""
ByModel = Mapping[str | None, float]
"""None stands for the models that are not named."""


def parse_thresholds(given: Thresholds | None) -> ByModel:
    if given is None:
        return {}
    if isinstance(given, str) and "=" not in given:
        raise InputError(f"threshold={given!r} cannot be used. Give a number, or MODEL=T.")
    found: dict[str | None, float] = {}
    for text in [given] if isinstance(given, str | int | float) else given:
        name, equals, number = str(text).rpartition("=")
        model = name.strip() if equals else None
        if model in found:
            whose = "all models" if model is None else f"'{model}'"
            raise InputError(
                f"The threshold of {whose} is given twice.", Remedy("Give {threshold} once.")
            )
        try:
            found[model] = float(number)
        except ValueError:
            found[model] = math.nan
        if math.isnan(found[model]):
            raise InputError(f"The threshold must be a number or MODEL=T, not '{text}'.")
    return found


def _model_called(review: Review, name: str) -> str:
    data = review.data
    if name in data.names:
        return name
    for model in data.roles.models:
        if name_key(name) in map(name_key, [model.name, *model.columns]):
            return model.name
    raise InputError(f"A threshold names '{name}', but the models are {listing(data.names)}.")


def as_scored(review: Review, model: str, given: float) -> float:
    """A percentage is judged as a probability, and a limit of 1 or more on it is in percent."""
    is_percent = review.reading_of(model).scale == "percent"
    return float(Percent().of(np.array(given))) if is_percent and given >= 1 else given


def threshold_for(review: Review, model: str, thresholds: ByModel) -> float | None:
    named = {
        _model_called(review, name): value for name, value in thresholds.items() if name is not None
    }
    if model in named and not review.one_class(model).has_scores:
        raise InputError(f"{labels_only(model)}.")
    given = named.get(model, thresholds.get(None))
    return None if given is None else as_scored(review, model, given)
