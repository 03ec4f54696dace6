"""Prediction intervals that do not hold what they say."""

import numpy as np
import pytest
from findings import FIRST_DAY, checkup, found, lasting, shown, times
from pytest import approx
from reviews import reviewing
from scipy import stats
from scipy.special import ndtri

from modelacc_gui.analyses.forecasts.checks import Held, held_shares, worst_held
from modelacc_gui.analyses.forecasts.panels import INTERVALS
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.scoring import judged_model
from modelacc_gui.views.formatting import whole_percent


def banded(random, covered, memory=0.0, days=730):
    forecast = random.normal(100, 20, days)
    reach = 3 * ndtri(0.5 + covered / 2)
    return {
        "ds": FIRST_DAY + np.arange(days),
        "y": forecast + 3 * lasting(random, days, memory),
        "model": forecast,
        "model-lo-90": forecast - reach,
        "model-hi-90": forecast + reach,
    }


def test_sound_intervals_are_seldom_flagged_though_errors_last():
    assert times(lambda random: found("intervals-miss", banded(random, 0.9, 0.8)), 25) <= 3


@pytest.mark.parametrize(
    ("covered", "how", "severity"),
    [
        (0.81, "miss too often", "problem"),
        (0.6, "miss far too often", "problem"),
        (0.99, "are wider than they need be", "note"),
    ],
)
def test_the_words_follow_the_share_that_is_held(covered, how, severity):
    columns = banded(np.random.default_rng(3), covered)
    (finding,) = found("intervals-miss", columns)
    held = (np.abs(columns["y"] - columns["model"]) <= 3 * ndtri(0.5 + covered / 2)).mean()
    assert (finding.title, finding.severity) == (f"The intervals of model {how}", severity)
    assert finding.evidence.startswith(f"Its 90% interval holds {whole_percent(held)}")


@pytest.mark.parametrize("covered", [0.882, 0.918])
def test_a_sure_gap_that_is_small_is_no_finding(covered):
    assert found("intervals-miss", banded(np.random.default_rng(3), covered, days=20_000)) == []


def test_weights_decide_the_share():
    columns = banded(np.random.default_rng(3), 0.9)
    is_missed = np.abs(columns["y"] - columns["model"]) > 3 * ndtri(0.95)
    assert len(found("intervals-miss", columns | {"sample_weight": 1.0 + 3 * is_missed})) == 1


@pytest.mark.parametrize(("days", "has_passed"), [(15, False), (700, True)])
def test_a_few_rows_do_not_pass(days, has_passed):
    assert (
        "prediction intervals" in checkup(banded(np.random.default_rng(3), 0.9, days=days)).passed
    ) == has_passed


@pytest.mark.parametrize(
    ("covered", "ending"), [(0.7, "misses too often."), (0.9, "happened."), (0.99, "it need be.")]
)
def test_the_page_gives_the_findings_verdict(covered, ending):
    assert shown(INTERVALS, banded(np.random.default_rng(3), covered)).answer.endswith(ending)


def held(columns):
    review = reviewing(columns)
    return Asker()(held_shares(judged_model(review, review.model)))


def with_misses(is_missed):
    """The errors are of one size, so that only the misses can cluster."""
    columns = banded(np.random.default_rng(3), 0.9, days=len(is_missed))
    columns["y"] = columns["model"] + np.random.default_rng(3).permutation(
        np.resize([-1, 1], len(is_missed))
    )
    columns["model-lo-90"] = columns["model"] - np.where(is_missed, 0.5, 2)
    columns["model-hi-90"] = columns["model"] + np.where(is_missed, 0.5, 2)
    return columns


def test_misses_in_one_spell_show_less_than_as_many_spread_out():
    days = np.arange(400)
    assert found("intervals-miss", with_misses(days < 80)) == []
    assert (
        len(found("intervals-miss", with_misses(np.random.default_rng(3).permutation(days < 80))))
        == 1
    )


@pytest.mark.parametrize("levels", [1, 2])
def test_a_few_rows_have_wilsons_interval_adjusted_for_the_levels(levels):
    columns = with_misses(np.arange(9) < 3)
    if levels == 2:
        columns |= {"model-lo-95": columns["model"] - 9, "model-hi-95": columns["model"] + 9}
    share = held(columns)[0]
    expected = stats.binomtest(6, 9).proportion_ci(1 - 0.05 / levels, "wilson")
    assert (share.level, share.covered, share.low, share.high) == approx((0.9, 2 / 3, *expected))


def test_a_truth_on_either_limit_is_held():
    columns = with_misses(np.zeros(8, bool))
    columns["y"] = np.where(np.arange(8) % 3, columns["model-lo-90"], columns["model-hi-90"])
    assert held(columns)[0].covered == 1


@pytest.mark.parametrize(
    ("share", "is_narrow", "is_wide"),
    [
        (Held(0.9, 0.865, 0.85, 0.88), True, False),
        (Held(0.9, 0.875, 0.87, 0.88), False, False),
        (Held(0.9, 0.8, 0.7, 0.91), False, False),
        (Held(0.99, 0.975, 0.97, 0.98), True, False),
        (Held(0.8, 0.835, 0.81, 0.86), False, True),
        (Held(0.8, 0.9, 0.79, 0.95), False, False),
    ],
)
def test_a_miss_is_both_sure_and_large(share, is_narrow, is_wide):
    assert (share.is_narrow, share.is_wide) == (is_narrow, is_wide)


def test_the_narrowest_interval_is_told_before_any_wide_one():
    shares = [Held(0.5, 0.9, 0.85, 0.95), Held(0.8, 0.6, 0.55, 0.65), Held(0.9, 0.8, 0.75, 0.85)]
    assert worst_held(shares) == shares[1]
