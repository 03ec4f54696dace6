"""The controls that change how a verdict is reached."""

import numpy as np
import polars as pl
from PySide6.QtCore import Qt


def test_a_search_is_read_by_the_picked_rule_then_the_picked_metric(app, write):
    ease = np.array([0.06, -0.08, 0.01, 0.09, -0.05])
    columns = {"param_max_depth": [2, 3, 4]}
    for number in range(5):
        own = ease[number]
        columns[f"split{number}_test_accuracy"] = own + np.array([0.7, 0.78, 0.8])
        columns[f"split{number}_test_f1"] = own + np.array([0.8, 0.6, 0.5])
    app.open(write(pl.DataFrame(columns)))
    assert app.dock("validation").panel.answer == "Choose max_depth 4."
    app.choose("Rule", "one standard error")
    assert app.dock("validation").panel.answer == "Choose max_depth 3."
    app.press(Qt.Key.Key_Down, app.widget("Metric"))
    assert app.dock("validation").panel.answer == "Choose max_depth 2."


def test_a_log_is_read_by_the_picked_metric(app, write):
    app.open(write("epoch,val_loss,val_accuracy\n1,.8,.6\n2,.5,.7\n3,.6,.9\n"))
    app.press(Qt.Key.Key_Up, app.widget("Metric"))
    assert app.dock("learning").panel.answer == "The best epoch is 3, with val_accuracy 0.900."


TWO_LOGS = "model,epoch,val_loss\na,1,.8\na,2,.5\na,3,.6\nb,1,.9\nb,2,.7\nb,3,.4\n"


def test_another_curve_is_picked_and_named(app, write):
    app.open(write(TWO_LOGS))
    app.press(Qt.Key.Key_Down, app.widget("Curve"))
    panel = app.dock("learning").panel
    assert panel.answer == "The best epoch is 3, with val_loss 0.400."
    assert panel.footnote == "Of the table's 2 curves, this is that of model = b."


def test_the_picked_curve_is_saved_with_the_review(app, launch, write, tmp_path):
    app.open(write(TWO_LOGS))
    app.press(Qt.Key.Key_Down, app.widget("Curve"))
    app.save_as(tmp_path / "logs.modelacc")
    again = launch()
    again.open(tmp_path / "logs.modelacc")
    assert again.review.curves.test.tolist() == [0.9, 0.7, 0.4]


def test_models_that_two_columns_name_are_saved_with_the_review(app, launch, write, tmp_path):
    rows = [
        {"id": case, "model": model, "inputs": inputs, "actual": case + 0.5, "pred": case + bias}
        for model, inputs, bias in [("a", "u", 1), ("a", "v", 2), ("b", "u", 3), ("b", "v", 4)]
        for case in range(30)
    ]
    app.open(write(pl.DataFrame(rows)))
    app.save_as(tmp_path / "joint.modelacc")
    again = launch()
    again.open(tmp_path / "joint.modelacc")
    assert list(again.review.data.names) == ["a + u", "a + v", "b + u", "b + v"]


def test_the_note_on_the_guessed_metric_goes_when_another_is_picked(app, write):
    app.open(write("train_size,val_auc,val_loss\n10,.6,.8\n20,.7,.5\n30,.9,.6\n"))
    assert "The score is 'val_auc'" in app.dock("learning").panel.footnote
    app.press(Qt.Key.Key_Down, app.widget("Metric"))
    assert "val_auc" not in app.dock("learning").panel.footnote


def test_a_typed_margin_shows_two_models_to_be_the_same(app, write):
    random = np.random.default_rng(0)
    actual = random.normal(size=200)
    a, b = actual + random.uniform(-0.3, 0.3, (2, 200))
    app.open(write(pl.DataFrame({"actual": actual, "pred_a": a, "pred_b": b})))
    app.go_to("Compare")
    app.type("Same within", "0.05")
    assert app.dock("pair").panel.answer.startswith("The two are the same on MSE, to within 0.05")


LONG_SCORES = "dataset,model,auc,loss\na,x,.9,.9\na,y,.8,.1\nb,x,.7,.8\nb,y,.6,.2\n"


def test_datasets_are_ranked_by_the_picked_metric(app, write):
    app.open(write(LONG_SCORES))
    assert app.dock("ranks").panel.answer.startswith("'x")
    app.press(Qt.Key.Key_Down, app.widget("Metric"))
    panel = app.dock("ranks").panel
    assert panel.answer.startswith("'y")
    assert not panel.footnote


def test_the_picked_metric_of_datasets_is_saved_with_the_review(app, launch, write, tmp_path):
    app.open(write(LONG_SCORES))
    app.press(Qt.Key.Key_Down, app.widget("Metric"))
    app.save_as(tmp_path / "scores.modelacc")
    again = launch()
    again.open(tmp_path / "scores.modelacc")
    assert again.dock("ranks").panel.answer.startswith("'y")


def test_a_models_variants_and_its_test_rows_are_saved_with_the_review(
    app, launch, write, tmp_path
):
    rows = [
        f"{dataset},{model},{features},{part},{score * skill}"
        for dataset in "ab"
        for model, skill in (("svm", 1), ("knn", 0.5))
        for features, scores in (("bits", (1, 0.6)), ("graph", (0.7, 0.7)))
        for part, score in zip(("train", "test"), scores, strict=True)
    ]
    app.open(write("\n".join(["dataset,model,features,split,auc", *rows])))
    app.save_as(tmp_path / "variants.modelacc")
    again = launch()
    again.open(tmp_path / "variants.modelacc")
    assert again.dock("ranks").panel.answer.startswith("'svm + graph' has the best mean rank")


def test_a_one_hot_truth_is_saved_as_classes(app, launch, write, tmp_path):
    truth = ["[1, 0, 0]", "[0, 1, 0]", "[0, 0, 1]", "[0, 1, 0]"]
    scores = ["[0.4, 0.3, 0.3]", "[0.1, 0.8, 0.1]", "[0.2, 0.2, 0.6]", "[0.5, 0.2, 0.3]"]
    app.open(write(pl.DataFrame({"y_true": truth, "y_pred": scores})))
    app.save_as(tmp_path / "hot.modelacc")
    again = launch()
    again.open(tmp_path / "hot.modelacc")
    assert again.review.data.task == "multiclass"
    assert again.column("y_true (class)") == ["0", "1", "2", "1"]
