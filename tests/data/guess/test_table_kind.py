"""Which kinds a table could be, the likeliest first. Lines are separated by " / "."""

import itertools

import numpy as np
import polars as pl
import pytest
from guessing import NEAR, ROW, V, columns_of, table_of, typed
from table_support import CountingStore

from modelacc_gui.data.guess.settings import is_a_grid
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.kinds import kind_of
from modelacc_gui.data.loading import NeedsChoice, interpret, load
from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source, Table

RANDOM = np.random.default_rng(3)


def kinds(columns):
    columns = typed(columns) if isinstance(columns, str) else columns
    return " ".join(kind_of(roles).slot for roles in likely_kinds(table_of(columns)))


def grid(score, **levels):
    rows = list(itertools.product(*levels.values()))
    settings = dict(zip(levels, zip(*rows, strict=True), strict=True))
    return settings | {score: np.linspace(0.1, 0.9, len(rows))}


def fractions(rows, *names):
    return {name: np.linspace(0.1, 0.9, rows) ** (1 + place) for place, name in enumerate(names)}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("dataset,y,auc / a,1,.5 / b,0,.6", "predictions"),
        ("dataset,outcome,auc / a,1,.5 / b,0,.6", "predictions"),
        ("dataset,correct / a,1 / b,0", "predictions"),
        ("dataset,my_label,auc / a,1,.5 / b,0,.6", "predictions datasets"),
        ("dataset,my_label,auc / a,1,.5 / b,1,.6", "datasets"),
        ("dataset,pred,auc / a,1,.5 / b,0,.6", "predictions datasets"),
        ("dataset,pred,auc / a,1,.5 / b,1,.6", "datasets"),
        ("dataset,risk_score / a,.5 / b,.6", "datasets predictions"),
        ("dataset,risk_score / a,.5 / b,.5", "datasets"),
        ("dataset,train_score,test_score,f1_score / a,.5,.4,.3 / b,.6,.2,.1", "datasets"),
        ("model,task_name,auc / x,a,.5 / y,a,.6", "datasets"),
        ("model,language,auc / x,a,.5 / y,a,.6 / x,b,.7", "datasets folds"),
        ("model,size,risk_score,auc / x,1,.1,.5 / x,1,.2,.6", "predictions"),
        ("name,a / iris,.9 / wine,.7", "predictions"),
        ("name,a,b,c / iris,.9,.8,.1 / wine,.7,.6,.2", "datasets"),
        ("name,a,b / iris,.9,.8 / iris,.7,.6", "predictions"),
        ("name,a,b_test / iris,.9,.8 / wine,.7,.6", "predictions"),
        ("name,a,b,c_test / iris,.9,.8,.1 / wine,.7,.6,.2", "datasets"),
        ("round,point,y,pred / 1,1,2.5,2.4 / 2,1,2.5,2.6", "rounds"),
        ("round,unnamed,y,pred / 1,1,2.5,2.4 / 2,1,2.5,2.6", "predictions"),
        ("round,id,cost,pred / 1,1,2.5,2.4 / 2,1,2.5,2.6", "predictions"),
        ("id,y,pred / 1,2.5,2.4 / 1,2.5,2.6", "predictions"),
        ("y,run_1,run_2,run_3,run_4 / 1.5,1,2,3,4 / 2.5,2,3,4,5", "rounds"),
        ("y,pred_1,pred_2,pred_3 / 1.5,1,2,3 / 2.5,2,3,4", "predictions"),
        ("dataset,epoch,val_acc / a,1,.5 / a,2,.6", "curves"),
        ("epoch,val_acc,pred / 1,.5,1 / 2,.6,0", "curves predictions"),
        ("epoch,val_acc,y / 1,.5,1 / 2,.6,0", "predictions"),
        ("epoch,val_acc,split0_test_score,split1_test_score / 1,.5,.1,.2 / 2,.6,.3,.4", "folds"),
        ("epoch,val_acc,split0_test_score / 1,.5,.1 / 2,.6,.3", "curves"),
        ("epoch,heat / 1,.5 / 2,.6", "predictions"),
        ("epoch,val_heat / 1,.5 / 2,.6", "curves"),
        ("epoch,acc / 10,.5 / 20,.6 / 30,.7", "curves"),
        ("epoch,acc / 1,.5 / 1,.6 / 2,.7 / 2,.8", "curves"),
        ("epoch,acc / 0,.5 / 0,.6 / 1,.7 / 1,.8", "curves"),
        ("epoch,acc / 2,.5 / 2,.6 / 3,.7 / 3,.8", "folds"),
        ("epoch,acc / 3,.5 / 2,.6 / 1,.7", "curves"),
        ("iterations,test_f1,test_f1_std / 0,.5,.1 / 1,.6,.2", "curves"),
        ("step,acc / 9,.5 / 9,.6 / 4,.7 / 4,.8", "curves"),
        ("x,auc,aucSD,f1,f1SD,epoch / 1,.5,.1,.5,.1,1 / 2,.4,.1,.3,.1,2", "folds"),
        ("dataset,auc,aucSD,f1,f1SD / a,.5,.1,.5,.1 / b,.4,.1,.3,.1", "datasets"),
        ("x,auc,aucSD,epoch / 1,.5,.1,1 / 2,.4,.1,2", "curves"),
        ("param_a,heat / 1,.5 / 2,.6", "predictions"),
        ("param_a,val_heat,y / 1,.5,1 / 2,.6,0", "predictions"),
        ("fold,heat / 1,.5 / 2,.6", "predictions"),
        ("fold,auc,risk_score / 1,.5,.1 / 2,.6,.2", "folds predictions"),
        ("fold,auc,pred / 1,.5,1 / 2,.6,0", "predictions folds"),
        ("setup,auc / {'a': 1},.5 / {'a': 2},.6", "folds"),
        ("setup,heat / {'a': 1},.5 / {'a': 2},.6", "predictions"),
        ("said,acc / 1,.8 / 1,.8 / 0,.8 / 1,.8", "predictions"),
        ("depth,a,auc / 1,.5,.6 / 2,.4,.7", "folds"),
    ],
)
def test_the_kinds_of_a_small_table(columns, expected):
    assert kinds(columns) == expected


@pytest.mark.parametrize(("values", "expected"), [(20, "predictions folds"), (21, "predictions")])
def test_a_prediction_with_many_values_is_no_setting(values, expected):
    assert kinds({"fold": ROW % 5, "auc": V, "pred": ROW % values}) == expected


@pytest.mark.parametrize(("rows", "expected"), [(1000, "datasets"), (1001, "predictions")])
def test_too_many_rows_are_no_datasets(rows, expected):
    assert kinds({"name": [f"n{n}" for n in range(rows)], **fractions(rows, "a", "b")}) == expected


@pytest.mark.parametrize(
    ("rows", "names", "expected"),
    [
        (1001, "SVR KNN", "predictions datasets"),
        (1001, "SVR KNN MLP", "predictions datasets"),
        (1001, "SVR heat", "datasets"),
        (1000, "SVR KNN", "datasets"),
    ],
)
def test_algorithms_in_a_long_table_are_predictions(rows, names, expected):
    assert kinds({"task": ["a"] * rows, **fractions(rows, *names.split())}) == expected


@pytest.mark.parametrize(
    ("rows", "expected"), [(9, "curves folds"), (10, "curves"), (11, "curves")]
)
def test_a_long_history_is_no_search_of_the_learning_rate(rows, expected):
    assert kinds(fractions(rows, "loss", "val_loss", "lr")) == expected


def test_a_long_history_is_no_surer_than_a_named_truth():
    assert kinds(fractions(10, "loss", "val_loss", "pred")) == "curves predictions"


@pytest.mark.parametrize(("levels", "is_curve"), [(5, False), (6, True), (7, True)])
def test_a_few_numbers_of_epochs_were_set(levels, is_curve):
    columns = grid("test_loss", epochs=range(50, 50 * levels + 1, 50), lr=[0.1, 0.2])
    assert kinds(columns) == ("curves" if is_curve else "folds")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (grid("auc", depth=[1, 2], kernel="ab"), True),
        (grid("auc", depth=[1, 2], kernel="ab", solver="ab"), True),
        (grid("auc", depth=[1, 2], kernel="ab", model="xy"), True),
        (grid("auc", depth=[1, 2], kernel="ab", heat=[0.1, 0.2]), True),
        (grid("auc", depth=[1, 2], kernel="ab", question=[1, 2]), False),
        (grid("auc", depth=[1, 2], model="xy"), False),
        (grid("auc", depth=[1, 2, 3], kernel="a"), False),
        ({"depth": V, "size": NEAR}, False),
        (typed("depth,kernel / 1,a / 1,b / 2,a / 2,a"), False),
        (typed("depth,kernel / 1,a / 1,b / 2,a / 2,b / 2,b"), True),
    ],
)
def test_which_tables_are_grids(columns, expected):
    assert is_a_grid(columns_of(columns)) is expected


@pytest.mark.parametrize(
    "columns",
    [
        grid("coherence", n_neighbors=[5, 9], min_cluster_size=[50, 90]),
        grid("val_accuracy", model="xy", optimizer="ab", batch_size=[8, 16]),
        grid("rmses", units=[20, 50], noise=[1, 2]),
    ],
)
def test_a_grid_is_a_search(columns):
    assert kinds(columns) == "folds"


def test_models_by_fold_are_the_candidates_of_a_search():
    text = "model,fold,brier,auc\nelo,1,.2,.5\nelo,2,.3,.7\nnet,1,.1,.8\nnet,2,.2,.6\n"
    found = load(Input(Source(text=text)))
    assert dict(zip(found.names, found.mean.round(6), strict=True)) == {"elo": 0.6, "net": 0.7}


def test_rows_that_are_questions_are_no_candidates():
    questions = [f"Which one is number {n}" for n in range(12)]
    columns = {"question": questions, "depth": [1, 2, 3] * 4, "val_loss": RANDOM.random(12)}
    assert kinds(columns) == "predictions"


def test_ids_beside_shares_are_no_datasets():
    assert kinds("id,left,right / a,.1,.2 / b,.3,.4 / c,.5,.7") == "predictions"


def test_a_fraction_is_a_training_size():
    assert kinds("seed,fraction,f1 / 1,.25,.3 / 1,.5,.4 / 2,.25,.3 / 2,.5,.5") == "curves"


@pytest.mark.parametrize(
    ("second", "expected"),
    [("position", "datasets"), ("kernel", "folds datasets"), ("split", "datasets folds")],
)
def test_models_crossed_with_names_are_ranked_unless_those_are_settings(second, expected):
    table = grid("test_rmse", model=["ridge", "knn", "tree"], **{second: list("abcd")})
    assert kinds(table) == expected


@pytest.mark.parametrize(("metric", "expected"), [("rmse", "datasets"), ("f1", "predictions")])
def test_a_success_beside_a_whole_models_metric_grades_no_answer(metric, expected):
    table = grid(metric, dataset=list("abc"), model=["knn", "svm"])
    assert kinds(table | {"fit_success": [1, 1, 0, 1, 1, 1]}) == expected


def test_a_history_may_keep_its_data_frames_index():
    assert kinds({"unnamed 1": range(12)} | fractions(12, "val_acc", "val_loss")) == "curves"


def test_algorithms_under_any_name_may_be_crossed_with_datasets():
    assert (
        kinds(grid("test_rmse", name=["ridge", "knn", "tree"], position=list("ab"))) == "datasets"
    )


@pytest.mark.parametrize("dataset", ["corpus", "dataset_test"])
def test_other_names_for_a_dataset(dataset):
    assert kinds(f"model,{dataset},auc / x,a,.5 / y,a,.6 / x,b,.7") == "datasets"


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [([300, 290, 180], "curves folds"), ([100, 200, 400], "curves")],
    ids=["what is left", "the setting under another name"],
)
def test_a_training_size_that_follows_from_the_settings_may_be_no_axis(sizes, expected):
    table = grid("val_rmse", kernel=["rbf", "poly"], width=[10, 20, 40])
    assert set(kinds(table | {"n_train": sizes * 2}).split()) == set(expected.split())


def test_one_row_for_each_model_and_fold_is_a_search():
    assert kinds(grid("rho", model=["ours", "theirs"], fold=[0, 1, 2])) == "folds"


def test_scores_beside_what_describes_the_datasets_lack_only_a_direction():
    named = {"series": [f"series {row}" for row in range(30)], "length": ROW[:30] ** 2}
    table = table_of(named | fractions(30, "LOF", "KNN", "CNN", "Donut"))
    with pytest.raises(NeedsChoice, match="higher or lower") as asked:
        interpret(table, Input(Source("scores.csv")))
    assert asked.value.best.roles.values == ("LOF", "KNN", "CNN", "Donut")


@pytest.mark.parametrize(
    ("second", "score", "rows", "expected"),
    [
        ("lang", "accuracy", 11, "datasets"),
        ("kernel", "accuracy", 11, "folds"),
        ("sampler", "accuracy", 12, "folds"),
        ("sampler", "val_accuracy", 11, "folds"),
    ],
)
def test_metrics_under_some_pairs_of_names_are_no_search(second, score, rows, expected):
    table = grid(score, team=list("abcd"), **{second: list("uvw")})
    assert kinds({name: cells[:rows] for name, cells in table.items()}).split()[0] == expected


def test_a_trainers_metrics_of_predicting_are_no_predictions():
    results = fractions(12, "pred_f1", "pred_f_beta", "pred_runtime", "actual_size")
    assert kinds(grid("train_loss", lr=[0.1, 0.2, 0.3], depth=[1, 2, 3, 4]) | results) == "folds"


@pytest.mark.parametrize("other", ["score", "y_test", "loss", "n_samples", "train_size"])
def test_the_kind_of_a_long_table_is_told_without_reading_its_columns(other):
    rows = np.arange(100_001)
    columns = {"y": rows % 2, "score": rows / len(rows), "depth": rows % 7, other: 1 + rows % 11}
    store = CountingStore(pl.DataFrame(columns | {"size": rows % 5}))
    assert kind_of(likely_kinds(Table.on(store))[0]).slot == "predictions"
    assert store.loads == []
