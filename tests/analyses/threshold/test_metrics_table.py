"""The table of one model's figures."""

import re

import pytest
from cohorts import cohort, reviewed
from panel_support import (
    arrays,
    binary,
    column_of,
    controls_of,
    cut_at,
    loans,
    multiclass,
    offered,
    prices,
    regression,
    shown,
    wilson,
)
from pytest import approx
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE, REPORTED_METRICS
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import PinnedPoint
from modelacc_gui.review.state.settings import FigureSettings
from modelacc_gui.tasks.binary_figures import probability_scores

TRUTH, FAIR = arrays(loans(), "y", "fair")
HITS = TRUTH[FAIR >= 0.5].sum()


def table(review):
    return shown(METRICS_TABLE, review).grids[0]


def test_chosen_figures_stand_beside_those_of_no_model():
    grid = table(binary(listed_metrics=("roc_auc", "mse", "accuracy")))
    assert grid.columns == ("For '1'", "Value", "95% interval", "No model")
    assert same(
        column_of(grid, "Value"),
        [sk.roc_auc_score(TRUTH, FAIR), sk.accuracy_score(TRUTH, FAIR >= 0.5)],
    )
    assert same(column_of(grid, "No model"), [0.5, 1 - TRUTH.mean()])
    assert grid.columns[: grid.essential][-1] == "95% interval"


def test_a_rate_has_wilsons_interval():
    grid = table(binary(listed_metrics=("recall",)))
    assert column_of(grid, "95% interval") == ["{:.3f}–{:.3f}".format(*wilson(HITS, TRUTH.sum()))]
    assert grid.rows[0][1].text == f"{HITS / TRUTH.sum():.3f}"


def test_a_pinned_point_takes_the_place_of_no_model():
    grid = table(binary(listed_metrics=("recall",), baseline=PinnedPoint(cut_at(0.7)[0])))
    gain = (HITS - TRUTH[FAIR >= 0.7].sum()) / TRUTH.sum()
    assert grid.columns == ("For '1'", "Value", "vs pinned", "95% interval")
    assert grid.rows[0][2].text == f"+{gain:.3f}"


def test_a_tip_works_the_formula_with_the_counts():
    tip = table(binary(listed_metrics=("recall",))).rows[0][1].tip
    assert mentions(tip, "TP", "FN", HITS, TRUTH.sum() - HITS, f"= {HITS / TRUTH.sum():.6g}")


def test_a_tip_says_why_a_figure_is_undefined():
    row = table(binary(listed_metrics=("precision",), cuts=cut_at(2.0))).rows[0]
    assert row[2].text and row[2].text.lower() in row[1].tip.lower()


def test_a_figure_with_no_interval_points_to_the_bootstrap():
    assert "Bootstrap" in table(multiclass(listed_metrics=("roc_auc_hand_till",))).rows[0][2].tip


def test_a_regression_lists_its_errors():
    grid = table(regression(listed_metrics=("mse",)))
    assert grid.columns[0] == "Metric"
    assert grid.rows[0][1].value == approx(sk.mean_squared_error(*arrays(prices(), "y", "far")))


@pytest.mark.parametrize(("beta", "is_listed"), [(1.0, False), (2.0, True), (0.5, True)])
def test_f_beta_is_listed_unless_it_is_f1(beta, is_listed):
    control = controls_of(METRICS_TABLE, binary(beta=beta))["Choose Metrics"]
    assert ("fbeta" in control.value) == ("fbeta" in offered(control)) == is_listed


def test_a_few_metrics_lead_all_the_others():
    few, every = (
        column_of(table(binary(**{FigureSettings.shows_all.key: on})), "For '1'")
        for on in (False, True)
    )
    assert len(few) <= 6 < len(every)
    assert every[: len(few)] == few


@pytest.mark.parametrize(("beta", "label"), [(1.0, "F1"), (2.0, "F2")])
def test_the_first_few_have_the_f_score_in_use(beta, label):
    assert re.findall(r"F\d", " ".join(column_of(table(binary(beta=beta)), "For '1'"))) == [label]


@pytest.mark.parametrize(("listed", "first"), [((), "MSE"), (("mae",), "MAE")])
def test_a_report_lists_the_chosen_metrics_or_else_the_usual(listed, first):
    assert (
        shown(REPORTED_METRICS, regression(listed_metrics=listed)).grids[0].rows[0][0].text == first
    )


@pytest.mark.parametrize(("shows_all", "is_measured"), [(False, False), (True, True)])
def test_calibration_is_measured_only_when_it_is_on_show(shows_all, is_measured):
    review = binary().changed(FigureSettings.shows_all.to(shows_all))
    ask = Asker()
    METRICS_TABLE.show(ask, review)
    known = ask.cache.get(probability_scores(review.one_class(review.model)))
    assert (known is not None) == is_measured


@pytest.mark.parametrize(
    "make",
    [
        binary,
        lambda: binary(rounds=30),
        lambda: binary(roles={"group": "region"}),
        lambda: reviewed(cohort().columns()),
    ],
    ids=["plain", "bootstrapped", "grouped", "censored"],
)
def test_the_first_few_are_the_same_among_all_the_figures(make):
    review = make().changed(FigureSettings.listed.to(("recall", "f1", "roc_auc")))
    few = table(review).rows
    assert table(review.changed(FigureSettings.shows_all.to(True))).rows[: len(few)] == few
