"""Folders of logs and runs."""

import pytest
from tool_logs import (
    harness_sample,
    inspect_archive,
    inspect_header,
    inspect_sample,
    json_lines,
    values_of,
)

from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError


@pytest.fixture
def folder_of(tmp_path):
    def read(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(Source(str(tmp_path)))

    return read


def log(value, model, **fields):
    return inspect_archive([inspect_sample(1, value, **fields)], inspect_header(model=model))


def test_each_log_is_a_model(folder_of):
    logs = {"a.eval": log("I", "small"), "b.eval": log("C", "large", working_time=2)}
    table = folder_of(logs | {"logs.json": '{"a.eval": {"status": "success"}}'})
    rows = values_of(table, table.log.model_column, "id", "match", "latency")
    assert rows == [("small", "1", 0, None), ("large", "1", 1, 2)]


def test_two_logs_of_one_model_stay_apart(folder_of):
    table = folder_of({"a.eval": log("I", "small"), "b.eval": log("C", "small")})
    assert values_of(table, "model") == ["small (a.eval)", "small (b.eval)"]


def test_one_models_datasets_share_no_item(folder_of):
    ending = "2025-01-02T03-04-05.6.json"
    table = folder_of(
        {
            f"tiny/samples_sums_{ending}l": json_lines([harness_sample(0, acc=1)]),
            f"tiny/samples_words_{ending}l": json_lines([harness_sample(0, acc=0)]),
            f"tiny/results_{ending}": '{"results": {"sums": {"acc,none": 1}}}',
        }
    )
    assert values_of(table, "id", "dataset") == [("sums/0", "sums"), ("words/0", "words")]
    assert (table.log.model, table.log.model_column) == ("tiny", "")


@pytest.mark.parametrize(("query", "model_column"), [(1, "model"), (2, "")])
def test_runs_with_one_tag_are_rivals_only_on_the_same_queries(folder_of, query, model_column):
    table = folder_of({"a.run": "1 Q0 x 1 2 mine\n", "b.trec": f"{query} Q0 y 1 2 mine\n"})
    assert (len(table), table.log.model_column) == (2, model_column)


def test_a_run_is_not_stacked_on_its_qrels(folder_of):
    with pytest.raises(InputError, match=r"TREC run.*TREC qrels.*not parts of one table"):
        folder_of({"a.run": "1 Q0 x 1 2 mine\n", "b.qrels": "1 0 x 1\n"})
