"""A scorecard's points, which are its probability in another unit and so no model of their own."""

import numpy as np

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.conventions import named
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import SEVERAL, Roles, as_fields
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.metrics.diagnosis.same_order import SAME_ORDER, rank_correlation
from modelacc_gui.records import replace

_POINTS = r"(.* )?(points?|pts|score|scorecard|punkte|puntos|pontos)( .*)?"
_FEWEST_VALUES = 20
"""Two coarse columns can share an order and still be two models."""
_LEAST_RANGE = 50
"""Logits and margins span less."""


def _is_varied(column: Profile) -> bool:
    return column.is_numeric and len(np.unique(column.finite)) >= _FEWEST_VALUES


def _are_points_of(column: Profile, probability: Profile) -> bool:
    if not _is_varied(column) or np.ptp(column.finite) < _LEAST_RANGE:
        return False
    return abs(rank_correlation(column.numbers, probability.numbers)) >= SAME_ORDER


def with_points(roles: Roles, columns: Columns, were_models_named: bool) -> Roles:
    """Give the role of points to each column that is in the order of some model's probability."""
    is_binary = roles.task is not None and TRAITS[roles.task].has_threshold
    if roles.points is not None or roles.model_column or not is_binary:
        return roles
    scores = [model.score for model in roles.models if model.score in columns.all and model.score]
    probabilities = [
        columns.all[name]
        for name in scores
        if columns.all[name].is_probability and _is_varied(columns.all[name])
    ]
    lone_scores = [model.score for model in roles.models if model.columns == [model.score]]
    candidates = [
        name
        for name in columns.all
        if (name in lone_scores and not were_models_named)
        or (name not in roles.columns and named(name, _POINTS))
    ]
    points = [
        name
        for name in candidates
        if any(_are_points_of(columns.all[name], each) for each in probabilities)
    ]
    if not points:
        return roles
    several = {role: roles.columns_of(role) for role in SEVERAL if getattr(roles, role)}
    models = tuple(model for model in roles.models if model.score not in points)
    return replace(roles, models=models, **as_fields({**several, "points": points}))
