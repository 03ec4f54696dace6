import datetime

import polars as pl
from sklearn.metrics import roc_auc_score
from support import SAMPLES, transactions

from modelacc_gui.data.dates import read_days


def test_the_year_can_be_said_to_come_first(app, write):
    frame = transactions(300).to_pandas().assign(date=["25-03-14", "25-01-19", "25-02-20"] * 100)
    app.open(write(frame.to_csv(index=False)))
    app.click("Columns…")
    app.choose("Dates", "Year first", app.dialog())
    app.click("OK", app.dialog())
    first = datetime.date(2025, 3, 14) - datetime.date(1970, 1, 1)
    assert read_days(app.review.data.table, "date")[0] == first.days


def test_the_task_can_be_changed(app, write):
    app.open(write("y,pred\n1,1\n2,3\n3,3\n2,2\n"))
    app.click("Columns…")
    app.choose("Task", "regression", app.dialog())
    app.click("OK", app.dialog())
    assert app.metric("MSE").value == 0.25


def test_a_score_table_asks_for_its_direction(app, write):
    app.open(write(pl.read_csv(SAMPLES / "benchmark_scores.csv").pivot("model", index="dataset")))
    app.choose("Better is", "lower", app.dialog())
    app.click("OK", app.dialog())
    assert app.dock("ranks").panel.answer.startswith("'knn' has the best mean rank")


def test_a_wrong_truth_is_mended_in_the_dialog_with_the_headline_on_show(app, write):
    frame = transactions().with_columns(other=(pl.col("amount") > 30).cast(int))
    app.open(write(frame))
    app.click("Columns…")
    app.give_role("other", "Truth")
    expected = f"{roc_auc_score(frame['other'], frame['score_a']):.3f}"
    app.bot.waitUntil(lambda: expected in app.dialog().headline.text())
    app.click("OK", app.dialog())
    assert app.review.data.roles.truth == "other"


def test_the_chosen_decimal_mark_reads_the_numbers(app, write):
    app.open(write("actual;predicted\n1.500;1.250\n2.250;2.500\n4.125;4.375\n"))
    if not app.has("Decimal mark"):
        app.menu("Columns…")
    app.choose("Decimal mark", "Comma", app.dialog())
    app.click("OK", app.dialog())
    assert app.review.data.values_of("predicted").tolist() == [1250, 2500, 4375]


def test_a_typed_class_becomes_the_positive_one(app, write):
    app.open(write("truth,pred\nok,ok\nok,bad\nbad,bad\nok,ok\n"))
    app.menu("Columns…")
    app.type("Positive class", "ok", app.dialog(), enter=False)
    app.click("OK", app.dialog())
    assert app.review.data.roles.positive == "ok"


def test_a_truth_can_be_left_out(app, write):
    app.open(write("truth,pred\na,a\nb,a\nc,c\nvoid,a\nb,b\n"))
    app.menu("Columns…")
    app.type("Leave out rows labelled", "void", app.dialog(), enter=False)
    app.click("OK", app.dialog())
    assert app.review.data.classes == ("a", "b", "c")


def test_it_says_what_a_further_column_would_add(app, write):
    app.open(write(transactions(300)))
    app.click("Columns…")
    assert "a date (Time)" in app.dialog().further.text()
