"""Probabilities that do not add up, or are too bold."""

import math
import re

import numpy as np
import pytest
from findings import checkup, drawn, found, shown, times
from pytest import approx
from scipy import stats
from scipy.special import expit, logit, softmax

from modelacc_gui.analyses.calibration.panels import BRIER, RELIABILITY
from modelacc_gui.analyses.calibration.verdict import _Count
from modelacc_gui.metrics.calibration.score_tests import calibration_tests
from modelacc_gui.metrics.sample import Sample


def scored(random, slope=1.0, offset=0.0, rows=2000, centre=-1.0):
    odds = random.normal(centre, 1.5, rows)
    truth = drawn(random, expit(centre + slope * (odds - centre) + offset))
    return {"y_true": np.where(truth, "yes", "no"), "score": expit(odds)}


def counted(expected, observed, rows=20_000):
    """Half of the rows have a fifth of the rarer outcome, by the scores and in truth."""
    is_rare = expected < rows / 2
    if not is_rare:
        expected, observed = rows - expected, rows - observed
    half = rows // 2
    happens = np.arange(half) < np.array([[observed // 5], [observed - observed // 5]])
    chance = np.repeat([0.2, 0.8], half) * expected / half
    return {
        "y_true": np.where(happens.ravel() == is_rare, "default", "paid"),
        "score": chance if is_rare else 1 - chance,
    }


def miscalibrated(columns, **options):
    return found("miscalibrated", columns, **options)


def test_sound_probabilities_are_seldom_flagged():
    assert times(lambda random: miscalibrated(scored(random, rows=600)), 40) <= 2


@pytest.mark.parametrize(
    ("observed", "how", "size", "severity"),
    [
        (2380, "too low", "19% more", "problem"),
        (3100, "far too low", "55% more", "problem"),
        (2160, "slightly too low", "8.0% more", "note"),
        (1840, "slightly too high", "8.0% fewer", "note"),
        (1500, "too high", "25% fewer", "problem"),
        (800, "far too high", "60% fewer", "problem"),
    ],
)
def test_the_words_follow_the_size_of_the_miscount(observed, how, size, severity):
    (finding,) = miscalibrated(counted(2000, observed), positive="default", score="score")
    assert (finding.title, finding.severity) == (f"The probabilities of score are {how}", severity)
    assert finding.evidence.startswith(
        f"It expected 2,000 default rows, and there were {observed:,}: {size}."
    )
    assert ("Recalibrate" in finding.evidence) == (severity == "problem")


def test_a_common_class_is_counted_by_the_rare_one():
    (finding,) = miscalibrated(counted(19_000, 18_400), positive="default", score="score")
    assert finding.title.endswith("far too high")
    assert "1,000 paid rows, and there were 1,600: 60% more" in finding.evidence


@pytest.mark.parametrize(
    ("slope", "rows", "how"),
    [
        (0.6, 2000, "too extreme"),
        (1.6, 2000, "too cautious"),
        (0.9, 30_000, "slightly too extreme"),
        (1.12, 30_000, "slightly too cautious"),
    ],
)
def test_a_wrong_slope_is_told_by_its_side(slope, rows, how):
    (finding,) = miscalibrated(scored(np.random.default_rng(3), slope, rows=rows, centre=0))
    assert finding.title == f"The probabilities of score are {how}"
    said, seen = (float(each) for each in re.findall(r"([\d.]+)%", finding.evidence))
    assert (abs(said - 50) > abs(seen - 50)) == (slope < 1)


def test_a_wave_that_leaves_total_and_slope_right_is_off_in_places():
    random = np.random.default_rng(3)
    score = random.uniform(0.25, 0.75, 4000)
    truth = drawn(random, score + 0.2 * np.cos(8 * np.pi * (score - 0.5)))
    (finding,) = miscalibrated({"y_true": truth, "score": score})
    assert finding.title.endswith("are off in places")


@pytest.mark.parametrize(("offset", "count"), [(0, 0), (0.6, 1)])
def test_sampled_negatives_are_judged_by_their_weights(offset, count):
    columns = scored(np.random.default_rng(3), offset=offset, rows=3000)
    kept = (columns["y_true"] == "yes") | (np.arange(3000) % 4 == 0)
    columns["sample_weight"] = np.where(columns["y_true"] == "yes", 1.0, 4.0)
    assert len(miscalibrated({name: own[kept] for name, own in columns.items()})) == count


@pytest.mark.parametrize(("expected", "has_passed"), [(35, False), (60, True)])
def test_a_few_events_do_not_pass(expected, has_passed):
    columns = counted(expected, expected, 2000)
    options = {"positive": "default", "score": "score"}
    assert ("calibration" in checkup(columns, **options).passed) == has_passed
    assert ("too few rows" in shown(RELIABILITY, columns, **options).answer) != has_passed


def test_the_diagram_gives_the_findings_verdict():
    panel = shown(RELIABILITY, scored(np.random.default_rng(3), 0.6, centre=0))
    assert panel.answer == "'score' is miscalibrated: its probabilities are too extreme."


def test_the_top_labels_log_loss_has_a_label_of_its_own():
    chances = softmax(np.random.default_rng(3).normal(size=(60, 3)), axis=1)
    columns = {"y_true": list("abc") * 20} | dict(
        zip(["p_a", "p_b", "p_c"], chances.T, strict=True)
    )
    assert "Top-label log loss" in shown(BRIER, columns).grids[0].columns


def test_the_total_is_tested_against_the_larger_of_two_variances():
    scores = np.array([0.1, 0.3, 0.2, 0.4] * 25)
    tests = calibration_tests(np.zeros(100, bool), scores, Sample(100))
    assert tests.total_error == approx(math.sqrt((scores * (1 - scores)).sum()))
    assert tests.total_p == approx(2 * stats.t.sf(25 / tests.total_error, 99), rel=1e-6, abs=0)


def test_the_slope_is_tested_along_the_centred_logit():
    columns = scored(np.random.default_rng(3), 0.5, rows=300)
    truth, scores = columns["y_true"] == "yes", columns["score"]
    odds = logit(scores) - np.average(logit(scores), weights=scores * (1 - scores))
    expected = stats.ttest_1samp((truth - scores) * odds, 0).pvalue
    assert calibration_tests(truth, scores, Sample(300)).slope_p == approx(expected, 1e-6, 0)


def in_tenths(gaps):
    """Ten scores, each on 1,000 rows whose share of positives is off by its gap."""
    scores = np.linspace(0.14, 0.86, 10)
    truth = np.arange(1000) < np.round(1000 * (scores + gaps))[:, None]
    return {"y_true": truth.ravel().astype(int), "score": np.repeat(scores, 1000)}


@pytest.mark.parametrize(
    ("gaps", "how", "example"),
    [
        ([0, 0, 0.06, -0.12, 0.06, 0, 0, 0, 0, 0], "slightly off in places", "38.0%, 26.0%"),
        ([0, 0.14, 0.1, 0, 0, 0, 0, -0.1, -0.08, -0.06], "too extreme", "22.0%, 36.0%"),
        ([0.06, 0.08, 0.1, 0, 0, 0, 0, -0.1, -0.14, 0], "too extreme", "78.0%, 64.0%"),
        ([-0.06, -0.08, -0.06, 0, 0, 0, 0.12, 0.04, 0.04, 0], "too cautious", "62.0%, 74.0%"),
    ],
)
def test_the_example_is_the_bin_that_is_most_off(gaps, how, example):
    (finding,) = miscalibrated(in_tenths(gaps))
    assert finding.title == f"The probabilities of score are {how}"
    assert finding.evidence.startswith(f"Where it says {example} of rows are y_true = 1.")


@pytest.mark.parametrize(
    ("expected", "observed", "sentence"),
    [
        (6.44, 20, "It expected 6.4 cases, and there were 20: 211% more."),
        (12.4, 12, "It expected 12 cases, and there were 12."),
        (12.4, 13, "It expected 12 cases, and there were 13: 4.8% more."),
        (0, 3, "It expected 0 cases, and there were 3."),
    ],
)
def test_a_count_is_told_with_its_gap(expected, observed, sentence):
    assert str(_Count(expected, observed, "cases")) == sentence


def test_many_classes_are_counted_by_their_mistakes():
    truth = np.resize(["a", "b", "c"], 900)
    said = np.where(np.arange(900) % 10 < 3, np.roll(truth, 1), truth)
    confidence = np.resize([0.85, 0.95], 900)
    (finding,) = miscalibrated({"y_true": truth, "y_pred": said, "confidence": confidence})
    assert finding.evidence.startswith("It expected 90 mistakes, and there were 270: 200% more.")


@pytest.mark.parametrize("weights", [None, np.ones(300)], ids=["plain rows", "weighted"])
def test_the_tests_are_the_same_in_parts_whose_scores_differ(monkeypatch, weights):
    random = np.random.default_rng(5)
    scores = np.sort(random.uniform(0.01, 0.99, 300))
    truth = scores > 0.5  # Far from chance, so that the scores' own variance is the larger.
    information = scores * (1 - scores)
    odds = logit(scores) - np.average(logit(scores), weights=information)
    z = (truth - scores) @ odds / math.sqrt(information @ odds**2)
    monkeypatch.setattr("modelacc_gui.metrics.arrays._CHUNK", 64)
    tests = calibration_tests(truth, scores, Sample(300, counts=weights))
    assert tests.slope_p == approx(2 * stats.t.sf(z, 299), rel=1e-6, abs=0)
    noisy = calibration_tests(~truth, scores, Sample(300, counts=weights))
    assert noisy.total_error == approx(300 * stats.sem(~truth - scores))
