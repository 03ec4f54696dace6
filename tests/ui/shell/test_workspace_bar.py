import pytest
from driver import CTRL
from PySide6.QtCore import Qt
from support import SAMPLES, transactions

FRAME = transactions(400)
TABS = {
    "benchmark_scores": ["Compare"],
    "demand_backtest": ["Overview", "Residuals", "Errors", "Compare", "Time"],
    "forest_search": ["Compare"],
    "house_prices": ["Overview", "Residuals", "Errors", "Compare"],
    "learning_curve": ["Fit"],
    "legal_review": ["Overview", "Threshold", "Decide", "Errors", "Compare", "Time"],
    "loans": ["Overview", "Threshold", "Decide", "Errors", "Compare"],
    "monthly_churn": ["Overview", "Threshold", "Decide", "Errors", "Time"],
    "product_reviews": ["Overview", "Labels", "Errors", "Compare"],
    "readmissions": ["Overview", "Threshold", "Decide", "Errors", "Compare", "Fit"],
    "repeated_predictions": ["Fit"],
    "shapes": ["Overview", "Classes", "Decide", "Errors"],
    "support_tickets": ["Overview", "Classes", "Decide", "Errors", "Compare"],
    "tree_depth_folds": ["Compare"],
}
PATIENCE_MS = 30_000
MOST_TABS = 7
MOST_CONTROLS = 18
"""With a picker for the model and one for the split, a filter, and warnings."""


@pytest.fixture
def small(app, write):
    app.open(write(FRAME))
    return app


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.stem)
def test_a_sample_opens_with_few_tabs_and_controls(app, sample):
    app.open(sample)
    assert 1 <= len(app.titles()) <= MOST_TABS
    assert app.titles() == TABS.get(sample.stem, app.titles())
    assert len(set(app.controls()) - {"Cancel"}) <= MOST_CONTROLS


def test_two_columns_have_four_tabs(app, write):
    app.open(write(FRAME.select("y_true", "score_a")))
    assert app.titles() == ["Overview", "Threshold", "Decide", "Errors"]


def test_two_columns_have_no_control_that_they_cannot_use(app, write):
    app.open(write(FRAME.select("y_true", "score_a")))
    app.bot.waitUntil(lambda: app.has("Findings") and not app.has("Cancel"), timeout=PATIENCE_MS)
    assert sorted(app.controls()) == [
        "All metrics",
        "Columns…",
        "Findings",
        "Goal",
        "Pages",
        "Positive class",
        "Report…",
        "Rows in the table",
        "Save",
        "Search the table",
        "Threshold",
        "Threshold slider",
        "Workspaces",
    ]


def test_every_kind_of_table_at_once_makes_seven_tabs(app):
    for name in ("legal_review", "learning_curve", "forest_search", "repeated_predictions"):
        app.open(SAMPLES / f"{name}.csv")
    assert app.titles() == ["Overview", "Threshold", "Decide", "Errors", "Compare", "Fit", "Time"]


def test_a_tab_with_one_page_lists_none(small):
    small.go_to("Overview")
    assert small.titles("pages") == []


def test_a_click_on_the_open_tab_goes_back_to_its_first_page(small):
    small.go_to("Decide", "Bands")
    small.go_to("Decide")
    assert small.dock("cost").isVisible()


def test_a_number_key_goes_to_its_tab(small):
    small.press(Qt.Key.Key_3, modifier=CTRL)
    assert small.dock("cost").isVisible()


def test_the_overview_leaves_the_model_as_it_is(app):
    app.open(SAMPLES / "loans.csv")
    app.go_to("Overview")
    assert app.review.model == "pd_scorecard"


def test_rows_are_folded_away_off_the_first_screen(small):
    small.click("(FN)")
    small.go_to("Compare")
    assert not small.table.isVisible()


def test_a_click_that_selects_rows_unfolds_them(small):
    small.go_to("Compare")
    small.click("Rows B fixes")
    assert small.table.isVisible()


def test_rows_can_be_shown_and_hidden(small):
    small.go_to("Compare")
    small.click("Show rows")
    assert (small.table.isVisible(), small.table.model().rowCount()) == (True, len(FRAME))
    small.click("Hide rows")
    assert not small.table.isVisible()


def test_a_threshold_that_nobody_chose_gets_no_tick(app):
    app.open(SAMPLES / "loans.csv")
    app.bot.waitUntil(lambda: app.has("Findings"), timeout=PATIENCE_MS)
    assert app.widget("Findings").text() == "Threshold not chosen"
    app.type("Threshold", "0.2", app.dock("threshold"))
    app.bot.waitUntil(
        lambda: app.widget("Findings").text() == "✓ No problem found", timeout=PATIENCE_MS
    )


def test_the_labs_tabs_take_the_place_of_the_reviews(small):
    small.menu("The Lab")
    assert small.titles() == ["Bias and variance", "Occam's razor", "No Free Lunch"]
    small.go_to("No Free Lunch")
    assert small.dock("lunch").panel.answer == "Over all 256 targets, no learner wins."
    small.click("← Leave the Lab")
    assert small.dock("roc").isVisible()
