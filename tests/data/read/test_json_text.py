"""JSON in the shapes that pandas and web services write."""

import json

import pytest
from table_support import cells_of, text_table

from modelacc_gui.data.read.json_text import read_json
from modelacc_gui.errors import InputError

RECORDS = [{"a": 1, "b": "x"}, {"a": 2.5, "b": None}]


def table_in(document):
    return read_json(json.dumps(document).encode(), "a.json")


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        {"n": 2, "tags": ["t"], "none": [], "rows": RECORDS},
        {"a": [1, 2.5], "b": ["x", None], "short": [7]},
        {"columns": ["a", "b"], "data": [[1, "x"], [2.5, None]]},
        {"a": {"0": 1, "1": 2.5}, "b": {"0": "x"}},
    ],
)
def test_every_shape_gives_the_same_rows(document):
    assert cells_of(table_in(document)) == {"a": ["1", "2.5"], "b": ["x", None]}


@pytest.mark.parametrize(
    ("document", "columns"),
    [
        ([[1, 2], [3, 4]], ["0", "1"]),
        ({"a": 1, "b": {"c": {"d": 2}}}, ["a", "b.c.d"]),
        ({"u": {"p": 1, "q": 2}, "v": {"p": 3}}, ["index", "p", "q"]),
        ({"u": {"g": 1, "k": 2}, "v": {"g": 3}}, ["index", "g", "k"]),
        ({"u": {"g": 1, "k": 2}}, ["u"]),
        ({"u": {"y_true": 1, "q": 2}}, ["index", "y_true", "q"]),
        ({"y_true": {"p": 1}, "v": {"p": 3}}, ["y_true", "v"]),
        ({"columns": [1], "x": [2]}, ["columns", "x"]),
    ],
)
def test_the_names_are_on_the_side_that_looks_like_names(document, columns):
    assert table_in(document).columns == columns


def test_a_record_is_located_by_its_number():
    assert [table_in(RECORDS * 2).locate(row, "a") for row in (0, 3)] == ["record 1", "record 4"]


def test_a_line_is_located_past_comments():
    table = read_json(b'# note\n{"a": NaN}\n\n{"a": [1]}\n{"a": true}', "a.json")
    assert [table.locate(row, "a") for row in range(3)] == ["line 2", "line 4", "line 5"]
    assert cells_of(table) == {"a": ["NaN", "[1]", "true"]}


def test_a_raw_tab_in_a_text_is_borne():
    assert cells_of(read_json(b'{"a": "x\ty"}', "a.json")) == {"a": ["x\ty"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1}\n{"a": }', "not valid JSON at line 2"),
        ('[{"a": 1}, 7]', "record 2 is not"),
        ("[[1, 2], [3]]", "damaged"),
        ('{"a": [1], "b": [2]', "not valid"),
    ],
)
def test_broken_json_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        text_table(text)
