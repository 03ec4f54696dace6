"""A lender's review, by clicks."""

import polars as pl
from PySide6.QtWidgets import QApplication
from pytest import approx
from support import SAMPLES

from modelacc_gui import evaluate_file

LOANS = pl.read_csv(SAMPLES / "loans.csv")


def test_money_zones_bands_and_fairness_follow_one_threshold_and_are_saved(app, tmp_path):
    app.open(SAMPLES / "loans.csv")
    app.go_to("Decide", "Costs")
    app.choose("times", "amount")
    app.type("A false alarm", "1200")
    app.click("Use the cheapest")
    cost = app.dock("cost").panel.grids[0].rows[0][1].value
    options = {"cost_fn_column": "amount", "cost_fp": 1200, "goal": "min-cost"}
    assert cost == approx(evaluate_file(SAMPLES / "loans.csv", **options)["models"][0]["cost"])

    app.go_to("Decide", "Bands")
    app.click_row(app.dock("score_bands").grids[0], 0)
    assert "Flags 800 rows" in app.dock("threshold").panel.answer

    app.go_to("Decide", "Review queue")
    app.drag("zones", (0.05, 0), (0.1, 0))
    app.click_row(app.dock("zones").grids[0], 1)
    queued = app.dock("zones").panel.grids[0].rows[1][1].value
    assert app.table.model().rowCount() == queued > 0

    app.go_to("Decide", "Fairness")
    app.choose("Groups", "age_band")
    before = app.dock("fairness").panel.answer
    assert "18-29" in before
    app.save_as(tmp_path / "r.modelacc")
    app.type("Threshold", "0.15", app.dock("threshold"))
    assert app.dock("fairness").panel.answer != before
    saved = evaluate_file(tmp_path / "r.modelacc")["models"][0]
    assert (saved["zones"][1]["rows"], saved["fairness"][0]["group"]) == (queued, "30-49")


def test_a_moved_threshold_leaves_no_trace_of_where_its_lines_were(app):
    app.open(SAMPLES / "loans.csv")
    app.go_to("Decide", "Costs")
    app.go_to("Decide", "Review queue")
    app.drag("zones", (0.05, 0), (0.1, 0))
    window = app.window

    def on_screen():
        """Unlike a widget's own `grab`, this paints nothing again."""
        for _ in range(3):
            QApplication.processEvents()
        return window.screen().grabWindow(window.winId()).toImage()

    for threshold in ("0.45", "0.4", "0.42"):
        before = on_screen()
        app.type("Threshold", threshold, app.dock("threshold"))
        in_strips = on_screen()
        for plot in (*app.dock("zones").plots, *app.dock("threshold").plots):
            plot.canvas.viewport().update()
        assert before != in_strips == on_screen()
