import pytest
from panel_support import binary, loans
from sklearn import metrics as sk

from modelacc_gui.analyses.segments.results import segments_json
from modelacc_gui.analyses.segments.topic import BREAKDOWNS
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


@pytest.mark.parametrize(
    ("settings", "usual"),
    [({}, []), ({"segment_by": "region"}, ["segments"]), ({"find_weak": True}, ["weak"])],
)
def test_a_chapter_is_usual_once_it_is_asked_for(settings, usual):
    assert [each.key for each in BREAKDOWNS.chapters(binary(**settings)) if each.is_usual] == usual


def test_the_workspace_waits_for_a_column():
    bare = binary(loans().select("y", "fair", "good"))
    assert (BREAKDOWNS.workspace(bare).is_ready, BREAKDOWNS.chapters(bare)) == (False, [])
    assert BREAKDOWNS.workspace(binary()).is_ready
