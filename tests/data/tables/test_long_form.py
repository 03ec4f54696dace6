"""One model under another, made wide."""

import polars as pl
import pytest
from table_support import built, predicted

from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.errors import InputError


def wide(rows, names=("model", "id", "y", "p"), models=None, **roles):
    frame = pl.DataFrame(rows, list(names), orient="row")
    return built(frame, "regression", models or predicted("p"), model_column="model", **roles)


TREE = [("tree", "u", 1, 11), ("tree", "v", 2, 12), ("tree", "w", 3, 13)]
ROTATED = [("net", "v", 2, 22), ("net", "w", 3, 23), ("net", "u", 1, 21)]


def test_cases_in_another_order_are_matched_by_their_ids():
    data = wide([*TREE[:2], *ROTATED, TREE[2]], id="id")
    assert data.names == ("tree", "net")
    assert data.table.read(["id", "y", "tree", "net"]).rows() == [
        ("u", 1, 11, 21),
        ("v", 2, 12, 22),
        ("w", 3, 13, 23),
    ]
    assert data.values_of("net").tolist() == [21, 22, 23]


def test_a_case_that_one_model_lacks_is_left_out():
    assert wide(TREE + ROTATED[:2], id="id").values_of("tree").tolist() == [12, 13]


@pytest.mark.parametrize("id_", ["", "id"])
def test_without_repeated_ids_cases_are_matched_by_their_order(id_):
    rows = [("b", 1, 5, 11), ("a", 2, 5, 21), ("a", 3, 7, 22), ("b", 4, 7, 12)]
    assert wide(rows, id=id_).values_of("a").tolist() == [21, 22]


@pytest.mark.parametrize("role", ["fold", "split"])
def test_a_case_that_was_tested_again_is_told_apart(role):
    rows = [("b", "u", 5, 11, 1), ("b", "u", 5, 12, 2), ("a", "u", 5, 22, 2), ("a", "u", 5, 21, 1)]
    data = wide(rows, ("model", "id", "y", "p", "k"), id="id", **{role: "k"})
    assert data.values_of("a").tolist() == [21, 22]


def test_a_fold_is_no_part_of_a_key_that_needs_none():
    rows = [("b", "u", 5, 11, 1), ("a", "u", 5, 21, 2)]
    assert len(wide(rows, ("model", "id", "y", "p", "k"), id="id", fold="k")) == 1


def test_several_outputs_are_named_after_both():
    data = wide(
        [(*row, -row[3]) for row in TREE + ROTATED],
        ("model", "id", "y", "p", "q"),
        predicted("p", "q"),
        id="id",
    )
    assert data.names == ("tree p", "tree q", "net p", "net q")
    assert data.column("net q").to_list() == [-21, -22, -23]


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        (("net", "u", 9, "21"), "row 6: '9' differs.*row 1"),
        (("net", "v", 2, "21"), "row 6: 'v' is a duplicate id.*'net'"),
        (("net", None, 1, "21"), "row 6: '' is not an id"),
        ((None, "u", 1, "21"), "row 6: '' names no model"),
        (("net", "u", 1, "oops"), "row 6: 'oops' is not a number"),
    ],
)
def test_a_fault_is_named_at_its_own_row(last, cause):
    with pytest.raises(InputError, match=cause):
        wide([*((*row[:3], str(row[3])) for row in TREE + ROTATED[:2]), last], id="id")


def test_labels_need_not_be_numbers():
    columns = {"model": list("aabb"), "y": ["cat", "dog"] * 2, "p": ["dog", "eel", "cat", "dog"]}
    assert built(columns, "multiclass", predicted("p"), model_column="model").labels_of(
        "a"
    ).tolist() == [1, 2]


def test_a_bad_list_is_named_at_its_own_row():
    columns = {"model": list("aabb"), "y": [0, 1] * 2, "p": ["[0.1, 0.9]"] * 3 + ["[0.5]"]}
    with pytest.raises(InputError, match="row 4"):
        built(columns, "binary", (ModelColumns("p", by_position=("p",)),), model_column="model")


def test_the_limit_counts_each_output_of_each_model(monkeypatch):
    monkeypatch.setitem(LIMITS, "models", 5)
    with pytest.raises(InputError, match="'model' has more than 5"):
        wide([(name, 1, 2, 3) for name in "abc"], ("model", "y", "p", "q"), predicted("p", "q"))
