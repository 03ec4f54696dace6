"""The column that a curve runs along, and what a file's name adds. Lines are separated by " / "."""

import pytest
from guessing import columns_of, typed

from modelacc_gui.data.guess.sizes import counted_size, size_column
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.kinds import kind_of
from modelacc_gui.data.loading import NeedsChoice, load
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.table import Source


def loaded(folder, name, text):
    path = folder / name
    path.write_text(text.replace(" / ", "\n"))
    return load(Input(Source(str(path))))


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("ntrain,rmse / 50,.7 / 100,.5", "ntrain"),
        ("epoch,step,loss / 0,10,.7 / 0,20,.5", "step"),
        ("epoch,step,loss / 0,10,.7 / 1,20,.5", "epoch"),
        ("epoch,loss / 0,.7 / 0,.5", "epoch"),
        ("n_farms,train_size,acc / 1,10,.5 / 2,20,.6 / 4,30,.7", "train_size"),
        ("n_farms,epoch,acc / 1,9,.5 / 2,9,.6 / 4,9,.7", "n_farms"),
    ],
)
def test_the_size_is_the_best_named_column_that_varies(text, size):
    assert size_column(columns_of(typed(text))) == size


@pytest.mark.parametrize("name", ["n_farms", "training_photos", "Number of farms"])
def test_a_count_of_anything_may_be_a_size(name):
    assert counted_size(columns_of({"seed": [1, 2, 3], "folds": 5, name: [20, 10, 15]})) == name


@pytest.mark.parametrize(
    "columns",
    [
        {"n_farms": [10, 15, 19]},
        {"n_farms": [10, 40, 40]},
        {"n_farms": [0, 10, 40]},
        {"n_farms": [1.5, 10, 40]},
        {"n_estimators": [10, 20, 40]},
        {"n_test_farms": [10, 20, 40]},
        {"n_errors": [10, 20, 40]},
        {"train_seconds": [10, 20, 40]},
        {"train_minutes": [10, 20, 40]},
        {"percent": [10, 20, 40], "n_vectors": [100, 200, 900]},
    ],
)
def test_other_counts_are_no_size(columns):
    assert counted_size(columns_of(columns)) is None


@pytest.mark.parametrize(
    ("name", "text", "slot"),
    [
        ("learning_curve.csv", "n_farms,val_acc / 10,.5 / 20,.6 / 40,.7", "curves"),
        ("results.csv", "n_farms,val_acc / 10,.5 / 20,.6 / 40,.7 / 80,.8", "folds"),
        ("learning_curve.csv", "n_estimators,val_acc / 10,.5 / 20,.6 / 40,.7", "folds"),
        ("learning_curve.csv", "n_farms,y_true,y_pred / 10,1,0 / 20,0,0 / 40,1,1", "predictions"),
        ("results.csv", "train_photos,brier,log_loss / 10,.3,.7 / 20,.2,.6 / 40,.1,.4", "curves"),
        ("tuning.csv", "model,setup,val_ndcg / a,k5,.2 / a,k9,.3 / b,d4,.1 / c,d8,.4", "folds"),
    ],
)
def test_a_files_name_settles_only_what_its_columns_leave_open(tmp_path, name, text, slot):
    assert kind_of(loaded(tmp_path, name, text)).slot == slot


def test_a_curve_of_plain_means_rises_with_its_count(tmp_path):
    rows = [f"{10 * 2**step},{0.9 - 0.4 / (1 + step)},.01" for step in range(7)]
    text = " / ".join(["n_farms,mean,std", *rows])
    roles = loaded(tmp_path, "learning_curve.csv", text).input.roles
    assert (roles.values, roles.higher_is_better) == (("mean",), True)


def test_a_mean_with_no_deviation_beside_it_is_asked_about(tmp_path):
    with pytest.raises(NeedsChoice, match="The score could be 'mean' or 'lift'"):
        loaded(tmp_path, "learning_curve.csv", "n_farms,mean,lift / 10,.5,2.5 / 20,.6,3 / 40,.7,4")


@pytest.mark.parametrize(
    ("text", "size", "score"),
    [
        ("step,param_norm,loss / 0,9.1,.7 / 1,9.3,.5 / 2,9.4,.4", "step", "loss"),
        ("epoch,kl_loss,train_loss / 0,.2,.7 / 1,.1,.5", "epoch", "train_loss"),
        ("epoch,train_loss,holdout_loss / 0,.2,.7 / 1,.1,.5", "epoch", "holdout_loss"),
        ("total_timesteps,loss,ep_rew_mean / 64,,-9 / 128,.5,4", "total_timesteps", "ep_rew_mean"),
    ],
)
def test_logs_of_other_trainers(tmp_path, text, size, score):
    roles = loaded(tmp_path, "progress.csv", text).input.roles
    assert (roles.size, roles.values) == (size, (score,))


@pytest.mark.parametrize(
    ("sizes", "run"),
    [([10, 20, 40, 15, 30, 60], (("shop", "east"),)), ([10, 20, 40, 45, 50, 60], ())],
)
def test_curves_at_sizes_of_their_own_are_told_apart_where_they_overlap(tmp_path, sizes, run):
    shops = 3 * ["east"] + 3 * ["west"]
    rows = [f"{shop},{size},{size / 100}" for shop, size in zip(shops, sizes, strict=True)]
    text = " / ".join(["shop,train_size,test_accuracy", *rows])
    assert loaded(tmp_path, "results.csv", text).input.roles.run == run


def test_a_grid_with_no_named_score_is_asked_about_as_a_search(tmp_path):
    rows = [f"{alpha},{gamma},{alpha + gamma / 7}" for alpha in (1, 2, 3) for gamma in (4, 5)]
    with pytest.raises(NeedsChoice, match="whether higher or lower"):
        loaded(tmp_path, "gridsearch.csv", " / ".join(["alpha,gamma,wins", *rows]))


def test_a_flag_in_half_of_a_logs_rows_names_no_runs(tmp_path):
    rows = [f"{epoch},{1 / (1 + epoch)},{epoch % 2 == 0}" for epoch in range(12)]
    text = " / ".join(["epoch,val_loss,is_best", *rows])
    assert loaded(tmp_path, "log.csv", text).input.roles.run == ()


def test_a_sweep_of_thresholds_is_no_search(tmp_path):
    with pytest.raises(NeedsChoice):
        loaded(tmp_path, "sweep.csv", "threshold,precision,recall / .2,.4,.9 / .4,.6,.7 / .6,.8,.3")


@pytest.mark.parametrize(
    ("score", "rows_in_an_epoch", "size"),
    [("loss", 11, "global_step"), ("loss", 10, "epoch"), ("val_loss", 11, "epoch")],
)
def test_many_batches_in_an_epoch_are_followed_by_step(score, rows_in_an_epoch, size):
    steps = range(3 * rows_in_an_epoch)
    log = {
        "epoch": [step // rows_in_an_epoch for step in steps],
        "step": [step % rows_in_an_epoch for step in steps],
        "global_step": steps,
        score: 0.5,
    }
    assert size_column(columns_of(log)) == size


def test_the_steps_within_an_epoch_name_no_runs(tmp_path):
    rows = [f"{epoch},{step},{1 / (1 + epoch + step)}" for epoch in range(4) for step in (31, 63)]
    text = " / ".join(["epoch,step,val_loss", *rows])
    assert loaded(tmp_path, "log.csv", text).input.roles.run == ()


def test_an_agents_returns_are_followed_by_episode(tmp_path):
    text = "episode,training_return,evaluation_return / 1,-9,-11 / 25,-4,-6 / 50,2,1"
    roles = loaded(tmp_path, "learning_curve.csv", text).input.roles
    assert (roles.size, roles.values) == ("episode", ("evaluation_return",))
    assert roles.higher_is_better


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("learning_curve.csv", "size,method,rmse / 50,gbm,.5 / 100,gbm,.4 / 50,rf,.6 / 100,rf,.5"),
        ("accuracies.csv", "size,mean,std / 50,.6,.1 / 100,.7,.1 / 200,.8,.05"),
    ],
)
def test_a_plain_size_may_be_that_of_a_curve(tmp_path, name, text):
    assert loaded(tmp_path, name, text).input.roles.size == "size"


def iterations_from(first):
    rows = [f"{k},{first * count},{k / count}" for k in (2, 7) for count in range(1, 9)]
    return " / ".join(["alpha,iterations,mae", *rows])


def test_iterations_in_a_search_were_set(tmp_path):
    roles = loaded(tmp_path, "gridsearch.csv", iterations_from(10)).input.roles
    assert roles.parameters == ("alpha", "iterations")


@pytest.mark.parametrize(
    ("name", "first"), [("gridsearch.csv", 1), ("results.csv", 10), ("fine_tuning.csv", 10)]
)
def test_other_iterations_may_have_been_counted(tmp_path, name, first):
    with pytest.raises(NeedsChoice, match="more than one kind"):
        loaded(tmp_path, name, iterations_from(first))


@pytest.mark.parametrize(("larger", "slot"), [(124, "folds"), (126, "curves")])
def test_folds_of_slightly_different_sizes_are_no_curve(tmp_path, larger, slot):
    rows = [f"{fold},{size},knn,.{fold}" for fold, size in enumerate([100, 100, larger], start=1)]
    path = tmp_path / "results.csv"
    path.write_text("\n".join(["fold,n_train,kernel,test_auc", *rows]))
    assert kind_of(likely_kinds(read_table(Source(str(path))))[0]).slot == slot


@pytest.mark.parametrize(
    ("name", "slot"), [("DPR", "folds"), ("lr_0", "curves"), ("time", "curves"), ("", "curves")]
)
def test_a_setting_that_goes_round_makes_a_search_of_a_history(tmp_path, name, slot):
    rows = [f"{0.1 * (1 + row % 3):.1f},{1 / (2 + row)},{1 / (1 + row)}" for row in range(12)]
    found = loaded(tmp_path, "results.csv", " / ".join([f"{name},train_loss,val_loss", *rows]))
    assert kind_of(found).slot == slot


def test_a_search_chooses_by_its_valid_score_and_not_its_test_score(tmp_path):
    text = "depth,valid_score,test_score / 1,.5,.6 / 2,.7,.5 / 3,.6,.8"
    assert loaded(tmp_path, "results.csv", text).input.roles.values == ("valid_score",)


def test_close_sizes_that_are_tried_in_every_fold_are_a_curve(tmp_path):
    rows = [f"{fold},{size},{size / 2000 + fold / 50}" for size in (900, 1000) for fold in (1, 2)]
    text = " / ".join(["fold,train_size,val_score", *rows])
    assert kind_of(loaded(tmp_path, "results.csv", text)).slot == "curves"


@pytest.mark.parametrize("more", [{"phase": ["train"] * 39 + ["val"]}, {"loss_epoch": 0.4}])
def test_a_log_with_scores_of_whole_epochs_is_followed_by_epoch(more):
    log = {"epoch": [step // 20 for step in range(40)], "step": range(40), "loss": 0.5}
    assert size_column(columns_of(log | more)) == "epoch"


def test_the_time_that_an_evaluation_took_is_no_score(tmp_path):
    text = "epoch,accuracy,evaluation_seconds / 0,.5,3.5 / 1,.6,3.2 / 2,.7,3.4"
    assert loaded(tmp_path, "log.csv", text).input.roles.values == ("accuracy",)


def test_folds_that_come_again_under_another_runs_id_are_repeats(tmp_path):
    rows = [
        f"{run},{model},{fold},.{5 + fold}{len(model)}"
        for run in ("monday", "friday")
        for model in ("svm", "tree")
        for fold in (1, 2)
    ]
    path = tmp_path / "results.csv"
    path.write_text("\n".join(["run_id,classifier,fold,roc_auc", *rows]))
    found = load(Input(Source(str(path)), FoldRoles()))
    assert (found.names, found.by_fold.shape) == (["svm", "tree"], (2, 4))
