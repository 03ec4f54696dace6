import numpy as np
import polars as pl
from driver import CTRL, LEFT
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractSlider, QApplication
from pytest import approx
from support import transactions

FRAME = transactions()
TRUTH, SCORES = FRAME["y_true"].to_numpy() == 1, FRAME["score_b"].to_numpy()


def threshold(app):
    return float(app.widget("Threshold", app.dock("threshold")).text())


def test_the_story(opened):
    app = opened
    for key in ("confusion", "threshold", "roc", "pr"):
        assert app.dock(key).isVisible() and app.dock(key).state.state == "ready"
    assert [mark.label.split()[0] for mark in app.dock("roc").panel.plots[0].legend] == [
        "score_a",
        "score_b",
    ]
    app.choose("Model", "score_b")
    app.choose("Goal", "Recall ≥")
    wanted = np.sort(SCORES[TRUTH])[::-1][int(np.ceil(0.9 * TRUTH.sum())) - 1]
    assert threshold(app) == wanted
    app.click("(FN)")
    assert app.column("txn_id") == FRAME.filter(TRUTH & (wanted > SCORES))["txn_id"].to_list()

    slider = app.window.findChild(QAbstractSlider, "threshold_slider")
    start = QPoint(round(slider.width() * slider.value() / slider.maximum()), slider.height() // 2)
    app.bot.mousePress(slider, LEFT, pos=start)
    for step in (30, 60):
        app.bot.mouseMove(slider, start + QPoint(step, 0))
        now = threshold(app)
        missed = (TRUTH & (now > SCORES)).sum()
        assert now > wanted and now in SCORES
        assert app.count("(FN)") == app.table.model().rowCount() == missed
        assert app.dock("roc").panel.plots[0].live[-1].y == approx(1 - missed / TRUTH.sum())
    app.bot.mouseRelease(slider, LEFT)
    app.press(Qt.Key.Key_Z, modifier=CTRL)
    assert threshold(app) == wanted
    app.press(Qt.Key.Key_Escape)
    assert app.table.model().rowCount() == len(FRAME)


def test_arrows_step_through_observed_scores_and_each_model_keeps_its_threshold(opened):
    app = opened
    app.choose("Model", "score_b")
    app.type("Threshold", "0,01", app.dock("threshold"))
    app.press(Qt.Key.Key_Right, app.widget("Threshold slider"))
    assert threshold(app) == SCORES[SCORES > 0.01].min()
    app.choose("Model", "score_a")
    assert threshold(app) == 0.5
    app.type("Threshold", "high", app.dock("threshold"))
    assert threshold(app) == 0.5
    app.choose("Model", "score_b")
    app.menu("Copy the Threshold", app.dock("threshold").menu)
    assert float(QApplication.clipboard().text()) == SCORES[SCORES > 0.01].min()


def test_the_slider_gives_most_of_its_length_to_where_the_scores_are(opened):
    slider = opened.widget("Threshold slider")
    slider.setValue(slider.maximum() // 3)
    assert threshold(opened) < 0.01


def test_the_operating_point_can_be_dragged_and_the_plot_zoomed(opened):
    app = opened
    app.press(Qt.Key.Key_Space, app.widget("All metrics"))
    app.drag("roc", (0.01, 0.3), (0.1, 0.8), (0.4, 0.99))
    assert app.metric("False-positive rate").value == approx(0.4, abs=0.03)
    view = app.dock("roc").plots[0]
    app.press(Qt.Key.Key_Plus, view.canvas)
    assert view.is_zoomed and "recall" in view.canvas.plot.readout(0.4, 0.9)
    app.click("Reset zoom")
    assert not view.is_zoomed


def test_a_tooltip_fills_the_formula_in_and_a_pin_shows_differences(opened):
    app = opened
    hits, misses = app.count("(TP)"), app.count("(FN)")
    assert f"{hits} / ({hits} + {misses})" in app.metric("Recall").tip
    app.menu("Pin This Point, to See Changes from It", app.dock("threshold").menu)
    app.type("Threshold", "0.1", app.dock("threshold"))
    assert app.widget("(TP)").quadrant.share.endswith(f"+{app.count('(TP)') - hits}")


def test_the_matrix_turns_and_the_positive_class_switches(opened):
    app = opened
    misses, negatives = app.count("(FN)"), (~TRUTH).sum()
    assert app.widget("(FN)").y() < app.widget("(FP)").y()
    app.show_rare_controls("confusion")
    app.choose("Truth on", "columns")
    assert app.widget("(FN)").y() > app.widget("(FP)").y()
    assert app.count("(FN)") == misses
    app.choose("Positive class", "0")
    assert app.count("(TP)") + app.count("(FN)") == negatives
    assert app.metric("ROC AUC").value < 0.5
    app.menu("Reverse This Model's Scores")
    assert app.metric("ROC AUC").value > 0.5


def test_the_table_sorts_searches_copies_and_exports(opened, tmp_path):
    app, header = opened, opened.table.horizontalHeader()
    app.type("Search the table", "SOUTH")
    app.bot.waitUntil(lambda: app.review.settings.table.search == "SOUTH")
    at = QPoint(header.sectionViewportPosition(2) + 20, 8)
    for _ in range(2):
        app.bot.mouseClick(header.viewport(), LEFT, pos=at)
    app.settle()
    expected = FRAME.filter(region="south").sort("score_a", descending=True)
    assert list(map(float, app.column("score_a"))) == expected["score_a"].to_list()
    app.click_row(app.table, 0)
    app.press(Qt.Key.Key_C, app.table, CTRL)
    names, cells = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert dict(zip(names, cells, strict=True))["txn_id"] == expected["txn_id"][0]
    app.menu("Export Shown Rows…")
    app.pick_file(tmp_path / "rows.csv")
    assert pl.read_csv(tmp_path / "rows.csv")["Outcome"].to_list() == app.column("Outcome")


def test_the_table_has_the_focus_of_a_new_file_and_marks_its_sorted_column(opened):
    header = opened.table.horizontalHeader()
    assert opened.window.focusWidget() is opened.table
    looks = []
    for _ in range(3):
        looks.append(header.grab().toImage())
        opened.bot.mouseClick(header.viewport(), LEFT, pos=QPoint(20, 8))
        opened.settle()
    assert looks[0] != looks[1] != looks[2] != looks[0]


def test_hard_labels_have_a_matrix_and_say_why_they_have_no_curve(app, write):
    app.open(write("y,pred\n1,1\n1,0\n0,0\n0,0\n"))
    assert app.count("(FN)") == 1
    assert all(
        "gives labels" in app.dock(key).state.cover.text() for key in ("threshold", "roc", "pr")
    )


def test_a_bad_file_names_its_cause_and_leaves_the_review(opened, write):
    before = opened.review
    opened.open(write("y,score\n1,0.9\n0,about 0.2\n0,0.1\n", "bad.csv"))
    assert "line 3: 'about 0.2'" in opened.dialog().text()
    assert opened.review is before


def test_an_unexpected_failure_is_logged_and_shown_but_not_fatal(opened, caplog):
    opened.engine.run("Failing", lambda _: 1 / 0, print)
    opened.settle()
    assert "ZeroDivisionError" in opened.dialog().text() and "Traceback" in caplog.text
    opened.failures.clear()
    opened.click("OK", opened.dialog())
    opened.choose("Model", "score_b")
    assert opened.dock("metrics").state.state == "ready"


def test_files_arrive_by_welcome_view_drop_menu_clipboard_and_recent_list(app, write):
    app.click("Legal document review")
    assert (app.review.positive, len(app.review.data.names)) == ("relevant", 3)
    dropped, mime = write(FRAME.head(300), "dropped.csv"), QMimeData()
    mime.setUrls([QUrl.fromLocalFile(dropped)])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    app.settle()
    assert len(app.review.data) == 300
    app.press(Qt.Key.Key_O, modifier=CTRL)
    app.pick_file(write(FRAME.head(200)))
    assert len(app.review.data) == 200 and app.window.session.preferences.recent[1] == dropped
    QApplication.clipboard().setText(FRAME.head(100).write_csv(separator="\t"))
    app.press(Qt.Key.Key_V, modifier=CTRL)
    assert len(app.review.data) == 100


def test_the_theme_and_a_changed_layout_are_remembered_until_reset(launch, write):
    first, path = launch(), write(FRAME)
    first.open(path)
    first.menu("Dark Theme")
    first.menu("Close", first.dock("pr").menu)
    first.window.close()
    second = launch()
    second.open(path)
    assert (
        QApplication.palette().base().color().lightness() < 100
        and not second.dock("pr").isVisible()
    )
    second.menu("Reset Layout")
    assert second.dock("pr").isVisible() and second.dock("pr").state.state == "ready"


def test_a_remembered_layout_holds_only_its_own_docks(opened):
    opened.menu("Close", opened.dock("pr").menu)
    opened.go_to("Compare")
    opened.go_to("Threshold")
    shown = {key for key, dock in opened.window.arranger.docks.items() if dock.isVisible()}
    assert shown == {"threshold", "confusion", "metrics", "roc"}


def test_tab_reaches_every_dock_and_the_toolbar(opened):
    visited = []
    for _ in range(50):
        opened.bot.keyClick(QApplication.focusWidget() or opened.window, Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget())
    names = [
        "Save",
        "Threshold slider",
        "Predictions",
        "(FN)",
        "Plot: ROC curve",
        "Plot: Precision and recall",
    ]
    start = visited.index(opened.widget("Model"))
    places = [(visited[start:] + visited[:start]).index(opened.widget(name)) for name in names]
    assert places == sorted(places)


def test_undo_reaches_the_review_from_the_threshold_field(opened):
    field = opened.widget("Threshold", opened.dock("threshold"))
    field.setFocus()
    opened.type("Threshold", "0.2", opened.dock("threshold"))
    opened.press(Qt.Key.Key_Z, field, CTRL)
    assert threshold(opened) == 0.5


def test_a_refusal_keeps_a_cell_that_looks_like_a_flag(app, write):
    app.open(write("y,score\n1,0.9\n0,low -- check\n0,0.1\n1,0.7\n"))
    assert "'low -- check' is not a number" in app.dialog().text()


def test_notes_sort_beside_a_column_of_the_same_name(app, write):
    app.open(write(FRAME.head(50).with_columns(Note=pl.lit("theirs"))))
    app.click_row(app.table, 7)
    app.press(Qt.Key.Key_N, app.table)
    app.type("Note", "ours", app.dialog(), enter=False)
    app.click("OK", app.dialog())
    app.table.setCurrentIndex(app.table.model().index(0, app.table.model().names.index("Note (2)")))
    app.press(Qt.Key.Key_S, app.table)
    assert app.column("Note (2)")[:2] == ["ours", ""]
