import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import special, stats
from scored_rows import group_means, t_interval
from task_tables import TABLES, as_read, labelled, scored

from modelacc_gui.metrics.calibration.logistic import FIT_METRICS
from modelacc_gui.metrics.calibration.probabilities import NOT_PROBABILITIES
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.field_figures import FIELD_METRICS, field_influence, gini_of
from modelacc_gui.tasks.scoring import model_scores

TABLE = TABLES["binary"]()
IS_DOG = TABLE["truth"] == "dog"
MARGINS = TABLE.with_columns(good=4 * TABLE["good"] - 1)
LABELLED = labelled("binary", "abbab", "abaab", positive="a")


def test_gini_stretches_auc_with_its_interval():
    found = gini_of(Estimate(0.85, (0.7, 0.95), method="m"))
    assert found == Estimate(approx(0.7), approx((0.4, 0.9)), method="m")


@pytest.mark.parametrize(
    ("auc", "gini"), [(Estimate(0.25), Estimate(-0.5)), (undefined("why"), undefined("why"))]
)
def test_gini_lacks_what_auc_lacks(auc, gini):
    assert gini_of(auc) == gini


@pytest.mark.parametrize("table", [TABLE, MARGINS, TABLE.with_roles(group="site")])
def test_ks_is_scipys(table):
    expected = stats.ks_2samp(table["good"][IS_DOG], table["good"][~IS_DOG]).statistic
    assert table.scores()["ks"].value == approx(expected)


def test_the_interval_of_ks_stays_within_zero_to_one():
    assert scored("dada", [0.9, 0.2, 0.4, 0.6]).scores()["ks"].interval == (0, 1)


@pytest.mark.parametrize("key", FIT_METRICS)
def test_margins_have_no_calibration(key):
    assert MARGINS.scores()[key] == undefined(NOT_PROBABILITIES)


@pytest.mark.parametrize("key", FIELD_METRICS)
def test_labels_have_neither_a_figure_nor_its_influence(key):
    assert "gives labels" in LABELLED.scores()[key].reason
    assert field_influence(Asker(), LABELLED.rule().judged, key) is None


@pytest.mark.parametrize("key", FIELD_METRICS)
def test_influences_sum_to_zero_without_all_being_zero(key):
    found = field_influence(Asker(), TABLE.rule().judged, as_read(key))
    assert abs(found.sum()) < 1e-6 * np.abs(found).sum()


def test_independent_rows_have_walds_interval_for_the_slope():
    fit = sm.Logit(IS_DOG, sm.add_constant(special.logit(TABLE["good"]))).fit(disp=False)
    assert TABLE.scores()["calibration_slope"].interval == approx(fit.conf_int()[1], rel=1e-4)


def test_grouped_rows_have_the_interval_of_their_groups_influences():
    value = IS_DOG.sum() / TABLE["good"].sum()
    influences = (IS_DOG - value * TABLE["good"]) / TABLE["good"].mean()
    found = TABLE.with_roles(group="site").scores()["observed_expected"]
    assert found.interval == approx(t_interval(value + group_means(influences, TABLE["site"])))


def test_the_value_of_grouped_rows_comes_before_its_interval():
    review = TABLE.with_roles(group="site").review()
    found = model_scores(Asker().values_only(), review, "good")["observed_expected"]
    assert found == Estimate(approx(IS_DOG.sum() / TABLE["good"].sum()))
