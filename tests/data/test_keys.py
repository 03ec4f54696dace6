import polars as pl
import pytest
from table_support import table_of

from modelacc_gui.data.keys import first_difference, first_repeat, key_text, positions_among


def test_ids_are_alike_however_they_are_written():
    assert key_text(pl.Series(["7.0", " 7", "7.5", "007", " ", None])).to_list() == [
        "7",
        "7",
        "7.5",
        "007",
        None,
        None,
    ]


@pytest.mark.parametrize(("keys", "row"), [(["b", "a", "a", "b"], 2), ([None, "a", None], None)])
def test_empty_ids_are_no_repeats(keys, row):
    assert first_repeat(pl.DataFrame({"key": keys})) == row


def test_each_key_is_found_among_the_others():
    assert positions_among(
        pl.DataFrame({"key": list("abxc")}), pl.DataFrame({"key": list("bca")})
    ).to_list() == [2, 0, None, 1]


@pytest.mark.parametrize(
    ("left", "right", "row"),
    [
        (["Cat", "1.0", None, "a"], ["cat", "1", "x", None], None),
        (["0.1234567"], ["0.12345671"], None),
        (["1e-12"], ["2e-12"], 0),
        (["c", "a", "a"], ["c", "b", "c"], 1),
        (["c", "c", "b"], ["c", "b", "a"], 1),
        (["b"], ["a"], 0),
    ],
)
def test_truths_differ_only_where_both_have_another_value(left, right, row):
    assert first_difference(table_of({"x": [1]}), pl.Series(left), pl.Series(right)) == row
