"""A model that got worse, told from seasons and from a change in its rows."""

import re

import numpy as np
import polars as pl
import pytest
from findings import checkup, dates_in, drawn, found, shown, times
from pytest import approx
from reviews import reviewing
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from modelacc_gui.analyses.periods.calendar_periods import periods_of
from modelacc_gui.analyses.periods.checks import (
    _could_miss_a_fall,
    _yardstick,
    how_far,
    independent_bins,
)
from modelacc_gui.analyses.periods.drift_panels import DRIFT
from modelacc_gui.analyses.periods.losses import Losses, losses_by_period
from modelacc_gui.analyses.periods.timeline import TIMELINE
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.scoring import rule_of


def ranker(random, kept, spread=1.0, shift=0.0, rows=400):
    """`kept` is the share of the risk that the score still sees, in each month."""
    month = np.repeat(np.arange(len(kept)), rows)
    is_late = month >= 4
    risk = random.normal(shift * is_late, np.where(is_late, spread, 1))
    own = np.asarray(kept)[month]
    real = own * risk + np.sqrt(1 - own**2) * random.normal(size=len(month))
    return {
        "date": dates_in(random, month),
        "y_true": drawn(random, expit(1.6 * real - 1)),
        "score": expit(1.6 * risk - 1),
    }


def seasonal(random, growth=1.0, hard_winters=1.0):
    month = np.repeat(np.arange(24), 60)
    level = 100 * np.exp(0.5 * np.cos(np.pi * (month - 11) / 6) + random.normal(0, 0.3, 1440))
    spread = 0.1 * level * np.where(month >= 16, growth, 1)
    spread *= np.where(month % 12 >= 10, hard_winters, 1)
    return {
        "date": dates_in(random, month),
        "actual": random.normal(level, spread),
        "predicted": level,
    }


def drifts(columns, of="performance", **options):
    return [each for each in found("drift", columns, period="month", **options) if each.of == of]


def test_a_steady_model_seldom_drifts():
    assert times(lambda random: found("drift", ranker(random, [1] * 6), period="month"), 12) <= 1


def test_a_fall_is_told_with_its_start_and_its_figures():
    columns = ranker(np.random.default_rng(3), [1, 1, 1, 1, 0.65, 0.65], rows=800)
    (finding,) = drifts(columns)
    assert (finding.title, finding.severity) == ("score got worse from 2023-05", "problem")
    figures = re.match(
        r"ROC AUC fell from (\S+) \(2023-01 to 2023-04\) to (\S+) \(2023-05 to 2023-06\)",
        finding.evidence,
    )
    parts = (slice(3200), slice(3200, None))
    expected = [roc_auc_score(columns["y_true"][n], columns["score"][n]) for n in parts]
    assert list(map(float, figures.groups())) == approx(expected, abs=0.004)


def test_a_collapse_in_the_last_month_is_far_worse():
    assert (
        drifts(ranker(np.random.default_rng(3), [1, 1, 1, 0.1]))[0].title
        == "score got far worse in 2023-04"
    )


def test_a_slide_is_little_by_little():
    (finding,) = drifts(ranker(np.random.default_rng(3), np.linspace(1, 0.5, 12), rows=1500))
    assert finding.title == "score got worse little by little"


def test_a_model_that_gets_better_has_not_drifted():
    assert drifts(ranker(np.random.default_rng(3), [0.5, 0.5, 0.5, 1, 1, 1])) == []


def test_a_fall_before_the_reference_period_does_not_count():
    assert (
        drifts(ranker(np.random.default_rng(3), [1, 1, 0.4, 0.4, 0.4]), reference_period="2023-03")
        == []
    )


def test_a_sure_fall_that_is_small_is_no_finding():
    assert drifts(ranker(np.random.default_rng(3), [1, 0.94], rows=40_000)) == []


def test_a_shift_in_the_rows_is_no_fall():
    columns = ranker(np.random.default_rng(3), [1] * 6, shift=0.8)
    assert drifts(columns) == []
    (finding,) = drifts(columns, "population")
    assert finding.title == "The outputs of score moved a lot from 2023-05"
    assert "(2023-05 to 2023-06 against 2023-01 to 2023-04)" in finding.evidence


def test_harder_rows_are_not_blamed_on_the_model():
    columns = ranker(np.random.default_rng(3), [1] * 8, spread=0.45)
    assert drifts(columns) == []
    assert "The rows got harder for score from 2023-05" in [
        each.title for each in drifts(columns, "population")
    ]


def test_seasons_are_no_drift_of_either_kind():
    def is_flagged(random):
        findings = found("drift", seasonal(random, hard_winters=1.6), period="month")
        return any(each.severity != "note" for each in findings)

    assert times(is_flagged, 8) <= 1


def test_larger_errors_are_found_through_the_seasons():
    (finding,) = drifts(seasonal(np.random.default_rng(3), growth=1.6))
    assert finding.title == "predicted got worse from 2024-05"
    assert finding.evidence.startswith("MAE rose from")


@pytest.mark.parametrize("classes", [2, 3])
def test_a_model_of_labels_is_followed_by_its_accuracy(classes):
    random = np.random.default_rng(3)
    month = np.repeat(np.arange(4), 500)
    truth = random.integers(0, classes, 2000)
    said = (truth + drawn(random, np.where(month < 2, 0.1, 0.3))) % classes
    (finding,) = drifts({"date": dates_in(random, month), "y_true": truth, "y_pred": said})
    assert finding.evidence.startswith(f"Accuracy fell from {(said == truth)[:1000].mean():.3f}")


@pytest.mark.parametrize(("rows", "has_passed"), [(40, False), (400, True)])
def test_a_few_rows_do_not_pass(rows, has_passed):
    passed = checkup(ranker(np.random.default_rng(1), [1] * 4, rows=rows), period="month").passed
    assert ("performance over time" in passed) == has_passed
    assert ("drift of the outputs" in passed) == has_passed


def test_the_page_does_not_call_chance_a_move():
    columns = {name: own[:812] for name, own in ranker(np.random.default_rng(3), [1] * 3).items()}
    assert "may not have moved" in shown(DRIFT, columns, period="month").answer


def test_the_page_calls_a_shift_a_move():
    assert (
        "moved a lot"
        in shown(DRIFT, ranker(np.random.default_rng(3), [1] * 5, shift=1), period="month").answer
    )


def test_an_estimate_is_set_only_against_an_estimate():
    frame = pl.DataFrame(ranker(np.random.default_rng(3), [1, 1, 0.4, 0.4]))
    frame = frame.with_columns(pl.when(pl.col("date").dt.month() < 4).then("y_true"))
    panel = shown(TIMELINE, frame.to_dict(), period="month")
    assert "2023-04" not in panel.answer
    assert re.search(r"suggest \S+ for 2023-04, as they did \S+ for 2023-03", panel.footnote)


def losses(columns):
    ask = Asker()
    review = reviewing(columns, period="month")
    return ask(losses_by_period(periods_of(ask, review), rule_of(ask, review, review.model), 0))


def steps(*sizes):
    """200 rows a month, which miss by so much either way."""
    random = np.random.default_rng(3)
    month = np.repeat(np.arange(len(sizes)), 200)
    predicted = np.resize(np.linspace(50, 150, 100).repeat(2), len(month))
    errors = np.array(sizes)[month] * np.resize([-1, 1], len(month))
    return {"date": dates_in(random, month), "actual": predicted + errors, "predicted": predicted}


@pytest.mark.parametrize(
    ("size", "titles"),
    [(2.28, []), (2.32, ["worse"]), (3.9, ["worse"]), (4.1, ["far worse"])],
)
def test_the_words_follow_the_rise_in_error(size, titles):
    findings = drifts(steps(2, 2, size))
    assert [each.title for each in findings] == [f"predicted got {n} in 2023-03" for n in titles]
    assert all(f"from 2.000 (2023-01 to 2023-02) to {size:.3f}" in f.evidence for f in findings)


def test_each_periods_loss_is_its_own_aucs():
    columns = ranker(np.random.default_rng(3), [1, 0.6], rows=300)
    halves = (slice(300), slice(300, None))
    aucs = [roc_auc_score(columns["y_true"][n], columns["score"][n]) for n in halves]
    assert losses(columns).measured == approx(1 - np.array(aucs))


def test_the_variance_is_pooled_over_the_periods():
    month = np.repeat([0, 1], [100, 300])
    truth = np.resize([0, 1], 400)
    is_wrong = np.arange(400) % 100 < np.where(month, 30, 10)
    got = losses(
        {
            "date": dates_in(np.random.default_rng(3), month),
            "y_true": truth,
            "y_pred": truth ^ is_wrong,
        }
    )
    pooled = np.average([is_wrong[:100].var(ddof=1), is_wrong[100:].var(ddof=1)], weights=[1, 3])
    assert got.variances == approx(pooled / np.array([100, 300]))


def test_the_variance_of_auc_follows_both_classes_sizes():
    columns = ranker(np.random.default_rng(3), [1, 1], rows=300)
    positives = columns["y_true"].reshape(2, -1).sum(axis=1)
    scaled = losses(columns).variances / (1 / positives + 1 / (300 - positives))
    assert scaled[0] == approx(scaled[1])


@pytest.mark.parametrize(("labelled", "places"), [(199, [0, 1]), (200, [0, 1, 2])])
def test_a_period_needs_half_of_its_labels(labelled, places):
    columns = ranker(np.random.default_rng(3), [1, 1, 1])
    columns["y_true"] = [*columns["y_true"][: 800 + labelled].tolist(), *[None] * (400 - labelled)]
    assert losses(columns).places.tolist() == places


@pytest.mark.parametrize(
    ("metric", "loss", "rises"), [("roc_auc", 0.2, (0.03, 0.15)), ("mae", 4, (0.6, 4))]
)
def test_a_rise_is_measured_against_the_skill_or_the_loss(metric, loss, rises):
    assert _yardstick(Losses(metric, *[np.zeros(1)] * 4), loss) == approx(rises)


@pytest.mark.parametrize(("variance", "could_miss"), [(0.64, False), (0.66, True)])
def test_a_doubled_loss_must_span_enough_standard_errors(variance, could_miss):
    level = np.full(2, 4.0)
    assert (
        _could_miss_a_fall(Losses("mae", level, level, level, np.full(2, variance))) == could_miss
    )


@pytest.mark.parametrize(
    ("index", "words"),
    [(0.1, "hardly moved"), (0.11, "moved"), (0.25, "moved"), (0.26, "moved a lot")],
)
def test_the_words_follow_the_index(index, words):
    assert how_far(index) == words


def test_a_groups_rows_in_one_period_count_as_one():
    columns = ranker(np.random.default_rng(3), [1, 1]) | {"patient": np.arange(800) % 100}
    ask = Asker()
    review = reviewing(columns, period="month", group="patient")
    assert independent_bins(ask, review, periods_of(ask, review), "score").sum() == approx(200)


def test_a_shift_before_a_late_reference_is_found():
    columns = ranker(np.random.default_rng(3), [1] * 5, shift=1)
    assert len(drifts(columns, "population", reference_period="2023-05")) == 1


def test_the_page_tells_the_lasting_shift_too():
    detail = shown(
        DRIFT, ranker(np.random.default_rng(3), [1] * 6, shift=1), period="month"
    ).footnote
    assert detail.startswith("Over all the periods: The outputs of score moved a lot from 2023-05")
