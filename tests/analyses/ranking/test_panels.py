import numpy as np
import pytest
from findings import shown
from pytest import approx
from reviews import reviewing

from modelacc_gui.analyses.ranking.panels import DEPTH, NDCG_BY_DEPTH
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.settings import RankingSettings

LISTS = {
    "query_id": list("xxxxyyyy"),
    "doc_id": list("abcdabcd"),
    "region": ["north"] * 4 + ["south"] * 4,
    "relevance": [1, 0, 1, 0, 0, 1, 0, 0],
    "score": [0.9, 0.8, 0.7, 0.6] * 2,
}


def plot_of(analysis, k=2, **options):
    [plot] = shown(analysis, LISTS, at=[str(k)], **options).plots
    return plot


def long_lists(length):
    relevance = np.arange(length) % 7 == 0
    return {"query_id": "x", "relevance": relevance, "score": np.linspace(1, 0, length)}


def test_the_curve_has_a_point_for_each_depth():
    [line] = plot_of(DEPTH).marks
    assert list(line.x) == approx([1 / 4, 3 / 4, 1, 1])
    assert list(line.y) == approx([1 / 2, 1 / 2, 1 / 2, 3 / 8])


def test_the_curve_is_of_the_queries_in_view():
    [line] = plot_of(DEPTH, where="region=south").marks
    assert list(line.y) == approx([0, 1 / 2, 1 / 3, 1 / 4])


def test_the_dot_stands_at_k():
    [dot] = plot_of(DEPTH, k=4).live
    assert (*dot.x, *dot.y) == approx((1, 3 / 8))


def test_the_axis_of_precision_fits_the_curve():
    axis = plot_of(DEPTH).y
    assert (axis.low, axis.high) == approx((0, 0.55))


def test_the_pointer_reads_and_sets_the_nearest_depth():
    plot = plot_of(DEPTH)
    assert plot.readout(0.7, 0.45) == "Top 2: precision 0.500, recall 0.750"
    assert plot.on_click(0.95, 0.3) == RankingSettings.depth.to(4)


def test_ndcg_is_drawn_by_depth():
    second = 1 / np.log2(3)
    [line] = plot_of(NDCG_BY_DEPTH).marks
    assert list(line.y[:2]) == approx([1 / 2, (1 / (1 + second) + second) / 2])


@pytest.mark.parametrize(("x", "k"), [(-3, 1), (2.4, 2), (2.6, 3), (40, 4)])
def test_a_drag_along_the_depths_stays_within_the_lists(x, k):
    assert plot_of(NDCG_BY_DEPTH).on_drag(x, 0) == RankingSettings.depth.to(k)


@pytest.mark.parametrize(("length", "k", "end"), [(30, 10, 30), (400, 10, 100), (400, 250, 250)])
def test_the_slider_ends_at_the_longest_list_or_a_hundred_unless_k_is_deeper(length, k, end):
    review = reviewing(long_lists(length), at=[str(k)])
    slider = DEPTH.controls(Asker(), review)[0]
    [line] = NDCG_BY_DEPTH.show(Asker(), review).plots[0].marks
    assert (slider.low, slider.high, line.x[-1]) == (1, end, end)


def test_only_scores_can_be_turned_round():
    ranks = {name: LISTS[name] for name in ("query_id", "doc_id", "relevance")}
    reviews = (reviewing(LISTS), reviewing(ranks | {"rank": [1, 2, 3, 4] * 2}))
    assert [len(DEPTH.controls(Asker(), review)) for review in reviews] == [3, 2]
