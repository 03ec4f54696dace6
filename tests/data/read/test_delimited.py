"""CSV and its relatives, by the quick reader and by the thorough one."""

import polars as pl
import pytest
from table_support import cells_of, notes_of, same, text_table

from modelacc_gui.data.read.delimited import read_delimited
from modelacc_gui.errors import InputError


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_a_row_is_located_past_titles_or_breaks_in_cells(end):
    table = text_table(
        f'Title{end}y_true,score,text{end}1,0.5,"a\nb\nc"{end}{end}0,0.2,d{end}1,0.3,{end}'
    )
    assert [table.locate(row, "score") for row in range(3)] == ["line 3", "line 7", "line 8"]
    assert cells_of(table) == {
        "y_true": ["1", "0", "1"],
        "score": ["0.5", "0.2", "0.3"],
        "text": ["a\nb\nc", "d", None],
    }
    assert "fewer" not in notes_of(table)


@pytest.mark.parametrize("short", ["0,0.2", '0,"0,2"'])
def test_short_lines_are_padded_with_a_note(short):
    table = text_table(
        f'y_true,score,text\n1,0.5,"a\nb"\n{short}\n1,0.3,c\n{short}\n1,0.9,d\n1,0.8,e\n'
    )
    assert cells_of(table)["text"] == ["a\nb", None, "c", None, "d", "e"]
    assert notes_of(table).count("2 lines had fewer cells than the header, first line 4") == 1


def test_a_short_line_is_noticed_in_a_plain_file():
    assert "1 line had fewer" in notes_of(
        text_table("y_true,score,a,b,c\n1,0.5,a,b,c\n0,0.2,a,b\n\n1,0.3,a,b,c\n")
    )


@pytest.mark.parametrize("last", ["1,0.4,c,,", "1", ",", "Total,3", "Source: a, b, c, d"])
def test_empty_spare_cells_or_a_remark_are_no_fault(last):
    table = text_table(f"y_true,score,text\r1,0.5,a\r0,0.2,b\r1,0.1,a\r{last}\r")
    assert cells_of(table)["score"][:3] == ["0.5", "0.2", "0.1"]
    assert "fewer" not in notes_of(table)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("0,0.2,b,c\n", "Line 4 has 4 cells"),
        ("Total,1,2,3\n", "Line 4 has 4 cells"),
        ("Source: a, b, c, d\n1,0.5,a\n", "Line 4 has 4 cells"),
        ('0,0.2,"b\n1,0.5,a\n', "Line 4 opens a quote"),
    ],
)
def test_a_broken_line_is_named(lines, cause):
    with pytest.raises(InputError, match=cause):
        text_table(f"y_true,score,text\n1,0.5,a\n1,0.6,a\n{lines}")


def test_a_remark_may_be_followed_by_blank_or_short_lines():
    assert (
        len(text_table("y_true,score,text\n1,0.5,a\n1,0.6,a\nSource: a, b, 1, d\n,,\nPage 1\n"))
        == 2
    )


def test_spaces_cannot_show_an_empty_cell():
    with pytest.raises(InputError, match="Line 3 has 2 cells"):
        text_table("y_true score x\n1 0.5 7\n0 0.2\n1 0.3 8\n")


def test_progress_is_the_share_of_the_lines(monkeypatch):
    monkeypatch.setattr("modelacc_gui.data.read.delimited._BATCH_CELLS", 2000)
    found = []
    read_delimited(b"y_true,score\n" + b"1,0.5\n" * 2500, "a.csv", found.append)
    assert same(found, [1000 / 2502, 2000 / 2502, 2500 / 2502])


def test_the_thorough_reader_tells_its_progress_too():
    found = []
    read_delimited(b"y_true score\n" + b"1 0.5\n" * 8, "a.csv", found.append)
    assert found == [0.8]


def test_memory_is_judged_from_the_first_lines(monkeypatch):
    asked = []
    monkeypatch.setattr("modelacc_gui.data.read.delimited._HEAD_BYTES", 60)
    monkeypatch.setattr(
        "modelacc_gui.data.read.delimited.check_memory", lambda *sizes: asked.append(sizes)
    )
    text_table("y,pro\n" + "1,0.5\n" * 99)
    assert asked == [(110, 2, "Pasted table")]


@pytest.mark.parametrize(("large", "dtype"), [(10, pl.Categorical), (100, pl.String)])
def test_only_a_large_file_holds_repeated_cells_once(monkeypatch, large, dtype):
    monkeypatch.setattr("modelacc_gui.data.read.delimited._LARGE", large)
    assert text_table("y_true,score\n" + "1,0.5\n" * 20).column("y_true").dtype == dtype
