"""The roles in small tables of scores and of rounds. Lines are separated by " / "."""

import pytest
from guessing import ROW, V, columns_of, table_of, told, typed

from modelacc_gui.data.guess.curve_roles import guess_curves
from modelacc_gui.data.guess.dataset_roles import guess_datasets
from modelacc_gui.data.guess.round_roles import guess_rounds, round_columns
from modelacc_gui.data.guess.search_roles import guess_folds
from modelacc_gui.data.guess.settings import is_result_or_record, parameters_of, tuned_columns
from modelacc_gui.data.roles import CurveRoles, DatasetRoles, FoldRoles, RoundRoles

GUESSERS = {
    FoldRoles: guess_folds,
    CurveRoles: guess_curves,
    DatasetRoles: guess_datasets,
    RoundRoles: guess_rounds,
}


def guessed(text, given):
    return GUESSERS[type(given)](table_of(typed(text)), given)


def settled(text, given):
    found = guessed(text, given)
    assert found.doubt is None
    return found.roles


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("param_loss / a / b", False),
        ("val_heat / 1 / 2", True),
        ("train_heat / 1 / 2", True),
        ("rank / 1 / 2 / 3", True),
        ("rank / 1 / 2 / 1 / 2", False),
        ("id / 1 / 1", True),
        ("layer_id / 1 / 2", True),
        ("layer_id / 1 / 1", False),
        ("fit_time / 1 / 2", True),
        ("heat / 1 / 2", False),
    ],
)
def test_which_columns_are_results_or_records(text, expected):
    assert is_result_or_record(*columns_of(typed(text)).values()) is expected


@pytest.mark.parametrize(
    ("name", "cells", "is_first", "expected"),
    [
        ("depth", "1 2 3 4", False, "sure"),
        ("heat", "1 2 1 2", False, "sure"),
        ("heat", "a b a b", True, "likely"),
        ("heat", "1 2 2 2", True, "likely"),
        ("heat", "1 2 2 2 2", True, "likely"),
        ("heat", "1 2 2 2", False, "no"),
        ("heat", "1 2 3 3 3", True, "no"),
        ("heat", "1 2 3 4", True, "no"),
        ("kernel", "a b c d", True, "likely"),
        ("kernel", "a b c d", False, "no"),
        ("kernel", "a b c c", False, "sure"),
        ("pred", "1 2 1 2", True, "likely"),
        ("actual", "1 2 1 2", False, "no"),
        ("depth", "1 1 1 1", True, "no"),
    ],
)
def test_how_surely_a_column_was_tuned(name, cells, is_first, expected):
    own = {name: cells.split()}
    score = {"auc": V[: len(own[name])]}
    columns = columns_of(own | score if is_first else score | own)
    count = len(tuned_columns(columns)) + len(tuned_columns(columns, is_sure=True))
    assert ("no", "likely", "sure")[count] == expected


@pytest.mark.parametrize(
    ("text", "fold", "expected"),
    [
        ("depth,param_a,auc / 1,1,.5 / 2,2,.6", None, "param_a"),
        ("a,auc,auc_sd,b,f1,f1_sd / 1,.5,.1,1,.5,.1 / 2,.6,.2,2,.6,.2", None, "a"),
        ("a,train_auc,train_auc_sd,depth / 1,.5,.1,1 / 2,.6,.2,2", None, "depth"),
        ("trial,a,auc / 1,.1,.5 / 2,.2,.6", None, "a"),
        ("trial,a,b / 1,.1,.5 / 2,.2,.6", None, ""),
        ("kernel,lr,depth,auc / a,.1,1,.5 / a,.2,2,.6 / b,.3,3,.7", None, "depth lr kernel"),
        ("depth,auc,a / 1,.5,1 / 1,.6,2 / 2,.7,3", None, "depth a"),
        ("depth,auc,a / 1,.5,.1 / 1,.6,.2 / 2,.7,.3", None, "depth"),
        ("depth,auc,a / 1,.5,.1 / 1,.6,.2 / 2,.7,.2", None, "depth a"),
        ("depth,auc,a,b / 1,.5,.1,1 / 1,.6,.2,2 / 2,.7,.2,2", None, "depth b"),
        ("depth,seed,auc,a / 1,1,.5,1 / 1,2,.6,2 / 2,1,.7,3", None, "depth"),
        ("depth,fold,a,auc / 1,1,1,.5 / 1,2,2,.6 / 2,1,2,.7 / 2,2,2,.8", "fold", "depth"),
        ("depth,a,auc / 1,1,.5 / 2,2,.6 / 3,2,.7 / 4,2,.8", None, "depth a"),
    ],
)
def test_the_parameters_of_a_search(text, fold, expected):
    assert parameters_of(columns_of(typed(text)), fold) == expected.split()


WIDE = (
    "param_c,split0_test_auc,split1_test_auc,split2_test_auc,split0_test_f1,split1_test_f1,"
    "mean_test_f1,id / 1,.5,.6,.7,.1,.2,.15,1 / 2,.6,.7,.8,.2,.3,.25,2"
)
AUCS = ("split0_test_auc", "split1_test_auc", "split2_test_auc")
F1S = ("split0_test_f1", "split1_test_f1")


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ((), AUCS),
        (("mean_test_f1",), F1S),
        (AUCS[1:], AUCS[1:]),
        (AUCS + F1S, AUCS + F1S),
        (AUCS[:1], AUCS[:1]),
    ],
)
def test_the_columns_of_folds(given, values):
    assert settled(WIDE, FoldRoles(values=given)).values == values


def test_columns_of_folds_need_no_fold_column():
    assert settled(WIDE, FoldRoles()).fold is None


@pytest.mark.parametrize(
    ("name", "cell", "is_higher"),
    [
        ("mean_test_score", "-.5", True),
        ("mean_test_score", ".5", True),
        ("mean_test_neg_log_loss", ".5", True),
        ("mean_test_rmse", "0", True),
        ("mean_test_rmse", ".5", False),
        ("rmse", "-.5", False),
    ],
)
def test_the_direction_of_a_search(name, cell, is_higher):
    roles = settled(f"depth,{name} / 1,{cell} / 2,{cell}", FoldRoles(values=(name,)))
    assert roles.higher_is_better is is_higher


@pytest.mark.parametrize(
    ("text", "given", "expected", "note"),
    [
        ("alpha,auc / 1,.5 / 2,.6", {}, True, "Larger 'alpha' was taken as simpler. --smaller"),
        (
            "alpha,auc / 1,.5 / 2,.6",
            {"complexity": "alpha"},
            False,
            "Smaller 'alpha' was taken as simpler. --larger",
        ),
        ("alpha,auc / 1,.5 / 2,.6", {"larger_is_simpler": False}, False, None),
        ("depth,auc / 1,.5 / 2,.6", {}, False, None),
        ("alpha,depth,auc / 1,1,.5 / 2,2,.6", {}, None, None),
    ],
)
def test_which_end_of_a_lone_parameter_is_simpler(text, given, expected, note):
    found = guessed(text, FoldRoles(**given))
    notes = [told(each).partition("-is-")[0] for each in found.notes]
    assert (found.roles.larger_is_simpler, notes) == (expected, [note] if note else [])


@pytest.mark.parametrize(
    ("given", "train"),
    [
        ({}, "train_auc"),
        ({"values": ("val_auc",), "complexity": "depth"}, "train_auc"),
        ({"values": ("val_auc",), "larger_is_simpler": False}, "train_auc"),
        ({"complexity": "depth", "larger_is_simpler": False}, "train_auc"),
        ({"values": ("val_auc",), "complexity": "depth", "larger_is_simpler": False}, ""),
        ({"train_value": "heat"}, "heat"),
        ({"values": ("val_auc", "heat")}, None),
    ],
)
def test_the_training_score_is_guessed_unless_the_roles_are_complete(given, train):
    text = "depth,train_auc,val_auc,heat / 1,.9,.5,.1 / 2,.8,.6,.2"
    assert settled(text, FoldRoles(**given)).train_value == train


@pytest.mark.parametrize(
    ("text", "given", "cause"),
    [
        ("train_size,auc / 1,.5 / 2,.6", FoldRoles(), "'train_size' is a training size"),
        (
            "heat,cold,auc / .1,.3,.5 / .2,.7,.6",
            FoldRoles(),
            "No column is clearly the complexity.",
        ),
        ("depth,note / 1,a / 2,b", FoldRoles(), "No column holds scores."),
        ("depth,heat / 1,.5 / 2,.6", FoldRoles(), "Nothing says whether higher"),
        ("depth,auc,objective / 1,.5,.1 / 2,.6,.2", FoldRoles(), "The score could be"),
        ("depth,val_auc,val_heat / 1,.5,.1 / 2,.6,.2", FoldRoles(higher_is_better=True), None),
        ("depth,auc_a,auc_b / 1,.5,.1 / 2,.6,.2", FoldRoles(), "The score could be"),
        ("depth,a_auc,auc_a / 1,.5,.1 / 2,.6,.2", FoldRoles(), "The score could be"),
        ("heat,auc / 1,.5 / 2,.6", CurveRoles(), "No column is clearly the training size."),
        ("model,auc,f1 / SVM,.5,.1 / KNN,.6,.2", DatasetRoles(), "This table has each model's"),
        ("model,auc / SVM,.5 / KNN,.6", DatasetRoles(), "This table has each model's"),
        ("metric_of,a,b / auc,.5,.1 / f1,.6,.2", DatasetRoles(), "This table has each model's"),
        ("model,auc_iris,auc_wine / x,.5,.1 / y,.6,.2", DatasetRoles(), None),
        ("model,auc,wine / x,.5,.1 / y,.6,.2", DatasetRoles(higher_is_better=True), None),
        ("of,a,b / auc,.5,.1 / f1,.6,.2", DatasetRoles(dataset="of", higher_is_better=True), None),
        ("dataset,a_auc,b_rmse / x,.5,.1 / y,.6,.2", DatasetRoles(), "Nothing says whether"),
        ("dataset,a_auc,b_auc,metric / x,.5,.1,m / y,.6,.2,m", DatasetRoles(), None),
        ("y,pred / 1,2 / 3,4", RoundRoles(), "Bias and variance need"),
        ("y,run_1 / 1,2 / 3,4", RoundRoles(), "Bias and variance need"),
        ("cost,run_1,run_2 / 1,2,3", RoundRoles(), "No column is clearly the truth"),
        ("round,y,pred / 1,2,3", RoundRoles(), "No column is clearly the points' id"),
        ("round,id,y,note / 1,1,2,a", RoundRoles(), "No column is clearly the prediction"),
    ],
)
def test_what_is_asked_of_a_table_of_scores(text, given, cause):
    doubt = guessed(text, given).doubt
    assert (doubt and doubt.cause[: len(cause or doubt.cause)]) == cause


@pytest.mark.parametrize(
    ("scores", "usual"),
    [
        ("f1,auc", "auc"),
        ("recall,f1,loss", "f1"),
        ("pr_auc,auc", "auc"),
        ("brier,recall", "recall"),
    ],
)
def test_the_usual_metric_is_taken_and_the_others_named(scores, usual):
    names = scores.split(",")
    columns = {"depth": [1, 2]} | {name: [0.5, 0.6] for name in names}
    found = guess_folds(table_of(columns), FoldRoles())
    others = ", ".join(f"'{name}'" for name in names if name != usual)
    assert found.notes[0].cause == f"The score is '{usual}'. The table also has {others}."


def test_the_first_mean_with_a_deviation_is_the_score():
    text = "depth,f1,f1_sd,auc,auc_sd / 1,.5,.1,.5,.1 / 2,.6,.2,.6,.2"
    assert settled(text, FoldRoles()).values == ("f1",)


@pytest.mark.parametrize(("given", "notes"), [({}, 1), ({"complexity": "param_a"}, 0)])
def test_only_guessed_parameters_name_what_else_varied(given, notes):
    text = "param_a,setup,heat,auc / 1,{a},.1,.5 / 2,{b},.2,.6"
    found = guessed(text, FoldRoles(**given))
    assert [note.cause for note in found.notes] == ["'heat' varied too, and got no role."] * notes


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("epoch,val_acc,val_loss,loss", "val_loss"),
        ("epoch,test_loss,val_loss,loss", "val_loss"),
        ("epoch,val_loss_step,val_loss_epoch,loss", "val_loss_epoch"),
        ("epoch,val_heat,val_acc,loss", "val_acc"),
        ("epoch,val_acc_std,val_acc,loss", "val_acc"),
        ("epoch,val_f1,val_r2,val_top_5", "val_f1"),
        ("epoch,val_acc_1,val_loss,loss", "val_loss"),
        ("epoch,val_acc_1,val_acc_2,val_acc_3", "val_acc_1 val_acc_2 val_acc_3"),
        ("epoch,recall,auc,heat", "auc"),
        ("train_size,val_loss,val_auc,heat", "val_auc"),
    ],
)
def test_the_score_of_a_curve(header, values):
    text = f"{header} / 1,.5,.6,.7 / 2,.4,.9,.1"
    assert settled(text, CurveRoles()).values == tuple(values.split())


@pytest.mark.parametrize(
    ("rows", "value"),
    [("1,,.5 / 2,,.6 / 3,.4,.7", "val_acc"), ("1,,.5 / 2,.3,.6 / 3,.4,.7", "test_loss")],
)
def test_a_closing_test_is_no_curve(rows, value):
    assert settled(f"epoch,test_loss,val_acc / {rows}", CurveRoles()).values == (value,)


@pytest.mark.parametrize(("given", "fold"), [(None, "fold"), ("", ""), ("run", "run")])
def test_the_fold_of_a_curve(given, fold):
    assert settled("epoch,fold,run,acc / 1,1,1,.5 / 2,1,1,.6", CurveRoles(fold=given)).fold == fold


@pytest.mark.parametrize(
    ("text", "dataset", "model", "values"),
    [
        ("name,iris,wine / SVM,.5,.1 / KNN,.6,.2", None, "name", "iris wine"),
        ("n,name,iris,wine / 1,SVM a,.5,.1 / 2,KNN b,.6,.2", None, "name", "iris wine"),
        ("name,a,b / forest,.5,.1 / wine,.6,.2", "name", None, "a b"),
        ("name,SVM,KNN / forest fires,.5,.1 / tree rings,.6,.2", "name", None, "SVM KNN"),
        (
            "name,SVM,KNN,MLP / forest fires,.5,.1,.1 / tree rings,.6,.2,.1",
            "name",
            None,
            "SVM KNN MLP",
        ),
        ("id,a,b / 1,.5,.1 / 2,.6,.2", "id", None, "a b"),
        ("dataset,rows,a,id,note / x,9,.5,1,p / y,8,.6,2,q", "dataset", None, "a"),
        ("kernel,a,b / x,.5,.1 / y,.6,.2", "kernel", None, "a b"),
        (
            "model,kernel,name,of,auc / m,a,p,x,.5 / n,a,q,x,.6 / m,b,r,y,.5 / n,b,s,y,.6",
            "of",
            "model",
            "auc",
        ),
        (
            "model,status,iris,wine / m,ok,.5,.1 / n,ok,.6,.2 / o,slow,.7,.3",
            None,
            "model",
            "iris wine",
        ),
        (
            "dataset,area,fold,by,auc / x,p,a,m,.5 / x,p,b,n,.6 / y,q,a,m,.5 / y,q,b,n,.6",
            "dataset",
            "by",
            "auc",
        ),
        ("dataset,note,auc / x,p,.5 / x,q,.6 / y,r,.5", "dataset", None, "auc"),
    ],
)
def test_the_keys_of_scores_on_datasets(text, dataset, model, values):
    roles = guessed(text, DatasetRoles(higher_is_better=True)).roles
    assert (roles.dataset, roles.model_column, " ".join(roles.values)) == (dataset, model, values)


@pytest.mark.parametrize(
    ("values", "model"), [(("a",), "model"), (("a", "b"), None), (("a", "b", "c"), None)]
)
def test_several_named_scores_are_the_models(values, model):
    text = "dataset,model,a,b,c / x,m,.5,.1,.1 / x,n,.6,.2,.1 / y,m,.5,.1,.1"
    assert guessed(text, DatasetRoles(values=values)).roles.model_column == model


def test_a_number_that_describes_the_dataset_is_named():
    (note,) = guessed("dataset,rows,a,b / x,9,.5,.1 / y,8,.6,.2", DatasetRoles()).notes
    assert note.cause == "'rows' was not taken as a model."


@pytest.mark.parametrize(
    ("header", "rounds"),
    [
        ("y v1 v2", "v1 v2"),
        ("v1 v2 w1 w2", ""),
        ("x1 x2 x3 pred_1 pred_2", "pred_1 pred_2"),
        ("run_1 model_1 model_2 x1", "model_1 model_2"),
        ("poly_1 poly_2", ""),
        ("depth_run_1 depth_run_2 x1", "depth_run_1 depth_run_2"),
    ],
)
def test_which_columns_are_rounds(header, rounds):
    assert round_columns(columns_of(dict.fromkeys(header.split(), V))) == rounds.split()


QUANTITIES = {"round": "1 2 1 2", "id": "1 1 2 2", "y": "1.5 1.5 9.5 9.5"}
CLASSES = QUANTITIES | {"y": "a a b b"}


def rounds_of(cells, **given):
    columns = {name: each.split() for name, each in cells.items()}
    return guess_rounds(table_of(columns), RoundRoles(**given))


@pytest.mark.parametrize(
    ("cells", "predictions"),
    [
        (QUANTITIES | {"odd": "1 2 9 8", "size": "2 2 9 9", "noise": "50 60 70 80"}, "odd"),
        (QUANTITIES | {"SVR": "50 50 70 70", "pred_b": "50 50 70 70"}, "SVR pred_b"),
        (QUANTITIES | {"odd": "1 2 9 8", "score_big": "50 50 70 70"}, "odd"),
        (QUANTITIES | {"odd": "4 5 6 7", "SVR": "a b c d"}, "odd"),
        (QUANTITIES | {"odd": "1 2 9 8", "error": "1 2 9 8", "row_id": "1 2 9 8"}, "odd"),
        (QUANTITIES | {"odd": "1 2 9 8", "pred_big": "50 50 70 70"}, "pred_big"),
        (QUANTITIES | {"prob": "1 2 9 8"}, "prob"),
        (
            CLASSES | {"odd": "a b b b", "KNN": "a a a a", "wide": "a b c c", "own": "b b a a"},
            "odd KNN",
        ),
    ],
)
def test_the_models_in_long_rounds(cells, predictions):
    found = rounds_of(cells)
    assert (found.doubt, found.roles.predictions) == (None, tuple(predictions.split()))


@pytest.mark.parametrize(
    ("cells", "given", "role", "expected"),
    [
        ({"f": "1 1 9 9"}, {}, "true_value", "f"),
        ({"f": "1 1 9 9"}, {"truth": "y"}, "true_value", None),
        ({"true_value": "1 1 9 9"}, {}, "true_value", "true_value"),
        ({"true_value": "1 1 9 9", "class": "a a a a"}, {}, "true_value", "true_value"),
        ({"depth": "1 1 1 1"}, {}, "complexity", "depth"),
        ({"depth": "1 1 1 1", "model": "a a a a"}, {}, "complexity", "model"),
        ({"depth": "1 1 1 1"}, {"complexity": ""}, "complexity", ""),
        ({"seed": "1 2 1 2"}, {"round": "seed"}, "round", "seed"),
        ({"b": "1 2 3 4"}, {"predictions": ("pred", "b")}, "round", "round"),
        ({"b": "1 2 3 4", "id": "1 2 3 4"}, {"predictions": ("pred", "b")}, "round", None),
        ({"id": "1 2 3 4"}, {"predictions": ("pred",)}, "round", "round"),
        (
            {"b": "1 2 3 4", "id": "1 2 3 4", "depth": "1 1 1 1"},
            {"predictions": ("pred", "b")},
            "complexity",
            None,
        ),
        ({}, {}, "loss", "squared"),
        ({}, {"loss": "zero-one"}, "loss", "zero-one"),
        ({"y": "1 1 9 9"}, {}, "loss", "zero-one"),
        ({"y": "1 1 9 9", "pred": "1.5 2 9 8"}, {}, "loss", "squared"),
        ({"y": "a a b b", "pred": "1.5 2 9 8"}, {}, "loss", "zero-one"),
    ],
)
def test_the_other_roles_of_rounds(cells, given, role, expected):
    roles = rounds_of(QUANTITIES | {"pred": "1 2 9 8"} | cells, **given).roles
    assert getattr(roles, role) == expected


def test_a_lone_true_value_is_the_truth():
    assert settled("true_value,run_1,run_2 / 1.5,1,2", RoundRoles()).truth == "true_value"


def test_rounds_may_be_named_in_an_id():
    roles = settled("id,point,y,pred / Bootstrap01,1,1.5,1 / Bootstrap02,1,1.5,2", RoundRoles())
    assert (roles.round, roles.id) == ("id", "point")


@pytest.mark.parametrize(("values", "loss"), [(20, "zero-one"), (21, "squared")])
def test_many_whole_numbers_in_rounds_are_quantities(values, loss):
    columns = dict.fromkeys(["y", "run_1", "run_2"], ROW % values)
    assert guess_rounds(table_of(columns), RoundRoles()).roles.loss == loss


ONE_MODEL = "{},max_depth,auc / 1,3,.8 / 2,5,.7 / 3,4,.9"


@pytest.mark.parametrize(
    "text", [ONE_MODEL.format("fold"), "resample,max_depth,auc / Fold1,3,.8 / Fold2,5,.7"]
)
def test_one_models_folds_are_no_candidates(text):
    assert "one model's scores" in guessed(text, FoldRoles()).doubt.cause


@pytest.mark.parametrize(
    ("first", "given"), [("id", FoldRoles()), ("fold", FoldRoles(complexity="max_depth"))]
)
def test_rows_are_candidates_under_an_id_or_a_stated_parameter(first, given):
    assert settled(ONE_MODEL.format(first), given).parameters == ("max_depth",)


@pytest.mark.parametrize("record", ["is_best_trial", "best_step"])
def test_what_a_trial_came_to_is_no_parameter(record):
    text = f"trial,max_depth,val_rmse,{record} / 0,3,.8,0 / 1,5,.7,1 / 2,4,.9,0"
    assert settled(text, FoldRoles()).parameters == ("max_depth",)


@pytest.mark.parametrize(("name", "is_parameter"), [("setting_value", True), ("setting_mb", False)])
def test_a_lone_fraction_is_a_parameter_if_named_as_ones_value(name, is_parameter):
    rows = "a,8,.5 / a,16,.4 / a,32,.45 / a,64,.6 / b,.1,.3 / b,.2,.7"
    roles = settled(f"setting_type,{name},val_loss / {rows}", FoldRoles())
    assert (name in roles.parameters) == is_parameter


@pytest.mark.parametrize(
    "text",
    [
        "fold,model,auc / 0,rf,.8 / 1,rf,.7 / 2,svm,.9 / 3,svm,.6",
        "resample,max_depth,auc / none,3,.8 / smote,5,.7 / under,4,.9",
        "folds,max_depth,auc / 3,3,.8 / 5,5,.7 / 10,4,.9",
        "cv,max_depth,auc / .7,3,.8 / .6,5,.7 / .8,4,.9",
    ],
)
def test_other_rows_than_one_models_folds_are_candidates(text):
    assert settled(text, FoldRoles()).parameters
