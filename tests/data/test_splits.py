import numpy as np
import pytest

from modelacc_gui.data.splits import Split, kind_of_flag, kind_of_value, kinds_of
from modelacc_gui.errors import InputError


def split_with(*values):
    return Split("part", np.arange(len(values)), values, kinds_of("part", values))


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("Training set", "train"),
        ("02_valid", "validation"),
        ("external test", "test"),
        ("OOT", "holdout"),
        ("contest", "other"),
    ],
)
def test_a_part_is_known_by_its_word(value, kind):
    assert kind_of_value(value) == kind


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        ("is_test", "test"),
        ("train", "train"),
        ("holdout", "holdout"),
        ("test", None),
        ("region", None),
    ],
)
def test_a_flag_names_its_part(column, kind):
    assert kind_of_flag(column) == kind


@pytest.mark.parametrize(
    ("column", "kinds"),
    [
        ("is_train", ("other", "test", "train")),
        ("is_test", ("other", "train", "test")),
        ("is_valid", ("other", "train", "validation")),
        ("oot", ("other", "train", "holdout")),
        ("part", ("other",) * 3),
    ],
)
def test_a_flags_no_is_the_other_side(column, kinds):
    assert kinds_of(column, ["", "0", "1"]) == kinds


@pytest.mark.parametrize(
    ("values", "judged", "tuned"),
    [
        ("oot test train val", "test", "val"),
        ("oot train val", "oot", "val"),
        ("x train val", "val", "val"),
        ("x train", "x", "x"),
        ("train", "train", "train"),
    ],
)
def test_the_test_rows_are_judged_or_else_the_next_best(values, judged, tuned):
    split = split_with(*values.split())
    assert (split.usually_judged, split.usually_tuned((judged,))) == ((judged,), (tuned,))


def test_parts_go_in_the_order_of_their_use():
    assert split_with("x", "oot", "test", "train", "val").in_order == (
        "train",
        "val",
        "test",
        "oot",
        "x",
    )


@pytest.mark.parametrize(
    ("asked", "found"), [("TRAIN", "train"), ("test", "test"), ("TEST", "Test")]
)
def test_a_part_is_found_whatever_its_case(asked, found):
    assert split_with("a", "Test", "test", "train", "z").find(asked) == found


def test_an_unknown_part_is_refused():
    with pytest.raises(InputError, match="no part 'dev'"):
        split_with("test").find("dev")


@pytest.mark.parametrize(
    ("values", "some", "title"),
    [
        (("a", "test"), ["a", "test"], "all"),
        (("test",), ["test"], "test"),
        (("", "oot", "test"), ["oot", ""], "oot and part = (empty)"),
    ],
)
def test_parts_are_titled_as_a_reader_would(values, some, title):
    assert split_with(*values).title(some) == title
