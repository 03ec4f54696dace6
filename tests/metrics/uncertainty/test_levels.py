"""Seeded simulations: intervals cover the truth, and tests hold their level."""

import numpy as np
from pytest import approx
from scipy import stats
from scored_rows import covers

from modelacc_gui.metrics.binary.confusion import rates
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.compare import friedman, paired
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.estimate import percentile_interval


def equal_models(random, size=300):
    truth, shared = random.random(size) < 0.3, random.normal(size=size)
    return truth, [truth + 0.6 * shared + 0.8 * random.normal(size=size) for _ in "ab"]


def test_closed_forms_hold_their_level():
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


def test_the_resampled_interval_of_f1_covers():
    random = np.random.default_rng(2)
    tables = random.multinomial(400, [0.7, 0.1, 0.05, 0.15], 800).astype(float)
    draws = [rates(bootstrap.resample_totals(t, 400, n), 1)["f1"] for n, t in enumerate(tables)]
    covered = [covers(percentile_interval(each), 2 / 3) for each in draws]
    assert np.mean(covered) == approx(0.95, abs=0.02)


def test_the_corrected_t_test_holds_its_level():
    random = np.random.default_rng(3)
    # Folds correlate by the test share, which is the correction's own model.
    shared = np.sqrt(0.1) * random.normal(size=(1500, 1))
    gaps = shared + np.sqrt(0.9) * random.normal(size=(1500, 10))
    rejected = [paired.corrected_t_test(each, 0.1).p.value < 0.05 for each in gaps]
    assert np.mean(rejected) == approx(0.05, abs=0.02)


def test_tests_across_datasets_hold_their_level():
    random = np.random.default_rng(3)
    found = [friedman.rank_models(random.random((15, 4)), True) for _ in range(200)]
    assert np.mean([each.friedman["p"].value < 0.05 for each in found]) < 0.08
    assert np.mean([min(duel.holm_p for duel in each.duels) < 0.05 for each in found]) < 0.08
