from unittest.mock import Mock

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTextBrowser
from reviews import CASES, reviewing

from modelacc_gui.review.state.records import Condition, Selection
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ScopeSettings, TableSettings
from modelacc_gui.ui.shell.menus import Menus, WindowParts

SOUTH = ScopeSettings.filters.to((Condition("region", ("south",)),))
FOR_CLASSES = {"Copy Rule as SQL", "Reverse This Model's Scores", "Read Its Scores as Logits"}


@pytest.fixture
def menus(stage):
    """The commands that open dialogs of their own are stand-ins."""
    parts = WindowParts(
        session=stage.window.session,
        files=Mock(),
        exporter=stage.window.exporter,
        table=Mock(),
        notes=Mock(),
        arranger=Mock(is_filled=False),
        appearance=Mock(theme_name="light"),
    )
    return Menus(stage.window, parts)


def entries(stage, having):
    actions = stage.window.menuBar().findChildren(QAction)
    return {each.text().replace("&", "") for each in actions if each.text() and having(each)}


def greyed(stage):
    return entries(stage, lambda each: not each.isEnabled())


def ticked(stage):
    return entries(stage, QAction.isChecked)


def test_with_nothing_open_only_what_needs_no_review_is_offered(stage, menus):
    stage.hold(Review())
    assert {"Save Review", "Reload", "Filter Rows…", "Run the Bootstrap"} <= greyed(stage)
    assert {"Open…", "The Lab", "Glossary"}.isdisjoint(greyed(stage))


def test_what_needs_classes_is_not_offered_for_a_regression(stage, menus):
    assert greyed(stage) == {"Undo", "Redo", "Clear the Filter"}
    stage.hold(reviewing({"actual": CASES["amount"], "predicted": CASES["amount"][::-1]}))
    assert greyed(stage) >= FOR_CLASSES


def test_the_bootstrap_is_offered_until_it_is_on(stage, menus):
    stage.menu("Run the Bootstrap")
    assert "Run the Bootstrap" in greyed(stage)


def test_the_next_model_comes_round_to_the_first(stage, menus):
    stage.hold(reviewing(CASES | {"score_c": CASES["score_a"][::-1]}))
    seen = []
    for _ in range(4):
        stage.menu("Next Model")
        seen.append(stage.review.model[-1])
    assert seen == list("bcab")


@pytest.mark.parametrize(
    "entry", ["Reverse This Model's Scores", "Read Its Scores as Logits", "Row Inspector"]
)
def test_a_tick_follows_the_review(stage, menus, entry):
    stage.menu(entry)
    stage.engine.changed.emit()
    assert ticked(stage) == {entry, "Light Theme"}
    stage.menu(entry)
    assert ticked(stage) == {"Light Theme"}


def test_one_theme_is_ticked_at_a_time(stage, menus):
    stage.menu("Dark Theme")
    stage.menu("Presentation Mode")
    assert ticked(stage) == {"Dark Theme", "Presentation Mode"}


@pytest.mark.parametrize(
    "narrowing", [TableSettings.search.to("k"), TableSettings.selection.to(Selection("fn"))]
)
def test_escape_clears_the_table_first_and_then_the_filter(stage, menus, narrowing):
    stage.change(SOUTH | narrowing)
    stage.menu("Show All Rows")
    settings = stage.review.settings
    assert (settings.table.search, settings.table.selection) == (
        "",
        None,
    ) and settings.scope.filters
    stage.menu("Show All Rows")
    assert not stage.review.settings.scope.filters


def test_a_button_ends_in_dots_if_it_asks_more(menus):
    assert [menus.named[name].iconText() for name in ("save", "report")] == ["Save", "Report…"]


def test_an_empty_list_says_so(stage, menus):
    recent = next(
        a for a in stage.window.findChildren(QAction) if a.text() == "Open &Recent"
    ).menu()
    recent.aboutToShow.emit()
    assert [(each.text(), each.isEnabled()) for each in recent.actions()] == [("None", False)]


def test_the_help_lists_the_keys_of_the_menus_and_the_gestures(stage, menus):
    stage.menu("Shortcuts")
    lines = stage.dialog().findChild(QTextBrowser).toPlainText().splitlines()
    assert lines[lines.index("Ctrl+O") + 1] == "Open" and "Go to a tab" in lines
    assert "Rank Across Files" not in lines
