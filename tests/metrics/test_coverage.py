"""Seeded simulations: intervals cover the truth, and tests hold their level."""

import numpy as np
from pytest import approx
from scipy import stats
from sklearn import metrics as sk

from modelacc_gui.metrics.binary.confusion import Confusion, rates
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.compare import friedman, paired
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.estimate import gap_between, percentile_interval
from modelacc_gui.metrics.uncertainty.proportion import Proportion


def covers(interval, value):
    return interval[0] <= value <= interval[1]


def equal_models(random, size=300):
    truth, shared = random.random(size) < 0.3, random.normal(size=size)
    return truth, [truth + 0.6 * shared + 0.8 * random.normal(size=size) for _ in "ab"]


def test_closed_forms_cover_and_hold_their_level():
    random, outcomes = np.random.default_rng(0), []
    for _ in range(1500):
        truth, scores = equal_models(random)
        a, b = rankings = [rank_scores(truth, each) for each in scores]
        places = [
            r.placements()[r.cells_of(truth, s)] for r, s in zip(rankings, scores, strict=True)
        ]
        right_a, right_b = ((each >= 0.5) == truth for each in scores)
        outcomes.append(
            (
                covers(a.roc_auc_with_delong().interval, stats.norm.cdf(0.5**0.5)),
                covers(
                    b.confusion_at(0.5).scores(Sample(300))["recall"].interval, stats.norm.cdf(0.5)
                ),
                paired.delong(truth, places[1] - places[0], Sample(300)).p.value >= 0.05,
                paired.mcnemar((right_b & ~right_a).sum(), (right_a & ~right_b).sum()) >= 0.05,
            )
        )
    *approximate, exact = np.mean(outcomes, axis=0)
    assert approximate == approx([0.95] * 3, abs=0.015)
    assert 0.95 <= exact < 0.98  # An exact test on counts errs on the safe side.


def test_the_paired_bootstrap_covers_a_true_difference_of_zero():
    random, outcomes = np.random.default_rng(1), []
    for seed in range(150):
        truth, scores = equal_models(random)
        rankings = [rank_scores(truth, each) for each in scores]
        scorers = [
            bootstrap.ranking_scorer(r, r.cells_of(truth, s))
            for r, s in zip(rankings, scores, strict=True)
        ]
        a, b = bootstrap.bootstrap(scorers, Sample(len(truth)), 200, seed)
        outcomes.append(
            covers(percentile_interval(b["average_precision"] - a["average_precision"]), 0)
        )
    assert np.mean(outcomes) == approx(0.95, abs=0.045)


def test_intervals_of_f1_and_of_a_gap_cover():
    random, truth, outcomes = np.random.default_rng(2), Confusion(0.7, 0.1, 0.05, 0.15), []
    for seed in range(800):
        draws = rates(
            bootstrap.resample_totals(random.multinomial(400, truth.cells) * 1.0, 400, seed), 1
        )
        part, rest = (
            Proportion.of(random.binomial(n, p), n, Sample(n)).estimate()
            for n, p in ((40, 0.6), (400, 0.8))
        )
        f1 = percentile_interval(draws["f1"])
        outcomes.append(
            (
                covers(f1, truth.scores(Sample(300))["f1"].value),
                covers(gap_between(part, rest).interval, -0.2),
            )
        )
    assert np.mean(outcomes, axis=0) == approx(0.95, abs=0.02)


def test_fold_and_dataset_tests_hold_their_level():
    random = np.random.default_rng(3)
    # Folds correlate by the test share, which is the correction's own model.
    gaps = np.sqrt(0.1) * random.normal(size=(1500, 1)) + np.sqrt(0.9) * random.normal(
        size=(1500, 10)
    )
    assert np.mean([paired.corrected_t_test(g, 0.1).p.value < 0.05 for g in gaps]) == approx(
        0.05, abs=0.02
    )
    found = [friedman.rank_models(random.random((15, 4)), True) for _ in range(300)]
    assert np.mean([each.friedman["p"].value < 0.05 for each in found]) < 0.08
    assert np.mean([min(duel.holm_p for duel in each.duels) < 0.05 for each in found]) < 0.08


def test_a_round_scores_its_resample_as_scikit_learn_would():
    random = np.random.default_rng(4)
    truth, scores = random.random(40_000) < 0.2, random.random(40_000).round(3)
    ranking = rank_scores(truth, scores)
    scorer = bootstrap.combine(
        [
            bootstrap.ranking_scorer(ranking, ranking.cells_of(truth, scores)),
            bootstrap.probability_scorer(truth, scores),
        ]
    )
    draws = bootstrap.bootstrap([scorer], Sample(len(truth)), 3, 0)[0]
    oracles = {
        "roc_auc": sk.roc_auc_score,
        "average_precision": sk.average_precision_score,
        "brier": sk.brier_score_loss,
    }
    for number, drawn in enumerate(bootstrap.resample(Sample(len(truth)), 3, 0)):
        assert drawn.sum() == len(truth)
        for key, oracle in oracles.items():
            assert draws[key][number] == approx(oracle(truth, scores, sample_weight=drawn))


def test_counts_are_resampled_as_their_expanded_rows():
    counts = np.array([3.0, 1, 2])
    grouped, expanded = (
        next(bootstrap.resample(Sample(3, counts=counts), 1, 5)),
        next(bootstrap.resample(Sample(6), 1, 5)),
    )
    assert grouped.tolist() == np.add.reduceat(expanded, [0, 3, 4]).tolist()
