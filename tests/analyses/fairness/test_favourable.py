"""Fairness on the outcome that people want, and between groups that share their months."""

import numpy as np
import polars as pl
import pytest
from panel_support import binary, shown, with_groups
from pytest import approx
from scipy.special import expit
from statsmodels.stats.proportion import confint_proportions_2indep
from table_support import mentions

from modelacc_gui.analyses.fairness.ratios import disparities, standings_of
from modelacc_gui.analyses.fairness.topic import FAIRNESS, GROUP_RATIOS
from modelacc_gui.review.questions.asking import Asker

# 5% of the old and 15% of the young are flagged: three times as many, yet 85% against 95% pass.
CELLS = {"old": (30, 70, 20, 880), "young": (50, 50, 40, 460)}


@pytest.mark.parametrize(("outcome", "hits"), [("flagged", (90, 50)), ("unflagged", (510, 950))])
def test_the_ratio_is_that_of_the_named_outcome(outcome, hits):
    review = with_groups(CELLS, favourable=outcome)
    young = GROUP_RATIOS.model_json(Asker(), review, "fair")["fairness"][1]
    counts = (hits[0], 600, hits[1], 1000)
    assert (young["flag_rate"], young["favourable_rate"]) == approx((0.15, hits[0] / 600))
    assert young["favourable_ratio"] == approx(hits[0] / 600 / (hits[1] / 1000))
    assert young["intervals"]["favourable_ratio"] == approx(
        confint_proportions_2indep(*counts, compare="ratio", method="log-adjusted")
    )


def test_no_outcome_is_favourable_unless_it_is_named():
    young = GROUP_RATIOS.model_json(Asker(), with_groups(CELLS), "fair")["fairness"][1]
    assert (young["favourable_rate"], young["favourable_ratio"]) == (None, None)


@pytest.mark.parametrize(("outcome", "keys"), [("flagged", ["favourable"]), ("unflagged", [])])
def test_only_the_favourable_outcome_is_held_to_four_fifths(outcome, keys):
    found = disparities(standings_of(Asker(), with_groups(CELLS, favourable=outcome), "fair"))
    assert [key for _, key in found] == keys


def test_the_page_says_which_outcome_it_means():
    cells = {"old": CELLS["old"], "young": (150, 50, 150, 250)}
    panel = shown(FAIRNESS, with_groups(cells, favourable="unflagged"))
    assert mentions(panel.answer, "not being flagged", "young", "0.53", "50.0%", "95.0%")
    assert panel.grids[0].columns[2:4] == ("Favourable rate", "Favourable rate: ratio to old")


def test_a_heading_has_no_room_for_a_long_name():
    cells = {"those of sixty years and over": CELLS["old"], "young": CELLS["young"]}
    (grid, _) = shown(FAIRNESS, with_groups(cells)).grids
    assert grid.columns[3] == "Flag rate: ratio to the reference"
    assert grid.rows[0][0].text == "those of sixty years and over (reference)"


def in_branches(random, are_shared):
    """The flag rate swings from branch to branch, and is the same for both groups."""
    branch = np.arange(2400) % 24
    is_young = random.random(2400) < 0.4 if are_shared else branch < 10
    is_flagged = random.random(2400) < expit(random.normal(-1, 1, 24))[branch]
    frame = pl.DataFrame(
        {
            "branch": branch,
            "young": is_young,
            "y": np.arange(2400) % 5 // 4,
            "fair": 0.9 * is_flagged,
        }
    )
    review = binary(frame, ("fair",), {"group": "branch"}, fairness="young")
    return standings_of(Asker(), review, "fair")[1].ratio("flag_rate").interval


@pytest.mark.parametrize(("are_shared", "widths"), [(True, (1.2, 1.45)), (False, (2, 4))])
def test_a_swing_that_both_groups_share_cancels_in_their_ratio(are_shared, widths):
    random = np.random.default_rng(0)
    low, high = np.transpose([in_branches(random, are_shared) for _ in range(40)])
    assert ((low < 1) & (high > 1)).mean() >= 0.9
    assert widths[0] < np.median(high / low) < widths[1]
