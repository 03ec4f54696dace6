"""The classes of a table, and each model's scores in their order."""

import pytest
from table_support import built, by_class, mentions, notes_of, predicted, same, scored

from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace


def listed(name="m"):
    return (ModelColumns(name, by_position=(name,)),)


def test_scores_follow_the_classes_whatever_their_columns_order():
    columns = {
        "y": ["dog", "eel", "cat"],
        "m_eel": [0.1, 0.2, 0.6],
        "m_cat": [0.2, 0.7, 0.1],
        "m_dog": [0.7, 0.1, 0.3],
    }
    data = built(columns, "multiclass", (by_class("m", ["eel", "cat", "dog"]),))
    assert (data.classes, data.codes.tolist(), data.labels_of("m").tolist()) == (
        ("cat", "dog", "eel"),
        [1, 2, 0],
        [1, 0, 2],
    )
    assert same(
        data.model("m").class_scores, [columns["m_cat"], columns["m_dog"], columns["m_eel"]]
    )
    assert (data.warnings, data.positive, data.model("m").scale) == ((), None, None)


def test_a_list_is_in_the_order_of_the_sorted_classes():
    data = built(
        {"y": ["dog", "eel", "cat"], "m": [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6], [0.2, 0.5, 0.3]]},
        "multiclass",
        listed(),
    )
    assert data.labels_of("m").tolist() == [0, 2, 1]
    assert mentions(notes_of(data), "order", "cat", "dog", "eel")


@pytest.mark.parametrize("truth", [[2, 0, 0], [2, 0, 1]])
def test_numbered_classes_are_their_places_in_the_list(truth):
    data = built({"y": truth, "m": [[0.7, 0.2, 0.1]] * 3}, "multiclass", listed())
    assert (data.classes, data.warnings) == (("0", "1", "2"), ())


@pytest.mark.parametrize(
    ("width", "cause"), [(1, "cannot rank 3"), (2, "has 2 scores"), (4, "has 4 scores")]
)
def test_a_list_of_another_length_is_refused(width, cause):
    with pytest.raises(InputError, match=cause):
        built({"y": list("abc"), "m": [[0.25] * width] * 3}, "multiclass", listed())


def test_a_list_of_one_is_a_binary_score():
    assert built({"y": [0, 1], "m": [[0.3], [0.8]]}, "binary", listed()).values_of(
        "m"
    ).tolist() == [0.3, 0.8]


@pytest.mark.parametrize(("name", "is_told"), [("m", True), ("logits", False)])
def test_lists_that_are_no_probabilities_are_logits(name, is_told):
    data = built({"y": [0, 1], name: [[2.0, -1.0], [0.5, 3.0]]}, "binary", listed(name))
    assert (data.model(name).scale, "softmax" in notes_of(data)) == ("logit", is_told)


@pytest.mark.parametrize(
    ("name", "first", "second", "scale"),
    [
        ("m", [0.3, 0.6], [0.7, 0.4], None),
        ("m", [0.3, 0.1], [0.2, 0.8], None),
        ("m", [30, 60], [70, 41], None),
        ("m", [30, 60], [70, 43], "margin"),
        ("m", [-1, 2], [3, 5], "margin"),
        ("logit", [-1, 2], [3, 5], "logit"),
    ],
)
def test_two_free_running_scores_count_against_each_other(name, first, second, scale):
    data = built(
        {"y": [0, 1], f"{name}_0": first, f"{name}_1": second}, "binary", (by_class(name, "01"),)
    )
    assert data.model(name).scale == scale


def test_a_class_with_no_column_is_never_predicted():
    data = built(
        {"y": list("abc"), "m_a": [1, 5, 2], "m_c": [3, 4, 9]}, "multiclass", (by_class("m", "ac"),)
    )
    assert (
        data.labels_of("m").tolist(),
        data.model("m").class_scores[1],
        data.model("m").scale,
    ) == ([2, 0, 2], None, None)
    assert "no score column for 'b'" in notes_of(data)


def test_a_models_own_labels_beat_its_scores():
    model = replace(by_class("m", "abc"), prediction="says")
    columns = {
        "y": list("abc"),
        "says": list("cca"),
        "m_a": [0.8] * 3,
        "m_b": [0.1] * 3,
        "m_c": [0.1] * 3,
    }
    assert built(columns, "multiclass", (model,)).labels_of("m").tolist() == [2, 2, 0]


def test_a_binary_model_with_scores_does_not_need_its_labels():
    model = ModelColumns("m", prediction="says", score="p")
    assert len(built({"y": [0, 1], "says": [None, 1], "p": [0.2, 0.7]}, "binary", (model,))) == 2


def test_a_binary_confidence_gives_the_other_class_the_rest():
    data = built(
        {"y": [0, 1, 1], "m": [1, 0, 1], "sure": [0.7168, 0.9, 0.6]},
        "binary",
        predicted("m"),
        confidence="sure",
    )
    assert [each.tolist() for each in data.model("m").class_scores] == [
        [0.2832, 0.9, 0.4],
        [0.7168, 0.1, 0.6],
    ]


@pytest.mark.parametrize("positive", ["a", "b", "c"])
def test_one_class_can_be_set_against_the_rest(positive):
    data = built(
        {"y": list("bcab"), "m": list("abcc")}, "binary", predicted("m"), positive=positive.upper()
    )
    assert (data.classes, data.positive) == ((f"not {positive}", positive), positive)
    assert data.codes.tolist() == [each == positive for each in "bcab"]
    assert data.labels_of("m").tolist() == [each == positive for each in "abcc"]
    assert notes_of(data).count(f"'{positive}'") == 1


def test_three_classes_are_no_binary_task_unasked():
    with pytest.raises(InputError, match="not 3"):
        built({"y": list("abc"), "m": [0.1] * 3}, "binary", scored("m"))


def test_many_classes_keep_a_positive_one_that_is_named():
    assert (
        built(
            {"y": list("abc"), "m": list("abc")}, "multiclass", predicted("m"), positive="c"
        ).positive
        == "c"
    )


@pytest.mark.parametrize("name", ["m", "logit"])
def test_one_class_score_alone_has_no_joint_scale(name):
    assert (
        built({"y": [0, 1], f"{name}_1": [-2.0, 3.0]}, "binary", (by_class(name, "1"),))
        .model(name)
        .scale
        is None
    )


@pytest.mark.parametrize(("name", "scale"), [("m", None), ("logit", "logit")])
def test_three_free_running_scores_are_logits_only_by_name(name, scale):
    columns = {
        "y": list("abc"),
        f"{name}_a": [-1, 5, 2],
        f"{name}_b": [3, 4, 9],
        f"{name}_c": [0, 7, 1],
    }
    assert built(columns, "multiclass", (by_class(name, "abc"),)).model(name).scale == scale


def test_a_class_that_only_has_a_score_is_still_a_class():
    columns = {"y": ["Cat", "dog"], "m_cat": [0.5, 0.1], "m_dog": [0.3, 0.2], "m_ant": [0.2, 0.7]}
    data = built(columns, "multiclass", (by_class("m", ["cat", "dog", "ant"]),))
    assert (data.classes, data.labels_of("m").tolist()) == (("Cat", "ant", "dog"), [0, 1])


def test_a_list_of_two_has_a_score_for_each_class():
    data = built({"y": ["no", "yes"], "m": [[0.8, 0.2], [0.3, 0.7]]}, "binary", listed())
    assert same(data.model("m").class_scores, [[0.8, 0.3], [0.2, 0.7]])
