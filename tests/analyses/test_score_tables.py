"""Searches with failed fits, with means alone, and with parameters that are simpler when larger."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support import review_of

from modelacc_gui import InputError
from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.choose.search_panels import VALIDATION
from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.search_names import larger_is_simpler
from modelacc_gui.data.table import Source
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review

FOLDS = {8: [0.84, 0.80, 0.88], 16: [np.nan, 0.95, 0.97], 2: [0.70, 0.74, 0.78]}
MEANS = "degree,train_mse,test_mse\n5,14.2,18.9\n1,21.7,24.2\n7,11.5,21.0\n2,19.6,19.2\n"


def simplest(path, **settings):
    return simplest_result(Asker(), review_of(path, **settings)).as_json()


def wide(scores):
    rows = [
        {"param_max_depth": depth} | {f"split{n}_test_score": s for n, s in enumerate(own)}
        for depth, own in scores.items()
    ]
    return pd.DataFrame(rows)


def long(scores):
    rows = [(depth, n, s) for depth, own in scores.items() for n, s in enumerate(own)]
    return pd.DataFrame(rows, columns=["depth", "fold", "accuracy"]).sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    "frame",
    [wide(FOLDS), wide(FOLDS).fillna(-np.inf), long(FOLDS), long(FOLDS).dropna()],
    ids=["wide", "infinite", "long", "absent"],
)
def test_a_candidate_that_failed_on_a_fold_does_not_compete(write, frame):
    found = simplest(write(frame.to_csv(index=False)))
    assert (found["best"]["complexity"], found["best"]["mean"]) == approx((8, 0.84))
    assert "depth 16" in " ".join(found["warnings"])


def test_a_fold_that_failed_for_all_counts_against_none(write):
    scores = {depth: [np.nan, *own[1:]] for depth, own in FOLDS.items()}
    found = simplest(write(wide(scores).to_csv(index=False)))
    assert [each["mean"] for each in found["candidates"]] == approx([0.76, 0.84, 0.96])


def test_a_search_in_which_every_fit_failed_is_refused(write):
    path = write(wide({2: [np.inf] * 3, 4: [np.inf] * 3}).to_csv(index=False))
    with pytest.raises(InputError, match="No candidate has a finite score"):
        simplest(path)


@pytest.mark.parametrize("diverged", ["inf", "-inf", "1e30"])
def test_a_diverged_trial_leaves_the_best_one_best(write, diverged):
    path = write(
        "number,value,params_max_depth,state\n"
        f"0,0.43,3,COMPLETE\n1,{diverged},10,COMPLETE\n2,0.40,12,COMPLETE\n3,0.5,2,COMPLETE\n"
    )
    review = Review().holding(load(Input(Source(path), FoldRoles(higher_is_better=False))))
    found = simplest_result(Asker(), review).as_json()
    assert (found["best"]["complexity"], found["chosen"]["complexity"]) == (12, 12)


@pytest.mark.parametrize(
    "name",
    [
        *("param_tfidf__min_df", "params_min_count", "param_l2_leaf_reg", "params_lambda_l1"),
        *("minsplit", "param_minInstancesPerNode", "param_net__l2", "params_dropout_rate"),
        *("param_xgb__gamma", "param_min_support", "param_reg_param"),
    ],
)
def test_floors_are_simpler_when_larger_as_penalties_are(name):
    assert larger_is_simpler(name)


@pytest.mark.parametrize("name", ["param_tfidf__max_df", "param_min_max__degree", "params_min_lr"])
def test_names_that_only_resemble_a_floor_are_simpler_when_smaller(name):
    assert larger_is_simpler(name) is False


def test_gamma_takes_its_meaning_from_the_other_parameters():
    assert larger_is_simpler("param_gamma", ["param_max_depth"])
    assert not larger_is_simpler("param_gamma", ["param_C"])
    assert not larger_is_simpler("param_svc__gamma", ["param_forest__max_depth"])


def test_the_largest_good_min_df_is_chosen(write):
    scores = {2: [0.89, 0.91], 50: [0.7, 0.72], 1: [0.885, 0.905], 10: [0.885, 0.905]}
    frame = wide(scores).rename(columns={"param_max_depth": "param_tfidf__min_df"})
    assert simplest(write(frame.to_csv(index=False)))["chosen"]["complexity"] == 10


def test_ranges_run_the_other_way_where_larger_is_simpler(write):
    path = write(
        "n_neighbors,train_accuracy,test_accuracy\n"
        "5,.93,.80\n200,.70,.69\n20,.88,.86\n1,1,.75\n100,.78,.77\n"
    )
    detail = VALIDATION.show(Asker(), review_of(path)).footnote
    assert "At n_neighbors 100 and above it underfits" in detail
    assert "At n_neighbors 5 and below it overfits" in detail


@pytest.mark.parametrize(
    "metrics", [("ROC", "Sens", "Spec"), ("Accuracy", "Mean_F1", "Mean_Pos_Pred_Value")]
)
def test_carets_summaries_are_judged_on_their_first_metric(write, metrics):
    header = ",".join(["mtry", *metrics, *(f"{name}SD" for name in metrics)])
    rows = "6,.885,.7,.7,.03,.1,.1\n2,.85,.9,.6,.03,.1,.1\n4,.88,.8,.8,.02,.1,.1\n"
    found = simplest(write(f"{header}\n{rows}"), resamples=9)
    assert (found["limit"], found["chosen"]["complexity"]) == approx((0.885 - 0.03 / 3, 4))


def test_means_alone_have_a_best_with_no_standard_error(write):
    best = simplest(write(MEANS))["best"]
    assert (best["complexity"], best["se"], best["train_mean"]) == (5, None, 14.2)


def test_means_alone_take_a_margin(write):
    assert simplest(write(MEANS), margin=0.5)["chosen"]["complexity"] == 2
