"""TREC runs and qrels, and the tables that only look like them."""

import gzip

import pytest
from table_support import notes_of, text_table
from tool_logs import opened, values_of

from modelacc_gui.data import limits
from modelacc_gui.data.read import reader, trec
from modelacc_gui.errors import InputError

RUN = '007 Q0 d"2 2 -1.5e-1 bm25\n7 Q0 010 1 3 bm25\n007 Q0 NA 1 0.25 bm25\n'
RUN_ROWS = [("007", 'd"2', 2, -0.15), ("7", "010", 1, 3.0), ("007", "NA", 1, 0.25)]
QRELS = "2 0 010 1\n1 0 10 0\n2 0 8 -1\n1 0 9 3\n"
SAVINGS = {
    "plain": lambda text: text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "aligned": lambda text: text.replace(" ", "\t   ").replace("\n", " \n  "),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last line end": str.rstrip,
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_a_run_is_the_same_however_it_is_saved(saved, tmp_path):
    table = opened(tmp_path / "output.csv", saved(RUN))
    assert table.columns == ["query", "item", "rank", "score"]
    assert values_of(table, *table.columns) == RUN_ROWS
    assert (table.log.task, table.log.model, table.log.score) == ("ranking", "bm25", "score")


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_qrels_are_the_same_however_they_are_saved(saved, tmp_path):
    table = opened(tmp_path / "judged.txt", saved(QRELS))
    expected = [("2", "010", 1), ("1", "10", 0), ("2", "8", -1), ("1", "9", 3)]
    assert values_of(table, *table.columns) == expected
    assert (table.log.relevance, table.log.score) == ("relevance", "")


@pytest.mark.parametrize(
    "text",
    [
        "a 0 d1 1 0.5 mine\na 0 d2 2 0.4 mine\nb 0 d1 1 0.9 mine\n",
        "11 0 501 1\n12 0 77 1\n13 0 9 1\n",
        "a Q0 d1 0.5\nb Q0 d2 0\n",
    ],
)
def test_rarer_spellings_are_recognised(text):
    assert text_table(text).log.task == "ranking"


@pytest.mark.parametrize(
    "text",
    [
        "1 0 0.31 0\n1 0 0.72 1\n2 0 0.11 0\n",
        "1 0 34 0\n2 0 51 1\n3 0 29 0\n",
        "1 0 1 1\n1 0 0 0\n2 0 1 1\n2 0 0 1\n",
        "1 0 ann 0.2\n1 0 bo 0.7\n2 0 cy 0.1\n",
        "a 0 3 1\na 0 4 1\na 0 5 0\n" * 3,
        "1 1 ann 0\n1 0 bo 1\n2 1 cy 1\n",
        "fold zero id label\n1 0 a 1\n1 0 b 0\n2 0 c 1\n",
        "qid Q0 doc rank score tag\n" + RUN.replace('"', ""),
        "1 0 a 1 0.5 cat\n1 0 b 2 0.4 dog\n2 0 c 1 0.9 cat\n",
        "1 0 a 1 0.5 0.3\n1 0 b 2 0.4 0.3\n2 0 c 1 0.9 0.3\n",
        "".join(f"{row % 3} {row // 300} n{row} {row % 2}\n" for row in range(400)),
    ],
    ids=range(11),
)
def test_an_ordinary_table_stays_one(text):
    table = text_table(text)
    assert table.log is None
    assert len(table.columns) == len(text.partition("\n")[0].split())


def test_a_name_settles_qrels_whose_second_field_varies(tmp_path):
    text = "1 0.5 a 2\n1 4 b 0\n2 1.5 a 1\n"
    assert values_of(opened(tmp_path / "qrels-round5.txt", text), "relevance") == [2, 0, 1]
    assert opened(tmp_path / "table.txt", text).log is None


@pytest.mark.parametrize(
    "line", ["7 Q0 x 2 0.1", "7 Q0 x 2 nan bm25", "7 Q0 x 2 0,1 bm25", "7 Q0 x 9 2 0.1 bm25", "end"]
)
def test_a_line_that_does_not_fit_is_named(line, monkeypatch):
    monkeypatch.setattr(trec, "_BLOCK_BYTES", 30)
    with pytest.raises(InputError, match=f"Line 5 .* a TREC run.*'{line}'"):
        text_table(f"{RUN}\n{line}\n{RUN}")


def test_rows_are_located_past_skipped_lines(monkeypatch):
    monkeypatch.setattr(trec, "_BLOCK_BYTES", 30)
    table = text_table("#1 Q0 z 1 1 bm25\n" + RUN.replace("\n7", "\n\n\n7"))
    assert [table.locate(row, "item") for row in range(3)] == ["line 2", "line 5", "line 6"]
    assert notes_of(table) == "Skipped 1 line starting with #."


def test_runs_under_one_another_are_models():
    table = text_table(RUN + RUN.replace("bm25", "dense"))
    assert (table.log.model, table.log.model_column) == ("", "model")
    assert values_of(table, "model") == ["bm25"] * 3 + ["dense"] * 3


def test_a_tag_for_each_query_is_one_run():
    table = text_table("1 Q0 a 1 2 t1\n1 Q0 b 2 1 t1\n2 Q0 a 1 2 t2\n")
    assert not table.log.model_column
    assert "2 tags as one run" in notes_of(table)


def test_a_large_run_is_no_large_table(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "LARGE_TEXT_BYTES", 10)
    table = opened(tmp_path / "run.tsv", RUN.replace(" ", "\t").replace('"', ""))
    assert table.log.model == "bm25"


def test_too_many_lines_are_refused(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "rows", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        text_table(RUN)
