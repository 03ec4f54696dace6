"""Dates, periods, drift, late labels and forecasts, against pandas and scikit-learn."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from scipy.signal import lfilter
from scipy.special import expit
from sklearn import metrics
from support import SAMPLES, review_of

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage

START = datetime.date(2025, 1, 1)


def year_of_scores(seed=0, size=6000, shift=0.0):
    """Calibrated scores. From October they are higher by `shift`, on the logit scale."""
    random = np.random.default_rng(seed)
    days = random.integers(0, 365, size)
    score = expit(1.5 * random.normal(size=size) - 1 + shift * (days >= 273)).round(5)
    return pl.DataFrame(
        {
            "date": [START + datetime.timedelta(int(day)) for day in days],
            "y_true": (random.random(size) < score).astype(int),
            "score": score,
        }
    )


def kinds(result):
    return [finding["kind"] for finding in result["findings"]]


@pytest.mark.parametrize(
    "written",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d %b %Y",
        "%B %d, %Y",
        "%d/%m/%y",
        "%Y-%m",
        "%Y%m%d",
        "%Y-%m-%dT23:30:00+05:30",
    ],
)
def test_every_way_of_writing_dates_gives_the_same_months(write, written):
    frame = year_of_scores(size=1500)
    path = write(frame.with_columns(pl.col("date").dt.strftime(written)))
    periods = evaluate_file(path, period="month")["periods"]
    months = frame.to_pandas().groupby(lambda row: f"{frame['date'][row]:%Y-%m}")
    assert [each["period"] for each in periods] == list(months.groups)
    expected = [metrics.roc_auc_score(rows.y_true, rows.score) for _, rows in months]
    assert [each["models"][0]["roc_auc"] for each in periods] == approx(expected)


def test_unclear_dates_are_asked_about_only_when_they_are_needed(write):
    frame = year_of_scores().filter(pl.col("date").dt.day() <= 12)
    path = write(frame.with_columns(pl.col("date").dt.strftime("%d/%m/%Y")))
    assert any("day first" in warning for warning in evaluate_file(path)["warnings"])
    with pytest.raises(InputError, match="dates="):
        evaluate_file(path, period="month")
    january = evaluate_file(path, period="month", dates="day-first")["periods"][0]
    assert january["rows"] == (frame["date"].dt.month() == 1).sum()


def test_psi_is_the_textbooks_and_a_drift_names_its_period(write):
    frame = year_of_scores(shift=1.2)
    result = evaluate_file(write(frame), period="quarter")
    first, last = (frame.filter(pl.col("date").dt.quarter() == n)["score"] for n in (1, 4))
    edges = np.quantile(first, np.arange(1, 10) / 10, method="inverted_cdf")
    before, after = (np.bincount(np.searchsorted(edges, each)) + 0.5 for each in (first, last))
    before, after = before / before.sum(), after / after.sum()
    psi = ((after - before) * np.log(after / before)).sum()
    assert result["periods"][3]["models"][0]["psi"] == approx(psi)
    assert any("2025-Q4" in each["text"] for each in result["findings"] if each["kind"] == "drift")


@pytest.mark.parametrize("period", ["day", "week", "month"])
def test_noise_is_no_drift_however_many_periods_there_are(write, period):
    results = [evaluate_file(write(year_of_scores(seed)), period=period) for seed in range(3)]
    assert sum("drift" in kinds(result) for result in results) <= 1


def test_estimates_for_late_labels_come_near_what_later_arrives(write):
    frame = year_of_scores(size=40_000, shift=1.0)
    is_late = pl.col("date").dt.quarter() == 4
    path = write(frame.with_columns(pl.when(~is_late).then("y_true")))
    last = evaluate_file(path, period="quarter", threshold=0.5)["periods"][3]
    late = frame.filter(is_late)
    assert last["unlabelled"] == len(late)
    assert last["models"][0]["roc_auc"] is None
    estimated = last["models"][0]["estimated"]
    assert estimated["roc_auc"] == approx(
        metrics.roc_auc_score(late["y_true"], late["score"]), abs=0.02
    )
    assert estimated["recall"] == approx(
        metrics.recall_score(late["y_true"], late["score"] >= 0.5), abs=0.03
    )


def test_rows_without_truth_never_pass_on_the_earlier_rows(write, tmp_path):
    review = review_of(write(year_of_scores()))
    storage.save(Asker(), review, tmp_path / "r.modelacc")
    new = year_of_scores(seed=1).drop("y_true")
    rules = ["roc_auc>=0.5", "flag_rate<=0.9"]
    result = evaluate_file(write(new, "new.csv"), apply=tmp_path / "r.modelacc", require=rules)
    model = result["models"][0]
    assert model["roc_auc"] is None
    assert model["flag_rate"] == approx((new["score"] >= model["threshold"]).mean())
    assert [each["met"] for each in result["requirements"]] == [False, True]


def test_a_backtest_gives_coverage_pinball_and_horizons():
    frame = pd.read_csv(SAMPLES / "demand_backtest.csv", parse_dates=["ds", "cutoff"])
    result = evaluate_file(SAMPLES / "demand_backtest.csv")
    assert [model["name"] for model in result["models"]] == ["Seasonal", "Trend"]
    model = result["models"][0]
    low, high = frame["Seasonal-lo-80"], frame["Seasonal-hi-80"]
    errors = (frame.y - frame.Seasonal).abs()
    assert model["wape"] == approx(errors.sum() / frame.y.abs().sum())
    assert model["mape"] == approx(metrics.mean_absolute_percentage_error(frame.y, frame.Seasonal))
    assert model["coverage"][0]["covered"] == approx(frame.y.between(low, high).mean())
    assert model["pinball"][0]["loss"] == approx(metrics.mean_pinball_loss(frame.y, low, alpha=0.1))
    by_horizon = errors.groupby(frame.ds - frame.cutoff).mean()
    assert [each["models"][0]["mae"] for each in result["horizons"]] == approx(list(by_horizon))


def test_quantiles_are_one_model_and_crossing_is_warned_of(write):
    random = np.random.default_rng(0)
    middle = random.normal(50, 10, 200)
    low = middle - 4 + 9 * (np.arange(200) < 3)
    frame = pl.DataFrame(
        {"actual": middle + random.normal(0, 3, 200), "q10": low, "q50": middle, "q90": middle + 4}
    )
    result = evaluate_file(write(frame))
    assert [[each["quantile"] for each in model["pinball"]] for model in result["models"]] == [
        [0.1, 0.5, 0.9]
    ]
    assert any("cross" in warning for warning in result["warnings"])


def test_errors_that_follow_one_another_are_still_covered(write):
    covered = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        errors = lfilter([1], [1, -0.9], random.normal(size=900))[100:]
        truth = random.normal(50, 10, 800)
        dates = pl.date_range(START, START + datetime.timedelta(799), eager=True)
        frame = pl.DataFrame({"date": dates, "actual": truth, "prediction": truth + errors})
        low, high = evaluate_file(write(frame))["models"][0]["intervals"]["mean_error"]
        covered += low <= 0 <= high
    assert covered >= 35
