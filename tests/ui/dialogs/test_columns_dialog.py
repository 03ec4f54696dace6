import datetime

import polars as pl
import pytest
from painting import box_in
from reviews import CASES
from sklearn.metrics import roc_auc_score
from support import SAMPLES, transactions

from modelacc_gui.data.dates import read_days
from modelacc_gui.data.loading import read_input
from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source
from modelacc_gui.ui.dialogs.columns_dialog import ColumnsDialog

FRAME = pl.DataFrame(CASES).with_columns(other=pl.Series(["no", "yes"] * 4))
USUAL = {"Table", "Task", "Positive class", "Leave out rows labelled", "Decimal mark"}
BUTTONS = {"OK", "Cancel"}
JOIN = "Join Another File…"


@pytest.fixture
def ask(stage, write):
    """Opens the dialog on a table. What it settles on arrives in `stage.read`."""
    stage.read = []

    def ask(content=FRAME, **options):
        table, best = read_input(Input(Source(write(content))))
        session = stage.window.session
        dialog = ColumnsDialog(stage.window, session, table, best, stage.read.append, **options)
        dialog.open()
        stage.settle()
        return dialog

    return ask


def settled(stage):
    stage.click("OK")
    (data,) = stage.read
    return data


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
    frame = transactions(300).with_columns(other=(pl.col("amount") > 30).cast(int))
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


def test_a_typed_class_becomes_the_positive_one(stage, ask):
    ask("truth,pred\nok,ok\nok,bad\nbad,bad\nok,ok\n")
    stage.type("Positive class", " ok ", enter=False)
    assert settled(stage).roles.positive == "ok"


def test_truths_can_be_left_out(stage, ask):
    ask("truth,pred\na,a\nb,a\nc,c\nvoid,a\nb,b\nlost,b\n")
    stage.type("Leave out rows labelled", "void; ;lost", enter=False)
    assert settled(stage).classes == ("a", "b", "c")


def test_it_says_what_a_further_column_would_add(ask):
    further = ask().further
    assert further.isVisible() and "a date (Time)" in further.text()


@pytest.mark.parametrize(
    ("content", "offered"),
    [
        (FRAME, {*USUAL, JOIN}),
        ("truth,pred\na,a\nb,\nb,b\nc,c\n", {*USUAL, JOIN, "A blank label"}),
        ("actual,predicted\n1.5,1.2\n2.5,\n4.5,4.4\n", {*USUAL, JOIN}),
        (FRAME.with_columns(date=pl.lit("03/04/2025")), {*USUAL, JOIN, "Dates"}),
        ("item_id,correct\na,1\nb,0\nc,1\n", {"Table", "Task", "Decimal mark", JOIN}),
        (pl.read_csv(SAMPLES / "stroke_cohort.csv").head(60), {*USUAL, JOIN, "Censored"}),
        (pl.read_csv(SAMPLES / "tree_depth_folds.csv"), {"Table", "Better is", "Decimal mark"}),
    ],
    ids=["binary", "blank label", "blank number", "dates", "graded", "survival", "folds"],
)
def test_it_offers_only_what_the_table_needs(stage, ask, content, offered):
    ask(content)
    assert set(stage.controls()) == offered | BUTTONS


def test_the_table_gets_the_room_between_the_fields_and_the_headline(stage, ask):
    dialog = ask()
    parts = (stage.widget("Task"), dialog.roles_view, dialog.headline, dialog.buttons)
    tops = [box_in(each, dialog).top() for each in parts]
    assert tops == sorted(tops) and dialog.roles_view.height() > dialog.height() / 2


def test_a_new_truth_forgets_the_old_ones_positive_class(stage, ask):
    ask(FRAME.with_columns(y_true=pl.Series(["fraud", "fair"] * 4)))
    stage.type("Positive class", "fair", enter=False)
    data = settled(stage)
    ColumnsDialog(
        stage.window, stage.window.session, data.as_read, data.input, stage.read.append
    ).open()
    stage.give_role("other", "Truth")
    stage.click("OK")
    assert stage.read[1].classes == ("no", "yes") and stage.read[1].roles.positive != "fair"


@pytest.mark.parametrize("positive", ["no", "yes"])
def test_a_new_truth_takes_a_newly_typed_class(stage, ask, positive):
    ask()
    stage.give_role("other", "Truth")
    stage.type("Positive class", positive, enter=False)
    assert settled(stage).roles.positive == positive


@pytest.mark.parametrize("column", ["amount", "zone"])
def test_a_new_truth_has_its_task_guessed_anew(stage, ask, column):
    ask(transactions(60).with_columns(zone=pl.col("amount") * 1.5))
    stage.give_role(column, "Truth")
    assert settled(stage).roles.task == "regression"


def test_a_task_that_was_chosen_with_a_new_truth_stands(stage, ask):
    ask("y_true,y_pred,stars\n0,1,1\n1,3,3\n1,2,3\n0,2,2\n1,1,2\n")
    stage.give_role("stars", "Truth")
    stage.choose("Task", "regression")
    assert settled(stage).roles.task == "regression"


def test_a_fault_is_told_at_once_and_ok_is_offered_again(stage, ask):
    dialog = ask()
    stage.type("Positive class", "maybe", enter=False)
    stage.click("OK")
    assert "maybe" in dialog.problem.text() and stage.widget("OK").isEnabled() and not stage.read


def test_the_reason_for_asking_stands_until_something_is_changed(stage, ask):
    dialog = ask(why="Which is the truth?")
    assert dialog.problem.text() == "Which is the truth?"
    stage.give_role("other", "Truth")
    assert dialog.problem.text() == ""


@pytest.mark.parametrize(("most", "is_tried"), [(7, False), (8, True), (9, True)])
def test_a_long_table_is_not_tried_out(ask, monkeypatch, most, is_tried):
    monkeypatch.setattr("modelacc_gui.ui.dialogs.columns_dialog._ROWS_TRIED", most)
    assert ask().headline.text().startswith("ROC AUC is") == is_tried


def test_a_join_can_be_undone(stage, ask, write):
    dialog = ask(FRAME.drop("other"))
    stage.click(JOIN)
    stage.pick_file(write(FRAME.select("case_id", "other"), "more.csv"))
    stage.click("OK", stage.dialog())
    assert "other" in dialog.roles_view.model().names
    stage.click("Undo the Join")
    assert not stage.has("Undo the Join") and settled(stage).input.joins == ()


def test_a_parameter_of_a_search_can_be_dropped(stage, ask):
    ask(pl.read_csv(SAMPLES / "forest_search.csv").filter(pl.col("param_n_estimators") == 5))
    stage.give_role("param_min_samples_leaf", "No role")
    assert "param_min_samples_leaf" not in settled(stage).roles.parameters


def test_an_output_is_taken_away_by_giving_it_no_role(stage, ask):
    ask()
    stage.give_role("score_a", "No role")
    assert settled(stage).names == ("score_b",)


def test_a_new_role_takes_the_place_of_the_last(stage, ask):
    ask()
    stage.give_role("score_b", "Weight")
    data = settled(stage)
    assert (data.names, data.roles.weight) == (("score_a",), "score_b")
