"""Predictions as arrays, and what is kept when rows are taken."""

import numpy as np
import pytest
from table_support import built, predicted, same, scored

from modelacc_gui.data.tables.predictions import Outputs, holds_class
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.sample import Sample


def five_rows(**roles):
    columns = {
        "y": ["b", "a", None, "c", "a", "b"],
        "m": ["c", "a", "a", "b", None, "b"],
        "sure": [0.6, 0.9, 0.5, 0.7, 0.8, 0.4],
        "part": ["test", "train", "test", "test", "test", "train"],
        "n": [2, 3, 4, 5, 6, 7],
        "day": ["2025-01-13"] * 6,
    }
    return built(columns, "multiclass", predicted("m"), **roles)


def test_taken_rows_keep_everything_that_is_theirs():
    some = five_rows(confidence="sure", split="part", count="n").take(np.array([1, 2]))
    assert (some.codes.tolist(), some.labels_of("m").tolist()) == ([0, 2], [0, 1])
    assert some.model("m").confidence.tolist() == [0.9, 0.7]
    assert some.split.rows_of(["train"]).tolist() == [True, False]
    assert (some.sample.counts.tolist(), some.table_rows.tolist(), some.column("n").to_list()) == (
        [3, 5],
        [1, 3],
        [3, 5],
    )


def test_taken_outputs_keep_their_scores():
    column = np.array([0.1, 0.2, 0.3])
    some = Outputs(
        "m", values=column, class_scores=(None, column * 2), quantiles=((0.9, column * 3),)
    ).take(np.array([2, 0]))
    assert same(
        [some.values, some.class_scores[1], some.quantiles[0][1]],
        [[0.3, 0.1], [0.6, 0.2], [0.9, 0.3]],
    )
    assert some.class_scores[0] is None


@pytest.mark.parametrize(
    ("scores", "are"),
    [([0, 1], True), ([0.2, 0.7], True), ([-0.1, 0.5], False), ([0.5, 1.1], False)],
)
def test_probabilities_lie_from_zero_to_one(scores, are):
    assert Outputs("m", class_scores=(np.array([0.5]), np.array(scores))).are_probabilities == are


def test_rows_are_found_in_the_table_past_those_left_out():
    data = five_rows()
    assert list(map(data.place_of, range(-1, 8))) == [None, 0, 1, None, 2, None, 3, None, None]
    assert list(map(data.table_row, range(4))) == [0, 1, 3, 5]
    assert data.take(np.array([0, 1])).place_of(5) is None


def test_with_none_left_out_a_row_is_its_own_place():
    data = built({"y": [1.0, 2], "m": [3.0, 4]}, "regression", predicted("m"))
    assert list(map(data.place_of, range(-1, 4))) == [None, 0, 1, None, None]


def test_rows_left_out_are_told_apart_by_what_they_lack():
    data = five_rows(ignored=("c",))
    assert [data.lacking(what).tolist() for what in ("truth", "output", "other")] == [[2], [4], [3]]
    assert (data.dropped, data.ignored_codes) == (3, (2,))


def test_a_date_still_describes_its_row():
    assert five_rows(time="day", count="n").features == ("sure", "part", "day")


def test_the_rest_has_a_name_only_if_it_is_one_class():
    two = built({"y": ["cat", "dog"], "m": [0.1, 0.2]}, "binary", scored("m"))
    assert [two.rest_of("cat"), two.rest_of("dog"), five_rows().rest_of("a")] == [
        "dog",
        "cat",
        "not a",
    ]


@pytest.mark.parametrize(
    ("label", "title"),
    [
        ("1", "y = 1"),
        ("yes", "y = yes"),
        ("3.5", "y = 3.5"),
        ("positive", "positive"),
        ("cat", "cat"),
    ],
)
def test_a_bare_class_is_named_with_its_column(label, title):
    assert five_rows().class_title(label) == title


def test_work_counts_each_models_answers():
    sets = {"y": ["a|b", "c", "a", "b", "c"], "m": ["a"] * 5, "k": ["b"] * 5}
    assert built(sets, "multilabel", predicted("m", "k"), delimiter="|").work == 5 * 3 * 2
    assert five_rows().work == 4


@pytest.mark.parametrize("labels", [[2, 1, 0], [[0, 0], [0, 1], [1, 0]]])
def test_a_class_is_found_among_codes_or_flags(labels):
    assert holds_class(np.array(labels), 1).tolist() == [False, True, False]


def test_rows_without_answers_have_no_truth():
    with pytest.raises(Unavailable):
        _ = five_rows().without_answers(Sample(2)).actual
