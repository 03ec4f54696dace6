"""Repeated predictions, as rounds by points."""

import math

import pytest
from table_support import notes_of, same, table_of

from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.roles import Input, RoundRoles
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.rounds import build_rounds
from modelacc_gui.errors import InputError

LONG = {
    "round": [2, 1, 1, 2, 1, 2],
    "id": list("bacabc"),
    "y": [2.0, 1.0, 3, 1.5, 2, 3],
    "p": [22.0, 11, 13, 21, 12, 23],
    "f": [5.0, 4, 6, 4, 5, 6],
}


def rounds_in(columns=None, **roles):
    roles = RoundRoles(
        **{"truth": "y", "predictions": ("p",), "round": "round", "id": "id", "loss": "squared"}
        | roles
    )
    return build_rounds(table_of(LONG | (columns or {})), roles, Input(Source(), roles))


def test_shuffled_rows_fall_into_rounds_by_points():
    found = rounds_in(true_value="f")
    (group,) = found.groups
    assert (group.name, group.complexity, group.points, found.warnings) == (
        "p",
        None,
        ("a", "b", "c"),
        (),
    )
    assert same(
        [group.predicted, group.truth], [[[11, 12, 13], [21, 22, 23]], [[1, 2, 3], [1.5, 2, 3]]]
    )
    assert group.true_value.tolist() == [4, 5, 6]


def test_without_a_round_each_column_is_one():
    (group,) = rounds_in(predictions=("p", "f"), round=None, id=None).groups
    assert (group.name, group.points) == ("model", tuple("123456"))
    assert same(group.predicted, [LONG["p"], LONG["f"]])


@pytest.mark.parametrize("column", ["y", "p", "f"])
def test_a_point_with_one_round_is_left_out(column):
    found = rounds_in({column: [None, *LONG[column][1:]]}, true_value="f")
    assert found.groups[0].points == ("a", "c")
    assert notes_of(found) == "Left out 1 point with fewer than two rounds."


def test_uneven_rounds_are_told():
    assert "uneven" in notes_of(rounds_in({"round": [3, 1, 1, 2, 1, 2]}))


def test_levels_rise_by_their_numbers():
    columns = {"id": ["a"] * 6, "depth": ["1e1", "2", "1e1", "2", "5", "5"]}
    assert [
        (each.complexity, each.predicted.ravel().tolist())
        for each in rounds_in(columns, complexity="depth").groups
    ] == [(2, [11, 21]), (5, [12, 23]), (10, [13, 22])]


def test_several_models_levels_lie_on_no_curve():
    groups = rounds_in({"depth": [3] * 6}, complexity="depth", predictions=("p", "f")).groups
    assert [(each.name, each.complexity) for each in groups] == [
        ("p, depth 3", None),
        ("f, depth 3", None),
    ]


def test_classes_are_coded_in_their_order():
    (group,) = rounds_in(
        {"y": list("yxzxyz"), "p": ["z", "x", "y", "y", "x", None]}, loss="zero-one", true_value="f"
    ).groups
    assert (group.truth.tolist(), group.predicted.tolist(), group.true_value) == (
        [0, 1],
        [[0, 0], [1, 2]],
        None,
    )


@pytest.mark.parametrize(
    ("columns", "roles", "cause"),
    [
        ({"id": list("bacabb")}, {}, "row 6.*duplicate id in round 2"),
        ({"id": ["b", "a", "", "a", "b", "c"]}, {}, "row 3.*empty"),
        ({"p": [1.0, math.inf, 1, 1, 1, 1]}, {}, "row 2.*infinite"),
        ({"f": [5.0, 4, 6, 4, 5.001, 6]}, {"true_value": "f"}, "'f' differs.*'b'"),
        ({"y": list("xxyyxy"), "p": list("xxxxxx")}, {"loss": "zero-one"}, "'y' differs.*'a'"),
        ({"id": list("abcdef")}, {}, "only one round"),
        ({}, {"id": None}, "^Bias"),
        ({}, {"loss": None}, "^Bias"),
        ({}, {"truth": None}, "^Bias"),
        ({}, {"predictions": ()}, "^Bias"),
    ],
)
def test_what_is_no_table_of_rounds_is_refused(columns, roles, cause):
    with pytest.raises(InputError, match=cause):
        rounds_in(columns, **roles)


def test_the_limit_is_on_rounds_times_points(monkeypatch):
    scattered = {"round": [1, 2, 3, 4, 5, 6]}
    monkeypatch.setitem(LIMITS, "rows", 18)
    assert rounds_in(scattered).groups[0].predicted.shape == (6, 3)
    monkeypatch.setitem(LIMITS, "rows", 17)
    with pytest.raises(InputError, match="rounds by points"):
        rounds_in(scattered)
