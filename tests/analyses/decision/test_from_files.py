"""The field's figures, money, bands, zones and fairness, against statsmodels, SciPy and sums."""

import duckdb
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from scipy.special import logit
from support import leaves, loans, review_of

from modelacc_gui import InputError, evaluate, evaluate_file
from modelacc_gui.metrics.binary.ks import widest_gap
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.report.rule import decision_rule
from modelacc_gui.review.questions.asking import Asker

FRAME = loans()
TRUTH = FRAME["y_true"].to_numpy()
SCORE = FRAME["score"].to_numpy()


@pytest.mark.parametrize("size", [3000, 60_000])
def test_the_calibration_line_is_statsmodels(size):
    truth, score = (loans(size)[name].to_numpy() for name in ("y_true", "score"))
    (model,) = evaluate(truth, score)["models"]
    free = sm.Logit(truth, sm.add_constant(logit(score))).fit(disp=0)
    fixed = sm.GLM(truth, np.ones(size), sm.families.Binomial(), offset=logit(score)).fit()
    for key, fit in (("calibration_slope", free), ("calibration_intercept", fixed)):
        assert model[key] == approx(fit.params[-1], abs=1e-8)
        assert model["intervals"][key] == approx(fit.conf_int()[-1], abs=1e-5)
    assert model["observed_expected"] == approx(truth.sum() / score.sum())


def test_with_groups_the_slope_has_the_clustered_error():
    groups = np.arange(3000) // 10
    low, high = evaluate(TRUTH, SCORE, groups=groups)["models"][0]["intervals"]["calibration_slope"]
    fit = sm.Logit(TRUTH, sm.add_constant(logit(SCORE))).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": groups}
    )
    assert (high - low) / 2 == approx(stats.t.ppf(0.975, 299) * fit.bse[1], rel=1e-3)


def test_separated_classes_have_no_slope():
    (model,) = evaluate([0, 0, 1, 1], [0.1, 0.2, 0.7, 0.9])["models"]
    assert (
        model["calibration_slope"] is None and "separate" in model["undefined"]["calibration_slope"]
    )


@given(*[st.lists(st.integers(0, 8), min_size=1, max_size=15)] * 2)
def test_ks_is_scipys(positives, negatives):
    ranked = rank_scores(
        np.arange(len(positives + negatives)) < len(positives),
        np.array(positives + negatives, float),
    )
    assert widest_gap(ranked).gap == approx(
        stats.ks_2samp(positives, negatives, method="exact").statistic
    )


def test_money_is_the_sum_of_each_rows_cost_and_the_cheapest_is_the_cheapest(write):
    def costs(threshold):
        return np.where(
            TRUTH, 0.5 * FRAME["amount"] * (threshold > SCORE), 20 * (threshold <= SCORE)
        )

    (model,) = evaluate_file(
        write(FRAME), cost_fn_column="amount", cost_fn=0.5, cost_fp=20, goal="min-cost"
    )["models"]
    assert model["cost"] == approx(min(costs(each).sum() for each in np.unique(SCORE)))
    saved = stats.ttest_1samp(costs(2) - costs(model["threshold"]), 0).confidence_interval()
    low, high = model["money"]["intervals"]["saving_over_nobody"]
    assert high == approx(3000 * saved.high)
    assert low < 3000 * saved.low  # The threshold was picked on these rows.


def test_counts_give_what_the_expanded_file_gives(write):
    counted = FRAME.head(400).with_columns(k=np.arange(400) % 3 + 1)
    options = {"cost_fn_column": "amount", "bands": 5, "review_from": 0.2, "fairness": "site"}
    short = evaluate_file(write(counted), count="k", **options)
    long = evaluate_file(
        write(counted[np.repeat(np.arange(400), counted["k"])].drop("k")), **options
    )
    for key in ("money", "bands", "zones", "fairness", "ks", "calibration_slope"):
        assert leaves(short["models"][0][key]) == approx(leaves(long["models"][0][key]))


@pytest.mark.parametrize(
    ("cell", "cause"), [("n.n.", "not a number"), ("-5", "negative"), ("", "missing")]
)
def test_a_bad_amount_is_refused_with_its_line(write, cell, cause):
    with pytest.raises(InputError, match=f"line 4.*{cause}"):
        evaluate_file(
            write(f"y_true,score,amount\n1,0.9,5\n0,0.2,\n1,0.4,{cell}\n"), cost_fn_column="amount"
        )


def test_a_scorecards_bands_and_queue_are_in_its_own_units(write):
    points = (600 - 40 * logit(SCORE)).round()
    path = write(FRAME.with_columns(score=points))
    (model,) = evaluate_file(
        path, score="score", reverse="score", bands=4, threshold=600, review_from=650
    )["models"]
    for band in model["bands"]:
        inside = (points >= band["low"]) & (points <= band["high"])
        assert (band["rows"], band["positives"], band["mean_score"]) == (
            inside.sum(),
            TRUTH[inside].sum(),
            approx(points[inside].mean()),
        )
    assert model["bands"][0]["low"] == points.min()
    assert model["zones"][1]["rows"] == ((points > 600) & (points <= 650)).sum()


def test_the_rule_of_three_zones_runs_in_sql(write):
    path = write(FRAME)
    rule = decision_rule(Asker(), review_of(path, review_from={"score": 0.2}), "sql")
    found = dict(duckdb.read_csv(path).aggregate(f"{rule}, count(*)").fetchall())
    assert found == {
        zone["name"]: zone["rows"]
        for zone in evaluate_file(path, review_from=0.2)["models"][0]["zones"]
    }
