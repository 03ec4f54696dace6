"""Inspect's logs, as archives and as JSON."""

import math

import pytest
from table_support import notes_of, text_table
from tool_logs import (
    archive_of,
    inspect_archive,
    inspect_header,
    inspect_json,
    inspect_sample,
    opened,
    sample_entries,
    values_of,
)

from modelacc_gui.data import limits
from modelacc_gui.errors import InputError


@pytest.fixture(params=[inspect_archive, inspect_json])
def log_of(request, tmp_path):
    return lambda *parts: opened(tmp_path / "log", request.param(*parts))


def test_every_spelling_of_a_score_is_a_number(log_of):
    values = ["C", "P", "I", "N", True, "No", "0.25", 7]
    table = log_of([inspect_sample(place, value) for place, value in enumerate(values)])
    assert values_of(table, "match") == [1, 0.5, 0, 0, 1, 0, 0.25, 7]
    assert table.columns == ["id", "match", "prompt", "target"]
    assert (table.log.model, table.log.dataset, table.log.id) == ("maker/small", "sums", "id")


def test_repeats_come_in_the_datasets_order(log_of):
    samples = [inspect_sample("a", "I", 2), inspect_sample("b"), inspect_sample("a")]
    table = log_of(samples, inspect_header(dataset={"sample_ids": ["b", "a"]}))
    assert values_of(table, "id", "epoch", "match") == [("b", 1, 1), ("a", 1, 1), ("a", 2, 0)]


def test_what_has_no_grade_is_blank_with_its_reason(log_of):
    samples = [
        inspect_sample(1, scores=None, error={"message": "Timed out"}),
        inspect_sample(2, math.nan),
        inspect_sample(3, "unsure"),
        inspect_sample(4, invalidation={"author": "x"}),
        inspect_sample(5, "I"),
    ]
    assert values_of(log_of(samples), "match", "error") == [
        (None, "Timed out"),
        (None, "Not graded."),
        (None, "The score 'unsure' is no grade."),
        (None, "Marked as invalid."),
        (0, None),
    ]


def test_the_headline_decides_among_several_measures(log_of):
    scores = {"match": {"value": "C"}, "judge": {"value": {"tone": 0.2, "facts": "P"}}}
    header = inspect_header() | {"results": {"headline": {"scorer": "judge", "score": "facts"}}}
    table = log_of([inspect_sample(1, scores=scores)], header)
    assert table.log.grades == ("judge.facts", "match", "judge.tone")
    assert values_of(table, *table.log.grades) == [(0.5, 1, 0.2)]


def test_a_sample_gives_its_texts_and_the_models_own_cost(log_of):
    content = [{"type": "reasoning", "reasoning": "Hm"}, {"type": "text", "text": "B"}]
    sample = inspect_sample(
        1,
        input=[{"role": "system", "content": "Be brief"}, {"role": "user", "content": "2+2?"}],
        choices=["3", "4"],
        output={"choices": [{"message": {"role": "assistant", "content": content}}]},
        model_usage={
            "maker/judge": {"total_tokens": 900, "total_cost": 2.0},
            "maker/small": {"total_tokens": 12, "total_cost": 0.5},
        },
        working_time=1.5,
    )
    assert values_of(log_of([sample]), "prompt", "answer", "cost", "latency", "tokens") == [
        ("system: Be brief\n\nuser: 2+2?\nA) 3\nB) 4", "B", 0.5, 1.5, 12)
    ]


def test_metadata_never_takes_a_fixed_name(log_of):
    metadata = {"level": "hard", "Cost": 3, "match": True, "files": ["a"]}
    table = log_of([inspect_sample(1, metadata=metadata)])
    assert table.columns[-3:] == ["level", "metadata.Cost", "metadata.match"]


def test_texts_survive_the_mending_of_json(log_of):
    text = 'NaN \\" -Infinity \\ud83d 😀 \\'
    samples = [inspect_sample(1, -math.inf, input=text), inspect_sample(2, -1, input="cut \ud83d")]
    assert values_of(log_of(samples), "prompt", "match") == [(text, None), ("cut \ufffd", -1)]


def test_a_cancelled_run_lists_what_it_never_reached(log_of):
    header = inspect_header("cancelled", dataset={"sample_ids": [1, 2]}, config={"epochs": 2})
    table = log_of([inspect_sample(2)], header)
    assert values_of(table, "error") == ["Not run.", "Not run.", None, "Not run."]
    assert "was cancelled" in notes_of(table)


def test_another_reducer_of_repeats_is_mentioned(log_of):
    header = inspect_header(config={"epochs": 2, "epochs_reducer": ["max"]})
    assert "reduced them by 'max'" in notes_of(log_of([inspect_sample(1)], header))


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        ([], "no samples"),
        ([inspect_sample(1, scores={}, error={"message": "No key"})], "has a grade.*No key"),
        ([inspect_sample(1, target=4)], r"cannot be read.*\$\.target"),
    ],
)
def test_an_unusable_log_is_refused_with_the_cause(log_of, samples, cause):
    with pytest.raises(InputError, match=cause):
        log_of(samples)


def test_a_running_archive_gives_each_samples_last_attempt(tmp_path):
    start = {"version": 2, "eval": inspect_header()["eval"]}
    entries = sample_entries([inspect_sample("a/1", "I"), inspect_sample("a/1", "C")])
    table = opened(tmp_path / "a.eval", archive_of([("_journal/start.json", start), *entries]))
    assert values_of(table, "id", "match") == [("a/1", 1)]
    assert "is unfinished" in notes_of(table)


def test_a_sample_may_be_a_folder(tmp_path):
    entries = {
        "header.json": inspect_header(),
        "samples/1_epoch_1/sample.json": inspect_sample(1),
        "samples/1_epoch_1/metadata.json": {"level": "hard"},
        "samples/1_epoch_1/events/0.json": [],
    }
    table = opened(tmp_path / "a.eval", archive_of(entries.items()))
    assert values_of(table, "match", "level") == [(1, "hard")]


def test_an_archive_has_the_limit_of_other_compressed_input(tmp_path, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes when unpacked", 5_000)
    with pytest.raises(InputError, match="5,000 bytes when unpacked"):
        opened(tmp_path / "a.eval", inspect_archive([inspect_sample(1, input="a" * 6_000)]))


@pytest.mark.parametrize("place", [55, 90])
def test_a_damaged_archive_is_refused(place, tmp_path):
    packed = bytearray(inspect_archive([inspect_sample(1)]))
    packed[place] ^= 0xFF
    with pytest.raises(InputError, match="damaged"):
        opened(tmp_path / "a.eval", packed)


def test_other_json_with_a_key_named_eval_is_a_table():
    table = text_table('{"eval": {"task": "a"}, "y": 1}\n{"eval": {"task": "b"}, "y": 0}')
    assert table.columns == ["eval.task", "y"]
