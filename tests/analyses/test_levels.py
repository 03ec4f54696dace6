"""Quick, seeded simulations of what intervals, tests, goals and findings promise."""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit
from scipy.stats import norm

from modelacc_gui import evaluate, evaluate_file

RUNS = 100
MOST_FAILURES = 11
"""At a true 5%, more than this in 100 runs has a chance of 0.4%."""


def failures(trial, runs=RUNS):
    return sum(not trial(np.random.default_rng(seed)) for seed in range(runs))


def covers(model, metric, truth):
    low, high = model["intervals"][metric]
    return low <= truth <= high


def grouped(random, groups=40, each=10):
    """The truth and most of the noise belong to the group."""
    group = np.repeat(np.arange(groups), each)
    truth = (np.arange(groups) % 2)[group]

    def score():
        return (
            truth
            + 0.9 * random.normal(size=groups)[group]
            + np.sqrt(0.19) * random.normal(size=len(group))
        )

    return group, truth, score


def test_auc_is_covered_with_a_dozen_positives():
    def trial(random):
        truth = np.arange(500) < 12
        model = evaluate(truth, 2.3 * truth + random.normal(size=500))["models"][0]
        return covers(model, "roc_auc", norm.cdf(2.3 / np.sqrt(2)))

    assert failures(trial) <= MOST_FAILURES


def test_a_calibrated_models_ece_interval_holds_zero():
    def trial(random):
        risk = random.random(400)
        return covers(
            evaluate(random.random(400) < risk, risk, bootstrap=100)["models"][0], "ece", 0
        )

    assert failures(trial, 40) <= 5


def test_grouped_rows_are_covered_and_equal_models_have_no_winner():
    results = []
    for seed in range(RUNS):
        group, truth, score = grouped(np.random.default_rng(seed))
        results.append(evaluate(truth, {"a": score(), "b": score()}, groups=group))
    true_auc = norm.cdf(1 / np.sqrt(2))
    assert sum(not covers(r["models"][0], "roc_auc", true_auc) for r in results) <= MOST_FAILURES
    assert sum(r["comparisons"][0]["winner"] is not None for r in results) <= MOST_FAILURES


def test_an_assured_recall_holds_on_new_rows(write):
    def trial(random):
        truth = np.arange(600) < 150
        frame = pl.DataFrame({"y_true": truth, "score": 2 * truth + random.normal(size=600)})
        result = evaluate_file(write(frame), goal="recall>=0.9", assured=True)
        return norm.sf(result["models"][0]["threshold"] - 2) >= 0.9

    assert failures(trial) <= MOST_FAILURES


def sound_model(random, task, size=1500):
    """Its features predict the truth, as real features do."""
    age = random.normal(size=size)
    region = random.integers(0, 4, size)
    signal = 1.2 * age + 0.4 * region + random.normal(size=size)
    columns = {"age": (50 + 10 * age).round(), "region": np.array(list("NESW"))[region]}
    if task == "regression":
        worth = 100 * np.exp(0.3 * signal)
        return columns | {
            "actual": worth * (1 + 0.1 * random.normal(size=size)),
            "predicted": worth,
        }
    risk = expit(signal - 2)
    return columns | {"y_true": (random.random(size) < risk).astype(int), "prob": risk}


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_at_most_one_sound_model_in_twenty_gets_a_problem(write, task):
    def trial(random):
        result = evaluate_file(write(pl.DataFrame(sound_model(random, task))), find_weak=True)
        return all(finding["severity"] != "problem" for finding in result["findings"])

    assert failures(trial, 60) <= 3


@pytest.mark.parametrize("fault", ["blind", "shifted"])
def test_a_region_where_the_scores_fail_is_a_problem(write, fault):
    random = np.random.default_rng(0)
    frame = sound_model(random, "binary", 8000)
    there = frame["region"] == "W"
    broken = frame["prob"] / 4
    if fault == "blind":
        broken = np.full(8000, frame["prob"][there].mean()) + random.normal(0, 0.01, 8000)
    frame["prob"] = np.where(there, broken, frame["prob"])
    found = evaluate_file(write(pl.DataFrame(frame)), find_weak=True)["findings"]
    assert [f for f in found if f["severity"] == "problem" and "region = W" in f["text"]]
