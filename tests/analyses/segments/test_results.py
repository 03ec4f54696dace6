import pytest
from panel_support import binary, loans
from sklearn import metrics as sk

from modelacc_gui.analyses.segments.results import segments_json
from modelacc_gui.review.questions.asking import Asker


def test_segments_are_listed_largest_first_with_their_cells():
    found = segments_json(Asker(), binary(segment_by="region"))["segments"]
    south = loans().filter(region="south")
    assert [each["where"]["region"] for each in found] == ["south", "north", "east"]
    assert [found[0]["models"][1][key] for key in ("tn", "fp", "fn", "tp")] == sk.confusion_matrix(
        south["y"], south["good"] >= 0.5
    ).ravel().tolist()


@pytest.mark.parametrize("column", [None, "gone"])
def test_without_a_column_there_are_none(column):
    assert segments_json(Asker(), binary(segment_by=column)) == {"segments": []}
