"""A row for each fold, and a column for each model."""

import polars as pl
import pytest
from pytest import approx
from support import review_of

from modelacc_gui import simplest
from modelacc_gui.analyses.choose.search_panels import VALIDATION
from modelacc_gui.data.loading import NeedsChoice, load
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.wide_folds import models_side_by_side
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.views.marks import Line

SCORES = [[0.8, 0.84, 0.79], [0.7, 0.71, 0.72], [0.6, 0.66, 0.63], [0.5, 0.52, 0.57], [0.4] * 3]


def wide(*names):
    return pl.DataFrame({"fold": [1, 2, 3]} | dict(zip(names, SCORES, strict=False)))


def loaded(folder, table, roles=None):
    path = folder / "results.csv"
    table.write_csv(path)
    return load(Input(Source(str(path)), roles))


@pytest.mark.parametrize(
    ("names", "models", "metric", "sign"),
    [
        (("rf_accuracy", "ours_accuracy"), ["rf", "ours"], "accuracy", 1),
        (("KNN Test Error", "Baseline test error"), ["KNN", "Baseline"], "Test Error", -1),
        (("loss_seasonal_naive", "loss_lgb"), ["seasonal_naive", "lgb"], "loss", -1),
    ],
)
def test_the_columns_are_the_candidates(tmp_path, names, models, metric, sign):
    folds = loaded(tmp_path, wide(*names))
    assert (folds.metric, folds.sign) == (metric, sign)
    assert [folds.by_fold[folds.names.index(model)].tolist() for model in models] == SCORES[:2]


def test_it_gives_the_figures_of_the_long_form():
    table = wide("rf", "svm", "ours")
    long = table.unpivot(index="fold", variable_name="model", value_name="score")
    found = simplest(table, higher_is_better=True)
    assert found["candidates"] == simplest(long, higher_is_better=True)["candidates"]


def test_no_line_joins_the_models(tmp_path):
    loaded(tmp_path, wide("rf_auc", "svm_auc"))
    (plot,) = VALIDATION.show(Asker(), review_of(tmp_path / "results.csv")).plots
    assert not any(isinstance(mark, Line) for mark in plot.marks)


def test_bare_names_leave_the_direction_to_ask(tmp_path):
    with pytest.raises(NeedsChoice, match="whether higher or lower"):
        loaded(tmp_path, wide("rf", "svm"))


def test_what_is_left_out_is_named(tmp_path):
    folds = loaded(tmp_path, wide("rf_auc", "svm_auc", "rf_train_auc", "svm_recall"))
    assert folds.names == ["rf", "svm"]
    assert "'rf_train_auc', 'svm_recall' got no role" in folds.warnings[0].cause


@pytest.mark.parametrize("name", ["auc_diff", "best_auc", "rf_auc_upper", "auc_std"])
def test_what_was_made_from_the_scores_is_no_model(tmp_path, name):
    assert loaded(tmp_path, wide("rf_auc", "svm_auc", name)).names == ["rf", "svm"]


def test_a_model_that_is_perfect_in_every_fold_competes(tmp_path):
    folds = loaded(tmp_path, wide("rf_acc", "knn_acc").with_columns(svm_acc=1))
    assert folds.mean[folds.names.index("svm")] == 1


def test_a_row_of_all_the_folds_is_left_out(tmp_path):
    table = wide("rf_auc", "svm_auc").with_columns(fold=pl.Series(["1", "2", "OOF"]))
    folds = loaded(tmp_path, table)
    assert folds.by_fold.tolist() == [own[:2] for own in SCORES[:2]]
    assert folds.warnings[0].cause == "Left out, as no fold: 'OOF'."


def test_folds_may_be_named_in_words(tmp_path):
    table = wide("rf_auc", "svm_auc").with_columns(fold=pl.Series(["north", "east", "west"]))
    assert loaded(tmp_path, table).by_fold.shape == (2, 3)


def test_another_metric_can_be_chosen(tmp_path):
    table = wide("rf_f1", "svm_f1", "svm_acc", "rf_acc")
    assert loaded(tmp_path, table).metric == "f1"
    by_accuracy = loaded(tmp_path, table, FoldRoles(values=("acc",)))
    assert by_accuracy.by_fold.tolist() == [SCORES[3], SCORES[2]]


def test_the_guessed_roles_read_the_file_again(tmp_path):
    table = wide("rf_auc", "svm_auc")
    first = loaded(tmp_path, table)
    assert loaded(tmp_path, table, first.input.roles).mean == approx([0.81, 0.71])


def test_roles_that_name_the_files_own_columns_keep_its_rows(tmp_path):
    table = wide("rf_auc", "svm_auc").with_columns(depth=pl.Series([2, 4, 8]))
    roles = FoldRoles(complexity="depth", values=("svm_auc",), higher_is_better=True)
    assert loaded(tmp_path, table, roles).mean.tolist() == SCORES[1]


@pytest.mark.parametrize(
    "names",
    [
        ("f1_macro", "f1_weighted"),
        ("dice_liver", "dice_kidney"),
        ("model_acc", "model_val_acc"),
        ("rf_val_acc", "rf_test_acc"),
        ("rf_auc", "rf_recall"),
        ("lr", "momentum"),
        ("rf", "svm", "yield"),
        ("iou_tree", "iou_road"),
        ("iou_tree", "iou_forest", "iou_road", "iou_sea", "iou_sand"),
        ("rf_f1_macro", "rf_f1_weighted", "svm_f1_macro", "svm_f1_weighted"),
        ("rf_auc", "auc_rf", "svm_auc"),
    ],
)
def test_other_columns_are_no_models(names):
    assert models_side_by_side(Columns(Table(wide(*names)))) == {}


def test_folds_that_come_again_hold_predictions():
    table = wide("rf", "svm").with_columns(fold=pl.Series([1, 1, 2]))
    assert models_side_by_side(Columns(Table(table))) == {}


def test_a_metric_that_only_some_models_have_is_left_out(tmp_path):
    folds = loaded(tmp_path, wide("rf_auc", "svm_auc", "knn_auc", "acc_rf", "acc_svm"))
    assert "'acc_rf', 'acc_svm' got no role" in folds.warnings[0].cause


def test_folds_alone_hold_no_models():
    assert models_side_by_side(Columns(Table(wide()))) == {}
