"""Each group's rates against the reference's, on counts made by hand."""

import math

import numpy as np
import polars as pl
import pytest
from panel_support import arrays, with_groups
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep
from support import loans
from table_support import same

from modelacc_gui import evaluate_file
from modelacc_gui.analyses.fairness.ratios import FAIRNESS_RATES, disparities, standings_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker

CELLS = {"few": (3, 3, 2, 10), "men": (90, 10, 40, 160), "women": (30, 50, 10, 90)}


def standings(cells=CELLS, **settings):
    return standings_of(Asker(), with_groups(cells, **settings), "fair")


def test_the_largest_group_is_the_reference():
    assert [(each.group.name, each.group.rows, each.is_reference) for each in standings()] == [
        ("men", 300, True),
        ("women", 180, False),
        ("few", 18, False),
    ]


@pytest.mark.parametrize("reference", ["few", "women"])
def test_another_reference_can_be_chosen(reference):
    assert [each.group.name for each in standings(reference=reference) if each.is_reference] == [
        reference
    ]


def test_a_ratio_is_the_groups_rate_over_the_references():
    men, women, _ = standings()
    assert same(
        [women.ratio(key).value for key in FAIRNESS_RATES],
        [40 / 180 / (130 / 300), 0.5, 0.375 / 0.9, 0.75 / (90 / 130)],
    )
    assert (men.ratio("recall").value, men.ratio("recall").interval) == (1, None)


@pytest.mark.parametrize(("positives", "is_too_few"), [(29, True), (30, False), (31, False)])
@pytest.mark.parametrize("reference", ["a", "b"])
def test_a_rate_needs_thirty_rows_on_both_sides(positives, is_too_few, reference):
    found = standings({"a": (50, 50, 9, 90), "b": (9, positives - 9, 9, 60)}, reference=reference)
    assert next(each for each in found if not each.is_reference).is_too_few("recall") == is_too_few


@pytest.mark.parametrize("reference", ["men", "women"])
def test_sure_disparities_come_widest_first(reference):
    assert [key for _, key in disparities(standings(reference=reference))] == [
        "recall",
        "flag_rate",
    ]


@pytest.mark.parametrize(("hits", "is_listed"), [(790, True), (800, False), (810, False)])
def test_a_sure_gap_within_four_fifths_is_no_disparity(hits, is_listed):
    found = disparities(standings({"a": (1001, 0, 0, 9), "b": (hits, 1000 - hits, 0, 9)}))
    assert ("recall" in [key for _, key in found]) == is_listed


@pytest.mark.parametrize(("others", "is_listed"), [(0, True), (1, False)])
def test_more_groups_need_more_evidence(others, is_listed):
    """Katz's z is 2.61. Four rates need 2.50, and twice as many 2.73."""
    cells = {"a": (60, 40, 0, 1), "b": (41, 59, 0, 0)} | {
        f"c{n}": (1, 1, 0, 0) for n in range(others)
    }
    assert ("recall" in [key for _, key in disparities(standings(cells))]) == is_listed


def test_weighted_rows_count_as_kishs_effective_size():
    review = with_groups(CELLS, {"weight": "w"})
    rows = review.data.table.read(["group", "y", "fair", "w"]).filter(group="women", y=1)
    hits, weights = arrays(rows.with_columns(pl.col("fair") > 0.5), "fair", "w")
    share = standings_of(Asker(), review, "fair")[1].shares["recall"]
    assert share.value == approx(np.average(hits, weights=weights))
    assert share.effective == approx(weights.sum() ** 2 / (weights**2).sum(), rel=0.1)


def test_a_column_of_groups_must_be_chosen():
    with pytest.raises(Unavailable):
        standings(fairness=None)


FRAME = loans()

SCORE = FRAME["score"].to_numpy()


def test_ratios_are_statsmodels_and_a_small_group_is_too_few(write):
    _, second, third = evaluate_file(write(FRAME), fairness="site")["models"][0]["fairness"]
    counts = [
        each
        for site in "ba"
        for each in ((SCORE[FRAME["site"] == site] >= 0.5).sum(), (FRAME["site"] == site).sum())
    ]
    assert second["intervals"]["flag_rate_ratio"] == approx(
        confint_proportions_2indep(*counts, compare="ratio", method="log-adjusted")
    )
    assert "recall_ratio" in third["too_few"] and not second["too_few"]


def test_many_even_groups_seldom_give_a_disparity(write):
    results = [
        evaluate_file(
            write(loans(seed=seed).with_columns(site=np.arange(3000) % 10)), fairness="site"
        )
        for seed in range(40)
    ]
    assert (
        sum("disparity" in [each["kind"] for each in result["findings"]] for result in results) <= 4
    )


def test_a_weighted_share_is_worth_the_trials_that_would_be_as_steady():
    review = with_groups(CELLS, {"weight": "w"})
    rows = review.data.table.read(["group", "y", "fair", "w"]).filter(group="men", y=0)
    alarms, weights = arrays(rows.with_columns(pl.col("fair") > 0.5), "fair", "w")
    rate = np.average(alarms, weights=weights)
    variance = ((weights * (alarms - rate)) ** 2).sum() / weights.sum() ** 2
    share = standings_of(Asker(), review, "fair")[0].shares["fpr"]
    assert share.effective == approx(rate * (1 - rate) / variance, rel=0.01)


def test_a_weighted_rate_with_no_rows_is_undefined():
    found = standings_of(
        Asker(), with_groups({"a": (9, 9, 9, 9), "b": (0, 0, 5, 5)}, {"weight": "w"}), "fair"
    )
    assert found[1].ratio("recall").value is None


@pytest.mark.parametrize(
    ("hits", "groups", "is_listed"), [(42, 2, False), (39, 3, True), (39, 5, False), (37, 5, True)]
)
def test_the_evidence_needed_follows_bonferroni(hits, groups, is_listed):
    z = math.log(60 / hits) / math.sqrt(1 / 60 + 1 / hits - 2 / 100)
    cells = {"a": (60, 40, 0, 1), "b": (hits, 100 - hits, 0, 0)} | {
        f"c{n}": (1, 1, 0, 0) for n in range(groups - 2)
    }
    assert (z > stats.norm.isf(0.025 / (4 * (groups - 1)))) == is_listed
    assert ("recall" in [key for _, key in disparities(standings(cells))]) == is_listed
