"""Which dropped files are models of the same items, and which are datasets."""

import polars as pl
import pytest
from guessing import COIN, FAIR, GOOD, ROW, Y
from tool_logs import inspect_header, inspect_json, inspect_sample

from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import Input
from modelacc_gui.data.several_files import load_beside, load_together
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError, ignore_progress

RUNS = {
    "a.run": "1 Q0 x 1 2.0 old\n1 Q0 y 2 1.0 old\n",
    "test.qrels": "1 0 y 1\n",
    "b.run": "1 Q0 y 1 2.0 new\n1 Q0 x 2 1.0 new\n",
}


@pytest.fixture
def together(write):
    def together(files):
        sources = [Source(write(content, name)) for name, content in files.items()]
        return load_together(sources, ignore_progress)

    return together


def log(model, values, task="sums"):
    samples = [inspect_sample(id, value) for id, value in values.items()]
    return inspect_json(samples, inspect_header(model=model, task=task))


def test_logs_of_one_task_are_matched_by_item(together):
    logs = {"a.json": log("old", {1: "C", 2: "I"}), "b.json": log("new", {2: "C", 1: "P"})}
    data = together(logs)
    assert [data.values_of(name).tolist() for name in ("old", "new")] == [[1, 0], [0.5, 1]]


def test_logs_of_two_tasks_are_datasets(together):
    logs = {"a.json": log("m", {1: "C"}), "b.json": log("m", {1: "I"}, task="riddles")}
    assert len(together(logs)) == 2


def test_logs_of_two_tasks_are_never_put_side_by_side(write):
    first = Source(write(log("old", {1: "C"}), "a.json"))
    other = Source(write(log("new", {1: "I"}, task="riddles"), "b.json"))
    with pytest.raises(InputError, match="their items are not the same"):
        load_beside(Input(first), [other], (), ignore_progress)


def test_runs_take_the_judgements_among_them(together):
    data = together(RUNS)
    assert data.values_of("new")[0] == 1 > data.values_of("old")[0]


def test_files_opened_together_can_be_read_again(together):
    assert load(together(RUNS).input).names == ("old", "new")


def test_two_files_of_judgements_are_refused(together):
    with pytest.raises(InputError, match="one file of qrels"):
        together(RUNS | {"more.qrels": "1 0 x 1\n"})


def test_predictions_of_the_same_rows_are_models_named_by_their_files(together):
    first = pl.DataFrame({"id": ROW, "y_true": Y, "score": GOOD})
    data = together({"tree.csv": first, "net.csv": first.with_columns(score=FAIR).reverse()})
    assert data.names == ("tree", "net")
    assert data.model("net").score_columns[0].tolist() == FAIR.tolist()


@pytest.mark.parametrize("truth", ["y_true", "label"])
def test_rows_that_only_share_their_numbers_are_datasets(together, truth):
    first = pl.DataFrame({"id": ROW, "y_true": Y, "score": GOOD})
    other = pl.DataFrame({"id": ROW, truth: COIN, "score": FAIR})
    assert len(together({"a.csv": first, "b.csv": other})) == 2


def test_tables_that_grade_the_same_models_are_datasets(together):
    first = pl.DataFrame({"id": ROW, "a_correct": Y, "b_correct": COIN})
    assert len(together({"sums.csv": first, "riddles.csv": first.reverse()})) == 2


def test_tables_that_grade_one_model_each_are_matched_by_item(together):
    first = pl.DataFrame({"id": ROW, "correct": Y})
    data = together({"old.csv": first, "new.csv": first.with_columns(correct=COIN).reverse()})
    assert data.values_of("new").tolist() == COIN.tolist()
