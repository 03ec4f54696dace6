"""One list of classes for the truth and for every model."""

import numpy as np
import polars as pl
import pytest
from table_support import built, by_class, scored

from modelacc_gui.data.labels import Labels, to_labels
from modelacc_gui.data.tables.classes import find_class, present, spelling_map, two_classes
from modelacc_gui.errors import InputError, as_cautions, causes


def mapped(counts, *said):
    class_of, notes = spelling_map(counts, {"m": to_labels(pl.Series(said))})
    return class_of, as_cautions(notes)


def test_only_labels_that_occur_are_counted():
    assert present(Labels(np.array([2, -1, 0, 2]), ("a", "b", "c"))) == {"a": 1, "c": 2}


@pytest.mark.parametrize(
    ("counts", "usual"),
    [
        ({"Cat": 1, "cat": 5, "dog": 2}, "cat"),
        ({"Cat": 5, "cat": 1, "dog": 2}, "Cat"),
        ({"cat": 1, "dog": 2}, "cat"),
    ],
)
def test_two_classes_take_their_commonest_spelling(counts, usual):
    class_of, notes = mapped(counts, "CAT", "dog")
    assert (class_of["CAT"], class_of["cat"]) == (usual, usual)
    assert "merged" in causes(notes)


@pytest.mark.parametrize("counts", [{"a": 1, "A": 2}, {"a": 1, "A": 2, "b": 1, "c": 1}])
def test_among_any_other_number_of_classes_case_matters(counts):
    class_of, notes = mapped(counts, "a")
    assert (class_of["a"], class_of["A"]) == ("a", "A")
    assert "kept apart" in causes(notes)


@pytest.mark.parametrize(("no", "has_remedy"), [("0", False), ("-1", True)])
def test_another_yes_or_no_stands_for_the_truths(no, has_remedy):
    class_of, (note,) = mapped({"yes": 1, "no": 3}, no, "1")
    assert (class_of[no], class_of["1"], bool(note.remedy)) == ("no", "yes", has_remedy)


@pytest.mark.parametrize(
    ("truths", "said"),
    [
        (["a", "b"], ["x", "y"]),
        (["yes", "no"], ["1", "true"]),
        (["yes", "b"], ["1", "0"]),
        (["yes", "no", "y"], ["1", "0"]),
        (["yes", "no"], ["1", "x"]),
    ],
)
def test_labels_that_are_all_strange_are_refused(truths, said):
    with pytest.raises(InputError, match="none of which"):
        mapped(dict.fromkeys(truths, 1), *said)


@pytest.mark.parametrize(("truths", "said"), [(["a", "b"], ["a", "x"]), (["a"], ["x"])])
def test_a_label_that_the_truth_lacks_is_told(truths, said):
    assert "'x', which the truth never" in causes(mapped(dict.fromkeys(truths, 1), *said)[1])


@pytest.mark.parametrize(
    ("label", "found"),
    [("DOG", "dog"), ("cat", "cat"), ("CAT", None), (" 1.0", "1"), ("eel", None)],
)
def test_a_class_is_found_unless_it_is_ambiguous(label, found):
    assert find_class(label, ["1", "Cat", "cat", "dog"]) == found


@pytest.mark.parametrize(
    ("only", "positive", "both"),
    [
        ("1", None, ("0", "1")),
        ("0", None, ("0", "1")),
        ("Yes", None, ("Yes", "no")),
        ("cat", None, ("cat", "not cat")),
        ("dog", "cat", ("cat", "dog")),
        ("cat", "CAT", ("cat", "not cat")),
    ],
)
def test_the_absent_class_is_given_a_name(only, positive, both):
    assert two_classes((only,), positive) == both


@pytest.mark.parametrize(
    ("truth", "score", "asked", "positive"),
    [
        ("no yes yes", "m", None, "yes"),
        ("no yes yes", "m", "NO", "no"),
        ("cat dog dog", "m", None, "cat"),
        ("cat cat dog", "m", None, "dog"),
        ("cat dog", "m", None, "dog"),
        ("cat dog dog", "prob_dog", None, "dog"),
        ("cat cat dog", "prob_cat", None, "cat"),
        ("cat dog dog", "dog", None, "dog"),
        ("a b b", "score_b", None, "a"),
        ("a b b", "prob_b", None, "b"),
        ("cat dog dog", "dog_weight", None, "cat"),
    ],
)
def test_the_positive_class_is_the_named_one_or_else_the_rarer(truth, score, asked, positive):
    columns = {"y": truth.split(), score: [0.5] * len(truth.split())}
    assert built(columns, "binary", scored(score), positive=asked).positive == positive


def test_a_lone_class_score_names_the_positive_class():
    assert (
        built({"y": list("abb"), "m_b": [0.5] * 3}, "binary", (by_class("m", "b"),)).positive == "b"
    )


def test_a_positive_class_that_is_not_there_is_refused():
    with pytest.raises(InputError, match="'owl' is not among"):
        built({"y": list("ab"), "m": [0.5] * 2}, "binary", scored("m"), positive="owl")
