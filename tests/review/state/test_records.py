import math

import pytest

from modelacc_gui.review.state.records import RowNote, ThresholdChoice


@pytest.mark.parametrize(
    ("threshold", "saved"), [(math.inf, "inf"), (-math.inf, "-inf"), (0.25, 0.25)]
)
def test_any_threshold_can_be_written_as_json(threshold, saved):
    assert ThresholdChoice.at("m", "1", threshold, "youden") == ThresholdChoice(
        "m", "1", saved, "youden", False
    )


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({}, "odd"),
        ({"label": "a"}, "Checked: it is 'a'. odd"),
        (
            {"label": "a", "is_outdated": True},
            "Checked as 'a' on earlier data, so that does not count. odd",
        ),
        ({"change": "y differs"}, "odd (The row has changed: y differs.)"),
    ],
)
def test_a_note_says_what_is_known_of_its_row(fields, text):
    assert RowNote(1, "odd", **fields).text == text
