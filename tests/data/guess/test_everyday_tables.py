"""Shapes of table that people write by hand. Lines are separated by " / "."""

import numpy as np
import polars as pl
import pytest
from guessing import (
    CHANCE,
    COIN,
    GOOD,
    NEAR,
    ROUGH,
    ROW,
    SAID,
    SIZE,
    SMALL,
    UNRELATED,
    V,
    Y,
    columns_of,
    guess,
    read,
    table_of,
    typed,
)

from modelacc_gui import InputError, evaluate_table, learning_curve, rank, simplest
from modelacc_gui.data.guess.models import regressors
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.guess.truth import by_outputs, worth_trying
from modelacc_gui.data.kinds import kind_of
from modelacc_gui.data.loading import evident_kind
from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source

RANDOM = np.random.default_rng(5)
FIT = V + RANDOM.normal(0, 12, SIZE)
OTHER_FIT = FIT + RANDOM.normal(0, 2, SIZE)
THIRD_FIT = FIT + RANDOM.normal(0, 2, SIZE)
SENTENCES = [f"This is the answer to the question that has the number {n}" for n in ROW]


@pytest.mark.parametrize(
    ("columns", "truth", "outputs"),
    [
        (
            {
                "actual": V,
                "predicted": NEAR,
                "actual_cumulative": V.cumsum(),
                "predicted_cumulative": NEAR.cumsum(),
            },
            "actual",
            ["predicted"],
        ),
        (
            {
                "actual_normalized": V / 200,
                "predicted_normalized": NEAR / 200,
                "actual_real": V,
                "predicted_real": NEAR,
            },
            "actual_real",
            ["predicted_real"],
        ),
        (
            {"price_true": V, "price_true_scaled": V / 200, "pred_scaled": NEAR / 200},
            "price_true_scaled",
            ["pred_scaled"],
        ),
        (
            {
                "actual_c": V,
                "predicted_c": NEAR,
                "actual_f": 1.8 * V + 32,
                "predicted_f": 1.8 * NEAR + 32,
            },
            "actual_c",
            ["predicted_c"],
        ),
        (
            {
                "span": V,
                "ridge_est": FIT.round(2),
                "forest_est": OTHER_FIT.round(2),
                "knn_est": THIRD_FIT.round(2),
            },
            "span",
            ["ridge_est", "forest_est", "knn_est"],
        ),
        ({"span": V.round(), "ridge": FIT, "zeta": OTHER_FIT}, "span", ["ridge", "zeta"]),
        ({"human": V, "automl": FIT, "words": SMALL}, "human", ["automl"]),
        (
            {"margin_share": np.where(Y, 0.5 + GOOD / 2, GOOD / 2), "prediction": Y, "actual": Y},
            "actual",
            ["prediction"],
        ),
    ],
    ids=[
        "running totals",
        "a rescaled copy",
        "only the copy has a model",
        "two units",
        "a family of names",
        "rounder truth",
        "a person",
        "cut from a feature",
    ],
)
def test_the_truth_and_its_outputs(columns, truth, outputs):
    assert read(columns) == (truth, [[name] for name in outputs])


def test_an_answer_is_the_truth_of_a_response():
    letters = np.array(list("ABCD"))
    answers = RANDOM.integers(0, 4, SIZE)
    responses = np.where(ROW % 2, answers, 0)
    assert (
        read({"answer_idx": letters[answers], "response_idx": letters[responses]})[0]
        == "answer_idx"
    )


def test_of_a_truth_in_numbers_and_in_words_the_one_that_the_scores_name_is_taken():
    words = np.array(["slow", "quick"])
    columns = {
        "actual_number": Y,
        "actual_word": words[Y],
        "slow_prob": 1 - GOOD,
        "quick_prob": GOOD,
    }
    assert read(columns)[0] == "actual_word"


@pytest.mark.parametrize(
    ("columns", "grades"),
    [
        (
            {
                "predictions": SENTENCES,
                "bleurt": V,
                "target_n_words": ROW % 9,
                "pred_n_words": ROW % 8,
            },
            ["bleurt"],
        ),
        ({"id": [f"t{n}" for n in ROW], "rouge_l": GOOD, "gold_len": ROW % 9}, ["rouge_l"]),
        (
            {"prompt": SENTENCES, "gold_response": SENTENCES, "bert_p": GOOD, "bert_f1": GOOD**2},
            ["bert_p", "bert_f1"],
        ),
    ],
)
def test_metrics_of_texts_are_grades(columns, grades):
    roles = guess(columns).roles
    assert (roles.task, roles.output_columns) == ("graded", grades)


@pytest.mark.parametrize(
    ("text", "parameters"),
    [
        (
            "run_name,mean_f1,std_f1,hidden_size / a,.8,.01,64 / b,.9,.02,128 / c,.7,.01,32",
            ["hidden_size"],
        ),
        (
            "_runtime,_wandb,mae,max_depth / 4,{'runtime': 4},.8,3 / 5,{'runtime': 5},.9,5",
            ["max_depth"],
        ),
        ("loss_kind,accuracy / ce,.8 / mse,.7 / ce,.82 / mse,.71", ["loss_kind"]),
        ("heat,auc / .1,.5 / .2,.6 / .4,.7", ["heat"]),
        (
            "num_layers,params_millions,val_f1 / 2,1.5,.6 / 4,1.5,.7 / 6,3.5,.8",
            ["num_layers"],
        ),
        ("param_alpha,depth,auc / .1,2,.5 / .1,4,.6 / .2,2,.7 / .2,4,.8", ["param_alpha", "depth"]),
        ("p,q,aic / 1,1,90.5 / 1,2,80.5 / 2,1,70.5 / 2,2,95.5", ["p", "q"]),
        (
            "k,pull,drag,test_rmse,fit / 5,.92,.03,.8,2.5 / 9,.05,.36,.7,3.5 / 5,.4,.2,.9,1.5",
            ["k", "pull", "drag"],
        ),
        (
            "depth,heat,load,auc / 2,.1,.5,.6 / 2,.2,.6,.62 / 4,.3,.7,.7 / 4,.4,.8,.72",
            ["depth"],
        ),
        (
            "job,depth,alpha,mse,finished_at / "
            + " / ".join(
                f"j{depth}{alpha},{depth},{alpha},.{depth}{run},day {run}"
                for run in (1, 2)
                for depth in (2, 4)
                for alpha in (1, 3)
            ),
            ["depth", "alpha"],
        ),
    ],
)
def test_the_parameters_of_a_search(text, parameters):
    assert simplest(typed(text))["roles"]["parameters"] == parameters


def test_the_area_under_roc_goes_before_that_under_precision():
    assert simplest(typed("depth,PRC-AUC,ROC-AUC / 1,.5,.6 / 2,.6,.7"))["roles"]["values"] == [
        "ROC-AUC"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "epoch,val_pred_label_0,val_pred_label_1,val_loss / 1,0,1,.5 / 2,1,1,.4",
        "val_loss,accuracy,f1 / .5,.6,.55 / .4,.7,.65",
    ],
)
def test_the_score_of_a_log(text):
    assert [each["test"] for each in learning_curve(typed(text))["sizes"]] == [0.5, 0.4]


def test_metrics_under_one_another_with_a_column_for_each_model():
    table = typed("dataset,metric,u,v / a,MASE,1.5,2.5 / a,Rank,1,2 / b,MASE,.5,.7 / b,Rank,1,2")
    assert [(each["name"], each["wins"]) for each in rank(table)["models"]] == [("u", 2), ("v", 0)]


def test_accuracy_ranks_the_datasets_before_precision_or_recall():
    table = typed(
        "dataset,model,precision,accuracy,n_test_rows / a,x,.9,.5,7 / a,y,.1,.6,7 / "
        "b,x,.9,.5,9 / b,y,.1,.7,9"
    )
    found = rank(table)
    assert found["roles"]["values"] == ["accuracy"]
    assert "also has 'precision'" in found["warnings"][0]


def test_the_date_of_a_run_names_no_model():
    table = typed(
        "date,dataset,u,v / 2024-01-01,a,.5,.6 / 2024-01-02,a,.5,.7 / "
        "2024-01-01,b,.5,.6 / 2024-01-02,c,.5,.6"
    )
    assert [each["name"] for each in rank(table, higher_is_better=True)["models"]] == ["u", "v"]


def test_a_datasets_number_of_classes_is_no_truth():
    table = typed("dataset,Class,u,v / a,2,.5,.6 / b,7,.5,.7 / c,3,.6,.5")
    assert [each["name"] for each in rank(table, higher_is_better=True)["models"]] == ["u", "v"]


@pytest.mark.parametrize(
    ("columns", "slot"),
    [
        (typed("p,q,aic / 1,1,90.5 / 1,2,80.5 / 2,1,70.5 / 2,2,95.5"), "folds"),
        (typed("aug_prob,test_acc / .1,.5 / .2,.6 / .4,.7 / .8,.65"), "folds"),
        (typed("iteration,params,loss / 1,{'depth': 2},.5 / 2,{'depth': 5},.4"), "folds"),
        (
            typed("dataset,model,iteration,acc / a,x,0,.5 / a,y,0,.6 / b,x,1,.5 / b,y,1,.7"),
            "datasets",
        ),
        (
            typed("dataset,model,epoch,val_acc / a,x,1,.5 / a,x,2,.6 / b,y,1,.5 / b,y,2,.7"),
            "curves",
        ),
        (
            typed("model,train_size,parameters,val_f1 / x,1,5,.5 / x,2,5,.6 / y,1,9,.5 / y,2,9,.7"),
            "curves",
        ),
        (
            typed("dataset,model,n_train,val_auc / a,x,9,.5 / a,y,9,.6 / b,x,70,.5 / b,y,70,.7"),
            "datasets",
        ),
        (
            typed(
                "model,tag,depth,alpha,leaves,auc / x,u,1,,4,.5 / x,v,2,,8,.6 / y,u,,1,,.5"
                " / y,v,,2,,.7"
            ),
            "folds",
        ),
        (
            typed("fitness,decay,momentum,a,b,c,d / .5,.1,.9,7.5,.2,.1,.4 / .6,.3,.8,7.1,.4,.3,.2"),
            "folds",
        ),
        (
            typed("dataset,train_size,val_auc / a,10,.5 / a,90,.6 / b,10,.5 / b,90,.7"),
            "curves",
        ),
        ({"f1": GOOD, "f2": GOOD**2, "churn": Y, "churn_prob": GOOD}, "predictions"),
        ({"auc": V, "predicted": ROUGH}, "predictions"),
        (
            {
                "id": ROW % 50,
                "repeat": ROW // 50,
                "gold": Y,
                "prediction": SAID,
                "correct": (Y == SAID).astype(int),
            },
            "predictions",
        ),
        (
            {
                "value": np.tile(ROW % 9, 3),
                "points": np.tile(V, 3),
                "LR": np.tile(NEAR.round(-1), 3),
            },
            "predictions",
        ),
    ],
)
def test_the_kind_of_table(columns, slot):
    assert kind_of(evident_kind(table_of(columns), Input(Source()))).slot == slot


def test_dates_name_no_datasets():
    table = table_of(
        typed("ngay,a,b / 2024-01-01,1.5,1.4 / 2024-01-02,2.5,2.2 / 2024-01-03,3.5,3.1")
    )
    assert [kind_of(roles).slot for roles in likely_kinds(table)] == ["predictions"]


def test_a_truth_is_found_among_more_models_than_are_tried():
    models = {
        name: FIT + RANDOM.normal(size=SIZE)
        for name in ("ridge", "lasso", "knn", "svr", "xgb", "mlp")
    }
    assert (
        read(models | {"votes": V.round(), "mlp_residual": V.round() - models["mlp"]})[0] == "votes"
    )


def test_a_predicted_amount_is_no_score_beside_a_probability():
    columns = {
        "actual": Y,
        "lr_prob": GOOD,
        "lr_pred": SAID,
        "lstm_pred_price": np.full(SIZE, 2240.5),
    }
    assert read(columns) == ("actual", [["lr_pred", "lr_prob"]])


def test_wrong_answers_need_be_no_other_rows_truth():
    tools = [f"tool {n}" for n in ROW]
    answers = [tool if n % 4 == 0 else f"guess {n}" for n, tool in enumerate(tools)]
    assert read({"actual_tool": tools, "predicted_tool": answers}) == (
        "actual_tool",
        [["predicted_tool"]],
    )


def test_classes_are_found_in_names_without_spaces():
    columns = {"真实类别": np.array(["无毒", "有毒"])[Y], "无毒概率": 1 - GOOD, "有毒概率": GOOD}
    assert read(columns)[1] == [["无毒概率", "有毒概率"]]


def test_ways_to_average_one_metric_are_no_question():
    table = typed(
        "depth,val_micro_f1,val_macro_f1,Runtime / 1,.5,.4,7 / 1,.6,.5,9 / 2,.7,.6,8 / 2,.8,.7,8"
    )
    roles = simplest(table)["roles"]
    assert (roles["values"], roles["parameters"]) == (["val_micro_f1"], ["depth"])


def test_a_series_of_a_dataset_is_no_model():
    table = typed("series,knn,svm,dataset / s,.5,.6,a / t,.5,.7,a / u,.5,.6,b / v,.4,.6,b")
    assert [each["name"] for each in rank(table, higher_is_better=True)["models"]] == ["knn", "svm"]


def test_a_search_may_keep_each_runs_predictions_in_a_list():
    lists = [str((GOOD[:9] + n).tolist()) for n in range(12)]
    table = table_of({"depth": ROW[:12], "val_rmse": V[:12], "predictions": lists})
    assert kind_of(evident_kind(table, Input(Source()))).slot == "folds"


@pytest.mark.parametrize(
    ("name", "values", "is_model"),
    [
        ("xgb_lag", ROUGH, True),
        ("pred_meta_type", ROUGH, True),
        ("xgb_lag", UNRELATED, False),
        ("pred_lag", ROUGH, False),
        ("xgb_lag_upper", ROUGH, False),
    ],
)
def test_a_word_on_how_a_model_was_made_does_not_hide_it(name, values, is_model):
    assert ([name] in read({"y_true": V, "ets": NEAR, name: values})[1]) is is_model


def test_any_output_may_be_named_for_the_truth():
    weak = np.where(ROW % 6, COIN, Y)
    columns = {"insulin": COIN, "risk_score": CHANCE, "readmitted": Y, "predicted_readmitted": weak}
    assert read(columns)[0] == "readmitted"


def test_a_yes_or_no_shares_no_values_with_a_count():
    count = np.where(ROW % 4, RANDOM.integers(0, 5, SIZE), SAID)
    assert read({"children": count, "income": Y, "preds": SAID})[0] == "income"


@pytest.mark.parametrize(
    ("texts", "model_column"), [(SENTENCES * 2, "tag"), (SENTENCES + SENTENCES[::-1], None)]
)
def test_the_same_texts_under_each_value_of_a_column_are_several_models(texts, model_column):
    columns = {
        "tag": np.repeat(["base", "new"], SIZE),
        "gold": np.tile(Y, 2),
        "pred": np.append(SAID, COIN),
        "text": texts,
    }
    assert guess(columns).roles.model_column == model_column


def test_an_items_id_goes_before_a_count_of_the_lines():
    columns = {"row_index": ROW, "id": [f"q{n % 40}" for n in ROW], "is_correct": Y}
    assert guess(columns).roles.id == "id"


@pytest.mark.parametrize(
    ("text", "parameters"),
    [
        ("config/lr,pid,val_mae / .1,7,.5 / .2,9,.6", ["config/lr"]),
        (
            "params,auc / {'depth': 2},.5 / {'alpha': 5},.6 / {'depth': 3},.7 / {'alpha': 1},.4",
            ["param_depth", "param_alpha"],
        ),
    ],
)
def test_parameters_that_a_tool_marks(text, parameters):
    assert simplest(typed(text))["roles"]["parameters"] == parameters


def test_losses_by_dose_are_no_folds_of_a_log():
    table = typed("epoch,val_loss_dose_1,val_loss_dose_5,val_loss / 1,.1,.2,.5 / 2,.1,.3,.4")
    assert learning_curve(table)["roles"]["values"] == ["val_loss"]


def test_a_target_beside_an_accuracy_is_a_dataset():
    table = typed("predictor,target,accuracy / u,a,.5 / v,a,.6 / u,b,.55 / v,b,.7")
    assert rank(table)["datasets"] == ["a", "b"]


@pytest.mark.parametrize(("name", "split"), [("split", "split"), ("remark", None)])
def test_a_named_split_needs_no_training_rows(name, split):
    parts = np.array(["val", "test", "future"])[ROW % 3]
    assert guess({"y": V, "yhat": NEAR, name: parts}).roles.split == split


def test_a_flag_of_right_answers_shows_the_truth():
    columns = {
        "neutral": ROW % 2,
        "home_win": Y,
        "pred": COIN,
        "is_correct_final": (Y == COIN).astype(int),
    }
    assert read(columns) == ("home_win", [["pred"]])


def test_a_score_of_the_item_does_not_hide_its_grades():
    columns = {"id": [f"t{n}" for n in ROW], "chrf": V, "difficulty_score": GOOD}
    assert read(columns) == ("", [["chrf"]])


@pytest.mark.parametrize(
    ("text", "parameters"),
    [
        ("params,auc,model / {'k': 2},.5,a / {'k': 3},.6,b", ["param_k", "model"]),
        ("params,auc / {'_id': 1; 'k': 2},.5 / {'_id': 2; 'k': 3},.6", ["param_k"]),
        ("depth,smape,coverage / 1,.5,.9 / 1,.6,.8 / 2,.7,.9 / 2,.8,.8", ["depth"]),
        ("depth,epochs_completed,fitness / 1,4,.5 / 1,5,.6 / 2,4,.7 / 2,5,.8", ["depth"]),
    ],
)
def test_what_a_run_recorded_is_no_parameter(text, parameters):
    table = {
        name: [cell.replace(";", ",") for cell in cells] for name, cells in typed(text).items()
    }
    assert simplest(table)["roles"]["parameters"] == parameters


def test_a_baseline_that_is_never_low_stands_beside_other_scores():
    columns = {"y": Y, "prob_baseline": 0.55 + CHANCE / 100, "prob_forest": GOOD}
    assert read(columns)[1] == [["prob_baseline"], ["prob_forest"]]


@pytest.mark.parametrize(("sibling", "is_of_the_family"), [("zeta_est", True), ("zeta", False)])
def test_a_name_that_ends_as_the_models_do_speaks_against_a_truth(sibling, is_of_the_family):
    columns = columns_of({sibling: FIT, "ridge_est": OTHER_FIT, "knn_est": THIRD_FIT})
    free = columns.without(sibling)
    evidence = by_outputs(columns[sibling], regressors(free, columns[sibling]), free)
    assert ("named like the models" in [each.why for each in evidence]) is is_of_the_family


def test_many_models_leave_room_for_a_truth_that_they_follow_less():
    algorithms = ("ridge", "lasso", "knn", "svr", "xgb", "mlp")
    models = {name: FIT + RANDOM.normal(size=SIZE) for name in algorithms}
    assert worth_trying(columns_of(models | {"votes": (V + UNRELATED) / 2}), [])[0] == "votes"


@pytest.mark.parametrize(
    ("columns", "grades"),
    [
        (
            {"judge_seed": 1 + ROW % 3, "judge_error": COIN, "judge_score": ROW % 10},
            ["judge_score"],
        ),
        (
            {"judge_seed": 1 + ROW % 3}
            | {f"judge_{word}": 1 + ROW % 5 for word in ("tone", "tact", "wit")},
            ["judge_tone", "judge_tact", "judge_wit"],
        ),
    ],
)
def test_what_a_judge_recorded_is_no_grade(columns, grades):
    assert guess({"question_id": ROW} | columns).roles.output_columns == grades


def test_models_under_stacked_metrics_are_the_columns_that_differ_by_metric():
    table = typed(
        "dataset,skew,metric,u,v,v_std / a,1.5,accuracy,90,60.5,.1 / a,1.5,f1,91,61.5,.2 / "
        "b,9.5,accuracy,92,70.5,.3 / b,9.5,f1,93,71.5,.4"
    )
    assert [each["name"] for each in rank(table, value="accuracy")["models"]] == ["u", "v"]


def test_a_feature_named_auc_leaves_predictions_as_they_are():
    table = table_of({"auc": V, "outcome": Y, "risk_score": GOOD})
    assert [kind_of(roles).slot for roles in likely_kinds(table)] == ["predictions"]


@pytest.mark.parametrize(
    ("text", "parameters"),
    [
        ("cost,ROC,Sens,ROCSD,SensSD / .1,.6,.5,.01,.02 / 1,.7,.6,.01,.03", ["cost"]),
        ("type,param,test_mse / a,.01,17.5 / a,.1,15.5 / b,8,14.5 / b,64,13.5", ["param", "type"]),
        ("fitness,lr0,box / .5,.01,7.5 / .6,.02,7.1", ["lr0", "box"]),
    ],
)
def test_a_parameter_whose_name_says_little(text, parameters):
    assert simplest(typed(text))["roles"]["parameters"] == parameters


@pytest.mark.parametrize("others", ["min_acc,max_acc", "acc_ci_lower,acc_ci_upper"])
def test_a_curve_follows_the_mean_and_not_its_range(others):
    found = learning_curve(typed(f"train_size,{others},mean_acc / 10,.4,.7,.5 / 20,.5,.8,.6"))
    assert found["roles"]["values"] == ["mean_acc"]


def test_a_lone_greatest_score_is_the_score():
    found = learning_curve(typed("train_size,max_acc,mean_time / 10,.4,7 / 20,.5,8"))
    assert found["roles"]["values"] == ["max_acc"]


def test_two_rows_of_amounts_are_no_two_classes():
    assert guess(typed("actual,predicted / 1200,1092.5 / 800,844.5")).roles.task == "regression"


def test_a_model_that_diverged_among_others_is_named():
    columns = {"y": V, "ridge": NEAR, "smoothed": 9 * NEAR + ROUGH, "lstm": ROUGH, "load": 9 * V}
    assert guess(columns).unused == ("smoothed",)


def test_a_judges_three_words_for_relevance_are_grades():
    words = ["RELEVANT", "PARTLY_RELEVANT", "NON_RELEVANT", "RELEVANT"]
    questions = [f"How long does dish {number} take to cook?" for number in range(4)]
    found = evaluate_table(pl.DataFrame({"question": questions, "relevance": words}))
    assert found["models"][0]["mean"] == 0.625


def test_an_empty_column_does_not_hide_a_history():
    found = learning_curve(typed("note,loss,val_loss / ,.9,.8 / ,.5,.6 / ,.3,.7"))
    assert found["best_epoch"] == 2


def long_scores(header, *cells):
    keys = ["a,u", "a,v", "b,u", "b,v"]
    return typed(
        " / ".join([f"dataset,model,{header}", *map(",".join, zip(keys, cells, strict=True))])
    )


@pytest.mark.parametrize(
    ("header", "taken"), [("NDCG@5,NDCG@10", "NDCG@5"), ("flops,ap50", "ap50")]
)
def test_a_metric_at_some_depth_needs_no_question(header, taken):
    table = long_scores(header, ".1,.2", ".3,.4", ".2,.5", ".4,.6")
    assert rank(table)["roles"]["values"] == [taken]


def test_a_gain_over_the_rivals_is_no_model():
    table = typed("dataset,u_acc,v_acc,relative gain / a,.5,.6,.2 / b,.7,.8,.14")
    assert [each["name"] for each in rank(table)["models"]] == ["u_acc", "v_acc"]


def test_a_benchmark_may_record_the_name_of_its_target():
    table = long_scores("target,test_error", "sales,.2", "sales,.4", "sales,.5", "sales,.6")
    assert [kind_of(roles).slot for roles in likely_kinds(table_of(table))] == ["datasets"]


def test_a_truth_of_one_class_stays_a_truth_beside_its_prediction():
    table = long_scores("target,loss,pred", "1,.2,1", "1,.4,0", "1,.5,1", "1,.6,0")
    assert [kind_of(roles).slot for roles in likely_kinds(table_of(table))] == ["predictions"]


def test_a_column_with_too_many_words_names_no_models():
    columns = {"dataset": ROW % 4, "tally": [f"({n % 150}, 1)" for n in ROW]}
    columns |= {"pipeline": np.where(ROW < 150, "quick", "slow"), "f1": GOOD}
    assert [each["name"] for each in rank(columns)["models"]] == ["quick", "slow"]


def test_two_models_at_one_depth_are_asked_about():
    with pytest.raises(InputError, match="The score could be"):
        simplest(typed("alpha,ndcg@10_old,ndcg@10_new / 1,.2,.3 / 2,.3,.5"))


def test_models_down_the_side_are_known_by_their_names():
    table = typed("name,iris,wine,zoo / SVM,.9,.8,.7 / Random Forest,.8,.6,.9")
    found = rank(table, higher_is_better=True)
    assert [each["name"] for each in found["models"]] == ["SVM", "Random Forest"]


def test_many_shares_beside_names_and_a_count_may_be_scores_on_datasets():
    columns = {"name": ["a", "b"], "rows": [10, 20]} | {each: [0.5, 0.7] for each in "uvwxz"}
    assert "datasets" in [kind_of(roles).slot for roles in likely_kinds(table_of(columns))]


def test_a_missing_training_score_lies_on_neither_side():
    rows = [f"{depth},.9,{0.8 - depth / 100}" for depth in range(1, 7)]
    table = typed(" / ".join(["depth,train_gini,test_gini", "7,,.5", *rows]))
    assert simplest(table, margin=0.01)["best"]["complexity"] == 1


def test_russian_names_in_the_plural():
    columns = {"Реальные значения": V, "Предсказанные значения": UNRELATED}
    assert read(columns) == ("Реальные значения", [["Предсказанные значения"]])
