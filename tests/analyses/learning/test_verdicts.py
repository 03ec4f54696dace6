"""What a learning curve is said to show."""

import numpy as np
import polars as pl
import pytest
from findings import times
from pytest import approx
from scipy import stats
from support import review_of

from modelacc_gui.analyses.learning.verdicts import epoch_verdict, size_verdict
from modelacc_gui.metrics.diagnosis.learning import has_turned, late_change

TIME = np.linspace(0, 1, 40)
EPOCHS = np.arange(40.0)
LEVELLED = 0.4 + 0.5 * np.exp(-15 * TIME)
TURNED = LEVELLED + 0.1 * np.maximum(TIME - 0.4, 0)


def turns(loss):
    return times(lambda random: has_turned(EPOCHS, -random.normal(loss, 0.01), 0.008), 200)


def test_noise_is_seldom_a_turn():
    assert turns(LEVELLED) <= 12


@pytest.mark.parametrize("loss", [TURNED, LEVELLED + 0.06 * (TIME > 0.45)], ids=["slope", "step"])
def test_a_real_turn_is_mostly_found(loss):
    assert turns(loss) >= 170


def test_the_late_change_is_that_of_the_fitted_line():
    merit = np.random.default_rng(3).normal(-TURNED, 0.01)
    assert late_change(EPOCHS, merit) == approx(
        19 * stats.linregress(EPOCHS[20:], merit[20:]).slope
    )


@pytest.mark.parametrize(
    ("loss", "training", "words"),
    [
        (TURNED, 1 - TIME, "That is overfitting"),
        (TURNED, TURNED, "as does the training score"),
        (LEVELLED - 0.1 * TIME, 1 - TIME, "still improving"),
        (LEVELLED, 1 - TIME, "levelled off"),
        (LEVELLED + 0.02 * (-1) ** (EPOCHS + 1), 1 - TIME, "that could be chance"),
    ],
)
@pytest.mark.parametrize("metric", ["loss", "accuracy"])
def test_the_words_follow_the_curves_in_either_direction(write, metric, loss, training, words):
    if metric == "accuracy":
        loss, training = 1 - loss, 1 - training
    frame = pl.DataFrame({"epoch": EPOCHS, metric: training, f"val_{metric}": loss})
    assert words in epoch_verdict(review_of(write(frame)).curves)[1]


def by_size(gain, noise, value="test_accuracy"):
    random = np.random.default_rng(3)
    doubling, fold = np.divmod(np.arange(25), 5)
    merit = 0.7 + gain * doubling + random.normal(0, 0.05, 5)[fold] + random.normal(0, noise, 25)
    scores = merit if value == "test_accuracy" else 1 - merit
    frame = pl.DataFrame({"train_size": 100 * 2**doubling, "fold": fold, value: scores})
    return frame.sample(fraction=1, shuffle=True, seed=1)


@pytest.mark.parametrize("value", ["test_accuracy", "test_error"])
@pytest.mark.parametrize(
    ("gain", "noise", "answer"),
    [
        (0.01, 0.002, "More data would help."),
        (0.002, 0.0005, "More data would hardly help: the curve has levelled off."),
        (0.006, 0.05, "It is not clear that more data would help."),
    ],
)
def test_a_gain_must_be_sure_and_not_small(write, value, gain, noise, answer):
    assert size_verdict(review_of(write(by_size(gain, noise, value))).curves)[0] == answer


@pytest.mark.parametrize(("gain", "side"), [(0.02, "better"), (-0.02, "worse")])
def test_the_step_is_told_in_the_metrics_direction(write, gain, side):
    curves = review_of(write(by_size(gain, 0, "test_error"))).curves
    assert f"makes test_error {side} by 0.020" in size_verdict(curves)[1]


@pytest.mark.parametrize(("name", "is_judged"), [("loss", False), ("val_loss", True)])
def test_a_log_with_no_held_out_score_gives_no_advice(tmp_path, name, is_judged):
    pl.DataFrame({"epoch": EPOCHS, name: 1 - TIME / 2}).write_csv(tmp_path / "log.csv")
    _, advice = epoch_verdict(review_of(tmp_path / "log.csv").curves)
    assert ("train for longer" in advice) is is_judged
    assert ("Nothing says that loss is of held-out rows" in advice) is not is_judged
