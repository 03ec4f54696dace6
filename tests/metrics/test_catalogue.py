import math

import numpy as np
import pytest
from pytest import approx

from modelacc_gui import InputError
from modelacc_gui.metrics.binary.confusion import AT_A_THRESHOLD
from modelacc_gui.metrics.catalogue import METRICS, metric_named, with_draws
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.multiclass.class_rates import MACRO, TOP_K_ACCURACY
from modelacc_gui.metrics.multilabel.label_sets import OF_LABEL_SETS
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate


def keys_with(wanted):
    return {metric.key for metric in (*METRICS, TOP_K_ACCURACY.at(2)) if wanted(metric)}


def test_no_key_is_listed_twice():
    assert len(set(keys_of(METRICS))) == len(METRICS)


def test_each_key_finds_its_metric():
    assert tuple(map(metric_named, keys_of(METRICS))) == METRICS


def test_a_key_with_a_parameter_is_resolved():
    assert metric_named("top_17_accuracy").label == "Top-17 accuracy"


@pytest.mark.parametrize(("key", "hint"), [("recal", " Did you mean 'recall'?"), ("zzz", "")])
def test_an_unknown_key_is_refused_with_the_nearest(key, hint):
    with pytest.raises(InputError) as refusal:
        metric_named(key)
    assert str(refusal.value) == f"There is no metric '{key}'.{hint}"


@pytest.mark.parametrize(
    ("span", "keys"),
    [
        ((0, 1), "precision recall accuracy roc_auc brier ece ks hamming_loss macro_f1"),
        ((-1, 1), "mcc kappa gini"),
        ((0, math.inf), "lr_positive lr_negative log_loss cost observed_expected mse rmse mae"),
        ((0, math.inf), "median_absolute_error wape mape"),
        ((-math.inf, 1), "r2"),
        ((-math.inf, math.inf), "mean_error calibration_slope calibration_intercept"),
    ],
)
def test_spans_are_the_values_that_the_metrics_can_take(span, keys):
    assert {metric_named(key).span for key in keys.split()} == {span}


def test_the_metrics_of_rankings_or_probabilities_need_scores():
    assert keys_with(lambda metric: metric.needs_scores) >= {
        *("roc_auc", "roc_auc_hand_till", "average_precision", "gini", "ks", "top_2_accuracy"),
        *("brier", "log_loss", "ece"),
        *("observed_expected", "calibration_slope", "calibration_intercept"),
    }


def test_the_metrics_of_a_table_need_no_scores():
    assert not any(metric.needs_scores for metric in (*AT_A_THRESHOLD, *MACRO, *OF_LABEL_SETS))


def test_names_of_people_keep_their_capital():
    expected = {"brier", "hamming_loss", "roc_auc_hand_till", "harrell_c", "uno_c"}
    assert keys_with(lambda m: m.is_eponym) == expected


def test_the_everyday_shares_are_percentages():
    expected = {"precision", "recall", "accuracy", "balanced_accuracy", "subset_accuracy", "wape"}
    at_k = {"precision_at_k", "recall_at_k", "hit_rate_at_k", "unjudged_at_k"}
    assert keys_with(lambda metric: metric.is_percent) == expected | at_k


def test_each_figure_gets_the_interval_of_its_own_draws():
    scores = {"mae": Estimate(20.0), "mse": Estimate(7.0)}
    found = with_draws(scores, {"mae": np.arange(41.0)}, Sample(9))
    assert [each.interval for each in found.values()] == [approx((1, 39)), None]
