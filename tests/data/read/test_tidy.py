"""Removing what is not data from below the header."""

import polars as pl
import pytest
from table_support import notes_of

from modelacc_gui.data.read.header import Header
from modelacc_gui.data.read.tidy import tidied
from modelacc_gui.data.table import Table, unique_names


def tidy_rows(rows, cells=("y", "p"), probe=None):
    names = unique_names(cells)
    table = Table(pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row"))
    return tidied(table, Header(names, cells, 1), probe)


@pytest.mark.parametrize("probe", [None, "y"])
def test_blank_rows_or_repeated_headers_go(probe):
    table = tidy_rows(
        [
            ("1", "p"),
            (None, " "),
            ("\ufeffy", " p"),
            (None, "2"),
            ("y", None),
            ("y", "p"),
            ("3", "4"),
        ],
        probe=probe,
    )
    assert table.head(9).rows() == [("1", "p"), (None, "2"), ("y", None), ("3", "4")]
    assert table.locate(3, "y") == "row 7"
    assert "2 repeats" in notes_of(table)


def test_a_header_of_numbers_is_never_a_repeat():
    assert len(tidy_rows([("0", "1"), ("0", "1")], ("0", "1"))) == 2


@pytest.mark.parametrize("blanks", [[3, 4], [2, 4], [2, 3], [0], [0, 1]])
def test_only_the_blank_rows_go_wherever_they_are(blanks):
    table = tidy_rows([(None, None) if n in blanks else (str(n), "x") for n in range(5)])
    assert table.column("y").to_list() == [str(n) for n in range(5) if n not in blanks]


def test_an_unnamed_column_goes_only_if_it_is_empty():
    table = tidy_rows([("1", None, None, None), ("2", "x", " ", None)], ("y", "", "", "p"))
    assert table.columns == ["y", "unnamed 2", "p"]


@pytest.mark.parametrize(("width", "is_kept"), [(2, True), (6, True), (7, False)])
def test_a_narrow_table_remembers_its_blank_rows(width, is_kept):
    table = tidy_rows([["1"] * width, [None] * width, ["2"] * width], tuple("abcdefg"[:width]))
    assert (table.with_blank_rows is not None) == is_kept
