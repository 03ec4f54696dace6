import pandas as pd
from pytest import approx
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
from support import SAMPLES, review_of

from modelacc_gui.analyses.choose.razor import recommend
from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.lab.experiments import experiment, experiment_frame
from modelacc_gui.analyses.variance.topic import bias_variance_result
from modelacc_gui.data.roles import Input, RoundRoles
from modelacc_gui.data.table import Source
from modelacc_gui.request.opening import opened
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import BootstrapSettings, ChooseSettings, LabSettings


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


def split_of(path):
    return bias_variance_result(
        ask := Asker(), opened(ask, Input(Source(path), RoundRoles()))
    ).as_json()


def test_the_labs_export_reads_back_to_the_labs_own_terms(write):
    run, _ = experiment(
        Asker(), Review().changed(LabSettings.family.to("polynomial") | LabSettings.size.to(12))
    )
    results = split_of(write(experiment_frame(run)))["results"]
    for key in ("loss", "bias2", "variance", "noise"):
        assert [result[key] for result in results] == approx(run.terms[key])
