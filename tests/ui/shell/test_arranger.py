import pytest
from PySide6.QtWidgets import QWidget
from pytest import approx
from support import transactions

from modelacc_gui.analyses.threshold.topic import THRESHOLD_WORKSPACE
from modelacc_gui.ui.shell.arranger import Arranger
from modelacc_gui.views.panel import Analysis, Panel
from modelacc_gui.views.topic import TASK_TAB, Workspace

A, B, C, D, E, F = (Analysis(key, key.upper(), lambda *_: Panel("Fine.")) for key in "abcdef")


def page(**parts):
    return Workspace(key="page", title="Page", tab=TASK_TAB, **parts)


AROUND = page(
    left=(A,),
    bottom=(B, C),
    right=(D, E, F),
    left_share=0.17,
    right_share=0.3,
    bottom_share=0.35,
    rows="shown",
)
ACROSS = page(top=((A,), (B, C), (D,)), top_shares=(0.15, 0.25, 0.2))
BESIDE = page(left=(A,), right=(B,), left_share=0.3, right_share=0.4)


@pytest.fixture
def small(app, write):
    app.open(write(transactions(200)))
    return app


def shares(app, *keys):
    return [app.dock(key).width() / app.window.width() for key in keys]


def test_the_first_screen_has_its_docks_around_the_table(small):
    assert shares(small, "threshold", "confusion", "metrics", "roc") == approx(
        [0.26, 0.23, 0.27, 0.24], abs=0.01
    )


def test_unfolded_rows_get_more_than_a_third(small):
    small.go_to("Compare")
    small.click("Show rows")
    assert shares(small, "pair", "leaderboard") == approx([0.36, 0.25], abs=0.01)


def test_the_overviews_findings_get_the_room_below_its_headline(small):
    small.go_to("Overview")
    assert small.dock("attention").height() / small.dock("headline").height() == approx(
        7 / 3, abs=0.1
    )


@pytest.fixture
def arranger(stage):
    window = stage.window
    stage.put(QWidget())
    window.resize(2000, 1200)
    stage.settle()
    return Arranger(window, stage.engine, window.exporter, window.session.preferences)


def shown(stage, arranger, workspace, has_rows=True):
    stage.window.centralWidget().setVisible(has_rows)
    arranger.show(workspace)
    stage.settle()


def heights(stage, keys):
    """As shares of the height that the window's bars would leave."""
    room = stage.window.height() - 7 * stage.window.fontMetrics().height()
    return [stage.dock(key).height() / room for key in keys]


def on_show(arranger):
    return "".join(sorted(key for key, dock in arranger.docks.items() if dock.isVisible()))


def test_each_dock_gets_its_share_of_the_width(stage, arranger):
    shown(stage, arranger, AROUND)
    assert shares(stage, *"abcd") == approx([0.17, 0.46 * 0.53, 0.54 * 0.53, 0.3], abs=0.005)


def test_a_stack_shares_its_height_alike(stage, arranger):
    shown(stage, arranger, AROUND)
    assert heights(stage, "b") == approx([0.35], abs=0.002)
    assert [stage.dock(key).height() for key in "def"] == approx([397] * 3, abs=2)


def test_the_docks_at_the_sides_reach_from_top_to_bottom(stage, arranger):
    shown(stage, arranger, AROUND)
    assert stage.dock("a").height() == stage.window.height()


def test_rows_of_docks_stand_above_the_table(stage, arranger):
    shown(stage, arranger, ACROSS)
    assert heights(stage, "abcd") == approx([0.15, 0.25, 0.25, 0.2], abs=0.002)
    assert shares(stage, *"abcd") == approx([1, 0.6, 0.4, 1], abs=0.005)


def test_the_last_row_of_docks_takes_the_room_of_folded_rows(stage, arranger):
    shown(stage, arranger, ACROSS, has_rows=False)
    found = heights(stage, "abd")
    assert [height / sum(found) for height in found] == approx([0.15, 0.25, 0.6], abs=0.005)


@pytest.mark.parametrize(("has_rows", "widths"), [(False, [0.6, 0.4]), (True, [0.3, 0.25])])
def test_the_first_dock_takes_the_room_of_folded_rows(stage, arranger, has_rows, widths):
    shown(stage, arranger, BESIDE, has_rows)
    assert shares(stage, "a", "b") == approx(widths, abs=0.005)


def test_another_page_puts_the_old_docks_to_rest(stage, arranger):
    shown(stage, arranger, AROUND)
    stage.dock("a").setFloating(True)
    shown(stage, arranger, BESIDE)
    assert [key for key, dock in arranger.docks.items() if dock.is_placed] == ["a", "b"]
    assert on_show(arranger) == "ab" and not stage.dock("a").isFloating()


def test_a_closed_dock_stays_closed_on_its_page_until_a_reset(stage, arranger):
    shown(stage, arranger, AROUND)
    stage.menu("Close", stage.dock("e").menu)
    shown(stage, arranger, BESIDE)
    shown(stage, arranger, AROUND)
    assert (on_show(arranger), arranger.closed_docks()) == ("abcdf", [stage.dock("e")])
    arranger.reset()
    assert on_show(arranger) == "abcdef"


@pytest.mark.parametrize(("is_customised", "width"), [(False, 0.3), (True, 0.4)])
def test_only_preset_docks_follow_the_windows_size(stage, arranger, is_customised, width):
    shown(stage, arranger, BESIDE)
    if is_customised:
        arranger.mark_customised()
    stage.window.resize(1500, 1200)
    stage.settle()
    arranger.fit()
    stage.settle()
    assert shares(stage, "a") == approx([width], abs=0.005)


def test_a_preset_layout_is_not_remembered(stage, arranger):
    shown(stage, arranger, BESIDE)
    arranger.remember()
    assert stage.window.session.preferences.blob("layouts/a-b").isEmpty()


def test_a_filled_window_is_not_remembered(stage, arranger):
    shown(stage, arranger, BESIDE)
    stage.dock("b").setFloating(True)
    stage.menu("Fill the Window, or Go Back", stage.dock("b").menu)
    assert (on_show(arranger), arranger.is_filled, stage.dock("b").isFloating()) == (
        "b",
        True,
        False,
    )
    shown(stage, arranger, ACROSS)
    shown(stage, arranger, BESIDE)
    assert (on_show(arranger), arranger.is_filled) == ("ab", False)


def test_the_first_screens_docks_are_built_one_at_a_time(stage, arranger):
    keys = [each.key for each in THRESHOLD_WORKSPACE.analyses]
    arranger.build_ahead()
    assert list(arranger.docks) == keys[:1]
    stage.bot.waitUntil(lambda: list(arranger.docks) == keys)
    assert on_show(arranger) == ""


def test_nothing_is_built_ahead_once_a_page_is_on_show(stage, arranger):
    shown(stage, arranger, BESIDE)
    arranger.build_ahead()
    assert list(arranger.docks) == ["a", "b"]
