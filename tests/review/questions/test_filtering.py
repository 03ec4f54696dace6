import pytest
from reviews import CASES, reviewing

from modelacc_gui import InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import describe, restricted, value_text
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Scope

MARCH_FIRST = 20148
COLUMNS = CASES | {
    "amount": [40.0, 5.5, 12.0, None, 3.0, 22.34, 7.0, 61.0],
    "day": [f"2025-03-0{day}" for day in (5, 1, 3, 2, 8, 4, 7, 6)],
    "split": ["test", "train", "test", "test", "train", "train", "test", "train"],
}
DATA = reviewing(COLUMNS).data


def kept(*filters, parts=()):
    return restricted(Asker(), Scope(DATA, filters, parts)).table_rows.tolist()


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        (Condition("region", ("north", "east")), [1, 4, 6]),
        (Condition("Region ", ("south",), negated=True), [1, 3, 4, 6]),
        (Condition("region", ("",)), [3]),
        (Condition("amount", low=12), [0, 2, 5, 7]),
        (Condition("amount", low=12, without_low=True), [0, 5, 7]),
        (Condition("amount", high=12), [1, 4, 6]),
        (Condition("amount", high=12, with_high=True), [1, 2, 4, 6]),
        (Condition("amount", low=7, high=40, negated=True), [0, 1, 3, 4, 7]),
        (Condition("amount", negated=True), [3]),
        (Condition("day", low=MARCH_FIRST + 1, high=MARCH_FIRST + 3, is_date=True), [2, 3]),
    ],
)
def test_a_condition_keeps_its_rows(condition, rows):
    assert kept(condition) == rows


def test_every_condition_must_hold_within_the_parts():
    assert kept(Condition("region", ("south",)), Condition("amount", low=20), parts=("train",)) == [
        5,
        7,
    ]


def test_the_whole_is_the_data_itself():
    assert restricted(Asker(), Scope(DATA)) is DATA


@pytest.mark.parametrize(
    ("parts", "among"), [((), "No row has"), (("test",), "No row of 'test' has")]
)
def test_a_filter_that_keeps_nothing_is_named(parts, among):
    with pytest.raises(InputError, match=f"{among} region = west"):
        kept(Condition("region", ("west",)), parts=parts)


def test_a_part_without_weight_is_named():
    review = reviewing(COLUMNS | {"w": [0, 1, 0, 0, 2, 1, 0, 1]}, weight="w")
    with pytest.raises(InputError, match=r"No row of 'test' has .* weight"):
        restricted(Asker(), review.scope)


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"values": ("a", "")}, "a, (empty)"),
        ({"values": tuple("abcde")}, "a, b, c, d, e"),
        ({"values": tuple("abcdef")}, "a, b, c, d, e…"),
        ({"values": tuple("abc"), "negated": True}, "not a, b, c"),
        ({"values": tuple("abcd"), "negated": True}, "(other)"),
        ({}, "(not empty)"),
        ({"negated": True}, "(empty)"),
        ({"low": 2}, "≥ 2"),
        ({"low": 0, "without_low": True}, "> 0"),
        ({"high": 2.5}, "< 2.5"),
        ({"low": 1, "high": 3, "with_high": True}, "1 to ≤ 3"),
        ({"low": 3, "high": 3, "negated": True}, "not = 3"),
        ({"high": MARCH_FIRST, "is_date": True}, "< 2025-03-01"),
    ],
)
def test_a_condition_is_put_in_words(fields, text):
    assert value_text(Condition("x", **fields)) == text


def test_conditions_are_joined_with_their_columns():
    conditions = (
        Condition("a", ("x",)),
        Condition("b", low=1),
        Condition("c", low=1, negated=True),
    )
    assert describe(conditions) == "a = x and b ≥ 1 and c = not ≥ 1"
