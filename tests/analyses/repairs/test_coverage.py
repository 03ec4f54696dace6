"""Conformal sets and intervals: their definition, and their coverage by simulation."""

import numpy as np
import polars as pl
import pytest
from findings import FIRST_DAY, found
from pytest import approx
from repair_support import KINDS, opened, saved, skewed_errors, too_bold, too_bold_of_three
from reviews import reviewing

from modelacc_gui import InputError, evaluate_file, evaluate_table
from modelacc_gui.analyses.repairs.conformal import CONFORMAL
from modelacc_gui.analyses.repairs.coverage import ASSUMPTION, conformal_json, time_warning
from modelacc_gui.review.questions.asking import Asker

MAKERS = {"two": too_bold, "three": too_bold_of_three, "numbers": skewed_errors}


def conformal(frame, **options):
    review = reviewing(frame, **{"conformal": 0.9} | options)
    return conformal_json(Asker(), review, review.data.names[-1])["conformal"]


def tuned_on_first(frame, count):
    return frame.with_columns(split=np.where(np.arange(len(frame)) < count, "valid", "test"))


@pytest.mark.parametrize("kind", MAKERS)
def test_new_rows_are_covered_at_the_level_after_few_tuning_rows(kind):
    """The plain quantile of 14 rows would cover 80% at this level, and the right one 86.7%."""
    frames = (tuned_on_first(MAKERS[kind](214, seed), 14) for seed in range(60))
    covered = [conformal(frame, conformal=0.85)["covered"] for frame in frames]
    assert np.mean(covered) == approx(13 / 15, abs=0.03)


@pytest.mark.parametrize(
    ("kind", "method"),
    [("two", None), ("two", "logistic"), ("three", "temperature"), ("numbers", None)],
)
def test_cross_fitted_rows_are_covered_at_the_level(kind, method):
    covered = [
        conformal(MAKERS[kind](300, seed), recalibrate=method)["covered"] for seed in range(12)
    ]
    assert np.mean(covered) == approx(0.903, abs=0.008)


@pytest.mark.parametrize("method", ["logistic", "isotonic"])
def test_sets_hold_though_the_recalibration_is_fitted_on_the_same_tuning_rows(method):
    frames = (tuned_on_first(too_bold(600, seed), 100) for seed in range(40))
    covered = [conformal(frame, recalibrate=method)["covered"] for frame in frames]
    assert np.mean(covered) > 0.89


def test_the_sets_follow_their_definition():
    frame = tuned_on_first(too_bold_of_three(300), 99)
    misfits = 1 - frame.select(f"p_{label}" for label in KINDS).to_numpy()
    truth = np.array([KINDS.index(label) for label in frame["y_true"]])
    own = misfits[np.arange(300), truth]
    cutoff = np.sort(own[:99])[89]
    result = conformal(frame)
    is_eel = truth[99:] == 2
    eels = next(each for each in result["by_class"] if each["class"] == "eel")
    assert result["cutoff"] == approx(cutoff)
    assert result["mean_size"] == approx((misfits[99:] <= cutoff).sum(axis=1).mean())
    assert eels["covered"] == approx((own[99:][is_eel] <= cutoff).mean())


def growing_errors(size=2000):
    random = np.random.default_rng(0)
    predicted = random.uniform(1, 100, size)
    return pl.DataFrame(
        {
            "shop": np.where(predicted > 70, "large", "small"),
            "y_true": predicted * random.normal(1, 0.1, size),
            "y_pred": predicted,
        }
    )


def test_each_segment_has_its_own_coverage():
    frame = tuned_on_first(growing_errors(), 500)
    result = conformal(frame, segment="shop")
    large = frame.filter(split="test", shop="large")
    expected = ((large["y_true"] - large["y_pred"]).abs() <= result["cutoff"]).mean()
    by_shop = {each["where"]["shop"]: each["covered"] for each in result["by_segment"]}
    assert by_shop["large"] == approx(expected)
    assert result["mean_width"] == approx(2 * result["cutoff"])


def test_the_largest_predictions_are_shown_to_be_covered_least():
    bands = conformal(growing_errors())["by_prediction"]
    assert [each["rows"] for each in bands] == [500] * 4
    assert bands[0]["covered"] == 1
    assert bands[3]["covered"] < 0.8


def test_the_panel_names_the_part_that_falls_short():
    detail = CONFORMAL.show(Asker(), reviewing(growing_errors(), conformal=0.9)).detail
    assert detail.startswith("For predictions of 7")
    assert ASSUMPTION in detail


def test_counts_give_what_the_expanded_file_gives():
    frame = tuned_on_first(skewed_errors(120), 40).with_columns(n=np.resize([1, 5, 2], 120))
    expanded = frame[np.repeat(np.arange(120), frame["n"])].drop("n")
    counted, plain = conformal(frame, count="n"), conformal(expanded)
    assert (counted["cutoff"], counted["covered"]) == approx((plain["cutoff"], plain["covered"]))


def test_too_few_rows_are_refused_with_the_number_needed():
    with pytest.raises(InputError, match="at least 19 rows"):
        conformal(tuned_on_first(skewed_errors(), 18), conformal=0.95)


def test_a_saved_cutoff_shows_that_the_next_file_has_worsened(write, tmp_path):
    first = write(skewed_errors())
    path = saved(opened(first, conformal=0.9), tmp_path / "r.modelacc")
    later = skewed_errors(seed=1).with_columns(pl.col("y_true") + 3)
    result = evaluate_file(write(later, "later.csv"), apply=path)["models"][0]["conformal"]
    cutoff = conformal(skewed_errors())["cutoff"]
    assert result["cutoff"] == cutoff
    assert result["covered"] == approx(((later["y_true"] - later["y_pred"]).abs() <= cutoff).mean())


def dated(frame):
    return frame.with_columns(day=FIRST_DAY + np.arange(len(frame)) // 20)


@pytest.mark.parametrize(
    ("frame", "said"),
    [
        (dated(too_bold()), "later rows as well"),
        (dated(tuned_on_first(too_bold(), 200)), "another time"),
    ],
)
def test_time_order_is_warned_of(frame, said):
    warnings = evaluate_table(frame, conformal=0.9, time="day")["warnings"]
    assert any(said in warning for warning in warnings)


def test_parts_that_are_mixed_in_time_get_no_warning():
    frame = dated(too_bold()).with_columns(split=np.resize(["valid", "test"], 600))
    assert time_warning(Asker(), reviewing(frame, conformal=0.9, time="day")) == ""


def test_the_button_on_intervals_that_miss_gives_ones_that_hold():
    frame = dated(skewed_errors()).rename({"y_pred": "model"})
    frame = frame.with_columns(
        **{"model-lo-80": pl.col("model") - 1, "model-hi-80": pl.col("model") + 1}
    )
    (finding,) = found("intervals-miss", frame)
    review = reviewing(frame).changed(finding.action)
    result = conformal_json(Asker(), review, "model")["conformal"]
    assert review.settings.view.workspace == "calibration"
    assert (result["level"], result["covered"]) == approx((0.8, 0.8), abs=0.02)
