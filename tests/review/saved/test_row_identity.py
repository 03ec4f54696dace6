import msgspec
import numpy as np
import polars as pl
import pytest
from reviews import CASES, reviewing

from modelacc_gui.review.saved.row_identity import (
    Place,
    digest_of,
    has_lasting_ids,
    places_of,
    plain_cell,
)
from modelacc_gui.review.saved.row_notes import note_on

WITH_IDS = pl.DataFrame(CASES)
PLAIN = WITH_IDS.drop("case_id")
ROW = 5


def data_of(frame, **roles):
    return reviewing(frame, **{"truth": "y_true", "group": "", **roles}).data


def found(before, after, row=ROW, **roles):
    note = note_on(data_of(before, **roles), row, "")
    return places_of([note], data_of(after, **roles))[note.anchor]


def edited(frame, name, value, row=ROW):
    return frame.with_columns(frame[name].clone().scatter(row, value))


@pytest.mark.parametrize(
    ("cell", "same"),
    [
        ("22.34", "22.34000000"),
        ("22,34", "2.234e1"),
        ("7", "7.0"),
        ("True", " TRUE"),
        (None, "NaN"),
        ("-.5", "-0.50"),
    ],
)
def test_two_ways_of_writing_a_value_are_one(cell, same):
    assert plain_cell(cell) == plain_cell(same)


def test_long_ids_that_differ_in_their_last_digit_stay_apart():
    assert plain_cell("12345678901234567891") != plain_cell("12345678901234567892")


def test_the_digest_is_that_of_the_saved_format():
    """The first eight letters of `printf 'south\\0002.5' | sha256sum`."""
    assert digest_of(["South", "2.50"]) == "b2f96627"


def test_a_note_holds_only_the_id_truth_and_outputs():
    note = note_on(data_of(WITH_IDS.with_columns(ssn=pl.lit("078-05-1120"))), ROW, "")
    assert note.cells == {"case_id": "k8", "y_true": "1", "score_a": "0.77", "score_b": "0.29"}
    assert b"078" not in msgspec.json.encode(note).replace(note.digest.encode(), b"")


@pytest.mark.parametrize(
    ("name", "ids", "lasting"),
    [
        ("id", list("hgfedcba"), True),
        ("id", [70, 12, 33, 41, 5, 68, 27, 94], True),
        ("id", [1, 9, 3, 2, 6, 4, 7, 5], True),
        ("id", [-1, 0, 3, 2, 6, 4, 7, 5], True),
        ("id", list(range(500, 508)), False),
        ("id", [3, 0, 7, 1, 6, 2, 5, 4], False),
        ("id", [3, 8, 7, 1, 6, 2, 5, 4], False),
        ("id", list("aabcdefg"), False),
        ("Unnamed: 0", [70, 12, 33, 41, 5, 68, 27, 94], False),
    ],
)
def test_ids_that_count_rows_do_not_last(name, ids, lasting):
    assert has_lasting_ids(data_of(PLAIN.with_columns(pl.Series(name, ids)), id=name)) == lasting


@pytest.mark.parametrize("frame", [WITH_IDS, PLAIN])
def test_a_row_is_found_in_another_order(frame):
    assert found(frame, frame.reverse()) == Place(2)


@pytest.mark.parametrize("frame", [WITH_IDS, PLAIN])
def test_a_row_that_is_gone_is_not_found(frame):
    assert found(frame, frame.head(ROW)).row is None


def test_a_twin_with_another_id_is_another_row():
    assert found(WITH_IDS, edited(WITH_IDS, "case_id", "k0")).row is None


@pytest.mark.parametrize("name", ["id", "unnamed 1"])
def test_a_shuffled_counter_is_not_followed(name):
    shuffled = PLAIN.with_columns(pl.Series(name, [3, 0, 7, 1, 6, 2, 5, 4]))
    assert found(shuffled, shuffled.with_columns(pl.int_range(8).alias(name)), id=name) == Place(
        ROW
    )


def test_a_frames_index_beside_real_ids_is_no_change():
    indexed = WITH_IDS.with_row_index("index")
    assert found(indexed, WITH_IDS.reverse().with_row_index("index"), id="case_id") == Place(2)


def test_numbers_that_are_written_differently_are_no_change():
    rewritten = PLAIN.with_columns(
        pl.Series(name, [f"{x:.8f}" for x in PLAIN[name]]) for name in ("amount", "score_a")
    )
    assert found(PLAIN, rewritten.reverse()) == Place(2)


def test_a_column_is_followed_through_case():
    assert found(PLAIN, PLAIN.rename({"region": "Region", "score_b": "Score_B"})) == Place(ROW)


@pytest.mark.parametrize("frame", [WITH_IDS, PLAIN])
def test_a_mended_truth_leaves_the_same_case(frame):
    place = found(frame, edited(frame, "y_true", 0))
    assert place == Place(ROW, "y_true was '1', and is now '0'", is_same_case=True, new_truth="0")


@pytest.mark.parametrize(
    ("name", "change"),
    [("score_a", "score_a was '0.77', and is now '0.5'"), ("amount", "other cells differ")],
)
def test_a_row_with_its_id_is_found_whatever_changed(name, change):
    assert found(WITH_IDS, edited(WITH_IDS, name, 0.5)) == Place(ROW, change, is_same_case=False)


def test_without_an_id_another_amount_is_another_row():
    assert found(PLAIN, edited(PLAIN, "amount", 0.5)).row is None


def test_two_equal_rows_are_not_told_apart():
    assert found(PLAIN, pl.concat([PLAIN, PLAIN[ROW]])).row is None


def test_a_repeating_id_tells_equal_rows_apart():
    frame = pl.DataFrame(
        {"id": list("aabb"), "y_true": [1, 0, 1, 0], "score": [0.5, 0.2, 0.5, 0.2]}
    )
    assert found(frame, frame.reverse(), row=2, id="id").row == 1


def test_one_score_alone_does_not_vouch_for_a_row_whose_truth_differs():
    frame = PLAIN.select("y_true", "score_a")
    assert found(frame, edited(frame, "y_true", 0)).row is None


def test_a_score_with_one_more_cell_does():
    frame = PLAIN.select("y_true", "score_a", "amount")
    assert found(frame, edited(frame, "y_true", 0)).row == ROW


def test_without_a_column_the_outputs_find_the_row_if_they_identify_rows():
    assert found(PLAIN, PLAIN.drop("region").reverse()) == Place(2)


def test_without_a_column_coarse_outputs_do_not():
    coarse = PLAIN.select(
        "region", "y_true", score=pl.Series([0.9, 0.1, 0.1, 0.9, 0.1, 0.7, 0.1, 0.1])
    )
    assert found(coarse, coarse.drop("region")).row is None


def test_the_digest_finds_a_row_among_thousands_with_its_labels():
    frame = pl.DataFrame(
        {
            "text": [f"w{n}" for n in range(2500)],
            "y_true": np.arange(2500) % 2,
            "y_pred": np.arange(2500) % 2,
        }
    )
    assert found(frame, frame.reverse(), row=7, id="", prediction="y_pred") == Place(2492)
