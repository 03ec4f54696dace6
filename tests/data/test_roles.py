"""The structs that say which column plays which part."""

import msgspec
import pytest
from table_support import scored

from modelacc_gui.data.roles import (
    CurveRoles,
    DatasetRoles,
    FoldRoles,
    Input,
    Join,
    ModelColumns,
    NumberRoles,
    Roles,
    RoundRoles,
    roles_of,
)
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace

MODEL = ModelColumns(
    "m",
    prediction="b",
    score="s",
    class_scores=(("x", "px"),),
    by_position=("v",),
    quantiles=((0.1, "a"), (0.5, "b"), (0.9, "c")),
)


def test_a_model_lists_each_column_once():
    assert MODEL.columns == ["b", "s", "px", "a", "c", "v"]


def test_every_column_of_a_model_can_be_renamed():
    assert MODEL.with_columns(str.upper).columns == ["B", "S", "PX", "A", "C", "V"]
    assert ModelColumns("m", score="s").with_columns(str.upper).prediction is None


def test_roles_list_their_columns_before_the_models():
    roles = Roles(
        truth="a", weight="", id="k", label_truths=(("x", "a"), ("z", "b")), models=scored("p")
    )
    assert (roles.columns, roles.truth_columns) == (["a", "k", "a", "b", "p"], ("a", "b"))


def test_settled_roles_have_nothing_left_to_guess():
    settled = Roles(task="binary", truth="y", models=scored("p")).settled()
    assert set(settled.named_columns().values()) == {"y", ""}


@pytest.mark.parametrize("lacking", [{"task": None}, {"truth": ""}, {"models": ()}])
def test_incomplete_roles_cannot_be_settled(lacking):
    with pytest.raises(InputError):
        Roles(**{"task": "binary", "truth": "y", "models": scored("p")} | lacking).settled()


def test_only_some_roles_still_describe_their_rows():
    assert [role for role, about in roles_of(Roles).items() if about.describes_rows] == [
        "fold",
        "time",
        "series",
        "cutoff",
    ]


@pytest.mark.parametrize("names", [(), ("a",), ("c", "a", "b")])
def test_parameters_keep_their_order(names):
    assert FoldRoles().with_parameters(names).parameters == names


def test_every_source_of_an_input_can_be_moved():
    wanted = Input(Source("a"), joins=(Join(Source("b")),), earlier=Input(Source("c")))
    moved = wanted.with_sources(lambda source: Source(source.path * 2))
    assert [source.path for source in moved.sources] == ["aa", "bb", "cc"]


@pytest.mark.parametrize(
    "roles",
    [
        ModelColumns("m"),
        Roles(),
        CurveRoles(),
        FoldRoles(),
        DatasetRoles(),
        RoundRoles(),
        Source(),
        Join(Source()),
        Input(Source()),
    ],
)
def test_saved_structs_are_keys_that_leave_their_defaults_out(roles):
    assert {roles: 1}[replace(roles)] == 1
    assert b"null" not in msgspec.json.encode(roles)


@pytest.mark.parametrize(
    "kind", [Roles, CurveRoles, FoldRoles, DatasetRoles, RoundRoles, NumberRoles]
)
def test_roles_are_given_only_by_name(kind):
    with pytest.raises(TypeError):
        kind("y")
