"""A recalibrated model, from a file to its figures, against scikit-learn."""

import numpy as np
import polars as pl
import pytest
from findings import classifier, found, times
from pytest import approx
from repair_support import KINDS, opened, saved, too_bold, too_bold_of_three
from reviews import reviewing
from scipy.special import logit, softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from modelacc_gui import InputError, evaluate_file, evaluate_table
from modelacc_gui.analyses.repairs.recalibration import RECALIBRATION
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.one_class import outputs_of, scores_of

REPAIRED = "score (recalibrated)"


def with_split(frame):
    return frame.with_columns(split=np.resize(["test", "valid", "test"], len(frame)))


def parts(frame):
    return frame.filter(split="valid"), frame.filter(split="test")


def inner(size=600, seed=0):
    """No score is 0 or 1, where scikit-learn's logit would be infinite."""
    return too_bold(size, seed).with_columns(pl.col("score").clip(1e-4, 1 - 1e-4))


def by_sklearn(method, tuning, scores, weights=None):
    if method == "isotonic":
        fit = IsotonicRegression(out_of_bounds="clip")
        return fit.fit(tuning["score"], tuning["y_true"], weights).predict(scores)
    fit = LogisticRegression(C=np.inf, tol=1e-12, fit_intercept=method == "logistic")
    fit.fit(logit(tuning["score"].to_numpy())[:, None], tuning["y_true"], weights)
    return fit.predict_proba(logit(scores.to_numpy())[:, None])[:, 1]


def repaired_scores(review):
    return scores_of(Asker(), review.one_class(REPAIRED))


METHODS = pytest.mark.parametrize("method", ["logistic", "isotonic", "temperature"])


@METHODS
def test_the_judged_rows_get_the_fit_on_the_tuning_rows(method):
    frame = with_split(inner())
    tuning, judged = parts(frame)
    expected = by_sklearn(method, tuning, judged["score"])
    assert repaired_scores(reviewing(frame, recalibrate=method)) == approx(expected, abs=1e-6)


@METHODS
def test_the_fit_follows_the_weights(method):
    frame = with_split(inner()).with_columns(w=np.resize([1.0, 7.0, 2.5, 0.5], 600))
    tuning, judged = parts(frame)
    expected = by_sklearn(method, tuning, judged["score"], tuning["w"])
    review = reviewing(frame, recalibrate=method, weight="w")
    assert repaired_scores(review) == approx(expected, abs=1e-6)


def test_a_filter_does_not_move_the_fit():
    frame = with_split(inner())
    tuning, judged = parts(frame)
    expected = by_sklearn("logistic", tuning, judged.filter(region="south")["score"])
    review = reviewing(frame, recalibrate="logistic", where="region=south")
    assert repaired_scores(review) == approx(expected, abs=1e-6)


def test_the_temperature_of_many_classes_is_scikit_learns():
    frame = with_split(too_bold_of_three(as_logits=True))
    tuning, judged = (
        (part.select(f"logit_{label}" for label in sorted(KINDS)).to_numpy(), part["y_true"])
        for part in parts(frame)
    )
    passing_on = LogisticRegression().fit(*tuning)
    passing_on.coef_ = np.eye(3)
    passing_on.intercept_ = np.zeros(3)
    fit = CalibratedClassifierCV(FrozenEstimator(passing_on), method="temperature").fit(*tuning)
    review = reviewing(frame, recalibrate="temperature")
    ours = outputs_of(Asker(), review.one_class(review.data.names[1])).class_scores
    assert np.transpose(ours) == approx(fit.predict_proba(judged[0]), abs=1e-6)
    assert np.transpose(ours) != approx(softmax(judged[0], axis=1), abs=0.1)


@METHODS
def test_a_groups_own_truth_never_moves_its_scores(method):
    frame = inner().with_columns(shop=np.arange(600) % 23)
    is_own = (frame["shop"] == 4).to_numpy()
    flipped = frame.with_columns(y_true=frame["y_true"].to_numpy() ^ is_own)
    before, after = (
        repaired_scores(reviewing(each, recalibrate=method, group="shop"))
        for each in (frame, flipped)
    )
    assert after[is_own] == approx(before[is_own], abs=1e-7)
    assert after != approx(before, abs=1e-3)


def test_an_isotonic_fit_of_noise_does_not_pass_for_skill():
    def gain(seed):
        random = np.random.default_rng(seed)
        truth = (random.random(100) < 0.3).astype(int)
        columns = {"y_true": truth, "score": random.random(100)}
        scores = repaired_scores(reviewing(columns, recalibrate="isotonic"))
        return truth.var() - brier_score_loss(truth, scores)

    assert max(map(gain, range(20))) < 0.02
    assert np.mean(list(map(gain, range(20)))) < 0


def test_the_json_says_where_a_model_comes_from():
    original, repaired = evaluate_table(too_bold(20_000), recalibrate="logistic")["models"]
    derived = repaired["derived"]
    assert original["derived"] is None
    assert (derived["from"], derived["method"], derived["cross_fitted"]) == (
        "score",
        "logistic",
        True,
    )
    assert derived["parameters"]["slope"] == approx(0.5, abs=0.03)
    assert derived["parameters"]["intercept"] == approx(-0.5, abs=0.05)


def answer(columns, method="logistic"):
    return RECALIBRATION.show(Asker(), reviewing(columns, recalibrate=method)).answer


def test_it_is_said_to_help_a_bold_model():
    assert answer(too_bold(1500)).startswith("Recalibrating helps")


def test_it_is_seldom_said_to_help_a_sound_model():
    assert times(lambda random: "helps" in answer(classifier(random, 400)), 30) <= 1


def test_it_is_said_to_harm_where_the_tuning_rows_mislead():
    frame = with_split(pl.DataFrame(classifier(np.random.default_rng(0), 1500)))
    frame = frame.with_columns(
        y_true=pl.when(split="valid").then(1 - pl.col("y_true")).otherwise("y_true")
    )
    assert answer(frame).startswith("Recalibrating does harm")


def test_the_findings_button_gives_a_model_that_has_no_such_finding():
    (finding,) = found("miscalibrated", too_bold(2000))
    review = reviewing(too_bold(2000)).changed(finding.action)
    assert (finding.button, review.model) == ("Recalibrate", REPAIRED)
    left = found("miscalibrated", too_bold(2000), recalibrate="logistic")
    assert [(each.model, each.button) for each in left] == [("score", "Show the repair")]


@METHODS
def test_a_saved_fit_is_applied_unchanged_to_the_next_file(method, write, tmp_path):
    first = inner()
    later = inner(seed=1).with_columns(y_true=1 - pl.col("y_true"))
    path = saved(opened(write(first), recalibrate=method), tmp_path / "r.modelacc")
    repaired = evaluate_file(write(later, "later.csv"), apply=path)["models"][1]
    expected = brier_score_loss(later["y_true"], by_sklearn(method, first, later["score"]))
    assert repaired["brier"] == approx(expected, abs=1e-6)
    assert (repaired["derived"]["kept_from"], repaired["derived"]["cross_fitted"]) == (
        "table.csv",
        False,
    )


def test_a_fit_stays_through_a_second_save_and_a_third_file(write, tmp_path):
    first = inner()
    path = saved(opened(write(first), recalibrate="logistic"), tmp_path / "r.modelacc")
    saved(opened(write(inner(seed=1), "second.csv"), apply=path), path)
    third = inner(seed=2)
    review = opened(write(third, "third.csv"), apply=path)
    assert repaired_scores(review) == approx(
        by_sklearn("logistic", first, third["score"]), abs=1e-6
    )


def test_in_a_file_that_has_grown_the_fitted_rows_stay_out_of_fold(write, tmp_path):
    first = inner()
    review = opened(write(first), recalibrate="isotonic")
    path = saved(review, tmp_path / "r.modelacc")
    added = inner(200, seed=1)
    write(pl.concat([first, added]))
    expected = [*repaired_scores(review), *by_sklearn("isotonic", first, added["score"])]
    assert repaired_scores(opened(path)) == approx(expected)


def test_asking_for_it_again_fits_it_on_the_new_file(write, tmp_path):
    path = saved(opened(write(inner()), recalibrate="logistic"), tmp_path / "r.modelacc")
    later = write(inner(seed=1), "later.csv")
    again = evaluate_file(later, apply=path, recalibrate="logistic")["models"][1]["derived"]
    assert again == evaluate_file(later, recalibrate="logistic")["models"][1]["derived"]


def test_tuning_rows_of_one_class_are_refused():
    frame = with_split(inner()).with_columns(
        y_true=pl.when(split="valid").then(0).otherwise("y_true")
    )
    with pytest.raises(InputError, match="all of one class"):
        evaluate_table(frame, recalibrate="logistic")


def test_many_classes_are_pointed_to_the_temperature():
    with pytest.raises(InputError, match="temperature"):
        reviewing(too_bold_of_three(), recalibrate="isotonic")


@pytest.mark.parametrize(
    ("stretch", "is_probability", "effect"),
    [
        (2, True, "draws the probabilities together"),
        (0.5, True, "spreads the probabilities"),
        (1, True, "keeps the spread"),
        (-1, True, "turns the order"),
        (2, False, "lays the scores on an S-shaped curve"),
    ],
)
def test_a_logistic_fit_is_told_by_its_effect(stretch, is_probability, effect):
    random = np.random.default_rng(0)
    odds = random.normal(0, 2, 20_000)
    truth = (random.logistic(size=len(odds)) < odds).astype(int)
    score = 1 / (1 + np.exp(-stretch * odds)) if is_probability else stretch * odds
    review = reviewing({"y_true": truth, "score": score}, recalibrate="logistic")
    assert RECALIBRATION.show(Asker(), review).detail.startswith(f"It {effect}")
