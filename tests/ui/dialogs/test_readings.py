import numpy as np
import polars as pl
from painting import box_in
from PySide6.QtWidgets import QLabel, QRadioButton
from sklearn.metrics import roc_auc_score
from support import transactions

from modelacc_gui.data.roles import Choice, Roles
from modelacc_gui.ui.dialogs.readings import Readings


def test_each_close_reading_shows_its_figure_and_opens_at_a_click(app, write):
    frame = transactions(300).select("y_true", "score_a")
    weights = np.random.default_rng(1).normal(80, 12, 300).round(1)
    app.open(write(frame.with_columns(weight=pl.Series(weights))))
    figures = app.dialog().readings.figures
    app.bot.waitUntil(lambda: all(label.text() for label in figures))
    for label, each in zip(figures, (None, weights), strict=True):
        expected = roc_auc_score(frame["y_true"], frame["score_a"], sample_weight=each)
        assert f"{expected:.3f}" in label.text()
    app.click("'weight' is each row's weight.", app.dialog())
    app.click("OK", app.dialog())
    assert app.review.data.roles.weight == "weight"


def test_a_score_table_opens_on_the_metric_that_is_clicked(app, write):
    rows = "a,x,inner_rmse,0.5 a,y,inner_rmse,0.6 a,x,outer_rmse,0.3 a,y,outer_rmse,0.1"
    rows += " b,x,inner_rmse,0.7 b,y,inner_rmse,0.8 b,x,outer_rmse,0.2 b,y,outer_rmse,0.4"
    app.open(write("dataset,model,metric,value\n" + rows.replace(" ", "\n") + "\n"))
    app.click("The score is 'outer_rmse'.", app.dialog())
    app.click("OK", app.dialog())
    assert app.review.datasets.scores.tolist() == [[0.3, 0.1], [0.2, 0.4]]


def test_each_reading_has_a_line_under_the_question_with_the_first_chosen(qtbot):
    readings = Readings([Choice(title=f"reading {n}", roles=Roles()) for n in range(3)])
    qtbot.addWidget(readings)
    readings.show_figures(["a", "b", "c"])
    readings.resize(700, 150)
    readings.show()
    buttons = readings.findChildren(QRadioButton)
    question = next(each for each in readings.findChildren(QLabel) if each.text().endswith("?"))
    above = box_in(question, readings)
    assert [button.isChecked() for button in buttons] == [True, False, False]
    for button, figure in zip(buttons, readings.figures, strict=True):
        left, right = box_in(button, readings), box_in(figure, readings)
        assert above.bottom() < left.top() and left.center().y() == right.center().y()
        assert (left.left(), right.right()) == (0, 699) and left.right() < right.left() < 200
        above = left
    with qtbot.waitSignal(readings.picked, timeout=100) as picked:
        qtbot.keyClick(buttons[2], " ")
    assert picked.args == [2]
