"""Prediction intervals that do not hold what they say."""

import numpy as np
import pytest
from findings import FIRST_DAY, checkup, found, lasting, shown, times
from scipy.special import ndtri

from modelacc_gui.analyses.forecasts.panels import INTERVALS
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
        (0.81, "too narrow", "problem"),
        (0.6, "far too narrow", "problem"),
        (0.99, "wider than they need be", "note"),
    ],
)
def test_the_words_follow_the_share_that_is_held(covered, how, severity):
    columns = banded(np.random.default_rng(3), covered)
    (finding,) = found("intervals-miss", columns)
    held = (np.abs(columns["y"] - columns["model"]) <= 3 * ndtri(0.5 + covered / 2)).mean()
    assert (finding.title, finding.severity) == (f"The intervals of model are {how}", severity)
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
    ("covered", "ending"), [(0.7, "too narrow."), (0.9, "happened."), (0.99, "it need be.")]
)
def test_the_page_gives_the_findings_verdict(covered, ending):
    assert shown(INTERVALS, banded(np.random.default_rng(3), covered)).answer.endswith(ending)
