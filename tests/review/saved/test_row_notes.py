import pytest
from reviews import reviewing

from modelacc_gui.records import replace
from modelacc_gui.review.saved.row_identity import Place
from modelacc_gui.review.saved.row_notes import (
    checked_labels,
    disputed_labels,
    note_on,
    placed,
    with_checked_label,
)
from modelacc_gui.review.state.records import RowNote

REVIEW = reviewing()


def noting(*notes):
    return replace(REVIEW, row_notes=notes)


def test_a_note_knows_its_rows_id():
    assert note_on(REVIEW.data, 2, "odd").id == "k9"


def test_a_check_replaces_the_rows_earlier_checks_alone():
    review = noting(
        RowNote(1, "", label="0"),
        RowNote(1, "why", label="1"),
        RowNote(2, "", label="1"),
        RowNote(1, "plain"),
    )
    notes = with_checked_label(review, 1, "1").row_notes
    assert [(note.row, note.note, note.label) for note in notes] == [
        (2, "", "1"),
        (1, "plain", None),
        (1, "why", None),
        (1, "", "1"),
    ]


def test_a_check_can_be_taken_away():
    assert with_checked_label(noting(RowNote(1, "", label="0")), 1, None).row_notes == ()


@pytest.mark.parametrize(
    "note",
    [
        RowNote(None, "", label="1"),
        RowNote(2, "plain"),
        RowNote(2, "", label="x"),
        RowNote(2, "", label="1", is_outdated=True),
    ],
)
def test_only_a_live_check_of_a_class_counts(note):
    assert checked_labels(noting(note, RowNote(0, "", label="0"))) == {0: "0"}


def test_checks_that_agree_count_once():
    review = noting(RowNote(7, "a", label="1"), RowNote(7, "b", label="1"))
    assert (checked_labels(review), disputed_labels(review)) == ({7: "1"}, [])


def test_checks_that_contradict_each_other_are_named_instead_of_counted():
    review = noting(RowNote(7, "", label="1"), RowNote(7, "", label="0"))
    assert checked_labels(review) == {}
    assert disputed_labels(review)[0].startswith("Row 8 was checked both as '1' and '0'.")


@pytest.mark.parametrize(
    ("label", "place", "is_outdated"),
    [
        ("b", Place(4), False),
        ("b", Place(4, "mended", new_truth="B"), False),
        ("b", Place(4, "a third class", new_truth="c"), True),
        ("b", Place(4, "other scores", is_same_case=False), True),
        (None, Place(4, "other scores", is_same_case=False), False),
    ],
)
def test_a_check_holds_only_for_the_outcome_that_was_checked(label, place, is_outdated):
    note = RowNote(0, "", id="k", label=label)
    (moved,) = placed([note], {note.anchor: place})
    assert (moved.row, moved.change, moved.is_outdated) == (4, place.change, is_outdated)


def test_a_note_that_was_not_looked_for_stays():
    note = RowNote(3, "", id="k")
    assert placed([note], {}) == (note,)


def test_equal_notes_have_one_anchor():
    data = reviewing().data
    assert note_on(data, 2, "odd").anchor == note_on(data, 2, "checked").anchor
