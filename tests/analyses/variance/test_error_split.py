import pytest
from panel_support import repeated
from pytest import approx
from table_support import notes_of, same

from modelacc_gui.analyses.variance.error_split import error_split, point_table
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.analyses.variance.topic import VARIANCE
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review


def test_each_point_has_its_own_terms():
    table = point_table(Asker(), repeated({1: [(0.0, 4.0), (4.0, 6.0), (2.0, None)]}))
    assert same(
        table.read(["rounds", "mean prediction", "Variance"]).rows(), [(3, 2, 8 / 3), (2, 5, 1)]
    )


def test_a_tied_vote_is_told():
    review = repeated({1: [("a", "a"), ("b", "a")]}, "zero-one", ("a", "b"))
    assert "tied at 1 point" in notes_of(error_split(Asker(), review))
    assert "mean prediction" not in point_table(Asker(), review).columns


@pytest.mark.parametrize(("worse", "better"), [(8, 2), ("net", "tree")])
def test_the_json_names_the_best_level(worse, better):
    review = repeated({worse: [(5.0, 7.0)] * 2, better: [(1.0, 3.0), (3.0, 5.0), (2.0, 4.0)]})
    found = bias_variance_result(Asker(), review).as_json()
    best = next(each for each in found["results"] if each["complexity"] == better)
    assert found["best_complexity"] == better
    assert (best["rounds"], best["points"], best["variance"]) == (3, 2, approx(2 / 3))


@pytest.mark.parametrize("has_rounds", [True, False])
def test_the_workspace_waits_for_rounds(has_rounds):
    review = repeated({1: [(1.0, 2.0)] * 2}) if has_rounds else Review()
    workspace = VARIANCE.workspace(review)
    assert (workspace.is_ready, workspace.has_table, workspace.is_general) == (
        has_rounds,
        has_rounds,
        True,
    )
    assert bool(VARIANCE.chapters(review)) == has_rounds
