"""Tables whose names or shapes invite a wrong guess. Lines are separated by " / "."""

import pandas as pd
import pytest
from pytest import approx
from support import json_of, review_of

from modelacc_gui import InputError, evaluate_file, rank
from modelacc_gui.data.roles import CurveRoles, DatasetRoles, FoldRoles, Input, RoundRoles
from modelacc_gui.data.table import Source
from modelacc_gui.report.output import rendered
from modelacc_gui.report.results import result_for
from modelacc_gui.request.opening import opened
from modelacc_gui.review.questions.asking import Asker

ERRORS = "10.5,11.5 / {}20.5,19.5 / {}30.5,31.5"
READ_RIGHT = [
    ("default,Label,Score / 1,1,0.95 / 1,1,0.9 / 1,0,0.7 / 0,0,0.8 / 0,0,0.92", "default", "roc_auc", [1]),
    ("true_label,label,score / 1,1,0.95 / 1,0,0.7 / 0,0,0.8 / 0,1,0.6", "true_label", "roc_auc", [0.75]),
    ("buy,Label,Score_CH,Score_MM / CH,CH,.9,.1 / MM,CH,.7,.3 / CH,MM,.4,.6 / MM,MM,.2,.8", "buy", "accuracy", [0.5]),
    ("species,Label,Score / a,a,0.9 / a,b,0.5 / b,b,0.8 / c,c,0.45 / c,b,0.6", "species", "accuracy", [0.6]),
    ("Label,Score,mobile / 1,0.9,0 / 0,0.4,1 / 1,0.3,1 / 0,0.1,0", "Label", "roc_auc", [0.75]),
    ("target,prediction_label,prediction_score / 1,1,0.9 / 1,1,0.35 / 0,0,0.8 / 0,0,0.95", "target", "roc_auc", [1]),
    ("y_true,y_pred,max_prob / 1,1,0.9 / 1,1,0.6 / 0,0,0.8 / 0,0,0.95", "y_true", "roc_auc", [1]),
    ("km,actual_time,predicted_time / 3," + ERRORS.format("4,", "5,"), "actual_time", "mae", [1]),
    ("Obs,y,predicted / 1," + ERRORS.format("2,", "3,"), "y", "mae", [1]),
    ("age,response,predict / 30," + ERRORS.format("41,", "52,"), "response", "mae", [1]),
    ("id,actual,predicted / 1," + ERRORS.format("2,", "3,") + " / Mean,20.5,21 / Std,10,11.1", "actual", "mae", [1]),
    ("actual,predicted / $900.00,$950.50 / $800.50,$750.00 / $700.00,$750.50", "actual", "mae", [50.5]),
    ("churn,prediction,correct / 1,1,1 / 0,0,1 / 0,0,1 / 0,1,0 / 0,0,1", "churn", "accuracy", [0.8]),
    ("x,y,class,prob / 0.1,2.5,1,0.9 / 0.4,1.5,0,0.2 / 0.3,3.5,1,0.6 / 0.7,0.5,0,0.4", "class", "roc_auc", [1]),
    (",model,y_true,y_prob / 0,a,1,0.9 / 1,a,0,0.2 / 2,b,1,0.4 / 3,b,0,0.6", "y_true", "roc_auc", [1, 0]),
    ("actual,pred_1,pred_2 / 1,1.5,1 / 2,2.5,2.5 / 3,2.5,3 / 2,1.5,2.5", "actual", "mae", [0.5, 0.25]),
    ("label,pred_1,pred_2 / 0,0,0 / 1,1,1 / 2,2,2 / 1,1,0", "label", "accuracy", [1, 0.75]),
    ("y_true,proba_0,proba_1 / -1,0.8,0.2 / 1,0.3,0.7 / -1,0.6,0.4", "y_true", "roc_auc", [1]),
    ("# y_true y_pred y_prob / 1 1 0.9 / 0 1 0.6 / 1 0 0.4 / 0 0 0.2", "y_true", "roc_auc", [0.75]),
    ("text,label,pred / foo,1,1 / bar,0,0 / baz,0,0 / Overall a great film,1,0", "label", "accuracy", [0.75]),
    ("y_true,y_pred,size / 1,1,40 / 1,0,10 / 0,1,5 / 0,0,945", "y_true", "accuracy", [0.985]),
    ("y_true,y_pred / cat,cat / dog,dog / cat,bird / dog,cat", "y_true", "accuracy", [0.5]),
    ("inst# actual predicted error prediction / 1 1:no 1:no 0.9 / 2 2:yes 1:no + 0.6", "actual", "accuracy", [0.5]),
    ('label,probability,prediction / 1,"[0.1,0.9]",1 / 0,"[0.7,0.3]",0 / 0,"[0.4,0.6]",1', "label", "roc_auc", [1]),
    ('"obs","pred" / "1",10,11.5 / "2",20,21.5 / "3",30,31.5', "obs", "mae", [1.5]),
    ('{"model": "lr", "y_true": [1, 0, 1], "y_prob": [0.9, 0.2, 0.6]}', "y_true", "roc_auc", [1]),
]  # fmt: skip


@pytest.fixture
def table(write):
    return lambda text, name="table.csv": write(text.replace(" / ", "\n") + "\n", name)


@pytest.mark.parametrize(("text", "truth", "metric", "values"), READ_RIGHT)
def test_the_values_keep_the_guess_right(table, text, truth, metric, values):
    result = evaluate_file(table(text))
    assert (result["truth"], [model[metric] for model in result["models"]]) == (
        truth,
        approx(values),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("charges,Label / 10.5,12.1 / 20.5,18.2 / 30.5,27.3", "'charges' or 'Label'"),
        ("default,Label,Score / 1,1,0.9 / 0,1,0.6 / 1,0,0.4 / 0,0,0.1", "'default' or 'Label'"),
        ("actual;predicted / 1.200;1.100 / 900;950 / 800;1.010", "decimal="),
        (
            "y_true,proba_0,proba_1,proba_2 / 1,.8,.1,.1 / 2,.1,.8,.1 / 3,.1,.1,.8",
            "never by position",
        ),
    ],
)
def test_what_reads_two_ways_is_refused(table, text, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_file(table(text))


def test_ids_that_come_again_are_said_to(table):
    text = "id,y,score / 1,1,0.9 / 2,0,0.2 / 3,0,0.3 / 3,0,0.4 / 1,1,0.6"
    assert "count ids, not rows" in " ".join(evaluate_file(table(text))["warnings"])


def test_a_submission_joins_to_its_truth_once_the_truth_is_named(table):
    scores, truth = (
        table("id,label / 1,0.9 / 2,0.2 / 3,0.6"),
        table("id,label / 3,1 / 2,0 / 1,1", "t.csv"),
    )
    with pytest.raises(InputError, match="truth="):
        evaluate_file(scores, join=truth, on="id")
    assert (
        evaluate_file(scores, join=truth, on="id", truth="label (t)")["models"][0]["roc_auc"] == 1
    )
    long = table("id,model,prob / 1,a,0.9 / 2,a,0.2 / 3,a,0.5 / 2,b,0.6 / 1,b,0.4 / 3,b,0.1")
    assert [m["roc_auc"] for m in evaluate_file(long, join=truth, on="id")["models"]] == [1, 0]


def test_a_pandas_period_column_is_only_a_feature(tmp_path):
    frame = pd.DataFrame({"y": [1, 0], "score": [0.9, 0.1], "month": pd.Period("2020-01")})
    frame.to_parquet(tmp_path / "t.parquet")
    assert evaluate_file(tmp_path / "t.parquet")["models"][0]["roc_auc"] == 1


def result(path, roles):
    review = opened(ask := Asker(), Input(Source(path), roles))
    return result_for(ask, review).as_json()


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        (
            "depth,fold,score,train_error / 1,1,0.80,0.2 / 1,2,0.82,0.21 / 8,1,0.70,0.01 / 8,2,0.72,0.02",
            1,
        ),
        (
            "cost_complexity,fold,accuracy / 0.001,1,0.80 / 0.001,2,0.84 / 0.1,1,0.80 / 0.1,2,0.83",
            0.1,
        ),
        (
            "param_min_samples_split,split0_test_score,split1_test_score / 2,0.80,0.84 / 100,0.80,0.83",
            100,
        ),
        ("param_max_depth,split0_test_score,split1_test_score / ,0.80,0.84 / 3,0.80,0.83", 3),
    ],
)
def test_the_razor_reads_the_held_out_score_and_the_simple_end(table, text, chosen):
    assert result(table(text), FoldRoles(higher_is_better=True))["chosen"]["complexity"] == chosen
    if "split0" in text:
        assert b"image/svg" in rendered(Asker(), review_of(table(text)), "html")


def test_ranks_use_only_models_and_only_datasets(table):
    found = result(
        table("dataset,n_samples,svm,rf / a,150,.7,.8 / b,900,.7,.8 / Avg. rank,,2,1"),
        DatasetRoles(higher_is_better=True),
    )
    assert (found["datasets"], [m["name"] for m in found["models"]]) == (["a", "b"], ["svm", "rf"])
    rates = "dataset,classifier_name,false_neg_rate / a,x,0.1 / a,y,0.3 / b,x,0.1 / b,y,0.3"
    assert result(table(rates), DatasetRoles())["models"][0]["mean_rank"] == 1
    for text, cause in (("dataset,svm,xgb / a,0.7,0.9* / b,0.7,0.9* / c,0.7,0.75", "line 2"),):
        with pytest.raises(InputError, match=cause):
            result(table(text), DatasetRoles(higher_is_better=True))


def test_features_are_neither_rounds_nor_complexities(table):
    text = "id,size,x1,x2,x3,y_true,pred_1,pred_2 / 1,50,.1,.2,.3,10.5,10,11 / 2,70,.4,.5,.6,20.5,20,21"
    assert [each["loss"] for each in result(table(text), RoundRoles())["results"]] == [0.25]


def test_flags_choose_one_metric_of_a_wide_table(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("dataset,gp_r2,xgb_r2,gp_rmse,xgb_rmse\na,.7,.5,.6,.9\nb,.6,.2,.8,1.2\n")
    found = json_of("rank", path, "--value", "gp_rmse", "--value", "xgb_rmse")
    ranks = {model["name"]: model["mean_rank"] for model in found["models"]}
    assert ranks == {"gp_rmse": 1, "xgb_rmse": 2}
    assert rank(path, value=["gp_rmse", "xgb_rmse"]) == found


def test_a_search_that_was_repeated_has_each_candidate_once(table):
    text = "mtry,ROC,Sens,ROCSD,SensSD / 2,.7,.4,.05,.1 / 8,.9,.5,.04,.2 / 2,.8,.4,.03,.3 / 8,.5,.6,.02,.4"
    found = result(table(text), FoldRoles())
    assert [round(each["mean"], 9) for each in found["candidates"]] == [0.75, 0.7]
    assert not any("no role" in warning for warning in found["warnings"])


def test_a_curve_follows_validation_and_not_the_test_set(table):
    text = "train_size,train,val,test / 10,.9,.5,.1 / 20,.9,.6,.2 / 40,.9,.7,.3"
    found = result(table(text), CurveRoles(higher_is_better=True))
    assert [size["test"] for size in found["sizes"]] == [0.5, 0.6, 0.7]


def test_columns_that_describe_the_datasets_are_no_models(table):
    text = "file,lof,pca,knn,series_len,outliers / a,.1,.2,.3,900,4 / b,.4,.5,.6,700,9"
    found = result(table(text), DatasetRoles(higher_is_better=True))
    assert [model["name"] for model in found["models"]] == ["lof", "pca", "knn"]


def test_a_model_may_score_only_nothing_or_everything_on_a_few_datasets(table):
    text = "dataset,lof,pca,knn / a,.1,.2,0 / b,.4,.5,1"
    assert len(result(table(text), DatasetRoles(higher_is_better=True))["models"]) == 3
