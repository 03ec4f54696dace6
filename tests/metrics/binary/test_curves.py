import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial import ConvexHull
from scored_rows import SCORES, TIED_ROWS, TRUTH, VALUES, WEIGHTS, ranking_of, tied_columns
from sklearn import metrics as sk

from modelacc_gui.metrics.binary.curves import (
    Curve,
    convex_hull,
    dominance,
    iso_f_beta,
    partial_auc,
    pr_curve,
    roc_curve,
)
from modelacc_gui.metrics.binary.ranked_scores import rank_scores

RANKING = rank_scores(TRUTH, SCORES, WEIGHTS)
DIAGONAL = Curve(np.array([0.0, 1]), np.array([0.0, 1]))


def curve(*points):
    return Curve(*np.array(points, float).T)


@pytest.mark.parametrize(
    ("side", "heights"), [("left", [0, 0.3, 0.4, 0.8, 0.9]), ("right", [0.2, 0.3, 0.7, 0.8, 1])]
)
def test_a_vertical_stretch_has_two_heights(side, heights):
    steps = curve((0, 0), (0, 0.2), (0.4, 0.4), (0.4, 0.7), (1, 0.9), (1, 1))
    assert steps.limit(np.array([0, 0.2, 0.4, 0.7, 1]), side) == approx(heights)


def test_the_roc_curve_by_hand():
    found = roc_curve(ranking_of([9, 4, 4], [7, 4, 1, 1]))
    assert (4 * found.x).tolist() == [0, 0, 0, 1, 2, 4]
    assert 3 * found.y == approx([0, 0, 1, 1, 3, 3])


def test_the_precision_recall_curve_by_hand():
    found = pr_curve(ranking_of([9, 4, 4], [7, 4, 1, 1]))
    assert 3 * found.x == approx([0, 1, 1, 3, 3])
    assert found.y == approx([1, 1, 3 / 5, 3 / 5, 3 / 7])


@pytest.mark.parametrize(
    ("trace", "oracle"), [(roc_curve, sk.roc_auc_score), (pr_curve, sk.average_precision_score)]
)
def test_the_area_under_a_curve_is_scikit_learns(trace, oracle):
    found = trace(RANKING)
    assert np.trapezoid(found.y, found.x) == approx(oracle(TRUTH, SCORES, sample_weight=WEIGHTS))


def test_f_beta_is_constant_along_its_curve():
    found = iso_f_beta(0.6, 3)
    assert 10 * found.y * found.x / (9 * found.y + found.x) == approx(0.6)


def test_the_curve_of_f_beta_runs_from_full_precision_to_full_recall():
    found = iso_f_beta(0.6, 3)
    assert (found.y[0], found.x[-1]) == approx((1, 1))


def test_a_partial_area_is_scikit_learns_before_rescaling():
    scaled = sk.roc_auc_score(TRUTH, SCORES, sample_weight=WEIGHTS, max_fpr=0.3)
    assert partial_auc(roc_curve(RANKING), 0, 0.3) == approx(0.045 + (2 * scaled - 1) * 0.255)


def test_a_partial_area_can_start_anywhere():
    assert partial_auc(DIAGONAL, 0.2, 0.6) == approx(0.16)


@given(TIED_ROWS, st.lists(st.integers(0, 12), min_size=40, max_size=40))
def test_dominance_agrees_with_a_fine_grid(rows, others):
    truth, scores, _ = tied_columns(rows)
    both = scores, np.array(others[: len(truth)], float)
    grid = (np.arange(20_000) + 0.5) / 20_000
    a, b = (np.interp(grid, *sk.roc_curve(truth, each)[:2]) for each in both)
    found = dominance(*(roc_curve(rank_scores(truth, each)) for each in both))
    for ranges, gap in ((found.a_leads, a - b), (found.b_leads, b - a)):
        assert sum(high - low for low, high in ranges) == approx((gap > 1e-9).mean(), abs=2e-3)


def test_leads_end_where_the_curves_cross():
    zigzag = curve((0, 0), (0.1, 0.3), (0.2, 0.4), (0.5, 0.4), (0.6, 0.5), (0.8, 1), (1, 1))
    found = dominance(zigzag, DIAGONAL)
    assert np.array(found.a_leads) == approx(np.array([[0, 0.4], [2 / 3, 1]]))
    assert np.array(found.b_leads) == approx(np.array([[0.4, 2 / 3]]))


@pytest.mark.parametrize(
    ("heights", "verdict"),
    [
        ((0.4, 0.8), "a"),
        ((0.2, 0.6), "b"),
        ((0.4, 0.6), "cross"),
        ((0.3 + 1e-14, 0.7 - 1e-14), "equal"),
    ],
)
def test_the_verdict_of_dominance(heights, verdict):
    bent = curve((0, 0), (0.3, heights[0]), (0.7, heights[1]), (1, 1))
    assert dominance(bent, DIAGONAL).verdict == verdict


@pytest.mark.parametrize("rival", [VALUES, SCORES + VALUES / 20, TRUTH + VALUES / 4])
def test_the_hull_has_the_area_of_scipys(rival):
    both = [roc_curve(rank_scores(TRUTH, each)) for each in (SCORES, rival)]
    points = np.vstack([[1, 0], *(np.column_stack([each.x, each.y]) for each in both)])
    hull = convex_hull(both)
    assert np.trapezoid(hull.y, hull.x) == approx(ConvexHull(points).volume)


def test_the_hull_starts_at_the_origin():
    hull = convex_hull([curve((0, 0), (0, 0.4), (0.5, 0.5), (0.5, 0.9), (1, 1))])
    assert (hull.x.tolist(), hull.y.tolist()) == ([0, 0, 0.5, 1], [0, 0.4, 0.9, 1])
