import threading

import pytest
from driver import CTRL
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar
from reviews import CASES, reviewing
from support import SAMPLES, transactions

from modelacc_gui.analyses.overview.checkup import Checkup
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.ui.shell.workspace_bar import WorkspaceBar
from modelacc_gui.views.findings import Finding

FRAME = transactions(400)
PATIENCE_MS = 30_000


@pytest.fixture
def small(app, write):
    app.open(write(FRAME))
    return app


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
        lambda: app.has("Findings") and app.widget("Findings").text() == "✓ No problem found",
        timeout=PATIENCE_MS,
    )


def test_the_labs_tabs_take_the_place_of_the_reviews(small):
    small.menu("The Lab")
    assert small.titles() == ["Bias and variance", "Occam's razor", "No Free Lunch"]
    small.go_to("No Free Lunch")
    assert small.dock("lunch").panel.answer == "Over all 256 targets, no learner wins."
    small.click("← Leave the Lab")
    assert small.dock("roc").isVisible()


@pytest.fixture
def bar(stage, monkeypatch):
    """Its checks find whatever severities are put in `stage.found`."""
    stage.found = []

    def checks_of(ask, review, is_thorough):
        assert is_thorough
        return Checkup(tuple(Finding("kind", each, "", "") for each in stage.found), (), (), ())

    monkeypatch.setattr("modelacc_gui.ui.shell.workspace_bar.checks_of", checks_of)
    monkeypatch.setattr("modelacc_gui.ui.shell.workspace_bar._CALM_MS", 0)
    return stage.put(WorkspaceBar(stage.engine))


def badge(stage):
    stage.bot.waitUntil(lambda: stage.has("Findings"))
    return stage.widget("Findings")


@pytest.mark.parametrize(
    ("found", "text", "look"),
    [
        (["caution", "problem", "caution", "note"], "1 problem, 2 cautions", "problem"),
        (["caution"], "1 caution", "caution"),
        (["note"], "✓ No problem found", "passed"),
    ],
)
def test_the_badge_counts_the_findings_in_the_colour_of_the_gravest(stage, bar, found, text, look):
    stage.found += found
    stage.change(stage.review.with_threshold(0.3))
    assert (badge(stage).text(), badge(stage).property("look")) == (text, f"badge-{look}")
    assert badge(stage).accessibleDescription() == text


def test_the_badge_leads_to_the_overview(stage, bar):
    badge(stage).click()
    assert stage.review.settings.view.workspace == "overview"


@pytest.mark.parametrize(("is_chosen", "stays"), [(False, True), (True, False)])
def test_the_badge_goes_at_once_when_it_would_contradict_the_lead(stage, bar, is_chosen, stays):
    badge(stage)
    other = ViewSettings.model.to("score_b")
    stage.engine.change(stage.review.with_threshold(0.3) if is_chosen else other)
    bar.layout().activate()
    assert stage.has("Findings") == stays


def test_the_lab_has_no_badge_and_no_rows(stage, bar):
    stage.change(ViewSettings.workspace.to("lab"))
    assert sorted(stage.controls()) == ["Workspaces", "← Leave the Lab"]


def test_each_tab_tells_its_question_and_its_key(stage, bar):
    tabs = bar.findChild(QTabBar, "workspaces")
    assert tabs.tabToolTip(0).endswith("attention? (Ctrl+1)")
    assert tabs.tabToolTip(3) == "Where does it fail? (Ctrl+4)"


@pytest.mark.parametrize(
    ("place", "page"), [(-1, None), (0, "overview"), (4, "compare"), (5, None), (6, None)]
)
def test_a_key_for_a_tab_that_is_not_there_does_nothing(stage, bar, place, page):
    bar.go_to(place)
    assert stage.review.settings.view.workspace == page


def test_two_pages_are_listed(stage, bar):
    stage.hold(reviewing({"actual": CASES["amount"], "predicted": CASES["amount"][::-1]}))
    assert stage.titles("pages") == ["Residuals", "Calibration"]


def test_a_narrow_window_keeps_every_tab_in_sight(stage, bar):
    stage.window.resize(800, 100)
    stage.go_to("Decide")
    tabs = bar.findChild(QTabBar, "workspaces")
    assert tabs.rect().contains(tabs.tabRect(tabs.count() - 1)) and stage.has("Pages")


def test_the_checks_wait_for_the_figures_on_show(stage, bar):
    release = threading.Event()
    stage.engine.run("Sorting", lambda _: release.wait(30), lambda _: None, lane="needed")
    stage.engine.open(stage.review)
    stage.bot.wait(50)
    was_counted = stage.has("Findings")
    release.set()
    assert (was_counted, badge(stage).text()) == (False, "Threshold not chosen")
