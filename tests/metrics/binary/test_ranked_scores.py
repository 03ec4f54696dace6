import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from scored_rows import SCORES, TIED_ROWS, TRUTH, WEIGHTS, pairwise_wins, ranking_of, tied_columns
from sklearn import metrics as sk

from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.uncertainty.estimate import Z95, undefined

SMALL = ranking_of(positives=[0.4, 0.9, 0.4, 0.7], negatives=[0.8, 0.1, 0.4, 0.25, 0.25])


@given(TIED_ROWS, st.booleans())
def test_areas_agree_with_scikit_learn(rows, is_weighted):
    truth, scores, weights = tied_columns(rows)
    weights = weights if is_weighted else None
    ranking = rank_scores(truth, scores, weights)
    assert ranking.roc_auc().value == approx(sk.roc_auc_score(truth, scores, sample_weight=weights))
    expected = sk.average_precision_score(truth, scores, sample_weight=weights)
    assert ranking.average_precision().value == approx(expected)


def test_areas_of_many_tied_logits_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    truth = random.random(30_000) < 0.3
    logits = random.normal(truth - 0.5).round(1)  # With both 0.0 and -0.0.
    ranking = rank_scores(truth, logits)
    assert ranking.roc_auc().value == approx(sk.roc_auc_score(truth, logits))
    assert ranking.average_precision().value == approx(sk.average_precision_score(truth, logits))


def test_infinite_scores_rank():
    ranking = rank_scores(np.array([True, False, True, False]), np.array([np.inf, 1, 2, -np.inf]))
    assert ranking.roc_auc().value == 1
    assert ranking.confusion_at(np.inf) == Confusion(tn=2, fp=0, fn=1, tp=1)


@given(TIED_ROWS)
def test_delong_with_counts_is_the_pairwise_definition_on_expanded_rows(rows):
    truth, scores, counts = tied_columns(rows)
    high, low = (np.repeat(scores[side], counts[side].astype(int)) for side in (truth, ~truth))
    assume(min(len(high), len(low)) > 1)
    wins = (high[:, None] > low) + (high[:, None] == low) / 2
    half = Z95 * np.sqrt(wins.mean(1).var(ddof=1) / len(high) + wins.mean(0).var(ddof=1) / len(low))
    interval = rank_scores(truth, scores, counts).roc_auc_with_delong().interval
    assert (
        interval is None
        if half < 1e-12
        else interval == approx(np.clip(wins.mean() + np.array([-half, half]), 0, 1))
    )


@pytest.mark.parametrize(
    ("positives", "negatives"), [([3, 9, 8], [1, 2, 4]), ([1, 2, 4], [3, 9, 8]), ([2, 4], [1, 3])]
)
def test_delongs_interval_stays_within_zero_to_one(positives, negatives):
    low, high = ranking_of(positives, negatives).roc_auc_with_delong().interval
    assert 0 <= low < high <= 1


@pytest.mark.parametrize(
    ("positives", "negatives"), [([3], [1, 2, 4]), ([7, 8], [1, 2]), ([1], [])]
)
def test_delong_gives_no_interval_without_a_variance(positives, negatives):
    assert ranking_of(positives, negatives).roc_auc_with_delong().interval is None


@pytest.mark.parametrize(
    ("sides", "lack"), [(([], [1, 2]), "positive"), (([1, 2], []), "negative")]
)
def test_one_class_has_no_auc(sides, lack):
    assert ranking_of(*sides).roc_auc() == undefined(f"no row is truly {lack}")


def test_average_precision_needs_only_positives():
    found = [ranking_of(*sides).average_precision().value for sides in (([], [1]), ([1], []))]
    assert found == [None, 1]


def test_steps_are_the_distinct_scores_of_positives():
    found = np.array([SMALL.steps, SMALL.tp, SMALL.fp, SMALL.fp_above])
    assert found.tolist() == [[0.9, 0.7, 0.4], [1, 2, 4], [0, 1, 2], [0, 1, 1]]


def test_a_row_without_weight_is_not_among_the_scores():
    ranking = rank_scores(
        np.array([True, False, True, False]), np.array([9.0, -4, 3, 2]), np.array([0, 0, 0.5, 0.2])
    )
    assert (ranking.lowest, ranking.highest) == (2, 3)


def test_a_score_at_the_threshold_is_flagged():
    assert SMALL.confusion_at(0.4) == Confusion(tn=3, fp=2, fn=0, tp=4)


def test_a_score_at_the_threshold_is_not_above_it():
    assert SMALL.positives.above(0.4) == 2


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(0, 1, True), (0.2, 0.4, True), (-0.01, 1, False), (0, 1.01, False)],
)
def test_probabilities_lie_from_zero_to_one(low, high, expected):
    assert ranking_of([high], [low]).is_probability == expected


@pytest.mark.parametrize(
    ("start", "steps", "end"),
    [
        *((0.4, 1, 0.7), (0.4, 2, 0.8), (0.5, 1, 0.7), (0.4, 9, 0.9), (0, 1, 0.1), (0.5, 0, 0.5)),
        *((0.4, -1, 0.25), (0.9, -2, 0.7), (0.5, -1, 0.4), (0.4, -9, 0.1), (2, -1, 0.9)),
    ],
)
def test_the_walk_goes_through_the_observed_scores(start, steps, end):
    assert SMALL.next_score(start, steps) == end


@pytest.mark.parametrize(("value", "snapped"), [(0.4, 0.4), (0.41, 0.7), (-3, 0.1), (5, 0.9)])
def test_a_threshold_snaps_up_to_a_score(value, snapped):
    assert SMALL.snap(value) == snapped


def test_a_rows_placement_is_its_share_of_right_pairs():
    ranking = rank_scores(TRUTH, SCORES)
    found = ranking.placements()[ranking.cells_of(TRUTH, SCORES)]
    wins = pairwise_wins(TRUTH, SCORES)
    assert [*found[TRUTH], *found[~TRUTH]] == approx([*wins.mean(axis=1), *wins.mean(axis=0)])


def test_delongs_variance_is_the_same_when_summed_in_pieces(monkeypatch):
    ranking = rank_scores(TRUTH, SCORES, WEIGHTS)
    whole = ranking.delong_variance(0.7)
    monkeypatch.setattr("modelacc_gui.metrics.arrays._CHUNK", 2)
    assert ranking.delong_variance(0.7) == approx(whole, rel=1e-12)


def test_rows_placed_in_pieces_get_the_same_cells(monkeypatch):
    ranking = rank_scores(TRUTH, SCORES)
    whole = ranking.cells_of(TRUTH, SCORES)
    monkeypatch.setattr("modelacc_gui.metrics.binary.ranked_scores._PLACED_AT_ONCE", 9)
    assert ranking.cells_of(TRUTH, SCORES).tolist() == whole.tolist()
