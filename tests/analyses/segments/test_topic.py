import pytest
from panel_support import binary, loans, pages_of

from modelacc_gui.analyses.segments.panels import SEGMENTS
from modelacc_gui.analyses.segments.topic import BREAKDOWNS
from modelacc_gui.analyses.segments.weak_panel import WEAK


@pytest.mark.parametrize(
    ("settings", "usual"),
    [({}, []), ({"segment_by": "region"}, ["segments"]), ({"find_weak": True}, ["weak"])],
)
def test_a_chapter_is_usual_once_it_is_asked_for(settings, usual):
    assert [each.key for each in BREAKDOWNS.chapters(binary(**settings)) if each.is_usual] == usual


def test_segments_need_a_column():
    bare = binary(loans().select("y", "fair", "good"))
    assert (BREAKDOWNS.workspaces(bare), BREAKDOWNS.chapters(bare)) == ([], [])
    assert pages_of(BREAKDOWNS, binary()) == {"segments": (SEGMENTS, WEAK)}
