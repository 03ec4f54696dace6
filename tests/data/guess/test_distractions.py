"""Features with misleading names, and another order of columns, never change a sample's reading."""

import numpy as np
import polars as pl
import pytest
from support import SAMPLES

from modelacc_gui.data.kinds import kind_of
from modelacc_gui.data.loading import NeedsChoice, evident_kind
from modelacc_gui.data.roles import FoldRoles, Input, Roles, roles_of
from modelacc_gui.data.table import Table

TRIES = 5
WORDS = ["target", "label", "actual", "true", "score", "forecast", "probability", "model", "class"]
SUBJECTS = ["wind", "shelf", "audience", "cargo"]
VALUES = {
    "flag": lambda random, size: random.integers(0, 2, size),
    "share": lambda random, size: random.random(size).round(3),
    "amount": lambda random, size: random.normal(50, 9, size).round(1),
    "word": lambda random, size: random.choice(["red", "green", "blue"], size),
}


def reading_of(frame):
    """None for a question."""
    table = Table(frame)
    try:
        blank = evident_kind(table, Input(table.source))
    except NeedsChoice:
        return None
    found = kind_of(blank).guess(table, blank)
    if found.doubt:
        return None
    roles = found.roles
    singles = {role: getattr(roles, role) for role in roles_of(type(roles))}
    if isinstance(roles, Roles):
        singles["truth"] = set(roles.truth_columns)
        return roles.task, singles, {frozenset(model.columns) for model in roles.models}
    parameters = set(roles.parameters) if isinstance(roles, FoldRoles) else None
    return singles, parameters, set(getattr(roles, kind_of(roles).outputs_field))


def distracted(frame, random):
    for _ in range(random.integers(1, 5)):
        name = "_".join(random.permutation([random.choice(WORDS), random.choice(SUBJECTS)]))
        values = VALUES[random.choice(list(VALUES))](random, len(frame))
        frame = frame.with_columns(pl.Series(name, values))
    return frame[list(random.permutation(frame.columns))]


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.stem)
def test_a_distracted_sample_has_the_same_reading_or_a_question(path):
    frame = pl.read_csv(path, infer_schema_length=None).head(1500)
    expected = reading_of(frame)
    assert expected is not None
    for seed in range(TRIES):
        other = distracted(frame, np.random.default_rng([seed, frame.width]))
        assert reading_of(other) in (expected, None), other.columns
