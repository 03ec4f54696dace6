"""Adding the columns of one table to the rows of another."""

import pytest
from table_support import cells_of, notes_of, table_of

from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.read.join import joined
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace


def join(own, other, on="id", truth=None):
    return joined(table_of(own, "own.csv"), table_of(other, "other.csv"), on, truth)


def test_rows_are_matched_by_their_ids():
    table = join(
        {"id": [3, 1, 2], "x": [4, 5, 6]}, {"ID": ["1.0", "9", "3", "8"], "X": list("abcd")}
    )
    assert cells_of(table) == {
        "id": ["3", "1", "2"],
        "x": ["4", "5", "6"],
        "X (other)": ["c", "a", None],
    }
    assert [note.cause for note in table.notes] == [
        "1 row of own.csv had no match in other.csv.",
        "2 rows of other.csv had no match in own.csv.",
    ]


def test_a_cell_is_located_in_the_file_that_it_came_from():
    table = join({"id": [3, 1, 2]}, {"id": [1, 3], "p": [0.1, 0.2]})
    assert [table.locate(0, "p"), table.locate(0, "id"), table.locate(2, "p")] == [
        "row 2 of other.csv",
        "row 1",
        "row 3",
    ]


@pytest.mark.parametrize(("name", "truth"), [("y_true", None), ("churn", "Churn")])
def test_a_copy_of_the_truth_is_dropped(name, truth):
    table = join(
        {"id": [1, 2], name: [0, 1], "a": [5, 6]},
        {"id": [2, 1], name: [1, 0], "p": [7, 8]},
        truth=truth,
    )
    assert (table.columns, table.notes) == (["id", name, "a", "p"], ())


def test_a_submissions_prediction_has_the_truths_name():
    assert join({"id": [1, 2], "target": [0, 1]}, {"id": [1, 2], "target": [0.3, 0.8]}).columns == [
        "id",
        "target",
        "target (other)",
    ]


def test_long_form_may_repeat_its_ids():
    assert join({"id": [2, 1, 2], "model": list("aab")}, {"id": [1, 2], "y": [5, 6]}).column(
        "y"
    ).to_list() == [6, 5, 6]


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ({"y": [0, 1]}, {"p": [7, 8]}),
        ({"id": [1, 2], "y_true": [0, 1]}, {"id": [1, 2], "y_true": [0, 1], "p": [7, 8]}),
        ({"id": [1, 2]}, {"p": [7, 8]}),
    ],
)
def test_rows_can_be_matched_by_their_order(own, other):
    table = join(own, other, on=None)
    assert (table.column("p").to_list(), "order" in notes_of(table)) == ([7, 8], True)


@pytest.mark.parametrize(
    ("own", "other", "on", "cause"),
    [
        ({"y": [0, 1]}, {"p": [7]}, None, "row order only"),
        ({"y": [0]}, {"p": [7, 8]}, None, "row order only"),
        ({"id": [1]}, {"id": [1]}, None, "row order only"),
        ({"id": [1]}, {"id": [2]}, "id", "no row can"),
        ({"id": [1]}, {"key": [1]}, "id", "In other.csv"),
        ({"id": [1, 1]}, {"id": [1]}, "id", "row 2.*duplicate id in own"),
        ({"id": [1]}, {"id": [1, 1]}, "id", "duplicate id in other"),
        ({"y_true": [0, 1], "a": [1, 2]}, {"y_true": [0, 0]}, None, "row 2: '1' is '0' in other"),
        ({"id": [1], "y_true": [0], "a": [1]}, {"id": [1], "y_true": [1]}, "id", "'0' is '1'"),
    ],
)
def test_an_unsafe_join_is_refused(own, other, on, cause):
    with pytest.raises(InputError, match=cause):
        join(own, other, on)


def test_an_array_stays_one_only_if_its_columns_keep_their_names():
    other = replace(
        table_of({"p_0": [1], "p_1": [2], "q_0": [3]}), arrays={"p": ("p_0", "p_1"), "q": ("q_0",)}
    )
    assert joined(table_of({"q_0": [0]}), other, None, None).arrays == {"p": ("p_0", "p_1")}


def test_the_limit_is_on_the_columns_of_both(monkeypatch):
    monkeypatch.setitem(LIMITS, "columns", 6)
    assert len(join(dict.fromkeys("abc", (1,)), dict.fromkeys("def", (1,)), None).columns) == 6
    with pytest.raises(InputError, match="columns"):
        join(dict.fromkeys("abcd", (1,)), dict.fromkeys("efg", (1,)), None)
