"""The columns of a large file, read a block at a time."""

import hashlib
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from table_support import same

from modelacc_gui.data.read.large_text import read_large_text
from modelacc_gui.data.table import Needs
from modelacc_gui.errors import FileChanged, ignore_progress

ROWS = pl.DataFrame(
    {
        "y_true": [str(n % 3 // 2) for n in range(600)],
        "score": [f"{n / 1000:.3f}" for n in range(600)],
        "text": [f'a"{n}"\nb\nc' if n % 4 else f"t{n}" for n in range(600)],
        "size": [f"{n}.5" for n in range(600)],
        "whole": [f"{n}.0" for n in range(600)],
        "level": ["0.5", "1.5"] * 300,
    }
)


@pytest.fixture
def large(write, monkeypatch):
    monkeypatch.setattr("modelacc_gui.data.read.text_store._BLOCK_BYTES", 2000)

    def large(text=None, named=(), progress=ignore_progress, fingerprint=True):
        path = Path(write(text or "Title\n" + ROWS.write_csv()))
        return read_large_text(path, Needs(columns=named, fingerprint=fingerprint), progress)

    return large


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [0],
        [599, 5, 6, 7, 9, 0],
        range(100, 500),
        range(1, 600, 2),
        [*range(300), 302, 303, 599],
    ],
)
def test_any_rows_are_read_back(large, rows):
    assert (
        large().cells(list(rows), ["size", "text"]).rows()
        == ROWS["size", "text"][list(rows)].rows()
    )


def test_one_page_does_not_stand_for_another(large):
    table = large()
    assert [table.text_at(row, "size") for row in (5, 9, 2, 2)] == ["5.5", "9.5", "2.5", "2.5"]


def test_very_scattered_rows_come_from_the_whole_column(large, monkeypatch):
    monkeypatch.setattr("modelacc_gui.data.read.text_store._MOST_SPANS_SOUGHT", 10)
    monkeypatch.setattr("modelacc_gui.data.read.text_store._SPAN_BYTES", 1)
    assert large().cells(range(1, 600, 2), ["size"]).equals(ROWS.select("size")[1::2])


def test_a_row_is_located_past_the_breaks_in_cells(large):
    assert [large().locate(row, "score") for row in (0, 2, 400)] == [
        "line 3",
        "line 7",
        f"line {3 + 400 + 2 * 300}",
    ]


def test_only_varied_fractions_are_parsed_straight_to_numbers(large):
    table = large()
    assert table.parsed_numbers("size") is None
    table.prepare(ROWS.columns)
    assert [name for name in ROWS.columns if table.parsed_numbers(name) is not None] == [
        "score",
        "size",
    ]
    assert same(table.parsed_numbers("size"), np.arange(600) + 0.5)


def test_a_named_column_is_parsed_in_the_first_pass(large):
    assert large(named=["SIZE"]).parsed_numbers("size") is not None


@pytest.mark.parametrize(("cell", "is_parsed"), [("NA", True), ("oops", False)])
def test_a_late_word_keeps_a_column_as_text(large, cell, is_parsed):
    table = large(ROWS.write_csv().replace(",0.555,", f",{cell},"))
    assert (table.parsed_numbers("score") is not None) == is_parsed
    assert table.column("score")[555] == cell


def test_progress_rises_to_the_whole_file(large):
    shares = []
    large(progress=shares.append)
    assert same(
        np.diff([0, *shares[:-1]]), [2000 / len(ROWS.write_csv())] * (len(shares) - 1), rel=0.05
    )
    assert shares[-1] == 1


@pytest.mark.parametrize(
    "text",
    [
        "y_true,score\n",
        "score\n0.5\n0.2\n",
        "y_true score\n1 0.5\n",
        "y_true,score\n" + "1,0.5\n" * 400 + "1\n",
    ],
)
def test_odd_text_is_left_to_the_thorough_reader(large, text):
    assert large(text) is None


def test_memory_is_judged_from_the_first_rows(large, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "modelacc_gui.data.read.large_text.check_memory", lambda *sizes: asked.append(sizes)
    )
    large("y_true,score,a,b,c,d\n" + "1,0.55,0,1,2,3\n" * 99, named=["a", "b", "c"])
    assert asked == [(100, 2, "table.csv")]


@pytest.mark.parametrize("lines", [1, 2, 9])
def test_a_block_never_ends_inside_a_quoted_cell(large, lines):
    cell = "x" * 30 + '\n"y"' * lines
    frame = pl.DataFrame({"y_true": ["1", "0"] * 100, "text": [cell] * 200})
    assert large(frame.write_csv()).column("text").to_list() == [cell] * 200


def test_a_quote_that_never_closes_is_left_to_the_thorough_reader(large):
    assert large("y_true,score\n" + "1,0.5\n" * 400 + '1,"0.5\n' + "1,0.5\n" * 900) is None


@pytest.mark.parametrize(
    "text", ["y_true,score\n1,0.5\n0,0.25", "y_true,score\r\n1,0.5\r\n0,0.25\r\n"]
)
def test_the_last_row_is_whole_however_it_ends(large, text):
    table = large(text)
    assert table.head(9).rows() == [("1", "0.5"), ("0", "0.25")]
    assert table.source.fingerprint == hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize(
    ("rows", "is_whole"),
    [
        (range(600), False),
        ([*range(0, 20, 2), *range(20, 500)], False),
        ([*range(0, 22, 2), *range(22, 500)], True),
        ([*range(0, 33, 3), *range(33, 500)], True),
    ],
)
def test_a_whole_column_is_loaded_only_for_many_gaps(large, monkeypatch, rows, is_whole):
    monkeypatch.setattr("modelacc_gui.data.read.text_store._MOST_SPANS_SOUGHT", 10)
    monkeypatch.setattr("modelacc_gui.data.read.text_store._SPAN_BYTES", 1)
    table = large()
    loads = []
    monkeypatch.setattr(
        table.stored.store, "_load", lambda names: loads.append(names) or ROWS[names]
    )
    assert table.cells(rows, ["size"]).equals(ROWS.select("size")[list(rows)])
    assert bool(loads) == is_whole


@pytest.mark.parametrize(("distinct", "is_parsed"), [(3, False), (4, False), (5, True), (12, True)])
def test_fractions_that_come_again_and_again_may_be_classes(large, distinct, is_parsed):
    table = large("y_true,score\n" + "".join(f"1,{n % distinct}.5\n" for n in range(12)))
    assert (table.parsed_numbers("score") is not None) == is_parsed


def test_a_column_is_parsed_once(large):
    table = large()
    before = table.parsed_numbers("score")
    table.prepare(["score", "y_true"])
    assert table.parsed_numbers("score") is before


def test_a_changed_file_gives_no_more_columns(large, write):
    table = large()
    write("y_true,score\n1,0.5\n")
    with pytest.raises(FileChanged):
        table.column("text")


def test_blank_lines_above_the_header_are_counted(large):
    assert large("\n\ny_true,score\n1,0.5\n0,0.2\n").locate(1, "score") == "line 5"


@pytest.mark.parametrize("span_bytes", [1, 100, 777, 5000, 10**6])
def test_rows_are_found_however_many_share_an_entry_of_the_index(large, monkeypatch, span_bytes):
    monkeypatch.setattr("modelacc_gui.data.read.text_store._SPAN_BYTES", span_bytes)
    table = large()
    for rows in ([599], [0, 1, 77, 78, 598], [*range(1, 600, 2)]):
        assert table.cells(rows, ["size"]).equals(ROWS.select("size")[rows])
    assert table.locate(400, "size") == f"line {3 + 400 + 2 * 300}"


@pytest.mark.parametrize("span_bytes", [1, 20, 40, 500])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_blank_lines_do_not_shift_the_rows_found(large, monkeypatch, span_bytes, end):
    monkeypatch.setattr("modelacc_gui.data.read.text_store._SPAN_BYTES", span_bytes)
    lines = [f"{n % 2},0.{n}1,r{n}" + end * (1 + n % 4) for n in range(300)]
    table = large(f"y_true,score,note{end}" + "".join(lines))
    assert [table.text_at(row, "note") for row in range(0, 300, 7)] == [
        f"r{n}" for n in range(0, 300, 7)
    ]


def test_a_file_is_hashed_only_if_its_fingerprint_is_needed(large):
    assert large(fingerprint=False).source.fingerprint == ""


FRACTIONS = pl.DataFrame(
    {"y_true": [n % 2 for n in range(600)]}
    | {name: [n + step / 8 for n in range(600)] for step, name in enumerate("abc", 1)}
)


def test_a_walk_through_many_columns_holds_one_batch_of_numbers_at_a_time(large, monkeypatch):
    monkeypatch.setattr("modelacc_gui.data.store._CELLS_OF_A_BATCH", 1200)
    table = large(FRACTIONS.write_csv(), named=["b"])
    held = {}
    for name in table.walk(["a", "b", "c"]):
        assert table.parsed_numbers(name).tolist() == FRACTIONS[name].to_list()
        held[name] = [each for each in "abc" if table.parsed_numbers(each) is not None]
    assert held == {"a": ["a", "b"], "b": ["a", "b"], "c": ["b", "c"]}
    assert table.parsed_numbers("c") is None


def test_a_walk_through_few_columns_keeps_their_numbers(large):
    table = large(FRACTIONS.write_csv())
    assert sorted(table.walk(["a", "c"])) == ["a", "c"]
    assert table.parsed_numbers("a").tolist() == FRACTIONS["a"].to_list()
