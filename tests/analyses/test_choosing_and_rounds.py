import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from sklearn.datasets import make_classification
from sklearn.metrics import mean_squared_error, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
from support import SAMPLES, review_of, transactions

from modelacc_gui import InputError, evaluate, evaluate_file
from modelacc_gui.analyses.choose.razor import recommend
from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.datasets.ranked import dataset_scores
from modelacc_gui.analyses.datasets.results import rank_result
from modelacc_gui.analyses.lab.experiments import experiment, experiment_frame
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.data.roles import DatasetRoles, Input, RoundRoles
from modelacc_gui.data.table import Source
from modelacc_gui.request.opening import opened, opened_for_ranking
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import BootstrapSettings, ChooseSettings, LabSettings


def test_a_verdict_never_calls_models_equal():
    random = np.random.default_rng(0)
    truth = np.arange(400) % 2
    scores = {name: skill * truth + random.normal(size=400) for name, skill in (("a", 1), ("b", 1))}
    alike = evaluate(truth, scores, bootstrap=200)["comparisons"][0]["verdict"]
    assert (
        "No difference in ROC AUC is shown" in alike and "does not make the models equal" in alike
    )
    scores["b"] += 2 * truth
    assert (
        "'b' is clearly better on ROC AUC" in evaluate(truth, scores)["comparisons"][0]["verdict"]
    )


def test_folds_are_measured_one_by_one():
    frame, folds = (
        pl.read_csv(SAMPLES / "house_prices.csv"),
        evaluate_file(SAMPLES / "house_prices.csv")["folds"],
    )
    expected = [
        mean_squared_error(f["actual"], f["pred_forest"]) for f in frame.partition_by("fold")
    ]
    assert folds["models"][1]["values"] == approx(expected)
    assert folds["pairs"][0]["p"] < 0.05


def test_the_razor_picks_the_simplest_that_is_good_enough():
    sizes = {"score_keywords": 1, "score_linear": 2, "score_neural": 3}
    review, ask = review_of(SAMPLES / "legal_review.csv", complexities=sizes), Asker()
    chosen = [
        recommend(ask, review.changed(ChooseSettings.margin.to(m))).razor.chosen.name
        for m in (None, 0.006, 0.02, 0.2)
    ]
    # The linear model is 0.0057 behind, but 0.006 lies inside that loss's interval.
    assert chosen == ["score_neural", "score_neural", "score_linear", "score_keywords"]
    by_loss = review.changed(
        ChooseSettings.metric.to("brier")
        | BootstrapSettings.rounds.to(100)
        | ChooseSettings.margin.to(0.02)
    )
    assert recommend(ask, by_loss).razor.chosen.name == "score_linear"


def test_cv_results_are_read_as_scikit_learn_saves_them(tmp_path):
    search = GridSearchCV(
        DecisionTreeClassifier(random_state=0), {"max_depth": [1, 2, 4, 8]}, return_train_score=True
    )
    results = pd.DataFrame(search.fit(*make_classification(300, random_state=1)).cv_results_)
    results.to_csv(tmp_path / "cv.csv")
    found = simplest_result(Asker(), review_of(tmp_path / "cv.csv")).as_json()
    assert found["best"]["complexity"] == search.best_params_["max_depth"]
    assert [c["se"] for c in found["candidates"]] == approx(list(results.std_test_score / 2))


def test_wide_and_long_score_tables_rank_alike_and_gaps_are_reported(write):
    long = pl.read_csv(SAMPLES / "benchmark_scores.csv")
    wide = write(long.pivot("model", index="dataset"))
    with pytest.raises(InputError, match="higher_is_better="):
        review_of(wide)
    roles, ask = DatasetRoles(higher_is_better=True), Asker()
    assert (
        rank_result(ask, opened(ask, Input(Source(wide), roles))).as_json()
        == rank_result(ask, review_of(write(long, "l.csv"))).as_json()
    )
    holed = rank_result(ask, review_of(write(long.slice(1)))).as_json()
    assert len(holed["datasets"]) == 15 and "boosting on dataset 01" in holed["warnings"][0]


def test_several_files_and_one_split_file_give_the_same_scores(write):
    frame, ask = transactions(), Asker()
    parts = frame.sort("region").partition_by("region")
    files = [Source(write(part.drop("region"), f"{part['region'][0]}.csv")) for part in parts]
    expected = [
        [roc_auc_score(part["y_true"], part[name]) for name in ("score_a", "score_b")]
        for part in parts
    ]
    for sources, roles in (
        (files, DatasetRoles()),
        ([Source(write(frame))], DatasetRoles(dataset="region")),
    ):
        table = dataset_scores(ask, opened_for_ranking(ask, sources, roles, None))
        assert table.datasets == ("east", "north", "south") and table.scores == approx(
            np.array(expected)
        )


def split_of(path):
    return bias_variance_result(
        ask := Asker(), opened(ask, Input(Source(path), RoundRoles()))
    ).as_json()


ROUNDS = pl.DataFrame(
    {
        "round": [1, 1, 2, 2, 3, 3],
        "id": list("ababab"),
        "y": [0.5, 1] * 3,
        "pred": [1.0, 2, 2, 4, 3, 9],
    }
)


def test_long_and_wide_rounds_agree(write):
    wide = ROUNDS.with_columns(pl.format("round_{}", "round").alias("round")).pivot(
        "round", index=["id", "y"]
    )
    long_result, wide_result = (split_of(write(frame))["results"][0] for frame in (ROUNDS, wide))
    assert long_result["variance"] == wide_result["variance"] == approx((2 / 3 + 26 / 3) / 2)


def test_uneven_rounds_weigh_each_point_equally_and_say_so(write):
    result = split_of(write(ROUNDS.head(5)))
    assert result["results"][0]["variance"] == approx((2 / 3 + 1) / 2)
    assert "every point counts equally" in result["warnings"][0]


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (ROUNDS.head(2), "only one round"),
        (pl.concat([ROUNDS, ROUNDS.tail(1)]), "'b' is a duplicate id in round 3"),
        (transactions(50), "An ordinary predictions file"),
    ],
)
def test_what_is_not_repeated_predictions_is_refused_with_the_reason(write, frame, reason):
    with pytest.raises(InputError, match=reason):
        split_of(write(frame))


def test_the_labs_export_reads_back_to_the_labs_own_terms(write):
    run, _ = experiment(
        Asker(), Review().changed(LabSettings.family.to("polynomial") | LabSettings.size.to(12))
    )
    results = split_of(write(experiment_frame(run)))["results"]
    for key in ("loss", "bias2", "variance", "noise"):
        assert [result[key] for result in results] == approx(run.terms[key])
