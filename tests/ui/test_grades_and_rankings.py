"""Graded items and ranked lists, in the real window."""

import polars as pl
import pytest
from driver import LEFT
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from pytest import approx
from tool_logs import inspect_header, inspect_json, inspect_sample

LISTS = pl.DataFrame(
    {
        "query": ["red shoes", "tent", "lamp"],
        "relevant_ids": ["s2|s3", "t1", "l2"],
        "retrieved_old": ["s1|s2|s3", "t2|t3|t1", "l2|l1|l3"],
        "retrieved_new": ["s2|s3|s1", "t1|t2|t3", "l1|l2|l3"],
    }
)


def drop(app, *paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
    plain = Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, plain))
    app.settle()


def compared_in_inspector(app):
    [table] = app.dock("inspector").text.document().rootFrame().childFrames()
    return [
        [table.cellAt(row, column).firstCursorPosition().block().text() for column in range(2)]
        for row in range(table.rows())
    ]


def log(model, values):
    samples = [
        inspect_sample(id, value, output={"completion": f"<b>{model}</b> on {id}"})
        for id, value in enumerate(values, 1)
    ]
    return inspect_json(samples, inspect_header(model=model))


@pytest.fixture
def logs(app, write):
    drop(app, write(log("old", "CICI"), "a.json"), write(log("new", "CCIC"), "b.json"))
    return app


@pytest.fixture
def lists(app, write):
    app.open(write(LISTS))
    return app


def test_two_dropped_logs_open_on_their_grades(logs):
    assert logs.review.data.names == ("old", "new")
    assert logs.lead.startswith("old passes 50% of 4 items")


@pytest.mark.parametrize(("what", "items"), [("fixes", ["2", "4"]), ("breaks", ["3"])])
def test_one_click_lists_the_items_that_changed(logs, what, items):
    logs.go_to("Compare")
    logs.click(f"Items B {what}")
    assert logs.column("id") == items


def test_both_answers_stand_side_by_side_as_text(logs):
    logs.go_to("Compare")
    logs.click("Items B breaks")
    assert compared_in_inspector(logs)[1] == ["<b>old</b> on 3", "<b>new</b> on 3"]
    assert "Ask 3" in logs.dock("inspector").text.document().firstBlock().text()


def test_dropped_logs_are_saved_with_the_review(logs, launch, tmp_path):
    logs.save_as(tmp_path / "review.modelacc")
    second = launch()
    second.open(tmp_path / "review.modelacc")
    assert second.review.data.values_of("new").tolist() == [1, 1, 0, 1]


def test_another_measure_can_decide(app, write):
    app.open(write("faithfulness,fluency\n0.9,0.2\n0.7,0.4\n"))
    app.press(Qt.Key.Key_Down, app.widget("Measure"))
    assert app.metric("Mean grade").value == approx(0.3)


def test_the_slider_is_k(lists):
    lists.press(Qt.Key.Key_Home, lists.widget("Top k"))
    lists.press(Qt.Key.Key_Right, lists.widget("Top k"))
    assert lists.metric("Recall@2").value == approx((1 / 2 + 0 + 1) / 3)


def test_the_point_on_the_curve_follows_k(lists):
    lists.press(Qt.Key.Key_Home, lists.widget("Top k"))
    new = lists.dock("depth").panel.plots[0].live[1]
    assert (new.x[0], new.y[0]) == approx((1 / 2, 2 / 3))


def test_a_drag_along_the_curve_sets_k(lists):
    lists.drag("depth", (0.9, 0.2), (0.5, 0.33))
    assert lists.review.depth == 2


def test_k_is_saved_with_the_review(lists, launch, tmp_path):
    lists.press(Qt.Key.Key_Home, lists.widget("Top k"))
    lists.save_as(tmp_path / "review.modelacc")
    second = launch()
    second.open(tmp_path / "review.modelacc")
    assert second.metric("Precision@1").value == approx(1 / 3)


def test_a_query_that_b_loses_shows_both_lists_with_the_relevant_marked(lists):
    lists.go_to("Compare")
    lists.click("Queries B loses")
    assert compared_in_inspector(lists)[:3] == [
        ["retrieved_old", "retrieved_new"],
        ["1. l2  ✓", "1. l1  (not judged)"],
        ["2. l1  (not judged)", "2. l2  ✓"],
    ]


def test_naming_a_query_column_makes_a_ranking(app, write):
    app.open(write("batch,y_true,score\n" + "a,1,0.9\na,0,0.8\nb,1,0.2\nb,0,0.1\n"))
    app.click("Columns…")
    app.give_role("batch", "Query")
    app.click("OK", app.dialog())
    assert app.metric("MRR").value == 1


def test_the_columns_dialog_counts_a_blank_label_as_wrong(app, write):
    app.open(write("y_true,y_pred\na,a\nb,\nc,c\na,a\n"))
    app.click("Columns…")
    app.choose("A blank label", "counts as wrong", app.dialog())
    app.click("OK", app.dialog())
    assert app.metric("Accuracy").value == 0.75
