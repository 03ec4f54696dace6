import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollArea,
    QSlider,
    QTabBar,
    QTableView,
    QWidget,
)
from support import AWKWARD, SAMPLES, transactions

from modelacc_gui.views.marks import Heat

TABS = {
    "assistant_answers": ["Overview", "Grades", "Errors", "Compare"],
    "benchmark_scores": ["Compare"],
    "demand_backtest": ["Overview", "Residuals", "Errors", "Compare", "Time"],
    "forest_search": ["Compare"],
    "house_prices": ["Overview", "Residuals", "Errors", "Compare"],
    "learning_curve": ["Fit"],
    "legal_review": ["Overview", "Threshold", "Decide", "Errors", "Compare", "Time"],
    "loan_book": ["Overview", "Threshold", "Decide", "Errors", "Compare", "Fit", "Time"],
    "loans": ["Overview", "Threshold", "Decide", "Errors", "Compare"],
    "monthly_churn": ["Overview", "Threshold", "Decide", "Errors", "Time"],
    "product_reviews": ["Overview", "Labels", "Errors", "Compare"],
    "product_search": ["Overview", "Ranking", "Errors", "Compare"],
    "readmissions": ["Overview", "Threshold", "Decide", "Errors", "Compare", "Fit", "Time"],
    "repeated_predictions": ["Fit"],
    "shapes": ["Overview", "Classes", "Decide", "Errors"],
    "stroke_cohort": ["Overview", "Threshold", "Decide", "Errors", "Compare"],
    "support_tickets": ["Overview", "Classes", "Decide", "Errors", "Compare"],
    "tree_depth_folds": ["Compare"],
}
MOST_TABS = 7
MOST_CONTROLS = 18
"""With a picker for the model and one for the split, a filter, and warnings."""
HORIZON_STRIP = {"Horizon", "or drag it", "A higher value is"}
"""Only an outcome that takes time has these."""


def out_of_reach(window):
    """Controls on show that the Tab key passes over."""
    kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider, QTabBar, QTableView)
    return [
        each
        for kind in kinds
        for each in window.findChildren(kind)
        if each.isVisible() and not each.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]


def nameless(window):
    """Widgets that take the keyboard's focus but would give a screen reader nothing to say."""
    return [
        each
        for each in window.findChildren(QWidget)
        if each.isVisible()
        and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not (
            each.accessibleName()
            or each.focusProxy()
            or (isinstance(each, QAbstractButton) and each.text())
        )
    ]


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.stem)
def test_a_sample_has_few_tabs_whose_pages_fit_a_small_screen_and_are_accessible(app, sample):
    app.open(sample)
    assert app.titles() == TABS[sample.stem] and len(app.titles()) <= MOST_TABS
    assert len(set(app.controls()) - {"Cancel"} - HORIZON_STRIP) <= MOST_CONTROLS
    assert {dock.state.state for dock in app.window.arranger.docks.values()} == {"ready"}
    for _ in app.every_page():
        workspace = app.window.arranger.workspace
        app.window.grab()
        assert (app.window.width(), app.window.height(), nameless(app.window)) == (1366, 768, [])
        assert out_of_reach(app.window) == []
        for dock in filter(lambda dock: dock.panel, (app.dock(a.key) for a in workspace.analyses)):
            assert not dock.findChild(QScrollArea).horizontalScrollBar().maximum()
            assert not [
                grid
                for grid in dock.grids
                if grid.isVisible() and grid.horizontalScrollBar().maximum()
            ]


def test_a_cell_of_the_heat_map_filters_and_a_class_gets_its_own_threshold(app):
    app.open(SAMPLES / "support_tickets.csv")
    app.drag("confusion", (5, 1))
    assert (set(app.column("truth")), set(app.column("Predicted"))) == ({"billing"}, {"refund"})
    assert len(app.column("truth")) == app.dock("confused").panel.grids[0].rows[0][2].value
    app.choose("Order by", "confusion")
    order = [name for _, name in app.dock("confusion").panel.plots[0].x.ticks]
    assert abs(order.index("billing") - order.index("refund")) == 1
    app.click_row(app.dock("classes").grids[0], 2)
    assert app.review.positive == "bug" and app.dock("roc").isVisible()
    assert app.count("(TP)") + app.count("(FN)") == (app.review.data.codes == 2).sum()
    outcomes = app.table.model().names.index("Outcome")
    assert app.table.columnWidth(outcomes) > app.table.fontMetrics().horizontalAdvance(
        "Correct rejection"
    )


def test_long_names_all_show_under_a_heat_map(app, write):
    names = [f"department {n:02}" for n in range(15)]
    app.open(write(pl.DataFrame({"truth": names * 20, "pred": (names[1:] + names[:1]) * 20})))
    view = app.dock("confusion").plots[0].canvas
    across = next(i for i in view.items() if getattr(i, "orientation", "") == "bottom")
    assert across.tickValues(*across.range, across.geometry().width())[0][1] == [
        at for at, _ in view.plot.x.ticks
    ]


def test_the_last_tick_has_room_for_its_text(app):
    app.open(SAMPLES / "readmissions.csv")
    view = app.dock("roc").plots[0].canvas
    across = next(i for i in view.items() if getattr(i, "orientation", "") == "bottom")
    assert across.sceneBoundingRect().right() <= view.sceneRect().right() + 1


def test_the_docks_of_datasets_lead_with_one_sentence(app):
    app.open(SAMPLES / "benchmark_scores.csv")
    panel = app.dock("ranks").panel
    assert panel.answer == "'boosting' has the best mean rank (1.44) over 16 datasets."
    assert panel.detail.startswith("'boosting' surely beats 'network'")
    assert app.dock("rank_tests").panel.detail == "The gap is beyond chance in 11 of 15 pairs."


def test_a_thousand_classes_draw(app, write):
    truth = np.arange(5000) % 1000
    app.open(
        write(pl.DataFrame({"y": truth, "pred": np.where(truth % 3, truth, truth * 7 % 1000)}))
    )
    app.window.grab()
    assert app.dock("confusion").panel.plots[0].marks[0].shades.shape == (1000, 1000)


def test_brushing_residuals_lists_those_rows_worst_first(app):
    app.open(SAMPLES / "house_prices.csv")
    app.drag("residuals", (100, 100), (300, 150), (800, 330))
    residuals = list(map(float, app.column("Residual")))
    assert (
        len(residuals) > 5 and min(residuals) > 95 and residuals == sorted(residuals, reverse=True)
    )


def test_a_large_regression_draws_as_density(app, write):
    truth = np.random.default_rng(0).normal(size=6000)
    app.open(write(pl.DataFrame({"y": truth, "pred": truth[::-1]})))
    assert isinstance(app.dock("fit").panel.plots[0].marks[0], Heat)


def test_logits_are_converted_only_on_request(app, write):
    app.open(
        write(
            transactions().select(
                "y_true", logit=(pl.col("score_a") / (1 - pl.col("score_a"))).log()
            )
        )
    )
    app.go_to("Threshold", "Calibration")
    assert "not probabilities" in app.dock("reliability").state.cover.text()
    app.press(Qt.Key.Key_Space, app.widget("Scores are logits"))
    assert "too low" in app.dock("reliability").panel.answer


def test_another_prevalence_restates_precision(opened):
    opened.type("Threshold", "0.05", opened.dock("threshold"))
    opened.press(Qt.Key.Key_Space, opened.widget("All metrics"))
    recall, fpr = (opened.metric(name).value for name in ("Recall", "False-positive rate"))
    opened.go_to("Decide", "Costs")
    opened.show_rare_controls("cost")
    opened.type("What if positives were (%)", "50")
    assert f"precision is {recall / (recall + fpr):.3f}" in opened.dock("cost").panel.answer


def test_the_rows_that_b_fixes_are_one_click_away(opened):
    opened.go_to("Compare")
    opened.choose("A", "score_a")
    opened.choose("B", "score_b")
    opened.click("Rows B fixes")
    right_a, right_b = (
        (pl.col(name) >= 0.5) == (pl.col("y_true") == 1) for name in ("score_a", "score_b")
    )
    assert opened.column("txn_id") == transactions().filter(right_b & ~right_a)["txn_id"].to_list()


def test_the_curves_get_bands_on_request(opened):
    opened.go_to("Compare", "Curves")
    before = len(opened.dock("dominance").panel.plots[0].marks)
    opened.press(Qt.Key.Key_Space, opened.widget("Bands"))
    assert len(opened.dock("dominance").panel.plots[0].marks) == before + 2


def test_a_weak_segment_restricts_every_dock_until_it_is_cleared(opened):
    app = opened
    app.type("Threshold", "0.05", app.dock("threshold"))
    app.go_to("Errors", "Segments")
    app.click_row(app.dock("weak").grids[0], 0)
    app.go_to("Threshold")
    south = transactions().filter(region="south")
    assert "region = south" in app.widget("Clear the filter").text()
    assert app.count("(TP)") + app.count("(FN)") == south["y_true"].sum()
    assert app.table.model().rowCount() == len(south)
    app.click("Clear the filter")
    assert app.table.model().rowCount() == 4000


def test_complexities_give_a_recommendation(opened):
    opened.go_to("Compare", "The simplest")
    assert "complexity" in opened.dock("razor").state.cover.text()
    opened.type("score_a", "10")
    opened.type("score_b", "1000")
    assert opened.dock("razor").panel.answer.startswith("Choose 'score_a'")


def test_the_lab_needs_no_file_and_follows_its_slider(app, write):
    app.click("Explore the Lab")
    assert "about right" in app.dock("lab_fits").panel.answer
    app.press(Qt.Key.Key_End, app.widget("Flexibility"))
    assert "too flexible" in app.dock("lab_fits").panel.answer
    app.go_to("Occam's razor")
    app.click("Ten more")
    assert "The simple curve is nearer on" in app.dock("duel").panel.answer
    app.open(SAMPLES / "house_prices.csv")
    app.menu("The Lab")
    app.choose("Truth", "From a table of yours")
    assert "true function is unknown" in app.dock("lab_fits").panel.detail


def test_awkward_names_stay_text_in_every_workspace(app, write):
    random = np.random.default_rng(0)
    columns = {"truth": random.choice(AWKWARD, 200), "R&D <i>": random.choice(AWKWARD[:2], 200)}
    app.open(
        write(
            pl.DataFrame(
                columns | {"pred <b>": random.choice(AWKWARD, 200), "pred $x$": columns["truth"]}
            )
        )
    )
    assert [name for _, name in app.dock("confusion").panel.plots[0].y.ticks] == sorted(AWKWARD)
    assert "&lt;=50K" in app.dock("classes").grids[0].model().index(1, 0).data(
        Qt.ItemDataRole.ToolTipRole
    )
    app.menu("Copy Table", app.dock("classes").menu)
    assert "\n'=1+1\t" in QApplication.clipboard().text()
    app.go_to("Errors", "Segments")
    app.click_row(app.dock("segments").grids[0], 1)
    assert "R&&D <i> = R&&D" in app.widget("Clear the filter").text()


def test_plots_and_reports_are_saved_but_never_over_the_input(opened, tmp_path):
    app, before = opened, (tmp_path / "table.csv").read_bytes()
    app.menu("Copy Plot", app.dock("roc").menu)
    assert QApplication.clipboard().image().width() > 500
    app.menu("Save Plot As…", app.dock("roc").menu)
    app.click("OK", app.dialog())
    app.pick_file(tmp_path / "roc.svg")
    assert "score_b  AUC" in (tmp_path / "roc.svg").read_text()
    app.menu("Write a Report…")
    app.click("Save as PDF…", app.dialog())
    app.pick_file(tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    app.menu("Export Shown Rows…")
    app.dialog().setOption(app.dialog().Option.DontConfirmOverwrite)
    app.pick_file(tmp_path / "table.csv")
    assert "is an input" in app.dialog().text() and (tmp_path / "table.csv").read_bytes() == before


def test_presentation_mode_enlarges_the_type_and_help_has_the_glossary(opened):
    size = opened.table.font().pointSizeF()
    opened.menu("Presentation Mode")
    assert opened.table.font().pointSizeF() > 1.15 * size
    opened.menu("Presentation Mode")
    opened.menu("Glossary")
    assert "No Free Lunch" in opened.widget("Glossary", opened.dialog()).toPlainText()


def test_a_click_selects_a_candidate_and_a_direction_flips_the_choice(app):
    app.open(SAMPLES / "forest_search.csv")
    app.choose("Along", "max_depth")
    app.drag("two_parameters", (3, 0))
    assert app.column("param_max_depth")[app.table.currentIndex().row()] == "8"
    before = app.dock("validation").panel.answer
    app.choose("n_estimators", "larger is simpler")
    assert "n_estimators 150" in app.dock("validation").panel.answer != before


def test_the_lab_shows_one_fit_then_many_and_two_classes(app):
    app.click("Explore the Lab")

    def legend():
        return [mark.label for mark in app.dock("lab_fits").panel.plots[0].legend]

    assert "One fit" in legend()
    app.press(Qt.Key.Key_Space, app.widget("Many training sets"))
    assert "50 fits" in legend()
    app.press(Qt.Key.Key_Space, app.widget("Two classes"))
    app.press(Qt.Key.Key_End, app.widget("Flexibility"))
    assert "Bayes boundary" in legend() and "overfits" in app.dock("lab_fits").panel.answer
