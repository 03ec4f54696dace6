"""The reader of large files, made to take small ones, must agree with the thorough reader."""

import os
from types import SimpleNamespace

import polars as pl
import psutil
import pytest
from support import transactions

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.data import limits
from modelacc_gui.data.read import columnar, json_lines, reader, text_store
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Source, as_text
from modelacc_gui.errors import FileChanged

ROWS = transactions(1500).with_columns(
    pl.Series("text", ["plain", 'a "quoted", word', "two\nlines", "", "naïve"] * 300)
)
CLEAN = ROWS.write_csv()
SIMPLE = ROWS.drop("text").write_csv()


def treat_as_large(monkeypatch):
    monkeypatch.setattr(reader, "LARGE_TEXT_BYTES", 0)
    monkeypatch.setattr(text_store, "_BLOCK_BYTES", 5000)
    monkeypatch.setattr(json_lines, "LARGE_BYTES", 0)
    monkeypatch.setattr(columnar, "LARGE_CELLS", 0)


def with_line(text, number, line):
    lines = text.split("\n")
    lines[number - 1] = line
    return "\n".join(lines)


def cells_of(path):
    table = read_table(Source(path))
    whole = {name: as_text(table.column(name)).to_list() for name in table.columns}
    return whole, table.cells([1400, 3, 3, 2]).rows(), table.source.fingerprint


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + SIMPLE.replace("\n", "\r\n"),
        SIMPLE + "\n\n",
        SIMPLE.replace(",", ";").replace(".", ","),
        SIMPLE.replace(",", "\t"),
        ROWS.write_csv(quote_style="always"),
        with_line(SIMPLE, 900, "T1,north,3,1,NA,"),
        with_line(SIMPLE, 900, "T1,north,3,1, 0.5 ,50%"),
        with_line(SIMPLE, 900, SIMPLE.partition("\n")[0]),
        with_line(SIMPLE, 900, ""),
        with_line(SIMPLE, 900, "T1,north,3,1"),
        "# made on Monday\n" + SIMPLE,
    ],
    ids=range(13),
)
def test_a_large_file_reads_as_a_small_one_does(text, write, monkeypatch):
    path = write(text)
    expected = evaluate_file(path, segment="region"), cells_of(path)
    treat_as_large(monkeypatch)
    assert (evaluate_file(path, segment="region"), cells_of(path)) == expected


@pytest.mark.parametrize("line", ["T1,north,3,1,oops,0.5", "T1,north,3,1,0.5,0.5,extra"])
def test_a_bad_cell_or_a_ragged_row_is_named_with_its_line(line, write, monkeypatch):
    treat_as_large(monkeypatch)
    with pytest.raises(InputError, match=r"ine 1,?200"):
        evaluate_file(write(with_line(SIMPLE, 1200, line)), score="score_a")


def test_text_of_another_encoding_is_refused_even_in_a_column_with_no_role(write, monkeypatch):
    treat_as_large(monkeypatch)
    text = with_line(SIMPLE, 1200, "T1,côte,3,1,0.5,0.5")
    with pytest.raises(InputError, match="encoding"):
        evaluate_file(write(text.encode("cp1252")), score="score_a")


def test_a_late_column_comes_from_the_same_version_of_the_file(write, monkeypatch):
    treat_as_large(monkeypatch)
    path = write(SIMPLE)
    table = read_table(Source(path))
    os.utime(path, (1, 1))
    assert table.column("region").to_list() == ROWS["region"].to_list()
    write(SIMPLE.replace("north", "NORTH"))
    with pytest.raises(FileChanged):
        table.column("amount")


def test_parquet_and_json_lines_agree_with_csv(write, tmp_path, monkeypatch):
    expected = evaluate_file(write(CLEAN), segment="region")
    ROWS.write_parquet(tmp_path / "rows.parquet", row_group_size=200)
    treat_as_large(monkeypatch)
    for path in (tmp_path / "rows.parquet", write(ROWS.write_ndjson(), "rows.jsonl")):
        assert evaluate_file(path, segment="region") == expected
        assert read_table(Source(str(path))).text_at(1001, "text") == ROWS["text"][1001]


def test_json_lines_keep_a_key_that_comes_late(write, monkeypatch):
    treat_as_large(monkeypatch)
    text = ROWS.write_ndjson() + '{"y_true": 1, "score_a": 0.5, "score_b": 1, "late": "here"}\n'
    assert read_table(Source(write(text, "rows.jsonl"))).text_at(1500, "late") == "here"


def test_a_file_that_would_not_fit_is_refused_with_the_way_to_reduce_it(write, monkeypatch):
    treat_as_large(monkeypatch)
    monkeypatch.setattr(limits, "_SURELY_FITS", 0)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(InputError, match="evaluate_table"):
        evaluate_file(write(SIMPLE))


QUANTITIES = "actual,predicted\n" + "".join(f"{n}.5,{n}.25\n" for n in range(1500))


@pytest.mark.parametrize("line", ["", ",", "NA,3.5", "actual,predicted"])
def test_a_large_file_of_fractions_is_tidied_as_a_small_one_is(line, write, monkeypatch):
    path = write(with_line(QUANTITIES, 900, line))
    expected = cells_of(path)
    treat_as_large(monkeypatch)
    assert cells_of(path) == expected


def test_a_large_file_of_fractions_takes_one_pass(write, monkeypatch):
    treat_as_large(monkeypatch)
    monkeypatch.setattr(text_store.TextStore, "_load", lambda *_: pytest.fail("A second pass."))
    assert len(read_table(Source(write(with_line(QUANTITIES, 900, ""))))) == 1499
