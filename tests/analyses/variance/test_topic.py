from panel_support import chapters_of, repeated

from modelacc_gui.analyses.variance.topic import VARIANCE
from modelacc_gui.review.state.review import Review


def test_rounds_have_a_general_page_with_a_chapter():
    review = repeated({1: [(1.0, 2.0)] * 2})
    assert [page.is_general for page in VARIANCE.workspaces(review)] == [True]
    assert list(chapters_of(VARIANCE, review)) == ["variance"]


def test_without_rounds_there_is_neither():
    assert (VARIANCE.workspaces(Review()), VARIANCE.chapters(Review())) == ([], [])
