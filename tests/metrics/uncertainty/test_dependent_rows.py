"""Intervals where rows cluster, classes are rare, or a figure was picked."""

import math

import numpy as np
import pytest
from findings import FIRST_DAY, drawn, lasting, times
from pytest import approx
from reviews import reviewing
from scipy import stats
from scipy.special import expit, ndtr

from modelacc_gui.metrics.diagnosis.clustering import clustering, clusters_in_time
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.influence import influence_on_mean, standard_error_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.abstaining import abstention
from modelacc_gui.tasks.scoring import model_scores, rule_of


def figure(columns, metric, **options):
    ask = Asker()
    review = reviewing(columns, **options)
    return model_scores(ask, review, review.model)[metric]


def covers(estimate, truth):
    return estimate.interval[0] <= truth <= estimate.interval[1]


def test_the_error_of_uneven_groups_is_the_jackknifes():
    random = np.random.default_rng(3)
    groups = random.permutation(np.repeat(np.arange(4), [50, 30, 15, 5]))
    values = random.normal(size=100)
    sample = Sample(100, groups=groups)
    spread = standard_error_of(influence_on_mean(values, sample), sample)
    left_out = np.array([values[groups != n].mean() for n in range(4)])
    assert spread.error == approx(math.sqrt(0.75 * ((left_out - values.mean()) ** 2).sum()))
    assert spread.dof == approx(100**2 / (50**2 + 30**2 + 15**2 + 5**2) - 1)


def test_the_design_effect_of_copied_rows_is_their_number():
    values = np.repeat(np.random.default_rng(3).normal(size=50), 4)
    assert clustering(values, np.arange(200) // 4, Sample(200)).design_effect == approx(4)


def test_independent_rows_with_heavy_tails_seldom_cluster():
    def is_flagged(random):
        return clusters_in_time(random.lognormal(size=1000), np.arange(1000) // 5, Sample(1000))

    assert times(is_flagged, 100) <= 6


def panel(random, by_day, by_series, series=12, days=60):
    which, day = np.divmod(np.arange(series * days), days)
    errors = (
        by_day * lasting(random, days, 0.5)[day] + by_series * random.normal(size=series)[which]
    )
    actual = random.normal(100, 10, len(day))
    forecast = actual + errors + random.normal(size=len(day))
    return {
        "unique_id": [f"S{n}" for n in which],
        "ds": FIRST_DAY + day,
        "y": actual,
        "model": forecast,
    }


@pytest.mark.parametrize("shocks", [(1, 0), (0, 1), (1, 0.7)], ids=["days", "series", "both"])
def test_a_panels_mean_error_is_covered(shocks):
    assert times(lambda random: covers(figure(panel(random, *shocks), "mean_error"), 0), 25) >= 21


def daily(random, effect):
    day = np.repeat(np.arange(60), 20)
    truth = drawn(random, np.full(1200, 0.3))
    shocks = random.normal(0, effect, (60, 2))[day, truth]
    return {"date": FIRST_DAY + day, "y_true": truth, "score": expit(random.normal(truth + shocks))}


def test_the_auc_of_errors_that_cluster_by_day_is_covered():
    truth = ndtr(1 / math.sqrt(2 * 1.49))
    assert times(lambda random: covers(figure(daily(random, 0.7), "roc_auc"), truth), 25) >= 21


def test_dated_rows_that_are_independent_count_as_rows():
    assert reviewing(daily(np.random.default_rng(3), 0)).data.sample.groups is None


def test_one_series_of_a_panel_keeps_its_blocks_of_time():
    sample = reviewing(panel(np.random.default_rng(3), 1, 1)).data.sample
    assert sample.crossed is not None
    assert sample.take(np.arange(60)).units == 10


def test_ks_is_covered_with_few_positives():
    truth = np.repeat([1, 0], [40, 400])

    def is_covered(random):
        columns = {"y_true": truth, "score": expit(random.normal(0.5 * truth))}
        return covers(figure(columns, "ks"), 2 * ndtr(0.25) - 1)

    assert times(is_covered, 30) >= 27


def test_a_rare_class_that_is_all_right_still_widens_balanced_accuracy():
    truth = np.repeat(["cat", "dog", "owl"], [200, 100, 5])
    low, high = figure({"y_true": truth, "y_pred": truth}, "balanced_accuracy").interval
    gaps = [1.96**2 / (rows + 1.96**2) for rows in (200, 100, 5)]
    assert (low, high) == approx((1 - math.hypot(*gaps) / 3, 1), abs=1e-4)


def test_the_cheapest_cost_is_covered():
    def is_covered(random):
        truth = drawn(random, np.full(200, 0.1))
        columns = {"y_true": truth, "score": random.normal(1.5 * truth)}
        ask = Asker()
        review = reviewing(columns, goal="min-cost", cost_fn=20)
        cut = rule_of(ask, review, "score").threshold
        real = 200 * (0.1 * 20 * ndtr(cut - 1.5) + 0.9 * ndtr(-cut))
        return covers(model_scores(ask, review, "score")["cost"], real)

    assert times(is_covered, 40) >= 36


def test_an_assured_precision_holds_with_sampled_negatives():
    def holds(random):
        truth = np.repeat([1, 0], [500, 950])
        columns = {
            "y_true": truth,
            "score": random.normal(2.5 * truth),
            "sample_weight": 10.0 - 9 * truth,
        }
        cut = rule_of(
            Asker(), reviewing(columns, goal="precision>=0.7", assured=True), "score"
        ).threshold
        return 0.3 * 0.05 * ndtr(2.5 - cut) >= 0.7 * 0.95 * ndtr(-cut)

    assert times(holds, 40) >= 36


def answering(right):
    """The surest rows are right, and the 40 least sure are wrong."""
    truth = np.resize(["cat", "dog", "fox"], right + 40)
    said = np.where(np.arange(right + 40) < right, truth, np.roll(truth, 1))
    return {"y_true": truth, "y_pred": said, "confidence": np.linspace(0.99, 0.4, right + 40)}


def test_an_assured_accuracy_takes_as_many_mistakes_as_its_bound_allows():
    columns = answering(200)
    review = reviewing(columns, abstain_goal=0.95, assured=True)
    allowed = max(wrong for wrong in range(40) if stats.beta.ppf(0.05, 200, wrong + 1) >= 0.95)
    assert (
        abstention(Asker(), review, review.model).threshold == columns["confidence"][199 + allowed]
    )


def test_too_few_answers_assure_nothing():
    review = reviewing(answering(50), abstain_goal=0.95, assured=True)
    assert "at least 59" in abstention(Asker(), review, review.model).shortfall
