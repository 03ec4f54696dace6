"""Which rows are left out, and why."""

import math

import pytest
from table_support import built, notes_of, predicted, same, scored

from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.data.tables.cells import NoUsableRows
from modelacc_gui.errors import InputError


def numbers(roles=None, **columns):
    return built(
        {"y": [1.0, 2, 3, 4], "m": [5.0, 6, 7, 8]} | columns,
        "regression",
        predicted("m"),
        **roles or {},
    )


def test_a_row_is_left_out_for_its_first_reason_only():
    data = numbers(y=[None, 2.0, math.inf, 4.0], m=[None, -math.inf, 7, 8.0])
    assert [(each.reason, each.rows.tolist(), each.lacks) for each in data.left_out] == [
        ("'y' is missing", [0], "truth"),
        ("'y' is infinite", [2], "other"),
        ("'m' is infinite", [1], "output"),
    ]
    assert "3 rows of 4" in notes_of(data)


def test_an_infinite_score_is_kept():
    assert len(built({"y": [0, 1], "m": [-math.inf, 2.0]}, "binary", scored("m"))) == 2


def test_an_ignored_number_leaves_only_true_rows_out():
    assert numbers({"ignored": ("2",)}, m=[2.0, 6, 7, 8]).quantities.tolist() == [1, 3, 4]


def test_an_ignored_label_leaves_only_true_rows_out():
    data = built(
        {"y": list("abcb"), "m": list("baca"), "z": list("baca")},
        "multiclass",
        predicted("m", "z"),
        ignored=("b", "q"),
    )
    assert data.table_rows.tolist() == [0, 2]


def test_a_map_renames_only_predictions():
    data = built(
        {"y": list("abc"), "m": list("axc"), "z": list("axc")},
        "multiclass",
        predicted("m", "z"),
        label_map=(("x", "b"), ("a", "c")),
    )
    assert [data.codes.tolist(), data.labels_of("m").tolist(), data.labels_of("z").tolist()] == [
        [0, 1, 2],
        [2, 1, 2],
        [2, 1, 2],
    ]


def test_a_count_of_zero_is_no_row():
    data = numbers({"count": "n", "weight": "w"}, n=[2, 0, None, 1], w=[0.0, 1, 1, 2.5])
    assert (data.sample.counts.tolist(), data.sample.importance.tolist()) == ([2, 1], [0, 2.5])
    assert data.lacking("other").tolist() == [1, 2]


@pytest.mark.parametrize(
    ("role", "cells", "cause"),
    [
        ("weight", [1.0, 1, -0.5, 1], "row 3.*negative"),
        ("count", [1.0, math.inf, 1, 1], "row 2.*infinite"),
        ("count", [1.0, 1, 1, 2.5], "row 4.*whole"),
        ("weight", [0.0] * 4, "any weight"),
    ],
)
def test_an_impossible_weight_is_refused(role, cells, cause):
    with pytest.raises(InputError, match=cause):
        numbers({role: "w"}, w=cells)


def test_a_table_with_no_usable_row_is_refused():
    with pytest.raises(NoUsableRows, match="'m' is missing in 4"):
        numbers(m=[math.nan] * 4)


def test_a_gap_in_any_column_of_an_array_leaves_its_row_out():
    columns = {"y": [0, 1, 1], "a": [0.8, 0.5, 0.1], "b": [0.2, None, 0.9]}
    data = built(columns, "binary", (ModelColumns("m", by_position=("a", "b")),))
    assert same(data.model("m").class_scores, [[0.8, 0.1], [0.2, 0.9]])
