"""Tables of scores, by their headers and a few rows. Lines are separated by " / "."""

import numpy as np
import polars as pl
import pytest
from guessing import COIN, FAIR, GOOD, ROW, Y
from pytest import approx
from sklearn.metrics import roc_auc_score

from modelacc_gui import evaluate_file
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.loading import NeedsChoice, load
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import (
    CurveRoles,
    DatasetRoles,
    FoldRoles,
    Input,
    Join,
    Roles,
    RoundRoles,
)
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError, ignore_progress


def source_of(text):
    return Source(text=text.replace(" / ", "\n") + "\n")


def loaded(text, roles=None):
    return load(Input(source_of(text), roles))


def choices_of(text, roles=None):
    with pytest.raises(NeedsChoice) as asked:
        loaded(text, roles)
    return [choice.roles for choice in asked.value.choices]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("id,size / 1,2 / 2,3", Roles),
        ("fold,y,accuracy / 1,0,.5 / 2,1,.6", Roles),
        ("dataset,cost,pred / a,1.5,1.4 / b,2.5,2.4", Roles),
        ("round,id,y,pred / 1,1,2.5,2.4 / 2,1,2.5,2.6", RoundRoles),
        ("round,id,y,pred / 1,1,2.5,2.4 / 2,2,2.5,2.6", Roles),
        ("y,run_1,run_2,run_3 / 1.5,1,2,3 / 2.5,2,3,4", RoundRoles),
        ("y,run_1,run_2 / 1.5,1,2 / 2.5,2,3", Roles),
        ("name,a,b / iris,.9,.8 / wine,.7,.6", DatasetRoles),
        ("name,a,b / iris,9.1(.2),8.0(.1) / wine,7.0(.3),6.5(.2)", DatasetRoles),
        ("params,val_acc,test_acc / a,.9,.8 / b,.7,.6", Roles),
        ("name,a,b / iris,9,8 / wine,7,6", Roles),
        ("corpus,learner,f1 / a,x,.5 / a,y,.6 / b,x,.7", DatasetRoles),
        ("loss,val_loss / .9,.8 / .5,.6", CurveRoles),
        ("loss,val_loss,name / .9,.8,a / .5,.6,b", Roles),
        ("epoch,val_acc,depth / 1,.5,3 / 2,.6,3", CurveRoles),
        ("number,value,params_drop_prob / 0,.5,.1 / 1,.6,.2", FoldRoles),
        ("trial,lr,accuracy / 0,.1,.5 / 1,.2,.6", FoldRoles),
        ("degree,train_mse,test_mse / 1,.5,.6 / 2,.4,.7", FoldRoles),
        ("degree,a,b,test_mse / 1,.5,.6,.1 / 2,.4,.7,.2", Roles),
        ("x,fold_1,fold_2 / 1,.5,.6 / 2,.4,.7", FoldRoles),
        ("x,ROC,Pos_Pred_Value,ROCSD,Pos_Pred_ValueSD / 1,.5,.6,.1,.1 / 2,.4,.7,.1,.1", FoldRoles),
        ("x,auc,auc_sd / 1,.5,.1 / 2,.4,.1", FoldRoles),
    ],
)
def test_the_kind_of_table(text, kind):
    assert likely_kinds(read_table(source_of(text), ignore_progress))[0] == kind()


def test_a_table_of_two_kinds_is_asked_about():
    text = "epoch,depth,val_acc / 1,2,.5 / 2,4,.6 / 3,8,.7"
    assert [type(roles) for roles in choices_of(text)] == [FoldRoles, CurveRoles]


@pytest.mark.parametrize(
    ("text", "parameters", "value"),
    [
        ("trial,width,lr,objective / 1,8,.1,.5 / 2,4,.3,.6", ("width", "lr"), "objective"),
        ("number,value,params_a,params_b / 0,.5,1,7 / 1,.6,2,7", ("params_a",), "value"),
        ("depth,train_acc,val_acc,acc / 1,.9,.5,.4 / 2,.9,.6,.3", ("depth",), "val_acc"),
        ("kernel,c,accuracy / a,1,.5 / b,1,.6 / a,2,.7 / b,2,.8", ("c", "kernel"), "accuracy"),
        ("depth,fold,merit / 1,1,.5 / 1,2,.6 / 2,1,.7 / 2,2,.8", ("depth",), "merit"),
        ("width,fold,merit / 1,1,.5 / 1,2,.6 / 2,1,.7 / 2,2,.8", ("width",), "merit"),
        ("complexity,depth,auc / 1,5,.5 / 2,3,.6", ("complexity",), "auc"),
        ("x,RMSE,RMSESD,z / 1,.5,.1,3 / 2,.4,.1,4", ("x",), "RMSE"),
    ],
)
def test_the_parameters_and_the_score_of_a_search(text, parameters, value):
    roles = loaded(text, FoldRoles(higher_is_better=True)).roles
    assert (roles.parameters, roles.values) == (parameters, (value,))


def test_a_parameter_that_gets_no_role_is_named():
    (note,) = loaded("depth,heat,fit_time,auc / 1,.1,3,.5 / 2,.3,4,.6", FoldRoles()).warnings
    assert note.cause.startswith("'heat' varied too")


@pytest.mark.parametrize(("sign", "is_higher"), [("-", True), ("", False)])
def test_a_loss_that_was_not_negated_is_better_lower(sign, is_higher):
    text = f"param_c,split0_test_rmse,split1_test_rmse / 1,{sign}.5,{sign}.6 / 2,{sign}.4,{sign}.7"
    assert loaded(text).roles.higher_is_better is is_higher


def test_rival_complexities_are_asked_about():
    found = choices_of("a,b,auc / 1,5,.5 / 2,3,.6", FoldRoles())
    assert [roles.parameters for roles in found] == [("a",), ("b",)]


def test_rival_scores_each_have_their_own_direction():
    found = choices_of("depth,mrr,deviance / 1,.5,.3 / 2,.6,.2", FoldRoles())
    assert [(roles.values, roles.higher_is_better) for roles in found] == [
        (("mrr",), True),
        (("deviance",), False),
    ]


def test_a_history_with_no_epochs_counts_its_rows():
    curve = loaded("loss,val_loss / .9,.8 / .5,.6 / .4,.7")
    assert (curve.sizes.tolist(), curve.test.tolist()) == ([1, 2, 3], [0.8, 0.6, 0.7])


def test_a_number_of_rows_is_a_better_size_than_a_share():
    assert loaded("train_frac,train_size,val_acc / .5,50,.6 / 1,100,.7").sizes.tolist() == [50, 100]


def test_a_curve_can_have_a_column_for_each_fold():
    assert loaded("train_size,val_acc_1,val_acc_2 / 5,.5,.7 / 9,.7,.9").test == approx([0.6, 0.8])


@pytest.mark.parametrize(
    "text",
    [
        "dataset,odd,auc / a,SVM,.5 / a,KNN,.6 / b,KNN,.8 / b,SVM,.7",
        "dataset,size,odd,auc / a,9,x,.5 / a,9,y,.6 / b,7,y,.8 / b,7,x,.7",
        "dataset,x,y / a,0.5(0.1),0.6 ± 0.2 / b,0.7(0.3),0.8 ± 0.1",
        "dataset,model,metric,value / a,x,auc,.5 / a,y,f1,.1 / a,y,auc,.6 / b,y,auc,.8 / b,x,auc,.7",
    ],
)
def test_scores_on_datasets_in_any_shape(text):
    values = ("auc",) if "metric" in text else ()
    found = loaded(text, DatasetRoles(values=values, higher_is_better=True))
    assert found.scores.tolist() == [[0.5, 0.6], [0.7, 0.8]]


def test_metrics_under_one_another_are_never_averaged():
    text = "dataset,model,metric,value / a,x,auc,.5 / a,x,f1,.1"
    with pytest.raises(InputError, match="mixes the metrics 'auc', 'f1'"):
        loaded(text, DatasetRoles(values=("value",), higher_is_better=True))


def test_a_log_with_a_row_for_each_metric_is_a_curve():
    text = "epoch,metric,value / 1,loss,.9 / 1,val_loss,.8 / 2,val_loss,.6 / 2,loss,.5"
    curve = loaded(text, CurveRoles())
    assert (curve.train.tolist(), curve.test.tolist()) == ([0.9, 0.5], [0.8, 0.6])


def test_columns_of_degrees_are_no_rounds():
    with pytest.raises(NeedsChoice, match="predicted several times"):
        loaded("y,degree_1,degree_2,degree_3 / 1.5,1,2,3 / 2.5,2,3,4", RoundRoles())


def test_rival_truths_of_rounds_are_asked_about():
    found = choices_of("actual,observed,run_1,run_2 / 1.5,1.4,1,2 / 2.5,2.4,2,3", RoundRoles())
    assert [roles.truth for roles in found] == ["actual", "observed"]


def test_rival_predictions_of_rounds_are_asked_about():
    text = "round,id,y,pred,pred_prob / 1,1,0,0,.2 / 2,1,0,1,.7 / 1,2,1,1,.9 / 2,2,1,1,.8"
    assert [roles.predictions for roles in choices_of(text, RoundRoles())] == [
        ("pred",),
        ("pred_prob",),
    ]


def test_two_files_are_joined_by_their_evident_key(write):
    images = [f"{n}.png" for n in ROW]
    scores = write(pl.DataFrame({"kind": COIN, "image": images, "prob": GOOD}))
    truth = write(pl.DataFrame({"kind": COIN, "image": images, "y": Y}).reverse(), "truth.csv")
    assert evaluate_file(scores, join=truth)["models"][0]["roc_auc"] == approx(
        roc_auc_score(Y, GOOD)
    )


def test_an_array_joined_to_as_many_flags_is_multilabel(write, tmp_path):
    np.save(tmp_path / "scores.npy", np.column_stack([GOOD, FAIR]))
    truth = write(pl.DataFrame({"spam": Y, "long": COIN}))
    roles = load(Input(Source(str(tmp_path / "scores.npy")), Roles(), (Join(Source(truth)),))).roles
    assert (roles.task, roles.truth_columns) == ("multilabel", ("spam", "long"))


@pytest.mark.parametrize("between", [", ", "; ", " "])
def test_parameters_written_as_assignments_get_a_column_each(between):
    rows = [(3, 0.1, 0.71), (5, 0.1, 0.78), (3, 0.3, 0.74), (5, 0.3, 0.69)]
    lines = [f'"depth={depth}{between}rate={rate}",{auc}' for depth, rate, auc in rows]
    found = loaded(" / ".join(["settings,auc", *lines]))
    assert found.input.roles.parameters == ("param_depth", "param_rate")
    assert found.table.column("param_rate").to_list() == ["0.1", "0.1", "0.3", "0.3"]


def test_the_only_words_beside_folds_name_the_candidates():
    text = "protocol,fold_0,fold_1 / red,.6,.7 / blue,.8,.75 / both,.7,.9"
    assert loaded(text, FoldRoles(higher_is_better=True)).input.roles.parameters == ("protocol",)


@pytest.mark.parametrize(("ks", "parameters"), [("3335", ("k", "formula")), ("3355", ("k",))])
def test_named_rows_that_share_a_parameter_unevenly_are_no_repeats(ks, parameters):
    rows = [f"y ~ x{place},{k},.{70 + place}" for place, k in enumerate(ks)]
    found = loaded(" / ".join(["formula,k,accuracy", *rows]), FoldRoles())
    assert found.input.roles.parameters == parameters


def test_a_training_batch_size_is_a_parameter():
    found = loaded("train_batch_size,auc / 16,.8 / 24,.7 / 32,.9 / 64,.6")
    assert found.input.roles.parameters == ("train_batch_size",)


def test_a_cross_validation_score_has_its_training_score():
    text = "Training Examples,Training Score,Cross-validation Score / 10,1,.7 / 20,.9,.8"
    assert loaded(text).input.roles.train_value == "Training Score"


def test_assignments_under_another_name_are_no_parameters():
    found = loaded('depth,confusion,auc / 1,"tp=4, fp=9",.6 / 2,"tp=5, fp=7",.7', FoldRoles())
    assert found.input.roles.parameters == ("depth",)


def test_a_regressor_names_the_model_and_a_regret_is_better_lower():
    text = "dataset,site,regressor,regret / a,n,u,.5 / a,s,v,.6 / b,s,u,.7 / b,n,v,.2"
    roles = loaded(text, DatasetRoles()).input.roles
    assert (roles.model_column, roles.higher_is_better) == ("regressor", False)
