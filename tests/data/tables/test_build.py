"""From a table with its roles to predictions."""

import polars as pl
import pytest
from table_support import built, notes_of, predicted, scored, table_of

from modelacc_gui.data.tables.build import rows_lacking_outputs, unlabelled_rows
from modelacc_gui.errors import InputError, NoSuchColumn
from modelacc_gui.records import replace

ROWS = {
    "y": [1, None, 0, None, 1, 0],
    "m": [0.9, 0.8, None, None, 0.4, 0.1],
    "n": [2, 3, 4, 5, 6, 7],
    "part": ["test", "new", "test", "new", "train", "test"],
}


def with_later(later, earlier=ROWS, **roles):
    return built(
        replace(table_of(earlier), later=table_of(later, "new.csv")), "binary", scored("m"), **roles
    )


def test_arrays_cannot_be_written_to():
    data = built(ROWS, "binary", scored("m"))
    assert not any(
        each.flags.writeable for each in (data.actual, data.values_of("m"), data.truth.labelled)
    )


def test_a_row_with_no_output_is_still_labelled():
    assert built(ROWS, "binary", scored("m")).truth.labelled.tolist() == [
        True,
        False,
        True,
        False,
        True,
        True,
    ]


def test_rows_that_lack_only_their_truth_keep_their_places():
    rows = unlabelled_rows(built(ROWS, "binary", scored("m"), count="n"))
    assert (rows.table_rows.tolist(), rows.values_of("m").tolist(), rows.sample.cases) == (
        [1],
        [0.8],
        3,
    )
    assert (rows.truth, rows.classes, rows.positive) == (None, ("0", "1"), "1")


@pytest.mark.parametrize("last", [1, None])
def test_without_such_rows_there_are_none(last):
    data = built({"y": [0, 1, last], "m": [0.1, 0.2, None]}, "binary", scored("m"))
    assert unlabelled_rows(data) is None


def test_rows_that_lack_only_an_output_keep_their_counts():
    rows = rows_lacking_outputs(built(ROWS, "binary", scored("m"), count="n", split="part"))
    assert (rows.table_rows.tolist(), rows.sample.cases, rows.split.values) == ([2], 4, ("test",))


@pytest.mark.parametrize(("blank", "parts"), [("test", ("test", "train")), ("train", ("test",))])
def test_a_judged_part_with_no_outputs_is_still_a_part(blank, parts):
    frame = pl.DataFrame({"y": [1.0, 2, 3], "part": ["train", "test", "train"]})
    data = built(
        frame.with_columns(m=pl.when(pl.col("part") != blank).then(1.0)),
        "regression",
        predicted("m"),
        split="part",
    )
    assert (data.split.values, len(data.split.codes)) == (parts, len(data))


def test_new_rows_do_without_a_column_that_only_describes_them():
    new = with_later({" M": [0.3, 0.6]}, split="part").new_rows
    assert (new.values_of("m").tolist(), new.split) == ([0.3, 0.6], None)


def test_new_rows_need_their_counts():
    with pytest.raises(NoSuchColumn, match="'n'"):
        with_later({"m": [0.3]}, count="n")


def test_new_rows_take_the_earlier_order_of_dates():
    earlier = {"y": [0, 1], "m": [0.1, 0.2], "day": ["25/01/2025", "03/02/2025"]}
    assert (
        with_later({"m": [0.3], "day": ["04/03/2025"]}, earlier, time="day").new_rows.roles.dates
        == "day-first"
    )


@pytest.mark.parametrize(("order", "is_told"), [(None, True), ("month-first", False)])
def test_unclear_dates_are_told_until_an_order_is_given(order, is_told):
    data = built(
        {"y": [0, 1], "m": [0.1, 0.2], "day": ["01/02/2025", "03/04/2025"]},
        "binary",
        scored("m"),
        time="day",
        dates=order,
    )
    assert ("could be" in notes_of(data)) == is_told


@pytest.mark.parametrize(
    ("task", "models"),
    [("binary", scored("m")), ("binary", predicted("m", "k")), ("regression", predicted("m"))],
)
def test_a_confidence_needs_one_column_of_labels(task, models):
    with pytest.raises(InputError, match="confidence only"):
        built(
            {"y": [0, 1], "m": [0, 1], "k": [1, 1], "sure": [0.6, 0.7]},
            task,
            models,
            confidence="sure",
        )


def test_a_confidence_leaves_other_models_alone():
    data = built(
        {"y": [0, 1], "m": [0, 1], "p": [0.3, 0.4], "sure": [0.6, 0.7]},
        "binary",
        scored("p") + predicted("m"),
        confidence="sure",
    )
    assert [model.score for model in data.roles.models] == ["p", "sure"]
