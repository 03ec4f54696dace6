"""The samples of lm-evaluation-harness."""

import json
import math

import pytest
from table_support import notes_of, text_table
from tool_logs import harness_sample, json_lines, opened, values_of

from modelacc_gui.errors import InputError

FILTERED = [
    harness_sample(1, "strict", exact_match=0.0),
    harness_sample(0, "strict", exact_match=1.0),
    harness_sample(0, "loose", exact_match=1.0),
    harness_sample(1, "loose", exact_match=0.5),
]


def table_of(*samples):
    return text_table(json_lines(samples))


def test_filters_are_measures():
    table = table_of(*FILTERED)
    assert table.log.grades == ("exact_match,strict", "exact_match,loose")
    assert values_of(table, "id", *table.log.grades) == [("1", 0, 0.5), ("0", 1, 1)]
    assert "epoch" not in table.columns


def test_an_early_versions_unnamed_filters_are_measures():
    early = [{k: v for k, v in each.items() if k not in ("filter", "metrics")} for each in FILTERED]
    table = text_table(json.dumps(early, indent=2))
    assert values_of(table, *table.log.grades) == [(0, 0.5), (1, 1)]


def test_a_written_answer_is_given_whole():
    table = table_of(harness_sample(0, acc=True))
    assert table.columns == ["id", "acc", "prompt", "answer", "target", "question"]
    assert values_of(table, *table.columns) == [("0", 1, "Q: Ask 0", "It is 4.", "4", "Ask 0")]


def test_the_likeliest_choice_is_the_answer():
    choices = {f"gen_args_{n}": {"arg_0": "Q", "arg_1": f" {each}"} for n, each in enumerate("xyz")}
    responses = [["-10.5", "False"], ["-2.5", "False"], ["-3", "True"]]
    fields = {"arguments": choices, "filtered_resps": responses, "target": "2"}
    assert values_of(table_of(harness_sample(0, acc=0) | fields), "answer", "target") == [
        ("y", "z")
    ]


def test_the_same_document_twice_is_a_repeat():
    table = table_of(harness_sample(0, acc=0), harness_sample(0, acc=1))
    assert values_of(table, "id", "epoch", "acc") == [("0", 1, 0), ("0", 2, 1)]


def test_two_tasks_in_one_file_share_no_item():
    table = table_of(harness_sample(0, acc=0), harness_sample(0, question="Other", acc=1))
    assert len(set(values_of(table, "id"))) == 2


def test_a_metric_of_the_whole_set_is_left_out():
    table = table_of(
        harness_sample(0, f1=[1, 0], acc=0), harness_sample(1, f1=[1, 1], acc=math.nan)
    )
    assert table.log.grades == ("acc",)
    assert values_of(table, "acc", "error") == [(0, None), (None, "Not graded.")]
    assert "'f1'" in notes_of(table)


def test_only_such_metrics_are_refused():
    with pytest.raises(InputError, match=r"only figures of the whole set.*'bleu'"):
        table_of(harness_sample(0, bleu=["a", "b"]))


def test_a_last_line_that_is_cut_short_is_skipped_with_a_caution():
    table = text_table(json_lines(FILTERED[:2])[:-20])
    assert len(table) == 1
    assert "Skipped line 2" in notes_of(table)


def test_a_broken_line_before_the_last_is_refused():
    with pytest.raises(InputError, match="line 3 cannot be read"):
        text_table(json_lines(FILTERED[:2]) + '{"doc_id"\n' + json_lines(FILTERED[2:]))


def test_the_path_names_the_model_and_the_dataset(tmp_path):
    path = tmp_path / "maker__small" / "samples_word_sums_2025-01-02T03-04-05.678.jsonl"
    log = opened(path, json_lines(FILTERED)).log
    assert (log.model, log.dataset) == ("maker/small", "word_sums")
