"""promptfoo's results."""

import json

import pytest
from table_support import notes_of, text_table
from tool_logs import json_lines, values_of


def result(test, word, success=True, column=0, provider="small", label="Say {{word}}", **fields):
    return {
        "testIdx": test,
        "promptIdx": column,
        "provider": {"id": provider, "label": ""},
        "prompt": {"raw": f"Say {word}", "label": label},
        "testCase": {"vars": {"word": word}, "assert": [{"type": "equals", "value": word}]},
        "vars": {"word": word, "__repeatIndex": test},
        "response": {"output": word.upper(), "tokenUsage": {"total": 9}},
        "success": success,
        "score": 0.75 if success else 0.25,
        "failureReason": 0 if success else 1,
        "error": None if success else "Not equal",
        "gradingResult": {"pass": success, "reason": "Fine" if success else "Not equal"},
        "latencyMs": 1500,
        "cost": 0.5,
    } | fields


def exported(results):
    return json.dumps({"evalId": "eval-1", "results": {"version": 3, "results": results}})


def table_of(*results):
    return text_table(exported(results))


@pytest.mark.parametrize("saved", [exported, json_lines, json.dumps])
def test_each_export_gives_the_same_rows(saved):
    table = text_table(saved([result(1, "b", False), result(0, "a", namedScores={"tone": 0.1})]))
    assert (table.log.model, table.log.grades) == ("small", ("pass", "score", "tone"))
    assert values_of(table, *table.columns[1:]) == [
        (1, 0.75, 0.1, "Say a", "A", "a", "Fine", 0.5, 1.5, 9, "a"),
        (0, 0.25, None, "Say b", "B", "b", "Not equal", 0.5, 1.5, 9, "b"),
    ]


def test_a_model_is_a_provider_with_a_prompt():
    table = table_of(
        result(0, "a", column=2, provider="large"),
        result(0, "a", column=1, label="Shout"),
        result(0, "a", column=0),
        result(0, "a", column=3, provider="large"),
    )
    assert values_of(table, table.log.model_column) == [
        "small: Say {{word}}",
        "small: Shout",
        "large: Say {{word}}",
        "large: Say {{word}} (2)",
    ]
    assert len(set(values_of(table, "id"))) == 1


def test_repeats_are_one_item_though_numbered_apart():
    table = table_of(result(0, "a"), result(1, "a", False), result(2, "b"))
    ids = values_of(table, "id")
    assert ids[0] == ids[1] != ids[2]
    assert values_of(table, "epoch") == [1, 2, 1]


def test_an_item_keeps_its_id_when_the_tests_are_reordered():
    before = table_of(result(0, "a"), result(1, "b"))
    after = table_of(result(0, "b"), result(1, "a"))
    assert values_of(before, "id") == values_of(after, "id")[::-1]


def test_other_assertions_make_another_item():
    other = {"vars": {"word": "a"}, "assert": [{"type": "is-json"}]}
    assert len(set(values_of(table_of(result(0, "a"), result(1, "a", testCase=other)), "id"))) == 2


@pytest.mark.parametrize(
    "fields",
    [
        {"failureReason": 2},
        {"failureReason": None, "gradingResult": None},
        {"gradingResult": {"componentResults": [{"metadata": {"graderError": True}}]}},
    ],
)
def test_an_error_is_no_zero(fields):
    table = table_of(result(0, "a", False, error="Timed out", **fields), result(1, "b", False))
    assert values_of(table, "pass", "score", "error") == [
        (None, None, "Timed out"),
        (0, 0.25, None),
    ]


def test_a_look_into_the_cache_is_no_latency():
    table = table_of(result(0, "a", response={"output": "A", "cached": True}), result(1, "b"))
    assert values_of(table, "latency") == [None, 1.5]


def test_passes_that_nothing_checked_are_mentioned():
    table = table_of(result(0, "a", gradingResult={"reason": "No assertions"}), result(1, "b"))
    assert "1 of 2" in notes_of(table)
