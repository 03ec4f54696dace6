"""A table, held whole or read from a store on demand."""

import numpy as np
import polars as pl
import pytest
from table_support import CountingStore, table_of

from modelacc_gui.data.table import Source, Table, as_text, names_beside, unique_names
from modelacc_gui.errors import InputError

FRAME = pl.DataFrame({"b": ["p", "q", None, "s"], "a": [4, 3, 2, 1], "c": [0.5, 1.5, 2.5, 3.5]})


@pytest.fixture(params=["held", "stored"])
def table(request):
    return Table(FRAME) if request.param == "held" else Table.on(CountingStore(FRAME))


def test_cells_come_in_the_order_asked(table):
    assert table.cells([3, 0, 3], ["c", "b"]).rows() == [(3.5, "s"), (0.5, "p"), (3.5, "s")]
    assert table.head(9).equals(FRAME)


def test_rows_taken_twice_still_know_their_place(table):
    some = table.take(np.array([3, 1, 2])).take(np.array([2, 0]))
    assert (some.column("a").to_list(), some.text_at(0, "b"), some.text_at(1, "c"), len(some)) == (
        [2, 1],
        "",
        "3.5",
        2,
    )
    assert some.fault(1, "b", "is odd.").cause == "Column 'b', row 4: 's' is odd."


def test_the_first_rows_can_be_kept(table):
    assert table.first(2).read(["a"]).rows() == [(4,), (3,)]


def test_a_column_is_added_or_replaced_in_its_place(table):
    wider = table.beside([pl.Series("d", [7, 8, 9, 0]), pl.Series("a", [0, 1, 0, 1])])
    assert wider.without(["c"]).take(np.array([1])).head(1).rows(named=True) == [
        {"b": "q", "a": 1, "d": 8}
    ]
    assert wider.columns == ["b", "a", "c", "d"]


def test_parsed_numbers_follow_the_rows_that_are_taken():
    store = CountingStore(FRAME)
    store.numbers["c"] = FRAME["c"].to_numpy()
    table = Table.on(store)
    assert table.take(np.array([2, 0])).parsed_numbers("c").tolist() == [2.5, 0.5]
    assert table.parsed_numbers("c") is store.numbers["c"]
    assert [table.parsed_numbers("a"), table.beside([FRAME["c"]]).parsed_numbers("c")] == [
        None,
        None,
    ]


@pytest.mark.parametrize("size", [1999, 2000, 2001, 6000])
def test_a_sample_is_spread_over_the_whole_table(size):
    rows = table_of({"n": range(size)}).sample["n"].to_numpy()
    assert len(set(rows)) == min(size, 2000)
    assert np.histogram(rows, 4, (0, size))[0].min() > 400
    assert np.bincount(rows % 6).min() > 300


@pytest.mark.parametrize(("name", "found"), [("Y  true", "y true"), ("AB", "AB")])
def test_a_column_is_found_whatever_its_case_or_spaces(name, found):
    assert table_of({"ab": [1], "y true": [1], "AB": [1]}).find(name) == found


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("aB", "any of 'ab', 'AB'"),
        ("scor", "Did you mean 'score'"),
        ("zzz", r"'zzz'\. The columns"),
    ],
)
def test_an_unclear_name_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        table_of({"ab": [1], "score": [1], "AB": [1]}).find(name)


def test_empty_or_repeated_names_are_made_distinct():
    assert unique_names(["\ufeffa", "", "a", "b\n c", "a"]) == [
        "a",
        "unnamed 2",
        "a (2)",
        "b c",
        "a (3)",
    ]
    assert names_beside(["a", "b"], ["b", "c"]) == ["b (2)", "c"]


@pytest.mark.parametrize(
    ("cells", "text"), [([[1, 2], None], "[1, 2]"), ([b"x", None], "b'x'"), ([1.5, None], "1.5")]
)
def test_any_column_can_be_text(cells, text):
    assert as_text(pl.Series(cells)).to_list() == [text, None]


def test_pasted_text_has_no_file_name():
    assert [Source("runs/a.csv").name, Source(text="").name] == ["a.csv", "Pasted table"]
