import polars as pl
import pytest
from panel_support import (
    binary,
    chapters_of,
    holding,
    labels_alone,
    loans,
    multiclass,
    pages_of,
    regression,
)
from table_support import built, predicted

from modelacc_gui.analyses.calibration.topic import ABSTAINING, CALIBRATION
from modelacc_gui.analyses.confidence.panels import ABSTAIN, ANSWERED


@pytest.mark.parametrize("make", [labels_alone, regression])
def test_calibration_needs_scores_of_classes(make):
    assert CALIBRATION.workspaces(make()) == []
    assert CALIBRATION.chapters(make()) == []


def with_confidence():
    frame = loans().with_columns(says=(pl.col("fair") > 0.5).cast(int))
    return holding(built(frame, "binary", predicted("says"), confidence="good"))


@pytest.mark.parametrize(
    ("make", "can"),
    [
        (binary, False),
        (multiclass, True),
        (with_confidence, True),
        (lambda: binary(abstain_below=0.7), True),
    ],
)
def test_two_classes_abstain_only_where_confidence_is_spoken_of(make, can):
    assert pages_of(ABSTAINING, make()) == ({"abstain": (ABSTAIN, ANSWERED)} if can else {})
    assert ("abstain" in chapters_of(CALIBRATION, make())) == can


@pytest.mark.parametrize("below", [None, 0.6])
def test_abstaining_is_a_usual_chapter_once_it_is_set(below):
    found = [
        (each.key, each.is_usual, each.for_each_model, each.in_text)
        for each in CALIBRATION.chapters(multiclass(abstain_below=below))
    ]
    assert found == [
        ("calibration", True, True, False),
        ("brier", False, False, True),
        ("abstain", bool(below), True, True),
    ]
