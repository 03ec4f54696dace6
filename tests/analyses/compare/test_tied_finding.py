"""Models that cannot be told apart, and what would settle it."""

import math

import numpy as np
import pytest
from findings import drawn, found, shown, times
from pytest import approx
from reviews import reviewing
from scipy.special import expit, ndtr, ndtri

from modelacc_gui.analyses.compare.doubts import best_interval
from modelacc_gui.analyses.compare.panels import LEADERBOARD
from modelacc_gui.analyses.compare.results import compare_json
from modelacc_gui.analyses.compare.standings import deciding_standings
from modelacc_gui.metrics.compare.paired import allowing_for_the_pick
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.questions.asking import Asker


def rivals(random, rows, *gaps, shared=0.8):
    truth = drawn(random, np.full(rows, 0.4))
    common = shared**0.5 * random.normal(size=rows)
    noises = common + (1 - shared) ** 0.5 * random.normal(size=(len(gaps), rows))
    scores = [expit(gap * (truth - 0.5) + noise) for gap, noise in zip(gaps, noises, strict=True)]
    return {"y_true": truth, **{f"score_{n}": own for n, own in enumerate(scores)}}


def result(columns, **options):
    return compare_json(Asker(), reviewing(columns, **options))


def pair(columns, **options):
    return result(columns, **options)["comparisons"][0]


@pytest.mark.parametrize("metric", ["roc_auc", "brier"])
def test_the_lead_is_positive_whichever_way_the_metric_runs(metric):
    (finding,) = found("tied", rivals(np.random.default_rng(3), 300, 1.2, 1.2), metric=metric)
    assert finding.evidence.split(" is ")[1].startswith("0.0")


def test_a_clear_winner_is_no_tie():
    assert found("tied", rivals(np.random.default_rng(3), 300, 0.4, 2)) == []


def test_without_a_margin_nothing_is_equivalent():
    assert pair(rivals(np.random.default_rng(3), 300, 1.2, 1.2))["equivalent"] is None


@pytest.mark.parametrize(("slack", "is_same"), [(1.02, True), (0.98, False)])
def test_the_ninety_percent_interval_must_lie_within_the_margin(slack, is_same):
    columns = rivals(np.random.default_rng(3), 3000, 1.2, 1.2)
    gap = pair(columns)["differences"]["roc_auc"]
    reach = abs(gap["value"]) + (gap["interval"][1] - gap["value"]) * 1.645 / 1.96
    said = pair(columns, margin=slack * reach)
    assert said["equivalent"] is is_same
    assert said["verdict"].startswith("The two are the same on ROC AUC, to within") == is_same


def test_a_gap_of_the_margin_is_seldom_called_the_same():
    gaps = 2**0.5 * ndtri([0.8, 0.82])
    assert (
        times(lambda random: pair(rivals(random, 1500, *gaps), margin=0.02)["equivalent"], 30) <= 3
    )


@pytest.mark.parametrize(("rows", "is_same"), [(40, False), (400, True)])
def test_equal_answers_need_enough_rows_to_be_the_same(rows, is_same):
    truth = np.arange(rows) % 2
    said = np.where(np.arange(rows) % 5, truth, 1 - truth)
    columns = {"y_true": truth, "pred_a": said, "pred_b": said}
    assert pair(columns, margin=0.02)["equivalent"] is is_same


def test_the_rows_needed_follow_the_formula():
    said = pair(rivals(np.random.default_rng(3), 300, 1.2, 1.2))
    gap = said["differences"]["roc_auc"]
    error = (gap["interval"][1] - gap["value"]) / 1.96
    assert said["rows_needed"] == approx(300 * (2.8 * error / gap["value"]) ** 2, rel=0.02)
    assert "rows to show; these are 300." in said["verdict"]


def test_a_winner_needs_no_more_rows():
    assert pair(rivals(np.random.default_rng(3), 300, 0.4, 2))["rows_needed"] is None


def test_the_best_of_many_is_covered():
    def is_covered(random):
        review = reviewing(rivals(random, 200, *[1.2] * 8, shared=0.2))
        ask = Asker()
        low, high = best_interval(ask, review, deciding_standings(ask, review))
        return low <= ndtr(1.2 / 2**0.5) <= high

    assert times(is_covered, 15) >= 14


@pytest.mark.parametrize(("direction", "expected"), [(1, (0.4284, 0.6)), (-1, (0.45, 0.6432))])
def test_the_pick_widens_the_worse_side(direction, expected):
    figure = Estimate(0.5, (0.45, 0.6))
    assert allowing_for_the_pick(figure, 10, direction, math.inf, (0, 1)) == approx(expected, 1e-3)


def screening(misses, alarms):
    """60 cancers among 400. Each model errs on the first so many of a class."""
    place = np.arange(400)
    columns = {"y_true": np.where(place < 60, "cancer", "benign")}
    for name, missed, alarmed in zip(["pred_a", "pred_b"], misses, alarms, strict=True):
        columns[name] = np.where((place >= missed) & (place < 60 + alarmed), "cancer", "benign")
    return columns


@pytest.mark.parametrize(
    ("misses", "alarms", "answer"),
    [
        ((21, 6), (2, 70), "'pred_a' is better on accuracy, but it misses 21 cancer rows, where"),
        ((55, 0), (0, 20), "'pred_b' is better on accuracy, but 25.0% of its flags are false"),
        ((6, 6), (2, 70), "'pred_a' is clearly better on accuracy."),
        ((7, 6), (2, 70), "'pred_a' is clearly better on accuracy."),
    ],
)
def test_a_winner_is_named_with_its_price(misses, alarms, answer):
    assert pair(screening(misses, alarms), positive="cancer")["verdict"].startswith(answer)


def test_the_leaderboard_names_the_price_too():
    panel = shown(LEADERBOARD, screening((21, 6), (2, 70)), positive="cancer")
    assert panel.answer.endswith("it misses 21 cancer rows, where 'pred_b' misses 6.")
