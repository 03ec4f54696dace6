"""BEIR's qrels, and nested dictionaries of queries and items."""

import json

import pytest
from table_support import text_table
from tool_logs import opened, values_of

from modelacc_gui.errors import InputError

BEIR = "query-id\tcorpus-id\tscore\n01\t007\t2\n1\t7\t0\n"


def test_beirs_score_is_a_relevance():
    table = text_table(BEIR)
    assert values_of(table, "query", "item", table.log.relevance) == [
        ("01", "007", 2),
        ("1", "7", 0),
    ]


def test_a_fault_in_beirs_table_names_its_line():
    with pytest.raises(InputError, match="line 4: 'high'"):
        text_table(BEIR + "2\t8\thigh\n")


def test_a_dictionary_of_fractions_is_a_run():
    table = text_table('{"b": {"07": 0.5, "x": 2}, "none": {}, "a": {"y": -1.5}}')
    expected = [("b", "07", 0.5), ("b", "x", 2), ("a", "y", -1.5)]
    assert values_of(table, "query", "item", table.log.score) == expected


@pytest.mark.parametrize(
    ("name", "top", "role"),
    [
        ("a.json", 3, "relevance"),
        ("a.json", 1000, "score"),
        ("my_run.json", 3, "score"),
        ("qrels.json", 0.5, "relevance"),
    ],
)
def test_the_numbers_or_the_name_tell_qrels_from_a_run(name, top, role, tmp_path):
    nested = {"q1": {"d1": top, "d2": 0}, "q2": {"d1": 1, "d2": 1}}
    assert opened(tmp_path / name, json.dumps(nested)).columns == ["query", "item", role]


@pytest.mark.parametrize(
    "nested",
    [
        {"y_true": {"0": 1, "1": 0}, "y_pred": {"0": 1, "1": 1}},
        {"q1": {"small": 1, "large": 0}, "q2": {"small": 1}},
        {"tree": {"iris": 0.9, "wine": 0.8}, "forest": {"iris": 0.95}},
        {"y_true": {"a": 1}, "y_pred": {"b": 1}},
        {"a": {"label": "cat"}, "b": {"other": "dog"}},
    ],
)
def test_a_table_in_the_same_shape_stays_one(nested):
    assert text_table(json.dumps(nested)).log is None
