"""The columns of a large file, read a block at a time."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from table_support import same

from modelacc_gui.data.read.large_text import read_large_text
from modelacc_gui.errors import ignore_progress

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

    def large(text=None, named=(), progress=ignore_progress):
        return read_large_text(Path(write(text or "Title\n" + ROWS.write_csv())), named, progress)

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
    monkeypatch.setattr("modelacc_gui.data.read.text_store._MOST_ROWS_SOUGHT", 10)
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
