"""Several labels a row."""

import pytest
from table_support import built, by_class, notes_of, predicted, same, text_table

from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.errors import InputError


def sets(truth, says, **roles):
    return built(
        {"y": truth, "m": says}, "multilabel", predicted("m"), **{"delimiter": "|"} | roles
    )


def flags(a, b, models=None, ignored=(), **columns):
    scores = {"m_a": [0.1, 0.2, 0.3], "m_b": [0.9, 0.8, 0.7]} | columns
    return built(
        {"a": a, "b": b} | scores,
        "multilabel",
        models or (by_class("m", "ba"),),
        "b",
        label_truths=(("b", "b"), ("a", "a")),
        ignored=ignored,
    )


def test_sets_become_a_column_for_each_label():
    data = sets(["war|art", "", "law"], ["art", "law|war", None])
    assert (data.classes, data.warnings) == (("art", "law", "war"), ())
    assert data.actual.tolist() == [[1, 0, 1], [0, 0, 0], [0, 1, 0]]
    assert data.labels_of("m").tolist() == [[1, 0, 0], [0, 1, 1], [0, 0, 0]]


def test_among_lists_a_blank_is_missing():
    assert sets(["['a']", None, "[]", "['a', 'b']"], ["a"] * 4).actual.tolist() == [
        [1, 0],
        [0, 0],
        [1, 1],
    ]


def test_an_ignored_label_leaves_its_true_rows_out():
    data = sets(["a|b|c", "c", "a|c"], ["a", "c", "a"], ignored=("b",))
    assert (data.classes, data.table_rows.tolist()) == (("a", "c"), [1, 2])


def test_a_map_renames_only_predictions():
    data = sets(["a", "a|b"], ["a", "b"], label_map=(("a", "b"),))
    assert (data.actual.tolist(), data.labels_of("m").tolist()) == (
        [[1, 0], [1, 1]],
        [[0, 1], [0, 1]],
    )


@pytest.mark.parametrize(
    ("truth", "is_told"), [(["a", "b"], True), (["a|b", "b"], False), (["", "b"], False)]
)
def test_one_label_in_every_row_is_told(truth, is_told):
    assert ("exactly one" in notes_of(sets(truth, ["a", "b"]))) == is_told


def test_one_label_is_too_few():
    with pytest.raises(InputError, match="has 1"):
        sets(["a", ""], ["a", "a"])


def test_columns_of_flags_follow_the_labels_order():
    data = flags(["yes", "no", "yes"], [0, 0, 1])
    assert data.actual.tolist() == [[1, 0], [0, 0], [1, 1]]
    assert same(data.model("m").class_scores, [[0.1, 0.2, 0.3], [0.9, 0.8, 0.7]])


@pytest.mark.parametrize(
    ("b", "rows"), [([0, 1, 1], [0, 2]), ([-1, 1, 1], [0, 1, 2]), ([None, -1, 1], [1, 2])]
)
def test_minus_one_is_unknown_only_beside_zero(b, rows):
    assert flags([1, -1, 1], b).table_rows.tolist() == rows


@pytest.mark.parametrize("cells", [[0, 1, 1], ["no", "yes", "yes"]])
def test_predicted_flags_are_labels(cells):
    assert flags([1, 0, 1], [0, 0, 1], m_a=cells, m_b=[1, 0, 1]).labels_of("m").tolist() == [
        [0, 1],
        [1, 0],
        [1, 1],
    ]


@pytest.mark.parametrize("cells", [[0, 2, 1], [0, -1, 1], [0.0, 0.5, 1]])
def test_any_other_number_makes_them_scores(cells):
    assert flags([1, 0, 1], [0, 0, 1], m_a=cells, m_b=[1, 0, 1]).model("m").has_scores


@pytest.mark.parametrize(
    ("b", "models", "cause"),
    [
        ([0, 7, 1], None, "row 2: '7' is neither"),
        ([0, 0, 1], (by_class("m", "a"),), "no column for 'b'"),
        ([0, 0, 1], predicted("says"), "predicted 'z'"),
    ],
)
def test_what_fits_no_label_is_refused(b, models, cause):
    with pytest.raises(InputError, match=cause):
        flags([1, 0, 1], b, models, says=["a", "z", "b"])


def test_lists_of_flags_are_numbered_labels():
    data = built(
        {"y": ["[1, 0, 1]", "[0, 0, 1]"], "m": [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]]},
        "multilabel",
        (ModelColumns("m", by_position=("m",)),),
    )
    assert (data.classes, data.actual.tolist()) == (("0", "1", "2"), [[1, 0, 1], [0, 0, 1]])
    assert data.model("m").class_scores[2].tolist() == [0.3, 0.6]


@pytest.mark.parametrize(
    ("text", "rows"),
    [("y,m\na|b,a\n,\n,\nb,b\na,a|b\n", 5), ("y,m,x\na|b,a,1\n,,\nb,b,2\na,a|b,3\n", 3)],
)
def test_a_blank_line_is_a_row_only_among_nothing_but_sets(text, rows):
    data = built(text_table(text), "multilabel", predicted("m"), delimiter="|")
    assert (len(data), "2 blank lines" in notes_of(data)) == (rows, rows == 5)
